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

	names      map[*Node]string
	variables  map[string]*Variable
	withLabels bool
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
	g := &Graph{Heads: heads, names: map[*Node]string{}, withLabels: true}
	if named := g.sort(); !named {
		g.nameNodes()
	}
	g.listVariables()
	return g
}

// WithoutLabels returns the graph that just runs forward: it leaves out what only gradients read, and keeps the names.
func (g *Graph) WithoutLabels() *Graph {
	plain := &Graph{Heads: g.Heads, names: make(map[*Node]string, len(g.Nodes))}
	plain.sort()
	plain.names = g.names
	plain.listVariables()
	return plain
}

func (g *Graph) listVariables() {
	g.variables = make(map[string]*Variable, len(g.Nodes)/2)
	for _, n := range g.Nodes {
		if n.IsVariable() {
			if name := g.names[n]; g.variables[name] == nil {
				v := &Variable{Name: name, Node: n}
				g.variables[name], g.Variables = v, append(g.Variables, v)
			}
		}
		for i, in := range n.Inputs {
			if role := n.Role(i); role.IsStored() && in.Node.IsVariable() {
				v := g.variables[g.names[in.Node]]
				v.Role = max(v.Role, role)
			}
		}
	}
}

// Uses reports whether the graph includes input i of n.
func (g *Graph) Uses(n *Node, i int) bool { return g.withLabels || n.Role(i) != operator.Label }

// sort lists the nodes depth first, and reports whether all have names. It keeps its own stack, since graphs can be very deep.
func (g *Graph) sort() (named bool) {
	type visit struct {
		node *Node
		next int
	}
	var stack []visit
	named = true
	push := func(n *Node) {
		if _, seen := g.names[n]; !seen {
			name := n.Name()
			g.names[n], named = name, named && name != ""
			stack = append(stack, visit{node: n})
		}
	}
	for _, head := range g.Heads {
		for push(head.Node); len(stack) > 0; {
			top := &stack[len(stack)-1]
			n, i := top.node, top.next
			if top.next++; i == len(n.Inputs) {
				g.Nodes, stack = append(g.Nodes, n), stack[:len(stack)-1]
			} else if g.Uses(n, i) {
				push(n.Inputs[i].Node)
			}
		}
	}
	return named
}

// nameNodes names the nodes that have no name, as MXNet does, but within this graph alone: an
// operator is numbered, and a variable is called after its first use, as in fc1_weight.
func (g *Graph) nameNodes() {
	taken, counts := make(map[string]bool, len(g.names)), map[string]int{}
	taken[""] = true
	for _, name := range g.names {
		taken[name] = true
	}
	assign := func(n *Node, stem string, numbered bool) {
		if !numbered {
			g.names[n] = stem
		}
		for ; taken[g.names[n]]; counts[stem]++ {
			g.names[n] = fmt.Sprint(stem, counts[stem])
		}
		taken[g.names[n]] = true
	}
	holders := map[core.Value]string{} // An array that is used twice is one parameter.
	nameVariable := func(n *Node, stem string) {
		if name, seen := g.names[n]; !seen || name != "" {
			return
		}
		if g.names[n] = holders[n.Data]; g.names[n] == "" {
			assign(n, stem, false)
		}
		if !n.Data.IsAbsent() {
			holders[n.Data] = g.names[n]
		}
	}
	for _, n := range g.Nodes {
		if n.IsVariable() {
			continue
		}
		if g.names[n] == "" {
			assign(n, strings.ToLower(strings.TrimLeft(n.Operator, "_")), true)
		}
		for i, in := range n.Inputs {
			nameVariable(in.Node, g.names[n]+"_"+n.InputName(i))
		}
	}
	for _, head := range g.Heads {
		nameVariable(head.Node, "param")
	}
}

// IsDynamic reports whether any node must see its inputs' data.
func (g *Graph) IsDynamic() bool {
	return slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Op != nil && n.Op.Dynamic })
}

// Name returns n's name in this graph.
func (g *Graph) Name(n *Node) string { return g.names[n] }

// Variable returns the variable of this name, or nil.
func (g *Graph) Variable(name string) *Variable { return g.variables[name] }

// OutputName returns MXNet's name for an entry: fc1_output, or a variable's own.
func (g *Graph) OutputName(e Entry) string { return outputName(g.names[e.Node], e) }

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

func (g *Graph) blame(n *Node, err error) error { return Blame(err, n.Label, g.names[n]) }
