// Mxnp inspects, runs, times and converts MXNet checkpoints, with no MXNet and no Python.
//
//	mxnp inspect MODEL [--shape data=1,3,224,224] [--json | --graph]
//	mxnp run     MODEL --input data=FILE... [--output NODE_OUTPUT...] [--out result.npz]
//	mxnp bench   MODEL --shape data=1,3,224,224 [--threads N] [--json]
//	mxnp convert IN OUT
//	mxnp migrate MODEL --out DIR [--shape ...] [--force]
//	mxnp export  MODEL --out model.onnx [--shape ...]
//
// MODEL is SYMBOL.json and PARAMS, or a prefix, folder or archive that holds one checkpoint. The exit
// status is 0 for success, 1 for bad input, 2 for bad usage and 130 after Ctrl-C.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/core"
)

const (
	exitBadInput    = 1
	exitBadUsage    = 2
	exitInterrupted = 130
)

// graceTime is for work to end cleanly after a signal. Reading a file or a pipe does not watch for one.
const graceTime = 2 * time.Second

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(graceTime)
		os.Exit(interrupted(os.Stderr))
	})
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func interrupted(stderr io.Writer) int {
	fmt.Fprintln(stderr, "mxnp: interrupted")
	return exitInterrupted
}

func rootCommand(stdout, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:   "mxnp",
		Short: "Inspect, run, time and convert MXNet checkpoints",
		Long:  "Inspect, run, time and convert MXNet checkpoints.\n\n" + modelHelp,
		Example: `  mxnp inspect model.tar.gz
  mxnp run resnet --input data=cat.jpg --size 224 --labels synset.txt
  mxnp bench resnet --shape data=1,3,224,224
  mxnp export resnet --out resnet.onnx`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a command: inspect, run, bench, convert, migrate or export")
		},
	}
	root.Flags().Bool("version", false, "print the version") // Cobra's own would take -v too.
	root.AddCommand(inspectCommand(), runCommand(), benchCommand(), convertCommand(), migrateCommand(), exportCommand())
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)
	return root
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand(stdout, stderr)
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		return interrupted(stderr)
	}
	fmt.Fprintln(stderr, "mxnp:", plainLines(message(err)))
	if _, ok := errors.AsType[badInput](err); ok {
		return exitBadInput
	}
	fmt.Fprintf(stderr, "See '%s --help'.\n", command.CommandPath())
	return exitBadUsage
}

// message leaves out the library function that failed, which the user never called.
func message(err error) string {
	text := strings.TrimSpace(err.Error())
	if e, ok := errors.AsType[*core.Error](err); ok && e.Node == "" {
		return strings.TrimPrefix(text, e.Op+": ")
	}
	return text
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
