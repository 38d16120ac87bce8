// Package vision defines MXNet's operators for object detection: boxes and their suppression, anchors,
// proposals, pooled regions and deformable layers. Two other operators of contrib that index by their
// data are here too: count_sketch and hawkesll.
package vision

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

type (
	value     = core.Value
	call      = operator.Call
	inference = operator.Inference
)

const unknown = operator.Unknown

var lit = fn.Literal

// inputs returns data inputs with these names.
func inputs(names ...string) []operator.Input {
	list := make([]operator.Input, len(names))
	for i, name := range names {
		list[i] = operator.Data.Named(name)
	}
	return list
}

// register adds an operator that takes only floats.
func register[A any](d operator.Def[A]) {
	infer := d.Infer
	d.Infer = func(s *inference, a *A) {
		if dtype := s.In[0].DType; dtype != 0 && !dtype.IsFloat() {
			s.Fail(core.ErrDType, "%v must be floats; use legacy.Cast", s.In[0])
		}
		infer(s, a)
	}
	operator.Register(d)
}

// single rounds an attribute to the float32 that MXNet holds it in.
func single(v float64) float64 { return float64(float32(v)) }

// A pen writes formulas in the dtype that keeps the accuracy of a call's first input.
type pen struct {
	*call
	fn.Calc
	ints, bools fn.Calc
}

func newPen(c *call) pen {
	return pen{c, c.Builder.In(fn.Wide(c.In[0].DType())), c.Builder.In(core.Int64), c.Builder.In(core.Bool)}
}

// result returns y as an output that has no gradient.
func (p pen) result(y value) value { return p.NoGradient(p.As(y, p.In[0].DType())) }

// columns returns x[..., start:stop].
func (p pen) columns(x value, start, stop int) value { return p.Cut(x, -1, lit(start), lit(stop)) }

// column returns x[..., i].
func (p pen) column(x value, i int) value { return p.Squeeze(p.columns(x, i, i+1), []int{-1}) }

// join concatenates along the last axis.
func (p pen) join(parts ...value) value {
	wide := make([]value, len(parts))
	for i, part := range parts {
		wide[i] = p.As(part, p.DType)
	}
	return p.Apply(fn.Concat{Axis: -1}, wide...)
}

func (p pen) vector(numbers ...float64) value {
	return core.Cast(core.Cast(core.Constant(core.FromSlice(numbers, []int{len(numbers)})), core.Float32), p.DType)
}

// count returns 0, 1, ..., n-1, followed by trailing axes of size 1.
func (p pen) count(n fn.Size, trailing int) value {
	numbers := p.Apply(fn.Iota{Count: n})
	if trailing == 0 {
		return numbers
	}
	return p.ExpandDims(numbers, fn.Span(1, 1+trailing)...)
}

// rows picks from x (batch, n, ...) the positions at (batch, k). Position -1 is the last.
func (p pen) rows(x, at value) value {
	if x.Err() != nil {
		return x
	}
	return p.Apply(fn.Gather{}, x, p.count(p.Shape(x)[0], 1), at)
}

func (p pen) fold(r op.Reduction, x value, axis int) value {
	return p.Apply(fn.Reduce{Op: r, Over: fn.Over{Axes: []int{axis}}}, x)
}

// tally counts the true elements of each row of a mask (batch, n), as (batch, 1).
func (p pen) tally(mask value) value { return p.Sum(p.Cast(mask, core.Int64), 1) }

// order returns the positions that sort each row of x, with ties in order.
func (p pen) order(x value) value { return p.Apply(fn.Sort{Axis: -1, Indices: true}, x) }

func (p pen) and(a, b value) value { return p.bools.Of(op.And, a, b) }
func (p pen) or(a, b value) value  { return p.bools.Of(op.Or, a, b) }
func (p pen) not(a value) value    { return p.bools.Of(op.Not, a) }

func clamp(c fn.Calc, x value, low, high any) value {
	return c.Of(op.Maximum, c.Of(op.Minimum, x, high), low)
}

// halves splits boxes into their first two numbers and their last two.
func (p pen) halves(boxes value) (first, second value) {
	return p.columns(boxes, 0, 2), p.columns(boxes, 2, 4)
}

// centred returns the centres and sizes of boxes that are given by their corners.
func (p pen) centred(boxes value) (centre, size value) {
	low, high := p.halves(boxes)
	return p.Mul(p.Add(low, high), 0.5), p.Sub(high, low)
}

// corners is the reverse of centred.
func (p pen) corners(centre, size value) value {
	half := p.Mul(size, 0.5)
	return p.join(p.Sub(centre, half), p.Add(centre, half))
}

// asCorners returns boxes in one of MXNet's formats by their corners.
func (p pen) asCorners(boxes value, format string) value {
	if format == "center" {
		return p.corners(p.halves(boxes))
	}
	return boxes
}

// overlap returns the intersection over union of boxes that broadcast together, or 0 where they lie apart.
func (p pen) overlap(a, b value) value {
	extent := func(axis int) (shared, ofA, ofB value) {
		a0, a1, b0, b1 := p.column(a, axis), p.column(a, axis+2), p.column(b, axis), p.column(b, axis+2)
		return p.Of(op.Maximum, p.Sub(p.Of(op.Minimum, a1, b1), p.Of(op.Maximum, a0, b0)), 0), p.Sub(a1, a0), p.Sub(b1, b0)
	}
	width, widthA, widthB := extent(0)
	height, heightA, heightB := extent(1)
	shared := p.Mul(width, height)
	return p.Where(p.Less(0, shared), p.Div(shared, p.Sub(p.Add(p.Mul(widthA, heightA), p.Mul(widthB, heightB)), shared)), 0)
}

// decode moves and stretches anchors by offsets (x, y, log width, log height), and returns centres and sizes.
func (p pen) decode(offsets, centre, size value) (newCentre, newSize value) {
	shift, stretch := p.halves(offsets)
	return p.Add(p.Mul(shift, size), centre), p.Mul(p.Of(op.Exp, stretch), size)
}

// encode returns the offsets that take anchors to boxes, both given by their corners.
func (p pen) encode(boxes, anchors value) value {
	centre, size := p.centred(anchors)
	newCentre, newSize := p.centred(boxes)
	return p.join(p.Div(p.Sub(newCentre, centre), size), p.Of(op.Log, p.Div(newSize, size)))
}

// cells returns the (column, row) of each cell of x's axes 2 and 3, as (rows, columns, 1, 2).
func (p pen) cells(x value) value {
	sizes := p.Shape(x)
	shape := []fn.Size{sizes[2], sizes[3], lit(1), lit(1)}
	return p.join(p.BroadcastTo(p.count(sizes[3], 2), shape), p.BroadcastTo(p.count(sizes[2], 3), shape))
}
