// Package numpy defines the operators that graphs exported from mx.np hold, under its own dtype rules.
package numpy

import "github.com/mxnp/mxnp/legacy/internal/operator"

// Short names for what every definition uses.
type (
	value     = operator.Value
	call      = operator.Call
	inference = operator.Inference
	none      = operator.None
)
