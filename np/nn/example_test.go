package nn_test

import (
	"fmt"
	"log"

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

// Training fits y = 2x + 1 with one dense layer.
func Example() {
	x := np.ArrayOf([][]float32{{-1}, {0}, {1}})
	y := np.ArrayOf([][]float32{{-1}, {1}, {3}})
	params := []np.Array{np.Zeros([]int{1, 1}, np.As(np.Float32)), np.Zeros([]int{1}, np.As(np.Float32))}

	lossAndGradients := np.Compile(np.ValueAndGrad(func(params []np.Array) np.Array {
		return nn.MSELoss(nn.Dense(x, params[0], params[1]), y)
	}))
	optimizer := nn.NewSGD(params, 0.3)
	for range 50 {
		_, gradients := lossAndGradients(params)
		if err := optimizer.Step(gradients); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(np.Round(params[0], np.WithDecimals(3)), np.Round(params[1], np.WithDecimals(3)))
	// Output: [[2.]] [1.]
}

func ExampleConv() {
	images := np.Ones([]int{8, 3, 32, 32}, np.As(np.Float32))
	weight := np.Ones([]int{16, 3, 3, 3}, np.As(np.Float32))
	noBias := np.Array{}
	y := nn.ReLU(nn.Conv(images, weight, noBias, nn.WithStride(2), nn.WithPadding(1)))
	fmt.Println(y.Shape(), nn.MaxPool(y, []int{3, 3}, nn.WithCeilMode(true)).Shape())
	// Output: (8, 16, 16, 16) (8, 16, 6, 6)
}
