package main

import (
	"fmt"
	"math"

	"github.com/mxnp/mxnp/kernels/internal/asmgen/arm"
)

// winograd emits the transforms of F(tile x tile, 3x3), each as two passes of a one-dimensional one, with
// the square between them on the stack. The points are those of micro.Winograd: 0, 1, -1 for a tile of 2,
// and 0, a, -a, b, -b with a = sqrt(1/2) and b = sqrt(2) for a tile of 4; and then infinity.
type winograd struct{ tile int }

// Registers 0 to 5 hold a line's values, 6 to 9 are scratch, and the constants follow.
const (
	half arm.V = 10 + iota
	two
	rootHalf
	rootTwo
	fiveHalves
)

func (w winograd) span() int     { return w.tile + 2 }
func (w winograd) line() []arm.V { return arm.Vectors(0, w.span()) }

func (w winograd) cell(row, column int) string {
	return fmt.Sprintf("%d(RSP)", arm.Local+(row*w.span()+column)*vector)
}

func (w winograd) begin(direction, signature string, spectra record) {
	asm.Begin(fmt.Sprintf("winograd%d%sNEON", w.tile, direction), signature, w.span()*w.span()*vector)
	spectra.load("Data", spectraTile)
	spectra.bytes("Point", spectraPoint)
	if w.tile == 4 {
		for i, value := range []float32{0.5, 2, 1 / math.Sqrt2, math.Sqrt2, 2.5} {
			asm.Line("MOVD $%#x, %v", math.Float32bits(value), scratch)
			asm.Fill(4, half+arm.V(i), scratch)
		}
	}
}

func single(name string, vs ...arm.V) { asm.Op(name, 4, vs...) }

// spread turns a line of pixels into its value at each point.
func (w winograd) spread() []arm.V {
	if w.tile == 2 {
		single("fsub", 0, 2, 0)
		single("fsub", 3, 3, 1)
		single("fadd", 4, 2, 1)
		single("fsub", 2, 2, 1)
		return []arm.V{0, 4, 2, 3}
	}
	single("fadd", 0, 0, 4)
	single("fmls", 0, 2, fiveHalves)
	single("fadd", 5, 5, 1)
	single("fmls", 5, 3, fiveHalves)
	// The points p and -p share an even and an odd part, which depend on the other pair's square.
	pair := func(even, odd, opposite, point, otherSquare arm.V) {
		single("fmls", even, 2, otherSquare)
		single("fmls", odd, 1, otherSquare)
		asm.Move(opposite, even)
		single("fmla", even, odd, point)
		single("fmls", opposite, odd, point)
	}
	asm.Move(6, 4)
	asm.Move(7, 3)
	pair(6, 7, 8, rootHalf, two)
	pair(4, 3, 9, rootTwo, half)
	return []arm.V{0, 6, 8, 4, 9, 5}
}

// gather turns the values at the points into a line of outputs.
func (w winograd) gather() []arm.V {
	single("fsub", 6, 1, 2)
	single("fadd", 1, 1, 2)
	single("fadd", 0, 0, 1)
	if w.tile == 2 {
		single("fadd", 3, 3, 6)
		return []arm.V{0, 3}
	}
	single("fsub", 7, 3, 4)
	single("fadd", 3, 3, 4)
	single("fadd", 0, 0, 3)
	single("fmul", 2, 1, half)
	single("fmla", 2, 3, two)
	single("fmul", 6, 6, rootHalf)
	single("fmul", 7, 7, rootTwo)
	single("fadd", 1, 6, 7)
	single("fmla", 5, 6, half)
	single("fmla", 5, 7, two)
	return []arm.V{0, 1, 2, 5}
}

// scatter is the transpose of gather.
func (w winograd) scatter() []arm.V {
	if w.tile == 2 {
		single("fadd", 2, 0, 1)
		single("fsub", 3, 0, 1)
		return []arm.V{0, 2, 3, 1}
	}
	pair := func(even, odd, opposite, point, square arm.V) {
		asm.Move(even, 0)
		single("fmla", even, 2, square)
		single("fmla", odd, 3, square)
		asm.Move(opposite, even)
		single("fmla", even, odd, point)
		single("fmls", opposite, odd, point)
	}
	asm.Move(6, 1)
	pair(4, 6, 5, rootHalf, half)
	pair(7, 1, 8, rootTwo, two)
	return []arm.V{0, 4, 5, 7, 8, 3}
}

func nextTile(spectra record) {
	spectra.bytes("Tile", scratch)
	asm.Line("ADD %v, %v", scratch, spectraTile)
}

func (w winograd) emit() {
	w.emitEvaluation("Input", w.span(), w.spread)
	w.emitEvaluation("Adjoint", w.tile, w.scatter)
	w.emitOutput()
	w.emitWeights()
}

// emitEvaluation emits a transform from squares of pixels, which have a side, to the points.
func (w winograd) emitEvaluation(direction string, side int, transform func() []arm.V) {
	spectra, line := record{"Spectra", dstArg}, arm.Vectors(0, side)
	w.begin(direction, "dst *Spectra, src *Strip", spectra)
	openStrip(side)
	spectra.load("Count", remaining)
	asm.Repeat(func() {
		eachChannelVector(strip, func() {
			eachColumn(side, line, func(j int) {
				for i, v := range transform() {
					asm.Store(vector, v, w.cell(i, j))
				}
			})
			asm.Line("MOVD %v, %v", channel, cursor)
			for i := range w.span() {
				for j, v := range line {
					asm.Load(vector, v, w.cell(i, j))
				}
				for _, v := range transform() {
					asm.StoreIndexed(v, spectraTile, cursor)
					asm.Line("ADD %v, %v", spectraPoint, cursor)
				}
			}
		})
		advanceStrip(w.tile)
		nextTile(spectra)
		asm.Line("SUBS $1, %v", remaining)
	}, "BGT")
	asm.Line("RET")
}

func (w winograd) emitOutput() {
	const height = stripRow // there is no Strip here
	spectra := record{"Spectra", srcArg}
	w.begin("Output", "dst *Canvas, src *Spectra", spectra)
	openCanvas()
	canvas.load("Height", height)
	asm.Repeat(func() {
		eachChannelVector(canvas, func() {
			asm.Line("MOVD %v, %v", channel, cursor)
			for i := range w.span() {
				for _, v := range w.line() {
					asm.LoadIndexed(v, spectraTile, cursor)
					asm.Line("ADD %v, %v", spectraPoint, cursor)
				}
				for j, v := range w.gather() {
					asm.Store(vector, v, w.cell(i, j))
				}
			}
			asm.Line("MOVD %v, %v", canvasData, lineData)
			asm.Line("MOVD %v, %v", canvasResidual, lineResidual)
			eachBelow(remaining, w.tile, func(j int) {
				if j > 0 {
					advanceCanvas(1, lineData, lineResidual)
				}
				for i, v := range w.line() {
					asm.Load(vector, v, w.cell(i, j))
				}
				finishLine(w.gather(), height, lineData, lineResidual, "Row")
			})
		})
		nextTile(spectra)
		advanceCanvas(w.tile, canvasData, canvasResidual)
		asm.Line("SUBS $%d, %v", w.tile, remaining)
	}, "BGT")
	asm.Line("RET")
}
