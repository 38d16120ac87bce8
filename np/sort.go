package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
)

// WithDescending is descending=.
func WithDescending(descending bool) Option { return keyword.Value("descending", descending) }

// WithStable is stable=. Sorts are stable whatever it says.
func WithStable(stable bool) Option { return keyword.Value("stable", stable) }

// WithKind is kind=: one of NumPy's names for an algorithm. It is checked, and changes nothing.
func WithKind(kind string) Option { return keyword.Value("kind", kind) }

// Sort is numpy.sort, with [Axis], [WithDescending], [WithStable] and [WithKind]: a copy sorted along
// the last axis by default. [AxisNone] flattens it. NaN comes last in either direction.
func Sort(a Array, options ...Option) Array { return sortAlong(a, options, false) }

// ArgSort is numpy.argsort, with the options of [Sort]: the int64 positions that it takes its
// elements from. Equal elements keep their order, in either direction.
func ArgSort(a Array, options ...Option) Array {
	if a.NDim() == 0 {
		a = wrap(fn.Direct.Ravel(a.value()))
	}
	return sortAlong(a, options, true)
}

func sortAlong(a Array, options []Option, indices bool) Array {
	x, axis, err := lastAxisOrFlat(a, options)
	err = cmp.Or(err, keyword.Check(options, "axis", "descending", "stable", "kind"),
		checkChoice(options, "kind", "quicksort", "mergesort", "heapsort", "stable"))
	if err != nil {
		return fail(err)
	}
	if keyword.Has(options, "kind") && (keyword.Has(options, "stable") || keyword.Has(options, "descending")) {
		return fail(core.Errorf(core.ErrArgument, "kind goes with neither stable nor descending; leave it out"))
	}
	return wrap(fn.Apply(fn.Sort{Axis: axis, Descending: keyword.Get(options, "descending", false), Indices: indices}, x))
}

// lastAxisOrFlat reads an axis whose default is -1. None makes a one vector.
func lastAxisOrFlat(a Array, options []Option) (x core.Value, axis int, err error) {
	if keyword.IsNone(options, "axis") {
		return fn.Direct.Ravel(a.value()), 0, a.Err()
	}
	axis, err = keyword.GetInt(options, "axis", -1)
	return a.value(), axis, cmp.Or(a.Err(), err)
}

// SortComplex is numpy.sort_complex: [Sort] along the last axis, as complex64 for integers of up to 16
// bits and as complex128 for other real dtypes.
func SortComplex(a Array) Array {
	switch d := a.DType(); {
	case d.IsComplex():
		return Sort(a)
	case d.IsInteger() && d.Size() <= 2:
		return AsType(Sort(a), Complex64)
	}
	return AsType(Sort(a), Complex128)
}

// LexSort is numpy.lexsort, with [Axis]: the int64 positions that sort by the last key, then by the
// one before it, and so on. It is stable.
func LexSort(keys []Array, options ...Option) Array {
	axis, err := keyword.GetInt(options, "axis", -1)
	if err = cmp.Or(core.FirstError(face.Values(keys)...), err, keyword.Check(options, "axis")); err != nil {
		return fail(err)
	}
	return wrap(stats.LexSort(face.Values(keys), axis))
}

// Partition is numpy.partition, with [Axis] or [AxisNone], and [WithKind]: a copy in which each position
// of kth holds what [Sort] would put there, with nothing larger before it and nothing smaller after it.
// The order in between is unspecified, and not NumPy's.
func Partition[T Ints](a Array, kth T, options ...Option) Array {
	return partitionAlong(a, intList(kth), options, false)
}

// ArgPartition is numpy.argpartition: the int64 positions that [Partition] takes its elements from.
func ArgPartition[T Ints](a Array, kth T, options ...Option) Array {
	return partitionAlong(wrap(fn.Direct.AtLeast(a.value(), 1)), intList(kth), options, true)
}

func partitionAlong(a Array, kth []int, options []Option, indices bool) Array {
	x, axis, err := lastAxisOrFlat(a, options)
	if err = cmp.Or(err, keyword.Check(options, "axis", "kind"), checkChoice(options, "kind", "introselect")); err != nil {
		return fail(err)
	}
	return wrap(stats.Partition(x, kth, axis, indices))
}

// WithSide is side=: "left" or "right".
func WithSide(side string) Option { return keyword.Value("side", side) }

// WithSorter is sorter=: the positions that sort an array.
func WithSorter(positions Array) Option { return keyword.Value("sorter", positions) }

// SearchSorted is numpy.searchsorted, with [WithSide] and [WithSorter]: the int64 positions at which
// each of v would keep the vector a sorted.
func SearchSorted[T Operand](a Array, v T, options ...Option) Array {
	if err := cmp.Or(a.Err(), keyword.Check(options, "side", "sorter"), checkChoice(options, "side", "left", "right")); err != nil {
		return fail(err)
	}
	right := keyword.Get(options, "side", "") == "right"
	return wrap(stats.SearchSorted(a.value(), operand(v).Value(), arrayKeyword(options, "sorter"), right))
}

// WithRight is right=: for [Digitize] whether bins include their right edge, and for [Interp] the value
// beyond the last point.
func WithRight[T Operand](right T) Option { return strongOption("right", right) }

// Digitize is numpy.digitize, with [WithRight]: the int64 number of each element's bin, for edges that
// rise or fall.
func Digitize[T Operand](x T, bins Array, options ...Option) Array {
	right, err := ToSlice[bool](AsType(Reshape(keyword.Get(options, "right", wrap(core.Scalar(false))), nil), Bool))
	if err = cmp.Or(operand(x).Err(), bins.Err(), err, keyword.Check(options, "right")); err != nil {
		return fail(err)
	}
	return wrap(stats.Digitize(operand(x).Value(), bins.value(), right[0]))
}
