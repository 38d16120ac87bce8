package elements_test

import (
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
)

func TestSlicesShareMemoryOnlyWhereTheLayoutIsTheirs(t *testing.T) {
	data := []int32{1, 2, 3, 4}
	x := elements.Adopt(data, []int{2, 2})
	if same, err := elements.As[int32](x); err != nil || &same[0] != &data[0] {
		t.Errorf("got a copy, or the error %v", err)
	}
	if got, err := elements.As[float64](core.Transpose(x, []int{1, 0})); err != nil || !slices.Equal(got, []float64{1, 3, 2, 4}) {
		t.Errorf("got %v and %v", got, err)
	}
	if _, err := elements.As[int32](core.Input(core.Int32, []int{2})); err == nil {
		t.Error("a symbolic value gave data")
	}
}
