package gonum

import (
	"fmt"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/mat"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/kernels/strided"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/internal/foreign"
)

// ToDense returns a real array with two axes as a matrix. It shares a's memory if a is a writable
// float64 array whose rows are each contiguous and in order, as those of a block of a larger array
// are. To share a transposed array, convert its transpose and call the result's T.
//
// The only empty matrix that gonum has is 0×0, so a shape such as (0, 3) is an error.
func ToDense(a np.Array, options ...np.Option) (*mat.Dense, error) {
	data, stride, err := lend[float64](a, 2, options)
	if err != nil {
		return nil, err
	}
	var m mat.Dense
	m.SetRawMatrix(blas64.General{Rows: a.Shape()[0], Cols: a.Shape()[1], Stride: stride, Data: data})
	return &m, nil
}

// ToCDense is [ToDense] for complex128.
func ToCDense(a np.Array, options ...np.Option) (*mat.CDense, error) {
	data, stride, err := lend[complex128](a, 2, options)
	if err != nil {
		return nil, err
	}
	var m mat.CDense
	m.SetRawCMatrix(cblas128.General{Rows: a.Shape()[0], Cols: a.Shape()[1], Stride: stride, Data: data})
	return &m, nil
}

// ToVecDense returns a real array with one axis as a vector. It shares a's memory if a is a writable
// float64 array that is not reversed, such as a row or column of a larger one.
func ToVecDense(a np.Array, options ...np.Option) (*mat.VecDense, error) {
	data, stride, err := lend[float64](a, 1, options)
	if err != nil {
		return nil, err
	}
	var v mat.VecDense
	v.SetRawVector(blas64.Vector{N: a.Size(), Inc: stride, Data: data})
	return &v, nil
}

// lend returns the memory of a, or of a copy, with the stride of its first axis. That is 0 if a is
// empty, which is how gonum marks it.
func lend[T element](a np.Array, rank int, options []np.Option) (data []T, stride int, err error) {
	x, dtype := face.Value(a), core.DTypeOf[T]()
	copying, err := foreign.ReadOptions(foreign.CheckHost(x), options)
	switch {
	case err != nil:
		return nil, 0, err
	case x.Rank() != rank:
		return nil, 0, core.Errorf(core.ErrShape, "%v: a matrix has two axes, and a vector one; use np.Reshape", x)
	case x.DType().IsComplex() && !dtype.IsComplex():
		return nil, 0, core.Errorf(core.ErrDType, "%v is complex; use ToCDense, or np.Real", x)
	case x.Size(0) == 0 && x.Size(-1) == 0:
		return nil, 0, nil
	case x.Len() == 0:
		return nil, 0, core.Errorf(core.ErrShape, "%v is empty, and gonum's only empty matrix is 0×0", x)
	}
	if copies, err := copying.Needed(obstacle(x, dtype)); err != nil {
		return nil, 0, err
	} else if copies {
		x = core.Cast(core.StopGradient(x), dtype)
	}
	bytes, err := foreign.Lend(x)
	if err != nil {
		return nil, 0, err
	}
	if stride = x.Strides()[0]; x.Size(0) == 1 {
		stride = x.Len()
	}
	return strided.Elements[T](bytes), stride, nil
}

// obstacle says why gonum cannot use x's memory, or is empty if it can.
func obstacle(x core.Value, dtype core.DType) string {
	rowLength := x.Len() / x.Size(0)
	switch strides := x.Strides(); {
	case x.DType() != dtype:
		return fmt.Sprintf("%v is not %v", x, dtype)
	case x.IsReadOnly():
		return "the array is read-only"
	case rowLength > 1 && strides[1] != 1:
		return "the elements of a row are not adjacent and in order"
	case x.Size(0) > 1 && strides[0] < rowLength:
		return "the first axis is reversed"
	}
	return ""
}
