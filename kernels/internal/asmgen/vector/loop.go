package main

import (
	"bytes"
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

// A slot is one vector's worth of the elements that a loop runs over.
type slot struct {
	machine
	index integer // where the turn starts
	skip  int     // the elements from there
	mask  value   // of the lanes in use, if the slot is the tail; under AVX2 only for lanes of 4 or 8 bytes
	count integer // of those lanes
}

func (s slot) isTail() bool { return s.count != nil }

func (s slot) address(base integer, size int) memory {
	return memory{Base: base, Index: s.index, Scale: uint8(size), Disp: s.skip * size}
}

// each covers n elements: unroll vectors a turn, then one a turn, and then the tail.
func (m machine) each(n integer, unroll int, body func([]slot)) {
	index, limit := zeroed(), asm.GP64()
	for vectors := unroll; ; vectors = 1 {
		again, done := newLabel("turn"), newLabel("rest")
		emit("LEAQ", limit, memory{Base: n, Disp: -vectors * m.lanes()})
		emit("CMPQ", limit, index) // the jumps read as "index > limit"
		emit("JGT", done)
		place(again)
		body(tabulate(vectors, func(i int) slot { return slot{machine: m, index: index, skip: i * m.lanes()} }))
		emit("ADDQ", index, operand.U32(vectors*m.lanes()))
		emit("CMPQ", limit, index)
		emit("JLE", again)
		place(done)
		if vectors == 1 {
			break
		}
	}
	count, done := clone(n), newLabel("done")
	emit("SUBQ", count, index)
	emit("JZ", done)
	body([]slot{{machine: m, index: index, mask: m.firstLanes(count), count: count}})
	place(done)
}

// eachSlot is each for a body that treats vectors one by one.
func (m machine) eachSlot(n integer, unroll int, body func(slot)) {
	m.each(n, unroll, func(slots []slot) {
		for _, s := range slots {
			body(s)
		}
	})
}

func (m machine) firstLanes(count integer) value {
	r := asm.GP64()
	if m.wide() {
		emit("MOVQ", r, operand.I32(-1))
		emit("BZHIQ", r, r, count)
		return into(asm.K(), "KMOVQ", r)
	}
	back := clone(count)
	emit("NEGQ", back)
	emit("LEAQ", r, data(append(bytes.Repeat([]byte{0xff}, avx2), make([]byte, avx2)...)))
	return m.do("VMOVUPS", memory{Base: r, Index: back, Scale: uint8(m.size), Disp: avx2})
}

func moveOf(bytes int) string {
	switch bytes {
	case 4:
		return "VMOVSS"
	case 8:
		return "VMOVSD"
	}
	return "VMOVUPS"
}

// load returns the slot's elements of a size, which is at most the lanes'. Lanes past the tail are arbitrary.
func (s slot) load(base integer, size int) value { return s.loadAt(s.address(base, size), size) }

func (s slot) loadAt(at memory, size int) value {
	bytes := s.lanes() * size
	v := register(bytes)
	switch {
	case !s.isTail():
		return into(v, moveOf(bytes), at)
	case s.wide():
		return into(v, fmt.Sprintf("VMOVDQU%d_Z", 8*size), s.mask, at)
	case size >= 4:
		return into(v, "VMASKMOVPS", s.maskFor(size), at)
	}
	spill := asm.AllocLocal(avx2)
	s.copyTail(spill, at, size)
	return into(v, moveOf(bytes), spill)
}

func (s slot) store(base integer, size int, v value) { s.storeAt(s.address(base, size), size, v) }

func (s slot) storeAt(at memory, size int, v value) {
	bytes := s.lanes() * size
	switch {
	case !s.isTail():
		emit(moveOf(bytes), at, v)
	case s.wide():
		emit(fmt.Sprintf("VMOVDQU%d", 8*size), at, s.mask, v)
	case size >= 4:
		emit("VMASKMOVPS", at, s.maskFor(size), v)
	default:
		spill := asm.AllocLocal(avx2)
		emit(moveOf(bytes), spill, v)
		s.copyTail(at, spill, size)
	}
}

// get and put are load and store for elements of the lanes' size.
func (s slot) get(base integer) value    { return s.load(base, s.size) }
func (s slot) put(base integer, v value) { s.store(base, s.size, v) }

func (s slot) maskFor(size int) value {
	if size == s.size {
		return s.mask
	}
	return low128(s.as(i32).firstLanes(s.count))
}

// copyTail stands in for the masked moves of bytes and words that AVX2 lacks.
func (s slot) copyTail(dst, src memory, size int) {
	to, from, i, scratch, again := asm.GP64(), asm.GP64(), clone(s.count), asm.GP64(), newLabel("copy")
	emit("LEAQ", to, dst)
	emit("LEAQ", from, src)
	place(again)
	at := func(base integer) memory { return memory{Base: base, Index: i, Scale: uint8(size), Disp: -size} }
	if size == 1 {
		emit("MOVBLZX", scratch.As32(), at(from))
		emit("MOVB", at(to), scratch.As8())
	} else {
		emit("MOVWLZX", scratch.As32(), at(from))
		emit("MOVW", at(to), scratch.As16())
	}
	emit("DECQ", i)
	emit("JNZ", again)
}

// How many vectors a turn takes. A woven body takes as many as the registers hold.
const shortBody, longBody, woven = 4, 1, 0

// elementwise writes a simd.Loop whose result and operands have the given sizes, and returns its name.
func (m machine) elementwise(name string, unroll, result int, operands []int, f func(x []value) value) string {
	name = m.begin(name, "(dst, a, b, c pointer, n int)")
	dst, n := argument("dst"), argument("n")
	bases := tabulate(len(operands), func(i int) integer { return argument("abc"[i : i+1]) })
	body := func(s slot) {
		s.store(dst, result, f(tabulate(len(operands), func(i int) value { return s.load(bases[i], operands[i]) })))
	}
	if unroll != woven {
		m.eachSlot(n, unroll, body)
	} else {
		m.each(n, m.strands(body), func(slots []slot) { weave(slots, body) })
	}
	end()
	return name
}

func (m machine) listMap(code, loop string) {
	m.list("Map", "op.%s, strided.%s, %s", code, m.name, loop)
}

func (m machine) unary(code string, unroll int, f func(x value) value) {
	m.listMap(code, m.elementwise(code+m.name, unroll, m.size, []int{m.size}, func(x []value) value { return f(x[0]) }))
}

func (m machine) binary(code string, f func(x, y value) value) {
	m.listMap(code, m.elementwise(code+m.name, shortBody, m.size, []int{m.size, m.size}, func(x []value) value { return f(x[0], x[1]) }))
}
