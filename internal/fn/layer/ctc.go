package layer

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// CTC is the loss of connectionist temporal classification, for each sample. It takes logits
// (steps, batch, classes), labels (batch, longest), and optionally each sample's number of steps and
// of labels. Without the latter, a sample's labels end at the first that is negative, or 0 if
// that is the blank.
// Labels that cannot fit in their steps have an infinite loss, and no gradient.
type CTC struct {
	Blank        int  // a class, counted from the end if negative
	ZeroInfinity bool // give 0 in place of that infinite loss
}

func (f CTC) Expand(in []value) value {
	x, labels, steps, lengths, c := in[0], in[1], in[2], in[3], wide(in[0])
	if err := cmp.Or(labels.Err(), checkFloats(x, 0, "")); err != nil {
		return core.Fail(err)
	}
	batch, classes := x.Size(1), x.Size(2)
	if x.Rank() != 3 || labels.Rank() != 2 || labels.Size(0) != batch {
		return core.Failf(core.ErrShape, "%v and %v must be logits (steps, batch, classes) and labels (batch, longest)", x, labels)
	}
	if f.Blank < -classes || f.Blank >= classes {
		return core.Failf(core.ErrIndex, "the blank %d is not among the classes of %v", f.Blank, x)
	}
	if err := cmp.Or(checkShape(x, "lengths", steps, batch), checkShape(x, "label lengths", lengths, batch)); err != nil {
		return core.Fail(err)
	}
	f.Blank = (f.Blank + classes) % classes
	labels = direct.As(labels, core.Int64)
	if lengths.IsAbsent() {
		used := ints.Less(-min(f.Blank, 1), labels)
		lengths = core.Reduce(op.Sum, core.Scan(op.Prod, used, 1, core.Int64), core.ReduceParams{Axes: []int{1}})
	}
	steps = cmp.Or(steps, core.Full([]int{batch}, x.Size(0), core.Int64))

	logs := core.LogSoftmax(direct.As(x, c.DType), 2)
	results := []core.Signature{{DType: c.DType, Shape: []int{batch}}, {DType: c.DType, Shape: x.Shape()}}
	out := core.Callback("ctc", f.compute, results, logs, labels, direct.As(steps, core.Int64), direct.As(lengths, core.Int64))
	slope := core.WithGradient(out[1], []value{x}, func(value) []value {
		return []value{core.Failf(core.ErrUnsupported, "the CTC loss has no second derivative")}
	})
	loss := core.WithGradient(out[0], []value{x}, func(g value) []value { return []value{c.Mul(fn.Along(g, 1, 3), slope)} })
	return direct.As(loss, x.DType())
}

// compute returns the losses, and their gradients with respect to the logits.
func (f CTC) compute(in []value) ([]value, error) {
	logs, err0 := core.ToSlice[float64](core.Cast(in[0], core.Float64))
	labels, err1 := core.ToSlice[int](in[1])
	steps, err2 := core.ToSlice[int](in[2])
	lengths, err3 := core.ToSlice[int](in[3])
	if err := cmp.Or(err0, err1, err2, err3); err != nil {
		return nil, err
	}
	batch, classes, longest := in[0].Size(1), in[0].Size(2), in[1].Size(1)
	losses, slopes := make([]float64, batch), make([]float64, len(logs))
	for n := range batch {
		if steps[n] < 0 || steps[n] > in[0].Size(0) || lengths[n] < 0 || lengths[n] > longest {
			return nil, core.Errorf(core.ErrIndex, "sample %d has %d steps and %d labels, which %v and %v do not hold", n, steps[n], lengths[n], in[0], in[1])
		}
		path := []int{f.Blank}
		for _, label := range labels[n*longest:][:lengths[n]] {
			if label < 0 || label >= classes {
				return nil, core.Errorf(core.ErrIndex, "sample %d has the label %d, and %v has %d classes", n, label, in[0], classes)
			}
			path = append(path, label, f.Blank)
		}
		if _, err := core.ByteSize(core.Float64, []int{steps[n], len(path)}); err != nil {
			return nil, err
		}
		rows := func(all []float64) func(t int) []float64 {
			return func(t int) []float64 { return all[(t*batch+n)*classes:][:classes] }
		}
		if losses[n] = align(path, steps[n], rows(logs), rows(slopes)); f.ZeroInfinity && math.IsInf(losses[n], 1) {
			losses[n] = 0
		}
	}
	dtype := in[0].DType()
	return []value{core.Cast(core.FromSlice(losses, []int{batch}), dtype), core.Cast(core.FromSlice(slopes, in[0].Shape()), dtype)}, nil
}

// align sums the probabilities of all ways to walk a path of labels and blanks in the given number of
// steps. It returns minus the logarithm of that, and fills in its gradient.
func align(path []int, steps int, logs, slopes func(t int) []float64) float64 {
	never, last := math.Inf(-1), len(path)-1
	before := make([][]float64, steps+1) // the log probability of being at each place after t steps
	before[0] = slices.Repeat([]float64{never}, len(path))
	before[0][0] = 0
	// A walk stays, moves on, or skips the blank between two different labels.
	reach := func(from []float64, s, by int) float64 {
		sum := from[s]
		if next := s + by; next >= 0 && next <= last {
			sum = logAdd(sum, from[next])
		}
		if far := s + 2*by; far >= 0 && far <= last && path[far] != path[s] {
			sum = logAdd(sum, from[far])
		}
		return sum
	}
	for t := range steps {
		row := logs(t)
		before[t+1] = make([]float64, len(path))
		for s, class := range path {
			before[t+1][s] = reach(before[t], s, -1) + row[class]
		}
	}
	total := reach(before[steps], last, -1)
	if total == never {
		return -total
	}

	after, earlier := slices.Repeat([]float64{never}, len(path)), make([]float64, len(path))
	after[last] = 0
	for t := steps - 1; t >= 0; t-- {
		row, slope := logs(t), slopes(t)
		for class, log := range row {
			slope[class] = math.Exp(log)
		}
		for s, class := range path {
			rest := reach(after, s, 1)
			slope[class] -= math.Exp(before[t+1][s] + rest - total)
			earlier[s] = rest + row[class]
		}
		after, earlier = earlier, after
	}
	return -total
}

// logAdd returns log(exp(a) + exp(b)).
func logAdd(a, b float64) float64 {
	high, low := max(a, b), min(a, b)
	if math.IsInf(low, -1) {
		return high
	}
	return high + math.Log1p(math.Exp(low-high))
}
