package stats

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// PolyVal is NumPy's polyval. It takes coefficients along the first axis, highest power first, and x.
type PolyVal struct{}

func (PolyVal) Expand(in []Value) Value {
	p, x := in[0], in[1]
	if p.Rank() == 0 {
		return core.Failf(core.ErrShape, "the coefficients are %v, and must have an axis", p)
	}
	c, y := mixed(p, x), core.Copy(core.Full(x.Shape(), 0, x.DType()))
	steps := p.Size(0)
	if p.Len() == 0 || x.Len() == 0 {
		steps = min(steps, 1)
	}
	if steps > maxCoefficients && (p.IsSymbolic() || x.IsSymbolic()) {
		return core.Failf(core.ErrLimit, "%v: a compiled polynomial has at most %d coefficients", p, maxCoefficients)
	}
	for i := range steps {
		y = fn.Consumed(y, c.Mul(y, x))
		y = fn.Consumed(y, c.Add(y, core.Reshape(run(p, 0, i, 1), p.Shape()[1:])))
	}
	return y
}

// maxCoefficients bounds the nodes that PolyVal builds.
const maxCoefficients = 1 << 16

// PolyCombine adds or subtracts polynomials.
func PolyCombine(code op.Code, a, b Value) Value {
	a, b = atLeast1D(a), atLeast1D(b)
	if err := cmp.Or(checkVector("a1", a), checkVector("a2", b)); err != nil {
		return core.Fail(err)
	}
	padded := func(p Value) Value {
		return join(0, core.Full([]int{max(a.Len(), b.Len()) - p.Len()}, 0, p.DType()), p)
	}
	return mixed(a, b).Of(code, padded(a), padded(b))
}

// PolyMul is NumPy's polymul, which drops leading zeros first.
func PolyMul(a, b Value) Value {
	a, b = atLeast1D(a), atLeast1D(b)
	if err := cmp.Or(checkVector("a1", a), checkVector("a2", b)); err != nil {
		return core.Fail(err)
	}
	return Convolve(fromFirst(a, a), fromFirst(b, b), "full")
}

// fromFirst returns p from the first position where significant is not zero, or else one last coefficient.
func fromFirst(p, significant Value) Value {
	positions, err := elements.As[int](core.NonZero(significant))
	switch {
	case err != nil:
		return core.Fail(err)
	case len(positions) > 0:
		return span(p, 0, positions[0], 0)
	case p.Len() == 0:
		return core.Full([]int{1}, 0, p.DType())
	}
	return span(p, 0, -1, 0)
}

// PolyDiv is NumPy's polydiv. The remainder's length depends on the data.
func PolyDiv(u, v Value) (quotient, remainder Value) {
	u, v = atLeast1D(u), atLeast1D(v)
	err := cmp.Or(checkVector("u", u), checkVector("v", v))
	if err == nil && (u.Len() == 0 || v.Len() == 0) {
		err = core.Errorf(core.ErrShape, "%v and %v: a polynomial has at least one coefficient", u, v)
	}
	if err != nil {
		return core.Fail(err), core.Fail(err)
	}
	c := direct.In(promote.NumPy(promote.NumPyQuotient(u.DType()), promote.NumPyQuotient(v.DType())))
	// Long division. The window holds the coefficients that the next step changes.
	n, scale := v.Len(), c.Div(1, item(v, 0))
	window := core.Cast(run(u, 0, 0, min(n-1, u.Len())), c.DType)
	var digits, residues []Value
	for next := n - 1; next < u.Len(); next++ {
		window = join(0, window, direct.As(run(u, 0, next, 1), c.DType))
		digit := c.Mul(scale, run(window, 0, 0, 1))
		window = c.Sub(window, c.Mul(digit, v))
		digits, residues = append(digits, digit), append(residues, core.Copy(run(window, 0, 0, 1)))
		window = run(window, 0, 1, n-1)
	}
	if digits == nil {
		digits = append(digits, core.Full([]int{1}, 0, c.DType))
	}
	const negligible = 1e-8
	remainder = join(0, append(residues, window)...)
	remainder = fromFirst(remainder, not(doubles.Of(op.LessEqual, c.Of(op.Abs, remainder), negligible)))
	if remainder.Err() != nil {
		return remainder, remainder
	}
	return join(0, digits...), remainder
}

// PolyDer is NumPy's polyder.
func PolyDer(p Value, order int) Value {
	if err := cmp.Or(checkVector("p", p), checkOrder(order)); err != nil {
		return core.Fail(err)
	}
	for range min(order, max(p.Len(), 1)) {
		powers := reversed(span(core.Iota(p.Len()), 0, 1, 0))
		p = mixed(p, powers).Mul(span(p, 0, 0, -1), powers)
	}
	return p
}

func checkOrder(order int) error {
	if order < 0 {
		return core.Errorf(core.ErrArgument, "the order is %d, and cannot be negative", order)
	}
	return nil
}

// PolyInt is NumPy's polyint, with optional constants of integration: one for all, or one for each.
func PolyInt(p Value, order int, constants Value) Value {
	k := atLeast1D(cmp.Or(constants, core.Scalar(0.0)))
	if err := cmp.Or(checkVector("p", p), checkOrder(order), checkVector("k", k)); err != nil {
		return core.Fail(err)
	}
	if k.Len() != 1 && k.Len() < order {
		return core.Failf(core.ErrShape, "%d integrations take one constant, or one each, not %v", order, k)
	}
	const longest = 1 << 16 // Long before that, 1/order! is zero.
	if order > longest {
		return core.Failf(core.ErrLimit, "the order is %d, and may be at most %d", order, longest)
	}
	for i := range order {
		powers := ints.Sub(p.Len(), core.Iota(p.Len()))
		p = join(0, direct.In(promote.NumPyQuotient(commonDType(p, powers))).Div(p, powers), run(k, 0, min(i, k.Len()-1), 1))
	}
	return p
}

// fromRoots is NumPy's poly of a vector. It is real if the roots come in conjugate pairs.
func fromRoots(roots Value) Value {
	if err := checkVector("the roots", roots); err != nil {
		return core.Fail(err)
	}
	if roots.Len() == 0 {
		return core.Scalar(1.0)
	}
	c := like(roots)
	if !isInexact(c.DType) || c.DType.Size() == 2 {
		c = doubles
	}
	p, zero := core.Full([]int{1}, 1, c.DType), core.Full([]int{1}, 0, c.DType)
	for i := range roots.Len() {
		p = c.Sub(join(0, p, zero), join(0, zero, c.Mul(p, item(roots, i))))
	}
	if !c.DType.IsComplex() {
		return p
	}
	paired, err := number[bool](All(c.Equal(core.Sort(roots, 0), core.Sort(conjugate(roots), 0)), Fold{}))
	switch {
	case err != nil:
		return core.Fail(err)
	case paired:
		return c.Of(op.Real, p)
	}
	return p
}
