package nn

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/np"
)

// WithCeilMode makes a pool round its number of windows up, so that the last may overhang the padding.
// It is kept even if it holds no input, and then gives 0, or as a maximum the lowest finite value.
func WithCeilMode(ceil bool) np.Option { return keyword.Value("ceil_mode", ceil) }

// WithCountPadding says whether padding counts towards the divisor of [AvgPool]. By default it does.
func WithCountPadding(counts bool) np.Option { return keyword.Value("count_padding", counts) }

// MaxPool takes the maximum of each window, whose size kernel gives for each spatial axis. It takes
// [WithStride], which is the kernel's size by default, [WithPadding], [WithEndPadding], [WithDilation]
// and [WithCeilMode]. Padding is never the maximum, and the first of ties gets the gradient.
func MaxPool(x np.Array, kernel []int, options ...np.Option) np.Array {
	return pool(op.PoolMax, x, kernel, options)
}

// AvgPool takes the mean of each window, with the options of [MaxPool] and [WithCountPadding].
func AvgPool(x np.Array, kernel []int, options ...np.Option) np.Array {
	if keyword.Get(options, "count_padding", true) {
		return pool(op.PoolMeanPadded, x, kernel, options, "count_padding")
	}
	return pool(op.PoolMean, x, kernel, options, "count_padding")
}

// SumPool takes the sum of each window, with the options of [MaxPool].
func SumPool(x np.Array, kernel []int, options ...np.Option) np.Array {
	return pool(op.PoolSum, x, kernel, options)
}

func pool(kind op.Pooling, x np.Array, kernel []int, options []np.Option, others ...string) np.Array {
	windows, err := windowsOf(kernel, kernel, options, append(others, "ceil_mode")...)
	return onFloats(fn.Pool{Op: kind, PoolParams: core.PoolParams{Windows: windows, Ceil: keyword.Get(options, "ceil_mode", false)}}, err, x)
}

// GlobalMaxPool takes the maximum of each whole map, and leaves the spatial axes with size 1.
func GlobalMaxPool(x np.Array) np.Array { return onFloats(fn.GlobalPool{Op: op.PoolMax}, nil, x) }

// GlobalAvgPool is [GlobalMaxPool] for the mean.
func GlobalAvgPool(x np.Array) np.Array { return onFloats(fn.GlobalPool{Op: op.PoolMean}, nil, x) }

// GlobalSumPool is [GlobalMaxPool] for the sum.
func GlobalSumPool(x np.Array) np.Array { return onFloats(fn.GlobalPool{Op: op.PoolSum}, nil, x) }

// AdaptiveAvgPool takes the means of windows that give the spatial axes a new size. Along an axis,
// window i runs from floor(i*in/out) up to ceil((i+1)*in/out).
func AdaptiveAvgPool(x np.Array, size []int) np.Array {
	return onFloats(layer.AdaptivePool{Size: size}, nil, x)
}

// AdaptiveMaxPool is [AdaptiveAvgPool] for the maximum.
func AdaptiveMaxPool(x np.Array, size []int) np.Array {
	return onFloats(layer.AdaptivePool{Size: size, Max: true}, nil, x)
}
