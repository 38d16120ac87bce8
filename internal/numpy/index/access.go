package index

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Get returns x[items] by NumPy's rules: a view, or a copy if any item is an array.
func Get(x core.Value, items []Item) core.Value {
	if isWholeMask(x, items) && x.IsRowMajor() && x.Rank() > 0 { // the commonest mask, with nothing to resolve
		positions, flat := core.NonZero(items[0].array), core.Reshape(x, []int{x.Len()})
		return fn.Consumed(flat, fn.Consumed(positions, core.Gather(flat, []core.Value{positions})))
	}
	s, err := resolve(x, items)
	if err != nil {
		return core.Fail(err)
	}
	if s.indices == nil {
		return s.view
	}
	return fn.Consumed(s.view, fn.GatherFrom(s.view, s.first, s.indices))
}

// Set is x[items] = value, which is converted to x's dtype.
func Set(x core.Value, items []Item, value core.Value) error {
	if mask, ok := filledMask(x, items, value); ok {
		return core.MapInto(x, op.Where, x.DType(), mask, core.Reshape(value, nil), x)
	}
	s, err := resolve(x, items)
	if err = cmp.Or(err, value.Err(), checkValue(x, items, value)); err != nil {
		return err
	}
	defer s.view.Release() //nolint:errcheck // The view is ours, and is released once.
	if s.indices == nil {
		return core.MapInto(s.view, op.Copy, x.DType(), fn.Direct.Trimmed(value, s.view.Rank()))
	}
	table, updates := s.scatterOperands(value)
	defer table.Release() //nolint:errcheck // Likewise.
	return core.ScatterInto(table, s.indices, updates, false)
}

// Updated returns a copy of x as [Set] would leave it. Unlike a write, it has a gradient.
func Updated(x core.Value, items []Item, value core.Value) core.Value {
	if mask, ok := filledMask(x, items, value); ok {
		return core.Map(op.Where, x.DType(), mask, core.Reshape(value, nil), x)
	}
	s, err := resolve(x, items)
	if err = cmp.Or(err, value.Err(), checkValue(x, items, value)); err != nil {
		return core.Fail(err)
	}
	cut := make([]int, len(s.ranges))
	for axis, r := range s.ranges {
		cut[axis] = r.Count
	}
	if s.indices == nil {
		return core.UpdateSlice(x, s.ranges, core.Reshape(fn.Assigned(fn.Direct.As(value, x.DType()), s.shape), cut))
	}
	table, updates := s.scatterOperands(value)
	y := core.Transpose(core.Scatter(table, s.indices, updates, false), inverse(s.indexedFirst(len(s.indices), s.view.Rank())))
	if s.order != nil {
		y = core.Transpose(y, inverse(s.order))
	}
	if y = core.Reshape(y, cut); !slices.Equal(s.ranges, fn.WholeRanges(x)) {
		return core.UpdateSlice(x, s.ranges, y)
	}
	return y
}

// scatterOperands returns the view and the value with the indexed axes first.
func (s selection) scatterOperands(value core.Value) (table, updates core.Value) {
	picked := len(s.shape) - s.view.Rank() + len(s.indices)
	updates = fn.Assigned(fn.Direct.As(value, s.view.DType()), s.shape)
	return core.Transpose(s.view, s.indexedFirst(len(s.indices), s.view.Rank())), core.Transpose(updates, s.indexedFirst(picked, len(s.shape)))
}

// indexedFirst returns the transposition that moves n of rank axes from the indices' place to the front.
func (s selection) indexedFirst(n, rank int) []int {
	return slices.Concat(fn.Span(s.first, s.first+n), fn.Span(0, s.first), fn.Span(s.first+n, rank))
}

func inverse(order []int) []int {
	back := make([]int, len(order))
	for to, from := range order {
		back[from] = to
	}
	return back
}

func isWholeMask(x core.Value, items []Item) bool {
	return len(items) == 1 && items[0].isMask() && x.Err() == nil && slices.Equal(items[0].array.Shape(), x.Shape())
}

// filledMask recognises x[mask] = number, which needs no positions, and so can be traced as well.
func filledMask(x core.Value, items []Item, value core.Value) (mask core.Value, ok bool) {
	if !isWholeMask(x, items) || value.Len() != 1 || value.Rank() > 1 {
		return core.Value{}, false
	}
	return items[0].array, true
}

// isElement reports whether items are one integer for each axis.
func isElement(x core.Value, items []Item) bool {
	return len(items) == x.Rank() && !slices.ContainsFunc(items, func(it Item) bool { return it.kind != integer })
}

// checkValue refuses the extra axes of size 1 that NumPy drops in any other assignment.
func checkValue(x core.Value, items []Item, value core.Value) error {
	if isElement(x, items) && value.Rank() > 0 {
		return core.Errorf(core.ErrShape, "%v cannot be assigned to one element of %v: that takes a number", value, x)
	}
	if isWholeMask(x, items) && value.Rank() > 1 {
		return core.Errorf(core.ErrShape, "%v cannot be assigned through a mask of all of %v: that takes a number or a vector", value, x)
	}
	return nil
}

// Positions returns what one item takes from an axis of the given size: a mask, or positions that their
// user has yet to check, and of which negative ones count from the end.
func Positions(it Item, size int) core.Value {
	switch {
	case it.kind == integer:
		return core.Scalar(it.start)
	case it.kind == array:
		return it.array
	case it.kind != slice:
		return core.Failf(core.ErrArgument, "a new axis or an ellipsis names no positions")
	}
	r, err := it.span(size)
	if err != nil {
		return core.Fail(err)
	}
	c := fn.Direct.In(core.Int64)
	return c.Add(c.Mul(core.Iota(r.Count), r.Step), r.Start)
}

// Only returns x's only element, as a type that holds its dtype safely.
func Only[T core.Element](x core.Value) (element T, err error) {
	if x.Err() == nil && x.Len() != 1 {
		return element, core.Errorf(core.ErrShape, "%v has %d elements, not one; index it first", x, x.Len())
	}
	if dtype := core.DTypeOf[T](); x.Err() == nil && promote.SafeCasting.Allows(x.DType(), dtype) {
		x = fn.Direct.As(x, dtype)
	}
	read, err := core.ToSlice[T](x)
	if err != nil {
		return element, err
	}
	return read[0], nil
}
