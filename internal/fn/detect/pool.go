package detect

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// MaxPool is ROI pooling: the largest of each bin's pixels, or zero if it has none or its image does not
// exist. A box's corners are scaled and then rounded to pixels, which it includes.
type MaxPool struct{ Bins }

func (f MaxPool) Expand(in []value) value {
	x, regions := in[0], in[1]
	if err := f.check(x, regions, 5); err != nil {
		return core.Fail(err)
	}
	shape := []int{regions.Size(0), x.Size(1), f.Rows, f.Columns}
	if x.Len() == 0 {
		return core.Copy(core.Full(shape, 0, x.DType()))
	}
	x = core.Transpose(x, []int{0, 2, 3, 1})
	at := callback("region pooling", maxPooler[float32](f).run, maxPooler[float64](f).run, core.Signature{DType: core.Int64, Shape: shape}, x, regions)
	largest := core.Gather(core.Reshape(x, []int{x.Len()}), []value{at})
	return fn.Direct.In(x.DType()).Where(fn.Direct.In(core.Int64).Less(at, 0), 0, largest)
}

// A span is the pixels of a bin along one axis.
type span struct{ start, end int }

// spans cuts length into bins from start, rounds them outwards, moves them by shift, and keeps what lies within size.
func spans[T float](start, length T, shift float64, bins, size int) []span {
	all := make([]span, bins)
	edge := func(i int, round func(float64) float64) int {
		if at := round(float64(times(T(i), length/T(bins))+start)) + shift; at > 0 {
			return int(min(at, float64(size)))
		}
		return 0
	}
	for i := range all {
		all[i] = span{edge(i, math.Floor), edge(i+1, math.Ceil)}
	}
	return all
}

type maxPooler[T float] MaxPool

// run finds the row-major position of each bin's largest pixel, or -1. The images have their channels last.
func (f maxPooler[T]) run(in []value) (value, error) {
	batch, height, width, channels := in[0].Size(0), in[0].Size(1), in[0].Size(2), in[0].Size(3)
	out, positions := zeros[int64](in[1].Size(0), channels, f.Rows, f.Columns)
	pixels, err := read[T](in[0])
	regions, regionErr := read[T](in[1])
	if err = cmp.Or(err, regionErr); err != nil {
		return out, err
	}
	return out, each(in[1].Size(0), len(positions), func(i int) error {
		region, next := regions[5*i:], i*channels*f.Rows*f.Columns
		along := func(first, last T, bins, size int) []span {
			start, end := math.Round(float64(first*T(f.Scale))), math.Round(float64(last*T(f.Scale)))
			return spans(0, T(max(end-start+1, 1)), start, bins, size)
		}
		rows, columns := along(region[2], region[4], f.Rows, height), along(region[1], region[3], f.Columns, width)
		if exists := region[0] > -1 && region[0] < T(batch); !exists {
			clear(rows)
		}
		found := make([]int, channels)
		for _, r := range rows {
			for _, c := range columns {
				if r.start < r.end && c.start < c.end {
					findLargest(found, pixels, int(region[0])*height*width, width, r, c)
				} else {
					for channel := range found {
						found[channel] = -1
					}
				}
				for channel, at := range found {
					positions[next+channel*f.Rows*f.Columns] = int64(at)
				}
				next++
			}
		}
		return nil
	})
}

// findLargest sets each channel's position of its first largest element in a bin, which has a pixel.
// Taking the channels in turn leaves no branch to mispredict.
func findLargest[T float](found []int, pixels []T, image, width int, rows, columns span) {
	for channel := range found {
		found[channel] = (image+rows.start*width+columns.start)*len(found) + channel
	}
	for row := rows.start; row < rows.end; row++ {
		for column := columns.start; column < columns.end; column++ {
			first := (image + row*width + column) * len(found)
			for channel, v := range pixels[first:][:len(found)] {
				at := found[channel]
				if v > pixels[at] {
					at = first + channel
				}
				found[channel] = at
			}
		}
	}
}

// MeanPool is position-sensitive ROI pooling: the mean of each bin's pixels. The bins fall into Groups by
// Groups groups, and output channel c of group (i, j) reads channel (c*Groups+i)*Groups+j. A box's
// corners are rounded and then scaled, and it includes them.
type MeanPool struct {
	Bins
	Groups int
}

func (f MeanPool) Expand(in []value) value {
	if err := f.check(in[0], in[1], 5); err != nil {
		return core.Fail(err)
	}
	switch {
	case f.Groups < 1 || f.Groups > in[0].Size(1):
		return core.Failf(core.ErrShape, "%v cannot have %d groups of bins along each axis", in[0], f.Groups)
	case in[0].DType() == core.Float64:
		return meanPool[float64](f, in[0], in[1])
	}
	return meanPool[float32](f, in[0], in[1])
}

func meanPool[T float](f MeanPool, x, regions value) value {
	along := func(first, last T, bins, size int) [][]tap[T] {
		start, end := times(T(math.Round(float64(first))), T(f.Scale)), times(T(math.Round(float64(last))+1), T(f.Scale))
		taps := make([][]tap[T], bins)
		for i, s := range spans(start, max(end-start, 0.1), 0, bins, size) {
			for at := s.start; at < s.end; at++ {
				taps[i] = append(taps[i], tap[T]{at, 1 / T(s.end-s.start)})
			}
		}
		return taps
	}
	return weighing[T]{f.Bins, f.Groups, f.Groups, func(box []T, height, width int) (footprint[T], error) {
		return separable(along(box[1], box[3], f.Rows, height), along(box[0], box[2], f.Columns, width), width), nil
	}}.pool(x, regions)
}
