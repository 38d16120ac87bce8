package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
)

// Identity is identity: a copy.
func Identity(data NDArray) NDArray { return use("identity").of(data) }

// StopGradient is stop_gradient, also called BlockGrad: a copy through which no gradient flows.
func StopGradient(data NDArray) NDArray { return use("BlockGrad").of(data) }

// Cast is Cast: a copy as dtype. Floats truncate to integers, integers wrap, and
// bfloat16 is reached by truncating a float32.
func Cast(data NDArray, dtype core.DType) NDArray { return use("Cast", "dtype", dtype).of(data) }

// ReLU is relu: max(data, 0).
func ReLU(data NDArray) NDArray { return use("relu").of(data) }

// Sigmoid is sigmoid: 1 / (1 + exp(-data)).
func Sigmoid(data NDArray) NDArray { return use("sigmoid").of(data) }

// Tanh is tanh.
func Tanh(data NDArray) NDArray { return use("tanh").of(data) }

// Exp is exp. Like every function of this kind it keeps data's dtype, and so truncates for integers.
func Exp(data NDArray) NDArray { return use("exp").of(data) }

// Negative is negative: -data.
func Negative(data NDArray) NDArray { return use("negative").of(data) }

// Abs is abs: the absolute value.
func Abs(data NDArray) NDArray { return use("abs").of(data) }

// Sign is sign: -1, 0 or 1, and 0 for NaN.
func Sign(data NDArray) NDArray { return use("sign").of(data) }

// Square is square: data * data.
func Square(data NDArray) NDArray { return use("square").of(data) }

// Reciprocal is reciprocal: 1 / data.
func Reciprocal(data NDArray) NDArray { return use("reciprocal").of(data) }

// Sqrt is sqrt: the square root.
func Sqrt(data NDArray) NDArray { return use("sqrt").of(data) }

// RSqrt is rsqrt: 1 / sqrt(data).
func RSqrt(data NDArray) NDArray { return use("rsqrt").of(data) }

// Cbrt is cbrt: the cube root.
func Cbrt(data NDArray) NDArray { return use("cbrt").of(data) }

// RCbrt is rcbrt: 1 / cbrt(data).
func RCbrt(data NDArray) NDArray { return use("rcbrt").of(data) }

// Expm1 is expm1: exp(data) - 1, accurate near 0.
func Expm1(data NDArray) NDArray { return use("expm1").of(data) }

// Log is log: the natural logarithm.
func Log(data NDArray) NDArray { return use("log").of(data) }

// Log2 is log2: the logarithm to base 2.
func Log2(data NDArray) NDArray { return use("log2").of(data) }

// Log10 is log10: the logarithm to base 10.
func Log10(data NDArray) NDArray { return use("log10").of(data) }

// Log1p is log1p: log(1 + data), accurate near 0.
func Log1p(data NDArray) NDArray { return use("log1p").of(data) }

// Sin is sin: the sine of radians.
func Sin(data NDArray) NDArray { return use("sin").of(data) }

// Cos is cos: the cosine of radians.
func Cos(data NDArray) NDArray { return use("cos").of(data) }

// Tan is tan: the tangent of radians.
func Tan(data NDArray) NDArray { return use("tan").of(data) }

// ArcSin is arcsin: the inverse of [Sin], in [-π/2, π/2].
func ArcSin(data NDArray) NDArray { return use("arcsin").of(data) }

// ArcCos is arccos: the inverse of [Cos], in [0, π].
func ArcCos(data NDArray) NDArray { return use("arccos").of(data) }

// ArcTan is arctan: the inverse of [Tan], in [-π/2, π/2].
func ArcTan(data NDArray) NDArray { return use("arctan").of(data) }

// Sinh is sinh: the hyperbolic sine.
func Sinh(data NDArray) NDArray { return use("sinh").of(data) }

// Cosh is cosh: the hyperbolic cosine.
func Cosh(data NDArray) NDArray { return use("cosh").of(data) }

// ArcSinh is arcsinh: the inverse of [Sinh].
func ArcSinh(data NDArray) NDArray { return use("arcsinh").of(data) }

// ArcCosh is arccosh: the inverse of [Cosh].
func ArcCosh(data NDArray) NDArray { return use("arccosh").of(data) }

// ArcTanh is arctanh: the inverse of [Tanh].
func ArcTanh(data NDArray) NDArray { return use("arctanh").of(data) }

// Degrees is degrees: data * 180/π.
func Degrees(data NDArray) NDArray { return use("degrees").of(data) }

// Radians is radians: data * π/180.
func Radians(data NDArray) NDArray { return use("radians").of(data) }

// Erf is erf: the error function.
func Erf(data NDArray) NDArray { return use("erf").of(data) }

// ErfInv is erfinv: the inverse of [Erf].
func ErfInv(data NDArray) NDArray { return use("erfinv").of(data) }

// Gamma is gamma: the gamma function.
func Gamma(data NDArray) NDArray { return use("gamma").of(data) }

// GammaLn is gammaln: the logarithm of the size of [Gamma].
func GammaLn(data NDArray) NDArray { return use("gammaln").of(data) }

// Softsign is softsign: data / (1 + abs(data)).
func Softsign(data NDArray) NDArray { return use("softsign").of(data) }

// Floor is floor: data rounded down.
func Floor(data NDArray) NDArray { return use("floor").of(data) }

// Ceil is ceil: data rounded up.
func Ceil(data NDArray) NDArray { return use("ceil").of(data) }

// Trunc is trunc: data rounded toward zero.
func Trunc(data NDArray) NDArray { return use("trunc").of(data) }

// Fix is fix: the same as [Trunc].
func Fix(data NDArray) NDArray { return use("fix").of(data) }

// Round is round: the nearest whole number, with ties away from zero.
func Round(data NDArray) NDArray { return use("round").of(data) }

// Rint is rint: the nearest whole number, with ties rounded down, where NumPy's go to even.
func Rint(data NDArray) NDArray { return use("rint").of(data) }

// LogicalNot is logical_not: 1 where data is 0, and 0 elsewhere, in data's dtype.
func LogicalNot(data NDArray) NDArray { return use("logical_not").of(data) }

// Clip is clip: data limited to [aMin, aMax], which count as float32. NaN is passed on, and so is the
// gradient on a bound.
func Clip(data NDArray, aMin, aMax float64) NDArray {
	return use("clip", "a_min", aMin, "a_max", aMax).of(data)
}

// HardSigmoid is hard_sigmoid: alpha*data + beta, limited to [0, 1].
func HardSigmoid(data NDArray, attrs ...HardSigmoidAttrs) NDArray {
	return useWith("hard_sigmoid", attrs).of(data)
}

// SmoothL1 is smooth_l1: (sigma*data)²/2 where abs(data) is below 1/sigma², and a straight line beyond.
func SmoothL1(data NDArray, sigma float64) NDArray { return use("smooth_l1", "scalar", sigma).of(data) }

// AsLoss is make_loss: a copy whose gradient is 1, whatever comes in. [MakeLoss] is another operator.
func AsLoss(data NDArray) NDArray { return use("make_loss").of(data) }

// CastStorage is cast_storage to "default", "row_sparse" or "csr". Every array here is dense, so it is a copy.
func CastStorage(data NDArray, stype string) NDArray {
	return use("cast_storage", "stype", stype).of(data)
}

// AMPCast is amp_cast: float16, bfloat16 and float32 become dtype, rounded to the nearest, and any
// other array is copied.
func AMPCast(data NDArray, dtype core.DType) NDArray { return use("amp_cast", "dtype", dtype).of(data) }

// AMPMulticast is amp_multicast: [AMPCast] of each array to the widest of their dtypes that it converts.
func AMPMulticast(data []NDArray, attrs ...AMPMulticastAttrs) []NDArray {
	return useWith("amp_multicast", attrs).outputs(context.Background(), max(len(data), 1), data...)
}

// Quadratic is contrib.quadratic: a*data² + b*data + c.
func Quadratic(data NDArray, attrs ...QuadraticAttrs) NDArray {
	return useWith("_contrib_quadratic", attrs).of(data)
}

// DivSqrtDim is contrib.div_sqrt_dim: data over the square root of its last axis's size.
func DivSqrtDim(data NDArray) NDArray { return use("_contrib_div_sqrt_dim").of(data) }

// GradientMultiplier is contrib.gradientmultiplier: a copy whose gradient is multiplied by scalar.
func GradientMultiplier(data NDArray, scalar float64) NDArray {
	return use("_contrib_gradientmultiplier", "scalar", scalar).of(data)
}

// RoundSTE is contrib.round_ste: [Round], with the gradient passed straight through.
func RoundSTE(data NDArray) NDArray { return use("_contrib_round_ste").of(data) }

// SignSTE is contrib.sign_ste: [Sign], with the gradient passed straight through.
func SignSTE(data NDArray) NDArray { return use("_contrib_sign_ste").of(data) }
