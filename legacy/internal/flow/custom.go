package flow

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/attr"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Function is a user's operator with its attributes settled. See legacy.CustomOp.
type Function struct {
	Inputs     []operator.Input
	Outputs    []string
	InferShape func(inputs [][]int) (outputs [][]int, err error)
	Forward    func(ctx context.Context, training bool, inputs []value) ([]value, error)
	Backward   func(training bool, inputs, outputs, seeds []value) ([]value, error)
}

var functions sync.Map // op_type to func(attrs map[string]string) (*Function, error)

// RegisterFunction adds a kind of Custom node, and reports whether its name was free.
func RegisterFunction(opType string, settle func(attrs map[string]string) (*Function, error)) bool {
	_, taken := functions.LoadOrStore(opType, settle)
	return !taken
}

type custom struct {
	operator.Source
	f *Function
}

func init() {
	operator.Register(operator.Def[custom]{
		Name: "Custom", Aliases: []string{"_npi_Custom"}, MixedDTypes: true,
		InputsOf:  func(a *custom) []operator.Input { return a.f.Inputs },
		Outputs:   func(a *custom) []string { return a.f.Outputs },
		DynamicIf: (*custom).needsData,
		Check:     checkCustom, Infer: inferCustom, Lower: lowerCustom,
	})
}

func checkCustom(a *custom) (err error) {
	opType, attrs := a.Attrs["op_type"], maps.Clone(a.Attrs)
	settle, ok := functions.Load(opType)
	if !ok {
		return core.Errorf(core.ErrUnsupported, "nothing is registered for the op_type %q; write it in Go, and call legacy.RegisterCustom first", opType)
	}
	maps.DeleteFunc(attrs, func(key, _ string) bool { return key == "op_type" || attr.IsHidden(key) })
	if a.f, err = settle.(func(map[string]string) (*Function, error))(attrs); err != nil {
		return core.Errorf(core.ErrArgument, "op_type %q: %w", opType, err)
	}
	return nil
}

// needsData reports whether the function cannot run inside a program.
func (a *custom) needsData() bool {
	return a.f.InferShape == nil || slices.ContainsFunc(a.f.Inputs, func(in operator.Input) bool { return in.Role == operator.State })
}

func inferCustom(s *inference, a *custom) {
	if a.f.InferShape == nil || !s.AllKnown() {
		return
	}
	shapes := make([][]int, len(s.In))
	for i, p := range s.In {
		shapes[i] = p.Sizes()
	}
	outputs, err := a.outputShapes(shapes)
	if err != nil {
		s.Fail(nil, "%w", err)
	}
	for i, shape := range outputs {
		s.Expect(s.Out[i], shape...)
	}
}

func (a *custom) outputShapes(inputs [][]int) ([][]int, error) {
	outputs, err := a.f.InferShape(inputs)
	switch {
	case err != nil:
		return nil, core.Errorf(core.ErrShape, "%w", err)
	case len(outputs) != len(a.f.Outputs):
		return nil, core.Errorf(core.ErrArgument, "InferShape gives %d shapes for %d outputs", len(outputs), len(a.f.Outputs))
	}
	return outputs, nil
}

func lowerCustom(c *call, a *custom) value {
	outputs, err := a.forward(c)
	if err == nil && len(outputs) != len(c.Out) {
		err = core.Errorf(core.ErrArgument, "Forward gives %d arrays for %d outputs", len(outputs), len(c.Out))
	}
	if err != nil {
		return core.Fail(err)
	}
	if a.f.Backward == nil && a.needsData() { // The tape has followed Forward itself.
		copy(c.Out, outputs)
		return c.Out[0]
	}
	// All outputs pass through one flat array, so that Backward runs once, with all their gradients.
	flat, dtype := make([]value, len(outputs)), outputs[0].DType()
	for i, y := range outputs {
		if flat[i] = core.Reshape(y, []int{y.Len()}); y.DType() != dtype {
			dtype = core.Float64
		}
	}
	for i := range flat {
		flat[i] = fn.Direct.As(flat[i], dtype)
	}
	joined := core.WithGradient(core.Concat(flat, 0), c.In, func(g value) []value {
		return core.Callback("Backward", func(in []value) ([]value, error) {
			inputs, rest := in[:len(c.In)], in[len(c.In):]
			return a.backward(c.Training, inputs, rest[:len(outputs)], rest[len(outputs):])
		}, signatures(c.In), slices.Concat(c.In, outputs, apart(g, outputs))...)
	})
	copy(c.Out, apart(joined, outputs))
	return c.Out[0]
}

// apart cuts a flat array into arrays like models.
func apart(flat value, models []value) []value {
	parts, start := make([]value, len(models)), 0
	for i, model := range models {
		part := core.Slice(flat, []core.Range{{Start: start, Step: 1, Count: model.Len()}})
		parts[i], start = fn.Direct.As(core.Reshape(part, model.Shape()), model.DType()), start+model.Len()
	}
	return parts
}

func signatures(values []value) []core.Signature {
	list := make([]core.Signature, len(values))
	for i, x := range values {
		list[i] = core.Signature{DType: x.DType(), Shape: x.Shape()}
	}
	return list
}

func (a *custom) forward(c *call) ([]value, error) {
	if a.needsData() {
		in := slices.Clone(c.In)
		for i, x := range in {
			if a.f.Backward != nil {
				in[i] = core.StopGradient(x)
			}
		}
		return a.f.Forward(c.Context, c.Training, in)
	}
	shapes := make([][]int, len(c.In))
	for i, x := range c.In {
		shapes[i] = x.Shape()
	}
	outputs, err := a.outputShapes(shapes)
	results := make([]core.Signature, len(outputs))
	for i, shape := range outputs {
		results[i] = core.Signature{DType: c.In[0].DType(), Shape: shape}
	}
	forward := func(in []value) ([]value, error) { return a.f.Forward(context.Background(), c.Training, in) }
	if err != nil {
		return nil, err
	}
	return core.Callback("Forward", forward, results, c.In...), nil
}

// backward returns a gradient for each input. Without a rule it runs Forward again, on a tape.
func (a *custom) backward(training bool, inputs, outputs, seeds []value) ([]value, error) {
	if a.f.Backward == nil {
		watched := make([]value, len(inputs))
		for i, x := range inputs {
			watched[i] = core.Watch(x)
		}
		outputs, err := a.f.Forward(context.Background(), training, slices.Clone(watched))
		if err != nil {
			return nil, err
		}
		grads, err := core.Gradients(outputs, seeds, watched)
		for i, g := range grads {
			grads[i] = core.StopGradient(g)
		}
		return grads, err
	}
	grads, err := a.f.Backward(training, inputs, outputs, seeds)
	if err != nil || len(grads) > len(inputs) {
		return grads, err
	}
	grads = append(grads, make([]value, len(inputs)-len(grads))...)
	for i, x := range inputs {
		if grads[i].IsAbsent() {
			grads[i] = core.Full(x.Shape(), 0, x.DType())
		}
	}
	return grads, nil
}
