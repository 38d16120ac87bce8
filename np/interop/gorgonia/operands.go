package gorgonia

import (
	"reflect"
	"slices"
	"unsafe"

	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
	"github.com/mxnp/mxnp/np/interop/internal/foreign"
)

// A domain is the element types on which a kernel means what the standard engine does.
type domain func(strided.Type) bool

func floats(t strided.Type) bool  { return t.IsFloat() }
func reals(t strided.Type) bool   { return t.IsInteger() || t.IsFloat() }
func signed(t strided.Type) bool  { return t.IsSigned() || t.IsFloat() }
func inexact(t strided.Type) bool { return t.IsFloat() || t.IsComplex() }
func numbers(t strided.Type) bool { return t.IsInteger() || inexact(t) }
func anything(strided.Type) bool  { return true }

// operands returns the memory of tensors, if kernels can take them all and they have one type.
func operands(within domain, tensors ...tensor.Tensor) ([]strided.Array, bool) {
	arrays := make([]strided.Array, len(tensors))
	for i, t := range tensors {
		a, err := memoryOf(t)
		if err != nil || !within(a.Type) || t.Dtype() != tensors[0].Dtype() || !foreign.Fits(a) || a.Len() == 0 {
			return nil, false
		}
		arrays[i] = a
	}
	return arrays, true
}

// scalar returns the memory of a Go value or a scalar tensor, if it has the type of like.
func scalar(value any, like tensor.Tensor, t strided.Type) (strided.Array, bool) {
	if boxed, ok := value.(tensor.Tensor); ok {
		if m, ok := operands(anything, like, boxed); ok && boxed.IsScalar() {
			return m[1], true
		}
		return strided.Array{}, false
	}
	if reflect.TypeOf(value) != like.Dtype().Type {
		return strided.Array{}, false
	}
	room := reflect.New(like.Dtype().Type)
	room.Elem().Set(reflect.ValueOf(value))
	return strided.Array{Layout: strided.Layout{Type: t}, Data: unsafe.Slice((*byte)(room.UnsafePointer()), t.Size())}, true
}

// vectorAs gives a vector another shape, since gorgonia takes (n) for (n, 1) and for (1, n). An
// array that has the shape already need not be a vector.
func vectorAs(a strided.Array, shape []int) strided.Array {
	if !slices.Equal(a.Shape, shape) {
		long := slices.Index(a.Shape, a.Len())
		a.Shape, a.Strides = shape, slices.Repeat(a.Strides[long:long+1], len(shape))
	}
	return a
}

// A destination is the tensor that an operation returns, with its memory.
type destination struct {
	strided.Array
	tensor tensor.Tensor
	adds   bool
}

// destination finds where the options put an elementwise result, of a's shape. As in the standard
// engine, a tensor that they name is reshaped to that.
func (e Engine) destination(a tensor.Tensor, compares bool, options []tensor.FuncOpt) (to destination, err error) {
	o := tensor.ParseFuncOpts(options...)
	to.tensor, to.adds = o.IncrReuse()
	dtype := a.Dtype()
	if compares && !o.Same() && !to.adds && (o.Safe() || to.tensor != nil && to.tensor.Dtype() == tensor.Bool) {
		dtype = tensor.Bool
	}
	switch {
	case to.tensor != nil:
	case !o.Safe():
		to.tensor = a
	case a.DataOrder().IsColMajor():
		to.tensor = tensor.NewDense(dtype, a.Shape(), tensor.WithEngine(e), tensor.AsFortran(nil))
	default:
		to.tensor = tensor.NewDense(dtype, a.Shape(), tensor.WithEngine(e))
	}
	if to.tensor.Dtype() != dtype || to.tensor.Size() != a.Size() {
		return to, core.Errorf(core.ErrArgument, "a result of %v %v cannot go into a tensor of %v %v", dtype, a.Shape(), to.tensor.Dtype(), to.tensor.Shape())
	}
	if !to.tensor.Shape().Eq(a.Shape()) {
		if err := to.tensor.Reshape(a.Shape()...); err != nil {
			return to, err
		}
	}
	if to.Array, err = memoryOf(to.tensor); err != nil {
		return to, err
	}
	to.Array = vectorAs(to.Array, a.Shape())
	return to, nil
}

// plainOptions reports whether kernels can write to the tensor that the options name, if any.
func plainOptions(options []tensor.FuncOpt) bool {
	if len(options) == 0 {
		return true
	}
	target, _ := tensor.ParseFuncOpts(options...).IncrReuse()
	if target == nil {
		return true
	}
	_, ok := operands(anything, target)
	return ok
}

// apart returns src, or a copy of it if writing to dst could change it.
func apart(src, dst strided.Array) strided.Array {
	if start(src) >= start(dst)+uintptr(len(dst.Data)) || start(dst) >= start(src)+uintptr(len(src.Data)) {
		return src
	}
	copied := scratch(src.Layout)
	kernels.Map(op.Copy, src.Type, copied, src)
	return copied
}

func sameElements(a, b strided.Array) bool {
	return start(a) == start(b) && a.Type == b.Type && slices.Equal(a.Shape, b.Shape) && slices.Equal(a.Strides, b.Strides)
}

func start(a strided.Array) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(a.Data))) }

func scratch(like strided.Layout) strided.Array {
	return strided.Array{Layout: strided.RowMajor(like.Type, like.Shape), Data: make([]byte, like.Len()*like.Type.Size())}
}

func checkAxes(a tensor.Tensor, axes []int) error {
	for i, axis := range axes {
		if axis < 0 || axis >= a.Dims() || slices.Contains(axes[:i], axis) {
			return core.Errorf(core.ErrShape, "%v are not distinct axes of a tensor of shape %v", axes, a.Shape())
		}
	}
	return nil
}
