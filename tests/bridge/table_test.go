package bridge_test

import (
	"cmp"
	"flag"
	"fmt"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/tests/bridge/internal/catalog"
	"github.com/mxnp/mxnp/tests/bridge/internal/dispatch"
)

var update = flag.Bool("update", false, "rewrite the table in docs/numpy-functions.md")

const (
	manual     = "../../docs/numpy-functions.md"
	tableStart = "<!-- The rest is written by: go test ./tests/bridge -run Table -update -->\n"
)

// respelled are the functions whose Go names do not follow from NumPy's.
var respelled = map[string]string{"array": "array_of"}

func TestTableIsCurrent(t *testing.T) {
	needGo(t)
	packages, err := catalog.Packages("../..")
	codectest.Check(t, err)
	page, err := os.ReadFile(manual)
	codectest.Check(t, err)
	prose, got, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), tableStart)
	if !found {
		t.Fatalf("%s lacks the line %s", manual, tableStart)
	}
	want := table(packages, strings.Fields(string(codectest.Fixture(t, "names.txt"))))
	if *update {
		codectest.Check(t, os.WriteFile(manual, []byte(prose+tableStart+want), 0o644))
	} else if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("run this test with -update (-want +got):\n%s", diff)
	}
}

func table(packages []*types.Package, upstream []string) string {
	functions := map[string]*types.Func{}
	for _, p := range packages {
		for _, f := range catalog.Functions(p) {
			if results := f.Signature().Results(); results.Len() != 1 || !strings.HasSuffix(results.At(0).Type().String(), ".Option") {
				functions[dispatch.Key(strings.TrimPrefix(p.Name()+"."+f.Name(), "np."))] = f
			}
		}
	}
	names := map[string][]string{}
	var lacking, extra, rows []string
	for _, name := range upstream {
		synonyms := dispatch.Synonyms(cmp.Or(respelled[name], name))
		if i := slices.IndexFunc(synonyms, func(s string) bool { return functions[dispatch.Key(s)] != nil }); i >= 0 {
			names[dispatch.Key(synonyms[i])] = append(names[dispatch.Key(synonyms[i])], "`"+name+"`")
		} else {
			lacking = append(lacking, "`"+name+"`")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(functions)) {
		f, into := functions[key], ""
		if functions[key+"into"] != nil {
			into = "yes"
		}
		if plain, isInto := strings.CutSuffix(key, "into"); names[key] != nil {
			rows = append(rows, fmt.Sprintf("| %s | `%s` | %s |\n", strings.Join(names[key], ", "), declaration(f), into))
		} else if !isInto || functions[plain] == nil {
			extra = append(extra, "`"+f.Pkg().Name()+"."+f.Name()+"`")
		}
	}
	return "\n| NumPy | Go | `Into` |\n|---|---|---|\n" + strings.Join(rows, "") +
		"\n## Only in Go\n\n" + paragraph(extra) + "\n## Only in NumPy\n\n" + paragraph(lacking)
}

// declaration is f's signature, with constraints in place of type parameters and ... for the options.
func declaration(f *types.Func) string {
	var spell func(t types.Type) string
	spell = func(t types.Type) string {
		switch t := t.(type) {
		case *types.TypeParam:
			return spell(t.Constraint())
		case *types.Slice:
			return "[]" + spell(t.Elem())
		}
		return strings.ReplaceAll(types.TypeString(t, func(*types.Package) string { return "" }), "|", `\|`)
	}
	list := func(variables *types.Tuple) []string {
		var items []string
		for v := range variables.Variables() {
			name, _, _ := strings.Cut(v.Name(), "#") // The compiler names some results itself.
			items = append(items, strings.TrimSpace(name+" "+spell(v.Type())))
		}
		return items
	}
	params, results := list(f.Signature().Params()), strings.Join(list(f.Signature().Results()), ", ")
	if last := len(params) - 1; f.Signature().Variadic() {
		params[last] = strings.Replace(strings.Replace(params[last], "[]", "...", 1), "options ...Option", "...", 1)
	}
	if strings.Contains(results, " ") {
		results = "(" + results + ")"
	}
	return fmt.Sprintf("%s.%s(%s) %s", f.Pkg().Name(), f.Name(), strings.Join(params, ", "), results)
}

func paragraph(words []string) string {
	var lines []string
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && len(lines[last]+word) < 120 {
			lines[last] += " " + word + ","
		} else {
			lines = append(lines, word+",")
		}
	}
	return strings.TrimSuffix(strings.Join(lines, "\n"), ",") + ".\n"
}
