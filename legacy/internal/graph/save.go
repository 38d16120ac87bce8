package graph

import (
	"maps"
	"strconv"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/attr"
	"github.com/mxnp/mxnp/legacy/internal/params"
	"github.com/mxnp/mxnp/legacy/internal/symbolfile"
	"github.com/mxnp/mxnp/shapeflags"
)

// File returns the graph in today's spelling, with its shape literals as mode reads them.
func (g *Graph) File(mode shapeflags.Mode) (*symbolfile.File, error) {
	f := &symbolfile.File{NPShape: mode == shapeflags.NumPy}
	position := make(map[*Node]int, len(g.Nodes))
	entries := func(from []Entry) []symbolfile.Entry {
		to := make([]symbolfile.Entry, len(from))
		for i, e := range from {
			to[i] = symbolfile.Entry{Node: position[e.Node], Output: e.Output}
		}
		return to
	}
	for _, n := range g.Nodes {
		if n.IsVariable() {
			if first := g.Variable(g.Name(n)).Node; first != n {
				position[n] = position[first]
				continue
			}
		}
		saved, err := n.saved(mode)
		if err != nil {
			return nil, g.blame(n, err)
		}
		saved.Name, saved.Inputs = g.Name(n), entries(n.Inputs)
		position[n], f.Nodes = len(f.Nodes), append(f.Nodes, saved)
	}
	f.Heads = entries(g.Heads)
	return f, nil
}

func (n *Node) saved(mode shapeflags.Mode) (symbolfile.Node, error) {
	saved := symbolfile.Node{Op: n.Operator, Attrs: map[string]string{}}
	maps.Copy(saved.Attrs, n.Attrs)
	switch {
	case n.IsVariable():
		saved.Op = "null"
		delete(saved.Attrs, "__shape__")
		if text, ok := spell(n.Declared.Shape, mode); ok && n.Declared.Sizes() != nil {
			saved.Attrs["__shape__"] = text
		}
		if flag := params.FlagOfDType(n.Declared.DType); flag >= 0 {
			saved.Attrs["__dtype__"] = strconv.Itoa(flag)
		}
	case n.Op != nil && n.Op.IsFormula:
		return saved, core.Errorf(core.ErrUnsupported, "MXNet has no operator for this, so the graph cannot be saved")
	case n.Op != nil && len(n.Inputs) == 0 && n.Op.Mode != mode:
		if literal, ok := attr.ParseTuple(n.Attrs["shape"]); ok {
			shape, _ := n.Op.Mode.Partial(literal)
			if saved.Attrs["shape"], ok = spell(shape, mode); !ok {
				return saved, core.Errorf(core.ErrShape, "shape %v cannot be saved with %v", shape, mode)
			}
		}
	}
	for _, inner := range n.Subgraphs {
		f, err := inner.File(mode)
		if err != nil {
			return saved, inside(err)
		}
		saved.Subgraphs = append(saved.Subgraphs, *f)
	}
	return saved, nil
}

// spell returns the literal that means shape under mode, if there is one.
func spell(shape core.PartialShape, mode shapeflags.Mode) (string, bool) {
	literal := mode.Literal(shape)
	if literal == nil && mode == shapeflags.NumPy {
		return "None", true
	}
	read, err := mode.Partial(literal)
	return attr.Format(literal), err == nil && read.Equal(shape)
}
