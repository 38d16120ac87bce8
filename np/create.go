package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/promote"
)

// WithShape is shape=.
func WithShape(shape ...int) Option { return keyword.Ints("shape", shape...) }

// WithNDMin is ndmin=: the fewest axes that the result has.
func WithNDMin(axes int) Option { return keyword.Ints("ndmin", axes) }

// FromSlice returns a one-dimensional copy of data. A []int becomes int64. See also [ArrayOf] and [Borrow].
func FromSlice[T core.Element](data []T) Array { return wrap(core.FromSlice(data, []int{len(data)})) }

// ArrayOf is numpy.array, with [As], [WithCopy], [WithOrder] and [WithNDMin]: a copy of an [Array], of
// a Go number, or of slices and arrays of those, nested to any depth, such as a [][]float32 or an []any.
// A number counts with its Go type, and one that does not fit an integer dtype is an error.
func ArrayOf(object any, options ...Option) Array {
	r := keyword.Read(nil, options, "dtype", "copy", "order", "ndmin")
	rank := r.Int("ndmin", 0)
	if r.Err != nil {
		return fail(r.Err)
	}
	x := convert(object, append([]Option{WithCopy(true)}, options...))
	return wrap(fn.Consumed(x, fn.Direct.AtLeast(x, rank)))
}

// AsArray is numpy.asarray: [ArrayOf], but a view of an [Array] that already has the dtype and order asked for.
func AsArray(object any, options ...Option) Array {
	if err := keyword.Check(options, "dtype", "copy", "order"); err != nil {
		return fail(err)
	}
	return wrap(convert(object, options))
}

// AsContiguousArray is numpy.ascontiguousarray, with [As]: [AsArray] in row-major order, with at least one axis.
func AsContiguousArray(object any, options ...Option) Array {
	if err := keyword.Check(options, "dtype"); err != nil {
		return fail(err)
	}
	x := convert(object, append([]Option{WithOrder("C")}, options...))
	return wrap(fn.Consumed(x, fn.Direct.AtLeast(x, 1)))
}

func unwrapArray(item any) (core.Value, bool) {
	a, ok := item.(Array)
	return a.value(), ok
}

// convert returns a new handle on object as an array.
func convert(object any, options []Option) core.Value {
	x, isArray := unwrapArray(object)
	always, never := keyword.Get(options, "copy", false), !keyword.Get(options, "copy", true)
	if !isArray {
		x, always = arrange.FromNested(object, dtypeOption(options, 0), unwrapArray), false
	}
	r := keyword.Read(x.Err(), options, "dtype", "copy", "order", "ndmin", "casting")
	order, dtype := r.Choice("order", "C", "F", "A", "K"), dtypeOption(options, x.DType())
	if r.Err != nil {
		return core.Fail(r.Err)
	}
	axes, anyOrder := arrange.Order(x, order), !keyword.Has(options, "order") || order == "A" || order == "K"
	fits := dtype == x.DType() && (anyOrder || x.IsSymbolic() || arrange.InOrder(x, axes))
	switch {
	case never && (!fits || !isArray):
		return core.Failf(core.ErrArgument, "making %v an array of %v in this order takes a copy, and copy is false", x, dtype)
	case always || !fits:
		return arrange.CopyInOrder(x, dtype, axes)
	case isArray:
		return fn.Alias(x)
	}
	return x
}

// Copy is numpy.copy. It is row-major unless [WithOrder] says otherwise.
func Copy(a Array, options ...Option) Array {
	if err := keyword.Check(options, "order"); err != nil {
		return fail(cmp.Or(a.Err(), err))
	}
	return ArrayOf(a, options...)
}

// AsType is numpy.astype, with [WithCasting] and [WithOrder]: a copy of a as dtype. Floats truncate to
// integers, and integers wrap. With WithCopy(false) it is a view if a has that dtype already.
func AsType(a Array, dtype DType, options ...Option) Array {
	if len(options) == 0 {
		return wrap(core.Cast(a.value(), dtype))
	}
	err := cmp.Or(a.Err(), keyword.Check(options, "copy", "casting", "order"), checkCast(options, promote.UnsafeCasting, dtype, operand(a)))
	if err != nil {
		return fail(err)
	}
	var how [3]Option
	if how[0] = As(dtype); keyword.Has(options, "order") {
		how[1] = WithOrder(keyword.Get(options, "order", ""))
	}
	if keyword.Get(options, "copy", true) {
		how[2] = WithCopy(true)
	}
	return wrap(convert(a, how[:]))
}

// checkCast refuses operands that the option casting, or else the rule, does not let become dtype.
func checkCast(options []Option, rule promote.Casting, dtype DType, operands ...promote.Operand) error {
	rule, err := promote.ParseCasting(keyword.Get(options, "casting", string(rule)))
	for _, o := range operands {
		if err == nil {
			err = cmp.Or(o.Err(), rule.Check(o, dtype))
		}
	}
	return err
}

// Zeros is numpy.zeros, with [WithOrder]: float64 unless [As] says otherwise.
func Zeros(shape []int, options ...Option) Array { return Full(shape, 0.0, options...) }

// Ones is numpy.ones, like [Zeros].
func Ones(shape []int, options ...Option) Array { return Full(shape, 1.0, options...) }

// Empty is numpy.empty. Unlike NumPy's it is [Zeros], so that it never shows what the memory held before.
func Empty(shape []int, options ...Option) Array { return Zeros(shape, options...) }

// Full is numpy.full, with [WithOrder]. Fill broadcasts, and gives its dtype unless [As] says otherwise.
func Full[T Operand](shape []int, fill T, options ...Option) Array {
	o := operand(fill)
	r := keyword.Read(o.Err(), options, "dtype", "order")
	order, dtype := r.Choice("order", "C", "F"), dtypeOption(options, o.Value().DType())
	if r.Err != nil {
		return fail(r.Err)
	}
	x := fn.Assigned(o.For(dtype), shape)
	return wrap(arrange.CopyInOrder(x, dtype, arrange.Order(x, order)))
}

// FullLike is numpy.full_like: [Full] with a's shape and dtype, unless [WithShape] or [As] says
// otherwise. It is row-major unless [WithOrder] says otherwise, and a's elements are never read.
func FullLike[T Operand](a Array, fill T, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "dtype", "order", "shape")
	order, dtype, shape := r.Choice("order", "C", "F", "A", "K"), dtypeOption(options, a.DType()), a.Shape()
	if r.Err != nil {
		return fail(r.Err)
	}
	if keyword.Has(options, "shape") {
		shape = keyword.GetInts(options, "shape")
	}
	x, model := fn.Assigned(operand(fill).For(dtype), shape), a.value()
	if len(shape) != a.NDim() {
		model = x
	}
	return wrap(arrange.CopyInOrder(core.Beside(x, a.value()), dtype, arrange.Order(model, order)))
}

// ZerosLike is numpy.zeros_like; see [FullLike].
func ZerosLike(a Array, options ...Option) Array { return FullLike(a, 0, options...) }

// OnesLike is numpy.ones_like; see [FullLike].
func OnesLike(a Array, options ...Option) Array { return FullLike(a, 1, options...) }

// EmptyLike is numpy.empty_like. Like [Empty], it holds zeros.
func EmptyLike(a Array, options ...Option) Array { return ZerosLike(a, options...) }
