// Package window pools, and spreads gradients back over the windows. Its loops run along the channels,
// so arrays that do not have those adjacent pass through buffers, a few images at a time.
package window

import (
	"math"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/fuse"
	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/reduce"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

const (
	batchArea   = 128 << 10 // elements that pass through the buffers at a time, unless one image has more
	largeWindow = 256       // elements from which a global pool needs pairwise sums
)

type job struct {
	geometry
	pooling      op.Pooling
	stored, work strided.Type
	large, small unsafe.Pointer
	in, out      buffer
}

var jobs scratch.Pool[job]

// Pool is kernels.Pool.
func Pool(p op.Pooling, dst, src *strided.Array, windows []op.Window) {
	if dst.Len() == 0 || poolGlobally(p, dst, src, windows) {
		return
	}
	j := jobs.Get()
	j.pooling, j.stored, j.work = p, dst.Type, loops.Working(src.Type)
	result := j.work
	if p == op.PoolArgMax {
		result = strided.Int64
	}
	j.inBatches(dst, src, result, func(small, large strided.Array) {
		j.bind(&large, &small, windows)
		walk.Share((*pooler)(j), j.images*j.rows(), j.rowWork())
	})
}

// Unpool is kernels.Unpool.
func Unpool(p op.Pooling, dst, grad *strided.Array, windows []op.Window) {
	if dst.Len() == 0 {
		return
	}
	j := jobs.Get()
	j.pooling, j.work = p, loops.Working(dst.Type)
	j.inBatches(dst, grad, j.work, func(large, small strided.Array) {
		fuse.Copy(&large, &strided.Array{Layout: strided.Layout{Type: j.work}, Data: strided.Bytes(zero[:])})
		if small.Len() > 0 {
			j.bind(&large, &small, windows)
			walk.Share((*spreader)(j), j.images, j.rows()*j.rowWork())
		}
	})
}

var (
	zero   [1]float64
	counts scratch.Pool[[1]float64]
)

// poolGlobally hands one large window over each whole image to package reduce, and reports whether it did.
func poolGlobally(p op.Pooling, dst, src *strided.Array, windows []op.Window) bool {
	area := 1
	for i, w := range windows {
		if w.Size != src.Shape[2+i] || w.Extent() != w.Size || w.PadBefore != 0 || dst.Shape[2+i] != 1 {
			return false
		}
		area *= w.Size
	}
	isMean := p == op.PoolMean || p == op.PoolMeanPadded
	if area < largeWindow && isReady(src, src.Type) || isMean && loops.Working(dst.Type) != dst.Type {
		return false
	}
	r := op.Sum
	switch p {
	case op.PoolMax:
		r = op.Max
	case op.PoolArgMax:
		r = op.ArgMax
	}
	reduce.Reduce(r, src.Type, dst, src)
	if isMean {
		count := counts.Get()
		count[0] = float64(area)
		fuse.Map(op.Divide, dst.Type, dst, []strided.Array{*dst, {Layout: strided.Layout{Type: strided.Float64}, Data: strided.Bytes(count[:])}})
		counts.Put(count)
	}
	return true
}

func isReady(a *strided.Array, t strided.Type) bool {
	return a.Type == t && (a.Strides[1] == 1 || a.Shape[1] == 1)
}

// inBatches calls compute on parts of dst and src that the loops can reach, and hands j back.
func (j *job) inBatches(dst, src *strided.Array, result strided.Type, compute func(dst, src strided.Array)) {
	images := dst.Shape[0]
	batch := images
	if !isReady(dst, result) || !isReady(src, j.work) {
		batch = max(batchArea/(max(dst.Len(), src.Len())/images), 1)
	}
	for first := 0; first < images; first += batch {
		count := min(batch, images-first)
		dstPart, z := j.out.cut(dst, first, count, result)
		srcPart, x := j.in.cut(src, first, count, j.work)
		if !isReady(src, j.work) {
			fuse.Copy(&x, &srcPart)
		}
		compute(z, x)
		if !isReady(dst, result) {
			fuse.Copy(&dstPart, &z)
		}
	}
	j.large, j.small = nil, nil
	jobs.Put(j)
}

type buffer struct {
	shape, strides [2 + spatialAxes]int
	memory         scratch.Buffer
}

// cut returns some images of a, and where the loops should find them.
func (b *buffer) cut(a *strided.Array, first, count int, t strided.Type) (part, ready strided.Array) {
	part = *a
	part.Shape, part.Offset = b.shape[:copy(b.shape[:], a.Shape)], a.Offset+first*a.Strides[0]
	part.Shape[0] = count
	if isReady(a, t) {
		return part, part
	}
	step := part.Shape[1]
	for i := len(part.Shape) - 1; i >= 2; i-- {
		b.strides[i], step = step, step*part.Shape[i]
	}
	b.strides[0], b.strides[1] = step, 1
	layout := strided.Layout{Type: t, Shape: part.Shape, Strides: b.strides[:len(part.Shape)]}
	return part, strided.Array{Layout: layout, Data: scratch.Slice[byte](&b.memory, part.Len()*t.Size())}
}

func (j *job) bind(large, small *strided.Array, windows []op.Window) {
	j.set(&large.Layout, &small.Layout, windows)
	if j.pooling != op.PoolArgMax {
		j.preferGapless()
	}
	j.large, j.small = nil, walk.First(small)
	if large.Len() > 0 {
		j.large = walk.First(large)
	}
}

// A bench is one goroutine's working memory.
type bench struct {
	stretch
	positions []int
	row       scratch.Buffer
}

var benches scratch.Pool[bench]

// A pooler's units are rows of windows.
type pooler job

func (j *pooler) Run(first, end int) {
	b, a := benches.Get(), &j.axes[lastAxis]
	fold := loops.FoldOf(op.Sum, j.work)
	if j.pooling == op.PoolMax || j.pooling == op.PoolArgMax {
		fold = loops.FoldOf(op.Max, j.work)
	}
	gapless := a.smallStep == j.channels*j.work.Size() && a.Stride*a.largeStep == a.smallStep
	for row := first; row < end; row++ {
		j.eachStretch(&b.stretch, row, func() {
			switch {
			case len(b.taps) == 0:
				j.fillEmpty(b)
			case j.pooling == op.PoolArgMax:
				j.locate(b, fold)
			default:
				pixels, n := b.windows, j.channels
				if gapless {
					pixels, n = 1, pixels*n
				}
				fold.Window(unsafe.Add(j.small, b.small), unsafe.Add(j.large, b.large), unsafe.Pointer(&b.taps[0]), len(b.taps),
					pixels, n, a.smallStep, a.Stride*a.largeStep, b.scale(j.pooling))
			}
		})
	}
	benches.Put(b)
}

// lowest holds the lowest finite value of each type of float.
var lowest = [...]float64{
	strided.Float16: -65504, strided.BFloat16: -0x1.fep127, strided.Float32: -math.MaxFloat32, strided.Float64: -math.MaxFloat64,
}

func (j *pooler) fillEmpty(b *bench) {
	value, size := b.row.Reserve(8), j.work.Size()
	switch j.pooling {
	case op.PoolMax:
		loops.Cast(strided.Float64, j.work)(value, unsafe.Pointer(&lowest[j.stored]), nil, nil, 1)
	case op.PoolArgMax:
		*(*int64)(value), size = -1, 8
	default:
		*(*int64)(value) = 0
	}
	for w := range b.windows {
		loops.Fill(unsafe.Add(j.small, b.small+w*j.axes[lastAxis].smallStep), value, j.channels, size)
	}
}

func (j *pooler) locate(b *bench, fold *loops.Fold) {
	a := &j.axes[lastAxis]
	steps := [spatialAxes]int{j.axes[1].large * a.large, a.large, 1}
	b.positions = b.offsets(b.positions[:0], &j.geometry, steps)
	corner := b.spans[0].first*steps[0] + b.spans[1].first*steps[1] + b.spans[2].first
	best := b.row.Reserve(j.channels * j.work.Size())
	for w := range b.windows {
		dst, src := unsafe.Add(j.small, b.small+w*a.smallStep), unsafe.Add(j.large, b.large+w*a.Stride*a.largeStep)
		fold.Down(best, src, src, 0, j.channels, 0)
		*(*int64)(dst) = int64(corner + w*a.Stride)
		loops.Fill(dst, dst, j.channels, 8)
		for t := 1; t < len(b.taps); t++ {
			fold.Challenge(best, dst, unsafe.Add(src, b.taps[t]), j.channels, corner+w*a.Stride+b.positions[t])
		}
	}
}

// A spreader's units are images, since the windows of neighbouring rows overlap.
type spreader job

func (j *spreader) Run(first, end int) {
	b, a := benches.Get(), &j.axes[lastAxis]
	fold, rowBytes := loops.FoldOf(op.Sum, j.work), j.channels*j.work.Size()
	shares := b.row.Reserve(a.small * rowBytes)
	for row := first * j.rows(); row < end*j.rows(); row++ {
		j.eachStretch(&b.stretch, row, func() {
			if len(b.taps) == 0 {
				return
			}
			itself := unsafe.Pointer(&b.taps[0]) // the first tap is 0
			fold.Window(shares, unsafe.Add(j.small, b.small), itself, 1, b.windows, j.channels, rowBytes, a.smallStep, b.scale(j.pooling))
			pixels, n := b.windows, j.channels
			if a.Stride*a.largeStep == rowBytes {
				pixels, n = 1, pixels*n
			}
			for _, tap := range b.taps {
				for w := range pixels {
					dst := unsafe.Add(j.large, b.large+tap+w*a.Stride*a.largeStep)
					fold.Down(dst, dst, unsafe.Add(shares, w*rowBytes), 1, n, 0)
				}
			}
		})
	}
	benches.Put(b)
}
