package layer

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// GridSample reads images (batch, channels, height, width) at the points of a grid (batch, rows,
// columns, 2), giving (batch, channels, rows, columns). A point is (x, y), and -1 and 1 are the
// image's edges or, with AlignCorners, the centres of its outer pixels.
type GridSample struct {
	Nearest      bool // and not bilinear
	AlignCorners bool
	Border       bool // the outer pixels extend outwards, in place of zeros
}

// A tap is a position along one axis that adds to a sample.
type tap struct{ at, inside, weight value }

func (f GridSample) Expand(in []value) value {
	x, grid, c := in[0], in[1], wide(in[0])
	if err := cmp.Or(grid.Err(), checkFloats(x, 0, "")); err != nil {
		return core.Fail(err)
	}
	if x.Rank() != 4 || grid.Rank() != 4 || grid.Size(0) != x.Size(0) || grid.Size(3) != 2 || x.Size(2) == 0 || x.Size(3) == 0 {
		return core.Failf(core.ErrShape, "%v and %v must be images (batch, channels, height, width) that have pixels, and a grid (batch, rows, columns, 2)", x, grid)
	}
	pixels, sample := core.Copy(direct.MoveAxis(x, 1, 3)), fn.Along(core.Iota(x.Size(0)), 0, 3)
	columns := f.taps(c, part(grid, 3, 0, 1), x.Size(3))
	var sum value
	for _, row := range f.taps(c, part(grid, 3, 1, 1), x.Size(2)) {
		for _, column := range columns {
			inside := core.Map(op.And, core.Bool, row.inside, column.inside)
			term := c.Where(inside, core.Gather(pixels, []value{sample, row.at, column.at}), 0)
			if term = c.Mul(term, c.Mul(row.weight, column.weight)); !sum.IsAbsent() {
				term = c.Add(sum, term)
			}
			sum = term
		}
	}
	return core.Cast(direct.MoveAxis(sum, 3, 1), x.DType())
}

// taps returns what a coordinate (batch, rows, columns, 1) reads from an axis of the given size.
func (f GridSample) taps(c fn.Calc, coordinate value, size int) []tap {
	at := c.Mul(c.Add(coordinate, 1), float64(size-1)/2)
	if !f.AlignCorners {
		at = c.Sub(c.Mul(c.Add(coordinate, 1), float64(size)/2), 0.5)
	}
	if at = clamp(c, at, -2, size+1); f.Border { // Far and infinite points read as near ones do.
		at = clamp(c, at, 0, size-1)
	}
	read := func(whole, weight value) tap {
		index := clamp(ints, core.Cast(whole, core.Int64), 0, size-1)
		return tap{respan(index, 3, 4), c.Equal(index, whole), weight}
	}
	if f.Nearest {
		return []tap{read(c.Of(op.Rint, at), core.Full(nil, 1, c.DType))}
	}
	before := c.Of(op.Floor, at)
	share := c.Sub(at, before)
	return []tap{read(before, c.Sub(1, share)), read(c.Add(before, 1), share)}
}

// AffineGrid takes matrices (batch, 2, 3) to the grid of [GridSample] in which each output pixel's
// (x, y, 1) is multiplied by its sample's matrix.
type AffineGrid struct {
	Rows, Columns int
	AlignCorners  bool
}

func (f AffineGrid) Expand(in []value) value {
	theta, c := in[0], wide(in[0])
	switch {
	case !theta.DType().IsFloat():
		return core.Fail(checkFloats(theta, 0, ""))
	case theta.Rank() != 3 || !slices.Equal(theta.Shape()[1:], []int{2, 3}):
		return core.Failf(core.ErrShape, "%v must be matrices of shape (batch, 2, 3)", theta)
	case f.Rows < 1 || f.Columns < 1:
		return core.Failf(core.ErrShape, "a grid of %d rows and %d columns has no points", f.Rows, f.Columns)
	}
	if _, err := core.ByteSize(c.DType, []int{theta.Size(0), f.Rows, f.Columns, 2}); err != nil {
		return core.Fail(err)
	}
	centres := func(count, axis int) value {
		extent := count
		if f.AlignCorners {
			extent = max(count-1, 1)
		}
		return fn.Along(c.Div(ints.Sub(ints.Mul(core.Iota(count), 2), count-1), extent), axis, 4)
	}
	column := func(i int) value { return respan(part(theta, 2, i, 1), 1, 3, 1, 1, 2) }
	grid := c.Add(c.Mul(column(0), centres(f.Columns, 2)), c.Add(c.Mul(column(1), centres(f.Rows, 1)), column(2)))
	return direct.As(grid, theta.DType())
}
