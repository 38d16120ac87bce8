package legacy_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/params"
)

const demo = "../docs/examples/shapes"

func ramp(ctx context.Context, shape ...int) legacy.NDArray {
	data := make([]float32, core.Shape(shape).Len())
	for i := range data {
		data[i] = float32(i * i % 251)
	}
	return legacy.FromSlice(ctx, data, shape)
}

func wantError(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got %v, want the kind %q", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q does not say %q", err, part)
		}
	}
}

func TestOneModelServesManyGoroutinesAndShapes(t *testing.T) {
	ctx := t.Context()
	shared, err := legacy.Open(ctx, demo)
	must(t, err)
	alone, err := legacy.LoadCheckpointFS(ctx, os.DirFS(demo), "shapes-symbol.json", "shapes-0000.params")
	must(t, err)
	run := func(m *legacy.Model, i int) []float32 {
		outputs, err := m.Run(ctx, map[string]legacy.NDArray{"data": ramp(ctx, 1+i%2, 3, 8+i, 9)})
		if err != nil {
			t.Error(err)
			return nil
		}
		values, _ := legacy.ToSlice[float32](outputs[0])
		return values
	}
	want := make([][]float32, 40) // more shapes than the cache holds
	for i := range want {
		want[i] = run(alone, i)
	}
	var wg sync.WaitGroup
	for g := range 8 {
		wg.Go(func() {
			for j := range want {
				if i := (j + g/2*7) % len(want); !slices.Equal(run(shared, i), want[i]) {
					t.Errorf("shape %d gives another answer", i)
				}
			}
		})
	}
	wg.Wait()
}

func TestRunRefusals(t *testing.T) {
	ctx := t.Context()
	m, err := legacy.Open(ctx, demo)
	must(t, err)
	good := ramp(ctx, 1, 3, 8, 8)
	run := func(ctx context.Context, name string, x legacy.NDArray) error {
		_, err := m.Run(ctx, map[string]legacy.NDArray{name: x})
		return err
	}
	wantError(t, run(ctx, "image", good), core.ErrArgument, `no input "image"`, `"data"`)
	wantError(t, run(ctx, "softmax_label", good), core.ErrArgument, `"data"`)
	wantError(t, run(ctx, "data", ramp(ctx, 1, 4, 8, 8)), core.ErrShape, `"conv1"`, "(1,4,8,8)")
	wantError(t, run(ctx, "data", ramp(ctx, 1, 3, 2, 2)), core.ErrShape, `"pool2"`)
	wantError(t, run(ctx, "data", legacy.Cast(good, core.Float64)), core.ErrDType, "float64")
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	wantError(t, run(cancelled, "data", good), context.Canceled)
	must(t, run(ctx, "data", good))
}

func TestInnerOutputs(t *testing.T) {
	m, err := legacy.Open(t.Context(), demo, legacy.Outputs("pool1_output", "fc_output"))
	must(t, err)
	d, err := m.Describe(map[string][]int{"data": {-1, 3, 8, 6}})
	must(t, err)
	if got := fmt.Sprint(d.Outputs); got != "[{pool1_output float32 (?, 12, 4, 3)} {fc_output float32 (?, 4)}]" {
		t.Error(got)
	}
	_, err = legacy.Open(t.Context(), demo, legacy.Outputs("fc"))
	wantError(t, err, core.ErrArgument, `"fc_output"`)
}

// loadGraph loads a chain of nodes, given as JSON after the variable data, with these weights.
func loadGraph(t *testing.T, nodes string, weights map[string]core.Value, options ...legacy.Option) (*legacy.Model, error) {
	var arrays []params.Array
	for name, w := range weights {
		arrays = append(arrays, params.Array{Name: name, Value: w})
	}
	var stored bytes.Buffer
	must(t, params.Write(&stored, arrays, false))
	symbol := fmt.Sprintf(`{"nodes":[{"op":"null","name":"data","inputs":[]},%s],"arg_nodes":[],"heads":[[%d,0]]}`, nodes, strings.Count(nodes, `"op"`))
	files := fstest.MapFS{"s": {Data: []byte(symbol)}, "p": {Data: stored.Bytes()}}
	return legacy.LoadCheckpointFS(t.Context(), files, "s", "p", options...)
}

func TestSourcesTellApartLayersOfOneName(t *testing.T) {
	m, err := loadGraph(t, `{"op":"relu","name":"fwd","inputs":[[0,0]]},{"op":"relu","name":"fwd","inputs":[[1,0]]},
		{"op":"null","name":"w","inputs":[]},{"op":"add_n","name":"sum","attrs":{"num_args":"4"},"inputs":[[2,0],[3,0],[0,0],[1,0]]}`,
		map[string]core.Value{"arg:w": core.Copy(core.Full([]int{2}, 1, core.Float32))})
	must(t, err)
	d, err := m.Describe(nil)
	must(t, err)
	if got := fmt.Sprint(d.Layers[0].Sources, d.Layers[1].Sources, d.Layers[2].Sources, d.OutputSources); got != "[-1] [0] [1 -1 0] [2]" {
		t.Error(got)
	}
}

func TestEverythingThatIsMissingIsListedAtOnce(t *testing.T) {
	const nodes = `{"op":"null","name":"w1","inputs":[]},{"op":"null","name":"b1","inputs":[]},
		{"op":"FullyConnected","name":"fc1","attrs":{"num_hidden":"2"},"inputs":[[0,0],[1,0],[2,0]]},
		{"op":"null","name":"w2","inputs":[]},{"op":"null","name":"b2","inputs":[]},
		{"op":"FullyConnected","name":"fc2","attrs":{"num_hidden":"3"},"inputs":[[3,0],[4,0],[5,0]]},
		{"op":"Levitate","name":"up","inputs":[[6,0]]},{"op":"Vanish","name":"away","inputs":[[7,0]]}`
	ones := func(shape ...int) core.Value { return core.Copy(core.Full(shape, 1, core.Float32)) }
	weights := map[string]core.Value{"arg:w1": ones(5, 4), "arg:w2": ones(3, 7)}
	_, err := loadGraph(t, nodes, weights)
	wantError(t, err, core.ErrUnsupported, `"Levitate"`, `"Vanish"`, `"b1", "b2"`, `"w1" is float32(5,4)`, `"w2" is float32(3,7)`)

	m, err := loadGraph(t, nodes, weights, legacy.Unchecked())
	must(t, err)
	d, err := m.Describe(nil)
	if must(t, err); len(d.Problems) != 4 || len(d.Layers) != 4 {
		t.Errorf("got %+v", d)
	}
	_, err = loadGraph(t, nodes, map[string]core.Value{"w1": ones(2, 4), "b1": ones(2)}, legacy.Outputs("fc1_output"))
	must(t, err)
}

func TestFloat16WeightsUnderEverySpelling(t *testing.T) {
	for _, key := range []string{"param", "attr", "attrs"} {
		nodes := strings.ReplaceAll(`{"op":"Cast","name":"c","KEY":{"dtype":"float16"},"inputs":[[0,0]]},{"op":"null","name":"w","inputs":[]},
			{"op":"FullyConnected","name":"fc","KEY":{"num_hidden":"1","no_bias":"True"},"inputs":[[1,0],[2,0]]}`, "KEY", key)
		m, err := loadGraph(t, nodes, map[string]core.Value{"arg:w": core.Full([]int{1, 2}, 1, core.Float16)})
		must(t, err)
		outputs, err := m.Run(t.Context(), map[string]legacy.NDArray{"data": legacy.FromSlice(t.Context(), []float32{1, 2}, []int{1, 2})})
		if must(t, err); outputs[0].String() != "[[3.]]\n<NDArray float16(1,1)>" {
			t.Errorf("under %s: %v", key, outputs[0])
		}
	}
}

func TestSwappedFilesAreNamed(t *testing.T) {
	_, err := legacy.LoadCheckpoint(t.Context(), demo+"/shapes-0000.params", demo+"/shapes-symbol.json")
	wantError(t, err, core.ErrFormat, "shapes-0000.params", ".params)")
}
