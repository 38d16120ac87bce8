package micro

import (
	"testing"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
)

// A pointer past the end of the rows would lead the collector to a free object, which is fatal.
func TestKernelsLeaveNoPointerPastTheRows(t *testing.T) {
	isa.Each(func(level isa.Level) {
		s := Set[float32]{level}
		if !s.Native() {
			return
		}
		var masks [RowQuantum]uint64
		piece := pieceArgs{masks: &masks[0], last: true}
		for name, kernel := range map[string]func(*panelArgs){
			"product": s.product, "lanewise": s.lanewise,
			"product64": Set[float64]{level}.product, "lanewise64": Set[float64]{level}.lanewise,
			"nonzeros": func(args *panelArgs) { nonzeros32AVX2(args, &piece) },
			"sparse": func(args *panelArgs) {
				args.vectors = 8
				(&skipper{set: s}).run(args, &piece)
			},
		} {
			zeros, rows, steps := unsafe.Pointer(new([maxGroupWidth]float64)), make([]Row, RowQuantum), make([]int, 8)
			args := panelArgs{
				a: zeros, b: zeros, c: zeros, residual: zeros, bias: zeros,
				rows: &rows[0], count: len(rows), steps: &steps[0], depth: len(steps), vectors: 1, tail: 8,
			}
			if kernel(&args); args.rows != nil {
				t.Errorf("%s on %v keeps its pointer to the rows", name, level)
			}
		}
	})
}
