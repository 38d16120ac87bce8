package linalg

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/linalg"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/np"
)

// WithRCond is rcond=: singular values up to this share of the largest count as zero. An array gives
// one for each matrix.
func WithRCond[T np.Operand](share T) np.Option { return keyword.Value("rcond", valueOf(share)) }

// WithRTol is rtol=, the array API standard's name for [WithRCond]. [np.WithRTol] serves too.
func WithRTol[T np.Operand](share T) np.Option { return keyword.Value("rtol", valueOf(share)) }

// WithTol is tol=: singular values up to this count as zero. An array gives one for each matrix.
func WithTol[T np.Operand](tolerance T) np.Option { return keyword.Value("tol", valueOf(tolerance)) }

func valueOf[T np.Operand](x T) core.Value {
	if a, ok := any(x).(np.Array); ok {
		return face.Value(a)
	}
	return promote.Number(x).Value()
}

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

// PInv is numpy.linalg.pinv: the pseudo-inverse, with [WithHermitian] and either [WithRCond], 1e-15 by
// default, or [WithRTol]. Its gradient is that at a constant rank.
func PInv(a np.Array, options ...np.Option) np.Array {
	return wrap(linalg.PInv(whole(a, options, "rcond", "rtol"), tolerance(options, "rcond", core.Scalar(1e-15))))
}

// MatrixRank is numpy.linalg.matrix_rank: the int64 count of singular values above [WithTol] or
// [WithRTol], which by default is the longer side times the dtype's epsilon. It takes [WithHermitian].
func MatrixRank(a np.Array, options ...np.Option) np.Array {
	x := whole(a, options, "tol", "rtol")
	return wrap(linalg.MatrixRank(x, tolerance(options, "tol", linalg.DefaultTolerance(x)), !keyword.Has(options, "tol")))
}

// LstSq is numpy.linalg.lstsq: the shortest x that minimises the length of a x - b, for one matrix a
// and a vector or matrix b. It also gives each column's squared residual, a's int32 rank and its
// singular values. [WithRCond] is by default the longer side times float64's epsilon.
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
