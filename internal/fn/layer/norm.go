package layer

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// LayerNorm takes data, and an optional scale and shift that have the sizes of Axes. It gives the
// data a mean of 0 and a variance of 1 over Axes, then scales and shifts it.
type LayerNorm struct {
	Axes []int
	Eps  float64
}

func (f LayerNorm) Expand(in []value) value {
	x, scale, shift := in[0], in[1], in[2]
	axes, err := fn.Axes(x, f.Axes)
	if err != nil {
		return core.Fail(err)
	}
	slices.Sort(axes)
	sizes, spread := make([]int, len(axes)), slices.Repeat([]int{1}, x.Rank())
	for i, axis := range axes {
		sizes[i], spread[axis] = x.Size(axis), x.Size(axis)
	}
	if err := cmp.Or(checkFloats(x, 0, ""), checkShape(x, "a scale", scale, sizes...), checkShape(x, "a shift", shift, sizes...)); err != nil {
		return core.Fail(err)
	}
	return direct.As(affine(standardize(x, axes, f.Eps), scale, shift, spread), x.DType())
}

// InstanceNorm is [GroupNorm] with a group for each channel.
type InstanceNorm struct{ Eps float64 }

func (f InstanceNorm) Expand(in []value) value {
	return GroupNorm{Groups: max(in[0].Size(1), 1), Eps: f.Eps}.Expand(in)
}

// GroupNorm standardises each sample's groups of adjacent channels. Its optional scale and shift have
// an element for each channel, or for each group.
type GroupNorm struct {
	Groups int
	Eps    float64
}

func (f GroupNorm) Expand(in []value) value {
	x, scale, shift := in[0], in[1], in[2]
	if err := checkFloats(x, 2, imageLayout); err != nil {
		return core.Fail(err)
	}
	channels := x.Size(1)
	if f.Groups < 1 || channels%f.Groups != 0 {
		return core.Failf(core.ErrShape, "the channels of %v do not divide into %d groups", x, f.Groups)
	}
	count, spread := channels, []int{f.Groups, channels / f.Groups, 1}
	if cmp.Or(scale, shift).Len() == f.Groups {
		count, spread[1] = f.Groups, 1
	}
	if err := cmp.Or(checkShape(x, "a scale", scale, count), checkShape(x, "a shift", shift, count)); err != nil {
		return core.Fail(err)
	}
	grouped := respan(x, 1, x.Rank(), f.Groups, channels/f.Groups, product(x.Shape()[2:]...))
	y := affine(standardize(grouped, []int{2, 3}, f.Eps), scale, shift, spread)
	return core.Reshape(direct.As(y, x.DType()), x.Shape())
}

// standardize returns (x - mean) / sqrt(variance + eps) over axes, in x's wide dtype.
func standardize(x value, axes []int, eps float64) value {
	c := wide(x)
	mean := fn.Mean{Over: fn.Over{Axes: axes, KeepDims: true, DType: c.DType}}
	centred := c.Sub(x, fn.Apply(mean, x))
	deviation := c.Of(op.Sqrt, c.Add(fn.Apply(mean, c.Of(op.Square, centred)), eps))
	return c.Mul(centred, c.Of(op.Reciprocal, deviation))
}

// affine applies an optional scale and shift, once they have the given shape.
func affine(x, scale, shift value, shape []int) value {
	c := wide(x)
	if !scale.IsAbsent() {
		x = c.Mul(x, core.Reshape(scale, shape))
	}
	if !shift.IsAbsent() {
		x = c.Add(x, core.Reshape(shift, shape))
	}
	return x
}

// LRN is local response normalisation: x / (Bias + Alpha * the mean square of Size channels)^Beta.
// Channels beyond the edge count as 0, and an even Size reaches further up than down.
type LRN struct {
	Size              int
	Alpha, Beta, Bias float64
}

func (f LRN) Expand(in []value) value {
	x, c := in[0], wide(in[0])
	if err := checkFloats(x, 2, imageLayout); err != nil {
		return core.Fail(err)
	}
	if f.Size < 1 {
		return core.Failf(core.ErrArgument, "the number of channels in a neighbourhood is %d, and must be positive", f.Size)
	}
	if x.Len() == 0 {
		return core.Copy(x)
	}
	below, above := min((f.Size-1)/2, x.Size(1)), min(f.Size/2, x.Size(1))
	windows := []op.Window{
		{Size: below + 1 + above, Stride: 1, Dilation: 1, PadBefore: below, PadAfter: above},
		{Size: 1, Stride: 1, Dilation: 1},
	}
	squares := respan(c.Of(op.Square, x), 1, x.Rank(), 1, x.Size(1), product(x.Shape()[2:]...))
	sums := core.Reshape(core.Pool(op.PoolSum, squares, core.PoolParams{Windows: windows}), x.Shape())
	base := c.Add(c.Mul(sums, f.Alpha/float64(f.Size)), f.Bias)
	if f.Beta == 0.75 { // Nearly every model's, and two roots cost far less than a power.
		root := c.Of(op.Sqrt, base)
		return direct.As(c.Div(x, c.Mul(root, c.Of(op.Sqrt, root))), x.DType())
	}
	return direct.As(c.Mul(x, c.Of(op.Power, base, -f.Beta)), x.DType())
}
