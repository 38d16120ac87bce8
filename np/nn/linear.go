package nn

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

// Dense takes x (..., in), weight (out, in) and an optional bias (out) to (..., out). Integers stay integers.
func Dense(x, weight, bias np.Array) np.Array {
	dtype, err := commonType(x, weight, bias)
	if err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(fn.Dense{}, converted(dtype, x, weight, bias)...))
}

// WithGroups splits the channels and the filters into groups, each of which sees only its own.
func WithGroups(groups int) np.Option { return keyword.Value("groups", groups) }

// WithOutputPadding adds to the size of the result of [ConvTranspose], given like [WithStride].
// It is less than the stride.
func WithOutputPadding(widths ...int) np.Option { return keyword.Ints("output_padding", widths...) }

// Conv cross-correlates x (batch, in, spatial...) with weight (out, in/groups, kernel...), and adds an
// optional bias (out). It takes [WithStride], which is 1 by default, [WithPadding], [WithEndPadding],
// [WithDilation] and [WithGroups].
func Conv(x, weight, bias np.Array, options ...np.Option) np.Array {
	params, err := convParams(weight, options)
	return onFloats(fn.Conv{ConvParams: params}, err, x, weight, bias)
}

// ConvTranspose is the transpose of the [Conv] with the same weight and options, so its weight is
// (in, out/groups, kernel...), and padding is cut from its result. It takes [WithOutputPadding] too.
func ConvTranspose(x, weight, bias np.Array, options ...np.Option) np.Array {
	params, err := convParams(weight, options, "output_padding")
	extra, extraErr := perAxis(options, "output_padding", make([]int, len(params.Windows)))
	return onFloats(fn.ConvTranspose{ConvParams: params, Extra: extra}, cmp.Or(err, extraErr), x, weight, bias)
}

func convParams(weight np.Array, options []np.Option, others ...string) (core.ConvParams, error) {
	if rank := weight.NDim(); rank < 3 || rank > 5 {
		return core.ConvParams{}, cmp.Or(weight.Err(), core.Errorf(core.ErrShape, "the weight %v must have two axes of channels and 1 to 3 spatial ones", face.Value(weight)))
	}
	windows, err := windowsOf(weight.Shape()[2:], nil, options, append(others, "groups")...)
	return core.ConvParams{Windows: windows, Groups: keyword.Get(options, "groups", 1)}, err
}

// Embedding returns the rows of table that the integers indices name, in their shape and table's dtype.
// [np.WithMode] says what becomes of one out of range: "raise", the default, in which a negative index
// counts from the end, "wrap" or "clip".
func Embedding(indices, table np.Array, options ...np.Option) np.Array {
	mode, err := keyword.GetChoice(options, "mode", "raise", "wrap", "clip")
	if err = cmp.Or(indices.Err(), table.Err(), keyword.Check(options, "mode"), err); err != nil {
		return fail(err)
	}
	if !indices.DType().IsInteger() {
		return fail(core.Errorf(core.ErrDType, "the indices %v must be integers; convert them with np.AsType", face.Value(indices)))
	}
	take := fn.Take{Mode: []fn.OutOfRange{fn.Raise, fn.Wrap, fn.Clip}[mode]}
	return wrap(fn.Apply(take, face.Value(table), face.Value(indices)))
}
