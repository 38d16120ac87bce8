package linalg

import (
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/np"
)

// WithUpper is upper= of [Cholesky].
func WithUpper(upper bool) np.Option { return keyword.Value("upper", upper) }

// Cholesky is numpy.linalg.cholesky: the lower triangular L whose product with its conjugate transpose
// is a, or [ErrNotPositiveDefinite]. It reads a's lower triangle. [WithUpper] reads and gives the upper.
func Cholesky(a np.Array, options ...np.Option) np.Array {
	return wrap(linalg.Cholesky(checked(a, options, "upper"), keyword.Get(options, "upper", false)))
}

// QR is numpy.linalg.qr: q with orthonormal columns and an upper triangular r, whose product is a.
// [np.WithMode] is "reduced" by default, "complete" for a square q, "r" to leave q out, or "raw" for
// LAPACK's reflectors and their factors, which have no gradient.
func QR(a np.Array, options ...np.Option) (q, r np.Array) {
	x := checked(a, options, "mode")
	first, second := x, x
	switch mode := keyword.Get(options, "mode", "reduced"); {
	case x.Err() != nil:
	case mode == "reduced" || mode == "complete":
		first, second = linalg.QR(x, mode == "complete")
	case mode == "raw":
		first, second = linalg.Reflectors(x)
	case mode == "r":
		second = linalg.R(x)
		first = leftOut(second)
	default:
		first = core.Failf(core.ErrArgument, `mode is %q, and must be "reduced", "complete", "r" or "raw"`, mode)
		second = first
	}
	return wrap(first), wrap(second)
}

// leftOut is a result that was not asked for: absent, unless the one that was has failed.
func leftOut(wanted core.Value) core.Value {
	if wanted.Err() != nil {
		return wanted
	}
	return core.Value{}
}

// WithFullMatrices is full_matrices= of [SVD].
func WithFullMatrices(full bool) np.Option { return keyword.Value("full_matrices", full) }

// WithComputeUV is compute_uv= of [SVD].
func WithComputeUV(compute bool) np.Option { return keyword.Value("compute_uv", compute) }

// WithHermitian is hermitian=: the matrices are Hermitian, and only their lower triangles are read.
func WithHermitian(hermitian bool) np.Option { return keyword.Value("hermitian", hermitian) }

// whole is [checked] for functions that also take [WithHermitian].
func whole(a np.Array, options []np.Option, allowed ...string) core.Value {
	x := checked(a, options, append(allowed, "hermitian")...)
	if keyword.Get(options, "hermitian", false) && x.Rank() >= 2 {
		return linalg.Hermitian(x)
	}
	return x
}

// SVD is numpy.linalg.svd: a is u diag(s) vh, with s real and descending. U and vh are square unless
// [WithFullMatrices] is false, and left out if [WithComputeUV] is. It takes [WithHermitian].
// A NaN in a gives [ErrNotConverged].
func SVD(a np.Array, options ...np.Option) (u, s, vh np.Array) {
	x := whole(a, options, "full_matrices", "compute_uv")
	if !keyword.Get(options, "compute_uv", true) {
		values := linalg.SVDVals(x)
		return wrap(leftOut(values)), wrap(values), wrap(leftOut(values))
	}
	left, values, right := linalg.SVD(x, keyword.Get(options, "full_matrices", true))
	return wrap(left), wrap(values), wrap(right)
}

// SVDVals is numpy.linalg.svdvals: the s of [SVD].
func SVDVals(x np.Array) np.Array { return wrap(linalg.SVDVals(face.Value(x))) }

// WithUPLO is UPLO=: the triangle to read, "L" by default or "U".
func WithUPLO(triangle string) np.Option { return keyword.Value("UPLO", triangle) }

func triangle(a np.Array, options []np.Option) (x core.Value, upper bool) {
	x, name := checked(a, options, "UPLO"), strings.ToUpper(keyword.Get(options, "UPLO", "L"))
	if x.Err() == nil && name != "L" && name != "U" {
		x = core.Failf(core.ErrArgument, `UPLO is %q, and must be "L" or "U"`, name)
	}
	return x, name == "U"
}

// Eigh is numpy.linalg.eigh: the real, ascending eigenvalues of Hermitian matrices, and orthonormal
// eigenvectors as columns. It reads the triangle [WithUPLO], and gives NaN unless that is finite.
func Eigh(a np.Array, options ...np.Option) (values, vectors np.Array) {
	w, v := linalg.Eigh(triangle(a, options))
	return wrap(w), wrap(v)
}

// EigValsH is numpy.linalg.eigvalsh: the values of [Eigh].
func EigValsH(a np.Array, options ...np.Option) np.Array {
	return wrap(linalg.EigValsH(triangle(a, options)))
}

// Eig is numpy.linalg.eig: the eigenvalues, in no order, and eigenvectors of length 1 as columns.
// Both are always complex, as in NumPy 2.5. A NaN or an infinity in a gives [ErrNotConverged].
func Eig(a np.Array) (values, vectors np.Array) {
	w, v := linalg.Eig(face.Value(a))
	return wrap(w), wrap(v)
}

// EigVals is numpy.linalg.eigvals: the values of [Eig].
func EigVals(a np.Array) np.Array { return wrap(linalg.EigVals(face.Value(a))) }
