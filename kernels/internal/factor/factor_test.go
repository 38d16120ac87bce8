package factor

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/kernels/internal/isa"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

func fresh[T Scalar](rows, columns int) matrix[T] {
	return over(make([]T, rows*columns), rows, columns)
}

func (m matrix[T]) array() strided.Array {
	kind := map[bool]strided.Type{true: strided.Float64, false: strided.Complex128}[isReal[T]()]
	return strided.Array{Layout: strided.RowMajor(kind, []int{1, m.rows, m.columns}), Data: strided.Bytes(m.data())}
}

type anyMatrix interface{ array() strided.Array }

func run(t *testing.T, kind op.Factorization, inputs int, matrices ...anyMatrix) {
	t.Helper()
	var arrays []strided.Array
	for _, m := range matrices {
		arrays = append(arrays, m.array())
	}
	if !Run(kind, arrays[inputs:], arrays[:inputs]) {
		t.Fatalf("factorisation %d failed", kind)
	}
}

func times[T Scalar](a, b matrix[T]) matrix[T] {
	c := fresh[T](a.rows, b.columns)
	for i := range a.rows {
		for k, x := range a.row(i) {
			for j, y := range b.row(k) {
				*c.at(i, j) += x * y
			}
		}
	}
	return c
}

func prime[T Scalar](a matrix[T]) matrix[T] { return fresh[T](a.columns, a.rows).setAdjoint(a) }

func diagonal[T Scalar](values []float64, rows, columns int) matrix[T] {
	d := fresh[T](rows, columns)
	for i, v := range values {
		*d.at(i, i) = fromReal[T](v)
	}
	return d
}

// near compares to within rounding at the given scale.
func near[T Scalar](t *testing.T, what string, got, want matrix[T], size float64) {
	t.Helper()
	for i, x := range got.data() {
		if limit := 40 * epsilon * float64(max(got.rows, got.columns, 4)) * size; !(abs(x-want.data()[i]) <= limit) {
			t.Fatalf("%s: element %d is %v, want %v to within %g", what, i, x, want.data()[i], limit)
		}
	}
}

func orthonormal[T Scalar](t *testing.T, what string, q matrix[T]) {
	t.Helper()
	near(t, what, times(prime(q), q), fresh[T](q.columns, q.columns).identity(), float64(q.rows)/float64(q.columns))
}

// kinds are the matrices that trouble iterations, as functions of a position and a random number.
var kinds = map[string]func(i, j, n int, x complex128) complex128{
	"random":   func(_, _, _ int, x complex128) complex128 { return x },
	"huge":     func(_, _, _ int, x complex128) complex128 { return x * 1e200 },
	"tiny":     func(_, _, _ int, x complex128) complex128 { return x * 1e-200 },
	"zero":     func(_, _, _ int, _ complex128) complex128 { return 0 },
	"ones":     func(_, _, _ int, _ complex128) complex128 { return 1 },
	"rank two": func(i, j, _ int, _ complex128) complex128 { return complex(float64(i+j), float64(i-j)) },
	"hilbert":  func(i, j, _ int, _ complex128) complex128 { return complex(1/float64(i+j+1), 0) },
	"falling":  func(i, j, _ int, x complex128) complex128 { return x * complex(math.Pow(0.01, float64(i+j)), 0) },
	"rising":   func(i, j, n int, x complex128) complex128 { return x * complex(math.Pow(0.1, float64(2*n-i-j)), 0) },
	"cycle":    func(i, j, n int, _ complex128) complex128 { return when(j == (i+1)%n, 1) },
	"jordan":   func(i, j, _ int, _ complex128) complex128 { return when(i == j || i == j+1, 1) },
	"sparse":   func(_, _, _ int, x complex128) complex128 { return when(real(x) > 1.5, 1) },
}

func when(condition bool, x complex128) complex128 {
	if condition {
		return x
	}
	return 0
}

func sample[T Scalar](kind string, rows, columns int) (m matrix[T], largest float64) {
	m, random := fresh[T](rows, columns), rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	for i := range m.data() {
		z := kinds[kind](i/columns, i%columns, max(rows, columns), complex(random.NormFloat64(), random.NormFloat64()))
		copy(reals(m.data()[i:i+1]), []float64{real(z), imag(z)})
		largest = max(largest, abs(m.data()[i]))
	}
	return m, largest
}

func checkOrthogonal[T Scalar](t *testing.T, a matrix[T], size float64) {
	m, n := a.rows, a.columns
	k := min(m, n)
	for _, width := range [][2]int{{k, k}, {m, n}} {
		q, r := fresh[T](m, width[0]), fresh[T](width[0], n)
		run(t, op.QR, 1, a, q, r)
		orthonormal(t, "q", q)
		near(t, "q r", times(q, r), a, size*float64(m)/float64(k))
		near(t, "r", prime(r).zeroAbove(), prime(r), 0)

		s, u, va, only := fresh[float64](1, k), fresh[T](m, width[0]), fresh[T](width[1], n), fresh[float64](1, k)
		run(t, op.SVD, 1, a, s, u, va)
		run(t, op.SVD, 1, a, only, fresh[T](0, 0), fresh[T](0, 0))
		orthonormal(t, "u", u)
		orthonormal(t, "v", prime(va))
		near(t, "u s vh", times(times(u, diagonal[T](s.data(), width[0], width[1])), va), a, s.data()[0])
		near(t, "singular values alone", only, s, 0)
		if slices.Reverse(s.data()); s.data()[0] < 0 || !slices.IsSorted(s.data()) {
			t.Fatalf("singular values: %v", s.data())
		}
	}
}

func checkEigen[T Scalar](t *testing.T, a matrix[T], size float64) {
	n := a.rows
	values, vectors, only := fresh[complex128](1, n), fresh[complex128](n, n), fresh[complex128](1, n)
	run(t, op.Eigen, 1, a, values, vectors)
	run(t, op.Eigen, 1, a, only, fresh[complex128](0, 0))
	near(t, "eigenvalues alone", only, values, 0)
	stretched := fresh[complex128](n, n).set(vectors)
	for i := range stretched.data() {
		stretched.data()[i] *= values.data()[i%n]
	}
	near(t, "a v", times(widen(new(arena), a), vectors), stretched, size*float64(n))
	for i := range n {
		if length := norm(prime(vectors).row(i)); math.Abs(length-1) > 1e-14 {
			t.Fatalf("eigenvector %d has length %v", i, length)
		}
		if isReal[T]() && !slices.Contains(values.data(), cmplx.Conj(values.data()[i])) {
			t.Fatalf("eigenvalue %v has no conjugate", values.data()[i])
		}
	}

	whole, w, v := prime(a), fresh[float64](1, n), fresh[T](n, n)
	for i := range n {
		copy(whole.row(i)[:i], a.row(i))
		*whole.at(i, i) = fromReal[T](re(*a.at(i, i)))
	}
	run(t, op.EigenHermitian, 1, a, w, v)
	orthonormal(t, "eigenvectors", v)
	near(t, "v w v'", times(times(v, diagonal[T](w.data(), n, n)), prime(v)), whole, max(-w.data()[0], w.data()[n-1]))
	if !slices.IsSorted(w.data()) {
		t.Fatalf("eigenvalues: %v", w.data())
	}
}

func checkSolve[T Scalar](t *testing.T, n int) {
	a, _ := sample[T]("random", n, n)
	positive, l := times(a, prime(a)), fresh[T](n, n)
	run(t, op.Cholesky, 1, positive, l)
	near(t, "l l'", times(l, prime(l)), positive, float64(n))
	for _, columns := range []int{1, 3, 21} {
		b, _ := sample[T]("random", n, columns)
		for kind, m := range map[op.Factorization]matrix[T]{op.Solve: a, op.SolveLower: l, op.SolveUpper: prime(l)} {
			x := fresh[T](n, columns)
			run(t, kind, 2, m, b, x)
			near(t, "a x", times(m, x), b, norm(x.data()))
		}
	}
	det, product := fresh[T](1, 3), 0.0
	run(t, op.Determinant, 1, a, det)
	for i := range n {
		product += math.Log(re(*l.at(i, i)))
	}
	if math.Abs(re(det.data()[2])-product) > 1e-7 {
		t.Fatalf("log |det| is %v, and %v by Cholesky", det.data()[2], product)
	}
}

func checkAll[T Scalar](t *testing.T, kind string, shapes [][2]int) {
	for _, shape := range shapes {
		t.Run(fmt.Sprintf("%T/%s/%v", *new(T), kind, shape), func(t *testing.T) {
			a, size := sample[T](kind, shape[0], shape[1])
			checkOrthogonal(t, a, size)
			if a.rows == a.columns {
				checkEigen(t, a, size)
			}
			if a.rows == a.columns && kind == "random" {
				checkSolve[T](t, a.rows)
			}
		})
	}
}

func TestTroublesomeMatrices(t *testing.T) {
	shapes := [][2]int{{1, 1}, {1, 4}, {4, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 3}, {6, 9}, {9, 9}, {17, 17}, {40, 18}, {35, 35}}
	for kind := range kinds {
		checkAll[float64](t, kind, shapes)
		checkAll[complex128](t, kind, shapes)
	}
}

func TestBlockedSizesAtEachLevel(t *testing.T) {
	isa.Each(func(isa.Level) { checkAll[float64](t, "random", [][2]int{{101, 101}, {37, 130}, {70, 53}}) })
	checkAll[complex128](t, "random", [][2]int{{99, 99}, {130, 37}, {53, 70}})
}

func TestNonFiniteInputEnds(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		a, _ := sample[float64]("random", 20, 20)
		*a.at(7, 3) = bad
		values, m := fresh[float64](1, 20), fresh[float64](20, 20)
		in, out := []strided.Array{a.array()}, []strided.Array{values.array(), m.array(), m.array()}
		if Run(op.SVD, out, in) == math.IsNaN(bad) || !Run(op.EigenHermitian, out, in) || !math.IsNaN(values.data()[0]) {
			t.Errorf("%v: the SVD refuses only NaN, and eigh gives NaN, not %v", bad, values.data()[0])
		}
		if Run(op.Eigen, []strided.Array{fresh[complex128](1, 20).array(), fresh[complex128](20, 20).array()}, in) {
			t.Errorf("eig accepts %v", bad)
		}
	}
}
