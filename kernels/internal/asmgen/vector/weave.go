package main

import (
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/reg"
)

// A long formula is one chain of dependent instructions, too long for the processor to see past. So its loop
// takes several vectors a turn, as strands whose instructions alternate and that share their constants.

const maxStrands = 4

// A loom is the state of a weave in progress.
type loom struct {
	loads     map[ir.Node]bool // of constants, in the first strand
	constants []value          // that they fill
	replayed  int              // how many of those a later strand has taken
	replaying bool
}

var weaving *loom

// share returns the first strand's next constant if that is finished, and else the one that load emits.
func (l *loom) share(load func() value) value {
	if l.replaying {
		l.replayed++
		return l.constants[l.replayed-1]
	}
	v := load()
	l.loads[current.Nodes[len(current.Nodes)-1]], l.constants = true, append(l.constants, v)
	return v
}

// spin returns the instructions of a body that has no jumps, for each slot, and leaves them out of the function.
func (l *loom) spin(slots []slot, body func(slot)) [][]ir.Node {
	weaving = l
	defer func() { weaving = nil }()
	return tabulate(len(slots), func(i int) []ir.Node {
		l.replaying, l.replayed = i > 0, 0
		start := len(current.Nodes)
		body(slots[i])
		strand := slices.Clone(current.Nodes[start:])
		current.Nodes = current.Nodes[:start]
		return strand
	})
}

// weave emits body for all the slots at once.
func weave(slots []slot, body func(slot)) {
	l := loom{loads: map[ir.Node]bool{}}
	strands, i := l.spin(slots, body), 0
	for _, node := range strands[0] {
		if current.Nodes = append(current.Nodes, node); l.loads[node] {
			continue
		}
		for _, strand := range strands[1:] {
			current.Nodes = append(current.Nodes, strand[i])
		}
		i++
	}
}

// strands returns how many copies of body the registers hold.
func (m machine) strands(body func(slot)) int {
	l := loom{loads: map[ir.Node]bool{}}
	strand := l.spin([]slot{{machine: m, index: asm.GP64()}}, body)[0]
	const vectors, masks = 16, 7
	for count := maxStrands; count > 1; count-- {
		if l.peak(strand, reg.KindVector, count) <= vectors*m.width/avx2 && l.peak(strand, reg.KindOpmask, count) <= masks {
			return count
		}
	}
	return 1
}

// peak returns the most registers of a kind that some copies of a strand need at once.
func (l *loom) peak(strand []ir.Node, kind reg.Kind, copies int) int {
	last := map[reg.ID]int{}
	for i, node := range strand {
		for _, r := range node.(*ir.Instruction).Registers() {
			last[r.ID()] = i
		}
	}
	live, peak := map[reg.ID]int{}, 0
	for i, node := range strand {
		held := 0
		for id, count := range live {
			if held += count; last[id] < i {
				held -= count
				delete(live, id)
			}
		}
		for _, r := range node.(*ir.Instruction).OutputRegisters() {
			if r.Kind() == kind && live[r.ID()] == 0 {
				if live[r.ID()] = copies; l.loads[node] {
					live[r.ID()] = 1
				}
				peak = max(peak, held+1)
			}
		}
		peak = max(peak, held)
	}
	return peak
}
