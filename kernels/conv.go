package kernels

import (
	"github.com/mxnp/mxnp/kernels/internal/conv"
	"github.com/mxnp/mxnp/kernels/internal/fuse"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Conv sets dst (n, out, spatial'...) to the cross-correlation of src (n, c, spatial...) with weight
// (out, c/groups, k...). There are 0 to 3 spatial axes, each with its window; with none it is a dense layer.
// Dst's shape is authoritative, and whatever a window covers outside src reads as zero.
//
// The arrays share one real floating-point type. Any strides work, and [strided.ChannelsLast] is the fastest.
//
// Float32 windows of 3x3 or more may use Winograd's algorithm. It rounds a few times more than a plain sum does,
// and an infinity or NaN in src can turn the whole of a 4x4 tile of dst that reads it, or nearly does, into NaN.
func Conv(dst, src, weight strided.Array, windows []op.Window, groups int) {
	convolve(conv.Convolve[float32], conv.Convolve[float64], dst, src, weight, windows, groups)
}

// ConvTranspose is the transpose of [Conv] in its source, and so the forward pass of a deconvolution.
// Dst has the shape of Conv's src, and grad that of Conv's dst. Positions that no window covers become 0.
func ConvTranspose(dst, grad, weight strided.Array, windows []op.Window, groups int) {
	convolve(conv.Transpose[float32], conv.Transpose[float64], dst, grad, weight, windows, groups)
}

// ConvWeightGradient is the transpose of [Conv] in its weight.
// Dst has the shape of Conv's weight, and grad that of Conv's dst. Float32 windows of 3x3 may use Winograd's
// algorithm, in which an infinity or NaN reaches every tap of its channels.
func ConvWeightGradient(dst, src, grad strided.Array, windows []op.Window, groups int) {
	convolve(conv.WeightGradient[float32], conv.WeightGradient[float64], dst, src, grad, windows, groups)
}

type convolution func(dst, x, y strided.Array, windows []op.Window, groups int)

// convolve calls the version for dst's type. The 16-bit types go through float32 copies.
func convolve(single, double convolution, dst, x, y strided.Array, windows []op.Window, groups int) {
	switch dst.Type {
	case strided.Float32:
		single(dst, x, y, windows, groups)
	case strided.Float64:
		double(dst, x, y, windows, groups)
	default:
		wideDst, wideX, wideY := float32Like(dst), float32Like(x), float32Like(y)
		fuse.Copy(&wideX, &x)
		fuse.Copy(&wideY, &y)
		single(wideDst, wideX, wideY, windows, groups)
		fuse.Copy(&dst, &wideDst)
	}
}

func float32Like(a strided.Array) strided.Array {
	return strided.Array{Layout: strided.ChannelsLast(strided.Float32, a.Shape), Data: strided.Bytes(make([]float32, a.Len()))}
}
