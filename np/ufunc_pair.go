package np

import "github.com/mxnp/mxnp/internal/numpy/ufunc"

// DivMod is numpy.divmod: [FloorDivide] and [Remainder].
func DivMod[A, B Operand](a A, b B, options ...Option) (quotient, remainder Array) {
	q, r := ufunc.DivMod.Call(options, operand(a), operand(b))
	return wrap(q), wrap(r)
}

// DivModInto is [DivMod] with out=(quotient, remainder).
func DivModInto[A, B Operand](quotient, remainder Array, a A, b B, options ...Option) error {
	return ufunc.DivMod.Into(quotient.value(), remainder.value(), options, operand(a), operand(b))
}

// Modf is numpy.modf: the two parts of x, as floats with its sign. Go's math.Modf has them the other way round.
func Modf[T Operand](x T, options ...Option) (fraction, whole Array) {
	f, w := ufunc.Modf.Call(options, operand(x))
	return wrap(f), wrap(w)
}

// ModfInto is [Modf] with out=(fraction, whole).
func ModfInto[T Operand](fraction, whole Array, x T, options ...Option) error {
	return ufunc.Modf.Into(fraction.value(), whole.value(), options, operand(x))
}

// Frexp is numpy.frexp: a mantissa whose size is in [0.5, 1), and the int32 exponent with which [Ldexp] gives x.
func Frexp[T Operand](x T, options ...Option) (mantissa, exponent Array) {
	m, e := ufunc.Frexp.Call(options, operand(x))
	return wrap(m), wrap(e)
}

// FrexpInto is [Frexp] with out=(mantissa, exponent).
func FrexpInto[T Operand](mantissa, exponent Array, x T, options ...Option) error {
	return ufunc.Frexp.Into(mantissa.value(), exponent.value(), options, operand(x))
}
