package sample

import (
	"math"
	"math/bits"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// upTo draws from 0 to most inclusive, by Lemire's multiplication, with 32 bits if they are enough.
func (s *Stream) upTo(most uint64) uint64 {
	switch {
	case most == 0:
		return 0
	case most <= math.MaxUint32:
		for {
			if product := uint64(s.next32()) * (most + 1); isUnbiased(product&math.MaxUint32, most, math.MaxUint32) {
				return product >> 32
			}
		}
	case most == math.MaxUint64:
		return s.next64()
	}
	for {
		if high, low := bits.Mul64(s.next64(), most+1); isUnbiased(low, most, math.MaxUint64) {
			return high
		}
	}
}

// fillUpTo adds start to draws of [Stream.upTo], for a most from 1 that fits 32 bits.
func (s *Stream) fillUpTo(out []int64, start, most uint64) {
	least, filled := uint32((math.MaxUint32-most)%(most+1)), 0
	offer := func(word uint32) {
		if product := uint64(word) * (most + 1); uint32(product) >= least {
			out[filled] = int64(start + product>>32)
			filled++
		}
	}
	for filled < len(out) {
		if s.hasSpare || filled == len(out)-1 {
			offer(s.next32())
			continue
		}
		both := s.next64()
		offer(uint32(both))
		offer(uint32(both >> 32))
	}
}

// isUnbiased rejects the few products that would make some results likelier than others.
func isUnbiased(low, most, largest uint64) bool { return low > most || low >= (largest-most)%(most+1) }

// pieces cuts draws of 32 bits into narrower ones. What is left at the end of an array is dropped.
type pieces struct {
	stream      *Stream
	width, left int
	word        uint32
}

func (p *pieces) upTo(most uint64) uint64 {
	for largest := uint64(1)<<p.width - 1; most > 0; {
		if p.left == 0 {
			p.word, p.left = p.stream.next32(), 32
		}
		product := uint64(p.word) & largest * (most + 1)
		p.word, p.left = p.word>>p.width, p.left-p.width
		if isUnbiased(product&largest, most, largest) {
			return product >> p.width
		}
	}
	return 0
}

// masked is [Stream.upTo] by rejection under a mask, which is what NumPy shuffles with.
func (s *Stream) masked(most uint64) uint64 {
	for mask := uint64(1)<<bits.Len64(most) - 1; ; {
		var v uint64
		if most <= math.MaxUint32 {
			v = uint64(s.next32()) & mask
		} else {
			v = s.next64() & mask
		}
		if v <= most {
			return v
		}
	}
}

// bounds returns integers as 128-bit two's complement, which holds both int64 and uint64.
func bounds(x Value, shape []int) (column[uint128], error) {
	if err := x.Err(); err == nil && x.DType() != core.Bool && !x.DType().IsInteger() {
		return nil, core.Errorf(core.ErrDType, "the bound %v must be an integer", x)
	}
	narrow, err := spread[int64](x, shape)
	wide := make(column[uint128], len(narrow))
	for i, v := range narrow {
		if wide[i].low = uint64(v); v < 0 && x.DType().IsSigned() {
			wide[i].high = math.MaxUint64
		}
	}
	return wide, err
}

func (a uint128) below(b uint128) bool {
	return int64(a.high) < int64(b.high) || a.high == b.high && a.low < b.low
}

// Integers draws from low up to high, which is included only with endpoint.
func (s *Stream) Integers(low, high Value, endpoint bool, shape []int, dtype core.DType) Value {
	width := 8 * dtype.Size()
	if dtype == core.Bool {
		width = 1
	} else if !dtype.IsInteger() {
		return core.Failf(core.ErrDType, "integers cannot be drawn as %v", dtype)
	}
	least, most := uint128{}, uint128{0, math.MaxUint64 >> (64 - width)}
	if dtype.IsSigned() {
		least, most = uint128{math.MaxUint64, ^(most.low >> 1)}, uint128{0, most.low >> 1}
	}
	first, err := bounds(low, shape)
	if err != nil {
		return core.Fail(err)
	}
	last, err := bounds(high, shape)
	if err != nil {
		return core.Fail(err)
	}
	for i := 0; !endpoint && i < len(last); i++ {
		last[i] = last[i].plus(uint128{math.MaxUint64, math.MaxUint64})
	}
	for i := 0; core.Shape(shape).Len() > 0 && i < max(len(first), len(last)); i++ {
		if a, b := first.at(i), last.at(i); b.below(a) || a.below(least) || most.below(b) {
			return core.Failf(core.ErrArgument, "low and high must leave at least one integer between them, and only integers that %v holds", dtype)
		}
	}
	upTo := s.upTo
	if width < 32 {
		upTo = (&pieces{stream: s, width: width}).upTo
	}
	return fn.Direct.As(filled(shape, func(out []int64) {
		if len(first) == 1 && len(last) == 1 && width >= 32 && last[0].low-first[0].low-1 < math.MaxUint32 {
			s.fillUpTo(out, first[0].low, last[0].low-first[0].low)
			return
		}
		for i := range out {
			start := first.at(i).low
			out[i] = int64(start + upTo(last.at(i).low-start))
		}
	}), dtype)
}
