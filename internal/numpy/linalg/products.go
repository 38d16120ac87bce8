package linalg

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// The products compute in a dtype that the caller has chosen.

// Common returns NumPy's result type of values, or their first error.
func Common(values ...Value) (core.DType, error) {
	operands := make([]promote.Operand, len(values))
	for i, x := range values {
		operands[i].Array = x
	}
	return promote.Result(operands...)
}

func sizesOf(x Value, axes []int) core.Shape {
	sizes := make(core.Shape, len(axes))
	for i, axis := range axes {
		sizes[i] = x.Size(axis)
	}
	return sizes
}

// TensorDot sums the products of a and b over pairs of axes. The result has a's other axes, then b's.
func TensorDot(a, b Value, aAxes, bAxes []int, dtype core.DType) Value {
	aAxes, aErr := fn.Axes(a, append([]int{}, aAxes...))
	bAxes, bErr := fn.Axes(b, append([]int{}, bAxes...))
	if err := cmp.Or(core.FirstError(a, b), aErr, bErr); err != nil {
		return core.Fail(err)
	}
	summed := sizesOf(a, aAxes)
	if other := sizesOf(b, bAxes); !slices.Equal(summed, other) {
		return core.Failf(core.ErrShape, "%v and %v: the summed axes have sizes %v and %v, and must be equal", a, b, summed, other)
	}
	aKept, bKept := fn.OtherAxes(a.Rank(), aAxes...), fn.OtherAxes(b.Rank(), bAxes...)
	rows, columns := sizesOf(a, aKept), sizesOf(b, bKept)
	left := core.Reshape(core.Transpose(a, append(aKept, aAxes...)), []int{rows.Len(), summed.Len()})
	right := core.Reshape(core.Transpose(b, append(bAxes, bKept...)), []int{summed.Len(), columns.Len()})
	return regrouped(core.MatMul(left, right, dtype), append(rows, columns...))
}

// regrouped reshapes a fresh value, and leaves the result as the only handle on its memory.
func regrouped(fresh Value, shape []int) Value { return fn.Consumed(fresh, core.Reshape(fresh, shape)) }

// TensorDotLast is [TensorDot] over the last n axes of a and the first n of b.
func TensorDotLast(a, b Value, n int, dtype core.DType) Value {
	if core.FirstError(a, b) == nil && (n < 0 || n > min(a.Rank(), b.Rank())) {
		return core.Failf(core.ErrIndex, "%v and %v do not both have %d axes to sum over", a, b, n)
	}
	n = min(max(n, 0), a.Rank())
	return TensorDot(a, b, fn.Span(a.Rank()-n, a.Rank()), fn.Span(0, n), dtype)
}

// Dot sums over the last axis of a and the last but one of b, or its only one. It multiplies by a scalar.
func Dot(a, b Value, dtype core.DType) Value {
	if a.Rank() == 0 || b.Rank() == 0 {
		return core.Map(op.Multiply, dtype, a, b)
	}
	return TensorDot(a, b, []int{-1}, []int{max(b.Rank()-2, 0)}, dtype)
}

// Inner is [Dot] over the last axis of both.
func Inner(a, b Value, dtype core.DType) Value {
	if b.Rank() < 2 || a.Rank() == 0 {
		return Dot(a, b, dtype)
	}
	return TensorDot(a, b, []int{-1}, []int{-1}, dtype)
}

// VDot is the [VecDot] of all the elements.
func VDot(a, b Value, dtype core.DType) Value {
	return VecDot(fn.Direct.Ravel(a), fn.Direct.Ravel(b), 0, dtype)
}

// Outer multiplies each element of a by each of b, as a matrix.
func Outer(a, b Value, dtype core.DType) Value {
	return core.Map(op.Multiply, dtype, asColumn(fn.Direct.Ravel(a)), fn.Direct.Ravel(b))
}

func toLast(x Value, axis int) Value { return fn.Direct.MoveAxes(x, []int{axis}, []int{-1}) }

// VecDot sums the products of a's conjugate and b along an axis of each. The other axes broadcast.
func VecDot(a, b Value, axis int, dtype core.DType) Value {
	if core.FirstError(a, b) == nil && min(a.Rank(), b.Rank()) == 0 {
		return core.Failf(core.ErrShape, "%v and %v: both must be vectors", a, b)
	}
	x, y := toLast(a, axis), toLast(b, axis)
	if err := core.FirstError(x, y); err != nil {
		return core.Fail(err)
	}
	if x.Size(-1) != y.Size(-1) {
		return core.Failf(core.ErrShape, "%v and %v: the vectors have %d and %d elements, and must be equally long", a, b, x.Size(-1), y.Size(-1))
	}
	sums := core.MatMul(asRow(conj(x)), asColumn(y), dtype)
	return regrouped(sums, batchOf(sums))
}

func checkMatrixAndVector(m, v Value, axis int) error {
	if err := core.FirstError(m, v); err != nil || (m.Rank() >= 2 && v.Rank() >= 1 && m.Size(axis) == v.Size(-1)) {
		return err
	}
	return core.Errorf(core.ErrShape, "%v and %v: it takes matrices, and vectors as long as their axis %d", m, v, axis)
}

// MatVec multiplies matrices by column vectors.
func MatVec(m, v Value, dtype core.DType) Value {
	if err := checkMatrixAndVector(m, v, -1); err != nil {
		return core.Fail(err)
	}
	y := core.MatMul(m, asColumn(v), dtype)
	return regrouped(y, append(batchOf(y), m.Size(-2)))
}

// VecMat multiplies conjugated row vectors by matrices.
func VecMat(v, m Value, dtype core.DType) Value {
	if err := checkMatrixAndVector(m, v, -2); err != nil {
		return core.Fail(err)
	}
	y := core.MatMul(asRow(conj(v)), m, dtype)
	return regrouped(y, append(batchOf(y), m.Size(-1)))
}

// Kron is the Kronecker product: a block for each element of a, which is b times that element.
func Kron(a, b Value, dtype core.DType) Value {
	rank := max(a.Rank(), b.Rank())
	a, b = fn.Direct.AtLeast(a, rank), fn.Direct.AtLeast(b, rank)
	var outer, inner, shape []int
	for axis := range rank {
		m, n := a.Size(axis), b.Size(axis)
		shape = append(shape, fn.Literal(m).Times(fn.Literal(n)).N)
		if m != 1 {
			outer, inner = append(outer, m), append(inner, 1)
		}
		if n != 1 {
			outer, inner = append(outer, 1), append(inner, n)
		}
	}
	return regrouped(core.Map(op.Multiply, dtype, core.Reshape(a, outer), core.Reshape(b, inner)), shape)
}

// Cross is the cross product of the vectors of three elements along a's and b's axes, along the result's.
func Cross(a, b Value, aAxis, bAxis, axis int, dtype core.DType) Value {
	x, y := toLast(a, aAxis), toLast(b, bAxis)
	if err := core.FirstError(x, y); err != nil {
		return core.Fail(err)
	}
	if x.Size(-1) != 3 || y.Size(-1) != 3 {
		return core.Failf(core.ErrShape, "%v and %v: the vectors have %d and %d elements, and must have 3", a, b, x.Size(-1), y.Size(-1))
	}
	c, parts := fn.Direct.In(dtype), make([]Value, 3)
	term := func(i, j int) Value { return c.Mul(columns(x, i%3, i%3+1), columns(y, j%3, j%3+1)) }
	for i := range parts {
		parts[i] = c.Sub(term(i+1, i+2), term(i+2, i+1))
	}
	return fn.Direct.MoveAxes(fn.Apply(fn.Concat{Axis: -1}, parts...), []int{-1}, []int{axis})
}

// Trace sums a diagonal, as [fn.Builder.NumPyReduce] does.
func Trace(b *fn.Builder, a Value, diagonal fn.Diagonal, dtype core.DType) Value {
	return b.NumPyReduce(op.Sum, b.Apply(diagonal, a), fn.Over{Axes: []int{-1}, DType: dtype})
}

// maxChain bounds the cubic search for an order. Longer chains are cut into pieces.
const maxChain = 256

// MultiDot multiplies matrices in the order that takes the least work. The first and last may be vectors.
func MultiDot(chain []Value) Value {
	dtype, err := Common(chain...)
	switch {
	case err != nil:
		return core.Fail(err)
	case len(chain) < 2:
		return core.Failf(core.ErrArgument, "it takes at least two arrays, not %d", len(chain))
	case len(chain) == 2:
		return Dot(chain[0], chain[1], dtype)
	}
	for i, x := range chain {
		if x.Rank() != 2 && (x.Rank() != 1 || (i > 0 && i < len(chain)-1)) {
			return core.Failf(core.ErrShape, "array %d is %v: all must be matrices, but the first and last may be vectors", i, x)
		}
	}
	y := inBestOrder(chain[:min(len(chain), maxChain)], dtype)
	for piece := range slices.Chunk(chain[min(len(chain), maxChain):], maxChain) {
		y = fn.Apply(fn.MatMul{DType: dtype}, y, inBestOrder(piece, dtype))
	}
	return y
}

func inBestOrder(chain []Value, dtype core.DType) Value {
	n := len(chain)
	sides := slices.Repeat([]float64{1}, n+1)
	for i, x := range chain {
		if x.Rank() == 2 {
			sides[i], sides[i+1] = float64(x.Size(0)), float64(x.Size(1))
		}
	}
	cost, cut := make([]float64, n*n), make([]int, n*n) // of the product from i to j, at i*n+j
	for span := 1; span < n; span++ {
		for i, j := 0, span; j < n; i, j = i+1, j+1 {
			cost[i*n+j] = math.Inf(1)
			for k := i; k < j; k++ {
				if work := cost[i*n+k] + cost[(k+1)*n+j] + sides[i]*sides[k+1]*sides[j+1]; work < cost[i*n+j] {
					cost[i*n+j], cut[i*n+j] = work, k
				}
			}
		}
	}
	var multiply func(i, j int) Value
	multiply = func(i, j int) Value {
		if i == j {
			return chain[i]
		}
		return fn.Apply(fn.MatMul{DType: dtype}, multiply(i, cut[i*n+j]), multiply(cut[i*n+j]+1, j))
	}
	return multiply(0, n-1)
}
