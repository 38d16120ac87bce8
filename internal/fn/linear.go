package fn

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// MatMul is NumPy's matmul, computed in DType. A vector counts as a row on the left and as a column
// on the right.
type MatMul struct{ DType core.DType }

func (f MatMul) Expand(in []Value) Value {
	a, b := in[0], in[1]
	if a.Rank() == 0 || b.Rank() == 0 {
		return core.Failf(core.ErrShape, "%v and %v: matmul takes no scalars", a, b)
	}
	if a.Rank() > 1 && b.Rank() > 1 {
		return core.MatMul(a, b, f.DType)
	}
	if a.Size(-1) != b.Size(max(b.Rank()-2, 0)) {
		return core.Failf(core.ErrShape, "%v and %v: the first must have as many columns as the second has rows", a, b)
	}
	var shape []int
	if a.Rank() == 1 {
		a = core.Reshape(a, []int{1, a.Len()})
	} else {
		shape = a.Shape()[:a.Rank()-1]
	}
	if b.Rank() == 1 {
		b = core.Reshape(b, []int{b.Len(), 1})
	} else {
		shape = slices.Delete(b.Shape(), b.Rank()-2, b.Rank()-1)
	}
	product := core.MatMul(a, b, f.DType)
	return Consumed(product, core.Reshape(product, shape))
}

// Dense takes data (..., in), a weight (out, in) and an optional bias (out) to (..., out).
type Dense struct{}

func (Dense) Expand(in []Value) Value {
	x, weight, bias := in[0], in[1], in[2]
	if err := weight.Err(); err != nil {
		return core.Fail(err)
	}
	if x.Rank() == 0 || weight.Rank() != 2 || weight.Size(1) != x.Size(-1) {
		return core.Failf(core.ErrShape, "%v takes a weight of shape (outputs, %d), not %v", x, x.Size(-1), weight)
	}
	leading := x.Shape()[:x.Rank()-1]
	rows := core.Reshape(x, []int{leading.Len(), x.Size(-1)})
	y := core.MatMul(rows, core.Transpose(weight, []int{1, 0}), Wide(x.DType()))
	return core.Reshape(Direct.As(addBias(y, bias), x.DType()), append(leading, weight.Size(0)))
}

// Conv takes data (batch, in, spatial...), a weight (out, in/groups, kernel...) and an optional bias (out).
type Conv struct{ core.ConvParams }

func (f Conv) Expand(in []Value) Value { return addBias(core.Conv(in[0], in[1], f.ConvParams), in[2]) }

// ConvTranspose is the transpose of [Conv]. It takes data (batch, in, spatial...), a weight
// (in, out/groups, kernel...) and an optional bias (out). Several sizes convolve to the same one:
// Extra, which is less than the stride, is added to the smallest.
type ConvTranspose struct {
	core.ConvParams
	Extra []int // for each spatial axis; none if nil
}

func (f ConvTranspose) Expand(in []Value) Value {
	x, weight := in[0], in[1]
	switch {
	case weight.Err() != nil:
		return core.Fail(weight.Err())
	case x.Rank() != len(f.Windows)+2 || weight.Rank() != x.Rank() || weight.Size(0) != x.Size(1):
		return core.Failf(core.ErrShape, "%v takes a weight of shape (%d, outputs/groups, kernel...), not %v", x, x.Size(1), weight)
	case f.Groups < 1 || x.Size(1)%f.Groups != 0:
		return core.Failf(core.ErrShape, "the channels of %v do not divide into %d groups", x, f.Groups)
	}
	shape := []int{x.Size(0), Product(Literals(weight.Size(1), f.Groups)).N}
	for i, w := range f.Windows {
		size := w.Stride*(x.Size(2+i)-1) + w.Extent() - w.PadBefore - w.PadAfter
		if i < len(f.Extra) {
			if size += f.Extra[i]; f.Extra[i] < 0 || f.Extra[i] >= max(w.Stride, 1) {
				return core.Failf(core.ErrArgument, "the output's padding %v must be less than the stride, and not negative", core.Shape(f.Extra))
			}
		}
		if size < 1 || x.Size(2+i) == 0 {
			return core.Failf(core.ErrShape, "%v and the window %+v leave nothing of axis %d", x, w, 2+i)
		}
		shape = append(shape, size)
	}
	return addBias(core.ConvTranspose(x, weight, shape, f.ConvParams), in[2])
}

func addBias(y, bias Value) Value {
	switch {
	case bias.IsAbsent() || y.Err() != nil:
		return y
	case bias.Len() != y.Size(1):
		return core.Failf(core.ErrShape, "%d outputs take a bias of shape (%[1]d,), not %v", y.Size(1), bias)
	}
	return core.Map(op.Add, y.DType(), y, Along(bias, 1, y.Rank()))
}

// Pool folds windows of data (batch, channels, spatial...).
type Pool struct {
	Op op.Pooling
	core.PoolParams
}

func (f Pool) Expand(in []Value) Value { return core.Pool(f.Op, in[0], f.PoolParams) }

// GlobalPool folds each whole map of data (batch, channels, spatial...), leaving axes of size 1.
type GlobalPool struct{ Op op.Pooling }

func (f GlobalPool) Expand(in []Value) Value {
	x := in[0]
	windows := make([]op.Window, max(x.Rank()-2, 0))
	for i := range windows {
		windows[i] = op.Window{Size: x.Size(2 + i), Stride: 1, Dilation: 1}
	}
	return core.Pool(f.Op, x, core.PoolParams{Windows: windows})
}
