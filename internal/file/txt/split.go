package txt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// startsSheetError finds what a spreadsheet saves for a failed formula. Taken for a comment, it
// would drop a row in silence.
func startsSheetError(text string) bool {
	return slices.ContainsFunc([]string{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"},
		func(failure string) bool { return strings.HasPrefix(text, failure) })
}

// split appends the cells of a line without quotes.
func (l Layout) split(cells []string, line string) []string {
	for _, mark := range l.Comments {
		for from := 0; strings.Contains(line[from:], mark); from++ {
			if from += strings.Index(line[from:], mark); !startsSheetError(line[from:]) {
				line = line[:from]
				break
			}
		}
	}
	if l.Widths != nil {
		return l.splitFixed(cells, []rune(line))
	}
	if l.Lenient {
		line = strings.Trim(line, " ")
	}
	switch {
	case line == "":
		return cells
	case l.Delimiter == "":
		return slices.AppendSeq(cells, strings.FieldsSeq(line))
	}
	return slices.AppendSeq(cells, strings.SplitSeq(line, l.Delimiter))
}

func (l Layout) splitFixed(cells []string, line []rune) []string {
	if len(line) == 0 {
		return cells
	}
	repeats := len(l.Widths) == 1
	for i := 0; repeats && len(line) > 0 || !repeats && i < len(l.Widths); i++ {
		width := min(l.Widths[i%len(l.Widths)], len(line))
		cells, line = append(cells, string(line[:width])), line[width:]
	}
	return cells
}

// splitQuoted appends the cells of the first row of text, which a quoted line break does not end.
// A quote counts only at the start of a cell, and is doubled within one.
func (l Layout) splitQuoted(cells []string, text string) (_ []string, rest string) {
	var cell strings.Builder
	started, quoted := false, false
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		at := func(mark string) bool { return mark != "" && strings.HasPrefix(text, mark) }
		switch {
		case quoted && at(l.Quote+l.Quote):
			cell.WriteString(l.Quote)
			size = 2 * len(l.Quote)
		case at(l.Quote) && (quoted || !started):
			started, quoted, size = true, !quoted, len(l.Quote)
		case !quoted && (r == '\n' || slices.ContainsFunc(l.Comments, at) && !startsSheetError(text)):
			_, rest, _ = strings.Cut(text, "\n")
			size = len(text)
		case !quoted && (at(l.Delimiter) || l.Delimiter == "" && unicode.IsSpace(r)):
			if started || l.Delimiter != "" {
				cells = append(cells, cell.String())
			}
			cell.Reset()
			started, size = false, max(size, len(l.Delimiter))
		default:
			cell.WriteRune(r)
			started = true
		}
		text = text[size:]
	}
	if started || l.Delimiter != "" && len(cells) > 0 {
		cells = append(cells, cell.String())
	}
	return cells, rest
}
