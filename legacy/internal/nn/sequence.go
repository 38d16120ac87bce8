package nn

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// SequenceLastAttrs is the keyword of SequenceLast.
type SequenceLastAttrs struct {
	Axis int `mx:"axis" min:"0" max:"1"` // of the steps; the other of the first two is the batch
}

// SequenceMaskAttrs is the keywords of SequenceMask.
type SequenceMaskAttrs struct {
	Axis  int     `mx:"axis" min:"0" max:"1"` // of the steps; the other of the first two is the batch
	Value float64 `mx:"value"`                // for the steps beyond a sample's length
}

type sequence struct {
	SequenceLastAttrs
	ragged
}

type sequenceMask struct {
	SequenceMaskAttrs
	ragged
}

// ragged is the attribute that adds each sample's length as an input.
type ragged struct {
	UseSequenceLength bool `mx:"use_sequence_length"`
}

var sequenceLength = operator.Index.Named("sequence_length")

func init() {
	inputs := []operator.Input{data, sequenceLength}
	arity := func(a *sequence) int { return withOptional(1, a.UseSequenceLength) }
	operator.Register(operator.Def[sequenceMask]{
		Name: "SequenceMask", Aliases: []string{"_npx_sequence_mask"},
		Inputs: inputs, Arity: func(a *sequenceMask) int { return withOptional(1, a.UseSequenceLength) },
		Infer: func(s *inference, a *sequenceMask) {
			s.SameShape(s.In[0], s.Out[0])
			inferSequence(s, a.Axis)
		},
		Lower: lowerSequenceMask,
	})
	operator.Register(operator.Def[sequence]{
		Name: "SequenceLast", Inputs: inputs, Arity: arity,
		Infer: func(s *inference, a *sequence) {
			inferSequence(s, a.Axis)
			operator.InferNewAxis(s, s.Out[0], s.In[0], a.Axis, unknown)
		},
		Lower: lowerSequenceLast,
	})
	operator.Register(operator.Def[sequence]{
		Name: "SequenceReverse", Inputs: inputs, Arity: arity,
		Infer: func(s *inference, a *sequence) {
			s.SameShape(s.In[0], s.Out[0])
			inferSequence(s, a.Axis)
		},
		Lower: lowerSequenceReverse,
	})
}

func inferSequence(s *inference, axis int) {
	if sizes := s.In[0].Sizes(); sizes != nil && len(sizes) < 2 {
		s.Fail(core.ErrShape, "data %v must have an axis of steps and one of samples", s.In[0])
	}
	if len(s.In) > 1 {
		s.Expect(s.In[1], s.In[0].Size(1-axis))
	}
}

func lowerSequenceMask(c *call, a *sequenceMask) value {
	x := c.In[0]
	if !a.UseSequenceLength {
		return x
	}
	within := c.Builder.In(core.Int64).Less(positions(c, x, a.Axis), along(c, c.In[1], 1-a.Axis, x.Rank()))
	return c.Calc().Where(within, x, operator.Number(a.Value, x.DType()))
}

func lowerSequenceLast(c *call, a *sequence) value {
	x, ints := c.In[0], c.Builder.In(core.Int64)
	switch {
	case x.Size(a.Axis) == 0:
		return operator.Fail(core.ErrShape, "data %v has no steps, so none is the last", x)
	case !a.UseSequenceLength:
		return c.Apply(fn.Take{Axis: a.Axis}, x, core.Scalar(-1))
	}
	return atSteps(c, a.Axis, ints.Sub(c.In[1], 1), c.Apply(fn.Iota{Count: c.Shape(x)[1-a.Axis]}))
}

func lowerSequenceReverse(c *call, a *sequence) value {
	x, ints := c.In[0], c.Builder.In(core.Int64)
	if !a.UseSequenceLength {
		return c.Flip(x, []int{a.Axis})
	}
	count := func(axis int) value { return along(c, c.Apply(fn.Iota{Count: c.Shape(x)[axis]}), axis, 2) }
	step, lengths := count(a.Axis), ints.Of(op.Minimum, along(c, c.In[1], 1-a.Axis, 2), c.Number(c.Shape(x)[a.Axis]))
	return atSteps(c, a.Axis, ints.Where(ints.Less(step, lengths), ints.Sub(ints.Sub(lengths, 1), step), step), count(1-a.Axis))
}

// atSteps picks the given steps, which are clipped, of the given samples from the data.
func atSteps(c *call, axis int, steps, samples value) value {
	indices := []value{samples, samples}
	indices[axis] = c.Confine(steps, c.Shape(c.In[0])[axis], fn.Clip)
	return c.Apply(fn.Gather{}, c.In[0], indices[0], indices[1])
}
