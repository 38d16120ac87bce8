package symbolfile

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
)

func read(t testing.TB, data []byte) *File {
	t.Helper()
	f, err := Read(codectest.Section(data))
	codectest.Check(t, err)
	return f
}

func dense(version int) *File {
	attrs := map[string]string{"no_bias": "True", "num_hidden": "3"}
	return &File{
		Nodes: []Node{
			{Op: "null", Name: "data"},
			{Op: "null", Name: "fc_weight"},
			{Op: "FullyConnected", Name: "fc", Attrs: attrs, Inputs: []Entry{{0, 0}, {1, 0}}},
		},
		Heads:   []Entry{{2, 0}},
		Version: version,
	}
}

func TestEveryGeneration(t *testing.T) {
	versions := map[string]int{"param": 800, "attr": 905, "attrs": 10901, "param-loses": 800, "attr-last": 20000, "attrs-last": 1100}
	for name, version := range versions {
		t.Run(name, func(t *testing.T) {
			codectest.Equal(t, read(t, codectest.Fixture(t, "dense-"+name+".json")), dense(version))
		})
	}
}

func TestSubgraphsAndEscapes(t *testing.T) {
	f := read(t, codectest.Fixture(t, "foreach.json"))
	codectest.Equal(t, f.Nodes[0].Attrs["__note__"], "a \"quoted\"\tpath\\ <é>\n")
	body := f.Nodes[2].Subgraphs[0]
	codectest.Equal(t, []any{f.NPShape, body.NPShape, body.Version, len(body.Heads)}, []any{true, true, 10901, 2})
}

func TestAsWindowsSavesIt(t *testing.T) {
	clean := codectest.Fixture(t, "foreach.json")
	crlf := bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	codectest.Check(t, err)
	codectest.Equal(t, read(t, utf16), read(t, clean))
	codectest.Equal(t, read(t, append([]byte("\xef\xbb\xbf"), crlf...)), read(t, clean))
}

func TestTruncationAtEveryByte(t *testing.T) {
	for _, name := range []string{"foreach.json", "dense-param.json"} {
		data := bytes.TrimSpace(codectest.Fixture(t, name))
		for n := 1; n < len(data); n++ {
			_, err := Read(codectest.Section(data[:n]))
			codectest.Refused(t, err, core.ErrFormat, "truncated", "line")
		}
	}
}

func TestRefusesBadGraphs(t *testing.T) {
	graph := func(node, head string) string {
		return `{"nodes": [{"op": "null", "name": "x"},` + "\n" + `{"name": "y", ` + node + `}], "heads": [` + head + `]}`
	}
	for says, text := range map[string]string{
		"an empty file":                           "",
		"an HTML or XML page":                     "<!DOCTYPE html><title>404</title>",
		"swapped?":                                "\x12\x01\x00\x00\x00\x00\x00\x00",
		"it is a list":                            `[{"name": "data"}]`,
		`a graph has no field "inputs"`:           `{"inputs": []}`,
		"no outputs":                              graph(`"op": "relu"`, ""),
		`a node has no field "colour"`:            graph(`"colour": "red"`, "[1, 0]"),
		"line 2, column 30: expected a string":    graph(`"attrs": {"é": 3}`, "[1, 0]"),
		`expected a 32-bit integer, found '9'`:    graph(`"op": "relu"`, "[99999999999, 0]"),
		"expected the end of the file":            graph(`"op": "relu"`, "[1, 0]") + "}",
		`node 1 ("y"): it has no "op"`:            graph(`"inputs": []`, "[1, 0]"),
		"a variable cannot have inputs":           graph(`"op": "null", "inputs": [[0, 0]]`, "[1, 0]"),
		"cycle":                                   graph(`"op": "relu", "inputs": [[1, 0]]`, "[1, 0]"),
		"input 0 refers to node -1":               graph(`"op": "relu", "inputs": [[-1, 0]]`, "[1, 0]"),
		`output 1 of "x"`:                         graph(`"op": "relu", "inputs": [[0, 1]]`, "[1, 0]"),
		"control dependency 0 refers to node 5":   graph(`"op": "relu", "control_deps": [5]`, "[1, 0]"),
		"head 0 refers to node 2, but there are":  graph(`"op": "relu"`, "[2, 0]"),
		`("y"): subgraph 0: head 0 refers to nod`: graph(`"op": "_cond", "subgraphs": [{"heads": [[0, 0]]}]`, "[1, 0]"),
	} {
		_, err := Read(codectest.Section(text))
		codectest.Refused(t, err, core.ErrFormat, says)
	}
}

func TestLimits(t *testing.T) {
	for says, text := range map[string]string{
		"nest deeper": strings.Repeat(`{"nodes": [{"subgraphs": [`, 1e4),
		"nodes":       `{"nodes": [` + strings.Repeat(`{"attrs": {"a": ""}},`, maxNodes+1),
		"attributes":  `{"nodes": [{"control_deps": [` + strings.Repeat("0,", maxItems+1),
	} {
		var err error
		if n := codectest.Allocated(func() { _, err = Read(codectest.Section(text)) }); n > uint64(len(text))+1<<20 {
			t.Errorf("%s: refusing %d bytes allocated %d", says, len(text), n)
		}
		codectest.Refused(t, err, core.ErrLimit, says)
	}
	_, err := Read(io.NewSectionReader(strings.NewReader(`{"nodes": [`), 0, maxBytes+1))
	codectest.Refused(t, err, core.ErrLimit, "64 MiB")
}

func TestWrite(t *testing.T) {
	var text bytes.Buffer
	codectest.Check(t, Write(&text, dense(0)))
	codectest.Equal(t, text.String(), `{
  "nodes": [
    {"op": "null", "name": "data", "inputs": []},
    {"op": "null", "name": "fc_weight", "inputs": []},
    {"op": "FullyConnected", "name": "fc", "attrs": {"no_bias": "True", "num_hidden": "3"}, "inputs": [[0, 0, 0], [1, 0, 0]]}
  ],
  "arg_nodes": [0, 1],
  "heads": [[2, 0, 0]],
  "attrs": {"mxnet_version": ["int", 10901]}
}
`)
	unwritable := dense(0)
	unwritable.Nodes[0].Name = "\x1b[2J"
	codectest.Refused(t, Write(io.Discard, unwritable), core.ErrArgument, "control character")
	codectest.Refused(t, Write(io.Discard, &File{}), core.ErrArgument, "no outputs")
}

func FuzzRoundTrip(f *testing.F) {
	for _, name := range []string{"foreach.json", "dense-param-loses.json", "dense-attr-last.json"} {
		f.Add(codectest.Fixture(f, name))
	}
	f.Add([]byte(`{"nodes": [{"op": "null"}, {"op": "\u00e9", "control_deps": [0]}], "heads": [[1, 3]], "attrs": {"k": ["list_int", [1]]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(codectest.Section(data))
		var text bytes.Buffer
		if err == nil && file.Version != 0 && Write(&text, file) == nil {
			codectest.Equal(t, read(t, text.Bytes()), file)
		}
	})
}
