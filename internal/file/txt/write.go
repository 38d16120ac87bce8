package txt

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/numpy/format"
)

// Style says how to write a table.
type Style struct {
	Formats                  []string // one for every column, one for each, or one for the whole row
	Delimiter, Newline       string
	Header, Footer, Comments string
}

// Write writes x, which has one or two axes.
func (s Style) Write(w io.Writer, x core.Value) error {
	if err := x.Err(); err != nil {
		return err
	}
	if x.Rank() == 1 {
		x = core.Reshape(x, []int{x.Len(), 1})
	}
	if x.Rank() != 2 {
		return core.Errorf(core.ErrShape, "%v is no table: it takes one or two axes", x)
	}
	if _, err := core.ByteSize(core.Complex128, []int{max(x.Size(0), 1), max(x.Size(1), 1)}); err != nil {
		return err
	}
	verbs, tail, err := s.rowFormat(x.Size(1), x.DType().IsComplex())
	if err != nil {
		return err
	}
	number, err := numbersOf(x)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // It keeps its first error for Flush.
	s.remark(out, s.Header)
	var line []byte
	for r := range x.Size(0) {
		line = line[:0]
		for i, v := range verbs {
			if line, err = v.append(append(line, v.before...), number(r*len(verbs)+i), x.DType()); err != nil {
				return err
			}
		}
		if line = append(append(line, tail...), s.Newline...); x.DType().IsComplex() {
			line = bytes.ReplaceAll(line, []byte("+-"), []byte("-"))
		}
		_, _ = out.Write(line)
	}
	s.remark(out, s.Footer)
	return out.Flush()
}

func (s Style) remark(out *bufio.Writer, text string) {
	if text != "" {
		_, _ = out.WriteString(s.Comments + strings.ReplaceAll(text, "\n", "\n"+s.Comments) + s.Newline)
	}
}

// numbersOf returns x's numbers by position, as int64, uint64 or float64. A complex element is two.
func numbersOf(x core.Value) (func(int) any, error) {
	switch d := x.DType(); {
	case d.IsComplex():
		values, err := core.ToSlice[complex128](core.Cast(x, core.Complex128))
		return func(i int) any { return [2]float64{real(values[i/2]), imag(values[i/2])}[i%2] }, err
	case d.IsFloat():
		return numbersAs[float64](x)
	case d.IsUnsigned():
		return numbersAs[uint64](x)
	}
	return numbersAs[int64](x)
}

func numbersAs[T core.Element](x core.Value) (func(int) any, error) {
	values, err := core.ToSlice[T](core.Cast(x, core.DTypeOf[T]()))
	return func(i int) any { return values[i] }, err
}

// A verb is one of Python's % conversions, and the text before it.
type verb struct {
	before, flags string
	width         int
	precision     string // with its point
	letter        byte
	spec          string // for package fmt
}

var verbPattern = regexp.MustCompile(`^%([-+ #0]*)(\d{0,3})(\.\d{0,3})?[hlL]?([diuoxXeEfFgGs])`)

func (s Style) rowFormat(columns int, isComplex bool) (verbs []verb, tail string, err error) {
	formats, want := s.Formats, columns
	if isComplex {
		want *= 2
	}
	if len(formats) == 1 && strings.Count(strings.ReplaceAll(formats[0], "%%", ""), "%") == 1 {
		one := formats[0]
		if isComplex {
			one = " (" + one + "+" + one + "j)"
		}
		formats = slices.Repeat([]string{one}, columns)
	}
	for text := strings.Join(formats, strings.ReplaceAll(s.Delimiter, "%", "%%")); text != ""; {
		plain, _, found := strings.Cut(text, "%")
		if tail, text = tail+plain, text[len(plain):]; !found {
			break
		}
		if strings.HasPrefix(text, "%%") {
			tail, text = tail+"%", text[2:]
			continue
		}
		m := verbPattern.FindStringSubmatch(text)
		if m == nil {
			return nil, "", core.Errorf(core.ErrArgument, "%.20q is no format such as %%d, %%.3f or %%12.4e", text)
		}
		v := verb{before: tail, flags: m[1], precision: m[3], letter: m[4][0]}
		v.width, _ = strconv.Atoi(m[2])
		if v.letter == 'i' || v.letter == 'u' {
			v.letter = 'd'
		}
		if v.precision == "" && (v.letter == 'g' || v.letter == 'G') {
			v.precision = ".6"
		}
		v.spec = "%" + v.flags + m[2] + v.precision + string(v.letter)
		verbs, tail, text = append(verbs, v), "", text[len(m[0]):]
	}
	if len(verbs) != want {
		return nil, "", core.Errorf(core.ErrArgument, "the format %q is for %d numbers, and a row has %d", s.Formats, len(verbs), want)
	}
	return verbs, tail, nil
}

func (v verb) append(line []byte, number any, dtype core.DType) ([]byte, error) {
	x, isFloat := number.(float64)
	switch {
	case v.letter == 's':
		return fmt.Appendf(line, v.spec, spell(number, dtype)), nil
	case strings.IndexByte("doxX", v.letter) >= 0:
		if isFloat && (v.letter != 'd' || math.IsNaN(x) || math.IsInf(x, 0)) {
			return nil, core.Errorf(core.ErrDType, "the format %s cannot print the float %v", v.spec, x)
		} else if isFloat {
			number, _ = big.NewFloat(x).Int(nil)
		}
		return fmt.Appendf(line, v.spec, number), nil
	case math.IsNaN(x) || math.IsInf(x, 0):
		return v.appendSpecial(line, x), nil
	}
	switch n := number.(type) {
	case int64:
		x = float64(n)
	case uint64:
		x = float64(n)
	}
	return fmt.Appendf(line, v.spec, x), nil
}

func (v verb) appendSpecial(line []byte, x float64) []byte {
	word, sign, width := "inf", "", v.width
	if math.IsNaN(x) {
		word = "nan"
	}
	if v.letter < 'a' {
		word = strings.ToUpper(word)
	}
	switch has := func(flag string) bool { return strings.Contains(v.flags, flag) }; {
	case x < 0:
		sign = "-"
	case has("+"):
		sign = "+"
	case has(" "):
		sign = " "
	}
	if strings.Contains(v.flags, "-") {
		width = -width
	} else if strings.Contains(v.flags, "0") {
		sign += strings.Repeat("0", max(width-len(sign+word), 0))
	}
	return fmt.Appendf(line, "%*s", width, sign+word)
}

// spell is Python's str of an element, or of a part of a complex one.
func spell(number any, dtype core.DType) string {
	x, isFloat := number.(float64)
	switch {
	case dtype == core.Bool:
		return format.String(core.Scalar(number != int64(0)))
	case !isFloat:
		return fmt.Sprint(number)
	case dtype == core.Complex64:
		dtype = core.Float32
	case dtype == core.Complex128:
		dtype = core.Float64
	}
	return format.String(core.Cast(core.Scalar(x), dtype))
}
