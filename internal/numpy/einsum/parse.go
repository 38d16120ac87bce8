// Package einsum evaluates Einstein summations, as a series of matrix products.
package einsum

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
)

// MaxOperands is the most operands that a summation takes, as in NumPy.
const MaxOperands = 64

// A label names an axis. It is a letter, or for the axes of an ellipsis a count from its end: -1, -2 and so on.
type label int

func (l label) String() string {
	if l < 0 {
		return fmt.Sprintf("axis %d of the ellipsis", int(l))
	}
	return fmt.Sprintf("%q", rune(l))
}

// A formula has a label for each axis of each operand, and of the result.
type formula struct {
	operands [][]label
	result   []label
}

// parse reads subscripts for operands of the given ranks.
func parse(subscripts string, ranks []int) (formula, error) {
	var f formula
	left, right, explicit := strings.Cut(subscripts, "->")
	if n := strings.Count(left, ",") + 1; n != len(ranks) {
		return f, fmt.Errorf("it names %d operands, and there are %d", n, len(ranks))
	}
	widest, uses := 0, map[label]int{}
	for i, text := range strings.Split(left, ",") {
		letters, at, err := parseTerm(text)
		if err != nil {
			return f, err
		}
		spare := ranks[i] - len(letters)
		if spare < 0 || (spare > 0 && at < 0) {
			return f, fmt.Errorf("operand %d has %d axes, and %d subscripts", i, ranks[i], len(letters))
		}
		for _, l := range letters {
			uses[l]++
		}
		widest, f.operands = max(widest, spare), append(f.operands, withEllipsis(letters, at, spare))
	}
	if !explicit {
		for l, n := range uses {
			if n == 1 {
				f.result = append(f.result, l)
			}
		}
		slices.Sort(f.result)
		f.result = withEllipsis(f.result, 0, widest)
		return f, nil
	}
	letters, at, err := parseTerm(right)
	if err != nil {
		return f, err
	}
	for i, l := range letters {
		if uses[l] == 0 || slices.Contains(letters[:i], l) {
			return f, fmt.Errorf("the result's %v must be in an operand, and in the result only once", l)
		}
	}
	if at < 0 && widest > 0 {
		return f, fmt.Errorf("the result needs an ellipsis for the %d axes that have no letter", widest)
	}
	f.result = withEllipsis(letters, at, widest)
	return f, nil
}

// parseTerm returns a term's letters, and how many come before its ellipsis, or -1.
func parseTerm(text string) (letters []label, ellipsis int, err error) {
	ellipsis = -1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case len(letters) > core.MaxRank:
			return nil, 0, fmt.Errorf("a term has more than %d subscripts", core.MaxRank)
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
			letters = append(letters, label(c))
		case ellipsis < 0 && strings.HasPrefix(text[i:], "..."):
			ellipsis, i = len(letters), i+2
		case c != ' ':
			return nil, 0, fmt.Errorf("%q is out of place: a term has letters and at most one ellipsis", c)
		}
	}
	return letters, ellipsis, nil
}

func withEllipsis(letters []label, at, count int) []label {
	for i := range count {
		letters = slices.Insert(letters, at, label(-1-i))
	}
	return letters
}
