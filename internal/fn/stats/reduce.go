package stats

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Fold is the keywords of a reduction.
type Fold struct {
	fn.Over
	Where      Value            // the elements that count
	Initial    *promote.Operand // one more element
	Mean       Value            // of a variance, if it is known
	Correction float64          // of a variance
}

// A Reduction folds axes of an array. It takes keywords that have passed [Fold.Check].
type Reduction func(x Value, f Fold) Value

// Check refuses keywords that do not go with x.
func (f Fold) Check(x Value) error {
	if err := firstError(x, f.Where, f.Mean); err != nil {
		return err
	}
	if f.Initial != nil {
		if initial := f.Initial.Value(); initial.Err() != nil || initial.Rank() > 0 {
			return cmp.Or(initial.Err(), core.Errorf(core.ErrShape, "initial is %v, and must be one number", initial))
		}
	}
	if f.Where.IsAbsent() {
		return nil
	}
	if f.Where.DType() != core.Bool {
		return core.Errorf(core.ErrDType, "where is %v, and must be bool", f.Where)
	}
	return core.Broadcast(f.Where, x.Shape()).Err()
}

// lenient lets axis 0 or -1 of a 0-d array stand for no axis, as NumPy's ufuncs do.
func (f Fold) lenient(x Value) fn.Over {
	if x.Rank() == 0 && len(f.Axes) == 1 && (f.Axes[0] == 0 || f.Axes[0] == -1) {
		f.Axes = nil
	}
	return f.Over
}

// masked replaces the elements that do not count.
func (f Fold) masked(x Value, fill any) Value {
	if f.Where.IsAbsent() {
		return x
	}
	return like(x).Where(f.Where, x, fill)
}

// Sum is NumPy's sum.
func Sum(x Value, f Fold) Value { return f.accumulate(x, op.Sum, op.Add, 0) }

// Prod is NumPy's prod.
func Prod(x Value, f Fold) Value { return f.accumulate(x, op.Prod, op.Multiply, 1) }

func (f Fold) accumulate(x Value, r op.Reduction, join op.Code, identity int) Value {
	terms := f.masked(x, identity)
	y := direct.NumPyReduce(r, terms, f.lenient(x))
	if !f.Where.IsAbsent() {
		_ = terms.Release()
	}
	if f.Initial == nil || y.Err() != nil {
		return y
	}
	return like(y).Of(join, y, f.Initial.For(y.DType()))
}

// All is NumPy's all.
func All(x Value, f Fold) Value {
	f.DType = core.Bool
	return Prod(x, f)
}

// Any is NumPy's any.
func Any(x Value, f Fold) Value {
	f.DType = core.Bool
	return Sum(x, f)
}

// CountNonZero is NumPy's count_nonzero.
func CountNonZero(x Value, f Fold) Value { return Sum(direct.As(x, core.Bool), f) }

// Max is NumPy's max.
func Max(x Value, f Fold) Value { return f.extreme(x, op.Max, op.Maximum) }

// Min is NumPy's min.
func Min(x Value, f Fold) Value { return f.extreme(x, op.Min, op.Minimum) }

func (f Fold) extreme(x Value, r op.Reduction, join op.Code) Value {
	switch {
	case f.Initial == nil && !f.Where.IsAbsent():
		return core.Failf(core.ErrArgument, "%v: where may leave nothing to take the %v of, so it needs initial too", x, r)
	case f.Initial == nil:
		return fn.Apply(fn.Reduce{Op: r, Over: f.lenient(x)}, x)
	case x.Len() == 0:
		f.DType = x.DType()
		return Sum(x, f)
	}
	initial := f.Initial.For(x.DType())
	return like(x).Of(join, fn.Apply(fn.Reduce{Op: r, Over: f.lenient(x)}, f.masked(x, initial)), initial)
}

// PeakToPeak is NumPy's ptp.
func PeakToPeak(x Value, f Fold) Value { return like(x).Sub(Max(x, f), Min(x, f)) }

// ArgMax is NumPy's argmax.
func ArgMax(x Value, f Fold) Value { return f.position(x, op.ArgMax) }

// ArgMin is NumPy's argmin.
func ArgMin(x Value, f Fold) Value { return f.position(x, op.ArgMin) }

func (f Fold) position(x Value, r op.Reduction) Value {
	if f.Axes != nil && len(f.Axes) != 1 {
		return core.Failf(core.ErrArgument, "%v: %v takes one axis, not %d", x, r, len(f.Axes))
	}
	return fn.Apply(fn.Reduce{Op: r, Over: f.lenient(x)}, x)
}

// Mean is NumPy's mean.
func Mean(x Value, f Fold) Value {
	f.DType = cmp.Or(f.DType, promote.NumPyQuotient(x.DType()))
	return fn.Apply(fn.Mean{Over: f.Over}, x, f.Where)
}

// Var is NumPy's var.
func Var(x Value, f Fold) Value {
	if f.DType == 0 && !isInexact(x.DType()) {
		f.DType = core.Float64
	}
	return fn.Apply(fn.Variance{Over: f.Over, Correction: f.Correction}, x, f.Where, f.Mean)
}

// Std is NumPy's std.
func Std(x Value, f Fold) Value { return root(Var, x, f) }

// root takes a variance in float32 at least, as it may overflow where its root does not.
func root(variance Reduction, x Value, f Fold) Value {
	dtype := cmp.Or(f.DType, fn.RealOf(promote.NumPyQuotient(x.DType())))
	if fn.Wide(dtype) != dtype {
		f.DType = fn.Wide(dtype)
	}
	y := variance(x, f)
	if !isInexact(dtype) && y.Rank() > 0 {
		return core.Failf(core.ErrDType, "%v: square roots cannot be held in %v; ask for a float dtype", x, dtype)
	}
	return direct.As(direct.In(promote.NumPyQuotient(y.DType())).Of(op.Sqrt, y), dtype)
}

// skipNaN adds x's NaNs to what does not count.
func (f Fold) skipNaN(x Value) Fold {
	switch {
	case !isInexact(x.DType()):
	case f.Where.IsAbsent():
		f.Where = like(x).Equal(x, x)
	default:
		f.Where = logic.Of(op.And, f.Where, like(x).Equal(x, x))
	}
	return f
}

// ofNumbers is a reduction without x's NaNs.
func (f Fold) ofNumbers(r Reduction, x Value) Value {
	numbers := f.skipNaN(x)
	if numbers.Where != f.Where {
		defer numbers.Where.Release() //nolint:errcheck // only hands memory back
	}
	return r(x, numbers)
}

// NaNSum is NumPy's nansum.
func NaNSum(x Value, f Fold) Value { return f.ofNumbers(Sum, x) }

// NaNProd is NumPy's nanprod.
func NaNProd(x Value, f Fold) Value { return f.ofNumbers(Prod, x) }

func (f Fold) checkHoldsNaN(x Value) error {
	if f.DType != 0 && !isInexact(f.DType) {
		return core.Errorf(core.ErrDType, "%v: the result may be NaN, which %v cannot hold", x, f.DType)
	}
	return nil
}

// NaNMean is NumPy's nanmean.
func NaNMean(x Value, f Fold) Value {
	if !isInexact(x.DType()) {
		return Mean(x, f)
	}
	if err := f.checkHoldsNaN(x); err != nil {
		return core.Fail(err)
	}
	f.Over = f.lenient(x)
	return f.ofNumbers(Mean, x)
}

// NaNVar is NumPy's nanvar, which unlike var is never infinite for lack of elements.
func NaNVar(x Value, f Fold) Value {
	if !isInexact(x.DType()) {
		return Var(x, f)
	}
	if err := f.checkHoldsNaN(x); err != nil {
		return core.Fail(err)
	}
	f.Over = f.lenient(x)
	f = f.skipNaN(x)
	defer f.Where.Release() //nolint:errcheck // only hands memory back
	y := Var(x, f)
	count := CountNonZero(f.Where, Fold{Over: fn.Over{Axes: f.Axes, KeepDims: f.KeepDims}})
	return like(y).Where(doubles.Less(f.Correction, count), y, math.NaN())
}

// NaNStd is NumPy's nanstd.
func NaNStd(x Value, f Fold) Value { return root(NaNVar, x, f) }

// NaNMax is NumPy's nanmax.
func NaNMax(x Value, f Fold) Value { return f.extremeNumber(x, Max, op.Maximum, -1) }

// NaNMin is NumPy's nanmin.
func NaNMin(x Value, f Fold) Value { return f.extremeNumber(x, Min, op.Minimum, 1) }

func (f Fold) extremeNumber(x Value, extreme Reduction, join op.Code, losing int) Value {
	if !isInexact(x.DType()) || x.Len() == 0 || f.Initial == nil && !f.Where.IsAbsent() {
		return extreme(x, f)
	}
	c, plain := like(x), Fold{Over: f.Over}
	f = f.skipNaN(x)
	numbers := f.masked(x, infinity(losing, x.DType()))
	y := fn.Consumed(f.Where, c.Where(Any(f.Where, plain), fn.Consumed(numbers, extreme(numbers, plain)), math.NaN()))
	if f.Initial == nil {
		return y
	}
	initial := f.Initial.For(x.DType())
	return c.Where(isNaN(y), initial, c.Where(isNaN(initial), y, c.Of(join, y, initial)))
}

// infinity returns what lies beyond all numbers of a dtype, on the side of sign.
func infinity(sign int, dtype core.DType) Value {
	return core.Cast(core.Scalar(complex(math.Inf(sign), math.Inf(sign))), dtype)
}

// NaNArgMax is NumPy's nanargmax.
func NaNArgMax(x Value, f Fold) Value { return f.positionOfNumber(x, ArgMax, NaNMax) }

// NaNArgMin is NumPy's nanargmin.
func NaNArgMin(x Value, f Fold) Value { return f.positionOfNumber(x, ArgMin, NaNMin) }

func (f Fold) positionOfNumber(x Value, position, extreme Reduction) Value {
	if !isInexact(x.DType()) || x.Len() == 0 {
		return position(x, f)
	}
	best := extreme(x, Fold{Over: fn.Over{Axes: f.Axes, KeepDims: true}})
	return require(ArgMax(like(x).Equal(x, best), f), like(x).Equal(best, best),
		"%v: a slice holds only NaN, so it has no position to give", x)
}

// require returns y, or an error unless all of ok is true. A program checks when it runs.
func require(y, ok Value, format string, args ...any) Value {
	checked := core.Callback("require", func(in []Value) ([]Value, error) {
		if !holds(in[0]) {
			return nil, core.Errorf(core.ErrArgument, format, args...)
		}
		return []Value{core.Scalar(true)}, nil
	}, []core.Signature{{DType: core.Bool}}, ok)[0]
	switch err := core.FirstError(y, checked); {
	case err != nil:
		return core.Fail(err)
	case checked.IsSymbolic():
		return like(y).Where(checked, y, 0)
	}
	return y
}

// holds reports whether all of a concrete mask is true.
func holds(mask Value) bool {
	all, err := core.ToSlice[bool](All(mask, Fold{}))
	return err == nil && all[0]
}
