package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// maxPoints is the most points of any tile.
const maxPoints = 36

// A weightTransform evaluates weights at a tile's points, a panel at a time. The packed rows are the
// inputs of each piece of the window in turn, and the panels are those of each point in turn.
type weightTransform struct {
	f        *Filter[float32]
	set      micro.Set[float32]
	points   int
	matrices [][]float32
	steps    []int         // over the taps
	panels   []micro.Panel // of one point
}

func newWeightTransform(f *Filter[float32], set micro.Set[float32], tile micro.Winograd) *weightTransform {
	t := &weightTransform{f, set, tile.Points(), pieceMatrices(tile, f.kernel), make([]int, f.kernel.volume()), groupPanels(set, nil, &f.weight, 0, 0)}
	for tap := range t.steps {
		t.steps[tap] = tap
	}
	return t
}

func (t *weightTransform) depth() int { return len(t.matrices) * t.f.inputs }

// whole returns all the panels.
func (t *weightTransform) whole() gemm.Packed[float32] {
	panels := make([]micro.Panel, 0, t.points*len(t.panels))
	for range t.points {
		panels = groupPanels(t.set, panels, &t.f.weight, 0, 0)
	}
	packed := t.f.newPacked(t.set, panels, t.depth())
	split := walk.SplitUnits(len(t.panels), t.points*packed.Depth*panels[0].Width)
	pool.Run(split.Parts, pool.Func(func(part int) {
		space := workspaces.Get()
		defer workspaces.Put(space)
		for i, end := split.Range(part); i < end; i++ {
			t.fill(&packed, t.panels[i], t.panels[i].Before, &space.weights)
		}
	}))
	return packed
}

// fill writes one panel for each point, with so many of the point's columns before it.
func (t *weightTransform) fill(packed *gemm.Packed[float32], panel micro.Panel, before int, buffer *scratch.Buffer) {
	var rows [maxPoints]micro.Row
	f, taps, padded := t.f, len(t.steps), t.set.Padded(panel.Width)
	p := micro.Product[float32]{Rows: rows[:t.points], Steps: t.steps, Panels: []micro.Panel{{Width: padded}}}
	p.B.Data, p.C.Data = f.gatherTaps(t.set, panel, buffer), packed.Data
	for row := range packed.Depth {
		first := row - row%packed.Chunk
		depth := min(packed.Chunk, packed.Depth-first)
		for point := 0; row == first && point < t.points; point++ {
			rows[point] = micro.Row{A: point * taps, C: point * depth * (packed.Width / t.points)}
		}
		p.A.Data, p.B.At = t.matrices[row/f.inputs], row%f.inputs*taps*padded
		p.C.At = first*packed.Width + before*depth + (row-first)*padded
		t.set.Multiply(&p)
	}
}

// pieceMatrices returns, for each piece of a window, the row-major matrix that takes all its taps to the points.
func pieceMatrices(tile micro.Winograd, kernel point) [][]float32 {
	transform, taps, across := tile.WeightTransform(), kernel.volume(), walk.Pieces(kernel[width], pieceSide)
	if kernel[height] == pieceSide && kernel[width] == pieceSide {
		return [][]float32{transform}
	}
	matrices := make([][]float32, walk.Pieces(kernel[height], pieceSide)*across)
	for i := range matrices {
		matrices[i] = make([]float32, tile.Points()*taps)
	}
	for tap := range taps {
		y, x := tap/kernel[width], tap%kernel[width]
		for point := range tile.Points() {
			matrices[y/pieceSide*across+x/pieceSide][point*taps+tap] = transform[(point*pieceSide+y%pieceSide)*pieceSide+x%pieceSide]
		}
	}
	return matrices
}

// gatherTaps returns a panel's scaled weights, with a padded row for each tap of each input in turn.
func (f *Filter[T]) gatherTaps(set micro.Set[T], panel micro.Panel, buffer *scratch.Buffer) []T {
	taps, padded := f.kernel.volume(), set.Padded(panel.Width)
	data := scratch.Slice[T](buffer, f.inputs*taps*padded)
	if padded != panel.Width {
		clear(data)
	}
	weights := func(tap point) gemm.View[T] {
		return tapMatrix(&f.weight, f.data, panel.Column/f.outputs, tap).Block(0, panel.Column%f.outputs, f.inputs, panel.Width)
	}
	if f.isGapless() {
		all := weights(point{})
		all.Rows, all.RowStride = f.inputs*taps, 1
		gemm.Move(gemm.Dense(data, all.Rows, panel.Width, padded), all)
	} else {
		rest := data
		for tap := range f.kernel.points {
			gemm.Move(gemm.Dense(rest, f.inputs, panel.Width, taps*padded), weights(tap))
			rest = rest[padded:]
		}
	}
	if f.scale != nil {
		gemm.ScaleRows(data, padded, f.scale[panel.Column:][:panel.Width])
	}
	return data
}
