package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

type modelReport struct {
	Version    int             `json:"mxnet_version"`
	NPShape    bool            `json:"np_shape"`
	Inputs     []portReport    `json:"inputs"`
	Outputs    []portReport    `json:"outputs"`
	Layers     []layerReport   `json:"layers"`
	ParamCount int             `json:"param_count"`
	Problems   []string        `json:"problems"`
	Audit      []findingReport `json:"audit,omitzero"`
}

type layerReport struct {
	Name       string       `json:"name"`
	Op         string       `json:"op"`
	Inputs     []portReport `json:"inputs"`
	Params     []portReport `json:"params"`
	Outputs    []portReport `json:"outputs"`
	ParamCount int          `json:"param_count"`
}

type inspectFlags struct {
	modelFlags
	audit, graph bool
}

func inspectCommand() *cobra.Command {
	var f inspectFlags
	command := &cobra.Command{
		Use:   "inspect MODEL",
		Short: "Show a model's inputs, outputs and layers, and what cannot run",
		Long: `Show a model's layers, shapes, parameter counts, inputs and outputs, and every reason why it
cannot run. A symbol needs no parameters for this. Unknown sizes print as ?; --shape settles them.`,
		Example: `  mxnp inspect net-symbol.json net-0000.params
  mxnp inspect model.tar.gz --shape data=1,3,224,224 --json
  mxnp inspect resnet --shape data=1,3,224,224 --graph | dot -Tsvg -o resnet.svg
  mxnp inspect lstm --shape data=35,32 --audit`,
		PreRunE: f.check,
		RunE:    action(f.inspect),
	}
	f.register(command)
	command.Flags().BoolVar(&f.audit, "audit", false, "say what would change with np_shape switched, or under np, in place of the layers")
	command.Flags().BoolVar(&f.graph, "graph", false, "print the network in Graphviz's DOT language, in place of the layers")
	return command
}

func (f *inspectFlags) check(_ *cobra.Command, args []string) error {
	switch {
	case !f.graph:
	case f.json || f.audit:
		return errors.New("--graph prints only the graph; leave out --json and --audit")
	case slices.Contains([]string{".dot", ".gv", ".svg", ".png", ".pdf"}, strings.ToLower(filepath.Ext(args[len(args)-1]))):
		return errors.New("--graph takes no file: add > net.dot, or | dot -Tsvg -o net.svg")
	}
	return nil
}

func (f *inspectFlags) inspect(ctx context.Context, j *job) error {
	model, shapes, err := f.open(ctx, j, legacy.Unchecked())
	if err != nil {
		return err
	}
	d, err := model.Describe(shapes)
	if err != nil {
		return err
	}
	if f.graph {
		printGraph(&j.out, d)
		return nil
	}
	report := modelReport{
		Version: d.Version, NPShape: d.Mode == shapeflags.NumPy,
		Inputs: reportPorts(d.Inputs), Outputs: reportPorts(d.Outputs), Layers: make([]layerReport, len(d.Layers)),
		ParamCount: d.ParamCount, Problems: append([]string{}, d.Problems...),
	}
	for i, l := range d.Layers {
		report.Layers[i] = layerReport{l.Name, l.Op, reportPorts(l.Inputs), reportPorts(l.Params), reportPorts(l.Outputs), l.ParamCount}
	}
	if f.audit {
		if report.Audit, err = reportAudit(model, shapes); err != nil {
			return err
		}
	}
	switch {
	case f.json:
		return printJSON(&j.out, report)
	case f.audit:
		report.printAudit(&j.out)
	default:
		report.print(&j.out)
	}
	return nil
}

// print puts the long table first, so that the rest stays on the screen.
func (r modelReport) print(w io.Writer) {
	rows := [][]string{{"NAME", "OPERATOR", "OUTPUT", "PARAMETERS"}}
	for _, layer := range r.Layers {
		rows = append(rows, layer.row())
	}
	fmt.Fprintln(w, "Layers")
	printTable(w, rows)
	printPorts(w, "Inputs", r.Inputs)
	printPorts(w, "Outputs", r.Outputs)

	mode := shapeflags.Legacy
	if r.NPShape {
		mode = shapeflags.NumPy
	}
	fmt.Fprintln(w, "\nModel")
	printTable(w, [][]string{
		{"layers", grouped(len(r.Layers))},
		{"parameters", grouped(r.ParamCount)},
		{"saved by", "MXNet " + release(r.Version) + ", " + mode.String()},
	})
	if len(r.Problems) > 0 {
		fmt.Fprintln(w, "\nCannot run")
	}
	for _, problem := range r.Problems {
		fmt.Fprintln(w, " ", plainLines(problem))
	}
}

func (l layerReport) row() []string {
	var shapes []string
	for _, output := range l.Outputs {
		shapes = append(shapes, output.Shape.String())
	}
	const mostShapes = 3 // a split may have hundreds
	if len(shapes) > mostShapes {
		shapes = []string{fmt.Sprint(shapes[0], " and ", len(shapes)-1, " more")}
	}
	count := ""
	if l.ParamCount > 0 {
		count = grouped(l.ParamCount)
	}
	return []string{l.Name, l.Op, strings.Join(shapes, " "), count}
}

// release spells 10901 as 1.9.1.
func release(version int) string {
	const unversioned = 800
	if version == unversioned {
		return "0.8 or older"
	}
	return fmt.Sprintf("%d.%d.%d", version/10000, version/100%100, version%100)
}
