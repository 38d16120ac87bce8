package elements

import (
	"unsafe"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/strided"
)

func fits[T core.Element]() bool { return int(unsafe.Sizeof(*new(T))) == core.DTypeOf[T]().Size() }

// As returns a concrete array's elements as T, in row-major order and for reading only. They are its own
// memory if that is laid out so.
func As[T core.Element](x core.Value) ([]T, error) {
	if x.DType() != core.DTypeOf[T]() {
		x = core.Cast(core.StopGradient(x), core.DTypeOf[T]())
	}
	if !fits[T]() {
		return core.ToSlice[T](x)
	}
	data, err := x.Bytes()
	if err != nil || len(data) == 0 {
		return nil, err
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), x.Len()), nil
}

// Adopt returns an array on data, which the caller gives up.
func Adopt[T core.Element](data []T, shape []int) core.Value {
	if !fits[T]() {
		return core.FromSlice(data, shape)
	}
	return core.FromBytes(core.DTypeOf[T](), shape, strided.Bytes(data))
}
