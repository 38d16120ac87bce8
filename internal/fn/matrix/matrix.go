// Package matrix holds the functions that np's products and np/linalg wrap, as package fn records them.
// Each means what its namesake in internal/numpy/linalg does.
package matrix

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/einsum"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/kernels/op"
)

type value = fn.Value

// Dot is numpy.dot.
type Dot struct{ DType core.DType }

func (f Dot) Expand(in []value) value { return linalg.Dot(in[0], in[1], f.DType) }

// TensorDot is numpy.tensordot, over pairs of axes.
type TensorDot struct {
	A, B  []int
	DType core.DType
}

func (f TensorDot) Expand(in []value) value { return linalg.TensorDot(in[0], in[1], f.A, f.B, f.DType) }

// Einsum is numpy.einsum.
type Einsum struct {
	Subscripts string
	DType      core.DType
}

func (f Einsum) Expand(in []value) value { return einsum.Evaluate(f.Subscripts, in, f.DType) }

// Solve is numpy.linalg.solve.
type Solve struct{}

func (Solve) Expand(in []value) value { return linalg.Solve(in[0], in[1]) }

// SolveTriangular is [Solve] from one triangle of its first input.
type SolveTriangular struct{ Lower bool }

func (f SolveTriangular) Expand(in []value) value {
	return linalg.SolveTriangular(in[0], in[1], f.Lower)
}

// Triangle is numpy.tril or numpy.triu, of square matrices.
type Triangle struct{ Lower bool }

func (f Triangle) Expand(in []value) value { return linalg.Triangle(in[0], f.Lower) }

// Inv is numpy.linalg.inv.
type Inv struct{}

func (Inv) Expand(in []value) value { return linalg.Inv(in[0]) }

// Det is numpy.linalg.det.
type Det struct{}

func (Det) Expand(in []value) value { return linalg.Det(in[0]) }

// Cholesky is numpy.linalg.cholesky.
type Cholesky struct{ Upper bool }

func (f Cholesky) Expand(in []value) value { return linalg.Cholesky(in[0], f.Upper) }

// EigVals is numpy.linalg.eigvals.
type EigVals struct{}

func (EigVals) Expand(in []value) value { return linalg.EigVals(in[0]) }

// RealSpectrum is numpy.real of eigenvalues or eigenvectors. It fails if that would drop anything, and has no gradient.
type RealSpectrum struct{}

func (RealSpectrum) Expand(in []value) value {
	return core.Callback("real spectrum", func(in []value) ([]value, error) {
		z := in[0]
		if core.NonZero(core.Map(op.Imag, z.DType(), z)).Len() > 0 {
			return nil, core.Errorf(core.ErrArgument, "the eigenvalues are complex, and MXNet has no such dtype; use np/linalg")
		}
		return []value{core.Map(op.Real, z.DType(), z)}, nil
	}, []core.Signature{{DType: fn.RealOf(in[0].DType()), Shape: in[0].Shape()}}, in[0])[0]
}

// EigValsH is numpy.linalg.eigvalsh.
type EigValsH struct{ Upper bool }

func (f EigValsH) Expand(in []value) value { return linalg.EigValsH(in[0], f.Upper) }

// PInv is numpy.linalg.pinv, whose second input is rcond.
type PInv struct{ Hermitian bool }

func (f PInv) Expand(in []value) value {
	if f.Hermitian {
		return linalg.PInv(linalg.Hermitian(in[0]), in[1])
	}
	return linalg.PInv(in[0], in[1])
}

// Norm is numpy.linalg.norm. A nil Ord or Axes is None.
type Norm struct {
	Ord      *linalg.Ord
	Axes     []int
	KeepDims bool
}

func (f Norm) Expand(in []value) value { return linalg.Norm(in[0], f.Ord, f.Axes, f.KeepDims) }

// TensorInv is numpy.linalg.tensorinv.
type TensorInv struct{ Ind int }

func (f TensorInv) Expand(in []value) value { return linalg.TensorInv(in[0], f.Ind) }

// TensorSolve is numpy.linalg.tensorsolve.
type TensorSolve struct{ Axes []int }

func (f TensorSolve) Expand(in []value) value { return linalg.TensorSolve(in[0], in[1], f.Axes) }

func all(results ...value) ([]value, error) { return results, core.FirstError(results...) }

// SLogDet is numpy.linalg.slogdet.
type SLogDet struct{}

func (f SLogDet) Expand(in []value) value             { return fn.First(f.ExpandAll(in)) }
func (SLogDet) ExpandAll(in []value) ([]value, error) { return all(linalg.SLogDet(in[0])) }

// QR is numpy.linalg.qr, reduced.
type QR struct{}

func (f QR) Expand(in []value) value             { return fn.First(f.ExpandAll(in)) }
func (QR) ExpandAll(in []value) ([]value, error) { return all(linalg.QR(in[0], false)) }

// SVD is numpy.linalg.svd, without full matrices.
type SVD struct{}

func (f SVD) Expand(in []value) value             { return fn.First(f.ExpandAll(in)) }
func (SVD) ExpandAll(in []value) ([]value, error) { return all(linalg.SVD(in[0], false)) }

// Eigh is numpy.linalg.eigh.
type Eigh struct{ Upper bool }

func (f Eigh) Expand(in []value) value               { return fn.First(f.ExpandAll(in)) }
func (f Eigh) ExpandAll(in []value) ([]value, error) { return all(linalg.Eigh(in[0], f.Upper)) }

// Eig is numpy.linalg.eig.
type Eig struct{}

func (f Eig) Expand(in []value) value             { return fn.First(f.ExpandAll(in)) }
func (Eig) ExpandAll(in []value) ([]value, error) { return all(linalg.Eig(in[0])) }
