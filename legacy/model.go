package legacy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy/internal/execute"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// Model is a loaded checkpoint, ready for inference. It never changes, and any number of goroutines
// may run it, at any input shapes. A nil or zero Model has no inputs, outputs or parameters, and
// any other use of it is an error.
type Model struct {
	file    *graph.Symbol
	full    *graph.Graph
	graph   *graph.Graph // without labels
	weights map[string]core.Value
	inputs  []Port
	outputs []Port
	runner  *execute.Runner
	audit   *shapeflags.Audit // of the scope that it was loaded in
	// Problems are why the model cannot run. Only [Unchecked] lets one load with any.
	problems []error
}

// Port is an input, a parameter or an output, with what is known of it. It will gain no fields.
type Port struct {
	Name  string
	DType core.DType // zero if unknown
	Shape core.PartialShape
}

func newModel(file *graph.Symbol, heads []graph.Entry, weights map[string]core.Value, device driver.Device) *Model {
	m := &Model{file: file, full: graph.New(heads), weights: map[string]core.Value{}}
	m.graph = m.full.WithoutLabels()
	var missing []string
	for _, v := range m.graph.Variables {
		if w, ok := weights[v.Name]; ok {
			m.weights[v.Name] = core.ReadOnly(w)
		} else if v.Role.IsStored() {
			missing = append(missing, v.Name)
		}
	}
	m.problems = m.graph.Problems()
	if missing != nil {
		m.problems = append(m.problems, missingWeights(missing, len(weights), len(m.weights)))
	}
	inferred, err := m.graph.Infer(portsOf(m.weights))
	if err != nil {
		m.problems = append(m.problems, err)
	} else {
		m.problems = append(m.problems, inferred.Misfits...)
	}
	m.inputs, m.outputs = m.inputPorts(inferred), m.outputPorts(inferred)
	m.runner = execute.New(m.graph, execute.Settings{Constants: m.weights, Device: device})
	return m
}

func (m *Model) check() error {
	if m == nil || m.graph == nil {
		return core.Errorf(core.ErrArgument, "the model is nil or zero; a Model comes from legacy.Open or legacy.LoadCheckpoint")
	}
	return nil
}

// orZero lets the methods that return no error read a nil model.
func (m *Model) orZero() *Model {
	if m == nil {
		return new(Model)
	}
	return m
}

func missingWeights(missing []string, stored, used int) error {
	switch {
	case stored == 0:
		return core.Errorf(core.ErrFormat, "there are no stored arrays, and the graph needs %s", quoted(missing))
	case used == 0:
		return core.Errorf(core.ErrFormat, "none of the %d stored arrays has a name that the graph uses, so they are another model's, or Gluon's save_parameters wrote them; it needs %s", stored, quoted(missing))
	}
	return core.Errorf(core.ErrFormat, "the stored arrays lack %s", quoted(missing))
}

// inputPorts lists the variables that a caller feeds. Inferred is nil if inference failed.
func (m *Model) inputPorts(inferred *graph.Inferred) []Port {
	var ports []Port
	for _, v := range m.graph.Variables {
		if _, stored := m.weights[v.Name]; !stored && !v.Role.IsStored() {
			ports = append(ports, portOf(m.graph, inferred, graph.Entry{Node: v.Node}))
		}
	}
	return ports
}

func (m *Model) outputPorts(inferred *graph.Inferred) []Port {
	ports := make([]Port, len(m.graph.Heads))
	for i, head := range m.graph.Heads {
		ports[i] = portOf(m.graph, inferred, head)
	}
	return ports
}

func portOf(g *graph.Graph, inferred *graph.Inferred, e graph.Entry) Port {
	var p operator.Port
	if inferred != nil {
		p = inferred.Port(e)
	}
	return Port{g.OutputName(e), p.DType, p.Shape}
}

// Inputs returns the arrays that [Model.Run] needs, with what the weights imply of them. Labels are not among them.
func (m *Model) Inputs() []Port { return slices.Clone(m.orZero().inputs) }

// Outputs returns what [Model.Run] returns, in order, with what the weights imply of it.
func (m *Model) Outputs() []Port { return slices.Clone(m.orZero().outputs) }

// Graph returns the model's graph, to inspect, extend or train with [Bind].
func (m *Model) Graph() *Graph { return &Graph{m.orZero().full} }

// Params returns the weights and auxiliary states by name. They are read-only; [Identity] copies one.
func (m *Model) Params() map[string]NDArray {
	m = m.orZero()
	params := make(map[string]NDArray, len(m.weights))
	for name, w := range m.weights {
		params[name] = face.Audited(m.audit, wrap(core.ReadOnly(w)))
	}
	return params
}

// Run computes the outputs, as new arrays, and stops early once ctx is done. The first run at new
// input shapes compiles a program, and the last 32 are kept. A label among the inputs is ignored,
// and an input with a weight's name replaces it for this run.
func (m *Model) Run(ctx context.Context, inputs map[string]NDArray) ([]NDArray, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	if err := graph.Join(m.problems); err != nil {
		return nil, err
	}
	given, audited := make(map[string]core.Value, len(inputs)), cmp.Or(shapeflags.AuditFrom(ctx), m.audit)
	for name, x := range inputs {
		if err := m.checkInputName(name); err != nil {
			return nil, err
		}
		given[name], audited = x.value(), cmp.Or(audited, face.AuditOf(ctx, x))
	}
	feeds, err := selectFeeds(m.graph, given, m.weights)
	if err != nil {
		return nil, err
	}
	pass, err := m.runner.Run(ctx, feeds)
	if errors.Is(err, core.ErrShape) || errors.Is(err, core.ErrDType) { // The weights were checked at load, so it is the inputs that are wrong.
		return nil, core.Errorf(nil, "%s does not fit the model: %w", describeFeeds(feeds), err)
	} else if err != nil {
		return nil, err
	}
	return face.AllAudited(audited, face.WrapAll[NDArray](pass.Outputs)), nil
}

// checkInputName accepts any variable of the file, since the chosen outputs may not need them all.
func (m *Model) checkInputName(name string) error {
	if m.full.Variable(name) != nil || slices.ContainsFunc(m.file.Nodes, func(n *graph.Node) bool { return n.IsVariable() && n.Name() == name }) {
		return nil
	}
	names := make([]string, len(m.inputs))
	for i, p := range m.inputs {
		names[i] = p.Name
	}
	return core.Errorf(core.ErrArgument, "the model has no input %q; it takes %s", name, quoted(names))
}
