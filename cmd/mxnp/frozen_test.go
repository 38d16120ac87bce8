package main

import (
	"flag"
	"fmt"
	"io"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mxnp/mxnp/internal/frozen"
)

var update = flag.Bool("update", false, "add new subcommands and flags to tests/api/command.txt")

func TestSubcommandsAndFlagsAreFrozen(t *testing.T) {
	root := rootCommand(io.Discard, io.Discard)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	if err := frozen.Check("../../tests/api/command.txt", surface(root), *update); err != nil {
		t.Error(err)
	}
}

func surface(c *cobra.Command) []string {
	c.InitDefaultHelpFlag()
	lines := []string{c.CommandPath()}
	for _, alias := range c.Aliases {
		lines = append(lines, c.CommandPath()+", alias "+alias)
	}
	add := func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s, flag --%s %s", c.CommandPath(), f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s, flag -%s = --%s", c.CommandPath(), f.Shorthand, f.Name))
		}
	}
	c.LocalFlags().VisitAll(add)
	c.InheritedFlags().VisitAll(add)
	for _, sub := range c.Commands() {
		lines = append(lines, surface(sub)...)
	}
	return lines
}
