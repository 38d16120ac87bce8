package sample

import (
	"math"
	"slices"
	"sort"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
)

// shuffle is Fisher and Yates's, from the end of items down to the position first.
func shuffle(items []int64, first int, upTo func(uint64) uint64) {
	for i := len(items) - 1; i >= max(first, 1); i-- {
		j := upTo(uint64(i))
		items[i], items[j] = items[j], items[i]
	}
}

func count(items []int64) {
	for i := range items {
		items[i] = int64(i)
	}
}

// Permutations returns an int64 array in which each row holds its own positions, in random order.
func (s *Stream) Permutations(shape ...int) Value {
	return filled(shape, func(out []int64) {
		for row := range slices.Chunk(out, max(shape[len(shape)-1], 1)) {
			count(row)
			shuffle(row, 0, s.masked)
		}
	})
}

// Selection says how to choose positions from a population.
type Selection struct {
	Replace   bool
	Unordered bool // without Replace, the chosen need not be shuffled
	Relative  bool // the probabilities are weights, with any positive total
}

// Choose draws int64 positions below n, with optional probabilities.
func (s *Stream) Choose(n int64, shape []int, probabilities Value, how Selection) Value {
	if _, err := core.ByteSize(core.Int64, shape); err != nil {
		return core.Fail(err)
	}
	wanted := core.Shape(shape).Len()
	switch {
	case n <= 0 && wanted > 0:
		return core.Failf(core.ErrArgument, "the population is %d, and there must be something to choose", n)
	case !how.Replace && int64(wanted) > max(n, 0):
		return core.Failf(core.ErrArgument, "%d cannot be chosen from %d without replacement", wanted, n)
	case !probabilities.IsAbsent():
		return s.chooseWeighted(n, shape, probabilities, how)
	case how.Replace:
		return s.Integers(core.Scalar(0), core.Scalar(n), false, shape, core.Int64)
	}
	return filled(shape, func(out []int64) { s.chooseDistinct(out, n, how.Unordered) })
}

// chooseDistinct shuffles just the end of a large population when it takes much of it, and otherwise
// is Floyd's algorithm. The thresholds are NumPy's.
func (s *Stream) chooseDistinct(out []int64, n int64, unordered bool) {
	fraction := int64(50)
	if unordered {
		fraction = 20
	}
	if n > 10000 && int64(len(out)) > n/fraction {
		s.shuffleEnd(out, n)
		return
	}
	taken := make(map[int64]bool, len(out))
	for i := range out {
		newest := n - int64(len(out)-i)
		if out[i] = int64(s.upTo(uint64(newest))); taken[out[i]] {
			out[i] = newest
		}
		taken[out[i]] = true
	}
	if !unordered {
		shuffle(out, 0, s.upTo)
	}
}

func (s *Stream) shuffleEnd(out []int64, n int64) {
	all := make([]int64, n)
	count(all)
	shuffle(all, len(all)-len(out), s.upTo)
	copy(out, all[len(all)-len(out):])
}

func (s *Stream) chooseWeighted(n int64, shape []int, probabilities Value, how Selection) Value {
	p, err := weights(probabilities)
	if err != nil {
		return core.Fail(err)
	}
	if probabilities.Rank() != 1 || int64(len(p)) != n {
		return core.Failf(core.ErrShape, "p is %v, and must have one probability for each of %d choices", probabilities, n)
	}
	p = slices.Clone(p)
	sum, candidates := total(p), 0
	if !how.Relative && math.Abs(sum-1) > tolerance(probabilities.DType()) {
		return core.Failf(core.ErrArgument, "the probabilities sum to %v, and must sum to 1", sum)
	}
	for _, chance := range p {
		if chance > 0 {
			candidates++
		}
	}
	if wanted := core.Shape(shape).Len(); candidates < wanted && (!how.Replace || candidates == 0) {
		return core.Failf(core.ErrArgument, "%d cannot be chosen when %d have any probability", wanted, candidates)
	}
	return filled(shape, func(out []int64) {
		for s.categorical(out, p); !how.Replace; s.categorical(out, p) {
			// Keep the first of each, take away its probability, and draw the rest again.
			for _, v := range out {
				if p[v] > 0 {
					p[v], out[0], out = 0, v, out[1:]
				}
			}
			if len(out) == 0 {
				return
			}
		}
	})
}

// tolerance is how far from 1 probabilities may sum: the square root of their precision.
func tolerance(d core.DType) float64 {
	switch d {
	case core.Float32:
		return math.Sqrt(0x1p-23)
	case core.Float16, core.BFloat16:
		return 0x1p-5
	}
	return 0x1p-26
}

// weights reads numbers that must not be negative, and must have a finite sum.
func weights(x Value) ([]float64, error) {
	p, err := elements.As[float64](x)
	if err == nil && (x.DType().IsComplex() || !finite.holds(total(p)) || slices.ContainsFunc(p, func(w float64) bool { return w < 0 })) {
		err = core.Errorf(core.ErrArgument, "%v must hold finite real numbers that are not negative", x)
	}
	return p, err
}

func total(p []float64) (sum float64) {
	for _, w := range p {
		sum += w
	}
	return sum
}

// categorical draws positions in proportion to p, whose total is positive.
func (s *Stream) categorical(out []int64, p []float64) {
	cdf, sum, whole := make([]float64, len(p)), 0.0, total(p)
	for i, w := range p {
		sum += w
		cdf[i] = sum / whole
	}
	for i := range out {
		u := s.uniform()
		out[i] = int64(sort.Search(len(cdf), func(j int) bool { return cdf[j] > u }))
	}
}

// Dirichlet draws float64 vectors, along a last axis that follows shape.
func (s *Stream) Dirichlet(concentrations Value, shape []int) Value {
	alpha, err := weights(concentrations)
	if err != nil {
		return core.Fail(err)
	}
	if concentrations.Rank() != 1 || len(alpha) == 0 {
		return core.Failf(core.ErrShape, "alpha is %v, and must be a vector that is not empty", concentrations)
	}
	tiny := slices.Max(alpha) < 0.1
	return filled(append(slices.Clone(shape), len(alpha)), func(out []float64) {
		for vector := range slices.Chunk(out, len(alpha)) {
			s.dirichlet(vector, alpha, tiny)
		}
	})
}

// Multinomial draws int64 counts, along a last axis that follows shape. The trials, and the
// probabilities' other axes, broadcast to shape.
func (s *Stream) Multinomial(trials, probabilities Value, shape []int) Value {
	k := probabilities.Size(-1)
	if k == 0 && probabilities.Err() == nil {
		return core.Failf(core.ErrShape, "pvals is %v, and must have a last axis that is not empty", probabilities)
	}
	whole := append(slices.Clone(shape), k)
	if probabilities.Rank() > 1 {
		probabilities = core.Broadcast(probabilities, whole)
	}
	p, err := weights(probabilities)
	if err != nil {
		return core.Fail(err)
	}
	n, err := spread[float64](trials, shape)
	if err == nil {
		err = parameter{"n", wholeCount}.check(n)
	}
	if err != nil {
		return core.Fail(err)
	}
	slack := 1e-12
	if probabilities.DType() != core.Float64 {
		slack = float64(k) * math.Pow(tolerance(probabilities.DType()), 2)
	}
	for row := range slices.Chunk(p, k) {
		if sum := max(total(row[:k-1]), row[k-1]); sum > 1+slack {
			return core.Failf(core.ErrArgument, "pvals reaches %v; the probabilities before the last, and the last, may be at most 1", sum)
		}
	}
	return filled(whole, func(out []int64) {
		for i := range len(out) / k {
			s.multinomial(out[i*k:][:k], n.at(i), p[i*k%len(p):][:k])
		}
	})
}
