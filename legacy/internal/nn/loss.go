package nn

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// A loss head gives a prediction, and as its gradient that of a loss against the label.
var labelled = []operator.Input{data, operator.Label.Named("label")}

// RegressionOutputAttrs is the keywords of the regression outputs.
type RegressionOutputAttrs struct {
	GradScale *float64 `mx:"grad_scale" default:"1"`
}

// SoftmaxOutputAttrs is the keywords of SoftmaxOutput. By default all axes after the first are
// normalised together.
type SoftmaxOutputAttrs struct {
	MultiOutput   bool `mx:"multi_output"`   // normalise axis 1
	PreserveShape bool `mx:"preserve_shape"` // normalise the last axis

	GradScale   *float64 `mx:"grad_scale" default:"1"`
	UseIgnore   bool     `mx:"use_ignore"` // IgnoreLabel has no gradient
	IgnoreLabel *float64 `mx:"ignore_label" default:"-1"`
	// Normalization divides the gradient by 1, by the batch size, or by the number of labels not ignored.
	Normalization string  `mx:"normalization" default:"null" of:"null batch valid"`
	OutGrad       bool    `mx:"out_grad"`     // multiply by the incoming gradient
	SmoothAlpha   float64 `mx:"smooth_alpha"` // the share of each label that is spread over the other classes
}

func init() {
	identity := func(c *call) value { return c.In[0] }
	regression("LinearRegressionOutput", identity, op.Copy)
	regression("MAERegressionOutput", identity, op.Sign)
	regression("LogisticRegressionOutput", func(c *call) value { return c.FloatFunction(op.Sigmoid) }, op.Copy)
	operator.Register(operator.Def[SoftmaxOutputAttrs]{
		Name: "SoftmaxOutput", Aliases: []string{"Softmax"}, Inputs: labelled,
		Infer: inferSoftmaxOutput, Lower: lowerSoftmaxOutput,
	})
}

// regression adds a head whose gradient is slope of the prediction's error.
func regression(name string, predict func(*call) value, slope op.Code) {
	operator.Register(operator.Def[RegressionOutputAttrs]{
		Name: name, Aliases: []string{"_sparse_" + name}, Inputs: labelled,
		Infer: func(s *inference, _ *RegressionOutputAttrs) {
			s.SameShape(s.In[0], s.Out[0])
			x, label := s.In[0].Sizes(), s.In[1].Sizes()
			if s.In[0].Known() && (s.In[1].Size(0) != s.In[0].Size(0) || operator.Product(label...) != operator.Product(x...)) {
				s.Expect(s.In[1], x...)
			}
		},
		Lower: func(c *call, a *RegressionOutputAttrs) value {
			y := predict(c)
			return c.WithGradient(y, func(value) []value {
				calc, perSample := fn.Direct.In(y.DType()), float64(y.Len()/max(y.Size(0), 1))
				return []value{calc.Mul(calc.Of(slope, calc.Sub(y, core.Reshape(c.In[1], y.Shape()))), *a.GradScale/perSample)}
			}, c.In[0])
		},
	})
}

// classes returns the shape (samples, classes, positions) in which the softmax runs along axis 1.
func (a *SoftmaxOutputAttrs) classes(x core.Shape) []int {
	switch last := len(x) - 1; {
	case a.MultiOutput:
		return []int{x[0], x[1], x[2:].Len()}
	case a.PreserveShape:
		return []int{x[:last].Len(), x[last], 1}
	}
	return []int{x[0], x[1:].Len(), 1}
}

func inferSoftmaxOutput(s *inference, a *SoftmaxOutputAttrs) {
	s.SameShape(s.In[0], s.Out[0])
	x, known := s.In[0].Shape.Concrete()
	if !known {
		return
	}
	if len(x) == 0 || len(x) == 1 && a.MultiOutput {
		s.Fail(core.ErrShape, "data %v has no axis of classes", s.In[0])
		return
	}
	grouped, label := a.classes(x), s.In[1].Sizes()
	if slices.Equal(label, x) || label != nil && operator.Product(label...) == grouped[0]*grouped[2] {
		return // Probabilities, or one class for each softmax.
	}
	if a.MultiOutput {
		s.Expect(s.In[1], slices.Delete(x, 1, 2)...)
	} else {
		s.Expect(s.In[1], x[:len(x)-1]...)
	}
}

func lowerSoftmaxOutput(c *call, a *SoftmaxOutputAttrs) value {
	x := c.In[0]
	var y value
	switch {
	case a.MultiOutput || x.Rank() == 2:
		y = c.Apply(fn.Softmax{Axis: 1}, x)
	case a.PreserveShape:
		y = c.Apply(fn.Softmax{Axis: -1}, x)
	default:
		y = c.Reshape(c.Apply(fn.Softmax{Axis: 1}, c.Flatten(x)), c.Shape(x)...)
	}
	return c.WithGradient(y, func(g value) []value {
		calc := fn.Direct.In(fn.Wide(y.DType()))
		grad := a.crossEntropyGradient(calc, y, c.In[1])
		if a.OutGrad {
			grad = calc.Mul(grad, g)
		}
		return []value{grad}
	}, x)
}

func (a *SoftmaxOutputAttrs) crossEntropyGradient(c fn.Calc, p, label value) value {
	if slices.Equal(label.Shape(), p.Shape()) || label.Err() != nil {
		return c.Mul(c.Sub(p, label), *a.GradScale)
	}
	grouped, ints := a.classes(p.Shape()), fn.Direct.In(core.Int64)
	samples, classes, spatial := grouped[0], grouped[1], grouped[2]
	all := core.Reshape(core.Cast(label, core.Int64), []int{label.Len()})
	label = core.Reshape(core.Slice(all, []core.Range{{Step: 1, Count: samples * spatial}}), []int{samples, 1, spatial})

	on, off := 1.0, 0.0
	if !a.MultiOutput && classes > 1 {
		on, off = 1-a.SmoothAlpha, a.SmoothAlpha/float64(classes-1)
	}
	narrow := core.Int64
	if classes < 1<<24 {
		narrow = core.Float32 // which holds them exactly, and compares fastest
	}
	chosen := fn.Direct.In(narrow).Equal(core.Cast(fn.Along(core.Iota(classes), 1, 3), narrow), core.Cast(label, narrow))
	grad := c.Sub(core.Reshape(p, grouped), c.Where(chosen, on, off))
	if a.UseIgnore {
		grad = c.Where(ints.Equal(label, *a.IgnoreLabel), 0, grad)
	}
	var divisor any = spatial
	switch a.Normalization {
	case "valid":
		valid := core.Reduce(op.Sum, ints.Of(op.NotEqual, all, *a.IgnoreLabel), core.ReduceParams{Axes: []int{0}, DType: core.Int64})
		divisor = ints.Of(op.Maximum, valid, 1)
	case "batch":
		divisor = all.Len()
	}
	return core.Reshape(c.Mul(grad, c.Div(*a.GradScale, divisor)), p.Shape())
}
