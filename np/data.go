package np

import (
	"cmp"
	"image"
	"iter"
	"reflect"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/pixels"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/index"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Item is ndarray.item: a's only element or, given one index for each axis, that one. T must hold
// a's dtype safely, as a float64 holds a float32 and an int an int32.
func Item[T core.Element](a Array, indices ...int) (element T, err error) {
	if len(indices) > 0 {
		items := make([]Index, len(indices))
		for axis, i := range indices {
			items[axis] = I(i)
		}
		if a = a.At(items...); a.NDim() > 0 {
			return element, core.Errorf(core.ErrIndex, "%d indices leave %v; give one for each axis", len(indices), a.value())
		}
		defer a.Release() //nolint:errcheck // The view is ours, and is released once.
	}
	return index.Only[T](a.value())
}

// Values is ndarray.flat: an iterator over a's elements in row-major order. T must match a's dtype.
// It reads a few thousand elements ahead, and never copies all of a.
func Values[T core.Element](a Array) (iter.Seq[T], error) {
	x := core.StopGradient(a.value()) // a handle that outlives a's Release
	nothing := make([]core.Range, x.Rank())
	if _, err := core.ToSlice[T](core.Slice(x, nothing)); err != nil {
		return func(func(T) bool) {}, err
	}
	return func(yield func(T) bool) { yieldElements(x, yield) }, nil
}

func yieldElements[T core.Element](x core.Value, yield func(T) bool) bool {
	const chunk = 4096
	if x.Len() <= chunk {
		elements, _ := core.ToSlice[T](x) // Values has seen that this works.
		return !slices.ContainsFunc(elements, func(element T) bool { return !yield(element) })
	}
	axis := slices.IndexFunc(x.Shape(), func(size int) bool { return size > 1 })
	size := x.Size(axis)
	step := max(chunk/(x.Len()/size), 1)
	for start := 0; start < size; start += step {
		if !yieldElements(fn.Part(x, axis, start, min(start+step, size)), yield) {
			return false
		}
	}
	return true
}

// Enumerate is numpy.ndenumerate: [Values], each with its coordinates. It reuses their slice.
func Enumerate[T core.Element](a Array) (iter.Seq2[[]int, T], error) {
	values, err := Values[T](a)
	shape := a.Shape()
	return func(yield func([]int, T) bool) {
		at, shown := make([]int, len(shape)), make([]int, len(shape))
		for element := range values {
			if copy(shown, at); !yield(shown, element) {
				return
			}
			for axis := len(at) - 1; axis >= 0; axis-- {
				if at[axis]++; at[axis] < shape[axis] {
					break
				}
				at[axis] = 0
			}
		}
	}, err
}

// Rows is Python's enumerate(a): an iterator over the views along a's first axis. If a has failed or
// has no axes, it yields one array, which carries the error.
func (a Array) Rows() iter.Seq2[int, Array] {
	return func(yield func(int, Array) bool) {
		count := a.value().Size(0)
		if a.NDim() == 0 || a.Err() != nil {
			count = 1
		}
		for i := range count {
			if !yield(i, a.At(I(i))) {
				return
			}
		}
	}
}

// Borrow returns an array of the given shape on data itself, which is in row-major order: a write to
// either shows in the other. The memory stays the caller's, and [Array.Release] never recycles it.
func Borrow[T core.Element](data []T, shape []int) Array {
	if err := checkSharable[T](); err != nil {
		return fail(err)
	}
	dtype, bytes := core.DTypeOf[T](), strided.Bytes(data)
	if want, err := core.ByteSize(dtype, shape); err == nil && want != len(bytes) {
		return fail(core.Errorf(core.ErrShape, "shape %v takes %d elements, not %d", core.Shape(shape), core.Shape(shape).Len(), len(data)))
	}
	return wrap(core.FromBytes(dtype, shape, bytes))
}

// Data returns a's own memory, without a copy: a write to either shows in the other. T must match a's
// dtype, and a must be writable and row-major; see [AsContiguousArray]. The slice stays valid after
// [Array.Release]. A gradient tape cannot tell that it was written to.
func Data[T core.Element](a Array) ([]T, error) {
	x := a.value()
	switch err := cmp.Or(x.Err(), checkSharable[T]()); {
	case err != nil:
		return nil, err
	case x.DType() != core.DTypeOf[T]():
		return nil, core.Errorf(core.ErrDType, "%v does not hold %v elements; convert it first", x, core.DTypeOf[T]())
	case x.IsReadOnly():
		return nil, core.Errorf(core.ErrState, "%v is read-only, and a slice is not; use Values or ToSlice", x)
	case !x.IsRowMajor() && !x.IsSymbolic():
		return nil, core.Errorf(core.ErrState, "the elements of %v are not adjacent in row-major order; use AsContiguousArray or ToSlice", x)
	}
	bytes, err := x.Bytes()
	return strided.Elements[T](bytes), err
}

func checkSharable[T core.Element]() error {
	if t := reflect.TypeFor[T](); int(t.Size()) != core.DTypeOf[T]().Size() {
		return core.Errorf(core.ErrDType, "on this machine a %v is narrower than the dtype %v, so they cannot share memory", t, core.DTypeOf[T]())
	}
	return nil
}

// FromBuffer is numpy.frombuffer, with [WithCount], and [WithOffset] in bytes: a vector on buffer itself,
// as for [Borrow], in the machine's byte order. It is float64 unless [As] says otherwise. Bools, and
// elements that are not aligned in memory, are copied.
func FromBuffer(buffer []byte, options ...Option) Array {
	r := keyword.Read(nil, options, "dtype", "count", "offset")
	dtype, count, offset := dtypeOption(options, Float64), r.Int("count", -1), r.Int("offset", 0)
	if _, err := core.ByteSize(dtype, nil); cmp.Or(r.Err, err) != nil {
		return fail(cmp.Or(r.Err, err))
	}
	if offset < 0 || offset > len(buffer) {
		return fail(core.Errorf(core.ErrIndex, "the offset %d lies outside the buffer of %d bytes", offset, len(buffer)))
	}
	if buffer = buffer[offset:]; count > len(buffer)/dtype.Size() {
		return fail(core.Errorf(core.ErrShape, "%d bytes cannot hold %d elements of %v", len(buffer), count, dtype))
	}
	if count >= 0 {
		buffer = buffer[:count*dtype.Size()]
	}
	if dtype == Bool { // Any byte but zero is true, and the caller's must stay as they are.
		return AsType(Borrow(buffer, []int{len(buffer)}), Bool)
	}
	return wrap(core.FromBytes(dtype, []int{len(buffer) / dtype.Size()}, buffer))
}

// FromImage returns a copy of img's pixels: (height, width) if it is grey, (height, width, 3) if it is
// in colour, and (height, width, 4) if it has alpha, by which the colours are not multiplied. [WithMode]
// asks for one of these by Pillow's names, "L", "RGB" or "RGBA". They are uint8, or uint16 if img's are.
func FromImage(img image.Image, options ...Option) Array {
	r := keyword.Read(nil, options, "mode")
	mode := r.Choice("mode", "RGB", "RGBA", "L")
	if v := reflect.ValueOf(img); img == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		r.Err = core.Errorf(core.ErrArgument, "the image is nil")
	}
	switch {
	case r.Err != nil:
		return fail(r.Err)
	case keyword.Has(options, "mode"):
		return wrap(pixels.FromImage(img, len(mode)))
	}
	return wrap(pixels.FromImage(img, pixels.Channels(img)))
}

// ToImage undoes [FromImage]: a copy of uint8 pixels as an *image.Gray, *image.RGBA or *image.NRGBA,
// for 1, 3 or 4 channels, and of uint16 pixels as their 16-bit counterparts.
func ToImage(a Array) (image.Image, error) { return pixels.ToImage(a.value()) }
