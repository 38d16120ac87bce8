package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Transpose is kernels.ConvTranspose. The positions of dst that are congruent modulo the strides form
// a phase, which only some taps reach. Each phase is a convolution of stride 1 with those taps, reversed,
// so no multiplication is spent on inserted zeros.
func Transpose[T Float](dst, grad, w strided.Array, windows []op.Window, groups int) {
	whole := newGeometry(dst.Layout, grad.Layout, windows, groups)
	swapped := newWeight(w.Layout, groups)
	swapped.inputs, swapped.outputs, swapped.input, swapped.output = swapped.outputs, swapped.inputs, swapped.output, swapped.input

	var phases point
	for axis, window := range whole.windows {
		phases[axis] = min(window.Stride, whole.dst.size[axis])
	}
	for phase := range phases.points {
		if !isReached(whole.windows, phase) {
			gemm.Zero(&dst)
			break
		}
	}
	for phase := range phases.points {
		if !isReached(whole.windows, phase) {
			continue
		}
		g, f := whole, Filter[T]{weight: swapped, data: strided.Elements[T](w.Data)}
		g.dst = whole.dst.from(phase)
		for axis, window := range whole.windows {
			last, step, narrowed := phaseWindow(window, phase[axis])
			g.windows[axis] = narrowed
			g.dst.size[axis] = walk.Pieces(whole.dst.size[axis]-phase[axis], window.Stride)
			g.dst.stride[axis] *= window.Stride
			f.at += last * f.tap[axis]
			f.kernel[axis], f.tap[axis] = narrowed.Size, -step*f.tap[axis]
		}
		f.applyOnce(&g, dst.Data, grad.Data)
	}
}

// isReached reports whether any tap reaches a phase. With a stride above the window's size, some are not.
func isReached(windows [axes]op.Window, phase point) bool {
	for axis, window := range windows {
		if _, _, narrowed := phaseWindow(window, phase[axis]); narrowed.Size == 0 {
			return false
		}
	}
	return true
}

// phaseWindow returns the window over the gradient for the positions phase, phase+Stride, and so on.
// It takes the taps last, last-step, and so on.
func phaseWindow(w op.Window, phase int) (last, step int, narrowed op.Window) {
	common := gcd(w.Stride, w.Dilation)
	step, narrowed = w.Stride/common, op.Window{Stride: 1, Dilation: w.Dilation / common}
	for tap := range w.Size {
		if distance := phase + w.PadBefore - tap*w.Dilation; distance%w.Stride == 0 {
			last, narrowed.PadBefore = tap, -distance/w.Stride
			narrowed.Size++
		}
	}
	return last, step, narrowed
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
