package view

import (
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Call is a device primitive that reads operands From to To, and writes Out.
type Call struct {
	Primitive driver.Primitive
	Out       strided.Layout
	From, To  int
}

// Expand returns the calls that fill out with the result of p, which is not a [View].
func Expand(p driver.Primitive, out strided.Layout, in []strided.Layout) []Call {
	copyInto := func(part strided.Layout, operand int) Call {
		return Call{Copy(out.Type), part, operand, operand + 1}
	}
	switch p := p.(type) {
	case Concat:
		calls, start := make([]Call, len(in)), 0
		for i, operand := range in {
			part, _ := p.Part(len(out.Shape), start).Of(out, operand.Shape)
			calls[i] = copyInto(part, i)
			start += operand.Shape[p.Axis]
		}
		return calls
	case Update:
		part, _ := p.Slice.Of(out, in[1].Shape)
		return []Call{copyInto(out, 0), copyInto(part, 1)}
	case Scattered:
		return []Call{copyInto(out, 0), {driver.Scatter{Add: p.Add}, out, 1, len(in)}}
	}
	return []Call{{p, out, 0, len(in)}}
}

// IsOneCall reports whether [Expand] leaves p as it is.
func IsOneCall(p driver.Primitive) bool {
	switch p.(type) {
	case Concat, Update, Scattered:
		return false
	}
	return true
}

// Copy returns the primitive that copies its operand as type t.
func Copy(t strided.Type) driver.Map {
	return driver.Map{Steps: []op.Step{{Code: op.Copy, Compute: t}}}
}
