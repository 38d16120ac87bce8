package ufunc

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
)

// Clip is NumPy's clip. An absent bound is none.
func Clip(options []keyword.Option, x Value, low, high promote.Operand) Value {
	p, y := clip(options, x, low, high)
	return p.masked(y)
}

// ClipInto writes [Clip] to dst.
func ClipInto(dst Value, options []keyword.Option, x Value, low, high promote.Operand) error {
	p, y := clip(options, x, low, high)
	if err := y.Err(); err != nil {
		return err
	}
	defer y.Release() //nolint:errcheck // only hands memory back
	if err := p.checkResult(y.DType(), dst); err != nil {
		return err
	}
	return p.write(dst, y)
}

func clip(options []keyword.Option, x Value, low, high promote.Operand) (plan, Value) {
	bounds, operands := [2]promote.Operand{low, high}, []promote.Operand{{Array: x}}
	for i, bound := range bounds {
		// An integer beyond the dtype's range, on its own side, bounds nothing.
		if !bound.Fits(x.DType()) && bound.IsNegative() == (i == 0) {
			bounds[i] = promote.Operand{}
		} else if bound != (promote.Operand{}) {
			operands = append(operands, bound)
		}
	}
	f := &Maximum
	if len(operands) == 1 {
		f = &Positive
	}
	p, err := f.plan(options, operands)
	if err != nil {
		return p, core.Fail(err)
	}
	return p, fn.Apply(fn.Clamp{DType: p.dtype}, x, bounds[0].For(p.dtype), bounds[1].For(p.dtype))
}

// CopyTo is NumPy's copyto.
func CopyTo(dst Value, options []keyword.Option, src promote.Operand) error {
	var p plan
	if err := cmp.Or(dst.Err(), src.Err(), keyword.Check(options, "casting", "where"), p.read(options)); err != nil {
		return err
	}
	if err := p.casting.Check(src, dst.DType()); err != nil {
		return err
	}
	y := src.For(dst.DType())
	for y.Rank() > dst.Rank() && y.Size(0) == 1 {
		y = core.Reshape(y, y.Shape()[1:])
	}
	return p.write(dst, y)
}
