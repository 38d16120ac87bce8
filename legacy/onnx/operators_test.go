package onnx_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/legacy/internal/recorded"
	"github.com/mxnp/mxnp/legacy/onnx"
	"github.com/mxnp/mxnp/shapeflags"
)

var (
	casesFolder = flag.String("cases", "../testdata/operators", "where the recorded calls are")
	keepFolder  = flag.String("keep", "", "where to leave the exports, for tests/peers/onnx_operators.py to run")
)

type recordedCall recorded.Call

// inferenceCalls leaves out what a model does not do: training, and calls that fail or give nothing.
func inferenceCalls(t *testing.T) (calls []recordedCall) {
	for _, c := range recorded.Calls(t, *casesFolder) {
		if !c.Train && !c.Refused && len(c.Outputs) > 0 {
			calls = append(calls, recordedCall(c))
		}
	}
	return append(calls, draws()...)
}

// draws returns calls of the samplers, whose answers cannot be recorded. The script checks their moments.
func draws() (calls []recordedCall) {
	const count = 40000
	floats := func(shape ...int) []recorded.Array { return []recorded.Array{{DType: "float32", Shape: shape}} }
	add := func(op, keywords string, inputs, outputs []recorded.Array) {
		c := recordedCall{Place: "draw" + op, Op: op, Attrs: map[string]string{}, Inputs: inputs, Outputs: outputs, NPShape: strings.HasPrefix(op, "_npi")}
		for keyword := range strings.FieldsSeq(strings.ReplaceAll(keywords, "N", fmt.Sprintf("(%d,)", count))) {
			key, value, _ := strings.Cut(keyword, "=")
			c.Attrs[key] = value
		}
		calls = append(calls, c)
	}
	for op, keywords := range map[string]string{
		"_random_uniform": "shape=N low=1 high=3", "_random_normal": "shape=N loc=1 scale=2", "_random_exponential": "shape=N lam=4",
		"_random_gamma": "shape=N", "_random_poisson": "shape=N", "_random_negative_binomial": "shape=N", "_random_generalized_negative_binomial": "shape=N",
		"_npi_gumbel": "size=N loc=1 scale=2", "_npi_logistic": "size=N loc=1 scale=2",
		"_npi_rayleigh": "size=N scale=2", "_npi_pareto": "size=N a=9", "_npi_weibull": "size=N a=2", "_npi_powerd": "size=N a=3",
		"_npi_bernoulli": "size=N prob=0.25 is_logit=False",
	} {
		add(op, keywords, nil, floats(count))
	}
	add("_random_randint", "shape=N low=-2 high=3", nil, []recorded.Array{{DType: "int32", Shape: []int{count}}})
	add("_sample_multinomial", "shape=N dtype=float32", floats(3), floats(count))
	add("_shuffle", "", floats(count), floats(count))
	add("Dropout", "p=0.2 mode=always", floats(count), floats(count))
	return calls
}

// model returns the call as a model, with example shapes of another batch size. Input i is named xi.
func (c recordedCall) model(t *testing.T) (*operator.Op, *legacy.Model, map[string][]int) {
	mode := shapeflags.From(t.Context())
	if c.NPShape {
		mode = shapeflags.NumPy
	}
	op, err := operator.New(c.Op, c.Attrs, len(c.Inputs), mode)
	must(t, err)
	type object = map[string]any
	codes := map[string]int{"float32": 0, "float64": 1, "float16": 2, "uint8": 3, "int32": 4, "int8": 5, "int64": 6, "bool": 7}
	nodes, inputs, heads := []object{}, [][3]int{}, [][3]int{}
	weights, shapes := map[string]legacy.NDArray{}, map[string][]int{}
	for i, a := range c.Inputs {
		name := fmt.Sprint("x", i)
		nodes = append(nodes, object{"op": "null", "name": name, "inputs": []int{}, "attrs": object{"__dtype__": fmt.Sprint(codes[a.DType])}})
		if inputs = append(inputs, [3]int{i}); op.Inputs[i].Role.IsStored() {
			weights[name] = face.Wrap[legacy.NDArray](a.Value())
		} else if shapes[name] = append([]int{}, a.Shape...); slices.Contains(c.Batched, i) {
			shapes[name][0] *= 3
		}
	}
	for i := range c.Outputs {
		heads = append(heads, [3]int{len(nodes), i})
	}
	attrs := object{"mxnet_version": []any{"int", 10901}}
	if c.NPShape {
		attrs["is_np_shape"] = []any{"int", 1}
	}
	nodes = append(nodes, object{"op": c.Op, "name": "call", "attrs": c.Attrs, "inputs": inputs})
	m := load(t, object{"nodes": nodes, "heads": heads, "attrs": attrs}, weights)
	for name := range shapes {
		if !slices.ContainsFunc(m.Inputs(), func(p legacy.Port) bool { return p.Name == name }) {
			delete(shapes, name)
		}
	}
	return op, m, shapes
}

func TestOperatorsExportOrAreDocumented(t *testing.T) {
	documented := documentedRefusals(t)
	refused := map[string]bool{} // by each operator that has a call, whether any was
	for _, c := range inferenceCalls(t) {
		t.Run(c.Op+"/"+c.Place, func(t *testing.T) {
			op, m, shapes := c.model(t)
			var file bytes.Buffer
			summary, err := onnx.Write(t.Context(), m, &file, shapes)
			if refused[op.Name] = refused[op.Name] || err != nil; errors.Is(err, core.ErrUnsupported) {
				if !documented[op.Name] {
					t.Errorf("docs/onnx.md does not list `%s`: %v", op.Name, err)
				}
				return
			}
			must(t, err)
			checkWellFormed(t, file.Bytes())
			for i, want := range c.Outputs {
				got := summary.Outputs[i]
				sizes, _ := got.Shape.Sizes()
				fits := slices.EqualFunc(sizes, want.Shape, func(got, want int) bool { return got == want || got == core.Unknown })
				if got.DType.String() != want.DType || !fits {
					t.Errorf("output %d is %v%v, want %s%v", i, got.DType, got.Shape, want.DType, want.Shape)
				}
			}
			if *keepFolder != "" {
				must(t, os.WriteFile(filepath.Join(*keepFolder, c.Place+".onnx"), file.Bytes(), 0o666))
				c.keepResized(t, m, summary)
			}
		})
	}
	for name := range documented {
		if ever, called := refused[name]; !operator.Exists(name) || called && !ever {
			t.Errorf("docs/onnx.md lists `%s`, which exports or does not exist", name)
		}
	}
}

// keepResized exports for other sizes along all free axes, and keeps that too if it claims to take the recorded ones.
func (c recordedCall) keepResized(t *testing.T, m *legacy.Model, first *onnx.Summary) {
	shapes := map[string][]int{}
	for _, p := range first.Inputs {
		i, _ := strconv.Atoi(p.Name[1:])
		shapes[p.Name], _ = p.Shape.Sizes()
		for axis, size := range shapes[p.Name] {
			if size == core.Unknown {
				shapes[p.Name][axis] = 2*c.Inputs[i].Shape[axis] + 1
			}
		}
	}
	var file bytes.Buffer
	if second, err := onnx.Write(t.Context(), m, &file, shapes); err == nil && fmt.Sprint(second.Inputs) == fmt.Sprint(first.Inputs) {
		must(t, os.WriteFile(filepath.Join(*keepFolder, c.Place+".resized"), file.Bytes(), 0o666))
	}
}

// documentedRefusals returns the operators in the manual's table of those that cannot be exported.
func documentedRefusals(t *testing.T) map[string]bool {
	page, _ := os.ReadFile("../../docs/onnx.md")
	_, section, _ := strings.Cut(string(page), "## Operators that cannot be exported")
	names := map[string]bool{}
	for _, row := range regexp.MustCompile(`(?m)^\|[^|]*\|`).FindAllString(section, -1) {
		for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(row, -1) {
			names[name[1]] = true
		}
	}
	return names
}
