package graph

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Callable returns graphs as an operator calls them. Their inputs are their variables, in order.
func Callable(graphs []*Graph) []operator.Subgraph {
	callable := make([]operator.Subgraph, len(graphs))
	for i, g := range graphs {
		callable[i] = subgraph{g}
	}
	return callable
}

type subgraph struct{ *Graph }

func (s subgraph) Outputs() int { return len(s.Heads) }

func (s subgraph) Inputs() []operator.Input {
	inputs := make([]operator.Input, len(s.Variables))
	for i, v := range s.Variables {
		inputs[i] = v.Role.Named(v.Name)
	}
	return inputs
}

func (s subgraph) Infer(in []operator.Port) ([]operator.Port, int64, error) {
	given := make(map[string]operator.Port, len(in))
	for i, v := range s.Variables {
		given[v.Name] = in[i]
	}
	inferred, err := s.infer(given, false)
	if err == nil {
		err = Join(inferred.Misfits)
	}
	if err != nil {
		return nil, 0, inside(err)
	}
	for i, v := range s.Variables {
		in[i] = inferred.Port(Entry{Node: v.Node})
	}
	out := make([]operator.Port, len(s.Heads))
	for i, head := range s.Heads {
		out[i] = inferred.Port(head)
	}
	return out, int64(len(s.Nodes)-len(s.Variables)) + inferred.unrolled, nil
}

func (s subgraph) Call(c *operator.Call, in []core.Value) ([]core.Value, error) {
	values := make(map[string]core.Value, len(in))
	for i, v := range s.Variables {
		values[v.Name] = in[i]
	}
	t, err := s.Trace(c.Context, values, Pass{Builder: c.Builder, Training: c.Training, Key: c.Key})
	if err != nil {
		return nil, inside(err)
	}
	for _, u := range t.Updates {
		values[u.Variable] = u.Value
	}
	for i, v := range s.Variables {
		in[i] = values[v.Name]
	}
	return t.Outputs, nil
}

// inside keeps the inner node's name in an error that will be blamed on the outer one.
func inside(err error) error { return core.Errorf(nil, "in its subgraph: %w", err) }
