package np

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn/stats"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/kernels/op"
)

// WithSorted is sorted=. [Unique] sorts whatever it says.
func WithSorted(sorted bool) Option { return keyword.Value("sorted", sorted) }

// Unique is numpy.unique, with [Axis], [WithEqualNaN] and [WithSorted]: the sorted distinct elements, or
// slices along the axis. For return_index, return_inverse and return_counts, see [UniqueAll]. Like all
// the functions whose results' shapes depend on the data, it cannot be compiled.
func Unique(a Array, options ...Option) Array {
	return unique(a, options, true)[0]
}

// UniqueValues is numpy.unique_values: [Unique] with each NaN apart. The elements are sorted, which
// NumPy's need not be.
func UniqueValues(x Array) Array { return unique(x, nil, false)[0] }

// UniqueCounts is numpy.unique_counts: [UniqueValues], and how often each occurs. See [UniqueAll] for its options.
func UniqueCounts(x Array, options ...Option) (values, counts Array) {
	parts := unique(x, options, false, stats.Counts)
	return parts[0], parts[1]
}

// UniqueInverse is numpy.unique_inverse: [UniqueValues], and where in them each element of x is. See
// [UniqueAll] for its options.
func UniqueInverse(x Array, options ...Option) (values, inverseIndices Array) {
	parts := unique(x, options, false, stats.Inverse)
	return parts[0], parts[1]
}

// UniqueAll is numpy.unique_all: [UniqueValues], where each first occurs, and the further results of
// [UniqueInverse] and [UniqueCounts], all int64. Beyond NumPy it takes the options of [Unique], so with
// WithEqualNaN(true) it is numpy.unique with return_index, return_inverse and return_counts.
func UniqueAll(x Array, options ...Option) (values, indices, inverseIndices, counts Array) {
	parts := unique(x, options, false, stats.Indices, stats.Inverse, stats.Counts)
	return parts[0], parts[1], parts[2], parts[3]
}

func unique(a Array, options []Option, equalNaN bool, also ...stats.UniquePart) []Array {
	axis, err := keyword.GetIntOrNone(options, "axis")
	if err = cmp.Or(a.Err(), err, keyword.Check(options, "axis", "equal_nan", "sorted")); err != nil {
		return failAll(err, 1+len(also))
	}
	return wrapAll(stats.Unique{Axis: axis, EqualNaN: keyword.Get(options, "equal_nan", equalNaN), Also: also}.Of(a.value()))
}

// WithAssumeUnique is assume_unique=: a promise that neither array repeats an element.
func WithAssumeUnique(unique bool) Option { return keyword.Value("assume_unique", unique) }

// WithInvert is invert=.
func WithInvert(invert bool) Option { return keyword.Value("invert", invert) }

// IsIn is numpy.isin, with [WithInvert], [WithAssumeUnique] and [WithKind]: whether each element equals
// one of testElements, as bools. NaN equals nothing.
func IsIn[A, B Operand](element A, testElements B, options ...Option) Array {
	x, set := operand(element).Value(), operand(testElements).Value()
	err := cmp.Or(core.FirstError(x, set), keyword.Check(options, "invert", "assume_unique", "kind"), checkChoice(options, "kind", "sort", "table"))
	if err != nil {
		return fail(err)
	}
	if inexact := max(x.DType(), set.DType()); keyword.Get(options, "kind", "") == "table" && (inexact.IsFloat() || inexact.IsComplex()) {
		return fail(core.Errorf(core.ErrDType, "%v and %v: the kind table is for integers and bools; leave it out", x, set))
	}
	if keyword.Get(options, "invert", false) {
		return wrap(core.Map(op.Not, Bool, stats.IsIn(x, set)))
	}
	return wrap(stats.IsIn(x, set))
}

// Intersect1D is numpy.intersect1d, with [WithAssumeUnique]: the sorted elements that both arrays hold.
func Intersect1D(a, b Array, options ...Option) Array {
	common, _, _ := Intersect1DAndIndices(a, b, options...)
	return common
}

// Intersect1DAndIndices is [Intersect1D] with return_indices=True: it also gives the int64 positions at
// which the elements first occur in each array.
func Intersect1DAndIndices(a, b Array, options ...Option) (common, inA, inB Array) {
	err := cmp.Or(a.Err(), b.Err(), keyword.Check(options, "assume_unique"))
	values, first, second := stats.Intersect(a.value(), b.value(), keyword.Get(options, "assume_unique", false))
	results := allOrNone(err, values, first, second)
	return results[0], results[1], results[2]
}

// Union1D is numpy.union1d: the sorted elements that either array holds, in their common dtype.
func Union1D(a, b Array) Array { return wrap(stats.Union(a.value(), b.value())) }

// SetDiff1D is numpy.setdiff1d, with [WithAssumeUnique]: the distinct elements of a that b lacks.
// They are sorted, unless they are assumed to be unique.
func SetDiff1D(a, b Array, options ...Option) Array {
	return ofSets(stats.Difference, a, b, options)
}

// SetXor1D is numpy.setxor1d, with [WithAssumeUnique]: the sorted elements that only one array holds.
func SetXor1D(a, b Array, options ...Option) Array {
	return ofSets(stats.SymmetricDifference, a, b, options)
}

func ofSets(f func(a, b core.Value, assumeUnique bool) core.Value, a, b Array, options []Option) Array {
	if err := cmp.Or(a.Err(), b.Err(), keyword.Check(options, "assume_unique")); err != nil {
		return fail(err)
	}
	return wrap(f(a.value(), b.value(), keyword.Get(options, "assume_unique", false)))
}
