package window

import (
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

const (
	spatialAxes = 3 // arrays with fewer get leading ones of size 1
	lastAxis    = spatialAxes - 1
)

// An axis is one spatial axis of the large array, and of the small one that has an element for each window.
type axis struct {
	op.Window
	large, small         int // sizes
	largeStep, smallStep int
}

// A span is the part of one window that lies on the large array, along one axis.
type span struct {
	first, count int
	padded       int // the count with the positions that hold padding
}

func (a *axis) span(o int) span {
	start := o*a.Stride - a.PadBefore
	if start >= 0 && start+a.Extent() <= a.large {
		return span{start, a.Size, a.Size}
	}
	before := func(limit int) int { return min(max(limit-start+a.Dilation-1, 0)/a.Dilation, a.Size) }
	skipped := before(0)
	return span{start + skipped*a.Dilation, before(a.large) - skipped, before(a.large + a.PadAfter)}
}

// alike returns how many windows from o on have the shape of window o.
func (a *axis) alike(o int, s span) int {
	if s.count < a.Size {
		return 1
	}
	return min((a.large-a.Extent()-s.first)/a.Stride+1, a.small-o)
}

type geometry struct {
	axes                   [spatialAxes]axis
	images, channels       int
	largeImage, smallImage int // steps
}

func (g *geometry) set(large, small *strided.Layout, windows []op.Window) {
	g.images, g.channels = small.Shape[0], small.Shape[1]
	g.largeImage, g.smallImage = walk.Step(large, 0), walk.Step(small, 0)
	for i := range g.axes {
		g.axes[i] = axis{Window: op.Window{Size: 1, Stride: 1, Dilation: 1}, large: 1, small: 1}
		if own := i - spatialAxes + len(windows); own >= 0 {
			g.axes[i] = axis{windows[own], large.Shape[2+own], small.Shape[2+own], walk.Step(large, 2+own), walk.Step(small, 2+own)}
		}
	}
}

// preferGapless swaps the last two axes of a single channel, if windows slide only along the other one and
// that lies closer in memory. Local response normalisation pools so, along an image's channels.
func (g *geometry) preferGapless() {
	if a, last := &g.axes[lastAxis-1], &g.axes[lastAxis]; g.channels == 1 && last.Size == 1 && 0 < a.largeStep && a.largeStep < last.largeStep {
		*a, *last = *last, *a
	}
}

// rows returns how many rows of windows an image has.
func (g *geometry) rows() int { return g.axes[0].small * g.axes[1].small }

func (g *geometry) rowWork() int {
	work := g.axes[lastAxis].small * max(g.channels, 8)
	for i := range g.axes {
		work *= min(g.axes[i].Size, g.axes[i].large)
	}
	return work / 4
}

// A stretch is some neighbouring windows in a row that have the same shape.
type stretch struct {
	spans        [spatialAxes]span
	windows      int
	large, small int   // the bytes to the first window's first element, and to its result
	taps         []int // the bytes from a window's first element to each, in row-major order
}

// startRow moves s to before the first window of a row, counted over all images.
func (g *geometry) startRow(s *stretch, row int) (large, small int) {
	image, row := row/g.rows(), row%g.rows()
	large, small = image*g.largeImage, image*g.smallImage
	for i, o := range [lastAxis]int{row / g.axes[1].small, row % g.axes[1].small} {
		a := &g.axes[i]
		s.spans[i] = a.span(o)
		large, small = large+s.spans[i].first*a.largeStep, small+o*a.smallStep
	}
	return large, small
}

// eachStretch calls visit with s set to each stretch of a row.
func (g *geometry) eachStretch(s *stretch, row int, visit func()) {
	large, small := g.startRow(s, row)
	a := &g.axes[lastAxis]
	for o := 0; o < a.small; o += s.windows {
		last := a.span(o)
		s.spans[lastAxis], s.windows = last, a.alike(o, last)
		s.large, s.small = large+last.first*a.largeStep, small+o*a.smallStep
		s.taps = s.offsets(s.taps[:0], g, [spatialAxes]int{g.axes[0].largeStep, g.axes[1].largeStep, a.largeStep})
		visit()
	}
}

// offsets appends how far each element of a window is from the first, given the steps along the axes.
func (s *stretch) offsets(list []int, g *geometry, steps [spatialAxes]int) []int {
	for i := range steps {
		steps[i] *= g.axes[i].Dilation
	}
	for i := range s.spans[0].count {
		for j := range s.spans[1].count {
			for k := range s.spans[2].count {
				list = append(list, i*steps[0]+j*steps[1]+k*steps[2])
			}
		}
	}
	return list
}

// scale returns what a pooling multiplies the fold of a window by. The window must hold input.
func (s *stretch) scale(p op.Pooling) float64 {
	switch p {
	case op.PoolMean:
		return 1 / float64(len(s.taps))
	case op.PoolMeanPadded:
		return 1 / (float64(s.spans[0].padded) * float64(s.spans[1].padded) * float64(s.spans[2].padded))
	}
	return 1
}
