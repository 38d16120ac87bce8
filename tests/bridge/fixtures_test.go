package bridge_test

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/tests/bridge/internal/catalog"
	"github.com/mxnp/mxnp/tests/bridge/internal/dispatch"
)

// A fixture is a call and NumPy's answer, as tests/fixtures/numpy_answers.py records them.
type fixture struct {
	dispatch.Request
	Want       any
	Refusal    string
	Writes     bool
	View       *bool
	Check      string
	RTol, ATol *float64
	Compile    bool
	Gradient   []int
}

func TestNumPy(t *testing.T) {
	files, err := filepath.Glob("testdata/*.jsonl.gz")
	if err != nil || len(files) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	if dispatch.Empty() {
		rerunWithCatalog(t, files)
		return
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".jsonl.gz"), func(t *testing.T) {
			spoiled := map[string]bool{}
			for _, f := range read(t, file) {
				t.Run(f.Fn, f.replay)
				if f.Refusal == "" && !spoiled[f.form()] {
					spoiled[f.form()] = true
					t.Run(f.Fn+"_spoiled", f.spoiled)
					t.Run(f.Fn+"_released", f.released)
				}
			}
		})
	}
}

// rerunWithCatalog builds this test again, with the list of np's functions, and runs that.
func rerunWithCatalog(t *testing.T, files []string) {
	needGo(t)
	for _, file := range files {
		_, _ = os.Stat(file) // so that the test cache knows of it
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	overlay, err := catalog.Overlay(root, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	run := "^TestNumPy$"
	if _, subtests, ok := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); ok {
		run += "/" + subtests
	}
	out, err := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-ldflags=-w",
		"-gcflags=./internal/dispatch=-N -l -dwarf=false", "-run", run, fmt.Sprint("-v=", testing.Verbose())).CombinedOutput()
	if t.Logf("\n%s", out); err != nil {
		t.Fail()
	}
}

func needGo(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
}

func read(t *testing.T, path string) []fixture {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(text)
	decoder.UseNumber()
	var fixtures []fixture
	for decoder.More() {
		var f fixture
		if err := decoder.Decode(&f); err != nil {
			t.Fatal(err)
		}
		fixtures = append(fixtures, f)
	}
	return fixtures
}

// call returns the call with fresh arguments.
func (f fixture) call(t *testing.T) dispatch.Call {
	return f.Call(func(_ string, content any) any {
		path := filepath.Join(t.TempDir(), "file")
		data, err := base64.StdEncoding.DecodeString(content.(string))
		if err = errors.Join(err, os.WriteFile(path, data, 0o644)); err != nil {
			t.Fatal(err)
		}
		return path
	})
}

func (f fixture) replay(t *testing.T) {
	defer func() {
		if c := f.call(t); t.Failed() {
			t.Logf("the call: %.600s", fmt.Sprint(c.Name, mapArrays(c.Args, spell), mapArrays(c.Keywords, spell)))
		}
	}()
	if f.eager(t, "contiguous", f.call(t), f.View); t.Failed() {
		return
	}
	f.eager(t, "strided", mapCall(f.call(t), func(a np.Array) any { return strided(a) }), nil)
	if f.Compile && f.Refusal == "" && !f.Writes {
		f.compiled(t)
	}
	if len(f.Gradient) > 0 {
		f.differentiated(t)
	}
}

func (f fixture) eager(t *testing.T, how string, c dispatch.Call, view *bool) {
	got, err := c.Do()
	switch {
	case f.Refusal != "" && (!errors.As(err, new(*core.Error)) || errors.Is(err, core.ErrUnsupported)):
		t.Errorf("%s: got %v and the error %v, want a refusal like %s", how, got, err, f.Refusal)
	case f.Refusal == "" && err != nil:
		t.Errorf("%s: %v", how, err)
	case f.Refusal == "":
		if f.Writes {
			got = c.Args[0]
		} else if c.Name == "savetxt" {
			text, _ := os.ReadFile(c.Args[0].(string))
			got = string(text)
		}
		if text := f.difference(got, dispatch.Decode(f.Want, nil)); text != "" {
			t.Errorf("%s: %s", how, text)
		} else if view != nil && *view != core.MayShareMemory(face.Value(got.(np.Array)), face.Value(c.Args[0].(np.Array))) {
			t.Errorf("got view=%v, want view=%v", !*view, *view)
		}
	}
	before := arraysOf(f.call(t).Args)
	for i, after := range arraysOf(c.Args) {
		if text := (fixture{Check: "exact"}).difference(after, before[i]); text != "" && (!f.Writes || i > 0) {
			t.Errorf("%s: the call changed its array %d: %s", how, i, text)
		}
	}
}

// compiled traces the call. One that needs its data must say so with core.ErrState.
func (f fixture) compiled(t *testing.T) {
	var inputs, data []core.Value
	c := mapCall(f.call(t), func(a np.Array) any {
		inputs, data = append(inputs, core.Input(a.DType(), a.Shape())), append(data, face.Value(a))
		return face.Wrap[np.Array](inputs[len(inputs)-1])
	})
	traced, err := c.Do()
	if errors.Is(err, core.ErrState) || errors.Is(err, dispatch.ErrUnbound) {
		return
	}
	var program *core.Program
	var outputs []core.Value
	if err == nil {
		program, err = core.Compile(inputs, face.Values(arraysOf(traced)), core.CompileParams{})
	}
	if err == nil {
		outputs, err = program.Run(t.Context(), data...)
	}
	if err != nil {
		t.Fatalf("compiled: %v", err)
	}
	got := mapArrays(traced, func(np.Array) any {
		first := outputs[0]
		outputs = outputs[1:]
		return face.Wrap[np.Array](first)
	})
	if text := f.difference(got, dispatch.Decode(f.Want, nil)); text != "" {
		t.Errorf("compiled: %s", text)
	}
}
