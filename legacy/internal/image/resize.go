package image

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// ImageResizeAttrs is the keywords of image.resize.
type ImageResizeAttrs struct {
	KeepRatio bool `mx:"keep_ratio"`                         // one size is that of the shorter side
	Interp    *int `mx:"interp" default:"1" min:"0" max:"4"` // OpenCV's: 0 nearest, 1 linear, 2 cubic, 3 area, 4 Lanczos
}

const (
	nearest = iota
	linear
	cubic
	area
	lanczos
)

type resize struct {
	Size []int `mx:"size,required" min:"1" max:"1048576"`
	ImageResizeAttrs
}

// longestSide bounds the tables of taps.
const longestSide = 1 << 20

func init() {
	register("resize", operator.Def[resize]{
		Check: func(a *resize) error {
			if len(a.Size) != 1 && len(a.Size) != 2 {
				return core.Errorf(core.ErrArgument, "size %v must be one number, or a width and a height", core.Shape(a.Size))
			}
			return nil
		},
		Infer: func(s *inference, a *resize) {
			height, width := s.In[0].Size(-3), s.In[0].Size(-2)
			if height == 0 || width == 0 || max(height, width) > longestSide {
				s.Fail(core.ErrShape, "the height and width of %v must be from 1 to %d", s.In[0], longestSide)
				return
			}
			if height, width = a.newSize(height, width); max(height, width) > longestSide {
				s.Fail(core.ErrShape, "%v would have a side longer than %d", s.In[0], longestSide)
			}
			inferNewSize(s, height, width)
		},
		Lower: lowerResize,
	})
}

func (a *resize) newSize(height, width int) (newHeight, newWidth int) {
	switch size := a.Size[0]; {
	case len(a.Size) == 2:
		return a.Size[1], size
	case !a.KeepRatio:
		return size, size
	case height == unknown || width == unknown:
		return unknown, unknown
	default:
		return height * size / min(height, width), width * size / min(height, width)
	}
}

func lowerResize(c *call, a *resize) value {
	x, calc := c.In[0], floats(c)
	height, width := a.newSize(x.Size(-3), x.Size(-2))
	shrinks := height <= x.Size(-3) && width <= x.Size(-2)
	for i, size := range []int{height, width} {
		axis := c.In[0].Rank() - 3 + i
		own := c.In[0].Size(axis)
		if size == own {
			continue
		}
		count, at, weights := newFilter(*a.Interp, own, size, shrinks).tabulate(own, size)
		if *a.Interp == nearest {
			x = c.Apply(fn.Take{Axis: axis}, x, core.Constant(core.FromSlice(at, []int{size})))
			continue
		}
		// The axis leads while it is resized, so that a tap is a long run. For the width that takes a copy.
		if x = c.MoveAxis(x, axis, 0); i == 1 {
			x = c.Cast(x, calc.DType)
		}
		taps := c.Apply(fn.Take{}, x, core.Constant(core.FromSlice(at, []int{count, size})))
		weighed := calc.Mul(taps, numbers(weights, []int{count, size, 1, 1, 1}[:c.In[0].Rank()+1]...))
		x = c.MoveAxis(c.Squeeze(c.Sum(weighed, 0), []int{0}), 0, axis)
	}
	if x.DType() == c.In[0].DType() {
		return x
	}
	if !c.In[0].DType().IsFloat() {
		x = calc.Of(op.Floor, calc.Add(x, 0.5))
	}
	return stored(c, x)
}

// A filter says how an output pixel weighs count adjacent input pixels.
type filter struct {
	count  int
	first  func(output float64) int
	weight func(output, input float64) float64 // before the weights are scaled to sum to 1
}

// newFilter follows OpenCV, which averages areas only if neither axis grows.
func newFilter(interp, own, size int, shrinks bool) filter {
	step := 1 / (float64(size) / float64(own))
	start := func(output float64) int { return int(output * step) }
	centred := func(reach int, kernel func(distance float64) float64) filter {
		centre := func(output float64) float64 { return float64(float32((output+0.5)*step - 0.5)) }
		return filter{
			2 * reach,
			func(output float64) int { return int(math.Floor(centre(output))) - reach + 1 },
			func(output, input float64) float64 { return kernel(math.Abs(input - centre(output))) },
		}
	}
	switch {
	case interp == nearest:
		return filter{1, start, func(_, _ float64) float64 { return 1 }}
	case interp == linear:
		return centred(1, func(d float64) float64 { return 1 - d })
	case interp == cubic:
		return centred(2, keys)
	case interp == lanczos:
		return centred(4, func(d float64) float64 { return sinc(d) * sinc(d/4) })
	case shrinks:
		return filter{int(math.Ceil(step)) + 1, start, func(output, input float64) float64 {
			return max(min(input+1, (output+1)*step)-max(input, output*step), 0)
		}}
	}
	return filter{2, start, func(output, input float64) float64 {
		before := float64(start(output))
		_, share := math.Modf(max(output+1-(before+1)*(float64(size)/float64(own)), 0))
		if input == before {
			return 1 - share
		}
		return share
	}}
}

// keys is Keys's cubic convolution kernel, with OpenCV's slope.
func keys(d float64) float64 {
	const slope = -0.75
	if d < 1 {
		return ((slope+2)*d-slope-3)*d*d + 1
	}
	return slope * (d - 1) * (d - 2) * (d - 2)
}

func sinc(d float64) float64 {
	if d == 0 {
		return 1
	}
	return math.Sin(math.Pi*d) / (math.Pi * d)
}

// tabulate returns positions and weights (count, size). The outer pixels extend outwards.
func (f filter) tabulate(own, size int) (count int, at []int, weights []float64) {
	at, weights = make([]int, f.count*size), make([]float64, f.count*size)
	for output := range size {
		first, sum := f.first(float64(output)), 0.0
		for i := range f.count {
			at[i*size+output], weights[i*size+output] = min(max(first+i, 0), own-1), f.weight(float64(output), float64(first+i))
			sum += weights[i*size+output]
		}
		for i := range f.count {
			weights[i*size+output] /= sum
		}
	}
	return f.count, at, weights
}
