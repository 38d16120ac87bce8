package feed

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/numpy/format"
)

func (t Target) wasAsked() bool {
	_, ranked := t.Asked.Sizes()
	return ranked
}

func (t Target) shape() core.PartialShape {
	if t.wasAsked() {
		return t.Asked
	}
	return t.Declared
}

// dtype falls back on MXNet's default.
func (t Target) dtype() core.DType { return cmp.Or(t.DType, core.Float32) }

// unfolded gives a table the declared shape, if each row is one sample or the whole table is.
func (t Target) unfolded(table core.Value) core.Value {
	sizes, _ := t.Declared.Sizes()
	if t.wasAsked() || len(sizes) == 0 || slices.Contains(sizes[1:], core.Unknown) {
		return table
	}
	sample := core.Shape(sizes[1:])
	switch {
	case table.Size(1) == sample.Len():
		return core.Reshape(table, append([]int{table.Size(0)}, sample...))
	case len(sample) == 0 && table.Size(0) == 1:
		return core.Reshape(table, []int{table.Len()})
	case len(sample) > 0 && table.Len() == sample.Len() && keepsRows(table.Shape(), sample):
		return core.Reshape(table, append([]int{1}, sample...))
	}
	return table
}

// shaped gives x the shape that was asked for.
func (t Target) shaped(x core.Value) (core.Value, error) {
	if !t.wasAsked() {
		return x, x.Err()
	}
	if _, fits := t.Asked.Merge(core.Partial(x.Shape()...)); fits {
		return x, nil
	}
	sizes, _ := t.Asked.Sizes()
	shape := core.Shape(sizes)
	if free := slices.Index(shape, core.Unknown); free >= 0 {
		shape[free] = 1
		shape[free] = x.Len() / max(shape.Len(), 1)
	}
	if _, err := core.ByteSize(x.DType(), shape); err != nil || shape.Len() != x.Len() {
		return core.Value{}, core.Errorf(core.ErrShape, "it holds %v, whose %d elements do not make the shape %v", x.Shape(), x.Len(), t.Asked)
	}
	if !keepsRows(x.Shape(), shape) {
		return core.Value{}, core.Errorf(core.ErrShape, "it holds %v, which the shape %v would scramble; are its axes in another order?", x.Shape(), shape)
	}
	x = core.Reshape(x, shape)
	return x, x.Err()
}

// keepsRows reports whether a reshape only splits axes or only joins them. Any other, such as
// (H, W, 3) to (3, H, W), is a mistake for a transpose.
func keepsRows(from, to core.Shape) bool {
	within := func(coarse, fine core.Shape) bool {
		for axis := range coarse {
			if !slices.Contains(blockSizes(fine), coarse[axis:].Len()) {
				return false
			}
		}
		return true
	}
	return within(from, to) || within(to, from)
}

func blockSizes(shape core.Shape) []int {
	sizes := make([]int, len(shape)+1)
	for axis := range sizes {
		sizes[axis] = shape[axis:].Len()
	}
	return sizes
}

// typed converts x to the model's dtype. Fractions may be rounded to a narrower float, but a number
// may not overflow or lose its fraction, and whole numbers, which may be indices, stay exact.
func (t Target) typed(x core.Value, mayRound bool) (core.Value, error) {
	dtype := t.dtype()
	if x.DType() == dtype {
		return x, nil
	}
	if x.DType().IsComplex() {
		return core.Value{}, core.Errorf(core.ErrDType, "it holds %v, and input %q takes %v", x.DType(), t.Name, dtype)
	}
	y := core.Cast(x, dtype)
	before, err := core.ToSlice[float64](core.Cast(x, core.Float64))
	if err != nil {
		return core.Value{}, err
	}
	after, err := core.ToSlice[float64](core.Cast(y, core.Float64))
	if err != nil {
		return core.Value{}, err
	}
	mayRound = dtype.IsFloat() && (mayRound || slices.ContainsFunc(before, isNoIndex))
	for i, n := range before {
		if n == after[i] || math.IsNaN(after[i]) || mayRound && !math.IsInf(after[i], 0) {
			continue
		}
		if t.DType == 0 { // nothing is known against the file's own dtype
			return x, nil
		}
		return core.Value{}, core.Errorf(core.ErrDType, "input %q takes %v, in which element %d, %s, would become %s",
			t.Name, dtype, i, format.String(core.Scalar(n)), format.String(core.Scalar(after[i])))
	}
	return y, nil
}

func isNoIndex(n float64) bool {
	return !math.IsNaN(n) && (n != math.Trunc(n) || math.Abs(n) > math.MaxInt64)
}
