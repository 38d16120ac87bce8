package legacy

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// Operand is an [NDArray] or a Go number. As in MXNet, a number passes through float64 and is then
// cast to the array's dtype, before any arithmetic: an int32 array times 0.5 is 0.
type Operand interface {
	NDArray | int | int32 | int64 | float32 | float64
}

// An infix is one of NDArray's Python operators: the names of the operators for two arrays, for a
// number on the right, and for one on the left.
type infix struct{ arrays, right, left string }

func (f infix) of(lhs, rhs any) NDArray {
	a, lhsIsArray := lhs.(NDArray)
	b, rhsIsArray := rhs.(NDArray)
	switch {
	case lhsIsArray && rhsIsArray:
		return use(f.arrays).of(a, b)
	case lhsIsArray:
		return use(f.right, "scalar", rhs).of(a)
	case rhsIsArray:
		return use(f.left, "scalar", lhs).of(b)
	}
	return fail(core.Errorf(core.ErrArgument, "%v and %v are both numbers; one must be an array", lhs, rhs))
}

// Add is add, and NDArray's +. Two arrays broadcast by NumPy's rule and must have one dtype.
// That holds for symbols too, where MXNet's + is [ElemwiseAdd].
func Add[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_add", "_plus_scalar", "_plus_scalar"}.of(lhs, rhs)
}

// Subtract is subtract: lhs - rhs, like [Add].
func Subtract[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_sub", "_minus_scalar", "_rminus_scalar"}.of(lhs, rhs)
}

// Multiply is multiply: lhs * rhs, like [Add].
func Multiply[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_mul", "_mul_scalar", "_mul_scalar"}.of(lhs, rhs)
}

// Divide is divide: lhs / rhs, like [Add]. Integers divide toward zero.
func Divide[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_div", "_div_scalar", "_rdiv_scalar"}.of(lhs, rhs)
}

// Modulo is modulo: the remainder with rhs's sign, and 0 where rhs is 0.
func Modulo[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_mod", "_mod_scalar", "_rmod_scalar"}.of(lhs, rhs)
}

// Power is power: lhs to the power rhs, like [Add].
func Power[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_power", "_power_scalar", "_rpower_scalar"}.of(lhs, rhs)
}

// Maximum is maximum: the larger, or NaN.
func Maximum[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_maximum", "_maximum_scalar", "_maximum_scalar"}.of(lhs, rhs)
}

// Minimum is minimum: the smaller, or NaN.
func Minimum[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_minimum", "_minimum_scalar", "_minimum_scalar"}.of(lhs, rhs)
}

// Hypot is hypot: sqrt(lhs² + rhs²).
func Hypot[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_hypot", "_hypot_scalar", "_hypot_scalar"}.of(lhs, rhs)
}

// Equal is equal: 1 where lhs == rhs, else 0, in the array's dtype.
func Equal[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_equal", "_equal_scalar", "_equal_scalar"}.of(lhs, rhs)
}

// NotEqual is not_equal: 1 where lhs != rhs, else 0, in the array's dtype.
func NotEqual[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_not_equal", "_not_equal_scalar", "_not_equal_scalar"}.of(lhs, rhs)
}

// Greater is greater: 1 where lhs > rhs, else 0, in the array's dtype.
func Greater[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_greater", "_greater_scalar", "_lesser_scalar"}.of(lhs, rhs)
}

// GreaterEqual is greater_equal: 1 where lhs >= rhs, else 0, in the array's dtype.
func GreaterEqual[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_greater_equal", "_greater_equal_scalar", "_lesser_equal_scalar"}.of(lhs, rhs)
}

// Lesser is lesser: 1 where lhs < rhs, else 0, in the array's dtype.
func Lesser[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_lesser", "_lesser_scalar", "_greater_scalar"}.of(lhs, rhs)
}

// LesserEqual is lesser_equal: 1 where lhs <= rhs, else 0, in the array's dtype.
func LesserEqual[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_lesser_equal", "_lesser_equal_scalar", "_greater_equal_scalar"}.of(lhs, rhs)
}

// LogicalAnd is logical_and: 1 where both are nonzero, else 0, in the array's dtype.
func LogicalAnd[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_logical_and", "_logical_and_scalar", "_logical_and_scalar"}.of(lhs, rhs)
}

// LogicalOr is logical_or: 1 where either is nonzero, else 0, in the array's dtype.
func LogicalOr[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_logical_or", "_logical_or_scalar", "_logical_or_scalar"}.of(lhs, rhs)
}

// LogicalXor is logical_xor: 1 where just one is nonzero, else 0, in the array's dtype.
func LogicalXor[L, R Operand](lhs L, rhs R) NDArray {
	return infix{"broadcast_logical_xor", "_logical_xor_scalar", "_logical_xor_scalar"}.of(lhs, rhs)
}

// AddInPlace is x += y, where y broadcasts to x's shape. Every view of x sees the change. Like the
// other writes it refuses a symbol, or an array that is being recorded for gradients.
func AddInPlace[T Operand](x NDArray, y T) error { return inPlace(x, Add(x, y)) }

// SubtractInPlace is x -= y, like [AddInPlace].
func SubtractInPlace[T Operand](x NDArray, y T) error { return inPlace(x, Subtract(x, y)) }

// MultiplyInPlace is x *= y, like [AddInPlace].
func MultiplyInPlace[T Operand](x NDArray, y T) error { return inPlace(x, Multiply(x, y)) }

// DivideInPlace is x /= y, like [AddInPlace].
func DivideInPlace[T Operand](x NDArray, y T) error { return inPlace(x, Divide(x, y)) }

// ModuloInPlace is x %= y, like [AddInPlace].
func ModuloInPlace[T Operand](x NDArray, y T) error { return inPlace(x, Modulo(x, y)) }

func inPlace(x, result NDArray) error {
	dst, y := x.value(), result.value()
	if err := core.FirstError(dst, y); err != nil {
		return err
	}
	defer y.Release() //nolint:errcheck // only hands memory back
	if y.DType() != dst.DType() {
		return core.Errorf(core.ErrDType, "a %v result cannot be written to %v; use legacy.Cast", y.DType(), dst)
	}
	return core.MapInto(dst, op.Copy, dst.DType(), y)
}

// CopyTo is x.copyto(other): it overwrites other, which has x's shape,
// converting to its dtype.
func (x NDArray) CopyTo(other NDArray) error {
	src, dst := x.value(), other.value()
	if err := core.FirstError(src, dst); err != nil {
		return err
	}
	if !slices.Equal(src.Shape(), dst.Shape()) {
		return core.Errorf(core.ErrShape, "%v and %v: shapes must match; use legacy.BroadcastLike", src, dst)
	}
	if src.DType() != dst.DType() {
		src = Cast(x, dst.DType()).value()
	}
	return core.MapInto(dst, op.Copy, dst.DType(), src)
}

// ElemwiseAdd is elemwise_add: lhs + rhs. Shapes and dtypes must match.
func ElemwiseAdd(lhs, rhs NDArray) NDArray { return use("elemwise_add").of(lhs, rhs) }

// ElemwiseSub is elemwise_sub: lhs - rhs, like [ElemwiseAdd].
func ElemwiseSub(lhs, rhs NDArray) NDArray { return use("elemwise_sub").of(lhs, rhs) }

// ElemwiseMul is elemwise_mul: lhs * rhs, like [ElemwiseAdd].
func ElemwiseMul(lhs, rhs NDArray) NDArray { return use("elemwise_mul").of(lhs, rhs) }

// ElemwiseDiv is elemwise_div: lhs / rhs, like [ElemwiseAdd]. Integers divide toward zero.
func ElemwiseDiv(lhs, rhs NDArray) NDArray { return use("elemwise_div").of(lhs, rhs) }

// BroadcastAdd is broadcast_add: lhs + rhs. Shapes broadcast by NumPy's rule, and dtypes must match.
func BroadcastAdd(lhs, rhs NDArray) NDArray { return use("broadcast_add").of(lhs, rhs) }

// BroadcastSub is broadcast_sub: lhs - rhs.
func BroadcastSub(lhs, rhs NDArray) NDArray { return use("broadcast_sub").of(lhs, rhs) }

// BroadcastMul is broadcast_mul: lhs * rhs.
func BroadcastMul(lhs, rhs NDArray) NDArray { return use("broadcast_mul").of(lhs, rhs) }

// BroadcastDiv is broadcast_div: lhs / rhs. Integers divide toward zero.
func BroadcastDiv(lhs, rhs NDArray) NDArray { return use("broadcast_div").of(lhs, rhs) }

// BroadcastMod is broadcast_mod: the remainder with rhs's sign, and 0 where rhs is 0.
func BroadcastMod(lhs, rhs NDArray) NDArray { return use("broadcast_mod").of(lhs, rhs) }

// BroadcastPower is broadcast_power: lhs to the power rhs.
func BroadcastPower(lhs, rhs NDArray) NDArray { return use("broadcast_power").of(lhs, rhs) }

// BroadcastMaximum is broadcast_maximum: the larger, or NaN.
func BroadcastMaximum(lhs, rhs NDArray) NDArray { return use("broadcast_maximum").of(lhs, rhs) }

// BroadcastMinimum is broadcast_minimum: the smaller, or NaN.
func BroadcastMinimum(lhs, rhs NDArray) NDArray { return use("broadcast_minimum").of(lhs, rhs) }

// BroadcastHypot is broadcast_hypot: sqrt(lhs² + rhs²).
func BroadcastHypot(lhs, rhs NDArray) NDArray { return use("broadcast_hypot").of(lhs, rhs) }

// BroadcastEqual is broadcast_equal: 1 where lhs == rhs, else 0, in their dtype.
func BroadcastEqual(lhs, rhs NDArray) NDArray { return use("broadcast_equal").of(lhs, rhs) }

// BroadcastNotEqual is broadcast_not_equal: 1 where lhs != rhs, else 0, in their dtype.
func BroadcastNotEqual(lhs, rhs NDArray) NDArray { return use("broadcast_not_equal").of(lhs, rhs) }

// BroadcastGreater is broadcast_greater: 1 where lhs > rhs, else 0, in their dtype.
func BroadcastGreater(lhs, rhs NDArray) NDArray { return use("broadcast_greater").of(lhs, rhs) }

// BroadcastGreaterEqual is broadcast_greater_equal: 1 where lhs >= rhs, else 0, in their dtype.
func BroadcastGreaterEqual(lhs, rhs NDArray) NDArray {
	return use("broadcast_greater_equal").of(lhs, rhs)
}

// BroadcastLesser is broadcast_lesser: 1 where lhs < rhs, else 0, in their dtype.
func BroadcastLesser(lhs, rhs NDArray) NDArray { return use("broadcast_lesser").of(lhs, rhs) }

// BroadcastLesserEqual is broadcast_lesser_equal: 1 where lhs <= rhs, else 0, in their dtype.
func BroadcastLesserEqual(lhs, rhs NDArray) NDArray {
	return use("broadcast_lesser_equal").of(lhs, rhs)
}

// BroadcastLogicalAnd is broadcast_logical_and: 1 where both are nonzero, else 0, in their dtype.
func BroadcastLogicalAnd(lhs, rhs NDArray) NDArray { return use("broadcast_logical_and").of(lhs, rhs) }

// BroadcastLogicalOr is broadcast_logical_or: 1 where either is nonzero, else 0, in their dtype.
func BroadcastLogicalOr(lhs, rhs NDArray) NDArray { return use("broadcast_logical_or").of(lhs, rhs) }

// BroadcastLogicalXor is broadcast_logical_xor: 1 where just one is nonzero, else 0, in their dtype.
func BroadcastLogicalXor(lhs, rhs NDArray) NDArray { return use("broadcast_logical_xor").of(lhs, rhs) }

// AddN is add_n, also called ElementWiseSum: the sum of arrays of one shape and dtype.
func AddN(args ...NDArray) NDArray { return use("add_n").of(args...) }

// Where is where: x where condition is nonzero, and y elsewhere. Nothing broadcasts: condition, of any
// dtype, has their shape, or one axis that runs along their first.
func Where(condition, x, y NDArray) NDArray { return use("where").of(condition, x, y) }

// AllClose is contrib.allclose: a uint8 with no axes, 1 if abs(a - b) <= atol + rtol*abs(b) everywhere.
func AllClose(a, b NDArray, attrs ...AllCloseAttrs) NDArray {
	return useWith("_contrib_allclose", attrs).of(a, b)
}
