package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// winograd emits the transforms of F(tile x tile, 3x3), each as two passes of a one-dimensional one.
// The points are those of micro.Winograd: 0, 1, -1 for a tile of 2, and 0, a, -a, b, -b with
// a = sqrt(1/2) and b = sqrt(2) for a tile of 4; and then infinity.
type winograd struct {
	machine
	tile int
}

// Registers 0 to 5 hold a line's values, 6 to 8 are scratch, and the constants follow.
const (
	half = 9 + iota
	two
	rootHalf
	rootTwo
	fiveHalves
)

func (w winograd) span() int { return w.tile + 2 }

func (w winograd) name(direction string) string {
	return fmt.Sprintf("winograd%d%s%s", w.tile, direction, w.setName())
}

func (w winograd) begin(direction string, parameters ...string) []record {
	args := begin(w.name(direction), parameters...)
	if w.tile == 4 {
		for i, value := range []float64{0.5, 2, 1 / math.Sqrt2, math.Sqrt2, 2.5} {
			w.constant(value, w.vector(half+i))
		}
	}
	return args
}

// cell addresses a vector of the square that lies between the two passes.
func (w winograd) cell(square reg.Register, row, column int) mem {
	return at(square, (row*w.span()+column)*w.width)
}

// spread turns a line of pixels, in the first registers, into its value at each point.
func (w winograd) spread() []op {
	v := w.vectors(0, 16)
	if w.tile == 2 {
		asm.VSUBPS(v[0], v[2], v[0])
		asm.VSUBPS(v[1], v[3], v[3])
		asm.VADDPS(v[1], v[2], v[4])
		asm.VSUBPS(v[1], v[2], v[2])
		return []op{v[0], v[4], v[2], v[3]}
	}
	asm.VADDPS(v[4], v[0], v[0])
	asm.VFNMADD231PS(v[2], v[fiveHalves], v[0])
	asm.VADDPS(v[1], v[5], v[5])
	asm.VFNMADD231PS(v[3], v[fiveHalves], v[5])
	// The points p and -p share an even and an odd part, which depend on the other pair's square.
	pair := func(even, odd, opposite, point, otherSquare op) {
		asm.VFNMADD231PS(v[2], otherSquare, even)
		asm.VFNMADD231PS(v[1], otherSquare, odd)
		w.move(even, opposite)
		asm.VFMADD231PS(odd, point, even)
		asm.VFNMADD231PS(odd, point, opposite)
	}
	w.move(v[4], v[6])
	w.move(v[3], v[7])
	pair(v[6], v[7], v[8], v[rootHalf], v[two])
	pair(v[4], v[3], v[7], v[rootTwo], v[half])
	return []op{v[0], v[6], v[8], v[4], v[7], v[5]}
}

// gather turns the values at the points, in the first registers, into a line of outputs.
func (w winograd) gather() []op {
	v := w.vectors(0, 16)
	asm.VSUBPS(v[2], v[1], v[6])
	asm.VADDPS(v[2], v[1], v[1])
	asm.VADDPS(v[1], v[0], v[0])
	if w.tile == 2 {
		asm.VADDPS(v[6], v[3], v[3])
		return []op{v[0], v[3]}
	}
	asm.VSUBPS(v[4], v[3], v[7])
	asm.VADDPS(v[4], v[3], v[3])
	asm.VADDPS(v[3], v[0], v[0])
	asm.VMULPS(v[half], v[1], v[2])
	asm.VFMADD231PS(v[3], v[two], v[2])
	asm.VMULPS(v[rootHalf], v[6], v[6])
	asm.VMULPS(v[rootTwo], v[7], v[7])
	asm.VADDPS(v[7], v[6], v[1])
	asm.VFMADD231PS(v[6], v[half], v[5])
	asm.VFMADD231PS(v[7], v[two], v[5])
	return []op{v[0], v[1], v[2], v[5]}
}

// scatter is the transpose of gather.
func (w winograd) scatter() []op {
	v := w.vectors(0, 16)
	if w.tile == 2 {
		asm.VADDPS(v[1], v[0], v[2])
		asm.VSUBPS(v[1], v[0], v[3])
		return []op{v[0], v[2], v[3], v[1]}
	}
	pair := func(even, odd, opposite, point, square op) {
		w.move(v[0], even)
		asm.VFMADD231PS(v[2], square, even)
		asm.VFMADD231PS(v[3], square, odd)
		w.move(even, opposite)
		asm.VFMADD231PS(odd, point, even)
		asm.VFNMADD231PS(odd, point, opposite)
	}
	w.move(v[1], v[6])
	pair(v[4], v[6], v[5], v[rootHalf], v[half])
	pair(v[7], v[1], v[8], v[rootTwo], v[two])
	return []op{v[0], v[4], v[5], v[7], v[8], v[3]}
}

func (w winograd) emit() {
	w.emitEvaluation("Input", w.span(), w.spread)
	w.emitEvaluation("Adjoint", w.tile, w.scatter)
	w.emitOutput()
	w.emitWeights()
}

// emitEvaluation emits a transform from squares of pixels, which have a side, to the points.
func (w winograd) emitEvaluation(direction string, side int, transform func() []op) {
	evaluate := func(line []mem) []op {
		for i, src := range line {
			w.move(src, w.vector(i))
		}
		return transform()
	}
	args := w.begin(direction, "dst Spectra", "src Strip")
	spectra, s, square := args[0], w.openStrip(args[1], side), w.scratch(w.span()*w.span())
	tile, pointStride, remaining := spectra.load("Data"), w.bytes(spectra, "Point"), spill(spectra.load("Count"))
	tileStride := spill(w.bytes(spectra, "Tile"))
	repeat(func() {
		overlapping(s.channels, w.width, func(channel reg.Register) {
			s.columns(side, channel, func(j int, pixels []mem) {
				for i, value := range evaluate(pixels) {
					w.move(value, w.cell(square, i, j))
				}
			}, func(j int) {
				w.zero(w.vector(0))
				for i := range w.span() {
					w.move(w.vector(0), w.cell(square, i, j))
				}
			})
			point := address(indexed(tile, channel, 1))
			for i := range w.span() {
				var line []mem
				for j := range side {
					line = append(line, w.cell(square, i, j))
				}
				for _, value := range evaluate(line) {
					w.move(value, at(point, 0))
					asm.PREFETCHT0(at(point, 2*cacheLine)) // The processor does not follow stores to so many places.
					asm.ADDQ(pointStride, point)
				}
			}
		})
		s.advance(w.tile)
		asm.ADDQ(tileStride, tile)
		asm.DECQ(remaining)
	}, asm.JGT)
	end()
}

func (w winograd) emitOutput() {
	args := w.begin("Output", "dst Canvas", "src Spectra")
	canvas, spectra, square := args[0], args[1], w.scratch(w.span()*w.span())
	tile, pointStride, tileStride := spill(spectra.load("Data")), w.bytes(spectra, "Point"), spill(w.bytes(spectra, "Tile"))
	channels, remaining := spill(w.bytes(canvas, "Channels")), spill(canvas.load("Width"))
	wholeWidth := w.wholeWidth(canvas)
	dst, residual := canvas.load("Data"), canvas.load("Residual")
	repeat(func() {
		overlapping(channels, w.width, func(channel reg.Register) {
			point := load(tile)
			for i := range w.span() {
				for j := range w.span() {
					w.move(indexed(point, channel, 1), w.vector(j))
					asm.ADDQ(pointStride, point)
				}
				for j, value := range w.gather() {
					w.move(value, w.cell(square, i, j))
				}
			}
			dstColumn, residualColumn, done := load(dst), load(residual), newLabel("done")
			asm.CMPQ(load(remaining), wholeWidth)
			skip(asm.JLT, func() {
				w.storeWhole(canvas, square, address(indexed(dst, channel, 1)))
				asm.JMP(done)
			})
			for j := range w.tile {
				if j > 0 {
					asm.CMPQ(remaining, imm(j))
					asm.JLE(done)
					w.advanceCanvas(canvas, 1, dstColumn, residualColumn)
				}
				w.finishLine(canvas, "Row", canvas.field("Height"), channel, dstColumn, residualColumn, w.gatherColumn(square, j))
			}
			place(done)
		})
		asm.ADDQ(load(tileStride), tile)
		w.advanceCanvas(canvas, w.tile, dst, residual)
		asm.SUBQ(imm(w.tile), remaining)
	}, asm.JGT)
	end()
}

func (w winograd) gatherColumn(square reg.Register, column int) []op {
	for i := range w.span() {
		w.move(w.cell(square, i, column), w.vector(i))
	}
	return w.gather()
}

// wholeWidth returns the fewest columns that a canvas must have left for storeWhole: too many, if it may not run.
func (w winograd) wholeWidth(canvas record) mem {
	width, never := load(imm(w.tile)), load(operand.U64(math.MaxInt64))
	asm.CMPQ(canvas.field("Height"), imm(w.tile))
	asm.CMOVQLT(never, width)
	asm.CMPB(canvas.field("Bare"), operand.U8(0))
	asm.CMOVQEQ(never, width)
	return spill(width)
}

// storeWhole finishes a tile that is not cut off and has no epilogue, as in training.
func (w winograd) storeWhole(canvas record, square, column reg.Register) {
	row := w.bytes(canvas, "Row")
	rows := []mem{at(column, 0), indexed(column, row, 1), indexed(column, row, 2), indexed(column, address(indexed(row, row, 2)), 1)}
	for j := range w.tile {
		for i, value := range w.gatherColumn(square, j) {
			w.move(value, rows[i])
		}
		asm.LEAQ(indexed(column, canvas.load("Pixel"), w.size), column)
	}
}
