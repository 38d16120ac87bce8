package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/kernels/op"
)

// PolyVal is numpy.polyval: the value at x of the polynomial p, in their common dtype. Here and in the
// other Poly functions, a polynomial is its coefficients from the highest power down.
func PolyVal[T Operand](p Array, x T) Array {
	return wrap(fn.Apply(stats.PolyVal{}, p.value(), operand(x).Value()))
}

// PolyAdd is numpy.polyadd, in the common dtype.
func PolyAdd(p, q Array) Array { return wrap(stats.PolyCombine(op.Add, p.value(), q.value())) }

// PolySub is numpy.polysub, in the common dtype.
func PolySub(p, q Array) Array { return wrap(stats.PolyCombine(op.Subtract, p.value(), q.value())) }

// PolyMul is numpy.polymul: [Convolve] without the factors' leading zeros, so it cannot be compiled.
func PolyMul(p, q Array) Array { return wrap(stats.PolyMul(p.value(), q.value())) }

// PolyDiv is numpy.polydiv, which is float64 for integers. The remainder loses leading coefficients up
// to 1e-8 in size, so it cannot be compiled.
func PolyDiv(u, v Array) (quotient, remainder Array) {
	q, r := stats.PolyDiv(u.value(), v.value())
	return wrap(q), wrap(r)
}

// PolyDer is numpy.polyder: the derivative, of the order [WithM]. Its dtype is p's promoted with int64.
func PolyDer(p Array, options ...Option) Array {
	order, err := keyword.GetInt(options, "m", 1)
	if err = cmp.Or(p.Err(), err, keyword.Check(options, "m")); err != nil {
		return fail(err)
	}
	return wrap(stats.PolyDer(p.value(), order))
}

// WithConstants is the k= of [PolyInt]: one constant of integration for all, or one for each.
func WithConstants[T Operand](k T) Option { return strongOption("constants", k) }

// PolyInt is numpy.polyint: the integral, of the order [WithM], with [WithConstants]. It is float64 or complex128.
func PolyInt(p Array, options ...Option) Array {
	order, err := keyword.GetInt(options, "m", 1)
	if err = cmp.Or(p.Err(), err, keyword.Check(options, "m", "constants")); err != nil {
		return fail(err)
	}
	return wrap(stats.PolyInt(p.value(), order, arrayKeyword(options, "constants")))
}

// Poly is numpy.poly: the monic polynomial with these roots, or the characteristic polynomial of a square
// matrix. It is float64 for integers, and real if complex roots come in conjugate pairs.
func Poly(roots Array) Array { return wrap(stats.Poly(roots.value())) }

// Roots is numpy.roots: the zeros of p, in no fixed order. They are real if p and all of them are, and
// otherwise complex, so it cannot be compiled.
func Roots(p Array) Array { return wrap(stats.Roots(p.value())) }

// WithW is w=: a factor for each point's error.
func WithW(w Array) Option { return keyword.Value("w", w) }

// PolyFit is numpy.polyfit, with [WithW] and [WithRCond]: the coefficients of the polynomial of degree
// deg that is nearest, in least squares, to the points (x, y), or of one for each column of y.
func PolyFit(x, y Array, deg int, options ...Option) Array {
	fit, err := polyFit(x, y, deg, options)
	return allOrNone(err, fit.Coefficients)[0]
}

// PolyFitFull is [PolyFit] with full=True: it also gives what linalg.LstSq says of the fit, and the rcond that it used.
func PolyFitFull(x, y Array, deg int, options ...Option) (coefficients, residuals, rank, singularValues, rcond Array) {
	fit, err := polyFit(x, y, deg, options)
	results := allOrNone(err, fit.Coefficients, fit.Residuals, fit.Rank, fit.SingularValues, fit.RCond)
	return results[0], results[1], results[2], results[3], results[4]
}

// WithUnscaled is cov="unscaled" of [PolyFitAndCov]: the weights are 1/σ, so the residuals do not scale the covariance.
func WithUnscaled(unscaled bool) Option { return keyword.Value("unscaled", unscaled) }

// PolyFitAndCov is [PolyFit] with cov=True: it also gives the coefficients' covariance. It takes [WithUnscaled] too.
func PolyFitAndCov(x, y Array, deg int, options ...Option) (coefficients, covariance Array) {
	fit, err := polyFit(x, y, deg, options, "unscaled")
	if err != nil {
		return fail(err), fail(err)
	}
	results := allOrNone(nil, fit.Coefficients, fit.Covariance(!keyword.Get(options, "unscaled", false)))
	return results[0], results[1]
}

func polyFit(x, y Array, deg int, options []Option, alsoAllowed ...string) (stats.Fit, error) {
	fit, err := stats.PolyFit(x.value(), y.value(), deg, arrayKeyword(options, "w"), keyword.Get(options, "rcond", core.Value{}))
	return fit, cmp.Or(err, keyword.Check(options, append(alsoAllowed, "w", "rcond")...))
}
