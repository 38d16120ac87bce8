package main

import "math"

// The functions here run on float64 lanes. Their float32 forms do too, with shorter polynomials,
// and so are rounded almost correctly.

// forSingles says that the result will be rounded to float32, so that 35 bits are enough.
var forSingles bool

// A namedFunction is the formula of an op.Code with one operand.
type namedFunction struct {
	code string
	of   func(x value) value
}

func (m machine) doubleFunctions() []namedFunction {
	return []namedFunction{
		{"Cbrt", m.cbrt}, {"Exp2", m.exp2}, {"Log10", m.log10}, {"Tan", m.tan}, {"Asin", m.asin}, {"Acos", m.acos}, {"Atan", m.atan},
		{"Sinh", m.sinh}, {"Cosh", m.cosh}, {"Asinh", m.asinh}, {"Acosh", m.acosh}, {"Atanh", m.atanh},
	}
}

func emitDoubles(width int) {
	m := machine{width, f64}
	for _, f := range m.doubleFunctions() {
		m.unary(f.code, woven, f.of)
		m.widened(f.code, 1, func(x []value) value { return f.of(x[0]) })
	}
	atan2 := func(x []value) value { return m.atan2(x[0], x[1]) }
	m.widened("Atan2", 2, atan2)
	m.listMap("Atan2", m.elementwise("Atan2Float64", woven, 8, []int{8, 8}, atan2))
	m.listMap("Power", m.elementwise("PowerFloat64", woven, 8, []int{8, 8}, func(x []value) value { return m.power(x[0], x[1], m.precisePower) }))
}

func (m machine) widened(code string, arity int, f func(x []value) value) {
	forSingles = true
	m.as(f32).listMap(code, m.elementwise(code+"Float32", woven, 4, []int{4, 4}[:arity], func(x []value) value {
		return m.toSingles(f(tabulate(arity, func(i int) value { return m.fromSingles(x[i]) })))
	}))
	forSingles = false
}

// fms returns x*y - z, rounded once.
func (m machine) fms(x, y, z value) value { return into(m.copyOf(x), "VFMSUB213"+m.ps(), y, z) }

// fnma returns z - x*y, rounded once.
func (m machine) fnma(x, y, z value) value { return into(m.copyOf(x), "VFNMADD213"+m.ps(), y, z) }

func (m machine) sqrt(x value) value { return m.do("VSQRT"+m.ps(), x) }

// cbrt corrects a guess by one step of Halley's method, which triples its digits.
func (m machine) cbrt(x value) value {
	root := func(x exact) exact {
		y := exactly(1)
		for range 12 {
			y = y.plus(y).plus(x.over(y.times(y))).over(exactly(3))
		}
		return y
	}
	k, fraction := m.splitFloat(m.abs(x))
	third := m.round(m.mul(k, m.number(1.0/3)), toEven)
	left := m.fnma(third, m.number(3), k) // -1, 0 or 1
	up, down := m.rounded(root(exactly(2))), m.rounded(root(exactly(0.5)))
	factor := m.fma(m.fma(left, m.number((up+down)/2-1), m.number((up-down)/2)), left, m.number(1))
	y, cube := m.mul(m.polynomial(fraction, root, 0.75, 1.5, 7), factor), m.mul(fraction, m.powerOfTwo(left))
	square := m.mul(y, y)
	excess := m.fma(m.fms(y, y, square), y, m.fms(square, y, cube))
	y = m.fnma(m.div(excess, m.fma(cube, m.number(3), m.add(excess, excess))), y, y)
	y = m.or(m.mul(y, m.powerOfTwo(third)), m.signOf(x))
	return m.pick(m.compare(m.abs(k), less, m.number(math.Inf(1))), y, x)
}

func (m machine) exp2(x value) value {
	x = m.clamp(x, -1080, 1025)
	n := m.round(x, toEven)
	r, slope := m.sub(x, n), series(ln2, func(k float64) (float64, float64) { return 1, k + 2 })
	p := m.polynomial(r, func(r exact) exact { return slope(r.times(ln2)) }, -0.5, 0.5, 11)
	return m.scale(m.fma(p, r, m.number(1)), n)
}

// log10 is exact on powers of ten.
func (m machine) log10(x value) value {
	const high = 0x1.34413p-2 // of log10(2), and below it
	k, l := m.splitLog(x)
	low := m.mul(k, m.number(m.rounded(ln2.over(ln10).minus(exactly(high)))))
	return m.fma(k, m.number(high), m.fma(l, m.number(math.Log10E), low))
}

// tan is for operands up to simd.TrigLimit.
func (m machine) tan(x value) value {
	_, shifted, r := m.reduce(m.abs(x), halfPi, 3)
	sin, cos := m.sinCos(r)
	odd := m.left(shifted, 8*m.size-1)
	even := m.ints().compare(odd, equal, m.zero())
	return m.xor(m.div(m.pick(even, sin, cos), m.pick(even, cos, sin)), m.xor(odd, m.signOf(x)))
}

// turned returns z plus some eighths of a turn.
func (m machine) turned(z, eighths value) value {
	parts := m.parts(halfPi.over(exactly(2)), 2)
	return m.fma(eighths, m.number(parts[0]), m.fma(eighths, m.number(parts[1]), z))
}

// splitAsin returns asin(a) where a is near 0, and else acos(a).
func (m machine) splitAsin(a value) (near, angle value) {
	near = m.compare(a, lessEqual, m.number(0.5))
	square := m.pick(near, m.mul(a, a), m.fnma(a, m.number(0.5), m.number(0.5)))
	s := m.pick(near, a, m.sqrt(square))
	tail := series(exactly(1).over(exactly(6)), func(k float64) (float64, float64) { return (2*k + 3) * (2*k + 3), (2*k + 4) * (2*k + 5) })
	angle = m.fma(m.polynomial(square, tail, 0, 0.25, 12), m.mul(square, s), s)
	return near, m.pick(near, angle, m.add(angle, angle))
}

func (m machine) asin(x value) value {
	near, angle := m.splitAsin(m.abs(x))
	return m.or(m.pick(near, angle, m.turned(m.negate(angle), m.number(2))), m.signOf(x))
}

func (m machine) acos(x value) value {
	near, angle := m.splitAsin(m.abs(x))
	angle = m.xor(angle, m.signOf(x))
	far := m.pick(m.compare(x, less, m.zero()), m.number(4), m.zero())
	return m.turned(m.pick(near, m.negate(angle), angle), m.pick(near, m.number(2), far))
}

// splitAtan returns the angle of the point (b, a) in the first quadrant, for [machine.turned].
func (m machine) splitAtan(a, b value) (z, eighths value) {
	flat := m.compare(m.add(a, a), lessEqual, b)
	rise, run := m.pick(flat, a, m.sub(a, b)), m.pick(flat, b, m.add(a, b))
	eighths = m.pick(flat, m.zero(), m.number(1))
	steep := m.compare(m.add(b, b), lessEqual, a)
	rise, run = m.pick(steep, m.negate(b), rise), m.pick(steep, a, run)
	eighths = m.pick(steep, m.number(2), eighths)
	z = m.div(rise, run)
	square := m.mul(z, z)
	tail := series(exactly(-1).over(exactly(3)), func(k float64) (float64, float64) { return -(2*k + 3), 2*k + 5 })
	return m.fma(m.polynomial(square, tail, 0, 0.25, 12), m.mul(square, z), z), eighths
}

func (m machine) atan(x value) value {
	return m.or(m.turned(m.splitAtan(m.abs(x), m.number(1))), m.signOf(x))
}

func (m machine) atan2(y, x value) value {
	a, b := m.abs(y), m.abs(x)
	same := m.compare(a, equal, b) // Two zeros and two infinities have no quotient.
	a, b = m.pick(same, m.pick(m.compare(a, equal, m.zero()), a, m.number(1)), a), m.pick(same, m.number(1), b)
	shrink := m.pick(m.compare(m.number(0x1p1000), less, a), m.number(0.25), m.number(1)) // or their sum may overflow
	z, eighths := m.splitAtan(m.mul(a, shrink), m.mul(b, shrink))
	eighths = m.pick(m.ints().compare(x, less, m.zero()), m.sub(m.number(4), eighths), eighths)
	return m.or(m.turned(m.xor(z, m.signOf(x)), eighths), m.signOf(y))
}

// splitGrowth returns exp(|x|)/2 as 2^n power (1 + e). N is -1 until exp(-|x|) no longer counts.
func (m machine) splitGrowth(x value) (n, power, e value) {
	n, e = m.splitExpm1(m.smaller(m.number(m.expCeiling()+2), m.abs(x)))
	kept := m.smaller(m.number(60), n)
	return m.sub(m.sub(n, kept), m.number(1)), m.powerOfTwo(kept), e
}

func (m machine) sinh(x value) value {
	n, power, e := m.splitGrowth(x)
	t := m.fma(e, power, m.sub(power, m.number(1)))
	return m.or(m.scale(m.add(t, m.div(t, m.add(t, m.number(1)))), n), m.signOf(x))
}

func (m machine) cosh(x value) value {
	n, power, e := m.splitGrowth(x)
	t := m.fma(e, power, power)
	return m.scale(m.add(t, m.div(m.number(1), t)), n)
}

// area returns log(1 + u), where that is the area function of a. For a huge a it is log(2a), whatever u.
func (m machine) area(a, u value) value {
	huge := m.compare(m.number(0x1p60), less, a)
	k, l := m.splitLog1p(m.pick(huge, a, u))
	return m.joinLog(m.pick(huge, m.add(k, m.number(1)), k), l)
}

func (m machine) asinh(x value) value {
	a := m.abs(x)
	u := m.fma(a, m.div(a, m.add(m.sqrt(m.fma(a, a, m.number(1))), m.number(1))), a)
	return m.or(m.area(a, u), m.signOf(x))
}

func (m machine) acosh(x value) value {
	t := m.sub(x, m.number(1))
	y := m.area(x, m.add(t, m.sqrt(m.fma(t, t, m.add(t, t)))))
	return m.pick(m.compare(x, less, m.number(1)), m.number(math.NaN()), y)
}

func (m machine) atanh(x value) value {
	a := m.abs(x)
	y := m.joinLog(m.splitLog1p(m.div(m.add(a, a), m.sub(m.number(1), a))))
	return m.or(m.mul(y, m.number(0.5)), m.signOf(x))
}

// sum adds y to a total that is zero or the larger, and what that loses to low.
func (m machine) sum(total, y, low value) (sum, lost value) {
	sum = m.add(total, y)
	return sum, m.add(low, m.add(m.sub(total, sum), y))
}

// ln2High has few enough bits that its product with any exponent is exact.
const ln2High = 0x1.62e42fefa38p-1

func (m machine) ln2Low() value { return m.number(m.rounded(ln2.minus(exactly(ln2High)))) }

// preciseLog returns log(a) to 63 bits, as a sum. It is 2 atanh(s) = 2s + s³ c, as in [machine.splitLog].
func (m machine) preciseLog(a value) (high, low value) {
	k, fraction := m.splitFloat(a)
	f, divisor := m.sub(fraction, m.number(1)), m.add(fraction, m.number(1))
	inverse := m.div(m.number(1), divisor)
	s := m.mul(f, inverse)
	sLow := m.mul(m.fnma(s, m.sub(fraction, m.sub(divisor, m.number(1))), m.fnma(s, divisor, f)), inverse)
	square := m.mul(s, s)
	cube := m.mul(square, s)
	cubeLow := m.fma(m.fms(s, s, square), s, m.fms(square, s, cube))
	slope := m.fma(m.fma(square, m.number(2), m.number(2)), square, m.number(2))
	high, low = m.sum(m.mul(k, m.number(ln2High)), m.add(s, s), m.fma(sLow, slope, m.mul(k, m.ln2Low())))

	twoThirds := m.parts(exactly(2).over(exactly(3)), 2)
	tail := series(exactly(2).over(exactly(5)), func(k float64) (float64, float64) { return 2*k + 5, 2*k + 7 })
	p := m.polynomial(square, tail, 0, 0.04, 8)
	c := m.fma(square, p, m.number(twoThirds[0]))
	cLow := m.add(m.fma(square, p, m.sub(m.number(twoThirds[0]), c)), m.number(twoThirds[1]))
	low = m.fma(cube, cLow, m.fma(cubeLow, c, low))
	term := m.mul(cube, c)
	return m.sum(high, term, m.add(low, m.fms(cube, c, term)))
}

// precisePower is exp(y log(a)), with so little error before its last rounding that exact powers are exact.
func (m machine) precisePower(a, y value) value {
	high, low := m.preciseLog(a)
	t := m.mul(y, high)
	low = m.pick(m.compare(m.abs(t), less, m.number(-m.expFloor())), m.fma(y, low, m.fms(y, high, t)), m.zero())
	t = m.clamp(t, m.expFloor(), m.expCeiling())
	n := m.round(m.mul(t, m.number(math.Log2E)), toEven)
	r, low := m.sum(m.fnma(n, m.number(ln2High), t), m.fnma(n, m.ln2Low(), low), m.zero())
	q := m.expTail(r, 10)
	head, lost := m.sum(m.number(1), r, m.fma(low, r, low))
	return m.scale(m.add(head, m.fma(m.mul(r, r), q, lost)), n)
}
