package execute

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Planning a small program takes about as long as one pass over this many elements.
const fusingElements = 1 << 15

// IsWorthFusing reports whether an eager call is a long formula on large arrays, as an optimizer's update is.
func IsWorthFusing(o *operator.Op, c *operator.Call) bool {
	isAwkward := func(x core.Value) bool { return x.IsRecorded() || x.Device() != core.CPU() || !x.IsRowMajor() }
	if o.Dynamic || len(c.In) == 0 || c.In[0].Len() < fusingElements || slices.ContainsFunc(c.In, isAwkward) {
		return false
	}
	trial := symbolic(c)
	trial.Builder, trial.Key = new(fn.Builder), func() core.Value { return core.Input(core.Uint64, nil) }
	if o.Run(trial) != nil {
		return false
	}
	steps := 0
	for _, call := range trial.Calls {
		if _, ok := call.Function.(fn.Elementwise); ok {
			steps++
		}
	}
	return steps >= 3
}

func symbolic(c *operator.Call) *operator.Call {
	traced := *c
	traced.In = make([]core.Value, len(c.In))
	for i, x := range c.In {
		traced.In[i] = core.Input(x.DType(), x.Shape())
	}
	return &traced
}

// Fused is [operator.Op.Run] through a program, which makes fewer passes and no temporaries.
func Fused(o *operator.Op, c *operator.Call) error {
	traced := symbolic(c)
	if err := o.Run(traced); err != nil {
		return err
	}
	wanted := slices.Clone(traced.Out)
	for _, u := range traced.Updates {
		wanted = append(wanted, u.Value)
	}
	program, err := core.Compile(traced.In, wanted, core.CompileParams{})
	if err != nil {
		return err
	}
	results, err := program.Run(c.Context, c.In...)
	if err != nil {
		return err
	}
	c.Out, c.Updates = results[:len(traced.Out):len(traced.Out)], traced.Updates
	for i := range c.Updates {
		c.Updates[i].Value = results[len(c.Out)+i]
	}
	return nil
}
