package core

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/plan"
	"github.com/mxnp/mxnp/core/internal/view"
)

// Program computes outputs from inputs of fixed dtypes and shapes, with its work fused and its
// memory planned. Any number of goroutines may run it.
type Program struct {
	plan    *plan.Program
	device  driver.Device
	inputs  []Signature
	outputs []Signature
}

// CompileParams says how to compile.
type CompileParams struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Device driver.Device // where the program runs; CPU if nil
}

// Compile returns the program that computes outputs from inputs, which are distinct symbolic values.
// Concrete operands are constants: they are folded and prepared, and must not be written afterwards.
func Compile(inputs, outputs []Value, params CompileParams) (*Program, error) {
	return compile(inputs, outputs, 0, math.MaxUint64, params)
}

// compile plans a program that pauses before its last lateOutputs outputs, and the nodes after a serial number.
func compile(inputs, outputs []Value, lateOutputs int, pause uint64, params CompileParams) (*Program, error) {
	if err := FirstError(slices.Concat(inputs, outputs)...); err != nil {
		return nil, err
	}
	p := &Program{device: params.Device, inputs: signatures(inputs), outputs: signatures(outputs)}
	if p.device == nil {
		p.device = CPU()
	}
	graph, err := planGraph(inputs, outputs, pause, p.device)
	if err != nil {
		return nil, err
	}
	graph.LateOutputs = lateOutputs
	if p.plan, err = plan.Compile(graph, p.device, SetByteLimit(-1)); err != nil {
		return nil, p.explain(err)
	}
	return p, nil
}

func signatures(values []Value) []Signature {
	out := make([]Signature, len(values))
	for i, x := range values {
		out[i] = Signature{x.DType(), x.shape()}
	}
	return out
}

// Run computes the outputs, which are fresh and on no tape. It stops early once ctx is done.
func (p *Program) Run(ctx context.Context, inputs ...Value) ([]Value, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	r, err := p.start(ctx, inputs, len(p.inputs), make([]Value, len(p.outputs)))
	if err != nil {
		return nil, err
	}
	r.release()
	return r.outputs, nil
}

func (p *Program) check() error {
	if p == nil || p.plan == nil {
		return Errorf(ErrArgument, "the program is nil or zero; it comes from Compile or CompileGradient")
	}
	return nil
}

// A programRun is the memory of one run.
type programRun struct {
	arena         driver.Memory
	in, out       []driver.Memory
	outputs, held []Value
}

// start runs the steps before the pause, which take the first so many inputs, and fill the first outputs.
func (p *Program) start(ctx context.Context, inputs []Value, takes int, outputs []Value) (r programRun, err error) {
	if err := p.check(); err != nil {
		return r, err
	}
	if len(inputs) != takes {
		return r, Errorf(ErrArgument, "the program takes %d inputs, not %d", takes, len(inputs))
	}
	memories := make([]driver.Memory, len(p.inputs)+len(p.outputs))
	r.in, r.out = memories[:len(p.inputs)], memories[len(p.inputs):]
	if err = ctx.Err(); err == nil {
		err = p.bind(&r, inputs, outputs, 0, 0)
	}
	if err != nil {
		return r, err
	}
	if r.arena, err = p.plan.NewArena(); err != nil {
		return r, p.explain(err)
	}
	if err := p.plan.Run(ctx, r.arena, r.in, r.out); err != nil {
		r.release()
		return r, p.explain(err)
	}
	return r, nil
}

// bind gives r the inputs and the outputs from their positions onwards, and allocates the outputs that are absent.
// It holds on to the copies that it makes, and to what the steps after the pause read.
func (p *Program) bind(r *programRun, inputs, outputs []Value, firstInput, firstOutput int) error {
	for j, given := range inputs {
		i := firstInput + j
		if !p.plan.Reads(i) && given.DType() == p.inputs[i].DType && slices.Equal(given.shape(), p.inputs[i].Shape) {
			continue
		}
		x, err := p.accept(i, given)
		if err != nil {
			return err
		}
		if r.in[i] = x.v.store.memory(); x != given {
			r.held = append(r.held, x)
		} else if p.plan.KeepsInput(i) {
			r.held = append(r.held, x.saved())
		}
	}
	r.outputs = outputs
	for j, y := range outputs {
		if s := p.outputs[firstOutput+j]; y.IsAbsent() {
			y = allocate(p.device, s.DType, s.Shape)
		} else {
			y.v.store.noteWrite(inputs...)
		}
		if y.v.err != nil {
			return y.v.err
		}
		if r.outputs[j], r.out[firstOutput+j] = y, y.v.store.memory(); p.plan.KeepsOutput(firstOutput + j) {
			r.held = append(r.held, y.saved())
		}
	}
	return nil
}

func (r *programRun) release() {
	for _, x := range r.held {
		x.v.savedAt = 0 // It may have been written to since.
		_ = x.Release()
	}
	if r.arena != nil {
		r.arena.Free()
	}
	r.arena, r.held = nil, nil
}

// accept returns input i as the plan expects it: on its device, row-major, and at the start of its memory.
func (p *Program) accept(i int, x Value) (Value, error) {
	if err := x.checkData(); err != nil {
		return x, err
	}
	if want := p.inputs[i]; x.DType() != want.DType || !slices.Equal(x.shape(), want.Shape) {
		return x, Errorf(ErrShape, "input %d is %v, and the program takes %s", i, x, describe(want.DType, want.Shape))
	}
	if x = onDevice(x, p.device); x.v.err == nil && (x.v.layout.Offset != 0 || !x.v.layout.IsRowMajor()) {
		x = evaluate(view.Copy(x.v.layout.Type), x.DType(), x.shape(), []Value{x})
	}
	return x, x.v.err
}

func (p *Program) explain(err error) error {
	var kernel *plan.KernelError
	var arena *plan.ArenaError
	switch {
	case errors.As(err, &kernel):
		return kernelError(p.device, kernel.Primitive, kernel.Err)
	case errors.As(err, &arena):
		return Errorf(ErrLimit, "%v of working memory, over the limit of %d; use a smaller input, or core.SetByteLimit", err, SetByteLimit(-1))
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	}
	return Errorf(ErrDevice, "on %v: %w", p.device, err)
}
