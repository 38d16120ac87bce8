package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
)

// Sum is sum. It keeps data's dtype, and has shape (1,) if no axis is left, with np_shape on or off.
func Sum(data NDArray, attrs ...ReduceAttrs) NDArray { return useWith("sum", attrs).of(data) }

// Mean is mean, like [Sum]. The mean of integers is truncated.
func Mean(data NDArray, attrs ...ReduceAttrs) NDArray { return useWith("mean", attrs).of(data) }

// Prod is prod, like [Sum].
func Prod(data NDArray, attrs ...ReduceAttrs) NDArray { return useWith("prod", attrs).of(data) }

// Max is max, like [Sum]. Every tie gets the whole gradient.
func Max(data NDArray, attrs ...ReduceAttrs) NDArray { return useWith("max", attrs).of(data) }

// Min is min, like [Max].
func Min(data NDArray, attrs ...ReduceAttrs) NDArray { return useWith("min", attrs).of(data) }

// NaNSum is nansum: [Sum] with NaN as 0.
func NaNSum(data NDArray, attrs ...ReduceAttrs) NDArray { return useWith("nansum", attrs).of(data) }

// NaNProd is nanprod: [Prod] with NaN as 1.
func NaNProd(data NDArray, attrs ...ReduceAttrs) NDArray { return useWith("nanprod", attrs).of(data) }

// Norm is norm: the L1 or L2 norm of the elements, never of a matrix. Its shape is that of [Sum], and it
// has data's dtype by default.
func Norm(data NDArray, attrs ...NormAttrs) NDArray { return useWith("norm", attrs).of(data) }

// Moments is moments: [Mean], and the biased variance around it.
func Moments(data NDArray, attrs ...MomentsAttrs) (mean, variance NDArray) {
	both := useWith("moments", attrs).outputs(context.Background(), 2, data)
	return both[0], both[1]
}

// ArgMax is argmax: the position of the first NaN, or else of the first largest element. It has data's
// dtype, which may round it. Without an axis it counts in row-major order, and has shape (1,).
func ArgMax(data NDArray, attrs ...ArgReduceAttrs) NDArray { return useWith("argmax", attrs).of(data) }

// ArgMin is argmin, like [ArgMax].
func ArgMin(data NDArray, attrs ...ArgReduceAttrs) NDArray { return useWith("argmin", attrs).of(data) }

// ArgMaxChannel is argmax_channel: [ArgMax] along axis 1.
func ArgMaxChannel(data NDArray) NDArray { return use("argmax_channel").of(data) }

// GetNNZ is contrib.getnnz, as int64. Arrays are dense here, so it counts the elements that are not zero.
func GetNNZ(data NDArray, attrs ...GetNNZAttrs) NDArray {
	return useWith("_contrib_getnnz", attrs).of(data)
}

// Sort is sort. NaN comes last in either direction. MXNet's axis=None is Axis: new(None).
func Sort(data NDArray, attrs ...SortAttrs) NDArray { return useWith("sort", attrs).of(data) }

// ArgSort is argsort: the positions that [Sort] takes its elements from, as float32 by default. Equal
// elements keep their order.
func ArgSort(data NDArray, attrs ...ArgSortAttrs) NDArray { return useWith("argsort", attrs).of(data) }

// TopK is topk: by default the float32 position of the largest element along the last axis. RetTyp
// "value" gives the elements instead, and "mask" marks them with ones; for "both", see [TopKBoth].
// Of equal elements the first comes first. A negative K takes the whole axis.
func TopK(data NDArray, attrs ...TopKAttrs) NDArray {
	v := useWith("topk", attrs)
	if v.attrs["ret_typ"] == "both" {
		v.err = core.Errorf(core.ErrArgument, `RetTyp "both" has two results; use legacy.TopKBoth`)
	}
	return v.of(data)
}

// TopKBoth is topk with ret_typ "both": the elements that [TopK] chooses, and their positions.
func TopKBoth(data NDArray, attrs ...TopKAttrs) (values, indices NDArray) {
	v := useWith("topk", attrs, "ret_typ", "both")
	if kind := v.attrs["ret_typ"]; kind != "both" {
		v.err = core.Errorf(core.ErrArgument, "RetTyp %.80q does not have two results; use legacy.TopK", kind)
	}
	both := v.outputs(context.Background(), 2, data)
	return both[0], both[1]
}

// Histogram is histogram with a number of equal bins from low to high: their int64 counts, and their
// edges in data's dtype. Only the last bin includes its upper edge.
func Histogram(data NDArray, bins int, low, high float64) (counts, edges NDArray) {
	both := use("_histogram", "bin_cnt", bins, "range", []float64{low, high}).outputs(context.Background(), 2, data)
	return both[0], both[1]
}

// HistogramWithEdges is histogram with an array for bins: the int64 counts between edges that rise.
func HistogramWithEdges(data, edges NDArray) NDArray { return use("_histogram").of(data, edges) }
