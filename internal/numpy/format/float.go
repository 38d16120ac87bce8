package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/mxnp/mxnp/core"
)

// A floatType is what printing depends on of a float dtype, or of a complex dtype's parts.
type floatType struct {
	bits                    int
	arrayLimit, scalarLimit float64 // magnitudes from here up are scientific
}

var floatTypes = map[core.DType]floatType{
	core.Float16:    {16, 1e3, 1e3},
	core.BFloat16:   {32, 1e6, 1e6},
	core.Float32:    {32, 1e6, 1e6},
	core.Complex64:  {32, 1e6, 1e6},
	core.Float64:    {64, 1e8, 1e16},
	core.Complex128: {64, 1e8, 1e16},
}

const (
	smallestPositional = 1e-4
	widestRatio        = 1e3 // between the magnitudes in an array that is not scientific

	positional, scientific = 'f', 'e'
)

func (t floatType) round(x float64) float64 {
	switch t.bits {
	case 16:
		return float64(float16.Fromfloat32(float32(x)).Float32())
	case 32:
		return float64(float32(x))
	}
	return x
}

// shortest spells finite x with the fewest digits that tell it from its neighbours.
func (t floatType) shortest(x float64, notation byte) numeral {
	if t.bits == 16 {
		return split(strconv.FormatFloat(math.Copysign(shortestHalf(math.Abs(x)), x), notation, -1, 64))
	}
	return split(strconv.FormatFloat(x, notation, -1, t.bits))
}

// shortestHalf returns the decimal of fewest digits that rounds to the float16 x, which strconv cannot do.
func shortestHalf(x float64) float64 {
	if x == 0 {
		return 0
	}
	bits := float16.Fromfloat32(float32(x)).Bits()
	below, above := float64(float16.Frombits(bits-1).Float32()), float64(float16.Frombits(bits+1).Float32())
	low, high := (below+x)/2, (x+min(above, 1<<16))/2
	for digits := 0; ; digits++ {
		// Above a power of two the gap is wider, so the farther decimal may fit where the nearer does not.
		for _, near := range []float64{x, (low + high) / 2} {
			decimal, _ := strconv.ParseFloat(strconv.FormatFloat(near, scientific, digits, 64), 64)
			if low < decimal && decimal < high || bits%2 == 0 && (decimal == low || decimal == high) {
				return decimal
			}
		}
	}
}

// A numeral is a float's text in three parts, such as -1, 25 and +03.
type numeral struct{ whole, fraction, exponent string }

func split(text string) (n numeral) {
	text, n.exponent, _ = strings.Cut(text, "e")
	n.whole, n.fraction, _ = strings.Cut(text, ".")
	return n
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func nonFinite(x float64) string {
	switch {
	case x > 0:
		return "inf"
	case x < 0:
		return "-inf"
	}
	return "nan"
}

func signed(text, plus string) string {
	if text[0] == '-' {
		return text
	}
	return plus + text
}

// scalar spells x alone. A positional whole number ends with noFraction.
func (t floatType) scalar(x float64, plus, noFraction string) string {
	if !isFinite(x) {
		return signed(nonFinite(x), plus)
	}
	notation := byte(positional)
	if size := math.Abs(x); size >= t.scalarLimit || size < smallestPositional && size != 0 {
		notation = scientific
	}
	n := t.shortest(x, notation)
	text := signed(n.whole, plus)
	if n.fraction != "" {
		text += "." + n.fraction
	} else if notation == positional {
		text += noFraction
	}
	if notation == scientific {
		text += "e" + n.exponent
	}
	return text
}
