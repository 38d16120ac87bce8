package index

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// A selection is a view, of which some adjacent axes may still have to be indexed by arrays.
type selection struct {
	ranges  []core.Range // that cut the view out of the whole
	view    core.Value
	order   []int // the transposition that brought the indexed axes together, if it took one
	first   int   // of the indexed axes, and of the indices' axes in the result
	indices []core.Value
	shape   core.Shape // of the result
}

func resolve(x core.Value, items []Item) (s selection, err error) {
	skipped, err := unindexedAxes(x, items)
	if err != nil {
		return s, err
	}
	r := resolver{x: x, ranges: fn.WholeRanges(x)}
	r.advanced = slices.ContainsFunc(items, func(it Item) bool { return it.kind == array })
	runs, inRun := 0, false // of adjacent advanced items
	for _, it := range items {
		isAdvanced := r.advanced && (it.kind == array || it.kind == integer)
		if isAdvanced && !inRun {
			runs++
		}
		inRun = isAdvanced
		if err := r.add(it, skipped); err != nil {
			return s, err
		}
	}
	s.ranges, s.indices, s.shape = r.ranges, r.indices, slices.Concat(r.shape, x.Shape()[r.axis:])
	cut := core.Slice(x, r.ranges)
	if s.view = fn.Consumed(cut, core.Reshape(cut, s.shape)); !r.advanced || s.view.Err() != nil {
		return s, s.view.Err()
	}
	if runs == 1 {
		s.first = r.indexed[0]
	} else {
		s.order = slices.Concat(r.indexed, fn.OtherAxes(s.view.Rank(), r.indexed...))
		s.view = fn.Consumed(s.view, core.Transpose(s.view, s.order))
	}
	shapes := make([]core.Shape, len(s.indices))
	for i, index := range s.indices {
		shapes[i] = index.Shape()
	}
	picked, err := core.BroadcastShapes(shapes...)
	if err != nil {
		return s, core.Errorf(core.ErrIndex, "indexing %v: %w", x, err)
	}
	s.shape = slices.Replace(s.view.Shape(), s.first, s.first+len(s.indices), picked...)
	return s, core.FirstError(s.indices...)
}

// unindexedAxes returns how many axes an ellipsis stands for.
func unindexedAxes(x core.Value, items []Item) (int, error) {
	if err := x.Err(); err != nil {
		return 0, err
	}
	used, ellipses := 0, 0
	for _, it := range items {
		if it.kind == array && it.array.Err() != nil {
			return 0, it.array.Err()
		}
		if used += it.axes(); it.kind == ellipsis {
			ellipses++
		}
	}
	switch {
	case ellipses > 1:
		return 0, core.Errorf(core.ErrIndex, "an index can have only one ellipsis")
	case used > x.Rank():
		return 0, core.Errorf(core.ErrIndex, "%v has %d axes, and %d were indexed", x, x.Rank(), used)
	}
	return x.Rank() - used, nil
}

// A resolver walks the items and x's axes together.
type resolver struct {
	x        core.Value
	advanced bool // if so, integers count as index arrays
	axis     int
	ranges   []core.Range
	shape    []int // of the view so far
	indexed  []int // the view's axes that indices apply to
	indices  []core.Value
}

func (r *resolver) add(it Item, skipped int) (err error) {
	size := r.x.Size(r.axis)
	switch {
	case it.kind == newAxis:
		r.shape = append(r.shape, 1)
	case it.kind == ellipsis:
		r.shape = append(r.shape, r.x.Shape()[r.axis:r.axis+skipped]...)
		r.axis += skipped
	case it.kind == slice:
		r.ranges[r.axis], err = it.span(size)
		r.shape = append(r.shape, r.ranges[r.axis].Count)
	case it.isMask():
		err = r.addMask(it.array)
	case it.kind == array && !it.array.DType().IsInteger():
		err = core.Errorf(core.ErrDType, "%v cannot index %v: it takes integers or bools", it.array, r.x)
	case it.kind == array:
		r.addIndex(it.array, size)
	case it.start < -size || it.start >= size:
		err = core.Errorf(core.ErrIndex, "index %d is out of bounds for axis %d of %v", it.start, r.axis, r.x)
	case r.advanced:
		r.addIndex(core.Scalar(it.start), size)
	default:
		r.ranges[r.axis] = core.Range{Start: (it.start + size) % size, Step: 1, Count: 1}
	}
	r.axis += it.axes()
	return err
}

func (r *resolver) addIndex(index core.Value, size int) {
	r.indexed, r.indices = append(r.indexed, len(r.shape)), append(r.indices, index)
	r.shape = append(r.shape, size)
}

func (r *resolver) addMask(mask core.Value) error {
	shape := mask.Shape()
	covered := r.x.Shape()[r.axis : r.axis+len(shape)]
	if !slices.EqualFunc(shape, covered, func(own, size int) bool { return own == size || own == 0 }) {
		return core.Errorf(core.ErrIndex, "the mask %v does not match %v, whose sizes from axis %d are %v", mask, r.x, r.axis, covered)
	}
	if r.mergeable(len(shape)) { // A lone bool indexes a new axis in this way.
		positions := core.NonZero(mask)
		r.addIndex(positions, covered.Len())
		return positions.Err()
	}
	coordinates, err := fn.NonZero(mask)
	for axis, coordinate := range coordinates {
		r.addIndex(coordinate, covered[axis])
	}
	return err
}

// mergeable reports whether the next n axes step through memory as one would, so that a mask's
// row-major positions index them without being taken apart.
func (r *resolver) mergeable(n int) bool {
	strides := r.x.Strides()
	if strides == nil {
		return true
	}
	for axis := r.axis; axis < r.axis+n-1; axis++ {
		if strides[axis] != strides[axis+1]*r.x.Size(axis+1) {
			return false
		}
	}
	return true
}
