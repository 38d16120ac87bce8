// Package plan turns a graph of primitives into a program for a device. It folds what follows a
// convolution into it, fuses elementwise work, chooses layouts, cuts large batches into slices that fit
// the cache, and packs temporaries into one arena.
package plan

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Graph is what [Compile] takes, and uses up.
type Graph struct {
	Nodes   []*Node // every node, operands first
	Inputs  []*Node
	Outputs []*Node
	// LateOutputs counts the outputs at the end that are wanted only once the program is resumed.
	LateOutputs int
}

// Node is an input, a constant, or a primitive's result.
type Node struct {
	Primitive driver.Primitive
	Operands  []*Node
	Constant  *Constant
	Type      strided.Type
	Shape     []int
	Late      bool // computed once the program is resumed, as a backward pass is; such nodes come last

	users  []*Node // once for each use
	output bool
	gone   bool // absorbed into another node

	root    *Node   // of the expression that it is fused into
	members []*Node // of the expression that it is the root of, last first

	layout strided.Layout
	block  *block
}

// Constant is data that is the same in every run.
type Constant struct {
	Layout strided.Layout
	Memory driver.Memory  // on the program's device; nil if Host is yet to be copied there
	Host   []byte         // nil if the data is not on the host too
	Layers func() *Layers // the cache that belongs to the data's storage
}

func (c *Constant) array() strided.Array { return strided.Array{Layout: c.Layout, Data: c.Host} }

// link drops the nodes that are gone, and records who uses each of the rest.
func (g *Graph) link() {
	g.Nodes = slices.DeleteFunc(g.Nodes, func(n *Node) bool { return n.gone })
	for _, n := range g.Nodes {
		n.users = nil
		for _, operand := range n.Operands {
			operand.users = append(operand.users, n)
		}
	}
	for _, n := range g.Outputs {
		n.output = true
	}
}

// soleUser returns the one node that reads n, if n's value is wanted nowhere else.
func (n *Node) soleUser() *Node {
	if n.output || len(n.users) != 1 {
		return nil
	}
	return n.users[0]
}

// step returns the operation of an elementwise node that has not been fused.
func (n *Node) step() (op.Step, bool) {
	if m, ok := n.Primitive.(driver.Map); ok && len(m.Steps) == 1 {
		return m.Steps[0], true
	}
	return op.Step{}, false
}
