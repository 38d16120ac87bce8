package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// WithNDim is ndim=.
func WithNDim(axes int) Option { return keyword.Ints("ndim", axes) }

// WithIncreasing is increasing=: whether the powers rise from left to right.
func WithIncreasing(increasing bool) Option { return keyword.Value("increasing", increasing) }

// WithWrap is wrap=: whether the diagonal of a tall matrix starts again below its first square.
func WithWrap(again bool) Option { return keyword.Value("wrap", again) }

// Eye is numpy.eye, with [WithM], [WithK] and [WithOrder]: n rows of zeros, with ones on a diagonal.
// It is float64 unless [As] says otherwise.
func Eye(n int, options ...Option) Array {
	r := keyword.Read(nil, options, "m", "k", "dtype", "order")
	columns, k, order := r.Int("m", n), r.Int("k", 0), r.Choice("order", "C", "F")
	if r.Err != nil {
		return fail(r.Err)
	}
	eye := Zeros([]int{n, columns}, As(dtypeOption(options, Float64)), WithOrder(order))
	ones := fn.Apply(fn.Diagonal{Offset: k, Axis2: 1}, eye.value())
	if err := core.MapInto(ones, op.Copy, Bool, core.Scalar(true)); err != nil {
		return fail(cmp.Or(eye.Err(), err))
	}
	return eye
}

// Identity is numpy.identity: the square [Eye], with [As].
func Identity(n int, options ...Option) Array {
	if err := keyword.Check(options, "dtype"); err != nil {
		return fail(err)
	}
	return Eye(n, options...)
}

// Tri is numpy.tri, with [WithM] and [WithK]: n rows with ones on and below a diagonal, and zeros above
// it. It is float64 unless [As] says otherwise.
func Tri(n int, options ...Option) Array {
	r := keyword.Read(nil, options, "m", "k", "dtype")
	columns, k := r.Int("m", n), r.Int("k", 0)
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(core.Cast(band(op.LessEqual, n, columns, k), dtypeOption(options, Float64)))
}

// band is arrange.Band, in which a negative size is none, as in NumPy's tri.
func band(compare op.Code, rows, columns, k int) core.Value {
	return arrange.Band(fn.Direct, compare, fn.Literal(max(rows, 0)), fn.Literal(max(columns, 0)), k)
}

// onDiagonal returns f of a and the option k.
func onDiagonal(a Array, options []Option, f func(x core.Value, k int) core.Value) Array {
	r := keyword.Read(a.Err(), options, "k")
	k := r.Int("k", 0)
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(f(a.value(), k))
}

// Tril is numpy.tril: a copy of matrices with zeros above the main diagonal, or above that of [WithK].
func Tril(a Array, options ...Option) Array {
	return onDiagonal(a, options, func(x core.Value, k int) core.Value { return arrange.Triangle(fn.Direct, x, k, false) })
}

// Triu is numpy.triu: like [Tril], with the zeros below the diagonal.
func Triu(a Array, options ...Option) Array {
	return onDiagonal(a, options, func(x core.Value, k int) core.Value { return arrange.Triangle(fn.Direct, x, k, true) })
}

// Diag is numpy.diag, with [WithK]: for a vector a new matrix that has it on a diagonal, and for a matrix
// a read-only view of that diagonal.
func Diag(a Array, options ...Option) Array {
	return onDiagonal(a, options, func(x core.Value, k int) core.Value {
		y := arrange.Diag(fn.Direct, x, k)
		if x.Rank() == 2 {
			return core.ReadOnly(y)
		}
		return y
	})
}

// DiagFlat is numpy.diagflat, with [WithK]: a new matrix that has all of a's elements on a diagonal.
func DiagFlat(a Array, options ...Option) Array {
	return Diag(wrap(fn.Direct.Ravel(a.value())), options...)
}

// Diagonal is numpy.diagonal, with [WithOffset], [WithAxis1] and [WithAxis2]: a read-only view in which
// the first two axes give way to a last one, their diagonal. To write to it, see [FillDiagonal].
func Diagonal(a Array, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "offset", "axis1", "axis2")
	f := fn.Diagonal{Offset: r.Int("offset", 0), Axis1: r.Int("axis1", 0), Axis2: r.Int("axis2", 1)}
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(core.ReadOnly(fn.Apply(f, a.value())))
}

// FillDiagonal is numpy.fill_diagonal, with [WithWrap]: it writes values, over and over, to the main
// diagonal of a matrix, or of an array whose axes all have one size.
func FillDiagonal[T Operand](a Array, values T, options ...Option) error {
	if r := keyword.Read(a.Err(), options, "wrap"); r.Err != nil {
		return r.Err
	}
	return arrange.FillDiagonal(a.value(), assigned(values, a.DType()), keyword.Get(options, "wrap", false))
}

// Vander is numpy.vander, with [WithN] and [WithIncreasing]: a row of falling powers for each element of
// a vector. Its dtype is that of x with int64.
func Vander(x Array, options ...Option) Array {
	r := keyword.Read(x.Err(), options, "n", "increasing")
	n := r.Int("n", x.Size())
	if r.Err == nil && x.NDim() != 1 {
		r.Err = core.Errorf(core.ErrShape, "%v must be a vector", x.value())
	}
	if r.Err != nil {
		return fail(r.Err)
	}
	powers := wrap(arrange.Vander(x.value(), n, promote.NumPy(x.DType(), Int64)))
	if keyword.Get(options, "increasing", false) {
		return powers
	}
	return Copy(FlipLR(powers))
}

// DiagIndices is numpy.diag_indices: the int64 indices of the main diagonal of an array with two axes,
// or [WithNDim], of size n.
func DiagIndices(n int, options ...Option) []Array {
	r := keyword.Read(nil, options, "ndim")
	rank := r.Int("ndim", 2)
	if r.Err == nil && rank > core.MaxRank {
		r.Err = core.Errorf(core.ErrLimit, "%d axes are over the limit of %d", rank, core.MaxRank)
	}
	if r.Err != nil {
		return failAll(r.Err, 2)
	}
	indices := make([]Array, max(rank, 0))
	for axis := range indices {
		indices[axis] = wrap(core.Iota(max(n, 0)))
	}
	return indices
}

// DiagIndicesFrom is numpy.diag_indices_from: [DiagIndices] for a, whose axes all have one size.
func DiagIndicesFrom(a Array) []Array {
	if err := arrange.CheckCube(a.value()); err != nil {
		return failAll(err, max(a.NDim(), 2))
	}
	return DiagIndices(slices.Max(a.Shape()), WithNDim(a.NDim()))
}

// TrilIndices is numpy.tril_indices, with [WithK] and [WithM]: the int64 coordinates of what [Tril]
// keeps of a matrix with n rows.
func TrilIndices(n int, options ...Option) (rows, columns Array) {
	return triangleIndices(n, options, false)
}

// TriuIndices is numpy.triu_indices: like [TrilIndices], for [Triu].
func TriuIndices(n int, options ...Option) (rows, columns Array) {
	return triangleIndices(n, options, true)
}

// TrilIndicesFrom is numpy.tril_indices_from, with [WithK]: [TrilIndices] for the matrix a.
func TrilIndicesFrom(a Array, options ...Option) (rows, columns Array) {
	return triangleIndicesFrom(a, options, false)
}

// TriuIndicesFrom is numpy.triu_indices_from, with [WithK]: [TriuIndices] for the matrix a.
func TriuIndicesFrom(a Array, options ...Option) (rows, columns Array) {
	return triangleIndicesFrom(a, options, true)
}

func triangleIndicesFrom(a Array, options []Option, upper bool) (rows, columns Array) {
	r := keyword.Read(a.Err(), options, "k")
	if r.Err == nil && a.NDim() != 2 {
		r.Err = core.Errorf(core.ErrShape, "%v must be a matrix", a.value())
	}
	if r.Err != nil {
		return fail(r.Err), fail(r.Err)
	}
	return triangleIndices(a.Shape()[0], append([]Option{WithM(a.Shape()[1])}, options...), upper)
}

func triangleIndices(n int, options []Option, upper bool) (rows, columns Array) {
	r := keyword.Read(nil, options, "k", "m")
	m, k := r.Int("m", n), r.Int("k", 0)
	var kept core.Value
	switch {
	case r.Err != nil:
		kept = core.Fail(r.Err)
	case upper:
		kept = core.Map(op.Not, Bool, band(op.Less, n, m, k))
	default:
		kept = band(op.LessEqual, n, m, k)
	}
	if kept.Err() != nil {
		return wrap(kept), wrap(kept)
	}
	both := NonZero(wrap(kept))
	return both[0], both[1]
}
