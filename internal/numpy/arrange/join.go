package arrange

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// A Join joins values of one dtype.
type Join func(b *fn.Builder, values []Value) Value

// AtLeast3D is NumPy's atleast_3d: (n,) becomes (1, n, 1), and (m, n) becomes (m, n, 1).
func AtLeast3D(b *fn.Builder, x Value) Value {
	if x.Rank() == 1 || x.Rank() == 2 {
		x = b.ExpandDims(x, -1)
	}
	return b.AtLeast(x, 3)
}

// HStack joins along the second axis, or the first of vectors.
func HStack(b *fn.Builder, values []Value) Value {
	axis := 1
	if len(values) > 0 && values[0].Rank() <= 1 {
		axis = 0
	}
	return joinEach(b, values, axis, 1, func(x Value) Value { return b.AtLeast(x, 1) })
}

// VStack joins along the first axis, with vectors as rows.
func VStack(b *fn.Builder, values []Value) Value {
	return joinEach(b, values, 0, 2, func(x Value) Value { return b.AtLeast(x, 2) })
}

// DStack joins along the third axis.
func DStack(b *fn.Builder, values []Value) Value {
	return joinEach(b, values, 2, 3, func(x Value) Value { return AtLeast3D(b, x) })
}

// ColumnStack joins along the second axis, with vectors as columns.
func ColumnStack(b *fn.Builder, values []Value) Value {
	return joinEach(b, values, 1, 2, func(x Value) Value { return b.ExpandDims(b.AtLeast(x, 1), 1) })
}

// ConcatFlat joins all the elements in one vector.
func ConcatFlat(b *fn.Builder, values []Value) Value {
	return joinEach(b, values, 0, core.MaxRank+1, b.Ravel)
}

// joinEach joins values along an axis, having reshaped those with fewer than rank axes.
func joinEach(b *fn.Builder, values []Value, axis, rank int, reshape func(Value) Value) Value {
	parts := make([]Value, len(values))
	for i, x := range values {
		if parts[i] = x; x.Rank() < rank {
			parts[i] = reshape(x)
		}
	}
	return b.Apply(fn.Concat{Axis: axis}, parts...)
}
