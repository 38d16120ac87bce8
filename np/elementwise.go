package np

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/ufunc"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Where is numpy.where: a where condition is nonzero, and b elsewhere, in their common dtype.
func Where[A, B Operand](condition Array, a A, b B) Array {
	x, y := operand(a), operand(b)
	dtype, err := promote.Result(x, y)
	if err != nil {
		return fail(cmp.Or(condition.Err(), err))
	}
	return wrap(core.Map(op.Where, dtype, condition.value(), x.For(dtype), y.For(dtype)))
}

// Clip is numpy.clip: a limited to [low, high], in their common dtype. The zero Array is no bound.
// If low is above high, high wins. On a bound, the gradient goes to a. Its options are those of [Add].
func Clip[L, H Operand](a Array, low L, high H, options ...Option) Array {
	return wrap(ufunc.Clip(options, a.value(), operand(low), operand(high)))
}

// ClipInto is [Clip] with out=dst.
func ClipInto[L, H Operand](dst, a Array, low L, high H, options ...Option) error {
	return ufunc.ClipInto(dst.value(), options, a.value(), operand(low), operand(high))
}

// CopyTo is numpy.copyto: it writes src, broadcast and converted, to dst. Its options are [WithWhere]
// and [WithCasting], which is "same_kind" by default.
func CopyTo[T Operand](dst Array, src T, options ...Option) error {
	return ufunc.CopyTo(dst.value(), options, operand(src))
}

// WithDecimals is decimals=.
func WithDecimals(decimals int) Option { return keyword.Ints("decimals", decimals) }

// Round is numpy.round, or around: to [WithDecimals] places, with ties to even. It keeps the dtype, but for bool.
func Round(a Array, options ...Option) Array {
	decimals, err := keyword.GetInt(options, "decimals", 0)
	switch err = cmp.Or(a.Err(), keyword.Check(options, "decimals"), err); {
	case err != nil:
		return fail(err)
	case a.DType() == Bool && decimals == 0:
		return Rint(a)
	}
	return wrap(fn.Apply(fn.Round{Decimals: decimals}, a.value()))
}

// RoundInto is [Round] with out=dst.
func RoundInto(dst, a Array, options ...Option) error { return CopyTo(dst, Round(a, options...)) }

// WithNaN is nan=.
func WithNaN(replacement float64) Option { return keyword.Value("nan", replacement) }

// WithPosInf is posinf=.
func WithPosInf(replacement float64) Option { return keyword.Value("posinf", replacement) }

// WithNegInf is neginf=.
func WithNegInf(replacement float64) Option { return keyword.Value("neginf", replacement) }

// NaNToNum is numpy.nan_to_num: a copy with 0 for NaN, and the finite number of the greatest size for an
// infinity, unless [WithNaN], [WithPosInf] or [WithNegInf] gives another. WithCopy(false) changes x itself.
func NaNToNum(x Array, options ...Option) Array {
	if err := cmp.Or(x.Err(), keyword.Check(options, "nan", "posinf", "neginf", "copy")); err != nil {
		return fail(err)
	}
	given := func(name string) *float64 {
		if !keyword.Has(options, name) {
			return nil
		}
		return new(keyword.Get(options, name, 0.0))
	}
	y := wrap(fn.Apply(fn.NaNToNum{NaN: keyword.Get(options, "nan", 0.0), PosInf: given("posinf"), NegInf: given("neginf")}, x.value()))
	if keyword.Get(options, "copy", true) {
		return y
	}
	if err := CopyTo(x, y); err != nil {
		return fail(err)
	}
	return x
}

// IsPosInf is numpy.isposinf, as bool. It refuses complex x.
func IsPosInf[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.IsPosInf.Call(options, operand(x)))
}

// IsNegInf is numpy.isneginf, as bool. It refuses complex x.
func IsNegInf[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.IsNegInf.Call(options, operand(x)))
}

// Sinc is numpy.sinc: sin(πx) / (πx), and 1 at 0. Integers become float64.
func Sinc[T Operand](x T) Array {
	y := Multiply(x, math.Pi)
	zero := Equal(y, 0)
	y = Where(zero, 1, y) // Dividing by 0 would make the gradient NaN.
	return Where(zero, 1, Divide(Sin(y), y))
}

// I0 is numpy.i0: the modified Bessel function of the first kind, of order 0. Integers become float64,
// and complex x is refused.
func I0[T Operand](x T) Array {
	v := operand(x).Value()
	return wrap(core.Map(op.I0, promote.NumPyQuotient(v.DType()), v))
}

// IsClose is numpy.isclose: |a - b| <= atol + rtol*|b|, as bool. Its options are [WithRTol], 1e-5 by
// default, [WithATol], 1e-8, and [WithEqualNaN].
func IsClose[A, B Operand](a A, b B, options ...Option) Array {
	x, y := operand(a), operand(b)
	if err := cmp.Or(x.Err(), y.Err(), keyword.Check(options, "rtol", "atol", "equal_nan")); err != nil {
		return fail(err)
	}
	if y.Weak == promote.None {
		y.Array = fn.Direct.As(y.Array, promote.NumPyQuotient(y.Array.DType()))
	}
	dtype, err := promote.Result(x, y, promote.Number(1.0))
	if err != nil {
		return fail(err)
	}
	reference := y.For(dtype)
	tolerance := func(name string, fallback float64) core.Value { // A number has b's precision.
		return keyword.Get(options, name, core.Cast(core.Scalar(keyword.Get(options, name, fallback)), fn.RealOf(reference.DType())))
	}
	f := fn.IsClose{EqualNaN: keyword.Get(options, "equal_nan", false), DType: dtype}
	return wrap(fn.Apply(f, x.For(dtype), reference, tolerance("rtol", 1e-5), tolerance("atol", 1e-8)))
}

// AllClose is numpy.allclose: whether [IsClose] holds everywhere.
func AllClose[A, B Operand](a A, b B, options ...Option) (bool, error) {
	return everywhere(IsClose(a, b, options...))
}

func everywhere(mask Array) (bool, error) {
	all, err := core.ToSlice[bool](fn.Direct.All(mask.value()))
	return err == nil && all[0], err
}

// ArrayEqual is numpy.array_equal: whether a and b have one shape and equal elements. Its option is [WithEqualNaN].
func ArrayEqual(a, b Array, options ...Option) (bool, error) {
	if err := cmp.Or(a.Err(), b.Err(), keyword.Check(options, "equal_nan")); err != nil || !slices.Equal(a.Shape(), b.Shape()) {
		return false, err
	}
	if keyword.Get(options, "equal_nan", false) {
		return everywhere(LogicalOr(Equal(a, b), LogicalAnd(IsNaN(a), IsNaN(b))))
	}
	return everywhere(Equal(a, b))
}

// ArrayEquiv is numpy.array_equiv: whether a and b broadcast together, and are then equal.
func ArrayEquiv(a, b Array) (bool, error) {
	if _, mismatch := core.BroadcastShapes(a.Shape(), b.Shape()); mismatch != nil {
		return false, cmp.Or(a.Err(), b.Err())
	}
	return everywhere(Equal(a, b))
}

// Real is numpy.real: a view of the real part of z, or z itself if it is not complex.
func Real(z Array) Array {
	if !z.DType().IsComplex() {
		return Reshape(z, z.Shape()) // a handle of its own, to release
	}
	return wrap(core.Part(z.value(), op.Real))
}

// Imag is numpy.imag: a view of the imaginary part of z, or read-only zeros if it is not complex.
func Imag(z Array) Array {
	switch {
	case z.Err() != nil:
		return z
	case !z.DType().IsComplex():
		return wrap(core.Full(z.Shape(), 0, z.DType()))
	}
	return wrap(core.Part(z.value(), op.Imag))
}

// WithDeg is deg=.
func WithDeg(degrees bool) Option { return keyword.Value("deg", degrees) }

// Angle is numpy.angle: the angle of z from the positive real axis, in radians unless [WithDeg] says otherwise.
func Angle(z Array, options ...Option) Array {
	if err := cmp.Or(z.Err(), keyword.Check(options, "deg")); err != nil {
		return fail(err)
	}
	angle := Atan2(0, z)
	if z.DType().IsComplex() {
		angle = Atan2(Imag(z), Real(z))
	}
	if keyword.Get(options, "deg", false) {
		return Multiply(angle, 180/math.Pi)
	}
	return angle
}

// IsComplex is numpy.iscomplex: whether each element has an imaginary part other than 0.
func IsComplex(x Array) Array { return NotEqual(Imag(x), 0) }

// IsReal is numpy.isreal: whether each element's imaginary part is 0.
func IsReal(x Array) Array { return Equal(Imag(x), 0) }

// RealIfClose is numpy.real_if_close: [Real] of a if all its imaginary parts are tiny, and else a itself.
// Tiny is below [WithTol], 100 by default, which counts in epsilons of a's dtype if it is above 1.
func RealIfClose(a Array, options ...Option) Array {
	tolerance, err := Item[float64](AsType(wrap(keyword.Get(options, "tol", core.Scalar(100))), Float64))
	if err = cmp.Or(a.Err(), keyword.Check(options, "tol"), err); err != nil {
		return fail(err)
	}
	switch {
	case !a.DType().IsComplex():
		return Real(a)
	case tolerance > 1 && a.DType() == Complex64:
		tolerance *= 0x1p-23
	case tolerance > 1:
		tolerance *= 0x1p-52
	}
	switch tiny, err := everywhere(Less(Abs(Imag(a)), tolerance)); {
	case err != nil:
		return fail(err)
	case tiny:
		return Real(a)
	}
	return Reshape(a, a.Shape())
}
