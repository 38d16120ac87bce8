package linalg

import (
	"github.com/mxnp/mxnp/internal/fn/matrix"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// LinalgGemm2Attrs is the keywords of linalg_gemm2.
type LinalgGemm2Attrs struct {
	TransposeA bool     `mx:"transpose_a"`
	TransposeB bool     `mx:"transpose_b"`
	Alpha      *float64 `mx:"alpha" default:"1"`
	Axis       *int     `mx:"axis" default:"-2"` // along which the rows run
}

// LinalgGemmAttrs is the keywords of linalg_gemm.
type LinalgGemmAttrs struct {
	TransposeA bool     `mx:"transpose_a"`
	TransposeB bool     `mx:"transpose_b"`
	Alpha      *float64 `mx:"alpha" default:"1"`
	Beta       *float64 `mx:"beta" default:"1"`
	Axis       *int     `mx:"axis" default:"-2"` // along which the rows run
}

func (a *LinalgGemmAttrs) product() *LinalgGemm2Attrs {
	return &LinalgGemm2Attrs{a.TransposeA, a.TransposeB, a.Alpha, a.Axis}
}

// LinalgTriangularAttrs is the keywords of linalg_trmm and linalg_trsm.
type LinalgTriangularAttrs struct {
	Transpose bool     `mx:"transpose"`
	RightSide bool     `mx:"rightside"`
	Lower     *bool    `mx:"lower" default:"true"`
	Alpha     *float64 `mx:"alpha" default:"1"`
}

// LinalgSyrkAttrs is the keywords of linalg_syrk.
type LinalgSyrkAttrs struct {
	Transpose bool     `mx:"transpose"`
	Alpha     *float64 `mx:"alpha" default:"1"`
}

func init() {
	operator.Register(operator.Def[LinalgGemm2Attrs]{
		Name: "_linalg_gemm2", Aliases: []string{"linalg_gemm2"}, Inputs: inputs("A", "B"), Infer: inferGemm2, Lower: lowerGemm2,
	})
	operator.Register(operator.Def[LinalgGemmAttrs]{
		Name: "_linalg_gemm", Aliases: []string{"linalg_gemm"}, Inputs: inputs("A", "B", "C"),
		Infer: func(s *inference, a *LinalgGemmAttrs) {
			inferGemm2(s, a.product())
			s.SameShape(s.Out[0], s.In[2])
		},
		Lower: func(c *call, a *LinalgGemmAttrs) value {
			if *a.Beta == 0 { // As in BLAS, C is then not read, and may hold NaN.
				return lowerGemm2(c, a.product())
			}
			return c.Calc().Add(lowerGemm2(c, a.product()), scaled(c, c.In[2], *a.Beta))
		},
	})
	operator.Register(operator.Def[LinalgTriangularAttrs]{
		Name: "_linalg_trmm", Aliases: []string{"linalg_trmm"}, Inputs: inputs("A", "B"), Infer: inferTriangular,
		Lower: func(c *call, a *LinalgTriangularAttrs) value {
			t := transposedIf(c, c.Apply(matrix.Triangle{Lower: *a.Lower}, c.In[0]), a.Transpose)
			if a.RightSide {
				return scaled(c, multiply(c, c.In[1], t), *a.Alpha)
			}
			return scaled(c, multiply(c, t, c.In[1]), *a.Alpha)
		},
	})
	operator.Register(operator.Def[LinalgTriangularAttrs]{
		Name: "_linalg_trsm", Aliases: []string{"linalg_trsm"}, Inputs: inputs("A", "B"), Infer: inferTriangular,
		Lower: func(c *call, a *LinalgTriangularAttrs) value {
			flip := a.Transpose != a.RightSide
			x := c.Apply(matrix.SolveTriangular{Lower: *a.Lower != flip}, transposedIf(c, c.In[0], flip), transposedIf(c, c.In[1], a.RightSide))
			return scaled(c, transposedIf(c, x, a.RightSide), *a.Alpha)
		},
	})
	operator.Register(operator.Def[LinalgSyrkAttrs]{
		Name: "_linalg_syrk", Aliases: []string{"linalg_syrk"}, Inputs: inputs("A"),
		Infer: func(s *inference, a *LinalgSyrkAttrs) {
			if sizes := floatMatrices(s, s.In[0]); sizes != nil {
				n, _ := cut(sizes[len(sizes)-2:], !a.Transpose)
				s.Expect(s.Out[0], withLast(sizes, n, n)...)
			}
		},
		Lower: func(c *call, a *LinalgSyrkAttrs) value {
			return scaled(c, multiply(c, transposedIf(c, c.In[0], a.Transpose), transposedIf(c, c.In[0], !a.Transpose)), *a.Alpha)
		},
	})
	operator.Register(operator.Def[operator.Variadic]{
		Name: "khatri_rao", Counter: "num_args", Infer: inferKhatriRao, Lower: lowerKhatriRao,
		InputsOf: func(a *operator.Variadic) []operator.Input { return operator.Data.Numbered("arg", a.NumArgs) },
	})
}

func inferGemm2(s *inference, a *LinalgGemm2Attrs) {
	floatMatrices(s, s.In[0])
	inferProduct(s, &DotAttrs{a.TransposeA, a.TransposeB}, 2, *a.Axis)
}

func lowerGemm2(c *call, a *LinalgGemm2Attrs) value {
	rank := c.In[0].Rank()
	axis := (*a.Axis + rank) % rank
	operand := func(i int, transpose bool) value {
		return transposedIf(c, c.MoveAxis(c.In[i], axis, rank-2), transpose)
	}
	return c.MoveAxis(scaled(c, multiply(c, operand(0, a.TransposeA), operand(1, a.TransposeB)), *a.Alpha), rank-2, axis)
}

func inferTriangular(s *inference, a *LinalgTriangularAttrs) {
	s.SameShape(s.In[1], s.Out[0])
	if sizes := floatSquares(s, s.In[0]); sizes != nil && a.RightSide {
		s.Expect(s.In[1], withLast(sizes, unknown, s.In[0].Size(-1))...)
	} else if sizes != nil {
		s.Expect(s.In[1], withLast(sizes, s.In[0].Size(-1), unknown)...)
	}
	if sizes := floatMatrices(s, s.In[1]); sizes != nil {
		n, _ := cut(sizes[len(sizes)-2:], !a.RightSide)
		s.Expect(s.In[0], withLast(sizes, n, n)...)
	}
}

func inferKhatriRao(s *inference, _ *operator.Variadic) {
	rows, columns := make([]int, len(s.In)), unknown
	for i, p := range s.In {
		s.Expect(p, unknown, columns)
		rows[i], columns = p.Size(0), p.Size(1)
	}
	s.Expect(s.Out[0], operator.Product(rows...), columns)
}

func lowerKhatriRao(c *call, _ *operator.Variadic) value {
	y := c.In[0]
	for _, x := range c.In[1:] {
		if y.Err() != nil {
			break
		}
		rows := c.Shape(y)[0].Times(c.Shape(x)[0])
		y = c.Reshape(c.Calc().Mul(c.ExpandDims(y, 1), x), rows, c.Shape(x)[1])
	}
	return y
}
