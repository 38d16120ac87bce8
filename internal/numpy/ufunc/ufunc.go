// Package ufunc is NumPy's universal functions: for which dtypes each has a loop, how a call picks one,
// and the keywords dtype, casting and where. Package np's functions are generated from its tables.
package ufunc

//go:generate go run ./wrappers

import (
	"slices"
	"sync"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Value is a core value.
type Value = core.Value

// Func is a universal function of one or two operands, with one result.
type Func struct {
	loops set // the dtypes that it computes in
	rule  rule
	gives core.DType // the result's dtype, if it is always the same

	// It is code wherever code is defined, unless it has a formula and code is left out or excepted.
	code     op.Code
	reversed bool // code takes the operands in the other order
	except   set
	formula  formula
}

// Call returns f of the operands.
func (f *Func) Call(options []keyword.Option, operands ...promote.Operand) Value {
	if a, b, dtype := f.alike(options, operands); dtype != 0 {
		return core.Map(f.code, dtype, []Value{a, b}[:len(operands)]...)
	}
	p, err := f.plan(options, operands)
	if err != nil {
		return core.Fail(err)
	}
	f, operands = f.simplest(p.dtype, operands)
	if !f.isOneStep(&p) || operands[0].Array.IsRecorded() || operands[len(operands)-1].Array.IsRecorded() {
		return p.masked(f.compute(p, operands))
	}
	a, b, held := f.hold(operands)
	y := core.Map(f.code, p.dtype, []Value{a, b}[:len(operands)]...)
	slots.Put(held)
	return y
}

// Into writes f of the operands to dst.
func (f *Func) Into(dst Value, options []keyword.Option, operands ...promote.Operand) error {
	if a, b, dtype := f.alike(options, operands); dtype != 0 && f.result(dtype) == dst.DType() {
		return core.MapInto(dst, f.code, dtype, []Value{a, b}[:len(operands)]...)
	}
	p, err := f.plan(options, operands)
	if err != nil {
		return err
	}
	f, operands = f.simplest(p.dtype, operands)
	if err := p.checkResult(f.result(p.dtype), dst); err != nil {
		return err
	}
	if !f.isOneStep(&p) {
		y := f.compute(p, operands)
		err = p.write(dst, y)
		_ = y.Release()
		return err
	}
	a, b, held := f.hold(operands)
	err = core.MapInto(dst, f.code, p.dtype, []Value{a, b}[:len(operands)]...)
	slots.Put(held)
	return err
}

// alike returns the operands and their dtype if they are arrays that f's code takes just as they are,
// so that there is nothing to plan. Otherwise the dtype is zero.
func (f *Func) alike(options []keyword.Option, operands []promote.Operand) (a, b Value, dtype core.DType) {
	a, b = f.ordered(operands[0].Array, operands[len(operands)-1].Array)
	dtype = a.DType()
	if len(options) > 0 || b.DType() != dtype || !f.loops.has(dtype) || f.rule == scaling || !f.isPrimitive(dtype) {
		dtype = 0
	}
	return a, b, dtype
}

func (f *Func) ordered(a, b Value) (Value, Value) {
	if f.reversed {
		return b, a
	}
	return a, b
}

var slots = sync.Pool{New: func() any { return new([2]promote.Slot) }}

// hold returns the operands as values, with any number in a slot. They last until that goes back to
// the pool, so nothing may record them.
func (f *Func) hold(operands []promote.Operand) (a, b Value, held *[2]promote.Slot) {
	held = slots.Get().(*[2]promote.Slot)
	a, b = f.ordered(held[0].Hold(&operands[0]), held[1].Hold(&operands[len(operands)-1]))
	return a, b, held
}

func (f *Func) isOneStep(p *plan) bool {
	return p.mask.IsAbsent() && !p.mixedSigns && f.isPrimitive(p.dtype)
}

// simplest replaces the commonest powers of floats by quicker functions, as NumPy does.
func (f *Func) simplest(dtype core.DType, operands []promote.Operand) (*Func, []promote.Operand) {
	if f == &Pow && dtype.IsFloat() {
		switch operands[1] {
		case promote.Number(2), promote.Number(2.0):
			return &Square, operands[:1]
		case promote.Number(0.5):
			return &Sqrt, operands[:1]
		case promote.Number(-1), promote.Number(-1.0):
			return &Reciprocal, operands[:1]
		}
	}
	return f, operands
}

func (f *Func) isPrimitive(dtype core.DType) bool {
	return f.formula == nil || f.code != op.Copy && !f.except.has(dtype) && f.code.Result(strided.Type(dtype)) != strided.Invalid
}

// result returns the dtype that the loop of a dtype gives.
func (f *Func) result(dtype core.DType) core.DType {
	switch {
	case f.gives != 0:
		return f.gives
	case f.isPrimitive(dtype):
		return core.DType(f.code.Result(strided.Type(dtype)))
	}
	return dtype
}

func (f *Func) compute(p plan, operands []promote.Operand) Value {
	var values [2]Value
	for i := range operands {
		if o := &operands[i]; o.Weak == promote.None || p.mixedSigns || f.rule == scaling && i == 1 {
			values[i] = o.Value()
		} else {
			values[i] = o.For(p.dtype)
		}
	}
	values[0], values[1] = f.ordered(values[0], values[1])
	switch {
	case p.mixedSigns:
		return compareMixedSigns(f.code, values[0], values[1])
	case f.isPrimitive(p.dtype):
		return core.Map(f.code, p.dtype, values[:len(operands)]...)
	}
	var steps fn.Builder
	return steps.Finish(f.formula(steps.In(p.dtype), values[0], values[1]))
}

// compareMixedSigns compares a signed integer with a uint64, which no dtype holds both of.
func compareMixedSigns(code op.Code, a, b Value) Value {
	signed, answer := a, code != op.Equal // if it is negative
	if b.DType().IsSigned() {
		signed, answer = b, code == op.NotEqual
	}
	negative := fn.Direct.In(signed.DType()).Less(signed, 0)
	return core.Map(op.Where, core.Bool, negative, core.Scalar(answer), core.Map(code, core.Uint64, a, b))
}

// Pair is a universal function with two results, whose halves have the same loops.
type Pair [2]Func

// Call returns both results, or the same error twice.
func (f *Pair) Call(options []keyword.Option, operands ...promote.Operand) (Value, Value) {
	first, second := f[0].Call(options, operands...), f[1].Call(options, operands...)
	if err := core.FirstError(first, second); err != nil {
		return core.Fail(err), core.Fail(err)
	}
	return first, second
}

// Into writes both results, or neither.
func (f *Pair) Into(first, second Value, options []keyword.Option, operands ...promote.Operand) error {
	p, err := f[0].plan(options, operands)
	if err != nil {
		return err
	}
	if err := p.checkResult(f[0].result(p.dtype), first); err != nil {
		return err
	}
	if err := p.checkResult(f[1].result(p.dtype), second); err != nil {
		return err
	}
	if !slices.Equal(first.Shape(), second.Shape()) {
		return core.Errorf(core.ErrShape, "the destinations %v and %v must have one shape", first, second)
	}
	y, z := f[0].compute(p, operands), f[1].compute(p, operands)
	if err := core.FirstError(y, z); err != nil {
		return err
	}
	if core.MayShareMemory(p.mask, first) {
		p.mask = core.Copy(p.mask)
	}
	// Writing second to itself finds out whether it can be written, before first changes.
	if err := core.MapInto(second, op.Copy, second.DType(), second); err != nil {
		return err
	}
	if err := p.write(first, y); err != nil {
		return err
	}
	return p.write(second, z)
}
