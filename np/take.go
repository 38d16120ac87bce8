package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Positions is an argument that holds integers: one, a list, or an array of them.
type Positions interface{ Ints | Array }

func positionsOf[T Positions](positions T) core.Value {
	switch p := any(positions).(type) {
	case int:
		return core.Scalar(p)
	case []int:
		return core.Constant(core.FromSlice(p, []int{len(p)}))
	}
	x := any(positions).(Array).value()
	if x.DType() == Bool {
		return core.Cast(x, Int64)
	}
	return x
}

// outOfRange reads a mode, in which "raise" means raise.
func outOfRange(mode string, raise fn.OutOfRange) (fn.OutOfRange, error) {
	switch mode {
	case "raise":
		return raise, nil
	case "wrap":
		return fn.Wrap, nil
	case "clip":
		return fn.Clip, nil
	}
	return 0, core.Errorf(core.ErrArgument, "mode is %q, and must be raise, wrap or clip", mode)
}

func modeOption(options []Option, raise fn.OutOfRange) (fn.OutOfRange, error) {
	return outOfRange(keyword.Get(options, "mode", "raise"), raise)
}

// Take is numpy.take: a copy of some positions of [Axis], or else of a as a vector. Negative ones count
// from the end, and one out of range is an error, unless [WithMode] is "wrap" or "clip".
func Take[T Positions](a Array, indices T, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "axis", "mode")
	x, axis := axisOrFlat(a, options, &r)
	mode, err := modeOption(options, fn.Raise)
	if err = cmp.Or(r.Err, err); err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(fn.Take{Axis: axis, Mode: mode}, x, positionsOf(indices)))
}

// TakeAlongAxis is numpy.take_along_axis: for each of indices, the element at that position of the last
// axis or [Axis]. The other axes broadcast. [AxisNone] takes from a as a vector.
func TakeAlongAxis(a, indices Array, options ...Option) Array {
	x, axis, err := lastAxisOrFlat(a, options)
	if err = cmp.Or(err, keyword.Check(options, "axis")); err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(fn.TakeAlong{Axis: axis}, x, indices.value()))
}

// PutAlongAxis is numpy.put_along_axis: it writes values, which broadcast, where [TakeAlongAxis] would
// read. For axis=None, see [Put].
func PutAlongAxis[T Operand](a, indices Array, values T, axis int) error {
	all, err := fn.IndicesAlong(a.value(), indices.value(), axis)
	if err != nil {
		return err
	}
	return core.ScatterInto(a.value(), all, fn.Direct.Trimmed(fn.Direct.As(assigned(values, a.DType()), a.DType()), a.NDim()), false)
}

// Put is numpy.put, with the modes of [Take]: it writes values, over and over, to row-major positions of a.
func Put[P Positions, T Operand](a Array, indices P, values T, options ...Option) error {
	mode, err := modeOption(options, fn.Raise)
	if err = cmp.Or(a.Err(), keyword.Check(options, "mode"), err); err != nil {
		return err
	}
	return arrange.Put(a.value(), positionsOf(indices), assigned(values, a.DType()), mode)
}

// Place is numpy.place: it writes values, one after another and over and over, to the elements of a
// where mask, of as many elements, is not zero.
func Place[T Operand](a, mask Array, values T) error {
	x, err := maskedValues(a, mask, values)
	if err != nil {
		return err
	}
	positions := core.NonZero(mask.value())
	if x.Len() == 0 && positions.Len() > 0 {
		return core.Errorf(core.ErrShape, "%v has no values to place in %v", x, a.value())
	}
	return arrange.Put(a.value(), positions, x, fn.Raise)
}

// PutMask is numpy.putmask: like [Place], but the values go round all of a's elements, masked or not.
func PutMask[T Operand](a, mask Array, values T) error {
	x, err := maskedValues(a, mask, values)
	switch {
	case err != nil:
		return err
	case x.Len() == 0:
		x = a.value()
	case x.Len() == 1:
		x = core.Reshape(x, nil)
	default:
		x = core.Reshape(arrange.Cycled(x, a.Size()), a.Shape())
	}
	return core.MapInto(a.value(), op.Where, a.DType(), core.Reshape(mask.value(), a.Shape()), x, a.value())
}

func maskedValues[T Operand](a, mask Array, values T) (core.Value, error) {
	o := operand(values)
	if err := cmp.Or(a.Err(), mask.Err(), o.Err()); err != nil {
		return core.Value{}, err
	}
	if mask.Size() != a.Size() {
		return core.Value{}, core.Errorf(core.ErrShape, "%v and its mask %v must have as many elements", a.value(), mask.value())
	}
	if o.Weak == promote.None && !promote.SafeCasting.Allows(o.Array.DType(), a.DType()) {
		return core.Value{}, core.Errorf(core.ErrDType, "%v cannot be written safely to %v; convert it with AsType", o, a.value())
	}
	x := assigned(values, a.DType())
	return x, x.Err()
}

// Compress is numpy.compress: a copy of the positions of [Axis], or else of a as a vector, at which the
// vector condition is not zero. The condition decides the result's shape, so it cannot be traced.
func Compress(condition, a Array, options ...Option) Array {
	r := keyword.Read(cmp.Or(condition.Err(), a.Err()), options, "axis")
	x, axis := axisOrFlat(a, options, &r)
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(arrange.Compress(fn.Direct, x, axis, condition.value()))
}

// Extract is numpy.extract: [Compress] with both arrays as vectors.
func Extract(condition, a Array) Array { return Compress(wrap(fn.Direct.Ravel(condition.value())), a) }

// operandsOf reads a list of arrays and Go numbers.
func operandsOf[T any](items []T) []promote.Operand {
	operands := make([]promote.Operand, len(items))
	for i, item := range items {
		if operands[i] = promote.Number(item); operands[i].Weak == promote.None {
			operands[i].Array = AsArray(item).value()
		}
	}
	return operands
}

// Choose is numpy.choose: for each integer of a, that element of the choice that it names. The choices
// are arrays or numbers, or both in an []any; they broadcast with a, and give their common dtype. One
// that does not exist is an error, unless [WithMode] is "wrap" or "clip".
func Choose[T any](a Array, choices []T, options ...Option) Array {
	operands := operandsOf(choices)
	dtype, err := promote.Result(operands...)
	mode, modeErr := modeOption(options, fn.Refuse)
	if err = cmp.Or(a.Err(), err, keyword.Check(options, "mode"), modeErr); err != nil {
		return fail(err)
	}
	if len(choices) == 0 {
		return fail(core.Errorf(core.ErrArgument, "there are no choices"))
	}
	values := make([]core.Value, len(operands))
	for i, o := range operands {
		values[i] = fn.Direct.As(o.Value(), dtype) // As in NumPy, a number that does not fit wraps.
	}
	return wrap(arrange.Choose(a.value(), values, mode))
}

// WithDefault is default=: what [Select] gives where no condition holds.
func WithDefault[T Operand](value T) Option { return keyword.Value("default", operand(value)) }

// Select is numpy.select: for each element, that of the choice whose bool condition is the first to
// hold, or else zero or [WithDefault]. The choices are as for [Choose], and everything broadcasts.
func Select[T any](conditions []Array, choices []T, options ...Option) Array {
	operands := append(operandsOf(choices), keyword.Get(options, "default", promote.Number(0)))
	dtype, err := promote.Result(operands...)
	for _, condition := range conditions {
		err = cmp.Or(err, checkMask(condition.value()))
	}
	if err = cmp.Or(err, keyword.Check(options, "default")); err != nil {
		return fail(err)
	}
	if len(conditions) != len(choices) || len(choices) == 0 {
		return fail(core.Errorf(core.ErrArgument, "there are %d conditions and %d choices; it takes as many of each, and at least one", len(conditions), len(choices)))
	}
	y := operands[len(choices)].For(dtype)
	for i := len(choices) - 1; i >= 0; i-- {
		y = core.Map(op.Where, dtype, conditions[i].value(), operands[i].For(dtype), y)
	}
	return wrap(y)
}
