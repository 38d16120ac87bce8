// Package cpu is the device that package kernels makes of the host.
package cpu

import (
	"fmt"
	"sync"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/recycle"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Device is the host.
type Device struct{}

// Memory is host memory.
type Memory struct{ Data []byte }

func (m *Memory) Write(src []byte) error { copy(m.Data, src); return nil }
func (m *Memory) Read(dst []byte) error  { copy(dst, m.Data); return nil }
func (m *Memory) Free()                  { recycle.Put(m.Data) }

func data(m driver.Memory) []byte { return m.(*Memory).Data }

func (Device) String() string { return "cpu" }

// Alloc implements driver.Device.
func (Device) Alloc(bytes int) (driver.Memory, error) { return &Memory{recycle.Get(bytes)}, nil }

// Prepare implements driver.Device.
func (Device) Prepare(p driver.Primitive, out strided.Layout, in []strided.Layout) (driver.Kernel, error) {
	if m, ok := p.(driver.Map); ok {
		return fused(kernels.Fuse(m.Steps, out, in)), nil
	}
	return func(dst driver.Memory, srcs []driver.Memory) error {
		arrays := arrayLists.Get().(*[]strided.Array)
		for i, m := range srcs {
			*arrays = append(*arrays, Array(in[i], m))
		}
		err := Run(p, Array(out, dst), *arrays)
		clear(*arrays)
		*arrays = (*arrays)[:0]
		arrayLists.Put(arrays)
		return err
	}, nil
}

// Array joins a layout and host memory.
func Array(layout strided.Layout, m driver.Memory) strided.Array {
	return strided.Array{Layout: layout, Data: data(m)}
}

// Arrays is [Array] for each pair.
func Arrays(layouts []strided.Layout, memories []driver.Memory) []strided.Array {
	arrays := make([]strided.Array, len(layouts))
	for i, m := range memories {
		arrays[i] = Array(layouts[i], m)
	}
	return arrays
}

var (
	sliceLists = sync.Pool{New: func() any { return new([][]byte) }}
	arrayLists = sync.Pool{New: func() any { return new([]strided.Array) }}
)

func fused(run func(dst []byte, srcs [][]byte)) driver.Kernel {
	return func(out driver.Memory, in []driver.Memory) error {
		srcs := sliceLists.Get().(*[][]byte)
		for _, m := range in {
			*srcs = append(*srcs, data(m))
		}
		run(data(out), *srcs)
		clear(*srcs)
		*srcs = (*srcs)[:0]
		sliceLists.Put(srcs)
		return nil
	}
}

// Run computes a primitive at once. A Map has a single step, on the inputs in order.
func Run(p driver.Primitive, out strided.Array, in []strided.Array) error {
	switch p := p.(type) {
	case driver.Map:
		kernels.Map(p.Steps[0].Code, p.Steps[0].Compute, out, in...)
	case driver.Reduce:
		Reduce(p.Op, out, in[0])
	case driver.Scan:
		kernels.Scan(p.Op, out, in[0], p.Axis)
	case driver.Sort:
		kernels.Sort(out, in[0], p.Axis, p.Indices)
	case driver.Softmax:
		kernels.Softmax(out, in[0], p.Axis, p.Log)
	case driver.MatMul:
		kernels.MatMul(out, in[0], in[1])
	case driver.Conv:
		kernels.Conv(out, in[0], in[1], p.Windows, p.Groups)
	case driver.ConvTranspose:
		kernels.ConvTranspose(out, in[0], in[1], p.Windows, p.Groups)
	case driver.ConvWeightGradient:
		kernels.ConvWeightGradient(out, in[0], in[1], p.Windows, p.Groups)
	case driver.Pool:
		kernels.Pool(p.Op, out, in[0], p.Windows)
	case driver.Unpool:
		kernels.Unpool(p.Op, out, in[0], p.Windows)
	case driver.Gather:
		return kernels.Gather(out, in[0], in[1:])
	case driver.Scatter:
		return kernels.Scatter(out, in[0], in[1:], p.Add)
	case driver.Iota:
		kernels.Iota(out)
	case driver.Uniform:
		kernels.Uniform(out, strided.Elements[uint64](in[0].Data)[in[0].Offset])
	case driver.Callback:
		return p.Run(out, in)
	default:
		return fmt.Errorf("no kernel for %s", p.Name())
	}
	return nil
}

// Reduce is [Run] for a reduction.
func Reduce(r op.Reduction, out, in strided.Array) {
	compute := out.Type
	if r == op.ArgMax || r == op.ArgMin {
		compute = in.Type
	}
	kernels.Reduce(r, compute, out, in)
}

// NewLayer implements driver.LayerDevice.
func (Device) NewLayer(weight strided.Array, groups int, after kernels.Epilogue) (driver.Layer, error) {
	filter := kernels.NewFilter(weight, groups, after)
	return packing{layer{filter.Plan}, filter}, nil
}

// A packing is a layer that can do without keeping its packed weight.
type packing struct {
	layer
	filter *kernels.Filter
}

// Within returns a layer that takes its memory from an allowance, if l is of a kind that can.
func Within(memory *kernels.Allowance, l driver.Layer) driver.Layer {
	p, ok := l.(packing)
	if !ok {
		return l
	}
	return layer{func(dst, src, residual strided.Layout, windows []op.Window) func(dst, src, residual []byte) {
		return p.filter.PlanWithin(memory, dst, src, residual, windows)
	}}
}

// Transposing is the host, with layers that compute a driver.ConvTranspose.
type Transposing struct{ Device }

// NewLayer implements driver.LayerDevice.
func (Transposing) NewLayer(weight strided.Array, groups int, after kernels.Epilogue) (driver.Layer, error) {
	return layer{kernels.NewFilter(weight, groups, after).PlanTranspose}, nil
}

type layer struct {
	plan func(dst, src, residual strided.Layout, windows []op.Window) func(dst, src, residual []byte)
}

func (l layer) Prepare(windows []op.Window, out strided.Layout, in []strided.Layout) (driver.Kernel, error) {
	var residual strided.Layout
	if len(in) > 1 {
		residual = in[1]
	}
	run := l.plan(out, in[0], residual, windows)
	return func(dst driver.Memory, srcs []driver.Memory) error {
		var residual []byte
		if len(srcs) > 1 {
			residual = data(srcs[1])
		}
		run(data(dst), data(srcs[0]), residual)
		return nil
	}, nil
}
