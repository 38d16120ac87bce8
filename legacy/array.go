package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/numpy/format"
)

// NDArray is a handle on an array, on a symbol, or on the error that came instead. Copies of a handle
// are the same array. The zero NDArray is an optional input that is left out, and an error anywhere else.
type NDArray face.Handle

func (x NDArray) value() core.Value { return face.Value(x) }

func wrap(v core.Value) NDArray { return face.Wrap[NDArray](v) }

func fail(err error) NDArray { return face.Fail[NDArray](err) }

// FromSlice returns a copy of data, which is in row-major order. A []int becomes int64.
// The data settles the shape, so 0 is a size and no axes make a scalar whatever the np_shape switch says.
func FromSlice[T core.Element](ctx context.Context, data []T, shape []int) NDArray {
	if dtype := core.DTypeOf[T](); dtype.IsComplex() {
		return fail(core.Errorf(core.ErrDType, "MXNet has no %v; package np has", dtype))
	}
	return Adopt(ctx, wrap(core.FromSlice(data, shape)))
}

// ToSlice returns a copy of x's elements in row-major order. T must match x's dtype; see [Cast].
func ToSlice[T core.Element](x NDArray) ([]T, error) { return core.ToSlice[T](x.value()) }

// Err returns the first error in the calls that led to x, or nil. The shapes and dtypes of a
// symbol's nodes are checked later, by [Bind].
func (x NDArray) Err() error {
	if x.IsSymbol() {
		return nil
	}
	return x.value().Err()
}

// Shape returns the size of each axis. It is nil if x has failed, or is a symbol whose variables
// do not declare enough to infer it.
func (x NDArray) Shape() core.Shape {
	if s, ok := x.symbol(); ok {
		shape, _ := s.port().Shape.Concrete()
		return shape
	}
	return x.value().Shape()
}

// NDim returns the number of axes of [NDArray.Shape].
func (x NDArray) NDim() int { return len(x.Shape()) }

// Size returns the number of elements, or 0 if x has failed or its shape is unknown.
func (x NDArray) Size() int {
	s, ok := x.symbol()
	if !ok {
		return x.value().Len()
	}
	if shape, known := s.port().Shape.Concrete(); known {
		return shape.Len()
	}
	return 0
}

// DType returns the type of x's elements, or zero if x has failed.
func (x NDArray) DType() core.DType {
	if s, ok := x.symbol(); ok {
		return s.port().DType
	}
	return x.value().DType()
}

// String prints x as MXNet does: the elements, and then a line with the shape.
func (x NDArray) String() string {
	if s, ok := x.symbol(); ok {
		return "<Symbol " + s.name() + ">"
	}
	v := x.value()
	if err := v.Err(); err != nil {
		return "error: " + err.Error()
	}
	return format.String(v) + "\n<NDArray " + v.String() + ">"
}

// Release hands x's memory back for reuse, once no view shares it. It is optional: an array that is
// not released is collected as usual, which is only slower. Using x afterwards is an error, and so
// is releasing it twice. A symbol has nothing to release.
func (x NDArray) Release() error {
	if x.IsSymbol() {
		return nil
	}
	return x.value().Release()
}
