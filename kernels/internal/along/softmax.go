package along

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// longestColumn bounds the lines that are summed from top to bottom, where errors grow with length.
const longestColumn = 128

// longestStaged bounds the tiles that pass through a buffer, which helps only while it stays in the cache.
const longestStaged = 32 << 10

type softmax struct {
	lines
	log bool
}

var softmaxes scratch.Pool[softmax]

// Softmax is kernels.Softmax.
func Softmax(dst, src *strided.Array, axis int, log bool) {
	if dst.Len() == 0 {
		return
	}
	s := softmaxes.Get()
	s.arrange(dst, src, axis)
	s.log = log
	s.down = s.interleaved() && s.line.Size <= longestColumn || s.line.Size < 2*shortLine && s.across.Size > s.line.Size
	width := tileArea / s.line.Size
	if s.down || s.interleaved() {
		width = max(width&^15, 16) // whole vectors and cache lines
	}
	s.share(s, width, 6)
	softmaxes.Put(s)
}

// Run normalises tiles.
func (s *softmax) Run(first, end int) {
	b := benches.Get()
	size := s.work.Size()
	totals := b.a.Reserve(s.width * size)
	for i := first; i < end; i++ {
		dst, src, rows, cols := s.tile(i)
		count := rows
		if s.down {
			count = cols
		}
		x, z := b.in.Load(src, rows, cols, s.from, s.work), b.out.Target(dst, rows, cols, s.work, s.to)
		s.fold(b, op.Max, totals, x, rows, cols)
		shifted, exps, finish, combine := z, z, op.Reciprocal, op.Multiply
		if s.log {
			exps, finish, combine = loops.Dense(b.c.Reserve(rows*cols*size), cols, size), op.Log, op.Subtract
		} else if rows*cols <= longestStaged {
			// The slow loop is then the first to write the result, and so hides the wait for its memory.
			shifted = loops.Dense(b.c.Reserve(rows*cols*size), cols, size)
		}
		s.apply(b, op.Subtract, shifted, x, totals, rows, cols)
		loops.Map(op.Exp, s.work)(exps.First, shifted.First, nil, nil, rows*cols)
		s.fold(b, op.Sum, totals, exps, rows, cols)
		loops.Map(finish, s.work)(totals, totals, nil, nil, count)
		s.apply(b, combine, z, z, totals, rows, cols)
		b.out.Store(dst, z, rows, cols, s.work, s.to)
	}
	benches.Put(b)
}

// fold folds each line of x.
func (s *softmax) fold(b *bench, r op.Reduction, totals unsafe.Pointer, x loops.Matrix, rows, cols int) {
	fold, size := loops.FoldOf(r, s.work), s.work.Size()
	switch {
	case s.down:
		fold.Down(totals, x.First, x.Row(min(1, rows-1)), rows-1, cols, x.RowStep)
	case cols <= 2*tileArea:
		fold.Across(totals, x.First, rows, cols, x.RowStep)
	default: // in two stages, to keep the error of a long sum small
		whole, left := (cols-1)/tileArea, (cols-1)%tileArea+1
		pieces := b.b.Reserve((whole + 1) * size)
		for row := range rows {
			fold.Across(pieces, x.Row(row), whole, tileArea, tileArea*size)
			fold.Across(unsafe.Add(pieces, whole*size), x.From(row, cols-left).First, 1, left, 0)
			fold.Across(unsafe.Add(totals, row*size), pieces, 1, whole+1, 0)
		}
	}
}

// apply combines each element of x with the total of its line.
func (s *softmax) apply(b *bench, code op.Code, z, x loops.Matrix, totals unsafe.Pointer, rows, cols int) {
	loop, size := loops.Map(code, s.work), s.work.Size()
	switch {
	case s.down:
		for row := range rows {
			loop(z.Row(row), x.Row(row), totals, nil, cols)
		}
	case rows*cols <= tileArea && x.IsDense(rows, cols, size):
		spread := loops.Dense(b.b.Reserve(rows*cols*size), cols, size)
		loops.Copy(spread, loops.Matrix{First: totals, RowStep: size}, rows, cols, size)
		loop(z.First, x.First, spread.First, nil, rows*cols)
	default:
		spread := b.b.Reserve(min(cols, tileArea) * size)
		for row := range rows {
			loops.Fill(spread, unsafe.Add(totals, row*size), min(cols, tileArea), size)
			for col := 0; col < cols; col += tileArea {
				loop(z.From(row, col).First, x.From(row, col).First, spread, nil, min(cols-col, tileArea))
			}
		}
	}
}
