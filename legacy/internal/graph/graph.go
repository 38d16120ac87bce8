package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Graph is the nodes that some outputs depend on.
type Graph struct {
	Heads     []Entry
	Nodes     []*Node // inputs first, in MXNet's order
	Variables []*Variable

	places    []place // of each of the Nodes
	positions map[*Node]int
	variables map[string]int
	whole     *Graph // if this one leaves out its labels
}

// A place is what a pass needs to know of a node. In a large graph, each look-up in a map would miss the cache.
type place struct {
	name     string
	inputs   []int // their positions, or -1 for those that the graph leaves out
	variable int   // its position in Variables, if the node is one
}

// Variable is all the variable nodes of one name.
type Variable struct {
	Name string
	Node *Node // the first
	// Role is Parameter or State if an operator takes it directly as one, and otherwise Data.
	Role operator.Role
}

// New returns the graph of heads.
func New(heads []Entry) *Graph {
	g := &Graph{Heads: heads}
	if g.sort(); slices.ContainsFunc(g.places, func(p place) bool { return p.name == "" }) {
		g.nameNodes()
	}
	g.listVariables()
	return g
}

// WithoutLabels returns the graph that just runs forward: it leaves out what only gradients read, and keeps the names.
func (g *Graph) WithoutLabels() *Graph {
	if g.whole != nil || !slices.ContainsFunc(g.Nodes, takesLabel) {
		return g
	}
	plain := &Graph{Heads: g.Heads, whole: g}
	plain.sort()
	for i, n := range plain.Nodes {
		plain.places[i].name = g.Name(n)
	}
	plain.listVariables()
	return plain
}

func takesLabel(n *Node) bool {
	for i := range n.Inputs {
		if n.Role(i) == operator.Label {
			return true
		}
	}
	return false
}

func (g *Graph) listVariables() {
	g.variables = make(map[string]int, len(g.Nodes)/2)
	for at, n := range g.Nodes {
		p := &g.places[at]
		if n.IsVariable() {
			var listed bool
			if p.variable, listed = g.variables[p.name]; !listed {
				p.variable, g.variables[p.name] = len(g.Variables), len(g.Variables)
				g.Variables = append(g.Variables, &Variable{Name: p.name, Node: n})
			}
		}
		for i, in := range n.Inputs {
			if role := n.Role(i); role.IsStored() && in.Node.IsVariable() {
				v := g.Variables[g.places[p.inputs[i]].variable]
				v.Role = max(v.Role, role)
			}
		}
	}
}

// Uses reports whether the graph includes input i of n.
func (g *Graph) Uses(n *Node, i int) bool { return g.whole == nil || n.Role(i) != operator.Label }

// sort lists the nodes depth first. It keeps its own stack, since graphs can be very deep.
func (g *Graph) sort() {
	type visit struct {
		node   *Node
		inputs []int // so far
	}
	g.positions = map[*Node]int{}
	stack := []visit{{node: &Node{Inputs: g.Heads}}}
	for {
		top := &stack[len(stack)-1]
		n, i := top.node, len(top.inputs)
		switch {
		case i == len(n.Inputs) && len(stack) == 1:
			return
		case i == len(n.Inputs):
			g.positions[n] = len(g.Nodes)
			g.Nodes, g.places, stack = append(g.Nodes, n), append(g.places, place{name: n.Name(), inputs: top.inputs}), stack[:len(stack)-1]
		case len(stack) > 1 && !g.Uses(n, i):
			top.inputs = append(top.inputs, -1)
		default:
			in := n.Inputs[i].Node
			if at, listed := g.positions[in]; listed {
				top.inputs = append(top.inputs, at)
			} else {
				stack = append(stack, visit{in, make([]int, 0, len(in.Inputs))})
			}
		}
	}
}

// nameNodes names the nodes that have no name, as MXNet does, but within this graph alone: an
// operator is numbered, and a variable is called after its first use, as in fc1_weight.
func (g *Graph) nameNodes() {
	taken, counts := make(map[string]bool, len(g.Nodes)), map[string]int{}
	taken[""] = true
	for _, p := range g.places {
		taken[p.name] = true
	}
	assign := func(p *place, stem string, numbered bool) {
		if !numbered {
			p.name = stem
		}
		for ; taken[p.name]; counts[stem]++ {
			p.name = fmt.Sprint(stem, counts[stem])
		}
		taken[p.name] = true
	}
	holders := map[core.Value]string{} // An array that is used twice is one parameter.
	nameVariable := func(at int, stem string) {
		p, data := &g.places[at], g.Nodes[at].Data
		if p.name != "" {
			return
		}
		if p.name = holders[data]; p.name == "" {
			assign(p, stem, false)
		}
		if !data.IsAbsent() {
			holders[data] = p.name
		}
	}
	for at, n := range g.Nodes {
		p := &g.places[at]
		if n.IsVariable() {
			continue
		}
		if p.name == "" {
			assign(p, strings.ToLower(strings.TrimLeft(n.Operator, "_")), true)
		}
		for i, in := range p.inputs {
			nameVariable(in, p.name+"_"+n.InputName(i))
		}
	}
	for _, head := range g.Heads {
		nameVariable(g.positions[head.Node], "param")
	}
}

// IsDynamic reports whether any node must see its inputs' data.
func (g *Graph) IsDynamic() bool {
	return slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Op != nil && n.Op.Dynamic })
}

// Name returns n's name in this graph.
func (g *Graph) Name(n *Node) string {
	if at, ok := g.positions[n]; ok {
		return g.places[at].name
	}
	if g.whole != nil {
		return g.whole.Name(n)
	}
	return ""
}

// Variable returns the variable of this name, or nil.
func (g *Graph) Variable(name string) *Variable {
	if i, ok := g.variables[name]; ok {
		return g.Variables[i]
	}
	return nil
}

// OutputName returns MXNet's name for an entry: fc1_output, or a variable's own.
func (g *Graph) OutputName(e Entry) string { return outputName(g.Name(e.Node), e) }

func outputName(node string, e Entry) string {
	switch outputs := e.Node.Outputs(); {
	case e.Node.IsVariable():
		return node
	case e.Output >= len(outputs):
		return fmt.Sprint(node, "_output", e.Output)
	default:
		return node + "_" + outputs[e.Output]
	}
}

func (g *Graph) blame(n *Node, err error) error { return Blame(err, n.Label, g.Name(n)) }
