// Package arrange holds NumPy's ways to create, join, split and edit arrays that are compositions of
// the functions of package fn. Those that take a Builder also serve legacy's operators.
package arrange

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/index"
)

// Value is a core value.
type Value = core.Value

// handleBytes is roughly what a view costs, whatever it holds.
const handleBytes = 1024

// CheckCount refuses a list of n views that would itself be over the byte limit.
func CheckCount(n int) error {
	if n > core.SetByteLimit(-1)/handleBytes && n > 1<<16 {
		return core.Errorf(core.ErrLimit, "a list of %d arrays is over the limit; core.SetByteLimit raises it", n)
	}
	return nil
}

// SplitEvenly cuts an axis into n views of one size.
func SplitEvenly(b *fn.Builder, x Value, axis, n int) ([]Value, error) {
	if _, err := fn.Axis(x, axis); err == nil && n > 0 && x.Size(axis)%n != 0 {
		return nil, core.Errorf(core.ErrShape, "%v: axis %d does not split into %d equal parts", x, axis, n)
	}
	return SplitInto(b, x, axis, n)
}

// SplitInto cuts an axis into n views, of which the first ones are longer by one if need be.
func SplitInto(b *fn.Builder, x Value, axis, n int) ([]Value, error) {
	axis, err := fn.Axis(x, axis)
	if err != nil {
		return nil, err
	}
	if n <= 0 {
		return nil, core.Errorf(core.ErrArgument, "%v cannot be split into %d parts", x, n)
	}
	if err := CheckCount(n); err != nil {
		return nil, err
	}
	size := b.Shape(x)[axis]
	each, longer := size.Over(fn.Literal(n)), size.N%n
	parts, start := make([]Value, n), fn.Literal(0)
	for i := range parts {
		stop := fn.Literal(i + 1).Times(each)
		if longer > 0 {
			stop = stop.Plus(fn.Literal(min(i+1, longer)))
		}
		parts[i], start = b.Cut(x, axis, start, stop), stop
	}
	return parts, nil
}

// SplitAt returns the views [:i], [i:j], ..., [k:] of an axis, for the indices i, j, ..., k.
func SplitAt(b *fn.Builder, x Value, axis int, indices []int) ([]Value, error) {
	axis, err := fn.Axis(x, axis)
	if err != nil {
		return nil, err
	}
	size, parts := b.Shape(x)[axis], make([]Value, len(indices)+1)
	for i := range parts {
		start, stop := index.Open, index.Open
		if i > 0 {
			start = indices[i-1]
		}
		if i < len(indices) {
			stop = indices[i]
		}
		parts[i] = b.Apply(index.Cut(axis, size, start, stop, 1), x)
	}
	return parts, nil
}
