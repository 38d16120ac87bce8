package nn

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// BatchNormAttrs is the keywords of BatchNorm.
type BatchNormAttrs struct {
	Eps            *float64 `mx:"eps" default:"0.001"`
	Momentum       *float64 `mx:"momentum" default:"0.9"`   // the old statistics' share in the new
	FixGamma       *bool    `mx:"fix_gamma" default:"true"` // take gamma as 1
	UseGlobalStats bool     `mx:"use_global_stats"`         // use the moving statistics in training too
	Axis           *int     `mx:"axis" default:"1"`         // of the channels
}

type batchNorm struct {
	BatchNormAttrs
	moments
}

// batchNormKind is how the generations of BatchNorm differ.
type batchNormKind struct {
	showsVariance bool // as its third output, and not the inverse deviation
	relu          bool
	ignored       []string
}

// LRNAttrs is the keywords of LRN.
type LRNAttrs struct {
	Alpha *float64 `mx:"alpha" default:"0.0001"`
	Beta  *float64 `mx:"beta" default:"0.75"`
	KNorm *float64 `mx:"knorm" default:"2"`
}

type lrn struct {
	NSize int `mx:"nsize,required" min:"1"`
	LRNAttrs
}

// L2NormalizationAttrs is the keywords of L2Normalization.
type L2NormalizationAttrs struct {
	Eps *float64 `mx:"eps" default:"1e-10"`
	// Mode says what has length 1: each instance, each position's channels, or each spatial map.
	Mode string `mx:"mode" default:"instance" of:"instance channel spatial"`
}

const movingMean, movingVar = 3, 4

func init() {
	tuning := []string{"cudnn_off", "min_calib_range", "max_calib_range"}
	devices := []string{"ndev", "key"} // Here one device has the whole batch.
	batchNormKind{ignored: tuning}.register("BatchNorm", "_npx_batch_norm")
	batchNormKind{showsVariance: true}.register("BatchNorm_v1")
	batchNormKind{showsVariance: true, ignored: devices}.register("_contrib_SyncBatchNorm")
	batchNormKind{relu: true, ignored: tuning}.register("_contrib_BatchNormWithReLU")
	operator.Register(operator.Def[lrn]{
		Name: "LRN", Inputs: operator.Unary, Infer: operator.KeepsShape[lrn],
		Check: func(a *lrn) error {
			if a.NSize%2 == 0 {
				return core.Errorf(core.ErrArgument, "nsize is %d, and must be odd", a.NSize)
			}
			return nil
		},
		Lower: func(c *call, a *lrn) value {
			return c.Apply(layer.LRN{Size: a.NSize, Alpha: *a.Alpha, Beta: *a.Beta, Bias: *a.KNorm}, c.In[0])
		},
	})
	operator.Register(operator.Def[L2NormalizationAttrs]{
		Name: "L2Normalization", Inputs: operator.Unary,
		Infer: operator.KeepsShape[L2NormalizationAttrs], Lower: lowerL2Normalization,
	})
}

func (k batchNormKind) register(name string, aliases ...string) {
	operator.Register(operator.Def[batchNorm]{
		Name: name, Aliases: aliases, MixedDTypes: true, Ignored: k.ignored,
		Inputs:  append(slices.Clone(affine), operator.State.Named("moving_mean"), operator.State.Named("moving_var")),
		Outputs: func(a *batchNorm) []string { return a.outputs("var") },
		Infer:   inferBatchNorm, Lower: k.lower,
	})
}

func inferBatchNorm(s *inference, a *batchNorm) {
	x := s.In[0]
	s.SameDType(x, s.Out[0])
	s.SameShape(x, s.Out[0])
	for _, vector := range slices.Concat(s.In[1:], s.Out[1:]) {
		s.ExpectDType(vector, fn.Wide(x.DType))
		s.Expect(vector, x.Size(*a.Axis))
	}
}

func (k batchNormKind) lower(c *call, a *batchNorm) value {
	x, gamma, beta, mean, variance := c.In[0], c.In[1], c.In[2], c.In[movingMean], c.In[movingVar]
	axis, err := fn.Axis(x, *a.Axis)
	if err != nil {
		return core.Fail(err)
	}
	if *a.FixGamma {
		gamma = value{}
	}
	calc := c.Builder.In(mean.DType())
	ownStatistics := c.Training && !a.UseGlobalStats
	if ownStatistics {
		mean, variance = c.BatchMoments(x, axis, calc.DType)
		moveAverage(c, movingMean, mean, *a.Momentum)
		moveAverage(c, movingVar, variance, *a.Momentum)
	}
	if a.OutputMeanVar {
		spread := variance
		if !k.showsVariance {
			spread = calc.Of(op.Reciprocal, calc.Of(op.Sqrt, calc.Add(variance, *a.Eps)))
		}
		c.Out[1], c.Out[2] = c.NoGradient(mean), c.NoGradient(spread)
	}
	norm := fn.BatchNorm{Axis: axis, Eps: *a.Eps}
	y := c.Apply(norm, x, gamma, beta, mean, variance)
	if ownStatistics {
		y = c.WithGradient(y, func(g value) []value { return norm.BatchGradient(g, x, gamma, mean, variance) }, c.In[:3]...)
	}
	if k.relu {
		return c.Apply(fn.ReLU{}, y)
	}
	return y
}

// moveAverage mixes a batch's statistic into a state input, with the backward pass, and returns the mixture.
func moveAverage(c *call, input int, batch value, momentum float64) value {
	calc := c.Builder.In(c.In[input].DType())
	moved := calc.Add(calc.Mul(c.In[input], momentum), calc.Mul(batch, 1-momentum))
	c.Updates = append(c.Updates, operator.Update{Input: input, Value: moved, WithBackward: true})
	return moved
}

func lowerL2Normalization(c *call, a *L2NormalizationAttrs) value {
	x := c.In[0]
	axes := fn.Span(1, x.Rank())
	switch {
	case a.Mode == "channel":
		axes = []int{1}
	case a.Mode == "spatial" && x.Rank() < 3:
		return operator.Fail(core.ErrShape, "data %v has no spatial axes", x)
	case a.Mode == "spatial":
		axes = axes[1:]
	}
	return c.Apply(fn.L2Normalize{Axes: axes, Eps: *a.Eps}, x)
}
