package core_test

import (
	"context"
	"runtime"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

func TestALargeProgramKeepsNoWholeSecondCopyOfItsWeights(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 300 MB")
	}
	const layers, side, limit = 40, 1024, 130 << 20 // 160 MB of weights
	var weights []core.Value
	for i := range layers {
		w := core.Map(op.Multiply, core.Float32, noise(uint64(i+1), core.Float32, side, side), core.Scalar(0.11))
		weights = append(weights, core.Transpose(w, []int{1, 0}))
	}
	network := func(x core.Value) core.Value {
		for _, w := range weights {
			x = core.MatMul(x, w, core.Float32)
		}
		return x
	}
	x := noise(0, core.Float32, 64, side)
	input := core.Input(x.DType(), x.Shape())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	program, err := core.Compile([]core.Value{input}, []core.Value{network(input)}, core.CompileParams{})
	if err != nil {
		t.Fatal(err)
	}
	outputs, err := program.Run(context.Background(), x)
	if err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > limit {
		t.Errorf("the program takes %d MB", taken>>20)
	}
	wantClose(t, outputs[0], network(x), 1e-4)
}
