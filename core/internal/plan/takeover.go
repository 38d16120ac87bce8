package plan

import (
	"iter"
	"slices"

	"github.com/mxnp/mxnp/core/driver"
)

// findLastUses records the last task that touches each block.
func findLastUses(tasks []task) {
	for i, t := range tasks {
		t.out.block.last = i
		for _, in := range t.in {
			if in.block.last = i; t.late && in.block.early {
				in.block.last = len(tasks) // A program may be resumed more than once.
			}
		}
	}
}

// takeovers yields each result of t with each temporary that it may be computed into, which saves fetching
// memory only to overwrite it. Such a block dies here, and is not read where the result has been written.
func (t task) takeovers(now int) iter.Seq2[*block, *block] {
	return func(yield func(out, old *block) bool) {
		run, isRun := t.primitive.(*batched)
		writers := []task{t}
		if isRun {
			writers = run.tasks
		}
		for i, writer := range writers {
			out := writer.out.block
			if out.pinned || isRun && run.local[out] {
				continue
			}
			for _, candidate := range t.in {
				old := candidate.block
				if old.kind != temporary || old.last != now {
					continue
				}
				if fits := isRun && run.mayOverwrite(i, old) || !isRun && t.readsInStep(old); fits && !yield(out, old) {
					return
				}
			}
		}
	}
}

// mayOverwrite reports whether each slice is done with its part of old by the time that a task writes its own there.
func (b *batched) mayOverwrite(writer int, old *block) bool {
	if old.bytes != b.tasks[writer].out.block.bytes {
		return false
	}
	for i, t := range b.tasks {
		isRead := func(p place) bool { return p.block == old }
		strays := func(p place) bool { return isRead(p) && !t.isByItems(p) }
		tooLate := i > writer || i == writer && !t.readsInStep(old)
		if t.out.block == old || slices.ContainsFunc(t.in, strays) || tooLate && slices.ContainsFunc(t.in, isRead) {
			return false
		}
	}
	return true
}

// multiplyIntoOutputs has large products computed in the memory of the outputs that would overwrite them.
// Other operands stay in the arena, since an output that is written early cannot also be an input.
func multiplyIntoOutputs(tasks []task) {
	findLastUses(tasks)
	products := map[*block]bool{}
	for i, t := range tasks {
		var filled []*block
		for out, old := range t.takeovers(i) {
			if out.kind == output && products[old] && old.bytes == out.bytes && !slices.Contains(filled, out) {
				old.kind, old.index, filled = output, out.index, append(filled, out)
			}
		}
		if _, isProduct := t.primitive.(driver.MatMul); isProduct && t.out.block.bytes > nearBytes {
			products[t.out.block] = true
		}
	}
}
