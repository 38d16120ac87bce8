package format

import (
	"math"
	"strconv"
	"strings"
)

// A column spells floats in one notation, so that their points line up.
type column struct {
	Options
	floatType
	plus, unit string // before a number that is not negative, and after every number
}

func (c column) words(numbers []float64) []string {
	notation := c.notation(numbers)
	numerals := make([]numeral, len(numbers))
	var whole, fraction, exponent int // the widths of the parts
	for i, x := range numbers {
		if isFinite(x) {
			n := c.rounded(x, notation)
			numerals[i] = n
			whole, fraction, exponent = max(whole, len(signed(n.whole, c.plus))), max(fraction, len(n.fraction)), max(exponent, len(n.exponent))
		}
	}
	tail := len(".") + fraction
	if notation == scientific {
		tail += len("e") + exponent
	}
	for _, x := range numbers {
		if !isFinite(x) {
			whole = max(whole, len(signed(nonFinite(x), c.plus))-tail)
		}
	}

	words := make([]string, len(numbers))
	for i, x := range numbers {
		switch n := numerals[i]; {
		case !isFinite(x):
			words[i] = alignRight(signed(nonFinite(x), c.plus), whole+tail) + c.unit
		case notation == positional:
			words[i] = alignRight(signed(n.whole, c.plus), whole) + "." + n.fraction + c.unit + spaces(fraction-len(n.fraction))
		default:
			if len(n.fraction) < fraction { // filled with the number's true digits, not with zeros
				n = split(strconv.FormatFloat(x, scientific, fraction, 64))
			}
			power := n.exponent[:1] + strings.Repeat("0", max(exponent-len(n.exponent), 0)) + n.exponent[1:]
			words[i] = alignRight(signed(n.whole, c.plus), whole) + "." + n.fraction + "e" + power + c.unit
		}
	}
	return words
}

// notation compares in the array's own dtype, as NumPy does.
func (c column) notation(numbers []float64) byte {
	smallest, largest := math.Inf(1), 0.0
	for _, x := range numbers {
		if isFinite(x) && x != 0 {
			smallest, largest = min(smallest, math.Abs(x)), max(largest, math.Abs(x))
		}
	}
	spread := smallest < c.round(smallestPositional) || c.round(largest/smallest) > widestRatio
	if largest >= c.arrayLimit || spread && !c.Suppress {
		return scientific
	}
	return positional
}

// rounded is the shortest spelling, cut to the precision.
func (c column) rounded(x float64, notation byte) numeral {
	n := c.shortest(x, notation)
	if len(n.fraction) > c.Precision {
		n = split(strconv.FormatFloat(x, notation, c.Precision, 64))
		n.fraction = strings.TrimRight(n.fraction, "0")
	}
	return n
}
