// Package fft is NumPy's Fourier transforms on core values, for both faces.
package fft

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Value is a core value.
type Value = core.Value

// Kind says which side of a transform is real. The other then has only n/2+1 terms.
type Kind uint8

// The kinds.
const (
	Complex Kind = iota
	FromReal
	ToReal
)

// Default, as a length, is the one that NumPy takes from the input.
const Default = math.MinInt

// Transform is a transform of length N along one axis. The input is cut or padded with zeros to fit.
type Transform struct {
	Kind    Kind
	Inverse bool
	N, Axis int
	Norm    string // which direction is divided by N: "backward", the default, "forward", or "ortho" to share it
}

// Expand makes a Transform an [fn.Function].
func (t Transform) Expand(in []Value) Value {
	x := in[0]
	axis, err := fn.Axis(x, t.Axis)
	if err != nil {
		return core.Fail(err)
	}
	n := t.N
	if n == Default {
		if n = x.Size(axis); t.Kind == ToReal {
			n = 2 * (n - 1)
		}
	}
	if n < 1 {
		return core.Failf(core.ErrArgument, "%v: the transform along axis %d would have %d points, and needs at least one", x, axis, n)
	}
	if t.Kind == FromReal && x.DType().IsComplex() {
		return core.Failf(core.ErrDType, "%v: this transform takes real numbers; use the complex one, or the real part", x)
	}
	scale, err := t.scale(n)
	if err != nil {
		return core.Fail(err)
	}
	terms, own := n, promote.NumPyQuotient(x.DType())
	if t.Kind == ToReal {
		terms = n/2 + 1
	}
	rows := fit(fn.Direct.MoveAxis(x, axis, x.Rank()-1), terms)
	y := step{t.Kind, t.Inverse, n, scale}.of(rows, promote.NumPy(own, core.Complex64))
	if rows != x {
		_ = rows.Release()
	}
	if t.Kind == ToReal {
		y = fn.Direct.As(y, fn.RealOf(own))
	}
	if axis == x.Rank()-1 {
		return y
	}
	return fn.Consumed(y, fn.Direct.MoveAxis(y, x.Rank()-1, axis))
}

func (t Transform) scale(n int) (float64, error) {
	switch norm := cmp.Or(t.Norm, "backward"); {
	case norm == "ortho":
		return 1 / math.Sqrt(float64(n)), nil
	case norm != "backward" && norm != "forward":
		return 0, core.Errorf(core.ErrArgument, `norm is %q, and must be "backward", "ortho" or "forward"`, norm)
	case t.Inverse == (norm == "backward"):
		return 1 / float64(n), nil
	}
	return 1, nil
}

// fit cuts or pads the last axis to n elements.
func fit(x Value, n int) Value {
	last := x.Rank() - 1
	switch {
	case x.Err() != nil || x.Size(last) == n:
		return x
	case x.Size(last) > n:
		return fn.Part(x, last, 0, n)
	}
	return core.Concat([]Value{x, core.Full(append(x.Shape()[:last], n-x.Size(last)), 0, x.DType())}, last)
}

// A step is a call of [kernels.FFT] on the last axis.
type step struct {
	kind    Kind
	inverse bool
	n       int
	scale   float64
}

// roomPerPoint bounds the complex128 values that the kernel's tables and scratch memory take.
const roomPerPoint = 4

// of transforms x, in the precision of a complex dtype.
func (s step) of(x Value, dtype core.DType) Value {
	if err := x.Err(); err != nil {
		return core.Fail(err)
	}
	if _, err := core.ByteSize(core.Complex128, []int{roomPerPoint, s.n}); err != nil {
		return core.Fail(err)
	}
	from, result := dtype, core.Signature{DType: dtype, Shape: x.Shape()}
	switch last := &result.Shape[x.Rank()-1]; s.kind {
	case FromReal:
		from, *last = fn.RealOf(dtype), s.n/2+1
	case ToReal:
		result.DType, *last = fn.RealOf(dtype), s.n
	}
	y := core.CallKernel("fft", s.kernel, []core.Signature{result}, from, x)[0]
	if !x.IsRecorded() {
		return y
	}
	return core.WithGradient(y, []Value{x}, func(g Value) []Value { return []Value{s.gradient(g, dtype)} })
}

func (s step) kernel(out, in []strided.Array) error {
	asRows := func(a strided.Array) strided.Array {
		columns := a.Shape[len(a.Shape)-1]
		a.Shape, a.Strides = []int{a.Len() / columns, columns}, []int{columns, 1}
		return a
	}
	kernels.FFT(asRows(out[0]), asRows(in[0]), s.inverse, s.scale)
	return nil
}

// gradient applies the adjoint.
func (s step) gradient(g Value, dtype core.DType) Value {
	s.inverse = !s.inverse
	if s.kind != ToReal {
		s.kind = Complex
		return s.of(fit(g, s.n), dtype)
	}
	// Each term stands for its conjugate too, but for those that are their own.
	s.kind = FromReal
	ints, c := fn.Direct.In(core.Int64), fn.Direct.In(dtype)
	isOwn := ints.Equal(ints.Of(op.Remainder, ints.Mul(core.Iota(s.n/2+1), 2), s.n), 0)
	return c.Mul(s.of(g, dtype), c.Where(isOwn, 1, 2))
}
