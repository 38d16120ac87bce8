// Package mx holds the parts of MXNet's meaning that both legacy's operators and package compat
// need: shape codes, reductions and arithmetic, written in the functions of package fn.
package mx

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// Codes is an operator's shape argument, in which 0 and the negative numbers are instructions.
// It is not a shape, so the np_shape mode cannot rewrite it.
type Codes []int

func (c Codes) String() string { return core.Shape(c).String() }

// The codes of Reshape. Keep is broadcast_to's only code.
const (
	Keep     = 0
	Infer    = -1
	KeepRest = -2
	Merge    = -3
	Split    = -4
)

// BroadcastTo stretches x's axes of size 1 to target, of the same rank, in which 0 keeps x's size.
func BroadcastTo(b *fn.Builder, x core.Value, target Codes) core.Value {
	if len(target) != x.Rank() {
		return core.Failf(core.ErrShape, "%v cannot be broadcast to %v: the ranks must be equal; use np.BroadcastTo to add axes", x, target)
	}
	sizes := b.Shape(x)
	for axis, size := range target {
		if size < 0 {
			return core.Failf(core.ErrShape, "%v cannot be broadcast to %v: sizes are positive, or 0 to keep the input's", x, target)
		}
		if size != Keep {
			sizes[axis] = fn.Literal(size)
		}
	}
	return b.BroadcastTo(x, sizes)
}

// Reshape reshapes x as codes say, reading both from the right if reverse is set.
func Reshape(b *fn.Builder, x core.Value, codes Codes, reverse bool) core.Value {
	sizes, err := codes.Walk(b.Shape(x), reverse)
	if err != nil {
		return core.Failf(core.ErrShape, "%v cannot be reshaped to %v: %w", x, codes, err)
	}
	return b.Reshape(x, sizes...)
}

// Walk follows Reshape's codes with a cursor into the input's sizes. It leaves an Infer as -1.
func (c Codes) Walk(input []fn.Size, reverse bool) ([]fn.Size, error) {
	if reverse {
		c, input = slices.Clone(c), slices.Clone(input)
		slices.Reverse(c)
		slices.Reverse(input)
	}
	var out []fn.Size
	for i := 0; i < len(c); i++ {
		code, used := c[i], 1
		if code == Merge {
			used = 2
		}
		if (code == Keep || code == Merge || code == Split) && len(input) < used {
			return nil, fmt.Errorf("no axis is left for the code %d", code)
		}
		switch {
		case code > 0 || code == Infer:
			out = append(out, fn.Literal(code))
		case code == Keep:
			out = append(out, input[0])
		case code == KeepRest:
			out, used = append(out, input...), len(input)
		case code == Merge:
			out = append(out, input[0].Times(input[1]))
		case code == Split:
			parts, err := split(input[0], c[i+1:])
			if err != nil {
				return nil, err
			}
			out, i = append(out, parts...), i+2
		default:
			return nil, fmt.Errorf("%d is not one of the codes 0, -1, -2, -3 and -4", code)
		}
		input = input[min(used, len(input)):]
	}
	if reverse {
		slices.Reverse(out)
	}
	return out, nil
}

func split(size fn.Size, next Codes) ([]fn.Size, error) {
	if len(next) < 2 || min(next[0], next[1]) < Infer || max(next[0], next[1]) == Infer {
		return nil, errors.New("the code -4 takes two sizes, of which one may be -1")
	}
	parts := fn.Literals(next[:2]...)
	if at := slices.Index(next[:2], Infer); at >= 0 {
		parts[at] = size.Over(parts[1-at])
	}
	if fn.Product(parts).N != size.N {
		return nil, fmt.Errorf("an axis of %d does not split into %v", size.N, next[:2])
	}
	return parts, nil
}
