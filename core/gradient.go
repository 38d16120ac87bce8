package core

import (
	"slices"
)

// Watch returns a view of x that starts a tape: whatever is computed from it records how, for
// [Gradients]. The tape lives as long as those results. Symbolic values are always recorded.
func Watch(x Value) Value {
	if err := x.Err(); err != nil {
		return Fail(err)
	}
	if x.recorded() {
		return Reshape(x, x.shape())
	}
	return record(nil, x.share(x.v.layout), nil)
}

// Sources returns the values that [Watch] and [Input] made, and that any of values is computed from.
// It returns none for plain data.
func Sources(values ...Value) []Value {
	return ancestors(values, func(n *node) bool { return n.primitive == nil })
}

// Intermediates returns the symbolic values that any of values is computed from, and those values themselves.
func Intermediates(values ...Value) []Value {
	return ancestors(values, func(n *node) bool { return n.result.IsSymbolic() })
}

func ancestors(values []Value, wanted func(*node) bool) []Value {
	recorded := slices.DeleteFunc(slices.Clone(values), func(x Value) bool { return x.v == nil || !x.recorded() })
	var found []Value
	for _, n := range history(recorded, func(*node) bool { return false }) {
		if wanted(n) {
			found = append(found, n.result)
		}
	}
	return found
}

// IsRecorded reports whether x is symbolic or on a tape.
func (x Value) IsRecorded() bool { return x.v != nil && x.recorded() }

// A marker is its first operand, with a gradient rule of its own for the others.
type marker struct {
	gradient func(seed Value) []Value
}

func (marker) Name() string { return "marker" }

// StopGradient returns a view of x through which no gradient flows.
func StopGradient(x Value) Value { return WithGradient(x, nil, nil) }

// WithGradient returns a view of y whose gradient goes to inputs as rule says, and not the way
// that y was computed. Rule returns one gradient for each input, or an absent value for zero.
func WithGradient(y Value, inputs []Value, rule func(seed Value) []Value) Value {
	operands := append([]Value{y}, inputs...)
	if err := FirstError(operands...); err != nil {
		return Fail(err)
	}
	if slices.ContainsFunc(operands, Value.IsSymbolic) {
		return symbolic(marker{rule}, y.DType(), y.shape(), operands)
	}
	out := y.share(y.v.layout)
	if slices.ContainsFunc(inputs, Value.recorded) {
		record(marker{rule}, out, operands)
	}
	return out
}

// Saved returns a handle on x for a rule of [WithGradient] to read. Releasing x does not reach it,
// and it fails after a write to x.
func Saved(x Value) Value {
	if err := x.Err(); err != nil {
		return Fail(err)
	}
	return x.saved()
}

// Gradients returns, for each of wrt, the gradient of the sum of outputs times seeds. Each has its
// value's dtype and shape, and is zero if no output depends on that value. The values of wrt are
// symbolic or watched. Gradients are written in primitives, so they can be differentiated in turn. That of a complex
// value x + iy is x's plus i times y's.
func Gradients(outputs, seeds, wrt []Value) ([]Value, error) {
	if err := checkGradients(outputs, seeds, wrt); err != nil {
		return nil, err
	}
	sums := gradientSums{}
	for _, x := range wrt {
		sums[x.v.origin] = &gradientSum{x: x, wanted: true}
	}
	nodes := history(outputs, func(*node) bool { return false })
	for _, n := range nodes {
		if sums[n] == nil && slices.ContainsFunc(n.operands, sums.needs) {
			sums[n] = &gradientSum{x: n.result}
		}
	}
	for i, y := range outputs {
		sums[y.v.origin].add(seeds[i])
	}
	for _, n := range slices.Backward(nodes) {
		seed := sums[n].take()
		if seed.IsAbsent() {
			continue
		}
		if err := seed.Err(); err != nil {
			return nil, err
		}
		sums.propagate(n, seed)
	}
	grads := make([]Value, len(wrt))
	for i, x := range wrt {
		if grads[i] = sums[x.v.origin].take(); grads[i].IsAbsent() {
			grads[i] = Beside(zerosLike(x), x)
		}
	}
	return grads, FirstError(grads...)
}

func checkGradients(outputs, seeds, wrt []Value) error {
	if err := FirstError(slices.Concat(outputs, seeds, wrt)...); err != nil {
		return err
	}
	if len(seeds) != len(outputs) {
		return Errorf(ErrArgument, "%d outputs take as many gradients, not %d", len(outputs), len(seeds))
	}
	for i, y := range outputs {
		if !slices.Equal(y.shape(), seeds[i].shape()) {
			return Errorf(ErrShape, "output %d is %v, and its gradient is %v", i, y, seeds[i])
		}
	}
	for _, x := range wrt {
		if !x.recorded() {
			return Errorf(ErrState, "%v is not watched, so nothing recorded how it was used", x)
		}
	}
	return nil
}

func zerosLike(x Value) Value { return Full(x.shape(), 0, x.DType()) }
