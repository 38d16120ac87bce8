package legacy

import (
	"context"
	"maps"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/audit"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/legacy/internal/seed"
	"github.com/mxnp/mxnp/shapeflags"
)

// Graph is some symbols and all that they depend on: what mx.sym.Symbol was besides an operand.
// It never changes, and keeps the names that its nodes had when it was made. A nil or zero Graph
// lists no names, and any other use of it is an error.
type Graph struct{ g *graph.Graph }

// Group is mx.sym.Group: the graph with these outputs.
func Group(outputs ...NDArray) (*Graph, error) {
	heads, err := entries(outputs)
	if err != nil {
		return nil, err
	}
	return &Graph{graph.New(heads)}, nil
}

func (g *Graph) check() error {
	if g == nil || g.g == nil {
		return core.Errorf(core.ErrArgument, "the graph is nil or zero; a Graph comes from Group, LoadGraph or a loaded Model")
	}
	return nil
}

// Outputs returns the graph's symbols, for [Bind] or to build on.
func (g *Graph) Outputs() []NDArray {
	if err := g.check(); err != nil {
		return []NDArray{fail(err)}
	}
	return wrapEntries(g.g.Heads)
}

func wrapEntries(entries []graph.Entry) []NDArray {
	symbols := make([]NDArray, len(entries))
	for i, e := range entries {
		symbols[i] = wrapEntry(e)
	}
	return symbols
}

// ListOutputs is list_outputs: names such as fc1_output.
func (g *Graph) ListOutputs() []string {
	if g.check() != nil {
		return nil
	}
	return g.g.OutputNames()
}

// ListArguments is list_arguments: the inputs, weights and labels, in MXNet's order.
func (g *Graph) ListArguments() []string { return g.variables(false) }

// ListAuxiliaryStates is list_auxiliary_states: the variables that an operator changes.
func (g *Graph) ListAuxiliaryStates() []string { return g.variables(true) }

func (g *Graph) variables(states bool) []string {
	if g.check() != nil {
		return nil
	}
	var names []string
	for _, v := range g.g.Variables {
		if (v.Role == operator.State) == states {
			names = append(names, v.Name)
		}
	}
	return names
}

// Internals is get_internals: the graph whose outputs are every variable and every node's outputs.
func (g *Graph) Internals() *Graph {
	if g.check() != nil {
		return new(Graph)
	}
	return &Graph{g.g.Internals()}
}

// Find returns the symbol of a variable or of any node's output, by a name such as fc1_output.
func (g *Graph) Find(name string) NDArray {
	if err := g.check(); err != nil {
		return fail(err)
	}
	found, err := g.g.Find([]string{name})
	if err != nil {
		return fail(err)
	}
	return wrapEntry(found[0])
}

// Compose calls the graph as a function, and returns its outputs with the named variables replaced.
// If every variable but the labels is given data, it computes at once, as Gluon's SymbolBlock did,
// following [WithTraining] and [Watch]. Otherwise it builds new symbols.
func (g *Graph) Compose(ctx context.Context, args map[string]NDArray) ([]NDArray, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	if err := checkVariables(g.g, slices.Sorted(maps.Keys(args))); err != nil {
		return nil, err
	}
	replacements, values, computes := map[string]graph.Entry{}, map[string]core.Value{}, true
	for _, v := range g.g.Variables {
		x, given := args[v.Name]
		if !given {
			if !v.Node.Data.IsAbsent() {
				values[v.Name] = v.Node.Data
			}
			continue
		}
		var err error
		if replacements[v.Name], err = x.entry(); err != nil {
			return nil, err
		}
		if values[v.Name], computes = x.value(), computes && !x.IsSymbol(); !x.IsSymbol() {
			replacements[v.Name].Node.SetName(v.Name)
		}
	}
	for _, whole := range []*graph.Graph{g.g, g.g.WithoutLabels()} {
		if _, err := selectFeeds(whole, values, nil); computes && err == nil {
			return computeGraph(ctx, whole, values)
		}
	}
	return wrapEntries(g.g.Substitute(replacements)), nil
}

func computeGraph(ctx context.Context, g *graph.Graph, values map[string]core.Value) ([]NDArray, error) {
	if err := graph.Join(g.Problems()); err != nil {
		return nil, err
	}
	t, err := g.Trace(ctx, values, graph.Pass{Training: IsTraining(ctx), Key: graph.Keys(nil, core.Scalar(seed.NextKey(ctx)))})
	if err != nil {
		return nil, err
	}
	var states, updated []core.Value
	for _, u := range t.Updates {
		states, updated = append(states, values[u.Variable]), append(updated, u.Value)
	}
	for i, y := range t.Outputs {
		t.Outputs[i] = core.Copy(y)
	}
	if err := core.FirstError(t.Outputs...); err != nil {
		return nil, err
	}
	if err := overwrite(states, updated); err != nil {
		return nil, err
	}
	return results(ctx, nil, t.Outputs), nil
}

// InferShape is infer_shape: the shape of every argument, auxiliary state and output by name, from
// those that are known. What is known flows both ways. It is an error if anything stays unknown.
func (g *Graph) InferShape(ctx context.Context, known map[string][]int) (map[string][]int, error) {
	return g.inferShape(ctx, known, false)
}

// InferShapePartial is infer_shape_partial. Both what is given and what is returned are spelled as the
// np_shape switch says: an unknown size is 0 when it is off and -1 when it is on. An unknown rank is nil.
func (g *Graph) InferShapePartial(ctx context.Context, known map[string][]int) (map[string][]int, error) {
	return g.inferShape(ctx, known, true)
}

func (g *Graph) inferShape(ctx context.Context, known map[string][]int, partial bool) (map[string][]int, error) {
	mode, given := shapeflags.From(ctx), map[string]operator.Port{}
	for name, literal := range known {
		shape, err := mode.Partial(literal)
		if err != nil {
			return nil, err
		}
		if given[name] = (operator.Port{Shape: shape}); literal == nil {
			given[name] = operator.Port{}
		}
	}
	ports, err := g.infer(given)
	if err != nil {
		return nil, err
	}
	shapes := make(map[string][]int, len(ports))
	var open []string
	for _, p := range ports {
		if _, concrete := p.Shape.Concrete(); !concrete {
			open = append(open, p.Name)
		}
		shapes[p.Name] = mode.Literal(p.Shape)
	}
	if a := shapeflags.AuditFrom(ctx); a != nil && open != nil && partial {
		spelling := map[shapeflags.Mode]string{shapeflags.Legacy: "an unknown size is 0", shapeflags.NumPy: "an unknown size is -1"}
		report(a, audit.Switched(mode, "0 in a shape", spelling[mode], spelling[mode.Other()]))
	}
	if open != nil && !partial {
		return nil, core.Errorf(core.ErrShape, "what is given does not decide the shapes of %s", quoted(open))
	}
	return shapes, nil
}

// InferType is infer_type: the dtype of every argument, auxiliary state and output by name. A variable
// whose dtype nothing decides is float32. An output's is zero if it depends on shapes that are unknown.
func (g *Graph) InferType(known map[string]core.DType) (map[string]core.DType, error) {
	given := map[string]operator.Port{}
	for name, dtype := range known {
		given[name] = operator.Port{DType: dtype}
	}
	ports, err := g.infer(given)
	if err != nil {
		return nil, err
	}
	dtypes := make(map[string]core.DType, len(ports))
	for _, p := range ports {
		dtypes[p.Name] = p.DType
	}
	return dtypes, nil
}

// infer returns the variables and then the outputs.
func (g *Graph) infer(given map[string]operator.Port) ([]Port, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	if err := checkVariables(g.g, slices.Sorted(maps.Keys(given))); err != nil {
		return nil, err
	}
	inferred, err := g.g.Infer(given)
	if err == nil {
		err = graph.Join(inferred.Misfits)
	}
	if err != nil {
		return nil, err
	}
	var ports []Port
	for _, v := range g.g.Variables {
		ports = append(ports, portOf(g.g, inferred, graph.Entry{Node: v.Node}))
	}
	for _, head := range g.g.Heads {
		ports = append(ports, portOf(g.g, inferred, head))
	}
	return ports, nil
}
