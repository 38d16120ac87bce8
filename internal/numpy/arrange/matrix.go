package arrange

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// Band compares, for each element of a matrix, the diagonal that it is on with k: op.Equal gives
// NumPy's eye, and op.LessEqual its tri. The result is bool.
func Band(b *fn.Builder, compare op.Code, rows, columns fn.Size, k int) Value {
	if _, err := core.ByteSize(core.Bool, []int{rows.N, columns.N}); err != nil {
		return core.Fail(err)
	}
	if rows.N == 0 || columns.N == 0 {
		return b.Full([]fn.Size{rows, columns}, 0, core.Bool)
	}
	const beyond = int(^uint(0) >> 2) // any matrix's diagonals, and yet safe to add to
	c, row := b.In(core.Int64), b.ExpandDims(b.Apply(fn.Iota{Count: rows}), 1)
	if k != 0 {
		row = c.Add(row, min(max(k, -beyond), beyond))
	}
	return c.Of(compare, b.Apply(fn.Iota{Count: columns}), row)
}

// Triangle zeroes the elements of matrices above diagonal k, or below it if upper is set. A vector
// stands for the square matrix that has it in every row.
func Triangle(b *fn.Builder, x Value, k int, upper bool) Value {
	if x.Rank() == 0 {
		return core.Failf(core.ErrShape, "%v has no triangle: that takes at least one axis", x)
	}
	c, sizes := b.In(x.DType()), b.Shape(x)
	rows, columns := sizes[max(len(sizes)-2, 0)], sizes[len(sizes)-1]
	if upper {
		return c.Where(Band(b, op.Less, rows, columns, k), 0, x)
	}
	return c.Where(Band(b, op.LessEqual, rows, columns, k), x, 0)
}

// Diag is NumPy's diag: a matrix for a vector, and the view of a diagonal for a matrix.
func Diag(b *fn.Builder, x Value, k int) Value {
	switch x.Rank() {
	case 1:
		return b.DiagonalMatrix(x, k)
	case 2:
		return b.Apply(fn.Diagonal{Offset: k, Axis2: 1}, x)
	}
	return core.Failf(core.ErrShape, "%v must be a vector or a matrix", x)
}

// CheckCube refuses an array that has no main diagonal through all of its axes.
func CheckCube(x Value) error {
	if shape := x.Shape(); x.Err() == nil && (len(shape) < 2 || slices.Min(shape) != slices.Max(shape)) {
		return core.Errorf(core.ErrShape, "%v must have two axes or more, all of one size", x)
	}
	return x.Err()
}

// Grid returns, for each axis of a shape, the int64 positions along it, shaped to broadcast.
func Grid(b *fn.Builder, shape []fn.Size) []Value {
	lines := make([]Value, len(shape))
	for axis, size := range shape {
		lines[axis] = b.ExpandDims(b.Apply(fn.Iota{Count: size}), fn.OtherAxes(len(shape), axis)...)
	}
	return lines
}

// DenseGrid returns each element's position along some axes of a shape, stacked along a new axis.
func DenseGrid(b *fn.Builder, shape []fn.Size, axes []int, stackAxis int, dtype core.DType) Value {
	if _, err := core.ByteSize(dtype, append(fn.Ints(shape), len(axes))); err != nil {
		return core.Fail(err)
	}
	if len(axes) == 0 {
		at := (stackAxis + len(shape) + 1) % (len(shape) + 1)
		return b.Cast(b.Full(slices.Insert(slices.Clone(shape), at, fn.Literal(0)), 0, dtype), dtype)
	}
	lines, planes := Grid(b, shape), make([]Value, len(axes))
	for i, axis := range axes {
		planes[i] = b.BroadcastTo(b.As(lines[axis], dtype), shape)
	}
	return b.Stack(planes, stackAxis)
}

// Vander returns the n powers of each element of the vector x, from the zeroth up.
func Vander(x Value, n int, dtype core.DType) Value {
	first := min(n, 1)
	ones := core.Full([]int{x.Len(), first}, 1, dtype)
	rest := core.Broadcast(fn.Direct.ExpandDims(x, 1), []int{x.Len(), n - first})
	return core.Concat([]Value{ones, core.Scan(op.Prod, rest, 1, dtype)}, 1)
}
