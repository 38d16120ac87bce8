package legacy

import (
	"cmp"
	"context"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/execute"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/legacy/internal/seed"
)

// compute runs an operator on data, and changes its states.
func (v invocation) compute(ctx context.Context, o *operator.Op, in []core.Value) ([]core.Value, error) {
	c := operator.Call{Context: ctx, In: in, Training: IsTraining(ctx), Key: func() core.Value { return core.Beside(core.Scalar(seed.NextKey(ctx)), in...) }}
	if !v.isView && len(v.subgraphs) == 0 {
		if formula := execute.AsFormula(o, &c, v.into != nil); formula != nil {
			outputs, states := formula.Results(&c)
			if err := cmp.Or(checkDestinations(v.into, outputs), checkWritable(states)); err != nil {
				return nil, err
			}
			return formula.Run(&c, v.into)
		}
	}
	if err := o.Run(&c); err != nil {
		return nil, err
	}
	// Lowerings return views freely, but in MXNet an output is an array of its own.
	for i, y := range c.Out {
		y = core.Beside(y, in...)
		c.Out[i] = y
		sharesY := func(x core.Value) bool { return core.MayShareMemory(x, y) }
		if !v.isView && (y.Len() == 0 || y.IsReadOnly() || !y.IsRowMajor() || slices.ContainsFunc(in, sharesY) || slices.ContainsFunc(c.Out[:i], sharesY)) {
			c.Out[i] = core.Copy(y)
		}
	}
	if err := cmp.Or(core.FirstError(c.Out...), checkDestinations(v.into, c.Out)); err != nil {
		return nil, err
	}
	targets, values := make([]core.Value, len(c.Updates)), make([]core.Value, len(c.Updates))
	for i, u := range c.Updates {
		targets[i], values[i] = in[u.Input], u.Value
	}
	if v.into == nil {
		return c.Out, overwrite(targets, values)
	}
	err := overwrite(append(targets, v.into...), append(values, c.Out...))
	for _, y := range c.Out {
		_ = y.Release()
	}
	return v.into, err
}

// checkDestinations checks the arrays of [InvokeInto], if there are any.
func checkDestinations(into, outputs []core.Value) error {
	if into != nil && len(into) != len(outputs) {
		return core.Errorf(core.ErrArgument, "it has %d outputs, not %d", len(outputs), len(into))
	}
	for i, dst := range into {
		switch y := outputs[i]; {
		case !slices.Equal(dst.Shape(), y.Shape()):
			return core.Errorf(core.ErrShape, "output %d is %v, and cannot be written to %v", i, y, dst)
		case dst.DType() != y.DType():
			return core.Errorf(core.ErrDType, "output %d is %v, and cannot be written to %v; use CopyTo, which converts", i, y, dst)
		case y.Device() != nil && dst.Device() != y.Device():
			return core.Errorf(core.ErrDevice, "output %d is on %v, and cannot be written to %v on %v", i, y.Device(), dst, dst.Device())
		}
	}
	return checkWritable(into)
}

func checkWritable(states []core.Value) error {
	for _, x := range states {
		if x.IsReadOnly() {
			return core.Errorf(core.ErrState, "%v is read-only, and the operator changes it; give it a copy", x)
		}
	}
	return nil
}

// overwrite changes an operator's states: all of them, or none.
func overwrite(states, values []core.Value) error {
	if err := cmp.Or(core.FirstError(slices.Concat(states, values)...), checkWritable(states)); err != nil {
		return err
	}
	for i, x := range states {
		dst, src := core.StopGradient(x), core.StopGradient(values[i])
		err := core.MapInto(dst, op.Copy, x.DType(), src)
		_, _ = dst.Release(), src.Release() // or their storage could never be reused
		if err != nil {
			return err
		}
	}
	return nil
}
