package format_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/numpy/format"
)

// The answers come from tests/fixtures/printed_arrays.py.
func TestPrintsAsNumPy(t *testing.T) {
	var cases []struct {
		DType, Str, Repr string
		Shape            []int
		Data             []byte
		Options          json.RawMessage
	}
	codectest.Check(t, json.Unmarshal(codectest.Fixture(t, "printed.json"), &cases))
	for i, c := range cases {
		dtype, err := core.ParseDType(c.DType)
		codectest.Check(t, err)
		data, err := elements.Read(bytes.NewReader(c.Data), len(c.Data), dtype, binary.LittleEndian)
		codectest.Check(t, err)
		options := format.Defaults()
		codectest.Check(t, json.Unmarshal(c.Options, &options))
		x := core.FromBytes(dtype, c.Shape, data)
		repr, err := options.Repr(x)
		codectest.Check(t, err)
		if str := options.String(x); str != c.Str || repr != c.Repr {
			t.Errorf("case %d, %v with %s: got\n%s\n%s\nwant\n%s\n%s", i, x, c.Options, str, repr, c.Str, c.Repr)
		}
	}
}

func TestEveryFloat16(t *testing.T) {
	sum := sha256.New()
	for bits := range 1 << 16 {
		fmt.Fprintln(sum, format.String(core.Scalar(float16.Frombits(uint16(bits)))))
	}
	codectest.Equal(t, fmt.Sprintf("%x", sum.Sum(nil)), strings.TrimSpace(string(codectest.Fixture(t, "every-float16.sha256"))))
}

func TestBFloat16PrintsAsFloat32(t *testing.T) {
	x := core.Cast(core.FromSlice([]float32{0.1, 20}, []int{2}), core.BFloat16)
	codectest.Equal(t, format.String(x), format.String(core.Cast(x, core.Float32)))
}

func TestSummaryReadsOnlyTheEdges(t *testing.T) {
	x := core.Transpose(core.Broadcast(core.Iota(10_000), []int{10_000, 10_000}), []int{1, 0})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	text := format.String(x)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 64<<10 {
		t.Errorf("printing took %d bytes", taken)
	}
	if !strings.HasSuffix(text, "\n [9999 9999 9999 ... 9999 9999 9999]]") {
		t.Errorf("got\n%s", text)
	}
}

func TestPrintsWhyItCannot(t *testing.T) {
	failed := core.Reshape(core.Iota(2), []int{3})
	codectest.Equal(t, format.String(failed), failed.Err().Error())
	_, err := format.Defaults().Repr(failed)
	codectest.Equal(t, fmt.Sprint(err), failed.Err().Error())
	for want, got := range map[string]string{
		"symbolic":   format.String(core.Input(core.Float32, []int{2000})),
		"edge items": format.Options{}.String(core.Iota(2)),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q does not say %q", got, want)
		}
	}
}
