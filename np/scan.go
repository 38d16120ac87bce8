package np

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// WithIncludeInitial is include_initial=.
func WithIncludeInitial(include bool) Option { return keyword.Value("include_initial", include) }

// CumSum is numpy.cumsum, with one [Axis] and [As]. Without an axis it flattens a. Small integers
// widen to 64 bits.
func CumSum(a Array, options ...Option) Array { return running(op.Sum, false, a, options) }

// CumProd is numpy.cumprod, like [CumSum].
func CumProd(a Array, options ...Option) Array { return running(op.Prod, false, a, options) }

// NaNCumSum is numpy.nancumsum: [CumSum] with NaN as 0.
func NaNCumSum(a Array, options ...Option) Array { return running(op.Sum, true, a, options) }

// NaNCumProd is numpy.nancumprod: [CumProd] with NaN as 1.
func NaNCumProd(a Array, options ...Option) Array { return running(op.Prod, true, a, options) }

// CumulativeSum is numpy.cumulative_sum: [CumSum] with [WithIncludeInitial], which puts a 0 first.
// An array of several axes needs [Axis].
func CumulativeSum(x Array, options ...Option) Array { return cumulative(op.Sum, x, options) }

// CumulativeProd is numpy.cumulative_prod, like [CumulativeSum]. Its initial value is 1.
func CumulativeProd(x Array, options ...Option) Array { return cumulative(op.Prod, x, options) }

func cumulative(r op.Reduction, x Array, options []Option) Array {
	if x.NDim() > 1 && !keyword.Has(options, "axis") {
		return fail(core.Errorf(core.ErrArgument, "%v has several axes; choose one with Axis", x.value()))
	}
	return running(r, false, x, options, "include_initial")
}

func running(r op.Reduction, skipNaN bool, a Array, options []Option, alsoAllowed ...string) Array {
	axis, err := keyword.GetIntOrNone(options, "axis")
	if err = cmp.Or(a.Err(), err, keyword.Check(options, append(alsoAllowed, "axis", "dtype")...)); err != nil {
		return fail(err)
	}
	scan := stats.Running{SkipNaN: skipNaN, IncludeInitial: keyword.Get(options, "include_initial", false)}
	scan.Op, scan.DType = r, dtypeOption(options, 0)
	if axis == nil {
		return wrap(scan.Of(fn.Direct.Ravel(a.value())))
	}
	scan.Axis = *axis
	return wrap(scan.Of(a.value()))
}

// WithPrepend is prepend=: an array or a number to put first.
func WithPrepend[T Operand](values T) Option { return strongOption("prepend", values) }

// WithAppend is append=: an array or a number to put last.
func WithAppend[T Operand](values T) Option { return strongOption("append", values) }

// WithToBegin is to_begin=.
func WithToBegin[T Operand](values T) Option { return strongOption("to_begin", values) }

// WithToEnd is to_end=.
func WithToEnd[T Operand](values T) Option { return strongOption("to_end", values) }

// Diff is numpy.diff, with [WithN], [Axis], [WithPrepend] and [WithAppend]: the differences between
// neighbours along the last axis by default. For bools it says where they differ. With n = 0 it is a itself.
func Diff(a Array, options ...Option) Array {
	n, _ := keyword.GetInt(options, "n", 1)
	axis, err := keyword.GetInt(options, "axis", -1)
	if err = cmp.Or(a.Err(), err, keyword.Check(options, "n", "axis", "prepend", "append")); err != nil {
		return fail(err)
	}
	x := a.value()
	if n > 0 && (keyword.Has(options, "prepend") || keyword.Has(options, "append")) {
		x = stats.Extend(x, axis, arrayKeyword(options, "prepend"), arrayKeyword(options, "append"))
	}
	return wrap(fn.Apply(stats.Diff{N: n, Axis: axis}, x))
}

// EDiff1D is numpy.ediff1d, with [WithToBegin] and [WithToEnd]: the differences of the flattened
// array, in its dtype.
func EDiff1D(a Array, options ...Option) Array {
	if err := cmp.Or(a.Err(), keyword.Check(options, "to_begin", "to_end")); err != nil {
		return fail(err)
	}
	return wrap(stats.EDiff1D(a.value(), arrayKeyword(options, "to_begin"), arrayKeyword(options, "to_end")))
}

// WithSpacing is the positional arguments of numpy.gradient after the first: one distance for all
// axes, or for each axis a distance or a vector of coordinates. To mix them, give distances as 0-d arrays.
func WithSpacing[T Operand](spacing ...T) Option {
	values := make([]core.Value, len(spacing))
	for i, s := range spacing {
		values[i] = operand(s).Value()
	}
	return keyword.Value("spacing", values)
}

// WithEdgeOrder is edge_order=: 1 or 2.
func WithEdgeOrder(order int) Option { return keyword.Value("edge_order", order) }

// Gradient is numpy.gradient, with [WithSpacing], [Axis] and [WithEdgeOrder]: the slope of sampled
// values along each axis, from central differences. It is float64 for integers. To differentiate a
// computation, see [Grad].
func Gradient(f Array, options ...Option) []Array {
	named, spacing := keyword.GetInts(options, "axis"), keyword.Get(options, "spacing", []core.Value(nil))
	axes, err := fn.Axes(f.value(), named)
	if len(spacing) == 0 {
		spacing = []core.Value{core.Scalar(1.0)}
	}
	if len(spacing) == 1 && spacing[0].Rank() == 0 {
		spacing = slices.Repeat(spacing, len(axes))
	}
	if err == nil && len(spacing) != len(axes) {
		err = core.Errorf(core.ErrArgument, "%v: %d axes take one distance or a spacing each, not %d", f.value(), len(axes), len(spacing))
	}
	if err = cmp.Or(f.Err(), err, keyword.Check(options, "spacing", "axis", "edge_order")); err != nil {
		return failAll(err, cmp.Or(len(named), f.NDim(), 1))
	}
	slopes := make([]core.Value, len(axes))
	for i, axis := range axes {
		slopes[i] = stats.Slope(f.value(), axis, spacing[i], keyword.Get(options, "edge_order", 1))
	}
	return wrapAll(slopes)
}

// WithX is x=: the coordinates of samples.
func WithX(x Array) Option { return keyword.Value("x", x) }

// WithDX is dx=: the distance between samples.
func WithDX[T Operand](dx T) Option { return keyword.Value("dx", operand(dx)) }

// Trapezoid is numpy.trapezoid, with [WithX] or [WithDX], and [Axis]: the integral along the last
// axis by default. It is float64 for integers.
func Trapezoid(y Array, options ...Option) Array {
	axis, err := keyword.GetInt(options, "axis", -1)
	if err = cmp.Or(y.Err(), err, keyword.Check(options, "x", "dx", "axis")); err != nil {
		return fail(err)
	}
	return wrap(stats.Trapezoid(y.value(), arrayKeyword(options, "x"), keyword.Get(options, "dx", promote.Number(1.0)), axis))
}

// WithPeriod is period=.
func WithPeriod[T Operand](period T) Option { return keyword.Value("period", operand(period)) }

// WithDiscont is discont=: the size below which a jump is left alone.
func WithDiscont(discont float64) Option { return keyword.Value("discont", discont) }

// Unwrap is numpy.unwrap, with [WithDiscont], [Axis] and [WithPeriod]: it adds whole periods, 2π by
// default, until no neighbours are more than half a period apart. Integers with an integer period stay integers.
func Unwrap(p Array, options ...Option) Array {
	axis, err := keyword.GetInt(options, "axis", -1)
	if err = cmp.Or(p.Err(), err, keyword.Check(options, "discont", "axis", "period")); err != nil {
		return fail(err)
	}
	period := keyword.Get(options, "period", promote.Number(2*math.Pi))
	return wrap(stats.Unwrap(p.value(), axis, period, keyword.Get(options, "discont", math.NaN())))
}
