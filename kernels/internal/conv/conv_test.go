package conv_test

import (
	"bytes"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

const single = strided.Float32

// anyLayer returns a small layer with any number of axes and any windows.
func anyLayer(f fixture.Maker) layer {
	rank, groups := f.IntN(4), fixture.Pick(f, 1, 1, 1, 2, 3)
	channels := func() int { return groups * fixture.Pick(f, 1, 3, f.IntN(10), 1+f.IntN(70/groups/(1+rank/2))) }
	in, out := channels(), channels()
	if f.IntN(6) == 0 {
		groups = 1 + f.IntN(80)
		in, out = groups, groups
	}
	size, windows := make([]int, rank), make([]op.Window, rank)
	for axis := range rank {
		size[axis] = f.IntN(3 + 16/rank)
		windows[axis] = op.Window{Size: 1 + f.IntN(5-rank), Stride: fixture.Pick(f, 1, 1, 2, 3, 4), Dilation: fixture.Pick(f, 1, 1, 2, 3)}
		if f.IntN(2) == 0 {
			windows[axis].PadBefore, windows[axis].PadAfter = f.IntN(4), f.IntN(4)
		}
	}
	return newLayer(fixture.Pick(f, 1, 1, 2, 3, f.IntN(12)), in, out, groups, size, windows)
}

// threeByThree returns a layer for the algorithms that walk along rows, whose windows are made of 3x3 pieces.
func threeByThree(f fixture.Maker) layer {
	in, out, groups, stride := 8+f.IntN(30), 8+f.IntN(30), 1, 1
	switch f.IntN(5) {
	case 0, 1:
		out, groups, stride = in, in, 1+f.IntN(2)
	case 2:
		in, out, groups = 2*in, 2*(8+f.IntN(9)), 2
	}
	plain, more := f.IntN(3) > 0, 0
	window := func() op.Window {
		w := op.Window{Size: 3, Stride: stride, Dilation: 1, PadBefore: f.IntN(3), PadAfter: f.IntN(3)}
		if !plain {
			w.Size, w.Dilation = fixture.Pick(f, 3, 3, 5, 6, 7), fixture.Pick(f, 1, 1, 2, 3)
			w.PadBefore, more = f.IntN(w.Extent()), 6
		}
		return w
	}
	windows, size := []op.Window{window(), window()}, []int{1 + more + f.IntN(12), 1 + more + f.IntN(14)}
	if plain && f.IntN(3) == 0 {
		deep := op.Window{Size: 1 + f.IntN(3), Stride: 1 + f.IntN(2), Dilation: 1 + f.IntN(2), PadBefore: f.IntN(3), PadAfter: f.IntN(2)}
		windows, size = slices.Insert(windows, 0, deep), slices.Insert(size, 0, 1+f.IntN(4))
	}
	return newLayer(1+f.IntN(2), in, out, groups, size, windows)
}

// wideWindow returns a layer with few inputs, whose window covers most of one axis, as in a network on text.
func wideWindow(f fixture.Maker) layer {
	groups, side := 1+f.IntN(2), 5+f.IntN(40)
	windows := []op.Window{
		{Size: 1 + f.IntN(4), Stride: 1 + f.IntN(2), Dilation: 1 + f.IntN(2), PadBefore: f.IntN(4), PadAfter: f.IntN(4)},
		{Size: side, Stride: 1 + f.IntN(2), Dilation: 1, PadBefore: f.IntN(2), PadAfter: f.IntN(2)},
	}
	return newLayer(1+f.IntN(3), groups*(1+f.IntN(3)), groups*(8+f.IntN(20)), groups, []int{4 + f.IntN(12), side + f.IntN(3)}, windows)
}

func anyEpilogue(f fixture.Maker, channels int) kernels.Epilogue {
	values := func() []float32 {
		return fixture.Pick(f, nil, strided.Elements[float32](f.Random(single, []int{channels}, fixture.RowMajor).Data))
	}
	inf := float32(math.Inf(1))
	return kernels.Epilogue{
		Scale: values(), Bias: values(), Slope: values(), ResidualLast: f.IntN(2) == 0,
		Clamp: f.IntN(2) == 0, Low: fixture.Pick(f, 0, -2, -inf), High: fixture.Pick(f, 6, inf),
	}
}

func trials(t *testing.T, n int, test func(*testing.T, fixture.Maker)) {
	fixture.EachLevel(t, func(t *testing.T) {
		for seed := range fixture.Trials(n) {
			t.Run("", func(t *testing.T) { test(t, fixture.New(t, seed)) })
		}
	})
}

func checkFilter(t *testing.T, f fixture.Maker, l layer, order func() fixture.Order) {
	dst, src := f.Blank(single, l.dst, order()), f.Random(single, l.src, order())
	checkFilterOn(t, f, l, dst, src, f.Random(single, l.weight, fixture.Pick(f, fixture.RowMajor, f.AnyOrder())), order)
}

func checkFilterOn(t *testing.T, f fixture.Maker, l layer, dst, src, weight strided.Array, order func() fixture.Order) {
	e, residual := anyEpilogue(f, l.dst[1]), fixture.Pick(f, strided.Array{}, f.Random(single, l.dst, order()))
	t.Logf("%+v, src %+v, weight %+v, residual %+v", l, src.Layout, weight.Layout, residual.Layout)
	kernels.NewFilter(weight, l.groups, e).Plan(dst.Layout, src.Layout, residual.Layout, l.windows)(dst.Data, src.Data, residual.Data)
	fixture.Check(t, dst, l.finish(l.convolve(src, weight), e, residual), 2e-5)
}

func TestFilterOnAnyLayer(t *testing.T) {
	trials(t, 600, func(t *testing.T, f fixture.Maker) { checkFilter(t, f, anyLayer(f), f.AnyOrder) })
}

func TestFilterOnThreeByThree(t *testing.T) {
	trials(t, 160, func(t *testing.T, f fixture.Maker) {
		checkFilter(t, f, threeByThree(f), func() fixture.Order { return fixture.Pick(f, fixture.ChannelsLast, fixture.ChannelSlice) })
	})
}

func TestFilterTransposed(t *testing.T) {
	trials(t, 300, func(t *testing.T, f fixture.Maker) {
		l, order := anyLayer(f), f.AnyOrder
		if f.IntN(3) == 0 {
			l, order = threeByThree(f), channelsLast
		} else if f.IntN(3) == 0 {
			l = wideWindow(f)
		}
		dst, src, weight := f.Blank(single, l.src, order()), f.Random(single, l.dst, order()), f.Random(single, l.weight, f.AnyOrder())
		e, residual := anyEpilogue(f, l.src[1]), fixture.Pick(f, strided.Array{}, f.Random(single, l.src, order()))
		t.Logf("%+v, dst %+v, weight %+v, residual %+v", l, dst.Layout, weight.Layout, residual.Layout)
		kernels.NewFilter(weight, l.groups, e).PlanTranspose(dst.Layout, src.Layout, residual.Layout, l.windows)(dst.Data, src.Data, residual.Data)
		x, w, sums := fixture.Values(src), fixture.Values(weight), make([]complex128, dst.Len())
		l.eachTerm(func(d, s, k int) { sums[s] += x[d] * w[k] })
		fixture.Check(t, dst, layer{dst: l.src}.finish(sums, e, residual), 2e-5)
	})
}

func TestFilterOnManyZeros(t *testing.T) {
	trials(t, 48, func(t *testing.T, f fixture.Maker) {
		side, groups := fixture.Pick(f, 1, 1, 2), fixture.Pick(f, 1, 1, 1, 2)
		l := square(1, groups*(24+f.IntN(400/side/side)), groups*(57+f.IntN(150)), groups, 4*side+f.IntN(9), 4*side, side, side, f.IntN(2))
		order := func() fixture.Order { return fixture.Pick(f, fixture.ChannelsLast, fixture.ChannelSlice, f.AnyOrder()) }
		src, weight := f.Thin(f.Random(single, l.src, order()), fixture.Pick(f, 0.7, 0.9)), f.Random(single, l.weight, fixture.RowMajor)
		if f.IntN(4) == 0 {
			strided.Elements[float32](weight.Data)[weight.Offset+f.IntN(weight.Len())] = float32(math.NaN())
			l = square(1, l.src[1], l.dst[1], groups, l.src[2], l.src[3], side, side, 0) // The reference skips padding.
		}
		checkFilterOn(t, f, l, f.Blank(single, l.dst, order()), src, weight, order)
	})
}

func TestZerosGiveAPositiveZeroWhateverTheBias(t *testing.T) {
	trials(t, 4, func(t *testing.T, f fixture.Maker) {
		l := square(1, 64, 128, 1, 8, 8, 1, 1, 0)
		dst, src := f.Blank(single, l.dst, fixture.ChannelsLast), f.Thin(f.Random(single, l.src, fixture.ChannelsLast), 1)
		e := kernels.Epilogue{Bias: slices.Repeat([]float32{float32(math.Copysign(0, -1))}, l.dst[1])}
		filter := kernels.NewFilter(f.Random(single, l.weight, fixture.RowMajor), 1, e)
		filter.Plan(dst.Layout, src.Layout, strided.Layout{}, l.windows)(dst.Data, src.Data, nil)
		if i := slices.IndexFunc(fixture.Values(dst), func(v complex128) bool { return math.Float64bits(real(v)) != 0 }); i >= 0 {
			t.Errorf("element %d is not +0", i)
		}
	})
}

// checkAll checks a convolution and its two transposes.
func checkAll(t *testing.T, f fixture.Maker, l layer, kind strided.Type, order func() fixture.Order) {
	grad, src, weight := f.Random(kind, l.dst, order()), f.Random(kind, l.src, order()), f.Random(kind, l.weight, order())
	t.Logf("%+v, grad %+v, src %+v, weight %+v", l, grad.Layout, src.Layout, weight.Layout)
	g, x, w := fixture.Values(grad), fixture.Values(src), fixture.Values(weight)
	wantDst, wantSrc, wantWeight := make([]complex128, len(g)), make([]complex128, len(x)), make([]complex128, len(w))
	l.eachTerm(func(d, s, k int) {
		wantDst[d] += x[s] * w[k]
		wantSrc[s] += g[d] * w[k]
		wantWeight[k] += g[d] * x[s]
	})
	check := func(kernel func(_, _, _ strided.Array, _ []op.Window, _ int), shape []int, a, b strided.Array, want []complex128) {
		t.Helper()
		dst := f.Blank(kind, shape, order())
		kernel(dst, a, b, l.windows, l.groups)
		fixture.Check(t, dst, want, fixture.Tolerance(kind))
	}
	check(kernels.Conv, l.dst, src, weight, wantDst)
	check(kernels.ConvTranspose, l.src, grad, weight, wantSrc)
	check(kernels.ConvWeightGradient, l.weight, src, grad, wantWeight)
}

func TestConvAndItsTransposes(t *testing.T) {
	trials(t, 500, func(t *testing.T, f fixture.Maker) {
		kind := fixture.Pick(f, single, single, single, strided.Float64, strided.Float64, strided.Float16, strided.BFloat16)
		checkAll(t, f, anyLayer(f), kind, f.AnyOrder)
	})
}

func TestTransposesOnWideWindows(t *testing.T) {
	trials(t, 60, func(t *testing.T, f fixture.Maker) {
		checkAll(t, f, wideWindow(f), fixture.Pick(f, single, strided.Float64), f.AnyOrder)
	})
	text := newLayer(7, 1, 3, 1, []int{50, 300}, []op.Window{{Size: 4, Stride: 1, Dilation: 1}, {Size: 300, Stride: 1, Dilation: 1}})
	checkAll(t, fixture.New(t, 0), text, single, channelsLast)
}

func TestManyGroupsWithPanelsOfMixedWidths(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) {
		for _, kind := range []strided.Type{single, strided.Float64} {
			for _, outputs := range []int{8, 16, 20, 28, 40, 100} {
				l := square(2, 8*3, 8*outputs, 8, 4, 5, 1, 1, 0)
				checkAll(t, fixture.New(t, outputs), l, kind, func() fixture.Order { return fixture.ChannelsLast })
			}
		}
	})
}

func TestTransposesOnThreeByThree(t *testing.T) {
	trials(t, 100, func(t *testing.T, f fixture.Maker) {
		checkAll(t, f, threeByThree(f), single, func() fixture.Order { return fixture.Pick(f, fixture.ChannelsLast, fixture.ChannelSlice) })
	})
}

// large lists layers that take several boxes, chunks, blocks or shares.
var large = []layer{
	square(1, 3, 10, 1, 5, 900, 3, 1, 0), square(2, 3, 8, 1, 40, 41, 3, 2, 1), square(1, 40, 70, 1, 9, 9, 3, 2, 1),
	square(3, 16, 16, 1, 20, 22, 3, 1, 1), square(1, 330, 24, 1, 7, 7, 3, 1, 1), square(1, 64, 48, 1, 14, 14, 3, 1, 1),
	square(2, 24, 24, 24, 30, 30, 3, 1, 1), square(1, 70, 70, 70, 20, 20, 5, 1, 2), square(1, 32, 32, 8, 21, 21, 3, 1, 1),
	square(1, 20, 400, 1, 3, 3, 3, 1, 0), dense(1, 700, 130), dense(1, 301, 555), dense(7, 700, 130), dense(1000, 20, 10),
	square(1, 16, 16, 1, 90, 91, 3, 1, 1), square(1, 24, 16, 1, 12, 12, 5, 1, 2), square(2, 60, 70, 1, 33, 34, 3, 1, 1),
}

func channelsLast() fixture.Order { return fixture.ChannelsLast }

func TestLargeLayers(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) {
		for seed, l := range large {
			t.Run("", func(t *testing.T) {
				f := fixture.New(t, seed)
				checkFilter(t, f, l, channelsLast)
				if !testing.Short() {
					checkAll(t, f, l, single, fixture.Pick(f, channelsLast, channelsLast, f.AnyOrder))
				}
			})
		}
	})
}

func TestUnpackedWeightsGiveTheSameSums(t *testing.T) {
	f, l := fixture.New(t, 0), dense(320, 700, 770)
	e := kernels.Epilogue{Bias: strided.Elements[float32](f.Random(single, l.dst[1:], fixture.RowMajor).Data)}
	p := plan(f, l, e)
	p.run(p.dst.Data, p.src.Data, nil)
	// So few rows are computed with packed weights.
	dst, src := p.dst.Layout, p.src.Layout
	dst.Shape, src.Shape = []int{9, l.dst[1]}, []int{9, l.src[1]}
	want := bytes.Clone(p.dst.Data)
	clear(strided.Elements[float32](want)[dst.Offset:][:dst.Len()])
	kernels.NewFilter(p.weight, 1, e).Plan(dst, src, strided.Layout{}, nil)(want, p.src.Data, nil)
	if !bytes.Equal(p.dst.Data, want) {
		t.Error("the sums differ")
	}
}

// The reference would take minutes on these, so they are compared with the direct algorithm in float64.
func TestWeightsTooLargeToKeep(t *testing.T) {
	for seed, l := range []layer{
		square(1, 330, 181, 1, 16, 20, 3, 1, 1), square(1, 400, 410, 1, 33, 35, 3, 1, 1), square(3, 620, 600, 2, 41, 42, 3, 1, 1),
		square(1, 200, 210, 1, 36, 36, 5, 1, 2), square(1, 100, 200, 1, 22, 22, 7, 1, 0), square(1, 2048, 1030, 1, 24, 22, 4, 2, 1),
	} {
		if testing.Short() && seed > 0 {
			return
		}
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		draw := func(layout strided.Layout) (narrow, wide strided.Array) {
			values := make([]float32, layout.Len())
			for i := range values {
				values[i] = random.Float32() - 0.5
			}
			narrow = strided.Array{Layout: layout, Data: strided.Bytes(values)}
			wide = strided.Array{Layout: layout, Data: strided.Bytes(make([]float64, len(values)))}
			wide.Type = strided.Float64
			kernels.Map(op.Copy, wide.Type, wide, narrow)
			return narrow, wide
		}
		dst, want := draw(strided.ChannelsLast(single, l.dst))
		src, wideSrc := draw(strided.ChannelsLast(single, l.src))
		weight, wideWeight := draw(strided.RowMajor(single, l.weight))
		var e kernels.Epilogue
		if seed%2 == 0 {
			scale, wideScale := draw(strided.RowMajor(single, l.weight[:1]))
			e.Scale, wideScale.Shape, wideScale.Strides = strided.Elements[float32](scale.Data), l.weight, []int{1, 0, 0, 0}
			kernels.Map(op.Multiply, wideWeight.Type, wideWeight, wideWeight, wideScale)
		}
		kernels.Conv(want, wideSrc, wideWeight, l.windows, l.groups)
		kernels.NewFilter(weight, l.groups, e).Plan(dst.Layout, src.Layout, strided.Layout{}, l.windows)(dst.Data, src.Data, nil)
		fixture.Check(t, dst, fixture.Values(want), 2e-5)
	}
}

// planned is a layer with its arrays, as a model holds it.
type planned struct {
	dst, src, weight strided.Array
	run              func(dst, src, residual []byte)
}

func plan(f fixture.Maker, l layer, e kernels.Epilogue) planned {
	order := fixture.ChannelsLast
	if l.src[1] <= 3 {
		order = fixture.RowMajor
	}
	p := planned{dst: f.Blank(single, l.dst, fixture.ChannelsLast), src: f.Random(single, l.src, order)}
	p.weight = f.Random(single, l.weight, fixture.RowMajor)
	p.run = kernels.NewFilter(p.weight, l.groups, e).Plan(p.dst.Layout, p.src.Layout, strided.Layout{}, l.windows)
	return p
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	for seed, l := range large {
		f := fixture.New(t, seed)
		p := plan(f, l, kernels.Epilogue{})
		fixture.CheckRepeatable(t, p.dst, func() {
			kernels.NewFilter(p.weight, l.groups, kernels.Epilogue{}).Plan(p.dst.Layout, p.src.Layout, strided.Layout{}, l.windows)(p.dst.Data, p.src.Data, nil)
		})
		fixture.CheckRepeatable(t, p.weight, func() { kernels.ConvWeightGradient(p.weight, p.src, p.dst, l.windows, l.groups) })
	}
}

func TestAPlanServesManyGoroutines(t *testing.T) {
	for seed, l := range large {
		p := plan(fixture.New(t, seed), l, kernels.Epilogue{})
		p.run(p.dst.Data, p.src.Data, nil)
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				got := make([]byte, len(p.dst.Data))
				if p.run(got, p.src.Data, nil); !bytes.Equal(got, p.dst.Data) {
					t.Errorf("%+v: a concurrent call differs", l)
				}
			})
		}
		wg.Wait()
	}
}

func TestAWarmPlanDoesNotAllocate(t *testing.T) {
	for seed, l := range large {
		p := plan(fixture.New(t, seed), l, kernels.Epilogue{})
		if fixture.Allocations(t, func() { p.run(p.dst.Data, p.src.Data, nil) }) > 0 {
			t.Errorf("%+v allocates", l)
		}
	}
}

func TestNaNPassesThroughTheEpilogue(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) {
		for seed, l := range large {
			channels := l.dst[1]
			e := kernels.Epilogue{Bias: make([]float32, channels), Slope: make([]float32, channels), Clamp: true, High: 6}
			e.Bias[1] = float32(math.NaN())
			p := plan(fixture.New(t, seed), l, e)
			p.run(p.dst.Data, p.src.Data, nil)
			for i, v := range fixture.Values(p.dst) {
				if channel := i / volume(l.dst[2:]) % channels; cmplx.IsNaN(v) != (channel == 1) {
					t.Fatalf("%+v: channel %d holds %v", l, channel, v)
				}
			}
		}
	})
}
