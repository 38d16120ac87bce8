package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
)

// WithMinLength is minlength=.
func WithMinLength(length int) Option { return keyword.Value("minlength", length) }

// BinCount is numpy.bincount, with [WithWeights] and [WithMinLength]: how often each of 0, 1, 2 and so
// on occurs in a vector of integers, as int64, or its total weight as float64. It cannot be compiled.
func BinCount(x Array, options ...Option) Array {
	if err := cmp.Or(x.Err(), keyword.Check(options, "weights", "minlength")); err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(stats.BinCount{MinLength: keyword.Get(options, "minlength", 0)}, x.value(), arrayKeyword(options, "weights")))
}

// WithBins is bins=: a number of equal bins, a vector of edges, or the name of a rule that chooses the
// number (auto, fd, doane, scott, stone, rice, sturges or sqrt). A histogram of several coordinates
// takes one for all or one for each, and no rule. To mix numbers and edges, give numbers as 0-d arrays.
func WithBins[T int | string | Array](bins ...T) Option {
	each := make([]stats.Bins, len(bins))
	for i, b := range bins {
		switch b := any(b).(type) {
		case int:
			each[i].Given = core.Scalar(b)
		case string:
			each[i].Rule = b
		case Array:
			each[i].Given = b.value()
		}
	}
	return keyword.Value("bins", each)
}

// WithRange is range=: the lowest and the highest edge of equal bins, for each coordinate in turn.
func WithRange(bounds ...float64) Option { return keyword.Value("range", slices.Clone(bounds)) }

// WithDensity is density=: whether to scale a histogram so that its integral is 1.
func WithDensity(density bool) Option { return keyword.Value("density", density) }

// binning returns the bins of each of n coordinates.
func binning(options []Option, n int, alsoAllowed ...string) ([]stats.Bins, error) {
	bins := keyword.Get(options, "bins", []stats.Bins{{Given: core.Scalar(10)}})
	bounds := keyword.Get(options, "range", []float64(nil))
	if len(bins) != 1 && len(bins) != n || len(bounds) != 0 && len(bounds) != 2*n {
		return nil, core.Errorf(core.ErrArgument, "%d coordinates take bins for all or for each, and a range of %d bounds; not %d and %d",
			n, 2*n, len(bins), len(bounds))
	}
	each := make([]stats.Bins, n)
	for i := range each {
		if each[i] = bins[i%len(bins)]; len(bounds) > 0 {
			each[i].Range = bounds[2*i:][:2]
		}
		if each[i].Rule != "" && keyword.Has(options, "weights") {
			return nil, core.Errorf(core.ErrArgument, "the rule %s cannot choose bins for weighted data; give their number", each[i].Rule)
		}
	}
	return each, keyword.Check(options, append(alsoAllowed, "bins", "range", "weights")...)
}

// HistogramBinEdges is numpy.histogram_bin_edges, with [WithBins], [WithRange] and [WithWeights]: the
// edges that [Histogram] would use. Those of equal bins have a's dtype, or float64 for integers.
func HistogramBinEdges(a Array, options ...Option) Array {
	bins, err := binning(options, 1)
	if err = cmp.Or(stats.CheckWeights(a.value(), arrayKeyword(options, "weights")), err); err != nil {
		return fail(err)
	}
	return wrap(bins[0].Edges(a.value()))
}

// Histogram is numpy.histogram, with [WithBins], [WithRange], [WithWeights] and [WithDensity]. By
// default it has 10 equal bins between a's extremes. Only the last bin includes its upper edge. The
// counts are int64, or have the weights' dtype; densities are float64.
func Histogram(a Array, options ...Option) (hist, binEdges Array) {
	bins, err := binning(options, 1, "density")
	if err = cmp.Or(a.Err(), err); err != nil {
		return fail(err), fail(err)
	}
	edges := bins[0].Edges(a.value())
	counts := fn.Apply(stats.Histogram{}, a.value(), edges, arrayKeyword(options, "weights"))
	if keyword.Get(options, "density", false) {
		counts = stats.Density(counts, edges)
	}
	results := allOrNone(nil, counts, edges)
	return results[0], results[1]
}

// Histogram2D is numpy.histogram2d, with the options of [Histogram]. The counts are float64, with
// x's bins along the first axis.
func Histogram2D(x, y Array, options ...Option) (hist, xEdges, yEdges Array) {
	hist, edges := jointHistogram([]core.Value{x.value(), y.value()}, options)
	return hist, edges[0], edges[1]
}

// HistogramDD is numpy.histogramdd, with the options of [Histogram], for a sample with one point in
// each row. The counts are float64, with an axis and a vector of edges for each coordinate.
func HistogramDD(sample Array, options ...Option) (hist Array, edges []Array) {
	coordinates, err := stats.Columns(sample.value())
	if err != nil {
		return fail(err), []Array{fail(err)}
	}
	return jointHistogram(coordinates, options)
}

func jointHistogram(coordinates []core.Value, options []Option) (Array, []Array) {
	var counts core.Value
	var edges []core.Value
	bins, err := binning(options, len(coordinates), "density")
	if err = cmp.Or(core.FirstError(coordinates...), err); err == nil {
		counts, edges, err = stats.JointHistogram(coordinates, bins, arrayKeyword(options, "weights"))
	}
	if err != nil {
		return fail(err), failAll(err, len(coordinates))
	}
	if keyword.Get(options, "density", false) {
		counts = stats.Density(counts, edges...)
	}
	return wrap(counts), face.WrapAll[Array](edges)
}
