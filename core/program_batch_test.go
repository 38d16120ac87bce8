package core_test

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// A layer takes the last value, and those before it, to another.
type layer func(x core.Value, earlier []core.Value) core.Value

// drawImageLayer returns a layer of the kinds that large batches are computed a slice at a time through.
func drawImageLayer(t *rapid.T, key uint64) layer {
	size, stride := rapid.IntRange(1, 3).Draw(t, "size"), rapid.SampledFrom([]int{1, 1, 1, 2}).Draw(t, "stride")
	window := op.Window{Size: size, Stride: stride, Dilation: 1, PadBefore: size / 2, PadAfter: (size - 1) / 2}
	if rapid.IntRange(0, 3).Draw(t, "padding") == 0 {
		window.PadBefore, window.PadAfter = rapid.IntRange(0, size-1).Draw(t, "before"), size-1
	}
	windows, outputs := []op.Window{window, window}, rapid.SampledFrom([]int{4, 16, 24}).Draw(t, "outputs")
	conv := func(x core.Value, outputs, groups int) core.Value {
		return core.Conv(x, noise(key, core.Float32, outputs, x.Size(1)/groups, size, size), core.ConvParams{Windows: windows, Groups: groups})
	}
	pool := func(p op.Pooling, x core.Value) core.Value { return core.Pool(p, x, core.PoolParams{Windows: windows}) }
	return rapid.SampledFrom([]layer{
		func(x core.Value, _ []core.Value) core.Value { return conv(x, outputs, 1) },
		func(x core.Value, _ []core.Value) core.Value { return conv(x, x.Size(1), x.Size(1)) },
		func(x core.Value, _ []core.Value) core.Value { return pool(op.PoolMeanPadded, x) },
		func(x core.Value, _ []core.Value) core.Value {
			weight := noise(key+9, core.Float32, outputs, x.Size(1), size, size)
			back := core.ConvTranspose(conv(x, outputs, 1), weight, x.Shape(), core.ConvParams{Windows: windows, Groups: 1})
			scaled := core.Map(op.Multiply, core.Float32, back, noise(key, core.Float32, x.Size(1), 1, 1))
			return core.Map(op.Add, core.Float32, scaled, x)
		},
		func(x core.Value, _ []core.Value) core.Value {
			n, c, h, w := x.Size(0), x.Size(1), x.Size(2), x.Size(3)
			if h > 50 {
				return x
			}
			repeated := core.Broadcast(core.Reshape(x, []int{n, c, h, 1, w}), []int{n, c, h, 2, w})
			return core.Reshape(repeated, []int{n, c, 2 * h, w})
		},
		func(x core.Value, _ []core.Value) core.Value {
			return core.Concat([]core.Value{conv(x, outputs, 1), pool(op.PoolMax, x)}, 1)
		},
		func(x core.Value, earlier []core.Value) core.Value {
			if other := earlier[max(len(earlier)-size, 0)]; other.Len() == x.Len() && other.Size(1) == x.Size(1) && other.Size(2) == x.Size(2) {
				return core.Map(op.Add, core.Float32, x, other)
			}
			return core.Softmax(x, 1)
		},
		func(x core.Value, _ []core.Value) core.Value {
			return core.Map(op.Maximum, core.Float32, x, noise(key, core.Float32, x.Size(2), 1))
		},
		func(x core.Value, _ []core.Value) core.Value {
			return core.MatMul(x, core.Transpose(core.Softmax(x, 3), []int{0, 1, 3, 2}), core.Float32)
		},
		func(x core.Value, _ []core.Value) core.Value {
			ranges := make([]core.Range, 4)
			for i := range ranges {
				ranges[i] = core.Range{Step: 1, Count: x.Size(i)}
			}
			ranges[size-1] = core.Range{Start: x.Size(size-1) - 1, Step: -1, Count: x.Size(size - 1)}
			return core.Map(op.Maximum, core.Float32, x, core.Slice(x, ranges))
		},
	}).Draw(t, "layer")
}

func TestLargeBatchesEqualEager(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rapid.Check(t, func(t *rapid.T) {
		layers := make([]layer, rapid.IntRange(2, 6).Draw(t, "depth"))
		for i := range layers {
			layers[i] = drawImageLayer(t, uint64(i+1))
		}
		inner := rapid.IntRange(0, len(layers)).Draw(t, "inner output")
		f := func(x core.Value) []core.Value {
			values := []core.Value{x}
			for _, l := range layers {
				values = append(values, l(values[len(values)-1], values))
			}
			return []core.Value{values[len(layers)], values[inner]}
		}
		x := noise(0, core.Float32, rapid.SampledFrom([][]int{{4, 16, 40, 41}, {7, 16, 31, 33}}).Draw(t, "shape")...)
		runtime.GOMAXPROCS(1)
		alone := run(t, f, x, core.CompileParams{})
		runtime.GOMAXPROCS(2)
		want := f(x)
		for i, y := range run(t, f, x, core.CompileParams{}) {
			wantClose(t, y, want[i], 1e-3)
			wantClose(t, y, alone[i], 0)
		}
	})
}

func TestAWarmRunAllocatesLittle(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools drop values")
	}
	x := noise(0, core.Float32, 8, 16, 40, 40)
	input, window := core.Input(x.DType(), x.Shape()), op.Window{Size: 3, Stride: 1, Dilation: 1, PadBefore: 1, PadAfter: 1}
	y, windows := input, []op.Window{window, window}
	for i := range uint64(10) {
		y = core.Conv(y, noise(i, core.Float32, 16, 16, 3, 3), core.ConvParams{Windows: windows, Groups: 1})
		y = core.Softmax(core.Pool(op.PoolMax, y, core.PoolParams{Windows: windows}), 1)
	}
	program, err := core.Compile([]core.Value{input}, []core.Value{y}, core.CompileParams{})
	if err != nil {
		t.Fatal(err)
	}
	once := func() {
		outputs, err := program.Run(t.Context(), x)
		if err != nil || outputs[0].Release() != nil {
			t.Fatal("the run failed:", err)
		}
	}
	if allocations := testing.AllocsPerRun(3, once); allocations > 20 {
		t.Errorf("a run of 30 steps allocates %v times", allocations)
	}
}
