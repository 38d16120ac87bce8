package arrange

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// bitValues returns what each of a byte's bits is worth, along one axis of rank.
func bitValues(little bool, axis, rank int) Value {
	worth := []uint8{128, 64, 32, 16, 8, 4, 2, 1}
	if little {
		slices.Reverse(worth)
	}
	return fn.Along(core.Constant(core.FromSlice(worth, []int{8})), axis, rank)
}

// resized cuts an axis down to a size, or fills it up with zeros.
func resized(x Value, axis, size int) Value {
	if size <= x.Size(axis) || x.Err() != nil {
		return fn.Part(x, axis, 0, size)
	}
	widths := make([][2]int, x.Rank())
	widths[axis][1] = size - x.Size(axis)
	return fn.Apply(fn.Pad{Widths: widths, Mode: "constant"}, x)
}

// PackBits packs the truth of eight elements at a time along an axis into a byte.
func PackBits(x Value, axis int, little bool) Value {
	axis, err := fn.Axis(x, axis)
	if err != nil {
		return core.Fail(err)
	}
	bytes := (x.Size(axis) + 7) / 8
	bits := core.Reshape(resized(Integers(x, core.Bool), axis, 8*bytes), slices.Replace(x.Shape(), axis, axis+1, bytes, 8))
	worth := fn.Direct.In(core.Uint8).Mul(bits, bitValues(little, axis+1, x.Rank()+1))
	return fn.Consumed(worth, core.Reduce(op.Sum, worth, core.ReduceParams{Axes: []int{axis + 1}}))
}

// UnpackBits spreads bytes along an axis into count bits: all, if it is nil, and all but so many, if negative.
func UnpackBits(x Value, axis int, count *int, little bool) Value {
	axis, err := fn.Axis(x, axis)
	if err != nil {
		return core.Fail(err)
	}
	if x.DType() != core.Uint8 {
		return core.Failf(core.ErrDType, "%v must be uint8 to be unpacked", x)
	}
	c, shape := fn.Direct.In(core.Uint8), x.Shape()
	shape[axis] *= 8
	masked := c.Of(op.And, fn.Direct.ExpandDims(x, axis+1), bitValues(little, axis+1, x.Rank()+1))
	bits := core.Reshape(fn.Consumed(masked, c.Of(op.Minimum, masked, 1)), shape)
	switch {
	case count == nil:
		return bits
	case *count >= 0:
		return resized(bits, axis, *count)
	case *count < -shape[axis]:
		return core.Failf(core.ErrArgument, "%v has %d bits along axis %d, fewer than the count %d drops", x, shape[axis], axis, *count)
	}
	return resized(bits, axis, shape[axis]+*count)
}
