package micro

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
)

// The kernels are called by name, because arguments to a function value would move to the heap.

// variant numbers the four versions of a kernel: AVX2 and then AVX-512, each of two kinds.
func variant(level isa.Level, second bool) int {
	n := 2 * int(level-isa.AVX2)
	if second {
		n++
	}
	return n
}

func (s Set[T]) variant() int { return variant(s.level, sizeOf[T]() == 8) }

// noBias is as wide as any panel, or group of them.
var noBias [maxGroupWidth]float32

func (s Set[T]) multiplyNative(p *Product[T]) {
	if single, ok := any(p).(*Product[float32]); ok && p.Sparse && multiplySparse(Set[float32](s), single) {
		return
	}
	size, lanes, heights := sizeOf[T](), s.Lanes(), geometries[s.level].heights
	var args panelArgs
	args.steps, args.depth, args.epilogue = &p.Steps[0], len(p.Steps), p.Epilogue
	args.accumulate, args.distant = p.Accumulate, p.Distant
	args.next.set(&p.Next)
	args.adjacent, args.lean = p.Adjacent && p.BStride == 0, true
	vectors := 0
	for i := range p.Panels {
		panel := &p.Panels[i]
		padded := (panel.Width + lanes - 1) &^ (lanes - 1)
		offset, stride := p.locate(panel, padded)
		args.a, args.b, args.bStride = p.A.pointer(panel.A), p.B.pointer(offset), stride*size
		p.setColumn(&args, panel.Column)
		args.rows, args.count = &p.Rows[0], len(p.Rows)
		args.vectors, args.tail = int(uint32(padded)/uint32(lanes)), (panel.Width-padded+lanes)*size
		args.ahead = uintptr(args.b)
		if p.Prefetch {
			args.ahead += uintptr(args.bStride * args.depth)
			if vectors != args.vectors { // Two divisions take as long as a shallow tile.
				vectors = args.vectors
				args.aheadStep = 4 * args.bStride / ((len(p.Rows)-1)/heights[vectors-1] + 1)
				args.lean = args.aheadStep <= args.bStride
			}
		}
		if args.fetching = 0; p.Distant || args.next.at < args.next.end {
			args.fetching = 1
		}
		if p.Lanewise {
			s.lanewise(&args)
		} else {
			s.product(&args)
		}
	}
	p.Next.set(&args.next)
}

// setColumn points args at a column of the result, and of all that its epilogue reads.
func (p *Product[T]) setColumn(args *panelArgs, column int) {
	args.c, args.bias, args.channel = p.C.pointer(column), unsafe.Pointer(&noBias), column*sizeOf[T]()
	args.residual = args.c // which the kernels fetch even if there is none
	if p.Epilogue != nil && p.Epilogue.Bias != nil {
		args.bias = unsafe.Pointer(&p.Epilogue.Bias[column])
	}
	if p.Residual.Data != nil {
		args.residual = p.Residual.pointer(column)
	}
}

// set copies a word at a time. A wider load of fields that were just stored would wait until every
// earlier store, a tile's results among them, has reached the cache.
func (s *Stream) set(from *Stream) {
	s.at, s.end, s.run, s.stride, s.runs = from.at, from.end, from.run, from.stride, from.runs
}

func (s Set[T]) product(args *panelArgs) {
	switch s.variant() {
	case 0:
		product32AVX2(args)
	case 1:
		product64AVX2(args)
	case 2:
		product32AVX512(args)
	case 3:
		product64AVX512(args)
	}
}

func (s Set[T]) lanewise(args *panelArgs) {
	switch s.variant() {
	case 0:
		lanewise32AVX2(args)
	case 1:
		lanewise64AVX2(args)
	case 2:
		lanewise32AVX512(args)
	case 3:
		lanewise64AVX512(args)
	}
}

func newMatVecArgs[T any](y []T, a Matrix[T], x []T) matVecArgs {
	fetch := a.Distant && !isa.IsIntel() // Intel's own fetching follows the rows, and ours slows it by a tenth.
	return matVecArgs{a.pointer(0), unsafe.Pointer(&x[0]), unsafe.Pointer(&y[0]), a.Rows, a.Columns, a.Stride, fetch}
}

func (s Set[T]) dotsNative(y []T, a Matrix[T], x []T) {
	switch args := newMatVecArgs(y, a, x); s.variant() {
	case 0:
		dots32AVX2(&args)
	case 1:
		dots64AVX2(&args)
	case 2:
		dots32AVX512(&args)
	case 3:
		dots64AVX512(&args)
	}
}

func (s Set[T]) axpysNative(y []T, a Matrix[T], x []T) {
	switch args := newMatVecArgs(y, a, x); s.variant() {
	case 0:
		axpys32AVX2(&args)
	case 1:
		axpys64AVX2(&args)
	case 2:
		axpys32AVX512(&args)
	case 3:
		axpys64AVX512(&args)
	}
}

func depthwiseNative(level isa.Level, dst *Canvas, src *Strip, taps *float32, stride int) {
	switch variant(level, stride == 2) {
	case 0:
		depthwise1AVX2(dst, src, taps)
	case 1:
		depthwise2AVX2(dst, src, taps)
	case 2:
		depthwise1AVX512(dst, src, taps)
	case 3:
		depthwise2AVX512(dst, src, taps)
	}
}

func (w Winograd) inputNative(level isa.Level, dst *Spectra, src *Strip) {
	switch variant(level, w == Winograd4) {
	case 0:
		winograd2InputAVX2(dst, src)
	case 1:
		winograd4InputAVX2(dst, src)
	case 2:
		winograd2InputAVX512(dst, src)
	case 3:
		winograd4InputAVX512(dst, src)
	}
}

func (w Winograd) adjointNative(level isa.Level, dst *Spectra, src *Strip) {
	switch variant(level, w == Winograd4) {
	case 0:
		winograd2AdjointAVX2(dst, src)
	case 1:
		winograd4AdjointAVX2(dst, src)
	case 2:
		winograd2AdjointAVX512(dst, src)
	case 3:
		winograd4AdjointAVX512(dst, src)
	}
}

func (w Winograd) outputNative(level isa.Level, dst *Canvas, src *Spectra) {
	switch variant(level, w == Winograd4) {
	case 0:
		winograd2OutputAVX2(dst, src)
	case 1:
		winograd4OutputAVX2(dst, src)
	case 2:
		winograd2OutputAVX512(dst, src)
	case 3:
		winograd4OutputAVX512(dst, src)
	}
}

func (w Winograd) weightsNative(level isa.Level, dst *Spectra, src *Taps, down *[3]float32, across *weightMatrix) {
	switch variant(level, w == Winograd4) {
	case 0:
		winograd2WeightsAVX2(dst, src, down, across)
	case 1:
		winograd4WeightsAVX2(dst, src, down, across)
	case 2:
		winograd2WeightsAVX512(dst, src, down, across)
	case 3:
		winograd4WeightsAVX512(dst, src, down, across)
	}
}

// CopyRows copies rows of adjacent elements if it can beat a call to copy for each, and reports whether it did.
func CopyRows[T any](dst, src *T, dstStride, srcStride, rows, columns int) bool {
	size := sizeOf[T]()
	if isa.Current() == isa.Portable || columns*size < 32 || columns*size > 1024 {
		return false
	}
	var args copyArgs
	args.dst, args.dstStride, args.rows = unsafe.Pointer(dst), dstStride*size, rows
	args.src, args.srcStride, args.bytes = unsafe.Pointer(src), srcStride*size, columns*size
	copyRowsAVX2(&args)
	return true
}
