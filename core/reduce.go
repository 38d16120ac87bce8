package core

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/cpu"
	"github.com/mxnp/mxnp/kernels/op"
)

// ReduceParams says what [Reduce] folds.
type ReduceParams struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Axes     []int // distinct and not negative; none folds nothing
	KeepDims bool  // leave the folded axes with size 1
	DType    DType // to compute in and return; x's if zero. Positions are always int64.
}

// Reduce folds axes of x. Float sums are pairwise, and 16-bit floats accumulate in float32.
func Reduce(r op.Reduction, x Value, p ReduceParams) Value {
	if err := checkAxes(x, p.Axes...); err != nil {
		return Fail(err)
	}
	dtype := cmp.Or(p.DType, x.DType())
	switch {
	case r > op.ArgMin:
		return Failf(ErrArgument, "%d is not a reduction", uint8(r))
	case r == op.ArgMax || r == op.ArgMin:
		dtype = Int64
	}
	var room [2][inlineRank]int
	kept, dropped := append(room[0][:0], x.shape()...), room[1][:0]
	for axis, size := range x.shape() {
		switch {
		case !slices.Contains(p.Axes, axis):
			dropped = append(dropped, size)
		case size == 0 && r != op.Sum && r != op.Prod:
			return Failf(ErrShape, "%v: axis %d is empty, so it has no %v", x, axis, r)
		default:
			kept[axis] = 1
		}
	}
	if p.KeepDims {
		dropped = kept
	}
	if plain([]Value{x}) {
		return reduceOnHost(r, x, dtype, kept, dropped)
	}
	folded := apply(driver.Reduce{Op: r}, dtype, slices.Clone(kept), x)
	if p.KeepDims {
		return folded
	}
	return reshapeFresh(folded, slices.Clone(dropped))
}

// reduceOnHost allocates only its result, which it fills in the shape kept and returns in another.
func reduceOnHost(r op.Reduction, x Value, dtype DType, kept, shape []int) Value {
	out := allocate(nil, dtype, kept)
	if out.v.err != nil {
		return out
	}
	cpu.Reduce(r, out.array(), x.array())
	out.v.store.constant = x.isConstant()
	l := &out.v.layout
	setRowMajor(l, l.Shape, l.Strides, shape)
	return out
}

// reshapeFresh reshapes a result that nobody else holds, leaving the new handle its only one.
func reshapeFresh(x Value, shape []int) Value {
	out := Reshape(x, shape)
	_ = x.Release()
	return out
}

// Scan returns the inclusive running sum or product along an axis, computed in dtype.
func Scan(r op.Reduction, x Value, axis int, dtype DType) Value {
	if err := checkAxes(x, axis); err != nil {
		return Fail(err)
	}
	if r != op.Sum && r != op.Prod {
		return Failf(ErrArgument, "there is no running %v", r)
	}
	return apply(driver.Scan{Op: r, Axis: axis}, dtype, x.shape(), x)
}

// Sort sorts along an axis: ascending, stable, and with NaN last.
func Sort(x Value, axis int) Value {
	if err := checkAxes(x, axis); err != nil {
		return Fail(err)
	}
	return apply(driver.Sort{Axis: axis}, x.DType(), x.shape(), x)
}

// ArgSort returns the int64 positions along an axis that [Sort] would take its elements from.
func ArgSort(x Value, axis int) Value {
	if err := checkAxes(x, axis); err != nil {
		return Fail(err)
	}
	return apply(driver.Sort{Axis: axis, Indices: true}, Int64, x.shape(), x)
}

// Softmax returns exp(x) over its sum along an axis, without overflow.
func Softmax(x Value, axis int) Value { return softmax(x, driver.Softmax{Axis: axis}) }

// LogSoftmax returns the logarithm of [Softmax], without underflow.
func LogSoftmax(x Value, axis int) Value { return softmax(x, driver.Softmax{Axis: axis, Log: true}) }

func softmax(x Value, p driver.Softmax) Value {
	if err := checkAxes(x, p.Axis); err != nil {
		return Fail(err)
	}
	if !x.DType().IsFloat() {
		return Failf(ErrDType, "%v: softmax takes floats", x)
	}
	return apply(p, x.DType(), x.shape(), x)
}
