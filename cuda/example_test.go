package cuda_test

import (
	"fmt"
	"log"

	"github.com/mxnp/mxnp/cuda"
	"github.com/mxnp/mxnp/np"
)

func Example() {
	gpu, err := cuda.Open(0)
	if err != nil {
		log.Fatal(err)
	}
	x := cuda.To(np.Linspace(0, 1), gpu)
	slope := np.Compile(np.Grad(func(x np.Array) np.Array { return np.Sum(np.Tanh(x)) }))
	fmt.Println(cuda.ToHost(slope(x)))
}

// The same program runs on the host where there is no GPU.
func ExampleOpen() {
	x := np.FromSlice([]float32{1, 2, 3})
	if gpu, err := cuda.Open(0); err == nil {
		x = cuda.To(x, gpu)
	}
	fmt.Println(cuda.ToHost(np.Multiply(x, x)))
	// Output: [1. 4. 9.]
}
