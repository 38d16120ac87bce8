package core

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/plan"
	"github.com/mxnp/mxnp/core/internal/view"
)

// planGraph copies the nodes between inputs and outputs into the planner's form. Those made after
// the serial number pause are late.
func planGraph(inputs, outputs []Value, pause uint64, device driver.Device) (*plan.Graph, error) {
	b := graphBuilder{device: device, planned: byNode[*plan.Node]{}}
	for _, x := range inputs {
		if !x.IsSymbolic() || *b.planned.at(x.v.origin) != nil {
			return nil, Errorf(ErrArgument, "a program's inputs must be distinct symbolic values, and %v is not", x)
		}
		input := b.add(x, nil, nil)
		*b.planned.at(x.v.origin), b.Inputs = input, append(b.Inputs, input)
	}
	given := func(n *node) bool { return *b.planned.at(n) != nil || !n.result.IsSymbolic() }
	for _, n := range history(outputs, given) {
		if given(n) {
			continue
		}
		if n.primitive == nil {
			return nil, Errorf(ErrArgument, "the outputs depend on the symbolic %v, which is not an input", n.result)
		}
		if changesNothing(n) {
			*b.planned.at(n) = b.operands(n.operands[:1])[0]
		} else {
			step := b.add(n.result, n.primitive, b.operands(n.operands))
			step.Late = n.serial > pause
			*b.planned.at(n) = step
		}
	}
	b.Outputs = b.operands(outputs)
	return &b.Graph, b.err
}

// changesNothing reports whether n is its first operand under another name.
func changesNothing(n *node) bool {
	switch n.primitive.(type) {
	case marker:
		return true
	case view.Reshape, view.Broadcast:
		return slices.Equal(n.result.shape(), n.operands[0].shape())
	}
	return false
}

type graphBuilder struct {
	plan.Graph
	device  driver.Device
	planned byNode[*plan.Node]
	err     error
}

func (b *graphBuilder) add(x Value, p driver.Primitive, operands []*plan.Node) *plan.Node {
	n := &plan.Node{Primitive: p, Operands: operands, Type: x.v.layout.Type, Shape: x.shape()}
	if _, isView := p.(view.View); !isView && p != nil && b.err == nil {
		_, b.err = ByteSize(x.DType(), x.shape())
	}
	b.Nodes = append(b.Nodes, n)
	return n
}

func (b *graphBuilder) operands(values []Value) []*plan.Node {
	nodes := make([]*plan.Node, len(values))
	for i, x := range values {
		if x.IsSymbolic() {
			nodes[i] = *b.planned.at(x.v.origin)
		} else {
			nodes[i] = b.add(x, nil, nil)
			nodes[i].Constant = b.constant(x)
		}
	}
	return nodes
}

func (b *graphBuilder) constant(x Value) *plan.Constant {
	if b.err == nil {
		b.err = x.Err()
	}
	if b.err != nil {
		return nil
	}
	s := x.v.store
	s.borrowed.Store(true)
	c := &plan.Constant{Layout: x.v.layout, Memory: s.memory(), Host: s.host.Data, Layers: s.preparedLayers}
	if s.remote != nil {
		b.err = onDevice(x, b.device).v.err
	} else if b.device != CPU() {
		c.Memory = nil
	}
	return c
}

// preparedLayers returns the cache that is good for the storage's present contents.
func (s *storage) preparedLayers() *plan.Layers {
	for {
		layers, version := s.layers.Load(), s.version.Load()
		if layers != nil && layers.Version == version {
			return layers
		}
		s.layers.CompareAndSwap(layers, &plan.Layers{Version: version})
	}
}
