package np

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// WithStop is stop=, which makes [Arange]'s first argument the start.
func WithStop[T Operand](stop T) Option { return keyword.Value("stop", operand(stop)) }

// WithStep is step=.
func WithStep[T Operand](step T) Option { return keyword.Value("step", operand(step)) }

// WithNum is num=: the number of samples.
func WithNum(num int) Option { return keyword.Ints("num", num) }

// WithEndpoint is endpoint=: whether the upper end is included.
func WithEndpoint(included bool) Option { return keyword.Value("endpoint", included) }

// WithBase is base=.
func WithBase[T Operand](base T) Option { return keyword.Value("base", operand(base)) }

// WithIndexing is indexing=: "xy" or "ij".
func WithIndexing(indexing string) Option { return keyword.Value("indexing", indexing) }

// WithSparse is sparse=: whether a grid's arrays keep size 1 on the axes along which they do not vary.
func WithSparse(sparse bool) Option { return keyword.Value("sparse", sparse) }

// Arange is numpy.arange, with [WithStop], [WithStep] and [As]. Arange(5) counts from 0 to 4, and
// Arange(2, WithStop(5)) from 2 to 4. It is int64 if all three numbers are integers, and otherwise float64.
func Arange[T Operand](startOrStop T, options ...Option) Array {
	start, stop := promote.Number(0), operand(startOrStop)
	if keyword.Has(options, "stop") {
		start, stop = stop, keyword.Get(options, "stop", stop)
	}
	step, dtype := keyword.Get(options, "step", promote.Number(1)), dtypeOption(options, 0)
	if r := keyword.Read(core.FirstError(start.Value(), stop.Value(), step.Value()), options, "stop", "step", "dtype"); r.Err != nil {
		return fail(r.Err)
	}
	x := arrange.Arange(start.Value(), stop.Value(), step.Value(), dtype)
	if x.Len() > 0 && !start.Fits(dtype) {
		return wrap(start.For(dtype))
	}
	return wrap(x)
}

// Linspace is numpy.linspace, with [WithNum], [WithEndpoint], [As] and [Axis]: 50 evenly spaced samples
// from start to stop, which broadcast together. Integers give float64, and an integer dtype rounds down.
func Linspace[A, B Operand](start A, stop B, options ...Option) Array {
	samples, _ := LinspaceAndStep(start, stop, options...)
	return samples
}

// LinspaceAndStep is [Linspace] with retstep=True. The step is NaN if there is no gap between samples.
func LinspaceAndStep[A, B Operand](start A, stop B, options ...Option) (samples, step Array) {
	s, err := readSpacing(options, operand(start), operand(stop))
	if err != nil {
		return fail(err), fail(err)
	}
	y, gap := s.Linear(s.start.For(s.dtype), s.stop.For(s.dtype), s.dtype)
	dtype := dtypeOption(options, s.dtype)
	if dtype.IsInteger() {
		y = core.Map(op.Floor, s.dtype, y)
	}
	if samples = s.finish(y, dtype); samples.Err() != nil {
		return samples, samples
	}
	return samples, wrap(gap)
}

// Logspace is numpy.logspace: [WithBase], which is 10 by default, to the power of [Linspace].
func Logspace[A, B Operand](start A, stop B, options ...Option) Array {
	s, err := readSpacing(options, operand(start), operand(stop), "base")
	if err != nil {
		return fail(err)
	}
	base := keyword.Get(options, "base", promote.Number(10.0))
	if rank := base.Array.Rank(); rank > 0 { // The ends then count as arrays, with as many axes.
		s.start, s.stop = promote.Operand{Array: fn.Direct.AtLeast(s.start.Value(), rank)}, promote.Operand{Array: s.stop.Value()}
		s.dtype = promote.NumPyWeak(promote.NumPy(s.start.Array.DType(), s.stop.Array.DType()), promote.Float)
	}
	exponents, _ := s.Linear(s.start.For(s.dtype), s.stop.For(s.dtype), s.dtype)
	dtype, err := promote.Result(base, promote.Operand{Array: exponents})
	if err != nil {
		return fail(err)
	}
	return s.finish(core.Map(op.Power, dtype, base.For(dtype), exponents), dtypeOption(options, dtype))
}

// Geomspace is numpy.geomspace, with the options of [Linspace]: samples in a constant ratio, with exact ends.
func Geomspace[A, B Operand](start A, stop B, options ...Option) Array {
	s, err := readSpacing(options, operand(start), operand(stop))
	if err != nil {
		return fail(err)
	}
	from, to := s.start.Value(), s.stop.Value()
	dtype := promote.NumPyWeak(promote.NumPy(promote.NumPy(from.DType(), to.DType()), dtypeOption(options, Float64)), promote.Float)
	return s.finish(s.Geometric(from, to, dtype), dtypeOption(options, dtype))
}

// A spacing is what the functions that sample between two ends have in common.
type spacing struct {
	arrange.Spacing
	start, stop promote.Operand
	dtype       DType // to compute in
	axis        int
}

func readSpacing(options []Option, start, stop promote.Operand, alsoAllowed ...string) (spacing, error) {
	dtype, err := promote.Result(start, stop, promote.Number(0.0))
	r := keyword.Read(err, options, append([]string{"num", "endpoint", "dtype", "axis"}, alsoAllowed...)...)
	s := spacing{start: start, stop: stop, dtype: dtype, axis: r.Int("axis", 0)}
	s.Num, s.Endpoint = r.Int("num", 50), keyword.Get(options, "endpoint", true)
	return s, r.Err
}

func (s spacing) finish(samples core.Value, dtype DType) Array {
	if s.axis != 0 {
		samples = fn.Direct.MoveAxes(samples, []int{0}, []int{s.axis})
	}
	return wrap(fn.Direct.As(samples, dtype))
}

// Meshgrid is numpy.meshgrid, with [WithIndexing] and [WithSparse]: for each of some vectors, its values
// over their whole grid. With WithCopy(false) they are views, which are read-only unless they are sparse.
func Meshgrid(vectors []Array, options ...Option) []Array {
	r := keyword.Read(core.FirstError(face.Values(vectors)...), options, "indexing", "sparse", "copy")
	swapped := r.Choice("indexing", "xy", "ij") == "xy" && len(vectors) > 1
	if r.Err != nil {
		return failAll(r.Err, max(len(vectors), 1))
	}
	grids := make([]Array, len(vectors))
	for i, v := range vectors {
		axis := i
		if swapped && i < 2 {
			axis = 1 - i
		}
		grids[i] = alongOnly(v, axis, len(vectors))
	}
	if !keyword.Get(options, "sparse", false) {
		grids = BroadcastArrays(grids...)
	}
	if keyword.Get(options, "copy", true) {
		for i, g := range grids {
			grids[i] = Copy(g)
		}
	}
	return grids
}

// alongOnly returns a's elements along one of rank axes.
func alongOnly(a Array, axis, rank int) Array {
	return wrap(fn.Direct.AtLeast(fn.Along(a.value(), axis, rank), rank))
}

// Indices is numpy.indices: for each axis, the position along it of each element of a shape, stacked
// along a new first axis. It is int64 unless [As] says otherwise.
func Indices(dimensions []int, options ...Option) Array {
	if err := keyword.Check(options, "dtype"); err != nil {
		return fail(err)
	}
	return wrap(arrange.DenseGrid(fn.Direct, fn.Literals(dimensions...), fn.Span(0, len(dimensions)), 0, dtypeOption(options, Int64)))
}

// SparseIndices is [Indices] with sparse=True: one array for each axis, of size 1 along the others.
func SparseIndices(dimensions []int, options ...Option) []Array {
	if err := keyword.Check(options, "dtype"); err != nil {
		return failAll(err, max(len(dimensions), 1))
	}
	lines := arrange.Grid(fn.Direct, fn.Literals(dimensions...))
	for axis, line := range lines {
		lines[axis] = fn.Direct.As(line, dtypeOption(options, Int64))
	}
	return wrapAll(lines)
}

// FromFunction is numpy.fromfunction: f of the coordinates of all of a shape's elements, one array for
// each axis. They are float64 unless [As] says otherwise.
func FromFunction(f func(coordinates ...Array) Array, shape []int, options ...Option) Array {
	grid := Indices(shape, append([]Option{As(Float64)}, options...)...)
	if grid.Err() != nil {
		return grid
	}
	if f == nil {
		return fail(errNilFunction())
	}
	return f(Unstack(grid)...)
}
