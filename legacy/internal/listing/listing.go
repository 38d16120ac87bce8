// Package listing turns a model into a list of calls of the functions that its operators lower to,
// with sizes as expressions wherever an input's size is free. Migration and export print that list,
// so neither knows any operator.
package listing

import (
	"context"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/graph"
)

// Listing is a model's inference, with nothing in it that the outputs do not need.
type Listing struct {
	Inputs  []*Var // all of the model's, in order, even one that nothing reads
	Weights []*Var // in order of first use
	Steps   []*Step
	Outputs []Output
	Layers  []*Layer // every operator's node in order, even one that has no step

	vars        map[core.Value]*Var
	inputValues []core.Value
}

// Kind says where a variable comes from.
type Kind uint8

// The kinds.
const (
	Input Kind = iota
	Weight
	Literal // a small constant that a lowering made
	Key     // the uint64 from which random numbers follow
	Result
)

// Var is an array in a listing.
type Var struct {
	Kind  Kind
	Name  string // MXNet's, for an input, a weight or a layer's output; otherwise empty
	DType core.DType
	Shape core.Shape // for the example inputs
	// Varies says of each axis whether it changed with a free size. For an input, that is the free ones.
	Varies []bool
	Data   core.Value // of a weight or a literal
	Step   *Step      // of a result
}

// Step is one call. The sizes among its function's settings refer to variables through [Listing.Var].
type Step struct {
	Layer    *Layer
	Function fn.Function
	Inputs   []*Var // nil where an optional one is absent
	Outputs  []*Var
}

// Layer is an operator's node.
type Layer struct {
	Name     string
	Operator string // never an alias
	Attrs    map[string]string
	Outputs  []Output // those that are computed
	// OwnGradient says that MXNet gives it a gradient by a rule, where the steps have the derivative.
	OwnGradient bool
}

// Output is a variable under MXNet's name for an output. Several may share a variable.
type Output struct {
	Name string
	Var  *Var
}

// Var returns the variable that a size expression is of.
func (l *Listing) Var(of core.Value) *Var { return l.vars[of] }

// New lists a model for example inputs of the given shapes. An input that has none gets a common size
// that the model takes, if its rank is known. A size is free if another gives the same steps.
func New(ctx context.Context, m *legacy.Model, shapes map[string][]int) (*Listing, error) {
	if _, err := m.Describe(nil); err != nil { // Without shapes, only a nil or zero model fails.
		return nil, err
	}
	s, err := newSource(m)
	if err != nil {
		return nil, err
	}
	examples, err := exampleInputs(m, shapes)
	if err != nil {
		return nil, err
	}
	l, err := s.record(ctx, examples)
	if err != nil {
		return nil, err
	}
	if err := s.findFreeSizes(ctx, l, examples); err != nil {
		return nil, err
	}
	l.prune()
	return l, nil
}

// Sample lists one run, on ones, of a model that [New] refuses because some nodes depend on their inputs'
// values. Those nodes have no steps. It is only good for finding what else cannot be written out.
func Sample(ctx context.Context, m *legacy.Model, shapes map[string][]int) (*Listing, error) {
	s, _ := newSource(m)
	if err := graph.Join(s.graph.Problems()); err != nil {
		return nil, err
	}
	examples, err := exampleInputs(m, shapes)
	if err != nil {
		return nil, err
	}
	s.onData = true
	return s.record(ctx, examples)
}

// A source is what a listing is made from.
type source struct {
	graph   *graph.Graph
	weights map[string]core.Value
	onData  bool // for a sample
}

func newSource(m *legacy.Model) (*source, error) {
	s := &source{graph: graph.Of(m.Graph().Outputs()).WithoutLabels(), weights: map[string]core.Value{}}
	for name, w := range m.Params() {
		s.weights[name] = face.Value(w)
	}
	problems := s.graph.Problems()
	for _, n := range s.graph.Nodes {
		if n.Op != nil && n.Op.Dynamic {
			err := core.Errorf(core.ErrUnsupported, "it depends on its inputs' values or on Go code, so it cannot be written out")
			problems = append(problems, graph.Blame(err, n.Operator, s.graph.Name(n)))
		}
	}
	return s, graph.Join(problems)
}

// prune drops what the outputs do not need.
func (l *Listing) prune() {
	needed := map[*Var]bool{}
	for _, o := range l.Outputs {
		needed[o.Var] = true
	}
	isNeeded := func(v *Var) bool { return needed[v] }
	for _, step := range slices.Backward(l.Steps) {
		if slices.ContainsFunc(step.Outputs, isNeeded) {
			for _, v := range l.Reads(step) {
				needed[v] = true
			}
		}
	}
	l.Steps = slices.DeleteFunc(l.Steps, func(s *Step) bool { return !slices.ContainsFunc(s.Outputs, isNeeded) })
	l.Weights = slices.DeleteFunc(l.Weights, func(v *Var) bool { return !needed[v] })
	for _, layer := range l.Layers {
		layer.Outputs = slices.DeleteFunc(layer.Outputs, func(o Output) bool { return !needed[o.Var] })
	}
}

// Reads returns a step's inputs, and the variables whose sizes its settings use.
func (l *Listing) Reads(s *Step) []*Var {
	vars := slices.DeleteFunc(slices.Clone(s.Inputs), func(v *Var) bool { return v == nil })
	var visit func(size fn.Size)
	visit = func(size fn.Size) {
		switch e := size.Expr; {
		case e == nil:
		case e.Op == 0:
			vars = append(vars, l.vars[e.Of])
		default:
			visit(e.Left)
			visit(e.Right)
		}
	}
	for _, size := range fn.SizesOf(s.Function) {
		visit(size)
	}
	return vars
}
