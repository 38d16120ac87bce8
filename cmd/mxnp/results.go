package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/numpy/format"
	"github.com/mxnp/mxnp/internal/outcome"
)

// An output with more elements is summarised.
const maxPrinted = 100

// A result is one output of a run.
type result struct {
	name  string
	value core.Value
	top   [][]outcome.Class // by sample, if the labels fit
}

func printResults(w io.Writer, results []result) error {
	for i, r := range results {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, plain(r.name)+":", r.value.DType(), r.value.Shape())
		if r.top != nil {
			printClasses(w, r.top)
		} else if err := printElements(w, r.value); err != nil {
			return err
		}
	}
	return nil
}

func printClasses(w io.Writer, samples [][]outcome.Class) {
	for i, classes := range samples {
		if len(samples) > 1 {
			fmt.Fprintln(w, "sample", i)
		}
		var rows [][]string
		for _, class := range classes {
			rows = append(rows, []string{fmt.Sprintf("%.4f", class.Score), strings.ReplaceAll(class.Label, "\t", " ")})
		}
		printTable(w, rows)
	}
}

func printElements(w io.Writer, x core.Value) error {
	options := format.Defaults()
	options.Threshold = maxPrinted
	fmt.Fprintln(w, options.String(x))
	if x.Len() <= maxPrinted {
		return nil
	}
	spread, err := outcome.SpreadOf(x)
	fmt.Fprintf(w, "min %.6g, max %.6g, mean %.6g", spread.Min, spread.Max, spread.Mean)
	if spread.NaNs > 0 {
		fmt.Fprintf(w, ", not counting %s NaN", grouped(spread.NaNs))
	}
	fmt.Fprintln(w)
	return err
}

func printResultsJSON(w io.Writer, results []result, withValues bool) (err error) {
	type output struct {
		portReport
		Top    [][]outcome.Class `json:"top,omitzero"`
		Values json.RawMessage   `json:"values,omitzero"`
	}
	outputs := make([]output, len(results))
	for i, r := range results {
		outputs[i] = output{portReport: reportArray(r.name, r.value), Top: r.top}
		if withValues {
			if outputs[i].Values, err = outcome.JSON(r.value); err != nil {
				return err
			}
		}
	}
	return printJSON(w, map[string]any{"outputs": outputs})
}
