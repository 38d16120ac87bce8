// Package linalg defines MXNet's products, linear algebra and Fourier transforms.
package linalg

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Short names for what every definition uses.
type (
	value     = operator.Value
	call      = operator.Call
	inference = operator.Inference
	none      = operator.None
)

const unknown = operator.Unknown

func inputs(names ...string) []operator.Input {
	list := make([]operator.Input, len(names))
	for i, name := range names {
		list[i] = operator.Data.Named(name)
	}
	return list
}

func multiply(c *call, a, b value) value { return c.Apply(fn.MatMul{DType: a.DType()}, a, b) }

// transposedIf swaps the last two axes of x, which has at least two.
func transposedIf(c *call, x value, transpose bool) value {
	if !transpose {
		return x
	}
	return c.MoveAxis(x, x.Rank()-1, x.Rank()-2)
}

func transposed(c *call, x value) value { return transposedIf(c, x, true) }

func scaled(c *call, x value, factor float64) value {
	if factor == 1 {
		return x
	}
	return c.Calc().Mul(x, factor)
}

// numbered names an operator's n visible outputs.
func numbered[A any](n int) func(*A) []string {
	return func(*A) []string { return operator.Numbered("output", n) }
}

// several lowers to all the results of f of x, once finish has turned them into MXNet's.
func several(c *call, f fn.Several, x value, finish func(results []value)) value {
	results, err := c.ApplyAll(f, x)
	if err != nil {
		return core.Fail(err)
	}
	finish(results)
	copy(c.Out, results)
	return results[0]
}

// floatMatrices returns the sizes of an input that must be matrices of floats, or nil while they are
// unknown or if they are wrong.
func floatMatrices(s *inference, p *operator.Port) []int {
	if p.DType != 0 && !p.DType.IsFloat() {
		s.Fail(core.ErrDType, "%v: linear algebra takes floats; use legacy.Cast", p)
	}
	if sizes := p.Sizes(); sizes == nil || len(sizes) >= 2 {
		return sizes
	}
	s.Fail(core.ErrShape, "%v is no matrix: it needs at least two axes", p)
	return nil
}

// floatSquares is [floatMatrices] for square ones.
func floatSquares(s *inference, p *operator.Port) []int {
	sizes := floatMatrices(s, p)
	if sizes == nil {
		return nil
	}
	rows, columns := p.Size(-2), p.Size(-1)
	if rows != columns && rows != unknown && columns != unknown {
		s.Fail(core.ErrShape, "%v is not square: its last two axes must have one size", p)
		return nil
	}
	s.Expect(p, withLast(sizes, max(rows, columns), max(rows, columns))...)
	return p.Sizes()
}

// withLast replaces the last two sizes.
func withLast(sizes []int, last ...int) []int { return slices.Concat(sizes[:len(sizes)-2], last) }

func keepsSquares(s *inference, _ *none) {
	floatSquares(s, s.In[0])
	s.SameShape(s.In[0], s.Out[0])
}
