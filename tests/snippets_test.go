package tests

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// freeNames declares what the manual's snippets use without declaring it. A snippet may declare a name anew.
const freeNames = `
var (
	ctx                context.Context
	x, y, scale, shift np.Array
	params             []np.Array
	rng                *random.Generator
	pixels             []float32
	model              *legacy.Model
	data               legacy.NDArray
	args               map[string]legacy.NDArray
)

var check func(error)
`

// pageNames adds the free names of single pages.
var pageNames = map[string]string{
	"architecture.md": `type (call = operator.Call; value = core.Value)`,
	"legacy.md":       `var (g *legacy.Graph; batches []map[string]legacy.NDArray)`,
	"np-shape.md":     `var runMyCode func(context.Context)`,
	"training.md":     `var batches iter.Seq2[np.Array, np.Array]; var network func([]np.Array, np.Array) np.Array`,
}

// Snippets may use these packages and all the public ones of this module.
var otherImports = []string{
	"bytes", "context", "errors", "fmt", "io", "iter", "log", "maps", "math", "os", "slices", "strings", "sync", "testing", "time",
	"github.com/google/go-cmp/cmp", "gonum.org/v1/gonum/mat", "gorgonia.org/tensor",
}

// Only the page for contributors may use these.
var internalImports = []string{module + "internal/fn", module + "legacy/internal/operator"}

func TestEverySnippetCompiles(t *testing.T) {
	imports := slices.Clone(otherImports)
	for _, name := range sourceFiles(t) {
		pkg := module + path.Dir(name)
		if _, floor := place(path.Dir(name)); floor < 6 && !strings.Contains(pkg, "/internal") && !slices.Contains(imports, pkg) {
			imports = append(imports, pkg)
		}
	}
	files := token.NewFileSet()
	compiled := compiledPackages(t, files, slices.Concat(imports, internalImports))
	pages, _ := filepath.Glob("../docs/*.md") // The pattern is well formed.
	count := 0
	for _, page := range append(pages, "../README.md") {
		name, visible := filepath.Base(page), imports
		switch name {
		case "migration.md": // Its last step imports what the others generate, and legacy/migrate's tests run them all.
			continue
		case "architecture.md":
			visible = slices.Concat(imports, internalImports)
		}
		head := "package manual\nimport (\"" + strings.Join(visible, `"; "`) + "\")\n" + freeNames + pageNames[name]
		for _, snippet := range snippets(t, page) {
			count++
			for _, err := range compileErrors(files, compiled, head, snippet) {
				t.Error(err)
			}
		}
	}
	if wrong := compileErrors(files, compiled, "package manual", snippet{code: "x := 1\nx = `one`\n"}); count == 0 || len(wrong) != 1 {
		t.Errorf("%d snippets were checked, and a wrong one gave %v", count, wrong)
	}
}

type snippet struct {
	position string // as a line directive
	code     string
}

var fenced = regexp.MustCompile("(?ms)^ *```go\r?\n(.*?)^ *```")

func snippets(t *testing.T, page string) (found []snippet) {
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, snippet{fmt.Sprintf("//line %s:%d\n", page, 1+strings.Count(text[:at[2]], "\n")), text[at[2]:at[3]]})
	}
	return found
}

// compileErrors takes a whole file, declarations or statements. Only a whole file must use all that it declares.
func compileErrors(files *token.FileSet, compiled types.Importer, head string, s snippet) (errs []error) {
	parse := func(before, after string) (*ast.File, error) {
		return parser.ParseFile(files, "", before+"\n"+s.position+s.code+after, parser.SkipObjectResolution)
	}
	file, err := parse("", "")
	whole := err == nil
	if err != nil {
		file, err = parse(head+"\nfunc _() error {", "return nil }")
	}
	if err != nil {
		var notDeclarations error
		if file, notDeclarations = parse(head, ""); notDeclarations != nil {
			return []error{err}
		}
	}
	unused := regexp.MustCompile(`(declared|imported.*) and not used`)
	config := types.Config{Importer: compiled, Error: func(err error) {
		if whole || !unused.MatchString(err.Error()) {
			errs = append(errs, err)
		}
	}}
	_, _ = config.Check("manual", files, []*ast.File{file}, nil) // Error has them all.
	return errs
}

// compiledPackages reads the compiler's own record of each package, which the build cache usually has.
func compiledPackages(t *testing.T, files *token.FileSet, packages []string) types.Importer {
	list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, packages...)...)
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal("go list:", err)
	}
	archives := map[string]string{}
	for line := range strings.Lines(string(out)) {
		pkg, archive, _ := strings.Cut(strings.TrimSpace(line), " ")
		archives[pkg] = archive
	}
	return importer.ForCompiler(files, "gc", func(pkg string) (io.ReadCloser, error) { return os.Open(archives[pkg]) })
}
