package stats

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// alignWeights returns weights that have x's shape, or the sizes of its reduced axes, ready to broadcast.
func alignWeights(x, weights Value, reduced []int) Value {
	axes, err := fn.Axes(x, reduced)
	if err = cmp.Or(err, weights.Err()); err != nil {
		return core.Fail(err)
	}
	if slices.Equal(x.Shape(), weights.Shape()) {
		return weights
	}
	sizes, order, aligned := make([]int, len(axes)), fn.Span(0, len(axes)), slices.Repeat([]int{1}, x.Rank())
	for i, axis := range axes {
		sizes[i], aligned[axis] = x.Size(axis), x.Size(axis)
	}
	if !slices.Equal(sizes, weights.Shape()) {
		return core.Failf(core.ErrShape, "%v takes weights of its own shape, or with the sizes of the axes that are named, not %v", x, weights)
	}
	slices.SortFunc(order, func(i, j int) int { return axes[i] - axes[j] })
	return core.Reshape(core.Transpose(weights, order), aligned)
}

// Average is NumPy's average. It takes data and optional weights.
type Average struct{ fn.Over }

func (a Average) Expand(in []Value) Value {
	mean, _ := a.Of(in[0], fn.Optional(in, 1))
	return mean
}

// Of returns the means, and the total weight behind each. Both carry any error.
func (a Average) Of(x, weights Value) (mean, total Value) {
	f := Fold{Over: a.Over}
	if weights.IsAbsent() || x.Err() != nil {
		mean = Mean(x, f)
		total = core.Scalar(x.Len() / max(mean.Len(), 1))
	} else {
		weights = alignWeights(x, weights, a.Axes)
		if weights.Err() != nil {
			return weights, weights
		}
		dtype := promote.NumPy(promote.NumPyQuotient(x.DType()), weights.DType())
		c := direct.In(fn.Wide(dtype))
		f.DType = c.DType
		total = Sum(weights, f)
		total = require(total, c.Of(op.NotEqual, total, 0), "the weights %v sum to zero, so there is no average", weights)
		mean = direct.As(c.Div(Sum(c.Mul(x, weights), f), total), dtype)
	}
	if mean.Err() != nil {
		return mean, mean
	}
	return mean, core.Cast(core.Broadcast(total, mean.Shape()), mean.DType())
}

// Covariance is NumPy's cov, with its keywords.
type Covariance struct {
	More                  Value // optional further variables
	InColumns             bool  // each column is a variable, and not each row
	Correction            float64
	Frequency, Importance Value // optional weights of the observations
	DType                 core.DType
}

// Of returns the covariances of x's variables.
func (f Covariance) Of(x Value) Value {
	if err := firstError(x, f.More, f.Frequency, f.Importance); err != nil {
		return core.Fail(err)
	}
	variables := f.variables(x, x.Rank() != 1)
	if !f.More.IsAbsent() {
		variables = join(0, variables, f.variables(f.More, f.More.Rank() == 2 && f.More.Size(0) != 1))
	}
	if variables.Err() != nil {
		return variables
	}
	dtype := cmp.Or(f.DType, promote.NumPy(variables.DType(), core.Float64))
	if !isInexact(dtype) {
		return core.Failf(core.ErrDType, "covariances cannot be held in %v; ask for a float dtype", dtype)
	}
	c := direct.In(fn.Wide(dtype))
	variables = direct.As(variables, c.DType)
	weights, freedom := f.weights(variables.Size(1))
	mean, _ := Average{fn.Over{Axes: []int{1}, KeepDims: true}}.Of(variables, weights)
	centred := c.Sub(variables, mean)
	weighted := centred
	if !weights.IsAbsent() {
		weighted = c.Mul(centred, weights)
	}
	products := core.MatMul(centred, core.Transpose(conjugate(weighted), []int{1, 0}), c.DType)
	y := direct.As(c.Mul(products, doubles.Div(1, doubles.Of(op.Maximum, freedom, 0))), dtype)
	if y.Len() == 1 {
		return core.Reshape(y, nil)
	}
	return y
}

// variables returns a matrix with one variable in each row.
func (f Covariance) variables(x Value, mayTranspose bool) Value {
	switch {
	case x.Rank() > 2:
		return core.Failf(core.ErrShape, "%v: variables and observations make at most two axes", x)
	case x.Rank() < 2:
		return core.Reshape(x, []int{1, x.Len()})
	case f.InColumns && mayTranspose:
		return core.Transpose(x, []int{1, 0})
	}
	return x
}

// weights returns the weight of each of n observations, if they have any, and the degrees of freedom.
func (f Covariance) weights(n int) (weights, freedom Value) {
	if f.Frequency.IsAbsent() && f.Importance.IsAbsent() {
		return Value{}, core.Scalar(float64(n) - f.Correction)
	}
	checked := func(name string, w Value) Value {
		switch {
		case w.IsAbsent():
			return core.Full([]int{n}, 1, core.Float64)
		case w.Rank() != 1 || w.Len() != n:
			return core.Failf(core.ErrShape, "%s is %v, and must have one number for each of the %d observations", name, w, n)
		}
		return require(w, not(doubles.Less(w, 0)), "%s cannot be negative", name)
	}
	frequency, importance := checked("fweights", f.Frequency), checked("aweights", f.Importance)
	frequency = require(frequency, doubles.Equal(frequency, doubles.Of(op.Rint, frequency)), "fweights must be whole numbers")
	weights = doubles.Mul(frequency, importance)
	total := Sum(weights, Fold{})
	return weights, doubles.Sub(total, doubles.Mul(f.Correction, doubles.Div(Sum(doubles.Mul(weights, importance), Fold{}), total)))
}

// Correlation turns covariances into NumPy's corrcoef.
func Correlation(cov Value) Value {
	c := like(cov)
	if cov.Rank() < 2 {
		return c.Div(cov, cov)
	}
	n := cov.Size(0)
	spread := direct.In(fn.RealOf(c.DType)).Of(op.Sqrt, pick(cov, core.Iota(n), core.Iota(n)))
	return onParts(func(r ...Value) Value { // Rounding may have passed the bounds.
		return like(r[0]).Of(op.Maximum, like(r[0]).Of(op.Minimum, r[0], 1), -1)
	}, c.Div(c.Div(cov, fn.Along(spread, 0, 2)), spread))
}
