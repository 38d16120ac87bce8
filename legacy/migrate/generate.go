package migrate

import (
	"context"

	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate/internal/project"
)

// Overwrite lets [Generate] replace a folder that it wrote before, with all that is now in it, or an
// empty one. It never replaces any other.
func Overwrite() legacy.Option { return keyword.Value("Overwrite", true) }

// Package is what [Generate] wrote.
type Package struct {
	_ struct{} // Name the fields in a literal, since more may come.

	ImportPath string
	NewModule  bool // no module encloses it, so it has a go.mod of its own
	Lines      int  // of model.go
	Noted      int  // the nodes that its report names
}

// Generate writes a model to the new folder dir, as a Go package that imports np and never legacy:
//
//	model.go             a struct of the weights, and its method Forward
//	weights.go           Load, Save and Params
//	weights.safetensors  the weights, under their names in the checkpoint
//	model_test.go        a comparison with what the model computes now, recorded in testdata
//	cmd/run              a command that runs it on files
//	MIGRATION.md         the nodes whose meaning is spelled differently
//
// The package belongs to the module that encloses dir, or else is a new one. Shapes holds an example
// for any input whose shape the model does not imply; every size that the graph allows stays free.
// The folder is written whole or not at all, and the error lists every node that np cannot express.
// The one option is [Overwrite].
func Generate(ctx context.Context, model *legacy.Model, dir string, shapes map[string][]int, options ...legacy.Option) (*Package, error) {
	if err := keyword.Check(options, "Overwrite"); err != nil {
		return nil, err
	}
	written, err := project.Write(ctx, model, dir, shapes, keyword.Has(options, "Overwrite"))
	if err != nil {
		return nil, err
	}
	return &Package{ImportPath: written.ImportPath, NewModule: written.NewModule, Lines: written.Lines, Noted: written.Noted}, nil
}
