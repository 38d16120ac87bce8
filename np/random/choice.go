package random

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/sample"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/np"
)

// WithReplace is replace=: whether an item may be chosen again, as it may by default.
func WithReplace(replace bool) np.Option { return keyword.Value("replace", replace) }

// WithP is p=: the probability of each item.
func WithP(p np.Array) np.Option { return keyword.Value("p", p) }

// WithShuffle is shuffle=: whether items chosen without replacement come in random order, as they do by default.
func WithShuffle(shuffle bool) np.Option { return keyword.Value("shuffle", shuffle) }

// A population is the slices along an axis of an array, or if that is absent the integers below n.
type population struct {
	array core.Value
	axis  int
	n     int64
}

func populationOf(a Parameter, options []np.Option) (p population, err error) {
	x := valueOf(a)
	p.axis, err = keyword.GetInt(options, "axis", 0)
	switch err = cmp.Or(x.Err(), err); {
	case err != nil:
		return p, err
	case x.Rank() > 0:
		p.axis, err = fn.Axis(x, p.axis)
		return population{x, p.axis, int64(x.Size(p.axis))}, err
	case !x.DType().IsInteger():
		return p, core.Errorf(core.ErrDType, "%v is neither an integer nor an array with an axis", x)
	}
	n, err := core.ToSlice[int64](core.Cast(x, core.Int64))
	if err != nil {
		return p, err
	}
	return population{n: n[0]}, nil
}

func (p population) at(positions core.Value) core.Value {
	if p.array.IsAbsent() {
		return positions
	}
	return fn.Apply(fn.Take{Axis: p.axis}, p.array, positions)
}

// Choice is Generator.choice, with [WithReplace], [WithP], [WithShuffle] and [np.Axis]. It copies slices
// along the first axis of an array, which size replaces; for an integer a, it draws int64 below a.
func (g *Generator) Choice(a Parameter, size []int, options ...np.Option) np.Array {
	from, err := populationOf(a, options)
	how := sample.Selection{Replace: keyword.Get(options, "replace", true), Unordered: !keyword.Get(options, "shuffle", true)}
	return g.with(cmp.Or(err, keyword.Check(options, "replace", "p", "shuffle", "axis")), func(s *sample.Stream) core.Value {
		return from.at(s.Choose(from.n, size, face.Value(keyword.Get(options, "p", np.Array{})), how))
	})
}

// Permutation is Generator.permutation, with [np.Axis]: a copy of an array with the slices along its
// first axis in random order, or for an integer x, the int64 below x in random order.
func (g *Generator) Permutation(x Parameter, options ...np.Option) np.Array {
	from, err := populationOf(x, options)
	return g.with(cmp.Or(err, keyword.Check(options, "axis")), func(s *sample.Stream) core.Value {
		return from.at(s.Permutations(int(min(max(from.n, 0), math.MaxInt))))
	})
}

// Shuffle is Generator.shuffle, with [np.Axis]: [Generator.Permutation] in place.
func (g *Generator) Shuffle(x np.Array, options ...np.Option) error {
	from, err := populationOf(x, options)
	if err == nil && x.NDim() == 0 {
		err = core.Errorf(core.ErrShape, "%v has no axis to shuffle", face.Value(x))
	}
	return g.with(cmp.Or(err, keyword.Check(options, "axis")), func(s *sample.Stream) core.Value {
		if x.Size() > 0 {
			if err := core.MapInto(from.array, op.Copy, x.DType(), from.at(s.Permutations(int(from.n)))); err != nil {
				return core.Fail(err)
			}
		}
		return from.array
	}).Err()
}

// Permuted is Generator.permuted: a copy of x in which each line along [np.Axis] is shuffled by itself,
// or without an axis, all the elements together.
func (g *Generator) Permuted(x np.Array, options ...np.Option) np.Array {
	lines, axis := face.Value(x), 0
	given, err := keyword.GetIntOrNone(options, "axis")
	if given == nil {
		lines, given = fn.Direct.Ravel(lines), &axis
	}
	if err == nil {
		axis, err = fn.Axis(lines, *given)
	}
	return g.with(cmp.Or(err, keyword.Check(options, "axis")), func(s *sample.Stream) core.Value {
		last := lines.Rank() - 1
		order := fn.Direct.MoveAxis(s.Permutations(fn.Direct.MoveAxis(lines, axis, last).Shape()...), last, axis)
		return core.Reshape(fn.Apply(fn.TakeAlong{Axis: axis}, lines, order), x.Shape())
	})
}
