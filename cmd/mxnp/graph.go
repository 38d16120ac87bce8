package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/mxnp/mxnp/legacy"
)

// A wire carries an array from a layer, or from a variable if from is negative.
type wire struct {
	from int
	legacy.Port
}

// printGraph writes DOT. Weights, and layers that only rearrange weights, show as a count on the
// layer that uses them.
func printGraph(w io.Writer, d *legacy.Description) {
	fmt.Fprintln(w, "digraph model {")
	fmt.Fprintln(w, `  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11];`)
	fmt.Fprintln(w, `  edge [fontname=Helvetica, fontsize=10];`)
	variables := map[string]int{}
	connect := func(in wire, to string) {
		from := fmt.Sprint("layer", in.from)
		if in.from < 0 {
			if _, drawn := variables[in.Name]; !drawn {
				variables[in.Name] = len(variables)
				printEnd(w, fmt.Sprint("input", variables[in.Name]), in.Port)
			}
			from = fmt.Sprint("input", variables[in.Name])
		}
		if _, ranked := in.Shape.Sizes(); ranked {
			fmt.Fprintf(w, "  %s -> %s [label=%s];\n", from, to, dotLabel(" "+in.Shape.String()))
		} else {
			fmt.Fprintf(w, "  %s -> %s;\n", from, to)
		}
	}

	isOutput, folded, counts := map[int]bool{}, map[int]bool{}, map[int]int{}
	for _, from := range d.OutputSources {
		isOutput[from] = true
	}
	for i, layer := range d.Layers {
		counts[i] = layer.ParamCount
		var shown []wire
		for j, from := range layer.Sources {
			if folded[from] {
				counts[i], counts[from] = counts[i]+counts[from], 0
			} else {
				shown = append(shown, wire{from, layer.Inputs[j]})
			}
		}
		if folded[i] = shown == nil && len(layer.Params)+len(layer.Inputs) > 0 && !isOutput[i]; folded[i] {
			continue
		}
		lines, fill := []string{layer.Op, layer.Name}, ""
		if counts[i] > 0 {
			lines, fill = append(lines, grouped(counts[i])+" parameters"), ", fillcolor=lightsteelblue1"
		}
		fmt.Fprintf(w, "  layer%d [label=%s%s];\n", i, dotLabel(lines...), fill)
		for _, in := range shown {
			connect(in, fmt.Sprint("layer", i))
		}
	}
	for i, output := range d.Outputs {
		printEnd(w, fmt.Sprint("output", i), output)
		connect(wire{d.OutputSources[i], output}, fmt.Sprint("output", i))
	}
	fmt.Fprintln(w, "}")
}

// printEnd draws an input or an output.
func printEnd(w io.Writer, id string, p legacy.Port) {
	fmt.Fprintf(w, "  %s [label=%s, shape=ellipse, fillcolor=lightyellow];\n", id, dotLabel(p.Name, reportPort(p).dtypeText()))
}

// Within quotes Graphviz still reads backslashes, as in \N, and entities, as in &lt;.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

// dotLabel quotes lines. It drops the middle of a long one, which Graphviz could not lay out.
func dotLabel(lines ...string) string {
	const half = 40
	quoted := make([]string, len(lines))
	for i, line := range lines {
		if letters := []rune(line); len(letters) > 2*half+1 {
			line = string(letters[:half]) + "…" + string(letters[len(letters)-half:])
		}
		quoted[i] = dotEscaper.Replace(plain(line))
	}
	return `"` + strings.Join(quoted, `\n`) + `"`
}
