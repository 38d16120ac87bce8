// Package codectest holds what the tests of the file codecs share.
package codectest

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mxnp/mxnp/core"
)

// Array is an array as the scripts in tests/fixtures record it.
type Array struct {
	Name, DType string
	Shape       []int
	Values      []float64 // a complex element takes two
}

// Record spells x for comparing. An absent x has only its name.
func Record(t testing.TB, name string, x core.Value) Array {
	t.Helper()
	if x.IsAbsent() {
		return Array{Name: name}
	}
	wide := core.Float64
	if x.DType().IsComplex() {
		wide = core.Complex128
	}
	data, err := core.Cast(x, wide).Bytes()
	if err != nil {
		t.Fatal(err)
	}
	values, err := core.ToSlice[float64](core.FromBytes(core.Float64, []int{len(data) / 8}, data))
	if err != nil {
		t.Fatal(err)
	}
	return Array{name, x.DType().String(), x.Shape(), values}
}

// Fixture returns the contents of a file in testdata.
func Fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Section returns data as an open file.
func Section[T string | []byte](data T) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(string(data)), 0, int64(len(data)))
}

// Allocated returns how many bytes f allocates in all.
func Allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Answers returns, by file name, the arrays that upstream loads from each fixture.
func Answers(t testing.TB) (answers map[string][]Array) {
	t.Helper()
	if err := json.Unmarshal(Fixture(t, "want.json"), &answers); err != nil || len(answers) == 0 {
		t.Fatalf("want.json has %d answers: %v", len(answers), err)
	}
	return answers
}

// Equal fails the test unless got equals want. Empty equals nil, and NaN equals NaN.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Refused fails the test unless err is of the given kind and says each of phrases.
func Refused(t testing.TB, err, kind error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got error %v; want one of kind %q that says %q", err, kind, phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("error %q does not say %q", err, phrase)
		}
	}
}

// HasKind fails the test unless err is nil, or this module's error with one of its kinds.
func HasKind(t testing.TB, err error) {
	t.Helper()
	if e, ok := errors.AsType[*core.Error](err); err != nil && (!ok || e.Kind == nil) {
		t.Fatalf("the error %q has no kind", err)
	}
}

// Check stops the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// LimitBytes lowers core's byte limit for the length of the test.
func LimitBytes(t testing.TB, limit int) {
	previous := core.SetByteLimit(limit)
	t.Cleanup(func() { core.SetByteLimit(previous) })
}
