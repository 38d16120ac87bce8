package conv

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// A tiling cuts the output pixels into boxes of one shape. The axes inside the cut one are whole, so a
// ragged last box is a prefix of the others, and one table of offsets serves them all.
type tiling struct {
	size, box point
	cut       int
}

func newTiling(size point, cut, length int) tiling {
	t := tiling{size, size, cut}
	for axis := range cut {
		t.box[axis] = 1
	}
	t.box[cut] = length
	return t
}

func (t *tiling) count() int {
	n := walk.Pieces(t.size[t.cut], t.box[t.cut])
	for _, size := range t.size[:t.cut] {
		n *= size
	}
	return n
}

// block returns the first pixel and the size of box i.
func (t *tiling) block(i int) (origin, box point) {
	for axis := t.cut; axis >= 0; axis-- {
		pieces := walk.Pieces(t.size[axis], t.box[axis])
		origin[axis], i = i%pieces*t.box[axis], i/pieces
	}
	box = t.box
	box[t.cut] = min(box[t.cut], t.size[t.cut]-origin[t.cut])
	return origin, box
}

// tilings yields the tilings into nearly equal boxes of at most so many pixels.
func tilings(size point, pixels int) func(func(tiling) bool) {
	return func(yield func(tiling) bool) {
		for cut, inner := width, 1; cut >= 0 && inner <= pixels; cut-- {
			for length := min(size[cut], pixels/inner); length > 0; length = min(length-1, length*7/8) {
				if !yield(newTiling(size, cut, gemm.Even(size[cut], length, 1))) {
					return
				}
			}
			inner *= size[cut]
		}
	}
}

// fewChannels is the count below which planes are better left as they are than interleaved.
const fewChannels = 8

// needsStage reports whether the source must be copied, box by box, before the kernels read it:
// to add the padding, to bring the channels together, or to be safe to read by whole vectors.
func (g *geometry) needsStage() bool {
	return g.isPadded() || g.isDepthwise() || g.src.channelStride != 1 && !g.staysPlanar()
}

func (g *geometry) staysPlanar() bool {
	return g.src.channelStride != 1 && g.src.channels < fewChannels && g.groups == 1
}

// A source presents the windows of a box of output pixels as a matrix that is never written out.
// Its element (pixel, term) lies at pixels[pixel] + terms[term].
type source struct {
	*geometry
	staged bool
	stage  image // the copy of one box's reach
	length int   // the elements in that copy

	pixels []int
	terms  []int // by tap, and then by input channel
}

func newSource(g *geometry, box point) source {
	s := source{geometry: g, staged: g.needsStage()}
	read := &g.src
	if s.staged {
		reach := g.reach(box)
		s.stage, s.length, read = channelsLast(reach, g.src.channels), reach.volume()*g.src.channels, &s.stage
		if g.staysPlanar() {
			s.stage = channelsLast(reach, 1)
			s.stage.channelStride = reach.volume()
		}
	}
	var pixelStride, tapStride point
	for axis, w := range g.windows {
		pixelStride[axis], tapStride[axis] = w.Stride*read.stride[axis], w.Dilation*read.stride[axis]
	}
	s.pixels, s.terms = make([]int, 0, box.volume()), make([]int, 0, g.terms())
	for pixel := range box.points {
		s.pixels = append(s.pixels, pixel.dot(pixelStride))
	}
	for tap := range g.kernel().points {
		for c := range g.inputs() {
			s.terms = append(s.terms, tap.dot(tapStride)+c*read.channelStride)
		}
	}
	return s
}

// open returns the position from which the offsets of a box count.
func open[T any](s *source, data []T, origin, box point, buffer *scratch.Buffer) micro.Ref[T] {
	corner := s.corner(origin)
	if !s.staged {
		return micro.Ref[T]{Data: data, At: s.src.from(corner).at}
	}
	staged := scratch.Slice[T](buffer, s.length+micro.MaxLanes)
	clear(staged[s.length:])
	to, from := s.stage, s.src
	to.size, from.channels = s.reach(box), to.channels
	for range s.src.channels / to.channels {
		pad(&to, staged, &from, data, corner)
		to.at, from.at = to.at+to.channelStride, from.at+from.channelStride
	}
	return micro.Ref[T]{Data: staged}
}

// reachStream returns the source pixels that a box of output pixels reads, if they lie close together.
func reachStream[T any](g *geometry, data []T, origin, box point) micro.Stream {
	reach := g.reach(box)
	if g.src.channelStride != 1 || reach.volume()*g.src.channels*int(unsafe.Sizeof(*new(T))) > cacheBytes/2 {
		return micro.Stream{}
	}
	return boxStream(&g.src, data, g.corner(origin), reach)
}

// boxStream returns a box of an image whose channels are last.
func boxStream[T any](im *image, data []T, origin, box point) micro.Stream {
	start := micro.Ref[T]{Data: data, At: im.offset(origin, 0)}
	return micro.NewStream(start, box[width]*im.stride[width], im.stride[height], box[batch]*box[depth]*box[height])
}

// pad fills an image whose lines are gapless with the pixels of another from corner on, and with zeros outside it.
func pad[T any](to *image, dst []T, from *image, src []T, corner point) {
	columns, channels := to.size[width], to.channels
	first := min(max(-corner[width], 0), columns)
	end := max(min(from.size[width]-corner[width], columns), first)
	top := min(max(-corner[height], 0), to.size[height])
	bottom := max(min(from.size[height]-corner[height], to.size[height]), top)
	gapless := from.stride[width] == channels && (channels == 1 || from.channelStride == 1)
	planes := to.size
	planes[height] = 1
	for p := range planes.lines {
		toAt, inside := to.at+p.dot(to.stride), first < end
		for axis := range height {
			p[axis] += corner[axis]
			inside = inside && 0 <= p[axis] && p[axis] < from.size[axis]
		}
		p[height], p[width] = corner[height], corner[width]+first
		pixels := line(from, src, p, end-first)
		if channels == 1 {
			pixels.ColumnStride = 1
		}
		for y := range to.size[height] {
			row := dst[toAt+y*to.stride[height]:][:columns*channels]
			clear(row[:first*channels])
			switch middle := row[first*channels : end*channels]; {
			case !inside || y < top || y >= bottom:
				clear(middle)
			case gapless:
				copy(middle, src[pixels.At:])
			default:
				gemm.Move(gemm.Dense(middle, end-first, channels, channels), pixels)
			}
			clear(row[end*channels:])
			pixels.At += from.stride[height]
		}
	}
}
