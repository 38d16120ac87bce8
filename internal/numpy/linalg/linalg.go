// Package linalg is NumPy's products and linear algebra on core values, for both faces.
//
// Matrices are the last two axes, and the others are a batch. As in NumPy, factorisations compute in
// double precision whatever they return. Gradients are written in this package's own functions, so they
// have gradients too. In comments, A' is the conjugate transpose of A.
package linalg

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Value is a core value.
type Value = core.Value

// What can be wrong with a matrix's values. Each comes inside an error of the kind [core.ErrArgument].
var (
	ErrSingular            = errors.New("singular matrix")
	ErrNotPositiveDefinite = errors.New("matrix is not positive definite")
	ErrNotConverged        = errors.New("the iteration did not converge")
)

// resultType returns the dtype of linear algebra on operands, in which integers count as float64.
func resultType(operands ...Value) (core.DType, error) {
	dtype := core.Float32
	if err := core.FirstError(operands...); err != nil {
		return 0, err
	}
	for _, x := range operands {
		if fn.Wide(x.DType()) != x.DType() {
			return 0, core.Errorf(core.ErrDType, "%v: linear algebra takes no 16-bit floats; convert it to float32", x)
		}
		dtype = promote.NumPy(dtype, promote.NumPyQuotient(x.DType()))
	}
	return dtype, nil
}

// matrices returns a in the dtype of its results, or fails unless it has two axes.
func matrices(a Value) Value {
	dtype, err := resultType(a)
	switch {
	case err != nil:
		return core.Fail(err)
	case a.Rank() < 2:
		return core.Failf(core.ErrShape, "%v is no matrix: it needs at least two axes", a)
	}
	a = fn.Direct.As(a, dtype)
	save(&a)
	return a
}

func checkSquare(a Value) error {
	if err := a.Err(); err != nil || (a.Rank() >= 2 && a.Size(-1) == a.Size(-2)) {
		return err
	}
	return core.Errorf(core.ErrShape, "%v is not square: it needs two last axes of one size", a)
}

// squares is [matrices] for square ones.
func squares(a Value) Value {
	if err := checkSquare(a); err != nil {
		return core.Fail(err)
	}
	return matrices(a)
}

func batchOf(a Value) core.Shape { return a.Shape()[:max(a.Rank()-2, 0)] }

// A result is what a kernel gives for one matrix: a matrix, a vector, or nothing if it has no shape.
type result struct {
	dtype core.DType
	shape []int
}

// A factorisation is a call of [kernels.Factorize].
type factorisation struct {
	kind    op.Factorization
	results []result
	failure func(a Value) error // nil to accept what the kernel leaves
	// ofEmpty gives the results for matrices with no elements. By default they are identity matrices.
	ofEmpty func(i int, shape []int, dtype core.DType) Value
}

// of runs f on operands of one dtype and batch shape. The results have no gradient.
func (f factorisation) of(operands ...Value) []Value {
	if err := core.FirstError(operands...); err != nil {
		return slices.Repeat([]Value{core.Fail(err)}, len(f.results))
	}
	a, signatures := operands[0], make([]core.Signature, len(f.results))
	for i, r := range f.results {
		signatures[i] = core.Signature{DType: double(r.dtype), Shape: append(batchOf(a), r.shape...)}
	}
	var values []Value
	if a.Len() == 0 {
		for i, s := range signatures {
			values = append(values, f.empty(i, s))
		}
	} else {
		values = core.CallKernel("linalg", f.kernel(batchOf(a).Len(), core.Input(a.DType(), a.Shape())), signatures, double(a.DType()), operands...)
	}
	for i, y := range values {
		if dtype := f.results[i].dtype; y.DType() != dtype {
			values[i] = fn.Consumed(y, core.Cast(y, dtype))
		}
	}
	return values
}

// kernel gives every array the three axes that the kernel takes. Errors describe the matrices as like.
func (f factorisation) kernel(count int, like Value) func(out, in []strided.Array) error {
	regroup := func(a *strided.Array, shape []int) {
		offset := a.Offset
		a.Layout = strided.RowMajor(a.Type, slices.Concat([]int{count, 1}[:3-len(shape)], shape))
		a.Offset = offset
	}
	return func(out, in []strided.Array) error {
		for i := range in {
			regroup(&in[i], in[i].Shape[len(in[i].Shape)-2:])
		}
		for i := range out {
			regroup(&out[i], f.results[i].shape)
		}
		if !kernels.Factorize(f.kind, out, in) && f.failure != nil {
			return f.failure(like)
		}
		return nil
	}
}

func (f factorisation) empty(i int, s core.Signature) Value {
	switch {
	case s.Shape.Len() == 0:
		return core.Copy(core.Full(s.Shape, 0, s.DType))
	case f.ofEmpty != nil:
		return core.Copy(f.ofEmpty(i, s.Shape, s.DType))
	}
	return core.Copy(core.Broadcast(eye(f.results[i].shape[0], s.DType), s.Shape))
}

func double(d core.DType) core.DType { return promote.NumPy(d, core.Float64) }

// skipped is the shape of an optional result that is not wanted.
var skipped = []int{0, 0}

// withGradient is [core.WithGradient] for a function of one input.
func withGradient(y, x Value, rule func(g Value) Value) Value {
	if !x.IsRecorded() {
		return y
	}
	return core.WithGradient(y, []Value{x}, func(g Value) []Value { return []Value{rule(g)} })
}

// save returns a value that a gradient rule reads, and leaves the rule a handle of its own.
func save(x *Value) Value {
	own := *x
	if own.IsRecorded() {
		*x = core.Saved(own)
	}
	return own
}

// The rest of this file is the notation of the formulas. Each computes in its operands' common dtype.

func calc(a, b Value) fn.Calc {
	return fn.Direct.In(promote.NumPy(cmp.Or(a.DType(), core.Bool), cmp.Or(b.DType(), core.Bool)))
}

func add(a, b Value) Value   { return calc(a, b).Add(a, b) }
func sub(a, b Value) Value   { return calc(a, b).Sub(a, b) }
func mul(a, b Value) Value   { return calc(a, b).Mul(a, b) }
func neg(a Value) Value      { return core.Map(op.Negative, a.DType(), a) }
func isZero(a Value) Value   { return calc(a, a).Equal(a, 0) }
func asRow(v Value) Value    { return fn.Direct.ExpandDims(v, -2) }
func asColumn(v Value) Value { return fn.Direct.ExpandDims(v, -1) }

// perMatrix lets one number for each matrix broadcast against the matrices.
func perMatrix(x Value) Value { return fn.Direct.ExpandDims(x, -2, -1) }

// product multiplies matrices, from the left.
func product(a Value, others ...Value) Value {
	for _, b := range others {
		a = core.MatMul(a, b, calc(a, b).DType)
	}
	return a
}

// reciprocal is 1/x, and 0 where x is.
func reciprocal(x Value) Value {
	c, zero := calc(x, x), isZero(x)
	return c.Where(zero, 0, c.Div(1, c.Where(zero, 1, x)))
}

func conj(x Value) Value {
	if !x.DType().IsComplex() {
		return x
	}
	return core.Map(op.Conj, x.DType(), x)
}

func transpose(a Value) Value { return fn.Direct.SwapAxes(a, -2, -1) }

func adjoint(a Value) Value { return transpose(conj(a)) }

// below compares each element's column with its row, in a matrix of side n.
func below(code op.Code, n int) Value {
	return core.Map(code, core.Int64, core.Iota(n), asColumn(core.Iota(n)))
}

func eye(n int, dtype core.DType) Value { return core.Cast(below(op.Equal, n), dtype) }

// diagonalMatrix puts vectors on the diagonals of zeros.
func diagonalMatrix(v Value) Value { return calc(v, v).Where(below(op.Equal, v.Size(-1)), asRow(v), 0) }

// halfLower is a's lower triangle, with half its diagonal.
func halfLower(a Value) Value {
	c, n := calc(a, a), a.Size(-1)
	return c.Where(below(op.Less, n), a, c.Where(below(op.Equal, n), c.Mul(a, 0.5), 0))
}

// hermitian is the Hermitian matrix that has a's lower triangle.
func hermitian(a Value) Value {
	half := halfLower(a)
	return add(half, adjoint(half))
}

// toLower takes the gradient of a Hermitian matrix to the lower triangle that it was read from.
func toLower(g Value) Value { return halfLower(add(g, adjoint(g))) }
