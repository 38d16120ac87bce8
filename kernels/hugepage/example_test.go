package hugepage_test

import (
	"fmt"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/hugepage"
	"github.com/mxnp/mxnp/kernels/strided"
)

func ExampleAdvise() {
	buffer := make([]byte, 4*hugepage.Size)
	hugepage.Advise(buffer)
	numbers := strided.Elements[int32](buffer)
	kernels.Iota(strided.Array{Layout: strided.RowMajor(strided.Int32, []int{len(numbers)}), Data: buffer})
	fmt.Println(numbers[len(numbers)-1])
	// Output: 2097151
}
