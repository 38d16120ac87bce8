package layer

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// CrossEntropy takes logits with their classes along Axis, and targets: integer classes, in the
// logits' shape without that axis, or probabilities in the logits' shape. It gives each sample's loss.
type CrossEntropy struct {
	Axis      int
	Smoothing float64 // the share of each target that is spread evenly over all classes
}

func (f CrossEntropy) Expand(in []value) value {
	x, target, c := in[0], in[1], wide(in[0])
	axis, err := fn.Axis(x, f.Axis)
	if err = cmp.Or(err, target.Err(), checkFloats(x, 0, "")); err != nil {
		return core.Fail(err)
	}
	if !(f.Smoothing >= 0 && f.Smoothing <= 1) {
		return core.Failf(core.ErrArgument, "the label smoothing is %v, and must lie between 0 and 1", f.Smoothing)
	}
	logs, samples := core.LogSoftmax(direct.As(x, c.DType), axis), slices.Delete(x.Shape(), axis, axis+1)
	over := fn.Over{Axes: []int{axis}}
	var expected value
	switch {
	case target.DType().IsInteger() && slices.Equal(target.Shape(), samples):
		indices := make([]value, x.Rank())
		for i, other := range fn.OtherAxes(x.Rank(), axis) {
			indices[other] = fn.Along(core.Iota(samples[i]), i, len(samples))
		}
		indices[axis] = target
		expected = core.Gather(logs, indices)
	case target.DType().IsFloat() && slices.Equal(target.Shape(), x.Shape()):
		impossible := core.Map(op.And, core.Bool, c.Equal(target, 0), c.Of(op.IsInf, logs)) // 0 log 0 is 0.
		expected = fn.Apply(fn.Reduce{Op: op.Sum, Over: over}, c.Mul(target, c.Where(impossible, 0, logs)))
	default:
		return core.Failf(core.ErrShape, "logits %v take integer classes of shape %v or float probabilities of their own shape, not %v", x, samples, target)
	}
	if f.Smoothing != 0 {
		expected = c.Add(c.Mul(expected, 1-f.Smoothing), c.Mul(fn.Apply(fn.Mean{Over: over}, logs), f.Smoothing))
	}
	return core.Map(op.Negative, x.DType(), expected)
}

// Distance is a loss that compares each element of a prediction with its target's.
type Distance struct {
	Kind  DistanceKind
	Delta float64 // where Huber's turns from quadratic to linear
}

// DistanceKind names a [Distance].
type DistanceKind uint8

// The distances.
const (
	Squared DistanceKind = iota
	Absolute
	Huber
	Logistic // the binary cross-entropy of logits
)

func (f Distance) Expand(in []value) value {
	x, target, c := in[0], in[1], wide(in[0])
	if err := cmp.Or(target.Err(), checkFloats(x, 0, ""), checkShape(x, "a target", target, x.Shape()...)); err != nil {
		return core.Fail(err)
	}
	var loss value
	switch f.Kind {
	case Squared:
		loss = c.Of(op.Square, c.Sub(x, target))
	case Absolute:
		loss = c.Of(op.Abs, c.Sub(x, target))
	case Huber:
		if !(f.Delta > 0) {
			return core.Failf(core.ErrArgument, "delta is %v, and must be positive", f.Delta)
		}
		gap := c.Sub(x, target)
		near := clamp(c, gap, -f.Delta, f.Delta)
		loss = c.Mul(near, c.Sub(gap, c.Mul(near, 0.5)))
	case Logistic: // Each term is small where it counts, so a confident prediction keeps its digits.
		loss = c.Add(c.Mul(target, c.Of(op.Softplus, c.Of(op.Negative, x))), c.Mul(c.Sub(1, target), c.Of(op.Softplus, x)))
	}
	return direct.As(loss, x.DType())
}
