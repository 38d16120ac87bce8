package driver_test

import (
	"fmt"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels/strided"
)

// logged is a device that names each primitive, and leaves the work to another.
type logged struct{ driver.Device }

func (d logged) Prepare(p driver.Primitive, out strided.Layout, in []strided.Layout) (driver.Kernel, error) {
	fmt.Println("preparing", p.Name(), out.Shape)
	return d.Device.Prepare(p, out, in)
}

func Example() {
	x := core.To(core.FromSlice([]float32{1, 2, 3, 4}, []int{2, 2}), logged{core.CPU()})
	y := core.MatMul(x, core.Transpose(x, []int{1, 0}), core.Float32) // The transpose is a view, and needs no kernel.
	fmt.Println(core.ToSlice[float32](core.To(y, core.CPU())))
	// Output:
	// preparing matmul [2 2]
	// [5 11 11 25] <nil>
}
