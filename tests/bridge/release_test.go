package bridge_test

import (
	"errors"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/tests/bridge/internal/dispatch"
)

// released checks that a call's results and operands outlive each other's Release, and that a
// released operand is refused.
func (f fixture) released(t *testing.T) {
	exact := fixture{Check: "exact"}
	for _, order := range []int{1, -1} {
		c := f.call(t)
		got, err := c.Do()
		if err != nil || f.Writes {
			break
		}
		arrays := append(arraysOf(c.Args), arraysOf(got)...)
		copies := make([]np.Array, len(arrays))
		for i, a := range arrays {
			copies[i] = np.Copy(a)
		}
		for step := range arrays {
			i := (len(arrays) + order*step + min(order, 0)) % len(arrays)
			if copies[i].Err() != nil { // an optional array that is absent
				continue
			}
			if err := arrays[i].Err(); err != nil {
				t.Fatalf("array %d of the operands and results went with another: %v", i, err)
			}
			if text := exact.difference(arrays[i], copies[i]); text != "" {
				t.Errorf("array %d of the operands and results changed: %s", i, text)
			}
			_ = arrays[i].Release()
		}
	}
	for i := range arraysOf(f.call(t).Args) {
		c := f.call(t)
		if arraysOf(c.Args)[i].Release() != nil {
			continue
		}
		if err := attempt(c); !errors.Is(err, core.ErrState) && !errors.Is(err, dispatch.ErrUnbound) {
			t.Errorf("with array %d released: got the error %v", i, err)
		}
	}
}
