package stats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// lanes is an array with one row for each result of a reduction.
type lanes struct {
	rows  Value
	shape []int // of the results
}

func lanesOf(x Value, over fn.Over) (lanes, error) {
	axes, err := fn.Axes(x, over.Axes)
	if err = cmp.Or(x.Err(), err); err != nil {
		return lanes{}, err
	}
	var l lanes
	count, length := 1, 1
	for axis, size := range x.Shape() {
		if !slices.Contains(axes, axis) {
			l.shape, count = append(l.shape, size), count*size
		} else if length *= size; over.KeepDims {
			l.shape = append(l.shape, 1)
		}
	}
	l.rows = core.Reshape(core.Transpose(x, append(fn.OtherAxes(x.Rank(), axes...), axes...)), []int{count, length})
	return l, l.rows.Err()
}

// ranked is rows in sorted order, with how many elements of each count, as a column or as one number.
type ranked struct {
	sorted, count Value
	skipNaN       bool
}

func rank(sorted Value, skipNaN bool) ranked {
	r := ranked{sorted, core.Scalar(sorted.Size(1)), skipNaN && isInexact(sorted.DType())}
	if r.skipNaN {
		r.count = CountNonZero(not(isNaN(sorted)), Fold{Over: fn.Over{Axes: []int{1}, KeepDims: true}})
	}
	return r
}

// at returns the elements of each row at whole positions, which are clipped to those that count.
func (r ranked) at(positions Value) Value {
	positions = ints.Of(op.Maximum, ints.Of(op.Minimum, positions, ints.Sub(r.count, 1)), 0)
	return takeAlong(r.sorted, direct.AtLeast(positions, 2), 1)
}

// spoiled puts NaN in the results of each row that has one.
func (r ranked) spoiled(y Value) Value {
	if r.skipNaN || !isInexact(r.sorted.DType()) {
		return y
	}
	last := span(r.sorted, 1, -1, 0)
	return fn.Consumed(last, like(y).Where(isNaN(last), last, y))
}

// Median is NumPy's median.
func Median(x Value, f Fold) Value { return median(x, f.Over, false) }

// NaNMedian is NumPy's nanmedian.
func NaNMedian(x Value, f Fold) Value { return median(x, f.Over, true) }

func median(x Value, over fn.Over, skipNaN bool) Value {
	l, err := lanesOf(x, over)
	if err != nil || x.Len() == 0 {
		return Mean(x, Fold{Over: over})
	}
	dtype := promote.NumPyQuotient(x.DType())
	r, c := rank(core.Sort(l.rows, 1), skipNaN), direct.In(fn.Wide(dtype))
	defer r.sorted.Release() //nolint:errcheck // only hands memory back
	below, above := ints.Div(ints.Sub(r.count, 1), 2), ints.Div(r.count, 2)
	low := r.at(below)
	y := c.Where(ints.Equal(below, above), low, c.Div(c.Add(low, r.at(above)), 2))
	return core.Reshape(direct.As(r.spoiled(y), dtype), l.shape)
}

// A method says where among n sorted elements, counted from 0, the quantile q lies.
type method struct {
	position func(c fn.Calc, n, q Value) Value
	discrete bool // positions are whole
}

// plotting is Hyndman and Fan's family of continuous methods.
func plotting(alpha, beta float64) method {
	return method{position: func(c fn.Calc, n, q Value) Value {
		return c.Sub(c.Add(c.Mul(n, q), c.Add(alpha, c.Mul(q, 1-alpha-beta))), 1)
	}}
}

func linear(c fn.Calc, n, q Value) Value { return c.Mul(c.Sub(n, 1), q) }

func rounded(code op.Code) method {
	return method{func(c fn.Calc, n, q Value) Value { return c.Of(code, linear(c, n, q)) }, true}
}

var methods = map[string]method{
	"inverted_cdf":        {func(c fn.Calc, n, q Value) Value { return c.Of(op.Ceil, c.Sub(c.Mul(n, q), 1)) }, true},
	"closest_observation": {func(c fn.Calc, n, q Value) Value { return c.Sub(c.Of(op.Rint, c.Mul(n, q)), 1) }, true},
	"averaged_inverted_cdf": {position: func(c fn.Calc, n, q Value) Value {
		p := c.Sub(c.Mul(n, q), 1)
		return c.Div(c.Add(c.Of(op.Ceil, p), c.Add(c.Of(op.Floor, p), 1)), 2)
	}},
	"midpoint": {position: func(c fn.Calc, n, q Value) Value {
		p := linear(c, n, q)
		return c.Div(c.Add(c.Of(op.Floor, p), c.Of(op.Ceil, p)), 2)
	}},
	"interpolated_inverted_cdf": plotting(0, 1),
	"hazen":                     plotting(0.5, 0.5),
	"weibull":                   plotting(0, 0),
	"median_unbiased":           plotting(1.0/3, 1.0/3),
	"normal_unbiased":           plotting(3.0/8, 3.0/8),
	"linear":                    {position: linear},
	"lower":                     rounded(op.Floor),
	"higher":                    rounded(op.Ceil),
	"nearest":                   rounded(op.Rint),
}

// Quantile is NumPy's quantile and its relatives. It takes the data, q, and optional weights.
// Interpolated results have DType, or if that is zero the data's promoted with q's.
type Quantile struct {
	fn.Over
	Method           string
	Percent, SkipNaN bool
}

func (f Quantile) Expand(in []Value) Value {
	x, q := in[0], in[1]
	m, known := methods[f.Method]
	l, err := lanesOf(x, f.Over)
	switch err = cmp.Or(err, checkReal("the data", x), checkReal("q", q)); {
	case err != nil:
		return core.Fail(err)
	case !known:
		return core.Failf(core.ErrArgument, "the method is %q, and must be one of %s", f.Method, strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
	case q.Rank() > 2:
		return core.Failf(core.ErrShape, "q is %v, and may have at most two axes", q)
	}
	shape := append(q.Shape(), l.shape...)
	q, m.discrete = f.fractions(q), m.discrete || f.Method == "linear" && !f.Percent && !q.DType().IsFloat()
	var y Value
	switch {
	case x.Len() == 0 && f.SkipNaN:
		return core.Copy(core.Broadcast(require(Mean(x, Fold{Over: fn.Over{Axes: f.Axes, KeepDims: f.KeepDims}}), not(isNaN(q)), "q is NaN"), shape))
	case l.rows.Size(1) == 0:
		return core.Failf(core.ErrShape, "%v: an empty axis has no quantiles", x)
	case !fn.Optional(in, 2).IsAbsent():
		y = f.weighted(x, l.rows, q, in[2])
	default:
		sorted := core.Sort(l.rows, 1)
		y = fn.Consumed(sorted, f.interpolated(rank(sorted, f.SkipNaN), q, m))
	}
	return core.Reshape(core.Transpose(y, []int{1, 0}), shape)
}

// fractions returns q as a vector of floats, checked to lie between 0 and 1.
func (f Quantile) fractions(q Value) Value {
	c, whole := direct.In(promote.NumPyQuotient(q.DType())), 1
	if f.Percent {
		whole = 100
	}
	q = c.Div(ravel(q), whole)
	return require(q, logic.Of(op.And, c.Of(op.LessEqual, 0, q), c.Of(op.LessEqual, q, 1)), "q must lie between 0 and %d", whole)
}

func (f Quantile) interpolated(r ranked, q Value, m method) Value {
	c := direct.In(fn.Wide(q.DType()))
	if r.sorted.Size(1) > 1<<24 { // float32 cannot count so far.
		c = doubles
	}
	position := m.position(c, r.count, q)
	if m.discrete {
		return r.spoiled(r.at(position))
	}
	if r.sorted.DType() == core.Bool {
		return core.Failf(core.ErrDType, "bools cannot be interpolated; convert them with AsType, or choose a method such as nearest")
	}
	dtype := cmp.Or(f.DType, promote.NumPy(r.sorted.DType(), q.DType()))
	below := c.Of(op.Floor, position)
	t, low, high := c.Sub(position, below), r.at(below), r.at(c.Add(below, 1))
	// Starting from the nearer end keeps the results in order.
	out := direct.In(fn.Wide(dtype))
	gap := out.Sub(high, low)
	y := out.Where(c.Less(t, 0.5), out.Add(low, out.Mul(gap, t)), out.Sub(high, out.Mul(gap, c.Sub(1, t))))
	return direct.As(r.spoiled(y), dtype)
}

func (f Quantile) weighted(x, rows, q, weights Value) Value {
	if f.Method != "inverted_cdf" {
		return core.Failf(core.ErrArgument, "only the method inverted_cdf takes weights, and %s does not", f.Method)
	}
	weights = alignWeights(x, weights, f.Axes)
	l, err := lanesOf(core.Broadcast(weights, x.Shape()), f.Over)
	if err != nil {
		return core.Fail(err)
	}
	order := core.ArgSort(rows, 1)
	r, w := rank(takeAlong(rows, order, 1), f.SkipNaN), takeAlong(l.rows, order, 1)
	w = require(w, not(doubles.Less(w, 0)), "the weights %v cannot be negative", weights)
	if r.skipNaN { // A row of NaNs keeps some weight, and gives NaN.
		w = doubles.Where(isNaN(r.sorted), ints.Equal(r.count, 0), w)
	}
	cdf := core.Scan(op.Sum, w, 1, core.Float64)
	cdf = doubles.Div(cdf, span(cdf, 1, -1, 0))
	cdf = require(cdf, not(isNaN(cdf)), "the weights %v must be finite, and not all zero", weights)
	cdf = like(q).Where(like(q).Equal(cdf, 0), -1, cdf) // Not even q = 0 takes an element without weight.
	return r.spoiled(r.at(search(cdf, core.Broadcast(q, []int{rows.Size(0), q.Len()}), false)))
}
