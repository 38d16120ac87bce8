package kernels_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A workload is a typical call. Prepare makes its operands.
type workload struct {
	name    string
	prepare func(m fixture.Maker) (dst strided.Array, run func())
}

const rowMajor, channelsLast = fixture.RowMajor, fixture.ChannelsLast

func mapping(code op.Code, t strided.Type, order fixture.Order, shapes ...[]int) workload {
	return workload{fmt.Sprint(code, "/", t, shapes, "order", order), func(m fixture.Maker) (strided.Array, func()) {
		dst, srcs := m.Blank(code.Result(t), shapes[0], rowMajor), []strided.Array{m.Random(t, shapes[0], order)}
		for _, shape := range shapes[1:] {
			srcs = append(srcs, m.Random(t, shape, rowMajor))
		}
		if code == op.Where {
			srcs[0] = m.Random(strided.Bool, shapes[0], order)
		}
		return dst, func() { kernels.Map(code, t, dst, srcs...) }
	}}
}

func unary(name string, from, to strided.Type, in, out fixture.Order, shape, result []int, run func(dst, src strided.Array)) workload {
	return workload{fmt.Sprint(name, "/", from, shape, "order", in, "/", to, result), func(m fixture.Maker) (strided.Array, func()) {
		dst, src := m.Blank(to, result, out), m.Random(from, shape, in)
		return dst, func() { run(dst, src) }
	}}
}

func reducing(r op.Reduction, t strided.Type, shape, kept []int) workload {
	to := t
	if r == op.ArgMax {
		to = strided.Int64
	}
	return unary(r.String(), t, to, rowMajor, rowMajor, shape, kept, func(dst, src strided.Array) { kernels.Reduce(r, t, dst, src) })
}

func pooling(p op.Pooling, order fixture.Order, shape []int, size, stride, pad int) workload {
	w := op.Window{Size: size, Stride: stride, Dilation: 1, PadBefore: pad, PadAfter: pad}
	side, windows := (shape[2]+2*pad-size)/stride+1, []op.Window{w, w}
	return unary(fmt.Sprint("pool", p, "/", size), strided.Float32, strided.Float32, order, order, shape, []int{shape[0], shape[1], side, side},
		func(dst, src strided.Array) { kernels.Pool(p, dst, src, windows) })
}

func perChannel(order fixture.Order, shape ...int) workload {
	return workload{fmt.Sprint("prelu", shape, "order", order), func(m fixture.Maker) (strided.Array, func()) {
		dst, x, c := m.Blank(strided.Float32, shape, order), m.Random(strided.Float32, shape, order), m.Random(strided.Float32, []int{shape[1], 1, 1}, rowMajor)
		run, data := kernels.Fuse(scaleShiftPReLU, dst.Layout, []strided.Layout{x.Layout, c.Layout, c.Layout, c.Layout}), [][]byte{x.Data, c.Data, c.Data, c.Data}
		return dst, func() { run(dst.Data, data) }
	}}
}

func gathering(t strided.Type, n int, table ...int) workload {
	return workload{fmt.Sprint("gather/", t, n, table), func(m fixture.Maker) (strided.Array, func()) {
		dst, src, indices := m.Blank(t, append([]int{n}, table[1:]...), rowMajor), m.Random(t, table, rowMajor), []strided.Array{anyPicks(m, n, table[0])}
		return dst, func() { _ = kernels.Gather(dst, src, indices) }
	}}
}

// gatheringColumns is x[:, picks].
func gatheringColumns(t strided.Type, rows, cols, n int) workload {
	return workload{fmt.Sprint("columns/", t, n, []int{rows, cols}), func(m fixture.Maker) (strided.Array, func()) {
		dst, src := m.Blank(t, []int{n, rows}, fixture.Transposed), m.Random(t, []int{cols, rows}, fixture.Transposed)
		indices := []strided.Array{anyPicks(m, n, cols)}
		return dst, func() { _ = kernels.Gather(dst, src, indices) }
	}}
}

func anyPicks(m fixture.Maker, n, size int) strided.Array {
	picks := make([]int64, n)
	for i := range picks {
		picks[i] = int64(m.IntN(size))
	}
	return arrayOf(strided.Int64, picks, n)
}

func convert(dst, src strided.Array) { kernels.Map(op.Copy, dst.Type, dst, src) }

func modelWorkloads() (list []workload) {
	const f32 = strided.Float32
	for _, shape := range [][]int{{1, 3, 224, 224}, {1, 10, 46, 46}, {1, 16, 112, 112}, {1, 64, 56, 56}, {1, 512, 7, 7}} {
		list = append(list, perChannel(channelsLast, shape...), perChannel(rowMajor, shape...),
			unary("layout", f32, f32, rowMajor, channelsLast, shape, shape, convert), unary("layout", f32, f32, channelsLast, rowMajor, shape, shape, convert),
			pooling(op.PoolMax, channelsLast, shape, 3, 2, 1), pooling(op.PoolMean, channelsLast, shape, 3, 1, 1),
			pooling(op.PoolMean, channelsLast, shape, shape[2], 1, 0), pooling(op.PoolMax, rowMajor, shape, 2, 2, 0))
	}
	for _, shape := range [][]int{{1, 1000}, {1, 2, 100, 100}, {1, 21, 1000}, {512, 128}} {
		for _, order := range []fixture.Order{rowMajor, channelsLast}[:min(len(shape)-1, 2)] {
			list = append(list, unary("softmax", f32, f32, order, order, shape, shape, func(dst, src strided.Array) { kernels.Softmax(dst, src, 1, false) }))
		}
	}
	return list
}

func arrayWorkloads(side int) (list []workload) {
	n := side * side
	flat, square, narrow := []int{n}, []int{side, side}, []int{n / 3, 3}
	for _, t := range []strided.Type{strided.Float32, strided.Float64, strided.Float16} {
		list = append(list, mapping(op.Add, t, rowMajor, []int{10}, []int{10}), mapping(op.Multiply, t, rowMajor, []int{10}, nil),
			mapping(op.Add, t, rowMajor, []int{1000}, []int{1000}), mapping(op.Add, t, rowMajor, flat, flat), mapping(op.Multiply, t, rowMajor, flat, nil),
			mapping(op.Add, t, rowMajor, square, []int{side}), mapping(op.Add, t, rowMajor, square, []int{side, 1}),
			mapping(op.Add, t, rowMajor, narrow, []int{3}), mapping(op.Divide, t, rowMajor, narrow, []int{n / 3, 1}),
			mapping(op.Add, t, fixture.Transposed, square, square), mapping(op.Copy, t, fixture.Transposed, square),
			mapping(op.Less, t, rowMajor, flat, flat), mapping(op.Where, t, rowMajor, flat, flat, flat))
		for _, code := range []op.Code{op.Exp, op.Log1p, op.Tanh, op.Sigmoid, op.Erf, op.Sin} {
			list = append(list, mapping(code, t, rowMajor, flat))
		}
		for _, r := range []op.Reduction{op.Sum, op.Max, op.ArgMax} {
			list = append(list, reducing(r, t, []int{10}, []int{1}), reducing(r, t, flat, []int{1}), reducing(r, t, square, []int{1, side}), reducing(r, t, square, []int{side, 1}),
				reducing(r, t, narrow, []int{1, 3}), reducing(r, t, narrow, []int{n / 3, 1}), reducing(r, t, []int{n / 20, 20}, []int{n / 20, 1}))
		}
		list = append(list, gathering(t, n, n), gathering(t, n/64, side, 64), gatheringColumns(t, side, side, side), gatheringColumns(t, n/3, 3, 2),
			unary("cast", t, strided.Int32, rowMajor, rowMajor, flat, flat, convert))
		for _, shape := range [][]int{flat, square} {
			list = append(list, unary("cumsum", t, t, rowMajor, rowMajor, shape, shape, func(dst, src strided.Array) { kernels.Scan(op.Sum, dst, src, 0) }),
				unary("sort", t, t, rowMajor, rowMajor, shape, shape, func(dst, src strided.Array) { kernels.Sort(dst, src, len(shape)-1, false) }),
				unary("sort", t, strided.Int64, rowMajor, rowMajor, shape, shape, func(dst, src strided.Array) { kernels.Sort(dst, src, len(shape)-1, true) }))
		}
	}
	return list
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	for _, w := range slices.Concat(modelWorkloads(), arrayWorkloads(300)) {
		t.Run(w.name, func(t *testing.T) {
			dst, run := w.prepare(fixture.New(t, 1))
			fixture.CheckRepeatable(t, dst, run)
		})
	}
}

func TestWarmKernelsDoNotAllocate(t *testing.T) {
	for _, w := range slices.Concat(modelWorkloads(), arrayWorkloads(100)) {
		_, run := w.prepare(fixture.New(t, 1))
		if n := fixture.Allocations(t, run); n > 0 {
			t.Errorf("%s allocates %v times", w.name, n)
		}
	}
}

func BenchmarkModels(b *testing.B) { benchmark(b, modelWorkloads()) }
func BenchmarkArrays(b *testing.B) { benchmark(b, arrayWorkloads(1000)) }

func BenchmarkLargeArrays(b *testing.B) { benchmark(b, arrayWorkloads(3162)) }

// benchmark reports the fastest batch of calls, which on a shared machine says more than the mean.
func benchmark(b *testing.B, list []workload) {
	for _, w := range list {
		b.Run(w.name, func(b *testing.B) {
			_, run := w.prepare(fixture.New(b, 1))
			batch, best := 1, float64(time.Hour)
			for b.Loop() {
				start := time.Now()
				for range batch {
					run()
				}
				elapsed := time.Since(start)
				best = min(best, float64(elapsed)/float64(batch))
				if elapsed < 20*time.Microsecond {
					batch *= 2
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best/1e3, "best-µs")
		})
	}
}
