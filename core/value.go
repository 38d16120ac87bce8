package core

import (
	"slices"
	"sync/atomic"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/cpu"
	"github.com/mxnp/mxnp/core/internal/plan"
	"github.com/mxnp/mxnp/core/internal/recycle"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Value is a handle on an n-dimensional array. The zero Value is absent: an optional operand that
// was left out, and a failed value anywhere else.
type Value struct{ v *value }

type value struct {
	layout   strided.Layout // without strides, if symbolic
	store    *storage       // nil if symbolic or failed
	origin   *node          // set if symbolic or watched
	err      error
	savedAt  uint64 // if not zero, the storage's version plus one when a tape saved this value
	readOnly bool
	released atomic.Bool
}

type storage struct {
	host     cpu.Memory
	remote   *remote // nil on the host
	version  atomic.Uint64
	holders  atomic.Int64 // the handles not yet released, less one
	layers   atomic.Pointer[plan.Layers]
	borrowed atomic.Bool // someone outside can see the bytes, so they are never recycled
	hasData  atomic.Bool // something other than constants has been written to it
	constant bool        // see Constant
}

type remote struct {
	device driver.Device
	memory driver.Memory
}

func (s *storage) device() driver.Device {
	if s.remote != nil {
		return s.remote.device
	}
	return cpu.Device{}
}

func (s *storage) memory() driver.Memory {
	if s.remote != nil {
		return s.remote.memory
	}
	return &s.host
}

// Fail returns a value that carries err.
func Fail(err error) Value { return Value{&value{err: err}} }

// Failf is [Fail] of [Errorf].
func Failf(kind error, format string, args ...any) Value { return Fail(Errorf(kind, format, args...)) }

// Err returns the error that x carries, or why x cannot be used.
func (x Value) Err() error {
	if v := x.v; v != nil && v.err == nil && !v.released.Load() && v.savedAt == 0 {
		return nil
	}
	return x.unusual()
}

func (x Value) unusual() error {
	switch v := x.v; {
	case v == nil:
		return Errorf(ErrArgument, "an array is absent: it is the zero value")
	case v.released.Load():
		return Errorf(ErrState, "%v is used after Release", x)
	case v.savedAt != 0 && v.store.version.Load()+1 != v.savedAt:
		return Errorf(ErrState, "%v was written to after the forward pass saved it; write to a copy", x)
	default:
		return v.err
	}
}

// FirstError returns the error of the first of values that has one.
func FirstError(values ...Value) error {
	for _, x := range values {
		if err := x.Err(); err != nil {
			return err
		}
	}
	return nil
}

// IsAbsent reports whether x is the zero Value.
func (x Value) IsAbsent() bool { return x.v == nil }

// IsSymbolic reports whether x stands for data that a [Program] will compute.
func (x Value) IsSymbolic() bool { return x.v != nil && x.v.store == nil && x.v.origin != nil }

// DType returns the type of x's elements, or zero if x has failed.
func (x Value) DType() DType {
	if x.v == nil {
		return 0
	}
	return DType(x.v.layout.Type)
}

func (x Value) shape() []int {
	if x.v == nil {
		return nil
	}
	return x.v.layout.Shape
}

// Shape returns a copy of x's shape, or nil if x has failed.
func (x Value) Shape() Shape { return slices.Clone(x.shape()) }

// Rank returns the number of axes.
func (x Value) Rank() int { return len(x.shape()) }

// Len returns the number of elements, or 0 if x has failed.
func (x Value) Len() int {
	if x.DType() == 0 {
		return 0
	}
	return x.v.layout.Len()
}

// Size returns the size of an axis, counted from the end if negative, or 0 if there is no such axis.
func (x Value) Size(axis int) int {
	if axis < 0 {
		axis += x.Rank()
	}
	if axis < 0 || axis >= x.Rank() {
		return 0
	}
	return x.shape()[axis]
}

// IsRowMajor reports whether x is concrete, with adjacent elements in row-major order.
func (x Value) IsRowMajor() bool { return x.Device() != nil && x.v.layout.IsRowMajor() }

// Strides returns how many elements apart in memory the neighbours along each axis lie, or nil if x
// is not concrete. A stride may be zero or negative.
func (x Value) Strides() []int {
	if x.Device() == nil {
		return nil
	}
	return slices.Clone(x.v.layout.Strides)
}

// IsStretched reports whether x is a view that repeats elements, as [Broadcast] makes.
func (x Value) IsStretched() bool {
	if x.Device() == nil {
		return false
	}
	for i, size := range x.shape() {
		if size > 1 && x.v.layout.Strides[i] == 0 {
			return true
		}
	}
	return false
}

// String gives x's dtype and shape, such as float32(96,1), or its error.
func (x Value) String() string {
	switch {
	case x.v == nil:
		return "absent"
	case x.v.err != nil:
		return "error: " + x.v.err.Error()
	}
	return describe(x.DType(), x.shape())
}

// Release gives up this handle, and once no other handle shares its storage, hands that back for
// reuse. It is optional, and only ever a gain in speed. Using x afterwards, or releasing it again,
// is an error.
func (x Value) Release() error {
	if err := x.Err(); err != nil || x.v.store == nil {
		return err
	}
	if x.v.released.Swap(true) { // Another goroutine came first, and a second count would free a view's memory.
		return x.Err()
	}
	if s := x.v.store; s.holders.Add(-1) < 0 && !s.borrowed.Load() {
		s.memory().Free()
		s.host.Data = nil
	}
	return nil
}

func (x Value) array() strided.Array {
	return strided.Array{Layout: x.v.layout, Data: x.v.store.host.Data}
}

// share returns another handle on x's storage, on no tape.
func (x Value) share(layout strided.Layout) Value {
	x.v.store.holders.Add(1)
	return Value{&value{layout: layout, store: x.v.store, readOnly: x.v.readOnly, savedAt: x.v.savedAt}}
}

const inlineRank = 4

// An owner is a value together with its storage and sizes, so that one allocation serves all three.
type owner struct {
	value
	storage
	sizes [2 * inlineRank]int
}

// newOwner returns a row-major value without memory.
func newOwner(dtype DType, shape []int) Value {
	o, rank := new(owner), len(shape)
	sizes := o.sizes[:]
	if rank > inlineRank {
		sizes = make([]int, 2*rank)
	}
	o.layout.Type, o.store = dtype.raw(), &o.storage
	setRowMajor(&o.layout, sizes, sizes[rank:], shape)
	return Value{&o.value}
}

// setRowMajor gives l a shape, keeping it and its strides in the given memory.
func setRowMajor(l *strided.Layout, sizes, strides, shape []int) {
	rank := len(shape)
	l.Shape, l.Strides = sizes[:rank:rank], strides[:rank:rank]
	for i, step := rank-1, 1; i >= 0; i-- {
		sizes[i], strides[i] = shape[i], step
		step *= max(shape[i], 1)
	}
}

// allocate returns a row-major value with undefined contents. A nil device is the host.
func allocate(device driver.Device, dtype DType, shape []int) Value {
	bytes, err := ByteSize(dtype, shape)
	if err != nil {
		return Fail(err)
	}
	x := newOwner(dtype, shape)
	if device == nil || device == CPU() {
		x.v.store.host.Data = recycle.Get(bytes)
		return x
	}
	memory, err := device.Alloc(bytes)
	if err != nil {
		return Failf(ErrDevice, "allocating %v on %v: %w", x, device, err)
	}
	x.v.store.remote = &remote{device, memory}
	return x
}
