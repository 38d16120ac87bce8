package nn

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/random"
)

// ReLU is max(x, 0), with a gradient of 0 at 0. Integers stay integers.
func ReLU(x np.Array) np.Array {
	if x.DType().IsInteger() {
		return wrap(fn.Apply(fn.ReLU{}, face.Value(x)))
	}
	return onFloats(fn.ReLU{}, nil, x)
}

// LeakyReLU is x where x is positive, and slope * x elsewhere.
func LeakyReLU(x np.Array, slope float64) np.Array {
	return onFloats(fn.LeakyReLU{Slope: slope}, nil, x)
}

// PReLU is [LeakyReLU] with slopes that can be learned. A vector of them runs along the channels, axis 1,
// and any other array broadcasts to x.
func PReLU(x, slopes np.Array) np.Array { return onFloats(fn.PReLU{}, nil, x, slopes) }

// ELU is x where x is positive, and alpha * (exp(x) - 1) elsewhere.
func ELU(x np.Array, alpha float64) np.Array { return onFloats(fn.ELU{Alpha: alpha}, nil, x) }

// SELU is the self-normalising [ELU].
func SELU(x np.Array) np.Array { return onFloats(fn.SELU{}, nil, x) }

// GELU is x times the standard normal distribution function of x: the exact form, by [Erf].
func GELU(x np.Array) np.Array { return onFloats(fn.GELU{}, nil, x) }

// SiLU, or swish, is x * Sigmoid(x).
func SiLU(x np.Array) np.Array { return onFloats(fn.SiLU{}, nil, x) }

// Sigmoid is 1 / (1 + exp(-x)).
func Sigmoid(x np.Array) np.Array { return elementwise(op.Sigmoid, x) }

// HardSigmoid is slope * x + offset, clipped to [0, 1].
func HardSigmoid(x np.Array, slope, offset float64) np.Array {
	return onFloats(fn.HardSigmoid{Alpha: slope, Beta: offset}, nil, x)
}

// Softplus is log(1 + exp(x)), without overflow.
func Softplus(x np.Array) np.Array { return elementwise(op.Softplus, x) }

// Softsign is x / (1 + |x|).
func Softsign(x np.Array) np.Array { return onFloats(fn.Softsign{}, nil, x) }

// Erf is the error function.
func Erf(x np.Array) np.Array { return elementwise(op.Erf, x) }

func elementwise(code op.Code, x np.Array) np.Array {
	return onFloats(fn.Elementwise{Code: code, DType: promote.NumPyQuotient(x.DType())}, nil, x)
}

// Softmax is exp(x) over its sum along [np.Axis], the last by default, without overflow.
func Softmax(x np.Array, options ...np.Option) np.Array { return softmax(x, false, options) }

// LogSoftmax is the logarithm of [Softmax], without underflow.
func LogSoftmax(x np.Array, options ...np.Option) np.Array { return softmax(x, true, options) }

func softmax(x np.Array, log bool, options []np.Option) np.Array {
	axis, err := keyword.GetInt(options, "axis", -1)
	return onFloats(fn.Softmax{Axis: axis, Log: log}, cmp.Or(keyword.Check(options, "axis"), err), x)
}

// Key decides a random choice: a generator to draw from, a Go integer, or an array of one integer. Equal
// integers choose alike and different ones independently, so a counter will do. Under [np.Compile] a
// key that changes is an argument, and so an array.
type Key interface {
	*random.Generator | np.Array | int | int64 | uint64
}

// keyFor returns the one uint64 that decides a choice about x.
func keyFor(x core.Value, key any) core.Value {
	seed := promote.Number(key).Value()
	switch key := key.(type) {
	case np.Array:
		seed = face.Value(key)
	case *random.Generator:
		if x.IsSymbolic() {
			return core.Failf(core.ErrArgument, "the generator would be drawn from only once, for np.Compile; pass a key as an argument")
		}
		seed = face.Value(key.Integers(0, int64(math.MaxInt64), nil))
	}
	if seed.Err() == nil && (!seed.DType().IsInteger() || seed.Len() != 1) {
		return core.Failf(core.ErrArgument, "the key %v must be one integer", seed)
	}
	return fn.Direct.As(seed, core.Uint64)
}

// Dropout zeroes a share rate of x's elements, and scales the rest by 1/(1-rate). Along [np.Axis], one
// choice is shared. It always drops: at inference, leave the call out.
func Dropout[K Key](x np.Array, rate float64, key K, options ...np.Option) np.Array {
	data := asFloats(x, keyword.Check(options, "axis"))
	return wrap(fn.Apply(layer.Dropout{Rate: rate, Shared: keyword.GetInts(options, "axis")}, data, keyFor(data, key)))
}
