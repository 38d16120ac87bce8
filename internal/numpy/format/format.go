// Package format prints arrays as NumPy 2 does. NumPy has no bfloat16, so that prints as the float32
// that holds it exactly.
package format

import (
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
)

// Options is numpy.set_printoptions. Start from [Defaults].
type Options struct {
	Precision int  // the most digits after a float's point
	Threshold int  // an array with more elements is summarised
	EdgeItems int  // what a summary shows at each end of an axis; at least 1
	LineWidth int  // where rows wrap
	Suppress  bool // small floats are no reason for scientific notation
}

// Defaults returns NumPy's own options.
func Defaults() Options { return Options{Precision: 8, Threshold: 1000, EdgeItems: 3, LineWidth: 75} }

// String is [Options.String] with the defaults.
func String(x core.Value) string { return Defaults().String(x) }

// String returns NumPy's str(x), or the error that x carries. It reads only the elements that it shows.
func (o Options) String(x core.Value) string {
	shown, err := o.sample(x)
	switch {
	case err != nil:
		return err.Error()
	case x.Rank() == 0:
		return shown.scalar()
	}
	return o.layOut(shown, " ", 0, o.LineWidth)
}

// Array2String is NumPy's array2string. Its lines leave room for a prefix and a suffix of these widths.
func (o Options) Array2String(x core.Value, separator string, prefix, suffix int) (string, error) {
	shown, err := o.sample(x)
	if err != nil {
		return "", err
	}
	return o.layOut(shown, separator, prefix, o.LineWidth-suffix), nil
}

// The dtypes that Python's own numbers give, which repr leaves unsaid.
var impliedDTypes = []core.DType{core.Bool, core.Int64, core.Float64, core.Complex128}

// Repr is NumPy's repr(x).
func (o Options) Repr(x core.Value) (string, error) {
	shown, err := o.sample(x)
	if err != nil {
		return "", err
	}
	const opening, closing = "array(", ")"
	text := opening + o.layOut(shown, ", ", len(opening), o.LineWidth-len(closing))
	var keywords []string
	if x.Len() > o.Threshold || x.Len() == 0 && x.Rank() > 1 {
		keywords = append(keywords, "shape="+x.Shape().String())
	}
	if x.Len() == 0 || !slices.Contains(impliedDTypes, x.DType()) {
		keywords = append(keywords, "dtype="+x.DType().String())
	}
	if keywords == nil {
		return text + closing, nil
	}
	tail := strings.Join(keywords, ", ") + closing
	if lastLine := text[strings.LastIndex(text, "\n")+1:]; len(lastLine+", "+tail) > o.LineWidth {
		return text + ",\n" + spaces(len(opening)) + tail, nil
	}
	return text + ", " + tail, nil
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func alignRight(word string, width int) string { return spaces(width-len(word)) + word }
