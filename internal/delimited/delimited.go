// Package delimited reads a table of numbers as people and spreadsheets save it.
package delimited

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/sniff"
	"github.com/mxnp/mxnp/internal/unicodetext"
)

const maxBytes = 256 << 20

// Table is the numbers of a file.
type Table struct {
	Value   core.Value // float64 (rows, columns)
	Heading []string   // the lines of words above the numbers, which were skipped
}

// Read reads cells parted by tabs, semicolons, bars, commas or spaces, with a decimal point or
// comma. It skips titles and a header, blank rows, blank columns at either side, and lines that
// start with "# ". Any other cell that is not a number is an error, as is a number with two readings.
func Read(file *io.SectionReader) (Table, error) {
	if format := sniff.File(file); format != sniff.Text {
		return Table{}, format.Mismatch("a table of numbers (CSV)")
	}
	text, err := unicodetext.Read(file, maxBytes)
	if err != nil {
		return Table{}, err
	}
	text = withoutComments(text)
	var heading []string
	offset, linesAbove := 0, 0
	for line := range strings.Lines(text) {
		if words := strings.Trim(line, delimiters+"\"\n"); words != "" {
			if startsNumbers(words) {
				value, err := readRows(text[offset:], delimiterOf(line), linesAbove)
				return Table{value, heading}, err
			}
			heading = append(heading, words)
		}
		offset, linesAbove = offset+len(line), linesAbove+1
	}
	return Table{}, core.Errorf(core.ErrFormat, "the text has no row of numbers")
}

// withoutComments asks for a space after the #, since a spreadsheet's #DIV/0! or ##### is a cell.
func withoutComments(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "# ") || strings.TrimSpace(line) == "#" {
			line = "\n" // keeps the numbers of later lines
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// standsForNumber knows how a missing or failed value is spelled, which is no heading.
func standsForNumber(cell string) bool {
	if strings.HasPrefix(cell, "#") && strings.ContainsAny(cell[len(cell)-1:], "!?") {
		return true
	}
	return slices.Contains([]string{"#n/a", "n/a", "na", "null", "none"}, strings.ToLower(cell))
}

// delimiters is in order of precedence: those that come later also occur within cells.
const delimiters = "\t;|, "

// startsNumbers leans towards yes, so that a first row with a typo is reported and not skipped.
func startsNumbers(line string) bool {
	if first := strings.TrimLeft(line, "+-."); first != "" && '0' <= first[0] && first[0] <= '9' {
		return true
	}
	if standsForNumber(line) {
		return true
	}
	delimiter := delimiterOf(line)
	for cell := range strings.SplitSeq(line, string(delimiter)) {
		if _, err := parseNumber(strings.Trim(cell, `" `)); err == nil {
			return true
		}
		if delimiter == ' ' { // a title may well have a number among its words
			break
		}
	}
	return false
}

func delimiterOf(line string) rune {
	for _, delimiter := range delimiters {
		if strings.ContainsRune(strings.TrimSpace(line), delimiter) {
			return delimiter
		}
	}
	return ','
}

func readRows(text string, delimiter rune, linesAbove int) (core.Value, error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.TrimLeadingSpace = delimiter, delimiter != '\t'
	r.FieldsPerRecord, r.ReuseRecord = -1, true
	g := grid{marks: marks{semicolons: delimiter == ';'}}
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return core.Value{}, core.Errorf(core.ErrFormat, "line %d: %w", linesAbove+bad.StartLine, bad.Err)
		}
		line, _ := r.FieldPos(0)
		if err := g.addRow(cells, linesAbove+line); err != nil {
			return core.Value{}, err
		}
	}
	if err := g.marks.check(); err != nil {
		return core.Value{}, err
	}
	value := core.FromSlice(g.numbers, []int{g.rows, g.end - g.start})
	return value, value.Err()
}

// A grid gathers rows. The first one fixes the columns.
type grid struct {
	numbers    []float64
	rows       int
	start, end int // of the columns in use
	firstLine  int
	marks      marks
}

func (g *grid) addRow(cells []string, line int) error {
	start, end := len(cells), 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			start, end = min(start, i), i+1
		}
	}
	if end == 0 {
		return nil
	}
	if g.rows++; g.rows == 1 {
		g.start, g.end, g.firstLine = start, end, line
	}
	for column := start; column < end; column++ {
		c := cell{cells[column], line, column + 1}
		number, err := parseNumber(c.text)
		if err != nil {
			return core.Errorf(core.ErrFormat, "%v %w", c, err)
		}
		g.marks.note(c)
		g.numbers = append(g.numbers, number)
	}
	if start != g.start || end != g.end {
		return core.Errorf(core.ErrFormat, "line %d has numbers in columns %d to %d, but line %d in columns %d to %d; every row needs the same columns",
			line, start+1, end, g.firstLine, g.start+1, g.end)
	}
	return nil
}
