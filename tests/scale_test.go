package tests

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/legacy"
)

func demoModel(tb testing.TB) *legacy.Model {
	m, err := legacy.Open(tb.Context(), "../docs/examples/shapes")
	codectest.Check(tb, err)
	return m
}

func pictures(batch, height, width int) map[string]legacy.NDArray {
	return map[string]legacy.NDArray{"data": legacy.Ones(context.Background(), []int{batch, 3, height, width})}
}

// share makes so many calls from so many goroutines.
func share(goroutines, calls int, call func(i int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range goroutines {
		wg.Go(func() {
			for i := int(next.Add(1)); i <= calls; i = int(next.Add(1)) {
				call(i)
			}
		})
	}
	wg.Wait()
}

func BenchmarkGoroutines(b *testing.B) {
	m, inputs := demoModel(b), pictures(1, 128, 128)
	for _, goroutines := range []int{2, 64} {
		b.Run(fmt.Sprint(goroutines), func(b *testing.B) {
			b.ReportAllocs()
			share(goroutines, b.N, func(int) {
				if _, err := m.Run(context.Background(), inputs); err != nil {
					b.Error(err)
				}
			})
		})
	}
}

func BenchmarkBatch(b *testing.B) {
	m := demoModel(b)
	for _, batch := range []int{8, 80, 800} {
		inputs := pictures(batch, 32, 32)
		b.Run(fmt.Sprint(batch), func(b *testing.B) {
			for b.Loop() {
				_, err := m.Run(b.Context(), inputs)
				codectest.Check(b, err)
			}
		})
	}
}

// savedChain returns the prefix of a checkpoint that is a chain of residual layers.
func savedChain(b *testing.B, nodes int) string {
	ctx := b.Context()
	x := legacy.Var(ctx, "data")
	for range nodes / 4 {
		x = legacy.ElemwiseAdd(x, legacy.Tanh(legacy.FullyConnected(x, legacy.Zeros(ctx, []int{8, 8}), legacy.NDArray{}, 8)))
	}
	g, err := legacy.Group(x)
	codectest.Check(b, err)
	prefix := filepath.Join(b.TempDir(), "chain")
	codectest.Check(b, legacy.SaveCheckpoint(ctx, prefix, 0, g, nil))
	return prefix
}

// BenchmarkNodes loads, compiles and runs graphs, and reports the median cost of ten times the nodes.
// The two sizes take turns, since the machine's speed drifts by more than they differ.
func BenchmarkNodes(b *testing.B) {
	cost := func(prefix string, times int) (seconds, bytes float64) {
		for range times {
			var before, after runtime.MemStats
			debug.FreeOSMemory() // Both sizes start as a new process does, with no pages at hand.
			runtime.ReadMemStats(&before)
			start := time.Now()
			m, err := legacy.Open(b.Context(), prefix)
			codectest.Check(b, err)
			_, err = m.Run(b.Context(), map[string]legacy.NDArray{"data": legacy.Ones(b.Context(), []int{2, 8})})
			codectest.Check(b, err)
			seconds += time.Since(start).Seconds()
			runtime.ReadMemStats(&after)
			bytes += float64(after.TotalAlloc - before.TotalAlloc)
		}
		return seconds / float64(times), bytes / float64(times)
	}
	for _, nodes := range []int{10000, 100000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			small, large := savedChain(b, nodes/10), savedChain(b, nodes)
			var times, memories []float64
			for b.Loop() {
				smallSeconds, smallBytes := cost(small, 10)
				seconds, bytes := cost(large, 1)
				times, memories = append(times, seconds/smallSeconds), append(memories, bytes/smallBytes)
			}
			for unit, ratios := range map[string][]float64{"x-time": times, "x-memory": memories} {
				slices.Sort(ratios)
				b.ReportMetric(ratios[len(ratios)/2], unit)
			}
		})
	}
}

// BenchmarkSoak shares one model among 64 goroutines over 10,000 input sizes, cancelling every
// seventh run, and reports the live heap after each half.
func BenchmarkSoak(b *testing.B) {
	m := demoModel(b)
	for b.Loop() {
		for half, unit := range []string{"MB-halfway", "MB-at-end"} {
			share(64, 5000, func(i int) {
				size := (2*i + half) * 7919 % 10000
				ctx, cancel := context.WithCancel(context.Background())
				defer cancel()
				if i%7 == 0 {
					time.AfterFunc(100*time.Microsecond, cancel)
				}
				if _, err := m.Run(ctx, pictures(1, 8+size/100, 8+size%100)); err != nil && !errors.Is(err, ctx.Err()) {
					b.Error(err)
				}
			})
			runtime.GC()
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			b.ReportMetric(float64(stats.HeapAlloc)/(1<<20), unit)
		}
	}
}

func TestAWarmRunAllocatesLittle(t *testing.T) {
	m, inputs := demoModel(t), pictures(4, 64, 64)
	allocations := testing.AllocsPerRun(10, func() {
		_, err := m.Run(t.Context(), inputs)
		codectest.Check(t, err)
	})
	if allocations > 60 && !testing.Short() { // The race detector, which runs the short tests, empties pools.
		t.Errorf("%v allocations", allocations)
	}
}
