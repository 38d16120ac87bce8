package core_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A mockDevice computes as the host does, on memory that core cannot see into.
type mockDevice struct{ lacks string }

type mockMemory struct{ driver.Memory }

func (mockDevice) String() string { return "mock" }

func (mockDevice) Alloc(bytes int) (driver.Memory, error) {
	m, err := core.CPU().Alloc(bytes)
	return mockMemory{m}, err
}

func (d mockDevice) Prepare(p driver.Primitive, out strided.Layout, in []strided.Layout) (driver.Kernel, error) {
	if p.Name() == d.lacks {
		return nil, errors.New("no kernel")
	}
	kernel, err := core.CPU().Prepare(p, out, in)
	return func(out driver.Memory, in []driver.Memory) error {
		inner := make([]driver.Memory, len(in))
		for i, m := range in {
			inner[i] = m.(mockMemory).Memory
		}
		return kernel(out.(mockMemory).Memory, inner)
	}, err
}

func TestProgramsRunOnAnotherDevice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, x := drawNetwork(t, core.Float32)
		for i, y := range run(t, f, core.To(x, mockDevice{}), core.CompileParams{Device: mockDevice{}}) {
			wantClose(t, core.To(y, core.CPU()), f(x)[i], 1e-3)
		}
	})
}

func TestDataNeverMovesSilently(t *testing.T) {
	host := core.FromSlice([]float32{1, 2}, []int{2})
	x := core.To(host, mockDevice{lacks: "sort"})
	wantClose(t, core.To(core.Map(op.Add, core.Float32, x, core.Scalar(1)), core.CPU()), core.FromSlice([]float32{2, 3}, []int{2}), 0)
	_, readErr := core.ToSlice[float32](x)
	for want, err := range map[string]error{
		"move it first":  core.Map(op.Add, core.Float32, x, host).Err(),
		"to the host":    readErr,
		"sort on mock: ": core.Sort(x, 0).Err(),
	} {
		if !errors.Is(err, core.ErrDevice) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestConstantsFollowTheOtherOperands(t *testing.T) {
	x := core.To(core.FromSlice([]float32{1, 2}, []int{2}), mockDevice{})
	ramp, table := core.Map(op.Multiply, core.Float32, core.Iota(2), core.Scalar(10)), core.Constant(core.FromSlice([]int{1, 0}, []int{2}))
	sum := core.Map(op.Add, core.Float32, core.Gather(x, []core.Value{table}), ramp)
	wantClose(t, core.To(sum, core.CPU()), core.FromSlice([]float32{2, 11}, []int{2}), 0)
	if device := core.Beside(ramp, core.Value{}, x).Device(); device != x.Device() {
		t.Errorf("a constant beside x is on %v", device)
	}
	data := core.FromSlice([]float32{3, 4}, []int{2})
	mixed := core.Map(op.Add, core.Float32, ramp, data)
	if err := core.MapInto(ramp, op.Copy, core.Float32, data); err != nil {
		t.Fatal(err)
	}
	for _, y := range []core.Value{mixed, ramp} {
		if err := core.Map(op.Add, core.Float32, x, y).Err(); !errors.Is(err, core.ErrDevice) {
			t.Errorf("data came along in a constant: %v", err)
		}
	}
}
