package numpy

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

type transpose struct {
	Axes []int `mx:"axes"`
}

type someAxes struct {
	Axis []int `mx:"axis"` // all, if nil
}

type moveAxis struct {
	Source      []int `mx:"source,required"`
	Destination []int `mx:"destination,required"`
}

type roll struct {
	Shift []int `mx:"shift,required"`
	someAxes
}

type rot90 struct {
	K    int   `mx:"k" default:"1"`
	Axes []int `mx:"axes"`
}

type offDiagonal struct {
	K int `mx:"k"`
}

type diagonal struct {
	Offset int `mx:"offset"`
	Axis1  int `mx:"axis1"`
	Axis2  int `mx:"axis2" default:"1"`
}

type concatenate struct {
	operator.Variadic
	Axis []int `mx:"axis" default:"0"` // one; None flattens the inputs
}

func init() {
	rearranges("_np_transpose", "a", func(s *inference, a *transpose) { operator.InferTranspose(s, a.Axes) },
		func(b *fn.Builder, x value, a *transpose) value { return b.Apply(fn.Transpose{Axes: a.Axes}, x) })
	rearranges("_np_squeeze", "a", nil, func(b *fn.Builder, x value, a *someAxes) value { return b.Squeeze(x, a.Axis) })
	rearranges("_np_moveaxis", "a", nil, func(b *fn.Builder, x value, a *moveAxis) value { return b.MoveAxes(x, a.Source, a.Destination) })
	rearranges("_npi_flip", "data", operator.KeepsShape, func(b *fn.Builder, x value, a *someAxes) value { return b.Flip(x, a.Axis) })
	rearranges("_np_roll", "data", operator.KeepsShape, func(b *fn.Builder, x value, a *roll) value { return arrange.Roll(b, x, a.Shift, a.Axis) })
	rearranges("_npi_rot90", "data", nil, func(b *fn.Builder, x value, a *rot90) value { return arrange.Rot90(b, x, a.K, a.Axes) })
	rearranges("_npi_tril", "data", nil, func(b *fn.Builder, x value, a *offDiagonal) value { return arrange.Triangle(b, x, a.K, false) })
	rearranges("_np_diag", "data", nil, func(b *fn.Builder, x value, a *offDiagonal) value { return arrange.Diag(b, x, a.K) })
	rearranges("_np_diagflat", "data", nil, func(b *fn.Builder, x value, a *offDiagonal) value { return b.DiagonalMatrix(b.Ravel(x), a.K) })
	rearranges("_np_diagonal", "data", nil, func(b *fn.Builder, x value, a *diagonal) value { return b.Apply(fn.Diagonal(*a), x) })

	atLeast("_np_atleast_1d", func(b *fn.Builder, x value) value { return b.AtLeast(x, 1) })
	atLeast("_np_atleast_2d", func(b *fn.Builder, x value) value { return b.AtLeast(x, 2) })
	atLeast("_np_atleast_3d", arrange.AtLeast3D)

	for name, join := range map[string]arrange.Join{
		"_npi_hstack": arrange.HStack, "_npi_vstack": arrange.VStack, "_npi_dstack": arrange.DStack, "_npi_column_stack": arrange.ColumnStack,
	} {
		operator.Register(operator.Def[operator.Variadic]{
			Name: name, Ignored: []string{"dim"}, Counter: "num_args", InputsOf: (*operator.Variadic).Arguments,
			Lower: func(c *call, _ *operator.Variadic) value { return join(c.Builder, c.In) },
		})
	}
	operator.Register(operator.Def[concatenate]{
		Name: "_npi_concatenate", Counter: "num_args", InputsOf: (*concatenate).Arguments,
		Check: func(a *concatenate) error {
			if a.Axis != nil && len(a.Axis) != 1 {
				return core.Errorf(core.ErrArgument, "the attribute axis is %v, and must be an integer or None", core.Shape(a.Axis))
			}
			return nil
		},
		Infer: func(s *inference, a *concatenate) {
			if a.Axis != nil {
				operator.InferConcat(s, a.Axis[0], 0)
			}
		},
		Lower: func(c *call, a *concatenate) value {
			if a.Axis == nil {
				return arrange.ConcatFlat(c.Builder, c.In)
			}
			return c.Apply(fn.Concat{Axis: a.Axis[0]}, c.In...)
		},
	})
}

// rearranges adds an operator on one array.
func rearranges[A any](name, input string, infer func(*inference, *A), f func(*fn.Builder, value, *A) value) {
	operator.Register(operator.Def[A]{
		Name: name, Inputs: []operator.Input{operator.Data.Named(input)}, Infer: infer,
		Lower: func(c *call, a *A) value { return f(c.Builder, c.In[0], a) },
	})
}

func atLeast(name string, f func(*fn.Builder, value) value) {
	operator.Register(operator.Def[operator.Variadic]{
		Name: name, Counter: "num_args", MixedDTypes: true,
		InputsOf: func(a *operator.Variadic) []operator.Input { return operator.Data.Numbered("ary", a.NumArgs) },
		Outputs:  func(a *operator.Variadic) []string { return operator.Numbered("output", a.NumArgs) },
		Lower: func(c *call, _ *operator.Variadic) value {
			for i, x := range c.In {
				c.Out[i] = f(c.Builder, x)
			}
			return c.Out[0]
		},
	})
}
