package plan

import (
	"slices"

	"github.com/mxnp/mxnp/core/driver"
)

// A batched is a run of tasks that is computed a slice of the batch, which is the first axis, at a time.
// What passes between the tasks then stays in the cache, and each core can take slices of its own.
type batched struct {
	tasks  []task
	length int             // the items in a slice
	local  map[*block]bool // the blocks that no other task touches, and so hold only a slice
}

func (*batched) Name() string { return "batched" }

func (t task) items() int { return t.out.layout.Shape[0] }

// The cost model, in cycles. It knows nothing of the number of cores, since rounding depends on what it chooses.
const (
	nearBytes = 384 << 10 // of a block that the second-level cache holds beside another
	farBytes  = 6 << 20   // and of one that the last-level cache holds

	outerByteCycles  = 0.05 // to read or write a byte beyond the second-level cache
	memoryByteCycles = 0.2  // and beyond the last-level one
	kernelCycles     = 2000 // to start a kernel
	weightCycles     = 0.33 // to fetch a weight, and to multiply it by the rows that a last tile wastes

	maxBatchedTasks = 48
	patience        = 6 // tasks that may join a run without improving it
)

// sliceBatches replaces runs of tasks by one each, where slicing them is estimated to save time.
func sliceBatches(tasks []task) []task {
	for i, t := range tasks {
		for p := range t.places {
			if p.block.tasks.end == 0 {
				p.block.tasks.start = i
			}
			p.block.tasks.end = i + 1
		}
	}
	formed := make([]task, 0, len(tasks))
	for i := 0; i < len(tasks); {
		if b := bestRun(tasks, i); b != nil {
			formed, i = append(formed, b.asTask()), i+len(b.tasks)
		} else {
			formed, i = append(formed, tasks[i]), i+1
		}
	}
	return formed
}

// bestRun returns the run from the first task on that saves the most, or nil.
func bestRun(tasks []task, first int) (best *batched) {
	if t := tasks[first]; t.out.block.bytes <= nearBytes && !t.foldsLargeOperand() {
		return nil
	}
	most, improved := 0.0, first
	for last := first; last < min(len(tasks), first+maxBatchedTasks, improved+patience+1); last++ {
		if !tasks[last].canFollow(tasks[first:last]) {
			break
		}
		run, local := tasks[first:last+1], map[*block]bool{}
		for _, t := range run {
			b := t.out.block
			local[b] = b.kind == temporary && b.tasks.start >= first && b.tasks.end <= last+1 && b != tasks[last].out.block
		}
		items := run[0].items()
		whole := (&batched{run, items, local}).cycles()
		for length := 1; 2*length <= items; length *= 2 {
			b := &batched{run, length, local}
			if saved := whole - b.cycles(); saved > most {
				best, most, improved = b, saved, last
			}
		}
	}
	return best
}

func (t task) foldsLargeOperand() bool {
	_, folds := t.primitive.(driver.Reduce)
	return folds && t.in[0].block.bytes > nearBytes
}

// canFollow reports whether each item of t's result needs only that item of what the earlier tasks write.
func (t task) canFollow(earlier []task) bool {
	rank := len(t.out.layout.Shape)
	if rank < 2 || !t.isByItems(t.out) || len(earlier) > 0 && (t.items() != earlier[0].items() || t.late != earlier[0].late) {
		return false
	}
	for _, in := range t.in {
		if in.layout.Len() == 0 || t.isSliced(in) && in.layout.Strides[0] < 0 {
			return false
		}
		for _, writer := range earlier {
			if writer.out.block == in.block && !t.isByItems(in) {
				return false
			}
		}
	}
	switch p := t.primitive.(type) {
	case layer, driver.Pool, driver.Map:
		return true
	case driver.MatMul:
		return rank > 2
	case driver.Softmax:
		return p.Axis > 0
	case driver.Reduce:
		return t.isSliced(t.in[0])
	}
	return false
}

// isSliced reports whether p has an item for each of t's. If not, it is broadcast.
func (t task) isSliced(p place) bool {
	return len(p.layout.Shape) == len(t.out.layout.Shape) && p.layout.Shape[0] == t.items()
}

// isByItems reports whether t's items cut p's whole block into equal runs, in order.
func (t task) isByItems(p place) bool {
	l := p.layout
	if !t.isSliced(p) || l.Len() == 0 || l.Shape[0]*l.Strides[0]*l.Type.Size() != p.block.bytes {
		return false
	}
	low, high := l.Offset, l.Offset
	for i := 1; i < len(l.Shape); i++ {
		reach := (l.Shape[i] - 1) * l.Strides[i]
		low, high = low+min(reach, 0), high+max(reach, 0)
	}
	return low >= 0 && high < l.Strides[0]
}

// cycles estimates those costs of the run that depend on how it is sliced.
func (b *batched) cycles() float64 {
	total, count := 0.0, float64(b.tasks[0].items())/float64(b.length)
	for i, t := range b.tasks {
		total += count * kernelCycles
		if l, ok := t.primitive.(layer); ok {
			total += count * weightCycles * float64(l.packedWeights())
		}
		for p := range t.places {
			moved, size := float64(min(p.block.bytes, p.layout.Len()*p.layout.Type.Size())), float64(p.block.bytes)
			if b.local[p.block] || i > 0 && t.isSliced(p) && b.tasks[i-1].touches(p.block) {
				size /= count
			}
			if size > farBytes {
				total += moved * memoryByteCycles
			} else if size > nearBytes {
				total += moved * outerByteCycles
			}
		}
	}
	return total
}

func (t task) touches(b *block) bool {
	return t.out.block == b || slices.ContainsFunc(t.in, func(p place) bool { return p.block == b })
}

// packedWeights guesses how many weights the host reads: Winograd's algorithm makes four of each.
func (l layer) packedWeights() int {
	if l.suitsWinograd() {
		return 4 * l.weights
	}
	return l.weights
}

// asTask returns the task that stands for the run. Its operands are all that the run shares with other tasks.
func (b *batched) asTask() task {
	whole := task{primitive: b, out: b.tasks[len(b.tasks)-1].out, late: b.tasks[0].late}
	for _, t := range b.tasks {
		for p := range t.places {
			if !b.local[p.block] {
				whole.in = append(whole.in, p)
			}
		}
	}
	return whole
}
