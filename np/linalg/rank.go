package linalg

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/np"
)

// tolerance returns the option name or else rtol, which exclude each other, or else fallback.
func tolerance(options []np.Option, name string, fallback core.Value) core.Value {
	switch {
	case !keyword.Has(options, "rtol"):
		return keyword.Get(options, name, fallback)
	case keyword.Has(options, name):
		return core.Failf(core.ErrArgument, "it takes %s or rtol, not both", name)
	}
	return keyword.Get(options, "rtol", core.Scalar(keyword.Get(options, "rtol", 0.0)))
}

// PInv is numpy.linalg.pinv: the pseudo-inverse, with [WithHermitian] and either [np.WithRCond], 1e-15 by
// default, or [np.WithRTol]. Its gradient is that at a constant rank.
func PInv(a np.Array, options ...np.Option) np.Array {
	return wrap(linalg.PInv(whole(a, options, "rcond", "rtol"), tolerance(options, "rcond", core.Scalar(1e-15))))
}

// MatrixRank is numpy.linalg.matrix_rank: the int64 count of singular values above [np.WithTol] or
// [np.WithRTol], which by default is the longer side times the dtype's epsilon. It takes [WithHermitian].
func MatrixRank(a np.Array, options ...np.Option) np.Array {
	x := whole(a, options, "tol", "rtol")
	return wrap(linalg.MatrixRank(x, tolerance(options, "tol", linalg.DefaultTolerance(x)), !keyword.Has(options, "tol")))
}

// LstSq is numpy.linalg.lstsq: the shortest x that minimises the length of a x - b, for one matrix a
// and a vector or matrix b. It also gives each column's squared residual, a's int32 rank and its
// singular values. [np.WithRCond] is by default the longer side times float64's epsilon.
//
// The residuals are empty unless a is tall and of full rank. Since its values decide that,
// [np.Compile] cannot trace those of a tall matrix.
func LstSq(a, b np.Array, options ...np.Option) (x, residuals, rank, s np.Array) {
	matrix := checked(a, options, "rcond")
	given := keyword.Get(options, "rcond", core.Scalar(linalg.DefaultRCond(matrix)))
	rcond, err := core.ToSlice[float64](core.Reshape(core.Cast(given, core.Float64), []int{1}))
	if err != nil {
		matrix, rcond = core.Fail(err), []float64{0}
	}
	solution, errors, count, values := linalg.LstSq(matrix, face.Value(b), rcond[0])
	return wrap(solution), wrap(errors), wrap(count), wrap(values)
}
