package shapeflags_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

func ExampleWith() {
	ctx := context.Background()
	on := shapeflags.With(ctx, shapeflags.NumPy)
	fmt.Println(legacy.Zeros(ctx, []int{0, 3}).Err())
	fmt.Println(legacy.Zeros(on, []int{0, 3}).Shape())
	// Output:
	// legacy.Zeros: with np_shape off, the 0 in shape (0, 3) means unknown; for an empty axis, use shapeflags.With(ctx, shapeflags.NumPy)
	// (0, 3)
}

func TestScopesNest(t *testing.T) {
	on := shapeflags.With(t.Context(), shapeflags.NumPy)
	off := shapeflags.With(on, shapeflags.Legacy)
	child, cancel := context.WithCancel(on)
	defer cancel()
	got := [...]shapeflags.Mode{shapeflags.From(t.Context()), shapeflags.From(on), shapeflags.From(off), shapeflags.From(child)}
	if got != [...]shapeflags.Mode{shapeflags.Legacy, shapeflags.NumPy, shapeflags.Legacy, shapeflags.NumPy} {
		t.Error(got)
	}
}

func TestGoroutinesKeepTheirOwnModes(t *testing.T) {
	var wg sync.WaitGroup
	for i := range 16 {
		mode := shapeflags.Mode(i % 2)
		wg.Go(func() {
			ctx := shapeflags.With(t.Context(), mode)
			for range 200 {
				if err := legacy.Zeros(ctx, []int{5, 0}).Err(); (err == nil) != (mode == shapeflags.NumPy) {
					t.Errorf("with %v the error is %v", mode, err)
					return
				}
			}
		})
	}
	wg.Wait()
}

func TestLiterals(t *testing.T) {
	for _, c := range []struct {
		literal []int
		off, on string
	}{
		{[]int{0, 3}, "(?, 3) [0 3]", "(0, 3) [0 3]"},
		{[]int{-1, 3}, "(?, 3) [0 3]", "(?, 3) [-1 3]"},
		{[]int{core.Unknown}, "(?,) [0]", "(?,) [-1]"},
		{[]int{}, "? []", "() []"},
	} {
		for mode, want := range map[shapeflags.Mode]string{shapeflags.Legacy: c.off, shapeflags.NumPy: c.on} {
			p, err := mode.Partial(c.literal)
			if got := fmt.Sprint(p, " ", mode.Literal(p)); err != nil || got != want {
				t.Errorf("%v with %v is %s, %v; want %s", c.literal, mode, got, err, want)
			}
		}
	}
	if _, err := shapeflags.NumPy.Partial([]int{-2}); err == nil {
		t.Error("-2 passes for a size")
	}
}

func ExampleWithAudit() {
	ctx, audit := shapeflags.WithAudit(context.Background())
	legacy.Reshape(legacy.Ones(ctx, []int{4, 2, 3}), []int{0, -3})
	for _, finding := range audit.Findings() {
		fmt.Printf("%s: %s: %s\n", finding.Call, finding.Topic, finding.Rewrite)
	}
	// Output:
	// legacy.Ones: the default dtype: pass np.As(np.Float32)
	// legacy.Reshape: codes in a shape: np.Reshape(x, []int{np.Unknown, 6})
}
