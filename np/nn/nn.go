// Package nn has the layers, losses and optimizers of neural networks, as functions of [np.Array].
// A layer holds no state: its weights are arguments. Every function can be differentiated and
// compiled, and returns a new array. To train, take a loss's gradients with [np.ValueAndGrad], and give
// them to an [Optimizer].
//
// # Layouts
//
// Images are (batch, channels, spatial...), with 1 to 3 spatial axes for convolution and pooling.
// Sequences are (steps, batch, features). A weight's first axis is its outputs. The zero Array leaves
// out an optional input, such as a bias.
//
// # Dtypes
//
// Data and weights promote as in NumPy. Where a function needs floats, integers and bools become
// float64, as in [np.Mean], and complex numbers are refused. Sums of 16-bit floats accumulate in float32.
package nn

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/np"
)

// floatType returns the dtype in which the arrays that are present meet. The first must be present.
func floatType(arrays ...np.Array) (core.DType, error) {
	dtype, err := commonType(arrays...)
	if err == nil && dtype.IsComplex() {
		err = core.Errorf(core.ErrDType, "it takes real numbers, not %v", dtype)
	}
	return promote.NumPyQuotient(dtype), err
}

func commonType(arrays ...np.Array) (core.DType, error) {
	var operands []promote.Operand
	for i, x := range face.Values(arrays) {
		if i == 0 || !x.IsAbsent() {
			operands = append(operands, promote.Operand{Array: x})
		}
	}
	return promote.Result(operands...)
}

// converted returns the arrays as dtype. An absent one stays absent.
func converted(dtype core.DType, arrays ...np.Array) []core.Value {
	values := face.Values(arrays)
	for i, x := range values {
		if !x.IsAbsent() {
			values[i] = fn.Direct.As(x, dtype)
		}
	}
	return values
}

// onFloats applies f to the arrays, in the float dtype to which they promote, unless an option is wrong.
func onFloats(f fn.Function, optionErr error, arrays ...np.Array) np.Array {
	dtype, err := floatType(arrays...)
	if err = cmp.Or(err, optionErr); err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(f, converted(dtype, arrays...)...))
}

// inDataType is [onFloats] for a function that reads its other inputs in any dtype, and gives that of
// its first. The option dtype overrides promotion.
func inDataType(f fn.Function, options []np.Option, optionErr error, arrays ...np.Array) np.Array {
	dtype, err := floatType(arrays...)
	if err = cmp.Or(err, optionErr); err != nil {
		return fail(err)
	}
	if dtype = keyword.Get(options, "dtype", dtype); !dtype.IsFloat() {
		return fail(core.Errorf(core.ErrDType, "it gives floats, not %v", dtype))
	}
	values := face.Values(arrays)
	values[0] = fn.Direct.As(values[0], dtype)
	return wrap(fn.Apply(f, values...))
}

// asFloats returns x as floats, or else its error or an option's.
func asFloats(x np.Array, optionErr error) core.Value {
	dtype, err := floatType(x)
	if err = cmp.Or(err, optionErr); err != nil {
		return core.Fail(err)
	}
	return fn.Direct.As(face.Value(x), dtype)
}

func wrap(v core.Value) np.Array { return face.Wrap[np.Array](v) }

func fail(err error) np.Array { return face.Fail[np.Array](err) }
