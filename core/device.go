package core

import (
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/cpu"
)

// CPU returns the host, where values are made.
func CPU() driver.Device { return cpu.Device{} }

// Device returns where x's data lies, or nil if it has none.
func (x Value) Device() driver.Device {
	if x.v == nil || x.v.store == nil {
		return nil
	}
	return x.v.store.device()
}

// To returns a copy of x on a device, on no tape. Nothing else moves data, except that a primitive
// brings along each operand that is a [Constant].
func To(x Value, device driver.Device) Value {
	if err := x.checkData(); err != nil {
		return Fail(err)
	}
	if device == nil {
		return Failf(ErrArgument, "the device is nil")
	}
	packed := StopGradient(x)
	if l := x.v.layout; x.Device() == device || !l.IsRowMajor() || l.Offset != 0 {
		view := packed
		packed = Copy(view)
		_ = view.Release()
	}
	if packed.Err() != nil || packed.Device() == device {
		return packed
	}
	defer packed.Release() //nolint:errcheck // our own handle
	moved := allocate(device, x.DType(), x.shape())
	if moved.Err() != nil {
		return moved
	}
	var err error
	switch from, to, bytes := packed.v.store, moved.v.store, x.Len()*x.DType().Size(); {
	case from.remote == nil:
		err = to.memory().Write(from.host.Data[:bytes])
	case to.remote == nil:
		err = from.memory().Read(to.host.Data)
	default:
		data := make([]byte, bytes)
		if err = from.memory().Read(data); err == nil {
			err = to.memory().Write(data)
		}
	}
	if err != nil {
		return Failf(ErrDevice, "moving %v from %v to %v: %w", x, x.Device(), device, err)
	}
	return moved
}

// Constant marks a fresh host value as a table that a function made for its own use. A primitive
// brings a constant along to the device of its other operands. So it does with a single element, and
// with whatever is computed from those alone, such as [Iota] and [Full], until other data is written to it.
func Constant(x Value) Value {
	if x.Device() == CPU() {
		x.v.store.constant = true
	}
	return x
}

// Beside returns x on the device of others, if x is a [Constant] and one of them is on a device.
// Otherwise it returns x itself.
func Beside(x Value, others ...Value) Value {
	if device := remoteDevice(others); device != nil && x.Device() == CPU() && x.isConstant() && !x.recorded() {
		return onDevice(x, device)
	}
	return x
}

// isConstant reports whether a concrete value follows the other operands to their device.
func (x Value) isConstant() bool {
	s := x.v.store
	return s.constant && !s.hasData.Load() || len(s.host.Data) == x.v.layout.Type.Size() || x.Len() == 0 && s.remote == nil
}

// noteWrite precedes a write to s of something computed from operands.
func (s *storage) noteWrite(operands ...Value) {
	s.version.Add(1)
	if s.constant && !s.hasData.Load() && !allConstant(operands) {
		s.hasData.Store(true)
	}
}

func allConstant(operands []Value) bool {
	for _, x := range operands {
		if !x.isConstant() {
			return false
		}
	}
	return true
}

// remoteDevice returns the device of the first operand that is on one other than the host, or nil.
func remoteDevice(operands []Value) driver.Device {
	for _, x := range operands {
		if x.v != nil && x.v.store != nil && x.v.store.remote != nil {
			return x.v.store.remote.device
		}
	}
	return nil
}

// onDevice returns x where a primitive on device can read it.
func onDevice(x Value, device driver.Device) Value {
	s := x.v.store
	if s.device() == device {
		return x
	}
	if !x.isConstant() {
		return Failf(ErrDevice, "%v is on %v, not on %v with the other operands; move it first", x, x.Device(), device)
	}
	moved := allocate(device, Uint8, []int{len(s.host.Data)})
	if moved.v.err != nil {
		return moved
	}
	if err := moved.v.store.memory().Write(s.host.Data); err != nil {
		return Failf(ErrDevice, "moving %v to %v: %w", x, device, err)
	}
	moved.v.layout, moved.v.readOnly = x.v.layout, x.v.readOnly
	return moved
}
