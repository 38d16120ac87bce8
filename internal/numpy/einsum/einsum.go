package einsum

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// A term is an operand, or a product of some, with a distinct label for each axis. It has no axes of size 1,
// which would only broadcast.
type term struct {
	value  core.Value
	labels []label
}

// A summation is the state of an evaluation.
type summation struct {
	terms []term
	sizes map[label]int
	uses  map[label]int // by terms, and by the result
	dtype core.DType
}

// Evaluate returns the summation that subscripts describe, in dtype. One operand of that dtype
// with nothing to sum gives a view.
func Evaluate(subscripts string, operands []core.Value, dtype core.DType) core.Value {
	if err := core.FirstError(operands...); err != nil {
		return core.Fail(err)
	}
	if len(operands) > MaxOperands {
		return core.Fail(core.Errorf(core.ErrLimit, "it takes at most %d operands, not %d", MaxOperands, len(operands)))
	}
	ranks := make([]int, len(operands))
	for i, x := range operands {
		ranks[i] = x.Rank()
	}
	f, err := parse(subscripts, ranks)
	if err != nil {
		return core.Fail(core.Errorf(core.ErrArgument, "%.200q: %w", subscripts, err))
	}
	s := summation{sizes: map[label]int{}, uses: map[label]int{}, dtype: fn.Wide(dtype)}
	for i, x := range operands {
		if err := s.add(x, f.operands[i]); err != nil {
			return core.Fail(core.Errorf(core.ErrShape, "%.200q of %v: %w", subscripts, operands, err))
		}
	}
	s.count(f.result, 1)
	for i, t := range s.terms {
		s.terms[i] = s.sumOwn(t)
	}
	for len(s.terms) > 1 {
		i, j := s.cheapestPair()
		s.terms[i] = s.contract(s.terms[i], s.terms[j])
		s.terms = slices.Delete(s.terms, j, j+1)
	}
	last := s.terms[0] // Its handle is never the caller's, so the result can be the only one left.
	y := fn.Consumed(last.value, last.arranged(f.result))
	return fn.Direct.As(fn.Consumed(y, core.Reshape(y, s.shape(f.result))), dtype)
}

func (s *summation) count(labels []label, change int) {
	for _, l := range labels {
		s.uses[l] += change
	}
}

func (s *summation) shape(labels []label) core.Shape {
	shape := make(core.Shape, len(labels))
	for i, l := range labels {
		shape[i] = s.sizes[l]
	}
	return shape
}

// add takes in an operand, with a diagonal for each label that it repeats.
func (s *summation) add(x core.Value, labels []label) error {
	for i := 0; i < len(labels); {
		l := labels[i]
		j := i + 1 + slices.Index(labels[i+1:], l)
		if j == i {
			i++
			continue
		}
		if x.Size(i) != x.Size(j) {
			return fmt.Errorf("%v has sizes %d and %d in one operand", l, x.Size(i), x.Size(j))
		}
		x = fn.Apply(fn.Diagonal{Axis1: i, Axis2: j}, x)
		labels = append(slices.Delete(slices.Delete(labels, j, j+1), i, i+1), l)
	}
	var kept []label
	for axis, l := range labels {
		size := x.Size(axis)
		if known, ok := s.sizes[l]; !ok || known == 1 {
			s.sizes[l] = size
		} else if size != 1 && size != known {
			return fmt.Errorf("%v has sizes %d and %d, which do not broadcast", l, known, size)
		}
		if size != 1 {
			kept = append(kept, l)
		}
	}
	s.count(kept, 1)
	s.terms = append(s.terms, term{core.Reshape(x, s.shape(kept)), kept})
	return nil
}

// sumOwn sums over the labels that nothing else has.
func (s *summation) sumOwn(t term) term {
	var axes []int
	var kept []label
	for axis, l := range t.labels {
		if s.uses[l] == 1 {
			axes = append(axes, axis)
		} else {
			kept = append(kept, l)
		}
	}
	if axes == nil {
		return t
	}
	return term{core.Reduce(op.Sum, t.value, core.ReduceParams{Axes: axes, DType: s.dtype}), kept}
}

// arranged returns t's axes in the order of labels, skipping those that it lacks.
func (t term) arranged(labels ...[]label) core.Value {
	axes := make([]int, 0, len(t.labels))
	for _, l := range slices.Concat(labels...) {
		if axis := slices.Index(t.labels, l); axis >= 0 {
			axes = append(axes, axis)
		}
	}
	return core.Transpose(t.value, axes)
}

// roles sorts the labels of two terms by their place in a batched matrix product.
func (s *summation) roles(a, b term) (batch, rows, summed, columns []label) {
	for _, l := range a.labels {
		switch {
		case !slices.Contains(b.labels, l):
			rows = append(rows, l)
		case s.uses[l] > 2:
			batch = append(batch, l)
		default:
			summed = append(summed, l)
		}
	}
	return batch, rows, summed, slices.DeleteFunc(slices.Clone(b.labels), func(l label) bool { return slices.Contains(a.labels, l) })
}

// cheapestPair picks greedily: the product that frees the most memory, then the one of least work.
// Terms with no label in common come last.
func (s *summation) cheapestPair() (first, second int) {
	elements := func(labels ...[]label) float64 {
		n := 1.0
		for _, l := range slices.Concat(labels...) {
			n *= float64(s.sizes[l])
		}
		return n
	}
	best, second := [3]float64{math.Inf(1)}, 1
	for i := 0; i < len(s.terms) && len(s.terms) > 2; i++ {
		for j := i + 1; j < len(s.terms); j++ {
			a, b := s.terms[i], s.terms[j]
			batch, rows, summed, columns := s.roles(a, b)
			size := elements(batch, rows, columns)
			cost := [3]float64{0, size - elements(a.labels) - elements(b.labels), size * elements(summed)}
			if len(batch)+len(summed) == 0 {
				cost[0] = 1
			}
			if slices.Compare(cost[:], best[:]) < 0 {
				best, first, second = cost, i, j
			}
		}
	}
	return first, second
}

func (s *summation) contract(a, b term) term {
	batch, rows, summed, columns := s.roles(a, b)
	s.count(batch, -1)
	labels, m, k, n := slices.Concat(batch, rows, columns), s.shape(rows).Len(), s.shape(summed).Len(), s.shape(columns).Len()
	left := core.Reshape(a.arranged(batch, rows, summed), append(s.shape(batch), m, k))
	right := core.Reshape(b.arranged(batch, summed, columns), append(s.shape(batch), k, n))
	var y core.Value
	if k == 1 {
		y = core.Map(op.Multiply, s.dtype, left, right)
	} else {
		y = core.MatMul(left, right, s.dtype)
	}
	return term{fn.Consumed(y, core.Reshape(y, s.shape(labels))), labels}
}
