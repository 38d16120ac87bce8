// Package linalg is numpy.linalg.
//
// Matrices are an array's last two axes, and the others are a batch. Results are new arrays. They are
// single precision if all operands are float32 or complex64, and otherwise double; integers count as
// float64, and factorisations refuse 16-bit floats. As in NumPy, those compute in double precision.
//
// Every function has gradients, of any order, unless it says otherwise. One that reads a single triangle
// gives its whole gradient to that triangle. Eigenvectors and singular vectors are not unique, so their
// signs may differ from NumPy's, and their gradients are for results that do not depend on the choice.
package linalg

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/linalg"
	"github.com/mxnp/mxnp/np"
)

// These stand for NumPy's LinAlgError, for errors.Is. Such an error is also of the kind [core.ErrArgument].
var (
	ErrSingular            = linalg.ErrSingular
	ErrNotPositiveDefinite = linalg.ErrNotPositiveDefinite
	ErrNotConverged        = linalg.ErrNotConverged
)

func wrap(v core.Value) np.Array { return face.Wrap[np.Array](v) }

// checked returns a's value, which is failed if an option does not apply.
func checked(a np.Array, options []np.Option, allowed ...string) core.Value {
	if err := cmp.Or(a.Err(), keyword.Check(options, allowed...)); err != nil {
		return core.Fail(err)
	}
	return face.Value(a)
}

// Solve is numpy.linalg.solve: the x with a x = b, or [ErrSingular]. B is one vector if it has one
// axis, and otherwise matrices whose batch broadcasts with a's.
func Solve(a, b np.Array) np.Array { return wrap(linalg.Solve(face.Value(a), face.Value(b))) }

// Inv is numpy.linalg.inv: the inverse, or [ErrSingular].
func Inv(a np.Array) np.Array { return wrap(linalg.Inv(face.Value(a))) }

// Det is numpy.linalg.det. At a singular matrix it has a first gradient only.
func Det(a np.Array) np.Array { return wrap(linalg.Det(face.Value(a))) }

// SLogDet is numpy.linalg.slogdet. A singular matrix gives 0 and minus infinity.
func SLogDet(a np.Array) (sign, logAbsDet np.Array) {
	s, l := linalg.SLogDet(face.Value(a))
	return wrap(s), wrap(l)
}

// MatrixPower is numpy.linalg.matrix_power, in a's dtype. A negative n inverts a first, and 1 gives a view.
func MatrixPower(a np.Array, n int) np.Array { return wrap(linalg.MatrixPower(face.Value(a), n)) }

// WithInd is ind= of [TensorInv].
func WithInd(ind int) np.Option { return keyword.Value("ind", ind) }

// TensorInv is numpy.linalg.tensorinv: the inverse of a as a matrix whose rows are its first [WithInd]
// axes, 2 by default.
func TensorInv(a np.Array, options ...np.Option) np.Array {
	return wrap(linalg.TensorInv(checked(a, options, "ind"), keyword.Get(options, "ind", 2)))
}

// TensorSolve is numpy.linalg.tensorsolve: the x whose product with a's last axes is b. [np.Axes] moves
// some of a's axes to its end first.
func TensorSolve(a, b np.Array, options ...np.Option) np.Array {
	return wrap(linalg.TensorSolve(checked(a, options, "axes"), face.Value(b), keyword.GetInts(options, "axes")))
}

// MatMul is numpy.linalg.matmul: [np.MatMul].
func MatMul(a, b np.Array) np.Array { return np.MatMul(a, b) }

// TensorDot is numpy.linalg.tensordot: [np.TensorDot].
func TensorDot(a, b np.Array, options ...np.Option) np.Array { return np.TensorDot(a, b, options...) }

// VecDot is numpy.linalg.vecdot: [np.VecDot], with [np.Axis].
func VecDot(a, b np.Array, options ...np.Option) np.Array {
	return np.VecDot(wrap(checked(a, options, "axis")), b, options...)
}

// Cross is numpy.linalg.cross: [np.Cross], with [np.Axis].
func Cross(a, b np.Array, options ...np.Option) np.Array {
	return np.Cross(wrap(checked(a, options, "axis")), b, options...)
}

// Outer is numpy.linalg.outer: [np.Outer], for vectors only.
func Outer(a, b np.Array) np.Array {
	if cmp.Or(a.Err(), b.Err()) == nil && (a.NDim() != 1 || b.NDim() != 1) {
		return wrap(core.Failf(core.ErrShape, "%v and %v: both must have one axis; np.Outer flattens", face.Value(a), face.Value(b)))
	}
	return np.Outer(a, b)
}

// MultiDot is numpy.linalg.multi_dot: the product of two or more matrices, in the order that takes the
// least work. The first and last may be vectors.
func MultiDot(arrays []np.Array, options ...np.Option) np.Array {
	return wrap(checked(wrap(linalg.MultiDot(face.Values(arrays))), options))
}

// MatrixTranspose is numpy.linalg.matrix_transpose: the view with the last two axes exchanged.
func MatrixTranspose(x np.Array) np.Array { return np.MatrixTranspose(x) }

func lastDiagonal(options []np.Option) fn.Diagonal {
	offset, _ := keyword.GetInt(options, "offset", 0)
	return fn.Diagonal{Offset: offset, Axis1: -2, Axis2: -1}
}

// Diagonal is numpy.linalg.diagonal: a read-only view of each matrix's diagonal [np.WithOffset].
func Diagonal(x np.Array, options ...np.Option) np.Array {
	return wrap(core.ReadOnly(fn.Apply(lastDiagonal(options), checked(x, options, "offset"))))
}

// Trace is numpy.linalg.trace: [np.Trace] of each matrix, with [np.WithOffset] and [np.As].
func Trace(x np.Array, options ...np.Option) np.Array {
	dtype := keyword.Get[np.DType](options, "dtype", 0)
	return wrap(linalg.Trace(fn.Direct, checked(x, options, "offset", "dtype"), lastDiagonal(options), dtype))
}
