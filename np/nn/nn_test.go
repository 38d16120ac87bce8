package nn_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/nn"
	"github.com/mxnp/mxnp/np/random"
)

func TestRefusals(t *testing.T) {
	image, rows, huge := np.Ones([]int{1, 2, 4, 4}), np.Ones([]int{2, 3}), math.MaxInt/2
	weight, logits := np.Ones([]int{2, 2, 3, 3}), np.Ones([]int{3, 1, 3})
	labels := func(values ...int) np.Array { return np.Reshape(np.FromSlice(values), []int{1, -1}) }
	gru, _ := nn.GRU(logits, nn.RecurrentWeights{Input: np.Ones([]int{6, 3}), Hidden: np.Ones([]int{8, 2})})
	second := np.Grad(func(x np.Array) np.Array {
		return np.Sum(np.Grad(func(x np.Array) np.Array { return nn.CTCLoss(x, labels(1)) })(x))
	})
	for name, c := range map[string]struct {
		got  np.Array
		kind error
	}{
		"another function's option":  {nn.Conv(image, weight, none, nn.WithCeilMode(true)), core.ErrArgument},
		"three strides for two axes": {nn.Conv(image, weight, none, nn.WithStride(1, 1, 1)), core.ErrArgument},
		"a stride of 0":              {nn.MaxPool(image, square2, nn.WithStride(0)), core.ErrArgument},
		"no kernel":                  {nn.MaxPool(image, nil), core.ErrArgument},
		"output padding of a stride": {nn.ConvTranspose(image, weight, none, nn.WithOutputPadding(1)), core.ErrArgument},
		"a huge stride":              {nn.ConvTranspose(image, weight, none, nn.WithStride(huge/4)), nil},
		"an unknown mode":            {nn.Resize(image, square2, np.WithMode("cubic")), core.ErrArgument},
		"a huge image":               {nn.Resize(image, []int{huge, huge}), core.ErrLimit},
		"a huge grid":                {nn.AffineGrid(np.Ones([]int{1, 2, 3}), huge, huge), core.ErrLimit},
		"a huge fold":                {nn.Fold(logits, []int{huge, huge}, square2), nil},
		"no groups":                  {nn.GroupNorm(image, none, none, 0), core.ErrShape},
		"complex data":               {nn.Sigmoid(np.AsType(rows, np.Complex64)), core.ErrDType},
		"float indices":              {nn.Embedding(rows, rows), core.ErrDType},
		"an index out of range":      {nn.Embedding(labels(2), rows), core.ErrIndex},
		"a rate over 1":              {nn.Dropout(rows, 1.5, 0), core.ErrArgument},
		"a float key":                {nn.Dropout(rows, 0.5, np.Ones(nil)), core.ErrArgument},
		"an LSTM's weight":           {gru, core.ErrShape},
		"a label out of range":       {nn.CrossEntropy(rows, np.FromSlice([]int{0, 3})), core.ErrIndex},
		"targets that broadcast":     {nn.MSELoss(rows, np.Ones([]int{3})), core.ErrShape},
		"a CTC label out of range":   {nn.CTCLoss(logits, labels(3)), core.ErrIndex},
		"too many CTC steps":         {nn.CTCLoss(logits, labels(1), nn.WithLengths(np.FromSlice([]int{4}))), core.ErrIndex},
		"CTC's second derivative":    {second(logits), core.ErrUnsupported},
	} {
		if err := c.got.Err(); err == nil || c.kind != nil && !errors.Is(err, c.kind) {
			t.Errorf("%s: got %v, want %v", name, err, c.kind)
		}
	}
}

func TestPromotion(t *testing.T) {
	of := func(dtype np.DType, shape ...int) np.Array { return np.Ones(shape, np.As(dtype)) }
	half, vector := of(np.Float16, 1, 2, 2), of(np.Float32, 2)
	for i, c := range []struct {
		got  np.Array
		want np.DType
	}{
		{nn.Dense(half, of(np.Float32, 3, 2), none), np.Float32},
		{nn.Dense(of(np.Int8, 2), of(np.Uint8, 3, 2), none), np.Int16},
		{nn.Conv(of(np.Uint8, 1, 2, 2), of(np.Float32, 1, 2, 1), none), np.Float32},
		{nn.AvgPool(of(np.Uint8, 1, 2, 2), []int{2}), np.Float64},
		{nn.Resize(of(np.Uint8, 1, 2, 2), []int{3}), np.Uint8},
		{nn.ReLU(of(np.Int32, 2)), np.Int32},
		{nn.BatchNorm(half, vector, vector, vector, vector), np.Float32},
		{nn.BatchNorm(half, vector, vector, vector, vector, np.As(np.Float16)), np.Float16},
		{nn.MSELoss(vector, of(np.Float64, 2)), np.Float64},
	} {
		if c.got.DType() != c.want {
			t.Errorf("case %d is %v (%v), want %v", i, c.got.DType(), c.got.Err(), c.want)
		}
	}
}

func TestFloat16AccumulatesInFloat32(t *testing.T) {
	const count = 5000 // Adding ones in float16 stops at 2048, and 300² overflows it.
	ones := np.Ones([]int{1, 1, count}, np.As(np.Float16))
	wide := np.AsType(np.FromSlice([]float64{-300, 300}), np.Float16)
	columns := np.Reshape(ones, []int{1, count, 1})
	for name, c := range map[string]struct {
		got  np.Array
		want float64
	}{
		"Dense":           {nn.Dense(ones, np.Reshape(ones, []int{1, count}), none), count},
		"Conv":            {nn.Conv(ones, ones, none), count},
		"ConvTranspose":   {nn.ConvTranspose(columns, np.Reshape(ones, []int{count, 1, 1}), none), count},
		"GlobalAvgPool":   {nn.GlobalAvgPool(ones), 1},
		"AdaptiveAvgPool": {nn.AdaptiveAvgPool(ones, []int{3}), 1},
		"LayerNorm":       {nn.LayerNorm(wide, none, none), -1},
		"HuberLoss":       {nn.HuberLoss(wide, np.Multiply(wide, 0), 1000), 44992},
	} {
		if got := elements(t, c.got)[0]; got != c.want {
			t.Errorf("%s gave %v, want %v", name, got, c.want)
		}
	}
}

func TestDropout(t *testing.T) {
	x := np.Ones([]int{100, 100})
	y := nn.Dropout(x, 0.2, 1)
	share := func(mask np.Array) float64 { return elements(t, np.Mean(mask))[0] }
	if dropped, kept := share(np.Equal(y, 0)), share(np.Equal(y, 1.25)); math.Abs(dropped-0.2) > 0.02 || math.Abs(dropped+kept-1) > 1e-9 {
		t.Errorf("%v of the elements are 0 and %v are 1.25", dropped, kept)
	}
	if same := share(np.Equal(y, nn.Dropout(x, 0.2, 2))); math.Abs(same-0.68) > 0.03 {
		t.Errorf("two keys agree on %v of the elements, and independent ones on 0.68", same)
	}
	drop := np.Compile(func(x, key np.Array) np.Array { return nn.Dropout(x, 0.2, key) })
	wantClose(t, "the key as an array", y, drop(x, np.FromSlice([]int{1})), 0)
	wantClose(t, "the gradient", y, np.Grad(func(x np.Array) np.Array { return np.Sum(nn.Dropout(x, 0.2, 1)) })(x), 0)
	rng := random.DefaultRNG(7)
	first := nn.Dropout(x, 0.2, rng)
	wantClose(t, "a generator with the same seed", first, nn.Dropout(x, 0.2, random.DefaultRNG(7)), 0)
	if same := share(np.Equal(first, nn.Dropout(x, 0.2, rng))); math.Abs(same-0.68) > 0.03 {
		t.Errorf("a generator's two choices agree on %v of the elements", same)
	}
	if err := np.Compile(func(x np.Array) np.Array { return nn.Dropout(x, 0.2, rng) })(x).Err(); !errors.Is(err, core.ErrArgument) {
		t.Errorf("a generator in a compiled function gave %v", err)
	}
	shared := nn.Dropout(x, 0.5, 1, np.Axis(1))
	wantClose(t, "rows that share a choice", np.Min(shared, np.Axis(1)), np.Max(shared, np.Axis(1)), 0)
	wantClose(t, "a rate of 1", np.Zeros(x.Shape()), nn.Dropout(x, 1, 1), 0)
}

func TestLabelsThatCannotFit(t *testing.T) {
	logits, repeated := np.Ones([]int{2, 1, 3}), np.Ones([]int{1, 2}, np.As(np.Int64))
	loss := func(x np.Array) np.Array { return nn.CTCLoss(x, repeated) }
	if got := elements(t, loss(logits))[0]; !math.IsInf(got, 1) {
		t.Errorf("the loss is %v", got)
	}
	wantClose(t, "the gradient", np.Zeros(logits.Shape()), np.Grad(loss)(logits), 0)
	wantClose(t, "without infinity", np.Zeros(nil), nn.CTCLoss(logits, repeated, nn.WithZeroInfinity(true)), 0)
}

func TestPaddingOfASequenceIsNeverRead(t *testing.T) {
	x, _ := recorded(t, "GRU", np.Float64)
	gradient := np.Grad(func(w np.Array) np.Array { return score(calls["GRU"](slices.Concat(x[:1], list(w), x[2:]))) })
	want := gradient(x[1])
	if err := np.Set(x[0], math.NaN(), np.I(2), np.I(0)); err != nil {
		t.Fatal(err)
	}
	wantClose(t, "the input weight's gradient", want, gradient(x[1]), 0)
}

func TestOptimizersTrackMXNet(t *testing.T) {
	decay := nn.WithWeightDecay(0.05)
	for name, start := range map[string]func(arrays) *nn.Optimizer{
		"SGD":          func(p arrays) *nn.Optimizer { return nn.NewSGD(p, 0.1) },
		"SGD momentum": func(p arrays) *nn.Optimizer { return nn.NewSGD(p, 0.1, nn.WithMomentum(0.9), decay) },
		"Adam":         func(p arrays) *nn.Optimizer { return nn.NewAdam(p, 0.1, nn.WithBetas(0.8, 0.99), decay) },
	} {
		for dtype, tolerance := range map[np.DType]float64{np.Float16: 5e-3, np.Float32: 1e-5, np.Float64: 1e-5} {
			in, want := recorded(t, name, dtype)
			other := np.Transpose(np.Ones([]int{2, 3}))
			optimizer := start(list(in[0], other))
			for step := range 4 {
				gradient := in[1].At(np.I(step))
				if err := optimizer.Step(list(gradient, gradient)); !errors.Is(err, core.ErrShape) { // This must change nothing.
					t.Errorf("%s: a gradient of the wrong shape gave %v", name, err)
				}
				if err := optimizer.Step(list(np.Watch(gradient), np.Ones([]int{3, 2}, np.As(np.Float32)))); err != nil {
					t.Fatal(name, err)
				}
			}
			wantClose(t, fmt.Sprint(name, " in ", dtype), want[0], in[0], tolerance)
			if moved := elements(t, np.Max(other))[0]; moved > 0.61 {
				t.Errorf("%s: a transposed parameter is still at %v", name, moved)
			}
		}
	}
}

func TestOptimizerRefusals(t *testing.T) {
	p := list(np.Ones([]int{2}))
	for name, c := range map[string]struct {
		optimizer *nn.Optimizer
		kind      error
	}{
		"the zero value":    {new(nn.Optimizer), core.ErrState},
		"a broadcast view":  {nn.NewSGD(list(np.BroadcastTo(np.Ones(nil), []int{2})), 1), core.ErrState},
		"integers":          {nn.NewSGD(list(np.FromSlice([]int{1, 2})), 1), core.ErrDType},
		"Adam's option":     {nn.NewSGD(p, 1, nn.WithBetas(0, 0)), core.ErrArgument},
		"a beta of 1":       {nn.NewAdam(p, 1, nn.WithBetas(1, 0)), core.ErrArgument},
		"too few gradients": {nn.NewAdam(append(p, np.Ones(nil)), 1), core.ErrArgument},
	} {
		if err := c.optimizer.Step(p); !errors.Is(err, c.kind) {
			t.Errorf("%s: got %v, want %v", name, err, c.kind)
		}
	}
}

// A large batch's statistics are put together from its items'. These differ, and lie far from zero.
func TestBatchStatsOfALargeBatch(t *testing.T) {
	const items, channels, pixels = 7, 5, 3000
	values := make([]float32, items*channels*pixels)
	channelOf := func(i int) int { return i / pixels % channels }
	var means, variances [channels]float64
	for i := range values {
		values[i] = float32(100 + float64(i/(channels*pixels)*channelOf(i)) + math.Sin(float64(i)))
		means[channelOf(i)] += float64(values[i]) / (items * pixels)
	}
	for i, v := range values {
		variances[channelOf(i)] += math.Pow(float64(v)-means[channelOf(i)], 2) / (items * pixels)
	}
	x := np.Reshape(np.FromSlice(values), []int{items, channels, pixels})
	for axis, x := range []np.Array{np.MoveAxis(x, 1, 0), x, np.MoveAxis(x, 1, 2)} {
		mean, variance := nn.BatchStats(x, np.Axis(axis))
		want := slices.Concat(means[:], variances[:])
		got := slices.Concat(elements(t, mean), elements(t, variance))
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-5*b }) {
			t.Errorf("along axis %d the means and variances are %v, want %v", axis, got, want)
		}
	}
}
