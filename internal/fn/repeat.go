package fn

import (
	"slices"

	"github.com/mxnp/mxnp/core"
)

// Tile repeats its whole input Reps times along each axis. The shorter of the two gains leading ones.
type Tile struct{ Reps []int }

func (f Tile) Expand(in []Value) Value {
	if slices.ContainsFunc(f.Reps, func(n int) bool { return n < 0 }) {
		return core.Failf(core.ErrArgument, "%v cannot be tiled %v times: no count can be negative", in[0], core.Shape(f.Reps))
	}
	x := Direct.AtLeast(in[0], len(f.Reps))
	if x.Err() != nil {
		return x
	}
	reps := append(slices.Repeat([]int{1}, x.Rank()-len(f.Reps)), f.Reps...)
	var own, stretched []int
	shape := x.Shape()
	for axis, size := range shape {
		if reps[axis] != 1 {
			own, stretched = append(own, 1), append(stretched, reps[axis])
		}
		if size != 1 {
			own, stretched = append(own, size), append(stretched, size)
		}
		shape[axis] = Literal(size).Times(Literal(reps[axis])).N
	}
	return CopyAs(core.Broadcast(core.Reshape(x, own), stretched), shape)
}

// Repeat repeats each position of an axis Count times.
type Repeat struct{ Axis, Count int }

func (f Repeat) Expand(in []Value) Value {
	x := in[0]
	axis, err := Axis(x, f.Axis)
	if err != nil {
		return core.Fail(err)
	}
	if f.Count < 0 {
		return core.Failf(core.ErrArgument, "%v cannot be repeated %d times", x, f.Count)
	}
	shape := x.Shape()
	shape[axis] = Literal(shape[axis]).Times(Literal(f.Count)).N
	return CopyAs(core.Broadcast(Direct.ExpandDims(x, axis+1), slices.Insert(x.Shape(), axis+1, f.Count)), shape)
}

// Roll shifts elements along an axis. Those that leave at one end come back at the other.
type Roll struct{ Axis, Shift int }

func (f Roll) Expand(in []Value) Value {
	x := in[0]
	axis, err := Axis(x, f.Axis)
	if err != nil {
		return core.Fail(err)
	}
	size := x.Size(axis)
	if size == 0 {
		return core.Copy(x)
	}
	cut := (size - f.Shift%size) % size
	return joined(axis, Part(x, axis, cut, size), Part(x, axis, 0, cut))
}
