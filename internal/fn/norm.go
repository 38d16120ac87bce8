package fn

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// BatchNorm takes data and, for each position of Axis, an optional scale and shift, a mean and a
// variance. It gives (data - mean) / sqrt(variance + Eps) * scale + shift, in the data's dtype.
type BatchNorm struct {
	Axis int
	Eps  float64
}

func (f BatchNorm) Expand(in []Value) Value {
	x, scale, shift, mean, variance := in[0], in[1], in[2], in[3], in[4]
	axis, err := Axis(x, f.Axis)
	if err = cmp.Or(err, mean.Err(), variance.Err()); err != nil {
		return core.Fail(err)
	}
	for _, v := range in[1:] {
		if !v.IsAbsent() && (v.Rank() != 1 || v.Len() != x.Size(axis)) {
			return core.Failf(core.ErrShape, "%v takes statistics and parameters of shape (%d,) for axis %d, not %v", x, x.Size(axis), axis, v)
		}
	}
	c := Direct.In(Wide(x.DType()))
	factor := c.Of(op.Reciprocal, c.Of(op.Sqrt, c.Add(variance, f.Eps)))
	if !scale.IsAbsent() {
		factor = c.Mul(factor, scale)
	}
	along := func(v Value) Value { return Along(v, axis, x.Rank()) }
	y := c.Mul(c.Sub(x, along(mean)), along(factor))
	if !shift.IsAbsent() {
		y = c.Add(y, along(shift))
	}
	return Direct.As(y, x.DType())
}

// BatchMoments returns the mean and the biased variance of x for each position of an axis, in a dtype.
// Those of a large batch are put together from each item's, so that a program reads it from memory once.
func (b *Builder) BatchMoments(x Value, axis int, dtype core.DType) (mean, variance Value) {
	const largeBatch, largeItem = 96 << 10, 32 // elements, and those of one item at one position
	moments := func(x Value, axes []int) (mean, variance Value) {
		over := Over{Axes: axes, KeepDims: true, DType: dtype}
		mean = b.Apply(Mean{over}, x)
		return mean, b.Apply(Variance{Over: over}, x, Value{}, mean)
	}
	axes := OtherAxes(x.Rank(), axis)
	if axis == 0 || x.Len() <= largeBatch || x.Len()/x.Size(0)/x.Size(axis) < largeItem {
		mean, variance = moments(x, axes)
	} else {
		means, variances := moments(x, axes[1:])
		mean, variance = moments(means, axes[:1])
		variance = b.In(dtype).Add(variance, b.Apply(Mean{Over{Axes: axes[:1], KeepDims: true}}, variances))
	}
	return b.Squeeze(mean, axes), b.Squeeze(variance, axes)
}

// BatchGradient returns the gradients of data, scale and shift when mean and variance are the data's
// own, given the result's. The closed form takes half the passes that the chain rule does.
func (f BatchNorm) BatchGradient(g, x, scale, mean, variance Value) []Value {
	axis, _ := Axis(x, f.Axis)
	c, count := Direct.In(Wide(x.DType())), float64(x.Len()/max(x.Size(axis), 1))
	along := func(v Value) Value { return Along(v, axis, x.Rank()) }
	total := func(v Value) Value {
		return Apply(Reduce{op.Sum, Over{Axes: OtherAxes(x.Rank(), axis), DType: c.DType}}, v)
	}
	centred := func() Value { return c.Sub(x, along(mean)) } // Each use fuses into its own pass.

	ofShift, covariance := total(g), total(c.Mul(g, centred()))
	inverse := c.Of(op.Reciprocal, c.Of(op.Sqrt, c.Add(variance, f.Eps)))
	ofScale := c.Mul(covariance, inverse)
	ofData := c.Sub(c.Sub(g, along(c.Div(ofShift, count))), c.Mul(centred(), along(c.Div(c.Mul(ofScale, inverse), count))))
	if scale.IsAbsent() {
		return []Value{c.Mul(ofData, along(inverse)), {}, ofShift}
	}
	return []Value{c.Mul(ofData, along(c.Mul(inverse, scale))), ofScale, ofShift}
}

// L2Normalize is x / sqrt(sum of squares over Axes + Eps).
type L2Normalize struct {
	Axes []int
	Eps  float64
}

func (f L2Normalize) Expand(in []Value) Value {
	x, c := in[0], Direct.In(Wide(in[0].DType()))
	norm := c.Of(op.Sqrt, c.Add(Direct.Sum(c.Of(op.Square, x), f.Axes...), f.Eps))
	return Direct.As(c.Div(x, norm), x.DType())
}
