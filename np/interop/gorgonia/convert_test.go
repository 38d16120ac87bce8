package gorgonia_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/gorgonia"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachIndex visits the positions of a shape in row-major order.
func eachIndex(shape []int, visit func(at []int)) {
	at := make([]int, len(shape))
	for range core.Shape(shape).Len() {
		visit(at)
		for axis := len(at) - 1; axis >= 0; axis-- {
			if at[axis]++; at[axis] < shape[axis] {
				break
			}
			at[axis] = 0
		}
	}
}

// elements reads a tensor with gorgonia's own At, which owes nothing to the code under test.
func elements(t tensor.Tensor) (all []any) {
	eachIndex(t.Shape(), func(at []int) { all = append(all, must(t.At(at...))) })
	return all
}

func checkEqual(t *testing.T, a np.Array, d tensor.Tensor) {
	t.Helper()
	got := must(np.ToSlice[float64](a))
	if !slices.Equal(a.Shape(), []int(d.Shape())) || fmt.Sprint(got) != fmt.Sprint(elements(d)) {
		t.Errorf("the array is %v %v, and the tensor %v %v", a.Shape(), got, d.Shape(), elements(d))
	}
}

// shares writes to the tensor's last element, and reports whether the array changed.
func shares(t *testing.T, a np.Array, d tensor.Tensor) bool {
	t.Helper()
	last := slices.Clone(d.Shape())
	for axis := range last {
		last[axis]--
	}
	if err := d.SetAt(-1.0, last...); err != nil {
		t.Fatal(err)
	}
	return must(np.Item[float64](a, last...)) == -1
}

func counting(shape ...int) *tensor.Dense {
	return tensor.New(tensor.WithShape(shape...), tensor.WithBacking(tensor.Range(tensor.Float64, 0, core.Shape(shape).Len())))
}

func transposed(t tensor.Tensor, axes ...int) tensor.Tensor { return must(t, t.T(axes...)) }

func fortran(shape ...int) *tensor.Dense {
	return tensor.New(tensor.WithShape(shape...), tensor.AsFortran(tensor.Range(tensor.Float64, 0, core.Shape(shape).Len())))
}

func TestFromTensorSharesEvenlySpacedElements(t *testing.T) {
	for name, c := range map[string]struct {
		tensor tensor.Tensor
		shared bool
	}{
		"scalar":              {tensor.New(tensor.FromScalar(7.0)), true},
		"whole":               {counting(2, 3, 4), true},
		"one element":         {counting(1, 1), true},
		"transposed":          {transposed(counting(2, 3, 4), 1, 2, 0), true},
		"transposed vector":   {transposed(counting(1, 4)), true},
		"column-major":        {fortran(2, 3), true},
		"column-major vector": {fortran(3, 1), true},
		"rows":                {must(counting(4, 3).Slice(tensor.S(1, 3))), true},
		"column":              {must(counting(4, 3).Slice(nil, tensor.S(1))), true},
		"every other column":  {must(counting(3, 4).Slice(nil, tensor.S(0, 4, 2))), true},
		"block":               {must(counting(4, 4).Slice(tensor.S(1, 4), tensor.S(1, 4))), true},
		"transposed block":    {transposed(must(counting(4, 5).Slice(tensor.S(1, 3), tensor.S(1, 4)))), true},
	} {
		t.Run(name, func(t *testing.T) {
			a, copied := gorgonia.FromTensor(c.tensor), gorgonia.FromTensor(c.tensor, np.WithCopy(true))
			checkEqual(t, a, c.tensor)
			checkEqual(t, copied, c.tensor)
			if err := gorgonia.FromTensor(c.tensor, np.WithCopy(false)).Err(); (err == nil) != c.shared {
				t.Errorf("forbidding a copy gave %v", err)
			}
			if shares(t, a, c.tensor) != c.shared || shares(t, copied, c.tensor) {
				t.Errorf("only the first array may share, and it must be %v that it does", c.shared)
			}
		})
	}
}

func TestToTensorSharesWhatGorgoniaCanDescribe(t *testing.T) {
	cube := func() np.Array { return np.Reshape(np.FromSlice(counting(24).Float64s()), []int{2, 3, 4}) }
	for name, c := range map[string]struct {
		array  np.Array
		shared bool
	}{
		"scalar":               {cube().At(np.I(1), np.I(1), np.I(1)), true},
		"whole":                {cube(), true},
		"rows":                 {cube().At(np.I(1), np.Span(1, 3)), true},
		"transposed":           {np.Transpose(cube()), true},
		"moved axis":           {np.MoveAxis(cube(), 0, 2), true},
		"transposed, new axis": {np.ExpandDims(np.Transpose(cube()), 1), true},
		"column":               {cube().At(np.I(0), np.Whole(), np.I(1)), false},
		"block":                {cube().At(np.Whole(), np.Span(0, 2)), false},
		"reversed":             {np.Flip(cube()), false},
		"broadcast":            {np.BroadcastTo(cube(), []int{2, 2, 3, 4}), false},
	} {
		t.Run(name, func(t *testing.T) {
			d, copied := must(gorgonia.ToTensor(c.array)), must(gorgonia.ToTensor(c.array, np.WithCopy(true)))
			checkEqual(t, c.array, d)
			checkEqual(t, c.array, copied)
			checkEqual(t, np.Multiply(c.array, 2), must(tensor.Add(d, copied)))
			if _, err := gorgonia.ToTensor(c.array, np.WithCopy(false)); (err == nil) != c.shared {
				t.Errorf("forbidding a copy gave %v", err)
			}
			if shares(t, c.array, copied) || shares(t, c.array, d) != c.shared {
				t.Errorf("only the first tensor may share, and it must be %v that it does", c.shared)
			}
		})
	}
}

func TestEveryTypeGoesThereAndBack(t *testing.T) {
	for _, data := range []any{
		[]bool{true, false}, []int8{-1, 2}, []int16{-1, 2}, []int32{-1, 2}, []int64{-1, 2}, []uint8{1, 2}, []uint16{1, 2}, []uint32{1, 2},
		[]uint64{1, 2}, []float32{1.5, 2}, []float64{1.5, 2}, []complex64{1i, 2}, []complex128{1i, 2}, []int{-1, 2}, []uint{1, 2},
	} {
		a := gorgonia.FromTensor(tensor.New(tensor.WithBacking(data)))
		back, element := must(gorgonia.ToTensor(a)), reflect.TypeOf(data).Elem()
		if fmt.Sprint(back.Data()) != fmt.Sprint(data) || back.Dtype().Name() != a.DType().String() || back.Dtype().Size() != element.Size() {
			t.Errorf("%#v became %v, and then %#v", data, a.DType(), back.Data())
		}
	}
}

func TestReleaseNeverRecyclesSharedMemory(t *testing.T) {
	shape := []int{64, 64}
	for _, view := range []func(np.Array) np.Array{
		func(a np.Array) np.Array { return a },
		func(a np.Array) np.Array { return np.Transpose(a) },
		func(a np.Array) np.Array { return np.Flip(a) },
	} {
		a := np.Add(np.Zeros(shape), 1)
		b := view(a)
		lent, theirs := must(gorgonia.ToTensor(b)), tensor.Ones(tensor.Float64, shape...)
		for _, x := range []np.Array{a, b, gorgonia.FromTensor(theirs)} {
			_ = x.Release()
		}
		for range 8 {
			np.Add(np.Zeros(shape), 2)
		}
		if slices.Contains(lent.Float64s(), 2) || slices.Contains(theirs.Float64s(), 2) {
			t.Error("another array was computed in a tensor's memory")
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	to := func(a np.Array, options ...np.Option) error { _, err := gorgonia.ToTensor(a, options...); return err }
	from := func(d tensor.Tensor) error { return gorgonia.FromTensor(d).Err() }
	released := np.Ones([]int{2})
	_ = released.Release()
	short := counting(2, 3)
	short.Raw = short.Raw[:16]
	for _, c := range []struct {
		err, kind error
		words     string
	}{
		{to(np.Ones([]int{2}, np.As(np.Float16))), core.ErrDType, "gorgonia has no float16"},
		{to(np.Ones([]int{2}, np.As(np.BFloat16))), core.ErrDType, "gorgonia has no bfloat16"},
		{to(np.Ones([]int{0, 3})), core.ErrShape, "no elements"},
		{to(np.Array{}), core.ErrArgument, "absent"},
		{to(released), core.ErrState, "Release"},
		{to(np.Ones([]int{2}), np.Axis(0)), core.ErrArgument, "axis"},
		{from(nil), core.ErrArgument, "nil"},
		{from((*tensor.Dense)(nil)), core.ErrArgument, "nil"},
		{from(new(tensor.Dense)), core.ErrDType, "no dtype"},
		{from(short), core.ErrShape, "does not lie within"},
		{from(tensor.New(tensor.WithBacking([]string{"a", "b"}))), core.ErrDType, "string"},
		{from(tensor.New(tensor.WithBacking([]float32{1, 2}, []bool{true, false}))), core.ErrArgument, "mask"},
		{from(tensor.CSRFromCoord(tensor.Shape{2, 2}, []int{0}, []int{1}, []float64{1})), core.ErrArgument, "not dense"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.words) {
			t.Errorf("got %v, want %q about %q", c.err, c.kind, c.words)
		}
	}
}
