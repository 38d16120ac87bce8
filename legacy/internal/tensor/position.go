package tensor

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// IndexArrayAttrs is the keyword of index_array.
type IndexArrayAttrs struct {
	Axes []int `mx:"axes"` // whose positions it lists; all, if nil
}

type raveled struct {
	Shape []int `mx:"shape,required"` // the first size does not count, and may be -1
}

// shapeOnly is the input of an operator that reads no elements.
var shapeOnly = []operator.Input{operator.ShapeOnly.Named("data")}

func init() {
	operator.Register(operator.Def[none]{
		Name: "shape_array", Aliases: []string{"_npx_shape_array"}, Inputs: shapeOnly, Infer: givesInt64[none],
		Lower: func(c *call, _ *none) value { return sizeVector(c, c.Shape(c.In[0])...) },
	})
	operator.Register(operator.Def[none]{
		Name: "size_array", Inputs: shapeOnly, Infer: givesInt64[none],
		Lower: func(c *call, _ *none) value { return sizeVector(c, fn.Product(c.Shape(c.In[0]))) },
	})
	operator.Register(operator.Def[IndexArrayAttrs]{
		Name: "_contrib_index_array", Inputs: shapeOnly, Infer: givesInt64[IndexArrayAttrs], Lower: lowerIndexArray,
	})
	operator.Register(operator.Def[raveled]{
		Name: "_ravel_multi_index", Aliases: []string{"ravel_multi_index"}, Inputs: operator.Unary, Check: (*raveled).check,
		Infer: func(s *inference, a *raveled) {
			s.Expect(s.In[0], len(a.Shape), s.Out[0].Size(0))
			s.Expect(s.Out[0], s.In[0].Size(1))
		},
		Lower: func(c *call, a *raveled) value {
			at := positions(c, 0)
			if at.Err() != nil {
				return at
			}
			return c.NoGradient(c.Cast(arrange.RavelIndex(c.Builder, c.Unstack(at, 0), a.Shape), c.In[0].DType()))
		},
	})
	operator.Register(operator.Def[raveled]{
		Name: "_unravel_index", Aliases: []string{"unravel_index"}, Inputs: operator.Unary, Check: (*raveled).check,
		Infer: func(s *inference, a *raveled) { operator.InferNewAxis(s, s.In[0], s.Out[0], 0, len(a.Shape)) },
		Lower: func(c *call, a *raveled) value {
			return c.NoGradient(c.As(c.Stack(c.Coordinates(c.As(c.In[0], core.Int64), a.Shape), 0), c.In[0].DType()))
		},
	})
}

func givesInt64[A any](s *inference, _ *A) { s.ExpectDType(s.Out[0], core.Int64) }

func (a *raveled) check() error {
	if len(a.Shape) == 0 || slices.ContainsFunc(a.Shape[1:], func(size int) bool { return size < 1 }) {
		return core.Errorf(core.ErrArgument, "shape %v must have an axis, and positive sizes after the first", core.Shape(a.Shape))
	}
	return nil
}

func sizeVector(c *call, sizes ...fn.Size) value {
	if len(sizes) == 0 {
		return c.Apply(fn.Iota{})
	}
	numbers := make([]value, len(sizes))
	for i, size := range sizes {
		numbers[i] = c.Number(size)
	}
	return c.Stack(numbers, 0)
}

func lowerIndexArray(c *call, a *IndexArrayAttrs) value {
	x, axes := c.In[0], slices.Clone(a.Axes)
	if axes == nil {
		axes = fn.Span(0, x.Rank())
	}
	for i, axis := range axes { // An axis may be named twice.
		var err error
		if axes[i], err = fn.Axis(x, axis); err != nil {
			return core.Fail(err)
		}
	}
	return arrange.DenseGrid(c.Builder, c.Shape(x), axes, -1, core.Int64)
}
