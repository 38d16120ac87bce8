package gonum

import (
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/kernels/strided"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/internal/foreign"
)

// FromMatrix returns m as a float64 array with two axes. It shares the memory of a mat.Dense or
// mat.VecDense, or of a slice or the transpose of one.
// Symmetric, triangular, banded and other matrices are copied in full.
func FromMatrix(m mat.Matrix, options ...np.Option) np.Array {
	copying, err := foreign.ReadOptions(checkPresent(m), options)
	if err != nil {
		return face.Fail[np.Array](err)
	}
	if t, ok := m.(mat.Untransposer); ok {
		return np.Transpose(FromMatrix(t.Untranspose(), options...))
	}
	rows, columns := m.Dims()
	switch m := m.(type) {
	case mat.RawMatrixer:
		raw := m.RawMatrix()
		return adopt(raw.Data, []int{rows, columns}, []int{raw.Stride, 1}, copying)
	case mat.RawVectorer:
		raw := m.RawVector()
		return adopt(raw.Data, []int{rows, columns}, []int{raw.Inc, raw.Inc}, copying)
	}
	return collect(m, []int{rows, columns}, copying, func(i int) float64 { return m.At(i/columns, i%columns) })
}

// FromVector returns v as a float64 array with one axis. It shares the memory of a mat.VecDense,
// such as a row or column of a matrix, or of its transpose.
func FromVector(v mat.Vector, options ...np.Option) np.Array {
	copying, err := foreign.ReadOptions(checkPresent(v), options)
	if err != nil {
		return face.Fail[np.Array](err)
	}
	switch t := v.(type) {
	case mat.TransposeVec:
		return FromVector(t.Vector, options...)
	case mat.RawVectorer:
		raw := t.RawVector()
		return adopt(raw.Data, []int{v.Len()}, []int{raw.Inc}, copying)
	}
	return collect(v, []int{v.Len()}, copying, v.AtVec)
}

// FromCMatrix is [FromMatrix] for complex128. A conjugate transpose is copied.
func FromCMatrix(m mat.CMatrix, options ...np.Option) np.Array {
	copying, err := foreign.ReadOptions(checkPresent(m), options)
	if err != nil {
		return face.Fail[np.Array](err)
	}
	if t, ok := m.(mat.CTranspose); ok {
		return np.Transpose(FromCMatrix(t.CMatrix, options...))
	}
	rows, columns := m.Dims()
	if dense, ok := m.(mat.RawCMatrixer); ok {
		raw := dense.RawCMatrix()
		return adopt(raw.Data, []int{rows, columns}, []int{raw.Stride, 1}, copying)
	}
	return collect(m, []int{rows, columns}, copying, func(i int) complex128 { return m.At(i/columns, i%columns) })
}

type element interface{ float64 | complex128 }

func checkPresent(matrix any) error {
	if v := reflect.ValueOf(matrix); matrix == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return core.Errorf(core.ErrArgument, "the matrix or vector is nil")
	}
	return nil
}

func adopt[T element](data []T, shape, strides []int, copying foreign.Copying) np.Array {
	layout := strided.Layout{Type: strided.Type(core.DTypeOf[T]()), Shape: shape, Strides: strides}
	return face.Wrap[np.Array](foreign.Adopt(strided.Array{Layout: layout, Data: strided.Bytes(data)}, copying))
}

// collect reads a matrix that has no plain storage, by row-major position.
func collect[T element](matrix any, shape []int, copying foreign.Copying, at func(int) T) np.Array {
	if _, err := copying.Needed("a " + reflect.TypeOf(matrix).String() + " does not store each of its elements"); err != nil {
		return face.Fail[np.Array](err)
	}
	if _, err := core.ByteSize(core.DTypeOf[T](), shape); err != nil {
		return face.Fail[np.Array](err)
	}
	data := make([]T, core.Shape(shape).Len())
	for i := range data {
		data[i] = at(i)
	}
	return np.Borrow(data, shape)
}
