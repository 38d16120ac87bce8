package tensor

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// TakeAttrs is the keywords of take.
type TakeAttrs struct {
	Axis int    `mx:"axis"`
	Mode string `mx:"mode" default:"clip" of:"clip wrap raise"`
}

// PickAttrs is the keywords of pick.
type PickAttrs struct {
	Axis     *int   `mx:"axis" default:"-1"`
	KeepDims bool   `mx:"keepdims"`
	Mode     string `mx:"mode" default:"clip" of:"clip wrap"`
}

// OneHotAttrs is the keywords of one_hot.
type OneHotAttrs struct {
	OnValue  *float64   `mx:"on_value" default:"1"`
	OffValue float64    `mx:"off_value"`
	DType    core.DType `mx:"dtype" default:"float32"`
}

type oneHot struct {
	Depth int `mx:"depth,required" min:"0"`
	OneHotAttrs
}

type scatterND struct {
	Shape []int `mx:"shape,required" min:"0"`
}

// BooleanMaskAttrs is the keyword of boolean_mask.
type BooleanMaskAttrs struct {
	Axis int `mx:"axis"`
}

func init() {
	data, index := operator.Data.Named, operator.Index.Named
	operator.Register(operator.Def[PickAttrs]{
		Name: "pick", Aliases: []string{"_npx_pick", "choose_element_0index"}, Inputs: indexed("data", "index"),
		Infer: inferPick, Lower: lowerPick,
	})
	operator.Register(operator.Def[none]{
		Name: "batch_take", Inputs: indexed("a", "indices"), Lower: lowerBatchTake,
		Infer: func(s *inference, _ *none) {
			s.ExpectDType(s.In[1], core.Int32)
			s.SameShape(s.In[1], s.Out[0])
		},
	})
	operator.Register(operator.Def[oneHot]{
		Name: "one_hot", Aliases: []string{"_npx_one_hot"}, Inputs: []operator.Input{index("indices")}, Infer: inferOneHot, Lower: lowerOneHot,
	})
	operator.Register(operator.Def[none]{
		Name: "_onehot_encode", Inputs: []operator.Input{index("lhs"), data("rhs")},
		Infer: func(s *inference, _ *none) { expectPerRow(s, s.In[1], s.In[0]) },
		Lower: func(c *call, _ *none) value { return c.Cast(isAt(c, 0, c.Shape(c.In[1])[1]), c.In[1].DType()) },
	})
	operator.Register(operator.Def[none]{
		Name: "fill_element_0index", Inputs: []operator.Input{data("lhs"), data("mhs"), index("rhs")},
		Infer: func(s *inference, _ *none) { expectPerRow(s, s.In[0], s.In[1], s.In[2]) },
		Lower: func(c *call, _ *none) value {
			return c.Calc().Where(isAt(c, 2, c.Shape(c.In[0])[1]), c.ExpandDims(c.In[1], 1), c.In[0])
		},
	})
	operator.Register(operator.Def[none]{
		Name: "gather_nd", Aliases: []string{"_npi_gather_nd", "_npx_gather_nd"}, Inputs: indexed("data", "indices"), Lower: lowerGatherND,
	})
	scattered := func(s *inference, a *scatterND) { s.Expect(s.Out[0], a.Shape...) }
	operator.Register(operator.Def[scatterND]{Name: "scatter_nd", Inputs: indexed("data", "indices"), Infer: scattered, Lower: lowerScatterND})
	operator.Register(operator.Def[scatterND]{
		Name: "_scatter_set_nd", Aliases: []string{"_npi_scatter_set_nd"}, Inputs: []operator.Input{data("lhs"), data("rhs"), index("indices")},
		Infer: func(s *inference, a *scatterND) {
			scattered(s, a)
			s.Expect(s.In[0], a.Shape...)
		},
		Lower: func(c *call, _ *scatterND) value { return scatter(c, c.In[0], 1) },
	})
	operator.Register(operator.Def[none]{
		Name: "_contrib_index_copy", Inputs: append(indexed("old_tensor", "index_vector"), data("new_tensor")),
		Infer: operator.KeepsShape[none], Lower: lowerIndexCopy,
	})
	operator.Register(operator.Def[none]{
		Name: "_sparse_retain", Inputs: indexed("data", "indices"), Infer: operator.KeepsShape[none], Lower: lowerSparseRetain,
	})
	operator.Register(operator.Def[BooleanMaskAttrs]{
		Name: "_contrib_boolean_mask", Aliases: []string{"_npi_boolean_mask"}, Inputs: indexed("data", "index"), Dynamic: true, Lower: lowerBooleanMask,
	})
	operator.Register(operator.Def[TakeAttrs]{
		Name: "take", Aliases: []string{"_npi_take"}, Inputs: indexed("a", "indices"), Lower: lowerTake,
	})
}

func indexed(data, index string) []operator.Input {
	return []operator.Input{operator.Data.Named(data), operator.Index.Named(index)}
}

var modes = map[string]fn.OutOfRange{"clip": fn.Clip, "wrap": fn.Wrap, "raise": fn.Refuse}

// positions returns an index input as integers. Floats truncate.
func positions(c *call, input int) value {
	if x := c.In[input]; x.DType().IsInteger() {
		return x
	}
	return c.Cast(c.In[input], core.Int64)
}

func lowerTake(c *call, a *TakeAttrs) value {
	return c.Apply(fn.Take{Axis: a.Axis, Mode: modes[a.Mode]}, c.In[0], positions(c, 1))
}

// perLine returns the shape of an index that picks one element from each of x's lines along an axis.
func perLine(c *call, x value, axis int) []fn.Size {
	sizes := c.Shape(x)
	sizes[axis] = fn.Literal(1)
	return sizes
}

func inferPick(s *inference, a *PickAttrs) {
	sizes := s.In[0].Sizes()
	axis, ok := operator.Position(*a.Axis, len(sizes))
	if !ok {
		return
	}
	sizes[axis] = 1
	dropped := sizes
	if len(sizes) > 1 {
		dropped = slices.Delete(slices.Clone(sizes), axis, axis+1)
	}
	if len(s.In[1].Sizes()) == len(sizes) {
		s.Expect(s.In[1], sizes...)
	} else if len(sizes) > 1 || s.In[1].Sizes() == nil {
		s.Expect(s.In[1], dropped...)
	}
	if a.KeepDims {
		dropped = sizes
	}
	s.Expect(s.Out[0], dropped...)
}

func lowerPick(c *call, a *PickAttrs) value {
	x := c.In[0]
	axis, err := fn.Axis(x, *a.Axis)
	if err != nil {
		return core.Fail(err)
	}
	y := pickEach(c, axis, modes[a.Mode])
	if a.KeepDims || x.Rank() == 1 {
		return y
	}
	return c.Squeeze(y, []int{axis})
}

// pickEach takes from each of the first input's lines along an axis the element that the second names.
func pickEach(c *call, axis int, mode fn.OutOfRange) value {
	x := c.In[0]
	index := c.Confine(positions(c, 1), c.Shape(x)[axis], mode)
	return c.Apply(fn.TakeAlong{Axis: axis}, x, c.Reshape(index, perLine(c, x, axis)...))
}

func lowerBatchTake(c *call, _ *none) value {
	x := c.In[0]
	if x.Rank() < 2 || x.Shape()[:x.Rank()-1].Len() != c.In[1].Len() {
		return operator.Fail(core.ErrShape, "%v must have two axes or more, and %v one index for each of its rows", x, c.In[1])
	}
	return c.Reshape(pickEach(c, x.Rank()-1, fn.Clip), c.Shape(c.In[1])...)
}

// isAt says, along a new last axis of the given size, which position each of an index input names.
func isAt(c *call, input int, size fn.Size) value {
	return c.Builder.In(core.Int64).Equal(c.ExpandDims(positions(c, input), -1), c.Apply(fn.Iota{Count: size}))
}

func inferOneHot(s *inference, a *oneHot) {
	s.ExpectDType(s.Out[0], a.DType)
	if sizes := s.In[0].Sizes(); sizes != nil {
		s.Expect(s.Out[0], append(sizes, a.Depth)...)
	}
}

func lowerOneHot(c *call, a *oneHot) value {
	hot := isAt(c, 0, fn.Literal(a.Depth))
	if *a.OnValue == 1 && a.OffValue == 0 {
		return c.Cast(hot, a.DType)
	}
	return c.Builder.In(a.DType).Where(hot, operator.Number(*a.OnValue, a.DType), operator.Number(a.OffValue, a.DType))
}

// expectPerRow says that a port is a matrix, for each row of which the others have one element.
func expectPerRow(s *inference, matrix *operator.Port, vectors ...*operator.Port) {
	s.Expect(matrix, operator.Unknown, operator.Unknown)
	for _, v := range vectors {
		s.Expect(v, matrix.Size(0))
	}
	s.SameShape(matrix, s.Out[0])
}

// coordinates splits an index input, whose first axis runs over the leading axes of what it indexes.
func coordinates(c *call, input, rank int) ([]value, error) {
	index := c.In[input]
	if index.Rank() < 2 || index.Size(0) < 1 || index.Size(0) > rank {
		return nil, core.Errorf(core.ErrShape, "the indices %v must have two axes or more, the first with a coordinate for each of 1 to %d axes", index, rank)
	}
	at := positions(c, input)
	return c.Unstack(at, 0), at.Err()
}

func lowerGatherND(c *call, _ *none) value {
	at, err := coordinates(c, 1, c.In[0].Rank())
	if err != nil {
		return core.Fail(err)
	}
	return c.Apply(fn.Gather{}, append([]value{c.In[0]}, at...)...)
}

// scatter returns a copy of x with the input data written where the input after it says.
func scatter(c *call, x value, data int) value {
	at, err := coordinates(c, data+1, x.Rank())
	if err = cmp.Or(x.Err(), err); err != nil {
		return core.Fail(err)
	}
	if want := slices.Concat(at[0].Shape(), x.Shape()[len(at):]); !slices.Equal(want, c.In[data].Shape()) {
		return operator.Fail(core.ErrShape, "%v must have the shape %v that %v selects from %v", c.In[data], want, c.In[data+1], x)
	}
	return c.Scatter(x, c.In[data], at...)
}

// lowerScatterND gives each of several updates of one element its gradient, as MXNet does.
func lowerScatterND(c *call, a *scatterND) value {
	y := scatter(c, c.Full(fn.Literals(a.Shape...), 0, c.In[0].DType()), 0)
	index := c.In[1]
	return c.WithGradient(y, func(seed value) []value {
		return []value{core.Gather(seed, fn.Direct.Unstack(core.Cast(index, core.Int64), 0))}
	}, c.In[0])
}

func lowerIndexCopy(c *call, _ *none) value {
	old, index, rows := c.In[0], c.In[1], c.In[2]
	if index.Rank() != 1 || old.Rank() == 0 || index.Len() > old.Size(0) || !slices.Equal(rows.Shape(), slices.Concat(index.Shape(), old.Shape()[1:])) {
		return operator.Fail(core.ErrShape, "%v must hold one row of %v for each element of the vector %v, and no more than it has", rows, old, index)
	}
	return c.Scatter(old, rows, positions(c, 1))
}

func lowerSparseRetain(c *call, _ *none) value {
	x := c.In[0]
	if x.Rank() == 0 || c.In[1].Rank() != 1 {
		return operator.Fail(core.ErrShape, "%v must have rows, and the indices %v must be a vector", x, c.In[1])
	}
	kept := arrange.Named(c.Builder, positions(c, 1), c.Shape(x)[0])
	return c.Calc().Where(c.ExpandDims(kept, fn.Span(1, x.Rank())...), x, 0)
}

func lowerBooleanMask(c *call, a *BooleanMaskAttrs) value {
	x, mask := c.In[0], c.In[1]
	if _, err := fn.Axis(x, a.Axis); err == nil && mask.Len() != x.Size(a.Axis) {
		return operator.Fail(core.ErrShape, "the mask %v must be a vector as long as axis %d of %v", mask, a.Axis, x)
	}
	return arrange.Compress(c.Builder, x, a.Axis, mask)
}
