package kernels_test

import (
	"fmt"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

func matrix(elements []float32, rows, columns int) strided.Array {
	return strided.Array{Layout: strided.RowMajor(strided.Float32, []int{rows, columns}), Data: strided.Bytes(elements)}
}

func Example() {
	x, row := []float32{1, 2, 3, 4, 5, 6}, []float32{10, 20, 30}
	kernels.Map(op.Add, strided.Float32, matrix(x, 2, 3), matrix(x, 2, 3), matrix(row, 1, 3))
	sums := make([]float32, 2)
	kernels.Reduce(op.Sum, strided.Float32, matrix(sums, 2, 1), matrix(x, 2, 3))
	fmt.Println(x, sums)
	// Output: [11 22 33 14 25 36] [66 75]
}

// With no windows, a filter is a dense layer.
func ExampleFilter() {
	weight := matrix([]float32{1, 1, 1, -1}, 2, 2)
	layer := kernels.NewFilter(weight, 1, kernels.Epilogue{Bias: []float32{1, 0}, Clamp: true, Low: 0, High: 6})
	x, y := matrix([]float32{1, 2}, 1, 2), matrix(make([]float32, 2), 1, 2)
	run := layer.Plan(y.Layout, x.Layout, strided.Layout{}, nil)
	run(y.Data, x.Data, nil)
	fmt.Println(strided.Elements[float32](y.Data))
	// Output: [4 0]
}

type runningSums [][]float32

func (r runningSums) Do(part int) {
	sums := make([]float32, len(r[part]))
	kernels.Scan(op.Sum, matrix(sums, 1, len(sums)), matrix(r[part], 1, len(sums)), 1)
	r[part] = sums
}

func ExampleShare() {
	rows := runningSums{{1, 2, 3}, {4, 5}, {6, 7, 8}}
	kernels.Share(len(rows), rows)
	fmt.Println(rows)
	// Output: [[1 3 6] [4 9] [6 13 21]]
}
