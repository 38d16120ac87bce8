package hardening_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
	"github.com/mxnp/mxnp/np"
)

// length is enough for an array's memory to be recycled.
const length = 1024

func filled(v float32) np.Array { return np.FromSlice(slices.Repeat([]float32{v}, length)) }

// wantFilled first has new arrays take whatever memory has been handed back.
func wantFilled[A face.Array](t *testing.T, a A, v float32) {
	t.Helper()
	for range 16 {
		filled(-99)
	}
	got, err := core.ToSlice[float32](face.Value(a))
	if err != nil || slices.Min(got) != v || slices.Max(got) != v {
		t.Fatalf("got %v, %v; want all %v", got[:min(len(got), 4)], err, v)
	}
}

func second[T any](_ T, err error) error { return err }

func TestEveryUseAfterReleaseIsAnError(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "file")
	a, x := filled(1), migrate.ToLegacy(filled(1))
	double := np.Compile(func(a np.Array) np.Array { return np.Add(a, a) })
	args := map[string]legacy.NDArray{"x": x}
	exec, err := legacy.Bind(ctx, []legacy.NDArray{legacy.ReLU(legacy.Var(ctx, "x"))}, args)
	for _, err := range []error{err, double(a).Err(), second(exec.Forward(ctx)), a.Release(), x.Release()} {
		codectest.Check(t, err)
	}
	for use, err := range map[string]error{
		"np release": a.Release(), "np view": a.At(np.I(0)).Err(), "np slice": second(np.ToSlice[float32](a)),
		"np data": second(np.Data[float32](a)), "np item": second(np.Item[float32](a, 0)), "np values": second(np.Values[float32](a)),
		"np target": np.AddInto(a, filled(1), 1), "np source": np.AddInto(filled(1), a, 1), "np set": np.Set(a, 0, np.I(0)),
		"np compiled": double(a).Err(), "np watch": np.Watch(a).Err(), "np save": np.Save(path, a), "np text": np.SaveTxt(path, a),
		"np archive": np.SaveZ(path, map[string]np.Array{"a": a}), "np safetensors": np.SaveSafetensors(path, map[string]np.Array{"a": a}),
		"legacy release": x.Release(), "legacy slice": second(legacy.ToSlice[float32](x)), "legacy save": legacy.Save(ctx, path, args),
		"legacy executor": second(exec.Forward(ctx)), "legacy node": legacy.ElemwiseAdd(legacy.Var(ctx, "y"), x).Err(),
		"crossing to np": migrate.ToNP(x).Err(), "crossing to legacy": migrate.ToLegacy(a).Err(),
	} {
		t.Run(use, func(t *testing.T) { codectest.Refused(t, err, core.ErrState, "after Release") })
	}
	codectest.Equal(t, strings.Count(fmt.Sprint(a, x), "after Release"), 2)
}

func TestRacingReleasesCountOnce(t *testing.T) {
	for range 300 {
		a := filled(7)
		view := np.Reshape(a, []int{2, -1})
		var succeeded atomic.Int32
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				if a.Release() == nil {
					succeeded.Add(1)
				}
			})
		}
		wg.Wait()
		codectest.Equal(t, succeeded.Load(), 1)
		wantFilled(t, view, 7)
	}
}

func TestWhatSharesMemoryOutlivesARelease(t *testing.T) {
	for name, share := range map[string]func(np.Array) (read func() np.Array){
		"a view": func(a np.Array) func() np.Array {
			view := np.Transpose(a)
			return func() np.Array { return view }
		},
		"the other face's view": func(a np.Array) func() np.Array {
			x := migrate.ToLegacy(np.Transpose(a))
			return func() np.Array { return migrate.ToNP(x) }
		},
		"a slice": func(a np.Array) func() np.Array {
			data, _ := np.Data[float32](a)
			return func() np.Array { return np.FromSlice(data) }
		},
		"an iterator": func(a np.Array) func() np.Array {
			values, _ := np.Values[float32](a)
			return func() np.Array { return np.FromSlice(slices.Collect(values)) }
		},
		"a tape": func(a np.Array) func() np.Array {
			w := np.Watch(filled(1))
			y := np.Sum(np.Multiply(w, a))
			return func() np.Array { return np.Gradients(y, []np.Array{w})[0] }
		},
		"a compiled function": func(a np.Array) func() np.Array {
			times := np.Compile(func(b np.Array) np.Array { return np.Multiply(a, b) })
			times(filled(1))
			return func() np.Array { return times(filled(1)) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := filled(7)
			read := share(a)
			codectest.Check(t, a.Release())
			codectest.Refused(t, a.Release(), core.ErrState)
			wantFilled(t, filled(0), 0)
			wantFilled(t, read(), 7)
		})
	}
}

func TestAModelOutlivesItsArrays(t *testing.T) {
	ctx, prefix := t.Context(), filepath.Join(t.TempDir(), "net")
	data, weight := legacy.Var(ctx, "data"), legacy.Var(ctx, "weight")
	product := legacy.ElemwiseMul(data, weight)
	g, err := legacy.Group(product, product, data, weight)
	codectest.Check(t, err)
	codectest.Check(t, legacy.SaveCheckpoint(ctx, prefix, 0, g, map[string]legacy.NDArray{"weight": migrate.ToLegacy(filled(3))}))
	m, err := legacy.Open(ctx, prefix)
	codectest.Check(t, err)
	for range 2 {
		x := migrate.ToLegacy(filled(2))
		codectest.Check(t, m.Params()["weight"].Release())
		outputs, err := m.Run(ctx, map[string]legacy.NDArray{"data": x})
		codectest.Check(t, err)
		codectest.Check(t, x.Release())
		for i, want := range []float32{6, 6, 2, 3} {
			wantFilled(t, outputs[i], want)
			codectest.Check(t, outputs[i].Release())
		}
	}
}

func TestBackwardOutlivesTheForwardPassArrays(t *testing.T) {
	ctx, x := t.Context(), migrate.ToLegacy(filled(4))
	v := legacy.Var(ctx, "x")
	exec, err := legacy.Bind(ctx, []legacy.NDArray{legacy.ElemwiseMul(v, v), legacy.Sqrt(v)}, map[string]legacy.NDArray{"x": x})
	codectest.Check(t, err)
	outputs, err := exec.Forward(ctx, legacy.Training())
	codectest.Check(t, err)
	for _, y := range append(outputs, x) {
		codectest.Check(t, y.Release())
	}
	wantFilled(t, filled(0), 0)
	grads, err := exec.Backward(ctx)
	codectest.Check(t, err)
	wantFilled(t, grads["x"], 8.25)
}
