package fn

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
)

// DeviceOf returns the device of the first of values that is not on the host, or else the host.
func DeviceOf(values ...Value) driver.Device {
	for _, x := range values {
		if device := x.Device(); device != nil && device != core.CPU() {
			return device
		}
	}
	return core.CPU()
}

// Detached returns copies of values, on no tape. Gradients need it before a user gets them: a rule may
// pass one gradient on to several operands, or return a broadcast view.
func Detached(values ...Value) []Value {
	copies := make([]Value, len(values))
	for i, x := range values {
		copies[i] = core.Copy(core.StopGradient(x))
	}
	return copies
}
