package compat

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/mx"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Array is np.Array or legacy.NDArray.
type Array interface{ face.Array }

// Operand is an [Array] of either face, or a Go number.
type Operand interface{ face.Array | core.Element }

// Add returns a + b in the dtype that rules give. Arrays broadcast by NumPy's rule. Operands of
// other dtypes are converted as they are read, never as a whole.
func Add[A Array, B Operand](rules Rules, a A, b B) A { return arithmetic(rules, op.Add, a, b) }

// Subtract returns a - b, like [Add].
func Subtract[A Array, B Operand](rules Rules, a A, b B) A {
	return arithmetic(rules, op.Subtract, a, b)
}

// Multiply returns a * b, like [Add].
func Multiply[A Array, B Operand](rules Rules, a A, b B) A {
	return arithmetic(rules, op.Multiply, a, b)
}

// Divide returns a / b. Integers divide toward zero under [Legacy], to float32 under [MXNumPy], and
// to float64 under [NumPy].
func Divide[A Array, B Operand](rules Rules, a A, b B) A { return arithmetic(rules, op.Divide, a, b) }

// Mod returns the remainder with b's sign. A float modulo zero is 0 in MXNet, and NaN under [NumPy].
func Mod[A Array, B Operand](rules Rules, a A, b B) A { return arithmetic(rules, op.Remainder, a, b) }

// Power returns a to the power b, like [Add].
func Power[A Array, B Operand](rules Rules, a A, b B) A { return arithmetic(rules, op.Power, a, b) }

func arithmetic[A Array, B Operand](rules Rules, code op.Code, a A, b B) A {
	inputs, number := []face.Handle{face.Handle(a)}, promote.Number(b)
	if number.Weak == promote.None {
		inputs = append(inputs, face.Unwrap(b))
	}
	return face.Compute[A](code.String(), func(builder *fn.Builder, in []core.Value) core.Value {
		other := number
		if len(in) == 2 {
			other.Array = in[1]
		}
		dtype, err := resultOf(rules, code, in[0].DType(), other)
		if err != nil {
			return core.Failf(nil, "%v and %v under %v: %w", in[0], other, rules, err)
		}
		c := builder.In(dtype)
		switch {
		case rules == NumPy && code == op.Power:
			return c.NumPyPower(in[0], other.For(dtype))
		case rules == NumPy:
			return c.Of(code, in[0], other.For(dtype))
		case code == op.Remainder:
			return mx.Mod(c, in[0], other.Value())
		case code == op.Power:
			return mx.Power(c, in[0], other.Value())
		}
		return c.Of(code, in[0], other.Value())
	}, inputs...)
}

func resultOf(rules Rules, code op.Code, a core.DType, b promote.Operand) (dtype core.DType, err error) {
	if b.Weak == promote.None {
		dtype, err = Promote(rules, a, b.Array.DType())
	} else {
		dtype, err = promoteWeak(rules, a, b.Weak)
	}
	switch {
	case err != nil || rules == Legacy:
		return dtype, err
	case code == op.Divide && rules == NumPy:
		return promote.NumPyQuotient(dtype), nil
	case code == op.Divide && b.Weak != promote.None:
		return promote.MXNumPyQuotient(a), nil
	case code == op.Divide:
		return promote.MXNumPyQuotient(dtype), nil
	case dtype == core.Bool && rules == NumPy && (code == op.Remainder || code == op.Power):
		return core.Int8, nil
	}
	return dtype, nil
}
