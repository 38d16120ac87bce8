package linalg

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

func singular(a Value) error {
	return core.Errorf(core.ErrArgument, "%v: %w; least squares and the pseudo-inverse take any", a, ErrSingular)
}

// Solve returns the x with a x = b. B is one vector, or else matrices whose batch broadcasts with a's.
func Solve(a, b Value) Value {
	if b.Rank() == 1 {
		return fn.Direct.Squeeze(Solve(a, asColumn(b)), []int{-1})
	}
	return solve(factorisation{kind: op.Solve, failure: singular}, a, b)
}

// SolveTriangular is [Solve] for matrices b, from the lower or upper triangle of a. A zero on its
// diagonal gives infinities or NaN.
func SolveTriangular(a, b Value, lower bool) Value {
	if lower {
		return solve(factorisation{kind: op.SolveLower}, a, b)
	}
	return solve(factorisation{kind: op.SolveUpper}, a, b)
}

func solve(f factorisation, a, b Value) Value {
	dtype, err := resultType(a, b)
	if err == nil {
		err = checkSquare(a)
	}
	if err != nil {
		return core.Fail(err)
	}
	n := a.Size(-1)
	batch, err := core.BroadcastShapes(batchOf(a), batchOf(b))
	if err != nil || b.Rank() < 2 || b.Size(-2) != n {
		return core.Failf(core.ErrShape, "%v and %v: the right-hand side must have %d rows, and the leading axes must broadcast", a, b, n)
	}
	f.results = []result{{dtype, []int{n, b.Size(-1)}}}
	stretch := func(m Value) Value {
		return core.Broadcast(fn.Direct.As(m, dtype), slices.Concat(batch, []int{n, m.Size(-1)}))
	}
	x := f.of(stretch(a), stretch(b))[0]
	if !a.IsRecorded() && !b.IsRecorded() {
		return x
	}
	a = core.Saved(a)
	x = core.WithGradient(x, []Value{a, b}, func(g Value) []Value {
		if f.kind == op.Solve {
			gb := solve(f, adjoint(a), g)
			return []Value{neg(product(gb, adjoint(x))), gb}
		}
		lower := f.kind == op.SolveLower
		gb := SolveTriangular(adjoint(a), g, !lower)
		return []Value{Triangle(neg(product(gb, adjoint(x))), lower), gb}
	})
	return save(&x)
}

// Triangle keeps the lower or upper triangle of square matrices, and zeroes the rest.
func Triangle(a Value, lower bool) Value {
	if lower {
		return calc(a, a).Where(below(op.LessEqual, a.Size(-1)), a, 0)
	}
	return calc(a, a).Where(below(op.Less, a.Size(-1)), 0, a)
}

// Inv returns the inverse.
func Inv(a Value) Value { return invert(a, singular) }

// invert gives NaN for a singular matrix if there is no failure.
func invert(a Value, failure func(Value) error) Value {
	a = squares(a)
	return solve(factorisation{kind: op.Solve, failure: failure}, a, eye(a.Size(-1), a.DType()))
}

// determinant returns the determinant, its sign and the logarithm of its magnitude, without gradients.
func determinant(a Value) (det, sign, logarithm Value) {
	all := factorisation{
		kind: op.Determinant, results: []result{{a.DType(), []int{3}}},
		ofEmpty: func(_ int, shape []int, dtype core.DType) Value {
			return core.Broadcast(core.Cast(core.Constant(core.FromSlice([]int{1, 1, 0}, []int{3})), dtype), shape)
		},
	}.of(a)[0]
	part := func(i int, dtype core.DType) Value {
		return core.Cast(core.Reshape(fn.Part(all, all.Rank()-1, i, i+1), batchOf(a)), dtype)
	}
	return part(0, a.DType()), part(1, a.DType()), part(2, fn.RealOf(a.DType()))
}

// Det returns the determinant. It has a gradient at singular matrices too.
func Det(a Value) Value {
	if a = squares(a); a.Err() != nil {
		return a
	}
	det, sign, _ := determinant(a)
	det = withGradient(det, a, func(g Value) Value {
		c, isSingular := calc(a, a), perMatrix(isZero(sign))
		regular := c.Where(isSingular, eye(a.Size(-1), a.DType()), a)
		adjugate := c.Where(isSingular, singularAdjugate(a, isSingular), mul(perMatrix(det), invert(regular, nil)))
		return mul(perMatrix(g), adjoint(adjugate))
	})
	return save(&det)
}

// singularAdjugate returns the adjugates of the matrices that are marked as singular. It costs nothing if none is.
func singularAdjugate(a, marked Value) Value {
	return core.Callback("adjugate", func(in []Value) ([]Value, error) {
		a, n := calc(in[0], in[0]).Where(in[1], in[0], 0), in[0].Size(-1)
		if core.NonZero(in[1]).Len() == 0 {
			return []Value{a}, nil
		}
		u, s, vh := SVD(a, false)
		others := core.Reduce(op.Prod, fn.Part(s, s.Rank()-1, 0, n-1), core.ReduceParams{Axes: []int{s.Rank() - 1}})
		last := product(fn.Part(u, u.Rank()-1, n-1, n), fn.Part(vh, vh.Rank()-2, n-1, n))
		return []Value{mul(perMatrix(mul(others, Det(product(u, vh)))), adjoint(last))}, nil
	}, []core.Signature{{DType: a.DType(), Shape: a.Shape()}}, a, marked)[0]
}

// SLogDet returns the determinant's sign and the logarithm of its magnitude.
func SLogDet(a Value) (Value, Value) {
	if a = squares(a); a.Err() != nil {
		return a, a
	}
	_, sign, logarithm := determinant(a)
	rule := func(g Value) Value { return mul(perMatrix(g), adjoint(invert(a, nil))) }
	if a.DType().IsComplex() {
		sign = withGradient(sign, a, func(g Value) Value { return rule(imaginary(mul(g, conj(sign)))) })
	}
	return save(&sign), withGradient(logarithm, a, rule)
}

// imaginary is x without its real part.
func imaginary(x Value) Value { return calc(x, x).Mul(sub(x, conj(x)), 0.5) }

// Cholesky returns the lower L of a = L L', from a's lower triangle, or the upper L' from its upper.
func Cholesky(a Value, upper bool) Value {
	if a = squares(a); a.Err() != nil {
		return a
	}
	if upper {
		return transpose(Cholesky(transpose(a), false))
	}
	l := factorisation{
		kind: op.Cholesky, results: []result{{a.DType(), []int{a.Size(-1), a.Size(-1)}}},
		failure: func(a Value) error { return core.Errorf(core.ErrArgument, "%v: %w", a, ErrNotPositiveDefinite) },
	}.of(a)[0]
	l = withGradient(l, a, func(g Value) Value {
		u := adjoint(l)
		return toLower(SolveTriangular(u, adjoint(SolveTriangular(u, halfLower(product(u, g)), false)), false))
	})
	return save(&l)
}

// MatrixPower multiplies n copies of a, or -n of its inverse, by repeated squaring.
func MatrixPower(a Value, n int) Value {
	if err := checkSquare(a); err != nil {
		return core.Fail(err)
	}
	count := uint(n)
	switch {
	case n == 0:
		return core.Copy(core.Broadcast(eye(a.Size(-1), a.DType()), a.Shape()))
	case n == 1:
		return fn.Alias(a)
	case n < 0:
		a, count = Inv(a), -count
	}
	var power Value
	for ; ; a = product(a, a) {
		if count%2 == 1 && power.IsAbsent() {
			power = a
		} else if count%2 == 1 {
			power = product(power, a)
		}
		if count /= 2; count == 0 {
			return power
		}
	}
}

// TensorInv inverts a as a matrix whose rows are its first ind axes.
func TensorInv(a Value, ind int) Value {
	if err := a.Err(); err != nil {
		return core.Fail(err)
	}
	if ind <= 0 {
		return core.Failf(core.ErrArgument, "ind is %d, and must be positive", ind)
	}
	rows, columns := a.Shape()[:min(ind, a.Rank())], a.Shape()[min(ind, a.Rank()):]
	if rows.Len() != columns.Len() {
		return core.Failf(core.ErrShape, "%v: its first %d axes must hold as many elements as the others", a, ind)
	}
	return core.Reshape(Inv(core.Reshape(a, []int{rows.Len(), rows.Len()})), slices.Concat(columns, rows))
}

// TensorSolve returns the x whose tensordot with a's last axes is b, once axes are moved to a's end.
func TensorSolve(a, b Value, axes []int) Value {
	moved, err := fn.Axes(a, append([]int{}, axes...))
	if err = cmp.Or(core.FirstError(a, b), err); err != nil {
		return core.Fail(err)
	}
	a = core.Transpose(a, append(fn.OtherAxes(a.Rank(), moved...), moved...))
	leading := b.Rank()
	if leading >= a.Rank() { // as NumPy's slice with a negative index has it
		leading = min(leading-a.Rank(), a.Rank())
	}
	shape, n := a.Shape()[leading:], b.Len()
	if shape.Len() != n || a.Shape()[:leading].Len() != n {
		return core.Failf(core.ErrShape, "%v and %v: the first's leading axes, and its others, must each hold as many elements as the second", a, b)
	}
	return core.Reshape(Solve(core.Reshape(a, []int{n, n}), core.Reshape(b, []int{n})), shape)
}
