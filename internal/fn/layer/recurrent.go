package layer

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/kernels/op"
)

// Cell is a kind of recurrent layer.
type Cell uint8

// The cells.
const (
	Tanh Cell = iota
	ReLU
	GRU  // gates: reset, update, new
	LSTM // gates: input, forget, new, output
)

// Gates returns how many blocks of rows the cell's weights have.
func (c Cell) Gates() int { return [...]int{Tanh: 1, ReLU: 1, GRU: 3, LSTM: 4}[c] }

// RecurrentInputs names the inputs of [Recurrent], for a cell with G gates and H units whose output
// has P features. P is H unless there is a projection. Only the data and the two weights are required.
type RecurrentInputs struct {
	Data                      value // (steps, batch, features)
	InputWeight, HiddenWeight value // (G*H, features) and (G*H, P)
	InputBias, HiddenBias     value // (G*H)
	Projection                value // (P, H), for an LSTM
	Hidden                    value // (batch, P), the first state
	Memory                    value // (batch, H), an LSTM's first cell state
	Lengths                   value // (batch)
}

// List returns the inputs in order.
func (r RecurrentInputs) List() []value {
	return []value{r.Data, r.InputWeight, r.HiddenWeight, r.InputBias, r.HiddenBias, r.Projection, r.Hidden, r.Memory, r.Lengths}
}

// Recurrent runs one layer over a sequence, in one direction. It takes [RecurrentInputs], and gives
// the outputs (steps, batch, P), the last hidden state and, for an LSTM, the last cell state.
// Steps beyond a sample's length give 0, and leave its states alone.
type Recurrent struct {
	Cell    Cell
	Reverse bool
	Clip    *CellClip
}

// CellClip bounds an LSTM's cell state.
type CellClip struct {
	Min, Max float64
	NaN      bool // becomes Min, and does not spread
}

func (f Recurrent) Expand(in []value) value { return fn.First(f.ExpandAll(in)) }

func (f Recurrent) ExpandAll(in []value) ([]value, error) {
	r := RecurrentInputs{in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7], in[8]}
	if err := f.check(r); err != nil {
		return nil, err
	}
	out := f.run(r)
	for i, y := range out {
		out[i] = core.Cast(y, r.Data.DType())
	}
	return out, nil
}

func (f Recurrent) check(r RecurrentInputs) error {
	const layout = "(steps, batch, features)"
	x := r.Data
	if err := cmp.Or(core.FirstError(r.InputWeight, r.HiddenWeight), checkFloats(x, 3, layout)); err != nil {
		return err
	}
	rows, width := r.HiddenWeight.Size(0), r.HiddenWeight.Size(1)
	units := rows / f.Cell.Gates()
	if r.Projection.IsAbsent() {
		units = width
	}
	switch rows = units * f.Cell.Gates(); {
	case x.Rank() != 3:
		return core.Errorf(core.ErrShape, "%v must have the axes %s", x, layout)
	case f.Cell != LSTM && (f.Clip != nil || !r.Projection.IsAbsent() || !r.Memory.IsAbsent()):
		return core.Errorf(core.ErrArgument, "only an LSTM has a cell state or a projection")
	case f.Clip != nil && !(f.Clip.Min <= f.Clip.Max):
		return core.Errorf(core.ErrArgument, "the cell state cannot lie between %v and %v", f.Clip.Min, f.Clip.Max)
	case x.Size(0) > maxUnrolled && slices.ContainsFunc(r.List(), value.IsSymbolic):
		return core.Errorf(core.ErrLimit, "%v: a compiled recurrent layer takes at most %d steps; run the sequence in parts", x, maxUnrolled)
	}
	return cmp.Or(
		checkShape(x, "a hidden weight", r.HiddenWeight, rows, width),
		checkShape(x, "an input weight", r.InputWeight, rows, x.Size(2)),
		checkShape(x, "an input bias", r.InputBias, rows),
		checkShape(x, "a hidden bias", r.HiddenBias, rows),
		checkShape(x, "a projection", r.Projection, width, units),
		checkShape(x, "a hidden state", r.Hidden, x.Size(1), width),
		checkShape(x, "a cell state", r.Memory, x.Size(1), units),
		checkShape(x, "lengths", r.Lengths, x.Size(1)))
}

// stepper takes a layer's states through one step. Its matrices are transposed, and all is in one dtype.
type stepper struct {
	Recurrent
	fn.Calc
	units                          int
	weight, hiddenBias, projection value
}

func (f Recurrent) run(r RecurrentInputs) []value {
	x, c := r.Data, wide(r.Data)
	steps, batch, width := x.Size(0), x.Size(1), r.HiddenWeight.Size(1)
	s := stepper{Recurrent: f, Calc: c, units: r.HiddenWeight.Size(0) / f.Cell.Gates()}
	filled := func(v value, shape ...int) value {
		return direct.As(cmp.Or(v, core.Full(shape, 0, c.DType)), c.DType)
	}
	states := []value{filled(r.Hidden, batch, width)}
	if f.Cell == LSTM {
		states = append(states, filled(r.Memory, batch, s.units))
	}
	if steps == 0 || batch == 0 || width == 0 && s.units == 0 {
		return append([]value{core.Full([]int{steps, batch, width}, 0, c.DType)}, states...)
	}

	s.weight = core.Transpose(direct.As(r.HiddenWeight, c.DType), []int{1, 0})
	if !r.Projection.IsAbsent() {
		s.projection = core.Transpose(direct.As(r.Projection, c.DType), []int{1, 0})
	}
	bias := filled(r.InputBias, r.HiddenWeight.Size(0))
	if s.hiddenBias = filled(r.HiddenBias, bias.Len()); f.Cell != GRU { // A GRU's reset gate comes between them.
		bias = c.Add(bias, s.hiddenBias)
	}
	var live value
	if !r.Lengths.IsAbsent() {
		live = ints.Less(fn.Along(core.Iota(steps), 0, 3), fn.Along(r.Lengths, 1, 3))
		x = c.Where(live, x, 0) // Whatever pads a sample must not reach the weights' gradients.
	}
	projected := fn.Apply(fn.Dense{}, direct.As(x, c.DType), direct.As(r.InputWeight, c.DType), bias)
	if projected.Err() != nil {
		return []value{projected}
	}

	outputs := make([]value, steps)
	for t := range steps {
		if f.Reverse {
			t = steps - 1 - t
		}
		next := s.step(respan(part(projected, 0, t, 1), 0, 1), states)
		for i := range next {
			if !live.IsAbsent() {
				next[i] = c.Where(respan(part(live, 0, t, 1), 0, 1), next[i], states[i])
			}
		}
		states, outputs[t] = next, next[0]
	}
	y := respan(core.Concat(outputs, 0), 0, 1, steps, batch)
	if !live.IsAbsent() {
		y = c.Where(live, y, 0)
	}
	return append([]value{y}, states...)
}

// step returns the next states, given the input's share of the gates.
func (s stepper) step(input value, states []value) []value {
	hidden := states[0]
	own := core.MatMul(hidden, s.weight, s.DType)
	gates := func(x value, first, count int) value { return part(x, 1, first*s.units, count*s.units) }
	if s.Cell == GRU {
		own = s.Add(own, s.hiddenBias)
		both := s.Of(op.Sigmoid, s.Add(gates(input, 0, 2), gates(own, 0, 2)))
		candidate := s.Of(op.Tanh, s.Add(gates(input, 2, 1), s.Mul(gates(both, 0, 1), gates(own, 2, 1))))
		return []value{s.Add(candidate, s.Mul(gates(both, 1, 1), s.Sub(hidden, candidate)))}
	}
	sum := s.Add(own, input)
	switch s.Cell {
	case Tanh:
		return []value{s.Of(op.Tanh, sum)}
	case ReLU:
		return []value{fn.Apply(fn.ReLU{}, sum)}
	}
	gate := func(code op.Code, i int) value { return s.Of(code, gates(sum, i, 1)) }
	memory := s.Add(s.Mul(gate(op.Sigmoid, 1), states[1]), s.Mul(gate(op.Sigmoid, 0), gate(op.Tanh, 2)))
	if s.Clip != nil {
		if s.Clip.NaN {
			memory = s.Where(s.Of(op.IsNaN, memory), s.Clip.Min, memory)
		}
		memory = clamp(s.Calc, memory, s.Clip.Min, s.Clip.Max)
	}
	if hidden = s.Mul(gate(op.Sigmoid, 3), s.Of(op.Tanh, memory)); !s.projection.IsAbsent() {
		hidden = core.MatMul(hidden, s.projection, s.DType)
	}
	return []value{hidden, memory}
}
