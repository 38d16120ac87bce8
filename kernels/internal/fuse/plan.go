// Package fuse evaluates elementwise expressions in one pass over memory.
//
// A plan cuts the arrays into tiles that fit in the first-level cache, and runs the expression's
// loops on one tile after another. Loops see only adjacent elements of one type: an operand that
// lies otherwise is first copied to a buffer. What stays the same from tile to tile, such as a scalar
// or the repeated row of a per-channel operand, is laid out once.
package fuse

import (
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/simd"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

const (
	tileBytes = 4096 // of each value
	wideRow   = 64   // elements from which a call of each loop for each row beats closing the gaps between rows
	smallTile = 128  // elements under which the cost of starting a tile shows
	crossRows = 32   // in a tile that reads across a source's rows: whole cache lines of it
	crossCols = 128
)

// Plan is an expression laid out for fixed layouts. Once built it is safe for concurrent use.
type Plan struct {
	program
	prologue, body []instruction // those with steady results, and the others
	links          []simd.Link   // of all the body's chains
	formulas       int           // how many of those chains have a loop of their own

	starts             []int // the bytes from each operand's data to its first element
	outer              walk.Grid
	rows, cols         walk.Axis
	tileRows, tileCols int
	rowTiles, colTiles int
	tiles              int
	byRows             bool // loops run on each row of a tile, not on the whole
	sweeps             bool // along a line of tiles, operands only have to be pointed further on
	seamless           bool // and the body is one formula, which can take the whole line
	memory             int

	steps, free []int // reused while building
}

// Build plans steps over operands, of which the first is the destination. It keeps neither,
// and allocates nothing if p has held as large a plan before.
func (p *Plan) Build(steps []op.Step, operands []*strided.Layout) {
	p.tiles = 0
	if operands[0].Len() == 0 {
		return
	}
	p.compile(steps, operands)
	p.arrange(operands)
	p.chooseTile()
	p.placeOperands()
	p.schedule()
	p.formChains()
	p.seamless = p.isSeamless()
}

// arrange orders the axes as the destination lies.
func (p *Plan) arrange(operands []*strided.Layout) {
	p.starts = p.starts[:0]
	for _, l := range operands {
		p.starts = append(p.starts, l.Offset*l.Type.Size())
	}
	shape := operands[0].Shape
	p.outer.Reset(len(operands))
	for axis, size := range shape {
		p.steps = p.steps[:0]
		for _, l := range operands {
			step := 0
			if own := axis - len(shape) + len(l.Shape); own >= 0 && l.Shape[own] != 1 {
				step = walk.Step(l, own)
			}
			p.steps = append(p.steps, step)
		}
		p.outer.Add(size, p.steps...)
	}
	p.outer.Sort(0)
	p.outer.Merge()
	p.cols = p.outer.Pop()
}

func (p *Plan) chooseTile() {
	area := tileBytes / p.widest()
	if crossing := p.crossingAxis(); crossing >= 0 {
		p.rows = p.outer.Take(crossing)
		if p.cols.Size >= wideRow || p.isCopy {
			area = crossRows * crossCols
		}
		p.tileCols = min(p.cols.Size, area/min(p.rows.Size, crossRows))
	} else {
		p.rows = p.outer.Take(p.rowAxis())
		p.tileCols = min(p.cols.Size, area)
	}
	if p.tileCols < p.cols.Size && p.cols.Size < 2*p.tileCols {
		p.tileCols = p.cols.Size
	}
	p.tileRows = min(p.rows.Size, max(area/p.tileCols, 1))
	p.rowTiles, p.colTiles = walk.Pieces(p.rows.Size, p.tileRows), walk.Pieces(p.cols.Size, p.tileCols)
	p.tiles = p.outer.Len() * p.rowTiles * p.colTiles
}

func (p *Plan) widest() int {
	size := 1
	for i := range p.values {
		size = max(size, p.values[i].typ.Size())
	}
	return size
}

// crossingAxis returns the axis along which a source lies, if that is not the destination's, or else -1.
func (p *Plan) crossingAxis() int {
	for operand := 1; operand < len(p.starts); operand++ {
		best, least := -1, walk.Abs(p.cols.Steps[operand])
		for i, axis := range p.outer.Axes {
			if step := walk.Abs(axis.Steps[operand]); step != 0 && step < least {
				best, least = i, step
			}
		}
		if best >= 0 {
			return best
		}
	}
	return -1
}

// rowAxis returns the innermost axis left, or a longer one if tiles would be tiny.
func (p *Plan) rowAxis() int {
	axes := p.outer.Axes
	best := len(axes) - 1
	for i := best - 1; i >= 0 && axes[best].Size*p.cols.Size < smallTile; i-- {
		if axes[i].Size > axes[best].Size {
			best = i
		}
	}
	return best
}

// placeOperands decides which operands need a buffer, and how often it must be filled.
func (p *Plan) placeOperands() {
	p.byRows = false
	for i := range p.starts {
		size, rowStep := p.values[i].typ.Size(), p.rows.Steps[i]
		if p.tileRows > 1 && p.tileCols >= wideRow && p.cols.Steps[i] == size && rowStep != 0 && rowStep != p.tileCols*size {
			p.byRows = true
		}
	}
	p.sweeps = !p.byRows && !p.isCopy && (p.colTiles == 1 || p.tileRows == 1)
	for i := range p.starts {
		v, rowStep, colStep := &p.values[i], p.rows.Steps[i], p.cols.Steps[i]
		size := v.typ.Size()
		v.direct = (colStep == size || p.cols.Size == 1) && (p.byRows || p.tileRows == 1 || rowStep == p.tileCols*size)
		switch {
		case i == 0:
		case p.byRows:
			v.steady = rowStep == 0 && colStep == 0
		case p.colTiles > 1:
			v.steady = colStep == 0
		default:
			v.steady = rowStep == 0 && p.rowTiles > 1
		}
		if v.direct {
			v.rowStep = rowStep
		} else if !v.steady {
			v.rowStep = p.tileCols * size
		}
		p.sweeps = p.sweeps && (v.direct || v.steady)
	}
}

// schedule moves what is steady out of the body, and gives out buffers. Those of the body's
// intermediate results are reused, to keep a long expression in the cache.
func (p *Plan) schedule() {
	p.prologue, p.body, p.free, p.memory = p.prologue[:0], p.body[:0], p.free[:0], 0
	if p.isCopy {
		return
	}
	// The extra line keeps buffers from falling on the same sets of the cache.
	bufferBytes := (walk.Pieces(p.tileRows*p.tileCols*p.widest(), scratch.Line) + 1) * scratch.Line
	reserve := func() int {
		p.memory += bufferBytes
		return p.memory - bufferBytes
	}
	for i := range p.starts {
		if v := &p.values[i]; !v.direct {
			v.buffer = reserve()
		}
	}
	for i, in := range p.code {
		out := &p.values[in.out]
		if in.out != 0 && p.allSteady(in.args) {
			out.steady, out.buffer = true, reserve()
			p.prologue = append(p.prologue, in)
			continue
		}
		p.body = append(p.body, in)
		if last := len(p.free) - 1; in.out != 0 && last >= 0 {
			out.buffer, p.free = p.free[last], p.free[:last]
		} else if in.out != 0 {
			out.buffer = reserve()
		}
		for _, arg := range in.args {
			if v := &p.values[arg]; arg >= len(p.starts) && !v.steady && v.lastUse == i {
				p.free, v.lastUse = append(p.free, v.buffer), -1
			}
		}
	}
}

func (p *Plan) allSteady(args [3]int) bool {
	for _, arg := range args {
		if arg != 0 && !p.values[arg].steady {
			return false
		}
	}
	return true
}
