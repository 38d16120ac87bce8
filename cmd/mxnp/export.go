package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/legacy/onnx"
)

type exportFlags struct {
	model modelFlags
	out   string
}

type exportReport struct {
	Inputs  []portReport `json:"inputs"`
	Outputs []portReport `json:"outputs"`
	Opset   int          `json:"opset"`
	Bytes   int64        `json:"bytes"`
}

func exportCommand() *cobra.Command {
	var f exportFlags
	command := &cobra.Command{
		Use:   "export MODEL --out model.onnx",
		Short: "Write a model as ONNX",
		Long: `Write a model as standard ONNX, under its own names.
--shape gives an example: each size that the graph does not depend on stays free, and prints as ?.`,
		Example: `  mxnp export resnet --out resnet.onnx --shape data=1,3,224,224
  mxnp export model.tar.gz --out features.onnx --output flatten_output`,
		RunE: action(f.export),
	}
	requireOut(command, &f.out, "FILE", "the ONNX file to write, such as model.onnx")
	f.model.register(command)
	return command
}

func (f *exportFlags) export(ctx context.Context, j *job) error {
	model, shapes, err := f.model.open(ctx, j)
	if err != nil {
		return err
	}
	j.progress.start("exporting")
	summary, err := onnx.Export(ctx, model, f.out, shapes)
	if err != nil {
		return err
	}
	report := exportReport{reportPorts(summary.Inputs), reportPorts(summary.Outputs), summary.Opset, summary.Bytes}
	if f.model.json {
		return printJSON(&j.out, report)
	}
	report.print(&j.out, f.out)
	return nil
}

func (r exportReport) print(w io.Writer, path string) {
	fmt.Fprintf(w, "Wrote %s: opset %d, %s bytes\n", plain(path), r.Opset, grouped(int(r.Bytes)))
	printPorts(w, "Inputs", r.Inputs)
	printPorts(w, "Outputs", r.Outputs)
}
