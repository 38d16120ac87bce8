package gemm

import (
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A method is a way to compute a block of a problem. The order of each sum follows from the
// whole problem, and not from how the work is shared.
type method uint8

const (
	tiles method = iota
	small        // tiles, on problems of one block and one chunk
	tiny         // plain loops
	dots         // b has very few columns, and a's rows are gapless
	axpys        // b has very few columns, and a's columns are gapless
)

const (
	tinyWork    = 64 // multiplications
	narrowBytes = 16 // in a row of b, up to which matrix-vector products beat tiles
	fewRows     = 48 // up to which packing b is a large share of the time
	longSum     = 256

	maxBlockRows    = 85 * micro.RowQuantum
	maxBlockColumns = 1024
	columnQuantum   = 64      // a multiple of the usual panel's width
	partWork        = 1 << 18 // the least multiplications that are worth another core
)

// isReady reports whether nothing needs converting.
func (j *job) isReady() bool { return j.dst.kind == j.sum && j.a.kind == j.sum && j.b.kind == j.sum }

func (j *job) plan() {
	ready := j.isReady()
	j.chooseMethod(ready)
	size, columns := j.sum.Size(), maxBlockColumns
	j.chunk, j.distant = Even(j.k, MaxChunk, 4), j.m > farBytes/size/j.k
	j.spills = j.m > farBytes/size/j.n
	isNear := j.n <= nearBytes/size/j.chunk
	if j.m <= fewRows && !isNear {
		// The packed b should stay in the second-level cache, and be read from long runs of memory.
		if j.b.columnStride == 1 {
			j.chunk = Even(j.k, min(4*bandBytes/size/min(j.n, columns)&^3, MaxChunk), 4)
			if j.chunk%8 == 0 && j.chunk < j.k {
				j.chunk -= 4 // Or the panels would start in the same few cache sets.
			}
		} else {
			columns = 2 * columnQuantum
		}
	}
	j.chooseBlocks(columns)
	if j.method == tiles && ready && isNear && j.chunk == j.k && j.dst.columnStride == 1 &&
		j.down*j.across == 1 && j.m <= bandBytes/size/j.k {
		j.method = small
	}
}

// chooseMethod also decides whether to compute the transpose instead.
func (j *job) chooseMethod(ready bool) {
	if ready && max(j.m, j.n, j.k) <= tinyWork && j.m*j.n*j.k <= tinyWork {
		j.method = tiny
		return
	}
	size := j.sum.Size()
	if min(j.m, j.n) <= narrowBytes/size {
		if j.n > j.m {
			j.transpose()
		}
		if j.a.columnStride == 1 && j.k >= 32 {
			j.method = dots
			return
		}
		if j.a.rowStride == 1 && j.m >= 64 {
			j.method = axpys
			return
		}
	}
	j.method = tiles
	other := j.problem
	if other.transpose(); other.tileCycles(j.sum) < j.tileCycles(j.sum) {
		j.problem = other
	}
}

// density guesses the share of the time that is left once the zeros of a are skipped.
// It is 1 for problems whose chunks, and so whose rounding, depend on which operand that is.
func (p *problem) density(sum strided.Type) float64 {
	const worthLooking, sparse = 8 * partWork, 0.75
	set := micro.Best[float32](p.n)
	if sum != strided.Float32 || p.a.kind != sum || min(p.m, p.n) <= fewRows || p.m*p.n < worthLooking/p.k || !set.SkipsZeros(p.m, p.n, p.k) {
		return 1
	}
	a := view[float32](&p.a, p.m, p.k)
	if set.LooksSparse(p.m, p.k, func(row, k int) float32 { return a.Data[a.At+row*a.RowStride+k*a.ColumnStride] }) {
		return sparse
	}
	return 1
}

// tileCycles estimates the time of tiles, with vectors of 32 bytes.
func (p *problem) tileCycles(sum strided.Type) float64 {
	const transposing, copying, colliding = 0.7, 0.4, 0.6 // an element
	const setSpan = 2 << 10                               // bytes, steps by a multiple of which stay in one or two cache sets
	m, n, k := float64(p.m), float64(p.n), float64(p.k)
	cycles := max(m, 4) * float64(walk.Pieces(p.n*sum.Size(), 32)) * k / 2
	inPlace := p.readsInPlace(sum.Size()) && p.n*sum.Size()%32 == 0
	if p.b.columnStride != 1 {
		cycles += transposing * k * n
	} else if p.m <= fewRows && !inPlace && p.n*sum.Size() > nearBytes/p.k {
		cycles += copying * k * n
	}
	if p.dst.columnStride != 1 {
		cycles += transposing * m * n
	}
	if p.n <= fewRows && p.a.columnStride*sum.Size()%setSpan == 0 {
		cycles += colliding * m * k
	}
	return cycles * p.density(sum)
}

// readsInPlace reports whether b meets so few rows that it is better not packed, if it fills its vectors. Its rows
// must be near enough for the processor to follow, and must not compete for a few cache sets.
func (p *problem) readsInPlace(size int) bool {
	const followed, collides, cached = 2 << 10, 256, 1 << 20
	stride := p.b.rowStride * size
	return p.m <= fewRows && p.b.columnStride == 1 && 0 < stride && stride <= followed && stride%collides != 0 && p.k <= cached/stride
}

// chooseBlocks cuts each result into blocks that bound the scratch memory, and then further,
// along the longer side, until the cores have equal shares. Rows count double, since other loops share by rows,
// unless the sums are so long that it matters more for each core to pack only its own columns of b.
func (j *job) chooseBlocks(maxColumns int) {
	cut := func(rows, columns int) {
		j.blockRows, j.blockColumns = rows, columns
		j.down, j.across = walk.Pieces(j.m, rows), walk.Pieces(j.n, columns)
	}
	cut(Even(j.m, maxBlockRows, micro.RowQuantum), Even(j.n, maxColumns, columnQuantum))
	units := func() int { return j.batch.Len() * j.down * j.across }
	// Reading a takes as long as several multiplications, however narrow b is.
	work := func() float64 { return float64(j.blockRows) * float64(max(j.blockColumns, 4)) * float64(j.k) }
	for work() >= 2*partWork && !isBalanced(units()) {
		rows, columns := half(j.blockRows, micro.RowQuantum), half(j.blockColumns, columnQuantum)
		if rows >= j.blockRows && columns >= j.blockColumns {
			break
		}
		isWide := j.blockColumns > 2*j.blockRows || j.k >= longSum && j.blockColumns >= j.blockRows
		if columns < j.blockColumns && (isWide || rows == j.blockRows) {
			cut(j.blockRows, columns)
		} else {
			cut(rows, j.blockColumns)
		}
	}
	const overhead = 1 << 10 // of any block, in multiplications
	j.split = walk.SplitUnits(units(), int(min(work()+overhead, partWork))/(partWork/walk.PartWork))
}

func half(n, quantum int) int { return min(n, walk.Pieces(n, 2*quantum)*quantum) }

// isBalanced reports whether equal units keep all cores about equally busy.
func isBalanced(units int) bool {
	workers := pool.Workers()
	return units%workers == 0 || units >= 8*workers
}
