package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

type ordered interface{ int64 | uint64 | float64 }

// search returns where each of values would go in the sorted last axis of rows: before its equals,
// or with right after them. Several rows share out the values evenly, in order.
func search(rows, values Value, right bool) Value {
	find := byKind(commonDType(rows, values),
		searchWith(bisect[int64]), searchWith(bisect[uint64]), searchWith(bisect[float64]), searchWith(bisectComplex))
	return onHost("searchsorted", core.Int64, values.Shape(), func(in []Value) Value { return find(in[0], in[1], right) }, rows, values)
}

func searchWith[T core.Element](bisect func(places []int64, row, sought []T, right bool)) func(rows, values Value, right bool) Value {
	return func(rows, values Value, right bool) Value {
		sorted, err := elements.As[T](rows)
		sought, err2 := elements.As[T](values)
		if err = cmp.Or(err, err2); err != nil {
			return core.Fail(err)
		}
		places := make([]int64, len(sought))
		if n := rows.Size(-1); len(sorted) > 0 {
			each := len(sought) / (len(sorted) / n)
			for r := range len(sorted) / n {
				const batch = 256
				for i, end := r*each, (r+1)*each; i < end; i += batch {
					bisect(places[i:min(i+batch, end)], sorted[r*n:][:n], sought[i:], right)
				}
			}
		}
		return elements.Adopt(places, values.Shape())
	}
}

// bisect sets places, which are zero, for a row that is not empty and has NaN last. The searches take
// each step together and without branches, so the processor overlaps their loads.
func bisect[T ordered](places []int64, row, sought []T, right bool) {
	sought = sought[:len(places)]
	step := func(by int64) {
		if right {
			for i, v := range sought {
				places[i] += by & -int64(bit(row[places[i]+by-1] <= v))
			}
			return
		}
		for i, v := range sought {
			places[i] += by & -int64(bit(row[places[i]+by-1] < v))
		}
	}
	for n := int64(len(row)); n > 1; n -= n / 2 {
		step(n / 2)
	}
	step(1)
	for i, v := range sought {
		if math.IsNaN(float64(v)) {
			places[i] = int64(sort.Search(len(row), func(j int) bool { return !right && math.IsNaN(float64(row[j])) }))
		}
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func bisectComplex(places []int64, row, sought []complex128, right bool) {
	nans := func(z complex128) int { return 2*bit(math.IsNaN(real(z))) + bit(math.IsNaN(imag(z))) }
	for i, v := range sought[:len(places)] {
		places[i] = int64(sort.Search(len(row), func(j int) bool {
			z := row[j]
			return cmp.Or(cmp.Compare(nans(z), nans(v)), cmp.Compare(real(z), real(v)), cmp.Compare(imag(z), imag(v))) >= bit(right)
		}))
	}
}

// SearchSorted is NumPy's searchsorted. The optional sorter is the positions that sort a.
func SearchSorted(a, values, sorter Value, right bool) Value {
	if err := cmp.Or(checkVector("the sorted array", a), firstError(values, sorter)); err != nil {
		return core.Fail(err)
	}
	if !sorter.IsAbsent() {
		if !sorter.DType().IsInteger() || !slices.Equal(sorter.Shape(), a.Shape()) {
			return core.Failf(core.ErrArgument, "%v takes %d integers as sorter, not %v", a, a.Len(), sorter)
		}
		a = require(pick(a, sorter), ints.Less(-1, sorter), "the sorter holds a negative position")
	}
	return search(a, values, right)
}

// Digitize is NumPy's digitize.
func Digitize(x, bins Value, right bool) Value {
	if err := cmp.Or(checkReal("x", x), checkVector("bins", bins), checkReal("bins", bins)); err != nil {
		return core.Fail(err)
	}
	return onHost("digitize", core.Int64, x.Shape(), func(in []Value) Value {
		x, bins := in[0], in[1]
		switch earlier, later := span(bins, 0, 0, -1), span(bins, 0, 1, 0); {
		case holds(not(like(bins).Less(later, earlier))):
			return search(bins, x, !right)
		case holds(not(like(bins).Less(earlier, later))):
			return ints.Sub(bins.Len(), search(reversed(bins), x, !right))
		}
		return core.Failf(core.ErrArgument, "the bins %v must only rise or only fall; sort them", bins)
	}, x, bins)
}

// LexSort is NumPy's lexsort: the last key decides first.
func LexSort(keys []Value, axis int) Value {
	if len(keys) == 0 {
		return core.Failf(core.ErrArgument, "there must be at least one key")
	}
	for _, key := range keys {
		if key.Err() != nil {
			return core.Fail(key.Err())
		}
		if !slices.Equal(key.Shape(), keys[0].Shape()) {
			return core.Failf(core.ErrShape, "%v and %v: all keys must have one shape", keys[0], key)
		}
	}
	axis, err := fn.Axis(atLeast1D(keys[0]), axis)
	if err != nil {
		return core.Fail(err)
	}
	order := core.ArgSort(atLeast1D(keys[0]), axis)
	for _, key := range keys[1:] {
		order = takeAlong(order, core.ArgSort(takeAlong(atLeast1D(key), order, axis), axis), axis)
	}
	return core.Reshape(order, keys[0].Shape())
}

// Partition is NumPy's partition, or with indices argpartition. It sorts, which is one way to partition.
func Partition(x Value, kth []int, axis int, indices bool) Value {
	if _, err := fn.Axis(x, axis); err != nil {
		return core.Fail(err)
	}
	for _, k := range kth {
		if n := x.Size(axis); x.Len() > 0 && (k < -n || k >= n) {
			return core.Failf(core.ErrIndex, "%v: kth is %d, which is out of bounds for axis %d", x, k, axis)
		}
	}
	return fn.Apply(fn.Sort{Axis: axis, Indices: indices}, x)
}

// IsIn is NumPy's isin.
func IsIn(x, set Value) Value {
	if err := core.FirstError(x, set); err != nil {
		return core.Fail(err)
	}
	if set.Len() == 0 {
		return core.Copy(core.Full(x.Shape(), false, core.Bool))
	}
	c := mixed(x, set)
	inRange := core.Scalar(true)
	if c.DType.IsFloat() && !isInexact(x.DType()) && !isInexact(set.DType()) { // No dtype holds both, so compare bits.
		c = ints
		x, set = direct.As(x, core.Int64), direct.As(set, core.Int64)
		inRange = ints.Less(-1, x)
	}
	if !isInexact(c.DType) {
		return logic.Of(op.And, inRange, onHost("isin", core.Bool, x.Shape(), isInIntegers, x, set))
	}
	return isInSorted(x, core.Sort(ravel(set), 0))
}

func isInSorted(x, set Value) Value {
	return mixed(x, set).Equal(x, pick(set, ints.Of(op.Minimum, search(set, x, false), set.Len()-1)))
}

// isInIntegers marks the set in a table, unless that would be much larger than the arrays.
func isInIntegers(in []Value) Value {
	x, err := elements.As[int64](in[0])
	set, err2 := elements.As[int64](in[1])
	if err = cmp.Or(err, err2); err != nil {
		return core.Fail(err)
	}
	least := slices.Min(set)
	extent := uint64(slices.Max(set) - least)
	if extent > 8*uint64(len(x)+len(set)) {
		return isInSorted(in[0], core.Sort(ravel(in[1]), 0))
	}
	table, found := make([]bool, extent+2), make([]bool, len(x))
	for _, v := range set {
		table[v-least] = true
	}
	for i, v := range x {
		found[i] = table[min(uint64(v-least), extent+1)]
	}
	return elements.Adopt(found, in[0].Shape())
}

func takeAlong(x, positions Value, axis int) Value {
	return fn.Apply(fn.TakeAlong{Axis: axis}, x, positions)
}
