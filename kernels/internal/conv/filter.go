// Package conv computes convolutions with the kernels of package micro. A [Filter] chooses among
// four algorithms for each shape:
//
//   - direct, a matrix product that reads the windows where they lie, and can do anything;
//   - Winograd's, for windows of 3x3 or more and stride 1, when a cost model favours it;
//   - depthwise, for 3x3 windows on one channel each;
//   - dot products with the weights as they are, when there is a single output pixel.
//
// A transposed convolution is one of those for each of its [phases], or a [scatter].
//
// The choice never depends on the number of cores, and no algorithm's sums depend on how its work is shared.
package conv

import (
	"sync"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Float lists the types that convolutions compute in.
type Float interface{ float32 | float64 }

// A Filter is a weight, with the forms of it that algorithms have asked for.
type Filter[T Float] struct {
	weight
	data  []T
	scale []T // for each output channel, or nil

	epilogue     micro.Epilogue // without its residual steps, which depend on the plan
	residualLast bool
	reused       bool // preparing the weights is paid for once, not by each convolution

	lent *scratch.Buffer // for the one form of weights that are not reused

	mutex sync.Mutex
	forms map[form[T]]*gemm.Packed[T]
	parts map[weight]*Filter[T] // for the phases of a transposed convolution

	madeDense sync.Once
	dense     *Filter[T] // for a [scatter]
}

// A form names a way to pack the weights.
type form[T Float] struct {
	set   micro.Set[T]
	tile  micro.Winograd // 0 for the direct algorithm
	byTap bool           // not in panels, but as the depthwise algorithm reads them
}

// NewFilter returns a Filter for many convolutions. Scale is nil or has an element for each output channel.
// A residual, if a plan has one, is added last or else after the bias.
func NewFilter(w strided.Array, groups int, scale []float32, e micro.Epilogue, residualLast bool) *Filter[float32] {
	e.Bias, e.Slope = withSlack(e.Bias), withSlack(e.Slope)
	for i := range e.Bias {
		e.Bias[i] += 0 // A sum that started from -0 would show whether zeros were skipped.
	}
	return &Filter[float32]{
		weight: newWeight(w.Layout, groups), data: strided.Elements[float32](w.Data), scale: withSlack(scale),
		epilogue: e, residualLast: residualLast, reused: true,
	}
}

func withSlack(values []float32) []float32 {
	if values == nil {
		return nil
	}
	padded := make([]float32, len(values)+micro.MaxLanes)
	copy(padded, values)
	return padded
}

// Plan is kernels.Filter.PlanWithin.
func Plan(f *Filter[float32], memory *Allowance, dst, src, residual strided.Layout, windows []op.Window) func(dst, src, residual []byte) {
	g := newGeometry(dst, src, windows, f.groups).with(residual)
	g.frugal = memory != nil && !memory.grants(f, &g)
	a := f.choose(&g)
	return func(dst, src, residual []byte) { execute(a, dst, src, residual) }
}

// Convolve is kernels.Conv.
func Convolve[T Float](dst, src, w strided.Array, windows []op.Window, groups int) {
	f := Filter[T]{weight: newWeight(w.Layout, groups), data: strided.Elements[T](w.Data)}
	g := newGeometry(dst.Layout, src.Layout, windows, groups)
	f.applyOnce(&g, dst.Data, src.Data)
}

// applyOnce computes the only convolution of a Filter that is not reused.
func (f *Filter[T]) applyOnce(g *geometry, dst, src []byte) {
	f.lent = packings.Get()
	execute(f.choose(g), dst, src, nil)
	packings.Put(f.lent)
}

func (f *Filter[T]) epilogueFor(g *geometry) micro.Epilogue {
	e := f.epilogue
	e.ResidualFirst, e.ResidualLast = g.hasResidual && !f.residualLast, g.hasResidual && f.residualLast
	return e
}

func (f *Filter[T]) choose(g *geometry) algorithm {
	e := f.epilogueFor(g)
	if g.isTermless() {
		return &termless[T]{g, e}
	}
	if single, ok := any(f).(*Filter[float32]); ok {
		if suitsDots(&f.weight, g) {
			return newDots(single, g, e)
		}
		if suitsDepthwise(g) {
			return newDepthwise(single, g, e)
		}
		if tile := chooseWinograd(g, f.reused); tile != 0 {
			return newWinograd(single, g, e, tile)
		}
	}
	return newDirect(f, g, e)
}

// packed returns the weights in a form, which build makes on first use.
func (f *Filter[T]) packed(key form[T], build func() gemm.Packed[T]) *gemm.Packed[T] {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.forms[key] == nil {
		if f.forms == nil {
			f.forms = make(map[form[T]]*gemm.Packed[T])
		}
		p := build()
		f.forms[key] = &p
	}
	return f.forms[key]
}

// newPacked returns the memory for a form of the weights.
func (f *Filter[T]) newPacked(set micro.Set[T], panels []micro.Panel, depth int) gemm.Packed[T] {
	buffer := f.lent
	if f.reused {
		buffer = scratch.Lasting(4 * depth * set.PackedColumns(panels))
	}
	return gemm.NewPacked(set, panels, depth, buffer)
}

// groupPanels cuts the outputs into panels, none of which spans two groups.
func groupPanels[T Float](set micro.Set[T], panels []micro.Panel, w *weight, firstInput, firstOutput int) []micro.Panel {
	for group := range w.groups {
		panels = set.AppendPanels(panels, firstOutput+group*w.outputs, w.outputs, firstInput+group*w.inputs)
	}
	return panels
}

// fill packs the scaled weights. Its rows go by tap, and then by input.
func (f *Filter[T]) fill(p *gemm.Packed[T]) {
	w := f.merged()
	panels := p.Panels
	perGroup := len(panels) / w.groups
	const elementWork = 4
	split := walk.SplitUnits(len(panels), elementWork*w.kernel.volume()*w.inputs*panels[0].Width)
	pool.Run(split.Parts, pool.Func(func(part int) {
		for i, end := split.Range(part); i < end; i++ {
			group, output, columns := i/perGroup, panels[i].Column, panels[i].Width
			n := 0
			for tap := range w.kernel.points {
				weights := tapMatrix(&w, f.data, group, tap).Block(0, output-group*w.outputs, w.inputs, columns)
				p.Fill(panels[i:i+1], n*w.inputs, weights, scales(f.scale, output))
				n++
			}
		}
	}))
}

func scales[T any](scale []T, first int) []T {
	if scale == nil {
		return nil
	}
	return scale[first:]
}

// An algorithm is a planned convolution. It is shared by any number of calls at once.
type algorithm interface {
	// run computes the call, through pool.Run(parts, c) where it is worth sharing.
	run(c *call)
	// do computes one part of the call with the scratch memory of one core.
	do(c *call, w *workspace, part int)
}

// A call is one execution of an algorithm.
type call struct {
	algorithm          algorithm
	dst, src, residual []byte

	// For algorithms that take several steps, each shared among the cores:
	step   int
	block  int
	shared workspace
}

// A workspace is scratch memory, named by the array that each buffer stands in for.
type workspace struct {
	src, dst, residual, weights, scales scratch.Buffer
	last                                int
	backwards                           bool
}

// after guesses which of a call's boxes or blocks this core will take next, since some count up and others down.
func (w *workspace) after(current int) int {
	next := current + 1
	if current == w.last-1 {
		next = current - 1
	}
	w.last = current
	return next
}

var (
	calls      scratch.Pool[call]
	workspaces scratch.Pool[workspace]
	packings   scratch.Pool[scratch.Buffer]
)

func execute(a algorithm, dst, src, residual []byte) {
	c := calls.Get()
	c.algorithm, c.dst, c.src, c.residual = a, dst, src, residual
	a.run(c)
	c.algorithm, c.dst, c.src, c.residual = nil, nil, nil, nil
	calls.Put(c)
}

// Do makes a call a pool.Task.
func (c *call) Do(part int) {
	w := workspaces.Get()
	c.algorithm.do(c, w, part)
	workspaces.Put(w)
}

// termless is the convolution whose sums are empty, which leaves only the epilogue.
type termless[T Float] struct {
	*geometry
	epilogue micro.Epilogue
}

func (t *termless[T]) run(c *call) { t.do(c, nil, 0) }

func (t *termless[T]) do(c *call, _ *workspace, _ int) {
	dst, residual := strided.Elements[T](c.dst), strided.Elements[float32](c.residual)
	for channel := range t.dst.channels {
		for pixel := range t.dst.size.points {
			value := t.epilogue.Apply(0, channel, residual, t.residual.offset(pixel, channel))
			dst[t.dst.offset(pixel, channel)] = T(value)
		}
	}
}
