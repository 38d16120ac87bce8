package micro

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/kernels/internal/isa"
)

// Blocks have as many rows as suits the cores, and their count decides which kernel runs, so both must give the same bits.
func TestAStackIsItsProducts(t *testing.T) {
	isa.Each(func(level isa.Level) {
		set, random := Set[float32]{level}, rand.New(rand.NewPCG(1, 2))
		noise := func(n int) []float32 {
			values := make([]float32, n)
			for i := range values {
				values[i] = float32(random.NormFloat64())
			}
			return values
		}
		for range 600 {
			rows, depth, columns := 2+2*random.IntN(10)-random.IntN(8)/7, 4+4*random.IntN(5)-random.IntN(8)/7, set.Lanes()*(1+random.IntN(8))
			p := Stack{Layers: 1 + random.IntN(4), ALayer: (rows + 3) * (depth + 3), BLayer: depth*(columns+1) + 5, CLayer: rows*(columns+2) + 1}
			rowStride, stepStride := depth+3, 1
			if p.Accumulate, p.Prefetch = random.IntN(2) == 0, random.IntN(2) == 0; random.IntN(2) == 0 {
				rowStride, stepStride, p.BStride, p.Prefetch = 1, rows+3, columns+1, false
			}
			for r := range rows {
				p.Rows = append(p.Rows, Row{A: r * rowStride, C: r * (columns + 2)})
			}
			for k := range depth {
				p.Steps = append(p.Steps, k*stepStride)
			}
			p.Panels = set.AppendPanels(nil, 0, columns, 0)
			p.A, p.B, p.C = Ref[float32]{noise(p.Layers * p.ALayer), 1}, Ref[float32]{noise(p.Layers * p.BLayer), 2}, Ref[float32]{noise(p.Layers * p.CLayer), 1}
			p.Streams[random.IntN(stackStreams)] = NewStream(p.A, 8, 50, random.IntN(9))

			layer := p.Product
			layer.C.Data = slices.Clone(p.C.Data)
			for range p.Layers {
				set.Multiply(&layer)
				layer.A, layer.B, layer.C = layer.A.Plus(p.ALayer), layer.B.Plus(p.BLayer), layer.C.Plus(p.CLayer)
			}
			if p.Multiply(set); !slices.Equal(p.C.Data, layer.C.Data) {
				t.Fatalf("%v: %d layers of %d x %d x %d, with B's stride %d, differ from their products", level, p.Layers, rows, depth, columns, p.BStride)
			}
		}
	})
}
