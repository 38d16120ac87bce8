package micro

import "github.com/mxnp/mxnp/kernels/internal/isa"

// A sparse product takes one row at a time, so every multiplication loads its own vector of B. That is as fast
// as a tile only from the first-level cache, which holds one piece of the depth for one group of panels.
type sparseGeometry struct {
	minGroup, maxGroup int // panels: at least eight sums, or latency bounds a row
	maxPiece           int // steps, each with a bit of a mask
	enoughZeros        int // among the probes
}

var sparseGeometries = [len(geometries)]sparseGeometry{
	isa.AVX2:   {4, 6, 64, 15},
	isa.AVX512: {2, 2, 48, 36}, // Its pieces are shorter. In the cache it gains from 60% of zeros on; models need more.
}

const (
	probes         = 48
	minSparseRows  = 16 // with fewer, fetching B takes longer than multiplying by it
	minSparseSteps = 48 // with fewer, starting and finishing each row takes what skipping saves
	minPiece       = 24
)

// SkipsZeros reports whether a Sparse [Product] of some size can gain from zeros in A.
// Skipping them changes no result, except for the sign of a sum that underflows to zero.
func (s Set[T]) SkipsZeros(rows, columns, steps int) bool {
	return s.Native() && sizeOf[T]() == 4 && rows >= minSparseRows && steps >= minSparseSteps &&
		s.Padded(columns) >= sparseGeometries[s.level].minGroup*s.panelWidth()
}

func (s Set[T]) panelWidth() int { return geometries[s.level].usual * s.Lanes() }

// LooksSparse guesses, from a few elements of a matrix, whether it has enough zeros to be worth skipping.
func (s Set[T]) LooksSparse(rows, columns int, element func(row, column int) float32) bool {
	// Multiples of these fractions, which come from the plastic number, cover a square evenly.
	const down, across = 0xc13fa9a9, 0x91e10da5
	zeros := 0
	for i := range uint32(probes) {
		if element(int(uint64(i*down)*uint64(rows)>>32), int(uint64(i*across)*uint64(columns)>>32)) == 0 {
			zeros++
		}
		if i == probes/4 && zeros == 0 {
			return false
		}
	}
	return zeros >= sparseGeometries[s.level].enoughZeros
}
