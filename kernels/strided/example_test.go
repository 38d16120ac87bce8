package strided_test

import (
	"fmt"

	"github.com/mxnp/mxnp/kernels/strided"
)

func Example() {
	a := strided.Array{Layout: strided.RowMajor(strided.Int32, []int{2, 3}), Data: strided.Bytes([]int32{1, 2, 3, 4, 5, 6})}
	fmt.Println(a.Strides, a.IsRowMajor())

	a.Shape, a.Strides = []int{3, 2}, []int{1, 3} // its transpose
	i, j := 2, 0
	fmt.Println(strided.Elements[int32](a.Data)[a.Offset+i*a.Strides[0]+j*a.Strides[1]], a.IsRowMajor())
	// Output:
	// [3 1] true
	// 3 false
}

func ExampleChannelsLast() {
	fmt.Println(strided.ChannelsLast(strided.Float32, []int{1, 3, 4, 5}).Strides)
	// Output: [60 1 15 3]
}
