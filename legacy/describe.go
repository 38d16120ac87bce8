package legacy

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// Description is what a model is made of.
type Description struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Version         int // of the MXNet that saved the graph, such as 10901; 800 if it does not say
	Mode            shapeflags.Mode
	Inputs, Outputs []Port
	OutputSources   []int    // for each output, as [Layer.Sources] is for a layer's inputs
	Layers          []Layer  // each after those that feed it
	ParamCount      int      // the elements of all parameters whose shapes are known
	Problems        []string // every reason why the model cannot run
}

// Layer is one operator's node.
type Layer struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Name, Op                string
	Inputs, Params, Outputs []Port
	ParamCount              int // a shared parameter counts for its first layer

	// Sources holds, for each input, the index in [Description.Layers] of the layer that computes it,
	// or -1 for a variable. Names cannot say that: those of a block that Gluon called twice repeat.
	Sources []int
}

// Describe lists the model's layers, with all the shapes that follow from its weights and from the
// given shapes of inputs. A negative size is unknown. Shapes that the graph cannot take are an error.
func (m *Model) Describe(shapes map[string][]int) (*Description, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	given := portsOf(m.weights)
	for name, shape := range shapes {
		if err := m.checkInputName(name); err != nil {
			return nil, err
		}
		given[name] = operator.Port{Shape: core.Partial(shape...)}
	}
	inferred, err := m.graph.Infer(given)
	if err == nil && len(m.problems) == 0 {
		err = graph.Join(inferred.Misfits)
	}
	if err != nil && len(shapes) > 0 {
		return nil, err
	}
	d := &Description{Version: m.file.Version, Mode: m.file.Mode, Inputs: m.inputPorts(inferred), Outputs: m.outputPorts(inferred)}
	for _, problem := range m.problems {
		d.Problems = append(d.Problems, graph.Explain(problem))
	}
	counted, positions := map[string]bool{}, layerPositions{}
	for _, n := range m.graph.Nodes {
		if !n.IsVariable() {
			layer := m.layer(n, inferred, counted, positions)
			positions[n] = len(d.Layers)
			d.Layers, d.ParamCount = append(d.Layers, layer), d.ParamCount+layer.ParamCount
		}
	}
	for _, head := range m.graph.Heads {
		d.OutputSources = append(d.OutputSources, positions.source(head))
	}
	return d, nil
}

type layerPositions map[*graph.Node]int

func (p layerPositions) source(e graph.Entry) int {
	if e.Node.IsVariable() {
		return -1
	}
	return p[e.Node]
}

func (m *Model) layer(n *graph.Node, inferred *graph.Inferred, counted map[string]bool, positions layerPositions) Layer {
	layer := Layer{Name: m.graph.Name(n), Op: n.Operator}
	for i, in := range n.Inputs {
		if !m.graph.Uses(n, i) {
			continue
		}
		p := portOf(m.graph, inferred, in)
		weight, stored := m.weights[p.Name]
		if !in.Node.IsVariable() || !stored && !m.graph.Variable(p.Name).Role.IsStored() {
			layer.Inputs, layer.Sources = append(layer.Inputs, p), append(layer.Sources, positions.source(in))
			continue
		}
		if stored {
			p.DType, p.Shape = weight.DType(), core.Partial(weight.Shape()...)
		}
		if shape, known := p.Shape.Concrete(); known && !counted[p.Name] {
			layer.ParamCount += shape.Len()
		}
		layer.Params, counted[p.Name] = append(layer.Params, p), true
	}
	for output := range n.Outputs() {
		layer.Outputs = append(layer.Outputs, portOf(m.graph, inferred, graph.Entry{Node: n, Output: output}))
	}
	return layer
}
