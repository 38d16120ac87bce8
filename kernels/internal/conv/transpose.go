package conv

import (
	"iter"

	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Transpose is kernels.ConvTranspose.
func Transpose[T Float](dst, grad, w strided.Array, windows []op.Window, groups int) {
	whole, forward := newGeometry(dst.Layout, grad.Layout, windows, groups), newWeight(w.Layout, groups)
	if suitsScatter[T](&whole, false) {
		f := &Filter[T]{weight: forward, data: strided.Elements[T](w.Data)}
		dense := f.asDense()
		dense.lent = packings.Get()
		defer packings.Put(dense.lent)
		execute(newScatter(f, dense, &whole), dst.Data, grad.Data, nil)
		return
	}
	all := phases(whole, forward)
	for g := range all {
		if g.terms() == 0 { // With a stride above the window's size, no tap reaches some phases.
			gemm.Zero(&dst)
			break
		}
	}
	for g, taps := range all {
		if g.terms() > 0 {
			f := Filter[T]{weight: taps, data: strided.Elements[T](w.Data)}
			f.applyOnce(&g, dst.Data, grad.Data)
		}
	}
}

// PlanTranspose is kernels.Filter.PlanTranspose.
func (f *Filter[T]) PlanTranspose(dst, src, residual strided.Layout, windows []op.Window) func(dst, src, residual []byte) {
	var algorithms []algorithm
	if whole := newGeometry(dst, src, windows, f.groups).with(residual); suitsScatter[T](&whole, true) {
		f.madeDense.Do(func() { f.dense = f.asDense() })
		algorithms = append(algorithms, newScatter(f, f.dense, &whole))
	} else {
		for g, taps := range phases(whole, f.weight) {
			algorithms = append(algorithms, f.part(taps).choose(&g))
		}
	}
	return func(dst, src, residual []byte) {
		for _, a := range algorithms {
			execute(a, dst, src, residual)
		}
	}
}

// part returns the Filter of some of f's taps, which all input shapes share.
func (f *Filter[T]) part(taps weight) *Filter[T] {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.parts[taps] == nil {
		if f.parts == nil {
			f.parts = make(map[weight]*Filter[T])
		}
		f.parts[taps] = &Filter[T]{weight: taps, data: f.data, scale: f.scale, epilogue: f.epilogue, residualLast: f.residualLast, reused: true}
	}
	return f.parts[taps]
}

// phases divides a transposed convolution. The positions of dst that are congruent modulo the strides form
// a phase, which only some taps reach. Each phase is a convolution of stride 1 with those taps, reversed,
// so no multiplication is spent on inserted zeros.
func phases(whole geometry, w weight) iter.Seq2[geometry, weight] {
	w.inputs, w.outputs, w.input, w.output = w.outputs, w.inputs, w.output, w.input
	var count point
	for axis, window := range whole.windows {
		count[axis] = min(window.Stride, whole.dst.size[axis])
	}
	return func(yield func(geometry, weight) bool) {
		for phase := range count.points {
			g, taps := whole, w
			g.dst, g.residual = whole.dst.from(phase), whole.residual.from(phase)
			for axis, window := range whole.windows {
				last, step, narrowed := phaseWindow(window, phase[axis])
				g.windows[axis] = narrowed
				g.dst.size[axis] = walk.Pieces(whole.dst.size[axis]-phase[axis], window.Stride)
				g.dst.stride[axis] *= window.Stride
				g.residual.size[axis], g.residual.stride[axis] = g.dst.size[axis], g.residual.stride[axis]*window.Stride
				taps.at += last * taps.tap[axis]
				taps.kernel[axis], taps.tap[axis] = narrowed.Size, -step*taps.tap[axis]
			}
			if !yield(g, taps) {
				return
			}
		}
	}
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
