package np

import (
	"cmp"
	"unicode/utf8"

	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/format"
)

// String is NumPy's str(a), or the error that a carries. An array of over 1000 elements is
// summarised, at a cost that does not grow with its size. Bfloat16 prints as float32.
func (a Array) String() string { return format.String(a.value()) }

// Array2String is numpy.array2string, with [WithPrecision], [WithSuppressSmall], [WithSeparator],
// [WithMaxLineWidth], [WithThreshold], [WithEdgeItems], [WithPrefix] and [WithSuffix]. It lacks
// NumPy's formatter, sign, floatmode and legacy.
func Array2String(a Array, options ...Option) (string, error) {
	err := keyword.Check(options, "precision", "suppress_small", "separator", "max_line_width", "threshold", "edgeitems", "prefix", "suffix")
	if err != nil {
		return "", err
	}
	o := printOptions(options)
	width := func(name string) int { return utf8.RuneCountInString(keyword.Get(options, name, "")) }
	return o.Array2String(a.value(), keyword.Get(options, "separator", " "), width("prefix"), width("suffix"))
}

// ArrayRepr is numpy.array_repr, with [WithPrecision], [WithSuppressSmall] and [WithMaxLineWidth]: Python's
// repr(a), which names the dtype unless it is a default one.
func ArrayRepr(a Array, options ...Option) (string, error) {
	if err := cmp.Or(a.Err(), keyword.Check(options, "precision", "suppress_small", "max_line_width")); err != nil {
		return "", err
	}
	return printOptions(options).Repr(a.value())
}

func printOptions(options []Option) format.Options {
	o := format.Defaults()
	o.Precision = keyword.Get(options, "precision", o.Precision)
	o.Suppress = keyword.Get(options, "suppress_small", o.Suppress)
	o.LineWidth = max(keyword.Get(options, "max_line_width", o.LineWidth), 0)
	o.Threshold = keyword.Get(options, "threshold", o.Threshold)
	o.EdgeItems = keyword.Get(options, "edgeitems", o.EdgeItems)
	return o
}

// WithPrecision is precision=: the most digits after the point, 8 by default.
func WithPrecision(digits int) Option { return keyword.Value("precision", digits) }

// WithSuppressSmall is suppress_small=: small numbers are no reason for scientific notation.
func WithSuppressSmall(suppress bool) Option { return keyword.Value("suppress_small", suppress) }

// WithSeparator is separator=: what goes between elements.
func WithSeparator(separator string) Option { return keyword.Value("separator", separator) }

// WithMaxLineWidth is max_line_width=, 75 by default.
func WithMaxLineWidth(width int) Option { return keyword.Value("max_line_width", width) }

// WithThreshold is threshold=: an array with more elements, 1000 by default, is summarised.
func WithThreshold(size int) Option { return keyword.Value("threshold", size) }

// WithEdgeItems is edgeitems=: what a summary shows at each end of an axis, 3 by default and at least 1.
func WithEdgeItems(count int) Option { return keyword.Value("edgeitems", count) }

// WithPrefix is prefix=: text that the caller will print first. Only its width counts.
func WithPrefix(prefix string) Option { return keyword.Value("prefix", prefix) }

// WithSuffix is suffix=: text that the caller will print last. Only its width counts.
func WithSuffix(suffix string) Option { return keyword.Value("suffix", suffix) }
