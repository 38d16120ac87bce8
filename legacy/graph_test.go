package legacy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxnp/mxnp/compat"
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

// convnet is the twin of convnet in tests/fixtures/graphs.py.
func convnet(ctx context.Context, t *testing.T) *legacy.Graph {
	var absent legacy.NDArray
	v := func() legacy.NDArray { return legacy.Var(ctx, "") }
	x := legacy.Convolution(legacy.Var(ctx, "data"), v(), absent, []int{3, 3}, 4, legacy.ConvolutionAttrs{Pad: []int{1, 1}}).Named("conv")
	x = legacy.BatchNorm(ctx, x, v(), v(), v(), v(), legacy.BatchNormAttrs{FixGamma: new(false)}).Named("norm")
	x = legacy.Pooling(legacy.Activation(x, "relu").Named("relu"), legacy.PoolingAttrs{Kernel: []int{2, 2}, Stride: []int{2, 2}}).Named("pool")
	x = legacy.FullyConnected(x, v(), v(), 3).Named("fc")
	g, err := legacy.Group(legacy.SoftmaxOutput(x, absent, legacy.SoftmaxOutputAttrs{Normalization: "batch"}).Named("softmax"))
	must(t, err)
	return g
}

func loadFixture(t *testing.T, name string) *legacy.Graph {
	g, err := legacy.LoadGraph(t.Context(), "testdata/graphs/"+name+"-symbol.json")
	must(t, err)
	return g
}

func loadArrays(t *testing.T, name string) map[string]legacy.NDArray {
	arrays, err := legacy.Load(t.Context(), "testdata/graphs/"+name+".params")
	must(t, err)
	return arrays
}

func resaved(ctx context.Context, t *testing.T, g *legacy.Graph) *legacy.Graph {
	path := filepath.Join(t.TempDir(), "symbol.json")
	must(t, g.Save(ctx, path))
	g, err := legacy.LoadGraph(t.Context(), path)
	must(t, err)
	return g
}

func wantNear(t *testing.T, what string, got, want legacy.NDArray) {
	t.Helper()
	g, err := legacy.ToSlice[float32](got)
	w, _ := legacy.ToSlice[float32](want)
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
	if err != nil || !slices.Equal(got.Shape(), want.Shape()) || !slices.EqualFunc(g, w, near) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestNamesAndShapesAreMXNets(t *testing.T) {
	type facts struct {
		Arguments, AuxiliaryStates, Outputs, Internals []string
		Full                                           map[string][]int
	}
	var want facts
	text, err := os.ReadFile("testdata/graphs/convnet.json")
	must(t, err)
	must(t, json.Unmarshal(text, &want))
	ctx := t.Context()
	for _, g := range []*legacy.Graph{convnet(ctx, t), loadFixture(t, "convnet"), resaved(ctx, t, convnet(ctx, t))} {
		full, err := g.InferShape(ctx, map[string][]int{"data": {8, 2, 6, 6}})
		must(t, err)
		if diff := cmp.Diff(want, facts{g.ListArguments(), g.ListAuxiliaryStates(), g.ListOutputs(), g.Internals().ListOutputs(), full}); diff != "" {
			t.Error(diff)
		}
		_, err = g.InferShape(ctx, nil)
		wantError(t, err, core.ErrShape, `"data"`)
		dtypes, err := g.InferType(map[string]core.DType{"data": core.Float16})
		if must(t, err); dtypes["fc_weight"] != core.Float16 || dtypes["norm_gamma"] != core.Float32 {
			t.Error(dtypes)
		}
	}
}

func TestUnknownSizesFlowBothWaysAndFollowTheMode(t *testing.T) {
	for mode, unknown := range map[shapeflags.Mode]int{shapeflags.Legacy: 0, shapeflags.NumPy: -1} {
		ctx := shapeflags.With(t.Context(), mode)
		hole := legacy.Zeros(ctx, []int{unknown, 3}, legacy.Symbolic())
		sum := legacy.ElemwiseAdd(legacy.Var(ctx, "a"), hole).Named("sum")
		g, err := legacy.Group(sum, legacy.Var(ctx, "other"))
		must(t, err)
		other := shapeflags.With(ctx, 1-mode)
		for _, g := range []*legacy.Graph{g, resaved(ctx, t, g), resaved(other, t, g)} {
			got, err := g.InferShapePartial(ctx, nil)
			must(t, err)
			if diff := cmp.Diff(map[string][]int{"a": {unknown, 3}, "sum_output": {unknown, 3}, "other": nil}, got); diff != "" {
				t.Error(mode, diff)
			}
			outputs, err := g.Compose(ctx, map[string]legacy.NDArray{"a": ramp(ctx, 2, 3), "other": ramp(ctx, 1)})
			must(t, err)
			wantNear(t, "the sum", outputs[0], ramp(ctx, 2, 3))
		}
	}
}

func TestTenStepsOfSGDTrackMXNet(t *testing.T) {
	ctx := t.Context()
	g, args, want := convnet(ctx, t), loadArrays(t, "training-start"), loadArrays(t, "training-end")
	exec, err := legacy.Bind(ctx, g.Outputs(), args, legacy.NoGradient("data", "softmax_label"))
	must(t, err)
	labels, _ := legacy.ToSlice[float32](args["softmax_label"])
	momenta, losses := map[string]legacy.NDArray{}, make([]float32, 10)
	for step := range losses {
		outputs, err := exec.Forward(ctx, legacy.Training())
		must(t, err)
		p, _ := legacy.ToSlice[float32](outputs[0])
		for i, label := range labels {
			losses[step] -= float32(math.Log(float64(p[3*i+int(label)]))) / 8
		}
		grads, err := exec.Backward(ctx)
		must(t, err)
		for name, grad := range grads {
			if step == 0 {
				momenta[name] = legacy.ZerosLike(grad)
			}
			attrs := legacy.SGDMomAttrs{Momentum: 0.9, WD: 0.001}
			must(t, legacy.SGDMomUpdate(args[name], grad, momenta[name], 0.05, attrs).CopyTo(args[name]))
		}
	}
	wantNear(t, "the losses", legacy.FromSlice(ctx, losses, []int{10}), want["losses"])
	for name, x := range args {
		wantNear(t, name, x, want[name])
	}

	inference, err := exec.Forward(ctx)
	must(t, err)
	data, prefix := args["data"], filepath.Join(t.TempDir(), "net")
	delete(args, "data")
	delete(args, "softmax_label")
	must(t, legacy.SaveCheckpoint(ctx, prefix, 10, g, args))
	model, err := legacy.Open(ctx, prefix+"-0010")
	must(t, err)
	outputs, err := model.Run(ctx, map[string]legacy.NDArray{"data": data})
	must(t, err)
	wantNear(t, "the saved model's output", outputs[0], inference[0])
	delete(args, "fc_bias")
	wantError(t, legacy.SaveCheckpoint(ctx, prefix, 11, g, args), core.ErrArgument, `"fc_bias"`)
}

func TestATapeAgreesWithAnExecutor(t *testing.T) {
	ctx := t.Context()
	g, args := convnet(ctx, t), loadArrays(t, "training-start")
	sum := legacy.ZerosLike(args["conv_weight"])
	exec, err := legacy.Bind(ctx, g.Outputs(), args, legacy.AddGradients(map[string]legacy.NDArray{"conv_weight": sum}))
	must(t, err)
	for range 2 {
		_, err = exec.Forward(ctx, legacy.Training())
		must(t, err)
		_, err = exec.Backward(ctx)
		must(t, err)
	}
	args["conv_weight"] = legacy.Watch(args["conv_weight"])
	outputs, err := g.Compose(legacy.WithTraining(ctx), args)
	must(t, err)
	grads, err := legacy.Gradients(outputs, []legacy.NDArray{args["conv_weight"]})
	must(t, err)
	wantNear(t, "two gradients added", sum, legacy.Multiply(grads[0], 2))
}

func TestComposeBuildsOnInternals(t *testing.T) {
	ctx := t.Context()
	features, err := legacy.Group(loadFixture(t, "convnet").Find("pool_output"))
	must(t, err)
	outputs, err := features.Compose(ctx, map[string]legacy.NDArray{"data": legacy.Tanh(legacy.Var(ctx, "image"))})
	must(t, err)
	g, err := legacy.Group(outputs...)
	must(t, err)
	if got := fmt.Sprint(g.ListArguments(), g.ListOutputs()); got != "[image conv_weight norm_gamma norm_beta] [pool_output]" {
		t.Error(got)
	}
	wantError(t, features.Find("fc_output").Err(), core.ErrArgument)
}

func TestWhatMXNetLacksIsNotSaved(t *testing.T) {
	g, err := legacy.Group(compat.Add(compat.NumPy, legacy.Var(t.Context(), "x"), 1))
	must(t, err)
	_, err = g.JSON(t.Context())
	wantError(t, err, core.ErrUnsupported, "compat.Add")
}

func TestQuantizedGraphsLoadAndSaveButDoNotBind(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "q.json")
	must(t, os.WriteFile(path, []byte(`{"nodes":[{"op":"null","name":"x","inputs":[]},
		{"op":"_contrib_quantize_v2","name":"q","attrs":{"out_type":"auto"},"inputs":[[0,0]]},
		{"op":"_contrib_dequantize","name":"d","inputs":[[1,0],[1,1],[1,2]]}],"arg_nodes":[0],"heads":[[2,0]]}`), 0o600))
	g, err := legacy.LoadGraph(ctx, path)
	must(t, err)
	g = resaved(ctx, t, g)
	if text, err := g.JSON(ctx); err != nil || !strings.Contains(string(text), `"out_type": "auto"`) || !strings.Contains(string(text), "[1, 2, 0]") {
		t.Errorf("got %s, %v", text, err)
	}
	_, err = legacy.Bind(ctx, g.Outputs(), map[string]legacy.NDArray{"x": ramp(ctx, 1)})
	wantError(t, err, core.ErrUnsupported, "_contrib_quantize_v2", "_contrib_dequantize", "float32 checkpoint")
}
