package core

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/view"
	"github.com/mxnp/mxnp/kernels/op"
)

// gradientRule returns a function that gives operand i's gradient, given g, the result's. That may
// still have the broadcast shape and the compute dtype, and is absent where it is zero.
func gradientRule(n *node, g Value) func(i int) Value {
	if m, ok := n.primitive.(marker); ok {
		var grads []Value
		if m.gradient != nil {
			grads = m.gradient(g)
		}
		return func(i int) Value {
			if i == 0 || i > len(grads) {
				return Value{}
			}
			return grads[i-1]
		}
	}
	return func(i int) Value {
		if n.operands[i].DType().IsInteger() != n.result.DType().IsInteger() {
			return Value{} // An index, or rounding.
		}
		if n.isComplex() {
			return complexGradient(n.primitive, i, g, n.operands, n.result)
		}
		return operandGradient(n.primitive, i, g, n.operands, n.result)
	}
}

func operandGradient(primitive driver.Primitive, i int, g Value, in []Value, y Value) Value {
	x, c := in[i], calc(y.DType())
	switch p := primitive.(type) {
	case driver.Map:
		return mapGradient(p.Steps[0], i, g, in, y)
	case driver.Reduce:
		return reduceGradient(p.Op, g, x, y)
	case driver.Scan:
		return scanGradient(p, g, x, y)
	case driver.Sort:
		if !p.Indices {
			return Scatter(zerosLike(x), alongAxis(ArgSort(x, p.Axis), p.Axis), g, false)
		}
	case driver.Softmax:
		sum := func(v Value) Value { return Reduce(op.Sum, v, ReduceParams{Axes: []int{p.Axis}, KeepDims: true}) }
		if p.Log {
			return c.sub(g, c.mul(c.of(op.Exp, y), sum(g)))
		}
		return c.mul(y, c.sub(g, sum(c.mul(g, y))))
	case driver.MatMul:
		left, right := g, swapLast(in[1])
		if i == 1 {
			left, right = swapLast(in[0]), g
		}
		return MatMul(left, right, y.DType())
	case driver.Conv:
		return convPart(p, i, in[0], in[1], g)
	case driver.ConvTranspose:
		return convPart(driver.Conv(p), 2-i, g, in[1], in[0])
	case driver.ConvWeightGradient:
		return convPart(driver.Conv(p), 2*i, in[0], g, in[1])
	case driver.Pool:
		return poolGradient(p, g, x)
	case driver.Unpool:
		return apply(driver.Pool(p), x.DType(), x.shape(), g)
	default:
		return movementGradient(primitive, i, g, in)
	}
	return Value{}
}

// movementGradient covers the primitives that only move elements about.
func movementGradient(primitive driver.Primitive, i int, g Value, in []Value) Value {
	x := in[i]
	switch p := primitive.(type) {
	case view.Reshape:
		return Reshape(g, x.shape())
	case view.Broadcast:
		return g
	case view.Transpose:
		inverse := make([]int, len(p.Axes))
		for to, from := range p.Axes {
			inverse[from] = to
		}
		return Transpose(g, inverse)
	case view.Slice:
		return apply(view.Update{Slice: p}, x.DType(), x.shape(), zerosLike(x), g)
	case view.Diagonal:
		n, flat := x.Size(-1), g.Shape()
		flat[len(flat)-1] = n * n
		diagonal := view.Concat{}.Part(len(flat), 0)
		diagonal.Step[len(flat)-1] = n + 1
		return Reshape(apply(view.Update{Slice: diagonal}, x.DType(), flat, Full(flat, 0, x.DType()), g), x.shape())
	case view.Update:
		if i == 0 {
			return apply(p, x.DType(), x.shape(), g, zerosLike(in[1]))
		}
		return apply(p.Slice, x.DType(), x.shape(), g)
	case view.Concat:
		start := 0
		for _, before := range in[:i] {
			start += before.Size(p.Axis)
		}
		return apply(p.Part(x.Rank(), start), x.DType(), x.shape(), g)
	case driver.Gather:
		if i == 0 {
			return Scatter(zerosLike(x), in[1:], g, true)
		}
	case view.Scattered:
		return scatterGradient(p.Add, i, g, in[1], in[2:])
	}
	return Value{}
}

func scatterGradient(add bool, i int, g, updates Value, indices []Value) Value {
	switch {
	case i > 1:
		return Value{}
	case i == 0 && add:
		return g
	case i == 0:
		return Scatter(g, indices, zerosLike(updates), false)
	case add:
		return Gather(g, indices)
	}
	// Of several updates to one element, only the last has any effect.
	serial := Reshape(Iota(updates.Len()), updates.shape())
	winner := Gather(Scatter(Full(g.shape(), 0, Int64), indices, serial, false), indices)
	return calc(g.DType()).where(Map(op.Equal, Int64, winner, serial), Gather(g, indices), 0)
}

// convPart returns the gradient of one of the three arrays that a convolution relates (0 the data,
// 1 the weight, 2 the result) from the other two, taking only its shape from that one.
func convPart(p driver.Conv, part int, data, weight, result Value) Value {
	roles := []Value{data, weight, result}
	like, others := roles[part], slices.Delete(slices.Clone(roles), part, part+1)
	if err := FirstError(others...); err != nil {
		return Fail(err)
	}
	switch part {
	case 0:
		return apply(driver.ConvTranspose(p), like.DType(), like.shape(), result, weight)
	case 1:
		return apply(driver.ConvWeightGradient(p), like.DType(), like.shape(), data, result)
	}
	return apply(p, like.DType(), like.shape(), data, weight)
}

func poolGradient(p driver.Pool, g, x Value) Value {
	if p.Op != op.PoolMax {
		return apply(driver.Unpool(p), x.DType(), x.shape(), g)
	}
	if err := x.Err(); err != nil {
		return Fail(err)
	}
	maps, area := x.Size(0)*x.Size(1), Shape(x.shape()[2:]).Len()
	if x.Len() == 0 {
		return Value{}
	}
	flat := []int{maps, g.Len() / maps}
	at := Reshape(apply(driver.Pool{Op: op.PoolArgMax, Windows: p.Windows}, Int64, g.shape(), x), flat)
	g = calc(x.DType()).where(Map(op.Less, Int64, at, Scalar(0)), 0, Reshape(g, flat))
	return Reshape(Scatter(Full([]int{maps, area}, 0, x.DType()), alongAxis(at, 1), g, true), x.shape())
}

func reduceGradient(r op.Reduction, g, x, y Value) Value {
	c := calc(y.DType())
	p := ReduceParams{KeepDims: true, DType: y.DType()}
	for axis, size := range x.shape() {
		if size != y.Size(axis) {
			p.Axes = append(p.Axes, axis)
		}
	}
	switch r {
	case op.Sum:
		return Broadcast(g, x.shape())
	case op.Max, op.Min: // Ties share it.
		chosen := c.of(op.Equal, x, y)
		return c.where(chosen, c.div(g, Reduce(op.Sum, chosen, p)), 0)
	case op.Prod:
		return c.mul(g, productOfOthers(x, p))
	}
	return Value{}
}

// productOfOthers multiplies the products before and after each element. Dividing the whole
// product by the element would fail at zeros.
func productOfOthers(x Value, p ReduceParams) Value {
	c, others := calc(p.DType), Full(x.shape(), 1, p.DType)
	for _, axis := range p.Axes {
		before := productBefore(x, axis, p.DType)
		after := flip(productBefore(flip(x, axis), axis, p.DType), axis)
		others = c.mul(others, c.mul(before, after))
		x = Reduce(op.Prod, x, ReduceParams{Axes: []int{axis}, KeepDims: true, DType: p.DType})
	}
	return others
}

func productBefore(x Value, axis int, dtype DType) Value {
	return shifted(Scan(op.Prod, x, axis, dtype), axis, 1, 1)
}

func scanGradient(p driver.Scan, g, x, y Value) Value {
	c, g := calc(y.DType()), flip(g, p.Axis)
	if p.Op == op.Sum {
		return flip(Scan(op.Sum, g, p.Axis, y.DType()), p.Axis)
	}
	// From the end, s[i] = g[i] + x[i+1]*s[i+1]. Doubling the reach solves that without dividing by x.
	factor := shifted(Cast(flip(x, p.Axis), y.DType()), p.Axis, 1, 0)
	for reach := 1; reach < x.Size(p.Axis); reach *= 2 {
		g = c.add(g, c.mul(factor, shifted(g, p.Axis, reach, 0)))
		factor = c.mul(factor, shifted(factor, p.Axis, reach, 0))
	}
	return c.mul(flip(g, p.Axis), shifted(y, p.Axis, 1, 1))
}

// shifted moves x's elements along an axis, filling the start.
func shifted(x Value, axis, by, fill int) Value {
	if x.Err() != nil {
		return Fail(x.Err())
	}
	count := max(x.Size(axis)-by, 0)
	kept := Slice(x, rangesWith(x, axis, Range{0, 1, count}))
	return UpdateSlice(Full(x.shape(), fill, x.DType()), rangesWith(x, axis, Range{by, 1, count}), kept)
}

func flip(x Value, axis int) Value {
	return Slice(x, rangesWith(x, axis, Range{x.Size(axis) - 1, -1, x.Size(axis)}))
}

// rangesWith returns the ranges that take r from one axis, and all of the others.
func rangesWith(x Value, axis int, r Range) []Range {
	ranges := make([]Range, x.Rank())
	for i, size := range x.shape() {
		if ranges[i] = (Range{0, 1, size}); i == axis {
			ranges[i] = r
		}
	}
	return ranges
}

func swapLast(x Value) Value {
	axes := make([]int, x.Rank())
	for i := range axes {
		axes[i] = i
	}
	slices.Reverse(axes[len(axes)-2:])
	return Transpose(x, axes)
}

// alongAxis returns the indices that take positions along one axis, and stay in place on the others.
func alongAxis(positions Value, axis int) []Value {
	indices := make([]Value, max(positions.Rank(), axis+1))
	for i := range indices {
		shape := slices.Repeat([]int{1}, len(indices))
		shape[i] = positions.Size(i)
		indices[i] = Reshape(Iota(shape[i]), shape)
	}
	indices[axis] = positions
	return indices
}
