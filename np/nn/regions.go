package nn

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn/detect"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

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

// ROIPool is Fast R-CNN's pooling. It takes x and regions as [ROIAlign] does, but a region's corners are
// scaled and then rounded to pixels, which it includes, and each bin is the largest of its pixels. A bin
// without pixels, or in an image that does not exist, is zero. It takes [WithSpatialScale], and [np.As] for
// the result's dtype.
func ROIPool(x, regions np.Array, rows, columns int, options ...np.Option) np.Array {
	f := detect.MaxPool{Bins: binsOf(rows, columns, options)}
	return inDataType(f, options, keyword.Check(options, "spatial_scale", "dtype"), x, regions)
}

// PSROIPool is R-FCN's position-sensitive pooling. It is like [ROIPool], but corners are rounded before they are
// scaled, and each bin is the mean of its pixels. The bins fall into groups by groups parts, and output channel c
// of part (i, j) reads channel (c*groups+i)*groups+j. Groups is usually the number of rows and of columns.
// A region past the last image is an error.
func PSROIPool(x, regions np.Array, rows, columns, groups int, options ...np.Option) np.Array {
	f := detect.MeanPool{Bins: binsOf(rows, columns, options), Groups: groups}
	return inDataType(f, options, keyword.Check(options, "spatial_scale", "dtype"), x, regions)
}

func binsOf(rows, columns int, options []np.Option) detect.Bins {
	return detect.Bins{Rows: rows, Columns: columns, Scale: keyword.Get(options, "spatial_scale", 1.0)}
}
