// Package api holds the lists of what has been released, and checks the library against them.
package api

import (
	"flag"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/internal/frozen"
)

var update = flag.Bool("update", false, "add new names to library.txt")

func TestExportedNamesAreFrozen(t *testing.T) {
	packages := load(t)
	aliases := publicNames(packages)
	var lines []string
	for _, pkg := range packages {
		lines = append(lines, describe(pkg, aliases)...)
	}
	if err := frozen.Check("library.txt", lines, *update); err != nil {
		t.Error(err)
	}
}

func TestEveryPackageHasAnOverviewAndAnExampleThatRuns(t *testing.T) {
	for _, folder := range publicFolders(t) {
		entries, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil {
			t.Fatal(err)
		}
		var overview, example bool
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".go" {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, folder, entry.Name()), nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			overview = overview || isSource(entry.Name()) && file.Doc != nil
			example = example || slices.ContainsFunc(doc.Examples(file), func(e *doc.Example) bool { return e.Output != "" })
		}
		if !overview || !example {
			t.Errorf("%s: has an overview: %v; has an example with output: %v", folder, overview, example)
		}
	}
}
