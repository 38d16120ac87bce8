// Package face is what np.Array and legacy.NDArray are made of. Both are defined as [Handle], so the
// packages below them can take either, and return the one that they were given.
package face

import (
	"context"
	"reflect"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/shapeflags"
)

// Handle is an array of either face. The zero Handle is absent.
type Handle struct {
	value  core.Value
	symbol Symbol
	audit  *shapeflags.Audit
}

// Array is np.Array or legacy.NDArray.
type Array interface {
	~struct {
		value  core.Value
		symbol Symbol
		audit  *shapeflags.Audit
	}
}

// Symbol is an output of a node in an operator graph.
type Symbol interface {
	// Derive returns the output of a new node that computes f, which is no operator of MXNet's.
	Derive(name string, f Formula, inputs []Handle) Handle
}

// Formula computes a value from others.
type Formula func(b *fn.Builder, in []core.Value) core.Value

// Compute returns f of the inputs: at once if they are all values, and otherwise as a symbol.
func Compute[A Array](name string, f Formula, inputs ...Handle) A {
	return Audited(AuditOf(context.Background(), inputs...), compute[A](name, f, inputs))
}

func compute[A Array](name string, f Formula, inputs []Handle) A {
	for _, h := range inputs {
		if h.symbol != nil {
			return A(h.symbol.Derive(name, f, inputs))
		}
	}
	values := Values(inputs)
	if err := core.FirstError(values...); err != nil {
		return Fail[A](err)
	}
	return Wrap[A](f(fn.Direct, values))
}

// Wrap returns v as an array of either face.
func Wrap[A Array](v core.Value) A { return A(Handle{value: v}) }

// Fail returns an array that carries err.
func Fail[A Array](err error) A { return Wrap[A](core.Fail(err)) }

// WrapSymbol returns the array that stands for s.
func WrapSymbol[A Array](s Symbol) A { return A(Handle{symbol: s}) }

// Value returns a's value. A symbol has none, and gives a failed one.
func Value[A Array](a A) core.Value {
	h := Handle(a)
	if h.symbol != nil {
		return unbound()
	}
	return h.value
}

func unbound() core.Value {
	return core.Failf(core.ErrState, "the array is a symbol, and has no data; run it with legacy.Bind")
}

// SymbolOf returns the symbol that a stands for, or nil.
func SymbolOf[A Array](a A) Symbol { return Handle(a).symbol }

// Values is [Value] for each array.
func Values[A Array](arrays []A) []core.Value {
	values := make([]core.Value, len(arrays))
	for i, a := range arrays {
		values[i] = Value(a)
	}
	return values
}

// WrapAll is [Wrap] for each value.
func WrapAll[A Array](values []core.Value) []A {
	arrays := make([]A, len(values))
	for i, v := range values {
		arrays[i] = Wrap[A](v)
	}
	return arrays
}

// Unwrap returns the handle of an array of either face, whose type is no longer known.
func Unwrap(array any) Handle {
	return reflect.ValueOf(array).Convert(reflect.TypeFor[Handle]()).Interface().(Handle)
}
