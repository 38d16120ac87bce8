// Package execute runs an operator graph: it compiles a program for each set of input shapes, or
// goes node by node where data decides a shape.
package execute

import (
	"context"
	"maps"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/recent"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/seed"
)

// Settings says what a [Runner] computes.
type Settings struct {
	// Constants are variables that never change, so that programs fold and pack them.
	Constants map[string]core.Value
	Training  bool
	// Device is where the graph runs. If it is nil, that is where the feeds are.
	Device driver.Device
	// Differentiate names the fed variables that have a gradient. If it is nil, there is no backward pass.
	Differentiate []string
}

// Runner runs one graph, on any shapes and from any number of goroutines.
type Runner struct {
	graph    *graph.Graph
	settings Settings
	dynamic  bool
	programs recent.Cache[*program]
}

// New returns the runner of a graph that has no problems.
func New(g *graph.Graph, s Settings) *Runner {
	return &Runner{graph: g, settings: s, dynamic: g.IsDynamic()}
}

// Pass is the result of running forward.
type Pass struct {
	Outputs []core.Value
	Updates []graph.Update
	// Backward takes a gradient for each output to one for each of Settings.Differentiate.
	Backward func(ctx context.Context, seeds ...core.Value) ([]core.Value, error)
	// Release hands back what Backward needs.
	Release func()
}

// Run computes the outputs. Feeds and the constants together hold every variable, and a feed
// overrides a constant. The outputs are fresh.
func (r *Runner) Run(ctx context.Context, feeds map[string]core.Value) (*Pass, error) {
	key := core.Scalar(seed.NextKey(ctx))
	if r.dynamic {
		return r.interpret(ctx, feeds, key)
	}
	names := slices.Sorted(maps.Keys(feeds))
	inputs := make([]core.Value, len(names), len(names)+1)
	for i, name := range names {
		inputs[i] = feeds[name]
	}
	p, err := r.programs.Get(ctx, cacheKey(names, inputs), func() (*program, error) { return r.compile(ctx, names, inputs) })
	if err != nil {
		return nil, err
	}
	return p.run(ctx, append(inputs, key))
}

func (r *Runner) device(feeds []core.Value) driver.Device {
	if r.settings.Device != nil {
		return r.settings.Device
	}
	return fn.DeviceOf(feeds...)
}

// Place puts the constants of a graph that runs node by node on its device. A program takes its own there.
func (r *Runner) Place() error {
	if !r.dynamic || r.device(nil) == core.CPU() {
		return nil
	}
	placed := make(map[string]core.Value, len(r.settings.Constants))
	for name, x := range r.settings.Constants {
		if placed[name] = core.ReadOnly(core.To(x, r.settings.Device)); placed[name].Err() != nil {
			return placed[name].Err()
		}
	}
	r.settings.Constants = placed
	return nil
}

func (r *Runner) trace(ctx context.Context, feeds map[string]core.Value, key core.Value) (*graph.Trace, error) {
	values := make(map[string]core.Value, len(r.graph.Variables))
	maps.Copy(values, r.settings.Constants)
	maps.Copy(values, feeds)
	pass := graph.Pass{Training: r.settings.Training, Key: graph.Keys(nil, key)}
	if key.IsSymbolic() {
		pass.Anchor = key
	}
	return r.graph.Trace(ctx, values, pass)
}

// interpret lowers the nodes on the data itself, with a tape for the gradients.
func (r *Runner) interpret(ctx context.Context, feeds map[string]core.Value, key core.Value) (*Pass, error) {
	values := make(map[string]core.Value, len(feeds))
	for name, x := range feeds {
		values[name] = core.StopGradient(x)
	}
	wrt := make([]core.Value, len(r.settings.Differentiate))
	for i, name := range r.settings.Differentiate {
		wrt[i] = core.Watch(values[name])
		values[name] = wrt[i]
	}
	t, err := r.trace(ctx, values, key)
	if err != nil {
		return nil, err
	}
	pass := &Pass{Outputs: fn.Detached(t.Outputs...), Updates: t.Updates, Release: func() {}}
	inputs := slices.Collect(maps.Values(feeds))
	for i, y := range pass.Outputs {
		pass.Outputs[i] = core.Beside(y, inputs...)
	}
	for i, u := range pass.Updates {
		pass.Updates[i].Value = fn.Detached(u.Value)[0]
	}
	pass.Backward = func(_ context.Context, seeds ...core.Value) ([]core.Value, error) {
		grads, err := core.Gradients(t.Outputs, seeds, wrt)
		return fn.Detached(grads...), err
	}
	return pass, core.FirstError(pass.Outputs...)
}
