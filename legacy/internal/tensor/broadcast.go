package tensor

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/mx"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

type broadcastTo struct {
	Shape []int `mx:"shape"`
}

type broadcastAxis struct {
	Axis []int `mx:"axis"`
	Size []int `mx:"size" min:"0"`
}

// BroadcastLikeAttrs is the keywords of broadcast_like. They pair axes of its two inputs. One list without the other is ignored.
type BroadcastLikeAttrs struct {
	LhsAxes []int `mx:"lhs_axes"`
	RhsAxes []int `mx:"rhs_axes"`
}

func init() {
	operator.Register(operator.Def[broadcastTo]{
		Name: "broadcast_to", Inputs: operator.Unary,
		Infer: inferBroadcastTo,
		Lower: func(c *call, a *broadcastTo) value { return mx.BroadcastTo(c.Builder, c.In[0], a.Shape) },
	})
	operator.Register(operator.Def[broadcastAxis]{
		Name: "broadcast_axis", Aliases: []string{"broadcast_axes"}, Inputs: operator.Unary,
		Check: func(a *broadcastAxis) error { return sameLength("axis", a.Axis, "size", a.Size) },
		Infer: func(s *inference, a *broadcastAxis) { inferStretch(s, a.Axis, func(i int) int { return a.Size[i] }) },
		Lower: func(c *call, a *broadcastAxis) value { return stretch(c, a.Axis, fn.Literals(a.Size...)) },
	})
	operator.Register(operator.Def[BroadcastLikeAttrs]{
		Name: "broadcast_like", Inputs: like,
		Check: checkBroadcastLike, Infer: inferBroadcastLike, Lower: lowerBroadcastLike,
	})
}

func inferBroadcastTo(s *inference, a *broadcastTo) {
	if sizes := s.In[0].Sizes(); sizes != nil && len(sizes) != len(a.Shape) {
		return // The lowering explains.
	}
	out := slices.Clone(a.Shape)
	for axis, code := range out {
		if code == mx.Keep {
			out[axis] = s.In[0].Size(axis)
		}
	}
	s.Expect(s.Out[0], out...)
}

func (a *BroadcastLikeAttrs) paired() bool { return a.LhsAxes != nil && a.RhsAxes != nil }

func checkBroadcastLike(a *BroadcastLikeAttrs) error {
	switch {
	case !a.paired():
		return nil
	case len(a.LhsAxes) == 0:
		return core.Errorf(core.ErrArgument, "lhs_axes and rhs_axes are empty; leave them out to match all axes")
	}
	return sameLength("lhs_axes", a.LhsAxes, "rhs_axes", a.RhsAxes)
}

func inferBroadcastLike(s *inference, a *BroadcastLikeAttrs) {
	if a.paired() {
		inferStretch(s, a.LhsAxes, func(i int) int { return s.In[1].Size(a.RhsAxes[i]) })
	} else {
		s.ExpectShape(s.Out[0], s.In[1].Shape)
	}
}

func lowerBroadcastLike(c *call, a *BroadcastLikeAttrs) value {
	lhs, rhs := c.In[0], c.In[1]
	target := c.Shape(rhs)
	if !a.paired() {
		if lhs.Rank() != rhs.Rank() {
			return operator.Fail(core.ErrShape, "%v and %v: the ranks must be equal; name axes with lhs_axes and rhs_axes", lhs, rhs)
		}
		return c.BroadcastTo(lhs, target)
	}
	sizes := make([]fn.Size, len(a.RhsAxes))
	for i, axis := range a.RhsAxes {
		axis, err := fn.Axis(rhs, axis)
		if err != nil {
			return core.Fail(err)
		}
		sizes[i] = target[axis]
	}
	return stretch(c, a.LhsAxes, sizes)
}

// stretch gives each of axes, which must have size 1, its new size. Of duplicates the last wins.
func stretch(c *call, axes []int, sizes []fn.Size) value {
	x := c.In[0]
	target := c.Shape(x)
	for i, axis := range axes {
		axis, err := fn.Axis(x, axis)
		if err != nil {
			return core.Fail(err)
		}
		if x.Size(axis) != 1 {
			return operator.Fail(core.ErrShape, "%v: axis %d must have size 1 to be stretched to %d", x, axis, sizes[i].N)
		}
		target[axis] = sizes[i]
	}
	return c.BroadcastTo(x, target)
}

func inferStretch(s *inference, axes []int, size func(i int) int) {
	out := s.In[0].Sizes()
	if out == nil {
		return
	}
	for i, axis := range axes {
		if axis < -len(out) || axis >= len(out) {
			return
		}
		out[(axis+len(out))%len(out)] = size(i)
	}
	s.Expect(s.Out[0], out...)
}

func sameLength(aName string, a []int, bName string, b []int) error {
	if len(a) == len(b) {
		return nil
	}
	return core.Errorf(core.ErrArgument, "%s %v and %s %v must be equally long", aName, core.Shape(a), bName, core.Shape(b))
}
