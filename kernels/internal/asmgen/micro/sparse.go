package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitNonzeros emits the kernel that gives each row a bit for each element of a piece that is not zero.
func (m machine) emitNonzeros() {
	const notEqual = 4 // which holds for NaN
	records := begin("nonzeros"+m.suffix(), "args panelArgs", "piece pieceArgs")
	p, zero := product{machine: m, args: records[0]}, m.vector(0)
	masks, depth := records[1].load("masks"), p.args.load("depth")
	m.zero(zero)
	repeat(func() {
		row, mask := address(p.rowStarts(1, "a", "A")[0]), load(imm(0))
		overlapping(depth, m.width/m.size, func(step reg.Register) {
			signs := asm.GP64()
			asm.VCMPPS(operand.U8(notEqual), indexed(row, step, m.size), zero, m.vector(1))
			asm.VMOVMSKPS(m.vector(1), signs.As32())
			asm.SHLXQ(step, signs, signs)
			asm.ORQ(signs, mask)
		})
		asm.MOVQ(mask, at(masks, 0))
		asm.ADDQ(imm(8), masks)
		p.nextRow()
	}, asm.JGT)
	p.end()
}

func (p product) nextRow() {
	asm.ADDQ(imm(rowBytes), p.args.field("rows"))
	asm.DECQ(p.args.field("count"))
}

// sparse emits the kernel that multiplies a piece of each row by a group of panels, and skips its zeros.
type sparse struct {
	product
	piece record
}

// groups returns the vectors across a panel, and the counts of panels that have a kernel.
func (m machine) groups() (across int, panels []int) {
	if m.avx512() {
		return 4, []int{2}
	}
	return 2, []int{4, 5, 6}
}

func (m machine) emitSparse() {
	records := begin("sparse"+m.suffix(), "args panelArgs", "piece pieceArgs")
	s := sparse{product{machine: m, args: records[0]}, records[1]}
	across, counts := m.groups()
	for _, panels := range counts {
		asm.CMPQ(s.args.field("vectors"), imm(panels*across))
		skip(asm.JNE, func() { s.sweep(m.vectors(0, panels*across), across*m.width) })
	}
	s.end()
}

// sweep emits the loop over the rows, for panels that are so many bytes wide.
func (s sparse) sweep(sums []op, panelBytes int) {
	masks, from, to := s.piece.load("masks"), s.args.load("bias"), s.piece.load("partial")
	b, stride := s.args.load("b"), s.args.load("bStride")
	repeat(func() {
		for v, sum := range sums {
			s.move(at(from, v*s.width), sum)
		}
		asm.ADDQ(s.piece.field("fromStride"), from)
		s.fetch(len(sums)*s.width, panelBytes, stride)
		row, mask := address(s.rowStarts(1, "a", "A")[0]), load(at(masks, 0))
		asm.ADDQ(imm(8), masks)
		asm.ORQ(s.piece.field("always"), mask)
		skip(asm.JEQ, func() {
			repeat(func() {
				line := asm.GP64()
				asm.TZCNTQ(mask, line)
				s.broadcast(indexed(row, line, s.size), s.spare(0))
				asm.SHLQ(operand.U8(bits.TrailingZeros(uint(panelBytes))), line)
				asm.ADDQ(b, line)
				for v, sum := range sums {
					offset := v * s.width % panelBytes
					if v > 0 && offset == 0 {
						asm.ADDQ(stride, line)
					}
					s.addProduct(at(line, offset), s.spare(0), sum)
				}
				asm.BLSRQ(mask, mask)
			}, asm.JNE)
		})
		done := newLabel("done")
		asm.CMPB(s.piece.field("last"), operand.U8(0))
		skip(asm.JEQ, func() {
			s.finish([][]op{sums})
			asm.JMP(done)
		})
		for v, sum := range sums {
			s.move(sum, at(to, v*s.width))
		}
		asm.ADDQ(imm(len(sums)*s.width), to)
		place(done)
		s.nextRow()
	}, asm.JGT)
}

// fetch asks for a row's share of the next piece of the panels, and for the results that it will finish.
func (s sparse) fetch(groupBytes, panelBytes int, stride reg.Register) {
	ahead := s.args.load("ahead")
	stop := address(indexed(ahead, s.args.load("aheadStep"), 1))
	whileLess(ahead, stop, func() {
		line := load(ahead)
		for range groupBytes / panelBytes {
			asm.PREFETCHT1(at(line, 0))
			asm.ADDQ(stride, line)
		}
		asm.ADDQ(imm(cacheLine), ahead)
	})
	asm.MOVQ(ahead, s.args.field("ahead"))
	asm.CMPB(s.piece.field("last"), operand.U8(0))
	skip(asm.JEQ, func() {
		for _, names := range [][2]string{{"c", "C"}, {"residual", "Residual"}} {
			row := s.rowStarts(1, names[0], names[1])[0]
			for offset := 0; offset < groupBytes; offset += cacheLine {
				asm.PREFETCHT0(row.Offset(offset))
			}
		}
	})
}
