package main

import (
	"bytes"
	"os"
	"testing"
)

func TestWrappersAreCurrent(t *testing.T) {
	for table := range patterns {
		want, err := generate("..", table)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(target("..", table)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("the wrappers of %s are stale (%v); run go generate ./internal/numpy/ufunc", table, err)
		}
	}
}
