package kernels

import (
	"github.com/mxnp/mxnp/kernels/internal/factor"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Factorize runs a factorisation on each matrix of srcs[0], with the right-hand sides srcs[1] if it
// takes any. It sets dsts to the results, and reports whether none failed. All arrays are row-major
// (count, rows, columns), of float64 or else of complex128. Unlike in other kernels, the matrices of
// srcs[0] must have elements.
func Factorize(kind op.Factorization, dsts, srcs []strided.Array) bool {
	return factor.Run(kind, dsts, srcs)
}
