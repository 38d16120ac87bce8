package legacy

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
