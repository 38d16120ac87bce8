package compat_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/mxnp/mxnp/compat"
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/shapeflags"
)

func ExampleBroadcastTo() {
	ctx := context.Background()
	on := shapeflags.With(ctx, shapeflags.NumPy)
	row := legacy.Ones(ctx, []int{1, 3})
	fmt.Println(compat.BroadcastTo(ctx, row, []int{0, 3}).Shape())
	fmt.Println(compat.BroadcastTo(on, row, []int{0, 3}).Shape())
	fmt.Println(compat.BroadcastTo(ctx, np.Ones([]int{1, 3}), []int{0, 3}).Shape())
	// Output:
	// (1, 3)
	// (0, 3)
	// (1, 3)
}

func ExamplePromote() {
	for _, rules := range []compat.Rules{compat.MXNumPy, compat.NumPy, compat.Legacy} {
		if dt, err := compat.Promote(rules, core.Int64, core.Float16); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(dt)
		}
	}
	// Output:
	// float16
	// float64
	// compat.Promote: int64 and float16: dtypes must match; use legacy.Cast, or NumPy's rules
}

func TestOperationsFollowTheSwitch(t *testing.T) {
	x := np.Reshape(np.FromSlice([]int32{1, 2, 3, 4, 5, 6}), []int{2, 3})
	mask := np.FromSlice([]bool{true, false})
	for name, c := range map[string]struct {
		f       func(context.Context) np.Array
		off, on string
	}{
		"reshape": {func(ctx context.Context) np.Array { return compat.Reshape(ctx, x, []int{0, -1}) }, "int32(2, 3)[1 2 3 4 5 6]", "error"},
		"merge":   {func(ctx context.Context) np.Array { return compat.Reshape(ctx, x, []int{-3}) }, "int32(6,)[1 2 3 4 5 6]", "error"},
		"element": {func(ctx context.Context) np.Array { return compat.At(ctx, x, compat.I(1), compat.I(0)) }, "int32(1,)[4]", "int32()[4]"},
		"mask":    {func(ctx context.Context) np.Array { return compat.At(ctx, x, compat.By(mask)) }, "int32(2, 3)[4 5 6 1 2 3]", "int32(1, 3)[1 2 3]"},
		"min":     {func(ctx context.Context) np.Array { return compat.Min(ctx, x) }, "int32(1,)[1]", "int32()[1]"},
		"slices": {func(ctx context.Context) np.Array {
			return compat.At(ctx, x, compat.Whole(), compat.NewAxis(), compat.Ellipsis(), compat.Span(1, compat.Open))
		}, "int32(2, 1, 2)[2 3 5 6]", "int32(2, 1, 2)[2 3 5 6]"},
		"sum":     {func(ctx context.Context) np.Array { return compat.Sum(ctx, x) }, "int32(1,)[21]", "int64()[21]"},
		"no axes": {func(ctx context.Context) np.Array { return compat.Max(ctx, x, compat.Axis()) }, "int32(1,)[6]", "int32(2, 3)[1 2 3 4 5 6]"},
		"mean":    {func(ctx context.Context) np.Array { return compat.Mean(ctx, x) }, "int32(1,)[3]", "float64()[3.5]"},
		"prod":    {func(ctx context.Context) np.Array { return compat.Prod(ctx, x, compat.Axis(1), compat.KeepDims()) }, "int32(2, 1)[6 120]", "int64(2, 1)[6 120]"},
	} {
		for mode, want := range map[shapeflags.Mode]string{shapeflags.Legacy: c.off, shapeflags.NumPy: c.on} {
			y, got := c.f(shapeflags.With(t.Context(), mode)), "error"
			if values, err := np.ToSlice[float64](np.AsType(y, np.Float64)); err == nil {
				got = fmt.Sprintf("%v%v%v", y.DType(), y.Shape(), values)
			}
			if got != want {
				t.Errorf("%s with %v is %s, want %s", name, mode, got, want)
			}
		}
	}
}

func TestASteppedSliceIsAViewOnlyWhenOn(t *testing.T) {
	for mode, want := range map[shapeflags.Mode]string{shapeflags.Legacy: "[0. 0.]", shapeflags.NumPy: "[4. 4.]"} {
		x := np.Zeros([]int{4})
		part := compat.At(shapeflags.With(t.Context(), mode), x, compat.Slice(compat.Open, compat.Open, 2))
		if err := np.Set(x, 4); err != nil || part.String() != want {
			t.Errorf("%v: got %v, %v", mode, part, err)
		}
	}
}

func TestSymbolsFollowTheScopeThatBuiltThem(t *testing.T) {
	ctx := t.Context()
	total := compat.Sum(shapeflags.With(ctx, shapeflags.NumPy), compat.Add(compat.NumPy, legacy.Var(ctx, "x"), 0.5))
	exec, err := legacy.Bind(ctx, []legacy.NDArray{total}, map[string]legacy.NDArray{"x": legacy.FromSlice(ctx, []int32{1, 2}, []int{2})})
	if err != nil {
		t.Fatal(err)
	}
	outputs, err := exec.Forward(ctx)
	if err != nil || outputs[0].String() != "4.0\n<NDArray float64()>" {
		t.Errorf("got %v, %v", outputs, err)
	}
}

func ExampleAdd() {
	ints, halves := np.FromSlice([]int64{1, 2}), np.Full([]int{2}, 0.5, np.As(np.Float16))
	for _, rules := range []compat.Rules{compat.MXNumPy, compat.NumPy} {
		sum := compat.Add(rules, ints, halves)
		fmt.Println(rules, sum, sum.DType())
	}
	// Output:
	// mx.np [1.5 2.5] float16
	// numpy [1.5 2.5] float64
}
