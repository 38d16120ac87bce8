// Package foreign shares memory between arrays and other libraries.
package foreign

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Copying is NumPy's copy keyword. The zero Copying copies only what cannot be shared.
type Copying struct{ always, never bool }

// ReadOptions reads the only option that a conversion has. A failed input's error comes first.
func ReadOptions(inputErr error, options []keyword.Option) (Copying, error) {
	c := Copying{always: keyword.Get(options, "copy", false), never: !keyword.Get(options, "copy", true)}
	return c, cmp.Or(inputErr, keyword.Check(options, "copy"))
}

// Needed reports whether to copy, given what prevents sharing: nothing, if obstacle is empty.
func (c Copying) Needed(obstacle string) (bool, error) {
	if obstacle != "" && c.never {
		return false, core.Errorf(core.ErrArgument, "the memory cannot be shared, because %s, and copy is false", obstacle)
	}
	return obstacle != "" || c.always, nil
}

// Span returns the number of elements from the first of a layout to its last, both included. No
// stride is negative.
func Span(shape, strides []int) int {
	span := 1
	for axis, size := range shape {
		if size == 0 {
			return 0
		}
		span += (size - 1) * strides[axis]
	}
	return span
}

// Fits reports whether another library's array, which starts at its data, also ends within it.
func Fits(a strided.Array) bool {
	if len(a.Strides) != len(a.Shape) {
		return false
	}
	room := len(a.Data) / a.Type.Size()
	for axis, size := range a.Shape {
		if stride := a.Strides[axis]; size < 0 || size > 1 && (stride < 1 || stride > room/(size-1)) {
			return false
		}
	}
	return Span(a.Shape, a.Strides) <= room
}

// Nesting orders the axes from the longest stride to the shortest. If the elements, read in that
// order, are evenly spaced in memory, step is their distance, and otherwise it is 0.
func Nesting(shape, strides []int) (axes []int, step int) {
	var long, unit []int
	for axis, size := range shape {
		if size > 1 {
			long = append(long, axis)
		} else {
			unit = append(unit, axis)
		}
	}
	slices.SortStableFunc(long, func(i, j int) int { return cmp.Compare(strides[j], strides[i]) })
	step = 1
	for i, axis := range long {
		if step = strides[axis]; step < 1 || i > 0 && strides[long[i-1]] != step*shape[axis] {
			return nil, 0
		}
	}
	return append(unit, long...), step
}

// Permute returns sizes in the order of axes, and the axes that undo that.
func Permute(sizes, axes []int) (permuted, back []int) {
	permuted, back = make([]int, len(axes)), make([]int, len(axes))
	for i, axis := range axes {
		permuted[i], back[axis] = sizes[axis], i
	}
	return permuted, back
}

// Adopt returns a value of another library's array. Release never recycles memory that it shares.
func Adopt(a strided.Array, c Copying) core.Value {
	x := core.FromStrided(a)
	if c.always && x.Err() == nil {
		return core.Copy(x)
	}
	return x
}

// Lend returns the memory from x's first element to its last, for another library to keep: Release
// no longer recycles it. X has elements, and no negative stride on an axis that has several.
func Lend(x core.Value) ([]byte, error) {
	first := slices.Repeat([]core.Range{{Step: 1, Count: 1}}, x.Rank())
	start, err := core.Slice(core.StopGradient(x), first).Bytes()
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(unsafe.SliceData(start), Span(x.Shape(), x.Strides())*x.DType().Size()), nil
}

// CheckHost returns an error unless x has data that Go can address.
func CheckHost(x core.Value) error {
	switch {
	case x.Err() != nil:
		return x.Err()
	case x.IsSymbolic():
		return core.Errorf(core.ErrState, "%v is symbolic: it has no data until its program runs", x)
	case x.Device() != core.CPU():
		return core.Errorf(core.ErrDevice, "%v is on %v; move it to the host first", x, x.Device())
	}
	return nil
}
