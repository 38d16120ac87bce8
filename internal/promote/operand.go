package promote

import (
	"fmt"
	"math"

	"github.com/x448/float16"

	"github.com/mxnp/mxnp/core"
)

// Operand is an array, or a weak number: one that has a kind but no dtype of its own.
type Operand struct {
	Array core.Value
	Weak  Kind // None for an array

	magnitude uint64 // of a bool or an integer
	negative  bool
	inexact   complex128
}

// Number returns v, which is a [core.Element], as a weak operand.
func Number(v any) Operand {
	switch v := v.(type) {
	case int:
		return signed(int64(v))
	case float64:
		return Operand{Weak: Float, inexact: complex(v, 0)}
	case bool:
		if v {
			return Operand{Weak: Bool, magnitude: 1}
		}
		return Operand{Weak: Bool}
	case int8:
		return signed(int64(v))
	case int16:
		return signed(int64(v))
	case int32:
		return signed(int64(v))
	case int64:
		return signed(v)
	case uint:
		return unsigned(uint64(v))
	case uint8:
		return unsigned(uint64(v))
	case uint16:
		return unsigned(uint64(v))
	case uint32:
		return unsigned(uint64(v))
	case uint64:
		return unsigned(v)
	case float16.Float16:
		return Number(v.Float32())
	case core.BF16:
		return Number(v.Float32())
	case float32:
		return Operand{Weak: Float, inexact: complex(float64(v), 0)}
	case complex64:
		return Operand{Weak: Complex, inexact: complex128(v)}
	case complex128:
		return Operand{Weak: Complex, inexact: v}
	}
	return Operand{}
}

func unsigned(v uint64) Operand { return Operand{Weak: Integer, magnitude: v} }

func signed(v int64) Operand {
	if v < 0 {
		return Operand{Weak: Integer, magnitude: -uint64(v), negative: true}
	}
	return unsigned(uint64(v))
}

// Err returns an array's error.
func (o Operand) Err() error {
	if o.Weak != None {
		return nil
	}
	return o.Array.Err()
}

// Fits reports whether o is anything but a weak integer outside the range of the integer dtype d.
func (o Operand) Fits(d core.DType) bool {
	if o.Weak != Integer || !d.IsInteger() {
		return true
	}
	largest := uint64(math.MaxUint64) >> (64 - 8*d.Size())
	switch {
	case d.IsUnsigned():
		return !o.negative && o.magnitude <= largest
	case o.negative:
		return o.magnitude-1 <= largest>>1
	}
	return o.magnitude <= largest>>1
}

// Value returns an array as it is, and a number as a 0-d value of the widest dtype of its kind.
func (o Operand) Value() core.Value {
	switch {
	case o.Weak == None:
		return o.Array
	case o.Weak == Bool:
		return core.Scalar(o.magnitude != 0)
	case o.Weak == Float:
		return core.Scalar(real(o.inexact))
	case o.Weak == Complex:
		return core.Scalar(o.inexact)
	case o.negative:
		return core.Scalar(int64(-o.magnitude))
	case o.magnitude <= math.MaxInt64:
		return core.Scalar(int64(o.magnitude))
	}
	return core.Scalar(o.magnitude)
}

// For returns o as an operand of a primitive that computes in d. An array is left as it is, since
// primitives convert as they read. A number becomes a d, or an error if it does not fit.
func (o Operand) For(d core.DType) core.Value {
	switch {
	case o.Weak == None:
		return o.Array
	case !o.Fits(d):
		return core.Failf(core.ErrDType, "the integer %v is out of bounds for %v", o, d)
	case o.Weak == Float && d == core.Float32:
		return core.Scalar(float32(real(o.inexact)))
	}
	v := o.Value()
	if v.DType() == d {
		return v
	}
	return core.Cast(v, d)
}

func (o Operand) String() string {
	switch {
	case o.Weak == None:
		return o.Array.String()
	case o.Weak == Bool:
		return fmt.Sprint(o.magnitude != 0)
	case o.Weak == Float:
		return fmt.Sprint(real(o.inexact))
	case o.Weak == Complex:
		return fmt.Sprint(o.inexact)
	case o.negative:
		return fmt.Sprint("-", o.magnitude)
	}
	return fmt.Sprint(o.magnitude)
}

// Result returns NumPy's result_type of operands, or the error of the first that has one.
func Result(operands ...Operand) (core.DType, error) {
	// Promotion is not associative: int8, uint8 and float16 give float16, so the highest kind leads.
	var dtype core.DType
	var weak Kind
	for i := range operands {
		o := &operands[i]
		if err := o.Err(); err != nil {
			return 0, err
		}
		if weak = max(weak, o.Weak); KindOf(o.Array.DType()) > KindOf(dtype) {
			dtype = o.Array.DType()
		}
	}
	if dtype == 0 {
		return weak.Default(), nil
	}
	for i := range operands {
		if d := operands[i].Array.DType(); d != 0 && d != dtype {
			dtype = NumPy(dtype, d)
		}
	}
	return NumPyWeak(dtype, weak), nil
}

// IsNegative reports whether o is a weak integer below zero.
func (o Operand) IsNegative() bool { return o.negative }
