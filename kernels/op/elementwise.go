// Package op is the vocabulary that core and its back ends share: which elementwise operations and
// reductions exist, on which types, and how a window slides.
//
// Later releases may add values of [Code], [Reduction], [Pooling] and [Factorization], so a switch on
// one needs a default. The values here keep their numbers, except [NumCodes]. [Step] and [Window] will
// gain no fields.
package op

import "github.com/mxnp/mxnp/kernels/strided"

// Code names an elementwise operation. Each means what NumPy's function of that name means unless
// its comment says otherwise. Integers wrap, and an integer divided by zero is 0.
type Code uint8

// The elementwise operations.
const (
	Copy Code = iota // the operand, converted to the compute type

	Negative
	Abs  // real for a complex operand
	Sign // NaN for NaN
	Square
	Reciprocal
	Sqrt
	Cbrt
	Exp
	Expm1
	Log
	Log2
	Log10
	Log1p
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Sinh
	Cosh
	Tanh
	Asinh
	Acosh
	Atanh
	Erf
	Sigmoid  // 1 / (1 + exp(-x))
	Softplus // log(1 + exp(x))
	Floor
	Ceil
	Trunc
	Rint // ties to even
	IsNaN
	IsInf
	Not // bitwise; logical on bool
	Real
	Imag
	Conj
	Exp2
	SignBit
	Exponent // frexp's, as a float
	BitCount // of the absolute value, in the compute type
	ErfInv
	Gamma
	LogGamma // of the absolute value
	Digamma
	I0
	I1 // the derivative of I0

	Add // or, on bool
	Subtract
	Multiply // and, on bool
	Divide   // toward zero on integers
	FloorDivide
	Remainder // with the divisor's sign
	Power     // exact on integers; a negative exponent gives the truncated quotient
	Maximum   // NaN wins
	Minimum   // NaN wins
	Atan2
	Hypot
	PReLU // x if x > 0, else x times the second operand
	And   // bitwise; logical on bool
	Or
	Xor
	Equal
	NotEqual
	Less
	LessEqual
	FMod // with the dividend's sign
	CopySign
	NextAfter // not on the 16-bit floats
	Ldexp     // the exponent is truncated
	LogAddExp
	LogAddExp2
	GCD
	LeftShift  // 0 if the count is negative, or the width or more
	RightShift // likewise, but -1 for a negative operand
	Complex    // has the operands' real parts as its two parts

	Where // the first operand is converted to bool, not to the compute type

	// NumCodes is the number of codes. It grows between releases, as new codes go just before it.
	NumCodes
)

type domain uint8

const (
	bools domain = 1 << iota
	integers
	halves
	wideFloats
	complexes

	floats  = halves | wideFloats
	reals   = integers | floats
	inexact = floats | complexes
	numbers = integers | inexact
	all     = bools | numbers
)

type result uint8

const (
	same result = iota
	truth
	realPart
)

var codes = [NumCodes]struct {
	name   string
	arity  int
	domain domain
	result result
}{
	Copy:       {"copy", 1, all, same},
	Negative:   {"negative", 1, numbers, same},
	Abs:        {"abs", 1, all, realPart},
	Sign:       {"sign", 1, numbers, same},
	Square:     {"square", 1, numbers, same},
	Reciprocal: {"reciprocal", 1, numbers, same},
	Sqrt:       {"sqrt", 1, inexact, same},
	Cbrt:       {"cbrt", 1, floats, same},
	Exp:        {"exp", 1, inexact, same},
	Expm1:      {"expm1", 1, inexact, same},
	Log:        {"log", 1, inexact, same},
	Log2:       {"log2", 1, inexact, same},
	Log10:      {"log10", 1, inexact, same},
	Log1p:      {"log1p", 1, inexact, same},
	Sin:        {"sin", 1, inexact, same},
	Cos:        {"cos", 1, inexact, same},
	Tan:        {"tan", 1, inexact, same},
	Asin:       {"asin", 1, inexact, same},
	Acos:       {"acos", 1, inexact, same},
	Atan:       {"atan", 1, inexact, same},
	Sinh:       {"sinh", 1, inexact, same},
	Cosh:       {"cosh", 1, inexact, same},
	Tanh:       {"tanh", 1, inexact, same},
	Asinh:      {"asinh", 1, inexact, same},
	Acosh:      {"acosh", 1, inexact, same},
	Atanh:      {"atanh", 1, inexact, same},
	Erf:        {"erf", 1, floats, same},
	Sigmoid:    {"sigmoid", 1, floats, same},
	Softplus:   {"softplus", 1, floats, same},
	Floor:      {"floor", 1, floats, same},
	Ceil:       {"ceil", 1, floats, same},
	Trunc:      {"trunc", 1, floats, same},
	Rint:       {"rint", 1, inexact, same},
	IsNaN:      {"isnan", 1, inexact, truth},
	IsInf:      {"isinf", 1, inexact, truth},
	Not:        {"invert", 1, bools | integers, same},
	Real:       {"real", 1, complexes, realPart},
	Imag:       {"imag", 1, complexes, realPart},
	Conj:       {"conj", 1, complexes, same},
	Exp2:       {"exp2", 1, inexact, same},
	SignBit:    {"signbit", 1, floats, truth},
	Exponent:   {"exponent", 1, floats, same},
	BitCount:   {"bitwise_count", 1, integers, same},
	ErfInv:     {"erfinv", 1, floats, same},
	Gamma:      {"gamma", 1, floats, same},
	LogGamma:   {"gammaln", 1, floats, same},
	Digamma:    {"digamma", 1, floats, same},
	I0:         {"i0", 1, floats, same},
	I1:         {"i1", 1, floats, same},

	Add:         {"add", 2, all, same},
	Subtract:    {"subtract", 2, numbers, same},
	Multiply:    {"multiply", 2, all, same},
	Divide:      {"divide", 2, numbers, same},
	FloorDivide: {"floor_divide", 2, reals, same},
	Remainder:   {"remainder", 2, reals, same},
	Power:       {"power", 2, numbers, same},
	Maximum:     {"maximum", 2, all, same},
	Minimum:     {"minimum", 2, all, same},
	Atan2:       {"atan2", 2, floats, same},
	Hypot:       {"hypot", 2, floats, same},
	PReLU:       {"prelu", 2, floats, same},
	And:         {"bitwise_and", 2, bools | integers, same},
	Or:          {"bitwise_or", 2, bools | integers, same},
	Xor:         {"bitwise_xor", 2, bools | integers, same},
	Equal:       {"equal", 2, all, truth},
	NotEqual:    {"not_equal", 2, all, truth},
	Less:        {"less", 2, all, truth},
	LessEqual:   {"less_equal", 2, all, truth},
	FMod:        {"fmod", 2, reals, same},
	CopySign:    {"copysign", 2, floats, same},
	NextAfter:   {"nextafter", 2, wideFloats, same},
	Ldexp:       {"ldexp", 2, floats, same},
	LogAddExp:   {"logaddexp", 2, floats, same},
	LogAddExp2:  {"logaddexp2", 2, floats, same},
	GCD:         {"gcd", 2, integers, same},
	LeftShift:   {"left_shift", 2, integers, same},
	RightShift:  {"right_shift", 2, integers, same},
	Complex:     {"complex", 2, complexes, same},

	Where: {"where", 3, all, same},
}

// String returns NumPy's name for c.
func (c Code) String() string {
	if c >= NumCodes {
		return "invalid"
	}
	return codes[c].name
}

// Arity returns the number of operands, or 0 if c is no code.
func (c Code) Arity() int {
	if c >= NumCodes {
		return 0
	}
	return codes[c].arity
}

// Result returns the type that c gives when it computes in t, or Invalid if it is not defined on t.
func (c Code) Result(t strided.Type) strided.Type {
	switch {
	case c >= NumCodes || codes[c].domain&domainOf(t) == 0:
		return strided.Invalid
	case codes[c].result == truth:
		return strided.Bool
	case codes[c].result == realPart && t == strided.Complex64:
		return strided.Float32
	case codes[c].result == realPart && t == strided.Complex128:
		return strided.Float64
	}
	return t
}

func domainOf(t strided.Type) domain {
	switch {
	case t == strided.Float16 || t == strided.BFloat16:
		return halves
	case t.IsFloat():
		return wideFloats
	case t.IsInteger():
		return integers
	case t.IsComplex():
		return complexes
	case t == strided.Bool:
		return bools
	}
	return 0
}

// Step is one operation of a fused expression over n arrays. An argument below n is that array;
// n+i is the result of step i, of type Code.Result(Compute). The last step is the expression's value.
type Step struct {
	Code    Code
	Compute strided.Type
	Args    [3]int // the first Code.Arity() count
}
