package conv

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A gradient is the direct algorithm with its two tables swapped: each term is a row, and the sum runs
// over the pixels of a box. The boxes fall into runs, each with a sum of its own, whose number depends only
// on the shapes. A part is one run and one share of the panels.
type gradient[T Float] struct {
	source
	src, grad []T
	tiling    tiling
	runs      walk.Split // of the boxes
	shares    walk.Split // of the panels
	set       micro.Set[T]
	panels    []micro.Panel
	rows      []micro.Row
	sums      []T // (run, input, tap, output)
}

const (
	maxRuns    = 8
	maxRunSums = 1 << 18 // elements in the sums of all runs, unless there is just one
)

// countRuns returns the number of runs for so many boxes, whose sums have a length. Cores share a power of two evenly.
func countRuns(boxes, length int) int {
	return 1 << (bits.Len(uint(min(boxes, maxRuns, max(maxRunSums/length, 1)))) - 1)
}

// gradientBoxPixels returns the most pixels in a box. With many channels, each pixel of a tile is another cache line,
// and the first-level cache should hold those beside a panel.
func gradientBoxPixels(g *geometry) int {
	if g.src.channels < fewChannels {
		return gemm.MaxChunk
	}
	return gemm.MaxChunk / 2
}

// WeightGradient is kernels.ConvWeightGradient.
func WeightGradient[T Float](dst, src, grad strided.Array, windows []op.Window, groups int) {
	if dst.Len() == 0 || grad.Len() == 0 {
		gemm.Zero(&dst)
		return
	}
	g, w := newGeometry(grad.Layout, src.Layout, windows, groups), newWeight(dst.Layout, groups)
	if tile := chooseGradientTile[T](&g); tile != 0 {
		winogradGradient(&g, &w, tile, dst.Data, src.Data, grad.Data)
		return
	}
	d := &gradient[T]{src: strided.Elements[T](src.Data), grad: strided.Elements[T](grad.Data), set: bestSet[T](&w)}
	for t := range tilings(g.dst.size, gradientBoxPixels(&g)) {
		if t.box.volume() > d.tiling.box.volume() {
			d.tiling = t
		}
	}
	d.source, d.panels = newSource(&g, d.tiling.box), weightPanels(d.set, &w)
	outputs, length := g.dst.channels, dst.Len()
	for term, offset := range d.terms {
		tap, input := term/g.inputs(), term%g.inputs()
		d.rows = append(d.rows, micro.Row{A: offset, C: (input*w.kernel.volume() + tap) * outputs})
	}
	boxes := d.tiling.count()
	d.runs = walk.Split{Units: boxes, Parts: countRuns(boxes, length)}
	d.shares = walk.Split{Units: len(d.panels), Parts: min(len(d.panels), walk.Pieces(pool.Workers(), d.runs.Parts))}

	space := workspaces.Get()
	defer workspaces.Put(space)
	d.sums = scratch.Slice[T](&space.dst, d.runs.Parts*length)
	pool.Run(d.runs.Parts*d.shares.Parts, d)

	storeGradient(w.merged(), strided.Elements[T](dst.Data), 0, gemm.Dense(d.total(length, &space.src), g.terms(), outputs, outputs))
}

// storeGradient writes sums, which have a row for each tap of each input in turn, from an input on.
func storeGradient[T any](w weight, dst []T, input int, sums gemm.View[T]) {
	taps := w.kernel.volume()
	w.at, w.inputs = w.at+input*w.input, sums.Rows/taps
	for group := range w.groups {
		from := sums.Block(0, group*w.outputs, sums.Rows, w.outputs)
		if w.isGapless() {
			to := tapMatrix(&w, dst, group, point{})
			to.Rows, to.RowStride = sums.Rows, 1
			gemm.Move(to, from)
			continue
		}
		from.Rows, from.RowStride = w.inputs, taps*sums.RowStride
		for tap := range w.kernel.points {
			gemm.Move(tapMatrix(&w, dst, group, tap), from)
			from.At += sums.RowStride
		}
	}
}

// Do makes a gradient a pool.Task.
func (d *gradient[T]) Do(part int) {
	space := workspaces.Get()
	defer workspaces.Put(space)
	run := part / d.shares.Parts
	first, end := d.shares.Range(part % d.shares.Parts)
	panels := slices.Clone(d.panels[first:end])
	for i := range panels {
		panels[i].Before -= d.panels[first].Before
	}
	channel, channels := span(panels)
	start, stop := d.runs.Range(run)
	for i := start; i < stop; i++ {
		origin, box := d.tiling.block(i)
		grad, packed, row := d.dst.from(origin), gemm.NewPacked(d.set, panels, box.volume(), &space.dst), 0
		lines := grad.joined(box)
		for p := range lines.lines {
			packed.Fill(panels, row, line(&grad, d.grad, p, lines[width]).Block(0, channel, lines[width], channels), nil)
			row += lines[width]
		}
		p := micro.Product[T]{
			A:    open(&d.source, d.src, origin, box, &space.src),
			C:    micro.Ref[T]{Data: d.sums, At: run * len(d.sums) / d.runs.Parts},
			Rows: d.rows, Steps: d.pixels[:box.volume()], Panels: panels,
			Lanewise: d.isDepthwise(), Accumulate: i > start,
		}
		if i+1 < stop && d.isDistant(int(unsafe.Sizeof(T(0)))) {
			d.multiplyAndFetch(&packed, &p, i+1)
		} else {
			packed.Multiply(&p)
		}
	}
}

// multiplyAndFetch computes p, and meanwhile fetches the gradient and the source of the next box.
func (d *gradient[T]) multiplyAndFetch(packed *gemm.Packed[T], p *micro.Product[T], next int) {
	origin, box := d.tiling.block(next)
	rows, first := p.Rows, walk.Pieces(len(p.Rows), 3*micro.RowQuantum)*micro.RowQuantum
	p.Rows = rows[:min(first, len(rows))]
	if d.dst.channelStride == 1 {
		p.Next = boxStream(&d.dst, d.grad, origin, box)
	}
	if packed.Multiply(p); first < len(rows) {
		p.Rows, p.Next = rows[first:], reachStream(d.geometry, d.src, origin, box)
		packed.Multiply(p)
	}
}

// total adds up the runs.
func (d *gradient[T]) total(length int, buffer *scratch.Buffer) []T {
	if d.runs.Parts == 1 {
		return d.sums
	}
	total := scratch.Slice[T](buffer, length+micro.MaxLanes)
	clear(total)
	sums := micro.Matrix[T]{Ref: micro.Ref[T]{Data: d.sums}, Rows: d.runs.Parts, Columns: length, Stride: length}
	d.set.Axpys(total, sums, slices.Repeat([]T{1}, d.runs.Parts))
	return total
}
