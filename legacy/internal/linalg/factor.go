package linalg

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/matrix"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// LinalgCholeskyAttrs is the keyword of linalg_potrf and linalg_potri.
type LinalgCholeskyAttrs struct {
	Lower *bool `mx:"lower" default:"true"`
}

func init() {
	for name, aliases := range map[string][]string{"_linalg_potrf": {"linalg_potrf"}, "_npi_cholesky": nil} {
		operator.Register(operator.Def[LinalgCholeskyAttrs]{
			Name: name, Aliases: aliases, Inputs: inputs("A"), Infer: inferCholesky,
			Lower: leniently(func(c *call, x value, lower bool) value {
				return c.Apply(matrix.Cholesky{Upper: !lower}, symmetric(c, x))
			}),
		})
	}
	operator.Register(operator.Def[LinalgCholeskyAttrs]{
		Name: "_linalg_potri", Aliases: []string{"linalg_potri"}, Inputs: inputs("A"), Infer: inferCholesky,
		Lower: leniently(func(c *call, x value, lower bool) value {
			l := transposedIf(c, x, !lower)
			along := c.Apply(fn.Iota{Count: c.Shape(l)[l.Rank()-1]})
			identity := c.Cast(c.Builder.In(core.Int64).Equal(c.ExpandDims(along, 1), along), l.DType())
			inverse := c.Apply(matrix.SolveTriangular{Lower: true}, l, identity)
			return multiply(c, transposed(c, inverse), inverse)
		}),
	})
	operator.Register(operator.Def[none]{
		Name: "_linalg_inverse", Aliases: []string{"linalg_inverse", "_npi_inv"}, Inputs: inputs("A"), Infer: keepsSquares,
		Lower: func(c *call, _ *none) value { return c.Apply(matrix.Inv{}, c.In[0]) },
	})
	operator.Register(operator.Def[none]{
		Name: "_linalg_det", Aliases: []string{"linalg_det", "_npi_det"}, Inputs: inputs("A"), Outputs: numbered[none](1), Infer: inferDet,
		Lower: func(c *call, _ *none) value { return asDeterminant(c, c.Apply(matrix.Det{}, c.In[0])) },
	})
	operator.Register(operator.Def[none]{
		Name: "_linalg_slogdet", Aliases: []string{"linalg_slogdet", "_npi_slogdet"}, Inputs: inputs("A"), Outputs: numbered[none](2), Infer: inferDet,
		Lower: func(c *call, _ *none) value {
			return several(c, matrix.SLogDet{}, c.In[0], func(y []value) { y[0], y[1] = asDeterminant(c, y[0]), asDeterminant(c, y[1]) })
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_linalg_gelqf", Aliases: []string{"linalg_gelqf"}, Inputs: inputs("A"), Outputs: numbered[none](2),
		Infer: func(s *inference, _ *none) {
			s.SameShape(s.In[0], s.Out[0])
			if sizes := wideMatrices(s); sizes != nil {
				s.Expect(s.Out[1], withLast(sizes, s.In[0].Size(-2), s.In[0].Size(-2))...)
			}
		},
		Lower: func(c *call, _ *none) value {
			return several(c, matrix.QR{}, transposed(c, c.In[0]), func(y []value) { y[0], y[1] = transposed(c, y[0]), transposed(c, y[1]) })
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_linalg_syevd", Aliases: []string{"linalg_syevd"}, Inputs: inputs("A"), Outputs: numbered[none](2),
		Infer: func(s *inference, a *none) {
			keepsSquares(s, a)
			if sizes := floatSquares(s, s.In[0]); sizes != nil {
				s.Expect(s.Out[1], sizes[:len(sizes)-1]...)
			}
		},
		Lower: func(c *call, _ *none) value {
			return several(c, matrix.Eigh{}, symmetric(c, c.In[0]), func(y []value) {
				rows := transposed(c, y[1])
				y[0], y[1] = c.Calc().Mul(rows, rowSigns(c, rows)), y[0]
			})
		},
	})
	operator.Register(operator.Def[none]{
		Name: "_npi_svd", Inputs: inputs("A"), Outputs: numbered[none](3),
		Infer: func(s *inference, _ *none) {
			s.SameShape(s.In[0], s.Out[2])
			if sizes := wideMatrices(s); sizes != nil {
				s.Expect(s.Out[0], withLast(sizes, s.In[0].Size(-2), s.In[0].Size(-2))...)
				s.Expect(s.Out[1], sizes[:len(sizes)-1]...)
			}
		},
		Lower: func(c *call, _ *none) value {
			return several(c, matrix.SVD{}, c.In[0], func(y []value) {
				signs := rowSigns(c, y[2])
				y[0], y[2] = c.Calc().Mul(y[0], transposed(c, signs)), c.Calc().Mul(y[2], signs)
			})
		},
	})
}

// inferCholesky also accepts a scalar, and an empty array of any shape, as MXNet does.
func inferCholesky(s *inference, _ *LinalgCholeskyAttrs) {
	if shape, ok := s.In[0].Shape.Concrete(); ok && (len(shape) == 0 || shape.Len() == 0) {
		s.SameShape(s.In[0], s.Out[0])
		return
	}
	keepsSquares(s, nil)
}

// leniently extends a lowering to what inferCholesky accepts.
func leniently(f func(c *call, x value, lower bool) value) func(*call, *LinalgCholeskyAttrs) value {
	return func(c *call, a *LinalgCholeskyAttrs) value {
		switch x := c.In[0]; {
		case x.Len() == 0:
			return x
		case x.Rank() == 0:
			return c.As(c.Reshape(f(c, c.Reshape(x, fn.Literals(1, 1)...), true)), x.DType())
		default:
			return f(c, x, *a.Lower)
		}
	}
}

// symmetric is x, of which one triangle will be read. As in MXNet, both share the gradient.
func symmetric(c *call, x value) value {
	return c.WithGradient(x, func(g value) []value {
		k := fn.Direct.In(g.DType())
		return []value{k.Mul(k.Add(g, fn.Direct.SwapAxes(g, -2, -1)), 0.5)}
	}, x)
}

// rowSigns returns, as a column, the sign of the first of the largest elements of each row.
func rowSigns(c *call, rows value) value {
	k, last := c.Calc(), fn.Over{Axes: []int{-1}, KeepDims: true}
	if rows.Size(-1) == 0 {
		return c.Sum(rows, -1)
	}
	rows = c.NoGradient(rows)
	at := c.Apply(fn.Reduce{Op: op.ArgMax, Over: last}, k.Of(op.Abs, rows))
	isLargest := c.Builder.In(core.Int64).Equal(at, c.Apply(fn.Iota{Count: c.Shape(rows)[rows.Rank()-1]}))
	return k.Of(op.Sign, c.Sum(k.Where(isLargest, rows, 0), -1))
}

func wideMatrices(s *inference) []int {
	x := s.In[0]
	if x.Size(-1) != unknown && x.Size(-2) > x.Size(-1) {
		s.Fail(core.ErrShape, "%v: the matrices must have no more rows than columns; transpose them", x)
	}
	return floatMatrices(s, x)
}

// hasUnitAxis reports whether a determinant of matrices of these sizes has shape (1,), and not ().
func hasUnitAxis(sizes []int, mode shapeflags.Mode) bool {
	return len(sizes) == 2 && sizes[0] != 0 && mode != shapeflags.NumPy
}

func inferDet(s *inference, _ *none) {
	sizes := floatSquares(s, s.In[0])
	for _, out := range s.Out {
		if hasUnitAxis(sizes, s.Op.Mode) {
			s.Expect(out, 1)
		} else if sizes != nil {
			s.Expect(out, withLast(sizes)...)
		}
	}
}

func asDeterminant(c *call, y value) value {
	if hasUnitAxis(c.In[0].Shape(), c.Mode) {
		return c.Reshape(y, fn.Literal(1))
	}
	return y
}
