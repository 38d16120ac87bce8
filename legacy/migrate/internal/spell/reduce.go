package spell

import (
	"strconv"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

func init() {
	on(reduce)
	on(func(s *step, f fn.Mean) expr {
		return s.masked(call("np.Mean", s.x(0))).over(f.Over).dtype(s.result().DType, promote.NumPyQuotient(s.Inputs[0].DType))
	})
	on(func(s *step, f fn.Variance) expr {
		e := s.masked(call("np.Var", s.x(0)))
		if s.input(2) != nil {
			e = e.arg(call("np.WithMean", s.x(2)))
		}
		return e.over(f.Over).option(f.Correction != 0, "np.WithDDof", attribute(f.Correction)).
			dtype(s.result().DType, promote.NumPyQuotient(s.Inputs[0].DType))
	})
	on(func(s *step, f fn.Scan) expr {
		name := map[op.Reduction]string{op.Sum: "np.CumSum", op.Prod: "np.CumProd"}[f.Op]
		if name == "" {
			return s.refuse("np has no running " + f.Op.String())
		}
		return call(name, s.x(0)).axis(f.Axis).dtype(s.result().DType, promote.NumPySum(s.Inputs[0].DType))
	})
	on(func(s *step, f fn.Sort) expr {
		return call(choose(f.Indices, "np.ArgSort", "np.Sort"), s.x(0)).option(s.axis(f.Axis) != s.rank()-1, "np.Axis", f.Axis).
			option(f.Descending, "np.WithDescending", true)
	})

	on(func(s *step, f stats.Diff) expr {
		return call("np.Diff", s.x(0)).option(f.N != 1, "np.WithN", f.N).option(s.axis(f.Axis) != s.rank()-1, "np.Axis", f.Axis)
	})
	on(func(s *step, _ stats.PolyVal) expr { return call("np.PolyVal", s.x(0), s.x(1)) })
	on(func(s *step, f stats.Average) expr {
		if s.input(1) == nil {
			return call("np.Mean", s.x(0)).over(f.Over)
		}
		return call("np.Average", s.x(0), call("np.WithWeights", s.x(1))).over(f.Over)
	})
	on(func(s *step, _ stats.Histogram) expr {
		e := call("np.Histogram", s.x(0), call("np.WithBins", s.x(1)))
		if s.input(2) != nil {
			e = e.arg(call("np.WithWeights", s.x(2)))
		}
		e.spare = 1
		return e
	})
	on(func(s *step, f stats.Quantile) expr {
		name := choose(f.SkipNaN, "np.NaN", "np.") + choose(f.Percent, "Percentile", "Quantile")
		e := call(name, s.x(0), s.x(1))
		if s.input(2) != nil {
			e = e.arg(call("np.WithWeights", s.x(2)))
		}
		e = e.over(f.Over).option(f.Method != "" && f.Method != "linear", "np.WithMethod", strconv.Quote(f.Method))
		if x, q := s.Inputs[0].DType, s.Inputs[1].DType; x != q || x != s.result().DType {
			return e.cast(0, s.result().DType)
		}
		return e
	})
	on(func(_ *step, f stats.Window) expr {
		if f.Name == "kaiser" {
			return call("np.Kaiser", f.Length, attribute(f.Beta))
		}
		return call("np."+strings.ToUpper(f.Name[:1])+f.Name[1:], f.Length)
	})
	never[stats.Hawkes]("np has no Hawkes process")
	never[stats.BinCount](shapedByData)
	never[stats.Unique](shapedByData)
}

const shapedByData = "its shape depends on the data, which np.Compile does not allow"

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (e expr) over(o fn.Over) expr {
	return e.option(o.Axes != nil, "np.Axis", list(o.Axes)).option(o.KeepDims, "np.KeepDims")
}

// masked adds the second input, if there is one, as where=.
func (s *step) masked(e expr) expr {
	if s.input(1) == nil {
		return e
	}
	return e.arg(call("np.WithWhere", s.x(1)))
}

func reduce(s *step, f fn.Reduce) expr {
	from, to := s.Inputs[0].DType, s.result().DType
	if f.Axes != nil && len(f.Axes) == s.rank() && len(f.Axes) != 1 {
		f.Axes = nil
	}
	switch {
	case f.Op == op.ArgMax || f.Op == op.ArgMin:
		if len(f.Axes) > 1 {
			return s.refuse("np's " + f.Op.String() + " takes one axis, or all")
		}
		return call(choose(f.Op == op.ArgMax, "np.ArgMax", "np.ArgMin"), s.x(0)).over(f.Over).cast(core.Int64, to)
	case to == core.Bool:
		return call(choose(f.Op == op.Sum || f.Op == op.Max, "np.Any", "np.All"), s.x(0)).over(f.Over)
	case f.Op == op.Max || f.Op == op.Min:
		return call(choose(f.Op == op.Max, "np.Max", "np.Min"), s.as(0, to)).over(f.Over)
	}
	return call(choose(f.Op == op.Sum, "np.Sum", "np.Prod"), s.x(0)).over(f.Over).dtype(to, promote.NumPySum(from))
}
