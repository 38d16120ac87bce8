package arrange

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// Order returns x's axes from the slowest to the fastest in one of NumPy's orders: C, F, A or K.
func Order(x Value, order string) []int {
	axes, strides := fn.Span(0, x.Rank()), x.Strides()
	switch {
	case order == "F" || order == "A" && !x.IsRowMajor() && InOrder(x, Order(x, "F")):
		slices.Reverse(axes)
	case order == "K" && strides != nil && !x.IsRowMajor():
		// A stretched axis has no place of its own in memory, so it keeps the one that it has.
		placed := slices.DeleteFunc(slices.Clone(axes), func(axis int) bool { return strides[axis] == 0 })
		sorted := slices.Clone(placed)
		slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(max(strides[b], -strides[b]), max(strides[a], -strides[a])) })
		for i, at := range placed {
			axes[at] = sorted[i]
		}
	}
	return axes
}

// InOrder reports whether x's elements are adjacent in memory, with these axes from slowest to fastest.
func InOrder(x Value, axes []int) bool {
	turned := core.Transpose(x, axes)
	defer turned.Release() //nolint:errcheck // The view is ours, and is released once.
	return turned.IsRowMajor()
}

// CopyInOrder returns a copy of x as dtype, laid out with these axes from slowest to fastest.
func CopyInOrder(x Value, dtype core.DType, axes []int) Value {
	if slices.IsSorted(axes) {
		return core.Cast(x, dtype)
	}
	copied := core.Cast(core.Transpose(x, axes), dtype)
	return fn.Consumed(copied, fn.Direct.MoveAxes(copied, fn.Span(0, len(axes)), axes))
}

// Reshape is NumPy's reshape, in which the first index varies fastest if fortran is set.
func Reshape(x Value, shape []int, fortran bool) Value {
	if !fortran {
		return fn.Direct.Regroup(x, shape)
	}
	// A stand-in that holds no data settles the unknown sizes.
	settled := fn.Direct.Regroup(core.Full(x.Shape(), 0, x.DType()), shape)
	if settled.Err() != nil {
		return settled
	}
	shape = settled.Shape()
	slices.Reverse(shape)
	return fn.Apply(fn.Transpose{}, core.Reshape(fn.Apply(fn.Transpose{}, x), shape))
}
