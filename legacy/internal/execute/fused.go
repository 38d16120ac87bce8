package execute

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/recent"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Planning a small program takes about as long as one pass over this many elements.
const fusingElements = 1 << 15

// Formula is an eager call that is a long formula on large arrays, as an optimizer's update is.
// As a program it makes fewer passes, and no temporaries.
type Formula struct {
	program *core.Program // gives the new states, and then the outputs
	outputs []core.Value  // as symbols
	states  []int         // the inputs that it changes
	keys    int           // random ones, which follow the inputs
}

// These hold nil for the calls that are no formulas.
var (
	formulas      recent.Cache[*Formula]
	smallFormulas recent.Habits[*Formula]
)

// AsFormula returns a call as a Formula, or nil. The operator must have no subgraphs.
// A call that is likely to be in a loop may become one on small arrays too.
func AsFormula(o *operator.Op, c *operator.Call, inLoop bool) *Formula {
	isAwkward := func(x core.Value) bool { return x.IsRecorded() || x.Device() != core.CPU() || !x.IsRowMajor() }
	if o.Dynamic || o.IsFormula || len(c.In) == 0 {
		return nil
	}
	small, get := c.In[0].Len() < fusingElements, formulas.Get
	if small && (!inLoop || !c.In[0].DType().IsFloat()) || slices.ContainsFunc(c.In, isAwkward) {
		return nil
	}
	if small {
		get = smallFormulas.Get
	}
	key := fmt.Appendln(make([]byte, 0, 128), o.Name, o.Mode, c.Training, len(c.In))
	for _, x := range c.In {
		key = recent.AppendSignature(key, x)
	}
	names := make([]string, 0, 8)
	for name := range o.Attrs {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range names {
		for _, text := range []string{name, o.Attrs[name]} {
			key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
		}
	}
	// Whatever fails here is reported by the plain call.
	f, _ := get(c.Context, string(key), func() (*Formula, error) { return traceFormula(o, *c, small) })
	return f
}

func traceFormula(o *operator.Op, c operator.Call, small bool) (*Formula, error) {
	var inputs []core.Value
	for _, x := range c.In {
		inputs = append(inputs, core.Input(x.DType(), x.Shape()))
	}
	c.Builder, c.In = new(fn.Builder), slices.Clone(inputs)
	c.Key = func() core.Value {
		inputs = append(inputs, core.Input(core.Uint64, nil))
		return inputs[len(inputs)-1]
	}
	err := o.Run(&c)
	steps := 0
	for _, call := range c.Calls {
		switch call.Function.(type) {
		case fn.Elementwise:
			steps++
		case fn.CustomGradient:
		default:
			if small { // Whether it is planned depends on earlier calls, and its rounding must not.
				return nil, err
			}
		}
	}
	if err != nil || steps < 3 {
		return nil, err
	}
	f := &Formula{outputs: c.Out, keys: len(inputs) - len(c.In)}
	var wanted []core.Value
	for _, u := range c.Updates {
		f.states, wanted = append(f.states, u.Input), append(wanted, u.Value)
	}
	if f.program, err = core.Compile(inputs, append(wanted, c.Out...), core.CompileParams{}); err != nil {
		return nil, err
	}
	return f, nil
}

// Results returns symbols of the outputs, and the call's inputs that the operator changes.
func (f *Formula) Results(c *operator.Call) (outputs, states []core.Value) {
	for _, i := range f.states {
		states = append(states, c.In[i])
	}
	return f.outputs, states
}

// Run changes the states and returns the outputs, which it writes to into unless that is nil.
func (f *Formula) Run(c *operator.Call, into []core.Value) ([]core.Value, error) {
	if err := c.Context.Err(); err != nil {
		return nil, err
	}
	outputs, states := f.Results(c)
	if into == nil {
		into = make([]core.Value, len(outputs))
	}
	inputs, targets := slices.Clone(c.In), slices.Concat(states, into)
	for range f.keys {
		inputs = append(inputs, c.Key())
	}
	// Stopping halfway would leave the states half changed.
	if err := f.program.RunInto(context.WithoutCancel(c.Context), targets, inputs...); err != nil {
		return nil, err
	}
	return targets[len(states):], nil
}
