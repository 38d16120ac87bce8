package nn

import (
	"github.com/mxnp/mxnp/internal/fn/detect"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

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
