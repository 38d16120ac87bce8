package main

import "fmt"

const transposeSignature = "(dst, src pointer, rows, cols, dstStep, srcStep int)"

func emitMoves(width int) {
	for _, e := range []element{i8, i16, i32, i64} {
		machine{width, e}.spread()
	}
	if width == avx512 { // memory bounds transposes, so AVX2's serve both
		entries[avx512]["Transpose"] = entries[avx2]["Transpose"]
		return
	}
	for _, e := range []element{i32, i64} {
		m := machine{width, e}
		for ways := 2; ways <= choose(m, 4, 3); ways++ {
			m.interleave(ways)
			m.deinterleave(ways)
		}
		m.transpose(4, 2)
		m.transpose(1, 2)
		m.transpose(1, 1)
	}
	machine{width, i16}.transpose(1, 2)
}

func (m machine) spread() {
	name := m.begin("Spread"+m.name, "(dst, src pointer, rows, n, dstStep, srcStep int)")
	dst, src, n := argument("dst"), argument("src"), argument("n")
	repeat(argument("rows"), func() {
		x := m.broadcast(memory{Base: src})
		m.eachSlot(n, shortBody, func(s slot) { s.put(dst, x) })
		emit("ADDQ", dst, argument("dstStep"))
		emit("ADDQ", src, argument("srcStep"))
	})
	end()
	m.list("Spread", "strided.%s, %s", m.name, name)
}

// blocks covers n with blocks of a size. The last one steps back over its neighbour, rather than be short.
func blocks(n integer, size int, body func(start integer)) {
	start, last, again, done := zeroed(), asm.GP64(), newLabel("block"), newLabel("done")
	emit("LEAQ", last, memory{Base: n, Disp: -size})
	place(again)
	body(start)
	emit("CMPQ", last, start)
	emit("JEQ", done)
	emit("ADDQ", start, imm(size))
	emit("CMPQ", last, start)
	emit("CMOVQGT", start, last)
	emit("JMP", again)
	place(done)
}

// rowsFrom returns the addresses of n rows.
func rowsFrom(first, step integer, n int) []memory {
	rows := []memory{{Base: first}, {Base: first, Index: step, Scale: 1}, {Base: first, Index: step, Scale: 2}}
	for len(rows) < n {
		base := asm.GP64()
		emit("LEAQ", base, rows[len(rows)-2])
		rows = append(rows, memory{Base: base, Index: step, Scale: 2})
	}
	return rows[:n]
}

// locate returns base + row*step + col*size.
func (m machine) locate(base string, row, step, col integer) integer {
	at := clone(row)
	emit("IMULQ", at, step)
	emit("ADDQ", at, argument(base))
	emit("LEAQ", at, memory{Base: at, Index: col, Scale: uint8(m.size)})
	return at
}

// transpose turns blocks of squares that are 16 bytes a side. Four of them down use up whole cache
// lines of src, which at some steps would be evicted before a second visit.
func (m machine) transpose(down, across int) {
	side := 16 / m.size
	name := m.begin(fmt.Sprintf("Transpose%dx%d%s", down*side, across*side, m.name), transposeSignature)
	dstStep, srcStep := argument("dstStep"), argument("srcStep")
	blocks(argument("rows"), down*side, func(row integer) {
		blocks(argument("cols"), across*side, func(col integer) {
			dst, src := m.locate("dst", row, dstStep, col), m.locate("src", col, srcStep, row)
			for square := range down {
				for _, x := range m.turn(src, srcStep, 16*square, across) {
					emit("VMOVUPS", memory{Base: dst}, x)
					if down > 1 { // The processor does not follow stores to so many rows.
						emit("PREFETCHT0", memory{Base: dst, Disp: 2 * cacheLine})
					}
					emit("ADDQ", dst, dstStep)
				}
			}
		})
	})
	end()
	m.list("Transpose", "strided.%s, %d, %d, false, %s", m.name, down*side, across*side, name)
}

// turn returns the columns of one square, or of two that lie one above the other. Loading those into
// the halves of a register saves the shuffles that cross the halves.
func (m machine) turn(src, step integer, offset, squares int) []value {
	side, row := 16/m.size, clone(src)
	x := make([]value, side)
	for i := range squares * side {
		at := memory{Base: row, Index: step, Scale: 1, Disp: offset}
		if i%2 == 0 {
			if at = (memory{Base: row, Disp: offset}); i > 0 {
				emit("LEAQ", row, memory{Base: row, Index: step, Scale: 2})
			}
		}
		if i < side {
			x[i] = into(register(16*squares), []string{"VMOVUPS", "VBROADCASTF128"}[squares-1], at)
		} else {
			x[i-side] = m.do("VINSERTF128", x[i-side], at, imm(1))
		}
	}
	pairs := map[int]string{2: "WD", 4: "DQ", 8: "QDQ"}[m.size]
	for range log2(side) { // each round is a perfect shuffle
		x = tabulate(side, func(i int) value {
			return into(register(16*squares), "VPUNPCK"+"LH"[i%2:i%2+1]+pairs, x[i/2], x[i/2+side/2])
		})
	}
	return x
}

// regroup moves vectors so that element i of the output, over all of them, is element source(i) of the input.
func (m machine) regroup(dst, src []memory, source func(i int) int) {
	x, lanes := tabulate(len(src), func(i int) value { return m.do("VMOVUPS", src[i]) }), m.lanes()
	for out, at := range dst {
		var result value
		for in := range x {
			wanted := func(lane int) bool { return source(out*lanes+lane)/lanes == in }
			if laneBits(lanes, wanted) == 0 {
				continue
			}
			part := m.shuffle(x[in], func(lane int) int { return source(out*lanes+lane) % lanes })
			if result != nil {
				part = m.blend(wanted, part, result)
			}
			result = part
		}
		emit("VMOVUPS", at, result)
	}
}

// weave covers the long side of a transpose between planes and their interleaved elements.
func (m machine) weave(ways int, long, woven, planes string, move func(woven, planes []memory)) {
	wovenBase, planeBase, step := argument(woven), argument(planes), argument(planes+"Step")
	blocks(argument(long), m.lanes(), func(start integer) {
		first, offset := asm.GP64(), asm.GP64()
		emit("LEAQ", first, memory{Base: planeBase, Index: start, Scale: uint8(m.size)})
		emit("IMUL3Q", offset, start, imm(ways*m.size))
		move(tabulate(ways, func(i int) memory { return memory{Base: wovenBase, Index: offset, Scale: 1, Disp: i * m.width} }), rowsFrom(first, step, ways))
	})
	end()
}

func (m machine) interleave(ways int) {
	name := m.begin(fmt.Sprint("Interleave", ways, m.name), transposeSignature)
	m.weave(ways, "rows", "dst", "src", func(woven, planes []memory) {
		m.regroup(woven, planes, func(i int) int { return i%ways*m.lanes() + i/ways })
	})
	m.list("Transpose", "strided.%s, %d, %d, true, %s", m.name, m.lanes(), ways, name)
}

func (m machine) deinterleave(ways int) {
	name := m.begin(fmt.Sprint("Deinterleave", ways, m.name), transposeSignature)
	m.weave(ways, "cols", "src", "dst", func(woven, planes []memory) {
		m.regroup(planes, woven, func(i int) int { return i%m.lanes()*ways + i/m.lanes() })
	})
	m.list("Transpose", "strided.%s, %d, %d, true, %s", m.name, ways, m.lanes(), name)
}
