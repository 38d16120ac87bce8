package core

import (
	"cmp"
	"context"
	"slices"
)

// GradientProgram is a [Program] in two halves: a forward pass, and the backward pass that takes
// its outputs' gradients to its inputs'. Any number of goroutines may run it.
type GradientProgram struct {
	program         *Program // one plan with a pause, so that what is saved stays where it was computed
	inputs, outputs int      // of the forward pass
}

// CompileGradient is like [Compile]. The backward pass differentiates the first differentiated of
// the outputs with respect to wrt.
func CompileGradient(inputs, outputs []Value, differentiated int, wrt []Value, params CompileParams) (*GradientProgram, error) {
	if differentiated < 0 || differentiated > len(outputs) {
		return nil, Errorf(ErrArgument, "cannot differentiate %d of %d outputs", differentiated, len(outputs))
	}
	if err := FirstError(slices.Concat(inputs, outputs)...); err != nil {
		return nil, err
	}
	boundary := serials.Load()
	seeds := make([]Value, differentiated)
	for i := range seeds {
		seeds[i] = Input(outputs[i].DType(), outputs[i].shape())
	}
	grads, err := Gradients(outputs[:differentiated], seeds, wrt)
	if err != nil {
		return nil, err
	}
	program, err := compile(slices.Concat(inputs, seeds), slices.Concat(outputs, grads), len(grads), boundary, params)
	if err != nil {
		return nil, err
	}
	return &GradientProgram{program, len(inputs), len(outputs)}, nil
}

// Pullback is what one forward pass saved for the backward pass. It serves one goroutine at a time.
type Pullback struct {
	p   *GradientProgram
	run programRun
}

// Forward computes the outputs.
func (p *GradientProgram) Forward(ctx context.Context, inputs ...Value) ([]Value, *Pullback, error) {
	if p == nil {
		p = new(GradientProgram) // which start refuses
	}
	r, err := p.program.start(ctx, inputs, p.inputs, make([]Value, p.outputs))
	if err != nil {
		return nil, nil, err
	}
	return r.outputs, &Pullback{p, r}, nil
}

// Run computes the gradients from one seed for each differentiated output. It fails if an input or
// output that it reads has been written to since the forward pass.
func (b *Pullback) Run(ctx context.Context, seeds ...Value) ([]Value, error) {
	if b == nil || b.p == nil {
		return nil, Errorf(ErrArgument, "the pullback is nil or zero; it comes from GradientProgram.Forward")
	}
	p := b.p.program
	switch want := len(p.inputs) - b.p.inputs; {
	case b.run.arena == nil:
		return nil, Errorf(ErrState, "the pullback is used after Release")
	case len(seeds) != want:
		return nil, Errorf(ErrArgument, "the backward pass takes %d gradients, not %d", want, len(seeds))
	}
	late := programRun{in: b.run.in, out: b.run.out}
	defer late.release()
	if err := cmp.Or(ctx.Err(), FirstError(b.run.held...), p.bind(&late, seeds, make([]Value, len(p.outputs)-b.p.outputs), b.p.inputs, b.p.outputs)); err != nil {
		return nil, err
	}
	if err := p.plan.Resume(ctx, b.run.arena, late.in, late.out); err != nil {
		return nil, p.explain(err)
	}
	return late.outputs, nil
}

// Release hands back what the forward pass saved.
func (b *Pullback) Release() {
	if b != nil {
		b.run.release()
	}
}
