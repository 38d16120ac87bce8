package core

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// FromSlice returns a copy of data, which is in row-major order, with the given shape.
func FromSlice[T Element](data []T, shape []int) Value {
	dtype := DTypeOf[T]()
	if err := checkFill(dtype, shape, len(data), 1, "elements"); err != nil {
		return Fail(err)
	}
	x := allocate(nil, dtype, shape)
	if x.Err() == nil {
		from := goLayout[T](len(data))
		if from.Type == dtype.raw() {
			copy(x.v.store.host.Data, strided.Bytes(data))
		} else {
			to := strided.Array{Layout: strided.RowMajor(dtype.raw(), from.Shape), Data: x.v.store.host.Data}
			kernels.Map(op.Copy, to.Type, to, strided.Array{Layout: from, Data: bytes.Clone(strided.Bytes(data))})
		}
	}
	return x
}

// Scalar returns v as a value with no axes.
func Scalar[T Element](v T) Value { return FromSlice([]T{v}, nil) }

// goLayout is the layout of a []T, which differs from the dtype's where an int has 32 bits.
func goLayout[T Element](n int) strided.Layout {
	t := DTypeOf[T]().raw()
	if bits.UintSize == 32 && int(unsafe.Sizeof(*new(T))) != t.Size() {
		t--
	}
	return strided.Layout{Type: t, Shape: []int{n}, Strides: unitStride}
}

var unitStride = []int{1}

// FromBytes returns a value on data, which is in row-major order and the machine's byte order.
// It copies only data that is less aligned than a Go slice of its elements may be.
// Bools are rewritten in place as 0 or 1.
func FromBytes(dtype DType, shape []int, data []byte) Value {
	if err := checkFill(dtype, shape, len(data), dtype.Size(), "bytes"); err != nil {
		return Fail(err)
	}
	if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%min(uintptr(dtype.Size()), unsafe.Alignof(uint64(0))) != 0 {
		data = append(make([]byte, 0, len(data)), data...)
	}
	if dtype == Bool {
		for i, b := range data {
			if b > 1 {
				data[i] = 1
			}
		}
	}
	x := newOwner(dtype, shape)
	x.v.store.host.Data = data
	x.v.store.borrowed.Store(true)
	return x
}

// FromStrided is [FromBytes] for elements that lie apart or in another order, as those of a block of a matrix do.
// An axis with several elements has a positive stride, which steps over the axes of smaller strides.
func FromStrided(a strided.Array) Value {
	dtype := DType(a.Type)
	if err := checkShape(dtype, a.Shape); err != nil {
		return Fail(err)
	}
	if a.Len() == 0 {
		return FromBytes(dtype, a.Shape, nil)
	}
	room := len(a.Data) / dtype.Size()
	span := spanOf(a.Layout, room)
	if span == 0 {
		return Failf(ErrShape, "the shape %v with strides %v does not lie within its %d elements without overlapping", Shape(a.Shape), a.Strides, room)
	}
	x := FromBytes(dtype, []int{span}, a.Data[a.Offset*dtype.Size():][:span*dtype.Size()])
	x.v.layout.Shape, x.v.layout.Strides = slices.Clone(a.Shape), slices.Clone(a.Strides)
	return x
}

// spanOf counts the elements from l's first to its last. It returns 0 unless its axes nest, within room elements.
func spanOf(l strided.Layout, room int) int {
	if len(l.Strides) != len(l.Shape) || l.Offset < 0 || l.Offset >= room {
		return 0
	}
	var axes []int
	for axis, size := range l.Shape {
		if size > 1 {
			axes = append(axes, axis)
		}
	}
	slices.SortFunc(axes, func(a, b int) int { return cmp.Compare(l.Strides[a], l.Strides[b]) })
	span := 1
	for _, axis := range axes {
		steps, stride := l.Shape[axis]-1, l.Strides[axis]
		if stride < span || stride > (room-l.Offset-span)/steps {
			return 0
		}
		span += steps * stride
	}
	return span
}

func checkFill(dtype DType, shape []int, have, perElement int, unit string) error {
	if err := checkShape(dtype, shape); err != nil {
		return err
	}
	if need := Shape(shape).Len() * perElement; have != need {
		return Errorf(ErrShape, "%s takes %d %s, not %d", describe(dtype, shape), need, unit, have)
	}
	return nil
}

// ToSlice returns a copy of x's elements in row-major order. T must hold x's dtype.
func ToSlice[T Element](x Value) ([]T, error) {
	if err := x.checkHostData(); err != nil {
		return nil, err
	}
	if want := DTypeOf[T](); x.DType() != want {
		return nil, Errorf(ErrDType, "%v does not hold %v elements; convert it first", x, want)
	}
	if _, err := ByteSize(x.DType(), x.shape()); err != nil {
		return nil, err
	}
	out := make([]T, x.Len())
	layout := strided.RowMajor(goLayout[T](0).Type, x.shape())
	kernels.Map(op.Copy, layout.Type, strided.Array{Layout: layout, Data: strided.Bytes(out)}, x.array())
	if layout.Type != x.DType().raw() && !holdsExactly(out, x) {
		return nil, Errorf(ErrArgument, "%v has a value that does not fit the 32 bits of this system's %T; read it as %v", x, out[0], x.DType())
	}
	return out, nil
}

// holdsExactly reports whether the narrowed integers still have x's values.
func holdsExactly[T Element](narrowed []T, x Value) bool {
	got, _ := FromSlice(narrowed, x.Shape()).Bytes()
	want, _ := Copy(StopGradient(x)).Bytes()
	return bytes.Equal(got, want)
}

// Bytes returns x's elements in row-major order and the machine's byte order, for reading only.
// They are x's own memory if x is contiguous, and a copy otherwise.
func (x Value) Bytes() ([]byte, error) {
	if err := x.checkHostData(); err != nil || x.Len() == 0 {
		return nil, err
	}
	if !x.v.layout.IsRowMajor() {
		return Copy(StopGradient(x)).Bytes()
	}
	x.v.store.borrowed.Store(true)
	size := x.DType().Size()
	from, to := x.v.layout.Offset*size, (x.v.layout.Offset+x.Len())*size
	return x.v.store.host.Data[from:to:to], nil
}

func (x Value) checkData() error {
	if err := x.Err(); err != nil || x.v.store != nil {
		return err
	}
	return Errorf(ErrState, "%v is symbolic: it has no data until its program runs", x)
}

func (x Value) checkHostData() error {
	if err := x.checkData(); err != nil || x.v.store.remote == nil {
		return err
	}
	return Errorf(ErrDevice, "%v is on %v; move it to the host first", x, x.Device())
}

// NonZero returns the row-major positions of x's nonzero elements, as int64. Its shape depends on
// the data, so x must be concrete.
func NonZero(x Value) Value {
	mask := StopGradient(x)
	if mask.DType() != Bool {
		defer mask.Release() //nolint:errcheck // our own view
		mask = Cast(mask, Bool)
	}
	if err := mask.checkHostData(); err != nil {
		return Fail(err)
	}
	var positions Value
	kernels.NonZero(mask.array(), func(n int) []int64 {
		if positions = allocate(nil, Int64, []int{n}); positions.v.err != nil {
			return nil
		}
		positions.v.store.constant = mask.isConstant()
		return strided.Elements[int64](positions.v.store.host.Data)
	})
	_ = mask.Release()
	return positions
}
