package main

import (
	"testing"

	"github.com/mxnp/mxnp/internal/codectest"
)

func TestCompletionOffersWhatAFlagTakes(t *testing.T) {
	s := start(t)
	s.edit("flat", "sly", `"softmax"`, `"$(date)"`)
	// The last line is cobra's directive: 0 offers files, 4 offers none, and 16 offers folders.
	for line, want := range map[string]string{
		"run flat --input=":     ":0\n",
		"run flat --labels=":    ":0\n",
		"migrate flat --out=":   ":16\n",
		"bench flat --threads=": ":4\n",
		"bench flat --device=":  "cpu\ncuda\n:4\n",
		"export flat --output=": "flatten_output\nfc_output\nsoftmax_output\n:4\n",
		"export sly --output=":  "flatten_output\nfc_output\n:4\n",
		"export none --output=": ":4\n",
		"export --output=":      ":4\n",
	} {
		got, _ := s.exits(0, "__complete "+line)
		codectest.Equal(t, line+got, line+want)
	}
	for shell := range completionExamples {
		s.says(s.prints("completion "+shell), "__complete")
	}
}
