package legacy

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/legacy/internal/attr"
	"github.com/mxnp/mxnp/legacy/internal/audit"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"

	// The families register their operators.
	_ "github.com/mxnp/mxnp/legacy/internal/image"
	_ "github.com/mxnp/mxnp/legacy/internal/linalg"
	_ "github.com/mxnp/mxnp/legacy/internal/nn"
	_ "github.com/mxnp/mxnp/legacy/internal/numpy"
	_ "github.com/mxnp/mxnp/legacy/internal/optimizer"
	_ "github.com/mxnp/mxnp/legacy/internal/random"
	_ "github.com/mxnp/mxnp/legacy/internal/tensor"
	_ "github.com/mxnp/mxnp/legacy/internal/vision"
)

//go:generate go run ./internal/attrgen

// Invoke calls an operator by its MXNet name or alias, with attributes spelled as in a symbol file.
// It returns the visible outputs: symbols if any input is one, and otherwise new arrays.
func Invoke(ctx context.Context, name string, attrs map[string]string, inputs ...NDArray) ([]NDArray, error) {
	return invocation{operator: name, label: name, attrs: maps.Clone(attrs)}.run(ctx, inputs)
}

// InvokeInto is [Invoke] with MXNet's out: it overwrites one array for each output, which has that output's shape
// and dtype, and may be one of the inputs. It is the fastest way to apply an optimizer's update.
func InvokeInto(ctx context.Context, out []NDArray, name string, attrs map[string]string, inputs ...NDArray) error {
	v := invocation{operator: name, label: name, attrs: maps.Clone(attrs), into: append([]core.Value{}, face.Values(out)...)}
	for _, x := range slices.Concat(out, inputs) {
		if x.IsSymbol() || x.value().IsRecorded() {
			v.err = core.Errorf(core.ErrState, "a write cannot be part of a graph, or be differentiated; use legacy.Invoke")
		}
	}
	v.err = cmp.Or(v.err, core.FirstError(v.into...))
	_, err := v.run(ctx, inputs)
	return err
}

// An invocation is an operator with its attributes. Each operator's function builds one.
type invocation struct {
	operator  string
	label     string // for errors; the Go function's name if empty
	attrs     map[string]string
	symbolic  bool // even without a symbol among the inputs
	isView    bool // the result may share its input's memory
	subgraphs []*graph.Graph
	into      []core.Value // where the outputs go; nil for new arrays
	err       error
}

// use starts an invocation with attributes, given as pairs of a name and a Go value.
func use(name string, pairs ...any) invocation {
	v := invocation{operator: name, attrs: make(map[string]string, len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		v.set(pair[0].(string), pair[1])
	}
	return v
}

func (v invocation) set(name string, value any) { v.attrs[name] = attr.Format(value) }

var noneAsNumber = attr.Format(None)

// useWith is [use] for a function that ends in an optional struct of attributes.
func useWith[A any](name string, optional []A, pairs ...any) invocation {
	v := use(name, pairs...)
	if len(optional) > 1 {
		v.err = core.Errorf(core.ErrArgument, "it takes at most one struct of attributes, not %d", len(optional))
	}
	for _, attrs := range optional {
		attr.Encode(v.attrs, attrs)
	}
	if v.attrs["axis"] == noneAsNumber {
		v.attrs["axis"] = "None"
	}
	return v
}

// create runs an operator that has no inputs, with the options [As] and [Symbolic].
func (v invocation) create(ctx context.Context, options []Option) NDArray {
	if err := keyword.Check(options, "dtype", "Symbolic"); err != nil {
		return fail(err)
	}
	if keyword.Has(options, "dtype") {
		v.attrs["dtype"] = keyword.Get(options, "dtype", core.Float32).String()
	}
	v.symbolic = keyword.Has(options, "Symbolic")
	return v.in(ctx)
}

// view marks an operator that NDArray had as a method that shares its input's memory.
func (v invocation) view() invocation {
	v.isView = true
	return v
}

// of returns the first output of an operator that depends on no context.
func (v invocation) of(inputs ...NDArray) NDArray { return v.in(context.Background(), inputs...) }

// in returns the first output.
func (v invocation) in(ctx context.Context, inputs ...NDArray) NDArray {
	return first(v.run(ctx, inputs))
}

// outputs returns n outputs, each of which carries the error if there is one.
func (v invocation) outputs(ctx context.Context, n int, inputs ...NDArray) []NDArray {
	outputs, err := v.run(ctx, inputs)
	if err != nil {
		return slices.Repeat([]NDArray{fail(err)}, n)
	}
	return outputs
}

func first(outputs []NDArray, err error) NDArray {
	if err != nil {
		return fail(err)
	}
	return outputs[0]
}

// present drops the optional inputs at the end that are left out.
func present(inputs ...NDArray) []NDArray {
	for len(inputs) > 1 && inputs[len(inputs)-1].isAbsent() {
		inputs = inputs[:len(inputs)-1]
	}
	return inputs
}

func (x NDArray) isAbsent() bool { return x == NDArray{} }

func (v invocation) run(ctx context.Context, inputs []NDArray) ([]NDArray, error) {
	for _, x := range inputs {
		if !x.isAbsent() && x.Err() != nil {
			return nil, x.Err()
		}
		v.symbolic = v.symbolic || x.IsSymbol()
	}
	audited := face.AuditOf(ctx, inputs...)
	outputs, err := v.dispatch(ctx, audited, inputs)
	if err != nil && v.label != "" {
		err = graph.Blame(err, v.label, "")
	}
	return face.AllAudited(audited, outputs), err
}

func (v invocation) dispatch(ctx context.Context, audited *shapeflags.Audit, inputs []NDArray) ([]NDArray, error) {
	if v.err != nil {
		return nil, v.err
	}
	o, err := operator.New(v.operator, v.attrs, len(inputs), shapeflags.From(ctx), graph.Callable(v.subgraphs)...)
	if err == nil {
		err = o.CheckArity(len(inputs))
	}
	switch {
	case err != nil:
		return nil, err
	case !v.symbolic:
		values := face.Values(inputs)
		if audited != nil {
			report(audited, audit.Call(o, values)...)
		}
		outputs, err := v.compute(ctx, o, values)
		if err != nil {
			return nil, err
		}
		return face.WrapAll[NDArray](outputs), nil
	}
	return link(&graph.Node{Operator: v.operator, Label: v.label, Attrs: o.Attrs, Subgraphs: v.subgraphs, Op: o}, inputs)
}
