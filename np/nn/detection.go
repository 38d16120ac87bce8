package nn

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/detect"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

// WithClasses gives each box of [NonMaxSuppression] a class, so that it competes only with its own.
func WithClasses(classes np.Array) np.Option { return keyword.Value("classes", classes) }

// WithMinScore makes [NonMaxSuppression] consider only the boxes that score above a number.
func WithMinScore(score float64) np.Option { return keyword.Value("min_score", score) }

// WithTopK makes [NonMaxSuppression] consider only so many of the best boxes.
func WithTopK(count int) np.Option { return keyword.Value("top_k", count) }

// WithMaxOutput makes [NonMaxSuppression] stop once it has kept so many boxes.
func WithMaxOutput(count int) np.Option { return keyword.Value("max_output", count) }

// WithSpatialScale takes the coordinates of regions to pixels. The default is 1.
func WithSpatialScale(scale float64) np.Option { return keyword.Value("spatial_scale", scale) }

// WithSamples sets how many points [ROIAlign] reads along each axis of a bin. The default, 0, is the bin's
// size in pixels, rounded up.
func WithSamples(count int) np.Option { return keyword.Value("samples", count) }

// WithAligned puts a pixel's centre at a half, and not at a whole number, and lets a region of [ROIAlign]
// be smaller than a pixel.
func WithAligned(aligned bool) np.Option { return keyword.Value("aligned", aligned) }

// WithPositionSensitive gives each bin of [ROIAlign] channels of its own: output channel c reads channel
// (c*rows+row)*columns+column.
func WithPositionSensitive(sensitive bool) np.Option {
	return keyword.Value("position_sensitive", sensitive)
}

// WithRotated makes a region of [ROIAlign] (image, centre x, centre y, width, height, degrees anticlockwise).
func WithRotated(rotated bool) np.Option { return keyword.Value("rotated", rotated) }

// NonMaxSuppression chooses among boxes (batch, n, 4), each (left, top, right, bottom), with scores (batch, n).
// Best first and ties in order, it keeps each box whose intersection over union with every kept one is at
// most overlap. A score of NaN or -Inf is never kept.
//
// The result (batch, n) is the int64 positions of the kept boxes, and then -1s. [WithTopK] and [WithMaxOutput]
// also limit its columns. It takes [WithClasses] and [WithMinScore] too.
func NonMaxSuppression(boxes, scores np.Array, overlap float64, options ...np.Option) np.Array {
	dtype, err := floatType(boxes, scores)
	if err = cmp.Or(err, keyword.Check(options, "classes", "min_score", "top_k", "max_output")); err != nil {
		return fail(err)
	}
	f := detect.Suppress{
		Overlap: overlap, MinScore: keyword.Get(options, "min_score", math.Inf(-1)),
		TopK: keyword.Get(options, "top_k", 0), Limit: keyword.Get(options, "max_output", 0),
	}
	return wrap(fn.Apply(f, append(converted(dtype, boxes, scores), face.Value(keyword.Get(options, "classes", np.Array{})))...))
}

// ROIAlign cuts regions out of x (batch, channels, height, width), giving (regions, channels, rows, columns).
// A row of regions is (image, left, top, right, bottom), and one in a negative image gives zeros. Each bin
// is the mean of bilinear samples. No gradient goes to the regions. It takes [WithSpatialScale], [WithSamples],
// [WithAligned], [WithPositionSensitive], [WithRotated], and [np.As] for the result's dtype.
func ROIAlign(x, regions np.Array, rows, columns int, options ...np.Option) np.Array {
	f := detect.Align{
		Bins:    binsOf(rows, columns, options),
		Samples: keyword.Get(options, "samples", 0), Aligned: keyword.Get(options, "aligned", false),
		PositionSensitive: keyword.Get(options, "position_sensitive", false), Rotated: keyword.Get(options, "rotated", false),
	}
	err := keyword.Check(options, "spatial_scale", "samples", "aligned", "position_sensitive", "rotated", "dtype")
	if err == nil && f.Aligned && f.Rotated {
		err = core.Errorf(core.ErrArgument, "rotated regions cannot be aligned; subtract half a pixel from their centres")
	}
	return inDataType(f, options, err, x, regions)
}
