package graph

import (
	"slices"

	"github.com/mxnp/mxnp/internal/face"
)

// Internals returns the graph whose heads are all of g's outputs, with the same names.
func (g *Graph) Internals() *Graph {
	all := *g
	all.Heads = nil
	for _, n := range g.Nodes {
		if n.IsVariable() && g.Variable(g.Name(n)).Node != n {
			continue
		}
		for output := range n.Outputs() {
			all.Heads = append(all.Heads, Entry{n, output})
		}
	}
	return &all
}

// Substitute returns the heads of a copy of g in which the named variables are replaced.
// It shares the nodes that depend on none of them.
func (g *Graph) Substitute(replacements map[string]Entry) []Entry {
	copies := map[*Node]*Node{}
	replace := func(entries []Entry) []Entry {
		replaced := slices.Clone(entries)
		for i, e := range entries {
			if r, ok := replacements[g.Name(e.Node)]; ok && e.Node.IsVariable() {
				replaced[i] = r
			} else if c := copies[e.Node]; c != nil {
				replaced[i].Node = c
			}
		}
		return replaced
	}
	for _, n := range g.Nodes {
		if inputs := replace(n.Inputs); !slices.Equal(inputs, n.Inputs) {
			copies[n] = &Node{Operator: n.Operator, Label: n.Label, Place: n.Place, Attrs: n.Attrs, Inputs: inputs, Subgraphs: n.Subgraphs, Op: n.Op, Err: n.Err}
			copies[n].SetName(g.Name(n))
		}
	}
	return replace(g.Heads)
}

// OutputNames returns the name of each head.
func (g *Graph) OutputNames() []string {
	names := make([]string, len(g.Heads))
	for i, head := range g.Heads {
		names[i] = g.OutputName(head)
	}
	return names
}

// Of returns the graph of symbols, for the packages above legacy.
func Of[A face.Array](symbols []A) *Graph {
	heads := make([]Entry, len(symbols))
	for i, y := range symbols {
		heads[i] = face.SymbolOf(y).(interface{ Entry() Entry }).Entry()
	}
	return New(heads)
}
