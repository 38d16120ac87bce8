package gorgonia

import (
	"math/bits"
	"slices"

	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/kernels/strided"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/internal/foreign"
)

// FromTensor returns an array of the elements of t, a *tensor.Dense of bools or numbers that has no
// mask. Its int and uint become the dtypes of their width. The only option is [np.WithCopy].
//
// The array shares t's memory, be t a whole tensor in either order, a transpose or a slice.
func FromTensor(t tensor.Tensor, options ...np.Option) np.Array {
	a, err := memoryOf(t)
	copying, err := foreign.ReadOptions(err, options)
	if err != nil {
		return face.Fail[np.Array](err)
	}
	return face.Wrap[np.Array](foreign.Adopt(a, copying))
}

// ToTensor returns a tensor of a's elements, on the standard engine. The only option is [np.WithCopy].
// It fails for what gorgonia cannot hold: float16, bfloat16, and an array with no elements.
//
// The tensor shares a's memory if a is writable, and row-major or a transpose of that. A transpose
// stays pending, as after the tensor's method T, and the methods Transpose and Reshape then move the
// elements within the shared memory. Ask for a copy if a is still needed after those.
func ToTensor(a np.Array, options ...np.Option) (*tensor.Dense, error) {
	x := face.Value(a)
	copying, err := foreign.ReadOptions(foreign.CheckHost(x), options)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(dtypes, func(d dtypePair) bool { return d.ours == x.DType() })
	if at < 0 {
		return nil, core.Errorf(core.ErrDType, "%v: gorgonia has no %v; convert it with np.AsType", x, x.DType())
	}
	if x.Len() == 0 {
		return nil, core.Errorf(core.ErrShape, "%v has no elements, and a tensor needs at least one", x)
	}
	axes, step := foreign.Nesting(x.Shape(), x.Strides())
	obstacle := ""
	if x.IsReadOnly() {
		obstacle = "the array is read-only"
	} else if step != 1 {
		obstacle = "the array skips or reverses elements"
	}
	if copies, err := copying.Needed(obstacle); err != nil {
		return nil, err
	} else if copies {
		x = core.Copy(core.StopGradient(x))
	}
	data, err := foreign.Lend(x)
	if err != nil {
		return nil, err
	}
	onData := func(t tensor.Tensor) { t.(*tensor.Dense).Raw = data }
	if x.IsRowMajor() {
		return tensor.NewDense(dtypes[at].theirs, tensor.Shape(x.Shape()), onData), nil
	}
	stored, back := foreign.Permute(x.Shape(), axes)
	t := tensor.NewDense(dtypes[at].theirs, stored, onData)
	return t, t.T(back...)
}

type dtypePair struct {
	theirs tensor.Dtype
	ours   core.DType
}

// dtypes ends with int and uint, so that a dtype of ours finds the type with a fixed width.
var dtypes = []dtypePair{
	{tensor.Float32, core.Float32}, {tensor.Float64, core.Float64}, {tensor.Bool, core.Bool},
	{tensor.Int8, core.Int8}, {tensor.Int16, core.Int16}, {tensor.Int32, core.Int32}, {tensor.Int64, core.Int64},
	{tensor.Uint8, core.Uint8}, {tensor.Uint16, core.Uint16}, {tensor.Uint32, core.Uint32}, {tensor.Uint64, core.Uint64},
	{tensor.Complex64, core.Complex64}, {tensor.Complex128, core.Complex128},
	{tensor.Int, byWordSize(core.Int32, core.Int64)}, {tensor.Uint, byWordSize(core.Uint32, core.Uint64)},
}

func byWordSize(narrow, wide core.DType) core.DType {
	if bits.UintSize == 32 {
		return narrow
	}
	return wide
}

// memoryOf returns t's elements where they lie, as its method At finds them.
func memoryOf(t tensor.Tensor) (a strided.Array, err error) {
	d, isDense := t.(*tensor.Dense)
	switch {
	case t == nil || isDense && d == nil:
		return a, core.Errorf(core.ErrArgument, "the tensor is nil")
	case !isDense:
		return a, core.Errorf(core.ErrArgument, "a %T is not dense; call its method Dense", t)
	case !d.IsNativelyAccessible():
		return a, core.Errorf(core.ErrDevice, "the tensor's memory is not on the host")
	case len(d.Mask()) > 0:
		return a, core.Errorf(core.ErrArgument, "the tensor has a mask, and an array has none; drop it with SetMask(nil)")
	}
	at := slices.IndexFunc(dtypes, func(pair dtypePair) bool { return pair.theirs == d.Dtype() })
	if at < 0 {
		return a, core.Errorf(core.ErrDType, "no dtype holds the tensor's elements, of type %v", d.Dtype().Type)
	}
	a.Type, a.Shape, a.Strides, a.Data = strided.Type(dtypes[at].ours), d.Shape(), d.Strides(), d.Raw
	switch {
	case d.IsScalarEquiv(): // It may have no strides at all.
		a.Layout = strided.RowMajor(a.Type, a.Shape)
	case d.IsVector() && len(a.Shape) == 2 && len(a.Strides) == 1: // One stride serves both axes.
		a.Strides = []int{a.Strides[0], a.Strides[0]}
	}
	return a, nil
}
