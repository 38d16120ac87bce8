package random_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/random"
)

type (
	rng  = *random.Generator
	size = []int
)

// recorded is what tests/fixtures/random_streams.py wrote.
type recorded struct {
	Seeds   [][]uint64
	Streams map[string]struct {
		DType, SHA256 string
		Shape         []int
	}
	Laws []struct {
		Name, DType    string
		Parameters     []any
		Points, Shares []float64
	}
}

func load(t *testing.T) (r recorded) {
	data, err := os.ReadFile("testdata/numpy.json")
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func grid() np.Array { return np.Reshape(face.Wrap[np.Array](core.Iota(60)), size{3, 4, 5}) }

func floats(t *testing.T, x np.Array) []float64 {
	t.Helper()
	values, err := np.ToSlice[float64](np.AsType(x, np.Float64))
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func shuffled(r rng, axis int) np.Array {
	x := grid()
	if err := r.Shuffle(x, np.Axis(axis)); err != nil {
		return face.Fail[np.Array](err)
	}
	return x
}

var (
	chances  = np.FromSlice([]float64{0.5, 0, 0.3, 0.05, 0.1, 0.05})
	column   = grid().At(np.Ellipsis(), np.I(0), np.NewAxis())
	distinct = random.WithReplace(false)
	endpoint = np.WithEndpoint(true)
)

var streams = map[string]func(r rng) np.Array{
	"random":                    func(r rng) np.Array { return r.Random(size{3, 333}) },
	"random, one":               func(r rng) np.Array { return r.Random(nil) },
	"random float32":            func(r rng) np.Array { return r.Random(size{999}, np.As(np.Float32)) },
	"uniform":                   func(r rng) np.Array { return r.Uniform(-0.3, 7, size{999}) },
	"uniform of arrays":         func(r rng) np.Array { return r.Uniform(chances, np.Add(column, 1), nil) },
	"standard normal":           func(r rng) np.Array { return r.StandardNormal(size{20001}) },
	"standard normal float32":   func(r rng) np.Array { return r.StandardNormal(size{20001}, np.As(np.Float32)) },
	"normal":                    func(r rng) np.Array { return r.Normal(0.1, 3.3, size{999}) },
	"normal of arrays":          func(r rng) np.Array { return r.Normal(column.At(np.I(0)), chances, size{2, 4, 6}) },
	"integers":                  func(r rng) np.Array { return r.Integers(-5, 1000, size{999}) },
	"integers, often rejected":  func(r rng) np.Array { return r.Integers(0, int64(1<<31+5), size{999}) },
	"integers of 32 bits":       func(r rng) np.Array { return r.Integers(0, int64(1<<32), size{9}) },
	"integers of 63 bits":       func(r rng) np.Array { return r.Integers(int64(-1<<62), int64(1<<62+1<<61), size{999}) },
	"integers of 64 bits":       func(r rng) np.Array { return r.Integers(0, ^uint64(0), size{9}, np.As(np.Uint64), endpoint) },
	"integers without choice":   func(r rng) np.Array { return r.Integers(3, 4, size{9}) },
	"integers of arrays":        func(r rng) np.Array { return r.Integers(np.Negative(grid()), 1, nil) },
	"int32":                     func(r rng) np.Array { return r.Integers(-1<<31, int64(1<<31), size{9}, np.As(np.Int32)) },
	"int16":                     func(r rng) np.Array { return r.Integers(-300, 32768, size{999}, np.As(np.Int16)) },
	"uint8":                     func(r rng) np.Array { return r.Integers(0, 256, size{9}, np.As(np.Uint8)) },
	"int8":                      func(r rng) np.Array { return r.Integers(-100, 30, size{999}, np.As(np.Int8), endpoint) },
	"int8 of arrays":            func(r rng) np.Array { return r.Integers(0, np.Add(grid(), 1), nil, np.As(np.Int8)) },
	"bool":                      func(r rng) np.Array { return r.Integers(0, 2, size{99}, np.As(np.Bool)) },
	"choice":                    func(r rng) np.Array { return r.Choice(10, size{4, 5}) },
	"choice, one":               func(r rng) np.Array { return r.Choice(grid(), nil) },
	"choice along an axis":      func(r rng) np.Array { return r.Choice(grid(), size{2, 3}, np.Axis(1)) },
	"choice with p":             func(r rng) np.Array { return r.Choice(6, size{999}, random.WithP(chances)) },
	"distinct":                  func(r rng) np.Array { return r.Choice(100, size{70}, distinct) },
	"distinct, unshuffled":      func(r rng) np.Array { return r.Choice(20000, size{900}, distinct, random.WithShuffle(false)) },
	"distinct, many":            func(r rng) np.Array { return r.Choice(20000, size{900}, distinct) },
	"distinct, all":             func(r rng) np.Array { return r.Choice(10001, size{10001}, distinct) },
	"distinct, of very many":    func(r rng) np.Array { return r.Choice(int64(1<<50), size{9}, distinct) },
	"distinct with p":           func(r rng) np.Array { return r.Choice(6, size{5}, distinct, random.WithP(chances)) },
	"permutation":               func(r rng) np.Array { return r.Permutation(999) },
	"permutation along an axis": func(r rng) np.Array { return r.Permutation(grid(), np.Axis(-1)) },
	"permuted":                  func(r rng) np.Array { return r.Permuted(grid()) },
	"permuted along an axis":    func(r rng) np.Array { return r.Permuted(grid(), np.Axis(1)) },
	"shuffle":                   func(r rng) np.Array { return shuffled(r, 0) },
	"shuffle along an axis":     func(r rng) np.Array { return shuffled(r, 2) },
	"spawn": func(r rng) np.Array {
		children, _ := r.Spawn(3)
		children, _ = children[2].Spawn(1)
		return children[0].Random(size{9})
	},
}

func TestStreamsAreNumPys(t *testing.T) {
	fixture := load(t)
	for name, want := range fixture.Streams {
		digest := sha256.New()
		for _, seed := range fixture.Seeds {
			r := random.DefaultRNG(seed...)
			for range 2 {
				x := streams[name](r)
				if x.DType().String() != want.DType || !slices.Equal(x.Shape(), want.Shape) {
					t.Fatalf("%s: got %v, want %s%v", name, face.Value(x), want.DType, want.Shape)
				}
				if err := elements.Write(digest, face.Value(x)); err != nil {
					t.Fatal(err)
				}
			}
		}
		if hex.EncodeToString(digest.Sum(nil)) != want.SHA256 {
			t.Errorf("%s: the numbers are not NumPy's", name)
		}
	}
}

// call calls the method of NumPy's name.
func call(r rng, name string, parameters []any, n int) np.Array {
	var in []reflect.Value
	for _, p := range parameters {
		if list, ok := p.([]any); ok {
			vector := make([]float64, len(list))
			for i, item := range list {
				vector[i] = item.(float64)
			}
			p = np.FromSlice(vector)
		}
		in = append(in, reflect.ValueOf(p))
	}
	for method, f := range reflect.ValueOf(r).Methods() {
		if strings.EqualFold(method.Name, strings.ReplaceAll(name, "_", "")) {
			return f.Call(append(in, reflect.ValueOf(size{n})))[0].Interface().(np.Array)
		}
	}
	return np.Array{}
}

func TestDistributionsAreNumPys(t *testing.T) {
	const n = 100000
	for _, law := range load(t).Laws {
		x := call(random.DefaultRNG(7), law.Name, law.Parameters, n)
		if x.DType().String() != law.DType {
			t.Fatalf("%s%v: got %v, want %s", law.Name, law.Parameters, face.Value(x), law.DType)
		}
		if x.NDim() > 1 {
			x = np.MatMul(x, np.FromSlice([]float64{1, 3, 9}))
		}
		for i, point := range law.Points {
			got, want := floats(t, np.Mean(np.LessEqual(x, point)))[0], law.Shares[i]
			if math.Abs(got-want) > 4.5*math.Sqrt(want*(1-want)/n) {
				t.Errorf("%s%v: %v of the draws are at most %v, want %v", law.Name, law.Parameters, got, point, want)
			}
		}
	}
}

func TestMultivariateNormalHasItsMoments(t *testing.T) {
	mean, cov := np.FromSlice([]float64{1, -2}), np.Reshape(np.FromSlice([]float64{2, -0.6, -0.6, 0.5}), size{2, 2})
	for _, method := range []string{"svd", "eigh", "cholesky"} {
		x := random.DefaultRNG(7).MultivariateNormal(mean, cov, size{100000}, np.WithMethod(method))
		misses := slices.Concat(floats(t, np.Subtract(np.Mean(x, np.Axis(0)), mean)), floats(t, np.Subtract(np.Cov(x, np.WithRowVar(false)), cov)))
		if slices.Max(misses) > 0.04 || slices.Min(misses) < -0.04 {
			t.Errorf("%s: the mean and the covariance are off by %v", method, misses)
		}
	}
	if err := random.DefaultRNG(7).MultivariateNormal(mean, np.Negative(cov), nil).Err(); !errors.Is(err, core.ErrArgument) {
		t.Errorf("a negative covariance gave %v", err)
	}
	// A singular covariance keeps the draws on a line.
	x := floats(t, random.DefaultRNG(7).MultivariateNormal(mean, np.Ones(size{2, 2}), nil))
	if math.Abs(x[0]-x[1]-3) > 1e-7 {
		t.Errorf("got %v", x)
	}
}

func TestRefusalsDrawNothing(t *testing.T) {
	r, failed := random.DefaultRNG(3), np.Zeros(size{-1})
	for i, c := range []struct {
		err, kind error
	}{
		{r.Normal(0, -1, nil).Err(), core.ErrArgument},
		{r.Normal(0, math.NaN(), nil).Err(), core.ErrArgument},
		{r.Normal("0", 1, nil).Err(), core.ErrArgument},
		{r.Normal(nil, 1, nil).Err(), core.ErrArgument},
		{r.Normal(1i, 1, nil).Err(), core.ErrDType},
		{r.Normal(chances, 1, size{5}).Err(), core.ErrShape},
		{r.Normal(failed, 1, nil).Err(), failed.Err()},
		{r.Random(size{-1}).Err(), core.ErrShape},
		{r.Random(size{math.MaxInt, 2}).Err(), core.ErrLimit},
		{r.Random(nil, np.As(np.Float16)).Err(), core.ErrDType},
		{r.Random(nil, np.Axis(0)).Err(), core.ErrArgument},
		{r.Uniform(1, 0, nil).Err(), core.ErrArgument},
		{r.Uniform(-1e308, 1e308, nil).Err(), core.ErrArgument},
		{r.Integers(3, 3, nil).Err(), core.ErrArgument},
		{r.Integers(0, 257, nil, np.As(np.Uint8)).Err(), core.ErrArgument},
		{r.Integers(-1, 5, nil, np.As(np.Uint64)).Err(), core.ErrArgument},
		{r.Integers(0, 2.5, nil).Err(), core.ErrDType},
		{r.Binomial(2.5, 0.5, nil).Err(), core.ErrArgument},
		{r.Poisson(math.Inf(1), nil).Err(), core.ErrArgument},
		{r.Geometric(0, nil).Err(), core.ErrArgument},
		{r.Choice(0, nil).Err(), core.ErrArgument},
		{r.Choice(3, size{4}, distinct).Err(), core.ErrArgument},
		{r.Choice(6, size{6}, distinct, random.WithP(chances)).Err(), core.ErrArgument},
		{r.Choice(5, nil, random.WithP(chances)).Err(), core.ErrShape},
		{r.Choice(6, nil, random.WithP(np.Multiply(chances, 2))).Err(), core.ErrArgument},
		{r.Choice(grid(), nil, np.Axis(3)).Err(), core.ErrIndex},
		{r.Permutation(2.5).Err(), core.ErrDType},
		{r.Permuted(failed).Err(), failed.Err()},
		{r.Dirichlet(np.Negative(chances), nil).Err(), core.ErrArgument},
		{r.Multinomial(5, np.Multiply(chances, 2), nil).Err(), core.ErrArgument},
		{r.Shuffle(np.BroadcastTo(chances, size{4, 6})), core.ErrState},
		{r.Shuffle(np.Zeros(nil, np.As(np.Int64))), core.ErrShape},
		{new(random.Generator).Random(nil).Err(), core.ErrState},
		{rng(nil).Random(nil).Err(), core.ErrState},
	} {
		if !errors.Is(c.err, c.kind) {
			t.Errorf("case %d: got %v, want %v", i, c.err, c.kind)
		}
	}
	if got, want := floats(t, r.Random(nil)), floats(t, random.DefaultRNG(3).Random(nil)); got[0] != want[0] {
		t.Error("a refused call moved the stream")
	}
}

func TestExtremeParametersEnd(t *testing.T) {
	r, inf := random.DefaultRNG(1), math.Inf(1)
	for i, x := range []np.Array{
		r.Beta(5e-324, 5e-324, size{9}), r.Gamma(inf, 1, size{9}), r.Gamma(5e-324, 1, size{9}), r.Poisson(9e18, size{9}),
		r.Geometric(5e-324, size{9}), r.Binomial(int64(1<<53), 1, size{9}), r.NegativeBinomial(inf, 1e-300, size{9}),
		r.Dirichlet(np.FromSlice([]float64{0, 1e-300, 0}), size{3}), r.Multinomial(4, np.FromSlice([]float64{1, 0, 0}), size{3}),
	} {
		if values := floats(t, x); len(values) != 9 || slices.ContainsFunc(values, func(v float64) bool { return !(v >= 0) }) {
			t.Errorf("case %d: got %v", i, values)
		}
	}
	for i, x := range []np.Array{
		r.Integers(5, 0, size{0}), r.Choice(0, size{0}), r.Permutation(0), r.Normal(np.Zeros(size{0}), 1, nil),
		r.Multinomial(3, np.Zeros(size{0, 2}), nil), r.Permuted(np.Zeros(size{2, 0}), np.Axis(1)),
	} {
		if x.Err() != nil || x.Size() != 0 {
			t.Errorf("empty case %d: got %v", i, face.Value(x))
		}
	}
}

func TestGoroutinesShareOneStream(t *testing.T) {
	r, draws := random.DefaultRNG(5), make([]float64, 64)
	var group sync.WaitGroup
	for i := range draws {
		group.Go(func() {
			values, _ := np.ToSlice[float64](r.Random(nil))
			copy(draws[i:], values)
		})
	}
	group.Wait()
	if slices.Sort(draws); !slices.Equal(draws, floats(t, np.Sort(random.DefaultRNG(5).Random(size{64})))) {
		t.Error("draws were lost or repeated")
	}
}

func TestGradientReachesTheScale(t *testing.T) {
	slope := np.Grad(func(scale np.Array) np.Array { return np.Sum(random.DefaultRNG(2).Normal(1, scale, nil)) })(chances)
	if got, want := floats(t, slope), floats(t, random.DefaultRNG(2).StandardNormal(size{6})); !slices.Equal(got, want) {
		t.Errorf("got %v, want the noise %v", got, want)
	}
}

func ExampleDefaultRNG() {
	rng := random.DefaultRNG(42)
	fmt.Println(rng.Random([]int{3}))
	// Output: [0.77395605 0.43887844 0.85859792]
}

func BenchmarkStandardNormal(b *testing.B) {
	for r := random.DefaultRNG(0); b.Loop(); {
		_ = r.StandardNormal(size{1e6}).Release()
	}
}
