package image

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// ImageRandomLightingAttrs is the keyword of image.random_lighting.
type ImageRandomLightingAttrs struct {
	AlphaStd *float64 `mx:"alpha_std" default:"0.05"`
}

type lighting struct {
	Alpha []float64 `mx:"alpha,required"`
}

type factors struct {
	Min float64 `mx:"min_factor,required"`
	Max float64 `mx:"max_factor,required"`
}

type jitter struct {
	Brightness float64 `mx:"brightness,required"`
	Contrast   float64 `mx:"contrast,required"`
	Saturation float64 `mx:"saturation,required"`
	Hue        float64 `mx:"hue,required"`
}

// An adjustment changes the colours of x by an amount.
type adjustment func(c *call, x, amount value) value

func init() {
	for name, adjust := range map[string]adjustment{"brightness": brighten, "contrast": contrast, "saturation": saturate, "hue": turnHue} {
		register("random_"+name, operator.Def[factors]{
			Check: func(a *factors) error {
				if !(a.Min >= 0 && a.Max >= 0) {
					return core.Errorf(core.ErrArgument, "min_factor %v and max_factor %v must not be negative", a.Min, a.Max)
				}
				return nil
			},
			Infer: inferOne[factors],
			Lower: func(c *call, a *factors) value { return stored(c, adjust(c, c.In[0], uniform(c, a.Min, a.Max))) },
		})
	}
	register("random_color_jitter", operator.Def[jitter]{Infer: inferOne[jitter], Lower: lowerJitter})
	register("adjust_lighting", operator.Def[lighting]{
		Check: func(a *lighting) error {
			if len(a.Alpha) != 3 {
				return core.Errorf(core.ErrArgument, "alpha %v must be 3 numbers", a.Alpha)
			}
			return nil
		},
		Infer: inferOne[lighting], Lower: func(c *call, a *lighting) value { return light(c, numbers(a.Alpha, 3)) },
	})
	register("random_lighting", operator.Def[ImageRandomLightingAttrs]{
		Infer: inferOne[ImageRandomLightingAttrs],
		Lower: func(c *call, a *ImageRandomLightingAttrs) value {
			calc := floats(c) // Box and Muller's normal numbers.
			radius := calc.Of(op.Sqrt, calc.Mul(calc.Of(op.Log, uniform(c, 1, 0, 3)), -2))
			return light(c, calc.Mul(calc.Mul(radius, calc.Of(op.Cos, uniform(c, 0, 2*math.Pi, 3))), *a.AlphaStd))
		},
	})
}

func brighten(c *call, x, factor value) value { return floats(c).Mul(x, factor) }

func contrast(c *call, x, factor value) value {
	return blend(c, x, c.Apply(fn.Mean{}, luma(c, x)), factor)
}

func saturate(c *call, x, factor value) value {
	if x.Size(2) == 1 {
		return x
	}
	return blend(c, x, luma(c, x), factor)
}

func blend(c *call, x, grey, factor value) value {
	calc := floats(c)
	return calc.Add(calc.Mul(x, factor), calc.Mul(grey, calc.Sub(1, factor)))
}

// luma returns the grey of ITU-R BT.601, as one channel.
func luma(c *call, x value) value {
	calc := floats(c)
	if x.Size(2) == 1 {
		return c.As(x, calc.DType)
	}
	return c.Sum(calc.Mul(x, numbers([]float64{0.299, 0.587, 0.114}, 3)), 2)
}

// turnHue moves colours by a share of the colour wheel, and keeps each pixel's largest and smallest channel.
func turnHue(c *call, x, turns value) value {
	if x.Size(2) != 3 {
		return x
	}
	calc := floats(c)
	channel := func(i int) value { return c.Cut(x, 2, fn.Literal(i), fn.Literal(i+1)) }
	r, g, b := channel(0), channel(1), channel(2)
	high := calc.Of(op.Maximum, calc.Of(op.Maximum, r, g), b)
	chroma := calc.Sub(high, calc.Of(op.Minimum, calc.Of(op.Minimum, r, g), b))
	divisor := calc.Where(calc.Equal(chroma, 0), 1, chroma)
	near := func(sixth int, next, previous value) value {
		return calc.Add(calc.Div(calc.Sub(next, previous), divisor), sixth)
	}
	sixths := calc.Where(calc.Equal(high, r), near(0, g, b), calc.Where(calc.Equal(high, g), near(2, b, r), near(4, r, g)))
	phase := calc.Of(op.Remainder, calc.Add(calc.Add(sixths, calc.Mul(turns, 6)), numbers([]float64{5, 3, 1}, 3)), 6)
	return calc.Sub(high, calc.Mul(chroma, clamp(calc, calc.Of(op.Minimum, phase, calc.Sub(4, phase)), 0, 1)))
}

// lowerJitter makes its adjustments in a random order. A program cannot branch, so each turn tries them all.
func lowerJitter(c *call, a *jitter) value {
	var steps []func(x value) value
	add := func(adjust adjustment, neutral, reach float64) {
		if reach > 0 {
			amount := uniform(c, neutral-reach, neutral+reach)
			steps = append(steps, func(x value) value { return stored(c, adjust(c, x, amount)) })
		}
	}
	add(brighten, 1, a.Brightness)
	add(contrast, 1, a.Contrast)
	add(saturate, 1, a.Saturation)
	add(turnHue, 0, a.Hue)
	x := c.In[0]
	if len(steps) == 0 {
		return x
	}
	for _, chosen := range c.Unstack(c.Apply(fn.Sort{Indices: true}, uniform(c, 0, 1, len(steps))), 0) {
		y := steps[0](x)
		for i := 1; i < len(steps); i++ {
			y = c.Calc().Where(c.Builder.In(core.Int64).Equal(chosen, i), steps[i](x), y)
		}
		x = y
	}
	return x
}

// The principal components of ImageNet's colours, one to a column, and their eigenvalues.
var (
	components  = []float64{-0.5675, 0.7192, 0.4009, -0.5808, -0.0045, -0.8140, -0.5836, -0.6948, 0.4203}
	eigenvalues = []float64{55.46, 4.794, 1.148}
)

// light adds alpha of each principal component to a colour image.
func light(c *call, alpha value) value {
	if c.In[0].Size(2) == 1 {
		return c.In[0]
	}
	calc := floats(c)
	shift := c.Sum(calc.Mul(calc.Mul(numbers(components, 3, 3), numbers(eigenvalues, 3)), alpha), 1)
	return stored(c, calc.Add(c.In[0], c.Ravel(shift)))
}
