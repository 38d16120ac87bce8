package plan

import (
	"context"
	"slices"
	"sync"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/cpu"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A sliced is a prepared run. Its slices share their kernels, which get memory that starts at the slice.
type sliced struct {
	count        int
	steps        []slicedStep
	scratchBytes int // for the local blocks
}

type slicedStep struct {
	kernel, lastKernel driver.Kernel // The last slice may be shorter.
	operands           []slicedOperand
}

// A slicedOperand is one of the run's operands or, for -1, the scratch memory. A step's result comes first.
type slicedOperand struct{ index, bytesPerSlice int }

// prepare takes the blocks of the task that stands for the run.
func (b *batched) prepare(operands []*block) (*sliced, error) {
	items := b.tasks[0].items()
	s := &sliced{count: (items + b.length - 1) / b.length, scratchBytes: b.placeLocals()}
	for _, t := range b.tasks {
		kernel, err := t.prepareSlice(b.length)
		step := slicedStep{kernel: kernel, lastKernel: kernel}
		if err == nil && items%b.length != 0 {
			step.lastKernel, err = t.prepareSlice(items % b.length)
		}
		if err != nil {
			return nil, err
		}
		for p := range t.places {
			operand := slicedOperand{index: slices.Index(operands, p.block)}
			if !b.local[p.block] && t.isSliced(p) {
				operand.bytesPerSlice = b.length * p.layout.Strides[0] * p.layout.Type.Size()
			}
			step.operands = append(step.operands, operand)
		}
		s.steps = append(s.steps, step)
	}
	return s, nil
}

// placeLocals shrinks the local blocks to a slice, places them, and returns the bytes that they take.
func (b *batched) placeLocals() int {
	for block, isLocal := range b.local {
		if isLocal {
			block.bytes = block.bytes / b.tasks[0].items() * b.length
		}
	}
	tasks, outside := make([]task, len(b.tasks)), place{block: &block{kind: input}}
	for i, t := range b.tasks {
		places := slices.Collect(t.places)
		for j, p := range places {
			if !b.local[p.block] {
				places[j] = outside
			}
		}
		tasks[i] = task{primitive: t.primitive, out: places[0], in: places[1:]}
	}
	return placeTemporaries(tasks)
}

func (t task) prepareSlice(items int) (driver.Kernel, error) {
	var layouts []strided.Layout
	for p := range t.places {
		l := p.inMemory()
		if t.isSliced(p) {
			l.Shape = append([]int{items}, l.Shape[1:]...)
		}
		layouts = append(layouts, l)
	}
	return prepare(cpu.Device{}, t.primitive, layouts[0], layouts[1:])
}

// A slicedCall is one execution of a sliced.
type slicedCall struct {
	*sliced
	ctx      context.Context
	operands []driver.Memory

	failed sync.Once
	err    error
}

// A bench is what one core needs for a slice.
type bench struct {
	scratch  []byte
	memories []cpu.Memory
	operands []driver.Memory
}

var benches = sync.Pool{New: func() any { return new(bench) }}

func (s *sliced) run(ctx context.Context, operands []driver.Memory) error {
	c := &slicedCall{sliced: s, ctx: ctx, operands: operands}
	kernels.Share(s.count, c)
	return c.err
}

// Do computes one slice.
func (c *slicedCall) Do(slice int) {
	b := benches.Get().(*bench)
	defer benches.Put(b)
	if len(b.scratch) < c.scratchBytes {
		b.scratch = make([]byte, max(c.scratchBytes, nearBytes)) // So many bytes start a page, and so a cache line.
	}
	for _, step := range c.steps {
		err := c.ctx.Err()
		if err == nil {
			err = c.compute(b, step, slice)
		}
		if err != nil {
			c.failed.Do(func() { c.err = err })
			return
		}
	}
}

func (c *slicedCall) compute(b *bench, step slicedStep, slice int) error {
	b.memories, b.operands = slices.Grow(b.memories[:0], len(step.operands)), b.operands[:0]
	for i, operand := range step.operands {
		data := b.scratch
		if operand.index >= 0 {
			data = c.operands[operand.index].(*cpu.Memory).Data
		}
		b.memories = append(b.memories, cpu.Memory{Data: data[slice*operand.bytesPerSlice:]})
		b.operands = append(b.operands, &b.memories[i])
	}
	defer clear(b.memories)
	if slice == c.count-1 {
		return step.lastKernel(b.operands[0], b.operands[1:])
	}
	return step.kernel(b.operands[0], b.operands[1:])
}
