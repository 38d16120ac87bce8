package core

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels/op"
)

// MatMul multiplies matrices (..., m, k) and (..., k, n), computing in dtype. Both have at least
// two axes, and their leading axes broadcast.
func MatMul(a, b Value, dtype DType) Value {
	a, b, shape, err := matMulOperands(a, b)
	if err != nil {
		return Fail(err)
	}
	return apply(driver.MatMul{}, dtype, shape, a, b)
}

// MatMulInto is [MatMul] with the result, converted to dst's dtype, written to dst. Its leading axes
// broadcast to dst's.
func MatMulInto(dst, a, b Value, dtype DType) error {
	a, b, shape, err := matMulOperands(a, b)
	if err == nil {
		err = checkWrite(dst, []Value{a, b})
	}
	switch {
	case err != nil:
		return err
	case !fits(shape, dst.shape()) || dst.Size(-2) != a.Size(-2) || dst.Size(-1) != b.Size(-1):
		return Errorf(ErrShape, "the product of %v and %v cannot be written to %v", a, b, dst)
	case dst.DType() != dtype || !slices.Equal(shape, dst.shape()) || overlaps(dst, a) || overlaps(dst, b):
		product := MatMul(a, b, dtype)
		return cmp.Or(MapInto(dst, op.Copy, dtype, product), product.Release())
	}
	dst.v.store.noteWrite(a, b)
	return run(driver.MatMul{}, dst, []Value{a, b})
}

// matMulOperands returns a and b with equal ranks, and the shape of their product.
func matMulOperands(a, b Value) (left, right Value, shape []int, err error) {
	if err := FirstError(a, b); err != nil {
		return a, b, nil, err
	}
	if a.Rank() < 2 || b.Rank() < 2 || a.Size(-1) != b.Size(-2) {
		return a, b, nil, Errorf(ErrShape, "%v and %v: the first must have as many columns as the second has rows", a, b)
	}
	shape, ok := stretch(a.Shape()[:a.Rank()-2], b.shape()[:b.Rank()-2])
	if !ok {
		return a, b, nil, Errorf(ErrShape, "%v and %v: the leading axes do not broadcast", a, b)
	}
	shape = append(shape, a.Size(-2), b.Size(-1))
	a, b = withRank(a, len(shape)), withRank(b, len(shape))
	return a, b, shape, FirstError(a, b)
}

// withRank adds leading axes of size 1.
func withRank(x Value, rank int) Value {
	if x.Rank() == rank {
		return x
	}
	return Reshape(x, append(slices.Repeat([]int{1}, rank-x.Rank()), x.shape()...))
}

// ConvParams describes a convolution.
type ConvParams struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Windows []op.Window // one for each of 1 to 3 spatial axes, with the weight's sizes
	Groups  int
}

func (p ConvParams) primitive() driver.Conv {
	return driver.Conv{Windows: slices.Clone(p.Windows), Groups: p.Groups}
}

// Conv cross-correlates floats x (batch, in, spatial...) with weight (out, in/groups, kernel...).
func Conv(x, weight Value, p ConvParams) Value {
	if err := checkSameDType(x, weight); err != nil {
		return Fail(err)
	}
	shape, err := convShape(x.DType(), x.shape(), weight, p)
	if err != nil {
		return Fail(err)
	}
	return apply(p.primitive(), x.DType(), shape, x, weight)
}

// ConvTranspose is the transpose of the [Conv] that takes an array of the given shape to y's.
func ConvTranspose(y, weight Value, shape []int, p ConvParams) Value {
	if err := checkSameDType(y, weight); err != nil {
		return Fail(err)
	}
	forward, err := convShape(y.DType(), shape, weight, p)
	if err != nil {
		return Fail(err)
	}
	if !slices.Equal(forward, y.shape()) {
		return Failf(ErrShape, "%v and weight %v cannot give %v, which convolves to %v", y, weight, Shape(shape), Shape(forward))
	}
	return apply(driver.ConvTranspose(p.primitive()), y.DType(), shape, y, weight)
}

func convShape(dtype DType, data []int, weight Value, p ConvParams) ([]int, error) {
	shape, err := windowShape(dtype, data, p.Windows, false)
	if err != nil {
		return nil, err
	}
	if p.Groups < 1 || data[1]%p.Groups != 0 || weight.Size(0)%p.Groups != 0 {
		return nil, Errorf(ErrShape, "%s and weight %v: channels and filters must divide into %d groups", describe(dtype, data), weight, p.Groups)
	}
	want := Shape{weight.Size(0), data[1] / p.Groups}
	for _, w := range p.Windows {
		want = append(want, w.Size)
	}
	if !slices.Equal(weight.shape(), want) {
		return nil, Errorf(ErrShape, "%s takes a weight of shape %v, not %v", describe(dtype, data), want, weight)
	}
	shape[1] = weight.Size(0)
	return shape, checkPadded(dtype, data, shape[1], p.Windows)
}

// checkPadded bounds the padded copy that a kernel makes. With a large stride or dilation, that can dwarf the result.
func checkPadded(dtype DType, data []int, filters int, windows []op.Window) error {
	padded, mostlyPadding := slices.Clone(data), false
	padded[1] = max(data[1], filters)
	for i, w := range windows {
		padded[2+i] += w.PadBefore + w.PadAfter
		mostlyPadding = mostlyPadding || w.PadBefore+w.PadAfter > data[2+i]
	}
	if !mostlyPadding {
		return nil
	}
	if _, err := ByteSize(dtype, padded); err != nil {
		return Errorf(nil, "once padded, %w", err)
	}
	return nil
}

// PoolParams describes a pool.
type PoolParams struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Windows []op.Window // one for each of 1 to 3 spatial axes
	Ceil    bool        // keep a last window that overhangs the padding
}

// Pool folds each window of floats x (batch, channels, spatial...).
func Pool(kind op.Pooling, x Value, p PoolParams) Value {
	if err := x.Err(); err != nil {
		return Fail(err)
	}
	dtype := x.DType()
	shape, err := windowShape(dtype, x.shape(), p.Windows, p.Ceil)
	switch {
	case err != nil:
		return Fail(err)
	case kind > op.PoolMeanPadded:
		return Failf(ErrArgument, "%d is not a pooling", uint8(kind))
	case kind == op.PoolArgMax:
		dtype = Int64
	}
	return apply(driver.Pool{Op: kind, Windows: slices.Clone(p.Windows)}, dtype, shape, x)
}

// maxWindow bounds a window's numbers far above real use, so that no sum or product of them overflows.
const maxWindow = 1 << (bits.UintSize/2 - 2)

// windowShape returns the shape of data with each spatial size replaced by its number of windows.
func windowShape(dtype DType, data []int, windows []op.Window, ceil bool) ([]int, error) {
	if err := checkShape(dtype, data); err != nil {
		return nil, err
	}
	switch {
	case !dtype.IsFloat():
		return nil, Errorf(ErrDType, "%s: convolution and pooling take floats", describe(dtype, data))
	case len(windows) < 1 || len(windows) > 3:
		return nil, Errorf(ErrArgument, "a window has 1 to 3 axes, not %d", len(windows))
	case len(data) != len(windows)+2:
		return nil, Errorf(ErrShape, "%s: a window with %d axes takes data with %d", describe(dtype, data), len(windows), len(windows)+2)
	}
	shape := slices.Clone(data)
	for i, w := range windows {
		if min(w.Size, w.Stride, w.Dilation) < 1 || min(w.PadBefore, w.PadAfter) < 0 ||
			max(w.Size, w.Stride, w.Dilation, w.PadBefore, w.PadAfter) > maxWindow {
			return nil, Errorf(ErrArgument, "window %+v: size, stride and dilation run from 1, and padding from 0, to %d", w, maxWindow)
		}
		slack := data[2+i] + w.PadBefore + w.PadAfter - w.Extent()
		if slack < 0 {
			return nil, Errorf(ErrShape, "%s: axis %d is smaller than the window of %d, even when padded", describe(dtype, data), 2+i, w.Extent())
		}
		if ceil {
			slack += w.Stride - 1
		}
		shape[2+i] = slack/w.Stride + 1
	}
	return shape, nil
}
