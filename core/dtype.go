package core

import (
	"math"

	"github.com/x448/float16"

	"github.com/mxnp/mxnp/kernels/strided"
)

// DType is the type of an array's elements. The zero DType is none: unknown, or not given.
// Later releases may add dtypes, and those here keep their numbers.
type DType uint8

// The dtypes.
const (
	Bool       = DType(strided.Bool)
	Int8       = DType(strided.Int8)
	Int16      = DType(strided.Int16)
	Int32      = DType(strided.Int32)
	Int64      = DType(strided.Int64)
	Uint8      = DType(strided.Uint8)
	Uint16     = DType(strided.Uint16)
	Uint32     = DType(strided.Uint32)
	Uint64     = DType(strided.Uint64)
	Float16    = DType(strided.Float16)
	BFloat16   = DType(strided.BFloat16)
	Float32    = DType(strided.Float32)
	Float64    = DType(strided.Float64)
	Complex64  = DType(strided.Complex64)
	Complex128 = DType(strided.Complex128)
)

// ParseDType returns the dtype that NumPy calls name.
func ParseDType(name string) (DType, error) {
	for d := Bool; d <= Complex128; d++ {
		if d.String() == name {
			return d, nil
		}
	}
	return 0, Errorf(ErrDType, "%q is not the name of a dtype", name)
}

func (d DType) raw() strided.Type { return strided.Type(d) }

// String returns NumPy's name for d.
func (d DType) String() string { return d.raw().String() }

// Size returns the bytes in one element, or 0 if d is no dtype.
func (d DType) Size() int { return d.raw().Size() }

// IsSigned reports whether d is a signed integer dtype.
func (d DType) IsSigned() bool { return d.raw().IsSigned() }

// IsUnsigned reports whether d is an unsigned integer dtype.
func (d DType) IsUnsigned() bool { return d.raw().IsUnsigned() }

// IsInteger reports whether d is an integer dtype. Bool is not.
func (d DType) IsInteger() bool { return d.raw().IsInteger() }

// IsFloat reports whether d is a real floating-point dtype.
func (d DType) IsFloat() bool { return d.raw().IsFloat() }

// IsComplex reports whether d is a complex dtype.
func (d DType) IsComplex() bool { return d.raw().IsComplex() }

// BF16 is one bfloat16 element: the upper half of a float32's bits.
type BF16 uint16

// Float32 returns b exactly.
func (b BF16) Float32() float32 { return math.Float32frombits(uint32(b) << 16) }

// Element is a Go type that holds one element of an array. An int is an int64, and a uint a uint64.
type Element interface {
	bool | int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 |
		float16.Float16 | BF16 | float32 | float64 | complex64 | complex128
}

// DTypeOf returns the dtype of arrays made from T.
func DTypeOf[T Element]() DType {
	switch any(*new(T)).(type) {
	case bool:
		return Bool
	case int8:
		return Int8
	case int16:
		return Int16
	case int32:
		return Int32
	case int, int64:
		return Int64
	case uint8:
		return Uint8
	case uint16:
		return Uint16
	case uint32:
		return Uint32
	case uint, uint64:
		return Uint64
	case float16.Float16:
		return Float16
	case BF16:
		return BFloat16
	case float32:
		return Float32
	case float64:
		return Float64
	case complex64:
		return Complex64
	}
	return Complex128
}
