package core

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Signature is the dtype and shape of a value that is yet to be computed. It will gain no fields.
type Signature struct {
	DType DType
	Shape Shape
}

// Callback returns f of the operands, for algorithms that branch on their data. On symbolic operands
// f runs with the program, on the host and from any goroutine. It gets read-only values that it must
// not keep, and returns fresh ones with the given signatures. No gradient flows through it unless
// [WithGradient] gives one. If it fails, every result carries the error. A device other than the
// host refuses it, unless the user has told that device to copy the operands over.
func Callback(name string, f func(in []Value) ([]Value, error), results []Signature, operands ...Value) []Value {
	c := callback{name, f, results}
	out, err := c.apply(operands)
	if err != nil {
		return slices.Repeat([]Value{Fail(err)}, len(results))
	}
	return out
}

// CallKernel is [Callback] for a function on raw memory, such as those of package kernels. F must fill
// all of out, which is row-major. It gets the operands as row-major arrays of dtype, for reading only.
func CallKernel(name string, f func(out, in []strided.Array) error, results []Signature, dtype DType, operands ...Value) []Value {
	return Callback(name, func(in []Value) ([]Value, error) {
		values := slices.Grow(slices.Clone(in), len(results))
		for i, x := range in {
			if x.DType() != dtype || !x.IsRowMajor() {
				values[i] = evaluate(view.Copy(dtype.raw()), dtype, x.shape(), in[i:i+1])
				_ = x.Release()
			}
		}
		for _, r := range results {
			values = append(values, allocate(nil, r.DType, r.Shape))
		}
		if err := FirstError(values...); err != nil {
			return nil, err
		}
		arrays := make([]strided.Array, len(values))
		for i, x := range values {
			arrays[i] = x.array()
		}
		err := f(arrays[len(in):], arrays[:len(in)])
		for _, x := range values[:len(in)] { // None is the caller's handle, and one left open would stop recycling.
			_ = x.Release()
		}
		return values[len(in):], err
	}, results, operands...)
}

type callback struct {
	name    string
	f       func(in []Value) ([]Value, error)
	results []Signature
}

func (c callback) apply(operands []Value) ([]Value, error) {
	if err := FirstError(operands...); err != nil {
		return nil, err
	}
	// A node has one result, so a program holds all of them in one buffer.
	starts := make([]int, len(c.results)+1)
	for i, r := range c.results {
		bytes, err := ByteSize(r.DType, r.Shape)
		if err != nil {
			return nil, err
		}
		starts[i+1] = starts[i] + (bytes+15)&^15
	}
	in := make([]Value, len(operands))
	if !slices.ContainsFunc(operands, Value.IsSymbolic) && remoteDevice(operands) == nil {
		for i, x := range operands {
			in[i] = x.share(x.v.layout)
			in[i].v.readOnly = true
		}
		return c.call(in)
	}
	for i, x := range operands {
		in[i] = StopGradient(x)
	}
	part := func(buffer strided.Array, i int) strided.Array {
		layout := strided.RowMajor(c.results[i].DType.raw(), c.results[i].Shape)
		return strided.Array{Layout: layout, Data: buffer.Data[buffer.Offset+starts[i]:]}
	}
	packed := apply(driver.Callback{Label: c.name, Run: func(buffer strided.Array, arrays []strided.Array) error {
		results, err := c.call(lend(arrays))
		for i, r := range results {
			kernels.Map(op.Copy, r.v.layout.Type, part(buffer, i), r.array())
		}
		return err
	}}, Uint8, starts[len(c.results):], in...)
	if packed.v.err != nil {
		return nil, packed.v.err
	}
	out := make([]Value, len(c.results))
	for i, r := range c.results {
		out[i] = apply(driver.Callback{Label: c.name, Run: func(dst strided.Array, buffer []strided.Array) error {
			kernels.Map(op.Copy, dst.Type, dst, part(buffer[0], i))
			return nil
		}}, r.DType, r.Shape, packed)
	}
	return out, FirstError(out...)
}

func (c callback) call(in []Value) ([]Value, error) {
	for _, x := range in {
		if err := x.checkHostData(); err != nil {
			return nil, err
		}
	}
	out, err := c.f(in)
	if err != nil {
		return nil, err
	}
	if len(out) != len(c.results) {
		return nil, Errorf(ErrArgument, "%s returned %d arrays, not the %d that it declares", c.name, len(out), len(c.results))
	}
	for i, y := range out {
		if err := y.checkHostData(); err != nil {
			return nil, err
		}
		if want := c.results[i]; y.DType() != want.DType || !slices.Equal(y.shape(), want.Shape) {
			return nil, Errorf(ErrShape, "%s returned %v, not the %s that it declares", c.name, y, describe(want.DType, want.Shape))
		}
	}
	return out, nil
}

// lend returns read-only values on a program's memory.
func lend(arrays []strided.Array) []Value {
	values := make([]Value, len(arrays))
	for i, a := range arrays {
		s := new(storage)
		s.host.Data = a.Data
		s.borrowed.Store(true)
		values[i] = Value{&value{layout: a.Layout, store: s, readOnly: true}}
	}
	return values
}
