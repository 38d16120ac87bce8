package main

import (
	"fmt"

	"github.com/mxnp/mxnp/kernels/internal/asmgen/arm"
)

// emitWeights emits the transform of 3x3 weights to one line of points.
func (w winograd) emitWeights() {
	const (
		downArg arm.R = 2 + iota
		acrossArg
		tapBytes
		pointBytes
		inputs
		left
		scales
		src
		dst
		cursor
	)
	spectra, taps := record{"Spectra", 0}, record{"Taps", 1}
	asm.Begin(fmt.Sprintf("winograd%dWeightsNEON", w.tile), "dst *Spectra, src *Taps, down *[3]float32, across *weightMatrix", 0)
	line, value, scale, down, across := arm.Vectors(0, 3), arm.V(3), arm.V(4), arm.Vectors(5, 3), arm.Vectors(8, 3*w.span())
	fill := func(factors []arm.V, from arm.R) {
		for i, v := range factors {
			asm.Line("MOVWU %s, %v", from.At(4*i), cursor)
			asm.Fill(4, v, cursor)
		}
	}
	fill(down, downArg)
	fill(across, acrossArg)
	taps.bytes("Columns", tapBytes)
	taps.load("Data", src)
	spectra.bytes("Point", pointBytes)
	spectra.load("Data", dst)
	spectra.load("Count", inputs)
	asm.Repeat(func() {
		taps.load("Scale", scales)
		asm.Line("MOVD %v, %v", tapBytes, left)
		asm.Repeat(func() {
			asm.Zero(line...)
			asm.Line("MOVD $0, %v", cursor)
			for tap := range 9 {
				asm.LoadIndexed(value, src, cursor)
				single("fmla", line[tap%3], value, down[tap/3])
				asm.Line("ADD %v, %v", tapBytes, cursor)
			}
			asm.Load(vector, scale, scales.At(0))
			for _, v := range line {
				single("fmul", v, v, scale)
			}
			asm.Line("MOVD $0, %v", cursor)
			for j := range w.span() {
				single("fmul", value, line[0], across[3*j])
				single("fmla", value, line[1], across[3*j+1])
				single("fmla", value, line[2], across[3*j+2])
				asm.StoreIndexed(value, dst, cursor)
				asm.Line("ADD %v, %v", pointBytes, cursor)
			}
			for _, r := range []arm.R{src, dst, scales} {
				asm.Line("ADD $%d, %v", vector, r)
			}
			asm.Line("SUBS $%d, %v", vector, left)
		}, "BGT")
		asm.Line("ADD %v<<3, %v", tapBytes, src)
		asm.Line("SUBS $1, %v", inputs)
	}, "BGT")
	asm.Line("RET")
}
