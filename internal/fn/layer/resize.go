package layer

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// Resize gives an image's spatial axes new sizes. Output i takes input floor(i*in/out), or if Linear
// interpolates at (i+½)*in/out - ½, and at 0 if it is the only one. AlignCorners, which needs
// Linear, makes that i*(in-1)/(out-1).
type Resize struct {
	Size         []fn.Size
	Linear       bool
	AlignCorners bool
}

func (f Resize) Expand(in []value) value {
	x, sizes := in[0], fn.Ints(f.Size)
	if err := checkNewSizes(x, sizes); err != nil {
		return core.Fail(err)
	}
	switch {
	case f.AlignCorners && !f.Linear:
		return core.Failf(core.ErrArgument, "only linear interpolation can align corners")
	case !f.Linear:
		return fresh(nearest(x, sizes), x)
	case !x.DType().IsFloat():
		return core.Fail(checkFloats(x, 0, ""))
	}
	return separably(x, sizes, f.interpolate)
}

// checkNewSizes refuses sizes that cannot replace x's spatial ones.
func checkNewSizes(x value, sizes []int) error {
	if len(sizes) == 0 || x.Rank() != len(sizes)+2 {
		return core.Errorf(core.ErrShape, "%v and the size %v: it takes the axes %s, and a size for each spatial one", x, core.Shape(sizes), imageLayout)
	}
	if slices.Min(sizes) < 1 || slices.Min(x.Shape()[2:]) < 1 {
		return core.Errorf(core.ErrShape, "%v and the size %v: spatial sizes must be positive", x, core.Shape(sizes))
	}
	_, err := core.ByteSize(x.DType(), append(x.Shape()[:2], sizes...))
	return err
}

// fresh returns y, or a copy if it is only a view of x.
func fresh(y, x value) value {
	if y == x || y.IsReadOnly() || core.MayShareMemory(x, y) {
		return core.Copy(y)
	}
	return y
}

// separably resizes one axis at a time. Each leads while it is resized, so that whole rows move at
// once. For the last axis that takes a transposed copy, so its turn comes when the image is smallest.
func separably(x value, sizes []int, resize func(x value, size int) value) value {
	y, axes := direct.As(x, fn.Wide(x.DType())), fn.Span(2, x.Rank())
	if product(sizes...) > product(x.Shape()[2:]...) {
		slices.Reverse(axes)
	}
	for _, axis := range axes {
		if sizes[axis-2] == x.Size(axis) {
			continue
		}
		if y = direct.MoveAxis(y, axis, 0); axis == x.Rank()-1 {
			y = core.Copy(y)
		}
		y = direct.MoveAxis(resize(y, sizes[axis-2]), 0, axis)
	}
	return core.Cast(y, x.DType())
}

func nearest(x value, sizes []int) value {
	shape := slices.Concat(x.Shape()[:2], sizes)
	split, repeated := x.Shape()[:2], x.Shape()[:2]
	for i, size := range sizes {
		axis := 2 + i
		if own := x.Size(axis); size%own != 0 {
			x = fn.Apply(fn.Take{Axis: axis}, x, ints.Div(ints.Mul(core.Iota(size), own), size))
		}
		if x.Err() != nil {
			return x
		}
		split, repeated = append(split, x.Size(axis), 1), append(repeated, x.Size(axis), size/x.Size(axis))
	}
	return core.Reshape(core.Broadcast(core.Reshape(x, split), repeated), shape)
}

// interpolate resizes x's first axis.
func (f Resize) interpolate(x value, size int) value {
	own, exact, c := x.Size(0), direct.In(core.Float64), wide(x)
	var at value
	if f.AlignCorners || size == 1 {
		at = exact.Div(exact.Mul(core.Iota(size), own-1), max(size-1, 1))
	} else {
		at = clamp(exact, exact.Sub(exact.Div(exact.Mul(exact.Add(core.Iota(size), 0.5), own), size), 0.5), 0, own-1)
	}
	before := core.Cast(at, core.Int64)
	after := ints.Of(op.Minimum, ints.Add(before, 1), own-1)
	share := fn.Along(core.Cast(exact.Sub(at, before), c.DType), 0, x.Rank())
	return c.Add(c.Mul(core.Gather(x, []value{before}), c.Sub(1, share)), c.Mul(core.Gather(x, []value{after}), share))
}

// AdaptivePool takes the mean, or the maximum, of windows that give an image's spatial axes new
// sizes. Window i runs from floor(i*in/out) up to ceil((i+1)*in/out).
type AdaptivePool struct {
	Size []int
	Max  bool
}

func (f AdaptivePool) Expand(in []value) value {
	x := in[0]
	if err := checkFloats(x, 0, ""); err != nil {
		return core.Fail(err)
	}
	if err := checkNewSizes(x, f.Size); err != nil {
		return core.Fail(err)
	}
	var windows []op.Window
	for i, size := range f.Size {
		own := x.Size(2 + i)
		if own%size != 0 || len(f.Size) > 3 {
			return separably(x, f.Size, f.pool)
		}
		windows = append(windows, op.Window{Size: own / size, Stride: own / size, Dilation: 1})
	}
	if f.Max {
		return core.Pool(op.PoolMax, x, core.PoolParams{Windows: windows})
	}
	return core.Pool(op.PoolMean, x, core.PoolParams{Windows: windows})
}

// pool folds x's first axis. A window that is shorter than the longest repeats its last position.
func (f AdaptivePool) pool(x value, size int) value {
	own, c := x.Size(0), wide(x)
	start := ints.Div(ints.Mul(core.Iota(size), own), size)
	last := ints.Div(ints.Add(ints.Mul(core.Iota(size), own), own-1), size)
	at := ints.Add(fn.Along(core.Iota(min(own/size+2, own)), 0, 2), start)
	cells, first := core.Gather(x, []value{ints.Of(op.Minimum, at, last)}), core.ReduceParams{Axes: []int{0}}
	if f.Max || cells.Err() != nil {
		return core.Reduce(op.Max, cells, first)
	}
	inside := respan(ints.Of(op.LessEqual, at, last), 2, 2, slices.Repeat([]int{1}, x.Rank()-1)...)
	return c.Div(core.Reduce(op.Sum, c.Where(inside, cells, 0), first), fn.Along(ints.Add(ints.Sub(last, start), 1), 0, x.Rank()))
}
