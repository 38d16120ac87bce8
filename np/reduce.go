package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
)

// WithInitial is initial=: a number that a reduction starts from.
func WithInitial[T Operand](initial T) Option { return keyword.Value("initial", operand(initial)) }

// WithDDof is ddof=: what a variance takes from the number of elements before it divides.
func WithDDof(ddof float64) Option { return keyword.Value("ddof", ddof) }

// WithCorrection is correction=, the array API's name for [WithDDof].
func WithCorrection(correction float64) Option { return keyword.Value("correction", correction) }

// WithMean is mean=: the mean that a variance would otherwise compute, shaped as by [KeepDims].
func WithMean(mean Array) Option { return keyword.Value("mean", mean) }

// The keywords of each kind of reduction.
var (
	axisKeywords     = []string{"axis", "keepdims"}
	truthKeywords    = []string{"axis", "keepdims", "where"}
	extremeKeywords  = []string{"axis", "keepdims", "where", "initial"}
	sumKeywords      = []string{"axis", "keepdims", "where", "initial", "dtype"}
	meanKeywords     = []string{"axis", "keepdims", "where", "dtype"}
	varianceKeywords = []string{"axis", "keepdims", "where", "dtype", "ddof", "correction", "mean"}
)

// Sum is numpy.sum, with [Axis], [KeepDims], [As], [WithWhere] and [WithInitial]. It is pairwise,
// and small integers widen to 64 bits.
func Sum(a Array, options ...Option) Array { return reduce(stats.Sum, a, options, sumKeywords) }

// Prod is numpy.prod, with the options and dtypes of [Sum].
func Prod(a Array, options ...Option) Array { return reduce(stats.Prod, a, options, sumKeywords) }

// Max is numpy.max, with [Axis], [KeepDims], [WithInitial] and, along with that, [WithWhere]. NaN
// wins, an empty axis needs an initial value, and ties share the gradient.
func Max(a Array, options ...Option) Array { return reduce(stats.Max, a, options, extremeKeywords) }

// Min is numpy.min, like [Max].
func Min(a Array, options ...Option) Array { return reduce(stats.Min, a, options, extremeKeywords) }

// PTP is numpy.ptp, with [Axis] and [KeepDims]: [Max] less [Min], in a's dtype.
func PTP(a Array, options ...Option) Array { return reduce(stats.PeakToPeak, a, options, axisKeywords) }

// ArgMax is numpy.argmax, with one [Axis] and [KeepDims]: the int64 position of the first NaN, or else
// of the first largest element. Without an axis it counts in row-major order.
func ArgMax(a Array, options ...Option) Array { return reduce(stats.ArgMax, a, options, axisKeywords) }

// ArgMin is numpy.argmin, like [ArgMax].
func ArgMin(a Array, options ...Option) Array { return reduce(stats.ArgMin, a, options, axisKeywords) }

// All is numpy.all, with [Axis], [KeepDims] and [WithWhere]. It is bool, and NaN is true.
func All(a Array, options ...Option) Array { return reduce(stats.All, a, options, truthKeywords) }

// Any is numpy.any, like [All].
func Any(a Array, options ...Option) Array { return reduce(stats.Any, a, options, truthKeywords) }

// CountNonZero is numpy.count_nonzero, with [Axis] and [KeepDims]. It is int64.
func CountNonZero(a Array, options ...Option) Array {
	return reduce(stats.CountNonZero, a, options, axisKeywords)
}

// Mean is numpy.mean, with [Axis], [KeepDims], [As] and [WithWhere]. It is float64 for integers.
func Mean(a Array, options ...Option) Array { return reduce(stats.Mean, a, options, meanKeywords) }

// Var is numpy.var, with the options of [Mean], [WithDDof] or [WithCorrection], and [WithMean]. It is
// float64 for integers and real for complex numbers. Unlike NumPy it works on float16 in float32.
func Var(a Array, options ...Option) Array { return reduce(stats.Var, a, options, varianceKeywords) }

// Std is numpy.std: the square root of [Var], with its options.
func Std(a Array, options ...Option) Array { return reduce(stats.Std, a, options, varianceKeywords) }

// NaNSum is numpy.nansum: [Sum] with NaN as 0.
func NaNSum(a Array, options ...Option) Array { return reduce(stats.NaNSum, a, options, sumKeywords) }

// NaNProd is numpy.nanprod: [Prod] with NaN as 1.
func NaNProd(a Array, options ...Option) Array { return reduce(stats.NaNProd, a, options, sumKeywords) }

// NaNMax is numpy.nanmax: [Max] of what is not NaN, or NaN if there is nothing else.
func NaNMax(a Array, options ...Option) Array {
	return reduce(stats.NaNMax, a, options, extremeKeywords)
}

// NaNMin is numpy.nanmin, like [NaNMax].
func NaNMin(a Array, options ...Option) Array {
	return reduce(stats.NaNMin, a, options, extremeKeywords)
}

// NaNArgMax is numpy.nanargmax: [ArgMax] of what is not NaN, or an error if there is nothing else.
// Unlike NumPy it never gives the position of a NaN that lies before an infinity.
func NaNArgMax(a Array, options ...Option) Array {
	return reduce(stats.NaNArgMax, a, options, axisKeywords)
}

// NaNArgMin is numpy.nanargmin, like [NaNArgMax].
func NaNArgMin(a Array, options ...Option) Array {
	return reduce(stats.NaNArgMin, a, options, axisKeywords)
}

// NaNMean is numpy.nanmean: [Mean] of what is not NaN.
func NaNMean(a Array, options ...Option) Array {
	return reduce(stats.NaNMean, a, options, meanKeywords)
}

// NaNVar is numpy.nanvar: [Var] of what is not NaN, or NaN if no degree of freedom is left.
func NaNVar(a Array, options ...Option) Array {
	return reduce(stats.NaNVar, a, options, varianceKeywords)
}

// NaNStd is numpy.nanstd: the square root of [NaNVar].
func NaNStd(a Array, options ...Option) Array {
	return reduce(stats.NaNStd, a, options, varianceKeywords)
}

func reduce(r stats.Reduction, a Array, options []Option, keywords []string) Array {
	f := stats.Fold{
		Over:       overAxes(options),
		Where:      arrayKeyword(options, "where"),
		Mean:       arrayKeyword(options, "mean"),
		Correction: keyword.Get(options, "correction", keyword.Get(options, "ddof", 0.0)),
	}
	if keyword.Has(options, "initial") {
		f.Initial = new(keyword.Get(options, "initial", promote.Operand{}))
	}
	if err := cmp.Or(f.Check(a.value()), keyword.Check(options, keywords...)); err != nil {
		return fail(err)
	}
	if keyword.Has(options, "correction") && keyword.Get(options, "ddof", 0.0) != 0 {
		return fail(core.Errorf(core.ErrArgument, "ddof and correction are two names for one thing; give only one"))
	}
	return wrap(r(a.value(), f))
}

func overAxes(options []Option) fn.Over {
	return fn.Over{Axes: keyword.GetInts(options, "axis"), KeepDims: keyword.Has(options, "keepdims"), DType: dtypeOption(options, 0)}
}
