package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
)

// Zeros is mx.nd.zeros, with [As] and [Symbolic]. With np_shape off, a size of 0 or an empty shape
// means unknown: an error for an array, and in a symbol a hole that inference fills.
func Zeros(ctx context.Context, shape []int, options ...Option) NDArray {
	return use("_zeros", "shape", literal(shape)).create(ctx, options)
}

// Ones is mx.nd.ones, like [Zeros].
func Ones(ctx context.Context, shape []int, options ...Option) NDArray {
	return use("_ones", "shape", literal(shape)).create(ctx, options)
}

// Full is mx.nd.full, like [Zeros].
func Full(ctx context.Context, shape []int, value float64, options ...Option) NDArray {
	return use("_full", "shape", literal(shape), "value", value).create(ctx, options)
}

// ZerosLike is zeros_like. It takes only data's shape and dtype.
func ZerosLike(data NDArray) NDArray { return use("zeros_like").of(data) }

// OnesLike is ones_like, like [ZerosLike].
func OnesLike(data NDArray) NDArray { return use("ones_like").of(data) }

// literal spells an unknown size as a symbol file does.
func literal(shape []int) []int {
	spelled := make([]int, len(shape))
	for i, size := range shape {
		if spelled[i] = size; size == core.Unknown {
			spelled[i] = -1
		}
	}
	return spelled
}

// Arange is mx.nd.arange, with [As] and [Symbolic]: from start up to stop, which must leave at least one
// element. For its keyword repeat, see [Repeat].
func Arange(ctx context.Context, start, stop, step float64, options ...Option) NDArray {
	return use("_arange", "start", start, "stop", stop, "step", step).create(ctx, options)
}

// ArangeLike is contrib.arange_like: a count with data's dtype and shape, or as long as its Axis. Data is never read.
func ArangeLike(data NDArray, attrs ...ArangeLikeAttrs) NDArray {
	return useWith("_contrib_arange_like", attrs).of(data)
}

// Linspace is mx.nd.linspace, with [As] and [Symbolic]: num evenly spaced numbers from start to stop,
// which is the last of them if endpoint is set.
func Linspace(ctx context.Context, start, stop float64, num int, endpoint bool, options ...Option) NDArray {
	return use("_linspace", "start", start, "stop", stop, "num", num, "endpoint", endpoint).create(ctx, options)
}

// Eye is mx.nd.eye, with [As] and [Symbolic]: n rows of m zeros, or of n if m is 0, with ones on diagonal k.
func Eye(ctx context.Context, n, m, k int, options ...Option) NDArray {
	return use("_eye", "N", n, "M", m, "k", k).create(ctx, options)
}
