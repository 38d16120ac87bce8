package fn

import (
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// OutOfRange says what becomes of an index outside its axis.
type OutOfRange uint8

// NumPy's modes.
const (
	Raise OutOfRange = iota // an error; negative indices count from the end
	Wrap
	Clip
	Refuse // an error, and so is a negative index
)

// Confine brings integer positions into an axis of the given size. With [Raise] it leaves that to their user.
func (b *Builder) Confine(index Value, size Size, mode OutOfRange) Value {
	c := b.In(core.Int64)
	switch mode {
	case Wrap:
		return c.Of(op.Remainder, index, b.Number(size))
	case Clip:
		return c.Of(op.Maximum, c.Of(op.Minimum, index, b.Number(size.Minus(Literal(1)))), 0)
	case Refuse:
		return Within(index, 0, size.N)
	}
	return index
}

// Within returns integer positions as int64, or fails if any is below low or is not below end.
func Within(index Value, low, end int) Value {
	if index.DType() == core.Uint64 { // or a huge one would turn negative
		index = core.Map(op.Minimum, core.Uint64, index, core.Scalar[uint64](math.MaxInt64))
	}
	check := func(in []Value) ([]Value, error) {
		checked := core.Cast(in[0], core.Int64)
		data, err := checked.Bytes()
		for _, position := range strided.Elements[int64](data) {
			if position < int64(low) || position >= int64(end) {
				return nil, core.Errorf(core.ErrIndex, "index %d is out of bounds: it must be from %d to %d", position, low, end-1)
			}
		}
		return []Value{checked}, err
	}
	return core.Callback("bounds", check, []core.Signature{{DType: core.Int64, Shape: index.Shape()}}, index)[0]
}

// FromStart returns positions in an axis of the given size, of which the negative ones count from its end.
func FromStart(index Value, size int) Value {
	c := Direct.In(core.Int64)
	return c.Where(c.Less(index, 0), c.Add(index, size), index)
}

// Take picks positions, its second input, along an axis of its first.
type Take struct {
	Axis int
	Mode OutOfRange
}

func (f Take) Expand(in []Value) Value {
	x, index := in[0], in[1]
	axis, err := Axis(x, f.Axis)
	if err != nil {
		return core.Fail(err)
	}
	if !index.DType().IsInteger() {
		return core.Failf(core.ErrDType, "%v cannot index %v: indices must be integers", index, x)
	}
	return GatherFrom(x, axis, []Value{Direct.Confine(index, Literal(x.Size(axis)), f.Mode)})
}

// shortRun is the number of elements below which it costs more to start a run of a gather than to
// write the result across its strides.
const shortRun = 16

// GatherFrom is [core.Gather] on the axes from first on. The axes before them stay where they are.
func GatherFrom(x Value, first int, indices []Value) Value {
	if first == 0 {
		return core.Gather(x, indices)
	}
	rank, run, end := 0, 0, first+len(indices)
	for _, index := range indices {
		rank, run = max(rank, index.Rank()), max(run, index.Len())
	}
	if x.Len() == 0 || run*x.Shape()[end:].Len() < shortRun {
		taken := core.Gather(core.Transpose(x, slices.Concat(Span(first, end), Span(0, first), Span(end, x.Rank()))), indices)
		if taken.Err() == nil { // The other way fails too, and names the right axis.
			return Consumed(taken, core.Transpose(taken, slices.Concat(Span(rank, rank+first), Span(0, rank), Span(rank+first, taken.Rank()))))
		}
	}
	leading := make([]Value, first, end)
	for axis := range leading {
		leading[axis] = Along(core.Iota(x.Size(axis)), axis, first+rank)
	}
	return core.Gather(x, append(leading, indices...))
}

// TakeAlong is NumPy's take_along_axis: its second input, of the first's rank, holds a position along
// Axis for each element of the result. The other axes broadcast.
type TakeAlong struct{ Axis int }

func (f TakeAlong) Expand(in []Value) Value {
	indices, err := IndicesAlong(in[0], in[1], f.Axis)
	if err != nil {
		return core.Fail(err)
	}
	return core.Gather(in[0], indices)
}

// IndicesAlong returns one index for each axis of x: positions for axis, and all of each other axis.
func IndicesAlong(x, positions Value, axis int) ([]Value, error) {
	axis, err := Axis(x, axis)
	if err != nil {
		return nil, err
	}
	if err := positions.Err(); err != nil {
		return nil, err
	}
	if positions.Rank() != x.Rank() {
		return nil, core.Errorf(core.ErrShape, "%v and its indices %v must have the same number of axes", x, positions)
	}
	indices := make([]Value, x.Rank())
	for i := range indices {
		if indices[i] = positions; i != axis {
			indices[i] = Along(core.Iota(x.Size(i)), i, x.Rank())
		}
	}
	return indices, nil
}

// Gather is x[i, j, ...]: its first input, with the leading axes indexed by the others.
type Gather struct{}

func (Gather) Expand(in []Value) Value { return core.Gather(in[0], in[1:]) }

// Scatter is a copy of x after x[i, j, ...] = v, given x, v and the indices. Of duplicates the last wins.
type Scatter struct{}

func (Scatter) Expand(in []Value) Value { return core.Scatter(in[0], in[2:], in[1], false) }

// Scatter applies [Scatter].
func (b *Builder) Scatter(x, updates Value, indices ...Value) Value {
	return b.Apply(Scatter{}, append([]Value{x, updates}, indices...)...)
}

// ScatterAdd is [Scatter] for x[i, j, ...] += v, in which duplicates add up.
type ScatterAdd struct{}

func (ScatterAdd) Expand(in []Value) Value { return core.Scatter(in[0], in[2:], in[1], true) }

// FlatNonZero lists the row-major positions of the nonzero elements, as int64. It needs the data.
type FlatNonZero struct{}

func (FlatNonZero) Expand(in []Value) Value { return core.NonZero(in[0]) }

// Coordinates turns row-major positions in shape into one int64 array for each axis.
func (b *Builder) Coordinates(positions Value, shape []int) []Value {
	c, coordinates := b.In(core.Int64), make([]Value, len(shape))
	for axis, size := range slices.Backward(shape) {
		if coordinates[axis] = positions; axis > 0 {
			coordinates[axis], positions = c.Of(op.Remainder, positions, size), c.Div(positions, size)
		}
	}
	return coordinates
}

// NonZero returns, for each axis, the coordinates of x's nonzero elements. It is [Builder.Coordinates] of
// [FlatNonZero], but divides only where a new row starts.
func NonZero(x Value) ([]Value, error) {
	flat, shape := core.NonZero(x), x.Shape()
	data, err := flat.Bytes()
	if err != nil || len(shape) <= 1 {
		return []Value{flat}, err
	}
	if _, err := core.ByteSize(core.Int64, []int{len(shape), flat.Len()}); err != nil {
		return nil, err
	}
	// The positions are ours, and become the last coordinates.
	last, positions := len(shape)-1, strided.Elements[int64](data)
	outer, at := make([][]int64, last), make([]int64, last)
	for axis := range outer {
		outer[axis] = make([]int64, len(positions))
	}
	var rowStart, rowEnd int64
	for i, position := range positions {
		if position >= rowEnd {
			row := position / int64(shape[last])
			rowStart, rowEnd = row*int64(shape[last]), (row+1)*int64(shape[last])
			for axis := last - 1; axis >= 0; axis-- {
				row, at[axis] = row/int64(shape[axis]), row%int64(shape[axis])
			}
		}
		positions[i] -= rowStart
		for axis, coordinate := range at {
			outer[axis][i] = coordinate
		}
	}
	coordinates := make([]Value, last, last+1)
	for axis, line := range outer {
		coordinates[axis] = core.FromBytes(core.Int64, []int{len(line)}, strided.Bytes(line))
	}
	return append(coordinates, flat), nil
}

// ArgWhere lists the int64 coordinates of the nonzero elements, one element to a row. It needs the data.
type ArgWhere struct{}

func (ArgWhere) Expand(in []Value) Value {
	coordinates, err := NonZero(in[0])
	switch {
	case err != nil:
		return core.Fail(err)
	case in[0].Rank() == 0:
		return core.FromSlice([]int64{}, []int{coordinates[0].Len(), 0})
	}
	return Direct.Stack(coordinates, 1)
}
