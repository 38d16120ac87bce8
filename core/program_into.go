package core

import (
	"context"
	"slices"

	"github.com/mxnp/mxnp/kernels/op"
)

// RunInto is [Program.Run] with the results written to outputs, which have their dtypes and shapes, and may
// share memory with inputs. It fills the absent ones with fresh values. If it stops early, their contents are undefined.
func (p *Program) RunInto(ctx context.Context, outputs []Value, inputs ...Value) error {
	if err := p.check(); err != nil {
		return err
	}
	if len(outputs) != len(p.outputs) {
		return Errorf(ErrArgument, "the program gives %d outputs, not %d", len(p.outputs), len(outputs))
	}
	if err := FirstError(inputs...); err != nil {
		return err
	}
	for i, dst := range outputs {
		if dst.IsAbsent() {
			continue
		}
		if err := checkWrite(dst, inputs); err != nil {
			return err
		}
		if want := p.outputs[i]; dst.DType() != want.DType || !slices.Equal(dst.shape(), want.Shape) {
			return Errorf(ErrShape, "output %d is %s, and cannot be written to %v", i, describe(want.DType, want.Shape), dst)
		}
	}
	direct := make([]Value, len(outputs))
	for i, dst := range outputs {
		if p.canWrite(i, outputs, inputs) {
			direct[i] = dst
		}
	}
	r, err := p.start(ctx, inputs, len(p.inputs), direct)
	if err != nil {
		return err
	}
	r.release()
	for i, y := range r.outputs {
		switch dst := outputs[i]; {
		case dst.IsAbsent():
			outputs[i] = y
		case dst != y:
			if err := MapInto(dst, op.Copy, dst.DType(), y); err != nil {
				return err
			}
			_ = y.Release()
		}
	}
	return nil
}

// canWrite reports whether the plan can compute output i where it is wanted.
func (p *Program) canWrite(i int, outputs, inputs []Value) bool {
	dst := outputs[i]
	if dst.Device() != p.device || dst.v.layout.Offset != 0 || !dst.IsRowMajor() {
		return false
	}
	for j, x := range inputs {
		if MayShareMemory(dst, x) && (!sameElements(dst, x) || !p.plan.MayOverwrite(i, j)) {
			return false
		}
	}
	for j, other := range outputs {
		if j != i && MayShareMemory(dst, other) {
			return false
		}
	}
	return true
}
