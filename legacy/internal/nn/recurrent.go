package nn

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// RNNAttrs is the keywords of RNN.
type RNNAttrs struct {
	Bidirectional  bool    `mx:"bidirectional"`
	P              float64 `mx:"p"`                                     // the share that training drops between layers
	ProjectionSize *int    `mx:"projection_size" min:"1" max:"1048576"` // of an LSTM's output and hidden state
	// The bounds of an LSTM's cell state. With LSTMStateClipNaN, NaN becomes the lower one.
	LSTMStateClipMin *float64 `mx:"lstm_state_clip_min"`
	LSTMStateClipMax *float64 `mx:"lstm_state_clip_max"`
	LSTMStateClipNaN bool     `mx:"lstm_state_clip_nan"`
}

type rnn struct {
	StateSize         int    `mx:"state_size,required" min:"1" max:"1048576"`
	NumLayers         int    `mx:"num_layers,required" min:"1" max:"1024"`
	Mode              string `mx:"mode,required" of:"rnn_relu rnn_tanh lstm gru"`
	StateOutputs      bool   `mx:"state_outputs"`
	UseSequenceLength bool   `mx:"use_sequence_length"`
	RNNAttrs

	cell       layer.Recurrent
	directions int
	width      int // of each direction's output
}

var cells = map[string]layer.Cell{"rnn_relu": layer.ReLU, "rnn_tanh": layer.Tanh, "lstm": layer.LSTM, "gru": layer.GRU}

func init() {
	operator.Register(operator.Def[rnn]{
		Name: "RNN", Aliases: []string{"_npx_rnn"},
		InputsOf: func(a *rnn) []operator.Input {
			inputs := []operator.Input{data, operator.Parameter.Named("parameters"), operator.Data.Named("state"), operator.Data.Named("state_cell")}
			if inputs = inputs[:2+a.states()]; a.UseSequenceLength {
				inputs = append(inputs, sequenceLength)
			}
			return inputs
		},
		Outputs: func(a *rnn) []string {
			if !a.StateOutputs {
				return []string{"output"}
			}
			return []string{"output", "state_output", "statecell_output"}[:1+a.states()]
		},
		Check: checkRNN, Infer: inferRNN, Lower: lowerRNN,
	})
}

func (a *rnn) states() int { return withOptional(1, a.cell.Cell == layer.LSTM) }

func checkRNN(a *rnn) error {
	a.cell.Cell, a.directions, a.width = cells[a.Mode], withOptional(1, a.Bidirectional), *cmp.Or(a.ProjectionSize, &a.StateSize)
	switch low, high := a.LSTMStateClipMin, a.LSTMStateClipMax; {
	case a.cell.Cell != layer.LSTM && (a.ProjectionSize != nil || low != nil):
		return core.Errorf(core.ErrArgument, "only the mode lstm takes a projection_size or clips its state, not %s", a.Mode)
	case (low == nil) != (high == nil):
		return core.Errorf(core.ErrArgument, "lstm_state_clip_min and lstm_state_clip_max go together")
	case low != nil:
		a.cell.Clip = &layer.CellClip{Min: *low, Max: *high, NaN: a.LSTMStateClipNaN}
	}
	return checkRate(a.P)
}

// parameterCount returns the length of the flat vector, given the data's features.
func (a *rnn) parameterCount(features int) int {
	rows, layers := float64(a.cell.Cell.Gates()*a.StateSize), float64(a.NumLayers)
	each := rows * float64(a.width+2)
	if a.ProjectionSize != nil {
		each += float64(a.width) * float64(a.StateSize)
	}
	count := float64(a.directions) * (layers*each + rows*(float64(features)+(layers-1)*float64(a.directions*a.width)))
	return int(min(count, math.MaxInt/2)) // Exact, for any vector that can exist.
}

func inferRNN(s *inference, a *rnn) {
	x, out := s.In[0], s.Out[0]
	s.Expect(x, out.Size(0), out.Size(1), unknown)
	s.Expect(x, unknown, s.In[2].Size(1), unknown)
	s.Expect(out, x.Size(0), x.Size(1), a.directions*a.width)
	s.Unrolled = int64(a.NumLayers * a.directions * a.cell.Cell.Gates())
	s.Repeat(x.Size(0))
	for i, size := range []int{a.width, a.StateSize}[:a.states()] {
		if s.Expect(s.In[2+i], a.NumLayers*a.directions, x.Size(1), size); a.StateOutputs {
			s.SameShape(s.In[2+i], s.Out[1+i])
		}
	}
	if s.Expect(s.In[1], unknown); x.Size(2) != unknown {
		s.Expect(s.In[1], a.parameterCount(x.Size(2)))
	}
	if a.UseSequenceLength {
		s.Expect(s.In[len(s.In)-1], x.Size(1))
	}
}

// unpack cuts the flat vector into the weights of each layer and direction. All matrices come before all biases.
func (a *rnn) unpack(c *call) []layer.RecurrentInputs {
	at := fn.Literal(0)
	next := func(shape ...int) value {
		start := at
		at = at.Plus(fn.Product(fn.Literals(shape...)))
		piece := c.Cut(c.In[1], 0, start, at)
		if len(shape) == 1 {
			return piece
		}
		return c.Reshape(piece, fn.Literals(shape...)...)
	}
	weights, rows := make([]layer.RecurrentInputs, a.NumLayers*a.directions), a.cell.Cell.Gates()*a.StateSize
	for i := range weights {
		features := a.directions * a.width
		if i < a.directions {
			features = c.In[0].Size(2)
		}
		weights[i].InputWeight, weights[i].HiddenWeight = next(rows, features), next(rows, a.width)
		if a.ProjectionSize != nil {
			weights[i].Projection = next(a.width, a.StateSize)
		}
	}
	for i := range weights {
		weights[i].InputBias, weights[i].HiddenBias = next(rows), next(rows)
	}
	return weights
}

func lowerRNN(c *call, a *rnn) value {
	x, first, last := c.In[0], [2][]value{}, make([][]value, a.states())
	for i := range last {
		first[i] = c.Unstack(c.In[2+i], 0)
	}
	var outputs []value
	for i, in := range a.unpack(c) {
		if in.Data, in.Hidden = x, first[0][i]; a.cell.Cell == layer.LSTM {
			in.Memory = first[1][i]
		}
		if a.UseSequenceLength {
			in.Lengths = c.In[len(c.In)-1]
		}
		f := a.cell
		f.Reverse = i%a.directions == 1
		results, err := c.ApplyAll(f, in.List()...)
		if err != nil {
			return core.Fail(err)
		}
		for j, state := range results[1:] {
			last[j] = append(last[j], state)
		}
		if outputs = append(outputs, results[0]); len(outputs) < a.directions {
			continue
		}
		if x = outputs[0]; a.Bidirectional {
			x = c.Apply(fn.Concat{Axis: 2}, outputs...)
		}
		if outputs = nil; c.Training && a.P > 0 && i/a.directions < a.NumLayers-1 {
			x = c.Apply(layer.Dropout{Rate: a.P}, x, c.Key())
		}
	}
	for i := range c.Out[1:] {
		c.Out[1+i] = c.Stack(last[i], 0)
	}
	return x
}
