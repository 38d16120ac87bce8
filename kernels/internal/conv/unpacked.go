package conv

import (
	"slices"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// staysUnpacked reports whether large weights meet so many pixels that packing them in every run costs
// little, which is better than keeping a second copy of them. Huge ones may cost a tenth, and
// those of a frugal plan more, unless packing would be most of the work.
func (f *Filter[T]) staysUnpacked(g *geometry) bool {
	const largeWeights, manyPixels, hugeWeights, enoughPixels = 512 << 10, 320, 32 << 20, 128
	const frugalPixels = 7 * 7
	weights, pixels := g.terms()*f.outputs, g.dst.size.volume()
	isCheap := f.kernel.volume() == 1 && weights >= largeWeights && pixels >= manyPixels || weights >= hugeWeights && pixels >= enoughPixels
	return f.reused && f.groups == 1 && f.isGapless() && (isCheap && f.scale == nil || g.frugal && pixels >= frugalPixels)
}

// byInputs reorders terms, which go by tap and then by input, as unpacked weights lie.
func byInputs(terms []int, inputs int) []int {
	reordered := make([]int, len(terms))
	for i, term := range terms {
		reordered[i%inputs*(len(terms)/inputs)+i/inputs] = term
	}
	return reordered
}

// multiplyUnpacked is gemm.Packed.Multiply for a layout that has no data.
// It packs each chunk of each panel just before its use, and fetches the next one's weights meanwhile.
func (f *Filter[T]) multiplyUnpacked(layout *gemm.Packed[T], p micro.Product[T], w *workspace) {
	weights, panels, steps, epilogue := tapMatrix(&f.weight, f.data, 0, point{}), p.Panels, p.Steps, p.Epilogue
	weights.Rows, weights.RowStride = len(steps), 1
	var one [1]micro.Panel
	p.Panels, p.Prefetch, p.Epilogue = one[:], false, nil
	for first := 0; first < len(steps); first += layout.Chunk {
		depth := min(layout.Chunk, len(steps)-first)
		if p.Steps, p.Accumulate = steps[first:][:depth], first > 0; first+depth == len(steps) {
			p.Epilogue = epilogue
		}
		for i, panel := range panels {
			one[0], one[0].Before = panel, 0
			packed := gemm.NewPacked(layout.Set, one[:], depth, &w.weights)
			packed.Fill(one[:], 0, weights.Block(first, panel.Column, depth, panel.Width), nil)
			if f.scale != nil {
				scaleRows(packed.Data, f.scale[panel.Column:][:packed.Width], &w.scales)
			}
			next := weights.Block(first, panel.Column+panel.Width, depth, panel.Width)
			if i == len(panels)-1 {
				next = weights.Block(first+depth, panels[0].Column, depth, panels[0].Width)
			}
			p.B.Data, p.Next = packed.Data, micro.NewStream(next.Ref, next.Rows, next.ColumnStride, next.Columns)
			layout.Set.Multiply(&p)
		}
	}
}

// scaleRows multiplies each row of float32s by scale. Rows are short, so one call of the loop takes several.
func scaleRows[T Float](rows, scale []T, buffer *scratch.Buffer) {
	const together = 16
	factors := scratch.Slice[T](buffer, together*len(scale))
	for done := copy(factors, scale); done < len(factors); {
		done += copy(factors[done:], factors[:done])
	}
	multiply := loops.Map(op.Multiply, strided.Float32)
	for part := range slices.Chunk(rows, len(factors)) {
		multiply(unsafe.Pointer(&part[0]), unsafe.Pointer(&part[0]), unsafe.Pointer(&factors[0]), nil, len(part))
	}
}
