package linalg

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/matrix"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// The operators of mx.np.

type (
	tensorDot struct {
		A []int `mx:"a_axes_summed,required"`
		B []int `mx:"b_axes_summed,required"`
	}
	tensorDotLast struct {
		Axes int `mx:"axes,required" min:"0" max:"64"`
	}
	einsum struct {
		NumArgs    int    `mx:"num_args,required" min:"1" max:"64"`
		Subscripts string `mx:"subscripts"`
	}
	trace struct {
		Offset int  `mx:"offset"`
		Axis1  int  `mx:"axis1"`
		Axis2  *int `mx:"axis2" default:"1"`
	}
	norm struct {
		Ord      *float64 `mx:"ord" default:"2"`
		Axis     []int    `mx:"axis"`
		KeepDims bool     `mx:"keepdims"`
		Flag     *int     `mx:"flag" default:"-1"`
	}
	triangle struct {
		UPLO string `mx:"UPLO" default:"L" of:"L U"`
	}
	pinv struct {
		Hermitian bool `mx:"hermitian"`
	}
	pinvScalar struct {
		Hermitian bool     `mx:"hermitian"`
		RCond     *float64 `mx:"rcond" default:"1e-15"`
	}
	tensorInv struct {
		Ind *int `mx:"ind" default:"2"`
	}
	tensorSolve struct {
		Axes []int `mx:"a_axes"`
	}
)

func init() {
	registerProducts()
	registerSolvers()
	registerEigenvalues()
}

func registerProducts() {
	pair := inputs("a", "b")
	operator.Register(operator.Def[none]{
		Name: "_np_dot", Inputs: pair,
		Lower: func(c *call, _ *none) value { return c.Apply(matrix.Dot{DType: c.In[0].DType()}, c.In...) },
	})
	operator.Register(operator.Def[none]{
		Name: "_npi_matmul", Inputs: pair,
		Lower: func(c *call, _ *none) value { return multiply(c, c.In[0], c.In[1]) },
	})
	operator.Register(operator.Def[tensorDot]{
		Name: "_npi_tensordot", Inputs: pair,
		Lower: func(c *call, a *tensorDot) value {
			return c.Apply(matrix.TensorDot{A: a.A, B: a.B, DType: c.In[0].DType()}, c.In...)
		},
	})
	operator.Register(operator.Def[tensorDotLast]{
		Name: "_npi_tensordot_int_axes", Inputs: pair,
		Lower: func(c *call, a *tensorDotLast) value {
			return c.Apply(matrix.TensorDot{A: fn.Span(-a.Axes, 0), B: fn.Span(0, a.Axes), DType: c.In[0].DType()}, c.In...)
		},
	})
	operator.Register(operator.Def[einsum]{
		Name: "_npi_einsum", Counter: "num_args", Ignored: []string{"optimize"},
		InputsOf: func(a *einsum) []operator.Input { return operator.Data.Numbered("arg", a.NumArgs) },
		Lower: func(c *call, a *einsum) value {
			return c.Apply(matrix.Einsum{Subscripts: a.Subscripts, DType: c.In[0].DType()}, c.In...)
		},
	})
	operator.Register(operator.Def[trace]{
		Name: "_np_trace", Inputs: operator.Unary,
		Lower: func(c *call, a *trace) value {
			return linalg.Trace(c.Builder, c.In[0], fn.Diagonal{Offset: a.Offset, Axis1: a.Axis1, Axis2: *a.Axis2}, c.In[0].DType())
		},
	})
	operator.Register(operator.Def[norm]{
		Name: "_npi_norm", Inputs: operator.Unary, Outputs: numbered[norm](1),
		Lower: func(c *call, a *norm) value {
			return c.As(c.Apply(matrix.Norm{Ord: a.order(), Axes: a.Axis, KeepDims: a.KeepDims}, c.In[0]), c.In[0].DType())
		},
	})
}

// order decodes the flag that MXNet's Python wrapper sets for orders that are not numbers.
func (a *norm) order() *linalg.Ord {
	switch *a.Flag {
	case -2, 1:
		return nil
	case 2:
		return &linalg.Ord{Name: "nuc"}
	}
	return &linalg.Ord{P: *a.Ord}
}

func registerSolvers() {
	operator.Register(operator.Def[none]{Name: "_npi_solve", Inputs: inputs("A", "B"), MixedDTypes: true, Lower: lowerSolve})
	operator.Register(operator.Def[tensorInv]{
		Name: "_npi_tensorinv", Inputs: inputs("a"), MixedDTypes: true,
		Lower: func(c *call, a *tensorInv) value { return c.Apply(matrix.TensorInv{Ind: *a.Ind}, c.In[0]) },
	})
	operator.Register(operator.Def[tensorSolve]{
		Name: "_npi_tensorsolve", Inputs: inputs("a", "b"), MixedDTypes: true,
		Lower: func(c *call, a *tensorSolve) value { return c.Apply(matrix.TensorSolve{Axes: a.Axes}, c.In...) },
	})
	operator.Register(operator.Def[pinv]{
		Name: "_npi_pinv", Inputs: inputs("A", "rcond"), MixedDTypes: true,
		Lower: func(c *call, a *pinv) value {
			return c.NoGradient(c.Apply(matrix.PInv{Hermitian: a.Hermitian}, c.In...))
		},
	})
	operator.Register(operator.Def[pinvScalar]{
		Name: "_npi_pinv_scalar_rcond", Inputs: inputs("A"), MixedDTypes: true,
		Lower: func(c *call, a *pinvScalar) value {
			return c.NoGradient(c.Apply(matrix.PInv{Hermitian: a.Hermitian}, c.In[0], core.Scalar(*a.RCond)))
		},
	})
}

// lowerSolve follows NumPy 1, in which B is a batch of vectors if it has one axis fewer than A.
func lowerSolve(c *call, _ *none) value {
	a, b := c.In[0], c.In[1]
	if b.Rank() != a.Rank()-1 {
		return c.Apply(matrix.Solve{}, a, b)
	}
	return c.Squeeze(c.Apply(matrix.Solve{}, a, c.ExpandDims(b, -1)), []int{-1})
}

// registerEigenvalues adds operators to which MXNet gives no gradient.
func registerEigenvalues() {
	operator.Register(operator.Def[triangle]{
		Name: "_npi_eigvalsh", Inputs: inputs("A"), MixedDTypes: true,
		Lower: func(c *call, a *triangle) value {
			return c.Apply(matrix.EigValsH{Upper: a.UPLO == "U"}, c.NoGradient(c.In[0]))
		},
	})
	operator.Register(operator.Def[triangle]{
		Name: "_npi_eigh", Inputs: inputs("A"), MixedDTypes: true, Outputs: numbered[triangle](2),
		Lower: func(c *call, a *triangle) value {
			return several(c, matrix.Eigh{Upper: a.UPLO == "U"}, c.NoGradient(c.In[0]), func([]value) {})
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_npi_eigvals", Inputs: inputs("A"), MixedDTypes: true,
		Lower: func(c *call, _ *none) value {
			return c.Apply(matrix.RealSpectrum{}, c.Apply(matrix.EigVals{}, c.NoGradient(c.In[0])))
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_npi_eig", Inputs: inputs("A"), MixedDTypes: true, Outputs: numbered[none](2),
		Lower: func(c *call, _ *none) value {
			return several(c, matrix.Eig{}, c.NoGradient(c.In[0]), func(y []value) {
				y[0], y[1] = c.Apply(matrix.RealSpectrum{}, y[0]), c.Apply(matrix.RealSpectrum{}, y[1])
			})
		},
	})
}
