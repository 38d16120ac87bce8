package gonum_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/gonum"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func counting(n int) []float64 {
	data := make([]float64, n)
	for i := range data {
		data[i] = float64(i + 1)
	}
	return data
}

func dense() *mat.Dense { return mat.NewDense(4, 5, counting(20)) }

func array() np.Array { return np.Borrow(counting(20), []int{4, 5}) }

// equal compares through gonum's own At. A vector counts as a row or a column.
func equal(a np.Array, m mat.Matrix) bool {
	rows, columns := m.Dims()
	var want []float64
	for i := range rows * columns {
		want = append(want, m.At(i/columns, i%columns))
	}
	return (a.NDim() == 1 || slices.Equal(a.Shape(), []int{rows, columns})) && slices.Equal(must(np.ToSlice[float64](np.AsType(a, np.Float64))), want)
}

// checkConversions takes a conversion by its options, which returns both sides and its error.
func checkConversions(t *testing.T, shared bool, convert func(...np.Option) (np.Array, mat.Matrix, error)) {
	t.Helper()
	if _, _, err := convert(np.WithCopy(false)); (err == nil) != shared {
		t.Errorf("forbidding a copy gave %v", err)
	}
	for _, options := range [][]np.Option{{np.WithCopy(true)}, nil} {
		a, m, err := convert(options...)
		if err != nil || !equal(a, m) {
			t.Fatalf("the array is %v, the matrix %v, and the error %v", a, m, err)
		}
		var product mat.Dense // Gonum's BLAS checks strides and lengths.
		product.Mul(m.T(), m)
		if want := shared && options == nil; np.AddInto(a, a, 100) == nil && equal(a, m) != want {
			t.Errorf("with %d options, sharing should be %v", len(options), want)
		}
	}
}

func TestFromMatrix(t *testing.T) {
	for name, c := range map[string]struct {
		matrix mat.Matrix
		shared bool
	}{
		"dense":                 {dense(), true},
		"transposed":            {dense().T(), true},
		"rows":                  {dense().Slice(1, 3, 0, 5), true},
		"part of a row":         {dense().Slice(3, 4, 1, 5), true},
		"one column":            {dense().Slice(0, 4, 4, 5), true},
		"vector":                {dense().ColView(2), true},
		"transposed vector":     {dense().ColView(2).T(), true},
		"block":                 {dense().Slice(1, 4, 2, 5), true},
		"transposed block":      {dense().Slice(1, 4, 3, 5).T(), true},
		"symmetric":             {mat.NewSymDense(3, counting(9)), false},
		"transposed triangular": {mat.NewTriDense(3, mat.Upper, counting(9)).TTri(), false},
		"diagonal":              {mat.NewDiagDense(3, counting(3)), false},
		"banded":                {mat.NewBandDense(3, 4, 0, 1, counting(6)), false},
	} {
		t.Run(name, func(t *testing.T) {
			checkConversions(t, c.shared, func(options ...np.Option) (np.Array, mat.Matrix, error) {
				a := gonum.FromMatrix(c.matrix, options...)
				return a, c.matrix, a.Err()
			})
		})
	}
}

type opaqueVector struct{ mat.Vector }

func TestFromVector(t *testing.T) {
	for name, c := range map[string]struct {
		vector mat.Vector
		shared bool
	}{
		"row":        {dense().RowView(3), true},
		"column":     {dense().ColView(4), true},
		"transposed": {mat.NewVecDense(3, counting(3)).TVec(), true},
		"opaque":     {opaqueVector{dense().ColView(1)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			checkConversions(t, c.shared, func(options ...np.Option) (np.Array, mat.Matrix, error) {
				a := gonum.FromVector(c.vector, options...)
				if a.Err() == nil && a.NDim() != 1 {
					t.Errorf("the shape is %v", a.Shape())
				}
				return a, c.vector, a.Err()
			})
		})
	}
}

func TestToDenseAndToVecDense(t *testing.T) {
	for name, c := range map[string]struct {
		array  np.Array
		shared bool
	}{
		"whole":              {array(), true},
		"block":              {array().At(np.Span(1, 4), np.Span(2, 5)), true},
		"every other row":    {array().At(np.Slice(0, 4, 2)), true},
		"one column":         {array().At(np.Whole(), np.Span(4, 5)), true},
		"transposed row":     {np.Transpose(array().At(np.Span(1, 2))), true},
		"new axis":           {array().At(np.NewAxis(), np.I(2)), true},
		"transposed":         {np.Transpose(array()), false},
		"every other column": {array().At(np.Whole(), np.Slice(0, 5, 2)), false},
		"upside down":        {np.Flip(array(), np.Axis(0)), false},
		"broadcast":          {np.BroadcastTo(array().At(np.I(0)), []int{2, 5}), false},
		"float16":            {np.AsType(array(), np.Float16), false},
		"integers":           {np.AsType(array(), np.Int32), false},
		"row":                {array().At(np.I(3)), true},
		"column":             {array().At(np.Whole(), np.I(4)), true},
		"one element":        {np.Flip(array().At(np.I(1))).At(np.Span(0, 1)), true},
		"reversed":           {np.Flip(array().At(np.I(1))), false},
	} {
		t.Run(name, func(t *testing.T) {
			checkConversions(t, c.shared, func(options ...np.Option) (a np.Array, m mat.Matrix, err error) {
				if c.array.NDim() == 1 {
					m, err = gonum.ToVecDense(c.array, options...)
				} else {
					m, err = gonum.ToDense(c.array, options...)
				}
				return c.array, m, err
			})
		})
	}
}

func TestComplexMatrices(t *testing.T) {
	m := mat.NewCDense(2, 3, []complex128{1i, 2, 3i, 4, 5i, 6})
	for _, c := range []struct {
		matrix mat.CMatrix
		want   []complex128
	}{
		{m, []complex128{1i, 2, 3i, 4, 5i, 6}},
		{m.T(), []complex128{1i, 4, 2, 5i, 3i, 6}},
		{m.H(), []complex128{-1i, 4, 2, -5i, -3i, 6}},
		{m.Slice(0, 2, 1, 3), []complex128{2, 3i, 5i, 6}},
	} {
		a := gonum.FromCMatrix(c.matrix)
		if got := must(np.ToSlice[complex128](a)); !slices.Equal(got, c.want) || !mat.CEqual(must(gonum.ToCDense(a)), c.matrix) {
			t.Errorf("got %v, want %v, there and back", got, c.want)
		}
	}
	if must(gonum.ToCDense(gonum.FromCMatrix(m))).Set(1, 2, 9i); m.At(1, 2) != 9i {
		t.Error("going there and back made a copy")
	}
}

func TestEmptyGoesThereAndBack(t *testing.T) {
	matrix, vector := gonum.FromMatrix(&mat.Dense{}), gonum.FromVector(&mat.VecDense{})
	if !slices.Equal(matrix.Shape(), []int{0, 0}) || !slices.Equal(vector.Shape(), []int{0}) {
		t.Fatal(matrix, vector)
	}
	if !must(gonum.ToDense(matrix)).IsEmpty() || !must(gonum.ToVecDense(vector)).IsEmpty() {
		t.Error("gonum does not take them for empty")
	}
}

func TestReleaseNeverRecyclesSharedMemory(t *testing.T) {
	shape := []int{64, 64}
	a := np.Add(np.Zeros(shape), 1)
	block := a.At(np.Span(1, 63), np.Span(1, 63))
	lent, theirs := must(gonum.ToDense(block)), mat.NewDense(64, 64, nil)
	if err := errors.Join(a.Release(), block.Release(), gonum.FromMatrix(theirs).Release()); err != nil {
		t.Fatal(err)
	}
	for range 8 {
		np.Add(np.Zeros(shape), 2)
	}
	if mat.Max(lent) != 1 || mat.Max(theirs) != 0 {
		t.Error("another array was computed in a matrix's memory")
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	toDense := func(a np.Array) error { _, err := gonum.ToDense(a); return err }
	_, notAVector := gonum.ToVecDense(array())
	for _, c := range []struct {
		err, kind error
		words     string
	}{
		{toDense(np.Ones([]int{2})), core.ErrShape, "two axes"},
		{notAVector, core.ErrShape, "a vector one"},
		{toDense(np.Ones([]int{0, 3})), core.ErrShape, "0×0"},
		{toDense(np.Ones([]int{2, 2}, np.As(np.Complex64))), core.ErrDType, "ToCDense"},
		{toDense(np.Array{}), core.ErrArgument, "absent"},
		{gonum.FromMatrix(nil).Err(), core.ErrArgument, "nil"},
		{gonum.FromMatrix(mat.Transpose{}).Err(), core.ErrArgument, "nil"},
		{gonum.FromVector((*mat.VecDense)(nil)).Err(), core.ErrArgument, "nil"},
		{gonum.FromCMatrix(nil).Err(), core.ErrArgument, "nil"},
		{gonum.FromMatrix(mat.NewDiagDense(1<<20, nil)).Err(), core.ErrLimit, "1048576"},
		{gonum.FromMatrix(dense(), np.KeepDims()).Err(), core.ErrArgument, "keepdims"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.words) {
			t.Errorf("got %v, want %q about %q", c.err, c.kind, c.words)
		}
	}
}
