// Package loops holds the innermost loops of the kernels, by operation and element type. Each has
// a portable form, which assembly from package simd replaces where the processor allows.
//
// Steps are counted in bytes and lengths in elements. Lengths are positive.
package loops

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
	"github.com/mxnp/mxnp/kernels/internal/scalar"
	"github.com/mxnp/mxnp/kernels/internal/simd"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

type (
	pointer = unsafe.Pointer

	integer   = scalar.Integer
	float     = scalar.Float
	ordered   interface{ integer | float }
	complexes interface{ complex64 | complex128 }
	number    interface{ ordered | complexes }
)

// Loop computes n adjacent results from as many operands as its operation has.
// dst may be an operand of the same element size.
type Loop = func(dst, a, b, c unsafe.Pointer, n int)

const numTypes = strided.Complex128 + 1

// A table holds the loops of one instruction set.
type table struct {
	maps       [numTypes][op.NumCodes]Loop
	thresholds [numTypes][op.NumCodes]*[2]Loop
	casts      [numTypes][numTypes]Loop
	folds      [numTypes][op.Min + 1]Fold
	transposes [numSizes][]simd.Transpose
	chains     [numTypes]func(links, slots pointer, n int)
	formulas   [numTypes]map[string]func(links, slots pointer, n int)
	spreads    [numSizes]func(dst, src pointer, rows, n, dstStep, srcStep int)
}

var tables [isa.AVX512 + 1]*table

func init() {
	for _, level := range isa.Current().Included() {
		tables[level] = newTable(level)
	}
}

func newTable(level isa.Level) *table {
	t := new(table)
	t.maps[strided.Bool][op.Not] = unary(not)
	addIntegers[int8](t, strided.Int8)
	addIntegers[int16](t, strided.Int16)
	addIntegers[int32](t, strided.Int32)
	addIntegers[int64](t, strided.Int64)
	addIntegers[uint8](t, strided.Uint8)
	addIntegers[uint16](t, strided.Uint16)
	addIntegers[uint32](t, strided.Uint32)
	addIntegers[uint64](t, strided.Uint64)
	addFloats[float32](t, strided.Float32)
	addFloats[float64](t, strided.Float64)
	addComplexes[complex64, float32](t, strided.Complex64)
	addComplexes[complex128, float64](t, strided.Complex128)
	t.addSpecial()
	t.addHalves()
	t.addSpreads()
	t.vectorize(simd.For(level))
	shortenSquares[float32](t, strided.Float32)
	shortenSquares[float64](t, strided.Float64)
	t.aliasBools()
	t.composeCasts()
	return t
}

func current() *table { return tables[isa.Current()] }

// Map returns the loop of an operation on a type. It is nil for op.Copy and for the 16-bit floats.
func Map(code op.Code, t strided.Type) Loop { return current().maps[t][code] }

// Thresholds returns the loops of an operation's [simd.Threshold] on a type, or nil if it has none.
func Thresholds(code op.Code, t strided.Type) *[2]Loop { return current().thresholds[t][code] }

// Chain returns the function of a type's [simd.Chain], or nil if it has none.
func Chain(t strided.Type) func(links, slots unsafe.Pointer, n int) { return current().chains[t] }

// Formula returns the function of the [simd.Formula] with a text, or nil if there is none.
func Formula(text []byte, t strided.Type) func(links, slots unsafe.Pointer, n int) {
	return current().formulas[t][string(text)]
}

// Working returns the type whose loops compute for t.
func Working(t strided.Type) strided.Type {
	if t == strided.Float16 || t == strided.BFloat16 {
		return strided.Float32
	}
	return t
}

func view[T any](p pointer, n int) []T { return unsafe.Slice((*T)(p), n) }

// Cheap operations spell out their loops, since a call for each element would cost more than they do.

func unary[R, T any](loop func(z []R, x []T)) Loop {
	return func(dst, a, _, _ pointer, n int) { loop(view[R](dst, n), view[T](a, n)) }
}

func binary[R, T any](loop func(z []R, x, y []T)) Loop {
	return func(dst, a, b, _ pointer, n int) { loop(view[R](dst, n), view[T](a, n), view[T](b, n)) }
}

func each[R, T any](f func(T) R) Loop {
	return unary(func(z []R, x []T) {
		for i, v := range x {
			z[i] = f(v)
		}
	})
}

func eachPair[R, T any](f func(T, T) R) Loop {
	return binary(func(z []R, x, y []T) {
		for i, v := range x {
			z[i] = f(v, y[i])
		}
	})
}
