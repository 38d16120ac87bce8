package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/einsum"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/internal/promote"
)

// MatMul is numpy.matmul, with [As] and [WithCasting]. Leading axes broadcast, and a vector counts as
// a row on the left and as a column on the right.
//
// Like all the products, it gives a new array of its operands' common dtype, and 16-bit floats accumulate in float32.
func MatMul(a, b Array, options ...Option) Array {
	dtype, err := productType(options, promote.SameKindCasting, []Array{a, b}, "dtype", "casting")
	if err != nil {
		return fail(err)
	}
	return wrap(fn.Apply(fn.MatMul{DType: dtype}, a.value(), b.value()))
}

// MatMulInto is [MatMul] with out=dst, which may overlap the operands. Only leading axes broadcast to it.
func MatMulInto(dst, a, b Array, options ...Option) error {
	dtype, err := productType(options, promote.SameKindCasting, []Array{a, b}, "dtype", "casting")
	if err = cmp.Or(err, dst.Err()); err != nil {
		return err
	}
	if casting := promote.Casting(keyword.Get(options, "casting", "same_kind")); !casting.Allows(dtype, dst.DType()) {
		return core.Errorf(core.ErrDType, "a %v product cannot be written to %v under the rule %s", dtype, dst.value(), casting)
	}
	out, left, right := dst.value(), a.value(), b.value()
	if dst.NDim() < min(a.NDim()-1, 1)+min(b.NDim()-1, 1) {
		return core.Errorf(core.ErrShape, "the product of %v and %v cannot be written to %v", left, right, out)
	}
	if b.NDim() == 1 {
		out, right = fn.Direct.ExpandDims(out, -1), fn.Direct.ExpandDims(right, -1)
	}
	if a.NDim() == 1 {
		out, left = fn.Direct.ExpandDims(out, -2), fn.Direct.ExpandDims(left, 0)
	}
	return core.MatMulInto(out, left, right, dtype)
}

// productType returns the dtype that a product computes in.
func productType(options []Option, casting promote.Casting, operands []Array, allowed ...string) (DType, error) {
	dtype, err := linalg.Common(face.Values(operands)...)
	if err != nil || len(options) == 0 {
		return dtype, err
	}
	dtype = cmp.Or(dtypeOption(options, 0), dtype)
	cast := make([]promote.Operand, len(operands))
	for i, a := range operands {
		cast[i] = operand(a)
	}
	return dtype, cmp.Or(keyword.Check(options, allowed...), checkCast(options, casting, dtype, cast...))
}

func productOf(f func(a, b core.Value, dtype DType) core.Value, a, b Array, options []Option, allowed ...string) Array {
	dtype, err := productType(options, promote.SameKindCasting, []Array{a, b}, allowed...)
	if err != nil {
		return fail(err)
	}
	return wrap(f(a.value(), b.value(), dtype))
}

// Dot is numpy.dot: it sums over the last axis of a and the last but one of b, or its only one.
// An operand with no axes multiplies the other.
func Dot(a, b Array, options ...Option) Array { return productOf(linalg.Dot, a, b, options) }

// VDot is numpy.vdot: the sum of the products of a's conjugated elements and b's, both flattened.
func VDot(a, b Array) Array { return productOf(linalg.VDot, a, b, nil) }

// Inner is numpy.inner: [Dot] over the last axis of both.
func Inner(a, b Array) Array { return productOf(linalg.Inner, a, b, nil) }

// Outer is numpy.outer: the matrix of each element of a times each of b, both flattened.
func Outer(a, b Array, options ...Option) Array { return productOf(linalg.Outer, a, b, options) }

// Kron is numpy.kron: a block for each element of a, which is b times that element.
func Kron(a, b Array) Array { return productOf(linalg.Kron, a, b, nil) }

// MatVec is numpy.matvec: matrices (..., m, n) times vectors (..., n), with the options of [MatMul].
func MatVec(m, v Array, options ...Option) Array {
	return productOf(linalg.MatVec, m, v, options, "dtype", "casting")
}

// VecMat is numpy.vecmat: conjugated vectors (..., m) times matrices (..., m, n), with the options of [MatMul].
func VecMat(v, m Array, options ...Option) Array {
	return productOf(linalg.VecMat, v, m, options, "dtype", "casting")
}

// VecDot is numpy.vecdot: the dot products of a's conjugated vectors and b's, along [Axis] of each,
// which is -1 by default. The other axes broadcast. It takes [KeepDims], and the options of [MatMul].
func VecDot(a, b Array, options ...Option) Array {
	return productOf(func(a, b core.Value, dtype DType) core.Value {
		axis, err := keyword.GetInt(options, "axis", -1)
		if err != nil {
			return core.Fail(err)
		}
		y := linalg.VecDot(a, b, axis, dtype)
		if keyword.Has(options, "keepdims") {
			return fn.Direct.ExpandDims(y, axis)
		}
		return y
	}, a, b, options, "axis", "keepdims", "dtype", "casting")
}

// WithAxisPairs is axes=(a, b) of [TensorDot]: the axes of each operand that are summed, in pairs.
func WithAxisPairs(a, b []int) Option {
	return keyword.Value("axis_pairs", &[2][]int{slices.Clone(a), slices.Clone(b)})
}

// TensorDot is numpy.tensordot. Axes(n) sums over the last n axes of a and the first n of b, and n is
// 2 by default. Axes(i, j) sums over axis i of a and axis j of b, and [WithAxisPairs] over several.
// The result has a's other axes, then b's.
func TensorDot(a, b Array, options ...Option) Array {
	return productOf(func(a, b core.Value, dtype DType) core.Value {
		switch pairs, axes := keyword.Get[*[2][]int](options, "axis_pairs", nil), keyword.GetInts(options, "axes"); {
		case pairs != nil:
			return linalg.TensorDot(a, b, pairs[0], pairs[1], dtype)
		case axes == nil:
			return linalg.TensorDotLast(a, b, 2, dtype)
		case len(axes) == 1:
			return linalg.TensorDotLast(a, b, axes[0], dtype)
		case len(axes) == 2:
			return linalg.TensorDot(a, b, axes[:1], axes[1:], dtype)
		default:
			return core.Failf(core.ErrArgument, "axes is %v, and must be a count or one pair; WithAxisPairs takes more", axes)
		}
	}, a, b, options, "axes", "axis_pairs")
}

// WithAxisA is axisa= of [Cross].
func WithAxisA(axis int) Option { return keyword.Ints("axisa", axis) }

// WithAxisB is axisb= of [Cross].
func WithAxisB(axis int) Option { return keyword.Ints("axisb", axis) }

// WithAxisC is axisc= of [Cross].
func WithAxisC(axis int) Option { return keyword.Ints("axisc", axis) }

// Cross is numpy.cross, of vectors of three elements. They lie along [WithAxisA] of a, [WithAxisB] of b
// and [WithAxisC] of the result, which are -1 by default. [Axis] sets all three. The other axes broadcast.
func Cross(a, b Array, options ...Option) Array {
	return productOf(func(a, b core.Value, dtype DType) core.Value {
		var axes [3]int
		for i, name := range []string{"axisa", "axisb", "axisc"} {
			if keyword.Has(options, "axis") {
				name = "axis"
			}
			var err error
			if axes[i], err = keyword.GetInt(options, name, -1); err != nil {
				return core.Fail(err)
			}
		}
		return linalg.Cross(a, b, axes[0], axes[1], axes[2], dtype)
	}, a, b, options, "axisa", "axisb", "axisc", "axis")
}

// Trace is numpy.trace: the sum of the diagonal [WithOffset] of the axes [WithAxis1] and [WithAxis2],
// which are 0 and 1 by default. It has the dtype of [Sum], or of [As].
func Trace(a Array, options ...Option) Array {
	if err := cmp.Or(a.Err(), keyword.Check(options, "offset", "axis1", "axis2", "dtype")); err != nil {
		return fail(err)
	}
	var diagonal fn.Diagonal
	diagonal.Offset, _ = keyword.GetInt(options, "offset", 0)
	diagonal.Axis1, _ = keyword.GetInt(options, "axis1", 0)
	diagonal.Axis2, _ = keyword.GetInt(options, "axis2", 1)
	return wrap(linalg.Trace(fn.Direct, a.value(), diagonal, dtypeOption(options, 0)))
}

// Einsum is numpy.einsum, with [As] and [WithCasting], for up to 64 operands. Subscripts are as in
// "ij,jk->ik", "ii" or "...ij,...j". It always multiplies in pairs, in a greedily chosen order and as
// matrix products, so it has no option optimize. One operand with nothing to sum gives a view.
func Einsum(subscripts string, operands []Array, options ...Option) Array {
	dtype, err := productType(options, promote.SafeCasting, operands, "dtype", "casting")
	if err != nil {
		return fail(err)
	}
	return wrap(einsum.Evaluate(subscripts, face.Values(operands), dtype))
}
