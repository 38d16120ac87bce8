package fft_test

import (
	"fmt"
	"testing"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/fft"
)

var rows = [][2]int{{1000, 16}, {1, 1024}, {100, 1000}, {10, 1009}, {1, 65536}, {1, 1000000}}

func benchmark(b *testing.B, f func(np.Array, ...np.Option) np.Array, dtype np.DType, shapes [][2]int) {
	for _, shape := range shapes {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			x := np.AsType(np.Reshape(signal(shape[0]*shape[1]), shape[:]), dtype)
			for b.Loop() {
				if err := f(x).Release(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkFFT(b *testing.B)        { benchmark(b, fft.FFT, np.Complex128, rows) }
func BenchmarkRFFT(b *testing.B)       { benchmark(b, fft.RFFT, np.Float64, rows) }
func BenchmarkRFFTSingle(b *testing.B) { benchmark(b, fft.RFFT, np.Float32, rows) }
func BenchmarkFFT2(b *testing.B) {
	benchmark(b, fft.FFT2, np.Complex128, [][2]int{{64, 64}, {512, 512}})
}
