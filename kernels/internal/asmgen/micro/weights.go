package main

import "github.com/mmcloughlin/avo/reg"

// emitWeights emits the transform of 3x3 weights to one line of points, a vector of outputs at a time.
func (w winograd) emitWeights() {
	args := begin(w.name("Weights"), "dst Spectra", "src Taps", "down", "across")
	spectra, taps := args[0], args[1]
	line, down, across := w.vectors(0, 3), w.vectors(3, 3), w.vectors(6, 1+3*w.tile/2)
	w.broadcast(at(args[3].base, 0), across[0])
	for i, factor := range across[1:] { // The points p and -p differ only in the middle factor's sign.
		w.broadcast(at(args[3].base, 4*(3*(1+i/3*2)+i%3)), factor)
	}
	for y, factor := range down {
		w.broadcast(at(args[2].base, 4*y), factor)
	}
	tap, point := w.bytes(taps, "Columns"), w.bytes(spectra, "Point")
	src, dst, remaining := taps.load("Data"), spectra.load("Data"), spectra.load("Count")
	repeat(func() {
		scale, left := taps.load("Scale"), load(tap)
		repeat(func() {
			sumDown(line, down, src, tap)
			w.move(at(scale, 0), w.vector(15))
			for _, x := range line {
				asm.VMULPS(w.vector(15), x, x)
			}
			w.spreadAcross(line, across, dst, point)
			for _, cursor := range []op{src, dst, scale} {
				asm.ADDQ(imm(w.width), cursor)
			}
			asm.SUBQ(imm(w.width), left)
		}, asm.JGT)
		asm.LEAQ(indexed(src, tap, 8), src)
		asm.DECQ(remaining)
	}, asm.JGT)
	end()
}

// spreadAcross stores a line of three taps' value at each point.
func (w winograd) spreadAcross(line, factors []op, dst, point reg.Register) {
	even, odd, sum, pair := w.vector(13), w.vector(14), w.vector(15), address(indexed(dst, point, 1))
	asm.VMULPS(line[0], factors[0], even)
	w.move(even, at(dst, 0))
	for f := factors[1:]; len(f) > 0; f = f[3:] {
		asm.VMULPS(line[0], f[0], even)
		asm.VMULPS(line[1], f[1], odd)
		w.addProduct(line[2], f[2], even)
		asm.VADDPS(odd, even, sum)
		asm.VSUBPS(odd, even, even)
		w.move(sum, at(pair, 0))
		w.move(even, indexed(pair, point, 1))
		asm.LEAQ(indexed(pair, point, 2), pair)
	}
	w.move(line[2], at(pair, 0))
}

// sumDown weights the three rows of one input's taps.
func sumDown(line, factors []op, src, tap reg.Register) {
	for y, factor := range factors {
		if y > 0 {
			src = address(indexed(address(indexed(src, tap, 2)), tap, 1))
		}
		for x, from := range []mem{at(src, 0), indexed(src, tap, 1), indexed(src, tap, 2)} {
			if y == 0 {
				asm.VMULPS(from, factor, line[x])
			} else {
				asm.VFMADD231PS(from, factor, line[x])
			}
		}
	}
}
