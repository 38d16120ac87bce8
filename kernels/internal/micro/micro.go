// Package micro holds the innermost loops of matrix multiplication and convolution. Each has assembly
// for AVX2 and AVX-512, written by asmgen/micro, and a portable twin that defines it. Most also have
// assembly for NEON, written by asmgen/neon; the others run their twin there.
//
// The packages above see an instruction set only through a [Set]. To add one, give it a row in the
// geometries table and a file like neon_arm64.go.
package micro

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
)

// Number lists the types that sums are kept in.
type Number interface {
	int64 | float32 | float64 | complex64 | complex128
}

// A geometry describes the tiles of sums that an instruction set keeps in registers.
type geometry struct {
	vectorBytes int
	usual       int   // vectors across the most efficient tile
	heights     []int // the rows of the tile that is i+1 vectors across
}

var geometries = [...]geometry{
	isa.Portable: {usual: 1, heights: []int{2}},
	isa.NEON:     {16, 4, []int{8, 8, 8, 6}},
	isa.AVX2:     {32, 2, []int{8, 6, 4}},
	isa.AVX512:   {64, 4, []int{8, 8, 8, 6}},
}

const (
	portableLanes = 4

	// MaxLanes is the most elements in any vector. It is the slack after buffers that are read by whole vectors.
	MaxLanes = 16
	// RowQuantum is a multiple of every tile's height, so blocks of that many rows waste nothing.
	RowQuantum = 24
)

// A Set is the kernels of one instruction set for elements of type T. Data packed for one Set suits no other.
type Set[T Number] struct{ level isa.Level }

// Best returns the Set for results that are so many columns wide. Narrow ones do better on narrow vectors.
func Best[T Number](columns int) Set[T] {
	switch any(*new(T)).(type) {
	case float32, float64:
		if s := (Set[T]{isa.AVX2}); isa.Current() == isa.AVX512 && columns <= s.Lanes() {
			return s
		}
		return Set[T]{isa.Current()}
	}
	return Set[T]{isa.Portable}
}

// Within returns the widest Set whose vectors fit in so many channels, as the kernels on a [Strip] require.
func Within(channels int) Set[float32] {
	s := Set[float32]{isa.Current()}
	for s.Vectorized() && s.Lanes() > channels {
		s.level = s.level.Lower()
	}
	return s
}

// Vectorized reports whether s multiplies in assembly.
func (s Set[T]) Vectorized() bool { return s.level != isa.Portable }

// Native reports whether s runs on the amd64 assembly, which has every kernel.
func (s Set[T]) Native() bool { return s.level >= isa.AVX2 }

// Lanes returns the elements in a vector.
func (s Set[T]) Lanes() int {
	if !s.Vectorized() {
		return portableLanes
	}
	return geometries[s.level].vectorBytes / sizeOf[T]()
}

// Padded rounds columns up to whole vectors.
func (s Set[T]) Padded(columns int) int { return (columns + s.Lanes() - 1) &^ (s.Lanes() - 1) }

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// A Ref is a position in a slice, from which offsets may lead in either direction.
type Ref[T any] struct {
	Data []T
	At   int
}

// Plus returns r moved by offset.
func (r Ref[T]) Plus(offset int) Ref[T] { return Ref[T]{r.Data, r.At + offset} }

func (r Ref[T]) pointer(offset int) unsafe.Pointer { return unsafe.Pointer(&r.Data[r.At+offset]) }

// Epilogue lists the steps that follow a float32 sum. They run in the order of the fields' comments.
// Nil slices are skipped; the others are indexed by column, and have MaxLanes elements to spare.
type Epilogue struct {
	Bias          []float32 // is added
	ResidualFirst bool      // the residual is added
	Slope         []float32 // multiplies negative values

	ClampLow, ClampHigh bool // values are held to Low and High, but NaN passes
	Low, High           float32

	ResidualLast bool // the residual is added
}

// HasResidual reports whether e reads a residual.
func (e *Epilogue) HasResidual() bool { return e.ResidualFirst || e.ResidualLast }

// IsEmpty reports whether e has no step.
func (e *Epilogue) IsEmpty() bool {
	return e.Bias == nil && e.Slope == nil && !e.ClampLow && !e.ClampHigh && !e.HasResidual()
}

// Apply finishes one sum. It reads residual[at] only if it has a step that does.
func (e *Epilogue) Apply(sum float32, column int, residual []float32, at int) float32 {
	if e.Bias != nil {
		sum += e.Bias[column]
	}
	if e.ResidualFirst {
		sum += residual[at]
	}
	if e.Slope != nil && sum < 0 {
		sum *= e.Slope[column]
	}
	if e.ClampLow {
		sum = max(sum, e.Low)
	}
	if e.ClampHigh {
		sum = min(sum, e.High)
	}
	if e.ResidualLast {
		sum += residual[at]
	}
	return sum
}

// ApplyAll is [Epilogue.Apply] for adjacent columns, whose residuals are a stride apart.
func (e *Epilogue) ApplyAll(sums []float32, column int, residual []float32, at, stride int) {
	if e.Slope != nil || e.ClampLow || e.ClampHigh {
		for i, sum := range sums {
			sums[i] = e.Apply(sum, column+i, residual, at+i*stride)
		}
		return
	}
	if e.Bias != nil {
		for i, bias := range e.Bias[column:][:len(sums)] {
			sums[i] += bias
		}
	}
	if e.HasResidual() {
		for i := range sums {
			sums[i] += residual[at+i*stride]
		}
	}
}
