package spell

import (
	"fmt"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/legacy/internal/listing"
)

func init() { on(recurrent) }

// recurrentWeights are the inputs after the data, by their names in nn and in MXNet.
var recurrentWeights = [][2]string{
	{"Input", "i2h_weight"}, {"Hidden", "h2h_weight"}, {"InputBias", "i2h_bias"}, {"HiddenBias", "h2h_bias"}, {"Projection", "h2r_weight"},
}

func recurrent(s *step, f layer.Recurrent) expr {
	s.part = s.recurrentPart(f)
	var fields []expr
	for i, names := range recurrentWeights {
		if s.input(1+i) != nil {
			s.unpack(1+i, s.part+"_"+names[1])
			fields = append(fields, concat(names[0]+": ", s.weight(1+i, names[0])))
		}
	}
	name := map[layer.Cell]string{layer.Tanh: "nn.RNN", layer.ReLU: "nn.RNN", layer.GRU: "nn.GRU", layer.LSTM: "nn.LSTM"}[f.Cell]
	e := heavy(name, s.x(0), concat("nn.RecurrentWeights{", commas(fields), "}"))
	for i, option := range []string{"nn.WithState", "nn.WithCellState"} {
		if at := 1 + len(recurrentWeights) + i; !s.holds(s.input(at), "0") {
			e = s.optional(e, option, at)
		}
	}
	e = s.optional(e, "nn.WithLengths", len(s.Inputs)-1).option(f.Reverse, "nn.WithReverse", true).option(f.Cell == layer.ReLU, "nn.WithActivation", `"relu"`)
	if f.Clip != nil {
		return e.option(true, "nn.WithCellClip", attribute(f.Clip.Min), attribute(f.Clip.Max), f.Clip.NaN)
	}
	return e
}

// recurrentPart names one layer and direction of a node, as in lstm_l0 and lstm_r0.
func (s *step) recurrentPart(f layer.Recurrent) string {
	depth := 0
	for _, earlier := range s.listing.Steps {
		if earlier == s.Step {
			break
		}
		if g, ok := earlier.Function.(layer.Recurrent); ok && earlier.Layer == s.Layer && g.Reverse == f.Reverse {
			depth++
		}
	}
	return fmt.Sprintf("%s_%s%d", strings.TrimSuffix(s.Layer.Name, "_rnn"), choose(f.Reverse, "r", "l"), depth)
}

// unpack makes a weight of an input that is only cut from weights.
func (s *step) unpack(i int, name string) {
	v := s.Inputs[i]
	if v.Kind == listing.Weight || s.values[v] != nil && s.values[v].Stored {
		return
	}
	if data := s.rearranged(v); !data.IsAbsent() && data.Err() == nil {
		s.note(true, unpacked)
		s.values[v] = s.store(name, data)
	}
}

// rearranged returns the data of a variable that is weights in another arrangement, and is otherwise absent.
func (p *Spelling) rearranged(v *listing.Var) core.Value {
	if v.Step == nil || !p.packed[v].IsAbsent() {
		return choose(v.Kind == listing.Weight, v.Data, p.packed[v])
	}
	switch v.Step.Function.(type) {
	case fn.Slice, fn.Reshape, fn.Concat:
		var inputs []core.Value
		for _, x := range v.Step.Inputs {
			if inputs = append(inputs, p.rearranged(x)); inputs[len(inputs)-1].IsAbsent() {
				return core.Value{}
			}
		}
		p.packed[v] = fn.Apply(v.Step.Function, inputs...)
	}
	return p.packed[v]
}
