package layer

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// Unfold is im2col. It lays out each window of an image, padded with zeros, as a column:
// (batch, channels * the window's cells, windows).
type Unfold struct{ Windows []op.Window }

func (f Unfold) Expand(in []value) value {
	x := in[0]
	counts, err := CountWindows(x.Shape(), f.Windows)
	if err != nil {
		return core.Fail(err)
	}
	y, cells := padded(x, f.Windows), 1
	for i, w := range slices.Backward(f.Windows) {
		if w.Size > maxUnrolled {
			return core.Failf(core.ErrLimit, "a window of size %d is over the limit of %d", w.Size, maxUnrolled)
		}
		// Each axis of the window goes after the channels, so the last spatial axis keeps its place from the end.
		y = respan(y, 2, 2, 1)
		shifts := make([]value, w.Size)
		for k := range shifts {
			shifts[k] = stepped(y, y.Rank()-len(counts)+i, core.Range{Start: k * w.Dilation, Step: w.Stride, Count: counts[i]})
		}
		y, cells = core.Concat(shifts, 2), product(cells, w.Size)
	}
	return core.Reshape(y, []int{x.Size(0), product(x.Size(1), cells), product(counts...)})
}

// CountWindows returns how many windows fit along each spatial axis of an image of the given shape.
func CountWindows(shape []int, windows []op.Window) ([]int, error) {
	pooled := core.Pool(op.PoolSum, core.Input(core.Float32, shape), core.PoolParams{Windows: windows})
	if err := pooled.Err(); err != nil {
		return nil, err
	}
	return pooled.Shape()[2:], nil
}

// withPadding returns the shape of an image with the windows' padding, and where the image lies in it.
func withPadding(image []int, windows []op.Window) ([]int, []core.Range) {
	shape, ranges := slices.Clone(image), make([]core.Range, len(image))
	for axis, size := range image {
		if ranges[axis] = (core.Range{Step: 1, Count: size}); axis >= 2 {
			w := windows[axis-2]
			ranges[axis].Start, shape[axis] = w.PadBefore, w.PadBefore+size+w.PadAfter
		}
	}
	return shape, ranges
}

func padded(x value, windows []op.Window) value {
	shape, ranges := withPadding(x.Shape(), windows)
	if slices.Equal(shape, x.Shape()) {
		return x
	}
	return core.UpdateSlice(core.Full(shape, 0, x.DType()), ranges, x)
}

// Fold is col2im, the transpose of [Unfold]: it adds columns up into an image of the given spatial size.
type Fold struct {
	Size    []int
	Windows []op.Window
}

func (f Fold) Expand(in []value) value {
	x := in[0]
	plane := append([]int{1, 1}, f.Size...)
	counts, err := CountWindows(plane, f.Windows)
	if err != nil {
		return core.Fail(err)
	}
	cells := 1
	for _, w := range f.Windows {
		cells = product(cells, w.Size)
	}
	if x.Rank() != 3 || x.Size(1)%cells != 0 || x.Size(2) != product(counts...) {
		return core.Failf(core.ErrShape, "%v must have shape (batch, channels * %d, %d) to fold into the size %v", x, cells, product(counts...), core.Shape(f.Size))
	}
	// Unfolding the pixels' numbers, from 1, says where each cell goes. Those of the padding go to 0.
	area, maps := product(f.Size...), x.Size(0)*(x.Size(1)/cells)
	target := core.Reshape(fn.Apply(Unfold{f.Windows}, core.Reshape(ints.Add(core.Iota(area), 1), plane)), []int{product(cells, x.Size(2))})
	updates := core.Cast(core.Transpose(core.Reshape(x, []int{maps, target.Len()}), []int{1, 0}), fn.Wide(x.DType()))
	if err := core.FirstError(target, updates); err != nil {
		return core.Fail(err)
	}
	sums := core.Scatter(core.Full([]int{1 + area, maps}, 0, updates.DType()), []value{target}, updates, true)
	image := core.Cast(core.Transpose(part(sums, 0, 1, area), []int{1, 0}), x.DType())
	return core.Reshape(image, append([]int{x.Size(0), x.Size(1) / cells}, f.Size...))
}

// Correlation is FlowNet's comparison of two images. For each displacement of the second, by
// multiples of DisplacementStride up to MaxDisplacement, and by rows, it gives a channel: the mean
// product, or absolute difference, over the channels and a square window of odd Size.
type Correlation struct {
	Size, Stride, Padding               int
	MaxDisplacement, DisplacementStride int
	Difference                          bool
}

func (f Correlation) Expand(in []value) value {
	a, b, c := in[0], in[1], wide(in[0])
	if err := f.check(a, b); err != nil {
		return core.Fail(err)
	}
	padding := slices.Repeat([]op.Window{{PadBefore: f.Padding, PadAfter: f.Padding}}, 2)
	first, second := padded(a, padding), padded(b, padding)
	margin, reach := f.MaxDisplacement, f.MaxDisplacement/f.DisplacementStride
	rows, columns := first.Size(2)-2*margin, first.Size(3)-2*margin
	moved := func(x value, down, right int) value {
		return part(part(x, 2, margin+down*f.DisplacementStride, rows), 3, margin+right*f.DisplacementStride, columns)
	}
	first = moved(first, 0, 0)
	var maps []value
	for down := -reach; down <= reach; down++ {
		for right := -reach; right <= reach; right++ {
			maps = append(maps, direct.Sum(f.compare(c, first, moved(second, down, right)), 1))
		}
	}
	windows := slices.Repeat([]op.Window{{Size: f.Size, Stride: f.Stride, Dilation: 1}}, 2)
	means := core.Pool(op.PoolMean, core.Concat(maps, 1), core.PoolParams{Windows: windows})
	return direct.As(c.Div(means, a.Size(1)), a.DType())
}

func (f Correlation) compare(c fn.Calc, a, b value) value {
	if !f.Difference {
		return c.Mul(a, b)
	}
	return c.Of(op.PReLU, c.Sub(b, a), -1) // The absolute value, whose slope at a tie is MXNet's.
}

func (f Correlation) check(a, b value) error {
	const most = 1 << 20
	switch {
	case b.Err() != nil:
		return b.Err()
	case a.Rank() != 4 || !slices.Equal(a.Shape(), b.Shape()):
		return core.Errorf(core.ErrShape, "%v and %v must have one shape, (batch, channels, height, width)", a, b)
	case f.Size%2 != 1 || min(f.Stride, f.DisplacementStride) < 1 || min(f.Padding, f.MaxDisplacement) < 0:
		return core.Errorf(core.ErrArgument, "%+v: the size must be odd, the strides positive, and nothing negative", f)
	case max(f.Size, f.Padding, f.MaxDisplacement) > most || f.MaxDisplacement/f.DisplacementStride > 127:
		return core.Errorf(core.ErrLimit, "%+v: sizes run to %d, and the displacements each way to 127", f, most)
	case min(a.Size(2), a.Size(3))+2*f.Padding < 2*f.MaxDisplacement+f.Size:
		return core.Errorf(core.ErrShape, "%v, padded by %d, is too small for a window of %d displaced by %d", a, f.Padding, f.Size, f.MaxDisplacement)
	}
	return checkFloats(a, 0, "")
}
