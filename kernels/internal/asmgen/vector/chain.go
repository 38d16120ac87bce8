package main

// The layout of a simd.Link, and simd.ChainVectors.
const (
	actionBit, slotBit, linkBytes = 16, 32, 8

	chainVectors = 8
)

const cacheLine, fetchAhead = 64, 3072 // bytes

// The values of simd.Action.
const (
	multiply = iota
	load
	store
	add
	subtract
	subtractFrom
	finish
	fetch
	square
	maximum
	minimum
	divide
	root
	chooseLess
	chooseLessEqual
	chooseEqual
	chooseNotEqual
	actions
)

func emitChains(width int) {
	machine{width, f32}.chain()
	machine{width, f64}.chain()
}

// chain writes an interpreter, which takes a few vectors at a time through all the links.
func (m machine) chain() {
	name := m.begin("Chain"+m.name, "(links, slots pointer, n int)")
	links, slots := argument("links"), argument("slots")
	m.each(argument("n"), chainVectors, func(turn []slot) { m.interpret(turn, clone(links), slots) })
	end()
	m.list("Chain", "strided.%s, %s", m.name, name)
}

func (m machine) interpret(turn []slot, link, slots integer) {
	word := asm.GP64()
	// next reads a link into word, and returns where the turn starts in its operand.
	next := func() integer {
		base, index := asm.GP64(), asm.GP64()
		emit("MOVQ", word, memory{Base: link})
		emit("MOVWQSX", index, word.As16())
		emit("MOVQ", base, word)
		emit("SHRQ", base, imm(slotBit))
		emit("MOVQ", base, memory{Base: slots, Index: base, Scale: 8})
		emit("ANDQ", index, turn[0].index)
		emit("LEAQ", base, memory{Base: base, Index: index, Scale: uint8(m.size)})
		emit("ADDQ", link, imm(linkBytes))
		return base
	}
	vector := func(base integer, i int) memory { return memory{Base: base, Disp: i * m.width} }
	get := func(base integer, i int) value { return turn[i].loadAt(vector(base, i), m.size) }

	first := next()
	held := tabulate(len(turn), func(i int) value { return get(first, i) })
	again, done, action := newLabel("link"), newLabel("done"), asm.GP64()
	place(again)
	base := next()
	emit("MOVL", action.As32(), word.As32())
	emit("SHRL", action.As32(), imm(actionBit))
	binaries := map[int]string{multiply: "VMUL", add: "VADD", subtract: "VSUB", divide: "VDIV"}
	branch(action, 0, actions, func(a int) {
		var yes, no integer
		if a >= chooseLess {
			yes, no = next(), next()
		}
		for i, x := range held {
			switch a {
			case multiply, add, subtract, divide:
				var y value = vector(base, i)
				if turn[i].isTail() {
					y = get(base, i)
				}
				emit(binaries[a]+m.ps(), x, x, y)
			case load:
				if turn[i].isTail() {
					assign(x, get(base, i))
				} else {
					emit("VMOVUPS", x, vector(base, i))
				}
			case store, finish:
				turn[i].storeAt(vector(base, i), m.size, x)
			case fetch:
				if at := vector(base, i); at.Disp%cacheLine == 0 {
					emit("PREFETCHT0", at.Offset(fetchAhead))
				}
			case subtractFrom:
				emit("VSUB"+m.ps(), x, get(base, i), x)
			case square:
				emit("VMUL"+m.ps(), x, x, x)
			case root:
				emit("VSQRT"+m.ps(), x, x)
			case maximum:
				assign(x, m.maximum(x, get(base, i)))
			case minimum:
				assign(x, m.minimum(x, get(base, i)))
			default:
				predicate := []imm{less, lessEqual, equal, notEqual}[a-chooseLess]
				assign(x, m.pick(m.compare(x, predicate, get(base, i)), get(yes, i), get(no, i)))
			}
		}
		if a == finish {
			emit("JMP", done)
		} else {
			emit("JMP", again)
		}
	})
	place(done)
}

// branch emits a body for each number in a range, and a binary search for the one in n. No body may run on.
func branch(n integer, first, end int, body func(int)) {
	if end-first == 1 {
		body(first)
		return
	}
	middle, upper := (first+end)/2, newLabel("upper")
	emit("CMPQ", imm(middle), n)
	emit("JGE", upper)
	branch(n, first, middle, body)
	place(upper)
	branch(n, middle, end, body)
}
