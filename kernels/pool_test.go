package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// anyPool returns shapes before and after pooling. Some last windows overhang, some pools are global, and
// some have one channel and do not slide along the last axis, as in local response normalisation.
func anyPool(m fixture.Maker) (large, small []int, windows []op.Window) {
	large = []int{1 + m.IntN(2), fixture.Pick(m, 1, 3, 10, 16, 37, 70)}
	axes, global, lengthwise := 1+m.IntN(3), m.IntN(5) == 0, m.IntN(3) == 0
	if lengthwise {
		large[1] = 1
	}
	small = slices.Clone(large)
	for axis := range axes {
		n := 1 + m.IntN([]int{300, 20, 5}[axes-1])
		w := op.Window{Size: 1 + m.IntN(3), Stride: 1 + m.IntN(3), Dilation: 1 + m.IntN(4)/3, PadBefore: m.IntN(3), PadAfter: m.IntN(3)}
		if global {
			w = op.Window{Size: n, Stride: 1, Dilation: 1}
		}
		if lengthwise && axis == axes-1 {
			w.Size = 1
		}
		slack := max(n+w.PadBefore+w.PadAfter-w.Extent(), 0) + m.IntN(2)*(w.Stride-1)
		large, small, windows = append(large, n), append(small, slack/w.Stride+1), append(windows, w)
	}
	return large, small, windows
}

// covered returns the row-major positions that the window of one result covers, and what a pooling divides by.
func covered(p op.Pooling, large, small []int, windows []op.Window, result int) (positions []int, divisor complex128) {
	index := unravel(result, small)
	positions, padded := []int{index[0]*large[1] + index[1]}, 1
	for i, w := range windows {
		var inside []int
		count := 0
		for k := range w.Size {
			at := index[2+i]*w.Stride - w.PadBefore + k*w.Dilation
			if at < large[2+i]+w.PadAfter {
				count++
			}
			if 0 <= at && at < large[2+i] {
				inside = append(inside, at)
			}
		}
		var longer []int
		for _, position := range positions {
			for _, at := range inside {
				longer = append(longer, position*large[2+i]+at)
			}
		}
		positions, padded = longer, padded*count
	}
	switch p {
	case op.PoolMean:
		return positions, number(len(positions))
	case op.PoolMeanPadded:
		return positions, number(padded)
	}
	return positions, 1
}

func TestMaxPools(t *testing.T) {
	lowest := map[strided.Type]complex128{
		strided.Float16: -65504, strided.BFloat16: -3.3895313892515355e38, strided.Float32: -math.MaxFloat32, strided.Float64: -math.MaxFloat64,
	}
	eachTrial(t, 100, func(t *testing.T, m fixture.Maker) {
		large, small, windows := anyPool(m)
		src := withTies(m, anyFloat(m), large)
		x, values, places := fixture.Values(src), make([]complex128, area(small)), make([]complex128, area(small))
		for i := range values {
			values[i], places[i] = lowest[src.Type], -1
			positions, _ := covered(op.PoolMax, large, small, windows, i)
			for _, at := range positions {
				if compare(x[at], values[i]) > 0 {
					values[i], places[i] = x[at], number(at%area(large[2:]))
				}
			}
		}
		dst, where := blank(m, src.Type, small), blank(m, strided.Int64, small)
		kernels.Pool(op.PoolMax, dst, src, windows)
		fixture.Check(t, dst, values, 0)
		kernels.Pool(op.PoolArgMax, where, src, windows)
		fixture.Check(t, where, places, 0)
	})
}

func TestLinearPoolsAndTheirTransposes(t *testing.T) {
	eachTrial(t, 100, func(t *testing.T, m fixture.Maker) {
		large, small, windows := anyPool(m)
		p, typ := fixture.Pick(m, op.PoolSum, op.PoolMean, op.PoolMeanPadded), anyFloat(m)
		src, grad := random(m, typ, large), random(m, typ, small)
		x, g := fixture.Values(src), fixture.Values(grad)
		pooled, spread := make([]complex128, len(g)), make([]complex128, len(x))
		for i := range pooled {
			positions, divisor := covered(p, large, small, windows, i)
			for _, at := range positions {
				pooled[i] += x[at] / divisor
				spread[at] += g[i] / divisor
			}
		}
		dst, back := blank(m, typ, small), blank(m, typ, large)
		kernels.Pool(p, dst, src, windows)
		fixture.Check(t, dst, pooled, fixture.Tolerance(typ))
		kernels.Unpool(p, back, grad, windows)
		fixture.Check(t, back, spread, fixture.Tolerance(typ))
	})
}

func TestPoolOfNothingButPadding(t *testing.T) {
	m, windows := fixture.New(t, 1), []op.Window{{Size: 2, Stride: 1, Dilation: 1, PadBefore: 1, PadAfter: 1}}
	dst := m.Blank(strided.Float32, []int{2, 3, 1}, fixture.RowMajor)
	kernels.Pool(op.PoolMeanPadded, dst, m.Blank(strided.Float32, []int{2, 3, 0}, fixture.RowMajor), windows)
	fixture.Check(t, dst, make([]complex128, 6), 0)
}
