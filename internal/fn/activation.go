package fn

import (
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// ReLU is max(x, 0), with a gradient of 0 at 0.
type ReLU struct{}

func (ReLU) Expand(in []Value) Value {
	c := Direct.In(in[0].DType())
	y := c.Of(op.Maximum, in[0], 0)
	return Direct.WithGradient(y, func(g Value) []Value { return []Value{c.Where(c.Less(0, y), g, 0)} }, in[0])
}

// LeakyReLU is x where x is positive, and Slope * x elsewhere.
type LeakyReLU struct{ Slope float64 }

func (f LeakyReLU) Expand(in []Value) Value {
	return Direct.In(in[0].DType()).Of(op.PReLU, in[0], f.Slope)
}

// PReLU is [LeakyReLU] with slopes as its second input. A vector of them runs along axis 1, if the data
// has one, and any other array broadcasts to the data.
type PReLU struct{}

func (PReLU) Expand(in []Value) Value {
	x, slopes := in[0], in[1]
	if slopes.Rank() == 1 && x.Rank() > 2 {
		slopes = Along(slopes, 1, x.Rank())
	}
	if y := core.Map(op.PReLU, x.DType(), x, slopes); y.Err() != nil || slices.Equal(y.Shape(), x.Shape()) {
		return y
	}
	return core.Failf(core.ErrShape, "the slopes %v do not broadcast to the data %v", in[1], x)
}

// SiLU is x times its sigmoid.
type SiLU struct{}

func (SiLU) Expand(in []Value) Value {
	x, c := in[0], Direct.In(Wide(in[0].DType()))
	return Direct.As(c.Mul(x, c.Of(op.Sigmoid, x)), x.DType())
}

// HardSigmoid is Alpha * x + Beta, clipped to [0, 1]. Unlike [Clamp] it has no gradient on a bound.
type HardSigmoid struct{ Alpha, Beta float64 }

func (f HardSigmoid) Expand(in []Value) Value {
	x, c := in[0], Direct.In(Wide(in[0].DType()))
	line := c.Add(c.Mul(x, f.Alpha), f.Beta)
	y := Direct.WithGradient(c.Of(op.Minimum, c.Of(op.Maximum, line, 0), 1), func(g Value) []Value {
		return []Value{c.Where(c.Less(0, line), c.Where(c.Less(line, 1), g, 0), 0)}
	}, line)
	return Direct.As(y, x.DType())
}

// ELU is x where x is positive, and Alpha * (exp(x) - 1) elsewhere.
type ELU struct{ Alpha float64 }

func (f ELU) Expand(in []Value) Value {
	x, c := in[0], Direct.In(Wide(in[0].DType()))
	positive := c.Less(0, x)
	// Masking first keeps a large x from overflowing, and its gradient from becoming NaN.
	curve := c.Mul(f.Alpha, c.Of(op.Expm1, c.Where(positive, 0, x)))
	return Direct.As(c.Where(positive, x, curve), x.DType())
}

// SELU is the self-normalising [ELU].
type SELU struct{}

func (SELU) Expand(in []Value) Value {
	const alpha, scale = 1.6732632423543772848, 1.0507009873554804934
	x, wide := in[0], Wide(in[0].DType())
	return Direct.As(Direct.In(wide).Mul(scale, Apply(ELU{alpha}, Direct.As(x, wide))), x.DType())
}

// GELU is x times the normal distribution's value at x, by erf.
type GELU struct{}

func (GELU) Expand(in []Value) Value {
	x, c := in[0], Direct.In(Wide(in[0].DType()))
	return Direct.As(c.Mul(c.Mul(x, 0.5), c.Add(c.Of(op.Erf, c.Mul(x, 1/math.Sqrt2)), 1)), x.DType())
}

// Softsign is x / (1 + |x|).
type Softsign struct{}

func (Softsign) Expand(in []Value) Value {
	x, c := in[0], Direct.In(Wide(in[0].DType()))
	return Direct.As(c.Div(x, c.Add(c.Of(op.Abs, x), 1)), x.DType())
}

// Softmax is the softmax along an axis, or its logarithm.
type Softmax struct {
	Axis int
	Log  bool
}

func (f Softmax) Expand(in []Value) Value {
	axis, err := Axis(in[0], f.Axis)
	switch {
	case err != nil:
		return core.Fail(err)
	case f.Log:
		return core.LogSoftmax(in[0], axis)
	}
	return core.Softmax(in[0], axis)
}

// Uniform draws from [0, 1). Its input is the key, one uint64.
type Uniform struct {
	Shape []Size
	DType core.DType
}

func (f Uniform) Expand(in []Value) Value { return core.Uniform(in[0], f.DType, Ints(f.Shape)) }
