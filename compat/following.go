package compat

import (
	"context"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/mx"
	"github.com/mxnp/mxnp/internal/numpy/index"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/shapeflags"
)

type formula func(b *fn.Builder, x core.Value) core.Value

// follow computes whichever meaning the switch selects.
func follow[A Array](ctx context.Context, name string, x A, off, on formula) A {
	f, other := off, on
	if shapeflags.From(ctx) == shapeflags.NumPy {
		f, other = on, off
	}
	audit := face.AuditOf(ctx, x)
	if x = face.Audited(audit, x); audit != nil && face.SymbolOf(x) == nil && face.Value(x).Err() == nil {
		v := face.Value(x)
		if now, then := face.OutcomeOf(f(fn.Direct, v), v), face.OutcomeOf(other(fn.Direct, v), v); now != then {
			face.Report(audit, shapeflags.Finding{Topic: "the meaning that the switch selects", BySwitch: true, Now: now, Then: then,
				Rewrite: "accept the new result, or call the function of package legacy or np that has today's meaning"})
		}
	}
	return face.Compute[A](name, func(b *fn.Builder, in []core.Value) core.Value { return f(b, in[0]) }, face.Handle(x))
}

// BroadcastTo stretches x to shape. With np_shape off the ranks are equal, 0 keeps x's size, and the
// result is a copy. With it on 0 is a size, -1 keeps x's, and the result is a read-only view.
func BroadcastTo[A Array](ctx context.Context, x A, shape []int) A {
	shape = slices.Clone(shape)
	return follow(ctx, "broadcast_to", x,
		func(b *fn.Builder, x core.Value) core.Value { return b.Cast(mx.BroadcastTo(b, x, shape), x.DType()) },
		func(b *fn.Builder, x core.Value) core.Value { return b.Stretch(x, shape) })
}

// Reshape returns x with another shape, as a view if it can. With np_shape off, shape holds
// legacy.Reshape's codes 0, -1, -2, -3 and -4. With it on 0 is a size, and only -1 is a code.
func Reshape[A Array](ctx context.Context, x A, shape []int) A {
	shape = slices.Clone(shape)
	return follow(ctx, "reshape", x,
		func(b *fn.Builder, x core.Value) core.Value { return mx.Reshape(b, x, shape, false) },
		func(b *fn.Builder, x core.Value) core.Value { return b.Regroup(x, shape) })
}

// Index is one of the things between Python's square brackets. It is the same type as np.Index.
type Index = index.Item

// Open is a bound that is left out of a [Slice] or [Span].
const Open = index.Open

// I is the integer index i.
func I(i int) Index { return index.Integer(i) }

// Whole is ":".
func Whole() Index { return Index{} }

// Span is start:stop.
func Span(start, stop int) Index { return index.Slice(start, stop, 1) }

// Slice is start:stop:step.
func Slice(start, stop, step int) Index { return index.Slice(start, stop, step) }

// NewAxis is None: a new axis of size 1.
func NewAxis() Index { return index.NewAxis() }

// Ellipsis is "...": as many whole axes as the other indices leave.
func Ellipsis() Index { return index.Ellipsis() }

// By indexes with an array.
func By[A Array](a A) Index { return index.Array(face.Value(a)) }

// At is x[indices]. With np_shape off, all-integer indices give shape (1,), an array of any dtype is
// a list of positions, even a mask, and a selection that is not contiguous is a copy. With it on they
// give shape (), a bool array is a mask, a float array is an error, and slices are always views.
func At[A Array](ctx context.Context, x A, indices ...Index) A {
	indices = slices.Clone(indices)
	return follow(ctx, "index", x,
		func(_ *fn.Builder, x core.Value) core.Value { return index.GetLegacy(x, indices) },
		func(_ *fn.Builder, x core.Value) core.Value { return index.Get(x, indices) })
}

// Option is a keyword argument of a reduction. It is the same type as np.Option.
type Option = keyword.Option

// Axis names the axes to reduce; without it, all are. No axes mean all with np_shape off, and none with it on.
func Axis(axes ...int) Option { return keyword.Ints("axis", axes...) }

// KeepDims leaves the reduced axes with size 1.
func KeepDims() Option { return keyword.Value("keepdims", true) }

// Sum adds up x. With np_shape off the result has x's dtype, and shape (1,) if no axis is left.
// With it on small integers widen to 64 bits, and the shape is ().
func Sum[A Array](ctx context.Context, x A, options ...Option) A {
	return reduce(ctx, "sum", x, options, mx.Sum, numPy(op.Sum))
}

// Prod multiplies, like [Sum].
func Prod[A Array](ctx context.Context, x A, options ...Option) A {
	return reduce(ctx, "prod", x, options, mx.Prod, numPy(op.Prod))
}

// Mean averages, like [Sum]. The mean of integers is truncated with np_shape off, and float64 with it on.
func Mean[A Array](ctx context.Context, x A, options ...Option) A {
	return reduce(ctx, "mean", x, options, mx.Mean, (*fn.Builder).NumPyMean)
}

// Max returns the largest elements, with the shapes of [Sum].
func Max[A Array](ctx context.Context, x A, options ...Option) A {
	return reduce(ctx, "max", x, options, mx.Max, numPy(op.Max))
}

// Min returns the smallest elements, with the shapes of [Sum].
func Min[A Array](ctx context.Context, x A, options ...Option) A {
	return reduce(ctx, "min", x, options, mx.Min, numPy(op.Min))
}

func numPy(r op.Reduction) mx.Reduction {
	return func(b *fn.Builder, x core.Value, over fn.Over) core.Value { return b.NumPyReduce(r, x, over) }
}

func reduce[A Array](ctx context.Context, name string, x A, options []Option, off, on mx.Reduction) A {
	if err := keyword.Check(options, "axis", "keepdims"); err != nil {
		return face.Fail[A](err)
	}
	over := fn.Over{Axes: keyword.GetInts(options, "axis"), KeepDims: keyword.Has(options, "keepdims")}
	return follow(ctx, name, x,
		func(b *fn.Builder, x core.Value) core.Value {
			return mx.Reduce(b, off, x, over.Axes, false, over.KeepDims)
		},
		func(b *fn.Builder, x core.Value) core.Value { return on(b, x, over) })
}
