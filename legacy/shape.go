package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
)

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

// None is Python's None: as a bound, the end of the axis. As the Axis of [Sort], [ArgSort] or [TopK]
// it stands for the flattened array.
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

// Transpose is transpose: a copy with the axes reversed, or in the order of Axes.
func Transpose(data NDArray, attrs ...TransposeAttrs) NDArray {
	return useWith("transpose", attrs).of(data)
}

// SwapAxes is SwapAxis and swapaxes: a copy with two axes exchanged.
func SwapAxes(data NDArray, dim1, dim2 int) NDArray {
	return use("SwapAxis", "dim1", dim1, "dim2", dim2).of(data)
}

// MoveAxis is moveaxis: a copy with some axes in new places, and the rest in their order.
func MoveAxis(data NDArray, source, destination []int) NDArray {
	return use("_np_moveaxis", "source", source, "destination", destination).of(data)
}

// ExpandDims is expand_dims: a copy with an axis of size 1 at this position of the result.
func ExpandDims(data NDArray, axis int) NDArray { return use("expand_dims", "axis", axis).of(data) }

// Squeeze is squeeze: a copy without the axes of size 1, or without just those of Axis. If none is
// left the shape is (1,), with np_shape on or off.
func Squeeze(data NDArray, attrs ...SqueezeAttrs) NDArray { return useWith("squeeze", attrs).of(data) }

// Reverse is reverse and flip: a copy with some axes reversed.
func Reverse(data NDArray, axis []int) NDArray { return use("reverse", "axis", axis).of(data) }

// Diag is diag: for a vector the matrix that has it on diagonal K, and otherwise that diagonal of two
// axes, as the last one.
func Diag(data NDArray, attrs ...DiagAttrs) NDArray { return useWith("diag", attrs).of(data) }

// DepthToSpace is depth_to_space: it spreads the channels of (batch, depth, height, width) over square
// blocks, as ONNX's mode DCR does.
func DepthToSpace(data NDArray, blockSize int) NDArray {
	return use("depth_to_space", "block_size", blockSize).of(data)
}

// SpaceToDepth is space_to_depth, which undoes [DepthToSpace].
func SpaceToDepth(data NDArray, blockSize int) NDArray {
	return use("space_to_depth", "block_size", blockSize).of(data)
}

// Concat is Concat: arrays of one dtype, joined along axis 1 unless Dim says otherwise.
func Concat(data []NDArray, attrs ...ConcatAttrs) NDArray {
	return useWith("Concat", attrs).of(data...)
}

// Stack is stack: arrays of one dtype and shape, joined along a new axis, by default the first.
func Stack(data []NDArray, attrs ...StackAttrs) NDArray { return useWith("stack", attrs).of(data...) }

// Split is SliceChannel and split: copies of numOutputs equal parts of axis 1, unless Axis says
// otherwise. On an error, each part carries it.
func Split(data NDArray, numOutputs int, attrs ...SplitAttrs) []NDArray {
	return useWith("SliceChannel", attrs, "num_outputs", numOutputs).parts(data, numOutputs)
}

// SplitV2 is split_v2: like [Split], but along axis 0 unless Axis says otherwise. An int is a number
// of equal parts, and a []int the positions at which to cut.
func SplitV2[T int | []int](data NDArray, indicesOrSections T, attrs ...SplitAttrs) []NDArray {
	if sections, ok := any(indicesOrSections).(int); ok {
		return useWith("SliceChannel", attrs, "num_outputs", sections, "axis", 0).parts(data, sections)
	}
	starts := append([]int{0}, any(indicesOrSections).([]int)...)
	return useWith("_split_v2", attrs, "indices", starts, "axis", 0).parts(data, len(starts))
}

func (v invocation) parts(data NDArray, n int) []NDArray {
	return v.outputs(context.Background(), min(max(n, 1), 1<<16), data)
}

// Tile is tile: data repeated whole, reps times along its last axes. Only with np_shape on can a count be 0.
func Tile(ctx context.Context, data NDArray, reps []int) NDArray {
	return use("tile", "reps", reps).in(ctx, data)
}

// Repeat is repeat: each position of Axis, or else each element, so many times over.
func Repeat(data NDArray, repeats int, attrs ...RepeatAttrs) NDArray {
	return useWith("repeat", attrs, "repeats", repeats).of(data)
}

// Pad is Pad, for four or five axes. The mode is "constant", "edge" or "reflect", and padWidth holds the
// widths before and after each axis in turn, which are 0 for the first two.
func Pad(data NDArray, mode string, padWidth []int, attrs ...PadAttrs) NDArray {
	return useWith("Pad", attrs, "mode", mode, "pad_width", padWidth).of(data)
}
