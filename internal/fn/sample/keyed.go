package sample

import (
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// The functions here take a key, a uint64, as their first input. It starts a stream of their own, so
// they can be compiled.

// keyed returns draw of the stream that in's key starts, and of the other inputs.
func keyed(dtype core.DType, shape []int, in []Value, draw func(s *Stream, in []Value) Value) Value {
	return core.Callback("sample", func(in []Value) ([]Value, error) {
		key, err := core.ToSlice[uint64](in[0])
		if err != nil {
			return nil, err
		}
		y := draw(Seed{Entropy: key}.Stream(), in[1:])
		return []Value{y}, y.Err()
	}, []core.Signature{{DType: dtype, Shape: shape}}, in...)[0]
}

// Draw is [Stream.Draw]. Its further inputs are the parameters.
type Draw struct {
	Law   Law
	Shape []fn.Size
	DType core.DType
}

func (f Draw) Expand(in []Value) Value {
	d, shape := laws[f.Law], fn.Ints(f.Shape)
	for _, p := range in[1:] {
		if err := core.Broadcast(p, shape).Err(); err != nil {
			return core.Fail(err)
		}
	}
	working := d.working(f.DType)
	y := keyed(working, shape, in, func(s *Stream, parameters []Value) Value { return d.start(s, shape, working, parameters) })
	return d.finish(y, f.DType, in[1:])
}

// Integers draws from Low up to High, which is left out.
type Integers struct {
	Low, High int64
	Shape     []fn.Size
	DType     core.DType
}

func (f Integers) Expand(in []Value) Value {
	return keyed(f.DType, fn.Ints(f.Shape), in, func(s *Stream, _ []Value) Value {
		return s.Integers(core.Scalar(f.Low), core.Scalar(f.High), false, fn.Ints(f.Shape), f.DType)
	})
}

// Permutation is the int64 positions below N in random order.
type Permutation struct{ N fn.Size }

func (f Permutation) Expand(in []Value) Value {
	return keyed(core.Int64, []int{f.N.N}, in, func(s *Stream, _ []Value) Value { return s.Permutations(f.N.N) })
}

// Choice is [Stream.Choose]. An optional further input is the weights.
type Choice struct {
	N       fn.Size
	Shape   []fn.Size
	Replace bool
}

func (f Choice) Expand(in []Value) Value {
	return keyed(core.Int64, fn.Ints(f.Shape), in, func(s *Stream, in []Value) Value {
		return s.Choose(int64(f.N.N), fn.Ints(f.Shape), fn.Optional(in, 0), Selection{Replace: f.Replace, Relative: true})
	})
}

// Categorical draws Count int64 positions along the last axis of its further input, in proportion to it.
type Categorical struct{ Count int }

func (f Categorical) Expand(in []Value) Value {
	k, shape := in[1].Size(-1), in[1].Shape()
	if k == 0 {
		return core.Failf(core.ErrShape, "%v has no outcomes along its last axis", in[1])
	}
	shape[len(shape)-1] = f.Count
	return keyed(core.Int64, shape, in, func(s *Stream, in []Value) Value {
		p, err := weights(in[0])
		if err != nil {
			return core.Fail(err)
		}
		rows := slices.Collect(slices.Chunk(p, k))
		if slices.ContainsFunc(rows, func(row []float64) bool { return total(row) == 0 }) {
			return core.Failf(core.ErrArgument, "%v holds a distribution in which nothing is possible", in[0])
		}
		return filled(shape, func(out []int64) {
			for i, row := range rows {
				s.categorical(out[i*f.Count:][:f.Count], row)
			}
		})
	})
}

// Multinomial is [Stream.Multinomial]. Its further input is the probabilities.
type Multinomial struct {
	Trials int
	Shape  []fn.Size
}

func (f Multinomial) Expand(in []Value) Value {
	return keyed(core.Int64, append(fn.Ints(f.Shape), in[1].Size(-1)), in, func(s *Stream, in []Value) Value {
		return s.Multinomial(core.Scalar(f.Trials), in[0], fn.Ints(f.Shape))
	})
}

// DistinctZipfian gives Rows rows of int64: Count distinct classes below Classes, drawn log-uniformly
// as MXNet does, and then how many tries that took.
type DistinctZipfian struct{ Classes, Rows, Count int }

func (f DistinctZipfian) Expand(in []Value) Value {
	if f.Count < 0 || f.Count > f.Classes {
		return core.Failf(core.ErrArgument, "%d distinct classes cannot be drawn from %d", f.Count, f.Classes)
	}
	shape, extent := []int{f.Rows, f.Count + 1}, math.Log(float64(f.Classes))
	return keyed(core.Int64, shape, in, func(s *Stream, _ []Value) Value {
		return filled(shape, func(out []int64) {
			for row := range slices.Chunk(out, f.Count+1) {
				for seen := map[int64]bool{}; len(seen) < f.Count; row[f.Count]++ {
					if class := int64(math.Round(math.Exp(s.uniform()*extent))) - 1; !seen[class] {
						row[len(seen)] = class
						seen[class] = true
					}
				}
			}
		})
	})
}
