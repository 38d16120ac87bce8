package gonum_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/gonum"
)

func ExampleFromMatrix() {
	m := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	fmt.Println(np.Sum(gonum.FromMatrix(m.T()), np.Axis(1)))
	// Output: [5. 7. 9.]
}

func ExampleToDense() {
	m, err := gonum.ToDense(np.ArrayOf([][]float32{{2, 0}, {1, 4}}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", mat.Det(m))
	// Output: 8.0
}

func ExampleToVecDense() {
	a := np.Ones([]int{2, 2})
	column, err := gonum.ToVecDense(a.At(np.Whole(), np.I(1)), np.WithCopy(false))
	if err != nil {
		log.Fatal(err)
	}
	column.ScaleVec(5, column)
	fmt.Println(a)
	// Output:
	// [[1. 5.]
	//  [1. 5.]]
}
