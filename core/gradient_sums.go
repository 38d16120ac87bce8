package core

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels/op"
)

// gradientSums has an entry for each node that leads to a wanted value.
type gradientSums map[*node]*gradientSum

// A gradientSum is a value's gradient so far. Two kinds of term wait until it is read, because an unrolled loop
// makes many of them, and together they cost no more than one.
type gradientSum struct {
	x      Value
	total  Value // absent if zero
	wanted bool

	lefts, rights []Value // the factors of shallow matrix products
	depth         int
	compute       DType

	parts []slicePart // along one axis
	axis  int
}

// A slicePart is the gradient of adjacent positions of an axis.
type slicePart struct {
	start int
	g     Value
}

// Products up to the first depth wait, until together they reach the second.
const shallowProduct, deepProduct = 256, 2048

func (s gradientSums) needs(x Value) bool { return s[x.v.origin] != nil }

// propagate passes g, the gradient of n's result, to its operands.
func (s gradientSums) propagate(n *node, g Value) {
	if !slices.ContainsFunc(n.operands, s.needs) {
		return
	}
	rule := gradientRule(n, g)
	for i, x := range n.operands {
		if s.needs(x) && !s.addProduct(n, i, g) && !s.addPart(n, g) {
			s[x.v.origin].add(rule(i))
		}
	}
}

// add adds g, summed over the axes along which the value was broadcast.
func (s *gradientSum) add(g Value) {
	if s == nil || g.IsAbsent() || s.x.DType() == Bool {
		return
	}
	if g = unbroadcast(g, s.x); !s.total.IsAbsent() {
		g = Map(op.Add, s.x.DType(), s.total, g)
	}
	s.total = g
}

// addProduct takes the gradient of operand i, if n is a product of two real matrices.
func (s gradientSums) addProduct(n *node, i int, g Value) bool {
	if _, ok := n.primitive.(driver.MatMul); !ok || g.Rank() != 2 || !n.operands[i].DType().IsFloat() || !g.DType().IsFloat() {
		return false
	}
	sum, left, right := s[n.operands[i].v.origin], g, swapLast(n.operands[1])
	if i == 1 {
		left, right = swapLast(n.operands[0]), g
	}
	// A dense layer transposes its weight for each use, and the gradient should lie in memory as the weight does.
	if origin := n.operands[i].v.origin; !sum.wanted && isSwap(origin) {
		sum, left, right = s[origin.operands[0].v.origin], swapLast(right), swapLast(left)
	}
	if len(sum.lefts) > 0 && (left.DType() != sum.lefts[0].DType() || right.DType() != sum.rights[0].DType() || g.DType() != sum.compute) {
		sum.multiply()
	}
	if left.Size(1) > shallowProduct {
		sum.add(MatMul(left, right, g.DType()))
		return true
	}
	sum.lefts, sum.rights, sum.compute = append(sum.lefts, left), append(sum.rights, right), g.DType()
	if sum.depth += left.Size(1); sum.depth >= deepProduct {
		sum.multiply()
	}
	return true
}

func isSwap(n *node) bool {
	t, ok := n.primitive.(view.Transpose)
	return ok && t.Axes[0] == 1
}

// multiply adds the waiting products, as one whose factors are joined along the depth.
func (s *gradientSum) multiply() {
	switch len(s.lefts) {
	case 0:
	case 1:
		s.add(MatMul(s.lefts[0], s.rights[0], s.compute))
	default:
		s.add(MatMul(Concat(s.lefts, 1), Concat(s.rights, 0), s.compute))
	}
	s.lefts, s.rights, s.depth = nil, nil, 0
}

// addPart takes g, if n takes adjacent positions of one axis and the whole of the others.
func (s gradientSums) addPart(n *node, g Value) bool {
	slice, ok := n.primitive.(view.Slice)
	if !ok || g.Len() == 0 || slices.ContainsFunc(slice.Step, func(step int) bool { return step != 1 }) {
		return false
	}
	sum, cut := s[n.operands[0].v.origin], -1
	for axis, size := range sum.x.shape() {
		if size != g.Size(axis) {
			if cut >= 0 {
				return false
			}
			cut = axis
		}
	}
	if cut < 0 || len(sum.parts) > 0 && cut != sum.axis {
		return false
	}
	sum.parts, sum.axis = append(sum.parts, slicePart{slice.Start[cut], g}), cut
	return true
}

// join adds the waiting parts: each time as many as do not overlap, with zeros between them.
func (s *gradientSum) join() {
	slices.SortStableFunc(s.parts, func(a, b slicePart) int { return cmp.Compare(a.start, b.start) })
	for len(s.parts) > 0 {
		var row []Value
		var overlapping []slicePart
		end := 0
		skipTo := func(start int) {
			if shape := s.x.Shape(); start > end {
				shape[s.axis] = start - end
				row = append(row, Full(shape, 0, s.x.DType()))
			}
		}
		for _, part := range s.parts {
			if part.start < end {
				overlapping = append(overlapping, part)
				continue
			}
			skipTo(part.start)
			row, end = append(row, part.g), part.start+part.g.Size(s.axis)
		}
		skipTo(s.x.Size(s.axis))
		s.add(Concat(row, s.axis))
		s.parts = overlapping
	}
}

// take returns the finished gradient, and forgets it unless it is wanted.
func (s *gradientSum) take() Value {
	if s == nil {
		return Value{}
	}
	s.multiply()
	s.join()
	total := s.total
	if !s.wanted {
		s.total = Value{}
	}
	return total
}

func unbroadcast(g, x Value) Value {
	if g.Err() != nil {
		return g
	}
	if !slices.Equal(g.shape(), x.shape()) {
		var axes []int
		for axis, size := range g.shape() {
			if own := axis - (g.Rank() - x.Rank()); own < 0 || x.Size(own) != size {
				axes = append(axes, axis)
			}
		}
		g = Reshape(Reduce(op.Sum, g, ReduceParams{Axes: axes, KeepDims: true}), x.shape())
	}
	if g.DType() != x.DType() {
		g = Cast(g, x.DType())
	}
	return g
}
