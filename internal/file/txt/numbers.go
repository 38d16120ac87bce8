package txt

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/mxnp/mxnp/core"
)

// numbers gathers cells as a dtype.
type numbers interface {
	add(cell string, mayFill bool) bool
	value(shape []int) core.Value
}

// A list holds a kind of number in its widest type.
type list[T core.Element] struct {
	dtype  core.DType
	parse  func(string) (T, bool)
	fill   []T // for a cell that does not parse, if there is to be one
	parsed []T
}

func (l *list[T]) add(cell string, mayFill bool) bool {
	number, ok := l.parse(strings.TrimSpace(cell))
	if !ok && mayFill && l.fill != nil {
		number, ok = l.fill[0], true
	}
	l.parsed = append(l.parsed, number)
	return ok
}

func (l *list[T]) value(shape []int) core.Value {
	wide := core.FromSlice(l.parsed, shape)
	if wide.DType() == l.dtype {
		return wide
	}
	return core.Cast(wide, l.dtype)
}

func newList[T core.Element](dtype core.DType, lenient bool, fill core.Value, missing T, parse func(string) (T, bool)) (numbers, error) {
	l := &list[T]{dtype: dtype, parse: parse}
	var err error
	if !fill.IsAbsent() {
		l.fill, err = core.ToSlice[T](core.Cast(core.Reshape(fill, nil), core.DTypeOf[T]()))
	} else if lenient {
		l.fill = []T{missing}
	}
	return l, err
}

func newNumbers(dtype core.DType, lenient bool, fill core.Value) (numbers, error) {
	switch {
	case dtype.IsFloat():
		return newList(dtype, lenient, fill, math.NaN(), parseFloat)
	case dtype.IsComplex():
		return newList(dtype, lenient, fill, complex(math.NaN(), 0), parseComplex)
	case dtype.IsInteger():
		return newList(dtype, lenient && dtype.IsSigned(), fill, -1, func(cell string) (int64, bool) {
			if lenient && dtype.Size() < 8 { // genfromtxt goes through a float
				x, ok := parseFloat(cell)
				cell = strconv.FormatFloat(math.Trunc(x)+0, 'f', 0, 64)
				if !ok {
					return 0, false
				}
			}
			return parseInteger(cell, dtype)
		})
	case dtype == core.Bool:
		return newList(dtype, lenient, fill, false, func(cell string) (bool, bool) {
			if lenient {
				return strings.EqualFold(cell, "true"), strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
			}
			n, ok := parseInteger(cell, core.Int64)
			return n != 0, ok
		})
	}
	return nil, core.Errorf(core.ErrDType, "%v is no dtype", dtype)
}

// parseInteger returns a uint64 as its bits.
func parseInteger(cell string, dtype core.DType) (int64, bool) {
	if dtype.IsUnsigned() {
		n, err := strconv.ParseUint(strings.TrimPrefix(cell, "+"), 10, 8*dtype.Size())
		return int64(n), err == nil
	}
	n, err := strconv.ParseInt(cell, 10, 8*dtype.Size())
	return n, err == nil
}

func parseFloat(cell string) (float64, bool) {
	if len(cell) == 4 && strings.EqualFold(strings.TrimLeft(cell, "+-"), "nan") { // as C prints it
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.ContainsAny(cell, "xX_")
}

// parseComplex reads 1, 2j, 1+2j and (1+-2j).
func parseComplex(cell string) (complex128, bool) {
	if strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") {
		cell = strings.TrimSpace(cell[1 : len(cell)-1])
	}
	cell, imaginary := strings.CutSuffix(cell, "j")
	if !imaginary {
		re, ok := parseFloat(cell)
		return complex(re, 0), ok
	}
	for i := 1; i < len(cell); i++ {
		if (cell[i] == '+' || cell[i] == '-') && cell[i-1] != 'e' && cell[i-1] != 'E' {
			re, reOK := parseFloat(cell[:i])
			im, imOK := parseFloat(strings.TrimPrefix(cell[i:], "+"))
			return complex(re, im), reOK && imOK
		}
	}
	im, ok := parseFloat(cell)
	return complex(0, im), ok
}

// Separated reads up to count numbers, or all if it is negative, as numpy.fromfile does with a
// separator. White space around the separator does not count.
func Separated(text, separator string, dtype core.DType, count int) (core.Value, error) {
	out, err := newNumbers(dtype, false, core.Value{})
	if err != nil {
		return core.Value{}, err
	}
	cells := strings.FieldsSeq(text)
	if separator = strings.TrimSpace(separator); separator != "" && strings.TrimSpace(text) != "" {
		cells = strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(text), separator), separator)
	}
	read := 0
	for cell := range cells {
		if read == count {
			break
		}
		if read++; !out.add(cell, false) {
			return core.Value{}, core.Errorf(core.ErrFormat, "item %d, %.40q, is no %v", read, cell, dtype)
		}
	}
	value := out.value([]int{read})
	return value, value.Err()
}
