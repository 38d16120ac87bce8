// Code generated from internal/numpy/ufunc/unary.go; DO NOT EDIT.

package np

import "github.com/mxnp/mxnp/internal/numpy/ufunc"

// Negative is numpy.negative: -x. It refuses bool.
func Negative[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Negative.Call(options, operand(x)))
}

// NegativeInto is [Negative] with out=dst.
func NegativeInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Negative.Into(dst.value(), options, operand(x))
}

// Positive is numpy.positive: a copy of x. It refuses bool.
func Positive[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Positive.Call(options, operand(x)))
}

// PositiveInto is [Positive] with out=dst.
func PositiveInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Positive.Into(dst.value(), options, operand(x))
}

// Abs is numpy.abs, or absolute: real for complex x. The lowest signed integer stays as it is.
func Abs[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Abs.Call(options, operand(x)))
}

// AbsInto is [Abs] with out=dst.
func AbsInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Abs.Into(dst.value(), options, operand(x))
}

// FAbs is numpy.fabs: [Abs] as a float. It refuses complex x.
func FAbs[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.FAbs.Call(options, operand(x)))
}

// FAbsInto is [FAbs] with out=dst.
func FAbsInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.FAbs.Into(dst.value(), options, operand(x))
}

// Sign is numpy.sign: -1, 0, 1 or NaN, and x/|x| for complex x.
func Sign[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Sign.Call(options, operand(x)))
}

// SignInto is [Sign] with out=dst.
func SignInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Sign.Into(dst.value(), options, operand(x))
}

// Conj is numpy.conj, or conjugate: a copy with the imaginary part negated.
func Conj[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Conj.Call(options, operand(x)))
}

// ConjInto is [Conj] with out=dst.
func ConjInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Conj.Into(dst.value(), options, operand(x))
}

// Square is numpy.square: x * x.
func Square[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Square.Call(options, operand(x)))
}

// SquareInto is [Square] with out=dst.
func SquareInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Square.Into(dst.value(), options, operand(x))
}

// Reciprocal is numpy.reciprocal: 1 / x in x's dtype, so truncated for integers.
func Reciprocal[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Reciprocal.Call(options, operand(x)))
}

// ReciprocalInto is [Reciprocal] with out=dst.
func ReciprocalInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Reciprocal.Into(dst.value(), options, operand(x))
}

// Sqrt is numpy.sqrt: NaN for a negative real x.
func Sqrt[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Sqrt.Call(options, operand(x)))
}

// SqrtInto is [Sqrt] with out=dst.
func SqrtInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Sqrt.Into(dst.value(), options, operand(x))
}

// Cbrt is numpy.cbrt: the real cube root.
func Cbrt[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Cbrt.Call(options, operand(x)))
}

// CbrtInto is [Cbrt] with out=dst.
func CbrtInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Cbrt.Into(dst.value(), options, operand(x))
}

// Exp is numpy.exp: e to the power x.
func Exp[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Exp.Call(options, operand(x)))
}

// ExpInto is [Exp] with out=dst.
func ExpInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Exp.Into(dst.value(), options, operand(x))
}

// Exp2 is numpy.exp2: 2 to the power x.
func Exp2[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Exp2.Call(options, operand(x)))
}

// Exp2Into is [Exp2] with out=dst.
func Exp2Into[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Exp2.Into(dst.value(), options, operand(x))
}

// Expm1 is numpy.expm1: exp(x) - 1, accurate near 0.
func Expm1[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Expm1.Call(options, operand(x)))
}

// Expm1Into is [Expm1] with out=dst.
func Expm1Into[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Expm1.Into(dst.value(), options, operand(x))
}

// Log is numpy.log: the natural logarithm.
func Log[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Log.Call(options, operand(x)))
}

// LogInto is [Log] with out=dst.
func LogInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Log.Into(dst.value(), options, operand(x))
}

// Log2 is numpy.log2: the logarithm to base 2.
func Log2[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Log2.Call(options, operand(x)))
}

// Log2Into is [Log2] with out=dst.
func Log2Into[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Log2.Into(dst.value(), options, operand(x))
}

// Log10 is numpy.log10: the logarithm to base 10.
func Log10[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Log10.Call(options, operand(x)))
}

// Log10Into is [Log10] with out=dst.
func Log10Into[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Log10.Into(dst.value(), options, operand(x))
}

// Log1p is numpy.log1p: log(1 + x), accurate near 0.
func Log1p[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Log1p.Call(options, operand(x)))
}

// Log1pInto is [Log1p] with out=dst.
func Log1pInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Log1p.Into(dst.value(), options, operand(x))
}

// Sin is numpy.sin, of radians.
func Sin[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Sin.Call(options, operand(x)))
}

// SinInto is [Sin] with out=dst.
func SinInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Sin.Into(dst.value(), options, operand(x))
}

// Cos is numpy.cos, of radians.
func Cos[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Cos.Call(options, operand(x)))
}

// CosInto is [Cos] with out=dst.
func CosInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Cos.Into(dst.value(), options, operand(x))
}

// Tan is numpy.tan, of radians.
func Tan[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Tan.Call(options, operand(x)))
}

// TanInto is [Tan] with out=dst.
func TanInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Tan.Into(dst.value(), options, operand(x))
}

// Asin is numpy.asin, or arcsin: in [-π/2, π/2].
func Asin[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Asin.Call(options, operand(x)))
}

// AsinInto is [Asin] with out=dst.
func AsinInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Asin.Into(dst.value(), options, operand(x))
}

// Acos is numpy.acos, or arccos: in [0, π].
func Acos[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Acos.Call(options, operand(x)))
}

// AcosInto is [Acos] with out=dst.
func AcosInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Acos.Into(dst.value(), options, operand(x))
}

// Atan is numpy.atan, or arctan: in [-π/2, π/2].
func Atan[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Atan.Call(options, operand(x)))
}

// AtanInto is [Atan] with out=dst.
func AtanInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Atan.Into(dst.value(), options, operand(x))
}

// Sinh is numpy.sinh: the hyperbolic sine.
func Sinh[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Sinh.Call(options, operand(x)))
}

// SinhInto is [Sinh] with out=dst.
func SinhInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Sinh.Into(dst.value(), options, operand(x))
}

// Cosh is numpy.cosh: the hyperbolic cosine.
func Cosh[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Cosh.Call(options, operand(x)))
}

// CoshInto is [Cosh] with out=dst.
func CoshInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Cosh.Into(dst.value(), options, operand(x))
}

// Tanh is numpy.tanh: the hyperbolic tangent.
func Tanh[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Tanh.Call(options, operand(x)))
}

// TanhInto is [Tanh] with out=dst.
func TanhInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Tanh.Into(dst.value(), options, operand(x))
}

// Asinh is numpy.asinh, or arcsinh: the inverse of [Sinh].
func Asinh[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Asinh.Call(options, operand(x)))
}

// AsinhInto is [Asinh] with out=dst.
func AsinhInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Asinh.Into(dst.value(), options, operand(x))
}

// Acosh is numpy.acosh, or arccosh: the inverse of [Cosh].
func Acosh[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Acosh.Call(options, operand(x)))
}

// AcoshInto is [Acosh] with out=dst.
func AcoshInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Acosh.Into(dst.value(), options, operand(x))
}

// Atanh is numpy.atanh, or arctanh: the inverse of [Tanh].
func Atanh[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Atanh.Call(options, operand(x)))
}

// AtanhInto is [Atanh] with out=dst.
func AtanhInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Atanh.Into(dst.value(), options, operand(x))
}

// Deg2Rad is numpy.deg2rad, or radians: x * π/180.
func Deg2Rad[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Deg2Rad.Call(options, operand(x)))
}

// Deg2RadInto is [Deg2Rad] with out=dst.
func Deg2RadInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Deg2Rad.Into(dst.value(), options, operand(x))
}

// Rad2Deg is numpy.rad2deg, or degrees: x * 180/π.
func Rad2Deg[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Rad2Deg.Call(options, operand(x)))
}

// Rad2DegInto is [Rad2Deg] with out=dst.
func Rad2DegInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Rad2Deg.Into(dst.value(), options, operand(x))
}

// Floor is numpy.floor: x rounded down. Integers keep their dtype.
func Floor[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Floor.Call(options, operand(x)))
}

// FloorInto is [Floor] with out=dst.
func FloorInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Floor.Into(dst.value(), options, operand(x))
}

// Ceil is numpy.ceil: x rounded up. Integers keep their dtype.
func Ceil[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Ceil.Call(options, operand(x)))
}

// CeilInto is [Ceil] with out=dst.
func CeilInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Ceil.Into(dst.value(), options, operand(x))
}

// Trunc is numpy.trunc, or fix: x rounded toward zero. Integers keep their dtype.
func Trunc[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Trunc.Call(options, operand(x)))
}

// TruncInto is [Trunc] with out=dst.
func TruncInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Trunc.Into(dst.value(), options, operand(x))
}

// Rint is numpy.rint: the nearest whole number, with ties to even, as a float.
func Rint[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Rint.Call(options, operand(x)))
}

// RintInto is [Rint] with out=dst.
func RintInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Rint.Into(dst.value(), options, operand(x))
}

// Spacing is numpy.spacing: the step from x to the adjacent float.
func Spacing[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.Spacing.Call(options, operand(x)))
}

// SpacingInto is [Spacing] with out=dst.
func SpacingInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.Spacing.Into(dst.value(), options, operand(x))
}

// IsNaN is numpy.isnan, as bool. A complex number is NaN if either part is.
func IsNaN[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.IsNaN.Call(options, operand(x)))
}

// IsNaNInto is [IsNaN] with out=dst.
func IsNaNInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.IsNaN.Into(dst.value(), options, operand(x))
}

// IsInf is numpy.isinf, as bool. A complex number is infinite if either part is.
func IsInf[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.IsInf.Call(options, operand(x)))
}

// IsInfInto is [IsInf] with out=dst.
func IsInfInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.IsInf.Into(dst.value(), options, operand(x))
}

// IsFinite is numpy.isfinite: neither [IsNaN] nor [IsInf].
func IsFinite[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.IsFinite.Call(options, operand(x)))
}

// IsFiniteInto is [IsFinite] with out=dst.
func IsFiniteInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.IsFinite.Into(dst.value(), options, operand(x))
}

// SignBit is numpy.signbit, as bool: true for -0.0 too.
func SignBit[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.SignBit.Call(options, operand(x)))
}

// SignBitInto is [SignBit] with out=dst.
func SignBitInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.SignBit.Into(dst.value(), options, operand(x))
}

// LogicalNot is numpy.logical_not: x == 0, as bool.
func LogicalNot[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.LogicalNot.Call(options, operand(x)))
}

// LogicalNotInto is [LogicalNot] with out=dst.
func LogicalNotInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.LogicalNot.Into(dst.value(), options, operand(x))
}

// BitwiseInvert is numpy.bitwise_invert, or invert: ^x, and !x for bool.
func BitwiseInvert[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.BitwiseInvert.Call(options, operand(x)))
}

// BitwiseInvertInto is [BitwiseInvert] with out=dst.
func BitwiseInvertInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.BitwiseInvert.Into(dst.value(), options, operand(x))
}

// BitwiseCount is numpy.bitwise_count: the number of one bits in |x|, as uint8.
func BitwiseCount[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.BitwiseCount.Call(options, operand(x)))
}

// BitwiseCountInto is [BitwiseCount] with out=dst.
func BitwiseCountInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.BitwiseCount.Into(dst.value(), options, operand(x))
}
