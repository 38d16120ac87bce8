package nn_test

import (
	"fmt"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/nn"
)

func ExampleROIPool() {
	x := np.Reshape(np.FromSlice([]float32{1, 5, 2, 0, 3, 4, 7, 6}), []int{1, 1, 2, 4})
	regions := np.Reshape(np.FromSlice([]float32{0, 0, 0, 6, 2}), []int{1, 5})
	fmt.Println(nn.ROIPool(x, regions, 1, 2, nn.WithSpatialScale(0.5)))
	// Output: [[[[5. 7.]]]]
}

func ExamplePSROIPool() {
	x := np.Reshape(np.Arange(16.0), []int{1, 4, 2, 2}) // Each of the four bins reads its own channel.
	regions := np.Reshape(np.FromSlice([]float64{0, 0, 0, 1, 1}), []int{1, 5})
	fmt.Println(np.Ravel(nn.PSROIPool(x, regions, 2, 2, 2)))
	// Output: [ 0.  5. 10. 15.]
}
