package fuse

import (
	"slices"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// A worker holds what one goroutine needs to evaluate tiles. The caller's is also the pool's task.
type worker struct {
	plan   *Plan
	split  walk.Split
	firsts []unsafe.Pointer // each operand's first element

	planes []unsafe.Pointer // each operand's first element in the current rows and columns
	laid   []unsafe.Pointer // where the buffer of each steady operand was filled from
	slots  []unsafe.Pointer // where each value's tile is
	memory scratch.Buffer

	laidRows, laidCols int

	runs    uint64 // that it has led
	laidFor runID  // Steady values last from one part of a run to the next.
}

type runID struct {
	leader *worker
	number uint64
}

var workers scratch.Pool[worker]

// Run evaluates the plan on the data of the arrays that it was built for.
func (p *Plan) Run(dst []byte, srcs [][]byte) {
	if p.tiles == 0 {
		return
	}
	w := workers.Get()
	w.plan, w.split = p, walk.SplitUnits(p.tiles, p.tileRows*p.tileCols*p.cost)
	w.firsts = append(w.firsts[:0], unsafe.Pointer(&dst[p.starts[0]]))
	for i, src := range srcs {
		w.firsts = append(w.firsts, unsafe.Pointer(&src[p.starts[i+1]]))
	}
	if w.runs++; w.split.Parts == 1 {
		w.evaluate(w, 0, p.tiles)
	} else {
		pool.Run(w.split.Parts, w)
	}
	w.release()
}

// Do evaluates one part on a worker of its own.
func (w *worker) Do(part int) {
	helper := workers.Get()
	helper.plan = w.plan
	first, end := w.split.Range(part)
	helper.evaluate(w, first, end)
	helper.release()
}

func (w *worker) release() {
	w.plan = nil
	workers.Put(w)
}

func resized(s []unsafe.Pointer, n int) []unsafe.Pointer { return slices.Grow(s[:0], n)[:n] }

func (w *worker) evaluate(leader *worker, tile, end int) {
	p, firsts := w.plan, leader.firsts
	w.planes, w.laid, w.slots = resized(w.planes, len(firsts)), resized(w.laid, len(firsts)), resized(w.slots, len(p.values))
	if run := (runID{leader, leader.runs}); w.laidFor != run {
		w.laidFor, w.laidRows = run, 0
	}
	memory := w.memory.Reserve(p.memory)
	for i := range p.values {
		w.slots[i] = unsafe.Add(memory, p.values[i].buffer)
	}
	plane, row, col := 0, 0, 0
	if tile > 0 {
		plane, row, col = tile/p.colTiles/p.rowTiles, tile/p.colTiles%p.rowTiles*p.tileRows, tile%p.colTiles*p.tileCols
	}
	for ; tile < end; plane, row = plane+1, 0 {
		for i, first := range firsts {
			w.planes[i] = unsafe.Add(first, p.outer.Offset(plane, i))
		}
		for tile < end && row < p.rows.Size {
			rows, cols, count := min(p.tileRows, p.rows.Size-row), min(p.tileCols, p.cols.Size-col), 1
			if p.sweeps {
				count = w.sweep(row, col, rows, cols, end-tile)
			} else {
				w.tile(row, col, rows, cols)
			}
			if tile, col = tile+count, col+count*p.tileCols; p.colTiles == 1 {
				row, col = row+count*p.tileRows, 0
			} else if col >= p.cols.Size {
				row, col = row+p.tileRows, 0
			}
		}
	}
}

// sweep evaluates up to limit tiles that follow each other across or down the plane, and returns how many.
func (w *worker) sweep(row, col, rows, cols, limit int) (count int) {
	p := w.plan
	w.load(row, col, rows, cols)
	steps, turn, left, each := p.cols.Steps, p.tileCols, p.cols.Size-col, 1
	if p.colTiles == 1 {
		steps, turn, left, each = p.rows.Steps, p.tileRows, p.rows.Size-row, cols
	}
	if p.seamless {
		count = min(limit, walk.Pieces(left, turn))
		w.execute(p.body, min(count*turn, left)*each)
		return count
	}
	for {
		w.execute(p.body, min(turn, left)*each)
		if count, left = count+1, left-turn; count == limit || left <= 0 {
			return count
		}
		for i, step := range steps { // which is 0 for steady operands
			w.slots[i] = unsafe.Add(w.slots[i], turn*step)
		}
	}
}

func (w *worker) operand(i, row, col int) loops.Matrix {
	return loops.Matrix{First: w.planes[i], RowStep: w.plan.rows.Steps[i], ColStep: w.plan.cols.Steps[i]}.From(row, col)
}

// buffer returns the matrix that an operand's tile is copied to or from.
func (w *worker) buffer(i, cols int) loops.Matrix {
	if w.plan.byRows {
		cols = w.plan.tileCols
	}
	return loops.Dense(w.slots[i], cols, w.plan.values[i].typ.Size())
}

func (w *worker) tile(row, col, rows, cols int) {
	p := w.plan
	dst := w.operand(0, row, col)
	if p.isCopy {
		loops.Copy(dst, w.operand(p.code[0].args[0], row, col), rows, cols, p.values[0].typ.Size())
		return
	}
	w.load(row, col, rows, cols)
	if p.byRows {
		w.executeRows(rows, cols)
	} else {
		w.execute(p.body, rows*cols)
	}
	if !p.values[0].direct {
		loops.Copy(dst, w.buffer(0, cols), rows, cols, p.values[0].typ.Size())
	}
}

// load points the slots at a tile's operands, and renews the steady values if they have changed.
func (w *worker) load(row, col, rows, cols int) {
	p := w.plan
	steadyRows := rows
	if p.byRows {
		steadyRows = 1
	}
	reshaped := steadyRows > w.laidRows || cols > w.laidCols || cols != w.laidCols && steadyRows > 1
	if reshaped {
		w.laidRows, w.laidCols = steadyRows, cols
	}
	renew := reshaped
	for i := range w.planes {
		v, src := &p.values[i], w.operand(i, row, col)
		changed := v.steady && (reshaped || w.laid[i] != src.First)
		if changed {
			w.laid[i], renew = src.First, true
		}
		switch {
		case v.direct:
			w.slots[i] = src.First
		case changed:
			loops.Copy(w.buffer(i, w.laidCols), src, w.laidRows, w.laidCols, v.typ.Size())
		case i > 0 && !v.steady:
			loops.Copy(w.buffer(i, cols), src, rows, cols, v.typ.Size())
		}
	}
	if renew {
		w.execute(p.prologue, w.laidRows*w.laidCols)
	}
}

func (w *worker) execute(code []instruction, n int) {
	slots := w.slots
	for i := range code {
		if in := &code[i]; in.chain != nil {
			in.chain(unsafe.Pointer(&w.plan.links[in.link]), unsafe.Pointer(&slots[0]), n)
		} else {
			in.loop(slots[in.out], slots[in.args[0]], slots[in.args[1]], slots[in.args[2]], n)
		}
	}
}

func (w *worker) executeRows(rows, cols int) {
	operands := w.plan.values[:len(w.planes)]
	move := func(rows int) {
		for i := range operands {
			w.slots[i] = unsafe.Add(w.slots[i], rows*operands[i].rowStep)
		}
	}
	w.execute(w.plan.body, cols)
	for range rows - 1 {
		move(1)
		w.execute(w.plan.body, cols)
	}
	move(1 - rows)
}
