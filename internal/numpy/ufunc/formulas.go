package ufunc

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// The functions with two results.
var (
	DivMod = Pair{FloorDivide, Remainder}
	Modf   = Pair{{loops: floats, formula: fraction}, {code: op.Trunc, loops: floats}}
	Frexp  = Pair{{loops: floats, formula: mantissa}, {loops: floats, gives: core.Int32, formula: exponent}}
)

// The functions that NumPy does not make ufuncs of, although they could be.
var (
	IsPosInf = Func{loops: bools | reals, gives: core.Bool, formula: equals(math.Inf(1))}
	IsNegInf = Func{loops: bools | reals, gives: core.Bool, formula: equals(math.Inf(-1))}
)

// A formula computes in c's dtype, which its operands may lack. A function of one operand ignores b.
type formula = func(c fn.Calc, a, b Value) Value

var truth = fn.Direct.In(core.Bool)

func same(c fn.Calc, x, _ Value) Value { return c.Of(op.Copy, x) }

func always(answer bool) formula {
	return func(_ fn.Calc, x, _ Value) Value { return core.Copy(core.Full(x.Shape(), answer, core.Bool)) }
}

func equals(number float64) formula {
	return func(c fn.Calc, x, _ Value) Value { return fn.Direct.In(promote.FloatFor(c.DType)).Equal(x, number) }
}

func times(factor float64) formula {
	return func(c fn.Calc, x, _ Value) Value {
		return fn.Direct.As(fn.Direct.In(fn.Wide(c.DType)).Mul(x, factor), c.DType)
	}
}

func isFinite(c fn.Calc, x, _ Value) Value {
	if !inexact.has(c.DType) {
		return always(true)(c, x, x)
	}
	if c.DType.IsFloat() {
		return c.Builder.In(core.Bool).Less(c.Of(op.IsInf, x), c.Equal(x, x))
	}
	return c.Equal(c.Sub(x, x), 0) // An infinity less itself is NaN.
}

func bitCount(c fn.Calc, x, _ Value) Value { return fn.Direct.As(c.Of(op.BitCount, x), core.Uint8) }

func skippingNaN(code op.Code) formula {
	return func(c fn.Calc, a, b Value) Value {
		b = c.Where(c.Of(op.IsNaN, b), a, b)
		return c.Of(code, c.Where(c.Of(op.IsNaN, a), b, a), b)
	}
}

func heaviside(c fn.Calc, a, b Value) Value {
	return c.Where(c.Equal(a, 0), b, c.Of(op.Maximum, c.Of(op.Sign, a), 0))
}

func fraction(c fn.Calc, x, _ Value) Value {
	return c.Of(op.CopySign, c.Where(c.Of(op.IsInf, x), 0, c.Sub(x, c.Of(op.Trunc, x))), x)
}

func mantissa(c fn.Calc, x, _ Value) Value {
	return c.Of(op.Ldexp, x, c.Of(op.Negative, c.Of(op.Exponent, x)))
}

func exponent(c fn.Calc, x, _ Value) Value { return core.Cast(c.Of(op.Exponent, x), core.Int32) }

// nextHalf is nextafter for a 16-bit float: float32's step, magnified by the bits that it lacks.
func nextHalf(c fn.Calc, a, b Value) Value {
	lacking, smallest, largest := 13, 0x1p-24, 65504.0
	if c.DType == core.BFloat16 {
		lacking, smallest, largest = 16, 0x1p-133, 0x1.FEp127
	}
	w, x := fn.Direct.In(core.Float32), core.StopGradient(a)
	step := w.Of(op.Ldexp, w.Sub(w.Of(op.NextAfter, x, b), x), lacking)
	step = w.Of(op.CopySign, w.Of(op.Maximum, w.Of(op.Abs, step), smallest), step)
	size := w.Where(w.Of(op.IsInf, x), largest, w.Add(x, step))
	next := c.Of(op.CopySign, size, w.Where(w.Equal(x, 0), step, x))
	y := c.Where(truth.Of(op.Or, c.Equal(x, b), c.Of(op.IsNaN, b)), b, next)
	return fn.Direct.WithGradient(y, func(g Value) []Value { return []Value{g} }, a)
}

// spacing steps away from zero, but in float16 always upward, as NumPy does.
func spacing(c fn.Calc, x, _ Value) Value {
	x = core.StopGradient(x)
	toward := core.Cast(core.Scalar(math.Inf(1)), c.DType)
	if c.DType != core.Float16 {
		toward = c.Where(c.Less(x, 0), math.Inf(-1), toward)
	}
	var next Value
	if NextAfter.isPrimitive(c.DType) {
		next = c.Of(op.NextAfter, x, toward)
	} else {
		next = nextHalf(c, x, toward)
	}
	return c.Where(c.Of(op.IsInf, x), math.NaN(), c.Sub(next, x))
}
