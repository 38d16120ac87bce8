package graph

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// maxSweeps bounds the sweeps back and forth. Each reversal of direction that a fact needs takes
// one, and real graphs need two or three.
const maxSweeps = 32

// Inferred is what follows for a graph from what was given.
type Inferred struct {
	// Misfits says which given parameters have the wrong shape. The ports are those of the right ones.
	Misfits []error

	g         *Graph
	variables []operator.Port
	outputs   [][]*operator.Port // of each node
	pending   []pendingNode
	misfit    map[string]bool
	changed   bool
	unrolled  int64 // by all the nodes that loop

	// Every visit reuses these.
	inference operator.Inference
	call      operator.Call
}

// A pendingNode is an operator with its ports at hand.
type pendingNode struct {
	*Node
	in, out  []*operator.Port // An input that the graph leaves out is nil.
	settled  bool
	unrolled int64
}

// Port returns what is known of an entry.
func (f *Inferred) Port(e Entry) operator.Port { return *f.port(e) }

func (f *Inferred) port(e Entry) *operator.Port {
	if at, ok := f.g.positions[e.Node]; ok && e.Output < len(f.outputs[at]) {
		return f.outputs[at][e.Output]
	}
	return new(operator.Port) // A label that is left out, or an output of an unknown operator.
}

// Infer works out shapes and dtypes, forwards and backwards. What is given of a variable overrides
// what it declares, and a dtype that nothing decides is float32. It passes over nodes that cannot run.
func (g *Graph) Infer(given map[string]operator.Port) (*Inferred, error) { return g.infer(given, true) }

func (g *Graph) infer(given map[string]operator.Port, defaultDTypes bool) (*Inferred, error) {
	f := &Inferred{g: g, variables: make([]operator.Port, len(g.Variables)), misfit: map[string]bool{},
		outputs: make([][]*operator.Port, len(g.Nodes)), pending: make([]pendingNode, 0, len(g.Nodes))}
	for i, v := range g.Variables {
		p, ok := given[v.Name]
		if !ok {
			p = operator.PortOf(v.Node.Data)
		}
		if p.Sizes() == nil {
			p.Shape = v.Node.Declared.Shape
		}
		p.DType = cmp.Or(p.DType, v.Node.Declared.DType)
		f.variables[i] = p
	}
	for at := range g.Nodes {
		f.add(at)
	}
	err := f.converge()
	for i := range f.variables {
		if p := &f.variables[i]; p.DType == 0 && defaultDTypes {
			p.DType, f.changed = core.Float32, true
		}
	}
	if err == nil && f.changed {
		err = f.converge()
	}
	if err != nil {
		return nil, Join(append(f.Misfits, err))
	}
	return f, nil
}

// add gives a node its ports. Its inputs have theirs.
func (f *Inferred) add(at int) {
	n, place := f.g.Nodes[at], &f.g.places[at]
	if n.IsVariable() {
		f.outputs[at] = []*operator.Port{&f.variables[place.variable]}
		return
	}
	p := pendingNode{Node: n, in: make([]*operator.Port, len(n.Inputs))}
	for range n.Outputs() {
		p.out = append(p.out, new(operator.Port))
	}
	for i, in := range n.Inputs {
		if from := place.inputs[i]; from >= 0 && in.Output < len(f.outputs[from]) {
			p.in[i] = f.outputs[from][in.Output]
		}
	}
	if f.outputs[at] = p.out; n.Op != nil {
		f.pending = append(f.pending, p)
	}
}

func (f *Inferred) converge() error {
	for sweep := 0; sweep < 2 || f.changed && sweep < maxSweeps; sweep++ {
		f.changed = false
		order := slices.All(f.pending)
		if sweep%2 == 1 {
			order = slices.Backward(f.pending)
		}
		for i, n := range order {
			if n.settled {
				continue
			}
			if err := f.visit(&f.pending[i]); err != nil {
				return f.g.blame(n.Node, err)
			}
		}
	}
	return nil
}

func (f *Inferred) visit(n *pendingNode) error {
	s := &f.inference
	*s = operator.Inference{Op: n.Op, In: append(s.In[:0], n.in...), Out: n.out}
	s.Misfit = func(i int, want core.PartialShape) bool { return f.noteMisfit(n.Node, i, want) }
	for i, in := range s.In {
		if in == nil {
			s.In[i] = new(operator.Port)
		}
	}
	if s.Infer() == nil && s.Unrolled > 0 {
		f.unrolled, n.unrolled = f.unrolled+s.Unrolled-n.unrolled, s.Unrolled
		if f.unrolled > operator.MaxUnrolled {
			s.Fail(core.ErrLimit, "the graph's loops unroll to over the limit of %d operators; run the sequence in parts", operator.MaxUnrolled)
		}
	}
	if s.Err() == nil && !isDearToLower(s) {
		f.lowerIfKnown(n, s)
	}
	f.changed = f.changed || s.Changed
	return s.Err()
}

// isDearToLower reports whether lowering would unroll a long loop, or compute a large constant or
// table of indices, only to confirm the outputs or for arrays that cannot exist.
func isDearToLower(s *operator.Inference) bool {
	const longLoop, largeConstant, longAxis = 1 << 10, 1 << 16, 1 << 22
	dear, known, possible := s.Unrolled > longLoop, true, true
	for _, p := range slices.Concat(s.In, s.Out) {
		sizes := p.Sizes()
		dear = dear || len(sizes) > 0 && slices.Max(sizes) > longAxis || len(s.In) == 0 && operator.Product(sizes...) > largeConstant
		known = known && p.Known()
	}
	for i := 0; dear && i < len(s.In); i++ {
		_, err := core.ByteSize(s.In[i].DType, s.In[i].Sizes())
		possible = possible && err == nil
	}
	return dear && (known || !possible)
}

// lowerIfKnown finds the outputs from the lowering itself, so that no operator spells out its
// shapes a second time.
func (f *Inferred) lowerIfKnown(n *pendingNode, s *operator.Inference) {
	if n.Op.Dynamic || len(n.Inputs) == 0 && !s.Out[0].Known() {
		return
	}
	c := &f.call
	*c = operator.Call{In: make([]core.Value, len(s.In)), Expected: *s.Out[0]}
	c.Key = func() core.Value { return core.Input(core.Uint64, nil) }
	for i, p := range s.In {
		if shape, _ := p.Shape.Concrete(); p.Known() {
			c.In[i] = core.Input(p.DType, shape)
		} else if f.g.Uses(n.Node, i) {
			return
		}
	}
	if err := n.Op.Run(c); err != nil {
		s.Fail(nil, "%w", err)
		return
	}
	for i, y := range c.Out {
		s.ExpectDType(s.Out[i], y.DType())
		s.Expect(s.Out[i], y.Shape()...)
	}
	n.settled = true
}

func (f *Inferred) noteMisfit(n *Node, input int, want core.PartialShape) bool {
	variable := n.Inputs[input].Node
	name := f.g.Name(variable)
	if !variable.IsVariable() || f.misfit[name] {
		return false
	}
	f.misfit[name] = true
	err := core.Errorf(core.ErrShape, "the %s %q is %v, and must have shape %v for %s %v",
		n.Op.Inputs[input].Name, name, f.port(n.Inputs[input]), want, n.Op.Inputs[0].Name, f.port(n.Inputs[0]))
	f.Misfits = append(f.Misfits, f.g.blame(n, err))
	return true
}
