package execute

import (
	"context"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Planning a small program takes about as long as one pass over this many elements.
const fusingElements = 1 << 15

// Formula is an eager call that is a long formula on large arrays, as an optimizer's update is.
// As a program it makes fewer passes, and no temporaries.
type Formula struct {
	call   *operator.Call
	traced operator.Call
	keys   []core.Value
}

// AsFormula traces a call, and reports whether it is one.
func AsFormula(o *operator.Op, c *operator.Call) (*Formula, bool) {
	isAwkward := func(x core.Value) bool { return x.IsRecorded() || x.Device() != core.CPU() || !x.IsRowMajor() }
	if o.Dynamic || len(c.In) == 0 || c.In[0].Len() < fusingElements || slices.ContainsFunc(c.In, isAwkward) {
		return nil, false
	}
	f := &Formula{call: c, traced: *c}
	f.traced.Builder, f.traced.In = new(fn.Builder), make([]core.Value, len(c.In))
	for i, x := range c.In {
		f.traced.In[i] = core.Input(x.DType(), x.Shape())
	}
	f.traced.Key = func() core.Value { // Real keys are drawn only if the formula runs.
		f.keys = append(f.keys, core.Input(core.Uint64, nil))
		return f.keys[len(f.keys)-1]
	}
	if o.Run(&f.traced) != nil {
		return nil, false
	}
	steps := 0
	for _, call := range f.traced.Calls {
		if _, ok := call.Function.(fn.Elementwise); ok {
			steps++
		}
	}
	return f, steps >= 3
}

// Results returns symbols of the outputs, and the inputs that the operator changes.
func (f *Formula) Results() (outputs, states []core.Value) {
	for _, u := range f.traced.Updates {
		states = append(states, f.call.In[u.Input])
	}
	return f.traced.Out, states
}

// Run changes the states and returns the outputs, which it writes to into unless that is nil.
func (f *Formula) Run(into []core.Value) ([]core.Value, error) {
	outputs, states := f.Results()
	if into == nil {
		into = make([]core.Value, len(outputs))
	}
	var wanted []core.Value
	for _, u := range f.traced.Updates {
		wanted = append(wanted, u.Value)
	}
	program, err := core.Compile(slices.Concat(f.traced.In, f.keys), append(wanted, outputs...), core.CompileParams{})
	if err != nil {
		return nil, err
	}
	if err := f.call.Context.Err(); err != nil {
		return nil, err
	}
	inputs, targets := slices.Clone(f.call.In), slices.Concat(states, into)
	for range f.keys {
		inputs = append(inputs, f.call.Key())
	}
	// Stopping halfway would leave the states half changed.
	if err := program.RunInto(context.WithoutCancel(f.call.Context), targets, inputs...); err != nil {
		return nil, err
	}
	return targets[len(states):], nil
}
