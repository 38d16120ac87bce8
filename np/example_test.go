package np_test

import (
	"errors"
	"fmt"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
)

// Expressions compose, and the first error travels with the result.
func Example() {
	x := np.Reshape(np.FromSlice([]float32{1, 2, 3, 4, 5, 6}), []int{2, 3})
	e := np.Exp(np.Subtract(x, np.Max(x, np.Axis(-1), np.KeepDims())))
	p := np.Divide(e, np.Sum(e, np.Axis(-1), np.KeepDims()))
	vals, err := np.ToSlice[float32](np.Multiply(p, 100))
	fmt.Printf("%.2f %v\n", vals, err)
	fmt.Println(p.Shape(), p.DType(), p.Err())

	bad := np.Exp(np.Add(x, np.Ones([]int{2})))
	fmt.Println(errors.Is(bad.Err(), core.ErrShape), bad.Err())
	// Output:
	// [9.00 24.47 66.52 9.00 24.47 66.52] <nil>
	// (2, 3) float32 <nil>
	// true np.Add: float32(2,3) and float64(2,) do not broadcast: from the right, sizes must be equal or 1
}

func Example_viewsAndWrites() {
	x := np.Reshape(np.FromSlice([]float32{1, 2, 3, 4, 5, 6}), []int{2, 3})
	col := x.At(np.Whole(), np.I(-1))            // x[:, -1], a view
	err := np.Set(x, 0, np.By(np.Greater(x, 4))) // x[x > 4] = 0
	fmt.Println(col, err)
	err = np.AddInto(x, x, 1) // np.add(x, 1, out=x)
	fmt.Println(x, err)
	// Output:
	// [3. 0.] <nil>
	// [[2. 3. 4.]
	//  [5. 1. 1.]] <nil>
}

func Example_broadcasting() {
	fmt.Println(np.BroadcastTo(np.Ones([]int{1, 3}), []int{0, 3}).Shape())  // zero is a size
	fmt.Println(np.BroadcastTo(np.Ones([]int{3}), []int{0, 3}).Shape())     // on a new axis too
	fmt.Println(np.BroadcastTo(np.Ones([]int{2, 1}), []int{-1, 3}).Shape()) // unknown takes the input's size
	fmt.Println(np.BroadcastTo(np.Ones([]int{2, 1}), []int{np.Unknown, 3}).Shape())

	x := np.Reshape(np.FromSlice([]float32{1, 2, 3, 4, 5, 6}), []int{2, 3})
	pair := np.BroadcastArrays(x, np.Where(np.Greater(x, 2), x, 0.0))
	fmt.Println(pair[1])
	for _, a := range np.BroadcastArrays(x, np.FromSlice([]int8{7})) {
		fmt.Println(a.DType(), a.Shape()) // each keeps its dtype
	}
	// Output:
	// (0, 3)
	// (0, 3)
	// (2, 3)
	// (2, 3)
	// [[0. 0. 3.]
	//  [4. 5. 6.]]
	// float32 (2, 3)
	// int8 (2, 3)
}

func ExampleArray_Release() {
	x := np.Reshape(np.FromSlice([]float32{1, 2, 3, 4, 5, 6}), []int{2, 3})
	h := np.AsType(np.MatMul(x, np.Transpose(x)), np.Float16)
	fmt.Println(h)
	fmt.Println(h.Release()) // optional: hands the buffer back for reuse
	fmt.Println(errors.Is(np.Exp(h).Err(), core.ErrState))
	// Output:
	// [[14. 32.]
	//  [32. 77.]]
	// <nil>
	// true
}

func ExampleArray_String() {
	x := np.FromSlice([]float32{0.5, -1, 20, 3.25})
	fmt.Println(np.Reshape(x, []int{2, 2}))
	fmt.Println(np.Ones([]int{1001}))
	failed := np.Reshape(x, []int{3})
	fmt.Println(failed.String() == failed.Err().Error())
	// Output:
	// [[ 0.5  -1.  ]
	//  [20.    3.25]]
	// [1. 1. 1. ... 1. 1. 1.]
	// true
}

func ExampleMatMulInto() {
	a := np.Reshape(np.FromSlice([]float64{1, 2, 3, 4}), []int{2, 2})
	err := np.MatMulInto(a, a, a) // The operands are read first.
	fmt.Println(a, err)
	// Output:
	// [[ 7. 10.]
	//  [15. 22.]] <nil>
}

func ExampleEinsum() {
	a := np.Reshape(np.FromSlice([]int{1, 2, 3, 4}), []int{2, 2})
	fmt.Println(np.Einsum("ii->i", []np.Array{a}), np.Einsum("ij,jk,ki", []np.Array{a, a, a}))
	// Output: [1 4] 155
}

func ExampleUniqueCounts() {
	x := np.ArrayOf([][]int{{3, 1}, {0, 2}, {3, 1}})
	fmt.Println(np.Unique(x))
	rows, counts := np.UniqueCounts(x, np.Axis(0)) // np.unique(x, axis=0, return_counts=True)
	fmt.Println(rows, counts)
	// Output:
	// [0 1 2 3]
	// [[0 2]
	//  [3 1]] [1 2]
}

func ExampleAverageAndWeight() {
	x, weights := np.FromSlice([]float64{1, 2, 4}), np.WithWeights(np.FromSlice([]float64{2, 1, 1}))
	fmt.Println(np.Average(x, weights))
	fmt.Println(np.AverageAndWeight(x, weights)) // returned=True
	// Output:
	// 2.0
	// 2.0 4.0
}

func ExampleAxisNone() {
	x := np.ArrayOf([][]int{{4, 3}, {2, 1}})
	fmt.Println(np.Sort(x, np.AxisNone()), np.Sum(x, np.AxisNone()))
	// Output: [1 2 3 4] 10
}

func ExampleGradients() {
	x := np.Watch(np.FromSlice([]float64{1, 2, 3}))
	y := np.Square(x)
	fmt.Println(np.Gradients(np.Sum(y), []np.Array{x})[0])
	fmt.Println(np.Gradients(y, []np.Array{x}, np.WithOutputGradient(np.FromSlice([]float64{1, 0, 10})))[0])
	// Output:
	// [2. 4. 6.]
	// [ 2.  0. 60.]
}

func ExampleArrayRepr() {
	fmt.Println(np.ArrayRepr(np.Arange(3, np.As(np.Int8))))
	// Output: array([0, 1, 2], dtype=int8) <nil>
}
