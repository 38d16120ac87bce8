// Package compat is for code that is halfway from MXNet to NumPy. It holds the three sets of dtype
// rules, and operations that take legacy's meaning with np_shape off and NumPy's with it on.
//
// Each operation takes an np.Array or a legacy.NDArray, a symbol too, and returns the face that it was given.
//
//   - [Promote] and [PromoteScalar] predict a dtype under one of the [Rules], and [Add] and its kin compute in it.
//   - [BroadcastTo], [Reshape], [At], [Sum] and the other reductions take a context, and follow the
//     switch that package shapeflags puts there.
package compat

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/promote"
)

// Rules says which dtype arithmetic gives.
//
//	operands           Legacy    MXNumPy   NumPy
//	float16, float32   an error  float32   float32
//	int64, float16     an error  float16   float64
//	uint8, int8        an error  int32     int16
//	int32, 2.5         int32     float64   float64
//	int32 / int32      int32     float32   float64
type Rules uint8

// The rule sets. Later releases may add others.
const (
	Legacy  Rules = iota // mx.nd: dtypes must match, and a number is cast to the array's
	MXNumPy              // mx.np: any float beats any integer
	NumPy                // NumPy 2: the smallest dtype that holds both, and numbers are weak
)

// String names the rule set as Python does.
func (r Rules) String() string {
	if r > NumPy {
		return "invalid rules"
	}
	return [...]string{"mx.nd", "mx.np", "numpy"}[r]
}

// Promote returns the dtype of the sum of two arrays.
func Promote(rules Rules, a, b core.DType) (core.DType, error) {
	if err := check(rules, a, b); err != nil {
		return 0, err
	}
	switch rules {
	case Legacy:
		return promote.Legacy(a, b)
	case MXNumPy:
		return promote.MXNumPy(a, b)
	}
	return promote.NumPy(a, b), nil
}

// PromoteScalar returns the dtype of the sum of an array and a Go number. The number is weak: only
// its kind counts (bool, integer, float or complex), not its Go type. Under [NumPy], an integer that
// does not fit the result is an error.
func PromoteScalar[S core.Element](rules Rules, array core.DType, scalar S) (core.DType, error) {
	number := promote.Number(scalar)
	dtype, err := promoteWeak(rules, array, number.Weak)
	if err == nil && rules == NumPy && !number.Fits(dtype) {
		return 0, number.For(dtype).Err()
	}
	return dtype, err
}

func promoteWeak(rules Rules, array core.DType, kind promote.Kind) (core.DType, error) {
	if err := check(rules, array); err != nil {
		return 0, err
	}
	switch rules {
	case Legacy:
		return promote.LegacyWeak(array, kind)
	case MXNumPy:
		return promote.MXNumPyWeak(array, kind)
	}
	return promote.NumPyWeak(array, kind), nil
}

func check(rules Rules, dtypes ...core.DType) error {
	if rules > NumPy {
		return core.Errorf(core.ErrArgument, "%d is not a rule set", uint8(rules))
	}
	for _, d := range dtypes {
		if d.Size() == 0 {
			return core.Errorf(core.ErrDType, "%d is not a dtype", uint8(d))
		}
	}
	return nil
}
