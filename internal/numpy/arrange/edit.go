package arrange

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// Insert is NumPy's insert before positions: one with no axes, a vector of them, or a mask.
func Insert(b *fn.Builder, x Value, axis int, at, values Value) Value {
	axis, err := fn.Axis(x, axis)
	if err = cmp.Or(err, at.Err(), values.Err()); err != nil {
		return core.Fail(err)
	}
	if at.DType() == core.Bool && at.Rank() == 1 {
		if at = b.Apply(fn.FlatNonZero{}, at); at.Err() != nil {
			return at
		}
	}
	if at.Rank() > 1 || !at.DType().IsInteger() {
		return core.Failf(core.ErrIndex, "%v cannot say where to insert: that takes an integer, or a vector of integers or bools", at)
	}
	values = b.As(values, x.DType())
	if at.Len() != 1 {
		return b.Apply(fn.Insert{Axis: axis}, x, at, values)
	}
	// At one position, it is the values that say how many are inserted.
	if values = b.AtLeast(values, x.Rank()); at.Rank() == 0 {
		values = b.MoveAxis(values, 0, axis)
	}
	sizes := b.Shape(x)
	size, count := sizes[axis], fn.Literal(values.Size(axis))
	if at.IsSymbolic() {
		return b.Apply(fn.Insert{Axis: axis}, x, b.BroadcastTo(at, []fn.Size{count}), values)
	}
	position, err := onePosition(at, size, 1)
	if err != nil {
		return core.Fail(err)
	}
	sizes[axis] = count
	block := b.BroadcastTo(b.Trimmed(values, x.Rank()), sizes)
	return b.Apply(fn.Concat{Axis: axis}, b.Cut(x, axis, fn.Literal(0), position), block, b.Cut(x, axis, position, size))
}

// onePosition reads a position in an axis that has room for so many more at its end.
func onePosition(at Value, size fn.Size, room int) (fn.Size, error) {
	read, err := core.ToSlice[int](fn.Within(at, -size.N, size.N+room))
	switch {
	case err != nil:
		return fn.Size{}, err
	case read[0] < 0:
		return size.Minus(fn.Literal(-read[0])), nil
	}
	return fn.Literal(read[0]), nil
}

// Delete is NumPy's delete of positions, or of where a mask is true. It reads their data.
func Delete(b *fn.Builder, x Value, axis int, at Value) Value {
	axis, err := fn.Axis(x, axis)
	if err = cmp.Or(err, at.Err()); err != nil {
		return core.Fail(err)
	}
	size := b.Shape(x)[axis]
	var kept Value
	switch {
	case at.DType() == core.Bool && at.Rank() == 1 && at.Len() == size.N:
		kept = b.In(core.Bool).Of(op.Not, at)
	case !at.DType().IsInteger():
		return core.Failf(core.ErrIndex, "%v cannot say what to delete from axis %d of %v: that takes integers, or a vector of %d bools", at, axis, x, size.N)
	case at.Len() == 1:
		position, err := onePosition(at, size, 0)
		if err != nil {
			return core.Fail(err)
		}
		return b.Apply(fn.Concat{Axis: axis}, b.Cut(x, axis, fn.Literal(0), position), b.Cut(x, axis, position.Plus(fn.Literal(1)), size))
	default:
		kept = b.Scatter(b.Full(fn.Literals(size.N), 1, core.Bool), core.Scalar(false), at)
	}
	return b.Apply(fn.Take{Axis: axis}, x, b.Apply(fn.FlatNonZero{}, kept))
}

// Cycled returns a vector of n elements: x's, over and over. X has some, unless n is zero.
func Cycled(x Value, n int) Value {
	flat := fn.Direct.Ravel(x)
	if have := x.Len(); have > 0 && have < n {
		flat = fn.Apply(fn.Tile{Reps: []int{(n-1)/have + 1}}, flat)
	}
	return fn.Part(flat, 0, 0, n)
}

// RepeatEach repeats each position of an axis as often as counts says. It reads their data.
func RepeatEach(x Value, axis int, counts Value) Value {
	axis, err := fn.Axis(x, axis)
	if err = cmp.Or(err, counts.Err()); err != nil {
		return core.Fail(err)
	}
	if counts.Rank() > 1 || counts.Len() != 1 && counts.Len() != x.Size(axis) {
		return core.Failf(core.ErrShape, "%v cannot count the repeats along axis %d of %v: give one count, or one for each position", counts, axis, x)
	}
	times, err := core.ToSlice[int](Integers(counts, core.Int64))
	if err != nil {
		return core.Fail(err)
	}
	if len(times) == 1 {
		return fn.Apply(fn.Repeat{Axis: axis, Count: times[0]}, x)
	}
	total := 0
	for _, n := range times {
		if n < 0 {
			return core.Failf(core.ErrArgument, "%v cannot be repeated %d times", x, n)
		}
		if total += n; total < 0 {
			return core.Failf(core.ErrLimit, "the repeats of %v are more than can be addressed", x)
		}
	}
	if _, err := core.ByteSize(core.Int64, []int{total}); err != nil {
		return core.Fail(err)
	}
	positions := make([]int, 0, total)
	for position, n := range times {
		for range n {
			positions = append(positions, position)
		}
	}
	return fn.Apply(fn.Take{Axis: axis}, x, core.Constant(core.FromSlice(positions, []int{total})))
}

// Integers returns integers or bools as dtype, and refuses anything else.
func Integers(x Value, dtype core.DType) Value {
	if x.Err() == nil && !x.DType().IsInteger() && x.DType() != core.Bool {
		return core.Failf(core.ErrDType, "%v must hold integers; convert it with AsType", x)
	}
	return fn.Direct.As(x, dtype)
}

// Roll is NumPy's roll. Shifts and axes broadcast, and nil axes roll the elements as one vector.
func Roll(b *fn.Builder, x Value, shifts, axes []int) Value {
	if axes == nil {
		return b.Reshape(Roll(b, b.Ravel(x), shifts, []int{0}), b.Shape(x)...)
	}
	pairs, err := core.BroadcastShapes(core.Shape{len(shifts)}, core.Shape{len(axes)})
	if err != nil {
		return core.Failf(core.ErrArgument, "the shifts %v and the axes %v must be equally long, unless either is one", core.Shape(shifts), core.Shape(axes))
	}
	if pairs[0] == 0 {
		return b.Cast(x, x.DType())
	}
	for i := range pairs[0] {
		x = b.Apply(fn.Roll{Axis: axes[i%len(axes)], Shift: shifts[i%len(shifts)]}, x)
	}
	return x
}

// Rot90 turns x by k quarters, from the first of two axes towards the second.
func Rot90(b *fn.Builder, x Value, k int, axes []int) Value {
	if axes == nil {
		axes = []int{0, 1}
	}
	if len(axes) != 2 {
		return core.Failf(core.ErrArgument, "%v turns in the plane of two axes, not of %v", x, core.Shape(axes))
	}
	if _, err := fn.Axes(x, axes); err != nil {
		return core.Fail(err)
	}
	turns := (k%4 + 4) % 4
	if x = b.Flip(x, [4][]int{axes[:0], axes[1:], axes, axes[:1]}[turns]); turns%2 == 0 {
		return x
	}
	return b.SwapAxes(x, axes[0], axes[1])
}

// TrimZeros returns the view of x without the zeros at the front or the back of some axes.
func TrimZeros(x Value, axes []int, front, back bool) Value {
	axes, err := fn.Axes(x, axes)
	if err != nil {
		return core.Fail(err)
	}
	ranges, truth := fn.WholeRanges(x), fn.Direct.As(core.StopGradient(x), core.Bool)
	for _, axis := range axes {
		occupied := core.Reduce(op.Sum, truth, core.ReduceParams{Axes: fn.OtherAxes(x.Rank(), axis), DType: core.Int64})
		positions, err := core.ToSlice[int](core.NonZero(occupied))
		if err != nil {
			return core.Fail(err)
		}
		start, stop := 0, x.Size(axis)
		if len(positions) == 0 {
			stop = 0
		} else {
			if front {
				start = positions[0]
			}
			if back {
				stop = slices.Max(positions) + 1
			}
		}
		ranges[axis].Start, ranges[axis].Count = start, stop-start
	}
	return core.Slice(x, ranges)
}

// Named returns a bool for each position of an axis: whether it is among positions, of which those
// outside the axis count for nothing.
func Named(b *fn.Builder, positions Value, size fn.Size) Value {
	// A slot at either end catches the strays.
	room := size.Plus(fn.Literal(2))
	slots := b.Confine(b.In(core.Int64).Add(positions, 1), room, fn.Clip)
	marks := b.Scatter(b.Full([]fn.Size{room}, 0, core.Bool), core.Scalar(true), slots)
	return b.Cut(marks, 0, fn.Literal(1), size.Plus(fn.Literal(1)))
}
