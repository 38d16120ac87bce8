// Package nn defines MXNet's neural network operators.
package nn

import (
	"slices"

	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Short names for what every definition uses.
type (
	value     = operator.Value
	call      = operator.Call
	inference = operator.Inference
)

const unknown = operator.Unknown

var (
	data     = operator.Data.Named("data")
	weighted = []operator.Input{data, operator.Parameter.Named("weight"), operator.Parameter.Named("bias")}
)

// withOptional returns the arity of an operator whose last input may be missing.
func withOptional(required int, present bool) int {
	if present {
		return required + 1
	}
	return required
}

// along returns the vector v shaped to broadcast along one axis of an array of the given rank.
func along(c *call, v value, axis, rank int) value {
	if axis == rank-1 {
		return v
	}
	return c.Reshape(v, append(c.Shape(v), slices.Repeat(fn.Literals(1), rank-1-axis)...)...)
}

// positions counts along one of x's axes, in a shape that broadcasts with x.
func positions(c *call, x value, axis int) value {
	return along(c, c.Apply(fn.Iota{Count: c.Shape(x)[axis]}), axis, x.Rank())
}
