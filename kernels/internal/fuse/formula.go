package fuse

import (
	"slices"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/simd"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// longestFormula bounds the spelling of an expression, which shared terms could make grow exponentially.
const longestFormula = 32

var symbols = map[op.Code]byte{
	op.Add: '+', op.Subtract: '-', op.Multiply: '*', op.Square: '^', op.Maximum: '>', op.Less: 'l', op.Equal: '=', op.Where: '?',
}

// formula returns the loop of a chain that is a [simd.Formula], and appends its links. It returns nil for any other.
func (p *Plan) formula(code, later []instruction, typ strided.Type) func(links, slots unsafe.Pointer, n int) {
	last, linked := len(code)-1, len(p.links)
	if slices.ContainsFunc(code[:last], func(in instruction) bool { return reads(later, in.out) }) {
		return nil
	}
	var buffer [2 * longestFormula]byte
	loop := loops.Formula(p.spell(buffer[:0], code, code[last].out), typ)
	if loop == nil {
		p.links = p.links[:linked]
		return nil
	}
	p.addLink(simd.Finish, code[last].out)
	p.formulas++
	return loop
}

// spell appends the text of a value, and a link for each operand in it.
func (p *Plan) spell(text []byte, code []instruction, v int) []byte {
	source := func(v int) int { return slices.IndexFunc(code, func(in instruction) bool { return in.out == v }) }
	i := source(v)
	if i < 0 || len(text) >= longestFormula {
		p.addLink(simd.Load, v)
		return append(text, 'x')
	}
	in := code[i]
	if (in.code == op.Add || in.code == op.Multiply) && source(in.args[0]) < 0 && source(in.args[1]) >= 0 {
		in.args[0], in.args[1] = in.args[1], in.args[0]
	}
	for _, arg := range in.args[:in.code.Arity()] {
		text = p.spell(text, code, arg)
	}
	return append(text, symbols[in.code])
}

// isSeamless reports whether the body is one formula that finds its operands beyond the end of a tile.
func (p *Plan) isSeamless() bool {
	if !p.sweeps || len(p.body) != 1 || p.formulas != 1 || len(p.prologue) > 0 || p.tileRows*p.tileCols < period {
		return false
	}
	for i := range p.starts {
		v := &p.values[i]
		if v.steady && p.wrap(i) < 0 || !v.steady && p.colTiles == 1 && v.rowStep != p.tileCols*v.typ.Size() {
			return false
		}
	}
	return true
}
