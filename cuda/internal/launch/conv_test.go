//go:build cuda

package launch

import (
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/cuda/internal/native"
	"github.com/mxnp/mxnp/kernels/op"
)

type named struct{ *Device }

func (named) String() string { return "gpu" }

func TestALargeBatchGoesInChunks(t *testing.T) {
	m, err := native.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	defer func(usual int) { columnBytes = usual }(columnBytes)
	columnBytes = 2 * 6 * 3 * 4 * 4 // two of the five images
	results := func(device driver.Device) (all []float32) {
		whole := func(shape ...int) core.Value {
			return core.Watch(core.To(core.Reshape(core.Map(op.Remainder, core.Float32, core.Iota(core.Shape(shape).Len()), core.Scalar(7)), shape), device))
		}
		x, weight := whole(5, 4, 8), whole(2, 4, 3)
		y := core.Conv(x, weight, core.ConvParams{Windows: []op.Window{{Size: 3, Stride: 1, Dilation: 1}}, Groups: 1})
		grads, err := core.Gradients([]core.Value{y}, []core.Value{whole(5, 2, 6)}, []core.Value{x, weight})
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range append(grads, y) {
			numbers, err := core.ToSlice[float32](core.To(v, core.CPU()))
			if all = append(all, numbers...); err != nil {
				t.Fatal(err)
			}
		}
		return all
	}
	if got, want := results(named{New(m)}), results(core.CPU()); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
