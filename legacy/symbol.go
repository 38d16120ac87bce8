package legacy

import (
	"cmp"
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/legacy/internal/audit"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// Var is mx.sym.var: a symbol that [Bind] gives a value. [As] and [Shaped] declare what is known of
// it. Variables with one name are one variable, and one with no name is called after its first use,
// as in fc1_weight.
func Var(ctx context.Context, name string, options ...Option) NDArray {
	if err := keyword.Check(options, "dtype", "Shaped"); err != nil {
		return fail(err)
	}
	declared := operator.Port{DType: keyword.Get(options, "dtype", core.DType(0))}
	if literal := keyword.GetInts(options, "Shaped"); literal != nil {
		if a := shapeflags.AuditFrom(ctx); a != nil {
			report(a, audit.Literal(shapeflags.From(ctx), literal)...)
		}
		var err error
		if declared.Shape, err = shapeflags.From(ctx).Partial(literal); err != nil {
			return fail(err)
		}
	}
	return Adopt(ctx, wrapEntry(graph.Entry{Node: graph.NewVariable(name, declared)}))
}

// IsSymbol reports whether x stands for data rather than holds it.
func (x NDArray) IsSymbol() bool { return face.SymbolOf(x) != nil }

// Named gives a symbol's node its name, for errors, outputs and saving, and returns x.
// An array that holds data has no name, so the same code serves both.
func (x NDArray) Named(name string) NDArray {
	if s, ok := x.symbol(); ok {
		s.Node.SetName(name)
	}
	return x
}

type symbol graph.Entry

func wrapEntry(e graph.Entry) NDArray { return face.WrapSymbol[NDArray](symbol(e)) }

func (x NDArray) symbol() (symbol, bool) {
	s, ok := face.SymbolOf(x).(symbol)
	return s, ok
}

// Entry lets the packages that migrate and export reach the graph.
func (s symbol) Entry() graph.Entry { return graph.Entry(s) }

func (s symbol) graph() *graph.Graph { return graph.New([]graph.Entry{graph.Entry(s)}) }

func (s symbol) name() string { return s.graph().Name(s.Node) }

// port returns what follows from the variables' own declarations.
func (s symbol) port() operator.Port {
	inferred, err := s.graph().Infer(nil)
	if err != nil {
		return operator.Port{}
	}
	return inferred.Port(graph.Entry(s))
}

// Derive implements face.Symbol.
func (symbol) Derive(name string, f face.Formula, handles []face.Handle) face.Handle {
	inputs := make([]NDArray, len(handles))
	for i, h := range handles {
		inputs[i] = NDArray(h)
	}
	op := operator.Formula(name, len(inputs), func(c *operator.Call) core.Value { return f(c.Builder, c.In) })
	return face.Handle(first(link(&graph.Node{Operator: name, Op: op}, inputs)))
}

// link gives a new node its inputs, and returns its outputs.
func link(n *graph.Node, inputs []NDArray) ([]NDArray, error) {
	// A node's errors show only once the graph is bound, so it keeps who built it.
	function, place := face.Caller()
	n.Label, n.Place = cmp.Or(n.Label, function), place
	for i, x := range inputs {
		if x.isAbsent() && n.Role(i) == operator.Label {
			x = Var(context.Background(), "")
		}
		entry, err := x.entry()
		if err != nil {
			return nil, err
		}
		n.Inputs = append(n.Inputs, entry)
	}
	outputs := make([]NDArray, len(n.Op.Outputs))
	for i := range outputs {
		outputs[i] = wrapEntry(graph.Entry{Node: n, Output: i})
	}
	return outputs, nil
}

// entry returns x's place in a graph, where an array that holds data becomes a parameter.
func (x NDArray) entry() (graph.Entry, error) {
	if s, ok := x.symbol(); ok {
		return graph.Entry(s), nil
	}
	return graph.Entry{Node: &graph.Node{Data: x.value()}}, x.Err()
}

func entries(arrays []NDArray) ([]graph.Entry, error) {
	if arrays == nil { // An empty list is what an operator without outputs returns.
		return nil, core.Errorf(core.ErrArgument, "there are no outputs")
	}
	heads := make([]graph.Entry, len(arrays))
	for i, x := range arrays {
		var err error
		if heads[i], err = x.entry(); err != nil {
			return nil, err
		}
	}
	return heads, nil
}
