package legacy_test

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

// A recordedIndexing is one line of what tests/fixtures/ndarray_indexing.py writes.
type recordedIndexing struct {
	Shape         []int
	Key           []recordedItem
	NPShape, View bool
	Got           *struct{ Shape, Data []int }
	Written       []int
}

type recordedItem struct {
	recordedArray
	Integer *int
	Slice   []*int
	Word    string
}

func (it recordedItem) index() legacy.Index {
	switch {
	case it.Integer != nil:
		return legacy.I(*it.Integer)
	case it.Slice != nil:
		none, one := new(legacy.None), new(1)
		return legacy.Stepped(*cmp.Or(it.Slice[0], none), *cmp.Or(it.Slice[1], none), *cmp.Or(it.Slice[2], one))
	case it.Word == "None":
		return legacy.NewAxis()
	case it.Word == "Ellipsis":
		return legacy.Ellipsis()
	case it.DType == "float32":
		return legacy.By(load([]recordedArray{it.recordedArray})[0])
	}
	dtype, _ := core.ParseDType(it.DType)
	it.DType = "float32"
	return legacy.By(legacy.Cast(load([]recordedArray{it.recordedArray})[0], dtype))
}

func intsOf(t *testing.T, x legacy.NDArray) []int {
	t.Helper()
	ints, err := legacy.ToSlice[int](legacy.Cast(x, core.Int64))
	must(t, err)
	return ints
}

func countTo(ctx context.Context, shape ...int) legacy.NDArray {
	return legacy.Reshape(legacy.Arange(ctx, 0, float64(core.Shape(shape).Len()), 1), shape)
}

func TestIndexingGivesMXNetsAnswers(t *testing.T) {
	text, err := os.ReadFile("testdata/indexing.jsonl")
	must(t, err)
	for line := range strings.Lines(string(text)) {
		var c recordedIndexing
		must(t, json.Unmarshal([]byte(line), &c))
		ctx := t.Context()
		if c.NPShape {
			ctx = shapeflags.With(ctx, shapeflags.NumPy)
		}
		var key []legacy.Index
		for _, item := range c.Key {
			key = append(key, item.index())
		}
		x := countTo(ctx, c.Shape...)
		y := x.At(ctx, key...)
		if (y.Err() != nil) != (c.Got == nil) {
			t.Errorf("the error is %v for %s", y.Err(), line)
		}
		if y.Err() != nil || c.Got == nil {
			continue
		}
		if !slices.Equal(y.Shape(), c.Got.Shape) || !slices.Equal(intsOf(t, y), c.Got.Data) {
			t.Errorf("got %v for %s", y, line)
		}
		must(t, legacy.AddInPlace(x, 1))
		if view := !slices.Equal(intsOf(t, y), c.Got.Data); view != c.View {
			t.Errorf("it is a view: %v, for %s", view, line)
		}
		if c.Written == nil {
			continue
		}
		must(t, legacy.Set(ctx, x, -7.5, key...))
		for i, v := range intsOf(t, x) {
			if (v == -7) != slices.Contains(c.Written, i) {
				t.Errorf("element %d is %d after the write, for %s", i, v, line)
			}
		}
	}
}

func TestOneElementReadsAsAScalarInEitherMode(t *testing.T) {
	for mode, shape := range map[shapeflags.Mode]string{shapeflags.Legacy: "(1,)", shapeflags.NumPy: "()"} {
		ctx := shapeflags.With(t.Context(), mode)
		v := legacy.FromSlice(ctx, []float32{7, 8}, []int{2})
		wantShape(t, v.At(ctx, legacy.I(0)), shape)
		if got, err := legacy.AsScalar[float64](v.At(ctx, legacy.I(0))); got != 7 || err != nil {
			t.Errorf("%v: got %v, %v", mode, got, err)
		}
		_, err := legacy.AsScalar[float32](v)
		wantError(t, err, core.ErrShape, "2 elements")
		_, err = legacy.AsScalar[int](v.At(ctx, legacy.I(0)))
		wantError(t, err, core.ErrDType)
	}
}

func TestAComparisonIndexesRows(t *testing.T) {
	ctx := t.Context()
	v := legacy.FromSlice(ctx, []float32{7, 8, 9}, []int{3})
	if got := intsOf(t, v.At(ctx, legacy.By(legacy.Greater(v, 8)))); !slices.Equal(got, []int{7, 7, 8}) {
		t.Errorf("got %v", got)
	}
}

func TestSetReadsBeforeItWrites(t *testing.T) {
	ctx := t.Context()
	x := countTo(ctx, 5)
	must(t, legacy.Set(ctx, x, x.At(ctx, legacy.Span(0, 4)), legacy.Span(1, legacy.None)))
	must(t, legacy.Set(ctx, x, x.At(ctx, legacy.I(1)), legacy.I(0))) // A (1,) fits one element.
	far := legacy.FromSlice(ctx, []int{0, 5}, []int{2})
	wantError(t, legacy.Set(ctx, x, 9, legacy.By(far)), core.ErrIndex, "index 5")
	if got := intsOf(t, x); !slices.Equal(got, []int{0, 0, 1, 2, 3}) {
		t.Errorf("got %v", got)
	}
}

// Each function must spell its attributes as the operator, which has recorded answers, reads them.
func TestArrangingFunctionsCallTheirOperators(t *testing.T) {
	ctx := t.Context()
	type attrs = map[string]string
	type inputs = []legacy.NDArray
	m, v, image := countTo(ctx, 2, 4), countTo(ctx, 2), countTo(ctx, 1, 4, 2, 2)
	ints, pairs := legacy.Cast(v, core.Int32), legacy.Stack(inputs{v, v})
	for _, c := range []struct {
		got    legacy.NDArray
		op     string
		attrs  attrs
		inputs inputs
	}{
		{legacy.Arange(ctx, 1, 4, 0.5, legacy.As(core.Float16)), "_arange", attrs{"start": "1", "stop": "4", "step": ".5", "dtype": "float16"}, nil},
		{legacy.Linspace(ctx, 1, 9, 4, false), "_linspace", attrs{"start": "1", "stop": "9", "num": "4", "endpoint": "0"}, nil},
		{legacy.Eye(ctx, 2, 3, 1), "_eye", attrs{"N": "2", "M": "3", "k": "1"}, nil},
		{legacy.ArangeLike(m, legacy.ArangeLikeAttrs{Axis: new(0)}), "_contrib_arange_like", attrs{"axis": "0"}, inputs{m}},
		{legacy.Transpose(m), "transpose", nil, inputs{m}},
		{legacy.SwapAxes(image, 1, 3), "swapaxes", attrs{"dim1": "1", "dim2": "3"}, inputs{image}},
		{legacy.MoveAxis(image, []int{1}, []int{3}), "transpose", attrs{"axes": "(0,2,3,1)"}, inputs{image}},
		{legacy.ExpandDims(m, 1), "expand_dims", attrs{"axis": "1"}, inputs{m}},
		{legacy.Squeeze(image), "squeeze", nil, inputs{image}},
		{legacy.Reverse(m, []int{1}), "flip", attrs{"axis": "1"}, inputs{m}},
		{legacy.Diag(m, legacy.DiagAttrs{K: 1}), "diag", attrs{"k": "1"}, inputs{m}},
		{legacy.DepthToSpace(image, 2), "depth_to_space", attrs{"block_size": "2"}, inputs{image}},
		{legacy.SpaceToDepth(image, 2), "space_to_depth", attrs{"block_size": "2"}, inputs{image}},
		{legacy.Concat(inputs{m, m}, legacy.ConcatAttrs{Dim: new(0)}), "concat", attrs{"dim": "0"}, inputs{m, m}},
		{legacy.Stack(inputs{m, m}), "stack", nil, inputs{m, m}},
		{legacy.Split(m, 2)[0], "split", attrs{"num_outputs": "2"}, inputs{m}},
		{legacy.SplitV2(m, 2)[0], "split", attrs{"num_outputs": "2", "axis": "0"}, inputs{m}},
		{legacy.SplitV2(m, []int{3}, legacy.SplitAttrs{Axis: new(1)})[0], "_split_v2", attrs{"indices": "(0,3)"}, inputs{m}},
		{legacy.Tile(ctx, m, []int{2, 1}), "tile", attrs{"reps": "(2,1)"}, inputs{m}},
		{legacy.Repeat(m, 2), "repeat", attrs{"repeats": "2"}, inputs{m}},
		{legacy.Pad(image, "edge", []int{0, 0, 0, 0, 1, 0, 0, 2}), "pad", attrs{"mode": "edge", "pad_width": "(0,0,0,0,1,0,0,2)"}, inputs{image}},
		{legacy.Slice(m, []int{1, legacy.None}, []int{legacy.None, 0}, legacy.SliceAttrs{Step: []int{legacy.None, -1}}), "slice", attrs{"begin": "(1,None)", "end": "(None,0)", "step": "(1,-1)"}, inputs{m}},
		{legacy.ShapeArray(m), "shape_array", nil, inputs{m}},
		{legacy.SizeArray(m), "size_array", nil, inputs{m}},
		{legacy.Take(m, v, legacy.TakeAttrs{Axis: 1}), "take", attrs{"axis": "1"}, inputs{m, v}},
		{legacy.Pick(m, v), "pick", nil, inputs{m, v}},
		{legacy.BatchTake(m, ints), "pick", nil, inputs{m, v}},
		{legacy.FillElement0Index(m, v, v), "fill_element_0index", nil, inputs{m, v, v}},
		{legacy.OneHot(v, 3, legacy.OneHotAttrs{OnValue: new(0.0), OffValue: 2}), "one_hot", attrs{"depth": "3", "on_value": "0", "off_value": "2"}, inputs{v}},
		{legacy.GatherND(m, pairs), "gather_nd", nil, inputs{m, pairs}},
		{legacy.ScatterND(v, pairs, []int{2, 3}), "scatter_nd", attrs{"shape": "(2,3)"}, inputs{v, pairs}},
		{legacy.IndexCopy(m, legacy.Reverse(v, []int{0}), m), "reverse", attrs{"axis": "0"}, inputs{m}},
		{legacy.Retain(m, v), "_sparse_retain", nil, inputs{m, v}},
		{legacy.BooleanMask(m, v), "_contrib_boolean_mask", nil, inputs{m, v}},
		{legacy.IndexArray(m), "_contrib_index_array", nil, inputs{m}},
		{legacy.RavelMultiIndex(pairs, []int{2, 3}), "ravel_multi_index", attrs{"shape": "(2,3)"}, inputs{pairs}},
		{legacy.UnravelIndex(v, []int{2, 3}), "unravel_index", attrs{"shape": "(2,3)"}, inputs{v}},
	} {
		want, err := legacy.Invoke(ctx, c.op, c.attrs, c.inputs...)
		must(t, err)
		if c.got.String() != want[0].String() {
			t.Errorf("%s: got %v, want %v", c.op, c.got, want[0])
		}
	}
}

// A recurrent network's first state has a batch size of 0, which only its neighbours can fill in.
func TestUnknownSizesFlowThroughJoinsAndSplits(t *testing.T) {
	ctx := t.Context()
	x, state := legacy.Var(ctx, "x"), legacy.Zeros(ctx, []int{0, 6}, legacy.Symbolic())
	halves := legacy.Split(state, 2)
	stacked := legacy.Stack([]legacy.NDArray{legacy.Transpose(halves[0]), legacy.SwapAxes(halves[1], 0, 1)})
	y := legacy.Concat([]legacy.NDArray{legacy.ExpandDims(x, 0), stacked}, legacy.ConcatAttrs{Dim: new(0)})
	exec, err := legacy.Bind(ctx, []legacy.NDArray{y}, map[string]legacy.NDArray{"x": countTo(ctx, 3, 5)})
	must(t, err)
	outputs, err := exec.Forward(ctx)
	must(t, err)
	wantShape(t, outputs[0], "(3, 3, 5)")
}
