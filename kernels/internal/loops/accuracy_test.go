package loops_test

import (
	"math"
	"math/big"
	"testing"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/internal/isa"
	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/scalar"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// errorBounds are the ulps that kernels.Map promises of the vector loops.
var errorBounds = map[op.Code]float64{
	op.Exp: 1.5, op.Expm1: 2, op.Log: 1.5, op.Log2: 3, op.Log1p: 2, op.Tanh: 3, op.Sigmoid: 3,
	op.Softplus: 3, op.Erf: 1.5, op.Sin: 2, op.Cos: 2, op.Power: 1,
}

// doubleBounds are those of the functions whose float32 forms compute in float64, and are within 0.51.
var doubleBounds = map[op.Code]float64{
	op.Cbrt: 1, op.Exp2: 1.5, op.Log10: 3, op.Tan: 4, op.Asin: 3, op.Acos: 2, op.Atan: 2, op.Atan2: 2,
	op.Sinh: 3, op.Cosh: 2, op.Asinh: 3, op.Acosh: 3, op.Atanh: 3,
}

func errorBound(code op.Code, t strided.Type) float64 {
	if _, ok := doubleBounds[code]; ok && t == strided.Float32 {
		return 0.51
	}
	return max(errorBounds[code], doubleBounds[code])
}

// libraryError is what to allow the portable loops, which round the results of Go's library.
func libraryError(t strided.Type) float64 {
	if t == strided.Float32 {
		return 0.501
	}
	return 4
}

func ulp(t strided.Type, x float64) float64 {
	_, exponent := math.Frexp(max(math.Abs(x), math.SmallestNonzeroFloat64))
	if t == strided.Float32 {
		return math.Ldexp(1, max(exponent-24, -149))
	}
	return math.Ldexp(1, max(exponent-53, -1074))
}

func errorInUlps(t strided.Type, got, want float64) float64 { return math.Abs(got-want) / ulp(t, want) }

func apply(code op.Code, t strided.Type, x, y []float64) []float64 {
	n := len(x)
	z, other := make([]float64, n), make([]float64, n)
	a, b := unsafe.Pointer(&make([]float64, n)[0]), unsafe.Pointer(&other[0])
	loops.Cast(strided.Float64, t)(a, unsafe.Pointer(&x[0]), nil, nil, n)
	loops.Cast(strided.Float64, t)(b, unsafe.Pointer(&y[0]), nil, nil, n)
	loops.Map(code, t)(a, a, b, nil, n)
	loops.Cast(t, strided.Float64)(unsafe.Pointer(&z[0]), a, nil, nil, n)
	return z
}

var functions = []struct {
	code      op.Code
	low, high float64
	double    func(float64) float64
	exact     func(*big.Float) *big.Float
}{
	{op.Exp, -745, 709.7, math.Exp, exactExp},
	{op.Expm1, -50, 709.7, math.Expm1, exactExpm1},
	{op.Log, 0, math.MaxFloat64, math.Log, exactLog},
	{op.Log2, 0, math.MaxFloat64, func(x float64) float64 { return math.Log(x) / math.Ln2 },
		func(x *big.Float) *big.Float { return over(exactLog(x), exactLog(exact(2))) }},
	{op.Log1p, -1, math.MaxFloat64, math.Log1p, exactLog1p},
	{op.Tanh, -30, 30, math.Tanh, exactTanh},
	{op.Sigmoid, -745, 50, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
		func(x *big.Float) *big.Float { return over(exact(1), plus(exact(1), exactExp(minus(exact(0), x)))) }},
	{op.Softplus, -745, 100, func(x float64) float64 { return math.Log1p(math.Exp(x)) },
		func(x *big.Float) *big.Float { return exactLog1p(exactExp(x)) }},
	{op.Erf, -7, 7, math.Erf, exactErf},
	{op.Sin, -65536, 65536, math.Sin, exactSin},
	{op.Cos, -65536, 65536, math.Cos, exactCos},
	{op.Tan, -65536, 65536, math.Tan, func(x *big.Float) *big.Float { return over(exactSin(x), exactCos(x)) }},
	{op.Cbrt, -math.MaxFloat64 / 2, math.MaxFloat64 / 2, math.Cbrt, exactCbrt},
	{op.Exp2, -1074, 1023.9, math.Exp2, func(x *big.Float) *big.Float { return exactExp(times(x, exactLog(exact(2)))) }},
	{op.Log10, 0, math.MaxFloat64, func(x float64) float64 { return math.Log(x) / math.Ln10 },
		func(x *big.Float) *big.Float { return over(exactLog(x), exactLog(exact(10))) }},
	{op.Asin, -1, 1, math.Asin, exactAsin},
	{op.Acos, -1, 1, math.Acos, func(x *big.Float) *big.Float { return minus(over(exactPi, exact(2)), exactAsin(x)) }},
	{op.Atan, -1e300, 1e300, math.Atan, exactAtan},
	{op.Sinh, -710.4, 710.4, math.Sinh,
		func(x *big.Float) *big.Float {
			return over(minus(exactExpm1(x), exactExpm1(minus(exact(0), x))), exact(2))
		}},
	{op.Cosh, -710.4, 710.4, math.Cosh,
		func(x *big.Float) *big.Float { return over(plus(exactExp(x), over(exact(1), exactExp(x))), exact(2)) }},
	{op.Asinh, -1e300, 1e300, math.Asinh, exactAsinh},
	{op.Acosh, 1, 1e300, math.Acosh, func(x *big.Float) *big.Float { return exactAsinh(root(minus(times(x, x), exact(1)))) }},
	{op.Atanh, -1, 1, math.Atanh, func(x *big.Float) *big.Float { return exactAsinh(over(x, root(minus(exact(1), times(x, x))))) }},
}

func rounded(t strided.Type, x float64) float64 {
	if t == strided.Float32 {
		return float64(float32(x))
	}
	return x
}

// arguments draws from all magnitudes inside an interval, from the usual ones, and from beside multiples of π/2.
func arguments(m fixture.Maker, t strided.Type, n int, low, high float64) (x []float64) {
	for len(x) < n {
		v := fixture.Pick(m, math.Float64frombits(m.Uint64()), float64(math.Float32frombits(m.Uint32())), low+(high-low)*m.Float64(),
			m.NormFloat64(), 4*m.NormFloat64(), 40*m.NormFloat64(), 1+m.NormFloat64()/64, float64(m.IntN(40000))*math.Pi/2)
		if v = rounded(t, v); low < v && v < high && v != 0 && v != 1 {
			x = append(x, v)
		}
	}
	return x
}

func checkErrors(t *testing.T, code op.Code, typ strided.Type, x, y []float64, errorAt func(i int, got float64) float64) {
	isa.Each(func(level isa.Level) {
		bound := errorBound(code, typ)
		if level == isa.Portable {
			bound = libraryError(typ)
		}
		worst, at := 0.0, 0
		for i, got := range apply(code, typ, x, y) {
			if e := errorAt(i, got); !(e <= worst) && !scalar.IsNaN(worst) {
				worst, at = e, i
			}
		}
		if t.Logf("%v on %v: %.2f ulps at %v", code, level, worst, x[at]); !(worst <= bound) {
			t.Errorf("%v on %v: the error exceeds %v ulps", code, level, bound)
		}
	})
}

func singleError(got, want float64) float64 {
	if got == float64(float32(want)) && math.IsInf(got, 0) || scalar.IsNaN(got) && scalar.IsNaN(want) {
		return 0
	}
	return errorInUlps(strided.Float32, got, want)
}

func TestFloat32FunctionsKeepTheirErrorBounds(t *testing.T) {
	m, n := fixture.New(t, 1), fixture.Trials(100_000)
	for _, f := range functions {
		x := arguments(m, strided.Float32, n, f.low, f.high)
		checkErrors(t, f.code, strided.Float32, x, x, func(i int, got float64) float64 { return singleError(got, f.double(x[i])) })
	}
	x, y := arguments(m, strided.Float32, n, -1e38, 1e38), arguments(m, strided.Float32, n, -200, 200)
	for i := 0; i < n; i += 2 {
		y[i] = math.Round(y[i])
	}
	checkErrors(t, op.Power, strided.Float32, x, y, func(i int, got float64) float64 { return singleError(got, math.Pow(x[i], y[i])) })
	checkErrors(t, op.Atan2, strided.Float32, x, y, func(i int, got float64) float64 { return singleError(got, math.Atan2(x[i], y[i])) })
}

func TestFloat64FunctionsKeepTheirErrorBounds(t *testing.T) {
	m := fixture.New(t, 2)
	for _, f := range functions {
		x := arguments(m, strided.Float64, fixture.Trials(2000), f.low, f.high)
		want := make([]*big.Float, len(x))
		for i, v := range x {
			want[i] = f.exact(exact(v))
		}
		checkErrors(t, f.code, strided.Float64, x, x, doubleErrors(want))
	}
}

func doubleErrors(want []*big.Float) func(i int, got float64) float64 {
	return func(i int, got float64) float64 {
		if scalar.IsNaN(got) {
			return got
		}
		nearest, _ := want[i].Float64()
		e, _ := over(minus(exact(got), want[i]), exact(ulp(strided.Float64, nearest))).Float64()
		return math.Abs(e)
	}
}

func TestFloat64FunctionsOfTwoKeepTheirErrorBounds(t *testing.T) {
	m, n := fixture.New(t, 3), fixture.Trials(2000)
	x, y := arguments(m, strided.Float64, n, 0, math.MaxFloat64), arguments(m, strided.Float64, n, -1e300, 1e300)
	want := make([]*big.Float, n)
	for i := range want {
		if want[i] = exactAtan(over(exact(x[i]), exact(y[i]))); y[i] < 0 {
			want[i] = plus(want[i], exactPi)
		}
	}
	checkErrors(t, op.Atan2, strided.Float64, x, y, doubleErrors(want))
	for i, exponent := range arguments(m, strided.Float64, n, -700, 700) {
		log := exactLog(exact(x[i]))
		y[i], _ = over(exact(exponent), log).Float64()
		want[i] = exactExp(times(exact(y[i]), log))
	}
	checkErrors(t, op.Power, strided.Float64, x, y, doubleErrors(want))
}

func TestExactResultsAreExact(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) {
		check := func(code op.Code, x, y, want float64) {
			if got := apply(code, strided.Float64, []float64{x}, []float64{y})[0]; got != want {
				t.Errorf("%v(%v, %v) = %v, want %v", code, x, y, got, want)
			}
		}
		for base := 2.0; base < 300; base++ {
			check(op.Cbrt, -base*base*base, 0, -base)
			check(op.Exp2, -base, 0, math.Ldexp(1, -int(base)))
			for n, power := 1.0, base; power < 1<<53; n, power = n+1, power*base {
				check(op.Power, base, n, power)
			}
		}
		for n := -22; n <= 22; n++ {
			check(op.Log10, math.Pow10(n), 0, float64(n))
		}
	})
}

func TestExponentialsVanishBelowTheirRange(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) {
		for typ, top := range map[strided.Type]float64{strided.Float32: -104, strided.Float64: -746} {
			var x []float64
			for v := top; v > -math.MaxFloat32; v = min(v-0.25, v*v/(2*top)) {
				x = append(x, v)
			}
			for _, code := range []op.Code{op.Exp, op.Sigmoid, op.Softplus} {
				for i, got := range apply(code, typ, x, x) {
					if math.Float64bits(got) != 0 {
						t.Fatalf("%v %v(%v) = %v, want 0", typ, code, x[i], got)
					}
				}
			}
		}
	})
}

func TestSpecialValuesAreThoseOfC(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	x := []float64{0, minusZero, inf, -inf, nan, -1e30}
	want := map[op.Code][]float64{
		op.Exp: {1, 1, inf, 0, nan, 0}, op.Expm1: {0, minusZero, inf, -1, nan, -1},
		op.Log: {-inf, -inf, inf, nan, nan, nan}, op.Log2: {-inf, -inf, inf, nan, nan, nan}, op.Log1p: {0, minusZero, inf, nan, nan, nan},
		op.Tanh: {0, minusZero, 1, -1, nan, -1}, op.Erf: {0, minusZero, 1, -1, nan, -1}, op.Sigmoid: {0.5, 0.5, 1, 0, nan, 0},
		op.Sin: {0, minusZero, nan, nan, nan}, op.Cos: {1, 1, nan, nan, nan},
	}
	check := func(t *testing.T, code op.Code, typ strided.Type, x, y, want []float64) {
		for i, got := range apply(code, typ, x, y)[:len(want)] {
			if math.Float64bits(got) != math.Float64bits(want[i]) && (!scalar.IsNaN(got) || !scalar.IsNaN(want[i])) {
				t.Errorf("%v %v(%v, %v) = %v, want %v", typ, code, x[i], y[i], got, want[i])
			}
		}
	}
	fixture.EachLevel(t, func(t *testing.T) {
		for _, typ := range []strided.Type{strided.Float32, strided.Float64} {
			for code, want := range want {
				check(t, code, typ, x, x, want)
			}
			edges := []float64{0, minusZero, inf, -inf, nan}
			for code, f := range map[op.Code]func(float64) float64{
				op.Cbrt: math.Cbrt, op.Exp2: math.Exp2, op.Log10: math.Log10, op.Tan: math.Tan, op.Asin: math.Asin, op.Acos: math.Acos, op.Atan: math.Atan,
				op.Sinh: math.Sinh, op.Cosh: math.Cosh, op.Asinh: math.Asinh, op.Acosh: math.Acosh, op.Atanh: math.Atanh,
			} {
				for _, v := range edges {
					check(t, code, typ, []float64{v}, x, []float64{rounded(typ, f(v))})
				}
			}
			check(t, op.Atanh, typ, []float64{1, -1, 2}, x, []float64{inf, -inf, nan})
			check(t, op.Acosh, typ, []float64{1, 0.5, -1e10}, x, []float64{0, nan, nan})
			for _, rise := range append(edges, 1, -1) {
				for _, run := range append(edges, 1, -1) {
					check(t, op.Atan2, typ, []float64{rise}, []float64{run}, []float64{rounded(typ, math.Atan2(rise, run))})
				}
			}
			check(t, op.Softplus, typ, x[2:], x[2:], []float64{inf, 0, nan, 0})
			check(t, op.Log1p, typ, []float64{-1}, x, []float64{-inf})
			check(t, op.Log2, typ, []float64{1, 8, 0x1p-140}, x, []float64{0, 3, -140})
			for _, base := range []float64{0, minusZero, 1, -1, 4, -4, 0.25, inf, -inf, nan} {
				for _, y := range []float64{0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, inf, -inf, nan} {
					check(t, op.Power, typ, []float64{base}, []float64{y}, []float64{math.Pow(base, y)})
				}
			}
		}
	})
}
