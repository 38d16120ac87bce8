package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels/strided"
)

// chooseLayout returns the gapless layout in which n is computed. Layers put channels last, and
// what follows keeps the order that it finds, so a network changes layout only at its two ends.
func chooseLayout(n *Node) strided.Layout {
	switch n.Primitive.(type) {
	case layer:
		return strided.ChannelsLast(n.Type, n.Shape)
	case driver.Conv, driver.ConvTranspose:
		if !n.output {
			return strided.ChannelsLast(n.Type, n.Shape)
		}
	case driver.Unpool:
		return strided.ChannelsLast(n.Type, n.Shape)
	case driver.Pool, driver.Softmax, view.Concat:
		return orderedLike(n, n.Operands[0].layout)
	case driver.Gather:
		if !n.output && len(n.Operands) == 2 && len(n.Operands[1].Shape) == 1 {
			return blocksLike(n, n.Operands[0].layout)
		}
	case view.Scattered:
		if updates := n.Operands[1]; !n.output && len(n.Operands) == 3 && len(updates.Shape) == len(n.Shape) {
			return blocksLike(n, updates.layout)
		}
	case driver.Map:
		for _, operand := range n.Operands {
			if !n.output && slices.Equal(operand.Shape, n.Shape) && !stretched(operand.layout) {
				return orderedLike(n, operand.layout)
			}
		}
	}
	return strided.RowMajor(n.Type, n.Shape)
}

// packedLayout returns the layout of the copy that a view needs of its operand.
// Channels stay last if they can, as when an image is enlarged by repeating its pixels.
func packedLayout(n *Node, v view.View) strided.Layout {
	from := n.Operands[0].layout
	if len(from.Shape) > 2 && from.Shape[1] >= manyChannels && from.Strides[1] == 1 && !n.output {
		last := strided.ChannelsLast(from.Type, from.Shape)
		if _, ok := v.Of(last, n.Shape); ok {
			return last
		}
	}
	return strided.RowMajor(from.Type, from.Shape)
}

const manyChannels = 8 // that fill a vector

// wantsChannelsLast reports whether copying the data first pays, by letting the layer use Winograd's algorithm.
func (l layer) wantsChannelsLast(data strided.Layout) bool {
	return l.suitsWinograd() && data.Shape[1] >= manyChannels && data.Strides[1] != 1
}

// blocksLike is orderedLike with the first axis slowest, so that each of its positions is one block to copy.
func blocksLike(n *Node, model strided.Layout) strided.Layout {
	model.Strides = append([]int{math.MaxInt}, model.Strides[1:]...)
	return orderedLike(n, model)
}

// orderedLike lays n out with its axes in the same order in memory as model's.
func orderedLike(n *Node, model strided.Layout) strided.Layout {
	out := strided.RowMajor(n.Type, n.Shape)
	if model.IsRowMajor() || stretched(model) {
		return out
	}
	axes := make([]int, len(n.Shape)) // slowest first
	for i := range axes {
		axes[i] = i
	}
	slices.SortStableFunc(axes, func(a, b int) int {
		return cmp.Compare(abs(model.Strides[b]), abs(model.Strides[a]))
	})
	step := 1
	for _, axis := range slices.Backward(axes) {
		out.Strides[axis] = step
		step *= max(n.Shape[axis], 1)
	}
	return out
}

func stretched(l strided.Layout) bool {
	for i, size := range l.Shape {
		if size > 1 && l.Strides[i] == 0 {
			return true
		}
	}
	return false
}

// samePlaces reports whether a and b put each element at the same address.
func samePlaces(a, b strided.Layout) bool {
	if a.Type != b.Type || a.Offset != b.Offset || !slices.Equal(a.Shape, b.Shape) {
		return false
	}
	for i, size := range a.Shape {
		if size > 1 && a.Strides[i] != b.Strides[i] {
			return false
		}
	}
	return true
}

func abs(n int) int { return max(n, -n) }
