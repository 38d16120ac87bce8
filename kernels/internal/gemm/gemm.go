// Package gemm multiplies matrices. It cuts a product into parts for the cores and into blocks for
// the caches, and leaves the arithmetic to package micro. Convolution shares its views and its packing.
package gemm

import (
	"github.com/mxnp/mxnp/kernels/internal/fuse"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A problem is dst (m, n) = a (m, k) times b (k, n).
type problem struct {
	dst, a, b operand
	m, n, k   int
	swapped   bool // a and b have changed places
	adds      bool // the product is added to dst
	distant   bool // the whole of a is too large for the caches
	spills    bool // and so is dst
}

// transpose restates p as dst' = b' a'.
func (p *problem) transpose() {
	p.dst, p.a, p.b = p.dst.transposed(), p.b.transposed(), p.a.transposed()
	p.m, p.n, p.swapped = p.n, p.m, !p.swapped
}

// A job is a batch of problems. Its units of work are the blocks of each result.
type job struct {
	problem
	batch  walk.Grid // over dst, a and b, in elements
	method method
	chunk  int // of the depth, for tiles
	sum    strided.Type

	blockRows, blockColumns int
	down, across            int // blocks in a result
	split                   walk.Split

	stretches int // of the depth, if the job is deep
	partials  scratch.Buffer
}

// A workspace is what one core needs for a block.
type workspace struct {
	converter
	convertedA, convertedB, a, b, sums scratch.Buffer

	rows   []micro.Row
	steps  []int
	panels []micro.Panel

	tabulated [5]int // the matrix that rows and steps describe
}

var (
	jobs       scratch.Pool[job]
	workspaces scratch.Pool[workspace]
)

// Multiply is kernels.MatMul.
func Multiply(dst, a, b *strided.Array) {
	rank := len(dst.Shape)
	switch {
	case dst.Len() == 0:
		return
	case a.Shape[rank-1] == 0:
		Zero(dst)
		return
	}
	j := jobs.Get()
	j.dst.set(dst)
	j.a.set(a)
	j.b.set(b)
	j.m, j.n, j.k = dst.Shape[rank-2], dst.Shape[rank-1], a.Shape[rank-1]
	j.swapped, j.adds, j.sum = false, false, sumType(dst.Type)
	j.findBatch(dst, a, b)
	j.plan()
	if !j.multiplyDeep() {
		pool.Run(j.split.Parts, j)
	}
	j.dst.data, j.a.data, j.b.data = nil, nil, nil
	jobs.Put(j)
}

// Zero clears an array.
func Zero(dst *strided.Array) {
	fuse.Copy(dst, &strided.Array{
		Layout: strided.Layout{Type: dst.Type, Shape: dst.Shape, Strides: make([]int, len(dst.Shape))},
		Data:   make([]byte, dst.Type.Size()),
	})
}

// findBatch collects the batch axes. Where they all share b and continue a's rows, they become more rows.
func (j *job) findBatch(dst, a, b *strided.Array) {
	j.batch.Reset(3)
	for axis, size := range dst.Shape[:len(dst.Shape)-2] {
		stride := func(x *strided.Array) int {
			if x.Shape[axis] == 1 {
				return 0
			}
			return x.Strides[axis]
		}
		j.batch.Add(size, stride(dst), stride(a), stride(b))
	}
	j.batch.Merge()
	for len(j.batch.Axes) > 0 {
		inner := j.batch.Axes[len(j.batch.Axes)-1]
		dstStep, aStep, bStep := inner.Steps[0], inner.Steps[1], inner.Steps[2]
		if bStep != 0 {
			return
		}
		if j.m == 1 {
			j.dst.rowStride, j.a.rowStride = dstStep, aStep
		} else if dstStep != j.m*j.dst.rowStride || aStep != j.m*j.a.rowStride {
			return
		}
		j.m *= j.batch.Pop().Size
	}
}

// offsets returns where the operands of one problem of the batch start.
func (j *job) offsets(item int) (dst, a, b int) {
	dst, a, b = j.batch.Offset(item, 0), j.batch.Offset(item, 1), j.batch.Offset(item, 2)
	if j.swapped {
		a, b = b, a
	}
	return j.dst.at + dst, j.a.at + a, j.b.at + b
}

// Do makes a job a pool.Task.
func (j *job) Do(part int) {
	switch first, end := j.split.Range(part); j.sum {
	case strided.Float32:
		solve[float32](j, first, end)
	case strided.Float64:
		solve[float64](j, first, end)
	case strided.Complex64:
		solve[complex64](j, first, end)
	case strided.Complex128:
		solve[complex128](j, first, end)
	default:
		solve[int64](j, first, end)
	}
}

// solve computes a range of units.
func solve[T micro.Number](j *job, first, end int) {
	if j.method == tiny {
		multiplyTiny[T](j, first, end)
		return
	}
	w := workspaces.Get()
	defer workspaces.Put(w)
	if j.method == small {
		multiplySmall[T](j, w, first, end)
		return
	}
	w.result, w.sum = j.dst.kind, j.sum
	for unit := first; unit < end; unit++ {
		if p := j.block(unit); j.method == tiles {
			multiplyTiles(micro.Best[T](j.n), w, &p, j.chunk)
		} else {
			multiplyNarrow[T](w, &p, j.method)
		}
	}
}

// block returns a unit of work as a problem of its own.
func (j *job) block(unit int) problem {
	p, blocks := j.problem, j.down*j.across
	p.dst.at, p.a.at, p.b.at = j.offsets(unit / blocks)
	row, column := unit%blocks/j.across*j.blockRows, unit%j.across*j.blockColumns
	p.dst, p.a, p.b = p.dst.from(row, column), p.a.from(row, 0), p.b.from(0, column)
	p.m, p.n = min(j.blockRows, p.m-row), min(j.blockColumns, p.n-column)
	return p
}
