package main

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"

	"github.com/mmcloughlin/avo/reg"
)

const avx2, avx512 = 32, 64 // bytes in a vector

type kind int

const (
	signed kind = iota
	unsigned
	floating
)

// An element is a strided.Type.
type element struct {
	name string
	size int
	kind kind
}

var (
	boolean, i8, u8 = element{"Bool", 1, unsigned}, element{"Int8", 1, signed}, element{"Uint8", 1, unsigned}
	i16, u16        = element{"Int16", 2, signed}, element{"Uint16", 2, unsigned}
	i32, u32, i64   = element{"Int32", 4, signed}, element{"Uint32", 4, unsigned}, element{"Int64", 8, signed}
	f16, bf16       = element{"Float16", 2, floating}, element{"BFloat16", 2, floating}
	f32, f64        = element{"Float32", 4, floating}, element{"Float64", 8, floating}
	integerOfSize   = map[int]element{1: i8, 2: i16, 4: i32, 8: i64}
	integerSuffix   = map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}
)

// A machine is a vector width and the type of the lanes. Its methods leave their operands unchanged.
// A mask is a K register under AVX-512, and else a vector of all-ones or all-zeros lanes.
type machine struct {
	width int
	element
}

func (m machine) wide() bool           { return m.width == avx512 }
func (m machine) lanes() int           { return m.width / m.size }
func (m machine) as(e element) machine { return machine{m.width, e} }
func (m machine) ints() machine        { return m.as(integerOfSize[m.size]) }

func (m machine) setName() string {
	if m.wide() {
		return "AVX512"
	}
	return "AVX2"
}

// choose returns the first alternative for lanes of 4 bytes, and the second for those of 8.
func choose[T any](m machine, single, double T) T {
	if m.size == 4 {
		return single
	}
	return double
}

func (m machine) ps() string   { return choose(m, "PS", "PD") }
func (m machine) bwdq() string { return integerSuffix[m.size] }

// typed picks the name of an instruction by the kind of the lanes, and adds their suffix.
func (m machine) typed(onFloats, onIntegers string) string {
	if m.kind == floating {
		return onFloats + m.ps()
	}
	return onIntegers + m.bwdq()
}

// register returns the smallest vector register with room for some bytes.
func register(bytes int) value {
	switch {
	case bytes <= 16:
		return asm.XMM()
	case bytes == 32:
		return asm.YMM()
	}
	return asm.ZMM()
}

func low128(v value) value { return v.(reg.VecVirtual).AsX() }

// into emits an instruction and returns its destination.
func into(dst value, name string, sources ...value) value {
	emit(name, append([]value{dst}, sources...)...)
	return dst
}

func (m machine) do(name string, sources ...value) value {
	return into(register(m.width), name, sources...)
}

func (m machine) copyOf(x value) value { return m.do("VMOVAPS", x) }
func assign(dst, x value)              { emit("VMOVAPS", dst, x) }

func (m machine) broadcast(from value) value { return m.do("VPBROADCAST"+m.bwdq(), from) }

func (m machine) broadcastInteger(r integer) value { return m.broadcast(into(asm.XMM(), "VMOVQ", r)) }

// pattern returns a constant with the same bits in every lane.
func (m machine) pattern(bits uint64) value {
	return hoist(bytes.Repeat(pack(m.size, bits), 8/m.size), func(at memory) value { return m.do("VBROADCASTSD", at) })
}

// table returns a constant vector.
func (m machine) table(bytes []byte) value {
	return hoist(bytes, func(at memory) value { return m.do("VMOVUPS", at) })
}

func (m machine) bitsOf(x float64) uint64 {
	return choose(m, uint64(math.Float32bits(float32(x))), math.Float64bits(x))
}

func (m machine) number(x float64) value { return m.pattern(m.bitsOf(x)) }
func (m machine) zero() value            { return m.pattern(0) }
func (m machine) topBit() uint64         { return 1 << (8*m.size - 1) }

func (m machine) add(x, y value) value       { return m.do(m.typed("VADD", "VPADD"), x, y) }
func (m machine) sub(x, y value) value       { return m.do(m.typed("VSUB", "VPSUB"), x, y) }
func (m machine) mul(x, y value) value       { return m.do(m.typed("VMUL", "VPMULL"), x, y) }
func (m machine) div(x, y value) value       { return m.do("VDIV"+m.ps(), x, y) }
func (m machine) and(x, y value) value       { return m.do("VANDPS", x, y) }
func (m machine) or(x, y value) value        { return m.do("VORPS", x, y) }
func (m machine) xor(x, y value) value       { return m.do("VXORPS", x, y) }
func (m machine) signOf(x value) value       { return m.and(x, m.pattern(m.topBit())) }
func (m machine) abs(x value) value          { return m.and(x, m.pattern(m.topBit()-1)) }
func (m machine) left(x value, n int) value  { return m.do("VPSLL"+m.bwdq(), x, imm(n)) }
func (m machine) right(x value, n int) value { return m.do("VPSRL"+m.bwdq(), x, imm(n)) }

// fma returns x*y + z, rounded once.
func (m machine) fma(x, y, z value) value { return into(m.copyOf(x), "VFMADD213"+m.ps(), y, z) }

// toEven is the first way to round without an exception. Down, up and toward zero follow.
const toEven imm = 8

func (m machine) round(x value, way imm) value {
	if m.wide() {
		return m.do("VRNDSCALE"+m.ps(), x, way)
	}
	return m.do("VROUND"+m.ps(), x, way)
}

// larger and smaller return y if either is NaN, or if they are equal.
func (m machine) larger(x, y value) value  { return m.extreme("MAX", x, y) }
func (m machine) smaller(x, y value) value { return m.extreme("MIN", x, y) }

func (m machine) extremeName(which string) string {
	if m.kind == unsigned {
		return "VP" + which + "U" + m.bwdq()
	}
	return m.typed("V"+which, "VP"+which+"S")
}

func (m machine) extreme(which string, x, y value) value {
	switch {
	case m.element != i64 || m.wide():
		return m.do(m.extremeName(which), x, y)
	case which == "MAX":
		return m.pick(m.compare(y, less, x), x, y)
	}
	return m.pick(m.compare(x, less, y), x, y)
}

// maximum and minimum let NaN win.
func (m machine) maximum(x, y value) value { return m.extremeOrNaN("MAX", x, y) }
func (m machine) minimum(x, y value) value { return m.extremeOrNaN("MIN", x, y) }

func (m machine) extremeOrNaN(which string, x, y value) value {
	switch {
	case m.kind != floating:
		return m.extreme(which, x, y)
	case m.wide():
		return into(m.copyOf(x), m.extremeName(which), m.compare(x, ordered, x), x, y)
	}
	return m.pick(m.compare(x, ordered, x), m.extreme(which, x, y), x)
}

// The predicates of VCMPPS. Those that integers have too are numbered alike for VPCMPD.
const equal, less, lessEqual, unordered, notEqual, notLess, notLessEqual, ordered imm = 0, 1, 2, 3, 4, 5, 6, 7

// compare returns a mask. It takes integers to be signed.
func (m machine) compare(x value, predicate imm, y value) value {
	switch {
	case m.wide():
		return into(asm.K(), m.typed("VCMP", "VPCMP"), x, y, predicate)
	case m.kind == floating:
		return m.do("VCMP"+m.ps(), x, y, predicate)
	case predicate == equal:
		return m.do("VPCMPEQ"+m.bwdq(), x, y)
	case predicate == less:
		return m.do("VPCMPGT"+m.bwdq(), y, x)
	case predicate == notLessEqual:
		return m.do("VPCMPGT"+m.bwdq(), x, y)
	}
	const negation = 4
	return m.xor(m.compare(x, predicate^negation, y), m.pattern(math.MaxUint64))
}

// pick returns yes where mask is set, and no elsewhere.
func (m machine) pick(mask, yes, no value) value {
	switch {
	case m.wide():
		// The allocator would take the destination of a blend to be live from the start of the function.
		return into(m.copyOf(no), fmt.Sprint("VMOVDQU", 8*m.size), mask, yes)
	case m.size < 4:
		return m.do("VPBLENDVB", no, yes, mask)
	}
	return m.do("VBLENDV"+m.ps(), no, yes, mask)
}

func (m machine) both(x, y value) value {
	if m.wide() {
		return into(asm.K(), "KANDQ", x, y)
	}
	return m.and(x, y)
}

func (m machine) either(x, y value) value {
	if m.wide() {
		return into(asm.K(), "KORQ", x, y)
	}
	return m.or(x, y)
}

// maskBits returns a bit for each lane of 4 or 8 bytes.
func (m machine) maskBits(mask value) integer {
	r := asm.GP64()
	if m.wide() {
		emit("KMOVQ", r, mask)
	} else {
		emit("VMOVMSK"+m.ps(), r.As32(), mask)
	}
	return r
}

// widen extends as many integers as m has lanes to the lanes' size.
func (m machine) widen(x value, from element) value {
	if from.size == m.size {
		return x
	}
	return m.do(extension(from, m.size), x)
}

func extension(from element, size int) string {
	if from.kind == signed {
		return "VPMOVSX" + integerSuffix[from.size] + integerSuffix[size]
	}
	return "VPMOVZX" + integerSuffix[from.size] + integerSuffix[size]
}

// narrow keeps the low bytes of each lane.
func (m machine) narrow(x value, size int) value {
	switch {
	case size == m.size:
		return x
	case m.wide():
		return into(register(m.lanes()*size), "VPMOV"+m.bwdq()+integerSuffix[size], x)
	}
	const none = 0x80
	order, half := bytes.Repeat([]byte{none}, avx2), m.lanes()*size/2
	for i := range 2 * half {
		order[i/half*16+i] = byte(i%half/size*m.size + i%size)
	}
	halves := m.do("VPSHUFB", x, m.table(order))
	return into(asm.XMM(), "VORPS", low128(halves), into(asm.XMM(), "VEXTRACTF128", halves, imm(1)))
}

// bools turns a mask into bytes of 0 or 1.
func (m machine) bools(mask value) value {
	ones := m.as(u8).pattern(1)
	switch {
	case !m.wide():
		return m.narrow(m.and(mask, ones), 1)
	case m.lanes() <= 16:
		ones = low128(ones)
	case m.lanes() == 32:
		ones = ones.(reg.VecVirtual).AsY()
	}
	return into(register(m.lanes()), "VMOVDQU8_Z", mask, ones)
}

// shuffle returns x with each lane i, of 4 or 8 bytes, taken from lane source(i).
func (m machine) shuffle(x value, source func(lane int) int) value {
	per := m.size / 4
	words := tabulate(m.width/4, func(i int) int { return source(i/per)*per + i%per })
	control, local := 0, true
	for i, word := range words {
		control |= word % 4 << (2 * (i % 4))
		local = local && word == i&^3+words[i%4] && words[i%4] < 4
	}
	if local {
		return m.do("VPSHUFD", x, imm(control))
	}
	return m.do("VPERMD", m.table(pack(4, words...)), x)
}

// laneBits sets a bit for each of n lanes that is wanted.
func laneBits(n int, wanted func(lane int) bool) (set int) {
	for lane := range n {
		if wanted(lane) {
			set |= 1 << lane
		}
	}
	return set
}

// blend takes the wanted lanes from yes, and the others from no. It is for AVX2.
func (m machine) blend(wanted func(lane int) bool, yes, no value) value {
	return m.do("VPBLENDD", no, yes, imm(laneBits(8, func(i int) bool { return wanted(i * 4 / m.size) })))
}

func log2(n int) int { return bits.TrailingZeros(uint(n)) }
