// Package random is NumPy's random Generator. A seed gives the numbers that it gives in NumPy:
//
//	rng := random.DefaultRNG(42)            // np.random.default_rng(42)
//	x := rng.Normal(0, 1, []int{2, 3})      // rng.normal(0, 1, (2, 3))
//	i := rng.Integers(0, 10, []int{5})      // rng.integers(0, 10, 5)
//
// Random, Integers, Uniform, StandardNormal, Normal, Choice, Permutation, Permuted and Shuffle follow
// NumPy's stream bit for bit, in float32 and narrow integers too. The one exception is a normal draw
// beyond 3.65, for which NumPy calls the platform's logarithm: about one float32 in a million differs in its last bit.
// The other methods promise only their distributions.
//
// A method takes the distribution's parameters in NumPy's order, and then a size: the result's
// shape, to which the parameters broadcast. A nil size is None, which gives the parameters' own
// broadcast shape. A parameter outside its range, which NaN always is, is an error, and a call that
// fails draws nothing.
//
// Draws happen at once. A function under np.Compile should take them as arguments: one that it makes
// itself would be a constant.
package random

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn/sample"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/np"
)

// Generator is numpy.random.Generator on PCG64. Make one with [DefaultRNG]. Any number of goroutines may
// use it, but only calls in a fixed order are repeatable; see [Generator.Spawn]. It is not fit for secrets.
type Generator struct {
	mutex   sync.Mutex
	seed    sample.Seed
	stream  *sample.Stream
	spawned uint64
}

// Parameter is a Go number or an [np.Array]. Methods cannot have type parameters, so anything else is
// an error when the method runs.
type Parameter = any

// DefaultRNG is numpy.random.default_rng. Several seeds are NumPy's list of ints, and none takes fresh
// entropy from the system.
func DefaultRNG(seed ...uint64) *Generator {
	if len(seed) == 0 {
		seed = []uint64{rand.Uint64(), rand.Uint64()}
	}
	return seeded(sample.Seed{Entropy: slices.Clone(seed)})
}

func seeded(seed sample.Seed) *Generator { return &Generator{seed: seed, stream: seed.Stream()} }

// Spawn is Generator.spawn: n generators that are independent of each other, of g and of those that it
// spawned before, such as one for each goroutine. It draws nothing from g.
func (g *Generator) Spawn(n int) ([]*Generator, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	const most = 1 << 24
	if n < 0 || n > most {
		return nil, core.Errorf(core.ErrArgument, "%d generators cannot be spawned; ask for 0 to %d", n, most)
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	children := make([]*Generator, n)
	for i := range children {
		children[i] = seeded(sample.Seed{Entropy: g.seed.Entropy, Path: append(slices.Clone(g.seed.Path), g.spawned)})
		g.spawned++
	}
	return children, nil
}

func (g *Generator) check() error {
	if g == nil || g.stream == nil {
		return core.Errorf(core.ErrState, "the generator has no seed; make it with DefaultRNG")
	}
	return nil
}

// with returns what draw makes of the stream, which stays where it was if there is an error.
func (g *Generator) with(err error, draw func(*sample.Stream) core.Value) np.Array {
	if err == nil {
		err = g.check()
	}
	if err != nil {
		return face.Fail[np.Array](err)
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	before := *g.stream
	y := draw(g.stream)
	if y.Err() != nil {
		*g.stream = before
	}
	return face.Wrap[np.Array](y)
}

func valueOf(p Parameter) core.Value {
	if a, ok := p.(np.Array); ok {
		return face.Value(a)
	}
	if number := promote.Number(p); number.Weak != promote.None {
		return number.Value()
	}
	return core.Failf(core.ErrArgument, "a %T is neither a number nor an np.Array", p)
}

// resolve returns the parameters as values, and the result's shape.
func resolve(size []int, parameters ...Parameter) (values []core.Value, shape []int, err error) {
	var shapes []core.Shape
	for i, p := range parameters {
		values = append(values, valueOf(p))
		shapes = append(shapes, values[i].Shape())
	}
	if err = core.FirstError(values...); err != nil || size != nil {
		return values, size, err
	}
	shape, err = core.BroadcastShapes(shapes...)
	return values, shape, err
}
