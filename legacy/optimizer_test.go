package legacy_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/attr"
)

func ExampleSGDMomUpdate() {
	ctx := context.Background()
	weight, mom := legacy.FromSlice(ctx, []float32{4, -8}, []int{2}), legacy.Zeros(ctx, []int{2})
	for range 2 {
		grad := legacy.Multiply(weight, 2) // of the sum of squares
		next := legacy.SGDMomUpdate(weight, grad, mom, 0.125, legacy.SGDMomAttrs{Momentum: 0.5})
		if err := next.CopyTo(weight); err != nil {
			fmt.Println(err)
		}
		fmt.Println(legacy.ToSlice[float32](weight))
	}
	// Output:
	// [3 -6] <nil>
	// [1.75 -3.5] <nil>
}

var updates = map[string]any{
	"sgd_update": legacy.SGDUpdate, "sgd_mom_update": legacy.SGDMomUpdate, "mp_sgd_update": legacy.MPSGDUpdate,
	"mp_sgd_mom_update": legacy.MPSGDMomUpdate, "nag_mom_update": legacy.NAGMomUpdate,
	"mp_nag_mom_update": legacy.MPNAGMomUpdate, "signsgd_update": legacy.SignSGDUpdate,
	"signum_update": legacy.SignumUpdate, "adam_update": legacy.AdamUpdate, "_adamw_update": legacy.AdamWUpdate,
	"_mp_adamw_update": legacy.MPAdamWUpdate, "ftml_update": legacy.FTMLUpdate,
	"ftrl_update": legacy.FtrlUpdate, "rmsprop_update": legacy.RMSPropUpdate,
	"rmspropalex_update": legacy.RMSPropAlexUpdate, "_sparse_adagrad_update": legacy.AdagradUpdate,
	"_contrib_group_adagrad_update": legacy.GroupAdagradUpdate, "lamb_update_phase1": legacy.LAMBUpdatePhase1,
	"lamb_update_phase2": legacy.LAMBUpdatePhase2, "mp_lamb_update_phase1": legacy.MPLAMBUpdatePhase1,
	"mp_lamb_update_phase2": legacy.MPLAMBUpdatePhase2, "multi_sgd_update": legacy.MultiSGDUpdate,
	"preloaded_multi_sgd_update":        legacy.PreloadedMultiSGDUpdate,
	"multi_sgd_mom_update":              legacy.MultiSGDMomUpdate,
	"preloaded_multi_sgd_mom_update":    legacy.PreloadedMultiSGDMomUpdate,
	"multi_mp_sgd_update":               legacy.MultiMPSGDUpdate,
	"preloaded_multi_mp_sgd_update":     legacy.PreloadedMultiMPSGDUpdate,
	"multi_mp_sgd_mom_update":           legacy.MultiMPSGDMomUpdate,
	"preloaded_multi_mp_sgd_mom_update": legacy.PreloadedMultiMPSGDMomUpdate,
	"_multi_adamw_update":               legacy.MultiAdamWUpdate, "_multi_lamb_update": legacy.MultiLAMBUpdate,
	"_multi_mp_adamw_update": legacy.MultiMPAdamWUpdate, "_multi_mp_lamb_update": legacy.MultiMPLAMBUpdate,
	"multi_lars": legacy.MultiLARS,
}

// requiredAttrs lists an update's attributes in the order of its Go function's parameters.
func requiredAttrs(op string) []string {
	for _, kind := range [][2]string{
		{"preloaded", ""}, {"lars", "eta eps"}, {"phase1", "t wd"}, {"phase2", "lr"}, {"ftml", "lr t"},
		{"lamb", "step_count learning_rates wds"}, {"_multi_", "lrs wds etas"}, {"multi_", "lrs wds"}, {"adamw", "lr wd eta"},
	} {
		if strings.Contains(op, kind[0]) {
			return strings.Fields(kind[1])
		}
	}
	return []string{"lr"}
}

// arguments spells a recorded call as the arguments of its Go function.
func (c recordedCall) arguments(t *testing.T, f reflect.Type, inputs []legacy.NDArray) []reflect.Value {
	var lists, singles int
	for p := range f.Ins() {
		switch p {
		case reflect.TypeFor[[]legacy.NDArray]():
			lists++
		case reflect.TypeFor[legacy.NDArray]():
			singles++
		}
	}
	grouped := inputs[:len(inputs)-singles]
	var args []reflect.Value
	for i := range lists {
		var list []legacy.NDArray
		for group := range slices.Chunk(grouped, lists) {
			list = append(list, group[i])
		}
		args = append(args, reflect.ValueOf(list))
	}
	for _, x := range inputs[len(grouped):] {
		args = append(args, reflect.ValueOf(x))
	}
	decode := func(typ reflect.Type) reflect.Value {
		v := reflect.New(typ)
		must(t, attr.Decode(c.Attrs, v.Interface(), slices.Collect(maps.Keys(c.Attrs))))
		return v.Elem()
	}
	for _, name := range requiredAttrs(c.Op) {
		field := reflect.StructField{Name: "Value", Type: f.In(len(args)), Tag: reflect.StructTag(fmt.Sprintf("mx:%q", name))}
		args = append(args, decode(reflect.StructOf([]reflect.StructField{field})).Field(0))
	}
	return append(args, decode(f.In(len(args)).Elem()))
}

func TestUpdateFunctionsGiveMXNetsAnswers(t *testing.T) {
	unseen := maps.Clone(updates)
	for _, c := range recordedCalls(t) {
		if updates[c.Op] == nil || c.Refused {
			continue
		}
		delete(unseen, c.Op)
		f, inputs := reflect.ValueOf(updates[c.Op]), load(c.Inputs)
		result := f.Call(c.arguments(t, f.Type(), inputs))[0].Interface()
		outputs, several := result.([]legacy.NDArray)
		if !several {
			outputs = []legacy.NDArray{result.(legacy.NDArray)}
		}
		c.checkOutputs(t, c.Op, face.Values(outputs))
		c.checkInputsAfterwards(t, c.Op, inputs)
	}
	for op := range unseen {
		t.Errorf("%s has no recorded call", op)
	}
}

func TestAdamWSkipsAStepAfterAnOverflow(t *testing.T) {
	for _, scale := range []float64{0, math.Inf(1), math.NaN()} {
		weight, mean, variance := vector(t, 1.0), vector(t, 2.0), vector(t, 3.0)
		next := legacy.AdamWUpdate(weight, vector(t, math.Inf(1)), mean, variance, vector(t, scale), 0.1, 0.1, 1)
		printsAlike(t, "weight", next, weight)
		printsAlike(t, "mean", mean, vector(t, 2.0))
		printsAlike(t, "variance", variance, vector(t, 3.0))
	}
}

func TestAFailedUpdateLeavesItsStates(t *testing.T) {
	one, mom := vector(t, 1.0), vector(t, 5.0)
	pair := func(a, b legacy.NDArray) []legacy.NDArray { return []legacy.NDArray{a, b} }
	rates := []float64{1, 1}
	for name, c := range map[string]struct {
		got  []legacy.NDArray
		want error
	}{
		"a misshapen gradient": {legacy.MultiSGDMomUpdate(pair(one, one), pair(one, vector(t, 1.0, 2)), pair(mom, mom), rates, rates), core.ErrShape},
		"too few states":       {legacy.MultiSGDMomUpdate(pair(one, one), pair(one, one), []legacy.NDArray{mom}, rates, rates), core.ErrArgument},
		"too few rates":        {legacy.MultiSGDMomUpdate(pair(one, one), pair(one, one), pair(mom, mom), rates[:1], rates), core.ErrArgument},
		"no weights":           {legacy.MultiSGDUpdate(nil, nil, nil, nil), core.ErrArgument},
	} {
		for _, y := range c.got {
			if !errors.Is(y.Err(), c.want) {
				t.Errorf("%s: got %v, want %v", name, y.Err(), c.want)
			}
		}
	}
	printsAlike(t, "mom", mom, vector(t, 5.0))
	must(t, legacy.ResetArrays(mom))
	printsAlike(t, "mom", mom, vector(t, 0.0))
}

func BenchmarkAdamUpdate(b *testing.B) {
	ones := func() legacy.NDArray { return legacy.Ones(b.Context(), []int{1 << 20}) }
	weight, grad, mean, variance := ones(), ones(), ones(), ones()
	b.ReportAllocs()
	for b.Loop() {
		must(b, legacy.AdamUpdate(weight, grad, mean, variance, 0.001).Release())
	}
}
