package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
)

const maxThreads = 1024

// loadFlags is what the commands that run a model share.
type loadFlags struct {
	model  modelFlags
	input  inputFlags
	device deviceFlags
}

func (f *loadFlags) register(command *cobra.Command) {
	f.input.register(command)
	f.model.register(command)
	var threads int
	command.Flags().Var(countFlag(&threads, maxThreads), "threads", "how many threads to compute on (default: all processors)")
	command.PersistentPreRun = func(*cobra.Command, []string) { runtime.GOMAXPROCS(threads) } // 0 changes nothing
	f.device.register(command)
}

// A loaded model has an array for each of its inputs.
type loaded struct {
	*legacy.Model
	inputs   map[string]legacy.NDArray
	pictures bool
	opening  time.Duration // of the model alone
}

// load puts the model and its inputs on the device. If noise is set, an input needs no file.
func (f *loadFlags) load(ctx context.Context, j *job, noise bool) (*loaded, error) {
	placement, err := f.device.open(j)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	model, shapes, err := f.model.open(ctx, j, placement...)
	if err != nil {
		return nil, err
	}
	opening := time.Since(start)
	l, err := f.input.load(j, model, shapes, noise)
	if err != nil {
		return nil, err
	}
	l.opening = opening
	return l, f.device.move(l)
}

// run adds a remedy to an error about shapes, since a picture's or a table's is not the user's own.
func (l *loaded) run(ctx context.Context) ([]legacy.NDArray, error) {
	outputs, err := l.Run(ctx, l.inputs)
	if !errors.Is(err, core.ErrShape) {
		return outputs, err
	}
	remedy := "--shape sets another shape"
	if l.pictures {
		remedy = "--size sets a picture's height and width"
	}
	return nil, fmt.Errorf("%w\n  %s", err, remedy)
}
