//go:build cuda

package legacy_test

import (
	"context"
	"errors"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/cuda"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// TestOperatorsOnAGPU holds the GPU to the answers that the CPU is held to, eagerly and as a graph with gradients.
func TestOperatorsOnAGPU(t *testing.T) {
	gpu, err := cuda.Open(0)
	must(t, err)
	gpu.FallBack(func(string) {})
	for _, c := range recordedCalls(t) {
		if c.Refused || len(c.Inputs) == 0 {
			continue
		}
		t.Run(c.Op+"/"+c.Place, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			if c.NPShape {
				ctx = shapeflags.With(ctx, shapeflags.NumPy)
			}
			c.checkEagerOn(ctx, t, gpu)
			if len(c.Outputs) > 0 {
				c.checkGraph(ctx, t, func(arrays []recordedArray) []legacy.NDArray { return loadOn(gpu, arrays) }, fetch)
			}
		})
	}
}

func loadOn(gpu *cuda.Device, recorded []recordedArray) []legacy.NDArray {
	arrays := load(recorded)
	for i, x := range arrays {
		arrays[i] = cuda.To(x, gpu)
	}
	return arrays
}

func fetch(t *testing.T, arrays ...legacy.NDArray) []legacy.NDArray {
	t.Helper()
	fetched := make([]legacy.NDArray, len(arrays))
	for i, x := range arrays {
		if fetched[i] = cuda.ToHost(x); cuda.DeviceOf(x) == nil {
			t.Errorf("array %d, %v, is not on the GPU", i, face.Value(x))
		}
	}
	return fetched
}

func (c recordedCall) checkEagerOn(ctx context.Context, t *testing.T, gpu *cuda.Device) {
	if c.Train {
		ctx = legacy.WithTraining(ctx)
	}
	inputs := loadOn(gpu, c.Inputs)
	outputs, err := legacy.Invoke(ctx, c.Op, c.Attrs, inputs...)
	if op, _ := operator.New(c.Op, c.Attrs, len(inputs), shapeflags.From(ctx)); errors.Is(err, core.ErrDevice) && op.Dynamic {
		t.Skip("its values decide a shape: ", err)
	}
	must(t, err)
	c.checkOutputs(t, "eager", face.Values(fetch(t, outputs...)))
	c.checkInputsAfterwards(t, "eager", fetch(t, inputs...))
}
