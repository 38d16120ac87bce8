package gemm

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/kernels/internal/fixture"
	"github.com/mxnp/mxnp/kernels/internal/fuse"
	"github.com/mxnp/mxnp/kernels/strided"
)

// valuesAs returns a's elements once converted to t and broadcast over a batch.
func valuesAs(t strided.Type, a strided.Array, batch []int) []complex128 {
	a.Shape, a.Strides = slices.Clone(a.Shape), slices.Clone(a.Strides)
	for axis, size := range batch {
		if a.Shape[axis] != size {
			a.Shape[axis], a.Strides[axis] = size, 0
		}
	}
	converted := strided.Array{Layout: strided.RowMajor(t, a.Shape), Data: make([]byte, a.Len()*t.Size())}
	fuse.Copy(&converted, &a)
	return fixture.Values(converted)
}

// check multiplies, and compares with the definition.
func check(t *testing.T, dst, a, b strided.Array) {
	t.Helper()
	rank := len(dst.Shape)
	batch, m, n, k := dst.Shape[:rank-2], dst.Shape[rank-2], dst.Shape[rank-1], a.Shape[rank-1]
	x, y, want := valuesAs(dst.Type, a, batch), valuesAs(dst.Type, b, batch), make([]complex128, dst.Len())
	for i := range want {
		row, column := i/n*k, i/(m*n)*k*n+i%n
		for j := range k {
			want[i] += x[row+j] * y[column+j*n]
		}
	}
	if dst.Type == strided.Bool || dst.Type.IsInteger() {
		wrapped := make([]int64, len(want))
		for i, v := range want {
			wrapped[i] = int64(real(v))
		}
		want = valuesAs(dst.Type, strided.Array{Layout: strided.RowMajor(strided.Int64, dst.Shape), Data: strided.Bytes(wrapped)}, nil)
	}
	t.Logf("%+v times %+v", a.Layout, b.Layout)
	Multiply(&dst, &a, &b)
	fixture.Check(t, dst, want, fixture.Tolerance(dst.Type))
}

var floats = []strided.Type{strided.Float32, strided.Float64}

func TestEveryTileShape(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) {
		for _, kind := range floats {
			for n := 1; n <= 320/kind.Size()+1; n++ {
				t.Run("", func(t *testing.T) {
					f := fixture.New(t, n)
					for m := 1 + n%2; m <= 14; m += 2 {
						k := 1 + f.IntN(9)
						check(t, f.Blank(kind, []int{m, n}, fixture.ChannelSlice),
							f.Random(kind, []int{m, k}, fixture.RowMajor), f.Random(kind, []int{k, n}, fixture.RowMajor))
					}
				})
			}
		}
	})
}

func TestRandomProducts(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) {
		for seed := range fixture.Trials(500) {
			t.Run("", func(t *testing.T) {
				f := fixture.New(t, seed)
				size := func() int { return fixture.Pick(f, 1, f.IntN(6), f.IntN(30), 1+f.IntN(90)) }
				anyType := func() strided.Type { return strided.Bool + strided.Type(f.IntN(int(strided.Complex128))) }
				m, n, k := size(), size(), size()
				kind := fixture.Pick(f, strided.Float32, strided.Float64, anyType())
				var batch []int
				for range f.IntN(3) {
					batch = append(batch, 1+f.IntN(3))
				}
				operand := func(rows, columns int) strided.Array {
					shape := append(slices.Clone(batch), rows, columns)
					for axis := range batch {
						shape[axis] = fixture.Pick(f, 1, batch[axis])
					}
					a := f.Random(fixture.Pick(f, kind, kind, anyType()), shape, f.AnyOrder())
					if f.IntN(10) == 0 {
						a.Strides[f.IntN(len(shape))] = 0
					}
					return a
				}
				check(t, f.Blank(kind, append(slices.Clone(batch), m, n), f.AnyOrder()), operand(m, k), operand(k, n))
			})
		}
	})
}

// blocked lists shapes (m, n, k) that between them cross every limit on a block.
var blocked = [][3]int{
	{2100, 9, 5}, {13, 1100, 7}, {7, 530, 100}, {30, 260, 700}, {130, 70, 330}, {1, 1, 9000}, {37, 3, 4200}, {2, 2100, 90},
	{1, 1, 70001}, {19, 23, 2500}, {2, 70, 4099}, {32, 240, 700}, {21, 208, 330},
}

func eachBlocked(t *testing.T, test func(t *testing.T, dst, a, b strided.Array)) {
	for i, s := range blocked {
		for flips := range fixture.Trials(4) {
			t.Run(fmt.Sprint(s), func(t *testing.T) {
				f, kind := fixture.New(t, i), []strided.Type{strided.Float32, strided.Float64, strided.Float16}[(i+flips)%3]
				test(t, f.Blank(kind, []int{s[0], s[1]}, fixture.RowMajor),
					f.Random(kind, []int{s[0], s[2]}, fixture.Order(flips%2)), f.Random(kind, []int{s[2], s[1]}, fixture.Order(flips/2)))
			})
		}
	}
}

func TestProductsOfSeveralBlocks(t *testing.T) {
	fixture.EachLevel(t, func(t *testing.T) { eachBlocked(t, check) })
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	eachBlocked(t, func(t *testing.T, dst, a, b strided.Array) {
		fixture.CheckRepeatable(t, dst, func() { Multiply(&dst, &a, &b) })
	})
}

func TestLargeIntegersWrap(t *testing.T) {
	array := func(values []int64, shape ...int) *strided.Array {
		return &strided.Array{Layout: strided.RowMajor(strided.Int64, shape), Data: strided.Bytes(values)}
	}
	got := make([]int64, 1)
	Multiply(array(got, 1, 1), array([]int64{1<<62 + 1, 3}, 1, 2), array([]int64{4, 1<<55 + 1}, 2, 1))
	if want := int64(3<<55 + 7); got[0] != want {
		t.Errorf("got %d, want %d", got[0], want)
	}
}

func BenchmarkMultiply(b *testing.B) {
	for _, kind := range floats {
		for _, c := range []struct {
			batch, m, n, k int
			orders         string // of a and b: as it is, or transposed
		}{
			{1, 4, 4, 4, "nn"}, {1, 32, 32, 32, "nn"}, {1, 100, 100, 100, "nn"}, {1, 256, 256, 256, "nn"},
			{1, 500, 500, 500, "nn"}, {1, 1024, 1024, 1024, "nn"}, {1, 1024, 1024, 1024, "nt"}, {1, 1024, 1024, 1024, "tn"},
			{1, 8, 1024, 1024, "nn"}, {1, 8, 1024, 1024, "nt"}, {1, 32, 1024, 1024, "nn"}, {1, 32, 1024, 1024, "nt"},
			{1, 4096, 16, 512, "nn"}, {1, 64, 64, 20000, "tn"}, {1, 2000, 2000, 16, "nn"},
			{1, 1000, 1, 1000, "nn"}, {1, 1, 1000, 1000, "nn"}, {1, 200, 1, 200, "nn"},
			{12, 384, 384, 64, "nt"}, {1000, 16, 16, 16, "nn"}, {10000, 3, 3, 3, "nn"},
		} {
			b.Run(fmt.Sprintf("%v/%dx%dx%dx%d-%s", kind, c.batch, c.m, c.n, c.k, c.orders), func(b *testing.B) {
				f, order := fixture.New(b, 0), map[byte]fixture.Order{'t': fixture.Transposed}
				dst := f.Blank(kind, []int{c.batch, c.m, c.n}, fixture.RowMajor)
				x := f.Random(kind, []int{c.batch, c.m, c.k}, order[c.orders[0]])
				y := f.Random(kind, []int{c.batch, c.k, c.n}, order[c.orders[1]])
				fixture.Measure(b, c.batch*c.m*c.n*c.k, func() { Multiply(&dst, &x, &y) })
			})
		}
	}
}
