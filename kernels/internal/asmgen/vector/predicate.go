package main

import "fmt"

// predicate writes an operation whose result is the bools of a mask.
func (m machine) predicate(code string, arity int, f func(x []value) value) {
	const none = -1
	m.listMap(code, m.predicateLoop(code, arity, none, f))
	if m.kind == floating && arity == 2 {
		single := func(operand int) string {
			return m.predicateLoop(fmt.Sprint(code, "Single", operand), arity, operand, f)
		}
		m.list("Threshold", "op.%s, strided.%s, [2]Loop{%s, %s}", code, m.name, single(0), single(1))
	}
}

// predicateLoop returns the name of a loop. The operand numbered single, if there is one, is one element.
func (m machine) predicateLoop(code string, arity, single int, f func(x []value) value) string {
	name := m.begin(code+m.name, "(dst, a, b, c pointer, n int)")
	dst, n := argument("dst"), argument("n")
	operands := tabulate(arity, func(i int) func(slot) value {
		base := argument("ab"[i : i+1])
		if i != single {
			return func(s slot) value { return s.get(base) }
		}
		x := m.broadcast(memory{Base: base})
		return func(slot) value { return x }
	})
	mask := func(s slot) value { return f(tabulate(arity, func(i int) value { return operands[i](s) })) }
	// Packing a whole vector of bools at once takes a fraction of the shuffles and stores.
	packs, unroll, packed := m.size >= 4, shortBody, m.packedLanes
	if packs {
		unroll = m.size
	}
	if m.wide() {
		packed = m.joinedMasks
	}
	m.each(n, unroll, func(slots []slot) {
		if packs && len(slots) > 1 {
			emit("VMOVUPS", slots[0].address(dst, 1), m.as(u8).bools(packed(slots, mask)))
			return
		}
		for _, s := range slots {
			s.store(dst, 1, m.bools(mask(s)))
		}
	})
	end()
	return name
}

// packedLanes returns the slots' masks as one mask of bytes, under AVX2.
func (m machine) packedLanes(slots []slot, mask func(slot) value) value {
	words := func(i int) value {
		if m.size == 4 {
			return mask(slots[i])
		}
		return m.do("VSHUFPS", mask(slots[2*i]), mask(slots[2*i+1]), imm(0b10_00_10_00))
	}
	packed := m.do("VPACKSSWB", m.do("VPACKSSDW", words(0), words(1)), m.do("VPACKSSDW", words(2), words(3)))
	ordered := m.as(i32).shuffle(packed, func(lane int) int { return lane/2 + lane%2*4 })
	if m.size == 8 { // Each eight now lie as 0 1 4 5 2 3 6 7.
		ordered = m.do("VPSHUFB", ordered, m.table(tabulate(avx2, func(i int) byte { return byte(i&9 | i&2<<1 | i&4>>1) })))
	}
	return ordered
}

// joinedMasks is packedLanes under AVX-512.
func (m machine) joinedMasks(slots []slot, mask func(slot) value) value {
	if len(slots) == 1 {
		return mask(slots[0])
	}
	half := len(slots) / 2
	low, high := m.joinedMasks(slots[:half], mask), m.joinedMasks(slots[half:], mask)
	bytes := half * m.lanes() / 8
	return into(asm.K(), "KUNPCK"+integerSuffix[bytes]+integerSuffix[2*bytes], high, low)
}
