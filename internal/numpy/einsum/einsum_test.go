package einsum

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
)

// byDefinition loops over every value of every label, all of which have size 2.
func byDefinition(f formula, operands [][]int64) []int64 {
	labels := slices.Concat(f.operands...)
	slices.Sort(labels)
	labels = slices.Compact(labels)
	sums := make([]int64, 1<<len(f.result))
	for choice := range 1 << len(labels) {
		position := func(of []label) (at int) {
			for _, l := range of {
				at = 2*at + choice>>slices.Index(labels, l)&1
			}
			return at
		}
		product := int64(1)
		for i, x := range operands {
			product *= x[position(f.operands[i])]
		}
		sums[position(f.result)] += product
	}
	return sums
}

func FuzzEvaluate(f *testing.F) {
	for _, subscripts := range []string{"ij,jk", "iij,j...->...i", "ab,cd,bc,da", "a,a,a->a", "...,...", "iji", ",->", "i->ii", "i..j", "->->", "\xff"} {
		f.Add(subscripts, uint8(1))
	}
	f.Fuzz(func(t *testing.T, subscripts string, spare uint8) {
		if len(subscripts) > 14 {
			return
		}
		var operands []core.Value
		var data [][]int64
		var ranks []int
		left, _, _ := strings.Cut(subscripts, "->")
		for i, text := range strings.Split(left, ",") {
			letters, ellipsis, _ := parseTerm(text)
			rank := len(letters)
			if ellipsis >= 0 {
				rank += (int(spare) + i) % 3
			}
			x := make([]int64, 1<<rank)
			for j := range x {
				x[j] = int64((j+i)*(j+3)%7 - 2)
			}
			operands, data, ranks = append(operands, core.FromSlice(x, slices.Repeat([]int{2}, rank))), append(data, x), append(ranks, rank)
		}
		got, err := core.ToSlice[int64](Evaluate(subscripts, operands, core.Int64))
		parsed, parseErr := parse(subscripts, ranks)
		if (err == nil) != (parseErr == nil) || (err == nil && !slices.Equal(got, byDefinition(parsed, data))) {
			t.Errorf("%q gives %v, %v", subscripts, got, err)
		}
	})
}

// Taken from left to right, the first two operands alone would make 2^40 elements.
func TestOrderAvoidsLargeProducts(t *testing.T) {
	matrix, vector := core.Input(core.Float32, []int{1024, 1024}), core.Input(core.Float32, []int{1024})
	in := []core.Value{matrix, matrix, matrix, vector}
	y := Evaluate("ab,cd,bc,d->a", in, core.Float32)
	if _, err := core.Compile(in[2:], []core.Value{y}, core.CompileParams{}); err != nil {
		t.Error(err)
	}
}

func TestOperandsAreLimited(t *testing.T) {
	ones := slices.Repeat([]core.Value{core.Full([]int{2}, 1, core.Int64)}, MaxOperands+1)
	if got, err := core.ToSlice[int64](Evaluate("i"+strings.Repeat(",i", MaxOperands-1), ones[1:], core.Int64)); err != nil || got[0] != 2 {
		t.Errorf("the most operands give %v, %v", got, err)
	}
	if err := Evaluate("i"+strings.Repeat(",i", MaxOperands), ones, core.Int64).Err(); !errors.Is(err, core.ErrLimit) {
		t.Errorf("one more gives %v", err)
	}
}
