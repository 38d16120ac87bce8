package fuse

import (
	"slices"

	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/internal/simd"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// nearTiles is the most tiles of operands that are likely to be in the caches already.
const nearTiles = 32

// period is a multiple of the elements that any chain holds.
const period = simd.ChainVectors * 16

var (
	actions = map[op.Code]simd.Action{
		op.Multiply: simd.Multiply, op.Add: simd.Add, op.Subtract: simd.Subtract, op.Divide: simd.Divide,
		op.Maximum: simd.Maximum, op.Minimum: simd.Minimum, op.Square: simd.Square, op.Sqrt: simd.Sqrt,
	}
	// mirrored holds the actions for a running value that is the second operand.
	mirrored = map[op.Code]simd.Action{op.Multiply: simd.Multiply, op.Add: simd.Add, op.Subtract: simd.SubtractFrom}
	choices  = map[op.Code]simd.Action{
		op.Less: simd.ChooseLess, op.LessEqual: simd.ChooseLessEqual, op.Equal: simd.ChooseEqual, op.NotEqual: simd.ChooseNotEqual,
	}
)

// formChains merges adjacent cheap instructions of the body. A loop of its own for each would store every
// intermediate result, and would wait for one operand's memory at a time.
func (p *Plan) formChains() {
	p.links, p.formulas = p.links[:0], 0
	if len(p.body) < 2 {
		return
	}
	merged := p.body[:0]
	for rest := p.body; len(rest) > 0; {
		in, count := rest[0], 0
		typ := p.values[in.args[0]].typ
		for loops.Chain(typ) != nil && p.chainable(rest[count:], typ) > 0 {
			count += p.chainable(rest[count:], typ)
		}
		if count > 1 {
			in = instruction{link: len(p.links)}
			if in.chain = p.formula(rest[:count], rest[count:], typ); in.chain == nil {
				in.chain = loops.Chain(typ)
				p.link(rest[:count], rest[count:])
			}
		}
		merged, rest = append(merged, in), rest[max(count, 1):]
	}
	p.body = merged
}

// chainable returns how many instructions at the start of code make one action on a type.
func (p *Plan) chainable(code []instruction, typ strided.Type) int {
	if len(code) == 0 || p.values[code[0].args[0]].typ != typ {
		return 0
	}
	if _, ok := actions[code[0].code]; ok {
		return 1
	}
	if _, ok := choices[code[0].code]; ok && len(code) > 1 {
		condition, where := code[0].out, code[1]
		if where.code == op.Where && where.args[0] == condition && p.values[where.out].typ == typ && !reads(code[2:], condition) {
			return 2
		}
	}
	return 0
}

func reads(code []instruction, v int) bool {
	return slices.ContainsFunc(code, func(in instruction) bool { return slices.Contains(in.args[:], v) })
}

// link appends the links of a chain, which the later instructions follow.
func (p *Plan) link(code, later []instruction) {
	add, held := p.addLink, -1
	for len(code) > 0 {
		in, count := code[0], 1
		action, isPlain := actions[in.code]
		if !isPlain {
			action, count = choices[in.code], 2
		}
		if other, ok := mirrored[in.code]; ok && in.args[1] == held && in.args[0] != held {
			action, in.args[0], in.args[1] = other, in.args[1], in.args[0]
		}
		stillWanted := in.args[1] == held || reads(code[1:], held) || reads(later, held)
		if held >= 0 && (in.args[0] != held || stillWanted) {
			add(simd.Store, held)
		}
		if in.args[0] != held {
			add(simd.Load, in.args[0])
		}
		if held < 0 && p.tiles > nearTiles {
			// All operands share the chain's instructions, so the processor cannot see their strides.
			for v := range p.starts {
				if p.values[v].direct && !p.values[v].steady && (v > 0 && reads(code, v) || v == 0 && len(later) == 0) {
					add(simd.Fetch, v)
				}
			}
		}
		add(action, in.args[1])
		if !isPlain {
			add(simd.Load, code[1].args[1])
			add(simd.Load, code[1].args[2])
		}
		held, code = code[count-1].out, code[count:]
	}
	add(simd.Finish, held)
}

func (p *Plan) addLink(action simd.Action, v int) {
	p.links = append(p.links, simd.Link{Action: action, Slot: int32(v), Wrap: p.wrap(v)})
}

// wrap returns the mask that keeps a chain within the start of a buffer that only repeats itself.
func (p *Plan) wrap(v int) int16 {
	if v >= len(p.starts) || !p.values[v].steady {
		return -1
	}
	sameRows := p.tileRows == 1 || p.rows.Steps[v] == 0
	if sameRows && (p.cols.Steps[v] == 0 || p.colTiles == 1 && period%p.tileCols == 0) {
		return period - 1
	}
	return -1
}
