package stats

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// span returns the view x[start:stop] along an axis. Negative bounds count from the end, and a stop of 0 is the end.
func span(x Value, axis, start, stop int) Value {
	n := x.Size(axis)
	if start < 0 {
		start += n
	}
	if stop <= 0 {
		stop += n
	}
	return run(x, axis, min(max(start, 0), n), max(min(stop, n)-max(start, 0), 0))
}

// run returns the view of count positions of an axis.
func run(x Value, axis, start, count int) Value {
	return fn.Part(x, axis, start, start+count)
}

// item returns element i of a vector, with no axes.
func item(v Value, i int) Value { return core.Reshape(run(v, 0, i, 1), nil) }

func reversed(v Value) Value { return direct.Flip(v, nil) }

func pick(x Value, indices ...Value) Value { return core.Gather(x, indices) }

// commonDType returns the dtype to which NumPy promotes arrays, or zero if one has failed.
func commonDType(values ...Value) core.DType {
	operands := make([]promote.Operand, len(values))
	for i, v := range values {
		operands[i].Array = v
	}
	dtype, _ := promote.Result(operands...)
	return dtype
}

// mixed returns a formula writer in the common dtype of arrays.
func mixed(values ...Value) fn.Calc { return direct.In(commonDType(values...)) }

// join concatenates the parts that are not absent, in their common dtype.
func join(axis int, parts ...Value) Value {
	parts = slices.DeleteFunc(slices.Clone(parts), Value.IsAbsent)
	if err := core.FirstError(parts...); err != nil {
		return core.Fail(err)
	}
	dtype := commonDType(parts...)
	for i := range parts {
		parts[i] = direct.As(parts[i], dtype)
	}
	return fn.Apply(fn.Concat{Axis: axis}, parts...)
}

// number returns the one element of a concrete array, converted to T.
func number[T core.Element](x Value) (T, error) {
	all, err := elements.As[T](core.Reshape(x, nil))
	if err != nil {
		return *new(T), err
	}
	return all[0], nil
}

// onHost returns f of the operands' data, which has a known dtype and shape.
func onHost(name string, dtype core.DType, shape []int, f func(in []Value) Value, operands ...Value) Value {
	return core.Callback(name, func(in []Value) ([]Value, error) {
		y := f(in)
		return []Value{y}, y.Err()
	}, []core.Signature{{DType: dtype, Shape: shape}}, operands...)[0]
}

// byKind chooses among versions of f by the widest dtype of d's kind, which holds d's values exactly.
func byKind[F any](d core.DType, signed, unsigned, float, complexes F) F {
	switch {
	case d.IsComplex():
		return complexes
	case d.IsFloat():
		return float
	case d == core.Uint64:
		return unsigned
	}
	return signed
}

// onParts applies a real function to the real and the imaginary parts of its operands, and pairs the results.
func onParts(f func(parts ...Value) Value, operands ...Value) Value {
	dtype := commonDType(operands...)
	if !dtype.IsComplex() {
		return f(operands...)
	}
	part := func(code op.Code) Value {
		parts := make([]Value, len(operands))
		for i, z := range operands {
			parts[i] = core.Map(code, dtype, z)
		}
		return f(parts...)
	}
	re, im := part(op.Real), part(op.Imag)
	// Arithmetic would spread an infinity in one part to the other, as NaN.
	z := onHost("complex", dtype, re.Shape(), func(in []Value) Value {
		column := []int{re.Len(), 1}
		data, err := join(1, core.Reshape(in[0], column), core.Reshape(in[1], column)).Bytes()
		if err != nil {
			return core.Fail(err)
		}
		return core.FromBytes(dtype, re.Shape(), data)
	}, re, im)
	return core.WithGradient(z, []Value{like(z).Add(re, like(z).Mul(im, core.Scalar(1i)))}, func(g Value) []Value { return []Value{g} })
}

func conjugate(x Value) Value {
	if x.DType().IsComplex() {
		return like(x).Of(op.Conj, x)
	}
	return x
}

func checkVector(name string, v Value) error {
	if v.Err() == nil && v.Rank() != 1 {
		return core.Errorf(core.ErrShape, "%s is %v, and must have one axis", name, v)
	}
	return v.Err()
}

func checkReal(name string, v Value) error {
	if v.DType().IsComplex() {
		return core.Errorf(core.ErrDType, "%s is %v, and must be real", name, v)
	}
	return v.Err()
}
