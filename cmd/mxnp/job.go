package main

import (
	"bytes"
	"context"

	"github.com/spf13/cobra"
)

// badInput marks the errors of a well-formed command line. Cobra's own errors have no type.
type badInput struct{ error }

func (b badInput) Unwrap() error { return b.error }

// A job is the work of one command.
type job struct {
	args     []string
	given    func(flag string) bool
	out      bytes.Buffer // printed only once all has gone well
	progress *progress
}

func action(work func(context.Context, *job) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		j := job{args: args, given: command.Flags().Changed, progress: newProgress(command.ErrOrStderr())}
		err := work(command.Context(), &j)
		j.progress.stop()
		if err == nil {
			_, err = j.out.WriteTo(command.OutOrStdout())
		}
		if err != nil {
			return badInput{err}
		}
		return nil
	}
}
