package legacy

import "github.com/mxnp/mxnp/core"

// BroadcastTo is broadcast_to: it stretches axes of size 1 to shape, which has data's rank.
// A 0 keeps data's size, with np_shape on or off.
func BroadcastTo(data NDArray, shape []int) NDArray {
	return use("broadcast_to", "shape", shape).of(data)
}

// BroadcastAxis is broadcast_axis: it stretches each of axis, which must have size 1, to its size.
func BroadcastAxis(data NDArray, axis, size []int) NDArray {
	return use("broadcast_axis", "axis", axis, "size", size).of(data)
}

// BroadcastLike is broadcast_like: it stretches lhs to rhs's shape, or just LhsAxes to the sizes of
// RhsAxes. The result has lhs's dtype. Rhs may have any, and is never read, cast or copied.
func BroadcastLike(lhs, rhs NDArray, attrs ...BroadcastLikeAttrs) NDArray {
	return useWith("broadcast_like", attrs).of(lhs, rhs)
}

// Reshape is NDArray.reshape: a view, if data is contiguous. With np_shape on or off, shape holds
// sizes and these codes, which a cursor follows through data's axes:
//
//	 0  copy this size
//	-1  infer one size from the number of elements
//	-2  copy all the remaining sizes
//	-3  merge two sizes
//	-4  split one size into the next two entries, of which one may be -1
func Reshape(data NDArray, shape []int, attrs ...ReshapeAttrs) NDArray {
	return useWith("Reshape", attrs, "shape", shape).view().of(data)
}

// ReshapeLike is reshape_like: lhs with rhs's shape, or with a range of its axes replaced by a range
// of rhs's. Rhs may have any dtype, and is never read.
func ReshapeLike(lhs, rhs NDArray, attrs ...ReshapeLikeAttrs) NDArray {
	return useWith("reshape_like", attrs).of(lhs, rhs)
}

// Flatten is Flatten: it merges all axes but the first.
func Flatten(data NDArray) NDArray { return use("Flatten").of(data) }

// None is Python's None as a bound: the end of the axis.
const None = core.Unknown

// SliceAxis is slice_axis: the positions of one axis from begin up to end, which may be [None].
// Negative bounds count from the end. Nothing is clamped, and an empty result is an error.
func SliceAxis(data NDArray, axis, begin, end int) NDArray {
	return use("slice_axis", "axis", axis, "begin", begin, "end", orNone(end)).of(data)
}

// SliceLike is slice_like: it cuts data down to shapeLike's sizes. That may have any dtype, and is never read.
func SliceLike(data, shapeLike NDArray, attrs ...SliceLikeAttrs) NDArray {
	return useWith("slice_like", attrs).of(data, shapeLike)
}

func orNone(bound int) *int {
	if bound == None {
		return nil
	}
	return &bound
}

// SliceAttrs is the keywords of [Slice].
type SliceAttrs struct {
	Step []int // for each leading axis; default 1, which [None] means too

	_ struct{}
}

// Slice is slice: a copy of begin:end:step, by Python's rules, of each leading axis. Any entry may be [None].
func Slice(data NDArray, begin, end []int, attrs ...SliceAttrs) NDArray {
	v := useWith("slice", attrs, "begin", eachOrNone(begin), "end", eachOrNone(end))
	for _, a := range attrs {
		v.set("step", eachOrNone(a.Step))
	}
	return v.of(data)
}

func eachOrNone(bounds []int) []*int {
	each := make([]*int, len(bounds))
	for i, bound := range bounds {
		each[i] = orNone(bound)
	}
	return each
}

// ShapeArray is shape_array: data's shape, as an int64 vector.
func ShapeArray(data NDArray) NDArray { return use("shape_array").of(data) }

// SizeArray is size_array: data's number of elements, as int64 of shape (1,).
func SizeArray(data NDArray) NDArray { return use("size_array").of(data) }
