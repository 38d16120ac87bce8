package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/internal/codectest"
)

func TestGraphHasShapesAndNoWeights(t *testing.T) {
	codectest.Equal(t, start(t).prints("inspect flat --graph --shape 2,3,4"), `digraph model {
  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11];
  edge [fontname=Helvetica, fontsize=10];
  layer0 [label="Flatten\nflatten"];
  input0 [label="data\nfloat32", shape=ellipse, fillcolor=lightyellow];
  input0 -> layer0 [label=" (2, 3, 4)"];
  layer1 [label="FullyConnected\nfc\n39 parameters", fillcolor=lightsteelblue1];
  layer0 -> layer1 [label=" (2, 12)"];
  layer2 [label="SoftmaxOutput\nsoftmax"];
  layer1 -> layer2 [label=" (2, 3)"];
  output0 [label="softmax_output\nfloat32", shape=ellipse, fillcolor=lightyellow];
  layer2 -> output0 [label=" (2, 3)"];
}
`)
}

func edges(graph string) string {
	return strings.Join(regexp.MustCompile(`\w+ -> \w+`).FindAllString(graph, -1), ", ")
}

func TestGraphTellsApartLayersOfOneName(t *testing.T) {
	s := start(t)
	s.write("twice-symbol.json", `{"nodes": [
		{"op": "null", "name": "a", "inputs": []},
		{"op": "relu", "name": "fwd", "inputs": [[0, 0, 0]]},
		{"op": "null", "name": "b", "inputs": []},
		{"op": "relu", "name": "fwd", "inputs": [[2, 0, 0]]},
		{"op": "elemwise_add", "name": "sum", "inputs": [[1, 0, 0], [3, 0, 0]]}
	], "arg_nodes": [0, 2], "heads": [[4, 0, 0], [1, 0, 0], [0, 0, 0]]}`)
	codectest.Equal(t, edges(s.prints("inspect twice-symbol.json --graph")),
		"input0 -> layer0, input1 -> layer1, layer0 -> layer2, layer1 -> layer2, layer2 -> output0, layer0 -> output1, input0 -> output2")
}

func TestGraphFoldsLayersThatOnlyRearrangeWeights(t *testing.T) {
	s := start(t)
	s.write("turned-0000.params", s.read("flat-0000.params"))
	s.write("turned-symbol.json", `{"nodes": [
		{"op": "null", "name": "data", "inputs": []},
		{"op": "null", "name": "fc_weight", "inputs": []},
		{"op": "transpose", "name": "turn", "inputs": [[1, 0, 0]]},
		{"op": "dot", "name": "product", "inputs": [[0, 0, 0], [2, 0, 0]]}
	], "arg_nodes": [0, 1], "heads": [[3, 0, 0]]}`)
	graph := s.prints("inspect turned --graph")
	codectest.Equal(t, edges(graph), "input0 -> layer1, layer1 -> output0")
	s.says(graph, `"dot\nproduct\n36 parameters"`)
}

func TestGraphKeepsNamesAsText(t *testing.T) {
	s := start(t)
	s.edit("flat", "sly", `"Flatten"`, `"a\"]; b -> c [x=\"\\N &lt;\n\\"`, `"softmax"`, `"`+strings.Repeat("é", 20_000)+`"`)
	s.says(s.prints("inspect sly --graph"), `layer0 [label="a\"]; b -> c [x=\"\\N &amp;lt;\\n\\\nflatten"];`, strings.Repeat("é", 40)+"…"+strings.Repeat("é", 40)+`"`)
}

func TestGraphStandsAlone(t *testing.T) {
	start(t).refuses(exitBadUsage, map[string]string{
		"inspect flat --graph --json":  "leave out",
		"inspect flat --graph --audit": "leave out",
		"inspect flat --graph net.dot": "> net.dot",
	})
}
