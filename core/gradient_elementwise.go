package core

import (
	"math"

	"github.com/mxnp/mxnp/kernels/op"
)

// calc writes arithmetic in one dtype. Its operands are values or Go numbers.
type calc DType

func (c calc) of(code op.Code, operands ...any) Value {
	values := make([]Value, len(operands))
	for i, operand := range operands {
		switch x := operand.(type) {
		case Value:
			values[i] = x
		case int:
			values[i] = Cast(Scalar(x), DType(c))
		case float64:
			values[i] = Cast(Scalar(x), DType(c))
		}
	}
	return Map(code, DType(c), values...)
}

func (c calc) add(a, b any) Value         { return c.of(op.Add, a, b) }
func (c calc) sub(a, b any) Value         { return c.of(op.Subtract, a, b) }
func (c calc) mul(a, b any) Value         { return c.of(op.Multiply, a, b) }
func (c calc) div(a, b any) Value         { return c.of(op.Divide, a, b) }
func (c calc) neg(a Value) Value          { return c.of(op.Negative, a) }
func (c calc) square(a Value) Value       { return c.of(op.Square, a) }
func (c calc) sqrt(a Value) Value         { return c.of(op.Sqrt, a) }
func (c calc) where(mask, a, b any) Value { return c.of(op.Where, mask, a, b) }

// lead is a - b, and 0 for equal infinities.
func (c calc) lead(a, b Value) Value {
	return c.where(Map(op.And, Bool, c.of(op.IsInf, a), c.of(op.Equal, a, b)), 0, c.sub(a, b))
}

// unaryGradient returns the gradient of x in y = code(x), given y's, or an absent value for zero.
func (c calc) unaryGradient(code op.Code, g, x, y Value) Value {
	switch code {
	case op.Copy:
		return g
	case op.Negative:
		return c.neg(g)
	case op.Abs:
		return c.mul(g, c.of(op.Sign, x))
	case op.Square:
		return c.mul(g, c.add(x, x))
	case op.Reciprocal:
		return c.neg(c.div(g, c.square(x)))
	case op.Sqrt:
		return c.div(g, c.add(y, y))
	case op.Cbrt:
		return c.div(g, c.mul(3, c.square(y)))
	case op.Exp:
		return c.mul(g, y)
	case op.Expm1:
		return c.mul(g, c.of(op.Exp, x))
	case op.Log:
		return c.div(g, x)
	case op.Log2:
		return c.div(g, c.mul(x, math.Ln2))
	case op.Log10:
		return c.div(g, c.mul(x, math.Ln10))
	case op.Log1p:
		return c.div(g, c.add(x, 1))
	case op.Sin:
		return c.mul(g, c.of(op.Cos, x))
	case op.Cos:
		return c.neg(c.mul(g, c.of(op.Sin, x)))
	case op.Tan:
		return c.mul(g, c.add(c.square(y), 1))
	case op.Asin:
		return c.div(g, c.sqrt(c.sub(1, c.square(x))))
	case op.Acos:
		return c.neg(c.div(g, c.sqrt(c.sub(1, c.square(x)))))
	case op.Atan:
		return c.div(g, c.add(c.square(x), 1))
	case op.Sinh:
		return c.mul(g, c.of(op.Cosh, x))
	case op.Cosh:
		return c.mul(g, c.of(op.Sinh, x))
	case op.Tanh:
		return c.mul(g, c.sub(1, c.square(y)))
	case op.Asinh:
		return c.div(g, c.of(op.Hypot, x, 1))
	case op.Acosh:
		return c.div(g, c.sqrt(c.sub(c.square(x), 1)))
	case op.Atanh:
		return c.div(g, c.sub(1, c.square(x)))
	case op.Erf:
		return c.mul(g, c.mul(2/math.SqrtPi, c.of(op.Exp, c.neg(c.square(x)))))
	case op.Sigmoid:
		return c.mul(g, c.mul(y, c.sub(1, y)))
	case op.Softplus:
		return c.mul(g, c.of(op.Sigmoid, x))
	case op.Exp2:
		return c.mul(g, c.mul(y, math.Ln2))
	case op.ErfInv:
		return c.mul(g, c.mul(math.SqrtPi/2, c.of(op.Exp, c.square(y))))
	case op.Gamma:
		return c.mul(g, c.mul(y, c.of(op.Digamma, x)))
	case op.LogGamma:
		return c.mul(g, c.of(op.Digamma, x))
	case op.Digamma:
		return Failf(ErrUnsupported, "%v: digamma has no gradient, so the gamma functions have no second one", x)
	case op.I0:
		return c.mul(g, c.of(op.I1, x))
	case op.I1:
		zero := c.of(op.Equal, x, 0)
		return c.mul(g, c.where(zero, 0.5, c.sub(c.of(op.I0, x), c.div(y, c.where(zero, 1, x)))))
	}
	return Value{}
}

// binaryGradient returns the gradient of a, if first, or else of b, in y = code(a, b).
func (c calc) binaryGradient(code op.Code, first bool, g, a, b, y Value) Value {
	own, other := a, b
	if !first {
		own, other = b, a
	}
	switch {
	case code == op.Add, first && (code == op.Subtract || code == op.Remainder || code == op.FMod):
		return g
	case code == op.Subtract:
		return c.neg(g)
	case code == op.Remainder:
		return c.neg(c.mul(g, c.of(op.FloorDivide, a, b)))
	case code == op.FMod:
		return c.neg(c.mul(g, c.of(op.Rint, c.div(c.sub(a, y), b))))
	case code == op.Multiply:
		return c.mul(g, other)
	case code == op.Divide && first:
		return c.div(g, b)
	case code == op.Divide:
		return c.neg(c.mul(g, c.div(y, b)))
	case code == op.Power && first: // Where b is 0 the slope is 0, even at a = 0.
		return c.mul(g, c.mul(b, c.of(op.Power, a, c.where(c.of(op.Equal, b, 0), 0, c.sub(b, 1)))))
	case code == op.Power:
		return c.mul(g, c.mul(y, c.of(op.Log, c.where(c.of(op.Equal, a, 0), 1, a))))
	case code == op.Maximum, code == op.Minimum: // A tie is shared.
		return c.where(c.of(op.Equal, own, y), c.where(c.of(op.Equal, a, b), c.mul(g, 0.5), g), 0)
	case code == op.Atan2 && first:
		return c.mul(g, c.div(b, c.add(c.square(a), c.square(b))))
	case code == op.Atan2:
		return c.neg(c.mul(g, c.div(a, c.add(c.square(a), c.square(b)))))
	case code == op.Hypot:
		return c.mul(g, c.div(own, y))
	case code == op.CopySign && first:
		return c.where(c.of(op.Equal, c.of(op.SignBit, a), c.of(op.SignBit, b)), g, c.neg(g))
	case code == op.NextAfter && first:
		return g
	case code == op.Ldexp && first:
		return c.of(op.Ldexp, g, b)
	case code == op.LogAddExp:
		return c.mul(g, c.of(op.Sigmoid, c.lead(own, other)))
	case code == op.LogAddExp2:
		return c.mul(g, c.of(op.Sigmoid, c.mul(c.lead(own, other), math.Ln2)))
	case code == op.PReLU && first:
		return c.where(c.of(op.Less, 0, a), g, c.mul(g, b))
	case code == op.PReLU:
		return c.where(c.of(op.Less, 0, a), 0, c.mul(g, a))
	}
	return Value{}
}

func mapGradient(step op.Step, i int, g Value, in []Value, y Value) Value {
	switch c := calc(step.Compute); {
	case step.Code != op.Where && len(in) == 1:
		return c.unaryGradient(step.Code, g, in[0], y)
	case step.Code != op.Where:
		return c.binaryGradient(step.Code, i == 0, g, in[0], in[1], y)
	case i == 1:
		return c.where(in[0], g, 0)
	case i == 2:
		return c.where(in[0], 0, g)
	}
	return Value{}
}
