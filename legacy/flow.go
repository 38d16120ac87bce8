package legacy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy/internal/flow"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// ForEach is contrib.foreach: it calls body on each step along the first axis of data, handing it the
// states that the last step returned. It returns the steps' outputs stacked, and the final states.
//
// Body is called once, on symbols, to build a subgraph; it may use any arrays and symbols from outside.
// The result holds data if they, data and states all do. On data alone, a Go loop does the same job.
func ForEach(ctx context.Context, body func(data, states []NDArray) (outputs, newStates []NDArray), data, states []NDArray) (outputs, finalStates []NDArray, err error) {
	var s scope
	items, inner := s.parameters(ctx, data), s.parameters(ctx, states)
	outputs, newStates := body(slices.Clone(items), slices.Clone(inner))
	g, sources, err := s.subgraph(slices.Concat(outputs, newStates), slices.Concat(items, inner))
	if err != nil {
		return nil, nil, err
	}
	locations := make([]int, len(sources))
	for location, input := range sources {
		locations[input] = location
	}
	own := len(data) + len(states)
	v := use("_foreach", "num_out_data", len(outputs), "in_data_locs", locations[:len(data)],
		"in_state_locs", locations[len(data):own], "remain_locs", locations[own:])
	return s.loop(ctx, v, len(outputs), g)
}

// WhileLoop is contrib.while_loop: it calls body while cond, which has one element, is not zero, and at
// most maxIterations times. It returns the outputs stacked to that length, with zeros for the steps not
// taken, and the final loop variables. The functions are called once, as for [ForEach].
func WhileLoop(ctx context.Context, cond func(vars []NDArray) NDArray, body func(vars []NDArray) (outputs, newVars []NDArray), vars []NDArray, maxIterations int) (outputs, finalVars []NDArray, err error) {
	var s scope
	inner := s.parameters(ctx, vars)
	test, testSources, err := s.subgraph([]NDArray{cond(slices.Clone(inner))}, nil)
	if err != nil {
		return nil, nil, err
	}
	outputs, newVars := body(slices.Clone(inner))
	g, sources, err := s.subgraph(slices.Concat(outputs, newVars), inner)
	if err != nil {
		return nil, nil, err
	}
	locations := make([]int, len(vars))
	for input := range locations {
		locations[input] = slices.Index(sources, input)
	}
	v := use("_while_loop", "num_out_data", len(outputs), "max_iterations", maxIterations,
		"cond_input_locs", testSources, "func_input_locs", sources, "func_var_locs", locations)
	return s.loop(ctx, v, len(outputs), test, g)
}

// Cond is contrib.cond: the outputs of then if pred, which has one element, is not zero, and otherwise
// those of otherwise. Both are called once. The nodes that they build run only if their branch is taken.
func Cond(ctx context.Context, pred NDArray, then, otherwise func() []NDArray) ([]NDArray, error) {
	var s scope
	v := use("_cond")
	var graphs []*graph.Graph
	for i, outputs := range [][]NDArray{s.parameters(ctx, []NDArray{pred}), then(), otherwise()} {
		g, sources, err := s.subgraph(outputs, nil)
		if err != nil {
			return nil, err
		}
		v.set([]string{"cond", "then", "else"}[i]+"_input_locs", sources)
		graphs = append(graphs, g)
	}
	return s.call(ctx, v, graphs)
}

// A scope gathers the inputs of a control-flow node: its own arguments, and then what its subgraphs use from outside.
type scope struct {
	inputs   []NDArray
	position map[any]int // by a variable's name, or by its data or node if it has none
}

var parameterCount atomic.Int64

// parameters returns a variable that stands for each argument inside a subgraph.
func (s *scope) parameters(ctx context.Context, arguments []NDArray) []NDArray {
	variables := make([]NDArray, len(arguments))
	for i, x := range arguments {
		name := fmt.Sprint("subgraph_input", parameterCount.Add(1))
		variables[i] = Var(ctx, name)
		s.add(name, x)
	}
	return variables
}

func (s *scope) add(identity any, x NDArray) int {
	if s.position == nil {
		s.position = map[any]int{}
	}
	if _, known := s.position[identity]; !known {
		s.position[identity], s.inputs = len(s.inputs), append(s.inputs, x)
	}
	return s.position[identity]
}

// subgraph returns the graph of outputs, and the node's input that feeds each of its variables.
// MXNet's format wants every required parameter among those, and every output to be a node of its own.
func (s *scope) subgraph(outputs, required []NDArray) (*graph.Graph, []int, error) {
	heads, err := entries(outputs)
	if err != nil {
		return nil, nil, err
	}
	for i, head := range heads {
		if heads[i], err = Identity(wrapEntry(head)).entry(); err != nil {
			return nil, nil, err
		}
	}
	g := graph.New(heads)
	for i, p := range required {
		if variable, _ := p.symbol(); g.Variable(variable.Node.Name()) == nil {
			return nil, nil, core.Errorf(core.ErrArgument, "the body does not use its argument %d; as in MXNet, it must use all its data and states", i)
		}
	}
	sources := make([]int, len(g.Variables))
	for i, v := range g.Variables {
		switch n := v.Node; {
		case n.Name() != "":
			sources[i] = s.add(n.Name(), wrapEntry(graph.Entry{Node: n}))
		case !n.Data.IsAbsent():
			sources[i] = s.add(n.Data, wrap(n.Data))
		default:
			sources[i] = s.add(n, wrapEntry(graph.Entry{Node: n}))
		}
	}
	return g, sources, nil
}

func (s *scope) call(ctx context.Context, v invocation, graphs []*graph.Graph) ([]NDArray, error) {
	v.set("num_args", len(graphs)+len(s.inputs))
	v.set("num_outputs", len(graphs[len(graphs)-1].Heads))
	v.subgraphs = graphs
	return v.run(ctx, s.inputs)
}

func (s *scope) loop(ctx context.Context, v invocation, stacked int, graphs ...*graph.Graph) (outputs, states []NDArray, err error) {
	results, err := s.call(ctx, v, graphs)
	if err != nil {
		return nil, nil, err
	}
	return results[:stacked:stacked], results[stacked:], nil
}

// CustomOp is an operator written in Go, as mx.operator.CustomOp and CustomOpProp were in Python.
// Only Forward is required. The functions may be called from any goroutine. They get arrays that
// hold data, which they must not keep, and must not write to unless they are states.
type CustomOp struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Inputs  []string // one "data" if empty
	States  []string // auxiliary states, which follow the inputs
	Outputs []string // one "output" if empty

	// Forward computes the outputs. In training its context is under [WithTraining], and so is Backward's.
	Forward func(ctx context.Context, inputs []NDArray) ([]NDArray, error)

	// Backward returns the inputs' gradients; one that is absent or left off the end is zero.
	// Without it, the gradient is the derivative of the operators that Forward calls.
	Backward func(ctx context.Context, inputs, outputs, outputGradients []NDArray) ([]NDArray, error)

	// InferShape returns the outputs' shapes, and promises that they have the first input's dtype.
	// With it, and without states, a graph that holds the operator is still compiled. Otherwise the
	// graph runs node by node, which is slower.
	InferShape func(inputs [][]int) (outputs [][]int, err error)
}

// RegisterCustom is mx.operator.register: it says how to run the Custom nodes whose op_type is
// opType. Call it once, before loading a graph that holds one. Build gets a node's other attributes.
func RegisterCustom(opType string, build func(attrs map[string]string) (CustomOp, error)) error {
	if opType == "" || build == nil {
		return core.Errorf(core.ErrArgument, "it takes a name and a function")
	}
	if !flow.RegisterFunction(opType, func(attrs map[string]string) (*flow.Function, error) {
		op, err := build(attrs)
		if err == nil && op.Forward == nil {
			err = core.Errorf(core.ErrArgument, "the operator has no Forward")
		}
		return op.function(), err
	}) {
		return core.Errorf(core.ErrState, "the op_type %q is registered already", opType)
	}
	return nil
}

// Custom is Custom: it calls the operator that [RegisterCustom] knows as opType.
func Custom(ctx context.Context, opType string, attrs map[string]string, inputs ...NDArray) ([]NDArray, error) {
	v := use("Custom")
	maps.Copy(v.attrs, attrs)
	v.attrs["op_type"] = opType
	return v.run(ctx, inputs)
}

func (op CustomOp) function() *flow.Function {
	f := &flow.Function{Outputs: slices.Clone(op.Outputs), InferShape: op.InferShape}
	for _, name := range op.Inputs {
		f.Inputs = append(f.Inputs, operator.Data.Named(name))
	}
	if f.Inputs == nil {
		f.Inputs = slices.Clone(operator.Unary)
	}
	for _, name := range op.States {
		f.Inputs = append(f.Inputs, operator.State.Named(name))
	}
	if len(f.Outputs) == 0 {
		f.Outputs = []string{"output"}
	}
	arrays := face.WrapAll[NDArray]
	f.Forward = func(ctx context.Context, training bool, inputs []core.Value) ([]core.Value, error) {
		outputs, err := op.Forward(inMode(ctx, training), arrays(inputs))
		return face.Values(outputs), err
	}
	if op.Backward != nil {
		f.Backward = func(training bool, inputs, outputs, seeds []core.Value) ([]core.Value, error) {
			grads, err := op.Backward(inMode(context.Background(), training), arrays(inputs), arrays(outputs), arrays(seeds))
			return face.Values(grads), err
		}
	}
	return f
}

func inMode(ctx context.Context, training bool) context.Context {
	if training {
		return WithTraining(ctx)
	}
	return ctx
}
