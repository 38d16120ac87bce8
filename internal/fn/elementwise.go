package fn

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// Elementwise is a ufunc that computes in DType.
type Elementwise struct {
	Code  op.Code
	DType core.DType
}

func (f Elementwise) Expand(in []Value) Value { return core.Map(f.Code, f.DType, in...) }

// Cast returns a copy of x as dtype.
func (b *Builder) Cast(x Value, dtype core.DType) Value {
	return b.Apply(Elementwise{op.Copy, dtype}, x)
}

// As returns x as dtype, copying it only if it has another.
func (b *Builder) As(x Value, dtype core.DType) Value {
	if x.DType() == dtype {
		return x
	}
	return b.Cast(x, dtype)
}

// Calc writes formulas in one dtype. Its operands are values, ints or float64s.
type Calc struct {
	Builder *Builder
	DType   core.DType
}

// In returns a Calc that computes in dtype.
func (b *Builder) In(dtype core.DType) Calc { return Calc{b, dtype} }

// Wide returns the dtype in which a formula of several steps on d keeps its accuracy.
func Wide(d core.DType) core.DType {
	if d == core.Float16 || d == core.BFloat16 {
		return core.Float32
	}
	return d
}

// Of applies an elementwise operation.
func (c Calc) Of(code op.Code, operands ...any) Value {
	values := make([]Value, len(operands))
	for i, operand := range operands {
		switch x := operand.(type) {
		case Value:
			values[i] = x
		case int:
			values[i] = Direct.As(core.Scalar(x), c.DType)
		case float64:
			values[i] = Direct.As(core.Scalar(x), c.DType)
		}
	}
	return c.Builder.Apply(Elementwise{code, c.DType}, values...)
}

func (c Calc) Add(a, b any) Value         { return c.Of(op.Add, a, b) }
func (c Calc) Sub(a, b any) Value         { return c.Of(op.Subtract, a, b) }
func (c Calc) Mul(a, b any) Value         { return c.Of(op.Multiply, a, b) }
func (c Calc) Div(a, b any) Value         { return c.Of(op.Divide, a, b) }
func (c Calc) Less(a, b any) Value        { return c.Of(op.Less, a, b) }
func (c Calc) Equal(a, b any) Value       { return c.Of(op.Equal, a, b) }
func (c Calc) Where(mask, a, b any) Value { return c.Of(op.Where, mask, a, b) }

// CustomGradient is its first input, whose gradient goes to the others as Rule says.
// Without a rule it stops the gradient.
type CustomGradient struct{ Rule func(seed Value) []Value }

func (f CustomGradient) Expand(in []Value) Value { return core.WithGradient(in[0], in[1:], f.Rule) }

// WithGradient returns y with a gradient that is not its derivative, or that settles ties another way.
// The rule runs later, so it must compute through [Direct].
func (b *Builder) WithGradient(y Value, rule func(seed Value) []Value, inputs ...Value) Value {
	return b.Apply(CustomGradient{rule}, append([]Value{y}, inputs...)...)
}

// NumPyPower is a to the power b. Like NumPy it refuses a negative integer exponent, if it can see one.
func (c Calc) NumPyPower(a, b Value) Value {
	if c.DType.IsInteger() && b.DType().IsSigned() && !b.IsSymbolic() && a.Len() > 0 &&
		core.NonZero(Direct.In(b.DType()).Less(b, 0)).Len() > 0 {
		return core.Failf(core.ErrArgument, "%v and %v: integers cannot be raised to negative integer powers; convert to a float first", a, b)
	}
	return c.Of(op.Power, a, b)
}
