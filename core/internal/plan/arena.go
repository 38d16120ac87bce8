package plan

import (
	"cmp"
	"math"
	"slices"
)

const alignment = 64

// placeTemporaries gives each temporary block an offset, reusing the space of those that are no
// longer read, and returns the arena's size, which saturates rather than overflows.
func placeTemporaries(tasks []task) int {
	findLastUses(tasks)
	var a arena
	release := func(b *block, now int) {
		if b.placed && b.last == now {
			a.free(b.offset, b.bytes)
			b.placed = false
		}
	}
	for i, t := range tasks {
		for out, old := range t.takeovers(i) {
			if out.kind == temporary && !out.placed && old.placed {
				out.offset, out.bytes, out.placed, old.placed = old.offset, old.bytes, true, false
			}
		}
		for p := range t.places { // A batched run fills some of its operands.
			if b := p.block; b.kind == temporary && !b.placed && !b.housed {
				if b.offset, b.placed = a.take(b.bytes), true; b.offset < 0 {
					return math.MaxInt
				}
			}
			p.block.housed = true
		}
		for p := range t.places {
			release(p.block, i)
		}
	}
	return a.size
}

type arena struct {
	gaps []span // in order, and never adjacent
	size int
}

type span struct{ start, end int }

func aligned(bytes int) int { return (bytes + alignment - 1) &^ (alignment - 1) }

// take returns the start of the smallest gap that fits, grows the arena if none does, and returns -1
// if it cannot.
func (a *arena) take(bytes int) int {
	if bytes > math.MaxInt-alignment-a.size {
		return -1
	}
	bytes = aligned(bytes)
	best := -1
	for i, gap := range a.gaps {
		if room := gap.end - gap.start; room >= bytes && (best < 0 || room < a.gaps[best].end-a.gaps[best].start) {
			best = i
		}
	}
	if best < 0 {
		if best = len(a.gaps) - 1; best < 0 || a.gaps[best].end != a.size {
			a.gaps, best = append(a.gaps, span{a.size, a.size}), best+1
		}
		a.size = a.gaps[best].start + bytes
		a.gaps[best].end = a.size
	}
	start := a.gaps[best].start
	if a.gaps[best].start += bytes; a.gaps[best].start == a.gaps[best].end {
		a.gaps = slices.Delete(a.gaps, best, best+1)
	}
	return start
}

func (a *arena) free(start, bytes int) {
	if bytes == 0 {
		return
	}
	gap := span{start, start + aligned(bytes)}
	from, _ := slices.BinarySearchFunc(a.gaps, start, func(s span, start int) int { return cmp.Compare(s.start, start) })
	to := from
	if from > 0 && a.gaps[from-1].end == gap.start {
		from--
		gap.start = a.gaps[from].start
	}
	if to < len(a.gaps) && a.gaps[to].start == gap.end {
		gap.end = a.gaps[to].end
		to++
	}
	a.gaps = slices.Replace(a.gaps, from, to, gap)
}
