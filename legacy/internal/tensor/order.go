package tensor

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// SortAttrs is the keywords of sort.
type SortAttrs struct {
	Axis     *int  `mx:"axis,nullable" default:"-1"`
	IsAscend *bool `mx:"is_ascend" default:"true"`
}

// ArgSortAttrs is the keywords of argsort.
type ArgSortAttrs struct {
	Axis     *int       `mx:"axis,nullable" default:"-1"`
	IsAscend *bool      `mx:"is_ascend" default:"true"`
	DType    core.DType `mx:"dtype" default:"float32"`
}

// TopKAttrs is the keywords of topk.
type TopKAttrs struct {
	Axis     *int       `mx:"axis,nullable" default:"-1"`
	K        int        `mx:"k" default:"1"`                                          // all, if negative
	RetTyp   string     `mx:"ret_typ" default:"indices" of:"indices value mask both"` // "both" is for TopKBoth
	IsAscend bool       `mx:"is_ascend"`                                              // take the smallest
	DType    core.DType `mx:"dtype" default:"float32"`                                // of the indices
}

type histogram struct {
	BinCount *int      `mx:"bin_cnt" min:"1" max:"2147483647"`
	Range    []float64 `mx:"range"`
}

func init() {
	operator.Register(operator.Def[SortAttrs]{
		Name: "sort", Aliases: []string{"_npi_sort"}, Inputs: operator.Unary,
		Infer: func(s *inference, a *SortAttrs) { inferOrder(s, a.Axis, 0) },
		Lower: func(c *call, a *SortAttrs) value {
			x, axis := line(c, a.Axis)
			return c.Apply(fn.Sort{Axis: axis, Descending: !*a.IsAscend}, x)
		},
	})
	operator.Register(operator.Def[ArgSortAttrs]{
		Name: "argsort", Aliases: []string{"_npi_argsort"}, Inputs: operator.Unary, MixedDTypes: true,
		Infer: func(s *inference, a *ArgSortAttrs) {
			s.ExpectDType(s.Out[0], a.DType)
			inferOrder(s, a.Axis, 0)
		},
		Lower: func(c *call, a *ArgSortAttrs) value {
			x, axis := line(c, a.Axis)
			return c.As(c.Apply(fn.Sort{Axis: axis, Descending: !*a.IsAscend, Indices: true}, x), a.DType)
		},
	})
	operator.Register(operator.Def[TopKAttrs]{
		Name: "topk", Aliases: []string{"_npx_topk"}, Inputs: operator.Unary, MixedDTypes: true,
		Outputs: func(a *TopKAttrs) []string {
			if a.RetTyp == "both" {
				return operator.Numbered("output", 2)
			}
			return []string{"output0"}
		},
		Infer: inferTopK, Lower: lowerTopK,
	})
	operator.Register(operator.Def[histogram]{
		Name: "_histogram", Aliases: []string{"_npi_histogram"}, MixedDTypes: true,
		Inputs: []operator.Input{operator.Data.Named("data"), operator.Data.Named("bins")},
		Arity: func(a *histogram) int {
			if a.BinCount != nil {
				return 1
			}
			return 2
		},
		Outputs: func(*histogram) []string { return operator.Numbered("output", 2) },
		Check:   checkHistogram, Infer: inferHistogram, Lower: lowerHistogram,
	})
}

// line returns the data and the axis to order, flattening for None.
func line(c *call, axis *int) (value, int) {
	if axis == nil {
		return c.Ravel(c.In[0]), 0
	}
	return c.In[0], *axis
}

// inferOrder says that the outputs have k positions along the axis, or all of them if k is not positive.
func inferOrder(s *inference, axis *int, k int) {
	for _, out := range s.Out {
		switch sizes := s.In[0].Sizes(); {
		case axis == nil && k > 0:
			s.Expect(out, k)
		case axis == nil && sizes != nil:
			s.Expect(out, operator.Product(sizes...))
		case axis != nil && k > 0:
			s.SameButFor(*axis, s.In[0], out)
			s.ExpectSize(out, *axis, k)
		case axis != nil:
			s.SameShape(s.In[0], out)
		}
	}
}

func inferTopK(s *inference, a *TopKAttrs) {
	if a.RetTyp != "indices" {
		s.SameDType(s.In[0], s.Out[0])
	}
	if a.RetTyp == "indices" || a.RetTyp == "both" {
		s.ExpectDType(s.Out[len(s.Out)-1], a.DType)
	}
	if a.RetTyp == "mask" {
		s.SameShape(s.In[0], s.Out[0])
	} else {
		inferOrder(s, a.Axis, a.K)
	}
}

func lowerTopK(c *call, a *TopKAttrs) value {
	x, axis := line(c, a.Axis)
	axis, err := fn.Axis(x, axis)
	if err != nil {
		return core.Fail(err)
	}
	k := c.Shape(x)[axis]
	if a.K > k.N {
		return operator.Fail(core.ErrArgument, "k is %d, and axis %d of %v has only %d elements", a.K, axis, x, k.N)
	} else if a.K > 0 {
		k = fn.Literal(a.K)
	}
	leading := func(v value) value { return c.Cut(v, axis, fn.Literal(0), k) }
	if a.RetTyp == "value" {
		return leading(c.Apply(fn.Sort{Axis: axis, Descending: !a.IsAscend}, x))
	}
	order := c.Apply(fn.Sort{Axis: axis, Descending: !a.IsAscend, Indices: true}, x)
	switch a.RetTyp {
	case "indices":
		return c.As(leading(order), a.DType)
	case "both":
		c.Out[1] = c.As(leading(order), a.DType)
		return c.Apply(fn.TakeAlong{Axis: axis}, x, leading(order))
	}
	ranks := c.Apply(fn.Sort{Axis: axis, Indices: true}, order)
	return c.Reshape(c.As(c.Builder.In(core.Int64).Less(ranks, c.Number(k)), x.DType()), c.Shape(c.In[0])...)
}

func checkHistogram(a *histogram) error {
	if (a.BinCount != nil) != (a.Range != nil) || a.Range != nil && (len(a.Range) != 2 || !(a.Range[0] <= a.Range[1])) {
		return core.Errorf(core.ErrArgument, "the attributes bin_cnt and range go together, and range is two numbers that rise")
	}
	if a.Range != nil && a.Range[0] == a.Range[1] {
		a.Range = []float64{a.Range[0] - 0.5, a.Range[1] + 0.5}
	}
	return nil
}

func inferHistogram(s *inference, a *histogram) {
	s.ExpectDType(s.Out[0], core.Int64)
	s.SameDType(append([]*operator.Port{s.Out[1]}, s.In...)...)
	if a.BinCount != nil {
		s.Expect(s.Out[1], *a.BinCount+1)
	} else {
		s.SameShape(s.In[1], s.Out[1])
	}
	if edges := s.Out[1].Size(0); edges > 0 {
		s.Expect(s.Out[0], edges-1)
	}
}

func lowerHistogram(c *call, a *histogram) value {
	x, edges := c.In[0], c.Optional(1)
	if a.BinCount != nil {
		exact := c.Builder.In(core.Float64)
		share := exact.Div(c.Apply(fn.Iota{Count: fn.Literal(*a.BinCount + 1)}), *a.BinCount)
		edges = exact.Where(exact.Less(share, 1), exact.Add(exact.Mul(share, a.Range[1]-a.Range[0]), a.Range[0]), a.Range[1])
	}
	c.Out[1] = c.NoGradient(c.As(edges, x.DType()))
	return c.Apply(stats.Histogram{}, x, c.Out[1]) // The edges decide as they were rounded, so the counts agree with them.
}
