package project

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/file/safetensors"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/listing"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/random"
)

// The types and the first two functions here have twins in templates/model_test.go.tmpl.

const outputSamples, layerSamples = 1024, 8

type recording struct {
	Runs   []run
	Layers []port // of the first run
}

type run struct{ Inputs, Outputs []port }

type port struct {
	Name  string
	Shape []int
	Below int `json:",omitempty"` // an input holds whole numbers below this, or else fractions
}

func (p port) example(seed int, dtype np.DType) np.Array {
	x := random.DefaultRNG(uint64(seed)).Random(append([]int{}, p.Shape...))
	if p.Below > 0 {
		x = np.Floor(np.Multiply(x, p.Below))
	}
	return np.AsType(x, dtype)
}

func summarize(y np.Array, count int) np.Array {
	if y = np.AsType(y, np.Float32); y.Size() == 0 {
		return np.Ravel(y)
	}
	return np.Append(np.Take(y, np.Multiply(np.Arange(count), 1000003), np.WithMode("wrap")), np.Mean(np.Abs(y)))
}

// record runs the original model, for the generated test.
func (m *migration) record(ctx context.Context, model *legacy.Model) (safetensors.File, error) {
	var r recording
	file := safetensors.File{Arrays: map[string]core.Value{}}
	for i, inputs := range m.examples(model) {
		feeds, examples := map[string]legacy.NDArray{}, []np.Array{}
		for j, p := range inputs {
			examples = append(examples, p.example(j, m.Inputs[j].DType))
			feeds[p.Name] = face.Wrap[legacy.NDArray](face.Value(examples[j]))
		}
		outputs, err := model.Run(ctx, feeds)
		if err != nil {
			return file, core.Errorf(nil, "running the model on random inputs, for its test: %w", err)
		}
		r.Runs = append(r.Runs, run{Inputs: inputs})
		for j, y := range face.WrapAll[np.Array](face.Values(outputs)) {
			r.Runs[i].Outputs = append(r.Runs[i].Outputs, port{Name: m.Outputs[j].Name, Shape: y.Shape()})
			file.Arrays[fmt.Sprintf("run %d, output %d", i, j)] = face.Value(summarize(y, min(y.Size(), outputSamples)))
		}
		if i == 0 {
			r.Layers, file.Arrays["layers"] = m.recordLayers(ctx, model, examples)
		}
	}
	text, err := json.Marshal(r)
	file.Metadata = map[string]string{"recording": string(text)}
	return file, err
}

// recordLayers summarizes each layer that depends on the inputs, and that the new code has too.
func (m *migration) recordLayers(ctx context.Context, model *legacy.Model, examples []np.Array) (layers []port, summaries core.Value) {
	table := np.Compile(func(inputs []np.Array) np.Array {
		feeds := map[string]core.Value{}
		for i, v := range m.Inputs {
			feeds[v.Name] = face.Value(inputs[i])
		}
		values, err := listing.Trace(ctx, model, feeds)
		if err != nil {
			return face.Fail[np.Array](err)
		}
		rows := []np.Array{np.Zeros([]int{0, layerSamples + 1}, np.As(np.Float32))}
		for _, layer := range m.Layers {
			for _, o := range layer.Outputs {
				if y := values[o.Name]; o.Var.Name == o.Name && m.spelling.Computes(o.Var) && y.IsSymbolic() && y.Len() > 0 {
					layers = append(layers, port{Name: o.Name, Shape: y.Shape()})
					rows = append(rows, summarize(face.Wrap[np.Array](y), layerSamples))
				}
			}
		}
		return np.VStack(rows)
	})(examples)
	return layers, face.Value(table)
}

// examples returns inputs at two batch sizes, the smaller first, or at one if no size is free.
func (m *migration) examples(model *legacy.Model) [][]port {
	var given []port
	limits := m.limits()
	for _, v := range m.Inputs {
		given = append(given, port{v.Name, v.Shape, limits[v]})
	}
	for _, v := range m.Inputs {
		for axis, size := range v.Shape {
			for _, batch := range []int{1, size + 1, 2 * size} {
				if other := m.resized(given, axis, size, batch); v.Varies[axis] && batch != size && m.takes(model, other) {
					if batch < size {
						return [][]port{other, given}
					}
					return [][]port{given, other}
				}
			}
		}
	}
	return [][]port{given}
}

// resized changes an axis in all inputs that have it free, and of this size.
func (m *migration) resized(inputs []port, axis, from, to int) []port {
	inputs = slices.Clone(inputs)
	for i, v := range m.Inputs {
		if axis < len(v.Shape) && v.Shape[axis] == from && v.Varies[axis] {
			inputs[i].Shape = slices.Replace(slices.Clone(v.Shape), axis, axis+1, to)
		}
	}
	return inputs
}

// takes reports whether the model runs on these shapes as it does on the listed ones. With a size of 1,
// it might squeeze out one more axis.
func (m *migration) takes(model *legacy.Model, inputs []port) bool {
	shapes := map[string][]int{}
	for _, p := range inputs {
		shapes[p.Name] = p.Shape
	}
	d, err := model.Describe(shapes)
	return err == nil && slices.EqualFunc(d.Outputs, m.Outputs, func(p legacy.Port, o listing.Output) bool {
		shape, known := p.Shape.Concrete()
		return known && len(shape) == len(o.Var.Shape)
	})
}

// limits finds the inputs that hold whole numbers, and a bound for each: the size of the table that it indexes, or 2.
func (m *migration) limits() map[*listing.Var]int {
	limits := map[*listing.Var]int{}
	for _, v := range m.Inputs {
		if !v.DType.IsFloat() {
			limits[v] = 2
		}
	}
	for _, step := range slices.Backward(m.Steps) {
		switch f := step.Function.(type) {
		case fn.Take:
			table := step.Inputs[0].Shape
			limits[step.Inputs[1]] = table[(f.Axis+len(table))%len(table)]
		case fn.Elementwise, fn.Reshape, fn.Slice, fn.Transpose, fn.CustomGradient:
			if limit := limits[step.Outputs[0]]; limit > 0 && len(step.Inputs) == 1 {
				limits[step.Inputs[0]] = limit
			}
		}
	}
	return limits
}
