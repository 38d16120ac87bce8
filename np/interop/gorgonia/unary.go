package gorgonia

import (
	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/kernels/op"
)

var (
	cube        = formula{numbers, []op.Step{step(op.Square, 0), step(op.Multiply, 1, 0)}}
	inverseRoot = formula{floats, []op.Step{step(op.Sqrt, 0), step(op.Reciprocal, 1)}}
	clamp       = formula{reals, []op.Step{step(op.Maximum, 0, 1), step(op.Minimum, 3, 2)}}
)

// Neg is -a, for any numbers.
func (e Engine) Neg(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Negative, numbers), e.StdEng.Neg, a, options)
}

// Inv is 1 / a, for floats.
func (e Engine) Inv(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Reciprocal, floats), e.StdEng.Inv, a, options)
}

// Square is a², for any numbers.
func (e Engine) Square(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Square, numbers), e.StdEng.Square, a, options)
}

// Cube is a³, for any numbers.
func (e Engine) Cube(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(cube, e.StdEng.Cube, a, options)
}

// Exp is the exponential, for floats.
func (e Engine) Exp(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Exp, floats), e.StdEng.Exp, a, options)
}

// Tanh is the hyperbolic tangent, for floats.
func (e Engine) Tanh(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Tanh, floats), e.StdEng.Tanh, a, options)
}

// Log is the natural logarithm, for floats.
func (e Engine) Log(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Log, floats), e.StdEng.Log, a, options)
}

// Log2 is the logarithm to base 2, for floats.
func (e Engine) Log2(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Log2, floats), e.StdEng.Log2, a, options)
}

// Log10 is the logarithm to base 10, for floats.
func (e Engine) Log10(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Log10, floats), e.StdEng.Log10, a, options)
}

// Sqrt is the square root, for floats.
func (e Engine) Sqrt(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Sqrt, floats), e.StdEng.Sqrt, a, options)
}

// Cbrt is the cube root, for floats.
func (e Engine) Cbrt(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Cbrt, floats), e.StdEng.Cbrt, a, options)
}

// InvSqrt is 1 / √a, for floats.
func (e Engine) InvSqrt(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(inverseRoot, e.StdEng.InvSqrt, a, options)
}

// Abs is the absolute value, for signed integers or floats.
func (e Engine) Abs(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Abs, signed), e.StdEng.Abs, a, options)
}

// Sign is -1, 0 or 1, for signed integers or floats.
func (e Engine) Sign(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.unary(of(op.Sign, signed), e.StdEng.Sign, a, options)
}

// Clamp limits integers or floats to the range between two scalars.
func (e Engine) Clamp(a tensor.Tensor, low, high any, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	if m, ok := withScalars(clamp.within, a, low, high); ok && plainOptions(options) {
		return e.evaluate(clamp, a, m, options)
	}
	return e.StdEng.Clamp(a, low, high, options...)
}
