package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mxnp/mxnp/internal/codectest"
)

// A shell runs the command in a scratch copy of testdata, which tests/fixtures/command_files.py writes.
type shell struct{ *testing.T }

func start(t *testing.T) shell {
	folder := t.TempDir()
	codectest.Check(t, os.CopyFS(folder, os.DirFS("testdata")))
	t.Chdir(folder)
	threads := runtime.GOMAXPROCS(0)
	t.Cleanup(func() { runtime.GOMAXPROCS(threads) })
	return shell{t}
}

// exits runs a command line, and checks its status and that a failure prints no result.
func (s shell) exits(want int, line string) (stdout, stderr string) {
	s.Helper()
	var out, errOut strings.Builder
	if status := execute(s.Context(), strings.Fields(line), &out, &errOut); status != want || status != 0 && out.Len() > 0 {
		s.Errorf("mxnp %s: exit %d, want %d\n%s%s", line, status, want, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func (s shell) prints(line string) string {
	s.Helper()
	stdout, stderr := s.exits(0, line)
	codectest.Equal(s, stderr, "")
	return stdout
}

func (s shell) decodes(line string, report any) {
	s.Helper()
	codectest.Check(s, json.Unmarshal([]byte(s.prints(line)), report))
}

func (s shell) says(text string, phrases ...string) {
	s.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			s.Errorf("%q does not say %q", text, phrase)
		}
	}
}

func (s shell) refuses(status int, phrases map[string]string) {
	s.Helper()
	for line, phrase := range phrases {
		_, stderr := s.exits(status, line)
		s.says(stderr, phrase)
	}
}

func (s shell) read(path string) string {
	s.Helper()
	data, err := os.ReadFile(path)
	codectest.Check(s, err)
	return string(data)
}

func (s shell) write(path, text string) {
	s.Helper()
	codectest.Check(s, os.MkdirAll(filepath.Dir(path), 0o777))
	codectest.Check(s, os.WriteFile(path, []byte(text), 0o666))
}

// edit copies a checkpoint, with replacements in its symbol.
func (s shell) edit(from, to string, replacements ...string) {
	s.write(to+"-symbol.json", strings.NewReplacer(replacements...).Replace(s.read(from+"-symbol.json")))
	s.write(to+"-0000.params", s.read(from+"-0000.params"))
}

func TestBadUsage(t *testing.T) {
	start(t).refuses(exitBadUsage, map[string]string{
		"":                                     "name a command",
		"rn colour":                            "Did you mean this?\n\trun",
		"run":                                  "MODEL is missing",
		"run a b --input x=1.npy y=2.npy":      "repeat a flag",
		"run colour --fast":                    "unknown flag",
		"run colour --input":                   "needs an argument",
		"run colour --input data=":             "name is missing",
		"run colour --input a=1 --input a=2":   "each input once",
		"run colour --out result.csv":          ".npz or .npy",
		"run colour --device gpu":              "cuda:1",
		"run colour --device cuda:-1":          "cuda:1",
		"run colour --top 3":                   "needs --labels",
		"run colour --size 640x480":            "height,width",
		"run colour --size 0":                  "at least 1",
		"run colour --mean 0,5":                "one number or three",
		"run colour --mean nan":                "finite",
		"run colour --std 0":                   "above 0",
		"inspect colour --shape data=1,three":  `"three" is not a size`,
		"inspect colour --shape data=1,,3":     "is not a size",
		"inspect colour --shape data=-2":       "is not a size",
		"bench colour --threads 0":             "from 1 to",
		"bench colour --time soon":             "a duration",
		"inspect colour --input data=rows.csv": "See 'mxnp inspect --help'",
	})
}

func TestBadInput(t *testing.T) {
	s := start(t)
	s.write("cut.params", s.read("colour-0000.params")[:100])
	s.write("pointer.npy", "version https://git-lfs.github.com/spec/v1\n")
	s.write("two.txt", "a\nb\n")
	s.edit("colour", "odd", `"Activation"`, `"Frobnicate"`, `"Pooling"`, `"Twiddle"`)
	s.refuses(exitBadInput, map[string]string{
		"inspect nowhere": "mxnp: nowhere: there is no such file",
		"inspect .":       "several checkpoints",
		"inspect colour-0000.params colour-symbol.json":             "swapped",
		"inspect colour-symbol.json cut.params":                     "truncated",
		"inspect colour --shape data=1,4,8,8":                       `"conv"`,
		"inspect colour --shape image=1,3,8,8":                      `no input "image"`,
		"inspect colour --output fc":                                `"fc_output"`,
		"inspect pair --shape 1,3":                                  `inputs are "ids", "features"`,
		"run odd --input batch.npy":                                 `"Frobnicate" (node "relu"), "Twiddle"`,
		"run colour-symbol.json flat-0000.params --input batch.npy": `"conv_weight", "conv_bias"`,
		"run pair":                       `no file is given for "ids", "features"`,
		"run pair --input want/rows.npz": `no array named "features"`,
		"run colour --input batch.npy --input extra=batch.npy": `no input "extra"`,
		"run colour --input batch.npy --input data=batch.npy":  "twice",
		"run colour --input absent.npy":                        "absent.npy",
		"run colour --input pointer.npy":                       "Git LFS pointer",
		"run colour --input rows.csv":                          `"data" of float32(2,12) does not fit`,
		"run flat --input picture.png":                         "--size sets",
		"run colour --input batch.npy --bgr":                   "--bgr applies to pictures",
		"run colour --input batch.npy --labels two.txt":        `has 2 labels, and no output ends in an axis of that size: "softmax_output" is (2, 3)`,
		"run colour --input batch.npy --out no/folder.npz":     "folder.npz",
		"run pair --input pair-inputs.npz --out both.npy":      "there are 2 outputs",
		"bench colour": "(?, 3, ?, ?); give every size with --shape",
		"bench colour --shape 1,3,8,8 --shape x=1": `no input "x"`,
		"bench colour --shape 99999,3,99999,99999": map[int]string{32: "can be addressed", 64: "limit"}[strconv.IntSize],
	})
}

func TestEveryHelpHasExamples(t *testing.T) {
	s := start(t)
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		_, examples, _ := strings.Cut(s.prints(strings.TrimPrefix(command.CommandPath(), "mxnp")+" --help"), "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		s.says(examples, command.CommandPath())
		for _, inner := range command.Commands() {
			visit(inner)
		}
	}
	visit(rootCommand(io.Discard, io.Discard))
	s.says(s.prints("--version"), "mxnp version ")
}

// Flags are part of the released interface: this list may only grow.
func TestFlagsKeepTheirNames(t *testing.T) {
	const model = "json output shape "
	const running = model + "bgr channels-last device fallback grey input mean pixel-max size std threads "
	for name, flags := range map[string]string{
		"inspect": model + "audit graph",
		"run":     running + "labels out top",
		"bench":   running + "time",
		"convert": "np-shape",
		"migrate": model + "force out",
		"export":  model + "out",
	} {
		command, _, err := rootCommand(io.Discard, io.Discard).Find([]string{name})
		codectest.Check(t, err)
		var got []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { got = append(got, flag.Name) })
		codectest.Equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsSeq(flags)))
	}
}

func TestNamesCannotDriveTheTerminal(t *testing.T) {
	s := start(t)
	const name = `\u001b]0;x\u0007\u009b2J\u202e\r\n`
	s.edit("flat", "sly", `"softmax"`, `"`+name+`"`, `"data"`, `"in`+name+`"`)
	s.edit("flat", "broken", `"Flatten"`, `"`+name+`"`)
	s.write("labels.txt", strings.Repeat("a", 600)+"\n\x1b[2J\n\u009b2J\xff\n")
	for line, status := range map[string]int{
		"inspect sly": 0, "inspect sly --graph": 0, "inspect sly --json": 0, "inspect broken": 0, "bench sly --shape 1,12 --time 0": 0,
		"run sly --input rows.csv --labels labels.txt": 0, "run sly --input rows.csv --labels labels.txt --json": 0,
		"run sly": exitBadInput, "run broken": exitBadInput, "run sly --\x1b": exitBadUsage,
	} {
		stdout, stderr := s.exits(status, line)
		if text := stdout + stderr; strings.ContainsAny(text, "\x1b\a\r\u009b\u202e") || !strings.Contains(text, "1b") {
			t.Errorf("mxnp %q printed %q", line, text)
		}
	}
	var report struct{ Outputs []struct{ Name string } }
	s.decodes("inspect sly --json", &report)
	codectest.Equal(t, report.Outputs[0].Name, "\x1b]0;x\a\u009b2J\u202e\r\n_output")
}

func TestInterruptEndsTheWork(t *testing.T) {
	s := start(t)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	s.write("old.npz", "old")
	for _, line := range []string{"bench colour --shape 1,3,64,64 --time 1h", "run colour --input batch.npy --out old.npz"} {
		var output strings.Builder
		codectest.Equal(t, execute(ctx, strings.Fields(line), &output, &output), exitInterrupted)
		codectest.Equal(t, output.String(), "mxnp: interrupted\n")
	}
	codectest.Equal(t, s.read("old.npz"), "old")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputIsAFailure(t *testing.T) {
	s := start(t)
	var stderr strings.Builder
	codectest.Equal(t, execute(t.Context(), []string{"inspect", "flat"}, fullDisk{}, &stderr), exitBadInput)
	s.says(stderr.String(), "no space left")
}
