package ufunc

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// The functions of two operands, a and b. Each comment becomes that of a function in np.
var (
	// Add is numpy.add: a + b, which for bools is or.
	Add = Func{code: op.Add, loops: all}
	// Subtract is numpy.subtract: a - b. It refuses two bools.
	Subtract = Func{code: op.Subtract, loops: numbers, rule: exact}
	// Multiply is numpy.multiply: a * b, which for bools is and.
	Multiply = Func{code: op.Multiply, loops: all}
	// Divide is numpy.divide, or true_divide: a / b, which is float64 for integers.
	Divide = Func{code: op.Divide, loops: inexact, rule: quotient}
	// FloorDivide is numpy.floor_divide: a / b rounded down. An integer divided by 0 is 0.
	FloorDivide = Func{code: op.FloorDivide, loops: reals}
	// Remainder is numpy.remainder, or mod: what [FloorDivide] leaves, with b's sign.
	Remainder = Func{code: op.Remainder, loops: reals}
	// FMod is numpy.fmod: the remainder with a's sign, as Go's % gives.
	FMod = Func{code: op.FMod, loops: reals}
	// Pow is numpy.pow, or power: a to the power b. It refuses an integer to a negative integer power.
	Pow = Func{code: op.Power, loops: numbers, except: signed, formula: fn.Calc.NumPyPower}
	// FloatPower is numpy.float_power: [Pow] in float64 or complex128.
	FloatPower = Func{code: op.Power, loops: doubles}
	// Maximum is numpy.maximum: the larger, or NaN if either is. A tie shares the gradient.
	Maximum = Func{code: op.Maximum, loops: all}
	// Minimum is numpy.minimum: the smaller, or NaN if either is. A tie shares the gradient.
	Minimum = Func{code: op.Minimum, loops: all}
	// FMax is numpy.fmax: [Maximum], but NaN only if both are.
	FMax = Func{code: op.Maximum, loops: all, except: inexact, formula: skippingNaN(op.Maximum)}
	// FMin is numpy.fmin: [Minimum], but NaN only if both are.
	FMin = Func{code: op.Minimum, loops: all, except: inexact, formula: skippingNaN(op.Minimum)}
	// Atan2 is numpy.atan2, or arctan2: the angle of the point (b, a), in [-π, π].
	Atan2 = Func{code: op.Atan2, loops: floats}
	// Hypot is numpy.hypot: sqrt(a*a + b*b), without needless overflow.
	Hypot = Func{code: op.Hypot, loops: floats}
	// LogAddExp is numpy.logaddexp: log(exp(a) + exp(b)), without needless overflow.
	LogAddExp = Func{code: op.LogAddExp, loops: floats}
	// LogAddExp2 is numpy.logaddexp2: [LogAddExp] to base 2.
	LogAddExp2 = Func{code: op.LogAddExp2, loops: floats}
	// CopySign is numpy.copysign: a with b's sign.
	CopySign = Func{code: op.CopySign, loops: floats}
	// NextAfter is numpy.nextafter: the float next to a, toward b.
	NextAfter = Func{code: op.NextAfter, loops: floats, formula: nextHalf}
	// Ldexp is numpy.ldexp: a times 2 to the integer power b.
	Ldexp = Func{code: op.Ldexp, loops: floats, rule: scaling}
	// Heaviside is numpy.heaviside: 0 where a is negative, 1 where it is positive, and b where it is 0.
	Heaviside = Func{loops: floats, formula: heaviside}
	// GCD is numpy.gcd: the greatest common divisor of |a| and |b|.
	GCD = Func{code: op.GCD, loops: integers, rule: exact}
	// LCM is numpy.lcm: the least common multiple of |a| and |b|.
	LCM = Func{loops: integers, rule: exact, formula: fn.Calc.LCM}
	// Equal is numpy.equal: a == b, as bool.
	Equal = Func{code: op.Equal, loops: all, rule: comparing, gives: core.Bool}
	// NotEqual is numpy.not_equal: a != b, as bool.
	NotEqual = Func{code: op.NotEqual, loops: all, rule: comparing, gives: core.Bool}
	// Less is numpy.less: a < b, as bool.
	Less = Func{code: op.Less, loops: all, rule: comparing, gives: core.Bool}
	// LessEqual is numpy.less_equal: a <= b, as bool.
	LessEqual = Func{code: op.LessEqual, loops: all, rule: comparing, gives: core.Bool}
	// Greater is numpy.greater: a > b, as bool.
	Greater = Func{code: op.Less, loops: all, rule: comparing, gives: core.Bool, reversed: true}
	// GreaterEqual is numpy.greater_equal: a >= b, as bool.
	GreaterEqual = Func{code: op.LessEqual, loops: all, rule: comparing, gives: core.Bool, reversed: true}
	// LogicalAnd is numpy.logical_and: whether both are nonzero, as bool.
	LogicalAnd = Func{code: op.And, loops: bools, rule: logical}
	// LogicalOr is numpy.logical_or: whether either is nonzero, as bool.
	LogicalOr = Func{code: op.Or, loops: bools, rule: logical}
	// LogicalXor is numpy.logical_xor: whether just one is nonzero, as bool.
	LogicalXor = Func{code: op.Xor, loops: bools, rule: logical}
	// BitwiseAnd is numpy.bitwise_and: a & b, of integers or bools.
	BitwiseAnd = Func{code: op.And, loops: bools | integers}
	// BitwiseOr is numpy.bitwise_or: a | b, of integers or bools.
	BitwiseOr = Func{code: op.Or, loops: bools | integers}
	// BitwiseXor is numpy.bitwise_xor: a ^ b, of integers or bools.
	BitwiseXor = Func{code: op.Xor, loops: bools | integers}
	// BitwiseLeftShift is numpy.bitwise_left_shift, or left_shift: a << b. A negative b shifts every bit out.
	BitwiseLeftShift = Func{code: op.LeftShift, loops: integers}
	// BitwiseRightShift is numpy.bitwise_right_shift, or right_shift: a >> b. A negative b shifts every bit out.
	BitwiseRightShift = Func{code: op.RightShift, loops: integers}
)
