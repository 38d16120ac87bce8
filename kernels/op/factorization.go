package op

// Factorization names an algorithm on a matrix a (m, n), with k the smaller of m and n. Each comment
// gives the results, in order. A result marked as optional is skipped if it has no elements.
type Factorization uint8

// The factorisations.
const (
	Solve          Factorization = iota // x with a x = b; it fails, with NaN, if a is singular
	SolveLower                          // x likewise, from a's lower triangle
	SolveUpper                          // x likewise, from a's upper triangle
	Determinant                         // (1, 3): the determinant, its sign and the logarithm of its magnitude
	Cholesky                            // the lower factor, from a's lower triangle; it fails unless a is positive definite
	QR                                  // optional q (m, k or m), and r (k or m, n)
	Reflectors                          // the transpose (n, m) of LAPACK's packed QR, and its factors (1, k)
	SVD                                 // float64 values (1, k), descending, and optional u (m, k or m) and vh (k or n, n); it fails on NaN
	EigenHermitian                      // float64 values (1, n), ascending, and optional vectors, from a's lower triangle
	Eigen                               // complex128 values (1, n) and optional vectors; it fails unless a is finite
)
