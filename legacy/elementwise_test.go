package legacy_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
)

func vector[T core.Element](t *testing.T, elements ...T) legacy.NDArray {
	return legacy.FromSlice(t.Context(), elements, []int{len(elements)})
}

func printsAlike(t *testing.T, what string, got, want legacy.NDArray) {
	t.Helper()
	if got.Err() != nil || got.String() != want.String() {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestElementwiseFunctionsCallTheirOperators(t *testing.T) {
	x, y := vector(t, -2.5, -0.7, 0, 0.5, 2), vector(t, 2.0, 0, 0, -1, 2)
	check := func(name string, got legacy.NDArray, attrs map[string]string, inputs ...legacy.NDArray) {
		want, err := legacy.Invoke(t.Context(), name, attrs, inputs...)
		must(t, err)
		printsAlike(t, name, got, want[0])
	}
	for name, f := range map[string]func(legacy.NDArray) legacy.NDArray{
		"identity": legacy.Identity, "BlockGrad": legacy.StopGradient, "relu": legacy.ReLU,
		"sigmoid": legacy.Sigmoid, "tanh": legacy.Tanh, "exp": legacy.Exp, "negative": legacy.Negative,
		"abs": legacy.Abs, "sign": legacy.Sign, "square": legacy.Square, "reciprocal": legacy.Reciprocal,
		"sqrt": legacy.Sqrt, "rsqrt": legacy.RSqrt, "cbrt": legacy.Cbrt, "rcbrt": legacy.RCbrt, "expm1": legacy.Expm1,
		"log": legacy.Log, "log2": legacy.Log2, "log10": legacy.Log10, "log1p": legacy.Log1p, "sin": legacy.Sin,
		"cos": legacy.Cos, "tan": legacy.Tan, "arcsin": legacy.ArcSin, "arccos": legacy.ArcCos,
		"arctan": legacy.ArcTan, "sinh": legacy.Sinh, "cosh": legacy.Cosh, "arcsinh": legacy.ArcSinh,
		"arccosh": legacy.ArcCosh, "arctanh": legacy.ArcTanh, "degrees": legacy.Degrees, "radians": legacy.Radians,
		"erf": legacy.Erf, "erfinv": legacy.ErfInv, "gamma": legacy.Gamma, "gammaln": legacy.GammaLn,
		"softsign": legacy.Softsign, "floor": legacy.Floor, "ceil": legacy.Ceil, "trunc": legacy.Trunc,
		"fix": legacy.Fix, "round": legacy.Round, "rint": legacy.Rint, "logical_not": legacy.LogicalNot,
		"make_loss": legacy.AsLoss, "_contrib_div_sqrt_dim": legacy.DivSqrtDim,
		"_contrib_round_ste": legacy.RoundSTE, "_contrib_sign_ste": legacy.SignSTE,
	} {
		check(name, f(x), nil, x)
	}
	for name, f := range map[string]func(lhs, rhs legacy.NDArray) legacy.NDArray{
		"elemwise_add": legacy.ElemwiseAdd, "elemwise_sub": legacy.ElemwiseSub, "elemwise_mul": legacy.ElemwiseMul,
		"elemwise_div": legacy.ElemwiseDiv, "broadcast_add": legacy.BroadcastAdd,
		"broadcast_sub": legacy.BroadcastSub, "broadcast_mul": legacy.BroadcastMul,
		"broadcast_div": legacy.BroadcastDiv, "broadcast_mod": legacy.BroadcastMod,
		"broadcast_power": legacy.BroadcastPower, "broadcast_maximum": legacy.BroadcastMaximum,
		"broadcast_minimum": legacy.BroadcastMinimum, "broadcast_hypot": legacy.BroadcastHypot,
		"broadcast_equal": legacy.BroadcastEqual, "broadcast_not_equal": legacy.BroadcastNotEqual,
		"broadcast_greater": legacy.BroadcastGreater, "broadcast_greater_equal": legacy.BroadcastGreaterEqual,
		"broadcast_lesser": legacy.BroadcastLesser, "broadcast_lesser_equal": legacy.BroadcastLesserEqual,
		"broadcast_logical_and": legacy.BroadcastLogicalAnd, "broadcast_logical_or": legacy.BroadcastLogicalOr,
		"broadcast_logical_xor": legacy.BroadcastLogicalXor,
	} {
		check(name, f(x, y), nil, x, y)
	}
	type attrs = map[string]string
	check("clip", legacy.Clip(x, math.Inf(-1), 0), attrs{"a_min": "-inf", "a_max": "0"}, x)
	check("hard_sigmoid", legacy.HardSigmoid(x, legacy.HardSigmoidAttrs{Beta: new(0.0)}), attrs{"beta": "0"}, x)
	check("smooth_l1", legacy.SmoothL1(x, 2), attrs{"scalar": "2"}, x)
	check("_contrib_quadratic", legacy.Quadratic(x, legacy.QuadraticAttrs{B: 3}), attrs{"b": "3"}, x)
	check("_contrib_allclose", legacy.AllClose(x, y, legacy.AllCloseAttrs{ATol: new(5.0)}), attrs{"atol": "5"}, x, y)
	check("add_n", legacy.AddN(x, y, x), nil, x, y, x)
	check("where", legacy.Where(y, x, y), nil, y, x, y)
}

func TestANumberActsAsAnArrayFullOfIt(t *testing.T) {
	type array = legacy.NDArray
	x, two := vector(t, 0.0, 1, 2, 5), vector(t, 2.0)
	for name, f := range map[string]struct {
		arrays func(array, array) array
		right  func(array, int) array
		left   func(float64, array) array
	}{
		"Add":          {legacy.Add[array, array], legacy.Add[array, int], legacy.Add[float64, array]},
		"Subtract":     {legacy.Subtract[array, array], legacy.Subtract[array, int], legacy.Subtract[float64, array]},
		"Multiply":     {legacy.Multiply[array, array], legacy.Multiply[array, int], legacy.Multiply[float64, array]},
		"Divide":       {legacy.Divide[array, array], legacy.Divide[array, int], legacy.Divide[float64, array]},
		"Modulo":       {legacy.Modulo[array, array], legacy.Modulo[array, int], legacy.Modulo[float64, array]},
		"Power":        {legacy.Power[array, array], legacy.Power[array, int], legacy.Power[float64, array]},
		"Maximum":      {legacy.Maximum[array, array], legacy.Maximum[array, int], legacy.Maximum[float64, array]},
		"Minimum":      {legacy.Minimum[array, array], legacy.Minimum[array, int], legacy.Minimum[float64, array]},
		"Hypot":        {legacy.Hypot[array, array], legacy.Hypot[array, int], legacy.Hypot[float64, array]},
		"Equal":        {legacy.Equal[array, array], legacy.Equal[array, int], legacy.Equal[float64, array]},
		"NotEqual":     {legacy.NotEqual[array, array], legacy.NotEqual[array, int], legacy.NotEqual[float64, array]},
		"Greater":      {legacy.Greater[array, array], legacy.Greater[array, int], legacy.Greater[float64, array]},
		"GreaterEqual": {legacy.GreaterEqual[array, array], legacy.GreaterEqual[array, int], legacy.GreaterEqual[float64, array]},
		"Lesser":       {legacy.Lesser[array, array], legacy.Lesser[array, int], legacy.Lesser[float64, array]},
		"LesserEqual":  {legacy.LesserEqual[array, array], legacy.LesserEqual[array, int], legacy.LesserEqual[float64, array]},
		"LogicalAnd":   {legacy.LogicalAnd[array, array], legacy.LogicalAnd[array, int], legacy.LogicalAnd[float64, array]},
		"LogicalOr":    {legacy.LogicalOr[array, array], legacy.LogicalOr[array, int], legacy.LogicalOr[float64, array]},
		"LogicalXor":   {legacy.LogicalXor[array, array], legacy.LogicalXor[array, int], legacy.LogicalXor[float64, array]},
	} {
		printsAlike(t, name, f.right(x, 2), f.arrays(x, two))
		printsAlike(t, name, f.left(2, x), f.arrays(two, x))
	}
	printsAlike(t, "a fraction", legacy.Multiply(vector[int32](t, 4), 0.5), vector[int32](t, 0))
	if err := legacy.Add(1, 2).Err(); !errors.Is(err, core.ErrArgument) {
		t.Errorf("two numbers: got %v", err)
	}
}

func TestInPlaceArithmetic(t *testing.T) {
	x := vector[int32](t, 1, 2, 3, 4)
	square := legacy.Reshape(x, []int{2, 2})
	must(t, errors.Join(
		legacy.AddInPlace(square, vector[int32](t, 10, 20)), legacy.MultiplyInPlace(x, 3), legacy.SubtractInPlace(x, 1),
		legacy.DivideInPlace(x, 2), legacy.ModuloInPlace(x, 30),
	))
	for name, c := range map[string]struct{ got, want error }{
		"another dtype":   {legacy.AddInPlace(x, vector(t, 1.0)), core.ErrDType},
		"a larger result": {legacy.AddInPlace(x, legacy.Reshape(x, []int{4, 1})), core.ErrShape},
		"a symbol":        {legacy.AddInPlace(x, legacy.Var(t.Context(), "y")), core.ErrState},
		"a bool array":    {legacy.AddInPlace(vector(t, true), 1), core.ErrDType},
		"another shape":   {vector[int32](t, 0).CopyTo(x), core.ErrShape},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	printsAlike(t, "x", x, vector[int32](t, 16, 2, 19, 5))
}

func TestCastToBFloat16KeepsTheUpperHalf(t *testing.T) {
	var singles []float32
	for upper := range uint32(0x7f80) {
		singles = append(singles, math.Float32frombits(upper<<16|0xffff), math.Float32frombits(1<<31|upper<<16|0x8001))
	}
	halves, err := legacy.ToSlice[core.BF16](legacy.Cast(vector(t, singles...), core.BFloat16))
	must(t, err)
	for i, x := range singles {
		if want := core.BF16(math.Float32bits(x) >> 16); halves[i] != want {
			t.Fatalf("%v became %#x, want %#x", x, halves[i], want)
		}
	}
}

// MXNet's own answers are wrong here, so no fixture holds them.
func TestMXNumPyKeepsAFraction(t *testing.T) {
	x := vector[int32](t, 2)
	for name, want := range map[string]legacy.NDArray{"add": vector(t, 4.5), "less": vector(t, true)} {
		got, err := legacy.Invoke(t.Context(), fmt.Sprintf("_npi_%s_scalar", name), map[string]string{"scalar": "2.5"}, x)
		must(t, err)
		printsAlike(t, name, got[0], want)
	}
}
