package conv_test

import (
	"runtime"
	"testing"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

func TestFilterWithNoMemoryToKeep(t *testing.T) {
	plain, dilated := op.Window{Size: 3, Stride: 1, Dilation: 1, PadBefore: 1}, op.Window{Size: 3, Stride: 1, Dilation: 2, PadAfter: 3}
	layers := []layer{
		dense(50, 410, 403), square(1, 350, 475, 1, 7, 8, 1, 1, 0), square(2, 700, 241, 1, 9, 10, 1, 2, 0),
		square(1, 140, 133, 1, 7, 7, 3, 1, 1), square(1, 131, 150, 1, 15, 13, 3, 2, 1), square(1, 100, 110, 1, 14, 15, 3, 1, 1),
		square(1, 150, 146, 2, 14, 14, 3, 1, 1), square(1, 600, 560, 2, 7, 7, 1, 1, 0), dense(5, 410, 403),
		newLayer(1, 100, 110, 1, []int{15, 16}, []op.Window{dilated, dilated}),
		newLayer(1, 60, 65, 1, []int{4, 10, 10}, []op.Window{plain, plain, plain}),
		newLayer(1, 240, 235, 1, []int{60}, []op.Window{dilated}),
	}
	for seed, l := range layers {
		if testing.Short() && seed%5 > 0 {
			continue
		}
		for variant, order := range []fixture.Order{fixture.ChannelsLast, fixture.RowMajor} {
			f := fixture.New(t, 2*seed+variant)
			src, weight := f.Random(single, l.src, order), f.Random(single, l.weight, fixture.RowMajor)
			e, residual := anyEpilogue(f, l.dst[1]), fixture.Pick(f, strided.Array{}, f.Random(single, l.dst, order))
			if variant == 0 {
				e.Scale = strided.Elements[float32](f.Random(single, l.weight[:1], fixture.RowMajor).Data)
			}
			want := l.finish(l.convolve(src, weight), e, residual)
			fixture.EachLevel(t, func(t *testing.T) {
				t.Logf("%+v, src %+v", l, src.Layout)
				dst, filter := f.Blank(single, l.dst, order), kernels.NewFilter(weight, l.groups, e)
				filter.PlanWithin(new(kernels.Allowance), dst.Layout, src.Layout, residual.Layout, l.windows)(dst.Data, src.Data, residual.Data)
				fixture.Check(t, dst, want, 2e-5)
			})
		}
	}
}

func TestAnAllowancePaysOnceForEachWeight(t *testing.T) {
	const side, weightBytes = 1600, 4 * 1600 * 1600 // too large to share a slab, so each is an allocation
	weight := strided.Array{Layout: strided.RowMajor(single, []int{side, side}), Data: make([]byte, weightBytes)}
	rows, memory := strided.RowMajor(single, []int{64, side}), kernels.NewAllowance(2*weightBytes)
	for i, want := range []bool{true, true, false} {
		filter := kernels.NewFilter(weight, 1, kernels.Epilogue{})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 3 {
			filter.PlanWithin(memory, rows, rows, strided.Layout{}, nil)
		}
		runtime.ReadMemStats(&after)
		if kept := after.TotalAlloc-before.TotalAlloc >= weightBytes; kept != want {
			t.Errorf("weight %d is kept: got %v, want %v", i, kept, want)
		}
	}
}
