package main

import (
	"io"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mxnp/mxnp/legacy"
)

var completionExamples = map[string]string{
	"bash":       "  source <(mxnp completion bash)",
	"zsh":        "  source <(mxnp completion zsh)",
	"fish":       "  mxnp completion fish | source",
	"powershell": "  mxnp completion powershell | Out-String | Invoke-Expression",
}

// addCompletion adds the commands completion and help, and tells shells what each flag takes.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Example = "  mxnp help run"
		case "completion":
			command.Example = completionExamples["bash"] + "\n" + completionExamples["fish"]
			for _, shell := range command.Commands() {
				shell.Example = completionExamples[shell.Name()]
			}
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			_ = command.RegisterFlagCompletionFunc(flag.Name, completer(flag)) // The flag exists, and is visited once.
		})
	}
}

// completer goes by the placeholder that --help shows.
func completer(flag *pflag.Flag) cobra.CompletionFunc {
	switch placeholder, _ := pflag.UnquoteUsage(flag); placeholder {
	case "FILE", "NAME=FILE":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case "DEVICE":
		return cobra.FixedCompletions([]string{"cpu", "cuda"}, cobra.ShellCompDirectiveNoFileComp)
	case "NODE_OUTPUT":
		return completeOutputs
	}
	return cobra.NoFileCompletions
}

// completeOutputs offers the inner outputs of the MODEL that is already on the command line.
func completeOutputs(command *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if checkModelArgs(command, args) != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	model, _, err := new(modelFlags).open(command.Context(), &job{args: args, progress: newProgress(io.Discard)}, legacy.Unchecked())
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if d, err := model.Describe(nil); err == nil {
		for _, layer := range d.Layers {
			for _, output := range layer.Outputs {
				names = append(names, output.Name)
			}
		}
	}
	// Shells expand what they are offered, and names come from a file.
	return slices.DeleteFunc(names, needsQuotes.MatchString), cobra.ShellCompDirectiveNoFileComp
}

var needsQuotes = regexp.MustCompile(`[^\w./-]`)
