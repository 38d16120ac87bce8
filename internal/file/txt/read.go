// Package txt reads and writes text by the rules of NumPy's loadtxt, genfromtxt and savetxt, where
// the caller says how the file is laid out. Package delimited works that out by itself.
package txt

import (
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/sniff"
	"github.com/mxnp/mxnp/internal/file/unicodetext"
)

const maxBytes = 1 << 30

// Text reads a whole text file.
func Text(file *io.SectionReader) (string, error) {
	if format := sniff.File(file); !slices.Contains([]sniff.Format{sniff.Text, sniff.Empty, sniff.JSON}, format) {
		return "", format.Mismatch("a table of numbers")
	}
	return unicodetext.Read(file, maxBytes)
}

// Layout says how to read a table.
type Layout struct {
	DType     core.DType
	Comments  []string
	Delimiter string // any run of white space, if empty
	Quote     string
	Widths    []int // of columns that have no delimiter; a lone width repeats
	Skip      int   // lines at the start
	SkipEnd   int   // rows at the end
	MaxRows   int   // no limit, if negative
	Columns   []int // all, if nil

	// Lenient is genfromtxt, where a cell that is no number becomes Fill, or else NaN, -1 or false.
	Lenient     bool
	Fill        core.Value
	Gaps        []string // the only cells to fill, unless nil
	SkipInvalid bool     // rows with the wrong number of cells
}

// A row is the cells that start on a line.
type row struct {
	line  int
	cells []string
}

// Read returns the table in text, as (rows, columns).
func (l Layout) Read(text string) (core.Value, error) {
	if err := l.check(); err != nil {
		return core.Value{}, err
	}
	out, err := newNumbers(l.DType, l.Lenient, l.Fill)
	if err != nil {
		return core.Value{}, err
	}
	last := -1 // the rows to look at, if the end is skipped
	if l.SkipEnd > 0 {
		last = -l.SkipEnd
		for range l.rows(text) {
			last++
		}
		last = max(last, 0)
	}
	count, width, firstLine := 0, len(l.Columns), 0
	for r := range l.rows(text) {
		if count == l.MaxRows || last == 0 {
			break
		}
		last--
		if firstLine == 0 && l.Columns == nil {
			width, firstLine = len(r.cells), r.line
		}
		if err := l.checkWidth(r, width, firstLine); err != nil {
			if l.SkipInvalid {
				continue
			}
			return core.Value{}, err
		}
		for i := range width {
			if l.Columns != nil {
				i = (l.Columns[i] + len(r.cells)) % len(r.cells)
			}
			if !out.add(r.cells[i], l.Gaps == nil || slices.Contains(l.Gaps, strings.TrimSpace(r.cells[i]))) {
				return core.Value{}, core.Errorf(core.ErrFormat, "line %d, column %d: %.40q is no %v; check WithDelimiter, WithSkipRows and As, or let LoadTable work them out",
					r.line, i+1, r.cells[i], l.DType)
			}
		}
		if count++; count&(count-1) == 0 || width > 1024 { // Columns can repeat, so the text's size is no bound.
			if _, err := core.ByteSize(l.DType, []int{count, width}); err != nil {
				return core.Value{}, err
			}
		}
	}
	if count == 0 && l.Columns == nil {
		width = 1
	}
	table := out.value([]int{count, width})
	return table, table.Err()
}

func (l Layout) check() error {
	marks := slices.DeleteFunc(append([]string{l.Delimiter, l.Quote}, l.Comments...), func(s string) bool { return s == "" })
	slices.Sort(marks)
	switch {
	case l.Skip < 0 || l.SkipEnd < 0:
		return core.Errorf(core.ErrArgument, "cannot skip %d rows", min(l.Skip, l.SkipEnd))
	case slices.ContainsFunc(l.Widths, func(width int) bool { return width < 1 }):
		return core.Errorf(core.ErrArgument, "the widths %v must be positive", l.Widths)
	case slices.Contains(l.Comments, ""):
		return core.Errorf(core.ErrArgument, "a comment's mark cannot be empty; give WithComments no marks for none")
	case strings.ContainsAny(strings.Join(marks, ""), "\r\n") || len(slices.Compact(slices.Clone(marks))) < len(marks):
		return core.Errorf(core.ErrArgument, "the delimiter %q, the quote %q and the comments %q must differ, and hold no line break", l.Delimiter, l.Quote, l.Comments)
	}
	return nil
}

func (l Layout) checkWidth(r row, width, firstLine int) error {
	if l.Columns == nil && len(r.cells) != width {
		return core.Errorf(core.ErrFormat, "line %d has %d cells, but line %d has %d; choose columns with WithUseCols", r.line, len(r.cells), firstLine, width)
	}
	for _, column := range l.Columns {
		if column < -len(r.cells) || column >= len(r.cells) {
			return core.Errorf(core.ErrFormat, "line %d has %d cells, and so no column %d", r.line, len(r.cells), column)
		}
	}
	return nil
}

// rows leaves out what is skipped at the start, comments and blank lines. It reuses its cells.
func (l Layout) rows(text string) iter.Seq[row] {
	return func(yield func(row) bool) {
		var cells []string
		for line, text := 1, text; text != ""; line++ {
			start := line
			content, rest, _ := strings.Cut(text, "\n")
			switch {
			case line <= l.Skip:
				cells = cells[:0]
			case l.Quote != "" && strings.Contains(content, l.Quote):
				cells, rest = l.splitQuoted(cells[:0], text)
				line += strings.Count(text[:len(text)-len(rest)], "\n") - 1
			default:
				cells = l.split(cells[:0], content)
			}
			if text = rest; len(cells) > 0 && !yield(row{start, cells}) {
				return
			}
		}
	}
}
