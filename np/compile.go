package np

import (
	"context"
	"reflect"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/recent"
)

// Compilable is a function that [Compile] takes. Later releases may add signatures.
type Compilable interface {
	func(Array) Array | func(Array, Array) Array | func(Array, Array, Array) Array | func(Array, Array, Array, Array) Array |
		func(Array) (Array, Array) | func(Array, Array) (Array, Array) | func(Array) []Array |
		func(...Array) Array | func(...Array) []Array |
		func([]Array) Array | func([]Array) []Array | func([]Array) (Array, []Array)
}

// Compile returns f with its work fused and its memory planned. It calls f once for each new set of
// dtypes and shapes, on arrays that stand for data, and keeps the last 32 programs. The result is
// safe for concurrent use, and returns new arrays.
//
// So f must do nothing but compute. It cannot read its arguments' elements, write into them, or use
// a shape that depends on them, as a mask gives; each of those is an error. Arrays that it captures
// are constants: they are folded and packed, and must not be written to afterwards. Pass whatever
// changes as an argument. [Grad] and [ValueAndGrad] compile, and on watched arrays f runs as it is.
// The program runs on the device of its arguments, and takes its constants there.
func Compile[F Compilable](f F) F {
	c := &compiled{f: reflect.ValueOf(f)}
	return reflect.MakeFunc(c.f.Type(), c.call).Interface().(F)
}

type compiled struct {
	f      reflect.Value
	traces recent.Cache[*trace]
}

// A trace is what one call of f on symbols showed.
type trace struct {
	program *core.Program   // nil if f captures watched arrays, and so must run as it is
	results []reflect.Value // for their number and lengths
	err     error
}

func (c *compiled) call(args []reflect.Value) []reflect.Value {
	if c.f.IsNil() {
		return c.refuse(errNilFunction())
	}
	inputs := flatten(args)
	var key []byte
	for _, x := range inputs {
		if x.IsRecorded() || !x.IsAbsent() && x.Err() != nil {
			return c.direct(args)
		}
		key = recent.AppendSignature(key, x)
	}
	ctx := context.Background()
	t, _ := c.traces.Get(ctx, string(key), func() (*trace, error) { return c.trace(args), nil })
	if t.program == nil && t.err == nil {
		return c.direct(args)
	}
	var outputs []core.Value
	err := t.err
	if err == nil {
		outputs, err = t.program.Run(ctx, slices.DeleteFunc(inputs, core.Value.IsAbsent)...)
	}
	return rebuild(t.results, func(traced core.Value) (y core.Value) {
		switch {
		case err != nil:
			return core.Fail(err)
		case !traced.IsAbsent():
			y, outputs = outputs[0], outputs[1:]
		}
		return y
	})
}

// refuse returns results that carry err. A list holds one array.
func (c *compiled) refuse(err error) (results []reflect.Value) {
	for t := range c.f.Type().Outs() {
		if t.Kind() == reflect.Slice {
			results = append(results, reflect.ValueOf(failAll(err, 1)))
		} else {
			results = append(results, reflect.ValueOf(fail(err)))
		}
	}
	return results
}

func (c *compiled) direct(args []reflect.Value) []reflect.Value {
	if c.f.Type().IsVariadic() {
		return c.f.CallSlice(args)
	}
	return c.f.Call(args)
}

func (c *compiled) trace(args []reflect.Value) *trace {
	var inputs []core.Value
	t := &trace{results: c.direct(rebuild(args, func(x core.Value) core.Value {
		if x.IsAbsent() {
			return x
		}
		inputs = append(inputs, core.Input(x.DType(), x.Shape()))
		return inputs[len(inputs)-1]
	}))}
	outputs := slices.DeleteFunc(flatten(t.results), core.Value.IsAbsent)
	if t.err = core.FirstError(outputs...); t.err == nil && len(core.Sources(slices.Concat(inputs, outputs)...)) == len(inputs) {
		t.program, t.err = core.Compile(inputs, outputs, core.CompileParams{Device: fn.DeviceOf(flatten(args)...)})
	}
	return t
}

// flatten lists the arrays among arguments or results, each of which is an Array or an []Array.
func flatten(items []reflect.Value) []core.Value {
	var values []core.Value
	for _, item := range items {
		switch x := item.Interface().(type) {
		case Array:
			values = append(values, x.value())
		case []Array:
			values = append(values, face.Values(x)...)
		}
	}
	return values
}

// rebuild returns items with each array replaced.
func rebuild(items []reflect.Value, replace func(core.Value) core.Value) []reflect.Value {
	out := make([]reflect.Value, len(items))
	for i, item := range items {
		switch x := item.Interface().(type) {
		case Array:
			out[i] = reflect.ValueOf(wrap(replace(x.value())))
		case []Array:
			arrays := make([]Array, len(x))
			for j, a := range x {
				arrays[j] = wrap(replace(a.value()))
			}
			out[i] = reflect.ValueOf(arrays)
		}
	}
	return out
}
