package micro

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

const (
	shortTile = 4 // rows
	turnSteps = 4
)

// stackArgs counts distances in bytes.
type stackArgs struct {
	a, b, c                   unsafe.Pointer
	aLayer, bLayer, cLayer    int
	aStride, bStride, cStride int
	bPanel                    int
	layers, panels, vectors   int
	tall, short               int  // tiles of each height
	turns                     int  // in a tile
	transposed                bool // the rows of A are adjacent, and aStride leads to the next step
	accumulate                bool
	next                      [stackStreams]Stream
	paces                     [stackStreams]int // how far each stream moves in a turn
}

//go:noescape
func stackAVX2(args *stackArgs)

//go:noescape
func stackAVX512(args *stackArgs)

// multiplyNative computes p if the kernel for stacks can, and reports whether it did.
func (p *Stack) multiplyNative(set Set[float32]) bool {
	var args stackArgs
	if !args.cover(set, p) {
		return false
	}
	first, depth := &p.Panels[0], len(p.Steps)
	switch row := p.Rows[1].A - p.Rows[0].A; {
	case p.BStride != 0 && row == 1:
		args.transposed, args.aStride, args.bStride, args.bPanel = true, 4*(p.Steps[1]-p.Steps[0]), 4*p.BStride, 4*first.Width
	case p.BStride == 0 && p.Steps[depth-1]-p.Steps[0] == depth-1:
		args.aStride, args.bPanel = 4*row, 4*first.Width*depth
	default:
		return false
	}
	offset, _ := p.locate(first, first.Width)
	args.a, args.b, args.c = p.A.pointer(first.A+p.Rows[0].A+p.Steps[0]), p.B.pointer(offset), p.C.pointer(first.Column+p.Rows[0].C)
	args.aLayer, args.bLayer, args.cLayer = 4*p.ALayer, 4*p.BLayer, 4*p.CLayer
	args.cStride, args.accumulate = 4*(p.Rows[1].C-p.Rows[0].C), p.Accumulate
	for i := range p.Streams {
		args.follow(i, p.Streams[i])
	}
	if p.Prefetch {
		args.follow(stackStreams-1, NewStream(p.B.Plus(offset+p.BLayer), (p.Layers-1)*p.BLayer, 0, 1))
	}
	if set.level == isa.AVX512 {
		stackAVX512(&args)
	} else {
		stackAVX2(&args)
	}
	return true
}

// cover sets the counts of the kernel's loops, and reports whether whole tiles and turns make up p.
func (args *stackArgs) cover(set Set[float32], p *Stack) bool {
	first, last := &p.Panels[0], &p.Panels[len(p.Panels)-1]
	alike := last.A == first.A && last.Width == first.Width && last.Column-first.Column == (len(p.Panels)-1)*first.Width
	if !alike || first.Width != set.Padded(first.Width) || len(p.Steps)%turnSteps != 0 {
		return false
	}
	args.layers, args.panels, args.vectors, args.turns = p.Layers, len(p.Panels), first.Width/set.Lanes(), len(p.Steps)/turnSteps
	height := geometries[set.level].heights[args.vectors-1]
	args.tall = len(p.Rows) / height
	left := len(p.Rows) - args.tall*height
	if left%shortTile != 0 && args.tall > 0 {
		args.tall, left = args.tall-1, left+height
	}
	args.short = left / shortTile
	return left%shortTile == 0
}

// follow has the kernel fetch a stream, at a pace that ends it in time. A run ends only with a tile.
func (args *stackArgs) follow(i int, s Stream) {
	if s.run > 0 {
		tiles := args.layers * args.panels * (args.tall + args.short)
		args.next[i], args.paces[i] = s, min(walk.Pieces(s.run, max(tiles/(s.runs+1), 1)*args.turns), scratch.Line)
	}
}
