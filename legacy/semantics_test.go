package legacy_test

import (
	"runtime"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

func wantShape(t *testing.T, x legacy.NDArray, want string) {
	t.Helper()
	if x.Err() != nil || x.Shape().String() != want {
		t.Errorf("got %v, %v; want %s", x.Shape(), x.Err(), want)
	}
}

func TestShapesWhereMXNetIsWrong(t *testing.T) {
	ctx := shapeflags.With(t.Context(), shapeflags.NumPy)
	wantShape(t, legacy.Reshape(ramp(ctx, 2, 3, 4), []int{-2, -1}), "(2, 3, 4, 1)")
	wantShape(t, legacy.BroadcastAxis(ramp(ctx, 1, 1, 1), []int{-2}, []int{4}), "(1, 4, 1)")
	wantShape(t, legacy.BroadcastTo(ramp(ctx, 1, 2, 1, 2, 1, 2, 1), []int{2, 0, 2, 0, 2, 0, 2}), "(2, 2, 2, 2, 2, 2, 2)")
	wantShape(t, legacy.BroadcastTo(legacy.Var(ctx, "x", legacy.Shaped(-1, 2)), []int{3, 0}), "(3, 2)")
	wantError(t, legacy.Reshape(ramp(ctx, 6), []int{2, 2}).Err(), core.ErrShape, "6 elements")
	wantError(t, legacy.Reshape(ramp(ctx, 0, 3), []int{0, -1}).Err(), core.ErrShape)
}

func TestBatchNormDefaultsLeaveGammaAlone(t *testing.T) {
	ctx := t.Context()
	one := func(v float64) legacy.NDArray { return legacy.Full(ctx, []int{1}, v) }
	gamma := one(5)
	y := legacy.BatchNorm(ctx, legacy.Full(ctx, []int{1, 1}, 2), gamma, one(0), one(0), one(1))
	if y.String() != "[[1.9990008]]\n<NDArray float32(1,1)>" || gamma.String() != one(5).String() {
		t.Errorf("got %v, and gamma %v", y, gamma)
	}
}

func TestShapeOnlyInputsAreNeverCopied(t *testing.T) {
	ctx := t.Context()
	// One stored element, which any cast or copy would turn into 128 MB.
	huge := face.Wrap[legacy.NDArray](core.Full([]int{8, 1 << 21}, 0, core.Int64))
	for name, f := range map[string]func(a, b legacy.NDArray) legacy.NDArray{
		"broadcast_like": func(a, b legacy.NDArray) legacy.NDArray {
			return legacy.BroadcastLike(a, b, legacy.BroadcastLikeAttrs{LhsAxes: []int{1}, RhsAxes: []int{0}})
		},
		"reshape_like": func(a, b legacy.NDArray) legacy.NDArray {
			return legacy.ReshapeLike(a, b, legacy.ReshapeLikeAttrs{RhsEnd: new(1)})
		},
		"slice_like": func(a, b legacy.NDArray) legacy.NDArray {
			return legacy.SliceLike(a, b, legacy.SliceLikeAttrs{Axes: []int{0}})
		},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		a := ramp(ctx, 8, 1)
		must(t, f(a, huge).Err())
		exec, err := legacy.Bind(ctx, []legacy.NDArray{f(legacy.Var(ctx, "a"), legacy.Var(ctx, "b"))},
			map[string]legacy.NDArray{"a": a, "b": huge}, legacy.NoGradient("b"))
		must(t, err)
		_, err = exec.Forward(ctx, legacy.Training())
		must(t, err)
		_, err = exec.Backward(ctx)
		must(t, err)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%s allocates %d bytes", name, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestAnArrayInAGraphIsOneParameter(t *testing.T) {
	ctx := t.Context()
	w := legacy.Full(ctx, []int{1}, 3)
	y := legacy.ElemwiseMul(legacy.ElemwiseMul(legacy.Var(ctx, "x"), w).Named("scale"), w)
	exec, err := legacy.Bind(ctx, []legacy.NDArray{y}, map[string]legacy.NDArray{"x": legacy.Full(ctx, []int{1}, 2)})
	must(t, err)
	_, err = exec.Backward(ctx)
	wantError(t, err, core.ErrState, "Forward")
	_, err = exec.Forward(ctx)
	must(t, err)
	grads, err := exec.Backward(ctx)
	if must(t, err); len(grads) != 2 || grads["scale_rhs"].String() != "[12.]\n<NDArray float32(1,)>" {
		t.Errorf("got %v", grads)
	}
}

func TestDropoutFollowsItsContext(t *testing.T) {
	x := legacy.Ones(t.Context(), []int{10000})
	drop := func(seed uint64) legacy.NDArray {
		return legacy.Dropout(legacy.WithSeed(legacy.WithTraining(t.Context()), seed), x, legacy.DropoutAttrs{P: new(0.2)})
	}
	differences := func(a, b legacy.NDArray) int { return core.NonZero(face.Value(legacy.ElemwiseSub(a, b))).Len() }
	kept := core.NonZero(face.Value(drop(1))).Len()
	if kept < 7800 || kept > 8200 || differences(drop(1), drop(1)) != 0 || differences(drop(1), drop(2)) == 0 {
		t.Errorf("%d of 10000 are kept, or the seed does not decide which", kept)
	}
	if differences(legacy.Dropout(t.Context(), x), x) != 0 {
		t.Error("inference drops")
	}
}

func TestALargeUpdateIsFusedAndGivesTheSameNumbers(t *testing.T) {
	ctx := t.Context()
	step := func(n int) (next, momentum legacy.NDArray) {
		weight, momentum := legacy.Divide(ramp(ctx, n), 251), legacy.Ones(ctx, []int{n})
		next = legacy.SGDMomUpdate(weight, ramp(ctx, n), momentum, 0.01, legacy.SGDMomAttrs{Momentum: 0.9, WD: 0.1})
		return legacy.SliceAxis(next, 0, 0, 9), legacy.SliceAxis(momentum, 0, 0, 9)
	}
	next, momentum := step(1 << 15)
	wantNext, wantMomentum := step(9)
	wantNear(t, "the weight", next, wantNext)
	wantNear(t, "the momentum", momentum, wantMomentum)
}

func TestNDimAndSize(t *testing.T) {
	ctx := t.Context()
	for name, c := range map[string]struct {
		x          legacy.NDArray
		ndim, size int
	}{
		"a matrix":         {legacy.Ones(ctx, []int{2, 3}), 2, 6},
		"no axes":          {legacy.FromSlice(ctx, []float32{1}, nil), 0, 1},
		"a declared shape": {legacy.Var(ctx, "x", legacy.Shaped(2, 3)), 2, 6},
		"an unknown shape": {legacy.Var(ctx, "x"), 0, 0},
		"a failed array":   {legacy.Ones(ctx, []int{-2}), 0, 0},
	} {
		if c.x.NDim() != c.ndim || c.x.Size() != c.size {
			t.Errorf("%s has %d axes and %d elements, want %d and %d", name, c.x.NDim(), c.x.Size(), c.ndim, c.size)
		}
	}
}
