package fn

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Clamp is NumPy's clip: its first input limited by the other two, either of which may be absent. The
// upper bound wins, and NaN is passed on. On a bound, the gradient goes to the first input.
type Clamp struct{ DType core.DType }

func (f Clamp) Expand(in []Value) Value {
	c, y := Direct.In(f.DType), in[0]
	if in[1].IsAbsent() && in[2].IsAbsent() {
		return c.Of(op.Copy, y)
	}
	if low := in[1]; !low.IsAbsent() {
		y = c.bound(op.Maximum, y, low, y, low)
	}
	if high := in[2]; !high.IsAbsent() {
		raised := y
		if y = c.bound(op.Minimum, y, high, high, y); raised != in[0] && !y.IsRecorded() {
			_ = raised.Release()
		}
	}
	return y
}

// bound returns code(x, limit), whose gradient goes to limit where a < b.
func (c Calc) bound(code op.Code, x, limit, a, b Value) Value {
	y := c.Of(code, limit, x)
	if !y.IsRecorded() {
		return y
	}
	return Direct.WithGradient(y, func(g Value) []Value {
		beyond := c.Less(a, b)
		return []Value{c.Where(beyond, 0, g), c.Where(beyond, g, 0)}
	}, x, limit)
}

// Round rounds to Decimals places, with ties to even. Like NumPy it scales by a power of ten in the
// input's dtype, and for integers in float64.
type Round struct{ Decimals int }

func (f Round) Expand(in []Value) Value {
	var b Builder
	x, c := in[0], b.In(in[0].DType())
	scale := math.Pow(10, math.Abs(float64(f.Decimals)))
	switch {
	case c.DType == core.Bool:
		return core.Failf(core.ErrDType, "%v has no decimals to round; convert it to a number first", x)
	case c.DType.IsComplex():
		return partwise(f, x)
	case c.DType.IsInteger() && f.Decimals >= 0:
		return core.Copy(x)
	case c.DType.IsInteger():
		return core.Cast(Apply(f, core.Cast(x, core.Float64)), c.DType)
	case f.Decimals > 0:
		return b.Finish(c.Div(c.Of(op.Rint, c.Mul(x, scale)), scale))
	case f.Decimals < 0:
		return b.Finish(c.Mul(c.Of(op.Rint, c.Div(x, scale)), scale))
	}
	return c.Of(op.Rint, x)
}

// partwise applies f to the real and the imaginary part of z.
func partwise(f Function, z Value) Value {
	c := Direct.In(z.DType())
	return c.Of(op.Complex, Apply(f, c.Of(op.Real, z)), Apply(f, c.Of(op.Imag, z)))
}

// NaNToNum replaces NaN and the infinities. Nil stands for the finite number of the greatest size.
type NaNToNum struct {
	NaN            float64
	PosInf, NegInf *float64
}

var largest = map[core.DType]float64{
	core.Float16: 65504, core.BFloat16: 0x1.FEp127, core.Float32: math.MaxFloat32, core.Float64: math.MaxFloat64,
}

func (f NaNToNum) Expand(in []Value) Value {
	var b Builder
	x, c := in[0], b.In(in[0].DType())
	switch {
	case c.DType.IsComplex():
		return partwise(f, x)
	case !c.DType.IsFloat():
		return core.Copy(x)
	}
	high, low := largest[c.DType], -largest[c.DType]
	if f.PosInf != nil {
		high = *f.PosInf
	}
	if f.NegInf != nil {
		low = *f.NegInf
	}
	y := c.Where(c.Of(op.IsNaN, x), f.NaN, x)
	return b.Finish(c.Where(c.Equal(x, math.Inf(-1)), low, c.Where(c.Equal(x, math.Inf(1)), high, y)))
}

// IsClose is |a - b| <= atol + rtol * |b| for a finite b, or else a == b, with the difference taken in
// DType. Its inputs are a, b, which is no integer, rtol and atol.
type IsClose struct {
	EqualNaN bool
	DType    core.DType
}

func (f IsClose) Expand(in []Value) Value {
	if err := core.FirstError(in...); err != nil {
		return core.Fail(err)
	}
	a, b, rtol, atol := in[0], in[1], in[2], in[3]
	var steps Builder
	c, own, truth := steps.In(f.DType), steps.In(b.DType()), steps.In(core.Bool)
	t := steps.In(promote.NumPy(RealOf(b.DType()), promote.NumPy(rtol.DType(), atol.DType())))
	tolerance := t.Add(atol, t.Mul(rtol, own.Of(op.Abs, b)))
	near := steps.In(promote.NumPy(RealOf(f.DType), t.DType)).Of(op.LessEqual, c.Of(op.Abs, c.Sub(a, b)), tolerance)
	y := truth.Of(op.Or, truth.Where(own.Of(op.IsInf, b), 0, near), c.Equal(a, b))
	if f.EqualNaN {
		y = truth.Of(op.Or, y, truth.Of(op.And, c.Of(op.IsNaN, a), c.Of(op.IsNaN, b)))
	}
	return steps.Finish(y)
}

// All reports whether every element of x is nonzero, as a bool with no axes.
func (b *Builder) All(x Value) Value {
	return b.Apply(Reduce{op.Prod, Over{DType: core.Bool}}, b.As(x, core.Bool))
}

// LCM is the least common multiple of |a| and |b|.
func (c Calc) LCM(a, b Value) Value {
	return c.Mul(c.Div(c.Of(op.Abs, a), c.Of(op.GCD, a, b)), c.Of(op.Abs, b))
}
