package micro

// Taps holds 3x3 weights: for each input, nine rows of Columns outputs. The rows are whole vectors.
type Taps struct {
	Data    []float32
	Scale   []float32 // for each column
	Columns int
}

// A weightMatrix takes three taps to each point.
type weightMatrix [maxSpan][3]float32

// Weights evaluates scaled taps at one line of points: those of a row of the square. Each input is a tile of dst,
// and they lie without gaps.
func (w Winograd) Weights(s Set[float32], dst *Spectra, src *Taps, row int) {
	down, across := &schemes[w].weight[row], &schemes[w].weight
	if s.Native() {
		w.weightsNative(s.level, dst, src, down, across)
		return
	}
	if w.weightsNEON(s, dst, src, down, across) {
		return
	}
	for input := range dst.Count {
		for c, scale := range src.Scale[:src.Columns] {
			var line [3]float32
			for tap := range 9 {
				line[tap%3] += down[tap/3] * scale * src.Data[(9*input+tap)*src.Columns+c]
			}
			for j, factors := range across[:w.Span()] {
				dst.Data[input*src.Columns+j*dst.Point+c] = factors[0]*line[0] + factors[1]*line[1] + factors[2]*line[2]
			}
		}
	}
}
