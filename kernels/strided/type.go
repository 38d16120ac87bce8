// Package strided describes arrays in memory: an element type, a shape and strides over bytes.
//
// Package kernels computes on an [Array], and a device of package core/driver is given a [Layout].
// A transposition, a slice, a reversal or a broadcast is another layout over the same bytes.
// Nothing here checks that a layout lies inside its data.
//
// Later releases may add values of [Type], and those here keep their numbers. Layout and Array will
// gain no fields.
package strided

// Type is the type of an array's elements.
type Type uint8

// The element types. A Bool is one byte, 0 or 1.
const (
	Invalid Type = iota
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float16
	BFloat16
	Float32
	Float64
	Complex64
	Complex128
)

var types = [...]struct {
	name string
	size int
}{
	{"invalid", 0}, {"bool", 1},
	{"int8", 1}, {"int16", 2}, {"int32", 4}, {"int64", 8},
	{"uint8", 1}, {"uint16", 2}, {"uint32", 4}, {"uint64", 8},
	{"float16", 2}, {"bfloat16", 2}, {"float32", 4}, {"float64", 8},
	{"complex64", 8}, {"complex128", 16},
}

// String returns NumPy's name for t.
func (t Type) String() string { return types[t.known()].name }

// Size returns the bytes in one element, or 0 if t is no type.
func (t Type) Size() int { return types[t.known()].size }

func (t Type) known() Type {
	if t > Complex128 {
		return Invalid
	}
	return t
}

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return Int8 <= t && t <= Int64 }

// IsUnsigned reports whether t is an unsigned integer type.
func (t Type) IsUnsigned() bool { return Uint8 <= t && t <= Uint64 }

// IsInteger reports whether t is an integer type. Bool is not.
func (t Type) IsInteger() bool { return Int8 <= t && t <= Uint64 }

// IsFloat reports whether t is a real floating-point type.
func (t Type) IsFloat() bool { return Float16 <= t && t <= Float64 }

// IsComplex reports whether t is a complex type.
func (t Type) IsComplex() bool { return t == Complex64 || t == Complex128 }
