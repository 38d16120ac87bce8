package tensor

import (
	"math"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/mx"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// HardSigmoidAttrs is the optional attributes of hard_sigmoid.
type HardSigmoidAttrs struct {
	Alpha *float64 `mx:"alpha" default:"0.2"` // the slope
	Beta  *float64 `mx:"beta" default:"0.5"`  // the value at 0
}

// QuadraticAttrs is the coefficients of contrib.quadratic.
type QuadraticAttrs struct {
	A float64 `mx:"a"`
	B float64 `mx:"b"`
	C float64 `mx:"c"`
}

// AllCloseAttrs is the optional attributes of contrib.allclose.
type AllCloseAttrs struct {
	RTol     *float64 `mx:"rtol" default:"1e-05"`
	ATol     *float64 `mx:"atol" default:"1e-08"`
	EqualNaN *bool    `mx:"equal_nan" default:"true"`
}

type clipLimits struct {
	Min float64 `mx:"a_min,required"`
	Max float64 `mx:"a_max,required"`
}

func init() {
	denseOnly := strings.Fields("reciprocal rcbrt softsign logical_not erf erfinv")
	inNPX := strings.Fields("erf erfinv gamma gammaln")
	for name, f := range mx.Unaries {
		var aliases []string
		if !slices.Contains(denseOnly, name) {
			aliases = append(aliases, "_sparse_"+name)
		}
		if slices.Contains(inNPX, name) {
			aliases = append(aliases, "_npx_"+name)
		}
		operator.RegisterUnary(f, name, aliases...)
	}
	operator.RegisterUnary(func(_ fn.Calc, x value) value { return x }, "_copy", "identity")
	operator.RegisterUnary(blockGrad, "BlockGrad", "stop_gradient", "_sparse_stop_gradient")
	operator.RegisterUnary(makeLoss, "make_loss", "_sparse_make_loss")
	operator.RegisterUnary(straightThrough(mx.Unaries["round"]), "_contrib_round_ste", "_sparse__contrib_round_ste")
	operator.RegisterUnary(straightThrough(mx.Unaries["sign"]), "_contrib_sign_ste", "_sparse__contrib_sign_ste")

	pointwise(lowerClip, "clip", "_npi_clip", "_sparse_clip")
	pointwise(lowerHardSigmoid, "hard_sigmoid")
	pointwise(lowerSmoothL1, "smooth_l1", "_npx_smooth_l1")
	pointwise(lowerQuadratic, "_contrib_quadratic")
	pointwise(lowerGradientMultiplier, "_contrib_gradientmultiplier")
	pointwise(lowerDivSqrtDim, "_contrib_div_sqrt_dim")

	operator.Register(operator.Def[AllCloseAttrs]{
		Name: "_contrib_allclose", Inputs: []operator.Input{operator.Data.Named("a"), operator.Data.Named("b")}, MixedDTypes: true,
		Infer: func(s *inference, _ *AllCloseAttrs) {
			s.SameDType(s.In...)
			s.SameShape(s.In[0], s.In[1])
			s.ExpectDType(s.Out[0], core.Uint8)
			s.Expect(s.Out[0])
		},
		Lower: lowerAllClose,
	})
}

// pointwise adds an operator whose output has its one input's shape and dtype.
func pointwise[A any](lower func(*call, *A) value, name string, aliases ...string) {
	operator.Register(operator.Def[A]{Name: name, Aliases: aliases, Inputs: operator.Unary, Infer: operator.KeepsShape[A], Lower: lower})
}

func blockGrad(c fn.Calc, x value) value { return c.Builder.WithGradient(x, nil) }

// makeLoss has a gradient of 1, whatever comes in.
func makeLoss(c fn.Calc, x value) value {
	return c.Builder.WithGradient(x, func(g value) []value { return []value{core.Full(g.Shape(), 1, c.DType)} }, x)
}

// straightThrough gives f the identity's gradient.
func straightThrough(f mx.Unary) mx.Unary {
	return func(c fn.Calc, x value) value {
		return c.Builder.WithGradient(f(c, x), func(g value) []value { return []value{g} }, x)
	}
}

func lowerClip(c *call, a *clipLimits) value {
	x, dtype := c.In[0], c.In[0].DType()
	low, high := saturated(mx.Single(a.Min), dtype), saturated(mx.Single(a.Max), dtype)
	if a.Min > a.Max { // MXNet looks at the upper bound first, and no element is within both.
		return c.Calc().Where(c.Calc().Less(high, x), high, c.Calc().Where(c.Calc().Equal(x, x), low, x))
	}
	return c.Apply(fn.Clamp{DType: dtype}, x, low, high)
}

// saturated returns the number of a dtype that is nearest to x, truncating for integers.
func saturated(x float64, dtype core.DType) value {
	if !dtype.IsInteger() {
		return core.Cast(core.Scalar(x), dtype)
	}
	bits, lowest := 8*dtype.Size(), 0.0
	if dtype.IsSigned() {
		bits--
		lowest = -math.Ldexp(1, bits)
	}
	if x >= math.Ldexp(1, bits) {
		return core.Cast(core.Scalar(uint64(math.MaxUint64)>>(64-bits)), dtype)
	}
	return core.Cast(core.Scalar(max(x, lowest)), dtype)
}

func lowerHardSigmoid(c *call, a *HardSigmoidAttrs) value {
	x, f := c.In[0], fn.HardSigmoid{Alpha: mx.Single(*a.Alpha), Beta: mx.Single(*a.Beta)}
	return c.As(c.Apply(f, c.As(x, promote.NumPyQuotient(x.DType()))), x.DType())
}

func lowerSmoothL1(c *call, a *operator.Scalar) value {
	curvature := a.Scalar * a.Scalar
	return mx.Widened(func(w fn.Calc, x value) value {
		size := w.Of(op.Abs, x)
		outer := w.Less(1/curvature, size)
		// Masking first keeps an infinite x from making the gradient NaN.
		return w.Where(outer, w.Sub(size, 0.5/curvature), w.Mul(w.Of(op.Square, w.Where(outer, 0, x)), 0.5*curvature))
	})(c.Calc(), c.In[0])
}

func lowerQuadratic(c *call, a *QuadraticAttrs) value {
	return mx.Widened(func(w fn.Calc, x value) value {
		return w.Add(w.Mul(w.Add(w.Mul(x, mx.Single(a.A)), mx.Single(a.B)), x), mx.Single(a.C))
	})(c.Calc(), c.In[0])
}

func lowerGradientMultiplier(c *call, a *operator.Scalar) value {
	x, d := c.In[0], fn.Direct.In(c.In[0].DType())
	return c.WithGradient(x, func(g value) []value { return []value{d.Mul(g, a.As(d.DType))} }, x)
}

func lowerDivSqrtDim(c *call, _ *none) value {
	if c.In[0].Rank() == 0 {
		return operator.Fail(core.ErrShape, "%v has no last axis to divide by", c.In[0])
	}
	return mx.Widened(func(w fn.Calc, x value) value {
		return w.Div(x, math.Sqrt(float64(x.Size(-1))))
	})(c.Calc(), c.In[0])
}

func lowerAllClose(c *call, a *AllCloseAttrs) value {
	dtype := fn.Wide(c.In[0].DType())
	if !dtype.IsFloat() {
		dtype = core.Float64
	}
	f, rtol, atol := fn.IsClose{EqualNaN: *a.EqualNaN, DType: dtype}, core.Scalar(float32(*a.RTol)), core.Scalar(float32(*a.ATol))
	return c.Cast(c.All(c.Apply(f, c.In[0], c.As(c.In[1], dtype), rtol, atol)), core.Uint8)
}
