package kernels_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/internal/isa"
	"github.com/mxnp/mxnp/kernels/internal/simd"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// narrowed returns a shape that broadcasts to shape.
func narrowed(m fixture.Maker, shape []int) []int {
	shape = slices.Clone(shape[m.IntN(2)*m.IntN(len(shape)+1):])
	for i := range shape {
		shape[i] = fixture.Pick(m, 1, shape[i], shape[i])
	}
	return shape
}

func broadcastValues(a strided.Array, shape []int) []complex128 {
	own, values := fixture.Values(a), make([]complex128, area(shape))
	for i := range values {
		values[i] = own[ravel(unravel(i, shape), a.Shape)]
	}
	return values
}

// The other tests read and write arrays through Copy, so this one addresses the elements itself.
func TestCopyFollowsBothLayouts(t *testing.T) {
	element := func(a strided.Array, index []int) []byte {
		at := a.Offset
		for i, stride := range a.Strides {
			at += stride * (index[len(index)-len(a.Shape)+i] % a.Shape[i])
		}
		return a.Data[at*a.Type.Size():][:a.Type.Size()]
	}
	eachTrial(t, 200, func(t *testing.T, m fixture.Maker) {
		shape, typ := anyShape(m, m.IntN(5)), anyType(m)
		src, dst := random(m, typ, fixture.Pick(m, shape, narrowed(m, shape))), blank(m, typ, shape)
		kernels.Map(op.Copy, typ, dst, src)
		for i := range area(shape) {
			if index := unravel(i, shape); !slices.Equal(element(dst, index), element(src, index)) {
				t.Fatalf("%+v from %+v: element %v differs", dst.Layout, src.Layout, index)
			}
		}
	})
}

func TestMapBroadcastsAndConverts(t *testing.T) {
	eachTrial(t, 200, func(t *testing.T, m fixture.Maker) {
		shape, typ := anyShape(m, m.IntN(5)), anyFloat(m)
		x, y := random(m, typ, narrowed(m, shape)), random(m, fixture.Pick(m, typ, strided.Uint8, strided.Float16), narrowed(m, shape))
		want := broadcastValues(x, shape)
		for i, v := range broadcastValues(y, shape) {
			want[i] -= v
		}
		dst := blank(m, fixture.Pick(m, typ, strided.Float64), shape)
		kernels.Map(op.Subtract, typ, dst, x, y)
		fixture.Check(t, dst, want, fixture.Tolerance(typ))
	})
}

func TestComparingWithANumberOnEitherSide(t *testing.T) {
	comparisons := map[op.Code]func(x, y float64) bool{
		op.Equal: func(x, y float64) bool { return x == y }, op.NotEqual: func(x, y float64) bool { return x != y },
		op.Less: func(x, y float64) bool { return x < y }, op.LessEqual: func(x, y float64) bool { return x <= y },
	}
	eachTrial(t, 100, func(t *testing.T, m fixture.Maker) {
		draw := func(typ strided.Type, n int) ([]complex128, strided.Array) {
			values, a := make([]complex128, n), m.Blank(typ, []int{n}, fixture.RowMajor)
			for i := range values {
				values[i] = complex(fixture.Pick(m, math.NaN(), math.Inf(-1), -1, math.Copysign(0, -1), 0, 0.5, 2, math.Inf(1)), 0)
			}
			fixture.Set(a, values)
			return values, a
		}
		typ, n := fixture.Pick(m, strided.Float32, strided.Float64), 2+m.IntN(fixture.Pick(m, 20, 200, 3000))
		var values [2][]complex128
		var operands [2]strided.Array
		single := m.IntN(2)
		values[single], operands[single] = draw(fixture.Pick(m, typ, strided.Float16), 1)
		values[1-single], operands[1-single] = draw(typ, n)
		for code, holds := range comparisons {
			want, dst := make([]complex128, n), m.Blank(strided.Bool, []int{n}, fixture.RowMajor)
			for i := range want {
				if holds(real(values[0][i%len(values[0])]), real(values[1][i%len(values[1])])) {
					want[i] = 1
				}
			}
			kernels.Map(code, typ, dst, operands[:]...)
			fixture.Check(t, dst, want, 0)
		}
	})
}

func TestPowerWithMostlySquares(t *testing.T) {
	x := arrayOf(strided.Float32, []float32{-3, 0.5, 4}, 3)
	dst := fixture.New(t, 1).Blank(strided.Float32, x.Shape, fixture.RowMajor)
	kernels.Map(op.Power, strided.Float32, dst, x, arrayOf(strided.Float32, []float32{2}))
	fixture.Check(t, dst, []complex128{9, 0.25, 16}, 0)
	kernels.Map(op.Power, strided.Float32, dst, x, arrayOf(strided.Float32, []float32{2, 2, 3}, 3))
	fixture.Check(t, dst, []complex128{9, 0.25, 64}, 0)
}

var scaleShiftPReLU = []op.Step{
	{Code: op.Multiply, Compute: strided.Float32, Args: [3]int{0, 1}},
	{Code: op.Add, Compute: strided.Float32, Args: [3]int{4, 2}},
	{Code: op.PReLU, Compute: strided.Float32, Args: [3]int{5, 3}},
}

func TestFuseEvaluatesAnExpression(t *testing.T) {
	eachTrial(t, 150, func(t *testing.T, m fixture.Maker) {
		shape := anyShape(m, 1+m.IntN(4))
		var layouts []strided.Layout
		var data [][]byte
		var values [4][]complex128
		for i := range values {
			a := random(m, fixture.Pick(m, strided.Float32, anyFloat(m)), narrowed(m, shape))
			layouts, data, values[i] = append(layouts, a.Layout), append(data, a.Data), broadcastValues(a, shape)
		}
		want := make([]complex128, area(shape))
		for i := range want {
			if want[i] = values[0][i]*values[1][i] + values[2][i]; real(want[i]) <= 0 {
				want[i] *= values[3][i]
			}
		}
		dst := blank(m, strided.Float32, shape)
		kernels.Fuse(scaleShiftPReLU, dst.Layout, layouts)(dst.Data, data)
		fixture.Check(t, dst, want, 1e-6)
	})
}

func TestUniformIsEvenAndKeysAreUnrelated(t *testing.T) {
	const n, bins = 1 << 16, 16
	m := fixture.New(t, 1)
	for _, typ := range []strided.Type{strided.Float16, strided.BFloat16, strided.Float32, strided.Float64} {
		a, b := m.Blank(typ, []int{256, n / 256}, fixture.RowMajor), m.Blank(typ, []int{256, n / 256}, fixture.Scattered)
		kernels.Uniform(a, 7)
		x := fixture.Values(a)
		kernels.Uniform(b, 7)
		fixture.Check(t, b, x, 0)
		kernels.Uniform(b, 8)
		y := fixture.Values(b)
		for name, partner := range map[string][]complex128{"the next key": y, "the next key, shifted": y[1:], "the next element": x[1:]} {
			var counts [bins][bins]float64
			for i := range n - 1 {
				counts[int(real(x[i])*bins)][int(real(partner[i])*bins)]++ // out of range unless in [0, 1)
			}
			const expected, freedom = n / bins / bins, bins*bins - 1
			chiSquare := 0.0
			for i := range bins * bins {
				excess := counts[i/bins][i%bins] - expected
				chiSquare += excess * excess / expected
			}
			if math.Abs(chiSquare-freedom) > 5*math.Sqrt(2*freedom) {
				t.Errorf("%v paired with %s: chi-square is %.0f on %d degrees of freedom", typ, name, chiSquare, freedom)
			}
		}
	}
}

func TestIotaCountsInRowMajorOrder(t *testing.T) {
	eachTrial(t, 30, func(t *testing.T, m fixture.Maker) {
		dst := blank(m, fixture.Pick(m, strided.Int32, strided.Int64, strided.Float32, strided.Complex128), anyShape(m, m.IntN(3)))
		want := make([]complex128, dst.Len())
		for i := range want {
			want[i] = number(i)
		}
		kernels.Iota(dst)
		fixture.Check(t, dst, want, 0)
	})
}

// cheapSteps returns a random expression of the operations that chains run, and a few that break them.
func cheapSteps(m fixture.Maker, typ strided.Type, sources int) []op.Step {
	numbers := make([]int, sources)
	for i := range numbers {
		numbers[i] = i
	}
	operand := func() int { return fixture.Pick(m, numbers[len(numbers)-1], fixture.Pick(m, numbers...)) }
	var steps []op.Step
	for range 2 + m.IntN(8) {
		code := fixture.Pick(m, op.Add, op.Subtract, op.Multiply, op.Divide, op.Square, op.Sqrt, op.Maximum, op.Minimum, op.Floor, op.Where)
		step := op.Step{Code: code, Compute: typ, Args: [3]int{operand(), operand(), operand()}}
		if code == op.Where {
			test := fixture.Pick(m, op.Less, op.LessEqual, op.Equal, op.NotEqual)
			step.Args[0] = sources + len(steps)
			steps = append(steps, op.Step{Code: test, Compute: typ, Args: [3]int{operand(), operand()}})
			if m.IntN(4) == 0 {
				numbers = append(numbers, step.Args[0])
			}
		}
		numbers, steps = append(numbers, sources+len(steps)), append(steps, step)
	}
	return steps
}

func TestFuseGivesWhatItsStepsGiveOneByOne(t *testing.T) {
	eachTrial(t, 400, func(t *testing.T, m fixture.Maker) {
		typ := fixture.Pick(m, strided.Float32, strided.Float64)
		shape := fixture.Pick(m, anyShape(m, 1+m.IntN(3)), []int{3, 40, 1 << m.IntN(9)})
		var sources []strided.Array
		for range 1 + m.IntN(4) {
			sources = append(sources, withTies(m, typ, narrowed(m, shape)))
		}
		checkFused(t, blank(m, typ, shape), cheapSteps(m, typ, len(sources)), sources, m)
	})
}

func checkFused(t *testing.T, dst strided.Array, steps []op.Step, values []strided.Array, m fixture.Maker) {
	t.Helper()
	var layouts []strided.Layout
	var data [][]byte
	for _, a := range values {
		layouts, data = append(layouts, a.Layout), append(data, a.Data)
	}
	for _, s := range steps {
		var operands []strided.Array
		for _, arg := range s.Args[:s.Code.Arity()] {
			operands = append(operands, values[arg])
		}
		values = append(values, m.Blank(s.Code.Result(dst.Type), dst.Shape, fixture.RowMajor))
		kernels.Map(s.Code, dst.Type, values[len(values)-1], operands...)
	}
	kernels.Fuse(steps, dst.Layout, layouts)(dst.Data, data)
	fixture.Check(t, dst, fixture.Values(values[len(values)-1]), 0)
}

// formulaSteps returns the steps of a simd.Formula, with some sums and products the other way round.
func formulaSteps(m fixture.Maker, f simd.Formula) (steps []op.Step) {
	codes := map[rune]op.Code{
		'+': op.Add, '-': op.Subtract, '*': op.Multiply, '^': op.Square, '>': op.Maximum, 'l': op.Less, '=': op.Equal, '?': op.Where,
	}
	var stack []int
	for i, symbol := range f.Text {
		if symbol == 'x' {
			stack = append(stack, strings.Count(f.Text[:i], "x"))
			continue
		}
		step := op.Step{Code: codes[symbol], Compute: f.Type}
		rest := len(stack) - step.Code.Arity()
		if copy(step.Args[:], stack[rest:]); (symbol == '+' || symbol == '*') && m.IntN(4) == 0 {
			step.Args[0], step.Args[1] = step.Args[1], step.Args[0]
		}
		if last := len(steps) - 1; symbol == '?' { // A chain wants the comparison just before the choice.
			moved := step.Args[0] - strings.Count(f.Text, "x")
			steps, step.Args[0] = append(steps, steps[moved]), step.Args[0]-moved+last+1
		}
		stack, steps = append(stack[:rest], strings.Count(f.Text, "x")+len(steps)), append(steps, step)
	}
	return steps
}

func TestFormulasGiveWhatTheirStepsGiveOneByOne(t *testing.T) {
	for _, f := range simd.For(isa.Current()).Formulas {
		t.Run(f.Text, func(t *testing.T) {
			eachTrial(t, 24, func(t *testing.T, m fixture.Maker) {
				shape := fixture.Pick(m, anyShape(m, 2), []int{2, 150, 1 << m.IntN(9)}, []int{3, 2000 + m.IntN(200)})
				var sources []strided.Array
				for range strings.Count(f.Text, "x") {
					sources = append(sources, withTies(m, f.Type, narrowed(m, shape)))
				}
				checkFused(t, blank(m, f.Type, shape), formulaSteps(m, f), sources, m)
			})
		})
	}
}
