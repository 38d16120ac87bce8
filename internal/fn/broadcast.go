package fn

import "github.com/mxnp/mxnp/core"

// Stretch is NumPy's broadcast_to, in which -1 and [core.Unknown] also stand for the size of the
// axis of x that they align with.
func (b *Builder) Stretch(x Value, target []int) Value {
	return b.matching(x, target, len(target)-x.Rank(), -1, b.BroadcastTo)
}

// Regroup is NumPy's reshape, in which [core.Unknown] also stands for the size of x's axis at the
// same position.
func (b *Builder) Regroup(x Value, target []int) Value {
	return b.matching(x, target, 0, core.Unknown, func(x Value, sizes []Size) Value { return b.Reshape(x, sizes...) })
}

// matching calls f with target, having replaced each Unknown or wildcard by x's size, shift axes earlier.
func (b *Builder) matching(x Value, target []int, shift, wildcard int, f func(Value, []Size) Value) Value {
	if err := x.Err(); err != nil {
		return core.Fail(err)
	}
	own, sizes := b.Shape(x), Literals(target...)
	for i, size := range target {
		if size != core.Unknown && size != wildcard {
			continue
		}
		if i < shift || i-shift >= len(own) {
			return core.Failf(core.ErrShape, "%v has no axis to give size %d of %v", x, i, core.Shape(target))
		}
		sizes[i] = own[i-shift]
	}
	return f(x, sizes)
}
