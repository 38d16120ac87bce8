package layer

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// Dropout takes data and a key, one uint64. It zeroes a share Rate of the elements, and scales the
// rest by 1/(1-Rate).
type Dropout struct {
	Rate   float64
	Shared []int // the axes along which one choice holds
}

func (f Dropout) Expand(in []value) value {
	x, key, c := in[0], in[1], wide(in[0])
	if !(f.Rate >= 0 && f.Rate <= 1) {
		return core.Failf(core.ErrArgument, "the rate is %v, and must lie between 0 and 1", f.Rate)
	}
	shape := x.Shape()
	for _, axis := range f.Shared {
		axis, err := fn.Axis(x, axis)
		if err != nil {
			return core.Fail(err)
		}
		shape[axis] = 1
	}
	dropped := direct.In(core.Float32).Less(core.Uniform(core.Beside(key, x), core.Float32, shape), f.Rate)
	return direct.As(c.Mul(x, c.Where(dropped, 0, 1/(1-f.Rate))), x.DType())
}
