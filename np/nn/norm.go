package nn

import (
	"cmp"

	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

// WithEps is the small number that keeps a divisor from being zero.
func WithEps(eps float64) np.Option { return keyword.Value("eps", eps) }

func epsOption(options []np.Option) float64 { return keyword.Get(options, "eps", 1e-5) }

// BatchNorm is (x - mean) / sqrt(variance + eps) * scale + shift. The four vectors run along [np.Axis],
// 1 by default, and scale and shift are optional. For training, pass it the [BatchStats] of x.
//
// Like the other norms it takes [WithEps], 1e-5 by default, and [np.As] for the result's dtype, which
// keeps float16 data float16 beside float32 parameters.
func BatchNorm(x, scale, shift, mean, variance np.Array, options ...np.Option) np.Array {
	axis, err := keyword.GetInt(options, "axis", 1)
	err = cmp.Or(keyword.Check(options, "axis", "eps", "dtype"), err)
	return inDataType(fn.BatchNorm{Axis: axis, Eps: epsOption(options)}, options, err, x, scale, shift, mean, variance)
}

// BatchStats returns the mean and the biased variance of x for each position of [np.Axis], 1 by default.
// Those of 16-bit floats are float32.
func BatchStats(x np.Array, options ...np.Option) (mean, variance np.Array) {
	axis, err := keyword.GetInt(options, "axis", 1)
	data := asFloats(x, cmp.Or(keyword.Check(options, "axis"), err))
	if axis, err = fn.Axis(data, axis); err != nil {
		return fail(err), fail(err)
	}
	means, variances := fn.Direct.BatchMoments(data, axis, fn.Wide(data.DType()))
	return wrap(means), wrap(variances)
}

// LayerNorm gives x a mean of 0 and a variance of 1 over [np.Axis], the last by default, then applies
// an optional scale and shift, which have the sizes of those axes. It takes [WithEps] and [np.As].
func LayerNorm(x, scale, shift np.Array, options ...np.Option) np.Array {
	f := layer.LayerNorm{Axes: axesOption(x, options), Eps: epsOption(options)}
	return inDataType(f, options, keyword.Check(options, "axis", "eps", "dtype"), x, scale, shift)
}

func axesOption(x np.Array, options []np.Option) []int {
	if keyword.IsNone(options, "axis") {
		return fn.Span(0, x.NDim())
	}
	if axes := keyword.GetInts(options, "axis"); axes != nil {
		return axes
	}
	return []int{-1}
}

// InstanceNorm standardises each channel of each sample, then applies an optional scale and shift, with
// an element for each channel. It takes [WithEps] and [np.As].
func InstanceNorm(x, scale, shift np.Array, options ...np.Option) np.Array {
	return inDataType(layer.InstanceNorm{Eps: epsOption(options)}, options, keyword.Check(options, "eps", "dtype"), x, scale, shift)
}

// GroupNorm is [InstanceNorm] over groups of adjacent channels. Scale and shift have an element for
// each channel, or both have one for each group.
func GroupNorm(x, scale, shift np.Array, groups int, options ...np.Option) np.Array {
	f := layer.GroupNorm{Groups: groups, Eps: epsOption(options)}
	return inDataType(f, options, keyword.Check(options, "eps", "dtype"), x, scale, shift)
}

// LRN is local response normalisation: x / (bias + alpha * the mean square of size neighbouring
// channels)^beta. Channels beyond the edge count as 0, and an even size reaches further up than down.
func LRN(x np.Array, size int, alpha, beta, bias float64) np.Array {
	return onFloats(layer.LRN{Size: size, Alpha: alpha, Beta: beta, Bias: bias}, nil, x)
}

// L2Normalize is x / sqrt(sum of squares + eps) over [np.Axis], the last by default. [WithEps] is 1e-12
// by default.
func L2Normalize(x np.Array, options ...np.Option) np.Array {
	f := fn.L2Normalize{Axes: axesOption(x, options), Eps: keyword.Get(options, "eps", 1e-12)}
	return onFloats(f, keyword.Check(options, "axis", "eps"), x)
}
