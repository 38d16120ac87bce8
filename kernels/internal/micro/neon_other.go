//go:build !arm64

package micro

func (Set[T]) multiplyNEON(*Product[T]) bool                          { return false }
func (Set[T]) dotsNEON([]T, Matrix[T], []T) bool                      { return false }
func (Set[T]) axpysNEON([]T, Matrix[T], []T) bool                     { return false }
func depthwiseNEON(Set[float32], *Canvas, *Strip, *float32, int) bool { return false }
func (Winograd) inputNEON(Set[float32], *Spectra, *Strip) bool        { return false }
func (Winograd) adjointNEON(Set[float32], *Spectra, *Strip) bool      { return false }
func (Winograd) outputNEON(Set[float32], *Canvas, *Spectra) bool      { return false }
func (Winograd) weightsNEON(Set[float32], *Spectra, *Taps, *[3]float32, *weightMatrix) bool {
	return false
}
func (Block) neon(rowKernel, *float64, *float64) bool { return false }
