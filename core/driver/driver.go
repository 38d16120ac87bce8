// Package driver is the seam between package core and the devices that compute for it, as
// database/sql/driver is for databases. Only the author of a back end needs it.
//
// A back end implements [Device]: it allocates [Memory], and prepares a [Kernel] for a [Primitive]
// and the layouts of its operands. Core checks every operand and works out every layout first, and
// views never reach a device. Data gets there through core.To.
//
// The interfaces here will gain no methods. A new ability will be an interface of its own, which
// core looks for, as it does for [LayerDevice].
package driver

import (
	"errors"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// ErrBounds is what a kernel's error wraps when an index is at fault, and not the device.
var ErrBounds = errors.New("out of bounds")

// Device holds memory and runs primitives on it. It is comparable, and safe for concurrent use.
type Device interface {
	// String names the device in messages.
	String() string
	// Alloc returns memory with undefined contents, aligned for any type.
	Alloc(bytes int) (Memory, error)
	// Prepare returns the kernel of a primitive for these layouts, or an error if it has none.
	Prepare(p Primitive, out strided.Layout, in []strided.Layout) (Kernel, error)
}

// Memory is a buffer on a device. The device reclaims memory that is dropped without Free.
type Memory interface {
	// Write copies src to the start of the buffer.
	Write(src []byte) error
	// Read fills dst from the start of the buffer, once all earlier kernels have finished.
	Read(dst []byte) error
	// Free hands the buffer back.
	Free()
}

// Kernel runs a prepared primitive, from any number of goroutines. It may return before the work
// is done, provided that kernels take effect in order.
type Kernel func(out Memory, in []Memory) error

// LayerDevice is a [Device] that gains from preparing constant float32 weights once.
// Programs give it their convolutions and dense layers with channels last.
type LayerDevice interface {
	Device
	// NewLayer prepares a convolution's weight, which is in host memory, and the steps that follow it.
	NewLayer(weight strided.Array, groups int, after kernels.Epilogue) (Layer, error)
}

// Layer is a prepared weight, shared by all input shapes.
type Layer interface {
	// Prepare is like [Device.Prepare]. The inputs are the data and, if there is one, the residual.
	Prepare(windows []op.Window, out strided.Layout, in []strided.Layout) (Kernel, error)
}
