package core_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/op"
)

// A program computes large results into operands that it is done with, and products into outputs.
// These are in float64, whose products with constants do not become layers.
func TestReusingLargeOperandsChangesNoResult(t *testing.T) {
	const side = 240
	all, reversed := core.Range{Step: 1, Count: side}, core.Range{Start: side - 1, Step: -1, Count: side}
	add := func(a, b core.Value) core.Value { return core.Map(op.Add, core.Float64, a, b) }
	product := func(a core.Value) core.Value {
		return core.MatMul(core.Slice(a, []core.Range{all, {Step: 1, Count: 4}}), noise(1, core.Float64, 4, side), core.Float64)
	}
	changes := rapid.SampledFrom([]func(core.Value) core.Value{
		func(x core.Value) core.Value { return x },
		func(x core.Value) core.Value { return core.Softmax(x, 1) },
		func(x core.Value) core.Value { return core.Softmax(add(x, x), 1) },
		product,
		func(x core.Value) core.Value { return core.Slice(product(x), []core.Range{all, reversed}) },
		func(x core.Value) core.Value { return core.Slice(product(x), []core.Range{reversed, all}) },
		func(x core.Value) core.Value { return core.Softmax(core.Transpose(product(x), []int{1, 0}), 1) },
	})
	rapid.Check(t, func(t *rapid.T) {
		input := core.Input(core.Float64, []int{side, side})
		x := core.Copy(noise(0, core.Float64, side, side))
		symbols, wants := []core.Value{input, product(input)}, []core.Value{x, product(x)}
		earlier := func() int { return len(symbols) - 1 - rapid.IntRange(0, len(symbols)-1).Draw(t, "back") }
		for range rapid.IntRange(1, 4).Draw(t, "depth") {
			f, g, a, b := changes.Draw(t, "f"), changes.Draw(t, "g"), earlier(), earlier()
			symbols, wants = append(symbols, add(f(symbols[a]), g(symbols[b]))), append(wants, add(f(wants[a]), g(wants[b])))
		}
		last, other := len(symbols)-1, max(earlier(), 1)
		program, err := core.Compile([]core.Value{input}, []core.Value{symbols[last], symbols[other]}, core.CompileParams{})
		if err != nil {
			t.Fatal(err)
		}
		outputs := make([]core.Value, 2)
		if rapid.Bool().Draw(t, "in place") {
			outputs[0] = x
		}
		if err := program.RunInto(t.Context(), outputs, x); err != nil {
			t.Fatal(err)
		}
		wantClose(t, outputs[0], wants[last], 1e-9)
		wantClose(t, outputs[1], wants[other], 1e-9)
	})
}

func TestAnOperandOutlivesTheResultsThatComeBeforeItsLastUse(t *testing.T) {
	const rows, columns = 24, 3000 // A row is longer than an elementwise loop's buffer.
	add := func(a, b core.Value) core.Value { return core.Map(op.Add, core.Float64, a, b) }
	for name, f := range map[string]func(p, q core.Value) []core.Value{
		"both":       func(p, q core.Value) []core.Value { return []core.Value{add(core.Softmax(p, 1), q)} },
		"read later": func(p, q core.Value) []core.Value { y := core.Softmax(p, 1); return []core.Value{y, add(add(y, p), q)} },
		"reversed": func(p, q core.Value) []core.Value {
			reversed := core.Slice(q, []core.Range{{Step: 1, Count: rows}, {Start: columns - 1, Step: -1, Count: columns}})
			return []core.Value{add(core.Softmax(p, 1), reversed), p}
		},
	} {
		t.Run(name, func(t *testing.T) {
			whole := func(x core.Value) []core.Value {
				p := core.MatMul(x, noise(1, core.Float64, 4, columns), core.Float64)
				return f(p, core.MatMul(x, noise(2, core.Float64, 4, columns), core.Float64))
			}
			x := noise(0, core.Float64, rows, 4)
			want := whole(x)
			for i, y := range run(t, whole, x, core.CompileParams{}) {
				wantClose(t, y, want[i], 1e-9)
			}
		})
	}
}
