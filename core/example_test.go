package core_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// One function computes at once, records a tape, or builds a program, according to its operand.
func Example() {
	sumOfSquares := func(x core.Value) core.Value {
		return core.Reduce(op.Sum, core.Map(op.Square, core.Float32, x), core.ReduceParams{Axes: []int{0}})
	}
	x := core.FromSlice([]float32{1, 2, 3}, []int{3})
	fmt.Println(core.ToSlice[float32](sumOfSquares(x)))

	watched := core.Watch(x)
	gradients, err := core.Gradients([]core.Value{sumOfSquares(watched)}, []core.Value{core.Scalar[float32](1)}, []core.Value{watched})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(core.ToSlice[float32](gradients[0]))

	input := core.Input(core.Float32, []int{3})
	program, err := core.Compile([]core.Value{input}, []core.Value{sumOfSquares(input)}, core.CompileParams{})
	if err != nil {
		log.Fatal(err)
	}
	outputs, err := program.Run(context.Background(), x)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(core.ToSlice[float32](outputs[0]))
	// Output:
	// [14] <nil>
	// [2 4 6] <nil>
	// [14] <nil>
}
