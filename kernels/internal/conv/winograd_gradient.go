package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// pointGradient is Winograd's algorithm transposed in its weights. Tiles of the source and of the result's
// gradient go to the points, their products are summed there over all tiles, and the sums come back as taps.
//
// Small sums have several runs of blocks, which the cores share. With one run they share each step of a block.
type pointGradient struct {
	tileGrid
	tile       micro.Winograd
	src, grad  evaluation
	set        micro.Set[float32]
	blockTiles int
	runs       walk.Split // of the blocks

	rows   []micro.Row
	steps  []int
	panels []micro.Panel
	sums   []float32 // (run, point, input, output)
	row    int       // the strides of an input and of a point in the sums
	point  int
}

// An evaluation takes tiles of one image to the points.
type evaluation struct {
	strips
	spectrum
	data    []byte
	adjoint bool
}

// resultGeometry returns the geometry that reads the tiles of g's result.
func resultGeometry(g *geometry) *geometry {
	result := geometry{dst: g.dst, src: g.dst, groups: 1}
	for axis, w := range g.windows {
		result.windows[axis] = op.Window{Size: 1, Stride: 1, Dilation: w.Dilation}
	}
	return &result
}

// chooseGradientTile is [chooseWinograd] for the weight gradient, which makes the same products.
func chooseGradientTile[T Float](g *geometry) micro.Winograd {
	if _, single := any(*new(T)).(float32); !single || g.kernel() != (point{1, 1, pieceSide, pieceSide}) || !suitsStrips(resultGeometry(g)) {
		return 0
	}
	return chooseWinograd(g, false)
}

func winogradGradient(g *geometry, w *weight, tile micro.Winograd, dst, src, grad []byte) {
	d := &pointGradient{tileGrid: newTileGrid(g, tile), tile: tile, set: micro.Best[float32](w.outputs)}
	d.row = newSpectrum(g.dst.channels, 1, 1).tile
	d.point = newSpectrum(g.dst.channels, 1, w.inputs).point
	length := tile.Points() * d.point
	d.blockTiles = gemm.Even(d.tiles, gradientBlockTiles(g, tile, length), 4)
	blocks := walk.Pieces(d.tiles, d.blockTiles)
	d.runs = walk.Split{Units: blocks, Parts: countRuns(blocks, length)}
	d.src = evaluation{newStrips(g, micro.Epilogue{}), newSpectrum(g.src.channels, 1, d.blockTiles), src, false}
	d.grad = evaluation{newStrips(resultGeometry(g), micro.Epilogue{}), newSpectrum(g.dst.channels, 1, d.blockTiles), grad, true}
	d.panels = groupPanels(d.set, nil, w, 0, 0)
	d.rows, d.steps = make([]micro.Row, w.inputs), make([]int, d.blockTiles)
	for input := range d.rows {
		d.rows[input] = micro.Row{A: input, C: input * d.row}
	}
	for t := range d.steps {
		d.steps[t] = t * d.src.tile
	}

	space := workspaces.Get()
	defer workspaces.Put(space)
	d.sums = scratch.Slice[float32](&space.weights, d.runs.Parts*length+micro.MaxLanes)
	pool.Run(d.runs.Parts, d)
	d.interpolate(w, strided.Elements[float32](dst))
}

// gradientBlockTiles returns the most tiles in a block. Each block passes over the sums, so large sums want large
// blocks; otherwise it is better that the spectra stay in the second-level cache.
func gradientBlockTiles(g *geometry, tile micro.Winograd, sums int) int {
	if 2*sums > maxRunSums {
		return 128
	}
	return max(cacheBytes/3/(4*tile.Points()*(g.src.channels+g.dst.channels))&^15, 32)
}

// Do sums one run.
func (d *pointGradient) Do(run int) {
	space := workspaces.Get()
	defer workspaces.Put(space)
	points, parts := d.tile.Points(), 1
	if d.runs.Parts == 1 {
		parts = min(2*pool.Workers(), points)
	}
	src := scratch.Slice[float32](&space.src, points*d.src.point)
	grad := scratch.Slice[float32](&space.dst, points*d.grad.point+micro.MaxLanes)
	var block, tiles int
	start, stop := d.runs.Range(run)
	evaluate := pool.Func(func(part int) {
		first, end := walk.Split{Units: tiles, Parts: parts}.Range(part)
		d.evaluate(&d.src, src, block, first, end)
		d.evaluate(&d.grad, grad, block, first, end)
	})
	multiply := pool.Func(func(part int) {
		p := micro.Stack{Layers: points, ALayer: d.src.point, BLayer: d.grad.point, CLayer: d.point}
		p.Rows, p.Steps, p.Panels, p.BStride, p.Accumulate = d.rows, d.steps[:tiles], d.panels, d.grad.tile, block > start
		p.A.Data, p.B.Data, p.C.Data = src, grad, d.sums[run*points*d.point:]
		if d.runs.Parts == 1 {
			first, end := walk.Split{Units: points, Parts: parts}.Range(part)
			multiplyLargeLayers(d.set, &p, first, end)
			return
		}
		next := (block + 1) * d.blockTiles
		p.Streams[0] = d.stream(&d.src.src, d.src.data, next, d.blockTiles, d.tile.Span())
		p.Streams[1] = d.stream(&d.grad.src, d.grad.data, next, d.blockTiles, d.side)
		p.Multiply(d.set)
	})
	for block = start; block < stop; block++ {
		tiles = min(d.blockTiles, d.tiles-block*d.blockTiles)
		pool.Run(parts, evaluate)
		pool.Run(parts, multiply)
	}
}

// multiplyLargeLayers computes some layers of a stack that the cache does not hold, and fetches each one's successor meanwhile.
func multiplyLargeLayers(set micro.Set[float32], p *micro.Stack, first, end int) {
	p.Layers = 1
	for layer := first; layer < end; layer++ {
		p.A.At, p.B.At, p.C.At = layer*p.ALayer, layer*p.BLayer, layer*p.CLayer
		p.Streams[0] = micro.NewStream(p.B.Plus(p.BLayer), p.BLayer, 0, 1)
		p.Streams[1] = micro.NewStream(p.A.Plus(p.ALayer), p.ALayer, 0, 1)
		p.Streams[2] = micro.NewStream(p.C.Plus(p.CLayer), p.CLayer, 0, 1)
		p.Multiply(set)
	}
}

// evaluate takes some tiles of a block to the points.
func (d *pointGradient) evaluate(e *evaluation, to []float32, block, first, end int) {
	var strip micro.Strip
	set := micro.Within(e.src.channels)
	for t := first; t < end; {
		pixel, count := d.locate(block*d.blockTiles + t)
		spectra := micro.Spectra{Data: to[t*e.tile:], Tile: e.tile, Point: e.point, Count: min(count, end-t)}
		if e.adjoint {
			e.setStrip(&strip, e.data, pixel, point{}, int(d.tile))
			d.tile.Adjoint(set, &spectra, &strip)
		} else {
			e.setStrip(&strip, e.data, pixel, point{}, d.tile.Span())
			d.tile.Input(set, &spectra, &strip)
		}
		t += spectra.Count
	}
}

// interpolate takes the sums at the points of all runs to the taps, a few inputs at a time.
func (d *pointGradient) interpolate(w *weight, dst []float32) {
	const taps, band = pieceSide * pieceSide, 16
	outputs, matrix := w.groups*w.outputs, d.tile.WeightTransform()
	rows, steps := make([]micro.Row, taps), make([]int, d.runs.Parts*d.tile.Points())
	for tap := range rows {
		rows[tap] = micro.Row{A: tap, C: tap * d.row}
	}
	for i := range steps {
		steps[i] = i % d.tile.Points() * taps
	}
	panels := d.set.AppendPanels(nil, 0, outputs, 0)
	split := walk.SplitUnits(walk.Pieces(w.inputs, band), band*outputs*len(steps))
	pool.Run(split.Parts, pool.Func(func(part int) {
		space := workspaces.Get()
		defer workspaces.Put(space)
		p := micro.Product[float32]{Rows: rows, Steps: steps, Panels: panels, BStride: d.point}
		p.A.Data, p.B.Data, p.C.Data = matrix, d.sums, scratch.Slice[float32](&space.dst, band*taps*d.row)
		for i, end := split.Range(part); i < end; i++ {
			inputs := min(band, w.inputs-i*band)
			for input := range inputs {
				p.B.At, p.C.At = (i*band+input)*d.row, input*taps*d.row
				p.Next = micro.NewStream(p.B.Plus(d.row), outputs, d.point, len(steps))
				d.set.Multiply(&p)
			}
			storeGradient(*w, dst, i*band, gemm.Dense(p.C.Data, inputs*taps, outputs, d.row))
		}
	}))
}
