package gorgonia

import (
	"slices"

	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Engine is a [tensor.Engine] that computes on mxnp's kernels, with vector instructions and all
// cores. Give it to tensors with tensor.WithEngine(gorgonia.Engine{}); its results have it too. It
// has no state, and serves any number of goroutines.
//
// It honours tensor.WithReuse, WithIncr, UseUnsafe and AsSameType, on views as on whole tensors, and
// a result may overlap an operand. What it has no kernel for goes to the standard engine: the
// methods that are not listed here, masked and sparse tensors, and the element types that a method
// does not name.
//
// Floats follow IEEE 754 and NumPy where the standard engine does not: -1/0 is -Inf, 0/0 is NaN,
// and a maximum or minimum that meets NaN is NaN.
type Engine struct{ tensor.StdEng }

var _ tensor.Engine = Engine{}

// MatMul sets result to the product of two matrices of floats or complex numbers.
func (e Engine) MatMul(a, b, result tensor.Tensor) error {
	if m, ok := operands(inexact, a, b, result); ok && multiply(m[2], m[0], m[1]) {
		return nil
	}
	return e.StdEng.MatMul(a, b, result)
}

// MatVecMul sets result to the product of a matrix and a vector of floats or complex numbers.
func (e Engine) MatVecMul(a, b, result tensor.Tensor) error {
	if m, ok := operands(inexact, a, b, result); ok && b.Shape().IsVector() && result.Shape().IsVector() && multiply(column(m[2]), m[0], column(m[1])) {
		return nil
	}
	return e.StdEng.MatVecMul(a, b, result)
}

// multiply reports whether the shapes agree, and then computes.
func multiply(dst, a, b strided.Array) bool {
	if len(a.Shape) != 2 || len(b.Shape) != 2 || a.Shape[1] != b.Shape[0] || !slices.Equal(dst.Shape, []int{a.Shape[0], b.Shape[1]}) {
		return false
	}
	kernels.MatMul(dst, apart(a, dst), apart(b, dst))
	return true
}

func column(vector strided.Array) strided.Array { return vectorAs(vector, []int{vector.Len(), 1}) }

// Sum adds integers or floats along axes, or along all if none is given. Floats are added pairwise.
func (e Engine) Sum(a tensor.Tensor, along ...int) (tensor.Tensor, error) {
	return e.reduce(op.Sum, a, along, e.StdEng.Sum)
}

// Max finds the largest integers or floats along axes, or along all if none is given.
func (e Engine) Max(a tensor.Tensor, along ...int) (tensor.Tensor, error) {
	return e.reduce(op.Max, a, along, e.StdEng.Max)
}

// Min finds the smallest integers or floats along axes, or along all if none is given.
func (e Engine) Min(a tensor.Tensor, along ...int) (tensor.Tensor, error) {
	return e.reduce(op.Min, a, along, e.StdEng.Min)
}

func (e Engine) reduce(r op.Reduction, a tensor.Tensor, along []int, standard func(tensor.Tensor, ...int) (tensor.Tensor, error)) (tensor.Tensor, error) {
	m, ok := operands(reals, a)
	if !ok {
		return standard(a, along...)
	}
	if err := checkAxes(a, along); err != nil {
		return nil, err
	}
	kept, left := slices.Clone(m[0].Shape), tensor.Shape{}
	for axis, size := range kept {
		if len(along) == 0 || slices.Contains(along, axis) {
			kept[axis] = 1
		} else {
			left = append(left, size)
		}
	}
	result := tensor.NewDense(a.Dtype(), left, tensor.WithEngine(e))
	kernels.Reduce(r, m[0].Type, strided.Array{Layout: strided.RowMajor(m[0].Type, kept), Data: result.Raw}, m[0])
	return result, nil
}

// SoftMax is the softmax of floats along an axis, which counts from the end if it is negative.
func (e Engine) SoftMax(x tensor.Tensor, axis int, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.softmax(x, axis, false, options, e.StdEng.SoftMax)
}

// LogSoftMax is the logarithm of [Engine.SoftMax].
func (e Engine) LogSoftMax(x tensor.Tensor, axis int, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.softmax(x, axis, true, options, e.StdEng.LogSoftMax)
}

func (e Engine) softmax(x tensor.Tensor, axis int, log bool, options []tensor.FuncOpt, standard func(tensor.Tensor, int, ...tensor.FuncOpt) (tensor.Tensor, error)) (tensor.Tensor, error) {
	m, ok := operands(floats, x)
	if !ok || !plainOptions(options) {
		return standard(x, axis, options...)
	}
	if axis < 0 && axis >= -x.Dims() {
		axis += x.Dims()
	}
	if err := checkAxes(x, []int{axis}); err != nil {
		return nil, err
	}
	to, err := e.destination(x, false, options)
	if err != nil {
		return nil, err
	}
	if to.adds {
		term := scratch(to.Layout)
		kernels.Softmax(term, m[0], axis, log)
		kernels.Map(op.Add, to.Type, to.Array, to.Array, term)
	} else {
		kernels.Softmax(to.Array, apart(m[0], to.Array), axis, log)
	}
	return to.tensor, nil
}
