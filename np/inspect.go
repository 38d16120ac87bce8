package np

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
)

// FloatInfo holds the limits of a floating-point dtype.
type FloatInfo struct {
	_ struct{} // Name the fields in a literal, since more may come.

	DType             DType // of the parts, for a complex dtype
	Bits              int
	Eps               float64 // the gap above 1
	Max, Min          float64 // the finite extremes
	SmallestNormal    float64
	SmallestSubnormal float64
}

// FInfo is numpy.finfo, for a float or complex dtype.
func FInfo(dtype DType) (FloatInfo, error) {
	var fractionBits, maxExponent int
	switch dtype {
	case Float16:
		fractionBits, maxExponent = 10, 15
	case BFloat16:
		fractionBits, maxExponent = 7, 127
	case Float32, Complex64:
		dtype, fractionBits, maxExponent = Float32, 23, 127
	case Float64, Complex128:
		dtype, fractionBits, maxExponent = Float64, 52, 1023
	default:
		return FloatInfo{}, core.Errorf(core.ErrDType, "%v is neither float nor complex; IInfo describes integers", dtype)
	}
	eps, smallest := math.Ldexp(1, -fractionBits), math.Ldexp(1, 1-maxExponent)
	largest := math.Ldexp(2-eps, maxExponent)
	return FloatInfo{
		DType: dtype, Bits: 8 * dtype.Size(), Eps: eps, Max: largest, Min: -largest,
		SmallestNormal: smallest, SmallestSubnormal: smallest * eps,
	}, nil
}

// IntInfo holds the limits of an integer dtype.
type IntInfo struct {
	_ struct{} // Name the fields in a literal, since more may come.

	DType DType
	Bits  int
	Max   uint64
	Min   int64
}

// IInfo is numpy.iinfo, for an integer dtype.
func IInfo(dtype DType) (IntInfo, error) {
	if !dtype.IsInteger() {
		return IntInfo{}, core.Errorf(core.ErrDType, "%v is no integer dtype; FInfo describes floats", dtype)
	}
	info := IntInfo{DType: dtype, Bits: 8 * dtype.Size()}
	info.Max = math.MaxUint64 >> (64 - info.Bits)
	if dtype.IsSigned() {
		info.Max, info.Min = info.Max>>1, -1<<(info.Bits-1)
	}
	return info, nil
}

// CanCast is numpy.can_cast. The rule is "safe" unless [WithCasting] says otherwise.
func CanCast(from, to DType, options ...Option) (bool, error) {
	rule, err := promote.ParseCasting(keyword.Get(options, "casting", "safe"))
	if err = cmp.Or(keyword.Check(options, "casting"), checkDTypes(from, to), err); err != nil {
		return false, err
	}
	return rule.Allows(from, to), nil
}

// PromoteTypes is numpy.promote_types: the smallest dtype to which both cast safely.
func PromoteTypes(a, b DType) (DType, error) { return ResultType(a, b) }

// ResultType is numpy.result_type. Each operand is an [Array], a [DType] or a Go number, which is weak.
func ResultType(operands ...any) (DType, error) {
	if len(operands) == 0 {
		return 0, core.Errorf(core.ErrArgument, "it takes at least one array, dtype or number")
	}
	promoted := make([]promote.Operand, len(operands))
	for i, x := range operands {
		switch x := x.(type) {
		case Array:
			promoted[i] = operand(x)
		case DType:
			promoted[i].Array = core.Input(x, nil)
		default:
			if promoted[i] = promote.Number(x); promoted[i].Weak == promote.None {
				return 0, core.Errorf(core.ErrDType, "a %T is no array, dtype or number", x)
			}
		}
	}
	return promote.Result(promoted...)
}

var dtypeKinds = map[string]func(DType) bool{
	"bool":             func(d DType) bool { return d == Bool },
	"signed integer":   DType.IsSigned,
	"unsigned integer": DType.IsUnsigned,
	"integral":         DType.IsInteger,
	"real floating":    DType.IsFloat,
	"complex floating": DType.IsComplex,
	"numeric":          func(d DType) bool { return d != Bool },
}

// IsDType is numpy.isdtype: whether dtype is of any of the kinds. A kind is a [DType], or "bool",
// "signed integer", "unsigned integer", "integral", "real floating", "complex floating" or "numeric".
func IsDType(dtype DType, kinds ...any) (bool, error) {
	if err := checkDTypes(dtype); err != nil {
		return false, err
	}
	found := false
	for _, kind := range kinds {
		name, _ := kind.(string)
		if other, ok := kind.(DType); ok {
			found = found || other == dtype
		} else if is := dtypeKinds[name]; is != nil {
			found = found || is(dtype)
		} else {
			return false, core.Errorf(core.ErrArgument, `%#v is neither a dtype nor a kind, such as "integral" or "real floating"`, kind)
		}
	}
	return found, nil
}

func checkDTypes(dtypes ...DType) error {
	if i := slices.IndexFunc(dtypes, func(d DType) bool { return d.Size() == 0 }); i >= 0 {
		return core.Errorf(core.ErrDType, "%d is no dtype; a failed array has none", uint8(dtypes[i]))
	}
	return nil
}

// BroadcastShapes is numpy.broadcast_shapes.
func BroadcastShapes(shapes ...[]int) (core.Shape, error) {
	checked := make([]core.Shape, len(shapes))
	for i, shape := range shapes {
		if checked[i] = shape; slices.ContainsFunc(shape, func(size int) bool { return size < 0 }) {
			return nil, core.Errorf(core.ErrShape, "the shape %v has a negative size", checked[i])
		}
	}
	return core.BroadcastShapes(checked...)
}

// NDim is numpy.ndim: [Array.NDim], with a's error.
func NDim(a Array) (int, error) { return a.NDim(), a.Err() }

// Shape is numpy.shape: [Array.Shape], with a's error.
func Shape(a Array) (core.Shape, error) { return a.Shape(), a.Err() }

// Size is numpy.size: the number of elements, in all or along [Axis].
func Size(a Array, options ...Option) (int, error) {
	if err := cmp.Or(a.Err(), keyword.Check(options, "axis")); err != nil {
		return 0, err
	}
	if !keyword.Has(options, "axis") {
		return a.Size(), nil
	}
	axes, err := fn.Axes(a.value(), keyword.GetInts(options, "axis"))
	if err != nil {
		return 0, err
	}
	size := 1
	for _, axis := range axes {
		size *= a.value().Size(axis)
	}
	return size, nil
}

// IsComplexObj is numpy.iscomplexobj: whether x's dtype is complex, whatever its values.
func IsComplexObj[T Operand](x T) (bool, error) {
	dtype, err := promote.Result(operand(x))
	return dtype.IsComplex(), err
}

// IsRealObj is numpy.isrealobj, the opposite of [IsComplexObj].
func IsRealObj[T Operand](x T) (bool, error) {
	isComplex, err := IsComplexObj(x)
	return !isComplex && err == nil, err
}

// MayShareMemory is numpy.may_share_memory: whether the ranges of addresses of a and b overlap.
// [WithMaxWork] lets it try that many ways to rule out a common element.
func MayShareMemory(a, b Array, options ...Option) (bool, error) {
	if err := cmp.Or(a.Err(), b.Err(), keyword.Check(options, "max_work")); err != nil {
		return false, err
	}
	budget := maxWork(options, 0)
	shared, err := core.SharesMemory(a.value(), b.value(), budget)
	if errors.Is(err, core.ErrState) {
		return false, err
	}
	if err != nil || budget == 0 {
		return core.MayShareMemory(a.value(), b.value()), nil
	}
	return shared, nil
}

// SharesMemory is numpy.shares_memory: whether a and b have an element in common. That can be
// slow to decide, so it fails with [core.ErrLimit] after [WithMaxWork] tries: 2^27 by default,
// where NumPy has no limit.
func SharesMemory(a, b Array, options ...Option) (bool, error) {
	if err := keyword.Check(options, "max_work"); err != nil {
		return false, err
	}
	if budget := maxWork(options, 1<<27); budget > 0 {
		return core.SharesMemory(a.value(), b.value(), budget)
	}
	return MayShareMemory(a, b)
}

// WithMaxWork is max_work=: how many ways to try. -1 is no limit, and 0 compares only ranges of addresses.
func WithMaxWork(tries int) Option { return keyword.Value("max_work", tries) }

func maxWork(options []Option, fallback int) int {
	if tries := keyword.Get(options, "max_work", fallback); tries >= 0 {
		return tries
	}
	return math.MaxInt
}
