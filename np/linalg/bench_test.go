package linalg_test

import (
	"fmt"
	"testing"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/linalg"
)

func benchmark(b *testing.B, call func(a, rhs np.Array) []np.Array) {
	for _, size := range [][2]int{{1000, 3}, {1000, 8}, {100, 32}, {1, 128}, {1, 512}, {1, 1024}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			x, rhs := normal(1, size[0], size[1], size[1]), normal(2, size[0], size[1], 1)
			a := np.Add(np.MatMul(x, np.MatrixTranspose(x)), np.Eye(size[1]))
			for b.Loop() {
				for _, y := range call(a, rhs) {
					if err := y.Release(); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func all(arrays ...np.Array) []np.Array { return arrays }

func BenchmarkSolve(b *testing.B) {
	benchmark(b, func(a, rhs np.Array) []np.Array { return all(linalg.Solve(a, rhs)) })
}

func BenchmarkInv(b *testing.B) {
	benchmark(b, func(a, _ np.Array) []np.Array { return all(linalg.Inv(a)) })
}

func BenchmarkCholesky(b *testing.B) {
	benchmark(b, func(a, _ np.Array) []np.Array { return all(linalg.Cholesky(a)) })
}

func BenchmarkQR(b *testing.B) {
	benchmark(b, func(a, _ np.Array) []np.Array { return all(linalg.QR(a)) })
}

func BenchmarkSVD(b *testing.B) {
	benchmark(b, func(a, _ np.Array) []np.Array { return all(linalg.SVD(a)) })
}

func BenchmarkEigh(b *testing.B) {
	benchmark(b, func(a, _ np.Array) []np.Array { return all(linalg.Eigh(a)) })
}
