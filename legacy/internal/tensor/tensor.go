// Package tensor defines MXNet's tensor operators: shapes, arithmetic and reductions.
package tensor

import "github.com/mxnp/mxnp/legacy/internal/operator"

// Short names for what every definition uses.
type (
	value     = operator.Value
	call      = operator.Call
	inference = operator.Inference
	none      = operator.None
)

// like is the inputs of an operator that takes only a shape from its second.
var like = []operator.Input{operator.Data.Named("lhs"), operator.ShapeOnly.Named("rhs")}
