package stats

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Poly is NumPy's poly, of roots or of a square matrix.
func Poly(x Value) Value {
	if x.Rank() == 2 && x.Len() > 0 {
		return fromRoots(linalg.EigVals(x))
	}
	return fromRoots(atLeast1D(x))
}

// Roots is NumPy's roots: the eigenvalues of the companion matrix, which are real if they all can be.
func Roots(p Value) Value {
	p = atLeast1D(p)
	terms, err := elements.As[int](core.NonZero(p))
	if err = cmp.Or(checkVector("p", p), err); err != nil {
		return core.Fail(err)
	}
	if len(terms) == 0 {
		return core.Copy(core.Full([]int{0}, 0, core.Float64))
	}
	first, last := terms[0], terms[len(terms)-1]
	degree, c := last-first, direct.In(promote.NumPyQuotient(p.DType()))
	roots := core.Full([]int{0}, 0, core.Float64)
	if degree > 0 {
		top := c.Div(c.Of(op.Negative, run(p, 0, first+1, degree)), item(p, first))
		shift := direct.As(ints.Equal(fn.Along(core.Iota(degree-1), 0, 2), core.Iota(degree)), c.DType)
		roots = linalg.EigVals(join(0, direct.AtLeast(top, 2), shift))
		if z := like(roots); !c.DType.IsComplex() && holds(doubles.Equal(z.Of(op.Imag, roots), 0)) {
			roots = z.Of(op.Real, roots)
		}
	}
	return join(0, roots, core.Full([]int{p.Len() - 1 - last}, 0, cmp.Or(roots.DType(), core.Float64)))
}

// Fit is the results of NumPy's polyfit.
type Fit struct {
	Coefficients, Residuals, Rank, SingularValues, RCond Value

	design, scale Value // the powers of x, and the lengths that their columns were divided by
}

// PolyFit fits polynomials to the columns of y by least squares. The weights and rcond are optional.
func PolyFit(x, y Value, degree int, weights, rcond Value) (f Fit, err error) {
	if err := cmp.Or(checkVector("x", x), firstError(y, weights, rcond), checkOrder(degree)); err != nil {
		return f, err
	}
	n := x.Len()
	if n == 0 || y.Rank() > 2 || y.Size(0) != n || !weights.IsAbsent() && (weights.Rank() != 1 || weights.Len() != n) {
		return f, core.Errorf(core.ErrShape, "x is %v and y is %v; there must be points, each with a row of y and any weight", x, y)
	}
	c := direct.In(promote.NumPyQuotient(x.DType()))
	design, y := arrange.Vander(x, degree+1, c.DType), direct.As(y, promote.NumPyQuotient(y.DType()))
	design = direct.Flip(design, []int{1})
	if !weights.IsAbsent() {
		design, y = c.Mul(design, fn.Along(weights, 0, 2)), like(y).Mul(y, fn.Along(weights, 0, y.Rank()))
	}
	// Columns of one length make the problem better conditioned.
	f.scale = c.Of(op.Sqrt, Sum(c.Of(op.Square, design), Fold{Over: fn.Over{Axes: []int{0}}}))
	f.scale = c.Where(c.Equal(f.scale, 0), 1, f.scale)
	f.design = c.Div(design, f.scale)
	precision := direct.In(fn.RealOf(c.DType))
	f.RCond = cmp.Or(rcond, precision.Mul(n, precision.Sub(precision.Of(op.NextAfter, 1, 2), 1)))
	cutoff, err := number[float64](f.RCond)
	if err != nil {
		return f, err
	}
	f.Coefficients, f.Residuals, f.Rank, f.SingularValues = linalg.LstSq(f.design, y, cutoff)
	f.Coefficients = like(f.Coefficients).Div(f.Coefficients, fn.Along(f.scale, 0, y.Rank()))
	return f, f.Coefficients.Err()
}

// Covariance returns that of the coefficients, for errors of variance 1 or as the residuals estimate it.
func (f Fit) Covariance(scaled bool) Value {
	c, freedom := like(f.design), f.design.Size(0)-f.design.Size(1)
	y := linalg.Inv(core.MatMul(core.Transpose(f.design, []int{1, 0}), f.design, c.DType))
	y = c.Div(y, c.Mul(fn.Along(f.scale, 0, 2), f.scale))
	if f.Coefficients.Rank() == 2 {
		y = direct.ExpandDims(y, 2)
	}
	switch {
	case !scaled || y.Err() != nil:
		return y
	case freedom <= 0:
		return core.Failf(core.ErrArgument, "%d points leave no residual to scale the covariance of %d coefficients by", f.design.Size(0), f.design.Size(1))
	}
	return mixed(y, f.Residuals).Mul(y, like(f.Residuals).Div(f.Residuals, freedom))
}
