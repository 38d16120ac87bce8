package micro

import "unsafe"

// panelArgs is one panel of a Product. The kernel uses up rows, count, ahead and next.
type panelArgs struct {
	a, b, c, residual unsafe.Pointer
	bias              unsafe.Pointer // what the sums start from
	rows              *Row
	count             int
	steps             *int
	depth             int
	bStride           int // in bytes
	vectors           int
	tail              int // the bytes of the last vector that are stored
	ahead             uintptr
	aheadStep         int // how far ahead moves for every four steps
	fetching          int // not zero if the result is distant, or some of next is left
	epilogue          *Epilogue
	channel           int // the first column, in bytes
	accumulate        bool
	distant           bool
	adjacent          bool // the steps are, and B is packed
	lean              bool // half the fetching of the next panel is enough
	next              Stream
}

// matVecArgs counts in elements.
type matVecArgs struct {
	a, x, y               unsafe.Pointer
	rows, columns, stride int
	distant               bool
}

// copyArgs describes rows of the source. Its lengths and strides are in bytes.
type copyArgs struct {
	dst, src             unsafe.Pointer
	rows, bytes          int
	dstStride, srcStride int
}

//go:noescape
func product32AVX2(args *panelArgs)

//go:noescape
func product64AVX2(args *panelArgs)

//go:noescape
func product32AVX512(args *panelArgs)

//go:noescape
func product64AVX512(args *panelArgs)

//go:noescape
func lanewise32AVX2(args *panelArgs)

//go:noescape
func lanewise64AVX2(args *panelArgs)

//go:noescape
func lanewise32AVX512(args *panelArgs)

//go:noescape
func lanewise64AVX512(args *panelArgs)

//go:noescape
func dots32AVX2(args *matVecArgs)

//go:noescape
func dots64AVX2(args *matVecArgs)

//go:noescape
func dots32AVX512(args *matVecArgs)

//go:noescape
func dots64AVX512(args *matVecArgs)

//go:noescape
func axpys32AVX2(args *matVecArgs)

//go:noescape
func axpys64AVX2(args *matVecArgs)

//go:noescape
func axpys32AVX512(args *matVecArgs)

//go:noescape
func axpys64AVX512(args *matVecArgs)

//go:noescape
func copyRowsAVX2(args *copyArgs)

//go:noescape
func depthwise1AVX2(dst *Canvas, src *Strip, taps *float32)

//go:noescape
func depthwise2AVX2(dst *Canvas, src *Strip, taps *float32)

//go:noescape
func depthwise1AVX512(dst *Canvas, src *Strip, taps *float32)

//go:noescape
func depthwise2AVX512(dst *Canvas, src *Strip, taps *float32)

//go:noescape
func winograd2InputAVX2(dst *Spectra, src *Strip)

//go:noescape
func winograd4InputAVX2(dst *Spectra, src *Strip)

//go:noescape
func winograd2InputAVX512(dst *Spectra, src *Strip)

//go:noescape
func winograd4InputAVX512(dst *Spectra, src *Strip)

//go:noescape
func winograd2AdjointAVX2(dst *Spectra, src *Strip)

//go:noescape
func winograd4AdjointAVX2(dst *Spectra, src *Strip)

//go:noescape
func winograd2AdjointAVX512(dst *Spectra, src *Strip)

//go:noescape
func winograd4AdjointAVX512(dst *Spectra, src *Strip)

//go:noescape
func winograd2OutputAVX2(dst *Canvas, src *Spectra)

//go:noescape
func winograd4OutputAVX2(dst *Canvas, src *Spectra)

//go:noescape
func winograd2OutputAVX512(dst *Canvas, src *Spectra)

//go:noescape
func winograd4OutputAVX512(dst *Canvas, src *Spectra)

//go:noescape
func winograd2WeightsAVX2(dst *Spectra, src *Taps, down *[3]float32, across *weightMatrix)

//go:noescape
func winograd2WeightsAVX512(dst *Spectra, src *Taps, down *[3]float32, across *weightMatrix)

//go:noescape
func winograd4WeightsAVX2(dst *Spectra, src *Taps, down *[3]float32, across *weightMatrix)

//go:noescape
func winograd4WeightsAVX512(dst *Spectra, src *Taps, down *[3]float32, across *weightMatrix)
