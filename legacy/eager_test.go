package legacy_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
)

var momentumSettings = map[string]string{"lr": "0.01", "momentum": "0.9", "wd": "0.1"}

// The larger is planned as a program.
var updateSizes = []int{9, 1 << 15}

func TestInvokeIntoUpdatesAWeightInPlace(t *testing.T) {
	ctx := t.Context()
	for _, n := range updateSizes {
		weight, grad := legacy.Divide(ramp(ctx, n), 251), ramp(ctx, n)
		momentum, wantMomentum := legacy.Ones(ctx, []int{n}), legacy.Ones(ctx, []int{n})
		want := legacy.SGDMomUpdate(weight, grad, wantMomentum, 0.01, legacy.SGDMomAttrs{Momentum: 0.9, WD: 0.1})
		if err := legacy.InvokeInto(ctx, []legacy.NDArray{weight}, "sgd_mom_update", momentumSettings, weight, grad, momentum); err != nil {
			t.Fatal(err)
		}
		wantNear(t, "the weight", weight, want)
		wantNear(t, "the momentum", momentum, wantMomentum)
	}
}

func TestALoopOfSmallUpdatesGivesTheBitsOfSingleCalls(t *testing.T) {
	ctx := t.Context()
	for name, states := range map[string]int{"sgd_update": 0, "sgd_mom_update": 1, "rmsprop_update": 1, "adam_update": 2} {
		for _, dtype := range []core.DType{core.Float16, core.Float32} {
			start := func() []legacy.NDArray {
				arrays := make([]legacy.NDArray, 2+states)
				for i := range arrays {
					arrays[i] = legacy.Cast(legacy.Divide(legacy.Add(ramp(ctx, 70), 9), 251+i), dtype)
				}
				return arrays
			}
			got, want := start(), start()
			for step := range 60 {
				settings := map[string]string{"lr": fmt.Sprint(0.01 / float64(1+step/25)), "wd": "0.1"}
				must(t, legacy.InvokeInto(ctx, got[:1], name, settings, got...))
				outputs, err := legacy.Invoke(ctx, name, settings, want...)
				must(t, err)
				want[0] = outputs[0]
			}
			for i := range got {
				if differing, err := legacy.AsScalar[float32](legacy.Cast(legacy.Sum(legacy.NotEqual(got[i], want[i])), core.Float32)); err != nil || differing != 0 {
					t.Errorf("%s in %v: %v elements of input %d differ (%v)", name, dtype, differing, i, err)
				}
			}
		}
	}
}

func TestARefusedInvokeIntoChangesNothing(t *testing.T) {
	ctx := t.Context()
	for _, n := range updateSizes {
		ones := func(options ...legacy.Option) legacy.NDArray { return legacy.Ones(ctx, []int{n}, options...) }
		for name, c := range map[string]struct {
			out  []legacy.NDArray
			kind error
		}{
			"none":          {nil, core.ErrArgument},
			"two":           {[]legacy.NDArray{ones(), ones()}, core.ErrArgument},
			"absent":        {[]legacy.NDArray{{}}, core.ErrArgument},
			"another shape": {[]legacy.NDArray{legacy.Ones(ctx, []int{1, n})}, core.ErrShape},
			"another dtype": {[]legacy.NDArray{ones(legacy.As(core.Float64))}, core.ErrDType},
			"a symbol":      {[]legacy.NDArray{legacy.Var(ctx, "w")}, core.ErrState},
		} {
			momentum := ones()
			if err := legacy.InvokeInto(ctx, c.out, "sgd_mom_update", momentumSettings, ones(), ones(), momentum); !errors.Is(err, c.kind) {
				t.Errorf("%s, of %d elements: %v, want %v", name, n, err, c.kind)
			}
			wantNear(t, name, momentum, ones())
		}
	}
}

func TestALargeUpdateFollowsItsSettingsFromCallToCall(t *testing.T) {
	ctx, shape := t.Context(), []int{updateSizes[len(updateSizes)-1]}
	for _, rate := range []float64{0.5, 0.25, 0.5} {
		ones, settings := legacy.Ones(ctx, shape), map[string]string{"lr": fmt.Sprint(rate), "momentum": "0.5"}
		outputs, err := legacy.Invoke(ctx, "sgd_mom_update", settings, ones, ones, legacy.Ones(ctx, shape))
		must(t, err)
		wantNear(t, "the weight", outputs[0], legacy.Full(ctx, shape, 1.5-rate))
	}
}
