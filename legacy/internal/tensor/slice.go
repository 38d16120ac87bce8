package tensor

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/index"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

type sliceAxis struct {
	Axis  int  `mx:"axis,required"`
	Begin int  `mx:"begin,required"`
	End   *int `mx:"end"`
}

// SliceLikeAttrs is the keywords of slice_like.
type SliceLikeAttrs struct {
	Axes []int `mx:"axes"` // those to cut; all, if empty
}

// bounds is Python's slices for the leading axes.
type bounds struct {
	Begin []*int `mx:"begin,required"`
	End   []*int `mx:"end,required"`
	Step  []*int `mx:"step"`
}

type sliceAssignScalar struct {
	bounds
	Scalar float64 `mx:"scalar"`
}

func init() {
	operator.Register(operator.Def[bounds]{
		Name: "slice", Aliases: []string{"crop", "_npi_slice", "_npx_slice", "_sparse_slice"}, Inputs: operator.Unary,
		Check: (*bounds).check, Infer: inferSlice, Lower: lowerSlice,
	})
	operator.Register(operator.Def[bounds]{
		Name: "_slice_assign", Aliases: []string{"_crop_assign", "_npi_slice_assign"}, Inputs: operator.Binary,
		Check: (*bounds).check, Infer: operator.KeepsShape[bounds], Lower: lowerSliceAssign,
	})
	operator.Register(operator.Def[sliceAssignScalar]{
		Name: "_slice_assign_scalar", Aliases: []string{"_crop_assign_scalar", "_npi_slice_assign_scalar"}, Inputs: operator.Unary,
		Check: (*sliceAssignScalar).check, Infer: operator.KeepsShape[sliceAssignScalar],
		Lower: func(c *call, a *sliceAssignScalar) value {
			return a.assign(c, operator.Number(a.Scalar, c.In[0].DType()))
		},
	})
	operator.Register(operator.Def[sliceAxis]{Name: "slice_axis", Inputs: operator.Unary, Lower: lowerSliceAxis})
	operator.Register(operator.Def[SliceLikeAttrs]{
		Name: "slice_like", Inputs: []operator.Input{operator.Data.Named("data"), operator.ShapeOnly.Named("shape_like")},
		Lower: lowerSliceLike,
	})
}

func (a *bounds) check() error {
	if len(a.End) != len(a.Begin) || len(a.Step) != 0 && len(a.Step) != len(a.Begin) {
		return core.Errorf(core.ErrArgument, "begin, end and any step must be equally long, not %d, %d and %d", len(a.Begin), len(a.End), len(a.Step))
	}
	if slices.ContainsFunc(a.Step, func(step *int) bool { return step != nil && *step == 0 }) {
		return core.Errorf(core.ErrArgument, "a step cannot be zero")
	}
	return nil
}

// cuts returns a slice for each axis of these sizes that is not left whole.
func (a *bounds) cuts(sizes []fn.Size) []fn.Slice {
	var cuts []fn.Slice
	for axis := range min(len(a.Begin), len(sizes)) {
		begin, end, step := index.Bound(a.Begin[axis]), index.Bound(a.End[axis]), 1
		if len(a.Step) > 0 && a.Step[axis] != nil {
			step = *a.Step[axis]
		}
		if begin != index.Open && begin != 0 || end != index.Open || step != 1 {
			cuts = append(cuts, index.Cut(axis, sizes[axis], begin, end, step))
		}
	}
	return cuts
}

func (a *bounds) fit(x value) error {
	if len(a.Begin) > x.Rank() {
		return core.Errorf(core.ErrIndex, "%v has %d axes, and %d were sliced", x, x.Rank(), len(a.Begin))
	}
	return nil
}

// sliced returns the sizes that are left of these, of which any may be unknown.
func (a *bounds) sliced(sizes []int) []int {
	for _, cut := range a.cuts(fn.Literals(sizes...)) {
		if sizes[cut.Axis] != operator.Unknown {
			sizes[cut.Axis] = fn.Count(cut.Start.N, cut.Stop.N, cut.Step)
		}
	}
	return sizes
}

func inferSlice(s *inference, a *bounds) {
	if sizes := s.In[0].Sizes(); sizes != nil && !s.AllKnown() {
		s.Expect(s.Out[0], a.sliced(sizes)...)
	}
}

func lowerSlice(c *call, a *bounds) value {
	x := c.In[0]
	if err := a.fit(x); err != nil {
		return core.Fail(err)
	}
	for _, cut := range a.cuts(c.Shape(x)) {
		x = c.Apply(cut, x)
	}
	return x
}

func lowerSliceAssign(c *call, a *bounds) value {
	if want := a.sliced(c.In[0].Shape()); !slices.Equal(want, c.In[1].Shape()) {
		return operator.Fail(core.ErrShape, "%v must have the shape %v of the slice of %v", c.In[1], core.Shape(want), c.In[0])
	}
	return a.assign(c, c.In[1])
}

func (a *bounds) assign(c *call, update value) value {
	x := c.In[0]
	if err := a.fit(x); err != nil {
		return core.Fail(err)
	}
	return c.Apply(fn.UpdateSlice{Slices: a.cuts(c.Shape(x))}, x, update)
}

func lowerSliceAxis(c *call, a *sliceAxis) value {
	x := c.In[0]
	axis, err := fn.Axis(x, a.Axis)
	if err != nil {
		return core.Fail(err)
	}
	size := c.Shape(x)[axis]
	position := func(bound int) fn.Size {
		if bound < 0 {
			return size.Plus(fn.Literal(bound))
		}
		return fn.Literal(bound)
	}
	begin, end := position(a.Begin), size
	if a.End != nil {
		end = position(*a.End)
	}
	if size.N == 0 {
		return x
	}
	if begin.N < 0 || begin.N >= end.N || end.N > size.N {
		return operator.Fail(core.ErrIndex, "%v: axis %d has no elements from %d up to %d; slice_axis neither clamps nor gives an empty result", x, axis, begin.N, end.N)
	}
	return c.Apply(fn.Slice{Axis: axis, Start: begin, Stop: end, Step: 1}, x)
}

func lowerSliceLike(c *call, a *SliceLikeAttrs) value {
	x, model, axes := c.In[0], c.In[1], a.Axes
	if len(axes) == 0 {
		if axes = fn.Span(0, x.Rank()); x.Rank() != model.Rank() {
			return operator.Fail(core.ErrShape, "%v and %v: without axes, the ranks must be equal", x, model)
		}
	}
	y, sizes := x, c.Shape(model)
	for _, axis := range axes {
		axis, err := fn.Axis(x, axis)
		if err != nil {
			return core.Fail(err)
		}
		if axis >= model.Rank() || model.Size(axis) > x.Size(axis) {
			return operator.Fail(core.ErrShape, "%v cannot be cut like %v on axis %d, which must be there and be no larger", x, model, axis)
		}
		y = c.Apply(fn.Slice{Axis: axis, Stop: sizes[axis], Step: 1}, y)
	}
	return y
}
