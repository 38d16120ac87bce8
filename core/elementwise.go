package core

import (
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Map applies an elementwise operation to operands that broadcast together. They may have any
// dtypes: each is converted to compute as it is read, never as a whole.
func Map(code op.Code, compute DType, operands ...Value) Value {
	var room [8]int
	dtype, shape, err := checkMap(code, compute, operands, room[:0])
	if err != nil {
		return Fail(err)
	}
	if !plain(operands) {
		return apply(mapPrimitive(code, compute), dtype, slices.Clone(shape), slices.Clone(operands)...)
	}
	out := allocate(nil, dtype, shape)
	if out.v.err == nil {
		mapOnHost(code, compute, out, operands)
		out.v.store.constant = allConstant(operands)
	}
	return out
}

// Cast returns a copy of x as dtype. Floats truncate to integers, and integers wrap.
func Cast(x Value, dtype DType) Value { return Map(op.Copy, dtype, x) }

// Copy returns a row-major copy of x.
func Copy(x Value) Value { return Cast(x, x.DType()) }

// Part returns op.Real or op.Imag of a complex value: a view if z is plain data on the host.
func Part(z Value, which op.Code) Value {
	if z.Err() != nil || !z.DType().IsComplex() || which != op.Real && which != op.Imag || !plain([]Value{z}) {
		return Map(which, z.DType(), z)
	}
	l := z.v.layout
	l.Type, l.Offset, l.Strides = which.Result(l.Type), 2*l.Offset+int(which-op.Real), slices.Clone(l.Strides)
	for i := range l.Strides {
		l.Strides[i] *= 2
	}
	return z.share(l)
}

// Full returns a read-only view that repeats v, converted to dtype. It stores one element.
func Full[T Element](shape []int, v T, dtype DType) Value {
	return Broadcast(Cast(Scalar(v), dtype), shape)
}

// Iota returns the int64 values 0, 1, ..., n-1.
func Iota(n int) Value { return apply(driver.Iota{}, Int64, []int{n}) }

// Uniform returns float32 or float64 values drawn from [0, 1). They depend only on key, a uint64
// with one element, and on their row-major positions.
func Uniform(key Value, dtype DType, shape []int) Value {
	if err := key.Err(); err != nil {
		return Fail(err)
	}
	if key.DType() != Uint64 || key.Len() != 1 || dtype != Float32 && dtype != Float64 {
		return Failf(ErrDType, "drawing %v with the key %v: it takes float32 or float64, and one uint64", dtype, key)
	}
	return apply(driver.Uniform{}, dtype, shape, key)
}

func mapPrimitive(code op.Code, compute DType) driver.Map {
	return driver.Map{Steps: []op.Step{{Code: code, Compute: compute.raw(), Args: [3]int{0, 1, 2}}}}
}

// checkMap returns the result's dtype, and its shape in room.
func checkMap(code op.Code, compute DType, operands []Value, room []int) (DType, []int, error) {
	if err := FirstError(operands...); err != nil {
		return 0, nil, err
	}
	if len(operands) != code.Arity() || len(operands) == 0 {
		return 0, nil, Errorf(ErrArgument, "%v takes %d operands, not %d", code, code.Arity(), len(operands))
	}
	dtype := DType(code.Result(compute.raw()))
	if dtype == 0 {
		return 0, nil, Errorf(ErrDType, "%s: %v is not defined on %v", list(operands), code, compute)
	}
	for _, x := range operands {
		var ok bool
		if room, ok = stretch(room, x.shape()); !ok {
			return 0, nil, Errorf(ErrShape, "%s do not broadcast: from the right, sizes must be equal or 1", list(operands))
		}
	}
	return dtype, room, nil
}

// plain reports whether all operands are host data that nothing records.
func plain(operands []Value) bool {
	for _, x := range operands {
		if x.recorded() || x.v.store.remote != nil {
			return false
		}
	}
	return true
}

func mapOnHost(code op.Code, compute DType, out Value, operands []Value) {
	var arrays [3]strided.Array
	for i, x := range operands {
		arrays[i].Layout, arrays[i].Data = x.v.layout, x.v.store.host.Data
	}
	kernels.Map(code, compute.raw(), out.array(), arrays[:len(operands)]...)
}

func list(values []Value) string {
	words := make([]string, len(values))
	for i, x := range values {
		words[i] = x.String()
	}
	return strings.Join(words, " and ")
}
