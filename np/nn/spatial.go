package nn

import (
	"cmp"

	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

// WithAlignCorners makes the centres of the outer pixels, and not their edges, the ends of an axis.
func WithAlignCorners(align bool) np.Option { return keyword.Value("align_corners", align) }

// WithBorder makes [GridSample] extend the outer pixels outwards, in place of zeros.
func WithBorder(border bool) np.Option { return keyword.Value("border", border) }

// Resize gives the spatial axes of x a new size. By default, or with [np.WithMode] "nearest", output i
// takes input floor(i*in/out), in x's dtype. With "linear", which is bilinear on two axes, it
// interpolates at (i+½)*in/out - ½, or with [WithAlignCorners] at i*(in-1)/(out-1); an axis of one output
// takes the first input. Shrinking does not smooth: for that, see [AdaptiveAvgPool].
func Resize(x np.Array, size []int, options ...np.Option) np.Array {
	mode, err := keyword.GetChoice(options, "mode", "nearest", "linear")
	err = cmp.Or(keyword.Check(options, "mode", "align_corners"), err)
	f := layer.Resize{Size: fn.Literals(size...), Linear: mode == 1, AlignCorners: keyword.Get(options, "align_corners", false)}
	if f.Linear || err != nil {
		return onFloats(f, err, x)
	}
	return wrap(fn.Apply(f, face.Value(x)))
}

// GridSample reads x (batch, channels, height, width) at the points of grid (batch, rows, columns, 2),
// giving (batch, channels, rows, columns). A point is (across, down), from -1 to 1. It takes
// [np.WithMode], "linear" by default or "nearest", [WithAlignCorners], [WithBorder], and [np.As] for the
// result's dtype, which keeps float16 images float16 beside a float32 grid.
func GridSample(x, grid np.Array, options ...np.Option) np.Array {
	mode, err := keyword.GetChoice(options, "mode", "linear", "nearest")
	f := layer.GridSample{Nearest: mode == 1, AlignCorners: keyword.Get(options, "align_corners", false), Border: keyword.Get(options, "border", false)}
	return inDataType(f, options, cmp.Or(keyword.Check(options, "mode", "align_corners", "border", "dtype"), err), x, grid)
}

// AffineGrid returns the grid for [GridSample] in which each point's (across, down, 1) is multiplied by
// its sample's matrix in theta (batch, 2, 3). It takes [WithAlignCorners].
func AffineGrid(theta np.Array, rows, columns int, options ...np.Option) np.Array {
	f := layer.AffineGrid{Rows: rows, Columns: columns, AlignCorners: keyword.Get(options, "align_corners", false)}
	return onFloats(f, keyword.Check(options, "align_corners"), theta)
}

// Unfold, or im2col, lays out each window of x as a column: (batch, channels * the kernel's cells,
// windows), in x's dtype. It takes the options of [Conv], but for groups.
func Unfold(x np.Array, kernel []int, options ...np.Option) np.Array {
	windows, err := windowsOf(kernel, nil, options)
	if err = cmp.Or(x.Err(), err); err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(layer.Unfold{Windows: windows}, face.Value(x)))
}

// Fold, or col2im, is the transpose of [Unfold]: it adds columns up into images of the given spatial size.
func Fold(columns np.Array, size, kernel []int, options ...np.Option) np.Array {
	windows, err := windowsOf(kernel, nil, options)
	if err = cmp.Or(columns.Err(), err); err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(layer.Fold{Size: size, Windows: windows}, face.Value(columns)))
}

// WithDisplacementStride is the step between the displacements of [Correlation]. The default is 1.
func WithDisplacementStride(step int) np.Option { return keyword.Value("displacement_stride", step) }

// Correlation is FlowNet's comparison of two images of one shape. For each displacement of b up to
// maxDisplacement, by rows, it gives a channel: the mean over the channels and a square window of odd
// size of the product or, with [np.WithMode] "difference", of the absolute difference. It takes one
// number each for [WithStride], [WithPadding] and [WithDisplacementStride].
func Correlation(a, b np.Array, size, maxDisplacement int, options ...np.Option) np.Array {
	mode, err0 := keyword.GetChoice(options, "mode", "product", "difference")
	stride, err1 := keyword.GetInt(options, "stride", 1)
	padding, err2 := keyword.GetInt(options, "padding", 0)
	f := layer.Correlation{
		Size: size, Stride: stride, Padding: padding, Difference: mode == 1,
		MaxDisplacement: maxDisplacement, DisplacementStride: keyword.Get(options, "displacement_stride", 1),
	}
	return onFloats(f, cmp.Or(keyword.Check(options, "mode", "stride", "padding", "displacement_stride"), err0, err1, err2), a, b)
}
