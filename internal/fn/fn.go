// Package fn is the level between MXNet's operators and core's primitives: functions with NumPy's
// meaning, such as reshape, conv and softmax. Package np wraps them, and operators lower to them.
//
// A function is a struct of its settings, and expands to primitives. A [Builder] can also record the
// calls made through it, with sizes as expressions of its values' sizes. That record is a model with
// its batch size still free, in a vocabulary small enough to print as Go or ONNX.
//
// Axes count from the end if negative. Dtypes are explicit: promotion happens above this level.
package fn

import (
	"slices"

	"github.com/mxnp/mxnp/core"
)

// Value is a core value.
type Value = core.Value

// Function is a function with its settings. The common ones are here, and families of others are in
// the packages below this one.
type Function interface {
	// Expand computes the function in primitives. No input has failed, but optional ones may be absent.
	Expand(in []Value) Value
}

// Several is a function with more than one result. Its Expand gives the first.
type Several interface {
	Function
	// ExpandAll is Expand for all the results.
	ExpandAll(in []Value) ([]Value, error)
}

// First returns the first of several results, or their error.
func First(results []Value, err error) Value {
	if err != nil {
		return core.Fail(err)
	}
	return results[0]
}

// Apply returns f of its inputs.
func Apply(f Function, inputs ...Value) Value {
	if err := inputError(inputs); err != nil {
		return core.Fail(err)
	}
	return f.Expand(inputs)
}

func inputError(inputs []Value) error {
	for i, x := range inputs {
		if i > 0 && x.IsAbsent() { // Its error would take microseconds to make.
			continue
		}
		if err := x.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Builder applies functions and records the calls. A nil Builder only applies them.
type Builder struct{ Calls []Call }

// Direct is the Builder that records nothing.
var Direct *Builder

// Call is one recorded use of a function. An input that is no earlier call's output is an input
// of the whole record, or a literal.
type Call struct {
	Function Function
	Inputs   []Value
	Output   Value
	Others   []Value // the results after the first, if Function is a [Several]
}

// Apply returns f of its inputs.
func (b *Builder) Apply(f Function, inputs ...Value) Value {
	out := Apply(f, inputs...)
	if b != nil {
		b.Calls = append(b.Calls, Call{Function: f, Inputs: slices.Clone(inputs), Output: out})
	}
	return out
}

// Finish returns y, and releases every other result that b has recorded, so that the steps of a
// formula reuse each other's memory from call to call. No gradient rule may have captured one.
func (b *Builder) Finish(y Value) Value {
	for _, call := range b.Calls {
		if call.Output != y && !slices.Contains(call.Inputs, call.Output) {
			_ = call.Output.Release()
		}
	}
	return y
}

// ApplyAll returns all the results of f, or the first error.
func (b *Builder) ApplyAll(f Several, inputs ...Value) ([]Value, error) {
	if err := inputError(inputs); err != nil {
		return nil, err
	}
	out, err := f.ExpandAll(inputs)
	if err == nil {
		err = core.FirstError(out...)
	}
	if err != nil {
		return nil, err
	}
	if b != nil {
		b.Calls = append(b.Calls, Call{f, slices.Clone(inputs), out[0], slices.Clone(out[1:])})
	}
	return out, nil
}

// Axis returns the position of one of x's axes.
func Axis(x Value, axis int) (int, error) {
	if err := x.Err(); err != nil {
		return 0, err
	}
	if axis < -x.Rank() || axis >= x.Rank() {
		return 0, core.Errorf(core.ErrIndex, "axis %d is out of bounds for %v", axis, x)
	}
	return (axis + x.Rank()) % x.Rank(), nil
}

// Axes is [Axis] for each of several distinct axes. Nil means all of them.
func Axes(x Value, axes []int) ([]int, error) {
	if axes == nil {
		return Span(0, x.Rank()), x.Err()
	}
	positions := make([]int, len(axes))
	for i, axis := range axes {
		var err error
		if positions[i], err = Axis(x, axis); err != nil {
			return nil, err
		}
		if slices.Contains(positions[:i], positions[i]) {
			return nil, core.Errorf(core.ErrIndex, "%v: axis %d is named twice", x, positions[i])
		}
	}
	return positions, nil
}

// Span returns the ints from start up to end.
func Span(start, end int) []int {
	ints := make([]int, max(end-start, 0))
	for i := range ints {
		ints[i] = start + i
	}
	return ints
}

// OtherAxes returns those of rank axes that are not among axes.
func OtherAxes(rank int, axes ...int) []int {
	return slices.DeleteFunc(Span(0, rank), func(axis int) bool { return slices.Contains(axes, axis) })
}
