package np

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
)

// WithWeights is weights=.
func WithWeights(weights Array) Option { return keyword.Value("weights", weights) }

// Average is numpy.average, with [Axis], [KeepDims] and [WithWeights], which have a's shape or the sizes
// of the axes named. Integers give float64, and weights that sum to zero are an error.
func Average(a Array, options ...Option) Array {
	average, _ := AverageAndWeight(a, options...)
	return average
}

// AverageAndWeight is [Average] with returned=True: it also gives the sum of the weights.
func AverageAndWeight(a Array, options ...Option) (average, weight Array) {
	err := cmp.Or(a.Err(), keyword.Check(options, "axis", "keepdims", "weights"))
	mean, total := stats.Average{Over: overAxes(options)}.Of(a.value(), arrayKeyword(options, "weights"))
	results := allOrNone(err, mean, total)
	return results[0], results[1]
}

// WithOverwriteInput is overwrite_input=. The input is left alone whatever it says.
func WithOverwriteInput(allowed bool) Option { return keyword.Value("overwrite_input", allowed) }

// WithMethod is method=.
func WithMethod(method string) Option { return keyword.Value("method", method) }

var medianKeywords = []string{"axis", "keepdims", "overwrite_input"}

// Median is numpy.median, with [Axis], [KeepDims] and [WithOverwriteInput]. It is float64 for
// integers, and NaN if any element is.
func Median(a Array, options ...Option) Array {
	return reduce(stats.Median, a, options, medianKeywords)
}

// NaNMedian is numpy.nanmedian: [Median] of what is not NaN.
func NaNMedian(a Array, options ...Option) Array {
	return reduce(stats.NaNMedian, a, options, medianKeywords)
}

// Quantile is numpy.quantile, with the options of [Median], [WithMethod] and [WithWeights]. The axes of
// q, which lies between 0 and 1, come first in the result.
//
// The methods inverted_cdf, closest_observation, lower, higher and nearest pick an element, and keep
// a's dtype; only the first takes weights. The methods linear, which is the default,
// averaged_inverted_cdf, interpolated_inverted_cdf, hazen, weibull, median_unbiased, normal_unbiased
// and midpoint interpolate, in the float dtype that a and q promote to.
func Quantile[T Operand](a Array, q T, options ...Option) Array {
	return quantile(stats.Quantile{}, a, operand(q), options)
}

// Percentile is numpy.percentile: [Quantile] with q between 0 and 100.
func Percentile[T Operand](a Array, q T, options ...Option) Array {
	return quantile(stats.Quantile{Percent: true}, a, operand(q), options)
}

// NaNQuantile is numpy.nanquantile: [Quantile] of what is not NaN.
func NaNQuantile[T Operand](a Array, q T, options ...Option) Array {
	return quantile(stats.Quantile{SkipNaN: true}, a, operand(q), options)
}

// NaNPercentile is numpy.nanpercentile: [Percentile] of what is not NaN.
func NaNPercentile[T Operand](a Array, q T, options ...Option) Array {
	return quantile(stats.Quantile{Percent: true, SkipNaN: true}, a, operand(q), options)
}

func quantile(f stats.Quantile, a Array, q promote.Operand, options []Option) Array {
	if err := cmp.Or(a.Err(), q.Err(), keyword.Check(options, "axis", "keepdims", "overwrite_input", "method", "weights")); err != nil {
		return fail(err)
	}
	f.Over, f.Method = overAxes(options), keyword.Get(options, "method", "linear")
	if q.Weak != promote.None {
		f.DType = promote.NumPyQuotient(a.DType())
	}
	return wrap(fn.Apply(f, a.value(), q.Value(), arrayKeyword(options, "weights")))
}

// WithY is y=: further variables.
func WithY(y Array) Option { return keyword.Value("y", y) }

// WithRowVar is rowvar=: whether each row is a variable, as it is by default, or each column.
func WithRowVar(rows bool) Option { return keyword.Value("rowvar", rows) }

// WithBias is bias=: true makes 0 the default of [WithDDof].
func WithBias(biased bool) Option { return keyword.Value("bias", biased) }

// WithFWeights is fweights=: how often each observation was made.
func WithFWeights(weights Array) Option { return keyword.Value("fweights", weights) }

// WithAWeights is aweights=: how much each observation matters.
func WithAWeights(weights Array) Option { return keyword.Value("aweights", weights) }

// Cov is numpy.cov, with [WithY], [WithRowVar], [WithBias], [WithDDof], [WithFWeights], [WithAWeights]
// and [As]: the matrix of covariances, float64 or complex128 by default. One variable gives a 0-d array.
func Cov(m Array, options ...Option) Array {
	if err := cmp.Or(m.Err(), keyword.Check(options, "y", "rowvar", "bias", "ddof", "fweights", "aweights", "dtype")); err != nil {
		return fail(err)
	}
	ddof := 1.0
	if keyword.Get(options, "bias", false) {
		ddof = 0
	}
	if ddof = keyword.Get(options, "ddof", ddof); ddof != math.Trunc(ddof) {
		return fail(core.Errorf(core.ErrArgument, "ddof is %v, and must be a whole number", ddof))
	}
	return wrap(stats.Covariance{
		More: arrayKeyword(options, "y"), InColumns: !keyword.Get(options, "rowvar", true), Correction: ddof,
		Frequency: arrayKeyword(options, "fweights"), Importance: arrayKeyword(options, "aweights"), DType: dtypeOption(options, 0),
	}.Of(m.value()))
}

// CorrCoef is numpy.corrcoef, with [WithY], [WithRowVar] and [As]: [Cov] scaled to Pearson's coefficients.
func CorrCoef(x Array, options ...Option) Array {
	if err := cmp.Or(x.Err(), keyword.Check(options, "y", "rowvar", "dtype")); err != nil {
		return fail(err)
	}
	return wrap(stats.Correlation(Cov(x, options...).value()))
}
