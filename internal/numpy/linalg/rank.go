package linalg

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// epsilon returns the gap between 1 and the next number of a float32 or float64 dtype.
func epsilon(d core.DType) float64 {
	if fn.RealOf(d) == core.Float32 {
		return 0x1p-23
	}
	return 0x1p-52
}

// DefaultTolerance is the share of a's largest singular value that rounding accounts for.
func DefaultTolerance(a Value) Value {
	dtype, _ := resultType(a)
	return core.Scalar(float64(max(a.Size(-2), a.Size(-1))) * epsilon(dtype))
}

// exceeds marks the singular values above a tolerance, which has one element for each matrix or broadcasts.
func exceeds(s, tolerance Value, relative bool) Value {
	if err := core.FirstError(s, tolerance); err != nil {
		return core.Fail(err)
	}
	c, cutoff := fn.Direct.In(core.Float64), asColumn(tolerance)
	if tolerance.DType().IsComplex() {
		return core.Failf(core.ErrDType, "the tolerance is %v, and must be real", tolerance)
	}
	if relative {
		cutoff = c.Mul(cutoff, columns(s, 0, min(1, s.Size(-1))))
	}
	return c.Less(cutoff, s)
}

func count(mask Value) Value {
	return fn.Apply(fn.Reduce{Op: op.Sum, Over: fn.Over{Axes: []int{-1}, DType: core.Int64}}, mask)
}

// MatrixRank counts the singular values above a tolerance, which may be relative to the largest.
func MatrixRank(a, tolerance Value, relative bool) Value {
	if a.Err() == nil && a.Rank() < 2 {
		return core.Cast(core.Cast(count(core.Cast(fn.Direct.Ravel(a), core.Bool)), core.Bool), core.Int64)
	}
	return count(exceeds(SVDVals(core.StopGradient(a)), tolerance, relative))
}

// truncated is an SVD whose small singular values count as zero.
type truncated struct{ u, s, vh, kept Value }

func truncate(a, rcond Value) truncated {
	u, s, vh := SVD(a, false)
	return truncated{u, s, vh, exceeds(s, rcond, true)}
}

// scaledV returns v diag(1/s).
func (t truncated) scaledV() Value {
	return mul(adjoint(t.vh), asRow(reciprocal(calc(t.s, t.s).Where(t.kept, t.s, 0))))
}

// PInv returns the pseudo-inverse. Singular values up to rcond times the largest count as zero.
// The gradient is that at a constant rank, which needs no gaps between the singular values.
func PInv(a, rcond Value) Value {
	if a = matrices(a); a.Err() != nil {
		return a
	}
	t := truncate(core.StopGradient(a), rcond)
	p := product(t.scaledV(), adjoint(t.u))
	p = withGradient(p, a, func(g Value) Value { return pinvGradient(a, p, g) })
	return save(&p)
}

func pinvGradient(a, p, g Value) Value {
	if a.Size(-2) < a.Size(-1) { // That keeps the squares below small.
		return transpose(pinvGradient(transpose(a), transpose(p), transpose(g)))
	}
	pa, ga := adjoint(p), adjoint(g)
	pg := product(p, ga)
	outsideColumns := product(sub(ga, product(a, pg)), product(p, pa))
	outsideRows := sub(pg, product(pg, product(p, a)))
	return add(outsideColumns, product(pa, sub(outsideRows, adjoint(pg))))
}

// LstSq returns the shortest x that minimises the length of a x - b, for one matrix a and a vector or
// matrix b. It also returns the squared residual of each column, which is empty unless a is tall and of
// full rank, that rank, and the singular values. Those up to rcond times the largest count as zero:
// NumPy's default is [DefaultRCond], and a negative one stands for the rounding error.
func LstSq(a, b Value, rcond float64) (x, residuals, rank, s Value) {
	dtype, err := resultType(a, b)
	if err == nil && (a.Rank() != 2 || b.Rank() < 1 || b.Rank() > 2 || b.Size(0) != a.Size(0)) {
		err = core.Errorf(core.ErrShape, "%v and %v: it takes one matrix, and a vector or matrix with as many rows", a, b)
	}
	if err != nil {
		return core.Fail(err), core.Fail(err), core.Fail(err), core.Fail(err)
	}
	if rcond < 0 {
		rcond = 0x1p-53
	}
	shape := append([]int{a.Size(1)}, b.Shape()[1:]...)
	a, b = fn.Direct.As(a, double(dtype)), fn.Direct.As(b, double(dtype))
	if b.Rank() == 1 {
		b = asColumn(b)
	}
	a, b = core.Saved(a), core.Saved(b)
	t := truncate(a, core.Scalar(rcond))
	solution := core.WithGradient(product(t.scaledV(), product(adjoint(t.u), b)), []Value{a, b}, func(g Value) []Value {
		p := PInv(a, core.Scalar(rcond))
		return []Value{pinvGradient(a, p, product(g, adjoint(b))), product(adjoint(p), g)}
	})
	rank, residuals = count(t.kept), core.Full([]int{0}, 0, core.Float64)
	if a.Size(0) > a.Size(1) { // The data decides the shape, so a symbolic rank fails here.
		if ranks, err := core.ToSlice[int](rank); err != nil {
			residuals = core.Fail(err)
		} else if ranks[0] == a.Size(1) {
			residuals = sumOfSquares(sub(product(a, solution), b), fn.Over{Axes: []int{0}})
		}
	}
	if err := solution.Err(); err != nil {
		residuals = solution
	}
	return fn.Direct.As(core.Reshape(solution, shape), dtype), core.Cast(residuals, fn.RealOf(dtype)),
		fn.Direct.As(rank, core.Int32), fn.Direct.As(t.s, fn.RealOf(dtype))
}

// DefaultRCond is NumPy's rcond for [LstSq].
func DefaultRCond(a Value) float64 { return epsilon(core.Float64) * float64(max(a.Size(0), a.Size(1))) }
