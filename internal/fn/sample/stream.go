// Package sample draws random numbers for np/random and for MXNet's samplers. Its algorithms use a
// stream of bits exactly as NumPy's Generator does, so that a seed gives NumPy's numbers.
package sample

import (
	"math/bits"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Value is a core value.
type Value = core.Value

// Seed is NumPy's SeedSequence: entropy of any length, and a path in a tree of spawned seeds.
type Seed struct{ Entropy, Path []uint64 }

const poolSize = 4

// words splits each number into as few 32-bit words as hold it, the lowest first.
func words(numbers []uint64) (split []uint32) {
	for _, n := range numbers {
		if split = append(split, uint32(n)); n>>32 != 0 {
			split = append(split, uint32(n>>32))
		}
	}
	return split
}

// hasher returns a hash whose multiplier changes with each use.
func hasher(multiplier, step uint32) func(uint32) uint32 {
	return func(v uint32) uint32 {
		v ^= multiplier
		multiplier *= step
		v *= multiplier
		return v ^ v>>16
	}
}

// pool mixes all the entropy, so that each of its bits affects each bit of the result.
func (seed Seed) pool() (pool [poolSize]uint32) {
	entropy := words(seed.Entropy)
	entropy = slices.Concat(entropy, make([]uint32, max(poolSize-len(entropy), 0)), words(seed.Path))
	hash := hasher(0x43b0d7e5, 0x931e8875)
	stir := func(i int, v uint32) {
		mixed := 0xca01f9dd*pool[i] - 0x4973f715*hash(v)
		pool[i] = mixed ^ mixed>>16
	}
	for i := range pool {
		pool[i] = hash(entropy[i])
	}
	for from := range pool {
		for to := range pool {
			if to != from {
				stir(to, pool[from])
			}
		}
	}
	for _, word := range entropy[poolSize:] {
		for to := range pool {
			stir(to, word)
		}
	}
	return pool
}

// Stream is O'Neill's PCG64 with the XSL-RR output. Only one goroutine may use it at a time.
type Stream struct {
	state, increment uint128
	spare            uint32 // the upper half of a draw of 32 bits
	hasSpare         bool
}

type uint128 struct{ high, low uint64 }

func (a uint128) plus(b uint128) uint128 {
	low, carry := bits.Add64(a.low, b.low, 0)
	return uint128{a.high + b.high + carry, low}
}

// Stream starts the stream of this seed.
func (seed Seed) Stream() *Stream {
	buildZiggurats()
	pool, hash := seed.pool(), hasher(0x8b51f9dd, 0x58f38ded)
	var w [4]uint64
	for i := range 2 * len(w) {
		w[i/2] |= uint64(hash(pool[i%poolSize])) << (i % 2 * 32)
	}
	s := &Stream{increment: uint128{w[2]<<1 | w[3]>>63, w[3]<<1 | 1}}
	s.state = s.increment.plus(uint128{w[0], w[1]})
	s.next64()
	return s
}

func (s *Stream) next64() uint64 {
	const multiplierHigh, multiplierLow = 0x2360ed051fc65da4, 0x4385df649fccf645
	high, low := bits.Mul64(s.state.low, multiplierLow)
	low, carry := bits.Add64(low, s.increment.low, 0)
	high, _ = bits.Add64(high+s.state.high*multiplierLow+s.state.low*multiplierHigh, s.increment.high, carry)
	s.state = uint128{high, low}
	return bits.RotateLeft64(high^low, -int(high>>58))
}

func (s *Stream) next32() uint32 {
	if s.hasSpare = !s.hasSpare; !s.hasSpare {
		return s.spare
	}
	both := s.next64()
	s.spare = uint32(both >> 32)
	return uint32(both)
}

// uniform lies in [0, 1).
func (s *Stream) uniform() float64 { return float64(int64(s.next64()>>11)) * 0x1p-53 }

func (s *Stream) uniform32() float32 { return float32(int32(s.next32()>>8)) * 0x1p-24 }

// filled returns the array whose elements, zero at first, fill sets, in row-major order.
func filled[T int64 | float32 | float64](shape []int, fill func(out []T)) Value {
	dtype := core.DTypeOf[T]()
	return core.CallKernel("sample", func(out, _ []strided.Array) error {
		clear(out[0].Data)
		fill(strided.Elements[T](out[0].Data))
		return nil
	}, []core.Signature{{DType: dtype, Shape: shape}}, dtype)[0]
}

// A column holds one parameter for each result, or one for all.
type column[T any] []T

func (c column[T]) at(i int) T { return c[min(i, len(c)-1)] }

func spread[T core.Element](x Value, shape []int) (column[T], error) {
	stretched := core.Broadcast(x, shape)
	if x.Len() == 1 && stretched.Err() == nil {
		return elements.As[T](x)
	}
	return elements.As[T](stretched)
}
