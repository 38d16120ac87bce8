//go:build cuda

package cuda_test

import (
	"math"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// samples returns awkward numbers of a dtype.
func samples(dtype core.DType) core.Value {
	switch {
	case dtype.IsComplex():
		numbers := []complex128{0, 1, -1, 2, -3, 1i, 0.3 - 0.4i, -2.5 + 1.5i, 1e-9 + 2e-9i, 7 - 30i, -0.5 - 2i, complex(math.NaN(), math.NaN())}
		return core.Cast(core.FromSlice(numbers, []int{len(numbers)}), dtype)
	case dtype.IsFloat():
		numbers := []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, -0.3, 0.999, 2.5, -3.5, -7, 25, 300.7, 1e-7, 1e-40, 1 + 0x1p-11 + 0x1p-40,
			-70000.5, 3e9, 1e19, -1e30, math.Inf(1), math.Inf(-1), math.NaN()}
		return core.Cast(core.FromSlice(numbers, []int{len(numbers)}), dtype)
	}
	numbers := []int64{0, 1, -1, 2, 3, -7, 8, 12, 31, 32, 64, 127, -128, 2049, -32768, 1<<24 + 1<<16 + 1, math.MinInt32, 1<<60 + 1<<52 + 1, math.MinInt64, math.MaxInt64}
	return core.Cast(core.FromSlice(numbers, []int{len(numbers)}), dtype)
}

// choose evaluates all the choices on every pair of samples, with one kernel, and returns the results as type out.
func choose(t *testing.T, device driver.Device, choices []op.Step, x core.Value, out core.DType) core.Value {
	const selector, inputs = 2, 4
	n, raw := x.Len(), strided.Type(x.DType())
	// Row i is the ith choice: one counts down from i, and Where keeps the earlier choice while the count is not 0.
	var steps []op.Step
	add := func(s op.Step) int { steps = append(steps, s); return inputs + len(steps) - 1 }
	count, sofar := selector, 0
	for _, choice := range choices {
		sofar = add(op.Step{Code: op.Where, Compute: strided.Type(out), Args: [3]int{count, sofar, add(choice)}})
		count = add(op.Step{Code: op.Subtract, Compute: strided.Int64, Args: [3]int{count, 3}})
	}
	add(op.Step{Code: op.Copy, Compute: strided.Type(out), Args: [3]int{sofar}})
	shape := []int{len(choices), n, n}
	layouts := []strided.Layout{strided.RowMajor(raw, []int{n, 1}), strided.RowMajor(raw, []int{n}),
		strided.RowMajor(strided.Int64, []int{len(choices), 1, 1}), strided.RowMajor(strided.Int64, nil)}
	var memories []driver.Memory
	for _, operand := range []core.Value{x, x, core.Iota(len(choices)), core.Scalar[int64](1), core.Full(shape, 0, out)} {
		data, err := operand.Bytes()
		must(t, err)
		memory, err := device.Alloc(len(data))
		must(t, err)
		must(t, memory.Write(data))
		memories = append(memories, memory)
	}
	kernel, err := device.Prepare(driver.Map{Steps: steps}, strided.RowMajor(strided.Type(out), shape), layouts)
	must(t, err)
	must(t, kernel(memories[inputs], memories[:inputs]))
	data := make([]byte, len(choices)*n*n*out.Size())
	must(t, memories[inputs].Read(data))
	return core.FromBytes(out, shape, data)
}

func checkChoices(t *testing.T, choices []op.Step, x core.Value, out core.DType, tolerance float64) {
	got, want := choose(t, open(t), choices, x, out), choose(t, core.CPU(), choices, x, out)
	if out.IsInteger() { // A float64 would hide the low bits.
		got, want = core.Map(op.Xor, out, got, want), core.Full(want.Shape(), 0, out)
	}
	g, w, in, n := parts(t, got), parts(t, want), parts(t, x), x.Len()
	reported := map[int]bool{}
	for i := range w {
		choice, size := i/2/n/n, math.Hypot(w[i&^1], w[i|1])
		slack := tolerance * max(size, 1e-30)
		if code := choices[choice].Code; code == op.Digamma || code == op.LogGamma || code == op.LogAddExp || code == op.LogAddExp2 {
			slack = tolerance * max(size, 1) // They cancel near their zeros.
		}
		if math.IsInf(slack, 0) || math.IsNaN(slack) {
			slack = 0
		}
		isZeroAlike := w[i] != 0 || g[i] != 0 || out.IsComplex() || math.Signbit(g[i]) == math.Signbit(w[i])
		bothUnbounded := tolerance > 0 && out.IsComplex() && size-size != 0 && g[i&^1]+g[i|1]-g[i&^1]-g[i|1] != 0
		if (!isClose(g[i], w[i], slack) || !isZeroAlike) && !bothUnbounded && !reported[choice] {
			reported[choice] = true
			t.Errorf("%v in %v of %v and %v is %v, want %v", choices[choice].Code, choices[choice].Compute,
				in[i/2/n%n*2:][:2], in[i/2%n*2:][:2], g[i&^1:][:2], w[i&^1:][:2])
		}
	}
}

func TestEveryOperationInEveryType(t *testing.T) {
	for dtype := core.Bool; dtype <= core.Complex128; dtype++ {
		t.Run(dtype.String(), func(t *testing.T) {
			t.Parallel()
			var operations, casts []op.Step
			for code := range op.NumCodes {
				if code.Result(strided.Type(dtype)) != strided.Invalid {
					operations = append(operations, op.Step{Code: code, Compute: strided.Type(dtype), Args: [3]int{0, 1, 0}})
				}
			}
			for to := strided.Bool; to <= strided.Complex128; to++ {
				casts = append(casts, op.Step{Code: op.Copy, Compute: to})
			}
			checkChoices(t, operations, samples(dtype), dtype, precision[dtype])
			checkChoices(t, casts, samples(dtype), core.Complex128, 0)
		})
	}
}

// reversed runs x's last axis backwards.
func reversed(x core.Value) core.Value { return part(x, x.Size(-1)-1, -1, x.Size(-1)) }

// part slices x's last axis.
func part(x core.Value, start, step, count int) core.Value {
	ranges := make([]core.Range, x.Rank())
	for axis := range ranges {
		ranges[axis] = core.Range{Step: 1, Count: x.Size(axis)}
	}
	ranges[x.Rank()-1] = core.Range{Start: start, Step: step, Count: count}
	return core.Slice(x, ranges)
}

func TestElementwiseLayouts(t *testing.T) {
	t.Parallel()
	for _, dtype := range []core.DType{core.Float32, core.Float16} {
		add := func(a, b core.Value) core.Value { return core.Map(op.Add, dtype, a, b) }
		plain := func(in ...core.Value) core.Value { return add(in[0], in[1]) }
		agree(t, plain, noise(1, dtype, 5003), noise(2, dtype, 5003))
		agree(t, plain, noise(1, dtype, 70, 64), noise(2, dtype, 70, 1))
		agree(t, plain, noise(1, dtype, 70, 67), noise(2, dtype, 67))
		agree(t, plain, noise(1, dtype, 0, 3), noise(2, dtype))
		agree(t, plain, noise(1, dtype, 2, 1, 2, 1, 3, 1, 2), noise(2, dtype, 3, 1, 2, 1, 2, 1))
		agree(t, func(in ...core.Value) core.Value { return add(part(in[0], 1, 1, 5000), reversed(in[1])) }, noise(1, dtype, 5001), noise(2, dtype, 5000))
		agree(t, func(in ...core.Value) core.Value { return add(core.Transpose(in[0], []int{1, 0}), in[0]) }, noise(1, dtype, 72, 72))
		for _, axes := range [][]int{{0, 2, 1}, {2, 1, 0}, {2, 0, 1}} {
			agree(t, func(in ...core.Value) core.Value { return core.Copy(core.Transpose(in[0], axes)) }, noise(1, dtype, 17, 45, 70))
		}
		agree(t, func(in ...core.Value) core.Value { return core.Concat(in, 1) }, noise(1, dtype, 70, 67), noise(2, dtype, 70, 77))
	}
}

func TestUniformDrawsTheHostsNumbers(t *testing.T) {
	t.Parallel()
	key := core.Scalar[uint64](7)
	for _, dtype := range []core.DType{core.Float32, core.Float64} {
		wantClose(t, core.Uniform(core.To(key, open(t)), dtype, []int{3, 100}), core.Uniform(key, dtype, []int{3, 100}), 0)
	}
}
