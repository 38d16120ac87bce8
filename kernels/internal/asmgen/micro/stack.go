package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	shortHeight = 4
	streams     = 3
	streamBytes = 40 // the size of a micro.Stream
)

// stack emits the kernel that computes all the products of a Stack. With no tables, tails or epilogue,
// it does little between one tile and the next.
type stack struct {
	product
	transposed bool // the rows of A are adjacent, and not its steps
	ahead      [streams]reg.Register
}

func (m machine) emitStack() {
	s := stack{product: product{machine: m, args: begin("stack"+m.setName(), "args stackArgs")[0]}}
	for i := range s.ahead {
		s.ahead[i] = load(s.streamField(i, "at"))
	}
	var detours detours
	s.followStreams(&detours)
	detours.emit()
	for i, heights := range m.heights() {
		asm.CMPQ(s.args.field("vectors"), imm(i+1))
		skip(asm.JNE, func() {
			for _, s.transposed = range []bool{false, true} {
				otherwise := asm.JNE
				if s.transposed {
					otherwise = asm.JEQ
				}
				asm.CMPB(s.args.field("transposed"), operand.U8(0))
				skip(otherwise, func() { s.layers(heights[0], i+1) })
			}
		})
	}
	for _, name := range []string{"a", "b", "c"} { // They have passed their slices' ends, which the collector must not see.
		asm.MOVQ(imm(0), s.args.field(name))
	}
	end()
}

// advance adds one of the arguments to a place in memory.
func (s stack) advance(to mem, by string) { asm.ADDQ(s.args.load(by), to) }

func (s stack) layers(tallest, vectors int) {
	repeat(func() {
		panels, b, column := spill(s.args.load("panels")), spill(s.args.load("b")), spill(s.args.load("c"))
		repeat(func() {
			a, c := s.args.load("a"), load(column)
			s.tiles("tall", tallest, vectors, a, b, c)
			if tallest > shortHeight {
				s.tiles("short", shortHeight, vectors, a, b, c)
			}
			s.advance(b, "bPanel")
			asm.ADDQ(imm(vectors*s.width), column)
			asm.DECQ(panels)
		}, asm.JGT)
		for _, name := range []string{"a", "b", "c"} {
			s.advance(s.args.field(name), name+"Layer")
		}
		asm.DECQ(s.args.field("layers"))
	}, asm.JGT)
}

// tiles emits the loop over the tiles of one height, and leaves a and c at the row that follows them.
func (s stack) tiles(counter string, height, vectors int, a reg.Register, panel mem, c reg.Register) {
	count := s.args.load(counter)
	asm.TESTQ(count, count)
	skip(asm.JEQ, func() {
		var detours detours
		repeat(func() {
			sums := make([][]op, height)
			for r := range sums {
				sums[r] = s.vectors(r*vectors, vectors)
				for _, sum := range sums[r] {
					s.zero(sum)
				}
			}
			s.sum(sums, a, load(panel))
			s.followStreams(&detours)
			asm.CMPB(s.args.field("accumulate"), operand.U8(0))
			detours.add(asm.JNE, func() { s.eachResult(sums, load(c), func(place mem, sum op) { s.add(place, sum, sum) }) })
			s.eachResult(sums, c, func(place mem, sum op) { s.move(sum, place) })
			asm.DECQ(count)
		}, asm.JGT)
		detours.emit()
	})
}

// sum emits the loop over the depth, and moves a on to the next tile.
func (s stack) sum(sums [][]op, a, b reg.Register) {
	vectors, stride, bStride := len(sums[0]), s.args.load("aStride"), s.args.load("bStride")
	first, turns := load(a), s.args.load("turns")
	element := func(row, _ int) mem { return at(first, row*s.size) }
	var fifth reg.Register
	if s.transposed {
		asm.ADDQ(imm(len(sums)*s.size), a)
	} else {
		triple := address(indexed(stride, stride, 2))
		fifth = address(indexed(a, stride, 4))
		element = func(row, step int) mem {
			from := []reg.Register{first, fifth}[row/4]
			return []mem{at(from, 0), indexed(from, stride, 1), indexed(from, stride, 2), indexed(from, triple, 1)}[row%4].Offset(step * s.size)
		}
		if asm.MOVQ(fifth, a); len(sums) > 4 {
			asm.LEAQ(indexed(a, stride, len(sums)-4), a)
		}
	}
	repeat(func() {
		for step := range unroll {
			if !s.transposed {
				s.addProducts(sums, at(b, step*vectors*s.width), func(row int) mem { return element(row, step) })
				continue
			}
			s.addProducts(sums, at(b, 0), func(row int) mem { return element(row, step) })
			asm.ADDQ(stride, first)
			asm.ADDQ(bStride, b)
		}
		if !s.transposed {
			asm.ADDQ(imm(unroll*s.size), first)
			asm.ADDQ(imm(unroll*s.size), fifth)
			asm.ADDQ(imm(unroll*vectors*s.width), b)
		}
		for i, ahead := range s.ahead {
			asm.PREFETCHT1(at(ahead, 0))
			asm.ADDQ(s.args.field("paces").Offset(8*i), ahead)
		}
		asm.DECQ(turns)
	}, asm.JGT)
}

func (s stack) streamField(i int, name string) mem { return s.stream(name).Offset(i * streamBytes) }

// followStreams takes each stream that has passed the end of a run to the next one, or stops it.
func (s stack) followStreams(d *detours) {
	for i, ahead := range s.ahead {
		asm.CMPQ(ahead, s.streamField(i, "end"))
		d.add(asm.JCC, func() {
			asm.MOVQ(s.streamField(i, "stride"), ahead)
			asm.ADDQ(s.streamField(i, "end"), ahead)
			asm.MOVQ(ahead, s.streamField(i, "end"))
			asm.SUBQ(s.streamField(i, "run"), ahead)
			asm.DECQ(s.streamField(i, "runs"))
			skip(asm.JGE, func() {
				asm.MOVQ(s.args.base, ahead) // Fetching what is near costs least.
				asm.MOVQ(imm(-1), s.streamField(i, "end"))
				asm.MOVQ(imm(0), s.args.field("paces").Offset(8*i))
			})
		})
	}
}

// eachResult visits the sums with their places from c on, and leaves c at the next row.
func (s stack) eachResult(sums [][]op, c reg.Register, visit func(place mem, sum op)) {
	stride := s.args.load("cStride")
	for _, row := range sums {
		for v, sum := range row {
			visit(at(c, v*s.width), sum)
		}
		asm.ADDQ(stride, c)
	}
}
