package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	sliceBytes     = 24
	depthwiseWidth = 7 // output pixels in a tile, which divides the usual widths
)

// A strip walks along a micro.Strip.
type strip struct {
	rows         []reg.Register
	x            mem // bytes from the start of a row to the current tile, negative in the padding
	pixel, limit mem // the bytes in a pixel's stride and in a row
	channels     mem // in bytes
}

func (m machine) openStrip(src record, rows int) strip {
	var s strip
	for r := range rows {
		s.rows = append(s.rows, load(src.field("Rows").Offset(r*sliceBytes)))
	}
	s.pixel, s.channels = spill(m.bytes(src, "Pixel")), spill(m.bytes(src, "Channels"))
	inBytes := func(field string) mem {
		n := src.load(field)
		asm.IMULQ(s.pixel, n)
		return spill(n)
	}
	s.x, s.limit = inBytes("X"), inBytes("Width")
	return s
}

// columns emits inside(j, its pixels) for each of a tile's columns, to run unless that column is padding.
func (s strip) columns(n int, channel reg.Register, inside func(j int, pixels []mem), padding func(j int)) {
	offset := load(s.x)
	asm.ADDQ(channel, offset)
	pixels := make([]mem, len(s.rows))
	for r, row := range s.rows {
		pixels[r] = indexed(row, offset, 1)
	}
	// Padding is rare, so its code lies out of line.
	var detours detours
	for j := range n {
		outside, next := newLabel("padding"), newLabel("next")
		asm.CMPQ(offset, s.limit)
		asm.JCC(outside)
		inside(j, pixels)
		place(next)
		asm.ADDQ(s.pixel, offset)
		detours = append(detours, func() {
			place(outside)
			padding(j)
			asm.JMP(next)
		})
	}
	detours.emit()
}

func (s strip) advance(columns int) {
	step := asm.GP64()
	asm.IMUL3Q(imm(columns), s.pixel, step)
	asm.ADDQ(step, s.x)
}

// advanceCanvas moves pointers into the two images of a Canvas by some columns.
func (m machine) advanceCanvas(canvas record, columns int, dst, residual reg.Register) {
	advance := func(stride string, pointer reg.Register) {
		step := asm.GP64()
		asm.IMUL3Q(imm(columns*m.size), canvas.field(stride), step)
		asm.ADDQ(step, pointer)
	}
	advance("Pixel", dst)
	advance("ResidualPixel", residual)
}

// fetchAhead fetches one channel vector's share of what follows a tile, which starts at an offset in each row.
// A tile strides from pixel to pixel, which the processor's own prefetcher does not follow.
func (m machine) fetchAhead(rows []reg.Register, tile op, channel reg.Register, pixels int) {
	const distance = 6 << 10
	offset := asm.GP64()
	asm.IMUL3Q(imm(pixels), channel, offset)
	asm.ADDQ(tile, offset)
	for _, row := range rows {
		for line := 0; line < pixels*m.width; line += 64 {
			asm.PREFETCHT0(indexed(row, offset, 1).Offset(distance + line))
		}
	}
}

// emitDepthwise emits one output row of a 3x3 depthwise convolution. A loaded pixel serves every
// output of the tile that covers it.
func (m machine) emitDepthwise(stride int) {
	args := begin(fmt.Sprintf("depthwise%d%s", stride, m.setName()), "dst Canvas", "src Strip", "taps float32")
	canvas, s := args[0], m.openStrip(args[1], 3)
	taps := args[2].base
	dst, residual, remaining := canvas.load("Data"), canvas.load("Residual"), canvas.load("Width")
	sums, weights, pixel := m.vectors(0, depthwiseWidth), m.vectors(depthwiseWidth, 8), m.spare(0)
	repeat(func() {
		overlapping(s.channels, m.width, func(channel reg.Register) {
			asm.CMPB(canvas.field("Distant"), operand.U8(0))
			skip(asm.JEQ, func() {
				m.fetchAhead(s.rows[3-stride:], s.x, channel, depthwiseWidth*stride)
				m.fetchAhead([]reg.Register{dst}, imm(0), channel, depthwiseWidth)
			})
			tap := load(taps)
			for _, w := range weights {
				m.move(indexed(tap, channel, 1), w)
				asm.ADDQ(s.channels, tap)
			}
			weights := append(weights, indexed(tap, channel, 1)) // AVX2 has no register for the ninth
			for _, sum := range sums {
				m.zero(sum)
			}
			s.columns((depthwiseWidth-1)*stride+3, channel, func(j int, pixels []mem) {
				for r, src := range pixels {
					m.move(src, pixel)
					for i, sum := range sums {
						if k := j - i*stride; 0 <= k && k < 3 {
							m.addProduct(weights[3*r+k], pixel, sum)
						}
					}
				}
			}, func(int) {})
			m.finishLine(canvas, "Pixel", remaining, channel, dst, residual, sums)
		})
		s.advance(depthwiseWidth * stride)
		m.advanceCanvas(canvas, depthwiseWidth, dst, residual)
		asm.SUBQ(imm(depthwiseWidth), remaining)
	}, asm.JGT)
	end()
}
