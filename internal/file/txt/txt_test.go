package txt_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/file/txt"
)

// NumPy's own answers are replayed by tests/bridge.

func TestErrorsNameTheLine(t *testing.T) {
	layout := txt.Layout{DType: core.Int8, Delimiter: ",", Quote: `"`, Comments: []string{"#"}, Skip: 1, MaxRows: -1}
	_, err := layout.Read("a,b\n1,\"2\n\"\n# none\n3,four\n")
	codectest.Refused(t, err, core.ErrFormat, `line 5, column 2: "four" is no int8`)
	_, err = layout.Read("a,b\n#DIV/0!,2\n")
	codectest.Refused(t, err, core.ErrFormat, `line 2, column 1: "#DIV/0!"`)
	_, err = layout.Read("a,b\n1,2\n\n3\n")
	codectest.Refused(t, err, core.ErrFormat, "line 4 has 1 cells, but line 2 has 2")
}

func FuzzRead(f *testing.F) {
	f.Add("1,\"2\"\n3,4 # c\n", ",", `"`, uint8(core.Float32), false, 0)
	f.Add("(1+2j) x\n", "", "", uint8(core.Complex64), true, 3)
	f.Fuzz(func(t *testing.T, text, delimiter, quote string, dtype uint8, lenient bool, width int) {
		layout := txt.Layout{DType: core.DType(dtype), Comments: []string{"#"}, Delimiter: delimiter, Quote: quote, MaxRows: -1, Lenient: lenient}
		if width != 0 {
			layout.Widths = []int{width}
		}
		if table, err := layout.Read(text); err == nil && table.Rank() != 2 || err != nil && !errors.As(err, new(*core.Error)) {
			t.Fatalf("got %v, %v", table, err)
		}
	})
}

func FuzzWriteThenRead(f *testing.F) {
	f.Add(1.5, -2e-300)
	f.Fuzz(func(t *testing.T, re, im float64) {
		x := core.FromSlice([]complex128{complex(re, im)}, []int{1, 1})
		var text bytes.Buffer
		codectest.Check(t, txt.Style{Formats: []string{"%.18e"}, Newline: "\n"}.Write(&text, x))
		again, err := txt.Layout{DType: core.Complex128, MaxRows: -1}.Read(text.String())
		codectest.Check(t, err)
		codectest.Equal(t, codectest.Record(t, "", again), codectest.Record(t, "", x))
	})
}
