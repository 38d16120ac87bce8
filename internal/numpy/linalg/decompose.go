package linalg

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

func notConverged(a Value) error {
	return core.Errorf(core.ErrArgument, "%v: %w; it must hold no NaN or infinity", a, ErrNotConverged)
}

// columns returns a view of some of a's columns.
func columns(a Value, start, stop int) Value { return fn.Part(a, a.Rank()-1, start, stop) }

// narrow returns the first k columns of a unitary q, and a gradient for them that stands for g. The other
// columns count only as a basis of what is left, since any other basis would serve.
func narrow(q, g Value, k int) (first, gradient Value) {
	n := q.Size(-1)
	if n == k {
		return q, g
	}
	first = columns(q, 0, k)
	return first, sub(columns(g, 0, k), product(columns(q, k, n), product(adjoint(columns(g, k, n)), first)))
}

// QR returns q, with orthonormal columns, and the upper triangular r of a = q r. A complete q is square.
func QR(a Value, complete bool) (Value, Value) {
	if a = matrices(a); a.Err() != nil {
		return a, a
	}
	m, n := a.Size(-2), a.Size(-1)
	k, width := min(m, n), min(m, n)
	if complete {
		width = m
	}
	out := factorisation{kind: op.QR, results: []result{{a.DType(), []int{m, width}}, {a.DType(), []int{width, n}}}}.of(a)
	var q, r Value
	top := func(r Value) Value { return fn.Part(r, r.Rank()-2, 0, k) }
	q = withGradient(out[0], a, func(g Value) Value {
		q, g := narrow(q, g, k)
		return qrGradient(a, q, top(r), g, core.Full(top(r).Shape(), 0, a.DType()))
	})
	r = withGradient(out[1], a, func(g Value) Value {
		q := columns(q, 0, k)
		return qrGradient(a, q, top(r), core.Full(q.Shape(), 0, a.DType()), top(g))
	})
	return save(&q), save(&r)
}

// qrGradient takes a wide matrix as a square one, and further columns that q' is applied to.
func qrGradient(a, q, r, gq, gr Value) Value {
	k, n := r.Size(-2), r.Size(-1)
	if n > k {
		rest := columns(gr, k, n)
		gq = add(gq, product(columns(a, k, n), adjoint(rest)))
		return core.Concat([]Value{qrGradient(a, q, columns(r, 0, k), gq, columns(gr, 0, k)), product(q, rest)}, a.Rank()-1)
	}
	sum := add(gq, product(q, hermitian(sub(product(r, adjoint(gr)), product(adjoint(gq), q)))))
	return adjoint(SolveTriangular(r, adjoint(sum), false))
}

// R is the r of [QR], for half the work.
func R(a Value) Value {
	if a = matrices(a); a.Err() != nil {
		return a
	}
	shape := []int{min(a.Size(-2), a.Size(-1)), a.Size(-1)}
	only := factorisation{kind: op.QR, results: []result{{a.DType(), skipped}, {a.DType(), shape}}}.of(a)[1]
	return withGradient(only, a, func(g Value) Value {
		q, r := QR(a, false)
		return qrGradient(a, q, r, core.Full(q.Shape(), 0, a.DType()), g)
	})
}

// Reflectors returns NumPy's raw QR: the transpose of LAPACK's packed form, and its factors.
func Reflectors(a Value) (packed, taus Value) {
	if a = matrices(a); a.Err() != nil {
		return a, a
	}
	m, n := a.Size(-2), a.Size(-1)
	out := factorisation{kind: op.Reflectors, results: []result{{a.DType(), []int{n, m}}, {a.DType(), []int{min(m, n)}}}}.of(a)
	refuse := func(Value) Value {
		return core.Failf(core.ErrUnsupported, "the raw QR of %v has no gradient; use another mode", a)
	}
	return withGradient(out[0], a, refuse), withGradient(out[1], a, refuse)
}

// inverseGaps returns 1/(x[j] - x[i]) at (i, j). Where they are equal it gives 0: any mix of those two
// vectors would serve, so a meaningful result does not depend on the mix.
func inverseGaps(x Value) Value { return reciprocal(sub(asRow(x), asColumn(x))) }

func singularValues(a Value, uShape, vhShape []int) []Value {
	k := min(a.Size(-2), a.Size(-1))
	return factorisation{
		kind: op.SVD, failure: notConverged,
		results: []result{{fn.RealOf(a.DType()), []int{k}}, {a.DType(), uShape}, {a.DType(), vhShape}},
	}.of(a)
}

// SVD returns the factors of a = u diag(s) vh, with s descending. If full, u and vh are square.
func SVD(a Value, full bool) (Value, Value, Value) {
	if a = matrices(a); a.Err() != nil {
		return a, a, a
	}
	m, n := a.Size(-2), a.Size(-1)
	k := min(m, n)
	uShape, vhShape := []int{m, k}, []int{k, n}
	if full {
		uShape[1], vhShape[0] = m, n
	}
	out := singularValues(a, uShape, vhShape)
	var u, s, vh Value
	s = withGradient(out[0], a, func(g Value) Value {
		return product(mul(columns(u, 0, k), asRow(g)), fn.Part(vh, vh.Rank()-2, 0, k))
	})
	u = withGradient(out[1], a, func(g Value) Value { return singularVectorGradient(u, s, adjoint(vh), g) })
	vh = withGradient(out[2], a, func(g Value) Value { return adjoint(singularVectorGradient(adjoint(vh), s, u, adjoint(g))) })
	return save(&u), save(&s), save(&vh)
}

// singularVectorGradient returns the gradient of u diag(s) v', given u's.
func singularVectorGradient(u, s, v, g Value) Value {
	k := s.Size(-1)
	u, g = narrow(u, g, k)
	inner, inverse := product(adjoint(u), g), asRow(reciprocal(s))
	mixing := mul(mul(sub(inner, adjoint(inner)), inverseGaps(mul(s, s))), asRow(s))
	if u.DType().IsComplex() { // The phase is shared between u and v.
		c := calc(u, u)
		mixing = c.Where(below(op.Equal, k), c.Mul(mul(imaginary(inner), inverse), 0.5), mixing)
	}
	left := product(u, mixing)
	if u.Size(-2) > k {
		left = add(left, mul(sub(g, product(u, inner)), inverse))
	}
	return product(left, adjoint(columns(v, 0, k)))
}

// SVDVals is the s of [SVD].
func SVDVals(a Value) Value {
	if a = matrices(a); a.Err() != nil {
		return a
	}
	return withGradient(singularValues(a, skipped, skipped)[0], a, func(g Value) Value {
		u, _, vh := SVD(a, false)
		return product(mul(u, asRow(g)), vh)
	})
}

// Hermitian returns the Hermitian matrices that have a's lower triangles.
func Hermitian(a Value) Value {
	if a = squares(a); a.Err() != nil {
		return a
	}
	return hermitian(a)
}

// fromTriangle returns square matrices whose lower triangle is the one to read.
func fromTriangle(a Value, upper bool) Value {
	if a = squares(a); upper {
		return adjoint(a)
	}
	return a
}

func hermitianEigen(a Value, vectors []int) []Value {
	return factorisation{
		kind: op.EigenHermitian, failure: notConverged,
		results: []result{{fn.RealOf(a.DType()), []int{a.Size(-1)}}, {a.DType(), vectors}},
	}.of(a)
}

// Eigh returns the ascending eigenvalues of Hermitian matrices, and the eigenvectors as columns.
func Eigh(a Value, upper bool) (Value, Value) {
	if a = fromTriangle(a, upper); a.Err() != nil {
		return a, a
	}
	out := hermitianEigen(a, []int{a.Size(-1), a.Size(-1)})
	var w, v Value
	w = withGradient(out[0], a, func(g Value) Value { return toLower(product(mul(v, asRow(g)), adjoint(v))) })
	v = withGradient(out[1], a, func(g Value) Value {
		return toLower(product(v, mul(inverseGaps(w), product(adjoint(v), g)), adjoint(v)))
	})
	return save(&w), save(&v)
}

// EigValsH is the w of [Eigh].
func EigValsH(a Value, upper bool) Value {
	if a = fromTriangle(a, upper); a.Err() != nil {
		return a
	}
	return withGradient(hermitianEigen(a, skipped)[0], a, func(g Value) Value {
		_, v := Eigh(a, false)
		return toLower(product(mul(v, asRow(g)), adjoint(v)))
	})
}

func generalEigen(a Value, vectors []int) []Value {
	dtype := promote.NumPy(a.DType(), core.Complex64)
	return factorisation{kind: op.Eigen, failure: notConverged, results: []result{{dtype, []int{a.Size(-1)}}, {dtype, vectors}}}.of(a)
}

// Eig returns the eigenvalues, in no order, and the eigenvectors as columns of length 1. Both are complex.
func Eig(a Value) (Value, Value) {
	if a = squares(a); a.Err() != nil {
		return a, a
	}
	out := generalEigen(a, []int{a.Size(-1), a.Size(-1)})
	var w, v Value
	w = withGradient(out[0], a, func(g Value) Value { return fromEigenbasis(v, diagonalMatrix(g)) })
	v = withGradient(out[1], a, func(g Value) Value {
		along := fn.Direct.Sum(mul(conj(v), g), -2)
		across := sub(g, mul(v, sub(along, imaginary(along)))) // The lengths are fixed.
		return fromEigenbasis(v, mul(product(adjoint(v), across), conj(inverseGaps(w))))
	})
	return save(&w), save(&v)
}

func fromEigenbasis(v, g Value) Value {
	return solve(factorisation{kind: op.Solve}, adjoint(v), product(g, adjoint(v)))
}

// EigVals is the w of [Eig].
func EigVals(a Value) Value {
	if a = squares(a); a.Err() != nil {
		return a
	}
	return withGradient(generalEigen(a, skipped)[0], a, func(g Value) Value {
		_, v := Eig(a)
		return fromEigenbasis(v, diagonalMatrix(g))
	})
}
