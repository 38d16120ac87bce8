package spell

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/migrate/internal/code"
)

func heavy(name string, arguments ...any) expr { return call(name, arguments...).as(code.Heavy) }

func init() {
	plain[fn.ReLU]("nn.ReLU", code.Activation)
	plain[fn.SELU]("nn.SELU", code.Activation)
	plain[fn.GELU]("nn.GELU", code.Activation)
	plain[fn.SiLU]("nn.SiLU", code.Activation)
	plain[fn.Softsign]("nn.Softsign", code.Activation)
	on(func(s *step, f fn.LeakyReLU) expr { return activation("nn.LeakyReLU", s.x(0), float("slope", f.Slope)) })
	on(func(s *step, _ fn.PReLU) expr { return activation("nn.PReLU", s.x(0), s.x(1)) })
	on(func(s *step, f fn.ELU) expr { return activation("nn.ELU", s.x(0), float("alpha", f.Alpha)) })
	on(func(s *step, f fn.HardSigmoid) expr {
		return activation("nn.HardSigmoid", s.x(0), float("slope", f.Alpha), float("offset", f.Beta))
	})
	on(func(s *step, f fn.Softmax) expr {
		return call(choose(f.Log, "nn.LogSoftmax", "nn.Softmax"), s.x(0)).option(s.axis(f.Axis) != s.rank()-1, "np.Axis", f.Axis)
	})

	on(func(s *step, _ fn.Dense) expr { return s.linear("nn.Dense") })
	on(func(s *step, f fn.Conv) expr { return s.convolution("nn.Conv", f.ConvParams) })
	on(func(s *step, f fn.ConvTranspose) expr {
		return s.convolution("nn.ConvTranspose", f.ConvParams).
			option(slices.ContainsFunc(f.Extra, func(n int) bool { return n != 0 }), "nn.WithOutputPadding", short(f.Extra))
	})
	on(pool)
	on(func(s *step, f fn.GlobalPool) expr { return heavy("nn.Global"+s.pooling(f.Op), s.x(0)) })
	on(func(s *step, f layer.AdaptivePool) expr {
		if core.Shape(f.Size).Len() == 1 {
			return heavy(choose(f.Max, "nn.GlobalMaxPool", "nn.GlobalAvgPool"), s.x(0))
		}
		return heavy(choose(f.Max, "nn.AdaptiveMaxPool", "nn.AdaptiveAvgPool"), s.x(0), ints(f.Size))
	})

	on(func(s *step, f fn.BatchNorm) expr {
		s.note(s.input(1) == nil, noGamma)
		s.note(true, movingStats)
		e := s.norm("nn.BatchNorm", f.Eps, s.weight(3, "Mean"), s.weight(4, "Variance"))
		return e.option(s.axis(f.Axis) != 1, "np.Axis", f.Axis)
	})
	on(func(s *step, f layer.LayerNorm) expr { return s.lastAxisOr(s.norm("nn.LayerNorm", f.Eps), f.Axes) })
	on(func(s *step, f layer.InstanceNorm) expr { return s.norm("nn.InstanceNorm", f.Eps) })
	on(func(s *step, f layer.GroupNorm) expr {
		return s.norm("nn.GroupNorm", f.Eps, integer("groups", f.Groups))
	})
	on(func(s *step, f layer.LRN) expr {
		return heavy("nn.LRN", s.x(0), integer("size", f.Size), float("alpha", f.Alpha), float("beta", f.Beta), float("bias", f.Bias))
	})
	on(func(s *step, f fn.L2Normalize) expr {
		return s.lastAxisOr(heavy("nn.L2Normalize", s.x(0)), f.Axes).eps(f.Eps, 1e-12)
	})

	on(func(s *step, f layer.CrossEntropy) expr {
		return s.lastAxisOr(heavy("nn.CrossEntropy", s.x(0), s.x(1)), []int{f.Axis}).
			option(f.Smoothing != 0, "nn.WithLabelSmoothing", attribute(f.Smoothing)).terms()
	})
	on(func(s *step, f layer.Distance) expr {
		if f.Kind == layer.Huber {
			return heavy("nn.HuberLoss", s.x(0), s.x(1), float("delta", f.Delta)).terms()
		}
		names := map[layer.DistanceKind]string{layer.Squared: "nn.MSELoss", layer.Absolute: "nn.L1Loss", layer.Logistic: "nn.BinaryCrossEntropy"}
		return heavy(names[f.Kind], s.x(0), s.x(1)).terms()
	})
	on(func(s *step, f layer.CTC) expr {
		e := s.optional(s.optional(heavy("nn.CTCLoss", s.x(0), s.x(1)), "nn.WithLengths", 2), "nn.WithLabelLengths", 3)
		return e.option(f.Blank != 0, "nn.WithBlank", f.Blank).option(f.ZeroInfinity, "nn.WithZeroInfinity", true).terms()
	})
}

// terms makes a loss give its terms, and not their mean.
func (e expr) terms() expr { return e.option(true, "nn.WithReduction", `"none"`) }

// optional adds an input, if it is there, as an option.
func (s *step) optional(e expr, option string, i int) expr {
	if s.input(i) == nil {
		return e
	}
	return e.arg(call(option, s.x(i)))
}

func (s *step) lastAxisOr(e expr, axes []int) expr {
	return e.option(len(axes) != 1 || s.axis(axes[0]) != s.rank()-1, "np.Axis", list(axes))
}

// promoted returns the dtype in which nn brings the inputs together.
func (s *step) promoted() core.DType {
	dtype := s.Inputs[0].DType
	for _, v := range s.Inputs {
		if v != nil {
			dtype = promote.NumPy(dtype, v.DType)
		}
	}
	return dtype
}

func (s *step) linear(name string) expr {
	return heavy(name, s.x(0), s.weight(1, "Weight"), s.weight(2, "Bias"))
}

func (s *step) norm(name string, eps float64, more ...any) expr {
	arguments := append([]any{s.x(0), s.weight(1, "Scale"), s.weight(2, "Shift")}, more...)
	return heavy(name, arguments...).eps(eps, 1e-5).dtype(s.result().DType, s.promoted())
}

func (s *step) convolution(name string, p core.ConvParams) expr {
	return s.linear(name).windows(p.Windows, []int{1}).perAxis("Groups", []int{p.Groups}, []int{1})
}

func each(windows []op.Window, field func(op.Window) int) []int {
	values := make([]int, len(windows))
	for i, w := range windows {
		values[i] = field(w)
	}
	return values
}

func kernel(windows []op.Window) []int { return each(windows, func(w op.Window) int { return w.Size }) }

// windows adds the options that say how a kernel slides, given the default strides.
func (e expr) windows(windows []op.Window, strides []int) expr {
	before, after := each(windows, func(w op.Window) int { return w.PadBefore }), each(windows, func(w op.Window) int { return w.PadAfter })
	return e.perAxis("Stride", each(windows, func(w op.Window) int { return w.Stride }), strides).
		perAxis("Padding", before, []int{0}).
		option(!slices.Equal(before, after), "nn.WithEndPadding", short(after)).
		perAxis("Dilation", each(windows, func(w op.Window) int { return w.Dilation }), []int{1})
}

func (s *step) pooling(kind op.Pooling) string {
	name := map[op.Pooling]string{op.PoolMax: "MaxPool", op.PoolSum: "SumPool", op.PoolMean: "AvgPool", op.PoolMeanPadded: "AvgPool"}[kind]
	if name == "" {
		s.refuse("nn has no pool that gives positions")
	}
	return name
}

func pool(s *step, f fn.Pool) expr {
	s.note(f.Ceil, roundsUp)
	isPadded := slices.ContainsFunc(f.Windows, func(w op.Window) bool { return w.PadBefore+w.PadAfter > 0 })
	return heavy("nn."+s.pooling(f.Op), s.x(0), ints(kernel(f.Windows))).windows(f.Windows, kernel(f.Windows)).
		option(f.Ceil, "nn.WithCeilMode", true).option(f.Op == op.PoolMean && isPadded, "nn.WithCountPadding", false)
}
