package fft

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// Along makes t along several axes, with lengths in which -1 is the input's size. Nil lengths are the
// defaults, and nil axes are the last ones: all, or as many as there are lengths. Only the last axis is real.
func Along(t Transform, x Value, lengths, axes []int) Value {
	if err := x.Err(); err != nil {
		return core.Fail(err)
	}
	if axes == nil {
		if axes = fn.Span(0, x.Rank()); lengths != nil {
			axes = fn.Span(-len(lengths), 0)
		}
	}
	if lengths != nil && len(lengths) != len(axes) {
		return core.Failf(core.ErrArgument, "s is %v and axes is %v: they must be equally long", lengths, axes)
	}
	if len(axes) == 0 && t.Kind != Complex {
		return core.Failf(core.ErrIndex, "%v: a real transform needs an axis", x)
	}
	steps := make([]Transform, len(axes))
	for i, axis := range axes {
		if _, err := fn.Axis(x, axis); err != nil {
			return core.Fail(err)
		}
		steps[i] = Transform{Inverse: t.Inverse, N: x.Size(axis), Axis: axis, Norm: t.Norm}
		if lengths != nil && lengths[i] != -1 {
			steps[i].N = max(lengths[i], -1)
		}
	}
	if last := len(steps) - 1; last >= 0 {
		if steps[last].Kind = t.Kind; t.Kind == ToReal && lengths == nil {
			steps[last].N = 2 * (steps[last].N - 1)
		}
	}
	if t.Kind != ToReal {
		slices.Reverse(steps)
	}
	y := fn.Alias(x)
	for _, step := range steps {
		y = fn.Consumed(y, fn.Apply(step, y))
	}
	return y
}

// Shift rolls axes, or all of them if axes is nil, by half their sizes: forwards if direction is 1, and back if it is -1.
func Shift(x Value, axes []int, direction int) Value {
	if axes == nil {
		axes = fn.Span(0, x.Rank())
	}
	if len(axes) == 0 {
		return core.Copy(x)
	}
	for _, axis := range axes {
		x = fn.Apply(fn.Roll{Axis: axis, Shift: direction * (x.Size(axis) / 2)}, x)
	}
	return x
}

// Frequencies returns those of the terms of a transform of n samples that are spacing apart.
func Frequencies(n int, spacing float64, kind Kind) Value {
	if n < 1 || spacing == 0 {
		return core.Failf(core.ErrArgument, "n is %d and d is %v: it takes at least one sample, and a spacing other than 0", n, spacing)
	}
	ints, cycles := fn.Direct.In(core.Int64), core.Iota(n/2+1)
	if kind == Complex {
		cycles = core.Iota(n)
		cycles = ints.Where(ints.Less((n-1)/2, cycles), ints.Sub(cycles, n), cycles)
	}
	return fn.Direct.In(core.Float64).Mul(cycles, 1/(float64(n)*spacing))
}
