package spell

import (
	"strconv"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/matrix"
	"github.com/mxnp/mxnp/internal/numpy/fft"
	"github.com/mxnp/mxnp/legacy/migrate/internal/code"
)

// plain registers a function that has no settings, and takes its inputs in order.
func plain[F fn.Function](name string, class code.Class) {
	on(func(s *step, _ F) expr {
		var arguments []any
		for i := range s.Inputs {
			arguments = append(arguments, s.x(i))
		}
		return call(name, arguments...).as(class)
	})
}

func init() {
	on(func(s *step, f fn.MatMul) expr { return s.product("np.MatMul", f.DType) })
	on(func(s *step, f matrix.Dot) expr { return s.product("np.Dot", f.DType) })
	on(func(s *step, f matrix.TensorDot) expr {
		return s.product("np.TensorDot", f.DType).option(true, "np.WithAxisPairs", ints(f.A), ints(f.B))
	})
	on(func(s *step, f matrix.Einsum) expr {
		var operands []expr
		for i := range s.Inputs {
			operands = append(operands, s.as(i, s.result().DType))
		}
		return call("np.Einsum", strconv.Quote(f.Subscripts), arrays(operands)).as(code.List)
	})

	plain[matrix.Solve]("linalg.Solve", code.Heavy)
	plain[matrix.Inv]("linalg.Inv", code.Heavy)
	plain[matrix.Det]("linalg.Det", code.Heavy)
	plain[matrix.SLogDet]("linalg.SLogDet", code.Heavy)
	plain[matrix.QR]("linalg.QR", code.Heavy)
	plain[matrix.Eig]("linalg.Eig", code.Heavy)
	plain[matrix.EigVals]("linalg.EigVals", code.Heavy)
	on(func(s *step, f matrix.Triangle) expr { return s.triangle(f.Lower) })
	on(func(s *step, f matrix.SolveTriangular) expr { return call("linalg.Solve", s.triangle(f.Lower), s.x(1)) })
	on(func(s *step, f matrix.Cholesky) expr {
		return call("linalg.Cholesky", s.x(0)).option(f.Upper, "linalg.WithUpper", true)
	})
	on(func(s *step, f matrix.Eigh) expr {
		return call("linalg.Eigh", s.x(0)).option(f.Upper, "linalg.WithUPLO", `"U"`)
	})
	on(func(s *step, f matrix.EigValsH) expr {
		return call("linalg.EigValsH", s.x(0)).option(f.Upper, "linalg.WithUPLO", `"U"`)
	})
	on(func(s *step, _ matrix.SVD) expr {
		return call("linalg.SVD", s.x(0)).option(true, "linalg.WithFullMatrices", false)
	})
	on(func(s *step, f matrix.PInv) expr {
		return call("linalg.PInv", s.x(0), call("np.WithRCond", s.operand(1))).option(f.Hermitian, "linalg.WithHermitian", true)
	})
	on(func(s *step, f matrix.TensorInv) expr {
		return call("linalg.TensorInv", s.x(0)).option(f.Ind != 2, "linalg.WithInd", f.Ind)
	})
	on(func(s *step, f matrix.TensorSolve) expr {
		return call("linalg.TensorSolve", s.x(0), s.x(1)).option(len(f.Axes) > 0, "np.Axes", list(f.Axes))
	})
	on(func(s *step, f matrix.Norm) expr {
		e := call("linalg.Norm", s.x(0))
		if f.Ord != nil {
			e = e.option(true, "linalg.WithOrd", choose(f.Ord.Name != "", strconv.Quote(f.Ord.Name), attribute(f.Ord.P)))
		}
		return e.over(fn.Over{Axes: f.Axes, KeepDims: f.KeepDims})
	})
	on(func(s *step, _ matrix.RealSpectrum) expr {
		s.note(true, realSpectrum)
		return call("np.Real", s.x(0))
	})
	on(transform)
}

func (s *step) product(name string, dtype core.DType) expr {
	if dtype == 0 {
		return call(name, s.x(0), s.x(1)).as(code.Heavy)
	}
	return call(name, s.as(0, dtype), s.as(1, dtype)).as(code.Heavy)
}

func (s *step) triangle(lower bool) expr { return call(choose(lower, "np.Tril", "np.Triu"), s.x(0)) }

func transform(s *step, f fft.Transform) expr {
	name := map[fft.Kind][2]string{fft.Complex: {"FFT", "IFFT"}, fft.FromReal: {"RFFT", "IHFFT"}, fft.ToReal: {"HFFT", "IRFFT"}}[f.Kind]
	axis := s.axis(f.Axis)
	return call("fft."+choose(f.Inverse, name[1], name[0]), s.x(0)).
		option(f.N != fft.Default && (f.Kind == fft.ToReal || f.N != s.Inputs[0].Shape[axis]), "np.WithN", f.N).
		option(axis != s.rank()-1, "np.Axis", f.Axis).
		option(f.Norm != "" && f.Norm != "backward", "fft.WithNorm", strconv.Quote(f.Norm)).as(code.Heavy)
}
