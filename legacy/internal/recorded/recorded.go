// Package recorded gives tests what MXNet answered, as tests/fixtures/operators/recorder.py writes it.
package recorded

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
)

// Call is one call of an operator.
type Call struct {
	Place                   string // the file and the line, as in nn-12
	Op                      string
	Attrs                   map[string]string
	Train, NPShape, Refused bool
	Batched                 []int // the inputs whose first axis is the batch
	Inputs, Outputs, Seeds  []Array
	Gradients, Changed      map[int]Array
	Tolerance               float64
}

// Array is an input or a result. An element that is not finite is a string.
type Array struct {
	DType string
	Shape []int
	Data  []json.RawMessage
}

// Calls returns those of every file in a folder.
func Calls(t testing.TB, folder string) (calls []Call) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
			c := Call{Place: fmt.Sprint(strings.TrimSuffix(filepath.Base(path), ".jsonl"), "-", i+1)}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(c.Place, err)
			}
			calls = append(calls, c)
		}
	}
	return calls
}

// Value returns a new value that holds the array.
func (a Array) Value() core.Value {
	dtype, _ := core.ParseDType(a.DType)
	floats, ints := make([]float64, len(a.Data)), make([]int64, len(a.Data))
	for i, raw := range a.Data {
		floats[i], _ = strconv.ParseFloat(strings.Trim(string(raw), `"`), 64)
		ints[i], _ = strconv.ParseInt(string(raw), 10, 64)
	}
	if dtype.IsFloat() {
		return core.Cast(core.FromSlice(floats, a.Shape), dtype)
	}
	return core.Cast(core.FromSlice(ints, a.Shape), dtype)
}
