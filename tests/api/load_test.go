package api

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/mxnp/mxnp/"
	root   = "../.."
)

// publicFolders returns the folders of the packages that a program can import and is meant to.
func publicFolders(t *testing.T) []string {
	var folders []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || slices.Contains([]string{"internal", "testdata", "cmd", "docs", "tests"}, entry.Name())):
			return fs.SkipDir
		case isSource(name) && !slices.Contains(folders, path.Dir(name)):
			folders = append(folders, path.Dir(name))
		}
		return nil
	})
	if err != nil || folders == nil {
		t.Fatal("listing the packages:", err)
	}
	return folders
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

// listed is a package as go list describes it.
type listed struct {
	Dir, ImportPath         string
	GoFiles, IgnoredGoFiles []string
	ImportMap               map[string]string
	DepOnly                 bool
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

// load type-checks the declarations of the public packages, from source, so that nothing is compiled.
// It reads them for one platform wherever it runs, since a constant may depend on the size of int.
func load(t *testing.T) []*types.Package {
	list := exec.Command("go", "list", "-deps", "-json=Dir,ImportPath,GoFiles,IgnoredGoFiles,ImportMap,DepOnly")
	for _, folder := range publicFolders(t) {
		list.Args = append(list.Args, module+folder)
	}
	list.Env, list.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0"), os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal("go list:", err)
	}
	var public []*types.Package
	fset, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
	for stream := json.NewDecoder(bytes.NewReader(out)); stream.More(); { // Dependencies come first.
		var p listed
		if err := stream.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if checked[p.ImportPath] != nil {
			continue
		}
		config := types.Config{IgnoreFuncBodies: true, Sizes: types.SizesFor("gc", "amd64"), Importer: importer(func(path string) (*types.Package, error) {
			if vendored, ok := p.ImportMap[path]; ok {
				path = vendored
			}
			return checked[path], nil
		})}
		if checked[p.ImportPath], err = config.Check(p.ImportPath, fset, parse(t, fset, p.Dir, p.GoFiles), nil); err != nil {
			t.Fatal(err)
		}
		if !p.DepOnly {
			public = append(public, checked[p.ImportPath])
			refuseConditionalNames(t, fset, p)
		}
	}
	return public
}

// refuseConditionalNames makes sure that the files which this platform and these tags leave out add nothing.
func refuseConditionalNames(t *testing.T, fset *token.FileSet, p listed) {
	for _, file := range parse(t, fset, p.Dir, p.IgnoredGoFiles) {
		if ast.FileExports(file) {
			t.Errorf("%s exports names only in some builds; declare them in a file without constraints", fset.File(file.Pos()).Name())
		}
	}
}

func parse(t *testing.T, fset *token.FileSet, dir string, names []string) (files []*ast.File) {
	for _, name := range names {
		if !isSource(name) {
			continue
		}
		file, err := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}
