package format

import (
	"slices"
	"strconv"

	"github.com/mxnp/mxnp/core"
)

// A sample is the elements of an array that are shown, in row-major order.
type sample struct {
	shape      core.Shape
	cut        []bool    // by axis: its middle is left out
	exact      []string  // bools and integers
	real, imag []float64 // floats; imag is nil unless they are complex
	float      floatType
}

func (o Options) sample(x core.Value) (sample, error) {
	if err := x.Err(); err != nil {
		return sample{}, err
	}
	if o.Precision < 0 || o.EdgeItems < 1 {
		return sample{}, core.Errorf(core.ErrArgument, "cannot print with precision %d and %d edge items: the least are 0 and 1", o.Precision, o.EdgeItems)
	}
	s := sample{cut: make([]bool, x.Rank())}
	if x.Len() > o.Threshold {
		for axis := range s.cut {
			s.cut[axis] = x.Size(axis)-o.EdgeItems > o.EdgeItems
		}
	}
	if slices.Contains(s.cut, true) {
		x = edges(x, s.cut, o.EdgeItems)
	}
	s.shape = x.Shape()
	err := s.read(x)
	return s, err
}

// edges keeps count items at each end of the axes that are cut.
func edges(x core.Value, cut []bool, count int) core.Value {
	indices := make([]core.Value, len(cut))
	for axis := range cut {
		var positions []int
		for at, size := 0, x.Size(axis); at < size; at++ {
			if cut[axis] && at == count {
				at = size - count
			}
			positions = append(positions, at)
		}
		shape := slices.Repeat([]int{1}, len(cut))
		shape[axis] = len(positions)
		indices[axis] = core.FromSlice(positions, shape)
	}
	return core.Gather(x, indices)
}

func (s *sample) read(x core.Value) (err error) {
	s.float = floatTypes[x.DType()]
	switch dtype := x.DType(); {
	case dtype == core.Bool:
		s.exact, err = convert(x, func(b bool) string { return boolWord(b, x.Rank()) })
	case dtype.IsSigned():
		s.exact, err = convert(x, func(i int64) string { return strconv.FormatInt(i, 10) })
	case dtype.IsUnsigned():
		s.exact, err = convert(x, func(u uint64) string { return strconv.FormatUint(u, 10) })
	case dtype.IsFloat():
		s.real, err = core.ToSlice[float64](core.Cast(x, core.Float64))
	default:
		var numbers []complex128
		numbers, err = core.ToSlice[complex128](core.Cast(x, core.Complex128))
		for _, z := range numbers {
			s.real, s.imag = append(s.real, real(z)), append(s.imag, imag(z))
		}
	}
	return err
}

func convert[T core.Element](x core.Value, word func(T) string) ([]string, error) {
	elements, err := core.ToSlice[T](core.Cast(x, core.DTypeOf[T]()))
	words := make([]string, len(elements))
	for i, element := range elements {
		words[i] = word(element)
	}
	return words, err
}

func boolWord(b bool, rank int) string {
	switch {
	case !b:
		return "False"
	case rank == 0:
		return "True"
	}
	return " True" // as wide as False, even where there is none
}

// words spells the elements, all equally wide.
func (s sample) words(o Options) []string {
	if s.real == nil {
		width := widest(s.exact)
		words := make([]string, len(s.exact))
		for i, word := range s.exact {
			words[i] = alignRight(word, width)
		}
		return words
	}
	words := column{o, s.float, "", ""}.words(s.real)
	for i, word := range (column{o, s.float, "+", "j"}).words(s.imag) {
		words[i] += word
	}
	return words
}

// scalar spells the only element as NumPy's scalar types do, which no option changes.
func (s sample) scalar() string {
	switch {
	case s.real == nil:
		return s.exact[0]
	case s.imag == nil:
		return s.float.scalar(s.real[0], "", ".0")
	case s.float.scalar(s.real[0], "", "") == "0":
		return s.float.scalar(s.imag[0], "", "") + "j"
	}
	return "(" + s.float.scalar(s.real[0], "", "") + s.float.scalar(s.imag[0], "+", "") + "j)"
}

func widest(words []string) (width int) {
	for _, word := range words {
		width = max(width, len(word))
	}
	return width
}
