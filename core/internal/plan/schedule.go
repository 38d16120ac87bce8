package plan

import (
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels/strided"
)

type blockKind uint8

const (
	temporary blockKind = iota // in the arena
	input
	output
	constant
)

// A block is a piece of storage, which a node fills and its views share.
type block struct {
	kind   blockKind
	index  int           // of the input or output
	memory driver.Memory // of a constant
	bytes  int
	offset int  // in the arena
	tasks  span // that touch it, before any are batched
	last   int  // the last task that uses it
	placed bool // it holds its space now
	housed bool // it has been given one
	pinned bool // filled in parts, so it cannot take over an operand's space
	early  bool // filled before the pause
}

// A place is where an operand or result lies.
type place struct {
	block  *block
	layout strided.Layout
}

func (n *Node) place() place { return place{n.block, n.layout} }

// A task computes one node.
type task struct {
	primitive driver.Primitive
	out       place
	in        []place
	late      bool
}

// places yields the result and then the operands.
func (t task) places(yield func(place) bool) {
	for i, more := 0, yield(t.out); more && i < len(t.in); i++ {
		more = yield(t.in[i])
	}
}

func layoutsOf(places []place) []strided.Layout {
	layouts := make([]strided.Layout, len(places))
	for i, p := range places {
		layouts[i] = p.layout
	}
	return layouts
}

// schedule gives each node a layout and a block, and returns the work in order.
func (g *Graph) schedule() []task {
	tasks := make([]task, 0, len(g.Nodes))
	late := false
	compute := func(p driver.Primitive, layout strided.Layout, in ...place) place {
		out := place{&block{bytes: layout.Len() * layout.Type.Size(), early: !late}, layout}
		tasks = append(tasks, task{p, out, in, late})
		return out
	}
	pack := func(n *Node) place {
		return compute(view.Copy(n.Type), strided.RowMajor(n.Type, n.Shape), n.place())
	}
	deliver := func(from, to int) {
		for i, n := range g.Outputs[from:to] {
			b := n.block
			if b.kind != temporary || b.early == late || b.bytes != n.layout.Len()*n.Type.Size() || !samePlaces(n.layout, strided.RowMajor(n.Type, n.Shape)) {
				b = pack(n).block
			}
			b.kind, b.index = output, from+i
		}
	}
	early := len(g.Outputs) - g.LateOutputs
	pause := func() {
		if !late {
			deliver(0, early)
			late = true
		}
	}

	for i, n := range g.Inputs {
		n.layout = strided.RowMajor(n.Type, n.Shape)
		n.block = &block{kind: input, index: i, bytes: n.layout.Len() * n.Type.Size()}
	}
	for _, n := range g.Nodes {
		if n.Constant != nil {
			n.block, n.layout = &block{kind: constant, memory: n.Constant.Memory}, n.Constant.Layout
		}
	}
	for _, n := range g.Nodes {
		if n.Late {
			pause()
		}
		var at place
		switch v, isView := n.Primitive.(view.View); {
		case n.block != nil:
			continue
		case isView:
			at = n.Operands[0].place()
			if _, ok := v.Of(at.layout, n.Shape); !ok {
				at = compute(view.Copy(n.Type), packedLayout(n, v), at)
			}
			at.layout, _ = v.Of(at.layout, n.Shape)
		default:
			in := make([]place, len(n.Operands))
			for i, operand := range n.Operands {
				in[i] = operand.place()
			}
			if l, ok := n.Primitive.(layer); ok && l.wantsChannelsLast(in[0].layout) {
				in[0] = compute(view.Copy(n.Type), strided.ChannelsLast(n.Type, in[0].layout.Shape), in[0])
			}
			at = compute(n.Primitive, chooseLayout(n), in...)
		}
		n.block, n.layout = at.block, at.layout
	}
	pause()
	deliver(early, len(g.Outputs))
	return tasks
}
