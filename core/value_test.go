package core_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

func TestEveryDTypeHoldsScalarsAndEmptyArrays(t *testing.T) {
	for dtype := core.Bool; dtype <= core.Complex128; dtype++ {
		one, empty := core.Cast(core.Scalar(1), dtype), core.Full([]int{2, 0}, 1, dtype)
		wantClose(t, core.Map(op.Multiply, dtype, one, one), one, 0)
		wantClose(t, core.Map(op.Add, dtype, empty, one), empty, 0)
		wantClose(t, core.Reduce(op.Prod, empty, core.ReduceParams{Axes: []int{0, 1}}), one, 0)
		wantClose(t, core.MatMul(empty, core.Transpose(empty, []int{1, 0}), dtype), core.Full([]int{2, 2}, 0, dtype), 0)
	}
}

func TestReleasedMemoryOutlivesItsViews(t *testing.T) {
	x := core.Copy(core.Full([]int{1024}, 7, core.Float32))
	view := core.Reshape(x, []int{32, 32})
	if err := x.Release(); err != nil {
		t.Fatal(err)
	}
	core.Copy(core.Full([]int{1024}, 9, core.Float32)) // would take a recycled buffer
	wantClose(t, view, core.Full([]int{32, 32}, 7, core.Float32), 0)
	for _, err := range []error{x.Release(), core.Copy(x).Err()} {
		if !errors.Is(err, core.ErrState) {
			t.Errorf("after Release: %v", err)
		}
	}
}

func TestBytesThatTheCallerSeesAreNeverRecycled(t *testing.T) {
	x := core.Copy(core.Full([]int{4096}, 7, core.Uint8))
	data, _ := x.Bytes()
	_ = x.Release()
	core.Copy(core.Full([]int{4096}, 9, core.Uint8))
	if slices.Max(data) != 7 {
		t.Error("another array took the bytes")
	}
}

func TestOverlappingWritesReadFirst(t *testing.T) {
	x := core.Iota(5)
	if err := core.MapInto(x, op.Add, core.Int64, x, core.Slice(x, []core.Range{{Start: 4, Step: -1, Count: 5}})); err != nil {
		t.Fatal(err)
	}
	wantClose(t, x, core.Full([]int{5}, 4, core.Int64), 0)
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	x := core.Iota(3)
	err := core.ScatterInto(x, []core.Value{core.FromSlice([]int{0, 3}, []int{2})}, core.Scalar(9), false)
	if !errors.Is(err, core.ErrIndex) {
		t.Errorf("got %v", err)
	}
	wantClose(t, x, core.Iota(3), 0)
	if err := core.MapInto(core.Broadcast(x, []int{2, 3}), op.Copy, core.Int64, x); !errors.Is(err, core.ErrState) {
		t.Errorf("a broadcast view: %v", err)
	}
}

func TestSizesAreCheckedBeforeAllocating(t *testing.T) {
	for _, shape := range [][]int{{math.MaxInt, 2}, {1 << 20, 1 << 20}, {0, math.MaxInt, math.MaxInt}, slices.Repeat([]int{1}, 65)} {
		if err := core.Copy(core.Full(shape, 0, core.Float32)).Err(); !errors.Is(err, core.ErrLimit) {
			t.Errorf("%v: %v", shape, err)
		}
	}
}

func TestErrorsKeepTheCallersLine(t *testing.T) {
	err := core.Copy(core.Reshape(core.Iota(6), []int{2, 2})).Err()
	if text := fmt.Sprintf("%+v", err); !strings.HasPrefix(text, "core.Reshape: int64(6,) has 6") || !strings.Contains(text, "value_test.go:") {
		t.Error(text)
	}
}

func TestToSliceNeverTruncatesAnInt(t *testing.T) {
	const large = 1<<40 + 5
	got, err := core.ToSlice[int](core.FromSlice([]int64{-3, large}, []int{2}))
	if large > math.MaxInt {
		if !errors.Is(err, core.ErrArgument) {
			t.Errorf("got %v and %v, want an error", got, err)
		}
	} else if err != nil || got[0] != -3 || int64(got[1]) != large {
		t.Errorf("got %v and %v", got, err)
	}
}

// Where a word has 32 bits, Go aligns 64-bit numbers to only four bytes.
func TestFromBytesSharesAnyGoSlice(t *testing.T) {
	for i := range 2 {
		pairs := new([2]struct {
			_ int32
			n [1]float64
		})
		x := core.FromBytes(core.Float64, nil, strided.Bytes(pairs[i].n[:]))
		pairs[i].n[0] = 7
		wantClose(t, x, core.Scalar(7.0), 0)
	}
}

func TestFromStridedSharesABlockAndRefusesWhatDoesNotNest(t *testing.T) {
	data := []float64{0, 1, 2, 3, 4, 5, 6, 7}
	from := func(shape, strides []int, offset int) core.Value {
		layout := strided.Layout{Type: strided.Float64, Shape: shape, Strides: strides, Offset: offset}
		return core.FromStrided(strided.Array{Layout: layout, Data: strided.Bytes(data)})
	}
	block := from([]int{2, 1, 2}, []int{1, -9, 4}, 2)
	data[7] = 70
	if got := floats(t, block); !slices.Equal(got, []float64{2, 6, 3, 70}) {
		t.Errorf("the block holds %v", got)
	}
	for name, x := range map[string]core.Value{
		"past the end":     from([]int{2, 2}, []int{4, 1}, 3),
		"before the start": from([]int{2}, []int{1}, -1),
		"backwards":        from([]int{2}, []int{-1}, 3),
		"overlapping":      from([]int{2, 3}, []int{2, 1}, 0),
		"overflowing":      from([]int{3}, []int{math.MaxInt}, 0),
		"too few strides":  from([]int{2, 2}, []int{1}, 0),
	} {
		if !errors.Is(x.Err(), core.ErrShape) {
			t.Errorf("%s: %v", name, x)
		}
	}
}
