package numpy

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

type identity struct {
	Shape []int      `mx:"shape,required" min:"0"`
	DType core.DType `mx:"dtype" default:"float32"`
}

type indices struct {
	Dimensions []int      `mx:"dimensions,required" min:"0"`
	DType      core.DType `mx:"dtype" default:"int32"`
}

type fullLike struct {
	FillValue float64    `mx:"fill_value,required"`
	DType     core.DType `mx:"dtype"`
}

func init() {
	engine := []string{"ctx"}
	operator.Register(operator.Def[identity]{
		Name: "_npi_identity", Ignored: engine,
		Infer: func(s *inference, a *identity) {
			s.ExpectDType(s.Out[0], a.DType)
			if s.Expect(s.Out[0], a.Shape...); len(a.Shape) != 2 {
				s.Fail(core.ErrShape, "shape %v must be that of a matrix", core.Shape(a.Shape))
			}
		},
		Lower: func(c *call, a *identity) value {
			return c.Cast(arrange.Band(c.Builder, op.Equal, fn.Literal(a.Shape[0]), fn.Literal(a.Shape[1]), 0), a.DType)
		},
	})
	operator.Register(operator.Def[indices]{
		Name: "_npi_indices", Ignored: engine,
		Infer: func(s *inference, a *indices) {
			s.ExpectDType(s.Out[0], a.DType)
			s.Expect(s.Out[0], append([]int{len(a.Dimensions)}, a.Dimensions...)...)
		},
		Lower: func(c *call, a *indices) value {
			return arrange.DenseGrid(c.Builder, fn.Literals(a.Dimensions...), fn.Span(0, len(a.Dimensions)), 0, a.DType)
		},
	})
	operator.Register(operator.Def[fullLike]{
		Name: "_npi_full_like", Ignored: engine, Inputs: []operator.Input{operator.ShapeOnly.Named("a")},
		Infer: func(s *inference, a *fullLike) {
			s.SameShape(s.In[0], s.Out[0])
			s.ExpectDType(s.Out[0], cmp.Or(a.DType, s.In[0].DType))
		},
		Lower: func(c *call, a *fullLike) value {
			return c.Apply(fn.Full{Shape: c.Shape(c.In[0]), Fill: operator.Number(a.FillValue, cmp.Or(a.DType, c.In[0].DType()))})
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_npi_diag_indices_from", Inputs: []operator.Input{operator.ShapeOnly.Named("data")},
		Lower: func(c *call, _ *none) value {
			x := c.In[0]
			if err := arrange.CheckCube(x); err != nil {
				return core.Fail(err)
			}
			side := c.Shape(x)[0]
			return c.BroadcastTo(c.Apply(fn.Iota{Count: side}), []fn.Size{fn.Literal(x.Rank()), side})
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_npx_nonzero", Aliases: []string{"_npi_nonzero"}, Inputs: []operator.Input{operator.Index.Named("x")}, Dynamic: true,
		Infer: func(s *inference, _ *none) { s.ExpectDType(s.Out[0], core.Int64) },
		Lower: func(c *call, _ *none) value { return c.Apply(fn.ArgWhere{}, c.AtLeast(c.In[0], 1)) },
	})
	operator.Register(operator.Def[none]{
		Name: "_npi_share_memory", Inputs: []operator.Input{operator.Index.Named("a"), operator.Index.Named("b")}, Dynamic: true,
		Infer: func(s *inference, _ *none) {
			s.ExpectDType(s.Out[0], core.Bool)
			s.Expect(s.Out[0])
		},
		Lower: func(c *call, _ *none) value { return core.Scalar(core.MayShareMemory(c.In[0], c.In[1])) },
	})
}
