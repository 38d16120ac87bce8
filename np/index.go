package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/numpy/index"
)

// Index is one of the things between Python's square brackets. [I], [Whole], [Span], [Slice], [NewAxis],
// [Ellipsis] and [By] make one, for [Array.At], [Set] and [Updated].
type Index = index.Item

// Open is a bound that is left out of a [Slice] or [Span].
const Open = index.Open

// I is the integer index i, counted from the end if negative.
func I(i int) Index { return index.Integer(i) }

// Whole is ":".
func Whole() Index { return Index{} }

// Span is start:stop.
func Span(start, stop int) Index { return index.Slice(start, stop, 1) }

// Slice is start:stop:step, so Slice(Open, Open, -1) reverses an axis.
func Slice(start, stop, step int) Index { return index.Slice(start, stop, step) }

// NewAxis is None: a new axis of size 1.
func NewAxis() Index { return index.NewAxis() }

// Ellipsis is "...": as many whole axes as the other indices leave.
func Ellipsis() Index { return index.Ellipsis() }

// By indexes with an integer array or a bool mask.
func By(a Array) Index { return index.Array(a.value()) }

// At is a[indices]: a view, or a copy if any index is an array. All-integer indices give a 0-d view.
func (a Array) At(indices ...Index) Array { return wrap(index.Get(a.value(), indices)) }

// Set is a[indices] = value. The value broadcasts, and is converted to a's dtype.
func Set[T Operand](a Array, value T, indices ...Index) error {
	if err := a.Err(); err != nil {
		return err
	}
	return index.Set(a.value(), indices, assigned(value, a.DType()))
}

// Updated returns a copy of a as [Set] would leave it. NumPy has no such function: unlike a write, it
// can be differentiated and traced.
func Updated[T Operand](a Array, value T, indices ...Index) Array {
	if a.Err() != nil {
		return a
	}
	return wrap(index.Updated(a.value(), indices, assigned(value, a.DType())))
}

// assigned returns what is to be stored as dtype: an array as it is, and a number if it fits.
func assigned[T Operand](value T, dtype DType) core.Value {
	o := operand(value)
	if err := arrange.CheckAssignable(o, dtype); err != nil {
		return core.Fail(err)
	}
	return o.For(dtype)
}

func checkMask(mask core.Value) error {
	if mask.Err() == nil && mask.DType() != Bool {
		return core.Errorf(core.ErrDType, "the condition %v must be bool", mask)
	}
	return mask.Err()
}

// NonZero is numpy.nonzero: for each axis, the int64 coordinates of the elements that are not zero.
// Like [FlatNonZero] and [ArgWhere], it cannot be traced.
func NonZero(a Array) []Array {
	coordinates, err := fn.NonZero(a.value())
	if err == nil && a.NDim() == 0 {
		err = core.Errorf(core.ErrShape, "%v has no axes to give coordinates along; use AtLeast1D", a.value())
	}
	if err != nil {
		return failAll(err, max(a.NDim(), 1))
	}
	return wrapAll(coordinates)
}

// FlatNonZero is numpy.flatnonzero: the int64 row-major positions of the elements that are not zero.
func FlatNonZero(a Array) Array { return wrap(core.NonZero(a.value())) }

// ArgWhere is numpy.argwhere: a row of int64 coordinates for each element that is not zero.
func ArgWhere(a Array) Array { return wrap(fn.Apply(fn.ArgWhere{}, a.value())) }

// Ix is numpy.ix_: vectors of positions or masks, each shaped along an axis of its own, so that
// together they index all their combinations.
func Ix(vectors ...Array) []Array {
	lines := make([]core.Value, len(vectors))
	for axis, v := range vectors {
		switch {
		case v.Err() == nil && v.NDim() != 1:
			v = fail(core.Errorf(core.ErrShape, "%v must be a vector", v.value()))
		case v.DType() == Bool:
			v = FlatNonZero(v)
		}
		lines[axis] = alongOnly(v, axis, len(vectors)).value()
	}
	return wrapAll(lines)
}

// WithModes is mode= of [RavelMultiIndex] with a tuple: one mode for each axis.
func WithModes(modes ...string) Option { return keyword.Value("modes", slices.Clone(modes)) }

// RavelMultiIndex is numpy.ravel_multi_index, with [WithOrder], and [WithMode] or [WithModes] of "raise",
// "wrap" and "clip": the int64 positions, in an array of shape dims, of coordinates that broadcast together.
func RavelMultiIndex(coordinates []Array, dims []int, options ...Option) Array {
	values, dims := face.Values(coordinates), slices.Clone(dims)
	r := keyword.Read(core.FirstError(values...), options, "mode", "modes", "order")
	fortran := r.Choice("order", "C", "F") == "F"
	modes := keyword.Get(options, "modes", slices.Repeat([]string{keyword.Get(options, "mode", "raise")}, len(dims)))
	if err := cmp.Or(r.Err, core.Full(dims, false, Bool).Err()); err != nil {
		return fail(err)
	}
	if len(values) != len(dims) || len(modes) != len(dims) || len(dims) == 0 {
		return fail(core.Errorf(core.ErrShape, "shape %v takes one array of coordinates and one mode for each axis, not %d and %d", core.Shape(dims), len(values), len(modes)))
	}
	for axis, x := range values {
		mode, err := outOfRange(modes[axis], fn.Refuse)
		if err != nil {
			return fail(err)
		}
		if dims[axis] == 0 {
			mode = fn.Refuse
		}
		values[axis] = fn.Direct.Confine(arrange.Integers(x, Int64), fn.Literal(dims[axis]), mode)
	}
	if fortran {
		slices.Reverse(values)
		slices.Reverse(dims)
	}
	return wrap(arrange.RavelIndex(fn.Direct, values, dims))
}

// UnravelIndex is numpy.unravel_index, with [WithOrder]: for each axis of a shape, the int64 coordinates
// of positions in it.
func UnravelIndex[T Positions](positions T, shape []int, options ...Option) []Array {
	x := arrange.Integers(positionsOf(positions), Int64)
	r := keyword.Read(cmp.Or(x.Err(), core.Full(shape, false, Bool).Err()), options, "order")
	fortran := r.Choice("order", "C", "F") == "F"
	if r.Err == nil && len(shape) == 0 && x.Rank() > 0 {
		r.Err = core.Errorf(core.ErrShape, "a shape with no axes takes one position, not %v", x)
	}
	if r.Err == nil {
		x = fn.Within(x, 0, core.Shape(shape).Len())
	}
	if err := cmp.Or(r.Err, x.Err()); err != nil {
		return failAll(err, max(len(shape), 1))
	}
	if !fortran {
		return wrapAll(fn.Direct.Coordinates(x, shape))
	}
	shape = slices.Clone(shape)
	slices.Reverse(shape)
	coordinates := fn.Direct.Coordinates(x, shape)
	slices.Reverse(coordinates)
	return wrapAll(coordinates)
}
