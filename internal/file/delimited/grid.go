package delimited

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/mxnp/mxnp/core"
)

func readRows(text string, delimiter rune, linesAbove int) (*grid, error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.TrimLeadingSpace = delimiter, delimiter != '\t'
	r.FieldsPerRecord, r.ReuseRecord = -1, true
	g := &grid{delimiter: delimiter, marks: marks{semicolons: delimiter == ';'}}
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, core.Errorf(core.ErrFormat, "line %d: %w", linesAbove+bad.StartLine, bad.Err)
		}
		line, _ := r.FieldPos(0)
		if err := g.addRow(cells, linesAbove+line); err != nil {
			return nil, err
		}
	}
	return g, g.marks.check()
}

// A grid gathers rows. The first one fixes the columns.
type grid struct {
	numbers    []float64
	rows       int
	start, end int // of the columns in use
	firstLine  int
	delimiter  rune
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
