package factor

import (
	"math"
	"sync/atomic"

	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A batch is one factorisation of each of many matrices.
type batch[T Scalar] struct {
	kind    op.Factorization
	out, in []strided.Array
	failed  atomic.Bool
}

// Run is kernels.Factorize.
func Run(kind op.Factorization, out, in []strided.Array) bool {
	if in[0].Type == strided.Float64 {
		return (&batch[float64]{kind: kind, out: out, in: in}).share()
	}
	return (&batch[complex128]{kind: kind, out: out, in: in}).share()
}

func (b *batch[T]) share() bool {
	shape := b.in[0].Shape
	side := min(max(shape[1], shape[2]), 256) + 4
	walk.Share(b, shape[0], side*side*side)
	return !b.failed.Load()
}

// Run makes a batch a walk.Job.
func (b *batch[T]) Run(first, end int) {
	w := arenas.Get()
	defer arenas.Put(w)
	for i := first; i < end; i++ {
		if w.release(0); !b.one(w, i) {
			b.failed.Store(true)
		}
	}
}

func (b *batch[T]) one(w *arena, i int) bool {
	a, out := item[T](&b.in[0], i), b.out
	switch b.kind {
	case op.Solve:
		return solve(w, item[T](&out[0], i).set(item[T](&b.in[1], i)), a)
	case op.SolveLower:
		substitute(w, a, item[T](&out[0], i).set(item[T](&b.in[1], i)), lower)
	case op.SolveUpper:
		substitute(w, a, item[T](&out[0], i).set(item[T](&b.in[1], i)), upper)
	case op.Determinant:
		determinant(w, item[T](&out[0], i).data(), a)
	case op.Cholesky:
		const step = 96
		u := adjoint(w, a)
		ok := decomposeCholesky(w, u, step)
		item[T](&out[0], i).setAdjoint(u).zeroAbove()
		return ok
	case op.QR:
		orthogonalise(w, item[T](&out[0], i), item[T](&out[1], i), a)
	case op.Reflectors:
		reflectors(w, item[T](&out[0], i), item[T](&out[1], i).data(), a)
	case op.SVD:
		return singular(w, item[float64](&out[0], i).data(), item[T](&out[1], i), item[T](&out[2], i), a)
	case op.EigenHermitian:
		return eigenHermitian(w, item[float64](&out[0], i).data(), item[T](&out[1], i), a)
	case op.Eigen:
		return eigen(w, item[complex128](&out[0], i).data(), item[complex128](&out[1], i), a)
	}
	return true
}

func pivoted[T Scalar](w *arena, a matrix[T]) (lu matrix[T], pivots []int) {
	lu, pivots = clone(w, a), ints(w, a.rows)
	decomposeLU(w, lu, pivots, 0, a.rows)
	return lu, pivots
}

// solve replaces b by the solution of a x = b, or by NaN if there is none.
func solve[T Scalar](w *arena, b, a matrix[T]) bool {
	lu, pivots := pivoted(w, a)
	for k, pivot := range pivots {
		if *lu.at(k, k) == 0 {
			fillNaN(reals(b.data()))
			return false
		}
		b.swapRows(k, pivot)
	}
	substitute(w, lu, b, unitLower)
	substitute(w, lu, b, upper)
	return true
}

// determinant sets out to the determinant, its sign and the logarithm of its magnitude.
func determinant[T Scalar](w *arena, out []T, a matrix[T]) {
	lu, pivots := pivoted(w, a)
	var sign T = 1
	fraction, exponent := 1.0, 0 // Apart, so that only the result can overflow.
	for k, pivot := range pivots {
		x := *lu.at(k, k)
		size := abs(x)
		if size == 0 {
			out[0], out[1], out[2] = 0, 0, fromReal[T](math.Inf(-1))
			return
		}
		if !isReal[T]() {
			sign *= x / fromReal[T](size)
		}
		if (pivot != k) != (isReal[T]() && re(x) < 0) {
			sign = -sign
		}
		own, power := math.Frexp(size)
		var carry int
		fraction, carry = math.Frexp(fraction * own)
		exponent += power + carry
	}
	size := math.Ldexp(fraction, exponent)
	logarithm := math.Log(size)
	if exponent < -1000 || exponent > 1000 {
		logarithm = math.Log(fraction) + float64(exponent)*math.Ln2
	}
	out[0], out[1], out[2] = sign*fromReal[T](size), sign, fromReal[T](logarithm)
}

// decomposeAdjoint is decomposeLQ of a', which is the QR factorisation of a.
func decomposeAdjoint[T Scalar](w *arena, a matrix[T]) (packed matrix[T], taus []T, betas []float64) {
	k := min(a.rows, a.columns)
	packed, taus, betas = adjoint(w, a), vector[T](w, k), vector[float64](w, k)
	decomposeLQ(w, packed, taus, betas)
	return packed, taus, betas
}

func orthogonalise[T Scalar](w *arena, q, r, a matrix[T]) {
	packed, taus, betas := decomposeAdjoint(w, a)
	qa := temporary[T](w, q.columns, q.rows)
	if !q.isEmpty() {
		formQ(w, qa, packed, taus)
		q.setAdjoint(qa)
	}
	l := packed.block(0, 0, r.columns, r.rows)
	r.setAdjoint(extractL(l, l, betas))
}

// reflectors gives LAPACK's packed QR factorisation, transposed.
func reflectors[T Scalar](w *arena, out matrix[T], outTaus []T, a matrix[T]) {
	packed, taus, betas := decomposeAdjoint(w, a)
	copy(outTaus, taus)
	for i := range packed.rows {
		for j, x := range packed.row(i) {
			*out.at(i, j) = conj(x)
		}
	}
	for i, beta := range betas {
		*out.at(i, i) = fromReal[T](beta)
	}
}
