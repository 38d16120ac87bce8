package plan

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// minItemTerms is the fewest terms in an item's own sum that make it worth keeping.
const minItemTerms = 32

// sumByItems makes each large sum over the batch two: one within each item, which can join a batched run
// and so read its terms from the cache, and one over the items, which waits, with its views, until it is needed.
func (g *Graph) sumByItems() {
	var nodes []*Node
	var waiting []*Node
	for _, n := range g.Nodes {
		if len(waiting) > 0 {
			needed := slices.ContainsFunc(n.Operands, func(operand *Node) bool { return slices.Contains(waiting, operand) })
			overdue := n.Late && !waiting[0].Late || len(waiting) > maxBatchedTasks
			if _, isView := n.Primitive.(view.View); needed && isView && !overdue {
				waiting = append(waiting, n)
				continue
			}
			if needed || overdue {
				nodes, waiting = append(nodes, waiting...), nil
			}
		}
		if !n.isLargeBatchSum() {
			nodes = append(nodes, n)
			continue
		}
		byItems := &Node{Primitive: n.Primitive, Operands: n.Operands, Type: n.Type, Shape: slices.Clone(n.Shape), Late: n.Late}
		byItems.Shape[0], n.Operands = n.Operands[0].Shape[0], []*Node{byItems}
		nodes, waiting = append(nodes, byItems), append(waiting, n)
	}
	g.Nodes = slices.Concat(nodes, waiting)
	g.link()
}

func (n *Node) isLargeBatchSum() bool {
	if r, ok := n.Primitive.(driver.Reduce); !ok || r.Op != op.Sum || n.Type != strided.Float32 && n.Type != strided.Float64 {
		return false
	}
	terms := n.Operands[0]
	if _, computed := terms.Primitive.(driver.Map); !computed || len(n.Shape) < 2 || n.Shape[0] != 1 || terms.Shape[0] < 2 {
		return false
	}
	count := strided.Layout{Shape: terms.Shape}.Len()
	return count > nearBytes/n.Type.Size() && count/terms.Shape[0]/strided.RowMajor(n.Type, n.Shape).Len() >= minItemTerms
}
