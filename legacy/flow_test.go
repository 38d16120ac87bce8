package legacy_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
)

type arrays = []legacy.NDArray

// flows are the twins of the graphs in tests/fixtures/graphs.py.
var flows = map[string]func(ctx context.Context, in map[string]legacy.NDArray) (arrays, error){
	"foreach": func(ctx context.Context, in map[string]legacy.NDArray) (arrays, error) {
		stacked, final, err := legacy.ForEach(ctx, func(item, states arrays) (arrays, arrays) {
			next := legacy.Tanh(legacy.ElemwiseAdd(item[0], legacy.FullyConnected(states[0], in["w"], legacy.NDArray{}, 3)))
			return arrays{legacy.Multiply(next, 2)}, arrays{next}
		}, arrays{in["x"]}, arrays{in["h"]})
		return append(stacked, final...), err
	},
	"while": func(ctx context.Context, in map[string]legacy.NDArray) (arrays, error) {
		stacked, final, err := legacy.WhileLoop(ctx,
			func(vars arrays) legacy.NDArray { return legacy.Lesser(vars[0], 3) },
			func(vars arrays) (arrays, arrays) {
				product := legacy.ElemwiseMul(vars[1], in["w"])
				return arrays{product}, arrays{legacy.Add(vars[0], 1), legacy.Tanh(product)}
			}, arrays{in["count"], in["h"]}, 5)
		if err != nil {
			return nil, err
		}
		return arrays{legacy.SliceAxis(stacked[0], 0, 0, 3), final[1]}, nil
	},
	"then": branch, "else": branch,
}

func branch(ctx context.Context, in map[string]legacy.NDArray) (arrays, error) {
	return legacy.Cond(ctx, legacy.Greater(in["count"], 0),
		func() arrays { return arrays{legacy.ElemwiseMul(in["x"], in["w"])} },
		func() arrays { return arrays{legacy.Exp(in["x"])} })
}

func TestControlFlowGivesMXNetsAnswers(t *testing.T) {
	for name, build := range flows {
		t.Run(name, func(t *testing.T) {
			ctx, recorded := t.Context(), loadArrays(t, name)
			variables := map[string]legacy.NDArray{}
			for key := range recorded {
				variables[key] = legacy.Var(ctx, key)
			}
			checkOutputs := func(outputs arrays, err error) {
				must(t, err)
				for i, y := range outputs {
					wantNear(t, fmt.Sprint("output ", i), y, recorded[fmt.Sprint("output:", i)])
				}
			}
			checkOutputs(build(ctx, recorded))

			symbols, err := build(ctx, variables)
			must(t, err)
			built, err := legacy.Group(symbols...)
			must(t, err)
			for _, g := range []*legacy.Graph{loadFixture(t, name), built, resaved(ctx, t, built)} {
				exec, err := legacy.Bind(ctx, g.Outputs(), recorded)
				must(t, err)
				checkOutputs(exec.Forward(ctx, legacy.Training()))
				grads, err := exec.Backward(ctx)
				must(t, err)
				for key, want := range recorded {
					if variable, ok := strings.CutPrefix(key, "grad:"); ok {
						wantNear(t, key, grads[variable], want)
					}
				}
			}
		})
	}
}

func TestALoopInfersItsWeights(t *testing.T) {
	shapes, err := loadFixture(t, "foreach").InferShape(t.Context(), map[string][]int{"x": {7, 2, 3}, "h": {2, 3}})
	if must(t, err); fmt.Sprint(shapes["w"], shapes["_foreach0_output0"]) != "[3 3] [7 2 3]" {
		t.Error(shapes)
	}
}

func TestALongLoopCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, _, err := legacy.WhileLoop(ctx, func(vars arrays) legacy.NDArray { return vars[0] },
		func(vars arrays) (arrays, arrays) { return nil, vars }, arrays{legacy.Ones(ctx, []int{1})}, 1<<30)
	wantError(t, err, context.DeadlineExceeded)
}

// The operator gives x times a factor, and x's sum. Its variants differ in what they declare.
func init() {
	_ = legacy.RegisterCustom("scale", func(attrs map[string]string) (legacy.CustomOp, error) {
		factor, err := strconv.ParseFloat(attrs["factor"], 64)
		op := legacy.CustomOp{Outputs: []string{"scaled", "total"}, Forward: func(_ context.Context, in arrays) (arrays, error) {
			if in[0].Shape().Len() > 3 {
				return nil, errTooLong
			}
			return arrays{legacy.Multiply(in[0], factor), legacy.Sum(in[0])}, nil
		}}
		if attrs["shapes"] == "true" {
			op.InferShape = func(in [][]int) ([][]int, error) { return [][]int{in[0], {1}}, nil }
		}
		if attrs["rule"] == "true" {
			op.Backward = func(_ context.Context, _, _, seeds arrays) (arrays, error) {
				return arrays{legacy.BroadcastSub(legacy.Multiply(seeds[0], factor), seeds[1])}, nil // not the derivative
			}
		}
		return op, err
	})
}

var errTooLong = errors.New("too long")

func TestCustomOperators(t *testing.T) {
	ctx := t.Context()
	for variant := range 4 {
		attrs := map[string]string{"factor": "3", "shapes": fmt.Sprint(variant%2 == 0), "rule": fmt.Sprint(variant < 2)}
		symbols, err := legacy.Custom(ctx, "scale", attrs, legacy.Var(ctx, "x"))
		must(t, err)
		exec, err := legacy.Bind(ctx, symbols, map[string]legacy.NDArray{"x": legacy.Ones(ctx, []int{2})})
		must(t, err)
		outputs, err := exec.Forward(ctx, legacy.Training())
		must(t, err)
		wantNear(t, "scaled", outputs[0], legacy.Full(ctx, []int{2}, 3))
		wantNear(t, "total", outputs[1], legacy.Full(ctx, []int{1}, 2))
		grads, err := exec.Backward(ctx)
		must(t, err)
		wantNear(t, fmt.Sprint("the gradient with ", attrs), grads["x"], legacy.Full(ctx, []int{2}, float64(2+variant/2*2)))
		_, err = exec.Forward(ctx, legacy.Feed(map[string]legacy.NDArray{"x": legacy.Ones(ctx, []int{4})}))
		wantError(t, err, errTooLong)
	}
	_, err := legacy.Invoke(ctx, "Custom", map[string]string{"op_type": "unheard"}, legacy.Var(ctx, "x"))
	wantError(t, err, core.ErrUnsupported, "RegisterCustom")
	_, err = legacy.Custom(ctx, "scale", map[string]string{"factor": "many"}, legacy.Var(ctx, "x"))
	wantError(t, err, core.ErrArgument, "many")
}

func TestTheEnginesCopiesAndCachedSubgraphsRun(t *testing.T) {
	const body = `"subgraphs":[{"nodes":[{"op":"null","name":"in","inputs":[]},{"op":"negative","name":"n","inputs":[[0,0]]}],"arg_nodes":[0],"heads":[[1,0]]}]`
	for name, copier := range map[string]string{"_CachedOp": "_CrossDeviceCopy", "_CachedOpThreadSafe": "_copyto"} {
		symbol := `{"nodes":[{"op":"null","name":"data","inputs":[]},{"op":"` + copier + `","name":"c","inputs":[[0,0]]},
			{"op":"` + name + `","name":"cached","attrs":{"static_alloc":"true"},"inputs":[[1,0]],` + body + `}],"arg_nodes":[0],"heads":[[2,0]]}`
		path := filepath.Join(t.TempDir(), "net-symbol.json")
		must(t, os.WriteFile(path, []byte(symbol), 0o600))
		m, err := legacy.Open(t.Context(), path)
		must(t, err)
		outputs, err := m.Run(t.Context(), map[string]legacy.NDArray{"data": legacy.Ones(t.Context(), []int{2})})
		must(t, err)
		wantNear(t, name, outputs[0], legacy.Full(t.Context(), []int{2}, -1))
	}
}
