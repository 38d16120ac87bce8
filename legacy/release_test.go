package legacy_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

func TestEveryOperatorsArraysOutliveEachOther(t *testing.T) {
	for _, c := range recordedCalls(t) {
		ctx := context.Background()
		if c.NPShape {
			ctx = shapeflags.With(ctx, shapeflags.NumPy)
		}
		inputs := load(c.Inputs)
		outputs, err := legacy.Invoke(ctx, c.Op, c.Attrs, inputs...)
		if err != nil {
			continue
		}
		arrays := face.Values(slices.Concat(inputs, outputs))
		var want []codectest.Array
		for _, x := range arrays {
			want = append(want, codectest.Record(t, c.Place, core.Copy(x)))
		}
		for i, x := range arrays {
			codectest.Equal(t, codectest.Record(t, c.Place, core.Copy(x)), want[i])
			codectest.Check(t, x.Release())
		}
		for i, released := range inputs {
			again := load(c.Inputs)
			again[i] = released
			if _, err := legacy.Invoke(ctx, c.Op, c.Attrs, again...); !errors.Is(err, core.ErrState) {
				t.Errorf("%s with input %d released: %v", c.Place, i, err)
			}
		}
	}
}
