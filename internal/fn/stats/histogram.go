package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
)

// BinCount is NumPy's bincount. It takes integers, whose values decide its length, and optional weights.
type BinCount struct{ MinLength int }

func (f BinCount) Expand(in []Value) Value {
	x, weights := in[0], fn.Optional(in, 1)
	switch err := cmp.Or(checkVector("x", x), CheckWeights(x, weights)); {
	case err != nil:
		return core.Fail(err)
	case isInexact(x.DType()) || weights.DType().IsComplex():
		return core.Failf(core.ErrDType, "%v: only integers can be counted, with real weights; see Histogram", x)
	case f.MinLength < 0:
		return core.Failf(core.ErrArgument, "minlength is %d, and cannot be negative", f.MinLength)
	case x.Len() == 0:
		return tally(x, f.MinLength, Value{})
	}
	least, err := number[int64](Min(direct.As(x, core.Int64), Fold{}))
	most, _ := number[int64](Max(x, Fold{}))
	switch {
	case err != nil:
		return core.Fail(err)
	case least < 0:
		return core.Failf(core.ErrArgument, "%v holds %d, and only numbers from 0 up can be counted", x, least)
	}
	return tally(x, max(int(min(most, math.MaxInt-1))+1, f.MinLength), weights)
}

// CheckWeights refuses optional weights that do not have x's shape.
func CheckWeights(x, weights Value) error {
	if err := firstError(x, weights); err != nil || weights.IsAbsent() || slices.Equal(x.Shape(), weights.Shape()) {
		return err
	}
	return core.Errorf(core.ErrShape, "the weights are %v, and must have the shape of %v", weights, x)
}

// tally counts how often each of n bins occurs, or adds up its weights in 64 bits.
func tally(bins Value, n int, weights Value) Value {
	if !weights.IsAbsent() {
		amounts := direct.As(ravel(weights), promote.NumPy(weights.DType(), core.Float64))
		return core.Scatter(core.Full([]int{n}, 0, amounts.DType()), []Value{direct.As(ravel(bins), core.Int64)}, amounts, true)
	}
	return onHost("bincount", core.Int64, []int{n}, func(in []Value) Value {
		all, err := elements.As[int64](in[0])
		if err != nil {
			return core.Fail(err)
		}
		counts := make([]int64, n)
		for _, bin := range all {
			counts[bin]++
		}
		return elements.Adopt(counts, []int{n})
	}, bins)
}

// Bins says how a histogram divides one axis.
type Bins struct {
	Given Value     // the edges, or with no axes their number less one
	Rule  string    // replaces Given: how to choose that number from the data
	Range []float64 // the outer edges of equal bins; the data's extremes if nil
}

// Edges returns the edges of the bins for x. Equal bins have x's dtype if that is a float.
func (b Bins) Edges(x Value) Value { return b.edges(x, promote.NumPyQuotient(x.DType())) }

func (b Bins) edges(x Value, dtype core.DType) Value {
	if err := firstError(x, b.Given); err != nil {
		return core.Fail(err)
	}
	if b.Given.Rank() > 0 {
		if err := checkVector("bins", b.Given); err != nil || b.Given.Len() == 0 {
			return core.Fail(cmp.Or(err, core.Errorf(core.ErrShape, "bins is %v, and must hold an edge", b.Given)))
		}
		falls := like(b.Given).Less(span(b.Given, 0, 1, 0), span(b.Given, 0, 0, -1))
		return require(core.Copy(b.Given), not(falls), "the edges %v must not fall; sort them", b.Given)
	}
	n, err := b.count(x)
	if err != nil {
		return core.Fail(err)
	}
	return onHost("histogram_bin_edges", dtype, []int{n + 1}, func(in []Value) Value { return b.equal(in[0], n, dtype) }, x)
}

func (b Bins) count(x Value) (int, error) {
	if b.Given.IsAbsent() {
		return b.estimate(x)
	}
	n, err := number[int](b.Given)
	if err == nil && (n < 1 || n == math.MaxInt || !b.Given.DType().IsInteger()) {
		err = core.Errorf(core.ErrArgument, "the number of bins is the %v %d, and must be a positive integer", b.Given.DType(), n)
	}
	return n, err
}

// bounds returns the outer edges for concrete data. As in NumPy, those that it finds have the data's precision.
func (b Bins) bounds(x Value) (low, high Value, err error) {
	switch dtype := promote.NumPyQuotient(x.DType()); {
	case b.Range != nil:
		low, high = core.Scalar(b.Range[0]), core.Scalar(b.Range[1])
	case x.Len() == 0:
		low, high = core.Scalar(0.0), core.Scalar(1.0)
	default:
		low, high = direct.As(Min(x, Fold{}), dtype), direct.As(Max(x, Fold{}), dtype)
	}
	c := like(low)
	ends, err := elements.As[float64](join(0, ravel(low), ravel(high)))
	switch {
	case err != nil:
	case !(ends[0] <= ends[1]) || math.IsInf(ends[0], 0) || math.IsInf(ends[1], 0):
		err = core.Errorf(core.ErrArgument, "the range of the bins is %v, and must be finite and rise", ends)
	case holds(c.Equal(low, high)):
		low, high = c.Sub(low, 0.5), c.Add(high, 0.5)
	}
	return low, high, err
}

// equal returns the edges of n equal bins.
func (b Bins) equal(x Value, n int, dtype core.DType) Value {
	low, high, err := b.bounds(x)
	if err != nil {
		return core.Fail(err)
	}
	c := like(low)
	edges := direct.As(join(0, c.Add(c.Mul(core.Iota(n), c.Div(c.Sub(high, low), n)), low), ravel(high)), dtype)
	return require(edges, like(edges).Less(span(edges, 0, 0, -1), span(edges, 0, 1, 0)),
		"%v cannot tell %d bins apart in so narrow a range; ask for fewer", dtype, n)
}

// Histogram takes data, the edges of bins and optional weights, and gives each bin's count as int64
// or its weight. Only the last bin includes its upper edge.
type Histogram struct{}

func (Histogram) Expand(in []Value) Value {
	x, edges, weights := in[0], in[1], fn.Optional(in, 2)
	if err := cmp.Or(CheckWeights(x, weights), checkVector("bins", edges)); err != nil {
		return core.Fail(err)
	}
	n := max(edges.Len()-1, 0)
	counts := run(tally(binOf(x, edges), n+1, weights), 0, 0, n)
	return direct.As(counts, cmp.Or(weights.DType(), core.Int64))
}

// binOf returns the bin of each element, or the number of bins for one outside them.
func binOf(x, edges Value) Value {
	locate := byKind(commonDType(x, edges), locate[int64], locate[uint64], locate[float64], locateComplex)
	return onHost("histogram", core.Int64, x.Shape(), func(in []Value) Value { return locate(in[0], in[1]) }, x, edges)
}

func locateComplex(x, edges Value) Value {
	n := edges.Len() - 1
	bins := ints.Sub(ints.Sub(search(edges, x, true), 1), mixed(x, edges).Equal(x, item(edges, n)))
	return ints.Where(ints.Less(bins, 0), n, bins)
}

func locate[T ordered](x, edgesValue Value) Value {
	data, err := elements.As[T](x)
	edges, err2 := elements.As[T](edgesValue)
	if err = cmp.Or(err, err2); err != nil {
		return core.Fail(err)
	}
	bins, n := make([]int64, len(data)), len(edges)-1
	if n < 1 {
		return elements.Adopt(bins, x.Shape())
	}
	low, high := edges[0], edges[n]
	scale := float64(n) / (float64(high) - float64(low))
	for i, v := range data {
		bin := n
		if low <= v && v <= high {
			// The guess is nearly always right when the bins are equal.
			bin = min(max(int((float64(v)-float64(low))*scale), 0), n-1)
			if v < edges[bin] || v >= edges[bin+1] {
				bin = sort.Search(n-1, func(i int) bool { return edges[i+1] > v })
			}
		}
		bins[i] = int64(bin)
	}
	return elements.Adopt(bins, x.Shape())
}

// Density divides a histogram by the size of each bin, and by its total.
func Density(counts Value, edges ...Value) Value {
	c := direct.In(promote.NumPy(counts.DType(), core.Float64))
	y := counts
	for axis, e := range edges {
		y = c.Div(y, fn.Along(diff(e, 0), axis, len(edges)))
	}
	return c.Div(y, Sum(counts, Fold{}))
}

// JointHistogram is NumPy's histogramdd, in float64, of one vector of coordinates for each of bins.
func JointHistogram(coordinates []Value, bins []Bins, weights Value) (counts Value, edges []Value, err error) {
	cell, shape := core.Scalar(0), make([]int, len(bins))
	for i, x := range coordinates {
		x = direct.As(x, commonDType(coordinates...))
		if err := cmp.Or(checkVector("a coordinate", x), CheckWeights(x, weights)); err != nil {
			return counts, nil, err
		}
		if x.Len() != coordinates[0].Len() || weights.DType().IsComplex() || bins[i].Given.IsAbsent() {
			return counts, nil, core.Errorf(core.ErrArgument,
				"%v and %v: coordinates must be equally many, weights real, and bins numbers or edges", coordinates[0], x)
		}
		dtype := core.Float64
		if bins[i].Range == nil && x.Len() > 0 {
			dtype = promote.NumPyQuotient(x.DType())
		}
		if edges = append(edges, bins[i].edges(x, dtype)); edges[i].Err() != nil {
			return counts, nil, edges[i].Err()
		}
		shape[i] = edges[i].Len() // One more than the bins, for what lies outside.
		cell = ints.Add(ints.Mul(cell, shape[i]), binOf(x, edges[i]))
	}
	if _, err := core.ByteSize(core.Float64, shape); err != nil {
		return counts, nil, err
	}
	counts = core.Reshape(tally(cell, core.Shape(shape).Len(), weights), shape)
	for axis := range shape {
		counts = span(counts, axis, 0, -1)
	}
	counts = core.Cast(counts, core.Float64)
	return counts, edges, counts.Err()
}

// Columns returns each column of a matrix as a vector. A vector is one column.
func Columns(x Value) ([]Value, error) {
	switch {
	case x.Err() != nil:
		return nil, x.Err()
	case x.Rank() < 2:
		return []Value{ravel(x)}, nil
	case x.Rank() > 2 || x.Size(1) == 0 || x.Size(1) > core.MaxRank:
		return nil, core.Errorf(core.ErrShape, "the sample is %v, and must have a row for each point, of 1 to %d coordinates", x, core.MaxRank)
	}
	columns := make([]Value, x.Size(1))
	for i := range columns {
		columns[i] = ravel(run(x, 1, i, 1))
	}
	return columns, nil
}
