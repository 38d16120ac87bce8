package legacy

import (
	"context"
	"maps"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy/internal/flow"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// CustomOp is an operator written in Go, as mx.operator.CustomOp and CustomOpProp were in Python.
// Only Forward is required. The functions may be called from any goroutine. They get arrays that
// hold data, which they must not keep, and must not write to unless they are states.
type CustomOp struct {
	Inputs  []string // one "data" if empty
	States  []string // auxiliary states, which follow the inputs
	Outputs []string // one "output" if empty

	// Forward computes the outputs. In training its context is under [WithTraining], and so is Backward's.
	Forward func(ctx context.Context, inputs []NDArray) ([]NDArray, error)

	// Backward returns the inputs' gradients; one that is absent or left off the end is zero.
	// Without it, the gradient is the derivative of the operators that Forward calls.
	Backward func(ctx context.Context, inputs, outputs, outputGradients []NDArray) ([]NDArray, error)

	// InferShape returns the outputs' shapes, and promises that they have the first input's dtype.
	// With it, and without states, a graph that holds the operator is still compiled. Otherwise the
	// graph runs node by node, which is slower.
	InferShape func(inputs [][]int) (outputs [][]int, err error)
}

// RegisterCustom is mx.operator.register: it says how to run the Custom nodes whose op_type is
// opType. Call it once, before loading a graph that holds one. Build gets a node's other attributes.
func RegisterCustom(opType string, build func(attrs map[string]string) (CustomOp, error)) error {
	if opType == "" || build == nil {
		return core.Errorf(core.ErrArgument, "it takes a name and a function")
	}
	if !flow.RegisterFunction(opType, func(attrs map[string]string) (*flow.Function, error) {
		op, err := build(attrs)
		if err == nil && op.Forward == nil {
			err = core.Errorf(core.ErrArgument, "the operator has no Forward")
		}
		return op.function(), err
	}) {
		return core.Errorf(core.ErrState, "the op_type %q is registered already", opType)
	}
	return nil
}

// Custom is Custom: it calls the operator that [RegisterCustom] knows as opType.
func Custom(ctx context.Context, opType string, attrs map[string]string, inputs ...NDArray) ([]NDArray, error) {
	v := use("Custom")
	maps.Copy(v.attrs, attrs)
	v.attrs["op_type"] = opType
	return v.run(ctx, inputs)
}

func (op CustomOp) function() *flow.Function {
	f := &flow.Function{Outputs: slices.Clone(op.Outputs), InferShape: op.InferShape}
	for _, name := range op.Inputs {
		f.Inputs = append(f.Inputs, operator.Data.Named(name))
	}
	if f.Inputs == nil {
		f.Inputs = slices.Clone(operator.Unary)
	}
	for _, name := range op.States {
		f.Inputs = append(f.Inputs, operator.State.Named(name))
	}
	if len(f.Outputs) == 0 {
		f.Outputs = []string{"output"}
	}
	arrays := face.WrapAll[NDArray]
	f.Forward = func(ctx context.Context, training bool, inputs []core.Value) ([]core.Value, error) {
		outputs, err := op.Forward(inMode(ctx, training), arrays(inputs))
		return face.Values(outputs), err
	}
	if op.Backward != nil {
		f.Backward = func(training bool, inputs, outputs, seeds []core.Value) ([]core.Value, error) {
			grads, err := op.Backward(inMode(context.Background(), training), arrays(inputs), arrays(outputs), arrays(seeds))
			return face.Values(grads), err
		}
	}
	return f
}

func inMode(ctx context.Context, training bool) context.Context {
	if training {
		return WithTraining(ctx)
	}
	return ctx
}
