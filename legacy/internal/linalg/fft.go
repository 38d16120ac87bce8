package linalg

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/fft"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// These transform the last axis. A spectrum alternates real and imaginary parts, and neither direction is scaled.

func init() {
	tuning := []string{"compute_size"}
	operator.Register(operator.Def[none]{
		Name: "_contrib_fft", Inputs: operator.Unary, Ignored: tuning,
		Infer: func(s *inference, _ *none) { inferSpectrum(s, s.In[0], s.Out[0]) },
		Lower: func(c *call, _ *none) value {
			x := c.In[0]
			z, sizes := c.Apply(fft.Transform{N: fft.Default, Axis: -1}, x), c.Shape(x)
			parts := c.Builder.In(z.DType())
			sizes[x.Rank()-1] = sizes[x.Rank()-1].Times(fn.Literal(2))
			return c.As(c.Reshape(c.Stack([]value{parts.Of(op.Real, z), parts.Of(op.Imag, z)}, -1), sizes...), x.DType())
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_contrib_ifft", Inputs: operator.Unary, Ignored: tuning,
		Infer: func(s *inference, _ *none) { inferSpectrum(s, s.Out[0], s.In[0]) },
		Lower: func(c *call, _ *none) value {
			x := c.In[0]
			k := c.Builder.In(promote.NumPy(x.DType(), core.Complex64))
			part := func(first int) value {
				return c.Apply(fn.Slice{Axis: -1, Start: fn.Literal(first), Stop: c.Shape(x)[x.Rank()-1], Step: 2}, x)
			}
			z := k.Add(part(0), k.Mul(part(1), core.Scalar(complex64(1i))))
			return c.As(k.Of(op.Real, c.Apply(fft.Transform{Inverse: true, N: fft.Default, Axis: -1, Norm: "forward"}, z)), x.DType())
		},
	})
}

func inferSpectrum(s *inference, signal, spectrum *operator.Port) {
	if x := s.In[0]; (x.DType != 0 && !x.DType.IsFloat()) || (x.Sizes() != nil && len(x.Sizes()) == 0) {
		s.Fail(core.ErrDType, "%v: it takes floats with at least one axis", x)
	}
	if sizes := signal.Sizes(); len(sizes) > 0 {
		s.Expect(spectrum, append(sizes[:len(sizes)-1], operator.Product(signal.Size(-1), 2))...)
	}
	if sizes, n := spectrum.Sizes(), spectrum.Size(-1); n != unknown && n%2 == 1 {
		s.Fail(core.ErrShape, "%v: the last axis alternates real and imaginary parts, so its size must be even", spectrum)
	} else if len(sizes) > 0 {
		s.Expect(signal, append(sizes[:len(sizes)-1], n/2)...) // Any negative size is unknown.
	}
}
