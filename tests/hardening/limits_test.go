package hardening_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/np"
)

// node spells an operator. Its attributes are pairs of a name and a value.
func node(op string, inputs []int, attrs ...any) string {
	var pairs, entries []string
	for pair := range slices.Chunk(attrs, 2) {
		pairs = append(pairs, fmt.Sprintf(`"%v": "%v"`, pair...))
	}
	for _, input := range inputs {
		entries = append(entries, fmt.Sprintf("[%d, 0]", input))
	}
	return fmt.Sprintf(`{"op": %q, "name": "n", "attrs": {%s}, "inputs": [%s]}`, op, strings.Join(pairs, ","), strings.Join(entries, ","))
}

// symbol spells an unversioned graph from the input, which is node 0, to the last of nodes.
func symbol(nodes ...string) string {
	return fmt.Sprintf(`{"nodes": [{"op": "null", "name": "data"}, %s], "heads": [[%d, 0]]}`, strings.Join(nodes, ","), len(nodes))
}

// loops spells so many loops within each other, over the axes of a node.
func loops(depth, over int) string {
	if depth == 0 {
		return node("relu", []int{over})
	}
	loop := node("_foreach", []int{over}, "num_args", 2, "num_outputs", 1, "num_out_data", 1, "in_data_locs", "[0]", "in_state_locs", "[]", "remain_locs", "[]")
	return strings.TrimSuffix(loop, "}") + `, "subgraphs": [` + symbol(loops(depth-1, 0)) + "]}"
}

func saved(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	codectest.Check(t, os.WriteFile(path, data, 0o666))
	return path
}

func zipped(t *testing.T, name, text string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	member, err := archive.Create(name)
	codectest.Check(t, err)
	codectest.Check(t, second(member.Write([]byte(text))))
	codectest.Check(t, archive.Close())
	return data.Bytes()
}

func wantCheapRefusal(t *testing.T, says string, attempt func() error) {
	t.Helper()
	var err error
	if n := codectest.Allocated(func() { err = attempt() }); n > 50<<20 {
		t.Errorf("it allocated %d MB", n>>20)
	}
	codectest.Refused(t, err, core.ErrLimit, says)
}

func openAndRun(t *testing.T, path string) error {
	m, err := legacy.Open(t.Context(), path)
	if err != nil {
		return err
	}
	inputs := map[string]legacy.NDArray{}
	for _, port := range m.Inputs() {
		inputs[port.Name] = legacy.Ones(t.Context(), []int{1, 1})
	}
	return second(m.Run(t.Context(), inputs))
}

func TestSmallGraphsThatClaimTooMuch(t *testing.T) {
	data, first := []int{0}, []int{1}
	for name, c := range map[string]struct{ text, says string }{
		"zeros":     {symbol(node("_zeros", nil, "shape", "(1000000, 1000000)"), node("sum", first)), "from nothing"},
		"range":     {symbol(node("_arange", nil, "start", 0, "stop", 200_000_000)), "from nothing"},
		"noise":     {symbol(node("_random_uniform", nil, "shape", "(20000, 10000)")), "from nothing"},
		"broadcast": {symbol(node("broadcast_to", data, "shape", "(1000000, 1000000)"), node("sum", first)), "1000000"},
		"tiles":     {symbol(node("tile", data, "reps", "(1000000, 1000000)")), "1000000"},
		"padding": {symbol(node("_ones", nil, "shape", "(8, 1, 1, 1)"), node("_ones", nil, "shape", "(1, 1, 3, 3)"),
			node("Convolution", []int{1, 2}, "kernel", "(3, 3)", "num_filter", 1, "no_bias", 1, "pad", "(16000, 16000)", "stride", "(16000, 16000)")), "once padded"},
		"rank":       {symbol(node("Reshape", data, "shape", "("+strings.Repeat("1,", 65)+")")), "65 axes"},
		"outputs":    {symbol(slices.Repeat([]string{node("split", data, "num_outputs", 65536)}, 1000)...), "524288 outputs"},
		"inputs":     {symbol(slices.Repeat([]string{node("add_n", data, "num_args", 65536)}, 1000)...), "inputs that they take"},
		"nesting":    {symbol(loops(6, 0)), "limit of 5"},
		"loop steps": {symbol(node("_zeros", nil, "shape", "(200, 200, 200)"), loops(3, 1)), "unroll"},
		"layers": {symbol(node("_zeros", nil, "shape", "(60000, 1, 1)"), node("_zeros", nil, "shape", "(0,)"), node("_zeros", nil, "shape", "(0, 1, 1)"),
			node("RNN", []int{1, 2, 3}, "mode", "gru", "state_size", 1, "num_layers", 1000)), "unroll"},
	} {
		t.Run(name, func(t *testing.T) {
			path := saved(t, "net-symbol.json", []byte(c.text))
			wantCheapRefusal(t, c.says, func() error { return openAndRun(t, path) })
		})
	}
}

func TestDescribingComputesNothing(t *testing.T) {
	for text, want := range map[string]string{
		symbol(node("_zeros", nil, "shape", "(2,)"), node("one_hot", []int{1}, "depth", 30_000_000)): "(2, 30000000)",
		symbol(node("_eye", nil, "N", 2800)):                                "(2800, 2800)",
		symbol(node("_zeros", nil, "shape", "(250, 2000, 2)"), loops(2, 1)): "(250, 2000, 2)",
	} {
		path := saved(t, "net-symbol.json", []byte(text))
		if n := codectest.Allocated(func() {
			m, err := legacy.Open(t.Context(), path)
			codectest.Check(t, err)
			d, err := m.Describe(nil)
			codectest.Check(t, err)
			codectest.Equal(t, d.Outputs[0].Shape.String(), want)
		}); n > 1<<20 {
			t.Errorf("describing %s allocated %d MB", want, n>>20)
		}
	}
}

func TestSmallArchivesThatUnpackToTooMuch(t *testing.T) {
	blanks := saved(t, "net.zip", zipped(t, "net-symbol.json", `{"nodes": [`+strings.Repeat(" ", 20<<20)))
	wantCheapRefusal(t, "bytes of JSON", func() error { return openAndRun(t, blanks) })
	longName := saved(t, "net.zip", zipped(t, strings.Repeat("n", 2000)+".json", ""))
	wantCheapRefusal(t, "the name", func() error { return openAndRun(t, longName) })

	zeros := filepath.Join(t.TempDir(), "zeros.npz")
	codectest.Check(t, np.SaveZCompressed(zeros, map[string]np.Array{"a": np.Zeros([]int{1 << 19})}))
	codectest.Check(t, second(np.LoadZ(zeros)))
	codectest.LimitBytes(t, 64<<20)
	wantCheapRefusal(t, "save it uncompressed", func() error { return second(np.LoadZ(zeros)) })
}
