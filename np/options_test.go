package np_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/linalg"
	"github.com/mxnp/mxnp/np/nptest"
	"github.com/mxnp/mxnp/np/random"
)

func TestAxisNoneIsTheDefaultWhereItIsInNumPy(t *testing.T) {
	type function = func(np.Array, ...np.Option) np.Array
	x := np.ArrayOf([][][]float64{{{4, 3, 0}, {2, 1, 3}}})
	for name, f := range map[string]function{
		"Sum": np.Sum, "Max": np.Max, "ArgMax": np.ArgMax, "Mean": np.Mean, "Var": np.Var, "Any": np.Any, "Median": np.Median,
		"Average": np.Average, "CumSum": np.CumSum, "Unique": np.Unique, "Squeeze": np.Squeeze, "Flip": np.Flip,
		"TrimZeros": np.TrimZeros, "Norm": linalg.Norm, "VectorNorm": linalg.VectorNorm,
		"Roll":     func(a np.Array, o ...np.Option) np.Array { return np.Roll(a, 1, o...) },
		"Take":     func(a np.Array, o ...np.Option) np.Array { return np.Take(a, 4, o...) },
		"Delete":   func(a np.Array, o ...np.Option) np.Array { return np.Delete(a, 4, o...) },
		"Quantile": func(a np.Array, o ...np.Option) np.Array { return np.Quantile(a, 0.3, o...) },
		"Permuted": func(a np.Array, o ...np.Option) np.Array { return random.DefaultRNG(1).Permuted(a, o...) },
	} {
		if diff := cmp.Diff(f(x), f(x, np.Axis(1), np.AxisNone()), nptest.Exact()); diff != "" {
			t.Errorf("%s (-default +None):\n%s", name, diff)
		}
	}
}

func TestNoOptionIsIgnored(t *testing.T) {
	x := np.Eye(2)
	for name, y := range map[string]np.Array{
		"None for an axis":      np.Stack([]np.Array{x, x}, np.AxisNone()),
		"no axes for an axis":   np.Sort(x, np.Axis()),
		"modes for a mode":      np.Pad(x, 1, np.WithModes("edge", "wrap")),
		"pairs for axes":        np.Transpose(x, np.WithAxisPairs([]int{0}, []int{1})),
		"probabilities for ord": linalg.Cond(x, random.WithP(x)),
		"ord for probabilities": random.DefaultRNG(1).Choice(3, nil, linalg.WithP(1)),
	} {
		if !errors.Is(y.Err(), core.ErrArgument) {
			t.Errorf("%s: got %v, want a refusal", name, y)
		}
	}
	if rank, err := np.Item[int](linalg.MatrixRank(x, np.WithTol(2))); rank != 0 || err != nil {
		t.Errorf("the rank above a tolerance of 2 is %d, %v; want 0", rank, err)
	}
}
