package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	unroll    = 4
	cacheLine = 64
	rowBytes  = 24 // the size of a micro.Row
	maxHeight = 8
)

// product emits the kernel that multiplies all rows of a Product by one panel, a tile of rows at a time.
type product struct {
	machine
	lanewise bool

	args                  record
	unrolledEnd, stepsEnd mem // where the two depth loops stop, in the table of steps
	leanEnd               mem // where the lean loop stops, or 0 if it may not run
	raggedRows            mem
	unfetched, rowsEnd    mem // the rows of the tile whose results are yet to be fetched
}

func (p product) emit() {
	name := "product"
	if p.lanewise {
		name = "lanewise"
	}
	p.args = begin(name+p.suffix(), "args panelArgs")[0]
	steps, depth := p.args.load("steps"), p.args.load("depth")
	p.stepsEnd = spill(address(indexed(steps, depth, 8)))
	asm.ANDQ(imm(-unroll), depth)
	p.unrolledEnd = spill(address(indexed(steps, depth, 8)))
	leanEnd := load(p.unrolledEnd)
	asm.SUBQ(imm(8*unroll), leanEnd)
	asm.CMPB(p.args.field("lean"), operand.U8(0))
	asm.CMOVQEQ(load(imm(0)), leanEnd)
	p.leanEnd = spill(leanEnd)
	p.raggedRows, p.unfetched, p.rowsEnd = asm.AllocLocal(maxHeight*rowBytes), asm.AllocLocal(8), asm.AllocLocal(8)

	for i, heights := range p.heights() {
		if p.lanewise {
			heights = heights[:1]
		}
		asm.CMPQ(p.args.field("vectors"), imm(i+1))
		skip(asm.JNE, func() { p.sweep(heights, i+1) })
	}
	p.end()
}

// end forgets the rows, whose pointer may have passed the end of their table: the collector must not see that.
func (p product) end() {
	asm.MOVQ(imm(0), p.args.field("rows"))
	end()
}

// sweep covers the rows with the tallest tile, and what remains with the shortest one that holds it.
func (p product) sweep(heights []int, vectors int) {
	count, tallest, done := p.args.field("count"), heights[0], newLabel("done")
	repeat(func() {
		asm.CMPQ(count, imm(tallest))
		skip(asm.JGE, func() {
			p.padRows(tallest)
			for i := len(heights) - 1; i > 0; i-- {
				asm.CMPQ(count, imm(heights[i]))
				skip(asm.JGT, func() {
					p.tile(heights[i], vectors)
					asm.JMP(done)
				})
			}
		})
		p.tile(tallest, vectors)
		asm.ADDQ(imm(tallest*rowBytes), p.args.field("rows"))
		asm.SUBQ(imm(tallest), count)
	}, asm.JGT)
	place(done)
}

// padRows fills a tile by repeating the last row. Its copies store the same values to the same place.
func (p product) padRows(height int) {
	src, dst, i := p.args.load("rows"), address(p.raggedRows), load(imm(0))
	asm.MOVQ(dst, p.args.field("rows"))
	repeat(func() {
		for word := 0; word < rowBytes; word += 8 {
			asm.MOVQ(load(at(src, word)), at(dst, word))
		}
		asm.ADDQ(imm(rowBytes), dst)
		next := address(at(src, rowBytes))
		asm.INCQ(i)
		asm.CMPQ(i, p.args.field("count"))
		asm.CMOVQLT(next, src)
		asm.CMPQ(i, imm(height))
	}, asm.JLT)
}

// rowStarts returns where a tile's rows start in one of the operands.
func (p product) rowStarts(height int, baseField, rowField string) []mem {
	rows, base := record{"Row", p.args.load("rows")}, p.args.load(baseField)
	starts := make([]mem, height)
	for r := range starts {
		starts[r] = indexed(base, load(rows.field(rowField).Offset(r*rowBytes)), p.size)
	}
	return starts
}

func (p product) tile(height, vectors int) {
	asm.Commentf("%d rows by %d vectors", height, vectors)
	sums, bias := make([][]op, height), p.args.load("bias")
	for r := range sums {
		sums[r] = p.vectors(r*vectors, vectors)
		for v, sum := range sums[r] {
			if r == 0 {
				p.move(at(bias, v*p.width), sum)
			} else {
				p.move(sums[0][v], sum)
			}
		}
	}
	asm.CMPB(p.args.field("accumulate"), operand.U8(0))
	skip(asm.JEQ, func() {
		for _, row := range p.rowStarts(height, "c", "C") {
			for offset := 0; offset < vectors*p.width; offset += cacheLine {
				asm.PREFETCHT0(row.Offset(offset))
			}
			asm.PREFETCHT0(row.Offset(vectors*p.width - 1))
		}
	})
	p.multiply(sums)
	p.finish(sums)
}

// finish emits all that follows a tile's last product.
func (p product) finish(sums [][]op) {
	asm.CMPB(p.args.field("accumulate"), operand.U8(0))
	skip(asm.JEQ, func() { p.addRows(sums, "c", "C") })
	if p.size == 4 {
		asm.CMPQ(p.args.field("epilogue"), imm(0))
		skip(asm.JEQ, func() {
			p.activate(p.args.field("epilogue"), p.args.field("channel"), sums, func() { p.addRows(sums, "residual", "Residual") })
		})
	}
	p.store(sums)
}

// multiply emits the loops over the depth.
func (p product) multiply(sums [][]op) {
	rows := p.args.load("rows")
	rowsEnd := address(at(rows, len(sums)*rowBytes))
	asm.CMPB(p.args.field("distant"), operand.U8(0))
	asm.CMOVQEQ(rowsEnd, rows)
	asm.MOVQ(rows, p.unfetched)
	asm.MOVQ(rowsEnd, p.rowsEnd)

	var detours detours
	var a []reg.Register
	for _, start := range p.rowStarts(len(sums), "a", "A") {
		asm.LEAQ(start, start.Index)
		a = append(a, start.Index)
	}
	steps, b, ahead, vectors := p.args.load("steps"), p.args.load("b"), p.args.load("ahead"), len(sums[0])
	if !p.lanewise && len(sums) == p.heights()[vectors-1][0] {
		done := newLabel("done")
		asm.CMPB(p.args.field("adjacent"), operand.U8(0))
		skip(asm.JEQ, func() {
			p.lean(&detours, sums, a, steps, b, ahead, nil)
			asm.JMP(done)
		})
		if len(sums) < maxHeight { // The tallest tile has no register to spare.
			p.lean(&detours, sums, a, steps, b, ahead, p.args.load("bStride"))
		}
		place(done)
	}
	bStride := p.args.load("bStride")
	whileLess(steps, p.unrolledEnd, func() {
		p.lookUp(sums, a, steps, b, bStride, unroll)
		if !p.lanewise {
			p.fetchPanel(ahead, vectors, 1)
		}
		asm.CMPQ(load(p.unfetched), p.rowsEnd)
		detours.add(asm.JCS, func() { p.fetchRows(vectors, 1) })
		asm.CMPQ(load(p.stream("at")), p.stream("end"))
		detours.add(asm.JCS, func() { p.fetchStream(vectors, 1) })
		asm.ADDQ(imm(8*unroll), steps)
	})
	asm.MOVQ(ahead, p.args.field("ahead"))
	whileLess(steps, p.stepsEnd, func() {
		p.step(sums, a, load(at(steps, 0)), 0, at(b, 0))
		asm.ADDQ(bStride, b)
		asm.ADDQ(imm(8), steps)
	})
	detours.emit()
}

// lookUp emits an even count of steps, each from the table.
func (p product) lookUp(sums [][]op, a []reg.Register, steps, b, bStride reg.Register, count int) {
	for k := 0; k < count; k += 2 {
		p.step(sums, a, load(at(steps, 8*k)), 0, at(b, 0))
		p.step(sums, a, load(at(steps, 8*k+8)), 0, indexed(b, bStride, 1))
		asm.LEAQ(indexed(b, bStride, 2), b)
	}
}

// lean emits a loop that takes two turns at a time; without a bStride, for adjacent steps of a packed panel. It has up
// to an eighth fewer instructions, which counts on a core that issues four a cycle, or that another thread shares.
func (p product) lean(d *detours, sums [][]op, a []reg.Register, steps, b, ahead, bStride reg.Register) {
	const turns = 2
	vectors, fetching := len(sums[0]), p.args.load("fetching")
	whileLess(steps, p.leanEnd, func() {
		if bStride != nil {
			p.lookUp(sums, a, steps, b, bStride, turns*unroll)
		} else {
			for k := 0; k < turns*unroll; k += unroll {
				offset := load(at(steps, 8*k))
				for i := range unroll {
					p.step(sums, a, offset, i, at(b, (k+i)*vectors*p.width))
				}
			}
			asm.ADDQ(imm(turns*unroll*vectors*p.width), b)
		}
		p.fetchPanel(ahead, vectors, turns)
		asm.TESTQ(fetching, fetching)
		d.add(asm.JNE, func() {
			asm.XORQ(fetching, fetching)
			asm.CMPQ(load(p.unfetched), p.rowsEnd)
			skip(asm.JCC, func() {
				p.fetchRows(vectors, turns) // which divides every height
				asm.INCQ(fetching)
			})
			asm.CMPQ(load(p.stream("at")), p.stream("end"))
			skip(asm.JCC, func() {
				p.fetchStream(vectors, turns)
				asm.INCQ(fetching)
			})
		})
		asm.ADDQ(imm(8*turns*unroll), steps)
	})
}

// step adds the products with one row of the panel, of the elements that lie a little beyond an offset.
func (p product) step(sums [][]op, a []reg.Register, offset reg.Register, beyond int, b mem) {
	p.addProducts(sums, b, func(r int) mem { return indexed(a[r], offset, p.size).Offset(beyond * p.size) })
}

// addProducts adds the products of one row of the panel with an element of each row.
func (p product) addProducts(sums [][]op, b mem, elementOf func(row int) mem) {
	weights := p.vectors(len(sums)*len(sums[0]), len(sums[0]))
	for v, w := range weights {
		p.move(b.Offset(v*p.width), w)
	}
	for r, row := range sums {
		element := elementOf(r)
		if !p.lanewise && len(row) == 1 && p.avx512() {
			choose(p.machine, asm.VFMADD231PS_BCST, asm.VFMADD231PD_BCST)(element, weights[0], row[0])
			continue
		}
		if !p.lanewise {
			p.broadcast(element, p.spare(0))
		}
		for v, sum := range row {
			if p.lanewise {
				p.addProduct(element.Offset(v*p.width), weights[v], sum)
			} else {
				p.addProduct(p.spare(0), weights[v], sum)
			}
		}
	}
}

// addRows adds a tile of one of the operands to the sums.
func (p product) addRows(sums [][]op, baseField, rowField string) {
	last := len(sums[0]) - 1
	p.setTail(p.args.field("tail"))
	for r, row := range p.rowStarts(len(sums), baseField, rowField) {
		for v, sum := range sums[r][:last] {
			p.add(row.Offset(v*p.width), sum, sum)
		}
		p.loadTail(row.Offset(last*p.width), p.spare(0))
		p.add(p.spare(0), sums[r][last], sums[r][last])
	}
}

func (p product) store(sums [][]op) {
	last := len(sums[0]) - 1
	var tails []int
	var places []mem
	for r, row := range p.rowStarts(len(sums), "c", "C") {
		for v, sum := range sums[r][:last] {
			p.move(sum, row.Offset(v*p.width))
		}
		tails, places = append(tails, r*len(sums[r])+last), append(places, row.Offset(last*p.width))
	}
	p.storeTails(tails, places, p.args.field("tail"))
}
