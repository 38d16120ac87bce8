package stats

import (
	"cmp"
	"context"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Convolve is NumPy's convolve in the mode full, same or valid.
func Convolve(a, v Value, mode string) Value { return slide(atLeast1D(a), atLeast1D(v), mode, false) }

// Correlate is NumPy's correlate.
func Correlate(a, v Value, mode string) Value { return slide(a, v, mode, true) }

func slide(a, v Value, mode string, correlate bool) Value {
	if err := cmp.Or(checkVector("a", a), checkVector("v", v)); err != nil {
		return core.Fail(err)
	}
	short, long := min(a.Len(), v.Len()), max(a.Len(), v.Len())
	if short == 0 {
		return core.Failf(core.ErrShape, "%v and %v: neither may be empty", a, v)
	}
	if correlate {
		v = conjugate(reversed(v))
	}
	switch mode {
	case "full":
		return convolution(a, v, 0, long+short-1)
	case "valid":
		return convolution(a, v, short-1, long-short+1)
	case "same": // NumPy centres a correlation the other way when it swaps the operands.
		return convolution(a, v, (short-1+bit(correlate && a.Len() < v.Len()))/2, long)
	}
	return core.Failf(core.ErrArgument, "the mode is %q, and must be full, same or valid", mode)
}

// convolution returns count elements of the full convolution, from start on.
func convolution(a, v Value, start, count int) Value {
	dtype := commonDType(a, v)
	compute := byKind(dtype, dots[int64], dots[uint64], dots[float64], dots[complex128])
	y := onHost("convolve", dtype, []int{count}, func(in []Value) Value {
		long, short := in[0], in[1]
		if long.Len() < short.Len() {
			long, short = short, long
		}
		// The convolution primitive is faster, but would multiply its padding by any infinity, so it
		// gets only the places where the two overlap entirely.
		from, to := max(start, short.Len()-1), min(start+count, long.Len())
		if !dtype.IsFloat() || to-from < 256 {
			return direct.As(compute(long, short, start, count), dtype)
		}
		inner := overlapping(span(long, 0, from+1-short.Len(), to), reversed(short), fn.Wide(dtype))
		edge := func(start, count int) Value {
			low := max(start+1-short.Len(), 0)
			near := run(long, 0, low, min(start+count, long.Len())-low)
			return direct.As(compute(near, short, start-low, count), inner.DType())
		}
		return direct.As(fn.Consumed(inner, join(0, edge(start, from-start), inner, edge(to, start+count-to))), dtype)
	}, a, v)
	if !isInexact(dtype) {
		return y
	}
	return fn.Consumed(y, core.WithGradient(y, []Value{a, v}, func(g Value) []Value {
		return []Value{convolution(g, reversed(v), v.Len()-1-start, a.Len()), convolution(g, reversed(a), a.Len()-1-start, v.Len())}
	}))
}

// overlapping correlates two vectors at the places where the taps lie wholly on the signal.
func overlapping(signal, taps Value, dtype core.DType) Value {
	const (
		fewTaps    = 12       // up to which a sum of shifted signals beats a convolution
		longSignal = 16 << 10 // from which fusing that sum pays
	)
	n := signal.Len() - taps.Len() + 1
	if taps.Len() > fewTaps {
		row := func(v Value) Value { return direct.AtLeast(direct.As(v, dtype), 3) }
		y := core.Conv(row(signal), row(taps), core.ConvParams{Windows: []op.Window{{Size: taps.Len(), Stride: 1, Dilation: 1}}, Groups: 1})
		return fn.Consumed(y, core.Reshape(y, []int{n}))
	}
	weighted := func(x Value) Value {
		var steps fn.Builder
		c := steps.In(dtype)
		y := c.Mul(run(x, 0, 0, n), item(taps, 0))
		for i := 1; i < taps.Len(); i++ {
			y = c.Add(y, c.Mul(run(x, 0, i, n), item(taps, i)))
		}
		return steps.Finish(y)
	}
	if n < longSignal {
		return weighted(signal)
	}
	input := core.Input(signal.DType(), signal.Shape())
	program, err := core.Compile([]Value{input}, []Value{weighted(input)}, core.CompileParams{})
	if err != nil {
		return core.Fail(err)
	}
	return fn.First(program.Run(context.Background(), signal))
}

func dots[T ordered | complex128](signal, kernel Value, start, count int) Value {
	a, err := elements.As[T](signal)
	v, err2 := elements.As[T](reversed(kernel))
	if err = cmp.Or(err, err2); err != nil {
		return core.Fail(err)
	}
	y := make([]T, count)
	for k := range y {
		shift := start + k + 1 - len(v) // where v's first element lies on a
		if from, to := max(shift, 0), min(shift+len(v), len(a)); from < to {
			y[k] = dot(a[from:to], v[from-shift:])
		}
	}
	return elements.Adopt(y, []int{count})
}

func dot[T ordered | complex128](a, b []T) T {
	var s0, s1, s2, s3 T
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, x := range a {
		s0 += x * b[i]
	}
	return s0 + s1 + (s2 + s3)
}

// Interpolation is the piecewise linear function of NumPy's interp.
type Interpolation struct {
	Knots, Heights Value
	Left, Right    Value // optional heights beyond the knots
	Period         Value // optional; replaces both
}

// At evaluates the function, in float64 or complex128.
func (f Interpolation) At(x Value) Value {
	err := cmp.Or(checkReal("x", x), checkVector("xp", f.Knots), checkReal("xp", f.Knots), checkVector("fp", f.Heights),
		firstError(x, f.Left, f.Right, f.Period))
	switch n := f.Knots.Len(); {
	case err != nil:
		return core.Fail(err)
	case n != f.Heights.Len() || n == 0 && x.Len() > 0:
		return core.Failf(core.ErrShape, "xp is %v and fp is %v; they must be equally long, and not empty", f.Knots, f.Heights)
	case f.Left.Rank()+f.Right.Rank()+f.Period.Rank() > 0:
		return core.Failf(core.ErrShape, "left, right and period must each be one number")
	}
	dtype := promote.NumPy(f.Heights.DType(), core.Float64)
	if x.Len() == 0 {
		return core.Cast(x, dtype)
	}
	x, knots, heights := direct.As(x, core.Float64), direct.As(f.Knots, core.Float64), direct.As(f.Heights, dtype)
	if !f.Period.IsAbsent() {
		period := require(doubles.Of(op.Abs, f.Period), doubles.Of(op.NotEqual, f.Period, 0), "the period cannot be 0")
		x, knots = doubles.Of(op.Remainder, x, period), doubles.Of(op.Remainder, knots, period)
		order := core.ArgSort(knots, 0)
		knots, heights = pick(knots, order), pick(heights, order)
		knots = join(0, doubles.Sub(span(knots, 0, -1, 0), period), knots, doubles.Add(span(knots, 0, 0, 1), period))
		heights = join(0, span(heights, 0, -1, 0), heights, span(heights, 0, 0, 1))
	}
	if err := core.FirstError(x, knots, heights); err != nil {
		return core.Fail(err)
	}
	left, right := cmp.Or(f.Left, item(heights, 0)), cmp.Or(f.Right, item(heights, heights.Len()-1))
	return onParts(func(p ...Value) Value { return interpolate(x, knots, p[0], p[1], p[2]) }, heights, direct.As(left, dtype), direct.As(right, dtype))
}

func interpolate(x, knots, heights, left, right Value) Value {
	c, n := doubles, knots.Len()
	// A flat piece after the last knot serves for that knot itself.
	slopes := join(0, c.Div(diff(heights, 0), diff(knots, 0)), core.Full([]int{1}, 0, core.Float64))
	piece := ints.Of(op.Maximum, ints.Sub(search(knots, x, true), 1), 0)
	slope, start, low := pick(slopes, piece), pick(knots, piece), pick(heights, piece)
	y := c.Add(c.Mul(slope, c.Sub(x, start)), low)
	if y.IsSymbolic() || !holds(c.Equal(y, y)) { // An infinite height gives NaN from one end, but perhaps not from the other.
		next := ints.Of(op.Minimum, ints.Add(piece, 1), n-1)
		high := pick(heights, next)
		other := c.Add(c.Mul(slope, c.Sub(x, pick(knots, next))), high)
		level := logic.Of(op.Or, c.Equal(x, start), logic.Of(op.And, c.Equal(low, high), c.Equal(x, x)))
		y = c.Where(isNaN(y), c.Where(level, low, other), y)
	}
	return c.Where(c.Less(x, item(knots, 0)), left, c.Where(c.Less(item(knots, n-1), x), right, y))
}

// Window has no inputs. It is NumPy's bartlett, blackman, hamming, hanning or kaiser, in float64.
type Window struct {
	Name   string
	Length int
	Beta   float64 // of kaiser
}

func (f Window) Expand([]Value) Value {
	if f.Length <= 1 {
		return core.Copy(core.Full([]int{max(f.Length, 0)}, 1, core.Float64))
	}
	c, last := doubles, f.Length-1
	offset := c.Sub(c.Mul(core.Iota(f.Length), 2), last) // from -last to last
	wave := func(amplitude, turns float64) Value {
		return c.Mul(amplitude, c.Of(op.Cos, c.Div(c.Mul(turns*math.Pi, offset), last)))
	}
	switch f.Name {
	case "bartlett":
		return c.Sub(1, c.Div(c.Of(op.Abs, offset), last))
	case "blackman":
		return c.Add(c.Add(0.42, wave(0.5, 1)), wave(0.08, 2))
	case "hamming":
		return c.Add(0.54, wave(0.46, 1))
	case "hanning":
		return c.Add(0.5, wave(0.5, 1))
	}
	return c.Div(c.Of(op.I0, c.Mul(f.Beta, c.Of(op.Sqrt, c.Sub(1, c.Of(op.Square, c.Div(offset, last)))))), c.Of(op.I0, f.Beta))
}
