package np

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/numpy/index"
)

// Widths is an argument of [Pad] with a number for each end of each axis: one for all, a pair
// (before, after) for all axes, or a pair for each axis.
type Widths interface{ int | []int | [][2]int | Array }

// WithConstantValues is constant_values=: what [Pad] adds. It broadcasts to (axes, 2), as [Widths] do.
func WithConstantValues[T Operand](values T) Option {
	return keyword.Value("constant_values", wrap(operand(values).Value()))
}

// WithEndValues is end_values=: where the ramps of [Pad] end, like [WithConstantValues].
func WithEndValues[T Operand](values T) Option {
	return keyword.Value("end_values", wrap(operand(values).Value()))
}

// WithStatLength is stat_length=: how many elements at each end [Pad] takes a statistic of.
func WithStatLength[T Widths](length T) Option { return keyword.Value("stat_length", AsArray(length)) }

// WithReflectType is reflect_type=: "even", or "odd" to mirror the values about the edge's too.
func WithReflectType(kind string) Option { return keyword.Value("reflect_type", kind) }

// WithTrim is trim=: "f" for the front, "b" for the back, or "fb".
func WithTrim(ends string) Option { return keyword.Value("trim", ends) }

// WithBitOrder is bitorder=: "big" or "little".
func WithBitOrder(order string) Option { return keyword.Value("bitorder", order) }

// WithCount is count=.
func WithCount(count int) Option { return keyword.Ints("count", count) }

// axisOrFlat reads an axis whose default is None: all of a's elements, as one vector.
func axisOrFlat(a Array, options []Option, r *keyword.Reader) (x core.Value, axis int) {
	if !keyword.Has(options, "axis") {
		return fn.Direct.Ravel(a.value()), 0
	}
	if x = a.value(); x.Rank() == 0 { // NumPy lets a lone number stand for a vector here.
		x = fn.Direct.Ravel(x)
	}
	return x, r.Int("axis", 0)
}

// editedAxis is axisOrFlat for [Insert] and [Delete], to which a lone number has no axis.
func editedAxis(a Array, options []Option) (x core.Value, axis int, err error) {
	r := keyword.Read(a.Err(), options, "axis")
	if x, axis = axisOrFlat(a, options, &r); keyword.Has(options, "axis") {
		x = a.value()
	}
	return x, axis, r.Err
}

// Tile is numpy.tile: a copy of a, repeated whole so many times along its last axes.
func Tile[T Ints](a Array, reps T) Array {
	return wrap(fn.Apply(fn.Tile{Reps: intList(reps)}, a.value()))
}

// Repeat is numpy.repeat: a copy in which each position of [Axis], or else each element, occurs so many
// times. There is one count, or one for each position.
func Repeat[T Positions](a Array, repeats T, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "axis")
	x, axis := axisOrFlat(a, options, &r)
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(arrange.RepeatEach(x, axis, positionsOf(repeats)))
}

// Roll is numpy.roll: a copy shifted along each [Axis], or else as one vector. Elements that leave at
// one end come back at the other.
func Roll[T Ints](a Array, shift T, options ...Option) Array {
	if r := keyword.Read(a.Err(), options, "axis"); r.Err != nil {
		return fail(r.Err)
	}
	var steps fn.Builder
	return wrap(steps.Finish(arrange.Roll(&steps, a.value(), intList(shift), keyword.GetInts(options, "axis"))))
}

// Resize is numpy.resize: a copy with another shape, filled with a's elements over and over, or with
// zeros if it has none.
func Resize(a Array, shape []int) Array {
	if _, err := core.ByteSize(a.DType(), shape); err != nil {
		return fail(cmp.Or(a.Err(), err))
	}
	if a.Size() == 0 {
		return Zeros(shape, As(a.DType()))
	}
	return wrap(fn.CopyAs(arrange.Cycled(a.value(), core.Shape(shape).Len()), shape))
}

// padKeywords is the keyword that each of Pad's modes takes, if any.
var padKeywords = map[string]string{
	"constant": "constant_values", "linear_ramp": "end_values", "reflect": "reflect_type", "symmetric": "reflect_type",
	"maximum": "stat_length", "mean": "stat_length", "median": "stat_length", "minimum": "stat_length",
}

// Pad is numpy.pad: a copy of a with margins. [WithMode] says what they hold:
//
//	constant, empty                  zeros, or WithConstantValues; the default
//	edge                             the nearest element
//	linear_ramp                      a line from it to zero, or to WithEndValues
//	maximum, mean, median, minimum   that statistic of the axis, or of WithStatLength elements
//	reflect, symmetric               a mirror image without the edge, or with it; see WithReflectType
//	wrap                             the other end of the axis
func Pad[T Widths](a Array, padWidth T, options ...Option) Array {
	f := fn.Pad{Mode: keyword.Get(options, "mode", "constant")}
	own := padKeywords[f.Mode]
	r := keyword.Read(a.Err(), options, strings.Fields("mode "+own)...)
	f.Odd = r.Choice("reflect_type", "even", "odd") == "odd"
	if r.Err == nil {
		f.Widths, r.Err = widthPairs(AsArray(padWidth), a.NDim())
	}
	if r.Err == nil && keyword.Has(options, "stat_length") {
		f.StatLengths, r.Err = widthPairs(keyword.Get(options, own, Array{}), a.NDim())
	}
	if r.Err != nil {
		return fail(r.Err)
	}
	if f.Mode == "empty" {
		f.Mode = "constant"
	}
	if strings.HasSuffix(own, "_values") && keyword.Has(options, own) {
		return wrap(fn.Apply(f, a.value(), arrayKeyword(options, own)))
	}
	return wrap(fn.Apply(f, a.value()))
}

func widthPairs(widths Array, rank int) ([][2]int, error) {
	x := widths.value()
	flat, err := core.ToSlice[int](core.Broadcast(arrange.Integers(x, Int64), []int{rank, 2}))
	if err != nil {
		return nil, err
	}
	pairs := make([][2]int, 0, rank)
	for pair := range slices.Chunk(flat, 2) {
		if slices.Min(pair) < 0 {
			return nil, core.Errorf(core.ErrArgument, "the lengths %v at the ends of axis %d cannot be negative", core.Shape(pair), len(pairs))
		}
		pairs = append(pairs, [2]int(pair))
	}
	return pairs, nil
}

// Places is where [Insert] and [Delete] act: [Positions], a mask, or a [Slice].
type Places interface{ Positions | Index }

func placesOf[T Places](places T, size int) core.Value {
	if item, ok := any(places).(Index); ok {
		return index.Positions(item, size)
	}
	return AsArray(places).value()
}

// Insert is numpy.insert: a copy of a with values before some positions of [Axis], or else of a as a
// vector. The values broadcast, and are converted to a's dtype.
func Insert[P Places, T Operand](a Array, before P, values T, options ...Option) Array {
	x, axis, err := editedAxis(a, options)
	if err != nil {
		return fail(err)
	}
	return wrap(arrange.Insert(fn.Direct, x, axis, placesOf(before, x.Size(axis)), assigned(values, a.DType())))
}

// Delete is numpy.delete: a copy of a without some positions of [Axis], or else of a as a vector.
// The positions decide the result's shape, so they cannot be traced.
func Delete[P Places](a Array, positions P, options ...Option) Array {
	x, axis, err := editedAxis(a, options)
	if err != nil {
		return fail(err)
	}
	return wrap(arrange.Delete(fn.Direct, x, axis, placesOf(positions, x.Size(axis))))
}

// TrimZeros is numpy.trim_zeros, with [WithTrim]: the view without the zeros at both ends of all axes,
// or of those of [Axis]. It cannot be traced.
func TrimZeros(a Array, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "trim", "axis")
	ends := strings.ToLower(r.Choice("trim", "fb", "bf", "f", "b", "FB", "BF", "F", "B"))
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(arrange.TrimZeros(a.value(), keyword.GetInts(options, "axis"), ends != "b", ends != "f"))
}

// PackBits is numpy.packbits, with [WithBitOrder]: uint8 whose bits say which of a's integers or bools
// are not zero, along [Axis] or else as a vector.
func PackBits(a Array, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "axis", "bitorder")
	x, axis := axisOrFlat(a, options, &r)
	little := r.Choice("bitorder", "big", "little") == "little"
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(arrange.PackBits(x, axis, little))
}

// UnpackBits is numpy.unpackbits, which undoes [PackBits], with its options. [WithCount] is the number
// of bits to return or, if negative, to drop.
func UnpackBits(a Array, options ...Option) Array {
	r := keyword.Read(a.Err(), options, "axis", "bitorder", "count")
	x, axis := axisOrFlat(a, options, &r)
	little := r.Choice("bitorder", "big", "little") == "little"
	var count *int
	if keyword.Has(options, "count") {
		count = new(r.Int("count", 0))
	}
	if r.Err != nil {
		return fail(r.Err)
	}
	return wrap(arrange.UnpackBits(x, axis, count, little))
}
