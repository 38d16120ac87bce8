package micro

import (
	"math/bits"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

const (
	maxGroupWidth = 8 * MaxLanes
	maxBand       = 144 // rows, whose unfinished sums stay in the second-level cache
	minDenseRows  = 24  // of a band, that pay for another pass over B
)

// pieceArgs goes with the panelArgs of a group of panels, whose bStride is then the distance between panels.
type pieceArgs struct {
	masks      *uint64 // for each row, the steps to take
	always     uint64  // more of them, for every row
	partial    *float32
	fromStride int  // in bytes, between the values that the rows' sums start from
	last       bool // the sums are finished, and not left in partial
}

//go:noescape
func nonzeros32AVX2(args *panelArgs, piece *pieceArgs)

//go:noescape
func sparse32AVX2(args *panelArgs, piece *pieceArgs)

//go:noescape
func sparse32AVX512(args *panelArgs, piece *pieceArgs)

// A piece is a run of steps whose elements of A are adjacent.
type piece struct{ first, length int }

// A skipper computes products by pieces, without the terms in which A is zero.
type skipper struct {
	set            Set[float32]
	pieces         []piece
	sparse, dense  []Row
	masks, partial scratch.Buffer
}

var skippers scratch.Pool[skipper]

// multiplySparse computes p if it gains from skipping zeros, and reports whether it did.
func multiplySparse(set Set[float32], p *Product[float32]) bool {
	panels := wholePanels(set, p)
	element := func(row, step int) float32 { return p.A.Data[p.A.At+p.Panels[0].A+p.Rows[row].A+p.Steps[step]] }
	if !set.SkipsZeros(len(p.Rows), panels*set.panelWidth(), len(p.Steps)) || !set.LooksSparse(len(p.Rows), len(p.Steps), element) {
		return false
	}
	s, g := skippers.Get(), &sparseGeometries[set.level]
	defer skippers.Put(s)
	if s.set = set; !s.cut(p.Steps, g.maxPiece) {
		return false
	}
	groups := walk.Split{Units: panels, Parts: walk.Pieces(panels, g.maxGroup)}
	if panels < g.minGroup*groups.Parts {
		groups = walk.Split{Units: panels - panels%g.maxGroup, Parts: panels / g.maxGroup}
	}
	bands := walk.Split{Units: len(p.Rows), Parts: walk.Pieces(len(p.Rows), maxBand)}
	for band := range bands.Parts {
		first, end := bands.Range(band)
		rows, masks := s.setDenseAside(p, p.Rows[first:end])
		for group := 0; group < groups.Parts && len(rows) > 0; group++ {
			first, end := groups.Range(group)
			s.multiply(p, rows, p.Panels[first:end], masks)
		}
	}
	multiplyDense(set, p, s.dense, p.Panels[:groups.Units])
	multiplyDense(set, p, p.Rows, p.Panels[groups.Units:])
	s.dense = s.dense[:0]
	return true
}

// multiplyDense computes some rows and panels of p, if there are any, with the tiles.
func multiplyDense(set Set[float32], p *Product[float32], rows []Row, panels []Panel) {
	if len(rows) > 0 && len(panels) > 0 {
		part := *p
		part.Rows, part.Panels, part.Sparse = rows, panels, false
		set.multiplyNative(&part)
	}
}

// wholePanels returns how many of the first panels are packed at the usual width, or 0 unless all share their A.
func wholePanels(set Set[float32], p *Product[float32]) int {
	count := len(p.Panels)
	if p.Lanewise || p.BStride != 0 || count == 0 || p.Panels[count-1].A != p.Panels[0].A {
		return 0
	}
	for i := range p.Panels {
		if set.Padded(p.Panels[i].Width) != set.panelWidth() {
			return i
		}
	}
	return count
}

// cut divides the steps into pieces, and reports whether they are all long enough.
func (s *skipper) cut(steps []int, maxPiece int) bool {
	s.pieces = s.pieces[:0]
	for start, end := 0, 0; start < len(steps); start = end {
		for end++; end < len(steps) && steps[end] == steps[end-1]+1; {
			end++
		}
		if end-start < minPiece {
			return false
		}
		run := walk.Split{Units: end - start, Parts: walk.Pieces(end-start, maxPiece)}
		for i := range run.Parts {
			from, to := run.Range(i)
			s.pieces = append(s.pieces, piece{start + from, to - from})
		}
	}
	return true
}

// describe points args at one piece of some rows.
func (c piece) describe(args *panelArgs, p *Product[float32], rows []Row) {
	args.a, args.depth = p.A.pointer(p.Panels[0].A+p.Steps[c.first]), c.length
	args.rows, args.count = &rows[0], len(rows)
}

// findNonzeros returns the masks of the rows, for each piece in turn.
func (s *skipper) findNonzeros(p *Product[float32], rows []Row) []uint64 {
	masks := scratch.Slice[uint64](&s.masks, len(s.pieces)*len(rows))
	var args panelArgs
	for i, c := range s.pieces {
		c.describe(&args, p, rows)
		nonzeros32AVX2(&args, &pieceArgs{masks: &masks[i*len(rows)]})
	}
	return masks
}

// setDenseAside returns the rows that have enough zeros, with their masks, and keeps the others for the tiles.
// The rows of a weight's gradient are units, of which some are nearly always active and some nearly never.
func (s *skipper) setDenseAside(p *Product[float32], rows []Row) ([]Row, []uint64) {
	masks := s.findNonzeros(p, rows)
	var nonzeros [maxBand]int32
	for first := 0; first < len(masks); first += len(rows) {
		for r, mask := range masks[first:][:len(rows)] {
			nonzeros[r] += int32(bits.OnesCount64(mask))
		}
	}
	most, dense := int32(len(p.Steps)*(probes-sparseGeometries[s.set.level].enoughZeros)/probes), 0
	for _, count := range nonzeros[:len(rows)] {
		if count > most {
			dense++
		}
	}
	if dense < minDenseRows {
		return rows, masks
	}
	s.sparse = s.sparse[:0]
	for r, row := range rows {
		if nonzeros[r] > most {
			s.dense = append(s.dense, row)
		} else {
			s.sparse = append(s.sparse, row)
		}
	}
	kept := masks[:0]
	for first := 0; first < len(masks); first += len(rows) {
		for r, mask := range masks[first:][:len(rows)] {
			if nonzeros[r] <= most {
				kept = append(kept, mask)
			}
		}
	}
	return s.sparse, kept
}

// multiply computes some rows by a group of panels. Each sum goes on from piece to piece, as it would in a tile.
func (s *skipper) multiply(p *Product[float32], rows []Row, group []Panel, masks []uint64) {
	column, depth, across := group[0].Column, len(p.Steps), s.set.panelWidth()
	width := len(group) * across
	partial := scratch.Slice[float32](&s.partial, (len(rows)+1)*width)
	var args panelArgs
	p.setColumn(&args, column)
	args.vectors, args.bStride = width/s.set.Lanes(), 4*depth*across
	args.tail = 4 * (group[len(group)-1].Width - across + s.set.Lanes())
	args.accumulate, args.epilogue = p.Accumulate, p.Epilogue
	args.aheadStep = walk.Pieces(4*s.pieces[0].length*across, len(rows)*scratch.Line) * scratch.Line
	for i, c := range s.pieces {
		c.describe(&args, p, rows)
		args.b = p.B.pointer(group[0].Before*depth + c.first*across)
		call := pieceArgs{masks: &masks[i*len(rows)], partial: &partial[width], last: i == len(s.pieces)-1}
		if args.ahead = uintptr(args.b) + uintptr(4*c.length*across); call.last {
			args.ahead += uintptr((len(group) - 1) * args.bStride)
		}
		if i > 0 {
			args.bias, call.fromStride = unsafe.Pointer(call.partial), 4*width
		}
		if !p.Finite && !s.isFinite(&args, partial[:width]) {
			call.always = 1<<c.length - 1 // Zero times infinity is NaN.
		}
		s.run(&args, &call)
	}
}

// isFinite reports whether a piece of B is, by multiplying it by zeros. That also brings it near.
func (s *skipper) isFinite(of *panelArgs, sums []float32) bool {
	var row Row
	zeros, mask := unsafe.Pointer(&noBias), uint64(1)<<of.depth-1
	args := panelArgs{a: zeros, bias: zeros, rows: &row, count: 1, b: of.b, bStride: of.bStride, vectors: of.vectors}
	s.run(&args, &pieceArgs{masks: &mask, partial: &sums[0]})
	var union uint64
	for _, pair := range unsafe.Slice((*uint64)(unsafe.Pointer(&sums[0])), len(sums)/2) {
		union |= pair
	}
	return union == 0
}

func (s *skipper) run(args *panelArgs, piece *pieceArgs) {
	if s.set.level == isa.AVX512 {
		sparse32AVX512(args, piece)
	} else {
		sparse32AVX2(args, piece)
	}
}
