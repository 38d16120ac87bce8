package plan

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels/op"
)

// maxFused keeps an expression's intermediate chunks in the first-level cache.
const maxFused = 24

// fuseElementwise merges each elementwise node into the expression of its users, if they all belong
// to one expression of its shape. Nothing is then computed twice.
func (g *Graph) fuseElementwise() {
	for _, n := range slices.Backward(g.Nodes) {
		if _, ok := n.step(); !ok {
			continue
		}
		n.root = n
		if !n.output && len(n.users) > 0 {
			r := n.users[0].root
			elsewhere := func(user *Node) bool { return user.root != r }
			if r != nil && len(r.members) < maxFused && slices.Equal(r.Shape, n.Shape) && !slices.ContainsFunc(n.users, elsewhere) {
				n.root = r
			}
		}
		n.root.members = append(n.root.members, n)
	}
	for _, r := range g.Nodes {
		group := r.members
		if group == nil {
			continue
		}
		slices.Reverse(group)
		r.Primitive, r.Operands = expression(group)
		for _, n := range group {
			n.gone = n != r
		}
	}
	g.link()
}

// expression returns the primitive that computes the last of group, and what it reads.
func expression(group []*Node) (driver.Map, []*Node) {
	var sources []*Node
	for _, n := range group {
		for _, operand := range n.Operands {
			if !slices.Contains(group, operand) && !slices.Contains(sources, operand) {
				sources = append(sources, operand)
			}
		}
	}
	arguments := slices.Concat(sources, group)
	steps := make([]op.Step, len(group))
	for i, n := range group {
		steps[i], _ = n.step()
		for j, operand := range n.Operands {
			steps[i].Args[j] = slices.Index(arguments, operand)
		}
	}
	return driver.Map{Steps: steps}, sources
}
