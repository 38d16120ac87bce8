package fuse

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/loops"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A value is an operand or an intermediate result. Value 0 is the destination, and the sources follow.
type value struct {
	typ      strided.Type
	castFrom int  // the value that this one is a conversion of, or 0
	lastUse  int  // the last instruction that reads it, or -1
	steady   bool // it is likely to be the same from one tile to the next
	direct   bool // it is an operand that loops reach where it lies
	buffer   int  // otherwise, the bytes from the start of the working memory to its buffer
	rowStep  int  // the bytes between its rows, when the plan works by rows
}

// An instruction runs a loop on values. Arguments that the loop ignores are 0.
type instruction struct {
	loop loops.Loop
	code op.Code
	out  int
	args [3]int

	chain func(links, slots unsafe.Pointer, n int) // instead of all those
	link  int                                      // the chain's first
}

// A program is an expression with every conversion spelt out. Its last instruction writes value 0.
type program struct {
	values  []value
	code    []instruction
	results []int // the value of each argument number of the expression
	cost    int   // for each element, in cheap operations
	isCopy  bool  // the destination is just one source, of the same type
}

func (p *program) compile(steps []op.Step, operands []*strided.Layout) {
	p.values, p.code, p.results, p.cost = p.values[:0], p.code[:0], p.results[:0], 0
	for i, operand := range operands {
		p.values = append(p.values, value{typ: operand.Type, lastUse: -1})
		if i > 0 {
			p.results = append(p.results, i)
		}
	}
	for i := range steps {
		p.results = append(p.results, p.step(&steps[i]))
	}
	typ := operands[0].Type
	result := p.cast(p.results[len(p.results)-1], typ)
	p.isCopy = len(p.code) == 0
	if p.isCopy || p.code[len(p.code)-1].out != result {
		p.emit(op.Copy, loops.Cast(typ, typ), typ, [3]int{result})
	}
	p.code[len(p.code)-1].out = 0
	p.values = p.values[:len(p.values)-1]
}

func (p *program) step(s *op.Step) int {
	if s.Code == op.Copy {
		return p.cast(p.results[s.Args[0]], s.Compute)
	}
	working := loops.Working(s.Compute)
	var args [3]int
	for i := range s.Code.Arity() {
		if arg := p.results[s.Args[i]]; s.Code == op.Where && i == 0 {
			args[i] = p.cast(arg, strided.Bool)
		} else {
			args[i] = p.cast(p.cast(arg, s.Compute), working)
		}
	}
	p.cost += costOf(s.Code, working) - 1
	result := p.emit(s.Code, loops.Map(s.Code, working), s.Code.Result(working), args)
	return p.cast(result, s.Code.Result(s.Compute))
}

func (p *program) cast(from int, to strided.Type) int {
	if p.values[from].typ == to {
		return from
	}
	for i := from + 1; i < len(p.values); i++ {
		if v := &p.values[i]; v.castFrom == from && v.typ == to {
			return i
		}
	}
	result := p.emit(op.Copy, loops.Cast(p.values[from].typ, to), to, [3]int{from})
	p.values[result].castFrom = from
	return result
}

func (p *program) emit(code op.Code, loop loops.Loop, typ strided.Type, args [3]int) int {
	for _, arg := range args {
		p.values[arg].lastUse = len(p.code)
	}
	p.code = append(p.code, instruction{loop: loop, code: code, out: len(p.values), args: args})
	p.values = append(p.values, value{typ: typ, lastUse: -1})
	p.cost++
	return len(p.values) - 1
}

// costOf guesses the time that an element takes, in additions, to decide when threads pay.
func costOf(code op.Code, t strided.Type) int {
	switch code {
	case op.Divide, op.Reciprocal, op.Sqrt, op.Exp, op.Log, op.Tanh, op.Sigmoid, op.Erf:
		if t.IsFloat() {
			return 4
		}
		return 16
	case op.FloorDivide, op.Remainder, op.Power, op.Atan2, op.Hypot,
		op.Exp2, op.ErfInv, op.Gamma, op.LogGamma, op.Digamma, op.I0, op.I1, op.FMod, op.LogAddExp, op.LogAddExp2, op.GCD:
		return 16
	}
	if op.Cbrt <= code && code <= op.Softplus {
		return 16
	}
	return 1
}
