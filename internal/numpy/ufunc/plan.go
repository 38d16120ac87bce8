package ufunc

import (
	"fmt"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// A set holds dtypes.
type set uint32

const (
	bools     set = 1 << core.Bool
	signed    set = 1<<core.Int8 | 1<<core.Int16 | 1<<core.Int32 | 1<<core.Int64
	integers  set = signed | 1<<core.Uint8 | 1<<core.Uint16 | 1<<core.Uint32 | 1<<core.Uint64
	floats    set = 1<<core.Float16 | 1<<core.BFloat16 | 1<<core.Float32 | 1<<core.Float64
	complexes set = 1<<core.Complex64 | 1<<core.Complex128
	doubles   set = 1<<core.Float64 | 1<<core.Complex128

	reals   = integers | floats
	inexact = floats | complexes
	numbers = integers | inexact
	all     = bools | numbers
)

func (s set) has(dtype core.DType) bool { return s&(1<<dtype) != 0 }

// loopOrder is the order in which NumPy tries loops.
var loopOrder = [...]core.DType{
	core.Bool, core.Int8, core.Uint8, core.Int16, core.Uint16, core.Int32, core.Uint32, core.Int64, core.Uint64,
	core.Float16, core.BFloat16, core.Float32, core.Float64, core.Complex64, core.Complex128,
}

// A rule says how operands pick a loop.
type rule uint8

const (
	widening  rule = iota // the first loop that holds every operand
	exact                 // the loop of their common dtype, or none
	quotient              // float64 for integers
	logical               // any operand counts as a bool
	comparing             // integers compare by value, whatever their dtypes
	scaling               // the first operand alone picks, and the second is an integer
)

// A plan is how one call computes.
type plan struct {
	dtype      core.DType
	mixedSigns bool // it compares a signed integer with a uint64
	casting    promote.Casting
	mask       Value // absent without where=
}

func (f *Func) plan(options []keyword.Option, operands []promote.Operand) (p plan, err error) {
	common, err := promote.Result(operands...)
	if err != nil {
		return p, err
	}
	converted := operands
	if f.rule == scaling {
		if o := operands[1]; promote.SafeCasting.Check(o, core.Int64) != nil {
			return p, core.Errorf(core.ErrDType, "the exponent %v must be an integer that fits int64; convert it with AsType", o)
		}
		converted = operands[:1]
		if common, _ = promote.Result(converted...); converted[0].Weak == promote.Integer {
			common = core.Float16 // NumPy's first loop, since no array has a say
		}
	} else if len(operands) == 1 && !operands[0].Fits(common) {
		common = core.Uint64
	}
	p.casting, p.dtype = promote.SameKindCasting, common
	if !f.loops.has(common) || f.rule == comparing {
		p.dtype, p.mixedSigns = f.pick(common, converted)
	}
	if len(options) > 0 {
		if err := f.configure(&p, options, converted); err != nil {
			return p, err
		}
	}
	if p.dtype == 0 {
		return p, core.Errorf(core.ErrDType, "%s: it is not defined on %v; convert with AsType", describe(operands), common)
	}
	for i := range converted {
		if o := &converted[i]; o.Weak != promote.None && !p.mixedSigns && !o.Fits(p.dtype) {
			return p, o.For(p.dtype).Err()
		}
	}
	return p, nil
}

// pick returns the dtype of the loop for operands that promote to common, or zero if there is none.
func (f *Func) pick(common core.DType, operands []promote.Operand) (dtype core.DType, mixedSigns bool) {
	switch f.rule {
	case exact:
		return 0, false
	case quotient:
		return core.Float64, false
	case logical:
		return core.Bool, false
	case comparing:
		a, b := operands[0].Array.DType(), operands[1].Array.DType()
		if !operands[0].Fits(common) || !operands[1].Fits(common) {
			a, b = operands[0].Value().DType(), operands[1].Value().DType()
			common = promote.NumPy(a, b)
		}
		return common, a.IsInteger() && b.IsInteger() && common.IsFloat()
	}
	// int8 and uint8 promote to int16, and yet both fit float16. A number counts only if it set the kind.
	a, b := operands[0].Array.DType(), operands[len(operands)-1].Array.DType()
	if a == 0 || b == 0 {
		a, b = common, common
	}
	for _, dtype := range loopOrder {
		if f.loops.has(dtype) && promote.SafeCasting.Allows(a, dtype) && promote.SafeCasting.Allows(b, dtype) {
			return dtype, false
		}
	}
	return 0, false
}

func (f *Func) configure(p *plan, options []keyword.Option, operands []promote.Operand) (err error) {
	if err := keyword.Check(options, "dtype", "casting", "where"); err != nil {
		return err
	}
	if err := p.read(options); err != nil {
		return err
	}
	if keyword.Has(options, "dtype") {
		switch asked := keyword.Get(options, "dtype", core.DType(0)); {
		case p.dtype != 0 && f.result(p.dtype) == asked:
		case f.loops.has(asked) && f.gives == 0 && f.result(asked) == asked:
			p.dtype = asked
		default:
			return core.Errorf(core.ErrDType, "%s: it cannot give %v; convert its result with AsType", describe(operands), asked)
		}
	}
	if p.dtype == 0 || p.mixedSigns || f.rule == logical {
		return nil
	}
	for _, o := range operands {
		if err := p.casting.Check(o, p.dtype); err != nil {
			return err
		}
	}
	return nil
}

// read takes casting= and where= from options.
func (p *plan) read(options []keyword.Option) (err error) {
	if p.casting, err = promote.ParseCasting(keyword.Get(options, "casting", string(promote.SameKindCasting))); err != nil {
		return err
	}
	if !keyword.Has(options, "where") {
		return nil
	}
	p.mask = ArrayOption(options, "where")
	if err = p.mask.Err(); err == nil && p.mask.DType() != core.Bool {
		err = core.Errorf(core.ErrDType, "the mask %v must be bool; compare it with 0", p.mask)
	}
	return err
}

func (p *plan) checkResult(result core.DType, dst Value) error {
	if err := dst.Err(); err != nil || p.casting.Allows(result, dst.DType()) {
		return err
	}
	return core.Errorf(core.ErrDType, "a %v result cannot be written to %v under the rule %s; loosen WithCasting", result, dst, p.casting)
}

// masked returns y, with zeros where the mask does not allow it. NumPy leaves those undefined.
func (p *plan) masked(y Value) Value {
	if p.mask.IsAbsent() || y.Err() != nil {
		return y
	}
	return fn.Direct.In(y.DType()).Where(p.mask, y, 0)
}

// write copies y to dst, where the mask allows.
func (p *plan) write(dst, y Value) error {
	if p.mask.IsAbsent() {
		return core.MapInto(dst, op.Copy, dst.DType(), y)
	}
	return core.MapInto(dst, op.Where, dst.DType(), p.mask, y, dst)
}

func describe(operands []promote.Operand) string {
	words := make([]string, len(operands))
	for i, o := range operands {
		words[i] = fmt.Sprint(o)
	}
	return strings.Join(words, " and ")
}

// ArrayOption returns the array that an option holds, or an absent value.
func ArrayOption(options []keyword.Option, name string) Value {
	if array := keyword.Get[any](options, name, nil); array != nil {
		return face.Value(face.Unwrap(array))
	}
	return Value{}
}
