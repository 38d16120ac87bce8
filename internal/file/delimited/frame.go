package delimited

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// pandas and R number a table's rows, and pandas its columns too if they have no names. Those numbers
// are no data.

// numbersColumns reports whether a line is 0, 1, 2 and so on, perhaps after an empty corner.
func numbersColumns(line string) bool {
	delimiter := string(delimiterOf(line))
	cells := strings.Split(strings.TrimPrefix(strings.TrimSuffix(line, "\n"), delimiter), delimiter)
	for i, cell := range cells {
		if cell != strconv.Itoa(i) {
			return false
		}
	}
	return len(cells) > 1
}

// hasRowNumbers reports whether the header names every column but the first, which has whole numbers.
func (g *grid) hasRowNumbers(header string) bool {
	width, names := g.end-g.start, strings.Split(strings.ReplaceAll(strings.TrimSuffix(header, "\n"), `"`, ""), string(g.delimiter))
	if g.start != 0 || g.delimiter == ' ' || width < 2 || len(names) != width || names[0] != "" || slices.Contains(names[1:], "") {
		return false
	}
	for row := range slices.Chunk(g.numbers, width) {
		if row[0] != math.Trunc(row[0]) {
			return false
		}
	}
	return true
}

func (g *grid) dropFirstColumn() {
	width, kept := g.end-g.start, g.numbers[:0]
	for row := range g.rows {
		kept = append(kept, g.numbers[row*width+1:(row+1)*width]...)
	}
	g.numbers, g.start = kept, g.start+1
}
