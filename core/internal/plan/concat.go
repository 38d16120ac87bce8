package plan

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/view"
)

// concatInPlace has the operands of each Concat computed where it would copy them, if nothing else reads them.
func concatInPlace(tasks []task) []task {
	if !slices.ContainsFunc(tasks, task.isConcat) {
		return tasks
	}
	reads, writer := map[*block]int{}, map[*block]int{}
	for _, t := range tasks {
		for _, in := range t.in {
			reads[in.block]++
		}
	}
	var kept []task
	for _, t := range tasks {
		if !t.isConcat() {
			writer[t.out.block] = len(kept)
			kept = append(kept, t)
			continue
		}
		t.out.block.pinned = true
		for _, call := range view.Expand(t.primitive, t.out.layout, layoutsOf(t.in)) {
			in, part := t.in[call.From], place{t.out.block, call.Out}
			if i, ok := writer[in.block]; ok && reads[in.block] == 1 && kept[i].late == t.late && kept[i].canWrite(in, part) {
				kept[i].out = part
			} else {
				kept = append(kept, task{call.Primitive, part, []place{in}, t.late})
			}
		}
	}
	return kept
}

func (t task) isConcat() bool {
	_, ok := t.primitive.(view.Concat)
	return ok
}

// canWrite reports whether t, whose result is read as from, would be as quick writing it to part.
func (t task) canWrite(from, part place) bool {
	switch t.primitive.(type) {
	case layer, driver.Pool, driver.Map:
	default:
		return false
	}
	for axis, size := range from.layout.Shape {
		if size > 1 && from.layout.Strides[axis] == 1 && part.layout.Strides[axis] != 1 {
			return false
		}
	}
	return from.block.kind == temporary && from.layout.Type == part.layout.Type &&
		samePlaces(t.out.layout, from.layout) && !slices.Contains(from.layout.Shape, 0)
}
