package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/legacy"
)

const modelHelp = `MODEL is two files, SYMBOL.json and PARAMS, or one path that leads to a single checkpoint:
a prefix (net or net-0003), either file, a folder, or an archive (.tar.gz, .zip, .mar).`

// modelFlags is what every command that takes a MODEL shares.
type modelFlags struct {
	outputs []string
	shapes  []named[[]int]
	json    bool
}

func (f *modelFlags) register(command *cobra.Command) {
	command.Long += "\n\n" + modelHelp
	command.Args = checkModelArgs
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(namedFlag(&f.shapes, "SHAPE", parseShape), "shape", "an input's shape, as in data=1,3,224,224; repeat for each input")
	flags.StringArrayVar(&f.outputs, "output", nil, "use an inner `NODE_OUTPUT`, such as fc1_output, in place of the model's own; repeatable")
	flags.BoolVar(&f.json, "json", false, "print JSON")
}

func checkModelArgs(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 0 || slices.Contains(args, ""):
		return errors.New("MODEL is missing: name SYMBOL.json and PARAMS, or a prefix, folder or archive")
	case len(args) > 2:
		return fmt.Errorf("MODEL is one path or two, not %q; repeat a flag for each of its values", args)
	}
	return nil
}

// open returns the model, and the shapes that were asked for by its inputs' names.
func (f *modelFlags) open(ctx context.Context, j *job, options ...legacy.Option) (model *legacy.Model, shapes map[string][]int, err error) {
	j.progress.start("loading")
	if f.outputs != nil {
		options = append(options, legacy.Outputs(f.outputs...))
	}
	if len(j.args) == 1 {
		model, err = legacy.Open(ctx, j.args[0], options...)
	} else {
		model, err = legacy.LoadCheckpoint(ctx, j.args[0], j.args[1], options...)
	}
	if err != nil {
		return nil, nil, err
	}
	if shapes, err = byInput("--shape", f.shapes, model.Inputs()); err != nil {
		return nil, nil, err
	}
	// A label, or an input that the chosen outputs do not need, is no mistake. Only the model can tell.
	others := maps.Clone(shapes)
	for _, input := range model.Inputs() {
		delete(others, input.Name)
	}
	if len(others) > 0 {
		_, err = model.Describe(others)
	}
	return model, shapes, err
}

// byInput gives a value without a name to the model's only input.
func byInput[T any](flag string, given []named[T], inputs []legacy.Port) (map[string]T, error) {
	values := map[string]T{}
	for _, g := range given {
		if g.name == "" && len(inputs) == 1 {
			g.name = inputs[0].Name
		}
		if g.name == "" {
			return nil, fmt.Errorf("%s needs NAME= before its value: the model's inputs are %s", flag, listed(inputs))
		}
		if _, repeated := values[g.name]; repeated {
			return nil, fmt.Errorf("%s names the input %q twice", flag, g.name)
		}
		values[g.name] = g.value
	}
	return values, nil
}

func listed(ports []legacy.Port) string {
	const most = 12
	var names []string
	for _, port := range ports[:min(len(ports), most)] {
		names = append(names, strconv.Quote(port.Name))
	}
	if len(ports) > most {
		names = append(names, fmt.Sprint("and ", len(ports)-most, " more"))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
