package graph

import (
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Pass says how to trace a graph.
type Pass struct {
	Builder  *fn.Builder // records the functions, if not nil
	Training bool
	Key      func() core.Value // a fresh key for random numbers
	// Anchor is any symbolic value, if the trace is for a program.
	Anchor core.Value
	// After, if set, hears of each operator's outputs as soon as it is lowered.
	After func(n *Node, outputs []core.Value)
}

// unfolded makes a large constant that is a stretched view symbolic, as ones_like gives. What follows
// then fuses with it, where folding would store every element.
func (p Pass) unfolded(y core.Value) core.Value {
	if p.Anchor.IsAbsent() || y.IsSymbolic() || y.Len() < 1<<12 || !y.IsStretched() {
		return y
	}
	return p.Builder.WithGradient(y, func(core.Value) []core.Value { return nil }, p.Anchor)
}

// Keys returns a source of keys that follow from one uint64.
func Keys(b *fn.Builder, first core.Value) func() core.Value {
	drawn := 0
	return func() core.Value {
		drawn++
		return b.In(core.Uint64).Add(first, drawn)
	}
}

// Trace is a graph's outputs, in terms of the values that its variables were given.
type Trace struct {
	Outputs []core.Value
	Updates []Update
}

// Update is a variable's new value.
type Update struct {
	Variable     string
	Value        core.Value
	WithBackward bool
}

// Trace lowers each node. Values holds every variable: symbolic for an input, concrete for a constant.
func (g *Graph) Trace(ctx context.Context, values map[string]core.Value, pass Pass) (*Trace, error) {
	given := make(map[string]operator.Port, len(values))
	for name, x := range values {
		given[name] = operator.PortOf(x)
	}
	inferred, err := g.Infer(given)
	if err == nil {
		err = Join(inferred.Misfits)
	}
	if err != nil {
		return nil, err
	}

	t, results := new(Trace), make([][]core.Value, len(g.Nodes))
	for at, n := range g.Nodes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if n.IsVariable() {
			results[at] = []core.Value{values[g.places[at].name]}
			continue
		}
		if n.Err != nil {
			return nil, g.blame(n, n.Err)
		}
		c := operator.Call{Context: ctx, Builder: pass.Builder, In: make([]core.Value, len(n.Inputs)), Training: pass.Training,
			Key: pass.Key}
		if ports := inferred.outputs[at]; len(ports) > 0 {
			c.Expected = *ports[0]
		}
		for i, from := range g.places[at].inputs {
			if from >= 0 {
				c.In[i] = results[from][n.Inputs[i].Output]
			}
		}
		if err := n.Op.Run(&c); err != nil {
			return nil, g.blame(n, err)
		}
		for i, y := range c.Out {
			// A broadcast takes no memory, but whatever reads it would take as long as if it did.
			if _, err := core.ByteSize(y.DType(), y.Shape()); err != nil {
				return nil, g.blame(n, err)
			}
			c.Out[i] = pass.unfolded(y)
		}
		if results[at] = c.Out; pass.After != nil {
			pass.After(n, c.Out)
		}
		for _, u := range c.Updates {
			if state := n.Inputs[u.Input].Node; state.IsVariable() {
				t.Updates = append(t.Updates, Update{g.Name(state), u.Value, u.WithBackward})
			}
		}
	}
	for _, head := range g.Heads {
		t.Outputs = append(t.Outputs, results[g.positions[head.Node]][head.Output])
	}
	return t, nil
}
