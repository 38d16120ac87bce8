package legacy_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
)

func TestReductionsInferPartialShapes(t *testing.T) {
	ctx := t.Context()
	x := legacy.Var(ctx, "x")
	mean, _ := legacy.Moments(x, legacy.MomentsAttrs{Axes: []int{0}})
	for i, c := range []struct {
		y            legacy.NDArray
		output, data []int
	}{
		{legacy.Sum(x), []int{1}, nil},
		{legacy.Max(x, legacy.ReduceAttrs{Axis: []int{-1}}), []int{0, 3}, nil},
		{legacy.Mean(x, legacy.ReduceAttrs{Axis: []int{1}, Exclude: true, KeepDims: true}), []int{1, 3, 1}, nil},
		{mean, []int{3, 4}, nil},
		{legacy.ArgMaxChannel(x), []int{0, 4}, nil},
		{legacy.TopK(x, legacy.TopKAttrs{K: 2}), []int{0, 3, 2}, nil},
		{legacy.SampleNormal(ctx, x, x, legacy.SampleAttrs{Shape: []int{5}}), []int{0, 3, 4, 5}, nil},
		{legacy.ElemwiseAdd(legacy.Norm(x, legacy.NormAttrs{Axis: []int{1}}), legacy.Zeros(ctx, []int{7, 4})), []int{7, 4}, []int{7, 3, 4}},
	} {
		graph, err := legacy.Group(c.y)
		must(t, err)
		shapes, err := graph.InferShapePartial(ctx, map[string][]int{"x": {0, 3, 4}})
		must(t, err)
		if got := shapes[graph.ListOutputs()[0]]; !slices.Equal(got, c.output) || c.data != nil && !slices.Equal(shapes["x"], c.data) {
			t.Errorf("case %d: got %v, want the output %v and the data %v", i, shapes, c.output, c.data)
		}
	}
}

func TestReductionFunctionsReachTheirOperators(t *testing.T) {
	ctx := t.Context()
	x := legacy.FromSlice(ctx, []float32{3, 0, 4, -1, 2, 2}, []int{2, 3})
	counts, edges := legacy.Histogram(x, 2, 0, 4)
	_, variance := legacy.Moments(x, legacy.MomentsAttrs{Axes: []int{0}})
	best, positions := legacy.TopKBoth(x, legacy.TopKAttrs{K: 2})
	masked, _ := legacy.TopKBoth(x, legacy.TopKAttrs{RetTyp: "mask"})
	for _, y := range []legacy.NDArray{masked, legacy.TopK(x, legacy.TopKAttrs{RetTyp: "both"})} {
		if !errors.Is(y.Err(), core.ErrArgument) {
			t.Errorf("a RetTyp with another number of results gives %v", y)
		}
	}
	for i, c := range []struct {
		y    legacy.NDArray
		want []float64
	}{
		{counts, []float64{1, 4}},
		{legacy.HistogramWithEdges(x, edges), []float64{1, 4}},
		{variance, []float64{4, 1, 1}},
		{legacy.Sort(x, legacy.SortAttrs{Axis: new(legacy.None)}), []float64{-1, 0, 2, 2, 3, 4}},
		{best, []float64{4, 3, 2, 2}},
		{positions, []float64{2, 0, 1, 2}},
		{legacy.Norm(x, legacy.NormAttrs{Axis: []int{1}}), []float64{5, 3}},
		{legacy.ArgMin(x, legacy.ArgReduceAttrs{Axis: new(0)}), []float64{1, 0, 1}},
		{legacy.ArgSort(x, legacy.ArgSortAttrs{IsAscend: new(false)}), []float64{2, 0, 1, 1, 2, 0}},
		{legacy.GetNNZ(x), []float64{5}},
	} {
		if got := drawnValues(t, c.y); !slices.Equal(got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
}
