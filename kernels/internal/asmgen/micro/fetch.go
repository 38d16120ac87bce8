package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fetchPanel fetches half as many lines of the next panel as a turn of four steps reads, and moves on by some turns.
func (p product) fetchPanel(ahead reg.Register, vectors, turns int) {
	for line := range unroll * vectors * p.width / cacheLine / 2 {
		asm.PREFETCHT1(at(ahead, line*cacheLine))
	}
	for range turns {
		asm.ADDQ(p.args.field("aheadStep"), ahead)
	}
}

// fetchRows fetches some more of the tile's rows of C and of the residual.
func (p product) fetchRows(vectors, count int) {
	for r := range count {
		for _, names := range [][2]string{{"c", "C"}, {"residual", "Residual"}} {
			row := load(p.unfetched)
			asm.MOVQ(record{"Row", row}.field(names[1]).Offset(r*rowBytes), row)
			asm.SHLQ(operand.U8(choose(p.machine, 2, 3)), row)
			asm.ADDQ(p.args.field(names[0]), row)
			for offset := 0; offset < vectors*p.width; offset += cacheLine {
				asm.PREFETCHT0(at(row, offset))
			}
		}
	}
	asm.ADDQ(imm(count*rowBytes), p.unfetched)
}

// fetchStream fetches the lines of the Stream that memory delivers in about so many turns.
func (p product) fetchStream(vectors, turns int) {
	lines := 4 * turns
	if !p.avx512() || vectors == 1 {
		lines = 2 * turns
	}
	next, done := load(p.stream("at")), newLabel("done")
	for line := range lines {
		asm.PREFETCHT1(at(next, line*cacheLine))
	}
	asm.ADDQ(imm(lines*cacheLine), next)
	asm.CMPQ(next, p.stream("end"))
	asm.JCS(done)
	asm.DECQ(p.stream("runs"))
	asm.JLT(done)
	asm.MOVQ(p.stream("stride"), next)
	asm.ADDQ(p.stream("end"), next)
	asm.MOVQ(next, p.stream("end"))
	asm.SUBQ(p.stream("run"), next)
	place(done)
	asm.MOVQ(next, p.stream("at"))
}

func (p product) stream(field string) mem {
	m := p.args.field("next")
	m.Symbol.Name += "+Stream_" + field
	return m
}
