package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/strided"
)

// strips presents a convolution to the kernels that walk along rows of pixels,
// which read the source in place and supply the padding themselves. They know nothing of dilation,
// and see only the pixels that it puts in step with their first.
type strips struct {
	*geometry
	zeros    []float32 // a row of padding
	epilogue micro.Epilogue
	bare     bool // it has no step
}

// suitsStrips reports whether the images have their channels last.
func suitsStrips(g *geometry) bool {
	isPlain := func(im *image) bool {
		return im.channelStride == 1 && im.stride[width] >= im.channels && im.stride[height] > 0
	}
	return g.windows[width].Dilation <= g.src.size[width] &&
		min(g.src.channels, g.dst.channels) >= fewChannels && g.src.size.volume() > 0 &&
		isPlain(&g.src) && isPlain(&g.dst) && (!g.hasResidual || isPlain(&g.residual))
}

func newStrips(g *geometry, e micro.Epilogue) strips {
	length := (g.src.size[width]-1)*g.src.stride[width] + g.src.channels
	zeros := shortPadding[:]
	if length > len(zeros) {
		zeros = make([]float32, length)
	}
	return strips{g, zeros[:length], e, e.IsEmpty()}
}

// shortPadding is only read, so small images share it.
var shortPadding [4096]float32

// setStrip points strip at so many source rows, from a tap in the window of an output pixel on.
func (s *strips) setStrip(strip *micro.Strip, data []byte, pixel, tap point, rows int) {
	src, corner := strided.Elements[float32](data), s.corner(pixel)
	plane := corner[depth] + tap[depth]*s.windows[depth].Dilation
	first, inside := s.src.offset(point{batch: pixel[batch], depth: plane}, 0), 0 <= plane && plane < s.src.size[depth]
	strip.X, strip.Width, strip.Pixel, strip.Channels = corner[width], s.src.size[width], s.src.stride[width], s.src.channels
	if step := s.windows[width].Dilation; step > 1 {
		phase := (strip.X%step + step) % step
		first += phase * strip.Pixel
		strip.X, strip.Width, strip.Pixel = (strip.X-phase)/step, walk.Pieces(strip.Width-phase, step), step*strip.Pixel
	}
	strip.X += tap[width]
	for r := range rows {
		if y := corner[height] + (tap[height]+r)*s.windows[height].Dilation; inside && 0 <= y && y < s.src.size[height] {
			strip.Rows[r] = src[first+y*s.src.stride[height]:]
		} else {
			strip.Rows[r] = s.zeros
		}
	}
}

// setCanvas points canvas at the output from a pixel on, at most so many columns wide.
func (s *strips) setCanvas(canvas *micro.Canvas, c *call, pixel point, columns int) {
	down, across := s.windows[height].Dilation, s.windows[width].Dilation
	canvas.Data = strided.Elements[float32](c.dst)[s.dst.offset(pixel, 0):]
	canvas.Row, canvas.Pixel = down*s.dst.stride[height], across*s.dst.stride[width]
	canvas.Height = walk.Pieces(s.dst.size[height]-pixel[height], down)
	canvas.Width = min(columns, walk.Pieces(s.dst.size[width]-pixel[width], across))
	canvas.Channels, canvas.Epilogue, canvas.Bare = s.dst.channels, &s.epilogue, s.bare
	if s.hasResidual {
		canvas.Residual = strided.Elements[float32](c.residual)[s.residual.offset(pixel, 0):]
		canvas.ResidualRow, canvas.ResidualPixel = down*s.residual.stride[height], across*s.residual.stride[width]
	}
}
