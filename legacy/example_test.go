package legacy_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

// An operator's codes mean the same with np_shape off and on.
func Example() {
	for _, mode := range []shapeflags.Mode{shapeflags.Legacy, shapeflags.NumPy} {
		ctx := shapeflags.With(context.Background(), mode)
		a := legacy.Ones(ctx, []int{96, 1})
		b := legacy.Ones(ctx, []int{96, 32, 32}, legacy.As(core.Float16))
		fmt.Println(legacy.BroadcastTo(a, []int{0, 5}).Shape(), legacy.Reshape(b, []int{0, -3}).Shape())
	}
	// Output:
	// (96, 5) (96, 1024)
	// (96, 5) (96, 1024)
}

func ExampleBroadcastLike() {
	ctx := context.Background()
	a := legacy.Ones(ctx, []int{96, 1})
	b := legacy.Ones(ctx, []int{96, 32, 32}, legacy.As(core.Float16))
	y := legacy.BroadcastLike(a, b, legacy.BroadcastLikeAttrs{LhsAxes: []int{1}, RhsAxes: []int{1}})
	fmt.Println(y.DType(), y.Shape())
	// Output: float32 (96, 32)
}

func ExampleInvoke() {
	ctx := context.Background()
	c := legacy.FromSlice(ctx, []int32{4, 5}, []int{1, 2})
	outs, err := legacy.Invoke(ctx, "broadcast_to", map[string]string{"shape": "(3, 0)"}, c)
	if err != nil {
		log.Fatal(err)
	}
	ints, err := legacy.ToSlice[int32](outs[0])
	fmt.Println(outs[0].Shape(), ints, err)
	// Output: (3, 2) [4 5 4 5 4 5] <nil>
}

// Symbols are the same functions on variables.
func ExampleBind() {
	ctx := context.Background()
	a := legacy.Ones(ctx, []int{96, 1})
	sym := legacy.BroadcastTo(legacy.Var(ctx, "a"), []int{0, 5})
	exec, err := legacy.Bind(ctx, []legacy.NDArray{sym}, map[string]legacy.NDArray{"a": a})
	if err != nil {
		log.Fatal(err)
	}
	outs, err := exec.Forward(ctx, legacy.Training())
	if err != nil {
		log.Fatal(err)
	}
	grads, err := exec.Backward(ctx, legacy.Ones(ctx, []int{96, 5}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outs[0].Shape(), grads["a"].Shape())
	fmt.Println(legacy.SliceAxis(grads["a"], 0, 0, 2))
	// Output:
	// (96, 5) (96, 1)
	// [[5.]
	//  [5.]]
	// <NDArray float32(2,1)>
}

func ExampleNDArray_Named() {
	ctx := context.Background()
	sum := legacy.ElemwiseAdd(legacy.Var(ctx, "a"), legacy.Var(ctx, "b")).Named("res2a")
	_, err := legacy.Bind(ctx, []legacy.NDArray{sum}, map[string]legacy.NDArray{
		"a": legacy.Ones(ctx, []int{96, 1}),
		"b": legacy.Ones(ctx, []int{96, 1}, legacy.As(core.Float16)),
	})
	fmt.Println(err)
	// Output: legacy.ElemwiseAdd "res2a": float32(96,1) and float16(96,1): dtypes must match; use legacy.Cast or np.Add
}

func ExampleLoadCheckpoint() {
	ctx := context.Background()
	model, err := legacy.LoadCheckpoint(ctx, "../docs/examples/shapes/shapes-symbol.json", "../docs/examples/shapes/shapes-0000.params")
	if err != nil {
		log.Fatal(err)
	}
	for _, shape := range [][]int{{1, 3, 32, 32}, {8, 3, 48, 64}} {
		outs, err := model.Run(ctx, map[string]legacy.NDArray{"data": legacy.Ones(ctx, shape)})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(model.Outputs()[0].Name, outs[0].Shape())
	}
	// Output:
	// softmax_output (1, 4)
	// softmax_output (8, 4)
}
