package gorgonia

import (
	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/kernels/op"
)

var (
	add            = of(op.Add, numbers)
	subtract       = of(op.Subtract, numbers)
	times          = of(op.Multiply, numbers)
	divide         = of(op.Divide, floats)
	power          = of(op.Power, floats)
	modulo         = of(op.FMod, floats)
	smaller        = of(op.Minimum, reals)
	larger         = of(op.Maximum, reals)
	less           = of(op.Less, reals)
	lessOrEqual    = of(op.LessEqual, reals)
	greater        = swapped(op.Less, reals)
	greaterOrEqual = swapped(op.LessEqual, reals)
	equal          = of(op.Equal, reals)
	unequal        = of(op.NotEqual, reals)
)

// Add is a + b, for any numbers.
func (e Engine) Add(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(add, e.StdEng.Add, a, b, options)
}

// AddScalar is [Engine.Add] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) AddScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(add, e.StdEng.AddScalar, a, scalar, tensorFirst, options)
}

// Sub is a - b, for any numbers.
func (e Engine) Sub(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(subtract, e.StdEng.Sub, a, b, options)
}

// SubScalar is [Engine.Sub] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) SubScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(subtract, e.StdEng.SubScalar, a, scalar, tensorFirst, options)
}

// Mul is a × b, for any numbers.
func (e Engine) Mul(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(times, e.StdEng.Mul, a, b, options)
}

// MulScalar is [Engine.Mul] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) MulScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(times, e.StdEng.MulScalar, a, scalar, tensorFirst, options)
}

// Div is a / b, for floats.
func (e Engine) Div(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(divide, e.StdEng.Div, a, b, options)
}

// DivScalar is [Engine.Div] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) DivScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(divide, e.StdEng.DivScalar, a, scalar, tensorFirst, options)
}

// Pow is a to the power b, for floats.
func (e Engine) Pow(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(power, e.StdEng.Pow, a, b, options)
}

// PowScalar is [Engine.Pow] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) PowScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(power, e.StdEng.PowScalar, a, scalar, tensorFirst, options)
}

// Mod is the remainder of a / b, with a's sign, for floats.
func (e Engine) Mod(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(modulo, e.StdEng.Mod, a, b, options)
}

// ModScalar is [Engine.Mod] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) ModScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(modulo, e.StdEng.ModScalar, a, scalar, tensorFirst, options)
}

// MinBetween is the smaller of a and b, for integers or floats.
func (e Engine) MinBetween(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(smaller, e.StdEng.MinBetween, a, b, options)
}

// MinBetweenScalar is [Engine.MinBetween] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) MinBetweenScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(smaller, e.StdEng.MinBetweenScalar, a, scalar, tensorFirst, options)
}

// MaxBetween is the larger of a and b, for integers or floats.
func (e Engine) MaxBetween(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(larger, e.StdEng.MaxBetween, a, b, options)
}

// MaxBetweenScalar is [Engine.MaxBetween] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) MaxBetweenScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(larger, e.StdEng.MaxBetweenScalar, a, scalar, tensorFirst, options)
}

// Lt is a < b, for integers or floats.
func (e Engine) Lt(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(less, e.StdEng.Lt, a, b, options)
}

// LtScalar is [Engine.Lt] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) LtScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(less, e.StdEng.LtScalar, a, scalar, tensorFirst, options)
}

// Lte is a ≤ b, for integers or floats.
func (e Engine) Lte(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(lessOrEqual, e.StdEng.Lte, a, b, options)
}

// LteScalar is [Engine.Lte] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) LteScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(lessOrEqual, e.StdEng.LteScalar, a, scalar, tensorFirst, options)
}

// Gt is a > b, for integers or floats.
func (e Engine) Gt(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(greater, e.StdEng.Gt, a, b, options)
}

// GtScalar is [Engine.Gt] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) GtScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(greater, e.StdEng.GtScalar, a, scalar, tensorFirst, options)
}

// Gte is a ≥ b, for integers or floats.
func (e Engine) Gte(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(greaterOrEqual, e.StdEng.Gte, a, b, options)
}

// GteScalar is [Engine.Gte] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) GteScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(greaterOrEqual, e.StdEng.GteScalar, a, scalar, tensorFirst, options)
}

// ElEq is a = b, for integers or floats.
func (e Engine) ElEq(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(equal, e.StdEng.ElEq, a, b, options)
}

// EqScalar is [Engine.ElEq] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) EqScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(equal, e.StdEng.EqScalar, a, scalar, tensorFirst, options)
}

// ElNe is a ≠ b, for integers or floats.
func (e Engine) ElNe(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.binary(unequal, e.StdEng.ElNe, a, b, options)
}

// NeScalar is [Engine.ElNe] of a and a scalar, in that order if tensorFirst is set.
func (e Engine) NeScalar(a tensor.Tensor, scalar any, tensorFirst bool, options ...tensor.FuncOpt) (tensor.Tensor, error) {
	return e.withScalar(unequal, e.StdEng.NeScalar, a, scalar, tensorFirst, options)
}

// FMA adds a × x to y, for any numbers, and returns y.
func (e Engine) FMA(a, x, y tensor.Tensor) (tensor.Tensor, error) {
	return e.Mul(a, x, tensor.WithIncr(y))
}

// FMAScalar is [Engine.FMA] with a scalar x.
func (e Engine) FMAScalar(a tensor.Tensor, x any, y tensor.Tensor) (tensor.Tensor, error) {
	return e.MulScalar(a, x, true, tensor.WithIncr(y))
}
