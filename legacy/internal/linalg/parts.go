package linalg

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// LinalgDiagAttrs is the keyword of linalg_extractdiag and linalg_makediag.
type LinalgDiagAttrs struct {
	Offset int `mx:"offset" min:"-1000000000" max:"1000000000"`
}

// LinalgTrianAttrs is the keywords of linalg_extracttrian and linalg_maketrian.
type LinalgTrianAttrs struct {
	Offset int   `mx:"offset" min:"-1000000000" max:"1000000000"`
	Lower  *bool `mx:"lower" default:"true"` // counts only if Offset is 0
}

func init() {
	operator.Register(operator.Def[none]{
		Name: "_linalg_sumlogdiag", Aliases: []string{"linalg_sumlogdiag"}, Inputs: inputs("A"),
		Infer: func(s *inference, _ *none) {
			if sizes := floatSquares(s, s.In[0]); len(sizes) == 2 {
				s.Expect(s.Out[0], 1)
			} else if sizes != nil {
				s.Expect(s.Out[0], withLast(sizes)...)
			}
		},
		Lower: func(c *call, _ *none) value {
			logs := c.Calc().Of(op.Log, c.Apply(fn.Diagonal{Axis1: -2, Axis2: -1}, c.In[0]))
			return c.Apply(fn.Reduce{Op: op.Sum, Over: fn.Over{Axes: []int{-1}, KeepDims: logs.Rank() == 1}}, logs)
		},
	})
	operator.Register(operator.Def[LinalgDiagAttrs]{
		Name: "_linalg_extractdiag", Aliases: []string{"linalg_extractdiag"}, Inputs: inputs("A"),
		Infer: func(s *inference, a *LinalgDiagAttrs) { part{offset: a.Offset}.inferExtract(s) },
		Lower: func(c *call, a *LinalgDiagAttrs) value {
			return c.Apply(fn.Diagonal{Offset: a.Offset, Axis1: -2, Axis2: -1}, c.In[0])
		},
	})
	operator.Register(operator.Def[LinalgDiagAttrs]{
		Name: "_linalg_makediag", Aliases: []string{"linalg_makediag"}, Inputs: inputs("A"),
		Infer: func(s *inference, a *LinalgDiagAttrs) { part{offset: a.Offset}.inferMake(s) },
		Lower: func(c *call, a *LinalgDiagAttrs) value { return part{offset: a.Offset}.make(c) },
	})
	operator.Register(operator.Def[LinalgTrianAttrs]{
		Name: "_linalg_extracttrian", Aliases: []string{"linalg_extracttrian"}, Inputs: inputs("A"),
		Infer: func(s *inference, a *LinalgTrianAttrs) { a.part().inferExtract(s) },
		Lower: func(c *call, a *LinalgTrianAttrs) value { return a.part().extract(c) },
	})
	operator.Register(operator.Def[LinalgTrianAttrs]{
		Name: "_linalg_maketrian", Aliases: []string{"linalg_maketrian"}, Inputs: inputs("A"),
		Infer: func(s *inference, a *LinalgTrianAttrs) { a.part().inferMake(s) },
		Lower: func(c *call, a *LinalgTrianAttrs) value { return a.part().make(c) },
	})
}

// A part of a square matrix is a diagonal, or the triangle from there outwards. Packed, a lower triangle
// goes by rows and an upper one by columns.
type part struct {
	offset          int
	triangle, upper bool
}

func (a *LinalgTrianAttrs) part() part { return part{a.Offset, true, a.Offset == 0 && !*a.Lower} }

func (p part) distance() int { return max(p.offset, -p.offset) }

// count returns the elements that p takes from a matrix of side n.
func (p part) count(n int) int {
	if n -= p.distance(); !p.triangle {
		return n
	}
	return fn.Literal(n).Times(fn.Literal(n+1)).N / 2
}

// side is the inverse of count, where that has one.
func (p part) side(count int) int {
	if p.triangle {
		count = int(math.Sqrt(2 * float64(count)))
	}
	return count + p.distance()
}

func (p part) inferExtract(s *inference) {
	switch sizes, n := floatSquares(s, s.In[0]), s.In[0].Size(-1); {
	case sizes == nil:
	case n == unknown:
		s.Expect(s.Out[0], withLast(sizes, unknown)...)
	case n <= p.distance():
		s.Fail(core.ErrArgument, "%v has no diagonal at offset %d", s.In[0], p.offset)
	default:
		s.Expect(s.Out[0], withLast(sizes, p.count(n))...)
	}
}

func (p part) inferMake(s *inference) {
	switch sizes, count := s.In[0].Sizes(), s.In[0].Size(-1); {
	case sizes == nil:
	case len(sizes) == 0:
		s.Fail(core.ErrShape, "%v is no vector: it needs at least one axis", s.In[0])
	case count == unknown:
		s.Expect(s.Out[0], append(sizes, unknown)...)
	case p.count(p.side(count)) != count:
		s.Fail(core.ErrShape, "%v: %d elements fill no triangle, which has n(n+1)/2", s.In[0], count)
	default:
		s.Expect(s.Out[0], append(sizes[:len(sizes)-1], p.side(count), p.side(count))...)
	}
	floatMatrices(s, s.Out[0])
}

// positions returns where p's elements lie in a flattened matrix of side n.
func (p part) positions(n int) ([]int, error) {
	if _, err := core.ByteSize(core.Int64, []int{n, n}); err != nil {
		return nil, err
	}
	down, across := n, 1
	if p.upper || p.offset > 0 {
		down, across = 1, n
	}
	positions := make([]int, 0, p.count(n))
	for row := range n - p.distance() {
		first := row
		if p.triangle {
			first = 0
		}
		for column := first; column <= row; column++ {
			positions = append(positions, (row+p.distance())*down+column*across)
		}
	}
	return positions, nil
}

func (p part) extract(c *call) value {
	x, n := c.In[0], c.In[0].Size(-1)
	positions, err := p.positions(n)
	if err != nil {
		return core.Fail(err)
	}
	flat := c.Reshape(x, append(c.Shape(x)[:x.Rank()-2], fn.Literal(n*n))...)
	return c.Apply(fn.Take{Axis: -1}, flat, core.Constant(core.FromSlice(positions, []int{len(positions)})))
}

// make takes each element from the packed ones, or from a zero that it puts before them.
func (p part) make(c *call) value {
	x, n := c.In[0], p.side(c.In[0].Size(-1))
	positions, err := p.positions(n)
	if err != nil {
		return core.Fail(err)
	}
	sources := make([]int, n*n)
	for i, at := range positions {
		sources[at] = i + 1
	}
	zero := c.Full(append(c.Shape(x)[:x.Rank()-1], fn.Literal(1)), 0, x.DType())
	return c.Apply(fn.Take{Axis: -1}, c.Apply(fn.Concat{Axis: -1}, zero, x), core.Constant(core.FromSlice(sources, []int{n, n})))
}
