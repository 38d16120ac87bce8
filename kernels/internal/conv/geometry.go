package conv

import (
	"slices"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Every convolution has these four axes beside its channels. The ones that it lacks have size 1.
const (
	batch = iota
	depth
	height
	width
	axes
)

// A point is a position, a size or a stride along each axis.
type point [axes]int

func (p point) volume() int { return p[batch] * p[depth] * p[height] * p[width] }

func (p point) dot(q point) int {
	return p[batch]*q[batch] + p[depth]*q[depth] + p[height]*q[height] + p[width]*q[width]
}

// lines yields, in row-major order, the start of each line along the width in a box of size p.
func (p point) lines(yield func(point) bool) {
	for n := range p[batch] {
		for d := range p[depth] {
			for h := range p[height] {
				if !yield(point{n, d, h, 0}) {
					return
				}
			}
		}
	}
}

// points yields, in row-major order, each position in a box of size p.
func (p point) points(yield func(point) bool) {
	for q := range p.lines {
		for ; q[width] < p[width]; q[width]++ {
			if !yield(q) {
				return
			}
		}
	}
}

// An image is the layout of an array (batch, channels, spatial...), in elements.
type image struct {
	at                      int
	size, stride            point
	channels, channelStride int
}

// newImage gives inner axes of one element the strides that they would have with channels last.
func newImage(l strided.Layout) image {
	im := image{at: l.Offset, size: point{l.Shape[0], 1, 1, 1}, channels: l.Shape[1], channelStride: l.Strides[1]}
	im.stride[batch] = l.Strides[0]
	first := axes + 2 - len(l.Shape)
	copy(im.size[first:], l.Shape[2:])
	copy(im.stride[first:], l.Strides[2:])
	if im.channels == 1 {
		im.channelStride = 1
	}
	if im.size[width] == 1 {
		im.stride[width] = im.channels
	}
	if im.size[height] == 1 {
		im.stride[height] = im.size[width] * im.stride[width]
	}
	return im
}

// channelsLast returns the gapless image in which channels vary fastest.
func channelsLast(size point, channels int) image {
	im := image{size: size, channels: channels, channelStride: 1}
	for axis, step := width, channels; axis >= 0; axis-- {
		im.stride[axis], step = step, step*size[axis]
	}
	return im
}

// from returns the part of im from a pixel on. Its size is left as it was.
func (im image) from(p point) image {
	im.at += p.dot(im.stride)
	return im
}

func (im *image) offset(p point, channel int) int {
	return im.at + p.dot(im.stride) + channel*im.channelStride
}

// joined returns a box of im with its inner axes run together wherever they continue each other,
// since a few long lines move faster than many short ones. The strides of im still apply to it.
func (im *image) joined(box point) point {
	for axis := height; axis >= batch && (box[axis] == 1 || im.stride[axis] == box[width]*im.stride[width]); axis-- {
		box[axis], box[width] = 1, box[axis]*box[width]
	}
	return box
}

// line returns pixels along the width from p on, as a matrix with a column for each channel.
func line[T any](im *image, data []T, p point, pixels int) gemm.View[T] {
	return gemm.View[T]{
		Ref:  micro.Ref[T]{Data: data, At: im.at + p.dot(im.stride)},
		Rows: pixels, Columns: im.channels, RowStride: im.stride[width], ColumnStride: im.channelStride,
	}
}

// A geometry is a convolution without its data. Padding may be negative, which crops.
type geometry struct {
	dst, src, residual image
	hasResidual        bool
	windows            [axes]op.Window
	groups             int
	frugal             bool // the weights are prepared in passing where they can be
}

var pointwise = [axes]op.Window(slices.Repeat([]op.Window{{Size: 1, Stride: 1, Dilation: 1}}, axes))

func newGeometry(dst, src strided.Layout, windows []op.Window, groups int) geometry {
	g := geometry{dst: newImage(dst), src: newImage(src), windows: pointwise, groups: groups}
	copy(g.windows[axes-len(windows):], windows)
	return g
}

func (g *geometry) isTermless() bool {
	return g.dst.size.volume() == 0 || g.dst.channels == 0 || g.terms() == 0
}

// with adds a residual, unless its type is invalid.
func (g geometry) with(residual strided.Layout) geometry {
	if residual.Type != strided.Invalid {
		g.residual, g.hasResidual = newImage(residual), true
	}
	return g
}

// inputs and outputs return the channels of one group.
func (g *geometry) inputs() int  { return g.src.channels / g.groups }
func (g *geometry) outputs() int { return g.dst.channels / g.groups }

func (g *geometry) isDepthwise() bool { return g.groups > 1 && g.inputs() == 1 && g.outputs() == 1 }

// kernel returns the size of a window.
func (g *geometry) kernel() (size point) {
	for axis, w := range g.windows {
		size[axis] = w.Size
	}
	return size
}

// terms returns how many products make one output.
func (g *geometry) terms() int { return g.kernel().volume() * g.inputs() }

// corner returns where the window of an output pixel starts in the source.
func (g *geometry) corner(pixel point) point {
	for axis := range axes {
		w := &g.windows[axis]
		pixel[axis] = pixel[axis]*w.Stride - w.PadBefore
	}
	return pixel
}

// reach returns the size of the box of source pixels that a box of output pixels reads.
func (g *geometry) reach(box point) point {
	for axis := range axes {
		w := &g.windows[axis]
		box[axis] = (box[axis]-1)*w.Stride + (w.Size-1)*w.Dilation + 1
	}
	return box
}

// isPadded reports whether any window leaves the source.
func (g *geometry) isPadded() bool {
	for axis, size := range g.reach(g.dst.size) {
		if pad := g.windows[axis].PadBefore; pad > 0 || size-pad > g.src.size[axis] {
			return true
		}
	}
	return false
}

// cacheBytes is what a second-level cache can be counted on to hold.
const cacheBytes = 896 << 10

// isDistant reports whether images with elements of a size are too large to be found in that cache.
func (g *geometry) isDistant(size int) bool {
	return size*(g.src.size.volume()*g.src.channels+g.dst.size.volume()*g.dst.channels) > cacheBytes
}

// A weight is the layout of the weights. Groups have a stride of their own,
// so that swapping inputs with outputs needs no copy.
type weight struct {
	at                         int
	groups, outputs, inputs    int
	groupStride, output, input int // strides
	kernel, tap                point
}

func newWeight(l strided.Layout, groups int) weight {
	im := newImage(l)
	w := weight{at: im.at, groups: groups, outputs: l.Shape[0] / groups, inputs: im.channels, kernel: im.size, tap: im.stride}
	w.output, w.input, w.groupStride = l.Strides[0], im.channelStride, w.outputs*l.Strides[0]
	w.kernel[batch] = 1
	return w
}

// isGapless reports whether the weights of each output lie together, by input and then by tap.
func (w *weight) isGapless() bool {
	step := 1
	for axis := width; axis > batch; axis-- {
		if w.kernel[axis] > 1 && w.tap[axis] != step {
			return false
		}
		step *= w.kernel[axis]
	}
	return w.inputs == 1 || w.input == step
}

// tapMatrix returns the weights of one tap in one group, with a row for each input.
func tapMatrix[T any](w *weight, data []T, group int, tap point) gemm.View[T] {
	return gemm.View[T]{
		Ref:  micro.Ref[T]{Data: data, At: w.at + group*w.groupStride + tap.dot(w.tap)},
		Rows: w.inputs, Columns: w.outputs, RowStride: w.input, ColumnStride: w.output,
	}
}

// merged returns a depthwise weight as one group with one input, as the lanewise kernels see it.
// Any other weight is returned as it is.
func (w weight) merged() weight {
	if w.inputs == 1 && w.outputs == 1 {
		w.groups, w.outputs, w.output = 1, w.groups, w.groupStride
	}
	return w
}
