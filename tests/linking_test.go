package tests

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A program links only the packages that its imports reach, whatever else go.mod requires.
func TestALibraryPackageLinksOnlyWhatItNeeds(t *testing.T) {
	sourceFiles(t) // Listing them makes a cached result depend on them.
	heavy := []string{"gorgonia.org/", "gonum.org/", "github.com/spf13/", "github.com/schollz/", "golang.org/x/term"}
	for packages, want := range map[string][]string{
		"np np/fft np/linalg np/nn np/random":                      nil,
		"legacy legacy/migrate legacy/onnx compat shapeflags cuda": nil,
		"np/interop/gonum":    {"gonum.org/"},
		"np/interop/gorgonia": {"gorgonia.org/", "gonum.org/"},
		"cmd/mxnp":            {"github.com/spf13/", "github.com/schollz/", "golang.org/x/term"},
	} {
		list := exec.CommandContext(t.Context(), "go", "list", "-deps")
		for pkg := range strings.FieldsSeq(packages) {
			list.Args = append(list.Args, module+pkg)
		}
		linked, err := list.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", list, err, linked)
		}
		got := slices.DeleteFunc(slices.Clone(heavy), func(prefix string) bool { return !strings.Contains("\n"+string(linked), "\n"+prefix) })
		if !slices.Equal(got, want) {
			t.Errorf("%s link %q, want %q", packages, got, want)
		}
	}
}
