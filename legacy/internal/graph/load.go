package graph

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/claim"
	"github.com/mxnp/mxnp/legacy/internal/attr"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/legacy/internal/params"
	"github.com/mxnp/mxnp/legacy/internal/symbolfile"
	"github.com/mxnp/mxnp/shapeflags"
)

// Symbol is a loaded symbol file, brought up to date.
type Symbol struct {
	Nodes   []*Node
	Heads   []Entry
	Version int
	Mode    shapeflags.Mode
}

// Load builds a file's nodes, in the file's own mode. A node that cannot run keeps the reason in
// its Err, since the outputs that are wanted may not depend on it.
func Load(f *symbolfile.File) (*Symbol, error) { return new(loader).load(f) }

// An attribute such as num_outputs claims thousands of ports in a few bytes, so the file's size is no bound.
const (
	maxOutputs = 1 << 19
	maxLeftOut = 1 << 16
)

// A loader counts what a file's operators claim, subgraphs included.
type loader struct{ outputs, leftOut int }

func (l *loader) admit(op *operator.Op, inputs int) error {
	l.outputs, l.leftOut = l.outputs+len(op.Outputs), l.leftOut+max(len(op.Inputs)-inputs, 0)
	switch {
	case l.outputs > maxOutputs:
		return core.Errorf(core.ErrLimit, "the graph's operators have over the limit of %d outputs", maxOutputs)
	case l.leftOut > maxLeftOut:
		return core.Errorf(core.ErrLimit, "the graph's operators lack over %d of the inputs that they take", maxLeftOut)
	}
	return nil
}

func (l *loader) load(f *symbolfile.File) (*Symbol, error) {
	s := &Symbol{Version: f.Version}
	if f.NPShape {
		s.Mode = shapeflags.NumPy
	}
	for _, raw := range f.Nodes {
		inputs, err := s.entries(raw.Inputs)
		var subgraphs []*Graph
		for i := 0; err == nil && i < len(raw.Subgraphs); i++ {
			var inner *Symbol
			if inner, err = l.load(&raw.Subgraphs[i]); err == nil {
				subgraphs = append(subgraphs, New(inner.Heads))
			}
		}
		var n *Node
		if raw.Op == "null" {
			n = NewVariable(raw.Name, declared(raw.Attrs, s.Mode))
			n.Attrs = raw.Attrs
		} else if err == nil {
			n, err = l.operatorNode(s, raw, inputs, subgraphs)
		}
		if err != nil {
			return nil, core.Errorf(nil, "node %q: %w", raw.Name, err)
		}
		s.Nodes = append(s.Nodes, n)
	}
	heads, err := s.entries(f.Heads)
	if err != nil {
		return nil, core.Errorf(nil, "heads: %w", err)
	}
	s.Heads = heads
	return s, nil
}

func (s *Symbol) entries(raw []symbolfile.Entry) ([]Entry, error) {
	entries := make([]Entry, len(raw))
	for i, e := range raw {
		n := s.Nodes[e.Node]
		if count := len(n.Outputs()); n.Err == nil && e.Output >= count {
			return nil, core.Errorf(core.ErrFormat, "%q has %d outputs, so there is no number %d", n.Name(), count, e.Output)
		}
		entries[i] = Entry{n, e.Output}
	}
	return entries, nil
}

func (l *loader) operatorNode(s *Symbol, raw symbolfile.Node, inputs []Entry, subgraphs []*Graph) (*Node, error) {
	n := &Node{Operator: raw.Op, Label: raw.Op, Attrs: upgradeAttrs(raw, s.Version), Inputs: inputs, Subgraphs: subgraphs}
	n.SetName(raw.Name)
	op, err := operator.New(raw.Op, n.Attrs, len(inputs), s.Mode, Callable(subgraphs)...)
	if err == nil {
		if err := l.admit(op, len(inputs)); err != nil {
			return nil, err
		}
	}
	if err == nil && s.Version < 900 && len(inputs) < len(op.Inputs) {
		for _, in := range op.Inputs[len(inputs):] { // Auxiliary states were not yet inputs.
			n.Inputs = append(n.Inputs, Entry{Node: NewVariable(raw.Name+"_"+in.Name, operator.Port{})})
		}
	}
	if err == nil {
		err = op.CheckArity(len(n.Inputs))
	}
	if err == nil && len(op.Inputs) == 0 {
		err = checkConstant(op)
	}
	if n.Err = err; err == nil {
		n.Op, n.Attrs = op, op.Attrs
	}
	return n, nil
}

// checkConstant refuses an operator, such as _zeros or _arange, whose attributes alone claim a huge array.
func checkConstant(op *operator.Op) error {
	var out operator.Port
	s := operator.Inference{Op: op, Out: []*operator.Port{&out}}
	if len(op.Outputs) != 1 || s.Infer() != nil {
		return nil // Inference will say what is wrong.
	}
	bytes := float64(cmp.Or(out.DType, core.Float32).Size())
	for _, size := range out.Sizes() {
		if size != operator.Unknown {
			bytes *= float64(size)
		}
	}
	if limit := claim.Limit(0); bytes > float64(limit) {
		return core.Errorf(core.ErrLimit, "%v is over the limit of %d bytes for an array that a symbol file makes from nothing; core.SetByteLimit raises it", out, limit)
	}
	return nil
}

// Keys that tune training, and that old files spell bare, alone or after an input's name.
var trainingKeys = []string{"ctx_group", "lr_mult", "wd_mult", "force_mirroring", "mirror_stage", "profiler_scope"}

func upgradeAttrs(raw symbolfile.Node, version int) map[string]string {
	attrs := maps.Clone(raw.Attrs)
	for key, value := range raw.Attrs {
		if slices.ContainsFunc(trainingKeys, func(k string) bool { return key == k || strings.HasSuffix(key, "_"+k) }) {
			delete(attrs, key)
			attrs["__"+key+"__"] = value
		}
	}
	if version < 905 && (raw.Op == "argmax" || raw.Op == "argmin") && attrs["axis"] == "-1" {
		delete(attrs, "axis") // It meant to flatten.
	}
	return attrs
}

// declared reads a variable's __shape__ and __dtype__. What cannot be read is left unknown.
func declared(attrs map[string]string, mode shapeflags.Mode) (p operator.Port) {
	if literal, ok := attr.ParseTuple(attrs["__shape__"]); ok {
		p.Shape, _ = mode.Partial(literal)
	}
	if flag, err := strconv.Atoi(attrs["__dtype__"]); err == nil {
		p.DType = params.DTypeOfFlag(flag)
	}
	return p
}

// Find returns the entries that MXNet calls by these names, such as fc1_output, among all the file's nodes.
func (s *Symbol) Find(names []string) ([]Entry, error) { return find(s.Nodes, (*Node).Name, names) }

// Find is like [Symbol.Find].
func (g *Graph) Find(names []string) ([]Entry, error) { return find(g.Nodes, g.Name, names) }

func find(nodes []*Node, nameOf func(*Node) string, names []string) ([]Entry, error) {
	all := map[string]Entry{}
	for _, n := range slices.Backward(nodes) {
		for output := range n.Outputs() {
			e := Entry{n, output}
			all[outputName(nameOf(n), e)] = e
		}
	}
	entries := make([]Entry, len(names))
	for i, name := range names {
		var ok bool
		if entries[i], ok = all[name]; ok {
			continue
		}
		if _, ok := all[name+"_output"]; ok {
			return nil, core.Errorf(core.ErrArgument, "there is no output %q; that node's is %q", name, name+"_output")
		}
		return nil, core.Errorf(core.ErrArgument, "there is no output %q; an output is named after its node, as in fc1_output", name)
	}
	return entries, nil
}
