package fuse

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A single is the reusable plan of one operation.
type single struct {
	plan    Plan
	layouts [4]strided.Layout
}

var (
	singles scratch.Pool[single]
	spreads scratch.Pool[scratch.Buffer]
)

// Map plans and runs one operation.
func Map(code op.Code, compute strided.Type, dst *strided.Array, srcs []strided.Array) {
	if mapSmall(code, compute, dst, srcs) {
		return
	}
	s := singles.Get()
	s.layouts[0] = dst.Layout
	operands, data := [4]*strided.Layout{&s.layouts[0]}, [3][]byte{}
	for i := range srcs {
		s.layouts[i+1] = srcs[i].Layout
		operands[i+1], data[i] = &s.layouts[i+1], srcs[i].Data
	}
	s.plan.Build([]op.Step{{Code: code, Compute: compute, Args: [3]int{0, 1, 2}}}, operands[:len(srcs)+1])
	s.plan.Run(dst.Data, data[:len(srcs)])
	singles.Put(s)
}

// Copy converts and copies src to dst.
func Copy(dst, src *strided.Array) { Map(op.Copy, dst.Type, dst, []strided.Array{*src}) }

// mapSmall skips planning where one call of one loop will do, and reports whether it did:
// on small row-major arrays that need no conversion, and on scalars.
func mapSmall(code op.Code, compute strided.Type, dst *strided.Array, srcs []strided.Array) bool {
	n := rowMajorLen(&dst.Layout)
	loop, want := loops.Map(code, compute), compute
	if code == op.Copy && (compute == dst.Type || compute == srcs[0].Type) {
		loop, want = loops.Cast(srcs[0].Type, dst.Type), srcs[0].Type
	} else if code.Result(compute) != dst.Type {
		return false
	}
	if loop == nil || n <= 0 || n >= walk.PartWork/costOf(code, compute) {
		return false
	}
	var args [3]unsafe.Pointer
	scalar, thresholds := -1, loops.Thresholds(code, compute)
	for i := range srcs {
		src, want := &srcs[i], want
		if code == op.Where && i == 0 {
			want = strided.Bool
		}
		switch length := rowMajorLen(&src.Layout); {
		case length == n && src.Type == want:
		case length == 1 && scalar < 0 && (thresholds != nil || n*want.Size() <= tileBytes) && (code != op.Where || i > 0):
			scalar = i
		default:
			return false
		}
		args[i] = walk.First(src)
	}
	if scalar < 0 {
		loop(walk.First(dst), args[0], args[1], args[2], n)
		return true
	}
	buffer := spreads.Get()
	spread := buffer.Reserve(tileBytes)
	if from := srcs[scalar].Type; from != want {
		loops.Cast(from, want)(spread, args[scalar], nil, nil, 1)
		args[scalar] = spread
	}
	if thresholds != nil {
		loop = thresholds[scalar]
	} else {
		loops.Fill(spread, args[scalar], n, want.Size())
		args[scalar] = spread
	}
	loop(walk.First(dst), args[0], args[1], args[2], n)
	spreads.Put(buffer)
	return true
}

// rowMajorLen returns the number of elements if they are adjacent and in row-major order, and else -1.
func rowMajorLen(l *strided.Layout) int {
	n := 1
	for i := len(l.Shape) - 1; i >= 0; i-- {
		if l.Shape[i] != 1 && l.Strides[i] != n {
			return -1
		}
		n *= l.Shape[i]
	}
	return n
}
