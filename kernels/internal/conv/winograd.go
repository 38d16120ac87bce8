package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// winograd takes blocks of tiles through three steps: evaluate the source at the points, multiply by
// the weights at each point, and interpolate. The middle step is a dense layer for each point, whose
// inputs are the channels of each piece of the window in turn.
//
// With many blocks, a part is a block. With few, the blocks run in turn and the cores share each step,
// so that each reads only some of the weights.
type winograd struct {
	strips
	tileGrid
	tile          micro.Winograd
	input, output micro.Set[float32]
	weights       *gemm.Packed[float32]
	passing       *weightTransform // instead of weights that are too large to keep

	blockTiles int
	stepParts  int  // the parts of each step; 0 if a part is a block
	distant    bool // the images are too large to be in the second-level cache
	spills     bool // and so are the spectra

	src, dst spectrum
	corners  []point // of the pieces
	rows     []micro.Row
	steps    []int
	adjacent bool
	panels   []micro.Panel // those of the weights, placed in the spectra
}

// A spectrum holds the strides of a block of transformed tiles, in which each point's values lie together.
type spectrum struct{ piece, tile, point int }

func newSpectrum(channels, pieces, tiles int) spectrum {
	const line = scratch.Line / 4
	lines := walk.Pieces(channels, line)
	tile := lines * pieces
	if tile%16 == 0 {
		tile++
	}
	return spectrum{lines * line, tile * line, (tile*tiles | 1) * line} // Odd counts of lines spread over the cache sets.
}

// The steps of a block.
const (
	evaluate = iota
	multiply
	interpolate
)

func newWinograd(f *Filter[float32], g *geometry, e micro.Epilogue, tile micro.Winograd) *winograd {
	set := micro.Best[float32](g.outputs())
	w := &winograd{
		strips: newStrips(g, e), tileGrid: newTileGrid(g, tile), tile: tile,
		input: micro.Within(g.src.channels), output: micro.Within(g.dst.channels), distant: g.isDistant(4),
	}
	if !isKept(g, tile) {
		w.passing = newWeightTransform(f, set, tile)
	} else {
		w.weights = f.packed(form[float32]{set: set, tile: tile}, func() gemm.Packed[float32] { return newWeightTransform(f, set, tile).whole() })
	}
	w.divide()
	count := pieces(g.kernel()).volume()
	w.src, w.dst = w.newSpectra(w.blockTiles)
	w.spills = w.passing != nil || w.blockBytes(w.blockTiles) > cacheBytes
	w.rows, w.steps = make([]micro.Row, w.blockTiles), make([]int, 0, count*g.inputs())
	for t := range w.rows {
		w.rows[t] = micro.Row{A: t * w.src.tile, C: t * w.dst.tile}
	}
	for piece := range count {
		w.corners = append(w.corners, pieceCorner(pieces(g.kernel()), piece))
		for c := range g.inputs() {
			w.steps = append(w.steps, piece*w.src.piece+c)
		}
	}
	w.adjacent = micro.AreAdjacent(w.steps)
	w.panels = make([]micro.Panel, 0, tile.Points()*len(groupPanels(set, nil, &f.weight, 0, 0)))
	for point := range tile.Points() {
		w.panels = groupPanels(set, w.panels, &f.weight, point*w.src.point, point*w.dst.point)
	}
	return w
}

// divide sizes the blocks. The weights pass by once for each, so large weights want large blocks;
// otherwise it is better that the spectra stay in the second-level cache.
func (w *winograd) divide() {
	if w.passing != nil {
		w.blockTiles, w.stepParts = gemm.Even(w.tiles, passingTiles(w.geometry, w.tile), 2), len(w.passing.panels)
		return
	}
	limit, small, workers := 2*micro.RowQuantum, 4*len(w.weights.Data) <= smallWeightBytes, pool.Workers()
	if small {
		limit = w.nearTiles()
	}
	blocks := walk.Pieces(w.tiles, limit)
	if blocks >= 2*workers || small && w.tiles >= 8*workers {
		blocks = walk.Pieces(blocks, workers) * workers
	} else if workers > 1 {
		w.stepParts = 2 * workers
	}
	w.blockTiles = min(walk.Pieces(walk.Pieces(w.tiles, blocks), 2)*2, w.tiles)
}

// nearTiles returns the most tiles in a block whose weights are small.
func (w *winograd) nearTiles() int {
	const usual = micro.RowQuantum
	switch {
	case w.blockBytes(2*usual) <= cacheBytes/3:
		return 2 * usual
	case w.blockBytes(usual) > cacheBytes && w.blockBytes(usual/2) <= cacheBytes:
		return usual / 2
	}
	return usual
}

func (w *winograd) newSpectra(tiles int) (src, dst spectrum) {
	return newSpectrum(w.geometry.src.channels, pieces(w.kernel()).volume(), tiles), newSpectrum(w.geometry.dst.channels, 1, tiles)
}

// blockBytes returns the size of the kept weights and of the spectra of so many tiles.
func (w *winograd) blockBytes(tiles int) int {
	src, dst := w.newSpectra(tiles)
	return 4 * (len(w.weights.Data) + w.tile.Points()*(src.point+dst.point))
}

func (w *winograd) run(c *call) {
	blocks := walk.Pieces(w.tiles, w.blockTiles)
	if w.stepParts == 0 {
		pool.Run(blocks, c)
		return
	}
	w.spectra(&c.shared) // grown before the cores share them
	for c.block = range blocks {
		for c.step = evaluate; c.step <= interpolate; c.step++ {
			pool.Run(w.stepParts, c)
		}
	}
}

func (w *winograd) spectra(space *workspace) (src, dst []float32) {
	points := w.tile.Points()
	return scratch.Slice[float32](&space.src, points*w.src.point), scratch.Slice[float32](&space.dst, points*w.dst.point)
}

func (w *winograd) do(c *call, space *workspace, part int) {
	if w.stepParts > 0 {
		w.step(c, &c.shared, space, c.block, c.step, part, w.stepParts)
		return
	}
	for step := evaluate; step <= interpolate; step++ {
		w.step(c, space, space, part, step, 0, 1)
	}
}

// step does one part of one step of a block, whose spectra are in space.
func (w *winograd) step(c *call, space, own *workspace, block, step, part, parts int) {
	src, dst := w.spectra(space)
	base := block * w.blockTiles
	tiles := min(w.blockTiles, w.tiles-base)
	if step == multiply {
		w.multiply(c, space, own, block, part, parts)
		return
	}
	var strip micro.Strip
	var canvas micro.Canvas
	for t, end := (walk.Split{Units: tiles, Parts: parts}).Range(part); t < end; {
		pixel, count := w.locate(base + t)
		count = min(count, end-t)
		if step == evaluate {
			for piece, corner := range w.corners {
				w.setStrip(&strip, c.src, pixel, corner, w.tile.Span())
				spectra := micro.Spectra{Data: src[t*w.src.tile+piece*w.src.piece:], Tile: w.src.tile, Point: w.src.point, Count: count}
				w.tile.Input(w.input, &spectra, &strip)
			}
		} else {
			w.setCanvas(&canvas, c, pixel, count*int(w.tile))
			w.tile.Output(w.output, &canvas, &micro.Spectra{Data: dst[t*w.dst.tile:], Tile: w.dst.tile, Point: w.dst.point})
		}
		t += count
	}
}
