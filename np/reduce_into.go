package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// SumInto is [Sum] with out=dst. Like every reduction into an array, it needs dst to have exactly the
// result's shape, and converts to dst's dtype as [AsType] does. It adds in a dtype that holds dst's too.
func SumInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, Sum(a, widened(dst, a, options)...))
}

// ProdInto is [Prod] with out=dst, like [SumInto].
func ProdInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, Prod(a, widened(dst, a, options)...))
}

// MaxInto is [Max] with out=dst.
func MaxInto(dst, a Array, options ...Option) error { return storeFresh(dst, Max(a, options...)) }

// MinInto is [Min] with out=dst.
func MinInto(dst, a Array, options ...Option) error { return storeFresh(dst, Min(a, options...)) }

// ArgMaxInto is [ArgMax] with out=dst.
func ArgMaxInto(dst, a Array, options ...Option) error { return storeFresh(dst, ArgMax(a, options...)) }

// ArgMinInto is [ArgMin] with out=dst.
func ArgMinInto(dst, a Array, options ...Option) error { return storeFresh(dst, ArgMin(a, options...)) }

// AllInto is [All] with out=dst.
func AllInto(dst, a Array, options ...Option) error { return storeFresh(dst, All(a, options...)) }

// AnyInto is [Any] with out=dst.
func AnyInto(dst, a Array, options ...Option) error { return storeFresh(dst, Any(a, options...)) }

// MeanInto is [Mean] with out=dst.
func MeanInto(dst, a Array, options ...Option) error { return storeFresh(dst, Mean(a, options...)) }

// VarInto is [Var] with out=dst.
func VarInto(dst, a Array, options ...Option) error { return storeFresh(dst, Var(a, options...)) }

// StdInto is [Std] with out=dst.
func StdInto(dst, a Array, options ...Option) error { return storeFresh(dst, Std(a, options...)) }

// CumSumInto is [CumSum] with out=dst, like [SumInto].
func CumSumInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, CumSum(a, widened(dst, a, options)...))
}

// CumProdInto is [CumProd] with out=dst, like [SumInto].
func CumProdInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, CumProd(a, widened(dst, a, options)...))
}

// CumulativeSumInto is [CumulativeSum] with out=dst, like [SumInto].
func CumulativeSumInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, CumulativeSum(a, widened(dst, a, options)...))
}

// CumulativeProdInto is [CumulativeProd] with out=dst, like [SumInto].
func CumulativeProdInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, CumulativeProd(a, widened(dst, a, options)...))
}

// NaNSumInto is [NaNSum] with out=dst, like [SumInto].
func NaNSumInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNSum(a, widened(dst, a, options)...))
}

// NaNProdInto is [NaNProd] with out=dst, like [SumInto].
func NaNProdInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNProd(a, widened(dst, a, options)...))
}

// NaNCumSumInto is [NaNCumSum] with out=dst, like [SumInto].
func NaNCumSumInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNCumSum(a, widened(dst, a, options)...))
}

// NaNCumProdInto is [NaNCumProd] with out=dst, like [SumInto].
func NaNCumProdInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNCumProd(a, widened(dst, a, options)...))
}

// PTPInto is [PTP] with out=dst.
func PTPInto(dst, a Array, options ...Option) error { return storeFresh(dst, PTP(a, options...)) }

// MedianInto is [Median] with out=dst.
func MedianInto(dst, a Array, options ...Option) error { return storeFresh(dst, Median(a, options...)) }

// NaNMaxInto is [NaNMax] with out=dst.
func NaNMaxInto(dst, a Array, options ...Option) error { return storeFresh(dst, NaNMax(a, options...)) }

// NaNMinInto is [NaNMin] with out=dst.
func NaNMinInto(dst, a Array, options ...Option) error { return storeFresh(dst, NaNMin(a, options...)) }

// NaNArgMaxInto is [NaNArgMax] with out=dst.
func NaNArgMaxInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNArgMax(a, options...))
}

// NaNArgMinInto is [NaNArgMin] with out=dst.
func NaNArgMinInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNArgMin(a, options...))
}

// NaNMeanInto is [NaNMean] with out=dst.
func NaNMeanInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNMean(a, options...))
}

// NaNVarInto is [NaNVar] with out=dst.
func NaNVarInto(dst, a Array, options ...Option) error { return storeFresh(dst, NaNVar(a, options...)) }

// NaNStdInto is [NaNStd] with out=dst.
func NaNStdInto(dst, a Array, options ...Option) error { return storeFresh(dst, NaNStd(a, options...)) }

// NaNMedianInto is [NaNMedian] with out=dst.
func NaNMedianInto(dst, a Array, options ...Option) error {
	return storeFresh(dst, NaNMedian(a, options...))
}

// QuantileInto is [Quantile] with out=dst.
func QuantileInto[T Operand](dst, a Array, q T, options ...Option) error {
	return storeFresh(dst, Quantile(a, q, options...))
}

// PercentileInto is [Percentile] with out=dst.
func PercentileInto[T Operand](dst, a Array, q T, options ...Option) error {
	return storeFresh(dst, Percentile(a, q, options...))
}

// NaNQuantileInto is [NaNQuantile] with out=dst.
func NaNQuantileInto[T Operand](dst, a Array, q T, options ...Option) error {
	return storeFresh(dst, NaNQuantile(a, q, options...))
}

// NaNPercentileInto is [NaNPercentile] with out=dst.
func NaNPercentileInto[T Operand](dst, a Array, q T, options ...Option) error {
	return storeFresh(dst, NaNPercentile(a, q, options...))
}

// widened makes the dtype that holds both dst's and a's the default.
func widened(dst, a Array, options []Option) []Option {
	if dst.Err() != nil || a.Err() != nil {
		return options
	}
	return append([]Option{As(promote.NumPy(dst.DType(), a.DType()))}, options...)
}

// storeFresh writes a result that nobody else holds to dst, and releases it.
func storeFresh(dst, result Array) error {
	if err := cmp.Or(result.Err(), dst.Err()); err != nil {
		return err
	}
	defer func() { _ = result.Release() }()
	if !slices.Equal(dst.Shape(), result.Shape()) {
		return core.Errorf(core.ErrShape, "the result is %v, and cannot be written to %v: their shapes must be equal", result.value(), dst.value())
	}
	return core.MapInto(dst.value(), op.Copy, dst.DType(), result.value())
}
