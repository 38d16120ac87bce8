package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/promote"
)

// Concat is numpy.concat and concatenate, with [As] and [WithCasting]: a copy of arrays, joined along the
// first axis or [Axis], in their common dtype. [AxisNone] joins all elements in one vector.
func Concat(arrays []Array, options ...Option) Array {
	if keyword.IsNone(options, "axis") {
		return joinArrays(arrays, arrange.ConcatFlat, options, "axis")
	}
	return joinAlong(arrays, options, func(b *fn.Builder, values []core.Value, axis int) core.Value {
		return b.Apply(fn.Concat{Axis: axis}, values...)
	})
}

// Stack is numpy.stack, with the options of [Concat]: arrays of one shape, joined along a new axis.
func Stack(arrays []Array, options ...Option) Array {
	return joinAlong(arrays, options, (*fn.Builder).Stack)
}

// HStack is numpy.hstack, with [As] and [WithCasting]: it joins along the second axis, or the first of vectors.
func HStack(arrays []Array, options ...Option) Array {
	return joinArrays(arrays, arrange.HStack, options)
}

// VStack is numpy.vstack, with [As] and [WithCasting]: it joins along the first axis, with vectors as rows.
func VStack(arrays []Array, options ...Option) Array {
	return joinArrays(arrays, arrange.VStack, options)
}

// DStack is numpy.dstack: it joins along the third axis, after [AtLeast3D].
func DStack(arrays []Array) Array { return joinArrays(arrays, arrange.DStack, nil) }

// ColumnStack is numpy.column_stack: it joins along the second axis, with vectors as columns.
func ColumnStack(arrays []Array) Array { return joinArrays(arrays, arrange.ColumnStack, nil) }

// Block is numpy.block: one array from nested slices of arrays and numbers, such as a [][]Array. The
// innermost slices are joined along the last axis, the next along the one before it, and so on.
func Block(nested any) Array { return wrap(arrange.Block(nested, unwrapArray)) }

// Append is numpy.append: [Concat] of a and values, as vectors unless [Axis] is given.
func Append[T Operand](a Array, values T, options ...Option) Array {
	if r := keyword.Read(a.Err(), options, "axis"); r.Err != nil {
		return fail(r.Err)
	}
	return Concat([]Array{a, wrap(operand(values).Value())}, append([]Option{AxisNone()}, options...)...)
}

func joinAlong(arrays []Array, options []Option, join func(*fn.Builder, []core.Value, int) core.Value) Array {
	return joinArrays(arrays, func(b *fn.Builder, values []core.Value) core.Value {
		axis, err := keyword.GetInt(options, "axis", 0)
		if err != nil {
			return core.Fail(err)
		}
		return join(b, values, axis)
	}, options, "axis")
}

func joinArrays(arrays []Array, join arrange.Join, options []Option, alsoAllowed ...string) Array {
	operands, values := make([]promote.Operand, len(arrays)), make([]core.Value, len(arrays))
	for i, a := range arrays {
		operands[i] = operand(a)
	}
	dtype, err := promote.Result(operands...)
	dtype = dtypeOption(options, dtype)
	r := keyword.Read(err, options, append([]string{"dtype", "casting"}, alsoAllowed...)...)
	if err := cmp.Or(r.Err, checkCast(options, promote.SameKindCasting, dtype, operands...)); err != nil {
		return fail(err)
	}
	for i, a := range arrays {
		values[i] = fn.Direct.As(a.value(), dtype)
	}
	return wrap(join(fn.Direct, values))
}

// Split is numpy.split: views of a along the first axis or [Axis]. An int is a number of equal parts,
// and a []int the positions at which to cut. On an error, each part carries it.
func Split[T Ints](a Array, sectionsOrIndices T, options ...Option) []Array {
	return splitArray(a, sectionsOrIndices, options, arrange.SplitEvenly)
}

// ArraySplit is numpy.array_split: [Split], but the first parts are longer by one if they cannot all be equal.
func ArraySplit[T Ints](a Array, sectionsOrIndices T, options ...Option) []Array {
	return splitArray(a, sectionsOrIndices, options, arrange.SplitInto)
}

// HSplit is numpy.hsplit: [Split] along the second axis, or the first of a vector.
func HSplit[T Ints](a Array, sectionsOrIndices T) []Array {
	return Split(a, sectionsOrIndices, Axis(min(a.NDim()-1, 1)))
}

// VSplit is numpy.vsplit: [Split] along the first of at least two axes.
func VSplit[T Ints](a Array, sectionsOrIndices T) []Array {
	if a.NDim() == 1 {
		a = fail(core.Errorf(core.ErrShape, "%v has no rows: that takes two axes; use Split", a.value()))
	}
	return Split(a, sectionsOrIndices)
}

// DSplit is numpy.dsplit: [Split] along the third axis.
func DSplit[T Ints](a Array, sectionsOrIndices T) []Array {
	return Split(a, sectionsOrIndices, Axis(2))
}

type splitter func(b *fn.Builder, x core.Value, axis, sections int) ([]core.Value, error)

func splitArray[T Ints](a Array, sectionsOrIndices T, options []Option, bySections splitter) []Array {
	r := keyword.Read(a.Err(), options, "axis")
	axis, indices := r.Int("axis", 0), intList(sectionsOrIndices)
	count, isCount := any(sectionsOrIndices).(int)
	var parts []core.Value
	switch {
	case r.Err != nil:
	case isCount:
		parts, r.Err = bySections(fn.Direct, a.value(), axis, count)
	default:
		parts, r.Err = arrange.SplitAt(fn.Direct, a.value(), axis, indices)
	}
	switch {
	case r.Err == nil:
		return wrapAll(parts)
	case !isCount:
		count = len(indices) + 1
	case count < 1 || arrange.CheckCount(count) != nil:
		count = 1
	}
	return failAll(r.Err, count)
}

// Unstack is numpy.unstack: the views at each position of the first axis or [Axis]. On an error it
// returns one array, which carries it.
func Unstack(a Array, options ...Option) []Array {
	r := keyword.Read(a.Err(), options, "axis")
	axis, err := fn.Axis(a.value(), r.Int("axis", 0))
	if err = cmp.Or(r.Err, err, arrange.CheckCount(a.value().Size(axis))); err != nil {
		return failAll(err, 1)
	}
	return wrapAll(fn.Direct.Unstack(a.value(), axis))
}
