package gemm

import (
	"bytes"
	"math"
	"testing"

	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/strided"
)

// sparseProduct returns a product that is large enough for the zeros of one operand to be skipped.
func sparseProduct(f fixture.Maker) (dst, sparse, dense strided.Array) {
	m, n, k := 16+f.IntN(fixture.Pick(f, 20, 150)), 57+f.IntN(220), 24+f.IntN(fixture.Pick(f, 50, 350))
	order := func() fixture.Order { return fixture.Pick(f, fixture.RowMajor, fixture.Transposed, f.AnyOrder()) }
	sparse = f.Thin(f.Random(strided.Float32, []int{m, k}, order()), fixture.Pick(f, 0.5, 0.7, 0.85, 0.95, 1))
	if values, every := fixture.Values(sparse), 2+f.IntN(3); f.IntN(2) == 0 { // Some rows have no zeros.
		for i := range values {
			if i/k%every == 0 && values[i] == 0 {
				values[i] = complex(float64(1+f.IntN(8))/8, 0)
			}
		}
		fixture.Set(sparse, values)
	}
	return f.Blank(strided.Float32, []int{m, n}, order()), sparse, f.Random(strided.Float32, []int{k, n}, order())
}

func transposed(a strided.Array) strided.Array {
	a.Shape, a.Strides = []int{a.Shape[1], a.Shape[0]}, []int{a.Strides[1], a.Strides[0]}
	return a
}

func eachSparse(t *testing.T, trials int, test func(t *testing.T, f fixture.Maker, dst, sparse, dense strided.Array)) {
	fixture.EachLevel(t, func(t *testing.T) {
		for seed := range fixture.Trials(trials) {
			t.Run("", func(t *testing.T) {
				f := fixture.New(t, seed)
				dst, sparse, dense := sparseProduct(f)
				test(t, f, dst, sparse, dense)
			})
		}
	})
}

func TestProductsWithManyZeros(t *testing.T) {
	eachSparse(t, 40, func(t *testing.T, _ fixture.Maker, dst, sparse, dense strided.Array) {
		check(t, dst, sparse, dense)
		check(t, transposed(dst), transposed(dense), transposed(sparse))
		fixture.CheckRepeatable(t, dst, func() { Multiply(&dst, &sparse, &dense) })
	})
}

func TestSkippingZerosChangesNoBit(t *testing.T) {
	eachSparse(t, 40, func(t *testing.T, _ fixture.Maker, dst, sparse, dense strided.Array) {
		// With these rows of dense at zero, it cannot matter what the other operand has for them.
		x, y, k, n := fixture.Values(sparse), fixture.Values(dense), dense.Shape[0], dense.Shape[1]
		for i := range y {
			if i/n%8 != 0 {
				y[i] = 0
			}
		}
		fixture.Set(dense, y)
		Multiply(&dst, &sparse, &dense)
		want := bytes.Clone(dst.Data)
		for i := range x {
			if i%k%8 != 0 {
				x[i] = 1
			}
		}
		fixture.Set(sparse, x)
		if Multiply(&dst, &sparse, &dense); !bytes.Equal(dst.Data, want) {
			t.Errorf("%+v times %+v", sparse.Layout, dense.Layout)
		}
	})
}

func TestZeroTimesInfinityIsNaN(t *testing.T) {
	eachSparse(t, 24, func(t *testing.T, f fixture.Maker, dst, sparse, dense strided.Array) {
		x, y, k, n := fixture.Values(sparse), fixture.Values(dense), dense.Shape[0], dense.Shape[1]
		nan, special := f.IntN(len(x)), f.IntN(len(y))
		x[nan], y[special] = complex(math.NaN(), 0), complex(fixture.Pick(f, math.Inf(1), math.Inf(-1), math.NaN()), 0)
		fixture.Set(sparse, x)
		fixture.Set(dense, y)
		Multiply(&dst, &sparse, &dense)
		for i, got := range fixture.Values(dst) {
			want := i/n == nan/k || i%n == special%n && math.IsNaN(real(x[i/n*k+special/n])*real(y[special]))
			if math.IsNaN(real(got)) != want {
				t.Fatalf("%v times %v: element %d is %v", sparse.Shape, dense.Shape, i, got)
			}
		}
	})
}
