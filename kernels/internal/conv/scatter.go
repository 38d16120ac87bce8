package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/strided"
)

// scatter computes a transposed convolution box by box: a dense layer turns each source pixel into a whole
// window, which is added to the result. It suits what would waste the multiplications of [phases]:
// a result with few channels, or a window that is larger than the source.
type scatter[T Float] struct {
	*geometry
	tiling   tiling
	products []algorithm // for each box
	scale    []T
	zero     [1]T
	epilogue micro.Epilogue
}

// suitsScatter compares estimates in cycles, and leaves close calls to the phases, which the cores share better.
func suitsScatter[T Float](g *geometry, finishes bool) bool {
	if g.terms() == 0 || g.dst.channels == 0 || g.src.size.volume() == 0 || g.dst.size.volume() == 0 {
		return false
	}
	product := func(columns int) float64 {
		set := micro.Best[T](columns)
		return float64(g.src.channels) * float64(set.Padded(columns)) / float64(2*set.Lanes())
	}
	window, pixels := g.kernel(), float64(g.dst.size.volume())
	gathering := pixels * float64(window.volume()) * product(g.outputs())
	if g.isDepthwise() {
		gathering /= float64(micro.Best[T](g.groups).Lanes())
	}
	for _, w := range g.windows {
		gathering /= float64(w.Stride)
	}
	adding := float64(g.dst.channels) * float64(window.volume()) * (2 + 24/float64(window[width]))
	scattering := float64(g.src.size.volume()) * (product(g.outputs()*window.volume()) + adding)
	if finishes {
		scattering += 10 * pixels * float64(g.dst.channels)
	}
	return 2*scattering < gathering
}

// newScatter takes the Filter whose outputs are the dense layer's.
func newScatter[T Float](f, dense *Filter[T], g *geometry) *scatter[T] {
	const boxElements = 256 << 10
	s := &scatter[T]{geometry: g, scale: f.scale, epilogue: f.epilogueFor(g)}
	columns := dense.groups * dense.outputs
	for t := range tilings(g.src.size, max(boxElements/columns, minBoxPixels)) {
		if s.tiling.box.volume() < t.box.volume() {
			s.tiling = t
		}
	}
	for i := range s.tiling.count() {
		origin, box := s.tiling.block(i)
		layer := geometry{dst: channelsLast(box, columns), src: g.src.from(origin), windows: pointwise, groups: g.groups}
		layer.src.size = box
		s.products = append(s.products, dense.choose(&layer))
	}
	return s
}

// asDense returns the weights of a transposed convolution as a layer with an output for each channel and tap.
func (f *Filter[T]) asDense() *Filter[T] {
	w, data, taps := f.weight, f.data, f.kernel.volume()
	if !w.isGapless() {
		w.at, w.output, w.groupStride = 0, w.inputs*taps, w.outputs*w.inputs*taps
		w.input, w.tap = taps, channelsLast(w.kernel, 1).stride
		data = make([]T, w.groups*w.groupStride)
		for group := range w.groups {
			for tap := range w.kernel.points {
				gemm.Move(tapMatrix(&w, data, group, tap), tapMatrix(&f.weight, f.data, group, tap))
			}
		}
	}
	w.inputs, w.input, w.outputs, w.output, w.kernel = w.outputs, w.output, w.inputs*taps, 1, point{1, 1, 1, 1}
	return &Filter[T]{weight: w, data: data, reused: f.reused}
}

func (s *scatter[T]) run(c *call) {
	dst, length := strided.Elements[T](c.dst), s.dst.channels*s.kernel().volume()
	s.clear(dst)
	windows := scratch.Slice[T](&c.shared.dst, s.tiling.box.volume()*length)
	for i, product := range s.products {
		execute(product, strided.Bytes(windows), c.src, nil)
		origin, box := s.tiling.block(i)
		rest := windows
		for pixel := range box.points {
			for axis := range pixel {
				pixel[axis] += origin[axis]
			}
			s.add(dst, s.corner(pixel), rest[:length])
			rest = rest[length:]
		}
	}
	if s.scale != nil || !s.epilogue.IsEmpty() {
		s.finish(dst, strided.Elements[float32](c.residual))
	}
}

// do has no parts, since only the products are shared.
func (*scatter[T]) do(*call, *workspace, int) {}

func (s *scatter[T]) clear(dst []T) {
	box, zero := s.dst.joined(s.dst.size), gemm.View[T]{Ref: micro.Ref[T]{Data: s.zero[:]}}
	zero.Rows, zero.Columns = box[width], s.dst.channels
	for p := range box.lines {
		gemm.Move(line(&s.dst, dst, p, box[width]), zero)
	}
}

func (s *scatter[T]) finish(dst []T, residual []float32) {
	for pixel := range s.dst.size.points {
		at, residualAt := s.dst.offset(pixel, 0), s.residual.offset(pixel, 0)
		for channel := range s.dst.channels {
			sum := &dst[at+channel*s.dst.channelStride]
			if s.scale != nil {
				*sum *= s.scale[channel]
			}
			*sum = T(s.epilogue.Apply(float32(*sum), channel, residual, residualAt+channel*s.residual.channelStride))
		}
	}
}

// add adds one window, which goes by channel and then by tap, to those pixels from a corner on that exist.
func (s *scatter[T]) add(dst []T, corner point, window []T) {
	kernel, first, inside := s.kernel(), point{}, point{1, 1, 1, 1}
	var step point
	for axis := depth; axis <= width; axis++ {
		dilation := s.windows[axis].Dilation
		first[axis] = max(dilation-1-corner[axis], 0) / dilation
		inside[axis] = min((s.dst.size[axis]-corner[axis]+dilation-1)/dilation, kernel[axis]) - first[axis]
		if inside[axis] <= 0 {
			return
		}
		corner[axis], step[axis] = corner[axis]+first[axis]*dilation, dilation*s.dst.stride[axis]
	}
	taps, volume := point{0, kernel[height] * kernel[width], kernel[width], 1}, kernel.volume()
	for p := range inside.lines {
		from, to := first.dot(taps)+p.dot(taps), s.dst.offset(corner, 0)+p.dot(step)
		for range s.dst.channels {
			for x, v := range window[from:][:inside[width]] {
				dst[to+x*step[width]] += v
			}
			from, to = from+volume, to+s.dst.channelStride
		}
	}
}
