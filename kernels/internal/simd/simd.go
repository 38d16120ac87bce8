// Package simd holds the assembly forms of the loops in packages loops and order, which document
// them and hold their portable twins. All but this file and chain.go is written by asmgen/vector.
//
// Arithmetic, square roots, rounding, comparisons and casts give their twins' bits, NaN payloads apart.
// No loop touches memory outside its operands, and none needs more alignment than its elements have.
package simd

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

type pointer = unsafe.Pointer

// Loop is loops.Loop.
type Loop = func(dst, a, b, c pointer, n int)

// Set holds the loops of one instruction set. Those that work on bits are listed under the signed integer of their size.
type Set struct {
	Maps       []Map
	Thresholds []Threshold
	Casts      []Cast
	Folds      []Fold
	Spreads    []Spread
	Transposes []Transpose // in order of preference
	Sorts      []Sort
	Chains     []Chain
	Formulas   []Formula
}

// Map is an elementwise operation. Sin and Cos return operands beyond [TrigLimit] unchanged,
// and Tan must not be given any.
type Map struct {
	Code op.Code
	Type strided.Type
	Loop Loop
}

// Threshold is a comparison with one number. Operand i of Loops[i] is a single element.
type Threshold struct {
	Code  op.Code
	Type  strided.Type
	Loops [2]Loop
}

// TrigLimit is the largest magnitude that Sin, Cos and Tan reduce accurately.
const TrigLimit = 1 << 16

// Cast is a conversion.
type Cast struct {
	From, To strided.Type
	Loop     Loop
}

// Fold holds parts of a loops.Fold. Any may be nil.
type Fold struct {
	Reduction op.Reduction
	Type      strided.Type
	Across    func(dst, src pointer, rows, n, step int)
	Down      func(dst, first, rest pointer, rows, n, step int)
	Find      func(src, value pointer, n int) int
	Challenge func(best, positions, src pointer, n, position int)
	Window    func(dst, src, taps pointer, count, pixels, n, dstStep, srcStep int, scale float64)
}

// Spread fills each of rows rows of n elements with one element of src.
type Spread struct {
	Type strided.Type
	Run  func(dst, src pointer, rows, n, dstStep, srcStep int)
}

// Transpose copies the columns of src, whose elements are adjacent, to the rows of dst.
type Transpose struct {
	Type       strided.Type
	Rows, Cols int // the least that it takes

	// Narrow says that it takes exactly the smaller of the two, and no gaps on the side whose runs are that short.
	Narrow bool

	Run func(dst, src pointer, rows, cols, dstStep, srcStep int)
}

// Sort holds the parts of a quicksort of signed integers.
type Sort struct {
	Type  strided.Type
	Lanes int

	// Partition copies n elements, a multiple of Lanes, to dst, those below pivot first, and counts those.
	Partition func(dst, src pointer, n int, pivot int64) int

	// Networks[i] sorts up to Lanes<<i elements, and more than Networks[i-1] can. Dst may be src.
	Networks []func(dst, src pointer, n int)

	// Encode maps floats to integers in the same order, with NaN last, and Decode maps them back.
	Encode, Decode Loop
}

var sets [isa.AVX512 + 1]Set

// For returns the loops of a level. There are none for [isa.Portable].
func For(level isa.Level) *Set { return &sets[level] }
