package legacy_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

// A recordedSampler is what tests/fixtures/operators/samplers.py saw of one call.
type recordedSampler struct {
	Op              string
	Attrs           map[string]string
	Inputs, Outputs []recordedArray
	Points, Shares  [][]float64 // of the distribution function, for each line of draws
}

const drawsPerLine = 20000

func recordedSamplers(t *testing.T) (samplers []recordedSampler) {
	text, err := os.ReadFile("testdata/samplers.jsonl")
	must(t, err)
	for line := range strings.Lines(string(text)) {
		var s recordedSampler
		must(t, json.Unmarshal([]byte(line), &s))
		samplers = append(samplers, s)
	}
	return samplers
}

func (s recordedSampler) inputs() []legacy.NDArray {
	arrays := load(s.Inputs)
	for i, a := range s.Inputs {
		if a.Data == nil {
			arrays[i] = face.Wrap[legacy.NDArray](core.Reshape(core.Cast(core.Iota(core.Shape(a.Shape).Len()), core.Float32), a.Shape))
		}
	}
	return arrays
}

func drawnValues(t *testing.T, x legacy.NDArray) []float64 {
	t.Helper()
	values, err := core.ToSlice[float64](core.Cast(face.Value(x), core.Float64))
	must(t, err)
	return values
}

func (s recordedSampler) check(t *testing.T, outputs []legacy.NDArray) {
	t.Helper()
	for i, want := range s.Outputs {
		if len(outputs) != len(s.Outputs) || outputs[i].DType().String() != want.DType || !slices.Equal(outputs[i].Shape(), want.Shape) {
			t.Fatalf("got %v, want %v", face.Values(outputs), s.Outputs)
		}
	}
	y := face.Value(outputs[0])
	y = fn.Direct.MoveAxis(y, slices.Index(y.Shape(), drawsPerLine), y.Rank()-1)
	for i, line := range slices.Collect(slices.Chunk(drawnValues(t, face.Wrap[legacy.NDArray](y)), drawsPerLine)) {
		for j, point := range s.Points[i] {
			got, want := 0.0, s.Shares[i][j]
			for _, v := range line {
				if v <= point {
					got++
				}
			}
			if got /= drawsPerLine; math.Abs(got-want) > 4.5*math.Sqrt(want*(1-want)/drawsPerLine) {
				t.Errorf("%v: %v of line %d is at most %v, want %v", s.Attrs, got, i, point, want)
			}
		}
	}
}

func TestSamplersHaveMXNetsDistributions(t *testing.T) {
	for _, s := range recordedSamplers(t) {
		t.Run(s.Op, func(t *testing.T) {
			ctx := legacy.WithSeed(shapeflags.With(t.Context(), shapeflags.NumPy), 1)
			inputs := s.inputs()
			outputs, err := legacy.Invoke(ctx, s.Op, s.Attrs, inputs...)
			must(t, err)
			s.check(t, outputs)
			if len(inputs) == 0 {
				return
			}
			args := map[string]legacy.NDArray{}
			for i, x := range inputs {
				args[fmt.Sprint("in", i)], inputs[i] = x, legacy.Var(ctx, fmt.Sprint("in", i))
			}
			symbols, err := legacy.Invoke(ctx, s.Op, s.Attrs, inputs...)
			must(t, err)
			executor, err := legacy.Bind(ctx, symbols, args)
			must(t, err)
			outputs, err = executor.Forward(ctx)
			must(t, err)
			s.check(t, outputs)
		})
	}
}

func TestAGraphDrawsAnewAndFollowsItsSeed(t *testing.T) {
	ctx := t.Context()
	x := legacy.Zeros(ctx, []int{2, 3})
	// The noise takes its first size from x.
	noisy := legacy.ElemwiseAdd(legacy.Var(ctx, "x"), legacy.RandomNormal(ctx, 0, 1, []int{0, 3}, legacy.Symbolic()))
	executor, err := legacy.Bind(ctx, []legacy.NDArray{noisy}, map[string]legacy.NDArray{"x": x})
	must(t, err)
	draw := func(ctx context.Context) []float64 {
		outputs, err := executor.Forward(ctx)
		must(t, err)
		return drawnValues(t, outputs[0])
	}
	seeded := legacy.WithSeed(ctx, 9)
	first, second, again := draw(seeded), draw(seeded), draw(legacy.WithSeed(ctx, 9))
	if len(first) != 6 || slices.Equal(first, second) || !slices.Equal(first, again) {
		t.Errorf("drew %v, then %v, and from the same seed %v", first, second, again)
	}
}

func TestSamplersGradientsMatchDifferencesUnderOneSeed(t *testing.T) {
	ctx, step := shapeflags.With(t.Context(), shapeflags.NumPy), 1e-2
	for op, attrs := range map[string]map[string]string{
		"_npi_normal": {"loc": "1", "dtype": "float64"}, "_npi_normal_n": {"scale": "2"},
		"_npi_logistic": {"loc": "0"}, "_npi_gumbel": {"scale": "3"},
		"_npi_exponential": {"scale": "None"}, "_npi_rayleigh": {"scale": "None"}, "_npi_pareto": {}, "_npi_weibull": {},
	} {
		attrs["size"] = "(9,)"
		total := func(parameter legacy.NDArray) legacy.NDArray {
			outputs, err := legacy.Invoke(legacy.WithSeed(ctx, 4), op, attrs, parameter)
			must(t, err)
			return legacy.Sum(outputs[0])
		}
		at := func(v float64) legacy.NDArray { return legacy.Full(ctx, []int{1}, v) }
		watched := legacy.Watch(at(2.5))
		gradients, err := legacy.Gradients([]legacy.NDArray{total(watched)}, []legacy.NDArray{watched})
		must(t, err)
		got, want := drawnValues(t, gradients[0])[0], (drawnValues(t, total(at(2.5+step)))[0]-drawnValues(t, total(at(2.5-step)))[0])/(2*step)
		if want == 0 || math.Abs(got-want) > 2e-3*max(1, math.Abs(want)) {
			t.Errorf("%s: the gradient is %v, and the difference %v", op, got, want)
		}
	}
}

func TestMultinomialGivesLogProbabilitiesAndTheirGradient(t *testing.T) {
	ctx, p := legacy.WithSeed(t.Context(), 2), []float64{0.25, 0.125, 0.625}
	watched := legacy.Watch(legacy.FromSlice(ctx, p, []int{3}))
	draws, logProb := legacy.SampleMultinomialWithProb(ctx, watched, legacy.SampleMultinomialAttrs{Shape: []int{40}})
	gradients, err := legacy.Gradients([]legacy.NDArray{logProb}, []legacy.NDArray{watched})
	must(t, err)
	logs, remainder := drawnValues(t, logProb), drawnValues(t, gradients[0])
	for i, pick := range drawnValues(t, draws) {
		if remainder[int(pick)] -= 1 / p[int(pick)]; math.Abs(logs[i]-math.Log(p[int(pick)])) > 1e-12 {
			t.Errorf("outcome %v has the log probability %v", pick, logs[i])
		}
	}
	if slices.Max(remainder) > 1e-9 || slices.Min(remainder) < -1e-9 {
		t.Errorf("the gradient is off by %v", remainder)
	}
}

func TestDrawsWithoutReplacementAreDistinct(t *testing.T) {
	ctx := legacy.WithSeed(shapeflags.With(t.Context(), shapeflags.NumPy), 3)
	all := []float64{0, 1, 2, 3, 4, 5}
	for _, c := range []struct {
		op     string
		attrs  map[string]string
		inputs []legacy.NDArray
	}{
		{"_shuffle", nil, []legacy.NDArray{legacy.FromSlice(ctx, all, []int{6})}},
		{"_sample_unique_zipfian", map[string]string{"range_max": "6", "shape": "(1, 6)"}, nil},
		{"_npi_choice", map[string]string{"a": "6", "size": "(6,)", "replace": "False"}, nil},
		{"_npi_choice", map[string]string{"a": "6", "size": "(6,)", "replace": "False", "weighted": "True"}, []legacy.NDArray{legacy.Ones(ctx, []int{6})}},
	} {
		outputs, err := legacy.Invoke(ctx, c.op, c.attrs, c.inputs...)
		must(t, err)
		if got := drawnValues(t, outputs[0]); !slices.Equal(slices.Sorted(slices.Values(got)), all) {
			t.Errorf("%s %v: got %v", c.op, c.attrs, got)
		}
	}
}

func TestSamplersRefuseBadParameters(t *testing.T) {
	ctx, shape := t.Context(), []int{2}
	ones := legacy.Ones(ctx, shape)
	for i, c := range []struct {
		x    legacy.NDArray
		kind error
	}{
		{legacy.RandomUniform(ctx, 1, 0, shape), core.ErrArgument},
		{legacy.RandomUniform(ctx, 0, 1, []int{0, 2}), core.ErrShape},
		{legacy.RandomUniform(ctx, 0, 1, shape, legacy.As(core.Int32)), core.ErrDType},
		{legacy.RandomNormal(ctx, 0, 1, []int{math.MaxInt32, math.MaxInt32}), core.ErrLimit},
		{legacy.RandomExponential(ctx, 0, shape), core.ErrArgument},
		{legacy.RandomPoisson(ctx, math.NaN(), shape), core.ErrArgument},
		{legacy.RandomNegativeBinomial(ctx, 2, 1.5, shape), core.ErrArgument},
		{legacy.RandomGeneralizedNegativeBinomial(ctx, 1, -1, shape), core.ErrArgument},
		{legacy.RandomRandInt(ctx, 3, 3, shape), core.ErrArgument},
		{legacy.SampleNormal(ctx, ones, legacy.Negative(ones)), core.ErrArgument},
		{legacy.SampleGamma(ctx, ones, legacy.Ones(ctx, []int{3})), core.ErrShape},
		{legacy.SampleMultinomial(ctx, legacy.ZerosLike(ones)), core.ErrArgument},
		{legacy.SampleMultinomial(ctx, legacy.Ones(ctx, []int{300}), legacy.SampleMultinomialAttrs{DType: core.Uint8}), core.ErrDType},
		{legacy.RandomPDFPoisson(ones, legacy.Ones(ctx, []int{2, 2})), core.ErrShape},
	} {
		if !errors.Is(c.x.Err(), c.kind) {
			t.Errorf("case %d: got %v, want %v", i, c.x.Err(), c.kind)
		}
	}
}
