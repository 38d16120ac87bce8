package nn

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/np"
)

// WithReduction says what a loss returns: the "mean" of its terms, which is the default, their "sum",
// or with "none" the terms themselves. Every loss takes it.
func WithReduction(how string) np.Option { return keyword.Value("reduction", how) }

// WithLabelSmoothing is the share of each target of [CrossEntropy] that is spread evenly over all classes.
func WithLabelSmoothing(share float64) np.Option { return keyword.Value("label_smoothing", share) }

// WithIgnoreLabel is a label whose samples [CrossEntropy] leaves out: they have no loss, and do not
// count towards the mean, which is 0 if no sample does.
func WithIgnoreLabel(label int) np.Option { return keyword.Value("ignore_label", label) }

// CrossEntropy compares logits, whose classes run along [np.Axis], the last by default, with targets:
// integer labels in the logits' shape without that axis, or float probabilities in the logits' shape.
// A label is an index, so a negative one counts from the end. It has a term for each sample, and takes
// [WithLabelSmoothing] and [WithIgnoreLabel].
func CrossEntropy(logits, targets np.Array, options ...np.Option) np.Array {
	axis, err := keyword.GetInt(options, "axis", -1)
	err = cmp.Or(targets.Err(), keyword.Check(options, "reduction", "axis", "label_smoothing", "ignore_label"), err)
	x, target := asFloats(logits, err), face.Value(targets)
	dtype, c := x.DType(), fn.Direct.In(fn.Wide(x.DType()))
	if x.Err() == nil && target.DType().IsFloat() {
		dtype = promote.NumPy(dtype, target.DType())
		c.DType = fn.Wide(dtype)
	}
	f := layer.CrossEntropy{Axis: axis, Smoothing: keyword.Get(options, "label_smoothing", 0.0)}
	if x.Err() != nil || !keyword.Has(options, "ignore_label") {
		return reduce(fn.Apply(f, fn.Direct.As(x, c.DType), target), core.Value{}, dtype, options)
	}
	if !target.DType().IsInteger() {
		return fail(core.Errorf(core.ErrDType, "only integer labels can be ignored, not %v", target))
	}
	ints := fn.Direct.In(core.Int64)
	counts := ints.Of(op.NotEqual, target, keyword.Get(options, "ignore_label", 0))
	terms := c.Where(counts, fn.Apply(f, fn.Direct.As(x, c.DType), ints.Where(counts, target, 0)), 0)
	return reduce(terms, ints.Of(op.Maximum, fn.Direct.NumPyReduce(op.Sum, counts, fn.Over{}), 1), dtype, options)
}

// BinaryCrossEntropy compares logits, not probabilities, with targets between 0 and 1 of the same shape.
// It is exact however confident the logits are. Like [MSELoss], it has a term for each element.
func BinaryCrossEntropy(logits, targets np.Array, options ...np.Option) np.Array {
	return distance(layer.Distance{Kind: layer.Logistic}, logits, targets, options)
}

// MSELoss is the squared difference of each element of x from that of targets. They have one shape,
// since broadcasting (n, 1) against (n) is nearly always a mistake.
func MSELoss(x, targets np.Array, options ...np.Option) np.Array {
	return distance(layer.Distance{Kind: layer.Squared}, x, targets, options)
}

// L1Loss is [MSELoss] for the absolute difference.
func L1Loss(x, targets np.Array, options ...np.Option) np.Array {
	return distance(layer.Distance{Kind: layer.Absolute}, x, targets, options)
}

// HuberLoss is half of [MSELoss] for differences up to delta, and grows with slope delta beyond.
func HuberLoss(x, targets np.Array, delta float64, options ...np.Option) np.Array {
	return distance(layer.Distance{Kind: layer.Huber, Delta: delta}, x, targets, options)
}

func distance(f layer.Distance, x, targets np.Array, options []np.Option) np.Array {
	dtype, err := floatType(x, targets)
	if err = cmp.Or(err, keyword.Check(options, "reduction")); err != nil {
		return fail(err)
	}
	return reduce(fn.Apply(f, converted(fn.Wide(dtype), x, targets)...), core.Value{}, dtype, options)
}

// WithLabelLengths is how many labels each sample of [CTCLoss] has, (batch).
func WithLabelLengths(lengths np.Array) np.Option { return keyword.Value("label_lengths", lengths) }

// WithBlank is the class that [CTCLoss] takes as the blank, counted from the end if negative. The default is 0.
func WithBlank(class int) np.Option { return keyword.Value("blank", class) }

// WithZeroInfinity makes [CTCLoss] give 0 for labels that cannot fit in their steps.
func WithZeroInfinity(zero bool) np.Option { return keyword.Value("zero_infinity", zero) }

// CTCLoss is the loss of connectionist temporal classification, for logits (steps, batch, classes) and
// labels (batch, longest), with a term for each sample. It takes [WithLengths], [WithBlank],
// [WithZeroInfinity] and [WithLabelLengths], without which a sample's labels end at the first that is
// negative, or 0 if that is the blank. Labels that cannot fit in their steps have an infinite loss and
// no gradient. There is no second derivative.
func CTCLoss(logits, labels np.Array, options ...np.Option) np.Array {
	x := asFloats(logits, keyword.Check(options, "reduction", "lengths", "label_lengths", "blank", "zero_infinity"))
	f := layer.CTC{Blank: keyword.Get(options, "blank", 0), ZeroInfinity: keyword.Get(options, "zero_infinity", false)}
	terms := fn.Apply(f, fn.Direct.As(x, fn.Wide(x.DType())), face.Value(labels),
		face.Value(arrayOption(options, "lengths")), face.Value(arrayOption(options, "label_lengths")))
	return reduce(terms, core.Value{}, x.DType(), options)
}

// reduce folds a loss's terms as [WithReduction] says. Count is the mean's divisor, if not their number.
func reduce(terms, count core.Value, dtype core.DType, options []np.Option) np.Array {
	const mean, sum = 0, 1
	how, err := keyword.GetChoice(options, "reduction", "mean", "sum", "none")
	if err = cmp.Or(terms.Err(), err); err != nil {
		return fail(err)
	}
	count = cmp.Or(count, core.Scalar(terms.Len()))
	if how == mean || how == sum {
		terms = fn.Apply(fn.Reduce{Op: op.Sum}, terms)
	}
	if how == mean {
		terms = fn.Direct.In(terms.DType()).Div(terms, count)
	}
	return wrap(fn.Direct.As(terms, dtype))
}
