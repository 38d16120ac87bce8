package gemm

import (
	"math"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// MaxChunk is the most terms of a sum that are taken at a time, so that a panel stays near the core.
const MaxChunk = 320

// Even returns the length of the fewest, most equal pieces of at most limit that cover n.
// It is a multiple of quantum, as limit must be, unless one piece is enough.
func Even(n, limit, quantum int) int {
	if n <= limit {
		return n
	}
	return walk.Pieces(walk.Pieces(n, walk.Pieces(n, limit)), quantum) * quantum
}

// Packed is the right operand of a product, in the order in which the kernels read it:
// by chunk of rows, then by panel, then by row.
type Packed[T micro.Number] struct {
	Set    micro.Set[T]
	Panels []micro.Panel
	Depth  int // rows
	Chunk  int // rows in each chunk but the last
	Width  int // columns, with the panels' padding
	Data   []T
	finite bool
}

// NewPacked lays out a matrix in buffer. Its elements are arbitrary until [Packed.Fill] sets them.
func NewPacked[T micro.Number](set micro.Set[T], panels []micro.Panel, depth int, buffer *scratch.Buffer) Packed[T] {
	p := NewLayout(set, panels, depth)
	p.Data = scratch.Slice[T](buffer, depth*p.Width)
	return p
}

// NewLayout is [NewPacked] without the data.
func NewLayout[T micro.Number](set micro.Set[T], panels []micro.Panel, depth int) Packed[T] {
	return Packed[T]{set, panels, depth, Even(depth, MaxChunk, 4), set.PackedColumns(panels), nil, false}
}

// Fill copies src to some of p's panels, from a row on. Column j of src is column j of the first of them,
// and is multiplied by scale[j] unless scale is nil.
func (p *Packed[T]) Fill(panels []micro.Panel, row int, src View[T], scale []T) {
	if scale == nil && p.Chunk == p.Depth {
		count := p.fillByRows(panels, row, src)
		done := count * panels[0].Width
		panels, src = panels[count:], src.Block(0, done, src.Rows, src.Columns-done)
	}
	// A few rows of every panel at a time keep a row-major source streaming.
	band := p.Chunk
	if src.ColumnStride == 1 && len(panels) > 2 {
		band = 16
	}
	for done := 0; done < src.Rows; {
		first := 0
		if row >= p.Chunk {
			first = row - row%p.Chunk
		}
		depth := min(p.Chunk, p.Depth-first)
		rows := min(band, src.Rows-done, first+depth-row)
		for i := range panels {
			panel := &panels[i]
			padded := p.Set.Padded(panel.Width)
			data := p.Data[first*p.Width+panel.Before*depth+(row-first)*padded:][:rows*padded]
			if padded != panel.Width {
				clear(data) // stale subnormal numbers would slow the unused lanes
			}
			column := panel.Column - panels[0].Column
			if src.ColumnStride != 1 ||
				!micro.CopyRows(&data[0], &src.Data[src.At+done*src.RowStride+column], padded, src.RowStride, rows, panel.Width) {
				Move(Dense(data, rows, panel.Width, padded), src.Block(done, column, rows, panel.Width))
			}
			if scale != nil {
				ScaleRows(data, padded, scale[column:][:panel.Width])
			}
		}
		done, row = done+rows, row+rows
	}
}

// fillByRows deals each row of src out to the first panels that are a cache line wide, if they are many,
// and returns their count.
func (p *Packed[T]) fillByRows(panels []micro.Panel, row int, src View[T]) int {
	count, width := 0, scratch.Line/sizeOf[T]()
	for count < len(panels) && panels[count].Width == width {
		count++
	}
	if count < 6 || src.ColumnStride != 1 || !p.Set.Vectorized() {
		return 0
	}
	packed := p.Data[panels[0].Before*p.Depth+row*width:]
	for r := range src.Rows {
		if !micro.CopyRows(&packed[r*width], &src.Data[src.At+r*src.RowStride], p.Depth*width, width, count, width) {
			return 0
		}
	}
	return count
}

// Seal is for a filled p that will serve many products. It finds out once what each would have to.
func (p *Packed[T]) Seal() {
	if data, ok := any(p.Data).([]float32); ok && p.Set.SkipsZeros(math.MaxInt, p.Width, p.Chunk) {
		var sum float32
		loops.FoldOf(op.Sum, strided.Float32).Across(unsafe.Pointer(&sum), unsafe.Pointer(&data[0]), 1, len(data), 0)
		p.finite = sum-sum == 0
	}
}

// ScaleRows multiplies the start of each row, whose length is stride, by scale.
func ScaleRows[T micro.Number](data []T, stride int, scale []T) {
	for ; len(data) > 0; data = data[stride:] {
		row := data[:len(scale)]
		for j, factor := range scale {
			row[j] *= factor
		}
	}
}

// Multiply computes product with p as its B, a chunk at a time. Product.Panels chooses among p's panels.
func (p *Packed[T]) Multiply(product *micro.Product[T]) {
	steps, epilogue, accumulate := product.Steps, product.Epilogue, product.Accumulate
	product.B.Data, product.BStride, product.Epilogue, product.Finite = p.Data, 0, nil, p.finite
	for first := 0; first < p.Depth; first += p.Chunk {
		end := min(first+p.Chunk, p.Depth)
		if end == p.Depth {
			product.Epilogue = epilogue
		}
		product.B.At, product.Steps = first*p.Width, steps[first:end]
		p.Set.Multiply(product)
		product.Accumulate = true
	}
	product.Steps, product.Accumulate = steps, accumulate
}
