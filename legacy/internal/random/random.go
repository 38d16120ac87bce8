// Package random defines MXNet's samplers and densities. A sampler's numbers follow from its call's key.
package random

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/sample"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Short names for what every definition uses.
type (
	value     = operator.Value
	call      = operator.Call
	inference = operator.Inference
)

var onAnyDevice = []string{"ctx"}

func inputs(names ...string) []operator.Input {
	list := make([]operator.Input, len(names))
	for i, name := range names {
		list[i] = operator.Data.Named(name)
	}
	return list
}

// A variate draws an array from a family of distributions, given the parameters in MXNet's terms.
type variate func(c *call, shape []fn.Size, dtype core.DType, parameters []value) value

// as returns the variate whose parameters are NumPy's own.
func as(law sample.Law) variate {
	return func(c *call, shape []fn.Size, dtype core.DType, parameters []value) value {
		return c.Apply(sample.Draw{Law: law, Shape: shape, DType: dtype}, append([]value{c.Key()}, parameters...)...)
	}
}

// expectFloat gives the first output a float dtype, which is float32 unless it is named.
func expectFloat(s *inference, dtype core.DType) {
	if dtype = cmp.Or(dtype, core.Float32); !dtype.IsFloat() {
		s.Fail(core.ErrDType, "it draws floats, not %v; draw float32 and use legacy.Cast", dtype)
	}
	s.ExpectDType(s.Out[0], dtype)
}
