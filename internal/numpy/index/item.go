// Package index reads and writes what Python's square brackets select.
package index

import (
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

type kind uint8

const (
	slice kind = iota
	integer
	newAxis
	ellipsis
	array
)

// Open is a bound that was left out of a slice.
const Open = math.MinInt

// Item is one of the things between the brackets. The zero Item is ":".
type Item struct {
	kind              kind
	bounded           bool // a slice with start, stop and step
	start, stop, step int  // an integer is in start
	array             core.Value
}

// Integer returns the item i.
func Integer(i int) Item { return Item{kind: integer, start: i} }

// Slice returns start:stop:step, where either bound may be [Open].
func Slice(start, stop, step int) Item {
	return Item{bounded: true, start: start, stop: stop, step: step}
}

// NewAxis returns None.
func NewAxis() Item { return Item{kind: newAxis} }

// Ellipsis returns "...".
func Ellipsis() Item { return Item{kind: ellipsis} }

// Array returns an index array or a mask.
func Array(v core.Value) Item { return Item{kind: array, array: v} }

func (it Item) isMask() bool { return it.kind == array && it.array.DType() == core.Bool }

// axes returns how many of the indexed array's axes the item uses up.
func (it Item) axes() int {
	switch {
	case it.kind == newAxis || it.kind == ellipsis:
		return 0
	case it.isMask():
		return it.array.Rank()
	}
	return 1
}

// span returns the positions that a slice takes from an axis, clamping its bounds as Python does.
func (it Item) span(size int) (core.Range, error) {
	if !it.bounded {
		return core.Range{Step: 1, Count: size}, nil
	}
	if it.step == 0 {
		return core.Range{}, core.Errorf(core.ErrIndex, "a slice's step cannot be zero")
	}
	cut := Cut(0, fn.Literal(size), it.start, it.stop, it.step)
	return core.Range{Start: cut.Start.N, Step: it.step, Count: fn.Count(cut.Start.N, cut.Stop.N, it.step)}, nil
}

// Bound returns a slice's bound, which is [Open] if it is nil.
func Bound(bound *int) int {
	if bound == nil {
		return Open
	}
	return *bound
}

// Cut returns what start:stop:step takes from an axis of the given size. The step is not zero.
func Cut(axis int, size fn.Size, start, stop, step int) fn.Slice {
	low, high := fn.Literal(0), size
	if step < 0 {
		low, high = fn.Literal(-1), size.Minus(fn.Literal(1))
	}
	position := func(bound int, open fn.Size) fn.Size {
		switch {
		case bound == Open:
			return open
		case bound >= 0 && bound > high.N:
			return high
		case bound >= 0:
			return fn.Literal(bound)
		case bound < -size.N:
			return low
		}
		return size.Minus(fn.Literal(-bound))
	}
	if step < 0 {
		return fn.Slice{Axis: axis, Start: position(start, high), Stop: position(stop, low), Step: step}
	}
	return fn.Slice{Axis: axis, Start: position(start, low), Stop: position(stop, high), Step: step}
}
