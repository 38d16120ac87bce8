//go:build cuda

package cuda_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/cuda"
	"github.com/mxnp/mxnp/internal/networktest"
)

var noise = networktest.Noise

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB) *cuda.Device {
	t.Helper()
	gpu, err := cuda.Open(0)
	must(t, err)
	return gpu
}

// parts returns the real and imaginary parts of x's elements, wherever it is.
func parts(t testing.TB, x core.Value) []float64 {
	t.Helper()
	numbers, err := core.ToSlice[complex128](core.Cast(core.To(x, core.CPU()), core.Complex128))
	must(t, err)
	var out []float64
	for _, z := range numbers {
		out = append(out, real(z), imag(z))
	}
	return out
}

func isClose(got, want, slack float64) bool {
	return got == want || math.Abs(got-want) <= slack || math.IsNaN(got) && math.IsNaN(want)
}

// wantClose compares a GPU's result with the host's, within a share of the largest finite element.
func wantClose(t testing.TB, got, want core.Value, tolerance float64) {
	t.Helper()
	must(t, core.FirstError(want, got))
	if got.Device() == core.CPU() || got.DType() != want.DType() || !slices.Equal(got.Shape(), want.Shape()) {
		t.Fatalf("got %v on %v, want %v on the GPU", got, got.Device(), want)
	}
	g, w, scale := parts(t, got), parts(t, want), 0.0
	for _, v := range w {
		if math.Abs(v) > scale && !math.IsInf(v, 0) {
			scale = math.Abs(v)
		}
	}
	for i := range w {
		if !isClose(g[i], w[i], tolerance*scale) {
			t.Fatalf("element %d of %v is %v, want %v", i/2, got, g[i], w[i])
		}
	}
}

// precision is what a short computation in a dtype may be off by. Integers are exact.
var precision = map[core.DType]float64{
	core.Float16: 2e-3, core.BFloat16: 2e-2, core.Float32: 1e-5, core.Float64: 1e-12, core.Complex64: 1e-5, core.Complex128: 1e-12,
}

// agree runs f on the host and on the GPU.
func agree(t *testing.T, f func(in ...core.Value) core.Value, in ...core.Value) {
	t.Helper()
	moved := make([]core.Value, len(in))
	for i, x := range in {
		moved[i] = core.To(x, open(t))
	}
	want := f(in...)
	wantClose(t, f(moved...), want, precision[want.DType()])
}
