package np

import (
	"cmp"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/atomicfile"
	"github.com/mxnp/mxnp/internal/file/delimited"
	"github.com/mxnp/mxnp/internal/file/txt"
	"github.com/mxnp/mxnp/internal/keyword"
)

// LoadTable reads a table of numbers as people and spreadsheets save it, into float64 (rows,
// columns). NumPy has no such function. It finds the delimiter and the decimal mark, and skips
// titles, a header, blank rows and blank columns at either side. Any other cell that is no number
// is an error that names it, and so is a number with two readings.
func LoadTable(path string, options ...Option) Array {
	if err := keyword.Check(options); err != nil {
		return fail(err)
	}
	return readFile(path, func(file *io.SectionReader) (core.Value, error) {
		table, err := delimited.Read(file)
		return table.Value, err
	})
}

// LoadTxt is numpy.loadtxt, with [As], [WithComments], [WithDelimiter], [WithQuoteChar],
// [WithSkipRows], [WithMaxRows], [WithUseCols], [WithUnpack] and [WithNDMin]. The text is UTF-8,
// or what its byte order mark says. There are no converters, and no structured dtypes.
func LoadTxt(path string, options ...Option) Array {
	if err := keyword.Check(options, "dtype", "comments", "delimiter", "quotechar", "skiprows", "max_rows", "usecols", "unpack", "ndmin"); err != nil {
		return fail(err)
	}
	layout := textLayout(options)
	layout.Quote, layout.Skip = keyword.Get(options, "quotechar", ""), keyword.Get(options, "skiprows", 0)
	if layout.Widths != nil || utf8.RuneCountInString(layout.Delimiter) > 1 || utf8.RuneCountInString(layout.Quote) > 1 {
		return fail(core.Errorf(core.ErrArgument, "the delimiter and the quote are one character each; GenFromTxt takes other delimiters"))
	}
	return loadText(path, layout, options)
}

// GenFromTxt is numpy.genfromtxt: [LoadTxt] for tables with gaps. A cell that is no number becomes
// NaN, -1 or false, or [WithFillingValues], which an unsigned dtype needs. That goes for a
// typo or a wrong delimiter too, unless [WithLoose] is false. It also takes [As], [WithComments],
// [WithDelimiter] or [WithWidths], [WithSkipHeader], [WithSkipFooter], [WithMaxRows],
// [WithUseCols], [WithMissingValues], [WithInvalidRaise], [WithUnpack] and [WithNDMin].
func GenFromTxt(path string, options ...Option) Array {
	err := keyword.Check(options, "dtype", "comments", "delimiter", "skip_header", "skip_footer", "max_rows", "usecols",
		"filling_values", "missing_values", "loose", "invalid_raise", "unpack", "ndmin")
	if err != nil {
		return fail(err)
	}
	layout := textLayout(options)
	layout.Lenient, layout.Fill = true, keyword.Get(options, "filling_values", core.Value{})
	layout.Skip, layout.SkipEnd = keyword.Get(options, "skip_header", 0), keyword.Get(options, "skip_footer", 0)
	layout.SkipInvalid = !keyword.Get(options, "invalid_raise", true)
	if !keyword.Get(options, "loose", true) {
		layout.Gaps = append([]string{""}, keyword.Get[[]string](options, "missing_values", nil)...)
	}
	if layout.MaxRows == 0 || layout.MaxRows > 0 && layout.SkipEnd > 0 {
		return fail(core.Errorf(core.ErrArgument, "max_rows is at least 1, and does not go with skip_footer"))
	}
	return loadText(path, layout, options)
}

func textLayout(options []Option) txt.Layout {
	return txt.Layout{
		DType:     dtypeOption(options, Float64),
		Comments:  keyword.Get(options, "comments", []string{"#"}),
		Delimiter: keyword.Get(options, "delimiter", ""),
		Widths:    keyword.Get[[]int](options, "delimiter", nil),
		MaxRows:   keyword.Get(options, "max_rows", -1),
		Columns:   keyword.GetInts(options, "usecols"),
	}
}

func loadText(path string, layout txt.Layout, options []Option) Array {
	rank, err := keyword.GetInt(options, "ndmin", 0)
	if err != nil || rank < 0 || rank > 2 || keyword.Get(options, "max_rows", 0) < 0 {
		return fail(cmp.Or(err, core.Errorf(core.ErrArgument, "ndmin is 0, 1 or 2, and max_rows is not negative")))
	}
	table := readFile(path, func(file *io.SectionReader) (core.Value, error) {
		text, err := txt.Text(file)
		if err != nil {
			return core.Value{}, err
		}
		return layout.Read(text)
	})
	if rank < 2 {
		shape := slices.DeleteFunc(table.Shape(), func(size int) bool { return size == 1 })
		if len(shape) < rank {
			shape = []int{1}
		}
		table = Reshape(table, shape)
	}
	if keyword.Get(options, "unpack", false) {
		return Transpose(table)
	}
	return table
}

// SaveTxt is numpy.savetxt, for one or two axes, with [WithFmt], [WithDelimiter], [WithNewline],
// [WithHeader], [WithFooter] and [WithComments]. It writes UTF-8, and never compresses. If it
// fails, a file that was there is unchanged.
func SaveTxt(path string, a Array, options ...Option) error {
	if err := cmp.Or(a.Err(), keyword.Check(options, "fmt", "delimiter", "newline", "header", "footer", "comments")); err != nil {
		return err
	}
	marks := keyword.Get(options, "comments", []string{"# "})
	if len(marks) > 1 || keyword.Get[[]int](options, "delimiter", nil) != nil {
		return core.Errorf(core.ErrArgument, "it takes one mark for comments, and widths only within WithFmt")
	}
	style := txt.Style{
		Formats:   keyword.Get(options, "fmt", []string{"%.18e"}),
		Delimiter: keyword.Get(options, "delimiter", " "),
		Newline:   keyword.Get(options, "newline", "\n"),
		Header:    keyword.Get(options, "header", ""),
		Footer:    keyword.Get(options, "footer", ""),
		Comments:  cmp.Or(marks...),
	}
	return atomicfile.Write(path, func(w io.Writer) error { return style.Write(w, a.value()) })
}

// WithComments is comments=: the marks that start a comment, of which there may be none.
func WithComments(marks ...string) Option { return keyword.Value("comments", slices.Clone(marks)) }

// WithDelimiter is delimiter=. In reading, the default is any run of white space.
func WithDelimiter(delimiter string) Option { return keyword.Value("delimiter", delimiter) }

// WithWidths is delimiter= with numbers: the width of each column, or one for all.
func WithWidths(widths ...int) Option { return keyword.Value("delimiter", slices.Clone(widths)) }

// WithQuoteChar is quotechar=.
func WithQuoteChar(quote string) Option { return keyword.Value("quotechar", quote) }

// WithSkipRows is skiprows=: lines to skip at the start, comments included.
func WithSkipRows(lines int) Option { return keyword.Value("skiprows", lines) }

// WithSkipHeader is skip_header=: lines to skip at the start, comments included.
func WithSkipHeader(lines int) Option { return keyword.Value("skip_header", lines) }

// WithSkipFooter is skip_footer=: rows to skip at the end.
func WithSkipFooter(rows int) Option { return keyword.Value("skip_footer", rows) }

// WithMaxRows is max_rows=. Comments and blank lines do not count.
func WithMaxRows(rows int) Option { return keyword.Value("max_rows", rows) }

// WithUseCols is usecols=: the columns to read, from 0, or from the end if negative.
func WithUseCols(columns ...int) Option { return keyword.Ints("usecols", columns...) }

// WithUnpack is unpack=: the result is transposed, so that its rows are the file's columns.
func WithUnpack(unpack bool) Option { return keyword.Value("unpack", unpack) }

// WithFillingValues is filling_values=, with one value for all columns.
func WithFillingValues[T Operand](fill T) Option {
	return keyword.Value("filling_values", operand(fill).Value())
}

// WithLoose is loose=. False fills only empty cells and [WithMissingValues], and refuses other words.
func WithLoose(loose bool) Option { return keyword.Value("loose", loose) }

// WithMissingValues is missing_values=: the words that stand for a gap, in any column.
func WithMissingValues(words ...string) Option {
	return keyword.Value("missing_values", slices.Clone(words))
}

// WithInvalidRaise is invalid_raise=. False skips a row with the wrong number of cells.
func WithInvalidRaise(refuse bool) Option { return keyword.Value("invalid_raise", refuse) }

// WithFmt is fmt=, in Python's % notation: one format for every column, one for each, or one for the whole row.
func WithFmt(formats ...string) Option { return keyword.Value("fmt", slices.Clone(formats)) }

// WithNewline is newline=.
func WithNewline(newline string) Option { return keyword.Value("newline", newline) }

// WithHeader is header=: a comment above the numbers.
func WithHeader(text string) Option { return keyword.Value("header", text) }

// WithFooter is footer=: a comment below the numbers.
func WithFooter(text string) Option { return keyword.Value("footer", text) }
