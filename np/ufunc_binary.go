// Code generated from internal/numpy/ufunc/binary.go; DO NOT EDIT.

package np

import "github.com/mxnp/mxnp/internal/numpy/ufunc"

// Add is numpy.add: a + b, which for bools is or.
func Add[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Add.Call(options, operand(a), operand(b)))
}

// AddInto is [Add] with out=dst.
func AddInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Add.Into(dst.value(), options, operand(a), operand(b))
}

// Subtract is numpy.subtract: a - b. It refuses two bools.
func Subtract[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Subtract.Call(options, operand(a), operand(b)))
}

// SubtractInto is [Subtract] with out=dst.
func SubtractInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Subtract.Into(dst.value(), options, operand(a), operand(b))
}

// Multiply is numpy.multiply: a * b, which for bools is and.
func Multiply[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Multiply.Call(options, operand(a), operand(b)))
}

// MultiplyInto is [Multiply] with out=dst.
func MultiplyInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Multiply.Into(dst.value(), options, operand(a), operand(b))
}

// Divide is numpy.divide, or true_divide: a / b, which is float64 for integers.
func Divide[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Divide.Call(options, operand(a), operand(b)))
}

// DivideInto is [Divide] with out=dst.
func DivideInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Divide.Into(dst.value(), options, operand(a), operand(b))
}

// FloorDivide is numpy.floor_divide: a / b rounded down. An integer divided by 0 is 0.
func FloorDivide[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.FloorDivide.Call(options, operand(a), operand(b)))
}

// FloorDivideInto is [FloorDivide] with out=dst.
func FloorDivideInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.FloorDivide.Into(dst.value(), options, operand(a), operand(b))
}

// Remainder is numpy.remainder, or mod: what [FloorDivide] leaves, with b's sign.
func Remainder[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Remainder.Call(options, operand(a), operand(b)))
}

// RemainderInto is [Remainder] with out=dst.
func RemainderInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Remainder.Into(dst.value(), options, operand(a), operand(b))
}

// FMod is numpy.fmod: the remainder with a's sign, as Go's % gives.
func FMod[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.FMod.Call(options, operand(a), operand(b)))
}

// FModInto is [FMod] with out=dst.
func FModInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.FMod.Into(dst.value(), options, operand(a), operand(b))
}

// Pow is numpy.pow, or power: a to the power b. It refuses an integer to a negative integer power.
func Pow[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Pow.Call(options, operand(a), operand(b)))
}

// PowInto is [Pow] with out=dst.
func PowInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Pow.Into(dst.value(), options, operand(a), operand(b))
}

// FloatPower is numpy.float_power: [Pow] in float64 or complex128.
func FloatPower[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.FloatPower.Call(options, operand(a), operand(b)))
}

// FloatPowerInto is [FloatPower] with out=dst.
func FloatPowerInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.FloatPower.Into(dst.value(), options, operand(a), operand(b))
}

// Maximum is numpy.maximum: the larger, or NaN if either is. A tie shares the gradient.
func Maximum[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Maximum.Call(options, operand(a), operand(b)))
}

// MaximumInto is [Maximum] with out=dst.
func MaximumInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Maximum.Into(dst.value(), options, operand(a), operand(b))
}

// Minimum is numpy.minimum: the smaller, or NaN if either is. A tie shares the gradient.
func Minimum[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Minimum.Call(options, operand(a), operand(b)))
}

// MinimumInto is [Minimum] with out=dst.
func MinimumInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Minimum.Into(dst.value(), options, operand(a), operand(b))
}

// FMax is numpy.fmax: [Maximum], but NaN only if both are.
func FMax[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.FMax.Call(options, operand(a), operand(b)))
}

// FMaxInto is [FMax] with out=dst.
func FMaxInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.FMax.Into(dst.value(), options, operand(a), operand(b))
}

// FMin is numpy.fmin: [Minimum], but NaN only if both are.
func FMin[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.FMin.Call(options, operand(a), operand(b)))
}

// FMinInto is [FMin] with out=dst.
func FMinInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.FMin.Into(dst.value(), options, operand(a), operand(b))
}

// Atan2 is numpy.atan2, or arctan2: the angle of the point (b, a), in [-π, π].
func Atan2[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Atan2.Call(options, operand(a), operand(b)))
}

// Atan2Into is [Atan2] with out=dst.
func Atan2Into[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Atan2.Into(dst.value(), options, operand(a), operand(b))
}

// Hypot is numpy.hypot: sqrt(a*a + b*b), without needless overflow.
func Hypot[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Hypot.Call(options, operand(a), operand(b)))
}

// HypotInto is [Hypot] with out=dst.
func HypotInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Hypot.Into(dst.value(), options, operand(a), operand(b))
}

// LogAddExp is numpy.logaddexp: log(exp(a) + exp(b)), without needless overflow.
func LogAddExp[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.LogAddExp.Call(options, operand(a), operand(b)))
}

// LogAddExpInto is [LogAddExp] with out=dst.
func LogAddExpInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.LogAddExp.Into(dst.value(), options, operand(a), operand(b))
}

// LogAddExp2 is numpy.logaddexp2: [LogAddExp] to base 2.
func LogAddExp2[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.LogAddExp2.Call(options, operand(a), operand(b)))
}

// LogAddExp2Into is [LogAddExp2] with out=dst.
func LogAddExp2Into[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.LogAddExp2.Into(dst.value(), options, operand(a), operand(b))
}

// CopySign is numpy.copysign: a with b's sign.
func CopySign[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.CopySign.Call(options, operand(a), operand(b)))
}

// CopySignInto is [CopySign] with out=dst.
func CopySignInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.CopySign.Into(dst.value(), options, operand(a), operand(b))
}

// NextAfter is numpy.nextafter: the float next to a, toward b.
func NextAfter[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.NextAfter.Call(options, operand(a), operand(b)))
}

// NextAfterInto is [NextAfter] with out=dst.
func NextAfterInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.NextAfter.Into(dst.value(), options, operand(a), operand(b))
}

// Ldexp is numpy.ldexp: a times 2 to the integer power b.
func Ldexp[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Ldexp.Call(options, operand(a), operand(b)))
}

// LdexpInto is [Ldexp] with out=dst.
func LdexpInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Ldexp.Into(dst.value(), options, operand(a), operand(b))
}

// Heaviside is numpy.heaviside: 0 where a is negative, 1 where it is positive, and b where it is 0.
func Heaviside[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Heaviside.Call(options, operand(a), operand(b)))
}

// HeavisideInto is [Heaviside] with out=dst.
func HeavisideInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Heaviside.Into(dst.value(), options, operand(a), operand(b))
}

// GCD is numpy.gcd: the greatest common divisor of |a| and |b|.
func GCD[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.GCD.Call(options, operand(a), operand(b)))
}

// GCDInto is [GCD] with out=dst.
func GCDInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.GCD.Into(dst.value(), options, operand(a), operand(b))
}

// LCM is numpy.lcm: the least common multiple of |a| and |b|.
func LCM[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.LCM.Call(options, operand(a), operand(b)))
}

// LCMInto is [LCM] with out=dst.
func LCMInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.LCM.Into(dst.value(), options, operand(a), operand(b))
}

// Equal is numpy.equal: a == b, as bool.
func Equal[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Equal.Call(options, operand(a), operand(b)))
}

// EqualInto is [Equal] with out=dst.
func EqualInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Equal.Into(dst.value(), options, operand(a), operand(b))
}

// NotEqual is numpy.not_equal: a != b, as bool.
func NotEqual[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.NotEqual.Call(options, operand(a), operand(b)))
}

// NotEqualInto is [NotEqual] with out=dst.
func NotEqualInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.NotEqual.Into(dst.value(), options, operand(a), operand(b))
}

// Less is numpy.less: a < b, as bool.
func Less[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Less.Call(options, operand(a), operand(b)))
}

// LessInto is [Less] with out=dst.
func LessInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Less.Into(dst.value(), options, operand(a), operand(b))
}

// LessEqual is numpy.less_equal: a <= b, as bool.
func LessEqual[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.LessEqual.Call(options, operand(a), operand(b)))
}

// LessEqualInto is [LessEqual] with out=dst.
func LessEqualInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.LessEqual.Into(dst.value(), options, operand(a), operand(b))
}

// Greater is numpy.greater: a > b, as bool.
func Greater[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.Greater.Call(options, operand(a), operand(b)))
}

// GreaterInto is [Greater] with out=dst.
func GreaterInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.Greater.Into(dst.value(), options, operand(a), operand(b))
}

// GreaterEqual is numpy.greater_equal: a >= b, as bool.
func GreaterEqual[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.GreaterEqual.Call(options, operand(a), operand(b)))
}

// GreaterEqualInto is [GreaterEqual] with out=dst.
func GreaterEqualInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.GreaterEqual.Into(dst.value(), options, operand(a), operand(b))
}

// LogicalAnd is numpy.logical_and: whether both are nonzero, as bool.
func LogicalAnd[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.LogicalAnd.Call(options, operand(a), operand(b)))
}

// LogicalAndInto is [LogicalAnd] with out=dst.
func LogicalAndInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.LogicalAnd.Into(dst.value(), options, operand(a), operand(b))
}

// LogicalOr is numpy.logical_or: whether either is nonzero, as bool.
func LogicalOr[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.LogicalOr.Call(options, operand(a), operand(b)))
}

// LogicalOrInto is [LogicalOr] with out=dst.
func LogicalOrInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.LogicalOr.Into(dst.value(), options, operand(a), operand(b))
}

// LogicalXor is numpy.logical_xor: whether just one is nonzero, as bool.
func LogicalXor[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.LogicalXor.Call(options, operand(a), operand(b)))
}

// LogicalXorInto is [LogicalXor] with out=dst.
func LogicalXorInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.LogicalXor.Into(dst.value(), options, operand(a), operand(b))
}

// BitwiseAnd is numpy.bitwise_and: a & b, of integers or bools.
func BitwiseAnd[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.BitwiseAnd.Call(options, operand(a), operand(b)))
}

// BitwiseAndInto is [BitwiseAnd] with out=dst.
func BitwiseAndInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.BitwiseAnd.Into(dst.value(), options, operand(a), operand(b))
}

// BitwiseOr is numpy.bitwise_or: a | b, of integers or bools.
func BitwiseOr[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.BitwiseOr.Call(options, operand(a), operand(b)))
}

// BitwiseOrInto is [BitwiseOr] with out=dst.
func BitwiseOrInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.BitwiseOr.Into(dst.value(), options, operand(a), operand(b))
}

// BitwiseXor is numpy.bitwise_xor: a ^ b, of integers or bools.
func BitwiseXor[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.BitwiseXor.Call(options, operand(a), operand(b)))
}

// BitwiseXorInto is [BitwiseXor] with out=dst.
func BitwiseXorInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.BitwiseXor.Into(dst.value(), options, operand(a), operand(b))
}

// BitwiseLeftShift is numpy.bitwise_left_shift, or left_shift: a << b. A negative b shifts every bit out.
func BitwiseLeftShift[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.BitwiseLeftShift.Call(options, operand(a), operand(b)))
}

// BitwiseLeftShiftInto is [BitwiseLeftShift] with out=dst.
func BitwiseLeftShiftInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.BitwiseLeftShift.Into(dst.value(), options, operand(a), operand(b))
}

// BitwiseRightShift is numpy.bitwise_right_shift, or right_shift: a >> b. A negative b shifts every bit out.
func BitwiseRightShift[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.BitwiseRightShift.Call(options, operand(a), operand(b)))
}

// BitwiseRightShiftInto is [BitwiseRightShift] with out=dst.
func BitwiseRightShiftInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.BitwiseRightShift.Into(dst.value(), options, operand(a), operand(b))
}
