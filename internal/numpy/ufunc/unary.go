package ufunc

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// The functions of one operand, x. Each comment becomes that of a function in np.
var (
	// Negative is numpy.negative: -x. It refuses bool.
	Negative = Func{code: op.Negative, loops: numbers, rule: exact}
	// Positive is numpy.positive: a copy of x. It refuses bool.
	Positive = Func{code: op.Copy, loops: numbers, rule: exact}
	// Abs is numpy.abs, or absolute: real for complex x. The lowest signed integer stays as it is.
	Abs = Func{code: op.Abs, loops: all}
	// FAbs is numpy.fabs: [Abs] as a float. It refuses complex x.
	FAbs = Func{code: op.Abs, loops: floats}
	// Sign is numpy.sign: -1, 0, 1 or NaN, and x/|x| for complex x.
	Sign = Func{code: op.Sign, loops: numbers, rule: exact}
	// Conj is numpy.conj, or conjugate: a copy with the imaginary part negated.
	Conj = Func{code: op.Conj, loops: numbers, formula: same}
	// Square is numpy.square: x * x.
	Square = Func{code: op.Square, loops: numbers}
	// Reciprocal is numpy.reciprocal: 1 / x in x's dtype, so truncated for integers.
	Reciprocal = Func{code: op.Reciprocal, loops: numbers}
	// Sqrt is numpy.sqrt: NaN for a negative real x.
	Sqrt = Func{code: op.Sqrt, loops: inexact}
	// Cbrt is numpy.cbrt: the real cube root.
	Cbrt = Func{code: op.Cbrt, loops: floats}
	// Exp is numpy.exp: e to the power x.
	Exp = Func{code: op.Exp, loops: inexact}
	// Exp2 is numpy.exp2: 2 to the power x.
	Exp2 = Func{code: op.Exp2, loops: inexact}
	// Expm1 is numpy.expm1: exp(x) - 1, accurate near 0.
	Expm1 = Func{code: op.Expm1, loops: inexact}
	// Log is numpy.log: the natural logarithm.
	Log = Func{code: op.Log, loops: inexact}
	// Log2 is numpy.log2: the logarithm to base 2.
	Log2 = Func{code: op.Log2, loops: inexact}
	// Log10 is numpy.log10: the logarithm to base 10.
	Log10 = Func{code: op.Log10, loops: inexact}
	// Log1p is numpy.log1p: log(1 + x), accurate near 0.
	Log1p = Func{code: op.Log1p, loops: inexact}
	// Sin is numpy.sin, of radians.
	Sin = Func{code: op.Sin, loops: inexact}
	// Cos is numpy.cos, of radians.
	Cos = Func{code: op.Cos, loops: inexact}
	// Tan is numpy.tan, of radians.
	Tan = Func{code: op.Tan, loops: inexact}
	// Asin is numpy.asin, or arcsin: in [-π/2, π/2].
	Asin = Func{code: op.Asin, loops: inexact}
	// Acos is numpy.acos, or arccos: in [0, π].
	Acos = Func{code: op.Acos, loops: inexact}
	// Atan is numpy.atan, or arctan: in [-π/2, π/2].
	Atan = Func{code: op.Atan, loops: inexact}
	// Sinh is numpy.sinh: the hyperbolic sine.
	Sinh = Func{code: op.Sinh, loops: inexact}
	// Cosh is numpy.cosh: the hyperbolic cosine.
	Cosh = Func{code: op.Cosh, loops: inexact}
	// Tanh is numpy.tanh: the hyperbolic tangent.
	Tanh = Func{code: op.Tanh, loops: inexact}
	// Asinh is numpy.asinh, or arcsinh: the inverse of [Sinh].
	Asinh = Func{code: op.Asinh, loops: inexact}
	// Acosh is numpy.acosh, or arccosh: the inverse of [Cosh].
	Acosh = Func{code: op.Acosh, loops: inexact}
	// Atanh is numpy.atanh, or arctanh: the inverse of [Tanh].
	Atanh = Func{code: op.Atanh, loops: inexact}
	// Deg2Rad is numpy.deg2rad, or radians: x * π/180.
	Deg2Rad = Func{loops: floats, formula: times(math.Pi / 180)}
	// Rad2Deg is numpy.rad2deg, or degrees: x * 180/π.
	Rad2Deg = Func{loops: floats, formula: times(180 / math.Pi)}
	// Floor is numpy.floor: x rounded down. Integers keep their dtype.
	Floor = Func{code: op.Floor, loops: bools | reals, formula: same}
	// Ceil is numpy.ceil: x rounded up. Integers keep their dtype.
	Ceil = Func{code: op.Ceil, loops: bools | reals, formula: same}
	// Trunc is numpy.trunc, or fix: x rounded toward zero. Integers keep their dtype.
	Trunc = Func{code: op.Trunc, loops: bools | reals, formula: same}
	// Rint is numpy.rint: the nearest whole number, with ties to even, as a float.
	Rint = Func{code: op.Rint, loops: inexact}
	// Spacing is numpy.spacing: the step from x to the adjacent float.
	Spacing = Func{loops: floats, formula: spacing}
	// IsNaN is numpy.isnan, as bool. A complex number is NaN if either part is.
	IsNaN = Func{code: op.IsNaN, loops: all, gives: core.Bool, formula: always(false)}
	// IsInf is numpy.isinf, as bool. A complex number is infinite if either part is.
	IsInf = Func{code: op.IsInf, loops: all, gives: core.Bool, formula: always(false)}
	// IsFinite is numpy.isfinite: neither [IsNaN] nor [IsInf].
	IsFinite = Func{loops: all, gives: core.Bool, formula: isFinite}
	// SignBit is numpy.signbit, as bool: true for -0.0 too.
	SignBit = Func{code: op.SignBit, loops: floats, gives: core.Bool}
	// LogicalNot is numpy.logical_not: x == 0, as bool.
	LogicalNot = Func{code: op.Not, loops: bools, rule: logical}
	// BitwiseInvert is numpy.bitwise_invert, or invert: ^x, and !x for bool.
	BitwiseInvert = Func{code: op.Not, loops: bools | integers}
	// BitwiseCount is numpy.bitwise_count: the number of one bits in |x|, as uint8.
	BitwiseCount = Func{loops: integers, gives: core.Uint8, formula: bitCount}
)
