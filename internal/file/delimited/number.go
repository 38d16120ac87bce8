package delimited

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mxnp/mxnp/core"
)

type cell struct {
	text         string
	line, column int
}

func (c cell) String() string {
	return fmt.Sprintf("line %d, column %d: %.40q", c.line, c.column, c.text)
}

// parseNumber takes either decimal mark. Its error reads on from the cell's text.
func parseNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(strings.ReplaceAll(strings.Replace(text, ",", ".", 1), "−", "-"), 64)
	switch {
	case err == nil:
		return number, nil
	case text == "":
		return 0, errors.New("is empty; write a number, or nan")
	case errors.Is(err, strconv.ErrRange):
		return 0, errors.New("is too large for float64")
	}
	return 0, errors.New("is not a number; cells take no words, units or thousands separators")
}

// marks checks that the points and commas within a file's numbers have only one reading.
type marks struct {
	semicolons   bool // the delimiter where the decimal mark is a comma
	point, comma mark
	whole        bool // some number has only digits
}

type mark struct {
	first   cell // with no text, if the mark does not occur
	decimal bool // somewhere, it cannot be a thousands separator
}

func (m *marks) note(c cell) {
	at := strings.IndexAny(c.text, ".,")
	if at < 0 {
		m.whole = m.whole || strings.Trim(c.text, "+-−0123456789") == ""
		return
	}
	used := &m.point
	if c.text[at] == ',' {
		used = &m.comma
	}
	if used.first.text == "" {
		used.first = c
	}
	whole, fraction := strings.TrimLeft(c.text[:at], "+-−"), c.text[at+1:]
	if whole == "" || whole[0] == '0' || len(whole) > 3 || len(fraction) != 3 || strings.ContainsAny(fraction, "eE") {
		used.decimal = true
	}
}

func (m *marks) check() error {
	if m.point.first.text != "" && m.comma.first.text != "" {
		return core.Errorf(core.ErrFormat, "%v has a comma, and %v a point; use one decimal mark and no thousands separators", m.comma.first, m.point.first)
	}
	unusual := m.comma
	if m.semicolons {
		unusual = m.point
	}
	if unusual.first.text != "" && !unusual.decimal {
		return core.Errorf(core.ErrFormat, "%v is ambiguous: its mark may be decimal or part thousands; save the table with commas between cells, decimal points and no thousands separators", unusual.first)
	}
	return nil
}
