package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/promote"
)

// Array is a handle on an n-dimensional array, or on the error that came instead of one. Copies of a
// handle are the same array. The zero Array is an optional input that is left out, and an error anywhere else.
type Array face.Handle

// DType is the type of an array's elements.
type DType = core.DType

// The dtypes.
const (
	Bool       = core.Bool
	Int8       = core.Int8
	Int16      = core.Int16
	Int32      = core.Int32
	Int64      = core.Int64
	Uint8      = core.Uint8
	Uint16     = core.Uint16
	Uint32     = core.Uint32
	Uint64     = core.Uint64
	Float16    = core.Float16
	BFloat16   = core.BFloat16
	Float32    = core.Float32
	Float64    = core.Float64
	Complex64  = core.Complex64
	Complex128 = core.Complex128
)

// Unknown stands for the input's own size in [Reshape] and [BroadcastTo]. It is neither 0 nor -1.
const Unknown = core.Unknown

// Operand is an [Array] or a Go number. A number is weak: its kind counts (bool, integer, float or
// complex), and its Go type does not.
type Operand interface{ Array | core.Element }

func operand[T Operand](x T) promote.Operand {
	if a, ok := any(x).(Array); ok {
		return promote.Operand{Array: a.value()}
	}
	return promote.Number(x)
}

// Ints is an argument for which NumPy takes an int or a tuple of them.
type Ints interface{ int | []int }

func intList[T Ints](ints T) []int {
	if one, ok := any(ints).(int); ok {
		return []int{one}
	}
	return append([]int{}, any(ints).([]int)...)
}

func (a Array) value() core.Value { return face.Value(a) }

func wrap(v core.Value) Array { return face.Wrap[Array](v) }

func fail(err error) Array { return face.Fail[Array](err) }

// failAll returns n arrays that carry err.
func failAll(err error, n int) []Array { return slices.Repeat([]Array{fail(err)}, n) }

// allOrNone wraps several results. If there is an error, or one of them has one, each carries it.
func allOrNone(err error, results ...core.Value) []Array {
	if err = cmp.Or(err, core.FirstError(results...)); err != nil {
		return failAll(err, len(results))
	}
	return face.WrapAll[Array](results)
}

// wrapAll is allOrNone with no other error.
func wrapAll(results []core.Value) []Array { return allOrNone(nil, results...) }

// Err returns the first error in the calls that led to a, or nil.
func (a Array) Err() error { return a.value().Err() }

// Shape returns the size of each axis, or nil if a has failed.
func (a Array) Shape() core.Shape { return a.value().Shape() }

// DType returns the type of a's elements, or zero if a has failed.
func (a Array) DType() DType { return a.value().DType() }

// NDim returns the number of axes.
func (a Array) NDim() int { return a.value().Rank() }

// Size returns the number of elements.
func (a Array) Size() int { return a.value().Len() }

// Release hands a's memory back for reuse, once no view shares it. It is optional: an array that is
// not released is collected as usual, which is only slower. Using a afterwards is an error, and so
// is releasing it twice.
func (a Array) Release() error { return a.value().Release() }

// ToSlice returns a copy of a's elements in row-major order. T must match a's dtype; see [AsType].
func ToSlice[T core.Element](a Array) ([]T, error) { return core.ToSlice[T](a.value()) }
