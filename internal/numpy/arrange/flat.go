package arrange

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// Put writes values, over and over, to row-major positions of x. Without values it writes nothing.
func Put(x, positions, values Value, mode fn.OutOfRange) error {
	positions = fn.Direct.Ravel(Integers(positions, positions.DType()))
	if err := cmp.Or(x.Err(), positions.Err(), values.Err()); err != nil {
		return err
	}
	if x.Len() == 0 && positions.Len() > 0 {
		return core.Errorf(core.ErrIndex, "%v has no elements to replace", x)
	}
	if positions.DType() == core.Bool {
		positions = core.Cast(positions, core.Int64)
	}
	if values.Len() == 0 {
		positions = fn.Part(positions, 0, 0, 0)
	}
	if values = fn.Direct.As(values, x.DType()); values.Len() == 1 {
		values = core.Reshape(values, nil)
	} else {
		values = Cycled(values, positions.Len())
	}
	positions = fn.Direct.Confine(positions, fn.Literal(x.Len()), mode)
	if x.IsRowMajor() || x.Rank() <= 1 {
		return core.ScatterInto(fn.Direct.Ravel(x), []Value{positions}, values, false)
	}
	positions = fn.FromStart(fn.Within(positions, -x.Len(), x.Len()), x.Len())
	return core.ScatterInto(x, fn.Direct.Coordinates(positions, x.Shape()), values, false)
}

// FillDiagonal writes values, over and over, to x's main diagonal. With wrap, that of a tall
// matrix starts again a row after each square.
func FillDiagonal(x, values Value, wrap bool) error {
	step, end := x.Size(1)+1, x.Len()
	if x.Rank() != 2 {
		if err := CheckCube(x); err != nil {
			return err
		}
		for range x.Rank() - 2 {
			step = step*x.Size(0) + 1
		}
	} else if !wrap {
		end = min(x.Size(0), x.Size(1)) * x.Size(1)
	}
	return Put(x, fn.Direct.In(core.Int64).Mul(core.Iota(fn.Count(0, end, step)), step), values, fn.Raise)
}

// RavelIndex returns the row-major positions in a shape of coordinates, which broadcast together.
func RavelIndex(b *fn.Builder, coordinates []Value, shape []int) Value {
	c, positions := b.In(core.Int64), b.As(coordinates[0], core.Int64)
	for axis := 1; axis < len(shape); axis++ {
		positions = c.Add(c.Mul(positions, shape[axis]), coordinates[axis])
	}
	return positions
}

// Compress keeps the positions of an axis at which the vector condition is not zero. It reads its data.
func Compress(b *fn.Builder, x Value, axis int, condition Value) Value {
	if condition.Err() == nil && condition.Rank() != 1 {
		return core.Failf(core.ErrShape, "the condition %v must be a vector", condition)
	}
	return b.Apply(fn.Take{Axis: axis}, x, b.Apply(fn.FlatNonZero{}, condition))
}

// Choose returns, for each element of which, that element of the choice that it names. The choices
// have one dtype, and everything broadcasts.
func Choose(which Value, choices []Value, mode fn.OutOfRange) Value {
	shapes := make([]core.Shape, len(choices))
	for i, x := range choices {
		shapes[i] = x.Shape()
	}
	shape, err := core.BroadcastShapes(shapes...)
	if err == nil {
		_, err = core.BroadcastShapes(shape, which.Shape())
	}
	if err != nil {
		return core.Fail(err)
	}
	which = fn.Direct.Confine(Integers(which, core.Int64), fn.Literal(len(choices)), mode)
	if len(choices) == 2 {
		return core.Map(op.Where, choices[0].DType(), which, choices[1], choices[0])
	}
	stretched := make([]Value, len(choices))
	for i, x := range choices {
		stretched[i] = core.Broadcast(x, shape)
	}
	return core.Gather(fn.Direct.Stack(stretched, 0), append([]Value{which}, Grid(fn.Direct, fn.Literals(shape...))...))
}
