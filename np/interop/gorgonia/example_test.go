package gorgonia_test

import (
	"fmt"
	"log"

	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/gorgonia"
)

func ExampleFromTensor() {
	t := tensor.New(tensor.WithShape(2, 2), tensor.WithBacking([]float32{1, 2, 3, 4}))
	a := gorgonia.FromTensor(t)
	if err := np.MultiplyInto(a, a, 10); err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Data())
	// Output: [10 20 30 40]
}

func ExampleToTensor() {
	t, err := gorgonia.ToTensor(np.Ones([]int{2, 3}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Dtype(), t.Shape())

	_, err = gorgonia.ToTensor(np.Ones([]int{0, 3}))
	fmt.Println(err)
	// Output:
	// float64 (2, 3)
	// gorgonia.ToTensor: float64(0,3) has no elements, and a tensor needs at least one
}

func ExampleEngine() {
	matrix := func(data ...float32) *tensor.Dense {
		return tensor.New(tensor.WithShape(2, 2), tensor.WithBacking(data), tensor.WithEngine(gorgonia.Engine{}))
	}
	a, total := matrix(1, 2, 3, 4), matrix(100, 100, 100, 100)
	if _, err := tensor.MatMul(a, a, tensor.WithIncr(total)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(total.Data())
	// Output: [107 110 115 122]
}
