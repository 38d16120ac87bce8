package nn_test

import (
	"fmt"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/nn"
)

func ExampleNonMaxSuppression() {
	boxes := np.Reshape(np.FromSlice([]float32{0, 0, 4, 4, 1, 0, 5, 4, 6, 6, 8, 8}), []int{1, 3, 4})
	row := func(values ...float32) np.Array { return np.Reshape(np.FromSlice(values), []int{1, 3}) }
	scores := row(0.8, 0.9, 0.3)
	fmt.Println(nn.NonMaxSuppression(boxes, scores, 0.5))
	fmt.Println(nn.NonMaxSuppression(boxes, scores, 0.5, nn.WithClasses(row(0, 1, 0)), nn.WithMinScore(0.5)))
	fmt.Println(nn.NonMaxSuppression(boxes, scores, 0.5, nn.WithTopK(2)))
	fmt.Println(nn.NonMaxSuppression(boxes, scores, 0.5, nn.WithMaxOutput(2)))
	// Output:
	// [[ 1  2 -1]]
	// [[ 1  0 -1]]
	// [[ 1 -1]]
	// [[1 2]]
}

func ExampleROIAlign() {
	x := np.Reshape(np.FromSlice([]float32{0, 2, 4, 6}), []int{1, 1, 1, 4})
	regions := np.Reshape(np.FromSlice([]float32{0, 0, 0, 8, 2}), []int{1, 5})
	fmt.Println(nn.ROIAlign(x, regions, 1, 2, nn.WithSpatialScale(0.5), nn.WithAligned(true)))
	fmt.Println(nn.ROIAlign(x, regions, 1, 2, nn.WithSpatialScale(0.25), nn.WithSamples(1)))
	// Output:
	// [[[[1. 5.]]]]
	// [[[[1. 3.]]]]
}
