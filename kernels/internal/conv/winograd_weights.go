package conv

import (
	"slices"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

const pieceTaps = pieceSide * pieceSide

// A weightTransform evaluates weights at a tile's points, a panel at a time. The packed rows are the
// inputs of each piece of the window in turn, and the panels are those of each point in turn.
type weightTransform struct {
	f      *Filter[float32]
	set    micro.Set[float32]
	tile   micro.Winograd
	pieces point
	panels []micro.Panel // of one point
}

func newWeightTransform(f *Filter[float32], set micro.Set[float32], tile micro.Winograd) *weightTransform {
	return &weightTransform{f, set, tile, pieces(f.kernel), groupPanels(set, nil, &f.weight, 0, 0)}
}

func (t *weightTransform) depth() int { return t.pieces.volume() * t.f.inputs }

// whole returns all the panels.
func (t *weightTransform) whole() gemm.Packed[float32] {
	points := t.tile.Points()
	panels := make([]micro.Panel, 0, points*len(t.panels))
	for range points {
		panels = groupPanels(t.set, panels, &t.f.weight, 0, 0)
	}
	packed := t.f.newPacked(t.set, panels, t.depth())
	split := walk.SplitUnits(len(t.panels), points*packed.Depth*panels[0].Width)
	pool.Run(split.Parts, pool.Func(func(part int) {
		space := workspaces.Get()
		defer workspaces.Put(space)
		first, end := split.Range(part)
		for _, panel := range t.panels[first:end] {
			t.fill(&packed, panel, &space.weights)
		}
	}))
	return packed
}

// fill writes a panel at every point.
func (t *weightTransform) fill(packed *gemm.Packed[float32], panel micro.Panel, buffer *scratch.Buffer) {
	for first := 0; first < packed.Depth; first += packed.Chunk {
		rows := min(packed.Chunk, packed.Depth-first)
		taps := t.gather(panel, first, rows, buffer)
		line := micro.Spectra{Tile: taps.Columns, Point: rows * packed.Width / t.tile.Points(), Count: rows}
		for i := range t.tile.Span() {
			line.Data = packed.Data[first*packed.Width+panel.Before*rows+i*t.tile.Span()*line.Point:]
			t.tile.Weights(t.set, &line, &taps, i)
		}
	}
}

// stream returns the raw weights of some rows of a panel, if there is such a panel.
func (t *weightTransform) stream(panel, first, rows int) micro.Stream {
	if panel < 0 || panel >= len(t.panels) {
		return micro.Stream{}
	}
	input := first % t.f.inputs
	raw := t.raw(t.panels[panel], point{}, input, min(rows, t.f.inputs-input))
	return micro.NewStream(raw.Ref, raw.Rows*raw.RowStride, raw.ColumnStride, raw.Columns)
}

// raw returns one tap of a panel's weights for some inputs.
func (t *weightTransform) raw(panel micro.Panel, tap point, input, inputs int) gemm.View[float32] {
	f := t.f
	return tapMatrix(&f.weight, f.data, panel.Column/f.outputs, tap).Block(input, panel.Column%f.outputs, inputs, panel.Width)
}

// ones is as wide as any panel.
var ones = slices.Repeat([]float32{1}, 4*micro.MaxLanes)

// gather returns the taps of some rows of a panel.
func (t *weightTransform) gather(panel micro.Panel, first, rows int, buffer *scratch.Buffer) micro.Taps {
	taps := micro.Taps{Scale: ones, Columns: t.set.Padded(panel.Width)}
	taps.Data = scratch.Slice[float32](buffer, rows*pieceTaps*taps.Columns)
	if t.f.scale != nil {
		taps.Scale = t.f.scale[panel.Column:]
	}
	for done := 0; done < rows; {
		piece, input := (first+done)/t.f.inputs, (first+done)%t.f.inputs
		inputs := min(rows-done, t.f.inputs-input)
		corner := pieceCorner(t.pieces, piece)
		t.gatherPiece(taps.Data[done*pieceTaps*taps.Columns:][:inputs*pieceTaps*taps.Columns], panel, corner, input, inputs)
		done += inputs
	}
	return taps
}

// gatherPiece copies some inputs' taps in the piece that starts at a corner. What the window or the panel lacks is zero.
func (t *weightTransform) gatherPiece(dst []float32, panel micro.Panel, corner point, input, inputs int) {
	f, padded := t.f, t.set.Padded(panel.Width)
	down, across := min(pieceSide, f.kernel[height]-corner[height]), min(pieceSide, f.kernel[width]-corner[width])
	if padded != panel.Width || down*across < pieceTaps {
		clear(dst)
	}
	if t.pieces.volume() == 1 && f.isGapless() {
		all := t.raw(panel, point{}, input, inputs)
		all.Rows, all.RowStride = inputs*pieceTaps, 1
		gemm.Move(gemm.Dense(dst, all.Rows, panel.Width, padded), all)
		return
	}
	for y := range down {
		for x := range across {
			rows := gemm.Dense(dst[(y*pieceSide+x)*padded:], inputs, panel.Width, pieceTaps*padded)
			gemm.Move(rows, t.raw(panel, point{0, corner[depth], corner[height] + y, corner[width] + x}, input, inputs))
		}
	}
}
