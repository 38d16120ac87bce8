package detect

import (
	"math"

	"github.com/mxnp/mxnp/core"
)

// Align is ROI align: each bin is the mean of a grid of bilinear samples. A sample more than a pixel
// outside the image is zero. Unless Aligned, a box is at least one pixel wide and high.
type Align struct {
	Bins
	Samples           int  // along each axis of a bin; if zero, its size in pixels, rounded up
	Aligned           bool // a pixel's centre lies at a half, and not at a whole number
	PositionSensitive bool // output channel c reads channel (c*Rows+row)*Columns+column
	Rotated           bool // a box is (centre x, centre y, width, height, degrees anticlockwise)
}

func (f Align) Expand(in []value) value {
	width := 5
	if f.Rotated {
		width++
	}
	if err := f.check(in[0], in[1], width); err != nil {
		return core.Fail(err)
	}
	switch {
	case f.Samples < 0 || float64(f.Samples)*float64(f.Samples) > maxSamples:
		return core.Failf(core.ErrArgument, "a bin cannot have %d samples along each axis: the range is 0 to 1024", f.Samples)
	case in[0].DType() == core.Float64:
		return aligner[float64](f).pool(in[0], in[1])
	}
	return aligner[float32](f).pool(in[0], in[1])
}

type aligner[T float] Align

func (f aligner[T]) pool(x, regions value) value {
	w := weighing[T]{f.Bins, 1, 1, f.upright}
	if f.PositionSensitive {
		w.groupRows, w.groupColumns = f.Rows, f.Columns
	}
	if f.Rotated {
		w.plan = f.rotated
	}
	return w.pool(x, regions)
}

// A ruler places samples along one axis of a box.
type ruler[T float] struct {
	start, bin T
	samples    int
}

func (r ruler[T]) at(bin, sample int) T {
	return r.start + times(T(bin), r.bin) + (T(sample)+0.5)*r.bin/T(r.samples)
}

func (f aligner[T]) rulers(left, top, width, height T) (across, down ruler[T], err error) {
	across, down = ruler[T]{left, width / T(f.Columns), f.Samples}, ruler[T]{top, height / T(f.Rows), f.Samples}
	if f.Samples == 0 {
		columns, rows := max(math.Ceil(float64(across.bin)), 1), max(math.Ceil(float64(down.bin)), 1)
		if !(columns*rows <= maxSamples) {
			return across, down, core.Errorf(core.ErrArgument, "a region of %v by %v pixels is too large to sample at each; give the number of samples", width, height)
		}
		across.samples, down.samples = int(columns), int(rows)
	}
	return across, down, nil
}

func (f aligner[T]) upright(box []T, height, width int) (footprint[T], error) {
	var shift T
	if f.Aligned {
		shift = 0.5
	}
	pixel := func(i int) T { return times(box[i], T(f.Scale)) - shift }
	w, h := pixel(2)-pixel(0), pixel(3)-pixel(1)
	if !f.Aligned {
		w, h = max(w, 1), max(h, 1)
	}
	across, down, err := f.rulers(pixel(0), pixel(1), w, h)
	if err != nil {
		return nil, err
	}
	return separable(down.taps(f.Rows, height), across.taps(f.Columns, width), width), nil
}

// taps returns what each bin reads from an axis of the given size.
func (r ruler[T]) taps(bins, size int) [][]tap[T] {
	all := make([][]tap[T], bins)
	for bin := range all {
		all[bin] = make([]tap[T], 0, 4)
		for sample := range r.samples {
			all[bin] = interpolate(all[bin], r.at(bin, sample), size, 1/T(r.samples))
		}
	}
	return all
}

// interpolate adds the neighbours of a point to taps, where the previous point's may be already.
func interpolate[T float](taps []tap[T], at T, size int, weight T) []tap[T] {
	if near := at >= -1 && at <= T(size); !near {
		return taps
	}
	add := func(position int, share T) {
		for i := max(len(taps)-2, 0); i < len(taps); i++ {
			if taps[i].at == position {
				taps[i].weight += share * weight
				return
			}
		}
		taps = append(taps, tap[T]{position, share * weight})
	}
	at = max(at, 0)
	if before := int(at); before >= size-1 {
		add(size-1, 1)
	} else {
		add(before, 1-(at-T(before)))
		add(before+1, at-T(before))
	}
	return taps
}

func (f aligner[T]) rotated(box []T, height, width int) (footprint[T], error) {
	scale := T(f.Scale)
	w, h := max(box[2]*scale, 1), max(box[3]*scale, 1)
	across, down, err := f.rulers(-w/2, -h/2, w, h)
	sine, cosine := math.Sincos(float64(box[4]) * math.Pi / 180)
	sin, cos := T(sine), T(cosine)
	var rows, columns []tap[T]
	return func(taps []tap[T], row, column int) []tap[T] {
		for i := range down.samples {
			for j := range across.samples {
				x, y := across.at(column, j), down.at(row, i)
				rows = interpolate(rows[:0], y*cos-x*sin+box[1]*scale, height, 1/T(down.samples))
				columns = interpolate(columns[:0], x*cos+y*sin+box[0]*scale, width, 1/T(across.samples))
				taps = crossed(taps, rows, columns, width)
			}
		}
		return taps
	}, err
}
