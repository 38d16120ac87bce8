package tensor

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/legacy/internal/params"
)

type filled struct {
	Shape []int      `mx:"shape"`
	DType core.DType `mx:"dtype" default:"float32"`
}

type full struct {
	filled
	Value float64 `mx:"value,required"`
}

// untyped is the attributes of zeros whose dtype is MXNet's flag for it, or -1 to leave it to inference.
type untyped struct {
	Shape []int `mx:"shape"`
	Flag  int   `mx:"dtype" default:"-1" min:"-1"`
}

type eye struct {
	N     int        `mx:"N,required" min:"0"`
	M     *int       `mx:"M" min:"0"`
	K     int        `mx:"k"`
	DType core.DType `mx:"dtype" default:"float32"`
}

func init() {
	operator.Register(operator.Def[untyped]{
		Name: "_zeros_without_dtype", Ignored: engine, Infer: inferUntyped,
		Lower: func(c *call, a *untyped) value {
			return lowerFilled(c, &filled{a.Shape, cmp.Or(c.Expected.DType, core.Float32)}, 0)
		},
	})
	registerEye("_eye", func(a *eye) bool { return a.M == nil || *a.M == 0 })
	registerEye("_npi_eye", func(a *eye) bool { return a.M == nil })
	for name, fill := range map[string]float64{"zeros": 0, "ones": 1} {
		for _, prefix := range []string{"_", "_npi_"} {
			operator.Register(operator.Def[filled]{
				Name: prefix + name, Ignored: engine, Infer: inferFilled,
				Lower: func(c *call, a *filled) value { return lowerFilled(c, a, fill) },
			})
		}
		operator.Register(operator.Def[none]{
			Name: name + "_like", Aliases: map[string][]string{"zeros": {"_sparse_zeros_like"}}[name], Inputs: shapeOnly,
			Infer: func(s *inference, _ *none) {
				s.SameDType(s.In[0], s.Out[0])
				s.SameShape(s.In[0], s.Out[0])
			},
			Lower: func(c *call, _ *none) value { return c.Full(c.Shape(c.In[0]), fill, c.In[0].DType()) },
		})
	}
	operator.Register(operator.Def[full]{
		Name: "_full", Aliases: []string{"_npi_full"}, Ignored: engine,
		Infer: func(s *inference, a *full) { inferFilled(s, &a.filled) },
		Lower: func(c *call, a *full) value { return lowerFilled(c, &a.filled, a.Value) },
	})
}

func inferFilled(s *inference, a *filled) {
	s.ExpectDType(s.Out[0], a.DType)
	s.ExpectLiteral(a.Shape)
}

func lowerFilled(c *call, a *filled, fill float64) value {
	shape, err := c.Literal(a.Shape)
	if err != nil {
		return core.Fail(err)
	}
	return c.Full(shape, fill, a.DType)
}

func inferUntyped(s *inference, a *untyped) {
	dtype := params.DTypeOfFlag(a.Flag)
	if dtype == 0 && a.Flag != -1 {
		s.Fail(core.ErrDType, "%d is not the flag of a dtype", a.Flag)
	}
	inferFilled(s, &filled{a.Shape, dtype})
}

func registerEye(name string, square func(*eye) bool) {
	operator.Register(operator.Def[eye]{
		Name: name, Ignored: engine,
		Check: func(a *eye) error {
			if square(a) {
				a.M = &a.N
			}
			return nil
		},
		Infer: func(s *inference, a *eye) {
			s.ExpectDType(s.Out[0], a.DType)
			s.Expect(s.Out[0], a.N, *a.M)
		},
		Lower: func(c *call, a *eye) value {
			return c.Cast(arrange.Band(c.Builder, op.Equal, fn.Literal(a.N), fn.Literal(*a.M), a.K), a.DType)
		},
	})
}
