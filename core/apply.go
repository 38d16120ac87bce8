package core

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/cpu"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A node records how a value came about: for a symbolic value so that a program can compute it,
// and for a watched one so that gradients can flow back. Linked nodes are the graph, and the tape.
type node struct {
	serial    uint64           // operands have lower ones
	primitive driver.Primitive // nil for an input, or a value that Watch returned
	operands  []Value
	result    Value
}

var serials atomic.Uint64

// byNode holds a T for each node. Nodes that were made together lie together, so a walk stays in the cache.
type byNode[T any] map[uint64]*[16]T

func (m byNode[T]) at(n *node) *T {
	page := m[n.serial/16]
	if page == nil {
		page = new([16]T)
		m[n.serial/16] = page
	}
	return &page[n.serial%16]
}

// record gives result its origin. The node holds handles of its own, which Release cannot reach.
func record(p driver.Primitive, result Value, operands []Value) Value {
	n := &node{serial: serials.Add(1), primitive: p, operands: make([]Value, len(operands))}
	for i, x := range operands {
		n.operands[i] = x.saved()
	}
	result.v.origin = n
	n.result = result.saved()
	return result
}

// saved returns a handle that fails when it is read after a write to x's storage.
func (x Value) saved() Value {
	if x.v.store == nil {
		return x
	}
	s := x.share(x.v.layout)
	s.v.origin = x.v.origin
	if s.v.savedAt == 0 {
		s.v.savedAt = x.v.store.version.Load() + 1
	}
	return s
}

// Input returns a symbolic value, for [Compile].
func Input(dtype DType, shape []int) Value { return symbolic(nil, dtype, shape, nil) }

func symbolic(p driver.Primitive, dtype DType, shape []int, operands []Value) Value {
	if err := checkShape(dtype, shape); err != nil {
		return Fail(err)
	}
	layout := strided.Layout{Type: dtype.raw(), Shape: append([]int{}, shape...)}
	return record(p, Value{&value{layout: layout}}, operands)
}

func (x Value) recorded() bool { return x.v.origin != nil }

// apply returns the result of a primitive whose operands have been checked.
func apply(p driver.Primitive, dtype DType, shape []int, operands ...Value) Value {
	if slices.ContainsFunc(operands, Value.IsSymbolic) {
		return symbolic(p, dtype, shape, operands)
	}
	result := evaluate(p, dtype, shape, operands)
	if result.Err() == nil && slices.ContainsFunc(operands, Value.recorded) {
		record(p, result, operands)
	}
	return result
}

func evaluate(p driver.Primitive, dtype DType, shape []int, operands []Value) Value {
	if v, ok := p.(view.View); ok {
		return evaluateView(v, slices.Clone(shape), operands[0])
	}
	result := allocate(remoteDevice(operands), dtype, shape)
	if result.Err() != nil {
		return result
	}
	if err := run(p, result, operands); err != nil {
		return Fail(err)
	}
	result.v.store.constant = result.v.store.remote == nil && allConstant(operands)
	return result
}

func evaluateView(v view.View, shape []int, x Value) Value {
	if err := checkShape(x.DType(), shape); err != nil {
		return Fail(err)
	}
	if layout, ok := v.Of(x.v.layout, shape); ok {
		return x.share(layout)
	}
	packed := evaluate(view.Copy(x.v.layout.Type), x.DType(), x.shape(), []Value{x})
	if packed.Err() == nil {
		packed.v.layout, _ = v.Of(packed.v.layout, shape)
	}
	return packed
}

// run computes p into out, on out's device.
func run(p driver.Primitive, out Value, operands []Value) error {
	device := out.Device()
	if device == CPU() && view.IsOneCall(p) && remoteDevice(operands) == nil {
		return runOnHost(p, out, operands)
	}
	layouts, memories := make([]strided.Layout, len(operands)), make([]driver.Memory, len(operands))
	for i, x := range operands {
		if x = onDevice(x, device); x.v.err != nil {
			return x.v.err
		}
		layouts[i], memories[i] = x.v.layout, x.v.store.memory()
	}
	if device != CPU() {
		defer freeBrought(operands, memories)
	}
	for _, call := range view.Expand(p, out.v.layout, layouts) {
		if err := launch(device, call, out.v.store.memory(), layouts[call.From:call.To], memories[call.From:call.To]); err != nil {
			return kernelError(device, call.Primitive, err)
		}
	}
	return nil
}

// runOnHost is run without the lists that devices and expansions need.
func runOnHost(p driver.Primitive, out Value, operands []Value) error {
	arrays := make([]strided.Array, len(operands))
	for i, x := range operands {
		arrays[i] = x.array()
	}
	if err := cpu.Run(p, out.array(), arrays); err != nil {
		return kernelError(CPU(), p, err)
	}
	return nil
}

// freeBrought frees the device's copies of the host's operands.
func freeBrought(operands []Value, memories []driver.Memory) {
	for i, x := range operands {
		if x.v.store.remote == nil {
			memories[i].Free()
		}
	}
}

func launch(device driver.Device, call view.Call, out driver.Memory, layouts []strided.Layout, in []driver.Memory) error {
	if device == CPU() { // Preparing pays only for a kernel that runs again.
		return cpu.Run(call.Primitive, cpu.Array(call.Out, out), cpu.Arrays(layouts, in))
	}
	kernel, err := device.Prepare(call.Primitive, call.Out, layouts)
	if err != nil {
		return err
	}
	return kernel(out, in)
}

func kernelError(device driver.Device, p driver.Primitive, err error) error {
	switch p.(type) {
	case driver.Gather, driver.Scatter:
		if device == CPU() || errors.Is(err, driver.ErrBounds) {
			return Errorf(ErrIndex, "%w", err)
		}
	case driver.Callback:
		if device == CPU() {
			return err
		}
	}
	return Errorf(ErrDevice, "%s on %v: %w", p.Name(), device, err)
}

// history returns the nodes that roots depend on, operands first. It does not look past a node
// for which stop is true.
func history(roots []Value, stop func(*node) bool) []*node {
	var nodes []*node
	seen := byNode[bool]{}
	visit := func(values []Value) {
		for _, x := range values {
			if n := x.v.origin; n != nil && !*seen.at(n) {
				*seen.at(n) = true
				nodes = append(nodes, n)
			}
		}
	}
	visit(roots)
	for i := 0; i < len(nodes); i++ {
		if !stop(nodes[i]) {
			visit(nodes[i].operands)
		}
	}
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.serial, b.serial) })
	return nodes
}
