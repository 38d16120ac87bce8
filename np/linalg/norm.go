package linalg

import (
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/np"
)

// WithOrd is ord=: the order of a norm. For vectors it is any number. For matrices it is "fro", "nuc",
// or 1, 2 or infinity with either sign.
func WithOrd[T int | float64 | string](ord T) np.Option { return keyword.Value("ord", ordOf(ord)) }

// WithP is p=, which is what [Cond] calls [WithOrd].
func WithP[T int | float64 | string](p T) np.Option { return WithOrd(p) }

func ordOf(ord any) *linalg.Ord {
	switch v := ord.(type) {
	case int:
		return &linalg.Ord{P: float64(v)}
	case float64:
		return &linalg.Ord{P: v}
	case string:
		if v != "" {
			return &linalg.Ord{Name: v}
		}
	}
	return &linalg.Ord{Name: "(empty)"}
}

// Norm is numpy.linalg.norm: a [VectorNorm] along one [np.Axis], or a [MatrixNorm] along two, with
// [WithOrd] and [np.KeepDims]. Without an order or axes it is the Euclidean norm of all the elements.
// Norms are real, and their gradient at zero is zero.
func Norm(x np.Array, options ...np.Option) np.Array {
	ord, axes := keyword.Get[*linalg.Ord](options, "ord", nil), keyword.GetInts(options, "axis")
	return wrap(linalg.Norm(checked(x, options, "ord", "axis", "keepdims"), ord, axes, keyword.Has(options, "keepdims")))
}

// VectorNorm is numpy.linalg.vector_norm, of the elements along any [np.Axis], or all. It takes
// [WithOrd], 2 by default, and [np.KeepDims].
func VectorNorm(x np.Array, options ...np.Option) np.Array {
	ord, axes := keyword.Get(options, "ord", &linalg.Euclidean), keyword.GetInts(options, "axis")
	return wrap(linalg.VectorNorm(checked(x, options, "ord", "axis", "keepdims"), *ord, axes, keyword.Has(options, "keepdims")))
}

// MatrixNorm is numpy.linalg.matrix_norm, with [WithOrd], "fro" by default, and [np.KeepDims].
func MatrixNorm(x np.Array, options ...np.Option) np.Array {
	ord := keyword.Get(options, "ord", &linalg.Frobenius)
	return wrap(linalg.MatrixNorm(checked(x, options, "ord", "keepdims"), *ord, -2, -1, keyword.Has(options, "keepdims")))
}

// Cond is numpy.linalg.cond: the norm [WithP], 2 by default, times that of the inverse. It is
// infinite for a singular matrix.
func Cond(x np.Array, options ...np.Option) np.Array {
	return wrap(linalg.Cond(checked(x, options, "ord"), *keyword.Get(options, "ord", &linalg.Euclidean)))
}
