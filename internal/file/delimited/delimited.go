// Package delimited reads a table of numbers as people and spreadsheets save it.
package delimited

import (
	"io"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/sniff"
	"github.com/mxnp/mxnp/internal/file/unicodetext"
)

const maxBytes = 256 << 20

// Table is the numbers of a file.
type Table struct {
	Value   core.Value // float64 (rows, columns)
	Heading []string   // the lines of words above the numbers, which were skipped
}

// Read reads cells parted by tabs, semicolons, bars, commas or spaces, with a decimal point or
// comma. It skips titles, a header, row numbers, blank rows, blank columns at either side, and lines that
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
	header, offset, linesAbove := "", 0, 0
	for line := range strings.Lines(text) {
		if words := strings.Trim(line, delimiters+"\"\n"); words != "" {
			if header == "" && numbersColumns(line) {
				// It may be data, unless the rows are numbered too or every other number has a fraction.
				g, err := readRows(text[offset+len(line):], delimiterOf(line), linesAbove+1)
				if err == nil && g.rows > 0 && (g.hasRowNumbers(line) || !g.marks.whole) {
					return g.table(append(heading, words), line)
				}
			}
			if startsNumbers(words) {
				g, err := readRows(text[offset:], delimiterOf(line), linesAbove)
				if err != nil {
					return Table{}, err
				}
				return g.table(heading, header)
			}
			heading, header = append(heading, words), line
		}
		offset, linesAbove = offset+len(line), linesAbove+1
	}
	return Table{}, core.Errorf(core.ErrFormat, "the text has no row of numbers")
}

func (g *grid) table(heading []string, header string) (Table, error) {
	if g.hasRowNumbers(header) {
		g.dropFirstColumn()
	}
	value := core.FromSlice(g.numbers, []int{g.rows, g.end - g.start})
	return Table{value, heading}, value.Err()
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
