package detect

import (
	"cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// Bins is how a region is cut up. Functions that embed it take images (batch, channels, height, width)
// and regions (count, 5), each an image's number and a box, and give (count, channels, Rows, Columns).
// A region with a negative image gives zeros, and no gradient goes to the regions.
type Bins struct {
	Rows, Columns int
	Scale         float64 // from the regions' coordinates to pixels
}

// maxSamples bounds the points in a bin, whose number can follow from the data.
const maxSamples = 1 << 20

func (b Bins) check(x, regions value, width int) error {
	switch {
	case regions.Err() != nil:
		return regions.Err()
	case !x.DType().IsFloat() || regions.DType().IsComplex():
		return core.Errorf(core.ErrDType, "%v and %v must be real floats; convert them first", x, regions)
	case x.Rank() != 4 || x.Size(2) == 0 || x.Size(3) == 0 || regions.Rank() != 2 || regions.Size(1) != width:
		return core.Errorf(core.ErrShape, "%v and %v must be images (batch, channels, height, width) that have pixels, and regions (count, %d)", x, regions, width)
	case b.Rows < 1 || b.Columns < 1:
		return core.Errorf(core.ErrShape, "%d rows and %d columns make no bins", b.Rows, b.Columns)
	}
	_, err := core.ByteSize(core.Uint8, []int{max(regions.Size(0), 1), b.Rows, b.Columns})
	return err
}

// A tap is a pixel, or a position along one axis, and its share in a bin.
type tap[T float] struct {
	at     int
	weight T
}

// A footprint appends the taps of one bin of a region.
type footprint[T float] func(taps []tap[T], row, column int) []tap[T]

// A weighing is a pool that is linear in the images. Its bins fall into a grid of groups, each of which
// reads channels of its own.
type weighing[T float] struct {
	Bins
	groupRows, groupColumns int
	plan                    func(box []T, height, width int) (footprint[T], error)
}

func (w weighing[T]) pool(x, regions value) value {
	groups := w.groupRows * w.groupColumns
	if x.Size(1)%groups != 0 {
		return core.Failf(core.ErrShape, "the channels of %v must divide among %d by %d groups of bins", x, w.groupRows, w.groupColumns)
	}
	// With the channels last, a tap reads adjacent elements.
	grouped := core.Reshape(x, []int{x.Size(0), x.Size(1) / groups, groups, x.Size(2), x.Size(3)})
	pixels := core.Cast(fn.Direct.MoveAxis(grouped, 1, 4), core.DTypeOf[T]())
	if err := pixels.Err(); err != nil {
		return pixels
	}
	return core.Cast(fn.Direct.MoveAxis(w.apply(pixels, regions, pixels.Shape(), false), 3, 1), x.DType())
}

// apply takes pixels, of the given shape, to bins (count, rows, columns, channels), or is the transpose of that.
func (w weighing[T]) apply(x, regions value, shape []int, transposed bool) value {
	result := []int{regions.Size(0), w.Rows, w.Columns, shape[4]}
	if transposed {
		result = shape
	}
	run := func(in []value) (value, error) {
		out, to := zeros[T](result...)
		from, err := read[T](in[0])
		boxes, boxErr := read[T](in[1])
		if err = cmp.Or(err, boxErr); err != nil || shape[4] == 0 {
			return out, err
		}
		work, width := len(to), in[1].Size(1)
		if transposed { // Regions share pixels.
			work = 0
		}
		return out, each(in[1].Size(0), work, func(i int) error {
			size := w.Rows * w.Columns * shape[4]
			if transposed {
				return w.visit(boxes[i*width:][:width], shape, to, from[i*size:], spread)
			}
			return w.visit(boxes[i*width:][:width], shape, from, to[i*size:], collect)
		})
	}
	y := callback("region pooling", run, run, core.Signature{DType: core.DTypeOf[T](), Shape: result}, x, regions)
	return core.WithGradient(y, []value{x}, func(seed value) []value { return []value{w.apply(seed, regions, shape, !transposed)} })
}

// visit calls move with each bin of a region, its group's pixels and its taps.
func (w weighing[T]) visit(region []T, shape []int, pixels, bins []T, move func(bin, pixels []T, taps []tap[T])) error {
	switch exists := shape[0] > 0 && region[0] < T(shape[0]); {
	case region[0] <= -1:
		return nil
	case !exists:
		return core.Errorf(core.ErrIndex, "a region lies in image %v, and there are %d", region[0], shape[0])
	}
	tapsOf, err := w.plan(region[1:], shape[2], shape[3])
	if err != nil {
		return err
	}
	var taps []tap[T]
	channels := shape[4]
	for row := range w.Rows {
		for column := range w.Columns {
			group := row*w.groupRows/w.Rows*w.groupColumns + column*w.groupColumns/w.Columns
			taps = tapsOf(taps[:0], row, column)
			move(bins[(row*w.Columns+column)*channels:][:channels], pixels[(int(region[0])*shape[1]+group)*shape[2]*shape[3]*channels:], taps)
		}
	}
	return nil
}

func collect[T float](bin, pixels []T, taps []tap[T]) {
	n := len(bin)
	for ; len(taps) >= 4; taps = taps[4:] {
		a, b, c, d := pixels[taps[0].at*n:][:n], pixels[taps[1].at*n:][:n], pixels[taps[2].at*n:][:n], pixels[taps[3].at*n:][:n]
		wa, wb, wc, wd := taps[0].weight, taps[1].weight, taps[2].weight, taps[3].weight
		for i := range bin {
			bin[i] += wa*a[i] + wb*b[i] + (wc*c[i] + wd*d[i])
		}
	}
	for _, t := range taps {
		for i, v := range pixels[t.at*n:][:n] {
			bin[i] += t.weight * v
		}
	}
}

func spread[T float](bin, pixels []T, taps []tap[T]) {
	for _, t := range taps {
		pixel := pixels[t.at*len(bin):][:len(bin)]
		for i, v := range bin {
			pixel[i] += t.weight * v
		}
	}
}

// crossed appends the pixels at which taps of rows and of columns cross.
func crossed[T float](taps, rows, columns []tap[T], width int) []tap[T] {
	for _, r := range rows {
		for _, c := range columns {
			taps = append(taps, tap[T]{r.at*width + c.at, r.weight * c.weight})
		}
	}
	return taps
}

// separable returns the footprint of bins whose rows and columns have these taps.
func separable[T float](rows, columns [][]tap[T], width int) footprint[T] {
	return func(taps []tap[T], row, column int) []tap[T] { return crossed(taps, rows[row], columns[column], width) }
}
