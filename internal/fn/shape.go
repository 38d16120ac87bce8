package fn

import (
	"slices"

	"github.com/mxnp/mxnp/core"
)

// Full has no inputs. It is a read-only view that repeats Fill, which has no axes.
type Full struct {
	Shape []Size
	Fill  Value
}

func (f Full) Expand([]Value) Value { return core.Broadcast(f.Fill, Ints(f.Shape)) }

// Full returns a read-only array of one number.
func (b *Builder) Full(shape []Size, fill float64, dtype core.DType) Value {
	return b.Apply(Full{shape, core.Cast(core.Scalar(fill), dtype)})
}

// Iota has no inputs. It counts from zero, in int64.
type Iota struct{ Count Size }

func (f Iota) Expand([]Value) Value { return core.Iota(f.Count.N) }

// Reshape regroups elements in row-major order. One size may be -1, and is inferred.
type Reshape struct{ Shape []Size }

func (f Reshape) Expand(in []Value) Value {
	x, shape := in[0], Ints(f.Shape)
	if at := slices.Index(shape, -1); at >= 0 {
		others := slices.Delete(slices.Clone(f.Shape), at, at+1)
		if slices.ContainsFunc(others, func(s Size) bool { return s.N < 0 }) {
			return core.Failf(core.ErrShape, "%v to %v: only one size can be negative, the -1 that is inferred", x, core.Shape(shape))
		}
		known := Product(others).N
		if known == 0 || x.Len()%known != 0 {
			return core.Failf(core.ErrShape, "%v has %d elements, which do not determine the -1 in %v", x, x.Len(), core.Shape(shape))
		}
		shape[at] = x.Len() / known
	}
	return core.Reshape(x, shape)
}

// Reshape applies [Reshape].
func (b *Builder) Reshape(x Value, shape ...Size) Value { return b.Apply(Reshape{shape}, x) }

// BroadcastTo is a read-only view, stretched by NumPy's rule.
type BroadcastTo struct{ Shape []Size }

func (f BroadcastTo) Expand(in []Value) Value { return core.Broadcast(in[0], Ints(f.Shape)) }

// BroadcastTo applies [BroadcastTo].
func (b *Builder) BroadcastTo(x Value, shape []Size) Value { return b.Apply(BroadcastTo{shape}, x) }

// Transpose permutes axes, and reverses them if Axes is nil.
type Transpose struct{ Axes []int }

func (f Transpose) Expand(in []Value) Value {
	axes, err := Axes(in[0], f.Axes)
	if err != nil {
		return core.Fail(err)
	}
	if f.Axes == nil {
		slices.Reverse(axes)
	}
	return core.Transpose(in[0], axes)
}

// MoveAxis moves one of x's axes to another position. Neither is negative.
func (b *Builder) MoveAxis(x Value, from, to int) Value {
	if from == to || x.Err() != nil {
		return x
	}
	return b.Apply(Transpose{slices.Insert(OtherAxes(x.Rank(), from), to, from)}, x)
}

// Slice is the view of the positions of one axis from Start up to Stop, or down to it if Step is
// negative. They are positions in the axis, not Python's negative indices.
type Slice struct {
	Axis        int
	Start, Stop Size
	Step        int
}

func (f Slice) Expand(in []Value) Value {
	x := in[0]
	axis, err := Axis(x, f.Axis)
	if err != nil {
		return core.Fail(err)
	}
	ranges := WholeRanges(x)
	ranges[axis] = core.Range{Start: f.Start.N, Step: f.Step, Count: Count(f.Start.N, f.Stop.N, f.Step)}
	return core.Slice(x, ranges)
}

// Count returns the length of Python's range(start, stop, step).
func Count(start, stop, step int) int {
	switch {
	case step > 0 && start < stop:
		return (stop-start-1)/step + 1
	case step < 0 && start > stop:
		return 1 - (start-stop-1)/step
	}
	return 0
}

// WholeRanges returns the ranges that take all of x.
func WholeRanges(x Value) []core.Range {
	ranges := make([]core.Range, x.Rank())
	for axis := range ranges {
		ranges[axis] = core.Range{Step: 1, Count: x.Size(axis)}
	}
	return ranges
}

// Concat joins its inputs, of one dtype, along an axis.
type Concat struct{ Axis int }

func (f Concat) Expand(in []Value) Value {
	if len(in) == 0 {
		return core.Concat(nil, 0)
	}
	axis, err := Axis(in[0], f.Axis)
	if err != nil {
		return core.Fail(err)
	}
	return core.Concat(in, axis)
}

// Along returns the vector v shaped to broadcast along one axis of an array of the given rank.
func Along(v Value, axis, rank int) Value {
	shape := slices.Repeat([]int{1}, max(rank-axis, 1))
	shape[0] = v.Len()
	return core.Reshape(v, shape)
}

// Flatten merges all of x's axes but the first.
func (b *Builder) Flatten(x Value) Value {
	if x.Rank() == 2 {
		return x
	}
	sizes := b.Shape(x)
	first := min(1, len(sizes))
	return b.Reshape(x, Product(sizes[:first]), Product(sizes[first:]))
}
