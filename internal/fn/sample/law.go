package sample

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// A Law is a distribution of one number, by the name of NumPy's function for it if there is one.
type Law string

type parameter struct {
	name string
	domain
}

type domain struct {
	rule  string
	holds func(float64) bool
}

var (
	anything    = domain{"", func(float64) bool { return true }}
	finite      = domain{"finite", func(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }}
	notNegative = domain{"at least 0", func(x float64) bool { return x >= 0 }}
	aboveZero   = domain{"above 0", func(x float64) bool { return x > 0 }}
	probability = domain{"between 0 and 1", func(x float64) bool { return 0 <= x && x <= 1 }}
	possible    = domain{"above 0 and at most 1", func(x float64) bool { return 0 < x && x <= 1 }}
	meanCount   = domain{"between 0 and 9.2e18", func(x float64) bool { return 0 <= x && x <= largestCount }}
	wholeCount  = domain{"a whole number between 0 and 2^53", func(x float64) bool { return 0 <= x && x <= 1<<53 && x == math.Floor(x) }}
)

func (p parameter) check(values []float64) error {
	for _, v := range values {
		if !p.holds(v) {
			return core.Errorf(core.ErrArgument, "%s is %v, and must be %s", p.name, v, p.rule)
		}
	}
	return nil
}

// A definition draws with the parameters, or else draws noise without them and transforms that in
// primitives, which makes the result differentiable.
type definition struct {
	parameters []parameter
	ordered    bool // the first parameter may not exceed the second
	draw       func(s *Stream, a, b float64) float64

	noise     func(*Stream) float64
	noise32   func(*Stream) float32 // optional, for dtypes below float64
	transform func(c fn.Calc, noise, a, b Value) Value
}

func takes(name string, d domain) []parameter { return []parameter{{name, d}} }

var locationAndScale = []parameter{{"loc", anything}, {"scale", notNegative}}

func shifted(c fn.Calc, x, loc, scale Value) Value {
	x = c.Mul(scale, x)
	return fn.Consumed(x, c.Add(loc, x))
}

func scaled(c fn.Calc, x, scale, _ Value) Value { return c.Mul(scale, x) }

func unary(f func(*Stream, float64) float64) func(*Stream, float64, float64) float64 {
	return func(s *Stream, a, _ float64) float64 { return f(s, a) }
}

var laws = map[Law]definition{
	"random":               {noise: (*Stream).uniform, noise32: (*Stream).uniform32},
	"standard_normal":      {noise: (*Stream).normal, noise32: (*Stream).normal32},
	"standard_exponential": {noise: (*Stream).exponential, noise32: (*Stream).exponential32},
	"standard_cauchy":      {noise: (*Stream).cauchy},

	"uniform": {
		parameters: []parameter{{"low", finite}, {"high", finite}}, ordered: true, noise: (*Stream).uniform, noise32: (*Stream).uniform32,
		transform: func(c fn.Calc, u, low, high Value) Value { return shifted(c, u, low, c.Sub(high, low)) },
	},
	"normal":   {parameters: locationAndScale, noise: (*Stream).normal, noise32: (*Stream).normal32, transform: shifted},
	"laplace":  {parameters: locationAndScale, noise: (*Stream).laplace, transform: shifted},
	"logistic": {parameters: locationAndScale, noise: (*Stream).logistic, transform: shifted},
	"gumbel":   {parameters: locationAndScale, noise: (*Stream).gumbel, transform: shifted},
	"lognormal": {
		parameters: []parameter{{"mean", anything}, {"sigma", notNegative}}, noise: (*Stream).normal,
		transform: func(c fn.Calc, z, mean, sigma Value) Value { return c.Of(op.Exp, shifted(c, z, mean, sigma)) },
	},
	"exponential": {parameters: takes("scale", notNegative), noise: (*Stream).exponential, noise32: (*Stream).exponential32, transform: scaled},
	"rayleigh": {
		parameters: takes("scale", notNegative), transform: scaled,
		noise: func(s *Stream) float64 { return math.Sqrt(2 * s.exponential()) },
	},
	"pareto": {
		parameters: takes("a", aboveZero), noise: (*Stream).exponential,
		transform: func(c fn.Calc, e, a, _ Value) Value { return c.Of(op.Expm1, c.Div(e, a)) },
	},
	"weibull": {
		parameters: takes("a", notNegative), noise: (*Stream).exponential,
		transform: func(c fn.Calc, e, a, _ Value) Value { return c.Where(c.Equal(a, 0), 0, c.Of(op.Power, e, c.Div(1, a))) },
	},
	"power": {
		parameters: takes("a", aboveZero), noise: func(s *Stream) float64 { return -math.Expm1(-s.exponential()) },
		transform: func(c fn.Calc, u, a, _ Value) Value { return c.Of(op.Power, u, c.Div(1, a)) },
	},

	"bernoulli": {
		parameters: takes("prob", probability), noise: (*Stream).uniform,
		transform: func(c fn.Calc, u, p, _ Value) Value { return c.Less(u, p) },
	},

	"standard_gamma": {parameters: takes("shape", notNegative), draw: unary((*Stream).gamma)},
	"gamma": {
		parameters: []parameter{{"shape", notNegative}, {"scale", notNegative}},
		draw:       func(s *Stream, shape, scale float64) float64 { return scale * s.gamma(shape) },
	},
	"beta":       {parameters: []parameter{{"a", aboveZero}, {"b", aboveZero}}, draw: (*Stream).beta},
	"chisquare":  {parameters: takes("df", aboveZero), draw: unary((*Stream).chiSquare)},
	"standard_t": {parameters: takes("df", aboveZero), draw: unary((*Stream).student)},
	"f":          {parameters: []parameter{{"dfnum", aboveZero}, {"dfden", aboveZero}}, draw: (*Stream).fisher},

	"poisson":           {parameters: takes("lam", meanCount), draw: unary((*Stream).poisson)},
	"geometric":         {parameters: takes("p", possible), draw: unary((*Stream).geometric)},
	"binomial":          {parameters: []parameter{{"n", wholeCount}, {"p", probability}}, draw: (*Stream).binomial},
	"negative_binomial": {parameters: []parameter{{"n", notNegative}, {"p", possible}}, draw: (*Stream).negativeBinomial},
}

// Draw returns an array of draws. It takes each of the law's parameters, which broadcast to its shape.
func (s *Stream) Draw(law Law, shape []int, dtype core.DType, parameters ...Value) Value {
	d := laws[law]
	return d.finish(d.start(s, shape, d.working(dtype), parameters), dtype, parameters)
}

func (d definition) working(dtype core.DType) core.DType {
	if d.noise32 != nil && dtype != core.Float64 {
		return core.Float32
	}
	return core.Float64
}

// start checks concrete parameters, and does all that needs the stream.
func (d definition) start(s *Stream, shape []int, working core.DType, parameters []Value) Value {
	columns := [2]column[float64]{{0}, {0}}
	for i, p := range parameters {
		if p.DType().IsComplex() {
			return core.Failf(core.ErrDType, "%s is %v, and must be real", d.parameters[i].name, p)
		}
		var err error
		if columns[i], err = spread[float64](p, shape); err == nil {
			err = d.parameters[i].check(columns[i])
		}
		if err != nil {
			return core.Fail(err)
		}
	}
	a, b := columns[0], columns[1]
	for i := 0; d.ordered && min(len(a), len(b)) > 0 && i < max(len(a), len(b)); i++ {
		if extent := b.at(i) - a.at(i); extent < 0 || math.IsInf(extent, 0) {
			return core.Failf(core.ErrArgument, "the bounds are %v and %v; they must rise, by a finite amount", a.at(i), b.at(i))
		}
	}
	switch {
	case working == core.Float32:
		return repeated(s, shape, d.noise32)
	case d.noise != nil:
		return repeated(s, shape, d.noise)
	}
	return filled(shape, func(out []float64) {
		for i := range out {
			out[i] = d.draw(s, a.at(i), b.at(i))
		}
	})
}

func repeated[F float32 | float64](s *Stream, shape []int, draw func(*Stream) F) Value {
	return filled(shape, func(out []F) {
		for i := range out {
			out[i] = draw(s)
		}
	})
}

func (d definition) finish(y Value, dtype core.DType, parameters []Value) Value {
	if d.transform != nil && y.Err() == nil {
		y = d.transform(fn.Direct.In(y.DType()), y, parameters[0], parameters[len(parameters)-1])
	}
	return fn.Direct.As(y, dtype)
}
