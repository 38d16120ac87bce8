package conv

import (
	"math"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/strided"
)

// direct multiplies each box of windows by the packed weights. A part is one box and one share of the panels.
type direct[T Float] struct {
	source
	tiling   tiling
	shares   walk.Split
	weights  *gemm.Packed[T]
	rows     []micro.Row
	epilogue *micro.Epilogue
	distant  bool
	spreads  bool // and the result is what takes the time to fetch
	adjacent bool
	unpacked *Filter[T] // if weights has no data
}

// bestSet returns the kernels for a group's outputs, or for all channels of a depthwise convolution.
func bestSet[T Float](w *weight) micro.Set[T] { return micro.Best[T](w.merged().outputs) }

// weightPanels returns the panels of the direct algorithm and of the weight gradient.
func weightPanels[T Float](set micro.Set[T], w *weight) []micro.Panel {
	merged := w.merged()
	panels := groupPanels(set, nil, &merged, 0, 0)
	if merged.groups != w.groups {
		for i := range panels {
			panels[i].A = panels[i].Column
		}
	}
	return panels
}

func newDirect[T Float](f *Filter[T], g *geometry, e micro.Epilogue) *direct[T] {
	set := bestSet[T](&f.weight)
	d := new(direct[T])
	if f.staysUnpacked(g) {
		layout := gemm.NewLayout(set, weightPanels(set, &f.weight), g.terms())
		d.weights, d.unpacked = &layout, f
	} else {
		d.weights = f.packed(form[T]{set: set}, func() gemm.Packed[T] {
			p := f.newPacked(set, weightPanels(set, &f.weight), g.terms())
			if f.fill(&p); f.reused {
				p.Seal()
			}
			return p
		})
	}
	if !e.IsEmpty() {
		d.epilogue = &e
	}
	d.distant = g.isDistant(int(unsafe.Sizeof(T(0))))
	d.divide(g)
	d.spreads = d.distant && g.terms() < min(shallowTerms, g.dst.channels) &&
		!g.hasResidual && d.shares.Parts == 1 && g.dst.channelStride == 1
	d.source = newSource(g, d.tiling.box)
	if d.unpacked != nil {
		d.terms = byInputs(d.terms, f.inputs)
	}
	d.adjacent = micro.AreAdjacent(d.terms)

	dst, residual := d.written(&g.dst), d.written(&g.residual)
	d.rows = make([]micro.Row, 0, len(d.pixels))
	for pixel := range d.tiling.box.points {
		d.rows = append(d.rows, micro.Row{A: d.pixels[len(d.rows)], C: pixel.dot(dst.stride), Residual: pixel.dot(residual.stride)})
	}
	return d
}

// written returns the layout in which the kernels meet a box of im: its own if channels are adjacent,
// and else that of a buffer.
func (d *direct[T]) written(im *image) image {
	if im.channelStride == 1 {
		return *im
	}
	return channelsLast(d.tiling.box, im.channels)
}

const (
	boxBytes     = 192 << 10 // of source and result, which the second-level cache holds beside the passing weights
	minBoxPixels = 96        // enough to hide the fetching of the weights
	maxBoxPixels = 768
	shallowTerms = 32 // under which a tile is over before its own results could be fetched

	// The cost model, in cycles.
	bytesPerCycle = 16   // from the outer caches
	partCycles    = 400  // to start a part
	wakeCycles    = 3000 // to involve other cores
	sharedReading = 8    // more, since each share pads the source and finds its zeros again, from another core's cache
)

// divide chooses the boxes and the shares of the panels that are estimated to finish first.
func (d *direct[T]) divide(g *geometry) {
	size, workers, panels := int(unsafe.Sizeof(T(0))), pool.Workers(), len(d.weights.Panels)
	pixelBytes := size * (g.src.channels*g.windows[height].Stride*g.windows[width].Stride + g.dst.channels)
	weights := float64(d.weights.Depth) * float64(d.weights.Width)
	best := math.Inf(1)
	pixels, fetching := min(max(boxBytes/pixelBytes, minBoxPixels), maxBoxPixels), weights*float64(size)/bytesPerCycle
	if d.unpacked != nil {
		pixels, fetching = maxBoxPixels, 4*fetching
	}
	for t := range tilings(g.dst.size, pixels) {
		const raggedRows = 2 // the rows that a last tile wastes, on average
		multiplying := float64(t.box.volume()+raggedRows) * weights / float64(2*d.weights.Set.Lanes())
		reading := float64(size*g.src.channels) * float64(g.reach(t.box).volume()) / bytesPerCycle
		for shares := 1; shares <= min(panels, 4*workers); shares *= 2 {
			fraction := float64(walk.Pieces(panels, shares)) / float64(panels)
			part := fraction*(multiplying+fetching) + reading + partCycles
			if shares > 1 {
				part += sharedReading * reading
			}
			parts := t.count() * shares
			cost := part * float64(walk.Pieces(parts, workers))
			if parts > 1 && workers > 1 {
				cost += wakeCycles + part/16 // long parts make cores wait for each other
			}
			if cost < best {
				best, d.tiling, d.shares = cost, t, walk.Split{Units: panels, Parts: shares}
			}
		}
	}
}

func (d *direct[T]) run(c *call) { pool.Run(d.tiling.count()*d.shares.Parts, c) }

func (d *direct[T]) do(c *call, w *workspace, part int) {
	origin, box := d.tiling.block(part / d.shares.Parts)
	first, end := d.shares.Range(part % d.shares.Parts)
	panels := d.weights.Panels[first:end]
	dst, residual := d.dst.from(origin), d.residual.from(origin)
	p := micro.Product[T]{
		A:        open(&d.source, strided.Elements[T](c.src), origin, box, &w.src),
		C:        micro.Ref[T]{Data: strided.Elements[T](c.dst), At: dst.at},
		Residual: micro.Ref[T]{Data: strided.Elements[T](c.residual), At: residual.at},
		Rows:     d.rows[:box.volume()], Steps: d.terms, Panels: panels,
		Lanewise: d.isDepthwise(), Adjacent: d.adjacent, Prefetch: true, Sparse: true, Epilogue: d.epilogue,
	}
	if d.distant {
		p.Distant, p.Next = !d.spreads, d.stream(c, w.after(part/d.shares.Parts))
	}
	length := box.volume() * dst.channels
	if d.hasResidual && residual.channelStride != 1 {
		buffer := scratch.Slice[T](&w.residual, length)
		eachLine(&residual, p.Residual.Data, buffer, box, panels, func(own, buffered gemm.View[T]) { gemm.Move(buffered, own) })
		p.Residual = micro.Ref[T]{Data: buffer}
	}
	if dst.channelStride == 1 {
		d.multiply(&p, w)
		return
	}
	p.C = micro.Ref[T]{Data: scratch.Slice[T](&w.dst, length)}
	d.multiply(&p, w)
	eachLine(&dst, strided.Elements[T](c.dst), p.C.Data, box, panels, gemm.Move)
}

func (d *direct[T]) multiply(p *micro.Product[T], w *workspace) {
	if d.unpacked != nil {
		d.unpacked.multiplyUnpacked(d.weights, *p, w)
		return
	}
	d.weights.Multiply(p)
}

// stream returns the pixels of a box that are slowest to fetch: those that it writes, or else those that it reads
// if they lie close together.
func (d *direct[T]) stream(c *call, index int) micro.Stream {
	if index < 0 || index >= d.tiling.count() {
		return micro.Stream{}
	}
	origin, box := d.tiling.block(index)
	if d.spreads {
		return boxStream(&d.dst, strided.Elements[T](c.dst), origin, box)
	}
	return reachStream(d.geometry, strided.Elements[T](c.src), origin, box)
}

// eachLine pairs the lines of a box of im with those of a buffer that has channels last, in the panels' channels.
func eachLine[T any](im *image, data, buffer []T, box point, panels []micro.Panel, visit func(own, buffered gemm.View[T])) {
	first, channels := span(panels)
	box = im.joined(box)
	buffered := channelsLast(box, im.channels)
	for p := range box.lines {
		visit(line(im, data, p, box[width]).Block(0, first, box[width], channels),
			line(&buffered, buffer, p, box[width]).Block(0, first, box[width], channels))
	}
}

// span returns the columns that adjacent panels cover.
func span(panels []micro.Panel) (first, count int) {
	last := panels[len(panels)-1]
	return panels[0].Column, last.Column + last.Width - panels[0].Column
}
