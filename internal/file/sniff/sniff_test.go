package sniff

import (
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
)

func TestFile(t *testing.T) {
	padding := func(n int) string { return strings.Repeat("\x00", n) }
	for head, want := range map[string]Format{
		"":                            Empty,
		"\x00\x01\x02":                Unknown,
		"1,2,3\r\n":                   Text,
		"\xff\xfe1\x00,\x002\x00":     Text,
		"\xef\xbb\xbf {\n\"nodes\": ": Symbol,
		`{"inputs": []}`:              JSON,
		"\n<!doctype html>":           webPage,
		"version https://git-lfs.github.com/spec/v1":        lfsPointer,
		"\x12\x01" + padding(22):                            Params,
		"\x80\x02\x8a\x0a":                                  pickle,
		"\x80\x02" + padding(6) + `{"w":`:                   Safetensors,
		"PK\x03\x04" + padding(26) + "a.npy":                Zip,
		"PK\x03\x04" + padding(26) + "archive/data.pkl":     pyTorch,
		"PK\x03\x04" + padding(26) + "[Content_Types].xml":  spreadsheet,
		"net-symbol.json" + padding(242) + "ustar\x0000abc": Tar,
	} {
		if got := File(strings.NewReader(head)); got != want {
			t.Errorf("%q is %s; want %s", head, got, want)
		}
	}
}

func TestMismatch(t *testing.T) {
	codectest.Refused(t, Symbol.Mismatch(Params), core.ErrFormat, "this is an MXNet symbol (JSON), not an MXNet array file", "swapped?")
	codectest.Refused(t, lfsPointer.Mismatch(NPY), core.ErrFormat, "git lfs pull")
	codectest.Equal(t, PNG.Mismatch(Zip).Error(), "this is a PNG picture, not a zip archive")
}
