package micro

import "math"

// Winograd is the algorithm F(t x t, 3x3) of Lavin and Gray, for a tile t of 2 or 4. It evaluates tiles
// and weights as polynomials at (t+2)^2 points, where convolution is one product each, and interpolates.
type Winograd int

// The tiles.
const (
	Winograd2 Winograd = 2
	Winograd4 Winograd = 4
)

const maxSpan = 6

// Span returns the side of the input tile.
func (w Winograd) Span() int { return int(w) + 2 }

// Points returns how many products make a tile.
func (w Winograd) Points() int { return w.Span() * w.Span() }

// A scheme holds the three matrices of the one-dimensional algorithm, indexed first by point.
type scheme struct {
	input, output [maxSpan][maxSpan]float32
	weight        weightMatrix
}

// The textbook points for a tile of 4 are 0, ±1 and ±2. Points whose magnitudes are reciprocal
// keep the matrices' entries closer together, and so round less.
var schemes = [...]*scheme{
	Winograd2: newScheme(0, 1, -1),
	Winograd4: newScheme(0, 1/math.Sqrt2, -1/math.Sqrt2, math.Sqrt2, -math.Sqrt2),
}

// newScheme derives the Toom-Cook matrices for the given points and, last, infinity.
func newScheme(points ...float64) *scheme {
	s, n := new(scheme), len(points)
	for i := range n + 1 {
		// The input is weighted by the polynomial whose roots are all the other finite points.
		polynomial := [maxSpan]float64{1}
		for j, root := range points {
			if j == i {
				continue
			}
			for d := n; d > 0; d-- {
				polynomial[d] = polynomial[d-1] - root*polynomial[d]
			}
			polynomial[0] *= -root
		}
		for d, coefficient := range polynomial {
			s.input[i][d] = float32(coefficient)
		}
		if i == n {
			s.weight[i][2], s.output[i][n-2] = 1, 1
			break
		}
		p, value := points[i], 0.0
		for d, coefficient := range polynomial {
			s.output[i][d] = float32(math.Pow(p, float64(d)))
			value += coefficient * math.Pow(p, float64(d))
		}
		s.weight[i] = [3]float32{float32(1 / value), float32(p / value), float32(p * p / value)}
	}
	return s
}

// WeightTransform returns the row-major matrix (Points, 9) that takes a 3x3 weight to the points. It is shared.
func (w Winograd) WeightTransform() []float32 { return weightTransforms[w] }

var weightTransforms = [...][]float32{Winograd2: Winograd2.newWeightTransform(), Winograd4: Winograd4.newWeightTransform()}

func (w Winograd) newWeightTransform() []float32 {
	g, matrix := schemes[w].weight[:w.Span()], make([]float32, 0, 9*w.Points())
	for _, vertical := range g {
		for _, horizontal := range g {
			for tap := range 9 {
				matrix = append(matrix, vertical[tap/3]*horizontal[tap%3])
			}
		}
	}
	return matrix
}

// Spectra holds a row of tiles as their values at the points, with channels adjacent.
type Spectra struct {
	Data        []float32
	Tile, Point int // strides
	Count       int // tiles; a Canvas has its own width instead
}

// Input evaluates a row of tiles at the points. The Set comes from [Within].
func (w Winograd) Input(s Set[float32], dst *Spectra, src *Strip) {
	if s.Native() {
		w.inputNative(s.level, dst, src)
		return
	}
	if w.inputNEON(s, dst, src) {
		return
	}
	w.evaluate(dst, src, &schemes[w].input, w.Span())
}

// Adjoint is the transpose of [Winograd.Output]. It takes a row of tiles of a result's gradient to the points.
func (w Winograd) Adjoint(s Set[float32], dst *Spectra, src *Strip) {
	if s.Native() {
		w.adjointNative(s.level, dst, src)
		return
	}
	if w.adjointNEON(s, dst, src) {
		return
	}
	w.evaluate(dst, src, &schemes[w].output, int(w))
}

// evaluate applies a matrix down and then across squares of pixels that have a side.
func (w Winograd) evaluate(dst *Spectra, src *Strip, matrix *[maxSpan][maxSpan]float32, side int) {
	span := w.Span()
	for t := range dst.Count {
		for c := range src.Channels {
			var half [maxSpan][maxSpan]float32
			for x := range side {
				var column [maxSpan]float32
				for y := range side {
					column[y] = src.at(y, src.X+t*int(w)+x, c)
				}
				for i := range span {
					half[i][x] = dot(&matrix[i], &column)
				}
			}
			for i := range span {
				for j := range span {
					dst.Data[t*dst.Tile+(i*span+j)*dst.Point+c] = dot(&matrix[j], &half[i])
				}
			}
		}
	}
}

// Output interpolates a row of tiles and finishes them. The Set comes from [Within].
func (w Winograd) Output(s Set[float32], dst *Canvas, src *Spectra) {
	if s.Native() {
		w.outputNative(s.level, dst, src)
		return
	}
	if w.outputNEON(s, dst, src) {
		return
	}
	output, span := &schemes[w].output, w.Span()
	for x := range dst.Width {
		tile := src.Data[x/int(w)*src.Tile:]
		for c := range dst.Channels {
			var column [maxSpan]float32
			for i := range span {
				for j := range span {
					column[i] += output[j][x%int(w)] * tile[(i*span+j)*src.Point+c]
				}
			}
			for y := range min(dst.Height, int(w)) {
				var sum float32
				for i := range span {
					sum += output[i][y] * column[i]
				}
				dst.finish(y, x, c, sum)
			}
		}
	}
}

func dot(x, y *[maxSpan]float32) float32 {
	return x[0]*y[0] + x[1]*y[1] + x[2]*y[2] + x[3]*y[3] + x[4]*y[4] + x[5]*y[5]
}
