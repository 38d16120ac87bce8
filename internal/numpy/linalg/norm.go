package linalg

import (
	"fmt"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Ord is the order of a norm: a name if it has one, and otherwise P.
type Ord struct {
	Name string // "fro" or "nuc"
	P    float64
}

// The orders that are defaults.
var (
	Euclidean = Ord{P: 2}
	Frobenius = Ord{Name: "fro"}
)

func (o Ord) String() string {
	if o.Name != "" {
		return fmt.Sprintf("%q", o.Name)
	}
	return fmt.Sprint(o.P)
}

func reduce(r op.Reduction, x Value, over fn.Over) Value {
	return fn.Apply(fn.Reduce{Op: r, Over: over}, x)
}

func magnitude(x Value) Value { return core.Map(op.Abs, fn.Wide(promote.NumPyQuotient(x.DType())), x) }

// largest is the maximum of magnitudes, which is 0 if there are none.
func largest(x Value, over fn.Over) Value {
	if x.Len() == 0 {
		return reduce(op.Sum, x, over)
	}
	return reduce(op.Max, x, over)
}

func sumOfSquares(x Value, over fn.Over) Value {
	dtype := fn.Wide(promote.NumPyQuotient(x.DType()))
	if dtype == x.DType() && dtype.IsFloat() && over.Axes == nil && !over.KeepDims && x.IsRowMajor() && !x.IsRecorded() {
		flat := core.Reshape(x, []int{x.Len()}) // An inner product needs no temporary.
		return fn.Consumed(flat, fn.Apply(fn.MatMul{DType: dtype}, flat, flat))
	}
	var squares Value
	if dtype.IsComplex() {
		squares = core.Map(op.Real, dtype, mul(x, conj(x)))
	} else {
		squares = core.Map(op.Square, dtype, x)
	}
	return fn.Consumed(squares, reduce(op.Sum, squares, over))
}

// root returns sum to the power 1/p, with a gradient of 0 at 0.
func root(sum Value, p float64) Value {
	c := calc(sum, sum)
	raise := func(x Value) Value {
		if p == 2 {
			return c.Of(op.Sqrt, x)
		}
		return c.Of(op.Power, x, 1/p)
	}
	if !sum.IsRecorded() || p < 0 {
		return raise(sum)
	}
	return c.Where(isZero(sum), 0, raise(c.Where(isZero(sum), 1, sum)))
}

// normType is the dtype of x's norms.
func normType(x Value) core.DType {
	return fn.RealOf(promote.NumPyQuotient(x.DType()))
}

// VectorNorm is the norm of the elements along any axes, or all of them if axes is nil.
func VectorNorm(x Value, ord Ord, axes []int, keepDims bool) Value {
	over := fn.Over{Axes: axes, KeepDims: keepDims}
	var y Value
	switch p := ord.P; {
	case x.Err() != nil:
		return core.Fail(x.Err())
	case ord.Name != "":
		return core.Failf(core.ErrArgument, "%v: the order %v is for matrices, and a vector's is a number", x, ord)
	case p == 2:
		y = root(sumOfSquares(x, over), 2)
	case p == 1:
		y = reduce(op.Sum, magnitude(x), over)
	case p == 0:
		over.DType = core.Int64
		y = reduce(op.Sum, core.Cast(x, core.Bool), over)
	case math.IsInf(p, 1):
		y = largest(magnitude(x), over)
	case math.IsInf(p, -1):
		y = reduce(op.Min, magnitude(x), over)
	default:
		size := magnitude(x)
		y = root(reduce(op.Sum, calc(size, size).Of(op.Power, size, p), over), p)
	}
	return fn.Direct.As(y, normType(x))
}

// MatrixNorm is the norm of the matrices whose rows and columns run along two axes.
func MatrixNorm(x Value, ord Ord, rowAxis, columnAxis int, keepDims bool) Value {
	if x.Err() == nil && x.Rank() < 2 {
		return core.Failf(core.ErrShape, "%v is no matrix: it needs at least two axes", x)
	}
	axes, err := fn.Axes(x, []int{rowAxis, columnAxis})
	if err != nil {
		return core.Fail(err)
	}
	a, last := core.Transpose(x, append(fn.OtherAxes(x.Rank(), axes...), axes...)), fn.Over{Axes: []int{-1}}
	extreme := func(sizes Value) Value {
		if ord.P < 0 {
			return reduce(op.Min, sizes, last)
		}
		return largest(sizes, last)
	}
	var y Value
	switch p := math.Abs(ord.P); {
	case ord.Name == "fro" || ord.Name == "f":
		return VectorNorm(x, Euclidean, axes, keepDims)
	case ord.Name == "nuc":
		y = reduce(op.Sum, SVDVals(a), last)
	case p == 2:
		y = extreme(SVDVals(a))
	case p == 1:
		y = extreme(reduce(op.Sum, magnitude(a), fn.Over{Axes: []int{-2}}))
	case math.IsInf(p, 1):
		y = extreme(reduce(op.Sum, magnitude(a), last))
	default:
		return core.Failf(core.ErrArgument, `%v: a matrix has no norm of order %v; use "fro", "nuc", or 1, 2 or infinity with either sign`, x, ord)
	}
	if keepDims {
		y = fn.Direct.ExpandDims(y, axes...)
	}
	return fn.Direct.As(y, normType(x))
}

// Norm is a [VectorNorm] over one axis or a [MatrixNorm] over two, where nil means all of x's.
// Without an order it is Euclidean, and all axes may be any number of them.
func Norm(x Value, ord *Ord, axes []int, keepDims bool) Value {
	if err := x.Err(); err != nil {
		return core.Fail(err)
	}
	if ord == nil && (axes == nil || len(axes) == 1 || len(axes) == 2) {
		return VectorNorm(x, Euclidean, axes, keepDims)
	}
	axes, err := fn.Axes(x, axes)
	switch {
	case err != nil:
		return core.Fail(err)
	case len(axes) == 1:
		return VectorNorm(x, *ord, axes, keepDims)
	case len(axes) == 2:
		return MatrixNorm(x, *ord, axes[0], axes[1], keepDims)
	}
	return core.Failf(core.ErrShape, "%v: a norm takes one axis or two, not %d; a vector norm takes any number", x, len(axes))
}

// Cond is the norm of a times that of its inverse. It is infinite for a singular matrix, and NaN if a holds one.
func Cond(a Value, ord Ord) Value {
	if a = matrices(a); a.Err() != nil {
		return a
	}
	if a.Size(-1) == 0 || a.Size(-2) == 0 {
		return core.Failf(core.ErrShape, "%v: an empty matrix has no condition number", a)
	}
	// The SVD refuses what is not finite, so such matrices give way to zeros.
	norms := func(a Value, f func(Value) Value) Value {
		size := VectorNorm(core.StopGradient(a), Ord{P: math.Inf(1)}, []int{-2, -1}, false)
		c := calc(size, size)
		finite := c.Less(size, math.Inf(1))
		return c.Where(finite, f(calc(a, a).Where(perMatrix(finite), a, 0)), size)
	}
	norm := func(a Value) Value { return MatrixNorm(a, ord, -2, -1, false) }
	var ratio Value
	switch {
	case math.Abs(ord.P) == 2:
		ratio = norms(a, func(a Value) Value {
			s := SVDVals(a)
			high, low := columns(s, 0, 1), columns(s, s.Size(-1)-1, s.Size(-1))
			if ord.P < 0 {
				high, low = low, high
			}
			return fn.Direct.Squeeze(calc(s, s).Div(high, low), []int{-1})
		})
	case ord.Name == "nuc":
		ratio = mul(norms(a, norm), norms(invert(a, nil), norm))
	default:
		ratio = mul(norm(a), norm(invert(a, nil)))
	}
	c := calc(ratio, ratio)
	hasNaN := reduce(op.Max, core.Map(op.IsNaN, a.DType(), a), fn.Over{Axes: []int{-2, -1}})
	return c.Where(c.Of(op.IsNaN, ratio), c.Where(hasNaN, math.NaN(), math.Inf(1)), ratio)
}
