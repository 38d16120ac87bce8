package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
)

func errNilFunction() error { return core.Errorf(core.ErrArgument, "the function is nil") }

// ApplyAlongAxis is numpy.apply_along_axis: a, with each vector along an axis replaced by f of it. All
// results take the shape and dtype of the first.
func ApplyAlongAxis(f func(Array) Array, axis int, a Array) Array {
	axis, err := fn.Axis(a.value(), axis)
	if err != nil {
		return fail(err)
	}
	outer := slices.Delete(a.Shape(), axis, axis+1)
	switch err := arrange.CheckCount(outer.Len()); {
	case err != nil:
		return fail(err)
	case f == nil:
		return fail(errNilFunction())
	case outer.Len() == 0:
		return fail(core.Errorf(core.ErrShape, "%v has no vectors along axis %d, so nothing tells the result's shape", a.value(), axis))
	}
	vectors := Reshape(MoveAxis(a, axis, -1), []int{outer.Len(), a.Shape()[axis]})
	results := make([]core.Value, 0, outer.Len())
	for i, vector := range vectors.Rows() {
		y := f(vector).value()
		if i > 0 {
			y = fn.Assigned(fn.Direct.As(y, results[0].DType()), results[0].Shape())
		}
		if y.Err() != nil {
			return wrap(y)
		}
		results = append(results, core.Copy(y)) // The function may reuse what it returns.
	}
	inner := results[0].Shape()
	stacked := core.Reshape(fn.Direct.Stack(results, 0), slices.Concat(outer, inner))
	return wrap(fn.Direct.MoveAxes(stacked, fn.Span(len(outer), len(outer)+len(inner)), fn.Span(axis, axis+len(inner))))
}

// ApplyOverAxes is numpy.apply_over_axes: f of a along one axis after another. If f drops the axis, it
// is put back with size 1.
func ApplyOverAxes[T Ints](f func(a Array, axis int) Array, a Array, axes T) Array {
	if f == nil {
		return fail(cmp.Or(a.Err(), errNilFunction()))
	}
	a = AsArray(a)
	for _, axis := range intList(axes) {
		axis, err := fn.Axis(a.value(), axis)
		if err != nil {
			return fail(err)
		}
		y := f(a, axis)
		if y.NDim() == a.NDim()-1 {
			y = ExpandDims(y, axis)
		}
		if y.Err() == nil && y.NDim() != a.NDim() {
			return fail(core.Errorf(core.ErrShape, "the function made %v of %v; it must keep all axes, or drop just one", y.value(), a.value()))
		}
		a = y
	}
	return a
}

// Piecewise is numpy.piecewise: an array like x that holds, where each condition is true, its piece. A
// piece is a number, an array, or a func(Array) Array that gets those elements of x; an []any holds a
// mixture. Later conditions win, and one more piece is for where none holds; without it that is zero.
// Only with numbers for pieces can the conditions be traced.
func Piecewise[T any](x Array, conditions []Array, pieces []T) Array {
	masks := make([]Array, len(conditions), len(conditions)+1)
	for i, condition := range conditions {
		if masks[i] = AsType(condition, Bool); masks[i].Err() != nil {
			return fail(cmp.Or(x.Err(), masks[i].Err()))
		}
	}
	if len(masks) > 1 && masks[0].NDim() == 0 && x.NDim() > 0 { // The list is itself the one condition.
		masks = []Array{Stack(masks)}
	}
	if len(pieces) == len(masks)+1 {
		otherwise := Ones(x.Shape(), As(Bool))
		for _, mask := range masks {
			otherwise = Updated(otherwise, false, By(mask))
		}
		masks = append(masks, otherwise)
	}
	if x.Err() == nil && len(pieces) != len(masks) {
		return fail(core.Errorf(core.ErrArgument, "%d conditions take as many pieces or one more, not %d", len(masks), len(pieces)))
	}
	y := ZerosLike(x)
	for i, piece := range pieces {
		if y.Err() != nil {
			break
		}
		y = withPiece(y, x, masks[i], piece)
	}
	return y
}

func withPiece(y, x, mask Array, piece any) Array {
	f, isFunction := piece.(func(Array) Array)
	if !isFunction {
		return Updated(y, AsArray(piece, As(x.DType())), By(mask))
	}
	switch chosen := x.At(By(mask)); {
	case chosen.Err() != nil:
		return chosen
	case f == nil:
		return fail(errNilFunction())
	case chosen.Size() > 0:
		return Updated(y, f(chosen), By(mask))
	}
	return y
}
