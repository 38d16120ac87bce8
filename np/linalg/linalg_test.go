package linalg_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/linalg"
)

// NumPy's recorded answers, and first gradients on real numbers, are replayed in tests/bridge.

func normal(seed uint64, shape ...int) np.Array {
	random, x := rand.New(rand.NewPCG(seed, 0)), make([]float64, core.Shape(shape).Len())
	for i := range x {
		x[i] = random.NormFloat64()
	}
	return np.Reshape(np.FromSlice(x), shape)
}

func complexNormal(seed uint64, shape ...int) np.Array {
	return np.Add(normal(seed, shape...), np.Multiply(normal(seed+100, shape...), 1i))
}

func adjoint(a np.Array) np.Array { return np.Conj(np.MatrixTranspose(a)) }

// weighted is a real, nonlinear function of arrays.
func weighted(arrays ...np.Array) np.Array {
	total := np.Zeros(nil)
	for i, a := range arrays {
		total = np.Add(total, np.Sum(np.Sin(np.Real(np.Multiply(a, complexNormal(uint64(i+7), a.Shape()...))))))
	}
	return total
}

func gram(a np.Array) np.Array { return np.Add(np.MatMul(a, adjoint(a)), np.Eye(a.Shape()[0])) }

// losses do not depend on the signs or phases of vectors.
var losses = map[string]func(a np.Array) np.Array{
	"solve":    func(a np.Array) np.Array { return weighted(linalg.Solve(np.Add(gram(a), a.At(np.I(0), np.I(0))), a)) },
	"det":      func(a np.Array) np.Array { return weighted(linalg.Det(square(a))) },
	"slogdet":  func(a np.Array) np.Array { return weighted(linalg.SLogDet(square(a))) },
	"cholesky": func(a np.Array) np.Array { return weighted(linalg.Cholesky(gram(a), linalg.WithUpper(true))) },
	"qr":       func(a np.Array) np.Array { return weighted(linalg.QR(a)) },
	"pinv":     func(a np.Array) np.Array { return weighted(linalg.PInv(a)) },
	"lstsq": func(a np.Array) np.Array {
		x, residuals, _, s := linalg.LstSq(a, np.Sin(a))
		return weighted(x, residuals, s)
	},
	"svd": func(a np.Array) np.Array {
		u, s, vh := linalg.SVD(a, linalg.WithFullMatrices(false))
		return weighted(np.MatMul(np.Multiply(u, np.Cos(s)), vh), np.Abs(u), np.Abs(vh))
	},
	"eigh": func(a np.Array) np.Array {
		w, v := linalg.Eigh(square(a))
		return weighted(w, np.MatMul(np.Multiply(v, np.Cos(w)), adjoint(v)))
	},
	"eig": func(a np.Array) np.Array {
		w, v := linalg.Eig(square(a))
		return weighted(np.MatMul(np.Multiply(v, np.Cos(w)), adjoint(v)), np.Sum(np.Exp(linalg.EigVals(square(a)))))
	},
	"norms": func(a np.Array) np.Array {
		return weighted(linalg.Norm(a), linalg.Norm(a, linalg.WithOrd("nuc")), linalg.VectorNorm(a, linalg.WithOrd(3)), linalg.Cond(a))
	},
	"elementwise": func(a np.Array) np.Array {
		return weighted(np.Sign(np.Add(a, 1i)), np.Asinh(a), np.Acosh(np.Add(a, 0.1i)), np.Imag(np.Log(np.Add(a, 1i))), np.Prod(a),
			np.CumProd(a), np.Divide(np.Tanh(a), np.Pow(np.Add(a, 1i), a)), np.Sqrt(np.Add(a, 1i)))
	},
}

func square(a np.Array) np.Array {
	return np.MatMul(a, normal(3, a.Shape()[1], a.Shape()[0])).At(np.Span(0, 3), np.Span(0, 3))
}

// slope returns the derivative of f along a direction, from f's gradient.
func slope(f func(np.Array) np.Array, direction np.Array) func(np.Array) np.Array {
	return func(a np.Array) np.Array { return np.Real(np.VDot(np.Grad(f)(a), direction)) }
}

func TestFirstAndSecondGradients(t *testing.T) {
	const step = 1e-6
	for name, loss := range losses {
		for _, shape := range [][]int{{3, 3}, {4, 3}, {3, 4}} {
			for _, random := range []func(uint64, ...int) np.Array{normal, complexNormal} {
				a, direction := random(1, shape...), random(2, shape...)
				for order, f := range []func(np.Array) np.Array{loss, slope(loss, random(4, shape...))} {
					moved := func(by float64) np.Array { return f(np.Add(a, np.Multiply(direction, by))) }
					got, want := slope(f, direction)(a), np.Divide(np.Subtract(moved(step), moved(-step)), 2*step)
					if ok, err := np.AllClose(got, want); !ok {
						t.Errorf("%s of %v%v, order %d: got %v, and differences give %v (%v)", name, a.DType(), shape, order+1, got, want, err)
					}
				}
			}
		}
	}
}

func TestGradientsOutliveReleaseAndRefuseWrites(t *testing.T) {
	data := normal(1, 3, 3)
	want := np.Grad(func(a np.Array) np.Array { return np.Sum(linalg.Inv(a)) })(data)
	a := np.Watch(data)
	inverse := linalg.Inv(a)
	y := np.Sum(inverse)
	if err := inverse.Release(); err != nil {
		t.Fatal(err)
	}
	if ok, err := np.AllClose(np.Gradients(y, []np.Array{a})[0], want); !ok {
		t.Errorf("the gradient changes with a release: %v", err)
	}
	if err := np.AddInto(data, data, 1); err != nil {
		t.Fatal(err)
	}
	if err := np.Gradients(y, []np.Array{a})[0].Err(); !errors.Is(err, core.ErrState) {
		t.Errorf("after a write the gradient gives %v", err)
	}
}

func TestRefusalsHaveKinds(t *testing.T) {
	ones, failed := np.Ones([]int{2, 2}), np.Zeros([]int{-5})
	huge := np.BroadcastTo(np.Ones(nil), []int{1 << 15, 1 << 15, 1})
	q, _ := linalg.QR(np.Reshape(huge, []int{-1, 1}), np.WithMode("complete"))
	for i, c := range []struct {
		result np.Array
		want   error
	}{
		{linalg.Inv(ones), linalg.ErrSingular},
		{linalg.Solve(ones, ones), core.ErrArgument},
		{linalg.Cholesky(ones), linalg.ErrNotPositiveDefinite},
		{linalg.SVDVals(np.Multiply(ones, math.NaN())), linalg.ErrNotConverged},
		{linalg.EigVals(np.Multiply(ones, math.Inf(1))), linalg.ErrNotConverged},
		{linalg.Det(np.AsType(ones, np.Float16)), core.ErrDType},
		{linalg.Det(np.Ones([]int{2, 3})), core.ErrShape},
		{linalg.Norm(ones, linalg.WithUpper(true)), core.ErrArgument},
		{linalg.Solve(ones, failed), failed.Err()},
		{q, core.ErrLimit},
	} {
		if !errors.Is(c.result.Err(), c.want) {
			t.Errorf("call %d gives %v, want %v", i, c.result.Err(), c.want)
		}
	}
}

// Every function, on every pair of awkward arrays, must return. A failed operand's error comes back.
func TestNothingPanics(t *testing.T) {
	failed := np.Zeros([]int{-5})
	arrays := []np.Array{{}, failed, np.Ones([]int{2, 2}, np.As(np.Bool)), np.Multiply(complexNormal(1, 3, 3), math.Inf(1))}
	for _, shape := range [][]int{{}, {0}, {3}, {0, 0}, {0, 3}, {3, 0}, {1, 1}, {3, 3}, {2, 3}, {0, 3, 3}, {2, 3, 1}} {
		arrays = append(arrays, normal(1, shape...), np.Watch(np.Zeros(shape)))
	}
	check := func(in []np.Array, results ...np.Array) {
		for i, y := range results {
			if in[0] == failed && !errors.Is(y.Err(), failed.Err()) {
				t.Fatalf("result %d of a failed array is %v", i, y)
			}
			if y.Err() == nil {
				np.Gradients(np.Sum(np.Abs(y)), in[:1])
			}
		}
	}
	for _, a := range arrays {
		in := all(a)
		for _, ord := range []np.Option{{}, linalg.WithOrd(-2), linalg.WithOrd("nuc"), linalg.WithOrd(math.NaN()), linalg.WithOrd("")} {
			check(in, linalg.Norm(a, ord), linalg.VectorNorm(a, ord), linalg.MatrixNorm(a, ord), linalg.Norm(a, ord, np.Axis()))
		}
		for _, mode := range []string{"reduced", "complete", "raw", "r"} {
			check(in, all(linalg.QR(a, np.WithMode(mode)))...)
		}
		check(in, all(linalg.SVD(a))...)
		check(in, append(all(linalg.Eig(a)), append(all(linalg.Eigh(a)), all(linalg.SLogDet(a))...)...)...)
		check(in, linalg.Inv(a), linalg.Det(a), linalg.Cholesky(a), linalg.PInv(a), linalg.MatrixRank(a), linalg.EigVals(a), linalg.EigValsH(a),
			linalg.Cond(a), linalg.Cond(a, linalg.WithP("nuc")), linalg.MatrixPower(a, math.MinInt), linalg.TensorInv(a), linalg.Trace(a),
			linalg.Diagonal(a), linalg.SVDVals(a), linalg.PInv(a, linalg.WithHermitian(true)), np.Trace(a))
		for _, b := range arrays {
			check(in, all(linalg.LstSq(a, b))...)
			check(in, linalg.Solve(a, b), linalg.TensorSolve(a, b), linalg.MultiDot(all(a, b, a)), linalg.Outer(a, b), linalg.Cross(a, b),
				linalg.PInv(a, np.WithRCond(b)), linalg.MatrixRank(a, np.WithTol(b)), np.Dot(a, b), np.VDot(a, b), np.Inner(a, b),
				np.Kron(a, b), np.MatVec(a, b), np.VecMat(a, b), np.VecDot(a, b), np.TensorDot(a, b), np.Einsum("...i,i...", all(a, b)))
			_ = np.MatMulInto(np.Zeros([]int{3, 3}), a, b)
		}
	}
}

func ExampleSolve() {
	a := np.Reshape(np.FromSlice([]float64{3, 1, 1, 2}), []int{2, 2})
	fmt.Println(linalg.Solve(a, np.FromSlice([]float64{9, 8})))
	fmt.Println(errors.Is(linalg.Solve(np.Ones([]int{2, 2}), a).Err(), linalg.ErrSingular))
	// Output:
	// [2. 3.]
	// true
}

func ExampleSVD() {
	a := np.ArrayOf([][]float64{{3, 0}, {0, -4}, {0, 0}})
	u, s, vh := linalg.SVD(a, linalg.WithFullMatrices(false))
	fmt.Println(u.Shape(), s, vh.Shape())
	fmt.Println(np.AllClose(np.MatMul(np.Multiply(u, s), vh), a))
	// Output:
	// (3, 2) [4. 3.] (2, 2)
	// true <nil>
}

func ExampleNorm() {
	x := np.ArrayOf([][]float64{{3, 4}, {5, -12}})
	fmt.Println(linalg.Norm(x, np.Axis(1)), linalg.Norm(x, np.Axis(1), linalg.WithOrd(1)))
	// Output: [ 5. 13.] [ 7. 17.]
}
