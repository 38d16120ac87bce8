// Package stats holds the reductions, order statistics, searches, counts, sets and polynomials
// behind np and the operators of the same kinds, with NumPy's meaning and dtypes.
package stats

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Value is a core value. An optional one may be absent.
type Value = core.Value

var (
	direct  = fn.Direct
	logic   = direct.In(core.Bool)
	ints    = direct.In(core.Int64)
	doubles = direct.In(core.Float64)
)

// firstError returns the error of the required value, or of the first optional one that is given and has one.
func firstError(required Value, optional ...Value) error {
	return core.FirstError(append([]Value{required}, slices.DeleteFunc(slices.Clone(optional), Value.IsAbsent)...)...)
}

func like(x Value) fn.Calc { return direct.In(x.DType()) }

func isInexact(d core.DType) bool { return promote.KindOf(d) >= promote.Float }

func isNaN(x Value) Value { return like(x).Of(op.NotEqual, x, x) }

func not(mask Value) Value { return logic.Of(op.Not, mask) }

func ravel(x Value) Value { return direct.Ravel(x) }

func atLeast1D(x Value) Value { return direct.AtLeast(x, 1) }
