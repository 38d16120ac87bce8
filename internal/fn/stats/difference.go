package stats

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Diff is NumPy's diff: the difference between neighbours, N times over.
type Diff struct{ N, Axis int }

func (f Diff) Expand(in []Value) Value {
	x := in[0]
	if f.N <= 0 {
		if f.N < 0 {
			return core.Failf(core.ErrArgument, "the order of a difference is %d, and cannot be negative", f.N)
		}
		return x
	}
	if _, err := fn.Axis(x, f.Axis); err != nil {
		return core.Fail(err)
	}
	if n := x.Size(f.Axis); f.N >= n || x.Len() == 0 {
		return core.Copy(run(x, f.Axis, 0, max(n-f.N, 0)))
	}
	code := op.Subtract
	if x.DType() == core.Bool {
		code = op.NotEqual
	}
	for range f.N {
		x = like(x).Of(code, span(x, f.Axis, 1, 0), span(x, f.Axis, 0, -1))
	}
	return x
}

func diff(x Value, axis int) Value { return fn.Apply(Diff{1, axis}, x) }

// Extend puts optional arrays or numbers before and after x along an axis.
func Extend(x Value, axis int, before, after Value) Value {
	_, err := fn.Axis(x, axis)
	if err = cmp.Or(err, firstError(x, before, after)); err != nil {
		return core.Fail(err)
	}
	stretched := func(v Value) Value {
		if v.IsAbsent() || v.Rank() > 0 {
			return v
		}
		return layer(v, x, axis)
	}
	return join(axis, stretched(before), x, stretched(after))
}

// EDiff1D is NumPy's ediff1d, with optional values to put before and after the differences.
func EDiff1D(x, before, after Value) Value {
	if err := firstError(x, before, after); err != nil {
		return core.Fail(err)
	}
	x = ravel(x)
	end := func(v Value) Value {
		switch {
		case v.IsAbsent():
			return v
		case !promote.SameKind(v.DType(), x.DType()):
			return core.Failf(core.ErrDType, "%v cannot be joined to the differences of %v; convert it with AsType", v, x)
		}
		return direct.As(ravel(v), x.DType())
	}
	return join(0, end(before), like(x).Sub(span(x, 0, 1, 0), span(x, 0, 0, -1)), end(after))
}

// Slope is NumPy's gradient along one axis. Spacing is one distance, or the coordinate of each position.
func Slope(y Value, axis int, spacing Value, edgeOrder int) Value {
	axis, err := fn.Axis(y, axis)
	switch err = cmp.Or(err, spacing.Err()); {
	case err != nil:
		return core.Fail(err)
	case edgeOrder != 1 && edgeOrder != 2:
		return core.Failf(core.ErrArgument, "edge_order is %d, and must be 1 or 2", edgeOrder)
	case y.DType() == core.Bool:
		return core.Failf(core.ErrDType, "%v has no slope; convert it with AsType", y)
	case y.Size(axis) <= edgeOrder:
		return core.Failf(core.ErrShape, "%v: axis %d needs at least %d elements for a slope of order %d", y, axis, edgeOrder+1, edgeOrder)
	case spacing.Rank() > 1 || spacing.Rank() == 1 && spacing.Len() != y.Size(axis):
		return core.Failf(core.ErrShape, "%v: the spacing along axis %d is one number or %d coordinates, not %v", y, axis, y.Size(axis), spacing)
	}
	dtype := promote.NumPyQuotient(y.DType())
	var b fn.Builder
	c := b.In(fn.Wide(dtype))
	at := func(v Value, start, stop int) Value { return span(v, axis-y.Rank(), start, stop) }
	secantsOf := func(v, steps Value) Value { return c.Div(c.Sub(at(v, 1, 0), at(v, 0, -1)), steps) }
	var first, inner, last Value
	if spacing.Rank() == 0 {
		first, last = secantsOf(at(y, 0, 2), spacing), secantsOf(at(y, -2, 0), spacing)
		inner = c.Div(c.Sub(at(y, 2, 0), at(y, 0, -2)), c.Mul(2, spacing))
	} else { // Each neighbour's secant counts by the other's distance.
		steps := fn.Along(diff(direct.As(spacing, promote.NumPyQuotient(spacing.DType())), 0), axis, y.Rank())
		secants, left, right := secantsOf(y, steps), at(steps, 0, -1), at(steps, 1, 0)
		first, last = at(secants, 0, 1), at(secants, -1, 0)
		inner = c.Div(c.Add(c.Mul(at(secants, 0, -1), right), c.Mul(at(secants, 1, 0), left)), c.Add(left, right))
	}
	if edgeOrder == 2 { // A parabola's slopes at two points average to its secant.
		first, last = c.Sub(c.Mul(2, first), at(inner, 0, 1)), c.Sub(c.Mul(2, last), at(inner, -1, 0))
	}
	return b.Finish(direct.As(join(axis, first, inner, last), dtype))
}

// Trapezoid is NumPy's trapezoid, over the optional coordinates x or else the distance dx.
func Trapezoid(y, x Value, dx promote.Operand, axis int) Value {
	position, err := fn.Axis(y, axis)
	if err = cmp.Or(err, firstError(y, x), dx.Err()); err != nil {
		return core.Fail(err)
	}
	if x.Rank() == 1 {
		dx = promote.Operand{Array: fn.Along(diff(x, 0), position, y.Rank())}
	} else if !x.IsAbsent() {
		dx = promote.Operand{Array: diff(x, axis)}
	}
	dtype, err := promote.Result(promote.Operand{Array: y}, dx)
	if err != nil {
		return core.Fail(err)
	}
	sides := direct.In(fn.Wide(y.DType())).Add(span(y, axis, 1, 0), span(y, axis, 0, -1)) // Integers wrap, as in NumPy.
	doubled := direct.In(fn.Wide(dtype)).Mul(dx.For(fn.Wide(dtype)), sides)
	dtype = promote.NumPyQuotient(dtype)
	areas := direct.In(fn.Wide(dtype)).Div(doubled, 2)
	return direct.As(Sum(areas, Fold{Over: fn.Over{Axes: []int{axis}}}), dtype)
}

// Unwrap is NumPy's unwrap. A NaN for the smallest jump to undo stands for half the period.
func Unwrap(p Value, axis int, period promote.Operand, smallestJump float64) Value {
	dtype, err := promote.Result(promote.Operand{Array: p}, period)
	jumps := diff(p, axis)
	if err = cmp.Or(err, jumps.Err(), checkReal("the phase", p)); err != nil {
		return core.Fail(err)
	}
	if dtype.IsUnsigned() || dtype == core.Bool {
		return core.Failf(core.ErrDType, "%v cannot hold a jump down; convert it with AsType, or give a float period", p)
	}
	c, whole := direct.In(dtype), period.For(dtype)
	half := c.Div(whole, 2)
	shortest := c.Sub(c.Of(op.Remainder, c.Add(jumps, half), whole), half)
	// A jump of exactly half a period keeps its direction.
	ambiguous := logic.Of(op.And, c.Equal(c.Mul(shortest, -2), whole), c.Less(0, jumps))
	correction := c.Sub(c.Where(ambiguous, half, shortest), jumps)
	sizes := direct.In(promote.NumPyQuotient(jumps.DType()))
	limit := sizes.Div(period.Value(), 2)
	if !math.IsNaN(smallestJump) {
		limit = core.Scalar(smallestJump)
	}
	correction = c.Where(sizes.Less(sizes.Of(op.Abs, jumps), limit), 0, correction)
	total := core.StopGradient(fn.Apply(fn.Scan{Op: op.Sum, Axis: axis, DType: dtype}, correction))
	return join(axis, span(p, axis, 0, 1), c.Add(span(p, axis, 1, 0), total))
}
