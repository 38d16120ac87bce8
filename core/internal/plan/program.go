package plan

import (
	"context"
	"fmt"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/cpu"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Program is a list of prepared kernels. Any number of goroutines may run it.
type Program struct {
	lifetimes
	device      driver.Device
	steps       []step
	arenaBytes  int
	maxOperands int
	reads       []bool
	pause       int             // the first step that waits for Resume
	keeps       map[[2]int]bool // the inputs and outputs that those steps read, by kind and index
}

type step struct {
	primitive driver.Primitive
	kernel    driver.Kernel
	sliced    *sliced // instead of a kernel
	out       *block
	in        []*block
}

// KernelError is the failure of one primitive.
type KernelError struct {
	Primitive driver.Primitive
	Err       error
}

func (e *KernelError) Error() string { return fmt.Sprintf("%s: %v", e.Primitive.Name(), e.Err) }

// ArenaError says that a program would take more working memory than it may.
type ArenaError struct{ Bytes int }

func (e *ArenaError) Error() string { return fmt.Sprintf("the program takes %d bytes", e.Bytes) }

// Compile plans g for a device. Inputs and outputs are row-major, and start their memory.
func Compile(g *Graph, device driver.Device, maxArena int) (*Program, error) {
	g.link()
	if d, ok := device.(driver.LayerDevice); ok {
		if err := g.formLayers(d); err != nil {
			return nil, err
		}
	}
	g.fuseElementwise()
	if err := g.upload(device); err != nil {
		return nil, err
	}
	var tasks []task
	if device == (cpu.Device{}) {
		g.sumByItems()
		tasks = sliceBatches(concatInPlace(g.schedule()))
		multiplyIntoOutputs(tasks)
	} else {
		tasks = g.schedule()
	}
	p := &Program{lifetimes: findLifetimes(tasks), device: device, arenaBytes: placeTemporaries(tasks), keeps: map[[2]int]bool{}}
	if p.arenaBytes > maxArena {
		return nil, &ArenaError{p.arenaBytes}
	}
	for _, n := range g.Inputs {
		p.reads = append(p.reads, n.output || len(n.users) > 0)
	}
	p.steps = make([]step, 0, len(tasks))
	for _, t := range tasks {
		if err := p.add(t); err != nil {
			return nil, err
		}
		if !t.late {
			p.pause = len(p.steps)
			continue
		}
		for _, in := range t.in {
			p.keeps[[2]int{int(in.block.kind), in.block.index}] = true
		}
	}
	return p, nil
}

func (p *Program) add(t task) error {
	layouts, blocks := make([]strided.Layout, len(t.in)), make([]*block, len(t.in))
	for i, in := range t.in {
		layouts[i], blocks[i] = in.inMemory(), in.block
	}
	if b, ok := t.primitive.(*batched); ok {
		prepared, err := b.prepare(blocks)
		if err != nil {
			return &KernelError{b, err}
		}
		p.steps = append(p.steps, step{primitive: b, sliced: prepared, in: blocks})
		p.maxOperands = max(p.maxOperands, len(blocks))
		return nil
	}
	for _, call := range view.Expand(t.primitive, t.out.inMemory(), layouts) {
		s := step{primitive: call.Primitive, out: t.out.block, in: blocks[call.From:call.To]}
		var err error
		if s.kernel, err = prepare(p.device, call.Primitive, call.Out, layouts[call.From:call.To]); err != nil {
			return &KernelError{call.Primitive, err}
		}
		p.steps, p.maxOperands = append(p.steps, s), max(p.maxOperands, len(s.in))
	}
	return nil
}

func prepare(device driver.Device, p driver.Primitive, out strided.Layout, in []strided.Layout) (driver.Kernel, error) {
	if l, ok := p.(layer); ok {
		return l.prepared.Prepare(l.windows, out, in)
	}
	return device.Prepare(p, out, in)
}

// inMemory returns the layout with its offset counted from the start of the arena, if it lies there.
func (p place) inMemory() strided.Layout {
	p.layout.Offset += p.block.offset / p.layout.Type.Size()
	return p.layout
}

// Reads reports whether the program reads input i. If not, Run takes nil for it.
func (p *Program) Reads(i int) bool { return p.reads[i] }

// KeepsInput reports whether the steps after the pause read input i.
func (p *Program) KeepsInput(i int) bool { return p.keeps[[2]int{int(input), i}] }

// KeepsOutput reports whether they read output i.
func (p *Program) KeepsOutput(i int) bool { return p.keeps[[2]int{int(output), i}] }

// NewArena returns the working memory for one run.
func (p *Program) NewArena() (driver.Memory, error) { return p.device.Alloc(p.arenaBytes) }

// Run fills the outputs that are not late. It stops between kernels once ctx is done.
func (p *Program) Run(ctx context.Context, arena driver.Memory, inputs, outputs []driver.Memory) error {
	return p.run(ctx, p.steps[:p.pause], arena, inputs, outputs)
}

// Resume fills the late outputs, from the arena of a run and the inputs and outputs that it keeps.
func (p *Program) Resume(ctx context.Context, arena driver.Memory, inputs, outputs []driver.Memory) error {
	return p.run(ctx, p.steps[p.pause:], arena, inputs, outputs)
}

func (p *Program) run(ctx context.Context, steps []step, arena driver.Memory, inputs, outputs []driver.Memory) error {
	memory := func(b *block) driver.Memory {
		switch b.kind {
		case temporary:
			return arena
		case input:
			return inputs[b.index]
		case output:
			return outputs[b.index]
		}
		return b.memory
	}
	operands := make([]driver.Memory, p.maxOperands)
	for _, s := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, b := range s.in {
			operands[i] = memory(b)
		}
		if s.sliced != nil {
			if err := s.sliced.run(ctx, operands); err != nil {
				return err
			}
		} else if err := s.kernel(memory(s.out), operands[:len(s.in)]); err != nil {
			return &KernelError{s.primitive, err}
		}
	}
	return nil
}
