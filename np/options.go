package np

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
)

// Option is a keyword argument. Besides [Axis], [AxisNone], [Axes], [KeepDims] and [As], each is called
// With and NumPy's keyword, and takes that keyword's value. The subpackages share the type, and add the
// keywords that only they have. A function refuses an option that it does not take, the last of two for
// one keyword wins, and the zero Option says nothing.
type Option = keyword.Option

// Axis is axis=. Negative axes count from the end. No axes are NumPy's empty tuple, and not [AxisNone].
func Axis(axes ...int) Option { return keyword.Ints("axis", axes...) }

// AxisNone is axis=None: a reduction takes all axes, and a function such as [Sort] or [Concat] flattens its input.
func AxisNone() Option { return keyword.None("axis") }

// Axes is axes=.
func Axes(axes ...int) Option { return keyword.Ints("axes", axes...) }

// KeepDims is keepdims=True.
func KeepDims() Option { return keyword.Value("keepdims", true) }

// As is dtype=.
func As(dtype DType) Option { return keyword.Value("dtype", dtype) }

// WithOrder is order=: "C", "F", "A" or "K".
func WithOrder(order string) Option { return keyword.Value("order", order) }

// WithCopy is copy=. Leaving it out is None.
func WithCopy(always bool) Option { return keyword.Value("copy", always) }

// WithCasting is casting=: "no", "equiv", "safe", "same_kind" or "unsafe".
func WithCasting(rule string) Option { return keyword.Value("casting", rule) }

// WithWhere is where=: a mask of the elements that count.
func WithWhere(mask Array) Option { return keyword.Value("where", mask) }

// WithMode is mode=.
func WithMode(mode string) Option { return keyword.Value("mode", mode) }

// WithK is k=: a diagonal, or a number of turns.
func WithK(k int) Option { return keyword.Ints("k", k) }

// WithN is n= or N=.
func WithN(n int) Option { return keyword.Ints("n", n) }

// WithM is m= or M=.
func WithM(m int) Option { return keyword.Ints("m", m) }

// WithOffset is offset=.
func WithOffset(offset int) Option { return keyword.Ints("offset", offset) }

// WithAxis1 is axis1=.
func WithAxis1(axis int) Option { return keyword.Ints("axis1", axis) }

// WithAxis2 is axis2=.
func WithAxis2(axis int) Option { return keyword.Ints("axis2", axis) }

// WithATol is atol=: an absolute tolerance.
func WithATol[T Operand](tolerance T) Option { return toleranceOption("atol", operand(tolerance)) }

// WithRTol is rtol=: a relative tolerance. In package linalg it is the array API standard's name for [WithRCond].
func WithRTol[T Operand](tolerance T) Option { return toleranceOption("rtol", operand(tolerance)) }

// toleranceOption holds an array's value, or a float64.
func toleranceOption(name string, o promote.Operand) Option {
	if o.Weak == promote.None {
		return keyword.Value(name, o.Array)
	}
	number, _ := core.ToSlice[float64](core.Cast(o.Value(), Float64))
	return keyword.Value(name, number[0])
}

// WithTol is tol=. In package linalg, an array gives one for each matrix.
func WithTol[T Operand](tolerance T) Option { return keyword.Value("tol", operand(tolerance).Value()) }

// WithRCond is rcond=: singular values up to this share of the largest count as zero. In package linalg, an
// array gives one for each matrix.
func WithRCond[T Operand](share T) Option { return keyword.Value("rcond", operand(share).Value()) }

// WithEqualNaN is equal_nan=.
func WithEqualNaN(equal bool) Option { return keyword.Value("equal_nan", equal) }

func dtypeOption(options []Option, fallback DType) DType {
	return keyword.Get(options, "dtype", fallback)
}

// checkChoice refuses a string option that is none of the choices.
func checkChoice(options []Option, name string, choices ...string) error {
	_, err := keyword.GetChoice(options, name, choices...)
	return err
}

// arrayKeyword returns the array that an option holds, or an absent value.
func arrayKeyword(options []Option, name string) core.Value {
	return keyword.Get(options, name, Array{}).value()
}

// strongOption holds an operand as an array, so that a number has the default dtype of its kind.
func strongOption[T Operand](name string, x T) Option {
	return keyword.Value(name, wrap(operand(x).Value()))
}
