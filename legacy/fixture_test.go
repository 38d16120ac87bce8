package legacy_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/recorded"
)

type (
	recordedCall  recorded.Call
	recordedArray = recorded.Array
)

func recordedCalls(t testing.TB) (calls []recordedCall) {
	for _, c := range recorded.Calls(t, "testdata/operators") {
		calls = append(calls, recordedCall(c))
	}
	return calls
}

func load(arrays []recordedArray) []legacy.NDArray {
	loaded := make([]legacy.NDArray, len(arrays))
	for i, a := range arrays {
		loaded[i] = face.Wrap[legacy.NDArray](a.Value())
	}
	return loaded
}

// checkArray compares integers exactly, and floats within tolerance of the largest wanted one, or of 1.
func checkArray(t *testing.T, what string, got core.Value, a recordedArray, tolerance float64) {
	t.Helper()
	want := a.Value()
	if got.Err() != nil || got.DType() != want.DType() || !slices.Equal(got.Shape(), want.Shape()) {
		t.Errorf("%s is %v, want %v", what, got, want)
		return
	}
	if !want.DType().IsFloat() {
		g, _ := core.ToSlice[int64](core.Cast(got, core.Int64))
		if w, _ := core.ToSlice[int64](core.Cast(want, core.Int64)); !slices.Equal(g, w) {
			t.Errorf("%s is %v, want %v", what, g, w)
		}
		return
	}
	g, _ := core.ToSlice[float64](core.Cast(got, core.Float64))
	w, _ := core.ToSlice[float64](core.Cast(want, core.Float64))
	scale := 1.0
	for _, v := range w {
		if math.Abs(v) > scale && !math.IsInf(v, 0) {
			scale = math.Abs(v)
		}
	}
	for i := range w {
		if isClose := g[i] == w[i] || math.Abs(g[i]-w[i]) <= tolerance*scale; !isClose && (!math.IsNaN(g[i]) || !math.IsNaN(w[i])) {
			t.Errorf("element %d of %s is %v, want %v", i, what, g[i], w[i])
			return
		}
	}
}
