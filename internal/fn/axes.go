package fn

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
)

// Consumed returns view, having released the temporary that it was made from, so that releasing the
// view is enough to recycle their memory. It is for values that no [Builder] has recorded.
func Consumed(temporary, view Value) Value {
	_ = temporary.Release()
	return view
}

// CopyAs returns a copy of x's elements, in row-major order, with another shape.
func CopyAs(x Value, shape []int) Value {
	copied := core.Copy(x)
	return Consumed(copied, core.Reshape(copied, shape))
}

// Alias returns another handle on x, which can be released by itself.
func Alias(x Value) Value { return core.Reshape(x, x.Shape()) }

// Number returns a size as an int64 with no axes.
func (b *Builder) Number(s Size) Value {
	if s.Expr == nil {
		return core.Scalar(s.N)
	}
	return b.Apply(SizeValue{s})
}

// SizeValue has no inputs. It is a size, as an int64 with no axes.
type SizeValue struct{ Size Size }

func (f SizeValue) Expand([]Value) Value { return core.Scalar(f.Size.N) }

// Ravel returns x's elements as a vector.
func (b *Builder) Ravel(x Value) Value { return b.Reshape(x, Product(b.Shape(x))) }

// ExpandDims adds axes of size 1, at these positions of the result.
func (b *Builder) ExpandDims(x Value, axes ...int) Value {
	if err := x.Err(); err != nil {
		return core.Fail(err)
	}
	rank := x.Rank() + len(axes)
	added := make([]bool, rank)
	for _, axis := range axes {
		if axis < -rank || axis >= rank {
			return core.Failf(core.ErrIndex, "%v: the new axis %d is out of bounds for a result with %d axes", x, axis, rank)
		}
		if axis = (axis + rank) % rank; added[axis] {
			return core.Failf(core.ErrIndex, "%v: the new axis %d is named twice", x, axis)
		}
		added[axis] = true
	}
	own, sizes := b.Shape(x), make([]Size, rank)
	for axis := range sizes {
		if sizes[axis] = Literal(1); !added[axis] {
			sizes[axis], own = own[0], own[1:]
		}
	}
	return b.Reshape(x, sizes...)
}

// Squeeze drops axes of size 1: these, or all of them if axes is nil.
func (b *Builder) Squeeze(x Value, axes []int) Value {
	if x.Rank() == 0 && len(axes) == 1 && (axes[0] == 0 || axes[0] == -1) { // As NumPy allows.
		axes = nil
	}
	dropped, err := Axes(x, axes)
	if err != nil {
		return core.Fail(err)
	}
	var sizes []Size
	for axis, size := range b.Shape(x) {
		named := slices.Contains(dropped, axis)
		if named && size.N != 1 && axes != nil {
			return core.Failf(core.ErrShape, "%v: axis %d must have size 1 to be squeezed out", x, axis)
		}
		if !named || size.N != 1 {
			sizes = append(sizes, size)
		}
	}
	return b.Reshape(x, sizes...)
}

// AtLeast adds axes of size 1 in front until x has rank of them.
func (b *Builder) AtLeast(x Value, rank int) Value {
	if rank > core.MaxRank {
		return core.Failf(core.ErrLimit, "%d axes are over the limit of %d", rank, core.MaxRank)
	}
	return b.ExpandDims(x, Span(0, max(rank, 0)-x.Rank())...)
}

// SwapAxes exchanges two axes.
func (b *Builder) SwapAxes(x Value, one, other int) Value {
	one, oneErr := Axis(x, one)
	other, otherErr := Axis(x, other)
	if err := cmp.Or(oneErr, otherErr); err != nil {
		return core.Fail(err)
	}
	order := Span(0, x.Rank())
	order[one], order[other] = other, one
	return b.Apply(Transpose{order}, x)
}

// MoveAxes moves axes to other positions, and keeps the order of the rest.
func (b *Builder) MoveAxes(x Value, source, destination []int) Value {
	from, fromErr := Axes(x, append([]int{}, source...))
	to, toErr := Axes(x, append([]int{}, destination...))
	if err := cmp.Or(x.Err(), fromErr, toErr); err != nil {
		return core.Fail(err)
	}
	if len(from) != len(to) {
		return core.Failf(core.ErrArgument, "%v: the source %v and the destination %v must be equally long", x, core.Shape(source), core.Shape(destination))
	}
	order, rest := make([]int, x.Rank()), OtherAxes(x.Rank(), from...)
	for axis := range order {
		if i := slices.Index(to, axis); i >= 0 {
			order[axis] = from[i]
		} else {
			order[axis], rest = rest[0], rest[1:]
		}
	}
	return b.Apply(Transpose{order}, x)
}

// Cut returns the view of one axis's positions from start up to stop.
func (b *Builder) Cut(x Value, axis int, start, stop Size) Value {
	return b.Apply(Slice{axis, start, stop, 1}, x)
}

// Part is [Builder.Cut] for the inside of a function, where sizes are plain numbers.
func Part(x Value, axis, start, stop int) Value {
	return Direct.Cut(x, axis, Literal(start), Literal(stop))
}

// Flip reverses axes: these, or all of them if axes is nil.
func (b *Builder) Flip(x Value, axes []int) Value {
	axes, err := Axes(x, axes)
	if err != nil {
		return core.Fail(err)
	}
	sizes := b.Shape(x)
	if len(axes) == 0 {
		return b.Reshape(x, sizes...)
	}
	for _, axis := range axes {
		x = b.Apply(Slice{axis, sizes[axis].Minus(Literal(1)), Literal(-1), -1}, x)
	}
	return x
}

// Stack joins values of one dtype and shape along a new axis.
func (b *Builder) Stack(values []Value, axis int) Value {
	if err := core.FirstError(values...); err != nil {
		return core.Fail(err)
	}
	expanded := make([]Value, len(values))
	for i, x := range values {
		if !slices.Equal(x.Shape(), values[0].Shape()) {
			return core.Failf(core.ErrShape, "%v and %v must have one shape to be stacked", values[0], x)
		}
		expanded[i] = b.ExpandDims(x, axis)
	}
	return b.Apply(Concat{axis}, expanded...)
}

// Unstack returns the views at each position of an axis, which is not negative.
func (b *Builder) Unstack(x Value, axis int) []Value {
	views := make([]Value, x.Size(axis))
	for i := range views {
		views[i] = b.Squeeze(b.Cut(x, axis, Literal(i), Literal(i+1)), []int{axis})
	}
	return views
}

// Diagonal is the view in which two axes give way to a last one, their diagonal. A positive Offset
// moves it up, along Axis2.
type Diagonal struct{ Offset, Axis1, Axis2 int }

func (f Diagonal) Expand(in []Value) Value {
	x := in[0]
	if x.Rank() < 2 {
		return core.Failf(core.ErrShape, "%v has no diagonal: that takes two axes", x)
	}
	axes, err := Axes(x, []int{f.Axis1, f.Axis2})
	if err != nil {
		return core.Fail(err)
	}
	rows, columns := x.Size(axes[0]), x.Size(axes[1])
	offset := min(max(f.Offset, -rows), columns)
	row, column := max(-offset, 0), max(offset, 0)
	count, ranges := min(rows-row, columns-column), WholeRanges(x)
	ranges[axes[0]], ranges[axes[1]] = core.Range{Start: row, Step: 1, Count: count}, core.Range{Start: column, Step: 1, Count: count}
	return core.Diagonal(core.Transpose(core.Slice(x, ranges), append(OtherAxes(x.Rank(), axes...), axes...)))
}

// UpdateSlice is a copy of its first input, in which the second replaces what Slices select, each
// from its own axis.
type UpdateSlice struct{ Slices []Slice }

func (f UpdateSlice) Expand(in []Value) Value {
	ranges := WholeRanges(in[0])
	for _, s := range f.Slices {
		axis, err := Axis(in[0], s.Axis)
		if err != nil {
			return core.Fail(err)
		}
		ranges[axis] = core.Range{Start: s.Start.N, Step: s.Step, Count: Count(s.Start.N, s.Stop.N, s.Step)}
	}
	return core.UpdateSlice(in[0], ranges, in[1])
}

// DiagonalMatrix returns the square matrix of zeros that has the vector v on its diagonal k.
func (b *Builder) DiagonalMatrix(v Value, k int) Value {
	if k < -math.MaxInt32 || k > math.MaxInt32 {
		return core.Failf(core.ErrLimit, "a matrix with a diagonal %d has more elements than can be addressed", k)
	}
	n := b.Shape(v)[0]
	side, along := n.Plus(Literal(max(k, -k))), b.Apply(Iota{n})
	rows, columns := along, along
	if k > 0 {
		columns = b.In(core.Int64).Add(along, k)
	} else if k < 0 {
		rows = b.In(core.Int64).Sub(along, k)
	}
	return b.Scatter(b.Full([]Size{side, side}, 0, v.DType()), v, rows, columns)
}
