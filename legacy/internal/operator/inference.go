package operator

import (
	"math"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// Unknown is a size that is not known.
const Unknown = core.Unknown

// Port is what is known of an input or output.
type Port struct {
	DType core.DType // zero if unknown
	Shape core.PartialShape
}

// PortOf returns all that there is to know of x.
func PortOf(x Value) Port {
	if x.IsAbsent() {
		return Port{}
	}
	return Port{x.DType(), core.Partial(x.Shape()...)}
}

// Known reports whether nothing is left to infer.
func (p Port) Known() bool {
	_, concrete := p.Shape.Concrete()
	return concrete && p.DType != 0
}

// Sizes returns the sizes, of which any may be [Unknown], or nil if even the rank is.
func (p Port) Sizes() []int {
	sizes, _ := p.Shape.Sizes()
	return sizes
}

// Size returns the size of an axis, counted from the end if negative, or [Unknown].
func (p Port) Size(axis int) int {
	sizes := p.Sizes()
	if axis < -len(sizes) || axis >= len(sizes) {
		return Unknown
	}
	return sizes[(axis+len(sizes))%len(sizes)]
}

func (p Port) String() string {
	shape := strings.ReplaceAll(p.Shape.String(), " ", "")
	if p.DType == 0 {
		return shape
	}
	return p.DType.String() + strings.TrimPrefix(shape, "?")
}

// Inference is one operator's ports, which its rule reads and refines, in both directions.
type Inference struct {
	Op      *Op
	In, Out []*Port
	// Misfit, if set, hears of a stored input with the wrong shape, and may forgive it. Inference then
	// goes on with the right one, so that all of a checkpoint's wrong weights are found at once.
	Misfit  func(input int, want core.PartialShape) (forgiven bool)
	Changed bool
	// Unrolled is about how many operators a loop lowers to, as far as its steps are known.
	Unrolled int64
	err      error
}

// Infer refines the ports.
func (s *Inference) Infer() error {
	if !s.Op.mixedDTypes {
		var same []*Port
		for i, in := range s.Op.Inputs {
			if in.Role != Index && in.Role != ShapeOnly {
				same = append(same, s.In[i])
			}
		}
		s.SameDType(append(same, s.Out...)...)
	}
	if s.err == nil && s.Op.infer != nil {
		s.Op.infer(s)
	}
	return s.err
}

// MaxUnrolled bounds the operators of all the steps of a graph's loops, nested ones too.
const MaxUnrolled = 1 << 20

// Repeat says that the work counted so far, and at least one operator, is done for each of so many steps.
func (s *Inference) Repeat(steps int) {
	if steps != Unknown {
		s.Unrolled = min(max(s.Unrolled, 1), MaxUnrolled+1) * int64(min(steps, MaxUnrolled+1))
	}
}

// Fail records why the ports cannot be right. The first reason stands.
func (s *Inference) Fail(kind error, format string, args ...any) {
	if s.err == nil {
		s.err = core.Errorf(kind, format, args...)
	}
}

// Err returns the reason that Fail recorded.
func (s *Inference) Err() error { return s.err }

// SameDType says that ports have one dtype.
func (s *Inference) SameDType(ports ...*Port) {
	i := slices.IndexFunc(ports, func(p *Port) bool { return p.DType != 0 })
	if i < 0 {
		return
	}
	for _, p := range ports {
		if p.DType != 0 && p.DType != ports[i].DType {
			remedy := "legacy.Cast"
			if s.Op.instead != "" {
				remedy += " or " + s.Op.instead
			}
			s.Fail(core.ErrDType, "%v and %v: dtypes must match; use %s", ports[i], p, remedy)
		}
		s.ExpectDType(p, ports[i].DType)
	}
}

// ExpectDType says that a port has a dtype, unless that is zero.
func (s *Inference) ExpectDType(p *Port, dtype core.DType) {
	switch {
	case dtype == 0 || p.DType == dtype:
	case p.DType == 0:
		p.DType, s.Changed = dtype, true
	case s.err == nil:
		s.Fail(core.ErrDType, "%s is %v, and must be %v%s", s.name(p), p, dtype, s.because(p))
	}
}

// SameShape says that two ports have one shape.
func (s *Inference) SameShape(p, q *Port) {
	s.ExpectShape(q, p.Shape)
	s.ExpectShape(p, q.Shape)
}

// Expect says that a port has these sizes, of which any may be [Unknown].
func (s *Inference) Expect(p *Port, sizes ...int) { s.ExpectShape(p, core.Partial(sizes...)) }

// ExpectShape is [Inference.Expect] for a partial shape.
func (s *Inference) ExpectShape(p *Port, want core.PartialShape) {
	merged, ok := p.Shape.Merge(want)
	if !ok {
		i := slices.Index(s.In, p)
		if s.Misfit == nil || i < 0 || !s.Op.Inputs[i].Role.IsStored() || !s.Misfit(i, want) {
			s.Fail(core.ErrShape, "%s is %v, and must have shape %v%s", s.name(p), p, want, s.because(p))
			return
		}
		merged = want
	}
	if !merged.Equal(p.Shape) {
		p.Shape, s.Changed = merged, true
	}
}

func (s *Inference) name(p *Port) string {
	if i := slices.Index(s.In, p); i >= 0 {
		return s.Op.Inputs[i].Name
	}
	return "the " + s.Op.Outputs[max(slices.Index(s.Out, p), 0)]
}

func (s *Inference) because(p *Port) string {
	if len(s.In) == 0 || p == s.In[0] {
		return ""
	}
	return " for " + s.Op.Inputs[0].Name + " " + s.In[0].String()
}

// KeepsShape is the rule of an operator whose first output has its first input's shape.
func KeepsShape[A any](s *Inference, _ *A) { s.SameShape(s.In[0], s.Out[0]) }

// Product multiplies sizes, and is [Unknown] if any is, or if no array could have so many elements.
func Product(sizes ...int) int {
	if slices.Contains(sizes, Unknown) {
		return Unknown
	}
	if n := fn.Product(fn.Literals(sizes...)).N; n < math.MaxInt {
		return n
	}
	return Unknown
}

// InferBroadcast is the rule of an operator whose two inputs broadcast by NumPy's rule. Nothing flows
// backwards, and as in MXNet an unknown size with any other is unknown.
func InferBroadcast(s *Inference, _ *None) {
	a, b := s.In[0].Sizes(), s.In[1].Sizes()
	if a == nil || b == nil {
		return
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	for i, size := range b {
		if own := &a[len(a)-len(b)+i]; *own == 1 || size == Unknown {
			*own = size
		}
	}
	s.Expect(s.Out[0], a...)
}
