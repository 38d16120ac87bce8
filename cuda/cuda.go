// Package cuda runs np and legacy arrays, gradients and whole models on an NVIDIA GPU.
// It has not run on a GPU: its tests have passed only on an emulation of one.
//
// It takes the CUDA 12 toolkit, cgo and the build tag cuda. Without the tag it needs none of them,
// and [Open] returns an error that says how to build.
//
//	gpu, err := cuda.Open(0)
//	x := cuda.To(np.Linspace(0, 1), gpu)
//	y := np.Sum(np.Exp(x))      // computed on the GPU, and kept there
//	fmt.Println(cuda.ToHost(y))
//
// A function computes where its operands are. Only [To] and [ToHost] move data: mixing arrays from two
// places is an error, and so is reading one that is on a GPU. Numbers, and arrays computed from numbers
// and shapes alone, follow the other operands. What has no kernel is an error that names it, unless
// [Device.FallBack] allows the host to compute it.
//
// Calls return once their work is queued. Any goroutine may use a device, and work takes effect in the
// order of the calls. An error of the device has the kind core.ErrDevice.
package cuda

import (
	"errors"
	"fmt"
	"sync"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/cuda/internal/launch"
	"github.com/mxnp/mxnp/cuda/internal/native"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Device is a GPU that [Open] returned. It is what legacy.OnDevice and core.CompileParams take.
type Device struct {
	name  string
	inner *launch.Device
}

var _ driver.LayerDevice = (*Device)(nil)

var opened = struct {
	sync.Mutex
	devices map[int]*Device
}{devices: map[int]*Device{}}

// Count returns how many GPUs there are.
func Count() (int, error) {
	n, err := native.Count()
	if err != nil {
		return 0, core.Errorf(core.ErrDevice, "%w", err)
	}
	return n, nil
}

// Open returns the GPU with a number, counted from 0. Each number always gives the same device,
// which stays open until the program ends.
func Open(number int) (*Device, error) {
	opened.Lock()
	defer opened.Unlock()
	if d := opened.devices[number]; d != nil {
		return d, nil
	}
	n, err := Count()
	if err != nil {
		return nil, err
	}
	if number < 0 || number >= n {
		return nil, core.Errorf(core.ErrDevice, "there is no GPU %d: the driver lists %d, numbered from 0", number, n)
	}
	m, err := native.Open(number)
	if err != nil {
		return nil, core.Errorf(core.ErrDevice, "opening GPU %d: %w", number, err)
	}
	opened.devices[number] = &Device{fmt.Sprint("cuda:", number), launch.New(m)}
	return opened.devices[number], nil
}

// To returns a row-major copy of an np.Array or legacy.NDArray on a GPU. No gradient flows through it.
func To[A face.Array](a A, gpu *Device) A { return face.Wrap[A](core.To(face.Value(a), gpu)) }

// ToHost returns a row-major copy of an array in the host's memory, once the work that makes it is done.
func ToHost[A face.Array](a A) A { return face.Wrap[A](core.To(face.Value(a), core.CPU())) }

// DeviceOf returns the GPU that an array is on, or nil.
func DeviceOf[A face.Array](a A) *Device {
	gpu, _ := face.Value(a).Device().(*Device)
	return gpu
}

var errUnopened = errors.New("the device is not one that cuda.Open returned")

func (d *Device) isOpen() bool { return d != nil && d.inner != nil }

// String returns a name such as cuda:0.
func (d *Device) String() string {
	if !d.isOpen() {
		return "cuda:none"
	}
	return d.name
}

// FallBack lets the host compute what has no kernel, such as FFTs and factorisations. Each trip
// there and back first calls report with the name of the work, from any goroutine. Nil, as at first,
// makes such work an error. A function whose result's shape depends on the data is an error either way.
func (d *Device) FallBack(report func(name string)) {
	if d.isOpen() {
		d.inner.FallBack(report)
	}
}

// Wait returns once all queued work is done. Only timing needs it.
func (d *Device) Wait() error { return d.try(func() error { return d.inner.Machine.Wait() }) }

// Memory returns the bytes that arrays and models hold, and those kept for reuse. Release hands an
// array's back at once; otherwise that waits for the garbage collector.
func (d *Device) Memory() (inUse, cached int) {
	if !d.isOpen() {
		return 0, 0
	}
	return d.inner.Pool.Usage()
}

// Trim runs the garbage collector, and gives the driver back all memory that is not in use.
// The device does so itself when it runs out.
func (d *Device) Trim() error { return d.try(func() error { return d.inner.Pool.Trim() }) }

func (d *Device) try(f func() error) error {
	err := errUnopened
	if d.isOpen() {
		err = f()
	}
	if err != nil {
		return core.Errorf(core.ErrDevice, "on %v: %w", d, err)
	}
	return nil
}

// Alloc implements driver.Device.
func (d *Device) Alloc(bytes int) (driver.Memory, error) {
	if !d.isOpen() {
		return nil, errUnopened
	}
	return d.inner.Alloc(bytes)
}

// Prepare implements driver.Device.
func (d *Device) Prepare(p driver.Primitive, out strided.Layout, in []strided.Layout) (driver.Kernel, error) {
	if !d.isOpen() {
		return nil, errUnopened
	}
	return d.inner.Prepare(p, out, in)
}

// NewLayer implements driver.LayerDevice.
func (d *Device) NewLayer(weight strided.Array, groups int, after kernels.Epilogue) (driver.Layer, error) {
	if !d.isOpen() {
		return nil, errUnopened
	}
	return d.inner.NewLayer(weight, groups, after)
}
