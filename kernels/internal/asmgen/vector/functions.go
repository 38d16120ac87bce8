package main

import "math"

func (m machine) functions() []namedFunction {
	return []namedFunction{
		{"Exp", m.exp}, {"Expm1", m.expm1}, {"Log", m.log}, {"Log2", m.log2}, {"Log1p", m.log1p},
		{"Tanh", m.tanh}, {"Sigmoid", m.sigmoid}, {"Softplus", m.softplus}, {"Erf", m.erf},
		{"Sin", func(x value) value { return m.sine(x, 0) }}, {"Cos", func(x value) value { return m.sine(x, 1) }},
	}
}

// plainPower has the accuracy that float32 needs when it runs on float64.
func (m machine) plainPower(a, y value) value { return m.exp(m.mul(y, m.log(a))) }

func emitFunctions(width int) {
	for _, e := range []element{f32, f64} {
		m := machine{width, e}
		for _, f := range m.functions() {
			m.unary(f.code, woven, f.of)
		}
	}
	m := machine{width, f64}
	m.as(f32).listMap("Power", m.elementwise("PowerFloat32", woven, 4, []int{4, 4}, func(x []value) value {
		return m.toSingles(m.power(m.fromSingles(x[0]), m.fromSingles(x[1]), m.plainPower))
	}))
}

func (m machine) fractionBits() int { return choose(m, 23, 52) }
func (m machine) bias() float64     { return choose(m, 127.0, 1023) }

// rounder is a number whose addition rounds to an integer, and leaves that in the low bits.
func (m machine) rounder() float64 { return math.Ldexp(1.5, m.fractionBits()) }

// clamp lets NaN through.
func (m machine) clamp(x value, low, high float64) value {
	return m.smaller(m.number(high), m.larger(m.number(low), x))
}

// reduce returns the nearest whole number n of periods in x, n plus the rounder, and what is left of x.
func (m machine) reduce(x value, period exact, parts int) (n, shifted, rest value) {
	shifted = m.fma(x, m.number(m.rounded(exactly(1).over(period))), m.number(m.rounder()))
	n, rest = m.sub(shifted, m.number(m.rounder())), m.copyOf(x)
	for _, part := range m.parts(period, parts) {
		emit("VFNMADD231"+m.ps(), rest, n, m.number(part))
	}
	return n, shifted, rest
}

// powerOfTwo is for whole n whose power is a normal number.
func (m machine) powerOfTwo(n value) value {
	return m.left(m.add(n, m.number(m.rounder()+m.bias())), m.fractionBits())
}

// scale returns x times 2 to the whole n, which may overflow or underflow. n is within twice the exponent's bias.
func (m machine) scale(x, n value) value {
	if m.wide() {
		return m.do("VSCALEF"+m.ps(), x, n)
	}
	exponents := m.add(n, m.number(m.rounder()+2*m.bias()))
	half := m.right(exponents, 1)
	return m.mul(m.mul(x, m.left(half, m.fractionBits())), m.left(m.ints().sub(exponents, half), m.fractionBits()))
}

// splitExp returns n, r and q such that exp(x) = 2^n (1 + r + r² q).
func (m machine) splitExp(x value, degree int) (n, r, q value) {
	n, _, r = m.reduce(x, ln2, 2)
	return n, r, m.expTail(r, degree)
}

func (m machine) expTail(r value, degree int) value {
	const reach = 0.3467
	return m.polynomial(r, series(exactly(0.5), func(k float64) (float64, float64) { return 1, k + 3 }), -reach, reach, degree)
}

// The results of exp are 0 and infinity beyond these.
func (m machine) expFloor() float64   { return choose(m, -104.0, -746) }
func (m machine) expCeiling() float64 { return choose(m, 89.0, 710) }

func (m machine) exp(x value) value { return m.cappedExp(m.smaller(m.number(m.expCeiling()), x)) }

// cappedExp is for x up to the ceiling. Far below the floor, where masked scores lie, it gives 0 without
// an underflow, for which Intel's processors take over a hundred cycles.
func (m machine) cappedExp(x value) value {
	if m.wide() {
		counts := m.compare(x, notLess, m.number(m.expFloor()))
		fraction, n := m.expParts(x)
		return m.do("VSCALEF"+m.ps()+"_Z", counts, fraction, n)
	}
	// Both factors of the scale are 0 at this depth.
	return m.scale(m.expParts(m.larger(m.number(-2*m.bias()*math.Ln2), x)))
}

// expParts returns exp(x) as a fraction times 2 to the whole n.
func (m machine) expParts(x value) (fraction, n value) {
	n, r, q := m.splitExp(x, choose(m, 4, 9))
	return m.fma(m.fma(q, r, m.number(1)), r, m.number(1)), n
}

// decay returns exp(-|x|).
func (m machine) decay(x value) value { return m.cappedExp(m.or(x, m.pattern(m.topBit()))) }

// splitExpm1 returns n and e such that exp(x) = 2^n (1 + e).
func (m machine) splitExpm1(x value) (n, e value) {
	n, r, q := m.splitExp(x, choose(m, 5, 10))
	return n, m.fma(m.mul(r, r), q, r)
}

func (m machine) expm1(x value) value {
	n, e := m.splitExpm1(m.clamp(x, -40, m.expCeiling()))
	inverse := m.powerOfTwo(m.larger(m.negate(n), m.number(-100)))
	return m.or(m.scale(m.add(e, m.sub(m.number(1), inverse)), n), m.signOf(x))
}

func (m machine) tanh(x value) value {
	const saturated = 20
	a := m.smaller(m.number(saturated), m.abs(x))
	n, e := m.splitExpm1(m.add(a, a))
	power := m.powerOfTwo(n)
	t := m.fma(e, power, m.sub(power, m.number(1)))
	return m.or(m.div(t, m.add(t, m.number(2))), m.signOf(x))
}

func (m machine) sigmoid(x value) value {
	e := m.decay(x)
	return m.div(m.pick(m.compare(x, less, m.zero()), e, m.number(1)), m.add(e, m.number(1)))
}

func (m machine) softplus(x value) value { return m.add(m.larger(m.zero(), x), m.log1p(m.decay(x))) }

// splitLog returns k and l such that log(x) = k log(2) + l. Special values come out in k or l.
func (m machine) splitLog(x value) (k, l value) {
	k, fraction := m.splitFloat(x)
	// With s = f/(2+f), log(1+f) = 2 atanh(s) = f - s (f - s² p(s²)), whose leading term is exact.
	f := m.sub(fraction, m.number(1))
	s := m.div(f, m.add(fraction, m.number(1)))
	square := m.mul(s, s)
	atanh := series(exactly(2).over(exactly(3)), func(k float64) (float64, float64) { return 2*k + 3, 2*k + 5 })
	inner := into(m.polynomial(square, atanh, 0, 0.04, choose(m, 2, 7)), "VFMSUB213"+m.ps(), square, f)
	return k, m.fma(inner, s, f)
}

// splitFloat returns x as 2^k times a fraction from 0.75 to 1.5.
func (m machine) splitFloat(x value) (k, fraction value) {
	if m.wide() {
		const aroundOneOrNaN = 0b1111
		fraction = m.do("VGETMANT"+m.ps(), x, imm(aroundOneOrNaN))
		return m.sub(m.do("VGETEXP"+m.ps(), x), m.do("VGETEXP"+m.ps(), fraction)), fraction
	}
	const lift = 64
	ints, width := m.ints(), m.fractionBits()
	subnormal := m.compare(x, less, m.number(math.Ldexp(1, 1-int(m.bias()))))
	normal := m.pick(subnormal, m.mul(x, m.number(1<<lift)), x)
	carried := ints.add(normal, m.pattern(m.bitsOf(1)-m.bitsOf(0.75)))
	fraction = ints.add(m.and(carried, m.pattern(1<<width-1)), m.number(0.75))
	k = m.sub(m.or(m.right(carried, width), m.number(m.rounder())), m.number(m.rounder()+m.bias()))
	k = m.sub(k, m.and(subnormal, m.number(lift)))
	k = m.pick(m.compare(x, less, m.number(math.Inf(1))), k, x)
	k = m.pick(m.compare(x, equal, m.zero()), m.number(math.Inf(-1)), k)
	return m.or(k, m.compare(x, less, m.zero())), fraction
}

// joinLog returns k log(2) + l. Both parts of log(2) are positive, so an infinite k stays so.
func (m machine) joinLog(k, l value) value {
	const high = 0x1.62e4p-1
	return m.fma(k, m.number(high), m.fma(k, m.number(m.rounded(ln2.minus(exactly(high)))), l))
}

func (m machine) log(x value) value { return m.joinLog(m.splitLog(x)) }

func (m machine) log2(x value) value {
	k, l := m.splitLog(x)
	return m.fma(l, m.number(math.Log2E), k)
}

func (m machine) log1p(x value) value { return m.or(m.joinLog(m.splitLog1p(x)), m.signOf(x)) }

func (m machine) splitLog1p(x value) (k, l value) {
	sum := m.add(x, m.number(1))
	k, l = m.splitLog(sum)
	lost := m.div(m.sub(x, m.sub(sum, m.number(1))), sum)
	return k, m.pick(m.compare(lost, ordered, lost), m.add(l, lost), l)
}

// power adds signs and special values to the power of a magnitude.
func (m machine) power(x, y value, ofMagnitude func(a, y value) value) value {
	// An infinite y becomes a huge even one, so that -1 gives 1.
	y = m.clamp(y, -0x1p200, 0x1p200)
	result := ofMagnitude(m.abs(x), y)
	half := m.mul(y, m.number(0.5))
	odd := m.compare(m.abs(m.sub(half, m.round(half, toEven))), equal, m.number(0.5))
	result = m.pick(odd, m.or(result, m.signOf(x)), result)
	negative := m.both(m.compare(x, less, m.zero()), m.compare(m.number(math.Inf(-1)), less, x))
	result = m.pick(m.both(negative, m.compare(y, notEqual, m.round(y, toEven))), m.number(math.NaN()), result)
	result = m.pick(m.compare(y, equal, m.number(2)), m.mul(x, x), result) // to agree on ties with a plain square
	return m.pick(m.either(m.compare(y, equal, m.zero()), m.compare(x, equal, m.number(1))), m.number(1), result)
}

func (m machine) erf(x value) value {
	saturated := choose(m, 4.0, 6)
	a := m.smaller(m.number(saturated), m.abs(x))
	square := m.mul(a, a)
	decay := m.scale(m.expParts(m.negate(square))) // first, while few registers are taken

	// From 1 on, erfc(a) exp(a²) is close to a polynomial in t = 1/(a+2) - 1/4.
	scaledErfc := func(t exact) exact {
		a := exactly(1).over(t.plus(exactly(0.25))).minus(exactly(2))
		fraction := a
		for k := 1000; k > 0; k-- {
			fraction = a.plus(exactly(float64(k) / 2).over(fraction))
		}
		return twoOverRootPi.over(fraction.plus(fraction))
	}
	t := m.div(m.sub(m.number(2), a), m.fma(a, m.number(4), m.number(8)))
	tail := m.polynomial(t, scaledErfc, 1/(saturated+2)-0.25, 1.0/12, choose(m, 6, 15))
	far := into(tail, "VFNMADD213"+m.ps(), decay, m.number(1))

	overX := series(twoOverRootPi, func(k float64) (float64, float64) { return -(2*k + 1), (k + 1) * (2*k + 3) })
	excess := func(square exact) exact { return overX(square).minus(exactly(1)) }
	near := m.fma(m.polynomial(square, excess, 0, 1, choose(m, 6, 12)), a, a)
	return m.or(m.pick(m.compare(a, less, m.number(1)), near, far), m.signOf(x))
}

// sinCos is for up to an eighth of a turn.
func (m machine) sinCos(r value) (sin, cos value) {
	const reach = 0.63
	square := m.mul(r, r)
	sinTail := series(exactly(-1).over(exactly(6)), func(k float64) (float64, float64) { return -1, (2*k + 4) * (2*k + 5) })
	cosTail := series(exactly(-0.5), func(k float64) (float64, float64) { return -1, (2*k + 3) * (2*k + 4) })
	sin = m.fma(m.polynomial(square, sinTail, 0, reach, choose(m, 3, 6)), m.mul(square, r), r)
	cos = m.fma(m.polynomial(square, cosTail, 0, reach, choose(m, 3, 6)), square, m.number(1))
	return sin, cos
}

// sine returns the sine of x plus some quarter turns, or x itself beyond simd.TrigLimit.
func (m machine) sine(x value, quarters uint64) value {
	const trigLimit = 1 << 16
	a := m.abs(x)
	_, shifted, r := m.reduce(a, halfPi, 3)
	sin, cos := m.sinCos(r)
	ints := m.ints()
	if quarters > 0 {
		shifted = ints.add(shifted, m.pattern(quarters))
	}
	sign := m.left(shifted, 8*m.size-2)
	if quarters == 0 { // the sine is odd
		sign = m.xor(sign, x)
	}
	result := m.xor(m.pick(ints.compare(m.left(shifted, 8*m.size-1), equal, m.zero()), sin, cos), m.signOf(sign))
	return m.pick(m.compare(a, lessEqual, m.number(trigLimit)), result, x)
}
