package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
)

type migrateFlags struct {
	model modelFlags
	out   string
	force bool
}

func migrateCommand() *cobra.Command {
	var f migrateFlags
	command := &cobra.Command{
		Use:   "migrate MODEL --out DIR",
		Short: "Write a model as a NumPy-style Go package",
		Long: `Write a model as a Go package that needs nothing of MXNet's: its code, its weights as safetensors,
a test against the checkpoint, a command, and a report of what is spelled differently.
--shape gives an example; every size that the graph allows stays free.`,
		Example: `  mxnp migrate resnet --out internal/resnet
  mxnp migrate lstm.mar --shape data=20,4 --out lstm
  mxnp migrate resnet --output fc1_output --out logits`,
		RunE: action(f.migrate),
	}
	requireOut(command, &f.out, "DIR", "a new folder for the package")
	command.Flags().BoolVar(&f.force, "force", false, "replace a DIR that migrate wrote, with all that is now in it")
	f.model.register(command)
	return command
}

func (f *migrateFlags) migrate(ctx context.Context, j *job) error {
	model, shapes, err := f.model.open(ctx, j)
	if err != nil {
		return err
	}
	var options []legacy.Option
	if f.force {
		options = append(options, migrate.Overwrite())
	}
	j.progress.start("migrating")
	p, err := migrate.Generate(ctx, model, f.out, shapes, options...)
	switch {
	case errors.Is(err, fs.ErrExist) && !f.force:
		return fmt.Errorf("%s exists; name a new folder, or replace it with --force", f.out)
	case err != nil:
		return err
	case f.model.json:
		return printJSON(&j.out, map[string]any{"import_path": p.ImportPath, "new_module": p.NewModule, "lines": p.Lines, "noted": p.Noted})
	}
	kind := "package"
	if p.NewModule {
		kind = "module"
	}
	fmt.Fprintf(&j.out, "Wrote the %s %s to %s.\n", kind, plain(p.ImportPath), plain(f.out))
	fmt.Fprintf(&j.out, "model.go has %d lines. Nodes that are spelled differently, in MIGRATION.md: %d.\n", p.Lines, p.Noted)
	fmt.Fprintln(&j.out, "Next, in that folder: go mod tidy && go test")
	return nil
}
