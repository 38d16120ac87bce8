// Package flow defines the operators that call something else: a subgraph, or a Go function. It also
// lists those that cannot run here.
package flow

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Short names for what every definition uses.
type (
	value     = operator.Value
	call      = operator.Call
	inference = operator.Inference
)

// caller is what the control-flow operators' attributes share.
type caller struct {
	operator.Source
	NumArgs    int `mx:"num_args,required" min:"1" max:"65536"` // counts the subgraphs too
	NumOutputs int `mx:"num_outputs,required" min:"1" max:"65536"`

	sources [][]int // for each subgraph, the node's input that feeds each of its own
}

// wire checks that there is a subgraph for each of sources, with the given number of outputs.
func (a *caller) wire(outputs []int, sources ...[]int) error {
	if len(a.Graphs) != len(sources) || a.NumArgs < len(sources) {
		return core.Errorf(core.ErrArgument, "it takes %d subgraphs, not %d; build it with its function in package legacy", len(sources), len(a.Graphs))
	}
	for i, g := range a.Graphs {
		outside := func(input int) bool { return input < 0 || input >= a.NumArgs-len(sources) }
		if len(sources[i]) != len(g.Inputs()) || slices.ContainsFunc(sources[i], outside) {
			return core.Errorf(core.ErrArgument, "the locations of its inputs do not match the %d inputs of subgraph %d", len(g.Inputs()), i)
		}
		if g.Outputs() != outputs[i] {
			return core.Errorf(core.ErrArgument, "subgraph %d has %d outputs, not %d", i, g.Outputs(), outputs[i])
		}
	}
	a.sources = sources
	return nil
}

// inputs gives each input the role that it has inside.
func (a *caller) inputs() []operator.Input {
	inputs := operator.Data.Numbered("data", a.NumArgs-len(a.Graphs))
	for i, g := range a.Graphs {
		for j, in := range g.Inputs() {
			inputs[a.sources[i][j]].Role = max(inputs[a.sources[i][j]].Role, in.Role)
		}
	}
	return inputs
}

func (a *caller) outputs() []string {
	if a.NumOutputs == 1 {
		return []string{"output"}
	}
	return operator.Numbered("output", a.NumOutputs)
}

// infer refines ports, one for each of the node's inputs, through subgraph i, and returns its outputs.
func (a *caller) infer(s *inference, i int, ports []*operator.Port) []operator.Port {
	in := make([]operator.Port, len(a.sources[i]))
	for j, source := range a.sources[i] {
		in[j] = *ports[source]
	}
	out, operators, err := a.Graphs[i].Infer(in)
	if s.Unrolled += operators; err != nil {
		s.Fail(nil, "%w", err)
		return make([]operator.Port, a.Graphs[i].Outputs())
	}
	for j, source := range a.sources[i] {
		expect(s, ports[source], in[j])
	}
	return out
}

func expect(s *inference, p *operator.Port, known operator.Port) {
	s.ExpectDType(p, known.DType)
	s.ExpectShape(p, known.Shape)
}

// call runs subgraph i on values, one for each of the node's inputs, and keeps its states there.
func (a *caller) call(c *call, i int, values []value) ([]value, error) {
	in := make([]value, len(a.sources[i]))
	for j, source := range a.sources[i] {
		in[j] = values[source]
	}
	out, err := a.Graphs[i].Call(c, in)
	for j, source := range a.sources[i] {
		values[source] = in[j]
	}
	return out, err
}

// finish sets c's outputs, and passes on the states that have changed in values.
func (a *caller) finish(c *call, outputs, values []value) value {
	for i, in := range a.inputs() {
		if in.Role == operator.State && values[i] != c.In[i] {
			c.Updates = append(c.Updates, operator.Update{Input: i, Value: values[i], WithBackward: true})
		}
	}
	copy(c.Out, outputs)
	return outputs[0]
}

// IsTrue reads a condition, which has one element.
func IsTrue(condition value) (bool, error) {
	if condition.Err() == nil && condition.Len() != 1 {
		return false, core.Errorf(core.ErrShape, "a condition has one element, and this is %v", condition)
	}
	nonZero := core.NonZero(condition)
	return nonZero.Len() == 1, nonZero.Err()
}

// test runs subgraph 0, which is a condition.
func (a *caller) test(c *call, values []value) (bool, error) {
	out, err := a.call(c, 0, values)
	if err != nil {
		return false, err
	}
	return IsTrue(out[0])
}
