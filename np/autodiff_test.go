package np_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
)

func wantFloats(t *testing.T, got np.Array, want ...float64) {
	t.Helper()
	values, err := np.ToSlice[float64](np.AsType(got, np.Float64))
	if err != nil || !slices.EqualFunc(values, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("got %v, %v; want %v", values, err, want)
	}
}

func cube(x np.Array) np.Array { return np.Sum(np.Multiply(x, np.Multiply(x, x))) }

func ExampleGrad() {
	cube := func(x np.Array) np.Array { return np.Multiply(x, np.Multiply(x, x)) }
	x := np.Full(nil, 2.0)
	fmt.Println(np.Grad(cube)(x), np.Grad(np.Grad(cube))(x))
	// Output: 12.0 12.0
}

func ExampleCompile() {
	softmax := np.Compile(func(x np.Array) np.Array {
		e := np.Exp(np.Subtract(x, np.Max(x, np.Axis(-1), np.KeepDims())))
		return np.Divide(e, np.Sum(e, np.Axis(-1), np.KeepDims()))
	})
	fmt.Println(softmax(np.FromSlice([]float64{1, 1, 1, 1})))
	// Output: [0.25 0.25 0.25 0.25]
}

func TestGradientsOfReportedCases(t *testing.T) {
	wantFloats(t, np.Grad(func(x np.Array) np.Array { return np.Prod(x) })(np.FromSlice([]float64{3, 0, 2})), 0, 6, 0)
	mask := np.FromSlice([]int{1, 1, 0})
	wantFloats(t, np.Grad(func(y np.Array) np.Array { return np.Sum(np.Where(mask, y, -2)) })(np.Ones([]int{3})), 1, 1, 0)
}

func TestGradientsHaveTheirInputsDTypes(t *testing.T) {
	params := []np.Array{np.Full([]int{2, 1}, 3, np.As(np.Float16)), np.FromSlice([]float64{1, 2, 4})}
	y, grads := np.ValueAndGrad(func(p []np.Array) np.Array { return np.Sum(np.Multiply(p[0], p[1])) })(params)
	wantFloats(t, y, 42)
	wantFloats(t, grads[0], 7, 7)
	wantFloats(t, grads[1], 6, 6, 6)
	for i, g := range grads {
		if g.DType() != params[i].DType() {
			t.Errorf("gradient %d is %v", i, g.DType())
		}
		if err := np.SubtractInto(params[i], params[i], g); err != nil {
			t.Errorf("a step of descent fails: %v", err)
		}
	}
}

func TestNestedGradientsSeeCapturedArrays(t *testing.T) {
	// d/da of (d/dx of a*x*x at x = 3) is 6.
	outer := func(a np.Array) np.Array {
		return np.Grad(func(x np.Array) np.Array { return np.Multiply(a, np.Multiply(x, x)) })(np.Full(nil, 3.0))
	}
	wantFloats(t, np.Grad(outer)(np.Full(nil, 5.0)), 6)
}

func TestStopGradient(t *testing.T) {
	f := func(x np.Array) np.Array { return np.Sum(np.Multiply(x, np.StopGradient(x))) }
	wantFloats(t, np.Grad(f)(np.FromSlice([]float64{2, 5})), 2, 5)
}

func TestGradientRefusals(t *testing.T) {
	x := np.Ones([]int{2})
	watched := np.Watch(x)
	y := cube(watched)
	if err := np.AddInto(x, x, 1); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		got  np.Array
		kind error
	}{
		{np.Gradients(y, []np.Array{watched})[0], core.ErrState},
		{np.Gradients(np.Sum(x), []np.Array{x})[0], core.ErrState},
		{np.Grad(cube)(np.FromSlice([]int{1})), core.ErrDType},
		{np.Grad(func(x np.Array) np.Array { return x })(x), core.ErrShape},
	} {
		if !errors.Is(c.got.Err(), c.kind) {
			t.Errorf("got %v, want %v", c.got.Err(), c.kind)
		}
	}
}

func TestCompileTracesOncePerShape(t *testing.T) {
	traces := 0
	step := np.Compile(np.ValueAndGrad(func(p []np.Array) np.Array { traces++; return cube(p[0]) }))
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			y, grads := step([]np.Array{np.FromSlice([]float32{1, 2})})
			wantFloats(t, y, 9)
			wantFloats(t, grads[0], 3, 12)
		})
	}
	wg.Wait()
	step([]np.Array{np.FromSlice([]float32{1, 2, 3})})
	if traces != 2 {
		t.Errorf("%d traces for two shapes", traces)
	}
}

func TestCompiledFunctionsStayDifferentiable(t *testing.T) {
	x := np.FromSlice([]float64{1, 2})
	wantFloats(t, np.Grad(np.Compile(cube))(x), 3, 12)
	wantFloats(t, np.Grad(func(w np.Array) np.Array {
		return np.Compile(func(x np.Array) np.Array { return np.Sum(np.Multiply(x, w)) })(x)
	})(np.Ones([]int{2})), 1, 2)
}

func TestCompileRefusesShapesThatDependOnData(t *testing.T) {
	positives := np.Compile(func(in ...np.Array) []np.Array { return []np.Array{in[0], in[0].At(np.By(np.Greater(in[0], 0)))} })
	for _, y := range positives(np.Ones([]int{2})) {
		if !errors.Is(y.Err(), core.ErrState) {
			t.Errorf("got %v", y)
		}
	}
}

func TestNilFunctionsAreRefused(t *testing.T) {
	x := np.Ones(nil)
	value, gradients := np.ValueAndGrad(nil)([]np.Array{x})
	first, rest := np.Compile[func([]np.Array) (np.Array, []np.Array)](nil)(nil)
	for i, y := range []np.Array{np.Grad(nil)(x), value, gradients[0], first, rest[0]} {
		if !errors.Is(y.Err(), core.ErrArgument) {
			t.Errorf("result %d is %v, want a refusal", i, y)
		}
	}
}
