package plan

import "github.com/mxnp/mxnp/core/driver"

// lifetimes records when a program is done with each input, and when it starts on each output.
type lifetimes struct {
	lastRead   map[int]int     // by input
	firstWrite map[int]int     // by output
	inStep     map[[2]int]bool // an output and an input that one task writes and reads element by element
}

func findLifetimes(tasks []task) lifetimes {
	l, now := lifetimes{map[int]int{}, map[int]int{}, map[[2]int]bool{}}, 0
	for i, t := range tasks {
		run := tasks[i : i+1]
		if b, ok := t.primitive.(*batched); ok {
			run = b.tasks
		}
		for j, t := range run {
			l.record(t, now+j)
			for _, p := range t.in {
				// Every slice reads what is not cut with the batch, until the run ends.
				if p.block.kind == input && len(run) > 1 && !t.isByItems(p) {
					l.lastRead[p.block.index] = now + len(run)
				}
			}
		}
		now += len(run)
	}
	return l
}

func (l lifetimes) record(t task, now int) {
	for p := range t.places {
		switch b := p.block; b.kind {
		case input:
			l.lastRead[b.index] = max(l.lastRead[b.index], now)
			if out := t.out.block; out.kind == output {
				l.inStep[[2]int{out.index, b.index}] = t.readsInStep(b)
			}
		case output:
			if _, written := l.firstWrite[b.index]; !written {
				l.firstWrite[b.index] = now
			}
		}
	}
}

// readsInStep reports whether t reads b only at the element that it is writing.
func (t task) readsInStep(b *block) bool {
	_, inStep := t.primitive.(driver.Map)
	for _, in := range t.in {
		inStep = inStep && (in.block != b || samePlaces(in.layout, t.out.layout))
	}
	return inStep
}

// MayOverwrite reports whether an output may have the same memory as an input.
func (p *Program) MayOverwrite(output, input int) bool {
	read, isRead := p.lastRead[input]
	written := p.firstWrite[output]
	return !isRead || read < written || read == written && p.inStep[[2]int{output, input}]
}
