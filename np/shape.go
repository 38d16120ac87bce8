package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
)

// Reshape is numpy.reshape, with [WithOrder] and [WithCopy]: a view if a's strides allow, and otherwise
// a copy. 0 is a size, one -1 is inferred, and [Unknown], which NumPy lacks, keeps the size of a's axis
// at that position.
func Reshape(a Array, shape []int, options ...Option) Array {
	x := a.value()
	if len(options) == 0 {
		return wrap(fn.Direct.Regroup(x, shape))
	}
	axes, err := readingOrder(a, options, []string{"C", "F", "A"}, "copy")
	if err != nil {
		return fail(err)
	}
	if keyword.Get(options, "copy", false) {
		x = arrange.CopyInOrder(x, x.DType(), axes)
	}
	fortran := keyword.Get(options, "order", "") == "F" || len(axes) > 1 && axes[0] != 0
	y := arrange.Reshape(x, shape, fortran)
	if !keyword.Get(options, "copy", true) && y.Len() > 0 && !y.IsSymbolic() && !core.MayShareMemory(x, y) {
		return fail(core.Errorf(core.ErrArgument, "the strides of %v allow no view of shape %v, and copy is false", x, y.Shape()))
	}
	return wrap(y)
}

// readingOrder returns a's axes from the slowest to the fastest, as the option order has them read.
func readingOrder(a Array, options []Option, orders []string, alsoAllowed ...string) ([]int, error) {
	r := keyword.Read(a.Err(), options, append([]string{"order"}, alsoAllowed...)...)
	order := r.Choice("order", orders...)
	if r.Err == nil && a.value().IsSymbolic() && (order == "A" || order == "K") {
		return nil, core.Errorf(core.ErrState, "the order %s follows the memory of %v, which has none while it is traced; use C or F", order, a.value())
	}
	return arrange.Order(a.value(), order), r.Err
}

// Ravel is numpy.ravel, with [WithOrder]: a's elements as a vector, which is a view if they are adjacent.
func Ravel(a Array, options ...Option) Array {
	axes, err := readingOrder(a, options, []string{"C", "F", "A", "K"})
	if err != nil {
		return fail(err)
	}
	x := core.Transpose(a.value(), axes)
	if x.IsRowMajor() || x.IsSymbolic() {
		return wrap(fn.Consumed(x, fn.Direct.Ravel(x)))
	}
	return wrap(fn.Consumed(x, fn.CopyAs(x, []int{x.Len()})))
}

// Transpose is numpy.transpose and permute_dims: a view with the axes reversed, or in the order of [Axes].
func Transpose(a Array, options ...Option) Array {
	if r := keyword.Read(a.Err(), options, "axes"); r.Err != nil {
		return fail(r.Err)
	}
	return wrap(fn.Apply(fn.Transpose{Axes: keyword.GetInts(options, "axes")}, a.value()))
}

// MatrixTranspose is numpy.matrix_transpose: a view with the last two axes exchanged.
func MatrixTranspose(a Array) Array { return SwapAxes(a, -2, -1) }

// SwapAxes is numpy.swapaxes: a view with two axes exchanged.
func SwapAxes(a Array, axis1, axis2 int) Array {
	return wrap(fn.Direct.SwapAxes(a.value(), axis1, axis2))
}

// MoveAxis is numpy.moveaxis: a view with one axis, or several, in new places and the rest in their order.
func MoveAxis[T Ints](a Array, source, destination T) Array {
	return wrap(fn.Direct.MoveAxes(a.value(), intList(source), intList(destination)))
}

// ExpandDims is numpy.expand_dims: a view with an axis of size 1 at one position of the result, or at several.
func ExpandDims[T Ints](a Array, axis T) Array {
	return wrap(fn.Direct.ExpandDims(a.value(), intList(axis)...))
}

// Squeeze is numpy.squeeze: a view without the axes of size 1, or without just those of [Axis].
func Squeeze(a Array, options ...Option) Array {
	if r := keyword.Read(a.Err(), options, "axis"); r.Err != nil {
		return fail(r.Err)
	}
	return wrap(fn.Direct.Squeeze(a.value(), keyword.GetInts(options, "axis")))
}

// AtLeast1D is numpy.atleast_1d of one array: a view in which () becomes (1,).
func AtLeast1D(a Array) Array { return wrap(fn.Direct.AtLeast(a.value(), 1)) }

// AtLeast2D is numpy.atleast_2d of one array: a view in which (n,) becomes (1, n).
func AtLeast2D(a Array) Array { return wrap(fn.Direct.AtLeast(a.value(), 2)) }

// AtLeast3D is numpy.atleast_3d of one array: a view in which (n,) becomes (1, n, 1), and (m, n) becomes (m, n, 1).
func AtLeast3D(a Array) Array { return wrap(arrange.AtLeast3D(fn.Direct, a.value())) }

// Flip is numpy.flip: a view with all axes reversed, or just those of [Axis].
func Flip(a Array, options ...Option) Array {
	if r := keyword.Read(a.Err(), options, "axis"); r.Err != nil {
		return fail(r.Err)
	}
	return wrap(fn.Direct.Flip(a.value(), keyword.GetInts(options, "axis")))
}

// FlipUD is numpy.flipud: a view with the first axis reversed.
func FlipUD(a Array) Array { return Flip(a, Axis(0)) }

// FlipLR is numpy.fliplr: a view with the second axis reversed.
func FlipLR(a Array) Array { return Flip(a, Axis(1)) }

// Rot90 is numpy.rot90: a view turned by a quarter, or by [WithK] of them, from the first axis towards
// the second, or in the plane of [Axes].
func Rot90(a Array, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "k", "axes")
	k := r.Int("k", 1)
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(arrange.Rot90(fn.Direct, a.value(), k, keyword.GetInts(options, "axes")))
}

// BroadcastTo is numpy.broadcast_to: a read-only view. 0 is a size. Beyond NumPy, -1 and [Unknown]
// keep the size of the axis of a that they align with.
func BroadcastTo(a Array, shape []int, options ...Option) Array {
	if r := keyword.Read(a.Err(), options); r.Err != nil {
		return fail(r.Err)
	}
	return wrap(fn.Direct.Stretch(a.value(), shape))
}

// BroadcastArrays is numpy.broadcast_arrays: read-only views of one shape, each with its own dtype.
// If the arrays do not broadcast, every result carries the error.
func BroadcastArrays(arrays ...Array) []Array {
	values, shapes := face.Values(arrays), make([]core.Shape, len(arrays))
	for i, a := range arrays {
		shapes[i] = a.Shape()
	}
	shape, err := core.BroadcastShapes(shapes...)
	if err = cmp.Or(core.FirstError(values...), err); err != nil {
		return failAll(err, len(arrays))
	}
	for i, v := range values {
		values[i] = core.Broadcast(v, shape)
	}
	return wrapAll(values)
}
