package core

import (
	"slices"

	"github.com/mxnp/mxnp/core/internal/view"
)

// Reshape returns x's elements, in row-major order, with another shape: a view if x's strides allow.
func Reshape(x Value, shape []int) Value {
	err := x.Err()
	if err == nil {
		err = checkShape(x.DType(), shape)
	}
	if err != nil {
		return Fail(err)
	}
	if n := Shape(shape).Len(); n != x.Len() {
		return Failf(ErrShape, "%v has %d elements, and shape %v has %d", x, x.Len(), Shape(shape), n)
	}
	return apply(view.Reshape{}, x.DType(), shape, x)
}

// Transpose returns the view whose axis i is x's axis axes[i].
func Transpose(x Value, axes []int) Value {
	if err := checkAxes(x, axes...); err != nil {
		return Fail(err)
	}
	if len(axes) != x.Rank() {
		return Failf(ErrShape, "%v: axes %v must name each of its axes once", x, Shape(axes))
	}
	shape := make([]int, len(axes))
	for i, axis := range axes {
		shape[i] = x.Size(axis)
	}
	return apply(view.Transpose{Axes: slices.Clone(axes)}, x.DType(), shape, x)
}

// Broadcast returns a read-only view of x, stretched to shape by NumPy's rule.
func Broadcast(x Value, shape []int) Value {
	if err := x.Err(); err != nil {
		return Fail(err)
	}
	if !fits(x.shape(), shape) {
		return Failf(ErrShape, "%v cannot be broadcast to %v: from the right, each size must equal the target's or be 1", x, Shape(shape))
	}
	out := apply(view.Broadcast{}, x.DType(), shape, x)
	out.v.readOnly = true
	return out
}

// Range picks Count positions of an axis: Start, Start+Step, and so on. Step may be negative.
// It will gain no fields.
type Range struct{ Start, Step, Count int }

// Slice returns the view of x that has one range for each axis.
func Slice(x Value, ranges []Range) Value {
	s, shape, err := checkRanges(x, ranges)
	if err != nil {
		return Fail(err)
	}
	return apply(s, x.DType(), shape, x)
}

// Diagonal returns the view in which x's last two axes, which have one size, become their diagonal.
func Diagonal(x Value) Value {
	if err := x.Err(); err != nil {
		return Fail(err)
	}
	if x.Rank() < 2 || x.Size(-1) != x.Size(-2) {
		return Failf(ErrShape, "%v has no diagonal: its last two axes must have one size", x)
	}
	return apply(view.Diagonal{}, x.DType(), x.shape()[:x.Rank()-1], x)
}

// UpdateSlice returns a copy of x in which the slice is replaced by update, which is broadcast to it
// and has x's dtype.
func UpdateSlice(x Value, ranges []Range, update Value) Value {
	s, shape, err := checkRanges(x, ranges)
	if err == nil {
		update = Broadcast(update, shape)
		err = checkSameDType(x, update)
	}
	if err != nil {
		return Fail(err)
	}
	return apply(view.Update{Slice: s}, x.DType(), x.shape(), x, update)
}

// Concat joins values of one dtype along an axis.
func Concat(values []Value, axis int) Value {
	if len(values) == 0 {
		return Failf(ErrArgument, "there are no arrays to join")
	}
	err := checkSameDType(values...)
	if err == nil {
		err = checkAxes(values[0], axis)
	}
	if err != nil {
		return Fail(err)
	}
	shape, total := values[0].Shape(), 0
	for _, x := range values {
		if shape[axis] = x.Size(axis); !slices.Equal(shape, x.shape()) {
			return Failf(ErrShape, "%v and %v must agree on every axis but %d", values[0], x, axis)
		}
		if total += shape[axis]; total < 0 {
			return Failf(ErrLimit, "axis %d would have more elements than can be addressed", axis)
		}
	}
	shape[axis] = total
	return apply(view.Concat{Axis: axis}, values[0].DType(), shape, values...)
}

func checkRanges(x Value, ranges []Range) (s view.Slice, shape []int, err error) {
	if err := x.Err(); err != nil {
		return s, nil, err
	}
	if len(ranges) != x.Rank() {
		return s, nil, Errorf(ErrShape, "%v takes %d ranges, not %d", x, x.Rank(), len(ranges))
	}
	sizes := make([]int, 3*len(ranges))
	s.Start, s.Step, shape = sizes[:x.Rank()], sizes[x.Rank():2*x.Rank()], sizes[2*x.Rank():]
	for axis, r := range ranges {
		if !r.within(x.Size(axis)) {
			return s, nil, Errorf(ErrIndex, "%v: %d positions from %d in steps of %d do not lie in axis %d", x, r.Count, r.Start, r.Step, axis)
		}
		s.Start[axis], s.Step[axis], shape[axis] = r.Start, r.Step, r.Count
	}
	return s, shape, nil
}

func (r Range) within(size int) bool {
	switch {
	case r.Count <= 0:
		return r.Count == 0
	case r.Start < 0 || r.Start >= size || r.Step == 0:
		return false
	case r.Step > 0:
		return r.Count-1 <= (size-1-r.Start)/r.Step
	}
	return r.Count-1 <= -(r.Start / r.Step)
}

// checkAxes makes sure that x is usable, and that axes are distinct axes of it.
func checkAxes(x Value, axes ...int) error {
	if err := x.Err(); err != nil {
		return err
	}
	for i, axis := range axes {
		if axis < 0 || axis >= x.Rank() {
			return Errorf(ErrIndex, "axis %d is out of bounds for %v", axis, x)
		}
		if slices.Contains(axes[:i], axis) {
			return Errorf(ErrIndex, "%v: axis %d is named twice", x, axis)
		}
	}
	return nil
}

func checkSameDType(values ...Value) error {
	if err := FirstError(values...); err != nil {
		return err
	}
	for _, x := range values {
		if x.DType() != values[0].DType() {
			return Errorf(ErrDType, "%v and %v: dtypes must match", values[0], x)
		}
	}
	return nil
}
