// Package image defines the operators of mx.nd.image. An image is (height, width, channels), until
// to_tensor moves its channels first.
package image

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

type (
	value     = core.Value
	call      = operator.Call
	inference = operator.Inference
	none      = operator.None
)

const unknown = operator.Unknown

// ImageNormalizeAttrs is the keywords of image.normalize. Each holds one number, or one for each channel.
type ImageNormalizeAttrs struct {
	Mean []float64 `mx:"mean" default:"(0,)"`
	Std  []float64 `mx:"std" default:"(1,)"`
}

type crop struct {
	X      int `mx:"x,required" min:"0"`
	Y      int `mx:"y,required" min:"0"`
	Width  int `mx:"width,required" min:"1"`
	Height int `mx:"height,required" min:"1"`
}

func register[A any](name string, d operator.Def[A]) {
	d.Name, d.Aliases, d.Inputs = "_image_"+name, []string{"_npx__image_" + name}, operator.Unary
	operator.Register(d)
}

func init() {
	register("to_tensor", operator.Def[none]{
		MixedDTypes: true,
		Infer: func(s *inference, _ *none) {
			s.ExpectDType(s.Out[0], core.Float32)
			if sizes := oneOrBatch(s); sizes != nil {
				last := len(sizes) - 1
				s.Expect(s.Out[0], slices.Insert(sizes[:last], last-2, sizes[last])...)
			}
		},
		Lower: func(c *call, _ *none) value {
			last := c.In[0].Rank() - 1
			return c.Builder.In(core.Float32).Div(c.MoveAxis(c.In[0], last, last-2), 255)
		},
	})
	register("normalize", operator.Def[ImageNormalizeAttrs]{
		Infer: func(s *inference, a *ImageNormalizeAttrs) {
			oneOrBatch(s)
			channels := checkChannels(s, -3)
			for _, list := range [][]float64{a.Mean, a.Std} {
				if channels != unknown && len(list) != 1 && len(list) != channels {
					s.Fail(core.ErrShape, "%v takes a mean and std of one number, or one for each channel, not %v", s.In[0], list)
				}
			}
			s.SameShape(s.In[0], s.Out[0])
		},
		Lower: func(c *call, a *ImageNormalizeAttrs) value {
			calc := floats(c)
			return c.As(calc.Div(calc.Sub(c.In[0], numbers(a.Mean, len(a.Mean), 1, 1)), numbers(a.Std, len(a.Std), 1, 1)), c.In[0].DType())
		},
	})
	register("crop", operator.Def[crop]{
		Infer: func(s *inference, a *crop) {
			checkChannels(s, -1)
			height, width := s.In[0].Size(-3), s.In[0].Size(-2)
			if height != unknown && a.Height > height-a.Y || width != unknown && a.Width > width-a.X {
				s.Fail(core.ErrShape, "%v has no part of width %d and height %d at x %d and y %d", s.In[0], a.Width, a.Height, a.X, a.Y)
			}
			inferNewSize(s, a.Height, a.Width)
		},
		Lower: func(c *call, a *crop) value {
			rows := c.Cut(c.In[0], -3, fn.Literal(a.Y), fn.Literal(a.Y+a.Height))
			return c.Cut(rows, -2, fn.Literal(a.X), fn.Literal(a.X+a.Width))
		},
	})
	for axis, name := range []string{"flip_top_bottom", "flip_left_right"} {
		register(name, operator.Def[none]{Infer: inferOne[none], Lower: func(c *call, _ *none) value { return c.Flip(c.In[0], []int{axis}) }})
		register("random_"+name, operator.Def[none]{Infer: inferOne[none], Lower: func(c *call, _ *none) value {
			return c.Calc().Where(floats(c).Less(uniform(c, 0, 1), 0.5), c.Flip(c.In[0], []int{axis}), c.In[0])
		}})
	}
}

// oneOrBatch returns the sizes of an input that must be an image or a batch of them, or nil.
func oneOrBatch(s *inference) []int {
	sizes, ranked := s.In[0].Shape.Sizes()
	if ranked && len(sizes) != 3 && len(sizes) != 4 {
		s.Fail(core.ErrShape, "%v must be an image of 3 axes, or a batch of them", s.In[0])
		return nil
	}
	return sizes
}

func checkChannels(s *inference, axis int) int {
	channels := s.In[0].Size(axis)
	if channels != unknown && channels != 1 && channels != 3 {
		s.Fail(core.ErrShape, "%v must have 1 or 3 channels, on axis %d", s.In[0], axis)
	}
	return channels
}

// inferOne is the rule of an operator that takes one image and keeps its shape.
func inferOne[A any](s *inference, _ *A) {
	s.Expect(s.In[0], unknown, unknown, unknown)
	checkChannels(s, -1)
	s.SameShape(s.In[0], s.Out[0])
}

func inferNewSize(s *inference, height, width int) {
	if sizes := oneOrBatch(s); sizes != nil {
		sizes[len(sizes)-3], sizes[len(sizes)-2] = height, width
		s.Expect(s.Out[0], sizes...)
	}
}

// floats returns the formula writer for the input's pixels.
func floats(c *call) fn.Calc {
	if c.In[0].DType() == core.Float64 {
		return c.Calc()
	}
	return c.Builder.In(core.Float32)
}

// numbers returns attributes as the float32s that MXNet holds them in.
func numbers(list []float64, shape ...int) value {
	return core.Cast(core.Constant(core.FromSlice(list, shape)), core.Float32)
}

// stored returns y in the input's dtype. Bytes saturate.
func stored(c *call, y value) value {
	if c.In[0].DType() == core.Uint8 {
		y = clamp(floats(c), y, 0, 255)
	}
	return c.As(y, c.In[0].DType())
}

func clamp(calc fn.Calc, x value, low, high float64) value {
	return calc.Builder.Apply(fn.Clamp{DType: calc.DType}, x, operator.Number(low, calc.DType), operator.Number(high, calc.DType))
}

func uniform(c *call, low, high float64, shape ...int) value {
	calc := floats(c)
	return calc.Add(calc.Mul(c.Apply(fn.Uniform{Shape: fn.Literals(shape...), DType: calc.DType}, c.Key()), high-low), low)
}
