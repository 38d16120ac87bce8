package core_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/networktest"
	"github.com/mxnp/mxnp/kernels/op"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func floats(t failer, x core.Value) []float64 {
	t.Helper()
	values, err := core.ToSlice[float64](core.Cast(x, core.Float64))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return values
}

func wantClose(t failer, got, want core.Value, tolerance float64) {
	t.Helper()
	g, w := floats(t, got), floats(t, want)
	if got.DType() != want.DType() || !slices.Equal(got.Shape(), want.Shape()) {
		t.Fatalf("got %v, want %v", got, want)
	}
	scale := 1.0
	for _, v := range w {
		scale = max(scale, math.Abs(v))
	}
	for i := range w {
		if !(math.Abs(g[i]-w[i]) <= tolerance*scale) {
			t.Fatalf("element %d of %v is %v, want %v", i, got, g[i], w[i])
		}
	}
}

var noise, drawNetwork = networktest.Noise, networktest.Draw

func run(t failer, f func(core.Value) []core.Value, x core.Value, params core.CompileParams) []core.Value {
	t.Helper()
	input := core.Input(x.DType(), x.Shape())
	program, err := core.Compile([]core.Value{input}, f(input), params)
	if err != nil {
		t.Fatalf("%v", err)
	}
	outputs, err := program.Run(context.Background(), x)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return outputs
}

func TestCompiledEqualsEager(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, x := drawNetwork(t, core.Float32)
		before := core.Copy(x)
		for i, y := range run(t, f, x, core.CompileParams{}) {
			wantClose(t, y, f(x)[i], 1e-3)
		}
		wantClose(t, x, before, 0)
	})
}

func TestProgramRefusals(t *testing.T) {
	x := core.Input(core.Float32, []int{2})
	program, err := core.Compile([]core.Value{x}, []core.Value{core.Map(op.Exp, core.Float32, x)}, core.CompileParams{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := program.Run(t.Context(), noise(0, core.Float32, 3)); !errors.Is(err, core.ErrShape) {
		t.Errorf("another shape: %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := program.Run(cancelled, noise(0, core.Float32, 2)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	huge := core.Copy(core.Broadcast(x, []int{1 << 20, 1 << 10, 1 << 10, 2}))
	if _, err := core.Compile([]core.Value{x}, []core.Value{huge}, core.CompileParams{}); !errors.Is(err, core.ErrLimit) {
		t.Errorf("too large: %v", err)
	}
}

func TestCallbacksRunInPrograms(t *testing.T) {
	refusal := errors.New("refused")
	count := func(x core.Value) []core.Value {
		return core.Callback("count", func(in []core.Value) ([]core.Value, error) {
			if n := core.NonZero(in[0]).Len(); n > 0 {
				return []core.Value{core.Scalar(int8(n)), core.Cast(in[0], core.Float64)}, nil
			}
			return nil, refusal
		}, []core.Signature{{DType: core.Int8}, {DType: core.Float64, Shape: x.Shape()}}, core.Map(op.Negative, core.Float32, x))
	}
	x := core.FromSlice([]float32{1, 0, 2}, []int{3})
	for _, got := range [][]core.Value{count(x), run(t, count, x, core.CompileParams{})} {
		wantClose(t, got[0], core.Scalar[int8](2), 0)
		wantClose(t, got[1], core.FromSlice([]float64{-1, 0, -2}, []int{3}), 0)
	}
	if err := count(core.Full([]int{3}, 0, core.Float32))[1].Err(); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
}

func TestRunIntoMayOverwriteItsInputs(t *testing.T) {
	checkOverwriting(t, 90)
	checkOverwriting(t, 500) // which is computed a slice at a time
}

func checkOverwriting(t *testing.T, side int) {
	add := func(a, b core.Value) core.Value { return core.Map(op.Add, core.Float32, a, b) }
	flipped := func(x core.Value) core.Value { return core.Transpose(x, []int{1, 0}) }
	for name, f := range map[string]func(a, b core.Value) []core.Value{
		"in step":    func(a, b core.Value) []core.Value { return []core.Value{add(a, b), add(add(a, b), b)} },
		"exchanged":  func(a, b core.Value) []core.Value { return []core.Value{b, a} },
		"read later": func(a, b core.Value) []core.Value { return []core.Value{add(b, b), add(a, b)} },
		"transposed": func(a, b core.Value) []core.Value { return []core.Value{add(flipped(a), b), flipped(b)} },
		"mirrored":   func(a, b core.Value) []core.Value { y := add(flipped(a), b); return []core.Value{y, add(y, b)} },
		"multiplied": func(a, b core.Value) []core.Value { return []core.Value{core.MatMul(a, b, core.Float32), b} },
	} {
		symbols := []core.Value{core.Input(core.Float32, []int{side, side}), core.Input(core.Float32, []int{side, side})}
		program, err := core.Compile(symbols, f(symbols[0], symbols[1]), core.CompileParams{})
		if err != nil {
			t.Fatal(err)
		}
		for _, place := range []func(a, b core.Value) []core.Value{
			func(a, b core.Value) []core.Value { return []core.Value{a, b} },
			func(a, b core.Value) []core.Value { return []core.Value{b, a} },
			func(a, _ core.Value) []core.Value { return []core.Value{{}, flipped(a)} },
		} {
			t.Run(name, func(t *testing.T) {
				a, b := core.Copy(noise(0, core.Float32, side, side)), core.Copy(noise(1, core.Float32, side, side))
				want, outputs := f(core.Copy(a), core.Copy(b)), place(a, b)
				if err := program.RunInto(t.Context(), outputs, a, b); err != nil {
					t.Fatal(err)
				}
				wantClose(t, outputs[0], want[0], 0)
				wantClose(t, outputs[1], want[1], 0)
			})
		}
	}
}
