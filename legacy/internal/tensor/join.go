package tensor

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// ConcatAttrs is the keyword of Concat.
type ConcatAttrs struct {
	Dim *int `mx:"dim" default:"1"`
}

type concat struct {
	operator.Variadic
	ConcatAttrs
}

// StackAttrs is the keyword of stack.
type StackAttrs struct {
	Axis int `mx:"axis"`
}

type stack struct {
	operator.Variadic
	StackAttrs
}

// SplitAttrs is the keywords of SliceChannel and split_v2.
type SplitAttrs struct {
	Axis        *int `mx:"axis" default:"1"` // by default 1, but 0 for SplitV2
	SqueezeAxis bool `mx:"squeeze_axis"`     // drop the axis, on which each part must have size 1
}

type sliceChannel struct {
	NumOutputs int `mx:"num_outputs,required" min:"1" max:"65536"`
	SplitAttrs
}

type splitV2 struct {
	Indices  []int `mx:"indices,required"` // where each part starts, the first included
	Sections int   `mx:"sections" min:"0" max:"65536"`
	SplitAttrs
}

func init() {
	registerConcat("Concat", 0, "concat", "_sparse_concat")
	// The first one or two weights of a recurrent layer get their size from that of the whole.
	registerConcat("_rnn_param_concat", 2, "_npi_rnn_param_concat")
	for _, name := range []string{"stack", "_npi_stack"} {
		operator.Register(operator.Def[stack]{
			Name: name, Counter: "num_args", InputsOf: (*stack).Arguments, Instead: "np.Stack",
			Infer: func(s *inference, a *stack) { operator.InferStack(s, a.Axis) },
			Lower: func(c *call, a *stack) value { return c.Stack(c.In, a.Axis) },
		})
	}
	operator.Register(operator.Def[sliceChannel]{
		Name: "SliceChannel", Aliases: []string{"split"}, Inputs: operator.Unary,
		Outputs: func(a *sliceChannel) []string { return operator.Numbered("output", a.NumOutputs) },
		Infer:   inferSliceChannel,
		Lower: func(c *call, a *sliceChannel) value {
			parts, err := arrange.SplitEvenly(c.Builder, c.In[0], *a.Axis, a.NumOutputs)
			return a.deliver(c, *a.Axis, parts, err)
		},
	})
	registerSplit("_split_v2", func(a *splitV2, _ value) int { return *a.Axis }, "_npi_split")
	registerSplit("_npi_dsplit", func(a *splitV2, _ value) int { return *a.Axis })
	registerSplit("_npi_hsplit", func(_ *splitV2, x value) int { return min(1, x.Rank()-1) })
}

func registerConcat(name string, shared int, aliases ...string) {
	operator.Register(operator.Def[concat]{
		Name: name, Aliases: aliases, Counter: "num_args", InputsOf: (*concat).Arguments, Instead: "np.Concat",
		Infer: func(s *inference, a *concat) { operator.InferConcat(s, *a.Dim, shared) },
		Lower: func(c *call, a *concat) value { return c.Apply(fn.Concat{Axis: *a.Dim}, c.In...) },
	})
}

func inferSliceChannel(s *inference, a *sliceChannel) {
	if s.AllKnown() {
		return
	}
	x, axis := s.In[0], *a.Axis
	for _, part := range s.Out {
		if a.SqueezeAxis {
			operator.InferNewAxis(s, part, x, axis, a.NumOutputs)
			continue
		}
		s.SameButFor(axis, x, part)
		s.ExpectSize(x, axis, operator.Product(part.Size(axis), a.NumOutputs))
		if size := x.Size(axis); size != operator.Unknown && size%a.NumOutputs == 0 {
			s.ExpectSize(part, axis, size/a.NumOutputs)
		}
	}
}

func registerSplit(name string, axisOf func(*splitV2, value) int, aliases ...string) {
	operator.Register(operator.Def[splitV2]{
		Name: name, Aliases: aliases, Inputs: operator.Unary,
		Check: func(a *splitV2) error {
			if a.Sections == 0 && len(a.Indices) == 0 {
				return core.Errorf(core.ErrArgument, "it needs sections or indices")
			}
			return nil
		},
		Outputs: func(a *splitV2) []string {
			if a.Sections > 0 {
				return operator.Numbered("output", a.Sections)
			}
			return operator.Numbered("output", len(a.Indices))
		},
		Lower: func(c *call, a *splitV2) value {
			axis := axisOf(a, c.In[0])
			if a.Sections > 0 {
				parts, err := arrange.SplitInto(c.Builder, c.In[0], axis, a.Sections)
				return a.deliver(c, axis, parts, err)
			}
			parts, err := arrange.SplitAt(c.Builder, c.In[0], axis, a.Indices)
			if err == nil {
				parts = parts[1:]
			}
			return a.deliver(c, axis, parts, err)
		},
	})
}

// deliver makes parts the outputs, and returns the first.
func (a *SplitAttrs) deliver(c *call, axis int, parts []value, err error) value {
	if err != nil {
		return core.Fail(err)
	}
	for i, part := range parts {
		if c.Out[i] = part; a.SqueezeAxis {
			c.Out[i] = c.Squeeze(part, []int{axis})
		}
	}
	return c.Out[0]
}
