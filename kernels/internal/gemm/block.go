package gemm

import (
	"slices"

	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/strided"
)

const (
	bandBytes = 128 << 10 // of an operand at a time, which the second-level cache holds
	nearBytes = 32 << 10  // what the first-level cache holds
	farBytes  = 24 << 20  // and the last-level one, from which asking ahead only slows a matrix-vector product
)

// multiplyTiles computes a block with the tile kernels. A chunk of b is packed once, and bands of a pass by it.
func multiplyTiles[T micro.Number](set micro.Set[T], w *workspace, p *problem, chunk int) {
	direct := w.isReady(&p.dst) && p.dst.columnStride == 1
	sums := view[T](&p.dst, p.m, p.n)
	if !direct {
		sums = temporary[T](&w.sums, p.m, p.n)
	}
	w.panels = set.AppendPanels(w.panels[:0], 0, p.n, 0)
	// A short chunk is soon done with its band, so then it is the sums that should stay near.
	band := Even(p.m, walk.Pieces(bandBytes/sizeOf[T]()/max(chunk, 128), micro.RowQuantum)*micro.RowQuantum, micro.RowQuantum)
	for k := 0; k < p.k; k += chunk {
		depth := min(chunk, p.k-k)
		b, plain := NewPacked(set, w.panels, depth, &w.b), load[T](&w.converter, p.b.from(k, 0), depth, p.n, &w.convertedB)
		inPlace := p.readsInPlace(sizeOf[T]()) && !p.adds && b.Width == p.n && plain.ColumnStride == 1
		if !inPlace {
			b.Fill(w.panels, 0, plain, nil)
		}
		for row := 0; row < p.m; row += band {
			a := load[T](&w.converter, p.a.from(row, k), min(band, p.m-row), depth, &w.convertedA)
			if isScattered(&a, p.n) {
				gathered := temporary[T](&w.a, a.Rows, depth+scratch.Line/sizeOf[T]()).Block(0, 0, a.Rows, depth)
				Move(gathered, a)
				a = gathered
			}
			w.tabulate(a.Rows, depth, a.RowStride, a.ColumnStride, sums.RowStride)
			var next micro.Stream
			if p.distant {
				next = stream[T](w, p.a.from(row+band, k), min(band, p.m-row-band), depth)
			}
			product := micro.Product[T]{
				A: a.Ref, C: sums.Plus(row * sums.RowStride), Rows: w.rows, Steps: w.steps, Panels: w.panels,
				Adjacent: a.ColumnStride == 1, Accumulate: k > 0 || p.adds, Prefetch: true, Sparse: true, Distant: p.spills && direct, Next: next,
			}
			if inPlace {
				product.B, product.BStride, product.Prefetch = plain.Ref, plain.RowStride, false
				set.Multiply(&product)
			} else {
				b.Multiply(&product)
			}
		}
	}
	if !direct {
		store(&w.converter, p.dst, sums)
	}
}

// stream returns the corner of an operand, for fetching ahead, if it lies in runs.
func stream[T any](w *workspace, o operand, rows, columns int) micro.Stream {
	if o.columnStride != 1 {
		o, rows, columns = o.transposed(), columns, rows
	}
	if !w.isReady(&o) || o.columnStride != 1 || o.rowStride <= 0 {
		return micro.Stream{}
	}
	return micro.NewStream(view[T](&o, rows, columns).Ref, columns, o.rowStride, rows)
}

// multiplySmall computes whole problems that need neither blocking nor conversion, with one set-up for them all.
func multiplySmall[T micro.Number](j *job, w *workspace, first, end int) {
	set, b := micro.Best[T](j.n), view[T](&j.b, j.k, j.n)
	w.panels = set.AppendPanels(w.panels[:0], 0, j.n, 0)
	w.tabulate(j.m, j.k, j.a.rowStride, j.a.columnStride, j.dst.rowStride)
	packed := NewPacked(set, w.panels, j.k, &w.b)
	inPlace := b.ColumnStride == 1 && b.RowStride == packed.Width && packed.Width == j.n
	var p micro.Product[T]
	p.A.Data, p.B.Data, p.C.Data = strided.Elements[T](j.a.data), b.Data, strided.Elements[T](j.dst.data)
	p.Rows, p.Steps, p.Panels, p.BStride = w.rows, w.steps, w.panels, b.RowStride
	p.Adjacent = j.a.columnStride == 1
	for item := first; item < end; item++ {
		p.C.At, p.A.At, b.At = j.offsets(item)
		if inPlace {
			p.B.At = b.At
			set.Multiply(&p)
		} else {
			packed.Fill(w.panels, 0, b, nil)
			packed.Multiply(&p)
		}
	}
}

// multiplyTiny computes whole problems that are done before any set-up would be.
func multiplyTiny[T micro.Number](j *job, first, end int) {
	dst, a, b := strided.Elements[T](j.dst.data), strided.Elements[T](j.a.data), strided.Elements[T](j.b.data)
	for item := first; item < end; item++ {
		dstAt, aAt, bAt := j.offsets(item)
		for row := range j.m {
			for column := range j.n {
				dst[dstAt+row*j.dst.rowStride+column*j.dst.columnStride] =
					dot(a, b, aAt+row*j.a.rowStride, bAt+column*j.b.columnStride, j)
			}
		}
	}
}

func dot[T micro.Number](a, b []T, aAt, bAt int, j *job) (sum T) {
	for range j.k {
		sum += a[aAt] * b[bAt]
		aAt, bAt = aAt+j.a.columnStride, bAt+j.b.rowStride
	}
	return sum
}

// isScattered reports whether a band of a is worth gathering before it meets so many columns.
// Rows that are far apart compete for the same cache sets.
func isScattered[T any](a *View[T], columns int) bool {
	if a.ColumnStride != 1 {
		return columns >= 64 && a.Rows >= 8
	}
	return columns >= 256 && a.Rows > micro.RowQuantum && a.RowStride > 2*a.Columns
}

// tabulate describes a strided matrix to the tile kernels.
func (w *workspace) tabulate(rows, depth, rowStride, columnStride, dstStride int) {
	shape := [...]int{rows, depth, rowStride, columnStride, dstStride}
	if shape == w.tabulated {
		return
	}
	w.tabulated = shape
	w.rows, w.steps = slices.Grow(w.rows[:0], rows)[:rows], slices.Grow(w.steps[:0], depth)[:depth]
	for i := range w.rows {
		w.rows[i] = micro.Row{A: i * rowStride, C: i * dstStride}
	}
	for k := range w.steps {
		w.steps[k] = k * columnStride
	}
}

// multiplyNarrow computes a block as a few matrix-vector products, which read a from memory once.
func multiplyNarrow[T micro.Number](w *workspace, p *problem, how method) {
	const dotChunk = 4096
	budget := bandBytes / sizeOf[T]()
	set, chunk, band := micro.Best[T](p.m), max(budget/p.m&^3, 4), p.m
	if how == dots {
		set, chunk = micro.Best[T](p.k), min(p.k, dotChunk)
		band = max(budget/chunk&^3, 4)
	}
	ys := temporary[T](&w.sums, p.n, p.m+micro.MaxLanes)
	clear(ys.Data)
	for k := 0; k < p.k; k += chunk {
		depth := min(chunk, p.k-k)
		xs := load[T](&w.converter, p.b.from(k, 0), depth, p.n, &w.convertedB).Transposed()
		if xs.ColumnStride != 1 {
			gathered := temporary[T](&w.b, p.n, depth)
			Move(gathered, xs)
			xs = gathered
		}
		for row := 0; row < p.m; row += band {
			a, rows, columns := p.a.from(row, k), min(band, p.m-row), depth
			if how == axpys {
				a, rows, columns = a.transposed(), columns, rows
			}
			block := load[T](&w.converter, a, rows, columns, &w.convertedA)
			for i := range p.n {
				y, x := ys.Data[i*ys.RowStride+row:], xs.Data[xs.At+i*xs.RowStride:]
				if how == dots {
					matrix := block.matrix()
					matrix.Distant = i == 0 && p.distant
					set.Dots(y, matrix, x)
				} else {
					set.Axpys(y, block.matrix(), x)
				}
			}
		}
	}
	store(&w.converter, p.dst, ys.Block(0, 0, p.n, p.m).Transposed())
}
