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

func ExampleOpen() {
	ctx := context.Background()
	model, err := legacy.Open(ctx, "../docs/examples/shapes", legacy.Outputs("pool2_output", "fc_output"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Inputs(), model.Outputs())
	// Output: [{data float32 (?, 3, ?, ?)}] [{pool2_output float32 (?, 24, ?, ?)} {fc_output float32 (?, 4)}]
}

func ExampleModel_Describe() {
	model, err := legacy.Open(context.Background(), "../docs/examples/shapes")
	if err != nil {
		log.Fatal(err)
	}
	description, err := model.Describe(map[string][]int{"data": {1, 3, 32, 32}})
	if err != nil {
		log.Fatal(err)
	}
	for _, layer := range description.Layers {
		if layer.Op == "Pooling" {
			fmt.Println(layer.Inputs[0].Shape, "->", layer.Outputs[0].Shape)
		}
	}
	// Output:
	// (1, 12, 32, 32) -> (1, 12, 16, 16)
	// (1, 24, 16, 16) -> (1, 24, 8, 8)
	// (1, 32, 8, 8) -> (1, 32, 1, 1)
}

// A keyword whose default is not zero is a pointer.
func ExampleConcat() {
	x := legacy.Ones(context.Background(), []int{2, 3})
	pair := []legacy.NDArray{x, x}
	fmt.Println(legacy.Concat(pair).Shape(), legacy.Concat(pair, legacy.ConcatAttrs{Dim: new(0)}).Shape())
	// Output: (2, 6) (4, 3)
}

func ExampleTopKBoth() {
	scores := legacy.FromSlice(context.Background(), []float32{0.25, 0.125, 0.625}, []int{3})
	values, indices := legacy.TopKBoth(scores, legacy.TopKAttrs{K: 2, DType: core.Int32})
	fmt.Println(legacy.ToSlice[float32](values))
	fmt.Println(legacy.ToSlice[int32](indices))
	// Output:
	// [0.625 0.25] <nil>
	// [2 0] <nil>
}

func ExampleNDArray_At() {
	ctx := context.Background()
	x := legacy.Reshape(legacy.Arange(ctx, 0, 6, 1), []int{2, 3})
	fmt.Println(x.At(ctx, legacy.I(1), legacy.Span(1, legacy.None))) // x[1, 1:]
	// Output:
	// [4. 5.]
	// <NDArray float32(2,)>
}

func ExampleGradients() {
	x := legacy.Watch(legacy.FromSlice(context.Background(), []float32{1, 2, 3}, []int{3}))
	loss := legacy.Sum(legacy.Square(x))
	grads, err := legacy.Gradients([]legacy.NDArray{loss}, []legacy.NDArray{x})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(legacy.ToSlice[float32](grads[0]))
	// Output: [2 4 6] <nil>
}

func ExampleGraph_InferShape() {
	ctx := context.Background()
	weight, bias := legacy.Var(ctx, ""), legacy.Var(ctx, "")
	g, err := legacy.Group(legacy.FullyConnected(legacy.Var(ctx, "data"), weight, bias, 10).Named("fc1"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.ListArguments())
	fmt.Println(g.InferShape(ctx, map[string][]int{"data": {32, 784}}))
	// Output:
	// [data fc1_weight fc1_bias]
	// map[data:[32 784] fc1_bias:[10] fc1_output:[32 10] fc1_weight:[10 784]] <nil>
}
