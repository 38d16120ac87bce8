package random

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/sample"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// SampleMultinomialAttrs is the keywords of sample_multinomial.
type SampleMultinomialAttrs struct {
	Shape []int      `mx:"shape" min:"1"` // of the draws from each distribution; one, if empty
	DType core.DType `mx:"dtype" default:"int32"`
}

type sampleMultinomial struct {
	SampleMultinomialAttrs
	GetProb bool `mx:"get_prob"`
}

type randInt struct {
	Low  int64 `mx:"low,required"`
	High int64 `mx:"high,required"`
	created
}

type zipfian struct {
	RangeMax int   `mx:"range_max,required" min:"1" max:"2147483647"`
	Shape    []int `mx:"shape,required" min:"0" max:"2147483646"`
}

func init() {
	operator.Register(operator.Def[randInt]{
		Name: "_random_randint", Aliases: []string{"_npi_random_randint", "random_randint"}, Ignored: onAnyDevice,
		Infer: func(s *inference, a *randInt) {
			s.ExpectDType(s.Out[0], cmp.Or(a.DType, core.Int32))
			s.ExpectLiteral(a.Shape)
		},
		Lower: func(c *call, a *randInt) value {
			shape, err := c.Literal(a.Shape)
			if err != nil {
				return core.Fail(err)
			}
			return c.Apply(sample.Integers{Low: a.Low, High: a.High, Shape: shape, DType: c.Expected.DType}, c.Key())
		},
	})
	operator.Register(operator.Def[operator.None]{
		Name: "_shuffle", Aliases: []string{"_npi_shuffle", "shuffle"}, Inputs: operator.Unary, Infer: operator.KeepsShape[operator.None],
		Lower: func(c *call, _ *operator.None) value {
			if c.In[0].Rank() == 0 {
				return operator.Fail(core.ErrShape, "%v has no axis to shuffle", c.In[0])
			}
			return c.Apply(fn.Take{}, c.In[0], c.Apply(sample.Permutation{N: c.Shape(c.In[0])[0]}, c.Key()))
		},
	})
	operator.Register(operator.Def[sampleMultinomial]{
		Name: "_sample_multinomial", Aliases: []string{"sample_multinomial"}, Inputs: operator.Unary, MixedDTypes: true,
		Outputs: func(a *sampleMultinomial) []string {
			if a.GetProb {
				return operator.Numbered("output", 2)
			}
			return []string{"output"}
		},
		Infer: inferMultinomial, Lower: lowerMultinomial,
	})
	operator.Register(operator.Def[zipfian]{
		Name: "_sample_unique_zipfian", MixedDTypes: true,
		Outputs: func(*zipfian) []string { return operator.Numbered("output", 2) },
		Check: func(a *zipfian) error {
			if len(a.Shape) != 2 {
				return core.Errorf(core.ErrArgument, "the attribute shape is %v, and must be (rows, classes in each)", core.Shape(a.Shape))
			}
			return nil
		},
		Infer: func(s *inference, a *zipfian) {
			s.ExpectDType(s.Out[0], core.Int64)
			s.SameDType(s.Out...)
			s.Expect(s.Out[0], a.Shape...)
			s.Expect(s.Out[1], a.Shape[0])
		},
		Lower: func(c *call, a *zipfian) value {
			rows, count := c.Apply(sample.DistinctZipfian{Classes: a.RangeMax, Rows: a.Shape[0], Count: a.Shape[1]}, c.Key()), a.Shape[1]
			c.Out[1] = c.Ravel(c.Cut(rows, 1, fn.Literal(count), fn.Literal(count+1)))
			return c.Cut(rows, 1, fn.Literal(0), fn.Literal(count))
		},
	})
}

// drawn returns the shape of the draws from distributions of the given shape, which is never ().
func drawn[S any](distributions, each []S, one S) []S {
	if shape := slices.Concat(distributions[:len(distributions)-1], each); len(shape) > 0 {
		return shape
	}
	return []S{one}
}

func inferMultinomial(s *inference, a *sampleMultinomial) {
	s.ExpectDType(s.Out[0], a.DType)
	if a.GetProb {
		s.SameDType(s.In[0], s.Out[1])
	}
	if sizes := s.In[0].Sizes(); len(sizes) > 0 {
		for _, out := range s.Out {
			s.Expect(out, drawn(sizes, a.Shape, 1)...)
		}
	}
}

// exactUpTo is the largest position that a dtype holds, with all those before it.
var exactUpTo = map[core.DType]int{
	core.Uint8: math.MaxUint8, core.Float16: 1 << 11, core.Float32: 1 << 24,
	core.Int32: math.MaxInt32, core.Int64: math.MaxInt, core.Float64: math.MaxInt,
}

func lowerMultinomial(c *call, a *sampleMultinomial) value {
	p := c.In[0]
	switch {
	case !p.DType().IsFloat() || p.Rank() == 0:
		return operator.Fail(core.ErrDType, "%v: it takes floats, with the probabilities along the last axis", p)
	case p.Size(-1)-1 > exactUpTo[a.DType]:
		return operator.Fail(core.ErrDType, "%v cannot number the %d outcomes of %v; ask for int32", a.DType, p.Size(-1), p)
	}
	each := fn.Literals(a.Shape...)
	picks, shape := c.Apply(sample.Categorical{Count: fn.Product(each).N}, c.Key(), p), drawn(c.Shape(p), each, fn.Literal(1))
	if a.GetProb {
		c.Out[1] = c.Reshape(c.Calc().Of(op.Log, c.Apply(fn.TakeAlong{Axis: -1}, p, picks)), shape...)
	}
	return c.Reshape(c.As(picks, a.DType), shape...)
}
