package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// multiply does one part of a block's middle step.
func (w *winograd) multiply(c *call, space, own *workspace, block, part, parts int) {
	src, dst := w.spectra(space)
	base := block * w.blockTiles
	tiles := min(w.blockTiles, w.tiles-base)
	p := micro.Product[float32]{
		A: micro.Ref[float32]{Data: src}, C: micro.Ref[float32]{Data: dst}, Rows: w.rows[:tiles], Steps: w.steps,
		Adjacent: w.adjacent, Prefetch: w.spills || block == 0 || base+tiles == w.tiles, // The cores start at the two ends.
	}
	first, end := walk.Split{Units: len(w.panels), Parts: parts}.Range(part)
	switch {
	case w.passing != nil:
		w.multiplyInPassing(&p, part, own)
	case w.spills:
		w.multiplyByPoints(&p, first, end)
	case parts == 1 && w.weights.Chunk == len(w.steps):
		w.multiplyWhole(&p, c, base, space.after(block)*w.blockTiles)
	default:
		p.Panels = w.panels[first:end]
		w.weights.Multiply(&p)
	}
}

func (w *winograd) pointPanels() int { return len(w.panels) / w.tile.Points() }

// multiplyByPoints computes some panels one point at a time, and fetches the next point's inputs meanwhile.
func (w *winograd) multiplyByPoints(p *micro.Product[float32], first, end int) {
	perPoint := w.pointPanels()
	p.Distant = true
	for first < end {
		next := first/perPoint + 1
		p.Panels, p.Next = w.panels[first:min(next*perPoint, end)], micro.NewStream(p.A.Plus(next*w.src.point), w.src.point, 0, 1)
		w.weights.Multiply(p)
		first += len(p.Panels)
	}
}

// multiplyInPassing computes one panel at every point. It transforms the weights for one line of points at a
// time, which stays in the second-level cache, and meanwhile fetches the raw ones that come next.
func (w *winograd) multiplyInPassing(p *micro.Product[float32], i int, own *workspace) {
	t, span := w.passing, w.tile.Span()
	chunk := gemm.Even(t.depth(), gemm.MaxChunk, 4)
	line := micro.Spectra{Tile: t.set.Padded(t.panels[i].Width)}
	line.Point = chunk*line.Tile + scratch.Line/4
	line.Data = scratch.Slice[float32](&own.weights, span*line.Point)
	var panel [1]micro.Panel
	p.B.Data, p.Panels, p.Distant, p.Prefetch = line.Data, panel[:], true, false
	for first := 0; first < t.depth(); first += chunk {
		line.Count = min(chunk, t.depth()-first)
		taps := t.gather(t.panels[i], first, line.Count, &own.residual)
		p.Steps, p.Accumulate = w.steps[first:][:line.Count], first > 0
		if first+chunk < t.depth() {
			p.Next = t.stream(i, first+chunk, chunk)
		} else {
			p.Next = t.stream(own.after(i), 0, chunk)
		}
		for row := range span {
			w.tile.Weights(t.set, &line, &taps, row)
			for column := range span {
				panel[0] = w.panels[(row*span+column)*len(t.panels)+i]
				panel[0].Before, p.B.At = 0, column*line.Point
				t.set.Multiply(p)
			}
		}
	}
}

// multiplyWhole computes all panels. Meanwhile it fetches distant pixels: those that the block from one tile
// will write, and those that the block from another will read.
func (w *winograd) multiplyWhole(p *micro.Product[float32], c *call, written, read int) {
	count := w.pointPanels()
	s := micro.Stack{Product: *p, Layers: w.tile.Points(), ALayer: w.src.point, BLayer: w.panels[count].Before * len(w.steps), CLayer: w.dst.point}
	s.Panels, s.B.Data = w.panels[:count], w.weights.Data
	if side := int(w.tile); w.distant {
		s.Streams[0] = w.stream(&w.geometry.dst, c.dst, written, w.blockTiles, side)
		s.Streams[1] = w.stream(&w.geometry.src, c.src, read, w.blockTiles, w.tile.Span())
		if w.hasResidual {
			s.Streams[2] = w.stream(&w.residual, c.residual, written, w.blockTiles, side)
		}
	}
	s.Multiply(w.weights.Set)
}
