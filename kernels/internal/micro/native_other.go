//go:build !amd64

package micro

import "github.com/mxnp/mxnp/kernels/internal/isa"

// No Set is native here, so these are never called.

func (Set[T]) multiplyNative(*Product[T])                                             {}
func (*Stack) multiplyNative(Set[float32]) bool                                       { return false }
func (Set[T]) dotsNative([]T, Matrix[T], []T)                                         {}
func (Set[T]) axpysNative([]T, Matrix[T], []T)                                        {}
func depthwiseNative(isa.Level, *Canvas, *Strip, *float32, int)                       {}
func (Winograd) inputNative(isa.Level, *Spectra, *Strip)                              {}
func (Winograd) adjointNative(isa.Level, *Spectra, *Strip)                            {}
func (Winograd) outputNative(isa.Level, *Canvas, *Spectra)                            {}
func (Winograd) weightsNative(isa.Level, *Spectra, *Taps, *[3]float32, *weightMatrix) {}

// CopyRows reports that it has no faster way to copy rows than the caller.
func CopyRows[T any](_, _ *T, _, _, _, _ int) bool { return false }
