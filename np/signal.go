package np

import (
	"cmp"

	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
)

// Convolve is numpy.convolve of two vectors, in their common dtype. [WithMode] is "full", which is the
// default, "same" or "valid".
func Convolve(a, v Array, options ...Option) Array {
	if err := cmp.Or(a.Err(), v.Err(), keyword.Check(options, "mode")); err != nil {
		return fail(err)
	}
	return wrap(stats.Convolve(a.value(), v.value(), keyword.Get(options, "mode", "full")))
}

// Correlate is numpy.correlate: [Convolve] with v reversed and conjugated. Its default mode is "valid".
func Correlate(a, v Array, options ...Option) Array {
	if err := cmp.Or(a.Err(), v.Err(), keyword.Check(options, "mode")); err != nil {
		return fail(err)
	}
	return wrap(stats.Correlate(a.value(), v.value(), keyword.Get(options, "mode", "valid")))
}

// WithLeft is left=: the value before the first point.
func WithLeft[T Operand](left T) Option { return strongOption("left", left) }

// Interp is numpy.interp, with [WithLeft] and [WithRight], or [WithPeriod]: the value at x of the
// straight lines between the points (xp, fp). Without a period xp must rise. It is float64 or complex128.
func Interp[T Operand](x T, xp, fp Array, options ...Option) Array {
	if err := cmp.Or(operand(x).Err(), keyword.Check(options, "left", "right", "period")); err != nil {
		return fail(err)
	}
	return wrap(stats.Interpolation{
		Knots: xp.value(), Heights: fp.value(), Left: arrayKeyword(options, "left"), Right: arrayKeyword(options, "right"),
		Period: keyword.Get(options, "period", promote.Operand{}).Value(),
	}.At(operand(x).Value()))
}

// Bartlett is numpy.bartlett: a triangular window of m float64 values, which is empty if m is not positive.
func Bartlett(m int) Array { return wrap(fn.Apply(stats.Window{Name: "bartlett", Length: m})) }

// Blackman is numpy.blackman: a window of three cosine terms, like [Bartlett].
func Blackman(m int) Array { return wrap(fn.Apply(stats.Window{Name: "blackman", Length: m})) }

// Hamming is numpy.hamming: a raised cosine window that ends at 0.08, like [Bartlett].
func Hamming(m int) Array { return wrap(fn.Apply(stats.Window{Name: "hamming", Length: m})) }

// Hanning is numpy.hanning: a raised cosine window that ends at 0, like [Bartlett].
func Hanning(m int) Array { return wrap(fn.Apply(stats.Window{Name: "hanning", Length: m})) }

// Kaiser is numpy.kaiser: a window that narrows as beta grows, like [Bartlett].
func Kaiser(m int, beta float64) Array {
	return wrap(fn.Apply(stats.Window{Name: "kaiser", Length: m, Beta: beta}))
}
