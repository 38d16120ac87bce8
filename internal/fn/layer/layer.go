// Package layer holds the larger functions of neural networks, which np/nn wraps and MXNet's
// operators lower to. Images are (batch, channels, spatial...), and sequences (steps, batch, ...).
// Functions of 16-bit floats compute in float32, and round once.
package layer

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

type value = core.Value

var (
	direct = fn.Direct
	ints   = direct.In(core.Int64)
)

// maxUnrolled bounds the turns of a loop that builds nodes, since sizes alone cost their caller nothing.
const maxUnrolled = 1 << 16

// wide returns the formula writer that keeps x's accuracy.
func wide(x value) fn.Calc { return direct.In(fn.Wide(x.DType())) }

// checkFloats refuses x unless it is floats with at least rank axes, which layout spells out.
func checkFloats(x value, rank int, layout string) error {
	switch {
	case !x.DType().IsFloat():
		return core.Errorf(core.ErrDType, "%v must be real floats; convert it first", x)
	case x.Rank() < rank:
		return core.Errorf(core.ErrShape, "%v must have the axes %s", x, layout)
	}
	return nil
}

const imageLayout = "(batch, channels, spatial...)"

// checkShape refuses an optional input that is present with another shape than data needs.
func checkShape(data value, name string, x value, shape ...int) error {
	if x.IsAbsent() || slices.Equal(x.Shape(), shape) {
		return nil
	}
	return core.Errorf(core.ErrShape, "%v takes %s of shape %v, not %v", data, name, core.Shape(shape), x)
}

// part returns the view of count adjacent positions of an axis.
func part(x value, axis, start, count int) value {
	return stepped(x, axis, core.Range{Start: start, Step: 1, Count: count})
}

func stepped(x value, axis int, r core.Range) value {
	if x.Err() != nil {
		return x
	}
	ranges := fn.WholeRanges(x)
	ranges[axis] = r
	return core.Slice(x, ranges)
}

// respan returns x with the sizes of the axes from start up to end replaced.
func respan(x value, start, end int, sizes ...int) value {
	if x.Err() != nil {
		return x
	}
	return core.Reshape(x, slices.Replace(x.Shape(), start, end, sizes...))
}

// clamp limits x to the range from low to high.
func clamp(c fn.Calc, x value, low, high any) value {
	return c.Of(op.Minimum, c.Of(op.Maximum, x, low), high)
}

func product(sizes ...int) int { return fn.Product(fn.Literals(sizes...)).N }
