package main

import "strings"

// formulas lists the chains that get a loop of their own, in the notation of simd.Formula.
var formulas = [][2]string{
	{"Affine", "xx*x+"},
	{"Blend", "xx*xx*+"},
	{"ClampedSum", "xx+x>"},
	{"SquaredGap", "xx-^"},
	{"ScaledGap", "xx-x*"},
	{"Norm", "xx-x*x+"},
	{"ClampedNorm", "xx-x*x+x>"},
	{"ClampedResidualNorm", "xx-x*x+x+x>"},
	{"NormGradient", "xx-xx-x*-x*"},
	{"Mask", "xxlxx?"},
	{"MaskedSum", "xxlxx+x?"},
	{"SigmoidGradient", "xx*xx-x**"},
	{"TanhGradient", "xx*xx^-*"},
	{"CellGradient", "xx*xx*xx^-*+"},
	{"EntropyGradient", "xxx=xx?-x*"},
	{"Momentum", "xx*xx*x+x*-"},
}

func emitFormulas(width int) {
	for _, f := range formulas {
		machine{width, f32}.formula(f[0], f[1])
	}
}

// formula writes the loop of an expression.
func (m machine) formula(name, text string) {
	name = m.begin(name+m.name, "(links, slots pointer, n int)")
	links, slots, count := argument("links"), argument("slots"), strings.Count(text, "x")+1
	// Each operand's start, and its Wrap as a mask of bytes.
	starts, wraps := asm.AllocLocal(8*count), asm.AllocLocal(8*count)
	for i := range count {
		word := asm.GP64()
		emit("MOVL", word.As32(), memory{Base: links, Disp: i*linkBytes + slotBit/8})
		emit("MOVQ", word, memory{Base: slots, Index: word, Scale: 8})
		emit("MOVQ", starts.Offset(8*i), word)
		emit("MOVWQSX", word, memory{Base: links, Disp: i * linkBytes})
		emit("IMUL3Q", word, word, imm(m.size))
		emit("MOVQ", wraps.Offset(8*i), word)
	}
	m.each(argument("n"), chainVectors, func(turn []slot) {
		offset := asm.GP64()
		emit("IMUL3Q", offset, turn[0].index, imm(m.size))
		bases := tabulate(count, func(i int) integer {
			base := clone(offset)
			emit("ANDQ", base, wraps.Offset(8*i))
			emit("ADDQ", base, starts.Offset(8*i))
			return base
		})
		for v, s := range turn {
			at := func(operand int) memory { return memory{Base: bases[operand], Disp: v * m.width} }
			if len(turn) > 1 && v*m.width%cacheLine == 0 {
				for operand := range count {
					emit("PREFETCHT0", at(operand).Offset(fetchAhead))
				}
			}
			s.storeAt(at(count-1), m.size, m.evaluate(text, func(operand int) value { return s.loadAt(at(operand), m.size) }))
		}
	})
	end()
	m.list("Formula", "%q, strided.%s, %s", text, m.name, name)
}

// evaluate emits an expression on one vector of each operand.
func (m machine) evaluate(text string, load func(operand int) value) value {
	comparison := func(predicate imm) func(x, y value) value {
		return func(x, y value) value { return m.compare(x, predicate, y) }
	}
	binaries := map[rune]func(x, y value) value{
		'+': m.add, '-': m.sub, '*': m.mul, '>': m.maximum, 'l': comparison(less), '=': comparison(equal),
	}
	var stack []value
	for i, symbol := range text {
		switch top := len(stack) - 1; symbol {
		case 'x':
			stack = append(stack, load(strings.Count(text[:i], "x")))
		case '^':
			stack[top] = m.mul(stack[top], stack[top])
		case '?':
			stack = append(stack[:top-2], m.pick(stack[top-2], stack[top-1], stack[top]))
		default:
			stack = append(stack[:top-1], binaries[symbol](stack[top-1], stack[top]))
		}
	}
	return stack[0]
}
