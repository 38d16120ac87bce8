// Package outcome sums up a model's outputs for people: their range, and their top classes.
package outcome

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/numpy/format"
)

// Spread describes the elements of an array that are not NaN. With none, its numbers are NaN.
type Spread struct {
	Min, Max, Mean float64
	NaNs           int
}

// SpreadOf returns the spread of x.
func SpreadOf(x core.Value) (Spread, error) {
	numbers, err := core.ToSlice[float64](core.Cast(x, core.Float64))
	s := Spread{Min: math.Inf(1), Max: math.Inf(-1)}
	for _, n := range numbers {
		if math.IsNaN(n) {
			s.NaNs++
			continue
		}
		s.Min, s.Max, s.Mean = min(s.Min, n), max(s.Max, n), s.Mean+n
	}
	if s.NaNs == len(numbers) {
		s.Min, s.Max = math.NaN(), math.NaN()
	}
	s.Mean /= float64(len(numbers) - s.NaNs)
	return s, err
}

// JSON spells x's elements as one list, in row-major order and without loss. A bool is 0 or 1.
func JSON(x core.Value) (json.RawMessage, error) {
	switch dtype := x.DType(); {
	case dtype.IsSigned():
		return list(x, func(text []byte, n int64) []byte { return strconv.AppendInt(text, n, 10) })
	case !dtype.IsFloat():
		return list(x, func(text []byte, n uint64) []byte { return strconv.AppendUint(text, n, 10) })
	}
	return list(x, func(text []byte, n float64) []byte { return appendFloat(text, n, x.DType()) })
}

func list[T core.Element](x core.Value, appendNumber func([]byte, T) []byte) ([]byte, error) {
	numbers, err := core.ToSlice[T](core.Cast(x, core.DTypeOf[T]()))
	text := []byte{'['}
	for i, n := range numbers {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendNumber(text, n)
	}
	return append(text, ']'), err
}

// appendFloat writes the strings "nan", "inf" and "-inf", for which JSON has no numbers.
func appendFloat(text []byte, n float64, dtype core.DType) []byte {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return strconv.AppendQuote(text, format.String(core.Scalar(n)))
	}
	if dtype.IsFloat() && dtype != core.Float64 {
		return strconv.AppendFloat(text, n, 'g', -1, 32)
	}
	return strconv.AppendFloat(text, n, 'g', -1, 64)
}
