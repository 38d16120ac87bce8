package main

import (
	"archive/zip"
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/file/npy"
)

func (s shell) arrays(path string) (arrays []codectest.Array) {
	s.Helper()
	data := s.read(path)
	members, err := npy.ReadZ(strings.NewReader(data), int64(len(data)))
	codectest.Check(s, err)
	for _, member := range members {
		arrays = append(arrays, codectest.Record(s, member.Name, member.Value))
	}
	return arrays
}

// matches compares arrays with MXNet's answer to a case.
func (s shell) matches(got []codectest.Array, answer string, tolerance float64) {
	s.Helper()
	want := s.arrays("want/" + answer + ".npz")
	same := func(g, w codectest.Array) bool {
		return g.Name == w.Name && g.DType == w.DType && slices.Equal(g.Shape, w.Shape) &&
			slices.EqualFunc(g.Values, w.Values, func(a, b float64) bool { return math.Abs(a-b) <= tolerance })
	}
	if !slices.EqualFunc(got, want, same) {
		s.Errorf("%s:\n got %v\nwant %v", answer, got, want)
	}
}

const (
	rounding    = 1e-5
	pixelLevels = 0.02 // decoders and scalers differ by a level or two in 255
)

func TestRunGivesMXNetsAnswers(t *testing.T) {
	const conv = " --pixel-max 1 --output conv_output"
	for _, c := range []struct {
		answer, line string
		tolerance    float64
	}{
		{"batch", "colour-symbol.json colour-0000.params --input data=batch.npy", rounding},
		{"batch", "--input batch.npy --threads 1 colour", rounding},
		{"batch", "colour --input data=batch.npy --input softmax_label=rows.csv", rounding},
		{"inner", "colour --input batch.npy --output relu_output --output fc_output", rounding},
		{"png", "colour --input picture.png" + conv, rounding},
		{"jpeg", "colour --input picture.jpg" + conv, pixelLevels},
		{"resized", "colour --input picture.png --size 4,5" + conv, pixelLevels},
		{"resized", "colour --input picture.png --shape data=-1,3,4,5" + conv, pixelLevels},
		{"normalised", "colour --input picture.png --bgr --mean 100,110,120 --std 50,60,70", rounding},
		{"grey", "flat --input grey.png --std 255", rounding},
		{"grey", "flat --input grey.png --std 255 --shape -1,12", rounding},
		{"grey", "flat --input grey.png --std 255 --grey --channels-last", rounding},
		{"rows", "flat --input rows.csv", rounding},
		{"rows", "flat --input rows.csv --shape -1,1,3,4", rounding},
		{"pair", "pair --input pair-inputs.npz", rounding},
		{"pair", "pair --input ids=pair-inputs.npz --input features=pair-inputs.npz", rounding},
	} {
		t.Run(c.line, func(t *testing.T) {
			s := start(t)
			s.prints("run " + c.line + " --out result.npz")
			s.matches(s.arrays("result.npz"), c.answer, c.tolerance)
			var report struct{ Outputs []codectest.Array }
			s.decodes("run "+c.line+" --json", &report)
			s.matches(report.Outputs, c.answer, c.tolerance)
		})
	}
}

func TestModelsComeInFoldersAndArchives(t *testing.T) {
	s := start(t)
	s.edit("flat", "folder/model/net")
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	codectest.Check(t, w.AddFS(os.DirFS("folder")))
	codectest.Check(t, w.Close())
	s.write("net.mar", archive.String())
	for _, model := range []string{"folder", "net.mar", "flat-0000", "flat-symbol.json", "flat-0000.params"} {
		s.prints("run " + model + " --input rows.csv --out result.npz")
		s.matches(s.arrays("result.npz"), "rows", rounding)
	}
}

func TestInnerOutputNeedsOnlyItsOwnOperators(t *testing.T) {
	s := start(t)
	s.edit("colour", "odd", `"SoftmaxOutput"`, `"Frobnicate"`)
	s.prints("run odd --input batch.npy --output relu_output --output fc_output --out result.npz")
	s.matches(s.arrays("result.npz"), "inner", rounding)
}

func TestRunPrintsForPeople(t *testing.T) {
	s := start(t)
	s.says(s.prints("run flat --input rows.csv"), "softmax_output: float32 (2, 3)\n[[0.8559", "\n [0.6642")
	s.says(s.prints("run colour --input picture.png --size 50 --output relu_output"), "(1, 4, 48, 48)", " ... ", "\nmin 0, max ")

	s.write("labels.txt", "\ufeffcat\r\ngrey wolf\r\nfox\r\n\r\n")
	codectest.Equal(t, s.prints("run flat --input rows.csv --labels labels.txt --top 2"), `softmax_output: float32 (2, 3)
sample 0
  0.8559  cat
  0.1164  fox
sample 1
  0.6643  cat
  0.2143  grey wolf
`)
	type class struct {
		Index int
		Label string
	}
	var report struct{ Outputs []struct{ Top [][]class } }
	s.decodes("run flat --input rows.csv --labels labels.txt --json", &report)
	codectest.Equal(t, report.Outputs[0].Top[0], []class{{0, "cat"}, {2, "fox"}, {1, "grey wolf"}})
}

func TestRunNotesWhatMayBeAMistake(t *testing.T) {
	s := start(t)
	s.write("titled.csv", "Measured on Monday\n"+s.read("rows.csv"))
	_, stderr := s.exits(0, "run flat --input titled.csv")
	s.says(stderr, "skipped", "Measured on Monday")
	_, stderr = s.exits(0, "run colour --input picture.png --mean 0.5 --std 0.25")
	s.says(stderr, "--pixel-max 1")
}

func TestOutKeepsEveryOutput(t *testing.T) {
	s := start(t)
	s.edit("flat", "sly", `"softmax"`, `"../up"`)
	s.prints("run sly --input rows.csv --output fc_output --output fc_output --output ../up_output --out result.npz")
	var names []string
	for _, array := range s.arrays("result.npz") {
		names = append(names, array.Name)
	}
	codectest.Equal(t, names, []string{"fc_output", "fc_output_1", "arr_2"})

	s.prints("run flat --input rows.csv --out only.NPY")
	data := s.read("only.NPY")
	only, err := npy.Read(strings.NewReader(data), int64(len(data)))
	codectest.Check(t, err)
	s.matches([]codectest.Array{codectest.Record(t, "softmax_output", only)}, "rows", rounding)
}
