package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/outcome"
)

type runFlags struct {
	loadFlags
	out        string
	labelsPath string
	top        int
}

func runCommand() *cobra.Command {
	f := runFlags{top: 5}
	command := &cobra.Command{
		Use:   "run MODEL --input NAME=FILE...",
		Short: "Run a model on arrays, tables or pictures",
		Long: `Run a model once, and print its outputs or, given --labels, its top classes.
Inputs are converted to the model's dtype. A model with one input needs no NAME=.`,
		Example: `  mxnp run net-symbol.json net-0000.params --input data=x.npy --out result.npz
  mxnp run resnet --input data=cat.jpg --size 224 --labels synset.txt \
      --pixel-max 1 --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225
  mxnp run model.tar.gz --input data=digits.csv --shape data=-1,1,28,28
  mxnp run resnet --input data=x.npy --output flatten0_output --json`,
		PreRunE: f.check,
		RunE:    action(f.run),
	}
	f.register(command)
	flags := command.Flags()
	flags.Var(parsed{"FILE", f.setOut}, "out", "save the outputs, in order, as .npz, or an only output as .npy")
	flags.Var(pathFlag(&f.labelsPath, "FILE"), "labels", "print the top classes, named by the lines of this file")
	flags.Var(countFlag(&f.top, math.MaxInt32), "top", "how many classes to print (default 5)")
	return command
}

func (f *runFlags) setOut(path string) (err error) {
	if extension := strings.ToLower(filepath.Ext(path)); extension != "" && extension != ".npz" && extension != ".npy" {
		return errors.New("outputs are saved as .npz or .npy; --json prints them as text")
	}
	f.out, err = parsePath(path)
	return err
}

func (f *runFlags) check(command *cobra.Command, _ []string) error {
	if command.Flags().Changed("top") && f.labelsPath == "" {
		return errors.New("--top needs --labels")
	}
	return nil
}

func (f *runFlags) run(ctx context.Context, j *job) error {
	var labels outcome.Labels
	var err error
	if f.labelsPath != "" {
		if labels, err = outcome.ReadLabels(f.labelsPath); err != nil {
			return err
		}
	}
	results, err := f.compute(ctx, j)
	if err != nil {
		return err
	}
	if labels != nil {
		if err := f.classify(results, labels); err != nil {
			return err
		}
	}
	if f.model.json {
		err = printResultsJSON(&j.out, results, f.out == "")
	} else {
		err = printResults(&j.out, results)
	}
	if err != nil || f.out == "" {
		return err
	}
	j.progress.start("saving")
	return save(ctx, f.out, results)
}

func (f *runFlags) compute(ctx context.Context, j *job) ([]result, error) {
	l, err := f.load(ctx, j, false)
	if err != nil {
		return nil, err
	}
	j.progress.start("running")
	outputs, err := l.run(ctx)
	if err != nil {
		return nil, err
	}
	if err := f.device.fetch(outputs); err != nil {
		return nil, err
	}
	results := make([]result, len(outputs))
	for i, port := range l.Outputs() {
		results[i] = result{name: port.Name, value: face.Value(outputs[i])}
	}
	return results, nil
}

// classify finds the top classes of every result that has a score for each label.
func (f *runFlags) classify(results []result, labels outcome.Labels) (err error) {
	var others []string
	for i, r := range results {
		if !labels.Fit(r.value.Shape()) {
			others = append(others, fmt.Sprintf("%q is %v", r.name, r.value.Shape()))
		} else if results[i].top, err = labels.Top(r.value, f.top); err != nil {
			return err
		}
	}
	if len(others) == len(results) {
		return fmt.Errorf("%s has %d labels, and no output ends in an axis of that size: %s", f.labelsPath, len(labels), strings.Join(others, ", "))
	}
	return nil
}
