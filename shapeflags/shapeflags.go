// Package shapeflags scopes MXNet's np_shape switch, which decides what a shape literal means.
//
//	literal     Legacy (off)    NumPy (on)
//	size 0      unknown size    an empty axis
//	size -1     unknown size    unknown size
//	no axes     unknown rank    a scalar
//
// The mode travels in a [context.Context], so scopes nest and never leak between goroutines.
// There is no process-wide setter.
//
// It is read at the edges: where an array or variable is made from a literal, where all-integer
// indexing and inferred shapes are reported, in saving, and by package compat. It never changes the
// codes of an operator, such as the 0 of reshape and broadcast_to. Package np is always on.
//
// A program needs only [With] and [From], and [WithAudit] to learn what turning the switch would
// change. The rest is for code that reads shape literals or reports to an audit, as package legacy does.
package shapeflags

import (
	"context"
	"slices"

	"github.com/mxnp/mxnp/core"
)

// Mode is a position of the np_shape switch.
type Mode uint8

// The modes.
const (
	Legacy Mode = iota // off, as MXNet 1.x starts
	NumPy              // on
)

type key struct{}

// With returns a context in which the mode is m.
func With(ctx context.Context, m Mode) context.Context { return context.WithValue(ctx, key{}, m) }

// From returns the mode of the innermost [With], or [Legacy] outside any.
func From(ctx context.Context) Mode {
	m, _ := ctx.Value(key{}).(Mode)
	return m
}

// String returns "np_shape off" or "np_shape on".
func (m Mode) String() string {
	if m == NumPy {
		return "np_shape on"
	}
	return "np_shape off"
}

// Other returns the other position of the switch.
func (m Mode) Other() Mode {
	if m == NumPy {
		return Legacy
	}
	return NumPy
}

// Partial returns what a shape literal says under m. [core.Unknown] is unknown in both modes.
func (m Mode) Partial(literal []int) (core.PartialShape, error) {
	sizes := slices.Clone(literal)
	for i, size := range sizes {
		switch {
		case size < -1 && size != core.Unknown:
			return core.PartialShape{}, core.Errorf(core.ErrShape, "shape %v has a negative size", core.Shape(literal))
		case size == 0 && m != NumPy:
			sizes[i] = core.Unknown
		}
	}
	if len(sizes) == 0 && m != NumPy {
		return core.PartialShape{}, nil
	}
	return core.Partial(sizes...), nil
}

// Concrete returns the shape of an array made from a literal under m, or an error if the literal
// leaves anything unknown.
func (m Mode) Concrete(literal []int) (core.Shape, error) {
	p, err := m.Partial(literal)
	if shape, ok := p.Concrete(); ok || err != nil {
		return shape, err
	}
	const remedy = "shapeflags.With(ctx, shapeflags.NumPy)"
	switch {
	case len(literal) == 0:
		return nil, core.Errorf(core.ErrShape, "with np_shape off, shape () means an unknown rank; for a scalar, use %s", remedy)
	case slices.Min(literal) == 0:
		return nil, core.Errorf(core.ErrShape, "with np_shape off, the 0 in shape %v means unknown; for an empty axis, use %s", core.Shape(literal), remedy)
	}
	return nil, core.Errorf(core.ErrShape, "shape %v has an unknown size, and an array needs them all", core.Shape(literal))
}

// Literal spells p as MXNet reports it under m. An unknown size is 0 when off and -1 when on; an
// unknown rank is nil, which differs from a scalar's empty shape.
func (m Mode) Literal(p core.PartialShape) []int {
	sizes, ranked := p.Sizes()
	if !ranked {
		return nil
	}
	unknown := 0
	if m == NumPy {
		unknown = -1
	}
	for i, size := range sizes {
		if size == core.Unknown {
			sizes[i] = unknown
		}
	}
	return sizes
}
