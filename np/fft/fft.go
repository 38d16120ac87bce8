// Package fft is numpy.fft: discrete Fourier transforms, in O(n log n) at any length.
//
// Float32, complex64 and the 16-bit floats give single precision, and all other dtypes double.
// Results are new arrays, and every transform has a gradient.
//
// The transforms along one axis take [np.WithN], to which the input is cut or padded with zeros,
// [np.Axis], which is -1 by default, and [WithNorm]. Those along several take [WithS], [np.Axes] and [WithNorm].
package fft

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/fft"
	"github.com/mxnp/mxnp/np"
)

// WithNorm is norm=: which direction is divided by the length. It is "backward" by default, or
// "forward", or "ortho" to divide both by its square root.
func WithNorm(norm string) np.Option { return keyword.Value("norm", norm) }

// WithS is s=: the length along each axis, or -1 for the input's. Without [np.Axes], those are the last axes.
func WithS(lengths ...int) np.Option { return keyword.Ints("s", lengths...) }

// WithD is d=: the spacing of the samples.
func WithD(spacing float64) np.Option { return keyword.Value("d", spacing) }

// FFT is numpy.fft.fft.
func FFT(a np.Array, options ...np.Option) np.Array { return alongOne(forward, a, options) }

// IFFT is numpy.fft.ifft, the inverse of [FFT].
func IFFT(a np.Array, options ...np.Option) np.Array { return alongOne(inverse, a, options) }

// RFFT is numpy.fft.rfft: the first n/2+1 terms of the transform of real numbers.
func RFFT(a np.Array, options ...np.Option) np.Array { return alongOne(forwardReal, a, options) }

// IRFFT is numpy.fft.irfft, the real inverse of [RFFT]. An odd length needs [np.WithN].
func IRFFT(a np.Array, options ...np.Option) np.Array { return alongOne(inverseReal, a, options) }

// HFFT is numpy.fft.hfft: the real transform of a signal with Hermitian symmetry, from its first half.
func HFFT(a np.Array, options ...np.Option) np.Array {
	return alongOne(fft.Transform{Kind: fft.ToReal}, a, options)
}

// IHFFT is numpy.fft.ihfft, the inverse of [HFFT].
func IHFFT(a np.Array, options ...np.Option) np.Array {
	return alongOne(fft.Transform{Kind: fft.FromReal, Inverse: true}, a, options)
}

// FFT2 is numpy.fft.fft2: [FFTN] along the last two axes by default.
func FFT2(a np.Array, options ...np.Option) np.Array {
	return alongSeveral(forward, a, options, -2, -1)
}

// IFFT2 is numpy.fft.ifft2, the inverse of [FFT2].
func IFFT2(a np.Array, options ...np.Option) np.Array {
	return alongSeveral(inverse, a, options, -2, -1)
}

// RFFT2 is numpy.fft.rfft2: [RFFTN] along the last two axes by default.
func RFFT2(a np.Array, options ...np.Option) np.Array {
	return alongSeveral(forwardReal, a, options, -2, -1)
}

// IRFFT2 is numpy.fft.irfft2, the inverse of [RFFT2].
func IRFFT2(a np.Array, options ...np.Option) np.Array {
	return alongSeveral(inverseReal, a, options, -2, -1)
}

// FFTN is numpy.fft.fftn: [FFT] along all axes by default.
func FFTN(a np.Array, options ...np.Option) np.Array { return alongSeveral(forward, a, options) }

// IFFTN is numpy.fft.ifftn, the inverse of [FFTN].
func IFFTN(a np.Array, options ...np.Option) np.Array { return alongSeveral(inverse, a, options) }

// RFFTN is numpy.fft.rfftn: [RFFT] along the last of the axes, and [FFT] along the others.
func RFFTN(a np.Array, options ...np.Option) np.Array { return alongSeveral(forwardReal, a, options) }

// IRFFTN is numpy.fft.irfftn, the inverse of [RFFTN]. An odd last length needs [WithS].
func IRFFTN(a np.Array, options ...np.Option) np.Array { return alongSeveral(inverseReal, a, options) }

// FFTFreq is numpy.fft.fftfreq: the frequency of each term of [FFT], with [WithD]. It is float64, or
// the float dtype of [np.As], which the array API standard has and NumPy lacks.
func FFTFreq(n int, options ...np.Option) np.Array { return frequencies(fft.Complex, n, options) }

// RFFTFreq is numpy.fft.rfftfreq: [FFTFreq] for [RFFT].
func RFFTFreq(n int, options ...np.Option) np.Array { return frequencies(fft.FromReal, n, options) }

// FFTShift is numpy.fft.fftshift: a copy with frequency zero in the middle of each of [np.Axes], or of all.
func FFTShift(x np.Array, options ...np.Option) np.Array { return shift(x, 1, options) }

// IFFTShift is numpy.fft.ifftshift, the inverse of [FFTShift].
func IFFTShift(x np.Array, options ...np.Option) np.Array { return shift(x, -1, options) }

var (
	forward     = fft.Transform{}
	inverse     = fft.Transform{Inverse: true}
	forwardReal = fft.Transform{Kind: fft.FromReal}
	inverseReal = fft.Transform{Kind: fft.ToReal, Inverse: true}
)

func alongOne(t fft.Transform, a np.Array, options []np.Option) np.Array {
	n, nErr := keyword.GetInt(options, "n", fft.Default)
	axis, axisErr := keyword.GetInt(options, "axis", -1)
	if err := cmp.Or(a.Err(), keyword.Check(options, "n", "axis", "norm"), nErr, axisErr); err != nil {
		return face.Fail[np.Array](err)
	}
	t.N, t.Axis, t.Norm = n, axis, keyword.Get(options, "norm", "")
	return face.Wrap[np.Array](fn.Apply(t, face.Value(a)))
}

func alongSeveral(t fft.Transform, a np.Array, options []np.Option, axes ...int) np.Array {
	if err := cmp.Or(a.Err(), keyword.Check(options, "s", "axes", "norm")); err != nil {
		return face.Fail[np.Array](err)
	}
	if t.Norm = keyword.Get(options, "norm", ""); keyword.Has(options, "axes") {
		axes = keyword.GetInts(options, "axes")
	}
	return face.Wrap[np.Array](fft.Along(t, face.Value(a), keyword.GetInts(options, "s"), axes))
}

func frequencies(kind fft.Kind, n int, options []np.Option) np.Array {
	dtype, err := keyword.Get(options, "dtype", np.Float64), keyword.Check(options, "d", "dtype")
	if err == nil && !dtype.IsFloat() {
		err = core.Errorf(core.ErrDType, "frequencies are floats, not %v", dtype)
	}
	if err != nil {
		return face.Fail[np.Array](err)
	}
	return face.Wrap[np.Array](fn.Direct.As(fft.Frequencies(n, keyword.Get(options, "d", 1.0), kind), dtype))
}

func shift(x np.Array, direction int, options []np.Option) np.Array {
	if err := cmp.Or(x.Err(), keyword.Check(options, "axes")); err != nil {
		return face.Fail[np.Array](err)
	}
	return face.Wrap[np.Array](fft.Shift(face.Value(x), keyword.GetInts(options, "axes"), direction))
}
