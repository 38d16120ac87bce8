package random

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn/sample"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/linalg"
)

func (g *Generator) draw(law sample.Law, dtype np.DType, size []int, parameters ...Parameter) np.Array {
	values, shape, err := resolve(size, parameters...)
	return g.with(err, func(s *sample.Stream) core.Value { return s.Draw(law, shape, dtype, values...) })
}

// standard is draw for the laws that take [np.As].
func (g *Generator) standard(law sample.Law, size []int, options []np.Option, parameters ...Parameter) np.Array {
	dtype, err := keyword.Get(options, "dtype", np.Float64), keyword.Check(options, "dtype")
	if err == nil && dtype != np.Float64 && dtype != np.Float32 {
		err = core.Errorf(core.ErrDType, "%s draws float64 or float32, not %v; convert its result with AsType", law, dtype)
	}
	if err != nil {
		return face.Fail[np.Array](err)
	}
	return g.draw(law, dtype, size, parameters...)
}

// Random is Generator.random: uniform on [0, 1). It is float64, or with [np.As] float32.
func (g *Generator) Random(size []int, options ...np.Option) np.Array {
	return g.standard("random", size, options)
}

// StandardNormal is Generator.standard_normal, with the dtypes of [Generator.Random].
func (g *Generator) StandardNormal(size []int, options ...np.Option) np.Array {
	return g.standard("standard_normal", size, options)
}

// StandardExponential is Generator.standard_exponential, with the dtypes of [Generator.Random].
func (g *Generator) StandardExponential(size []int, options ...np.Option) np.Array {
	return g.standard("standard_exponential", size, options)
}

// StandardGamma is Generator.standard_gamma, with the dtypes of [Generator.Random].
func (g *Generator) StandardGamma(shape Parameter, size []int, options ...np.Option) np.Array {
	return g.standard("standard_gamma", size, options, shape)
}

// Integers is Generator.integers, with [np.As] and [np.WithEndpoint]: uniform from low up to high, which
// is left out by default. It is int64, or any integer dtype or bool. NumPy's integers(n) is Integers(0, n, nil).
func (g *Generator) Integers(low, high Parameter, size []int, options ...np.Option) np.Array {
	bounds, shape, err := resolve(size, low, high)
	return g.with(cmp.Or(err, keyword.Check(options, "dtype", "endpoint")), func(s *sample.Stream) core.Value {
		return s.Integers(bounds[0], bounds[1], keyword.Get(options, "endpoint", false), shape, keyword.Get(options, "dtype", np.Int64))
	})
}

// Uniform is Generator.uniform: float64 on [low, high). Gradients reach its parameters, as they do for Normal,
// LogNormal, Laplace, Logistic, Gumbel, Exponential, Rayleigh, Pareto, Weibull and Power.
func (g *Generator) Uniform(low, high Parameter, size []int) np.Array {
	return g.draw("uniform", np.Float64, size, low, high)
}

// Normal is Generator.normal: float64 with mean loc and standard deviation scale.
func (g *Generator) Normal(loc, scale Parameter, size []int) np.Array {
	return g.draw("normal", np.Float64, size, loc, scale)
}

// LogNormal is Generator.lognormal: float64 whose logarithm is normal with these parameters.
func (g *Generator) LogNormal(mean, sigma Parameter, size []int) np.Array {
	return g.draw("lognormal", np.Float64, size, mean, sigma)
}

// Laplace is Generator.laplace: float64 with an exponential tail on each side of loc.
func (g *Generator) Laplace(loc, scale Parameter, size []int) np.Array {
	return g.draw("laplace", np.Float64, size, loc, scale)
}

// Logistic is Generator.logistic: float64 whose distribution function is a sigmoid.
func (g *Generator) Logistic(loc, scale Parameter, size []int) np.Array {
	return g.draw("logistic", np.Float64, size, loc, scale)
}

// Gumbel is Generator.gumbel: float64 distributed as the largest of many draws.
func (g *Generator) Gumbel(loc, scale Parameter, size []int) np.Array {
	return g.draw("gumbel", np.Float64, size, loc, scale)
}

// Exponential is Generator.exponential: float64 with mean scale, the inverse of the rate.
func (g *Generator) Exponential(scale Parameter, size []int) np.Array {
	return g.draw("exponential", np.Float64, size, scale)
}

// Rayleigh is Generator.rayleigh: the float64 length of a plane vector of two normal draws.
func (g *Generator) Rayleigh(scale Parameter, size []int) np.Array {
	return g.draw("rayleigh", np.Float64, size, scale)
}

// Pareto is Generator.pareto: float64 from the Lomax distribution, which starts at 0.
func (g *Generator) Pareto(a Parameter, size []int) np.Array {
	return g.draw("pareto", np.Float64, size, a)
}

// Weibull is Generator.weibull: a float64 exponential draw to the power 1/a.
func (g *Generator) Weibull(a Parameter, size []int) np.Array {
	return g.draw("weibull", np.Float64, size, a)
}

// Power is Generator.power: float64 on [0, 1] with density proportional to x^(a-1).
func (g *Generator) Power(a Parameter, size []int) np.Array {
	return g.draw("power", np.Float64, size, a)
}

// Gamma is Generator.gamma: float64 with mean shape times scale.
func (g *Generator) Gamma(shape, scale Parameter, size []int) np.Array {
	return g.draw("gamma", np.Float64, size, shape, scale)
}

// Beta is Generator.beta: float64 on [0, 1] with mean a/(a+b).
func (g *Generator) Beta(a, b Parameter, size []int) np.Array {
	return g.draw("beta", np.Float64, size, a, b)
}

// ChiSquare is Generator.chisquare: float64 with df degrees of freedom.
func (g *Generator) ChiSquare(df Parameter, size []int) np.Array {
	return g.draw("chisquare", np.Float64, size, df)
}

// F is Generator.f: the float64 ratio of two chi-squares, each over its degrees of freedom.
func (g *Generator) F(dfnum, dfden Parameter, size []int) np.Array {
	return g.draw("f", np.Float64, size, dfnum, dfden)
}

// StandardT is Generator.standard_t: float64 from Student's distribution with df degrees of freedom.
func (g *Generator) StandardT(df Parameter, size []int) np.Array {
	return g.draw("standard_t", np.Float64, size, df)
}

// StandardCauchy is Generator.standard_cauchy: the float64 ratio of two standard normal draws.
func (g *Generator) StandardCauchy(size []int) np.Array {
	return g.draw("standard_cauchy", np.Float64, size)
}

// Poisson is Generator.poisson: int64 counts with mean lam.
func (g *Generator) Poisson(lam Parameter, size []int) np.Array {
	return g.draw("poisson", np.Int64, size, lam)
}

// Binomial is Generator.binomial: the int64 successes in n trials, for n up to 2^53.
func (g *Generator) Binomial(n, p Parameter, size []int) np.Array {
	return g.draw("binomial", np.Int64, size, n, p)
}

// NegativeBinomial is Generator.negative_binomial: the int64 failures before n successes.
func (g *Generator) NegativeBinomial(n, p Parameter, size []int) np.Array {
	return g.draw("negative_binomial", np.Int64, size, n, p)
}

// Geometric is Generator.geometric: the int64 trials up to and including the first success.
func (g *Generator) Geometric(p Parameter, size []int) np.Array {
	return g.draw("geometric", np.Int64, size, p)
}

// Dirichlet is Generator.dirichlet: float64 vectors that sum to 1, along an axis that follows size.
func (g *Generator) Dirichlet(alpha np.Array, size []int) np.Array {
	return g.with(alpha.Err(), func(s *sample.Stream) core.Value { return s.Dirichlet(face.Value(alpha), size) })
}

// Multinomial is Generator.multinomial: how often each outcome occurs in n trials, as int64 along an
// axis that follows size. The outcomes lie along the last axis of pvals, and the last has whatever
// probability the others leave.
func (g *Generator) Multinomial(n Parameter, pvals np.Array, size []int) np.Array {
	values, shape, err := resolve(size, n, pvals.At(np.Ellipsis(), np.I(0)))
	return g.with(err, func(s *sample.Stream) core.Value { return s.Multinomial(values[0], face.Value(pvals), shape) })
}

// WithCheckValid is check_valid=: "raise", or "warn" or "ignore", which both stay silent.
func WithCheckValid(action string) np.Option { return keyword.Value("check_valid", action) }

// MultivariateNormal is Generator.multivariate_normal, with [WithCheckValid], [np.WithTol] and [np.WithMethod]:
// float64 vectors along an axis that follows size. The method is "svd", "eigh", or "cholesky", which needs
// a covariance that is not singular. Where NumPy would warn that cov is not positive semidefinite, this by
// default gives an error. The tolerance is how far below zero an eigenvalue may lie, relative to 1 plus the largest.
func (g *Generator) MultivariateNormal(mean, cov np.Array, size []int, options ...np.Option) np.Array {
	err := cmp.Or(g.check(), mean.Err(), cov.Err(), keyword.Check(options, "check_valid", "tol", "method"))
	if n := mean.Size(); err == nil && (mean.NDim() != 1 || !slices.Equal(cov.Shape(), []int{n, n})) {
		err = core.Errorf(core.ErrShape, "%v and %v: the mean is a vector, and the covariance a square matrix of its size", face.Value(mean), face.Value(cov))
	}
	if err == nil && (mean.DType().IsComplex() || cov.DType().IsComplex()) {
		err = core.Errorf(core.ErrDType, "%v and %v: the mean and the covariance must be real", face.Value(mean), face.Value(cov))
	}
	return g.with(err, func(s *sample.Stream) core.Value {
		noise := face.Wrap[np.Array](s.Draw("standard_normal", append(slices.Clone(size), mean.Size()), np.Float64))
		return face.Value(np.Add(mean, np.MatMul(noise, np.Transpose(squareRoot(np.AsType(cov, np.Float64), options)))))
	})
}

// squareRoot returns a matrix whose product with its transpose is cov.
func squareRoot(cov np.Array, options []np.Option) np.Array {
	method, action := keyword.Get(options, "method", "svd"), keyword.Get(options, "check_valid", "raise")
	switch {
	case !slices.Contains([]string{"svd", "eigh", "cholesky"}, method) || !slices.Contains([]string{"raise", "warn", "ignore"}, action):
		return face.Fail[np.Array](core.Errorf(core.ErrArgument,
			"method is %q and check_valid %q; they must be svd, eigh or cholesky, and raise, warn or ignore", method, action))
	case method == "cholesky":
		return linalg.Cholesky(cov)
	}
	variances, axes := linalg.Eigh(cov)
	if action == "raise" {
		zero := np.WithInitial(0)
		slack := np.Multiply(face.Wrap[np.Array](keyword.Get(options, "tol", core.Scalar(1e-8))), np.Add(1, np.Max(variances, zero)))
		fault := np.Maximum(np.Max(np.Negative(variances), zero), np.Max(np.Abs(np.Subtract(cov, np.Transpose(cov))), zero))
		if valid, err := np.ToSlice[bool](np.LessEqual(fault, slack)); err != nil || !valid[0] {
			return face.Fail[np.Array](cmp.Or(err, core.Errorf(core.ErrArgument, "the covariance %v is not symmetric and positive semidefinite", face.Value(cov))))
		}
	}
	if method == "svd" {
		axes, variances, _ = linalg.SVD(cov)
	}
	return np.Multiply(axes, np.Sqrt(np.Abs(variances)))
}
