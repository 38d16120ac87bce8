package core_test

import (
	"context"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// checkGradient compares the gradient of f's first output, taken in each of three ways, with a finite difference.
// That output and x have four axes, and f has a second output.
func checkGradient(t *rapid.T, f func(core.Value) []core.Value, x core.Value) {
	gradient := func(x core.Value) []core.Value {
		y := f(x)[:1]
		grads, err := core.Gradients(y, []core.Value{noise(20, core.Float64, y[0].Shape()...)}, []core.Value{x})
		if err != nil {
			t.Fatal(err)
		}
		return grads
	}
	dot := func(a, b core.Value) core.Value {
		return core.Reduce(op.Sum, core.Map(op.Multiply, core.Float64, a, b), core.ReduceParams{Axes: []int{0, 1, 2, 3}})
	}
	const h = 1e-7
	direction := noise(21, core.Float64, x.Shape()...)
	at := func(step float64) float64 {
		y := f(core.Map(op.Add, core.Float64, x, core.Map(op.Multiply, core.Float64, direction, core.Scalar(step))))[0]
		return floats(t, dot(y, noise(20, core.Float64, y.Shape()...)))[0]
	}
	eager := gradient(core.Watch(x))[0]
	wantClose(t, dot(eager, direction), core.Scalar((at(h)-at(-h))/(2*h)), 1e-4*max(1, math.Abs(at(0))))
	wantClose(t, run(t, gradient, x, core.CompileParams{})[0], eager, 1e-9)

	inputs := []core.Value{core.Input(x.DType(), x.Shape())}
	program, err := core.CompileGradient(inputs, f(inputs[0]), 1, inputs, core.CompileParams{})
	if err != nil {
		t.Fatal(err)
	}
	outputs, pullback, err := program.Forward(context.Background(), x)
	if err != nil {
		t.Fatal(err)
	}
	wantClose(t, outputs[1], f(x)[1], 1e-9)
	seed := noise(20, core.Float64, outputs[0].Shape()...)
	_ = outputs[0].Release()
	for range 2 {
		grads, err := pullback.Run(context.Background(), seed)
		if err != nil {
			t.Fatal(err)
		}
		wantClose(t, grads[0], eager, 1e-9)
	}
}

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, x := drawNetwork(t, core.Float64)
		checkGradient(t, f, x)
	})
}

func TestGradientsOfALoopOverSlicesWithSharedWeights(t *testing.T) {
	const side = 6
	rapid.Check(t, func(t *rapid.T) {
		type turn struct{ axis, start, form int }
		turns := make([]turn, rapid.IntRange(1, 12).Draw(t, "turns"))
		for i := range turns {
			turns[i] = turn{rapid.IntRange(0, 1).Draw(t, "axis"), rapid.IntRange(0, side-2).Draw(t, "start"), rapid.IntRange(0, 3).Draw(t, "form")}
		}
		swap := func(x core.Value) core.Value { return core.Transpose(x, []int{1, 0}) }
		checkGradient(t, func(x core.Value) []core.Value {
			w, state := core.Reshape(x, []int{side, side}), noise(1, core.Float64, 2, side)
			shared := swap(w)
			for _, turn := range turns {
				ranges := []core.Range{{Step: 1, Count: side}, {Step: 1, Count: side}}
				ranges[turn.axis] = core.Range{Start: turn.start, Step: 1, Count: 2}
				part := core.Slice(w, ranges)
				if turn.axis == 1 {
					part = swap(part)
				}
				product := core.MatMul(state, []core.Value{w, shared, swap(w), w}[turn.form], core.Float64)
				if turn.form == 3 {
					product = swap(core.MatMul(w, swap(state), core.Float64))
				}
				state = core.Map(op.Tanh, core.Float64, core.Map(op.Add, core.Float64, product, part))
			}
			return []core.Value{core.Reshape(state, []int{1, 1, 2, side}), state}
		}, noise(0, core.Float64, 1, 1, side, side))
	})
}

func TestGradientsThroughLargeSumsOverTheBatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		axes := rapid.SampledFrom([][]int{{0, 2, 3}, {0, 1, 2, 3}, {0, 3}}).Draw(t, "axes")
		checkGradient(t, func(x core.Value) []core.Value {
			squares := core.Reduce(op.Sum, core.Map(op.Square, core.Float64, x), core.ReduceParams{Axes: axes, KeepDims: true})
			return []core.Value{core.Map(op.Divide, core.Float64, x, core.Map(op.Sqrt, core.Float64, squares)), squares}
		}, noise(0, core.Float64, rapid.IntRange(5, 9).Draw(t, "batch"), 8, 32, 40))
	})
}
