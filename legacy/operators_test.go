package legacy_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

func TestOperatorsGiveMXNetsAnswers(t *testing.T) {
	for _, c := range recordedCalls(t) {
		t.Run(c.Op+"/"+c.Place, func(t *testing.T) {
			ctx := t.Context()
			if c.NPShape {
				ctx = shapeflags.With(ctx, shapeflags.NumPy)
			}
			if c.Refused {
				if _, err := legacy.Invoke(ctx, c.Op, c.Attrs, load(c.Inputs)...); err == nil {
					t.Error("it succeeds, and MXNet refuses it")
				}
				return
			}
			c.checkEager(ctx, t, "eager", load(c.Inputs))
			c.checkEager(ctx, t, "strided", scattered(load(c.Inputs)))
			if len(c.Inputs) > 0 && len(c.Outputs) > 0 {
				c.checkGraph(ctx, t, load, func(_ *testing.T, arrays ...legacy.NDArray) []legacy.NDArray { return arrays })
			}
			c.checkRecord(ctx, t)
		})
	}
}

func (c recordedCall) checkOutputs(t *testing.T, how string, outputs []core.Value) {
	t.Helper()
	if len(outputs) != len(c.Outputs) {
		t.Fatalf("%s: %d outputs, want %d", how, len(outputs), len(c.Outputs))
	}
	for i, want := range c.Outputs {
		checkArray(t, fmt.Sprint(how, " output ", i), outputs[i], want, c.Tolerance)
	}
}

func (c recordedCall) checkInputsAfterwards(t *testing.T, how string, inputs []legacy.NDArray) {
	t.Helper()
	for i, want := range c.Inputs {
		if changed, ok := c.Changed[i]; ok {
			want = changed
		}
		checkArray(t, fmt.Sprint(how, " input ", i, " afterwards"), face.Value(inputs[i]), want, c.Tolerance)
	}
}

func (c recordedCall) checkEager(ctx context.Context, t *testing.T, how string, inputs []legacy.NDArray) {
	if c.Train {
		ctx = legacy.WithTraining(ctx)
	}
	outputs, err := legacy.Invoke(ctx, c.Op, c.Attrs, inputs...)
	if err != nil {
		t.Fatal(how, err)
	}
	c.checkOutputs(t, how, face.Values(outputs))
	c.checkInputsAfterwards(t, how, inputs)
}

// scattered returns equal arrays whose elements lie apart, with the axes reversed in memory.
func scattered(arrays []legacy.NDArray) []legacy.NDArray {
	for i, a := range arrays {
		x := fn.Apply(fn.Transpose{}, face.Value(a))
		x = core.Copy(core.Broadcast(core.Reshape(x, append(x.Shape(), 1)), append(x.Shape(), 2)))
		ranges := fn.WholeRanges(x)
		ranges[len(ranges)-1] = core.Range{Start: 1, Step: 1, Count: 1}
		x = core.Reshape(core.Slice(x, ranges), x.Shape()[:x.Rank()-1])
		arrays[i] = face.Wrap[legacy.NDArray](fn.Apply(fn.Transpose{}, x))
	}
	return arrays
}

// checkGraph runs where load puts the arrays, and fetch brings them back from there.
func (c recordedCall) checkGraph(ctx context.Context, t *testing.T, load func([]recordedArray) []legacy.NDArray, fetch func(*testing.T, ...legacy.NDArray) []legacy.NDArray) {
	inputs, args := load(c.Inputs), map[string]legacy.NDArray{}
	variables := make([]legacy.NDArray, len(inputs))
	for i, x := range inputs {
		args[fmt.Sprint(i)], variables[i] = x, legacy.Var(ctx, fmt.Sprint(i))
	}
	var options []legacy.Option
	if c.Train {
		options = append(options, legacy.Training())
	}
	symbols, err := legacy.Invoke(ctx, c.Op, c.Attrs, variables...)
	must(t, err)
	exec, err := legacy.Bind(ctx, symbols, args)
	must(t, err)
	outputs, err := exec.Forward(ctx, options...)
	must(t, err)
	c.checkOutputs(t, "graph", face.Values(fetch(t, outputs...)))
	if c.Seeds != nil {
		grads, err := exec.Backward(ctx, load(c.Seeds)...)
		must(t, err)
		for i, want := range c.Gradients {
			checkArray(t, fmt.Sprint("gradient ", i), face.Value(fetch(t, grads[fmt.Sprint(i)])[0]), want, 10*c.Tolerance)
		}
	}
	c.checkInputsAfterwards(t, "graph", fetch(t, inputs...))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// checkRecord lowers the operator at another batch size, and runs just the recorded functions on the
// real inputs. That is all that a migrated model has to go by.
func (c recordedCall) checkRecord(ctx context.Context, t *testing.T) {
	op, err := operator.New(c.Op, c.Attrs, len(c.Inputs), shapeflags.From(ctx))
	must(t, err)
	if op.Dynamic {
		return
	}
	values := replay{}
	call := operator.Call{Builder: new(fn.Builder), Training: c.Train, Key: func() core.Value { return core.Scalar[uint64](0) }}
	for i, a := range c.Inputs {
		x := a.Value()
		shape := x.Shape()
		if slices.Contains(c.Batched, i) {
			shape[0] *= 3
		}
		call.In = append(call.In, core.Input(x.DType(), shape))
		values[call.In[i]] = x
	}
	must(t, op.Run(&call))
	for _, recorded := range call.Calls {
		f := fn.WithSizes(recorded.Function, values.size)
		values[recorded.Output] = fn.Apply(f, values.of(recorded.Inputs)...)
		if len(recorded.Others) > 0 {
			all, err := fn.Direct.ApplyAll(f.(fn.Several), values.of(recorded.Inputs)...)
			must(t, err)
			for i, other := range recorded.Others {
				values[other] = all[1+i]
			}
		}
	}
	outputs := values.of(call.Out)
	if slices.ContainsFunc(outputs, core.Value.IsSymbolic) {
		t.Fatal("the lowering computes something without its Builder")
	}
	c.checkOutputs(t, "recorded", outputs)
}

// A replay maps the values of a record to this run's.
type replay map[core.Value]core.Value

func (r replay) of(recorded []core.Value) []core.Value {
	values := slices.Clone(recorded)
	for i, x := range recorded {
		if now, ok := r[x]; ok {
			values[i] = now
		}
	}
	return values
}

func (r replay) size(s fn.Size) fn.Size {
	switch e := s.Expr; {
	case e == nil:
		return s
	case e.Op == 0:
		return fn.Literal(r.of([]core.Value{e.Of})[0].Size(e.Axis))
	default:
		return e.Apply(r.size(e.Left), r.size(e.Right))
	}
}
