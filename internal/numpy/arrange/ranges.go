package arrange

import (
	"cmp"
	"math"
	"math/big"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/index"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Arange is NumPy's arange, of dtype unless that is zero. It reads its three numbers.
func Arange(start, stop, step Value, dtype core.DType) Value {
	common := core.Int64
	for _, x := range []Value{start, stop, step} {
		if x.Err() == nil && x.Rank() != 0 {
			return core.Failf(core.ErrShape, "%v cannot bound a range: that takes a number", x)
		}
		common = promote.NumPy(common, x.DType())
	}
	n, err := rangeLength(start, stop, step)
	if dtype = cmp.Or(dtype, common); err != nil {
		return core.Fail(err)
	}
	if common.IsComplex() && !dtype.IsComplex() {
		return core.Failf(core.ErrDType, "a range of complex numbers cannot be %v", dtype)
	}
	if dtype == core.Bool && n > 2 {
		return core.Failf(core.ErrDType, "a range of bools has at most 2 elements, not %d", n)
	}
	if _, err := core.ByteSize(dtype, []int{n}); err != nil {
		return core.Fail(err)
	}
	// As in NumPy, the step is the difference of the first two elements once they have the dtype.
	sum := fn.Direct.In(promote.NumPy(start.DType(), step.DType()))
	if dtype.IsInteger() && start.DType().IsInteger() && step.DType().IsInteger() {
		sum.DType = dtype
	}
	first, second := core.Cast(start, dtype), core.Cast(sum.Add(start, step), dtype)
	if dtype == core.Bool {
		return core.Copy(fn.Part(fn.Direct.Stack([]Value{first, second}, 0), 0, 0, n))
	}
	if n == 1 { // The step may be infinite.
		return fn.CopyAs(first, []int{1})
	}
	c, y := fn.Direct.In(fn.Wide(dtype)), core.Iota(n)
	if delta := c.Sub(second, first); c.DType != core.Int64 || !anyEqual(delta, 1) {
		y = then(y, op.Multiply, c.DType, delta)
	}
	if !anyEqual(first, 0) || !dtype.IsInteger() {
		y = then(y, op.Add, c.DType, first)
	}
	return fn.Direct.As(y, dtype)
}

// then gives up the temporary y for code of it and x, in its own memory if that can be written to.
func then(y Value, code op.Code, dtype core.DType, x Value) Value {
	if y.DType() == dtype && core.MapInto(y, code, dtype, y, x) == nil {
		return y
	}
	return fn.Consumed(y, core.Map(code, dtype, y, x))
}

// anyEqual reports whether x has data, and holds the number n.
func anyEqual(x Value, n int) bool {
	return core.NonZero(fn.Direct.In(x.DType()).Equal(x, n)).Len() > 0
}

func rangeLength(start, stop, step Value) (int, error) {
	var rough [3]complex128
	var exact [3]*big.Int
	for i, x := range []Value{start, stop, step} {
		read, err := core.ToSlice[complex128](core.Cast(x, core.Complex128))
		if err != nil {
			return 0, err
		}
		if rough[i] = read[0]; x.DType().IsInteger() {
			exact[i] = bigInteger(x)
		}
	}
	if rough[2] == 0 {
		return 0, core.Errorf(core.ErrArgument, "the step of a range cannot be zero")
	}
	span := rough[1] - rough[0]
	if exact[0] != nil && exact[1] != nil {
		difference, _ := new(big.Int).Sub(exact[1], exact[0]).Float64()
		span = complex(difference, 0)
	}
	steps := real(span) / real(rough[2])
	if start.DType().IsComplex() || stop.DType().IsComplex() || step.DType().IsComplex() {
		steps = min(real(span/rough[2]), imag(span/rough[2]))
	} else if steps == 0 && span != 0 && !math.Signbit(steps) { // The quotient underflowed.
		steps = 1
	}
	switch {
	case math.IsNaN(steps):
		return 0, core.Errorf(core.ErrArgument, "the length of the range is not a number")
	case math.Abs(steps) > math.MaxInt/2:
		return 0, core.Errorf(core.ErrLimit, "a range of %g steps is more than can be addressed", steps)
	}
	return max(int(math.Ceil(steps)), 0), nil
}

func bigInteger(x Value) *big.Int {
	read, err := core.ToSlice[int64](core.Cast(x, core.Int64))
	switch {
	case err != nil:
		return nil
	case x.DType().IsUnsigned():
		return new(big.Int).SetUint64(uint64(read[0]))
	}
	return big.NewInt(read[0])
}

// Spacing is the number of samples between two ends, and whether the second end is one of them.
type Spacing struct {
	Num      int
	Endpoint bool
}

func (s Spacing) gaps() int {
	if s.Endpoint {
		return s.Num - 1
	}
	return s.Num
}

// Linear returns evenly spaced samples along a new first axis, and their step, in the inexact dtype.
func (s Spacing) Linear(start, stop Value, dtype core.DType) (samples, step Value) {
	c := fn.Direct.In(dtype)
	delta := c.Sub(stop, start)
	if s.Num < 0 && delta.Err() == nil {
		delta = core.Failf(core.ErrArgument, "the number of samples is %d, and cannot be negative", s.Num)
	}
	if delta.Err() != nil {
		return delta, delta
	}
	counts := core.Iota(s.Num)
	counts = fn.Consumed(counts, fn.Along(counts, 0, delta.Rank()+1))
	if s.gaps() <= 0 {
		return c.Add(c.Mul(counts, delta), start), core.Scalar(math.NaN())
	}
	if step = c.Div(delta, s.gaps()); anyEqual(step, 0) { // It may have underflowed.
		samples = c.Mul(c.Div(counts, s.gaps()), delta)
	} else {
		samples = fn.Consumed(counts, c.Mul(counts, step))
	}
	if samples = then(samples, op.Add, dtype, start); s.Endpoint {
		samples = withRow(samples, s.Num-1, stop)
	}
	return samples, step
}

// withRow gives up samples for the same with one of them exact, like [then].
func withRow(samples Value, row int, exact Value) Value {
	if index.Set(samples, []index.Item{index.Integer(row)}, exact) == nil {
		return samples
	}
	only := fn.Slice{Start: fn.Literal(row), Stop: fn.Literal(row + 1), Step: 1}
	return fn.Consumed(samples, fn.Apply(fn.UpdateSlice{Slices: []fn.Slice{only}}, samples, fn.Direct.As(exact, samples.DType())))
}

// Geometric returns a geometric progression along a new first axis, in float64 or complex128.
func (s Spacing) Geometric(start, stop Value, dtype core.DType) Value {
	c := fn.Direct.In(dtype)
	if anyEqual(start, 0) || anyEqual(stop, 0) {
		return core.Failf(core.ErrArgument, "a geometric progression cannot start or stop at zero")
	}
	// Turning the start onto the positive real axis keeps negative ends real.
	turn := c.Of(op.Sign, start)
	start, stop = c.Div(start, turn), c.Div(stop, turn)
	exponents, _ := s.Linear(c.Of(op.Log10, start), c.Of(op.Log10, stop), dtype)
	samples := c.Of(op.Power, 10, exponents)
	if s.Num > 0 {
		samples = withRow(samples, 0, start)
	}
	if s.Num > 1 && s.Endpoint {
		samples = withRow(samples, s.Num-1, stop)
	}
	return c.Mul(samples, turn)
}
