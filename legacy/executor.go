package legacy

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/legacy/internal/audit"
	"github.com/mxnp/mxnp/legacy/internal/execute"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// Executor is a graph bound to arrays. It remembers its last forward pass for [Executor.Backward],
// so it serves one caller at a time; a [Model] serves any number.
type Executor struct {
	mu      sync.Mutex
	args    map[string]core.Value
	plain   *graph.Graph // without labels
	full    *graph.Graph
	wrt     []string
	sums    map[string]NDArray
	audit   *shapeflags.Audit
	runners map[passKind]*execute.Runner

	forwarded bool
	pass      *execute.Pass // of the last forward pass, if that kept what Backward needs
}

type passKind struct{ training, differentiable bool }

// Training makes [Executor.Forward] run in training mode, and keep what the backward pass needs.
func Training() Option { return keyword.Value("Training", true) }

// Feed gives some of an [Executor]'s variables other arrays, of any shapes, from this
// [Executor.Forward] on.
func Feed(args map[string]NDArray) Option { return keyword.Value("Feed", maps.Clone(args)) }

// NoGradient makes [Bind] leave out these variables' gradients, like MXNet's grad_req "null".
func NoGradient(names ...string) Option { return keyword.Value("NoGradient", slices.Clone(names)) }

// AddGradients makes each [Executor.Backward] add these variables' gradients to the given arrays,
// and return those, like MXNet's grad_req "add". It is an option of [Bind].
func AddGradients(sums map[string]NDArray) Option {
	return keyword.Value("AddGradients", maps.Clone(sums))
}

// Bind gives the variables of outputs their arrays, auxiliary states included, and checks the whole
// graph against them. Other names in args are ignored, and a label is needed only for training.
// The executor shares the arrays: it sees what is written to them later, and changes the states in place.
// It runs on the device that they are on. The options are [NoGradient] and [AddGradients].
func Bind(ctx context.Context, outputs []NDArray, args map[string]NDArray, options ...Option) (*Executor, error) {
	if err := keyword.Check(options, "NoGradient", "AddGradients"); err != nil {
		return nil, err
	}
	heads, err := entries(outputs)
	if err != nil {
		return nil, err
	}
	e := &Executor{full: graph.New(heads), runners: map[passKind]*execute.Runner{}, wrt: []string{}}
	e.plain = e.full.WithoutLabels()
	if err := graph.Join(e.full.Problems()); err != nil {
		return nil, err
	}
	frozen := keyword.Get[[]string](options, "NoGradient", nil)
	if err := checkVariables(e.full, frozen); err != nil {
		return nil, err
	}
	e.args = map[string]core.Value{}
	for _, v := range e.full.Variables {
		if x, given := args[v.Name]; given {
			e.args[v.Name] = x.value()
		} else if !v.Node.Data.IsAbsent() {
			e.args[v.Name] = v.Node.Data
		}
		if v.Role != operator.State && !slices.Contains(frozen, v.Name) {
			e.wrt = append(e.wrt, v.Name)
		}
	}
	e.sums = keyword.Get[map[string]NDArray](options, "AddGradients", nil)
	if err := e.checkArgs(); err != nil {
		return nil, err
	}
	if e.audit = face.AuditOf(ctx, slices.AppendSeq(slices.Clone(outputs), maps.Values(args))...); e.audit != nil {
		_ = audit.Graph(e.audit, e.full, portsOf(e.args)) // It has just been checked.
	}
	return e, ctx.Err()
}

func (e *Executor) check() error {
	if e == nil || e.full == nil {
		return core.Errorf(core.ErrArgument, "the executor is nil or zero; an Executor comes from Bind")
	}
	return nil
}

func (e *Executor) checkArgs() error {
	if _, err := selectFeeds(e.plain, e.args, nil); err != nil {
		return err
	}
	for name := range e.sums {
		if !slices.Contains(e.wrt, name) {
			return core.Errorf(core.ErrArgument, "%q has no gradient to add", name)
		}
	}
	inferred, err := e.full.Infer(portsOf(e.args))
	if err != nil {
		return err
	}
	return graph.Join(inferred.Misfits)
}

// Forward computes the outputs, as new arrays. Its options are [Training] and [Feed].
func (e *Executor) Forward(ctx context.Context, options ...Option) ([]NDArray, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	if err := keyword.Check(options, "Training", "Feed"); err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	fed := keyword.Get[map[string]NDArray](options, "Feed", nil)
	if err := checkVariables(e.full, slices.Sorted(maps.Keys(fed))); err != nil {
		return nil, err
	}
	args := maps.Clone(e.args)
	for name, x := range fed {
		args[name] = x.value()
	}
	if e.pass != nil {
		e.pass.Release()
	}
	e.pass, e.forwarded = nil, false
	training := keyword.Has(options, "Training")
	pass, err := e.run(ctx, args, passKind{training, training})
	if err == nil {
		err = overwrite(updates(args, pass, false))
	}
	if err != nil {
		return nil, err
	}
	if e.args, e.forwarded = args, true; training {
		e.pass = pass
	}
	return face.AllAudited(e.audit, results(ctx, nil, pass.Outputs)), nil
}

func (e *Executor) run(ctx context.Context, args map[string]core.Value, kind passKind) (*execute.Pass, error) {
	g, settings := e.plain, execute.Settings{Training: kind.training}
	if kind.differentiable {
		g, settings.Differentiate = e.full, e.wrt
	}
	feeds, err := selectFeeds(g, args, nil)
	if err != nil {
		return nil, err
	}
	if e.runners[kind] == nil {
		e.runners[kind] = execute.New(g, settings)
	}
	return e.runners[kind].Run(ctx, feeds)
}

// Backward returns each variable's gradient by name, given one for each output of the last forward
// pass. Without any they are ones, which suits a loss head. As in MXNet, this is when BatchNorm's
// moving statistics change. An auxiliary state has no gradient.
func (e *Executor) Backward(ctx context.Context, outputGradients ...NDArray) (map[string]NDArray, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.forwarded {
		return nil, core.Errorf(core.ErrState, "there is no forward pass to go back through; call Forward first")
	}
	if e.pass == nil { // Inference keeps nothing, so it runs again.
		pass, err := e.run(ctx, e.args, passKind{differentiable: true})
		if err != nil {
			return nil, err
		}
		e.pass = pass
	}
	seeds, err := seedsFor(e.pass.Outputs, outputGradients)
	if err != nil {
		return nil, err
	}
	grads, err := e.pass.Backward(ctx, seeds...)
	if err != nil {
		return nil, err
	}
	targets, values := updates(e.args, e.pass, true)
	named := make(map[string]NDArray, len(grads))
	for i, name := range e.wrt {
		named[name] = face.Audited(e.audit, wrap(grads[i]))
		if sum, ok := e.sums[name]; ok {
			targets, values = append(targets, sum.value()), append(values, ElemwiseAdd(wrap(sum.value()), wrap(grads[i])).value())
			named[name] = sum
		}
	}
	if err := overwrite(targets, values); err != nil {
		return nil, err
	}
	e.pass.Updates = nil
	return named, nil
}

// seedsFor returns the outputs' gradients in the outputs' dtypes, and ones if none are given.
func seedsFor(outputs []core.Value, given []NDArray) ([]core.Value, error) {
	if len(given) != 0 && len(given) != len(outputs) {
		return nil, core.Errorf(core.ErrArgument, "%d outputs take as many gradients, not %d", len(outputs), len(given))
	}
	seeds := make([]core.Value, len(outputs))
	for i, y := range outputs {
		if len(given) == 0 {
			seeds[i] = core.Full(y.Shape(), 1, y.DType())
			continue
		}
		if err := given[i].value().Err(); err != nil {
			return nil, err
		}
		if seeds[i] = fn.Direct.As(given[i].value(), y.DType()); !slices.Equal(seeds[i].Shape(), y.Shape()) {
			return nil, core.Errorf(core.ErrShape, "output %d is %v, and its gradient is %v", i, y, seeds[i])
		}
	}
	return seeds, nil
}

// updates returns the states that one half of a pass changes, and their new values.
func updates(args map[string]core.Value, pass *execute.Pass, backward bool) (states, values []core.Value) {
	for _, u := range pass.Updates {
		if u.WithBackward == backward {
			states, values = append(states, args[u.Variable]), append(values, u.Value)
		}
	}
	return states, values
}
