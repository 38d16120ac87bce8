package nn

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/layer"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

// RecurrentWeights is the parameters of one layer in one direction, with H units and G gates.
type RecurrentWeights struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Input, Hidden         np.Array // (G*H, features) and (G*H, H)
	InputBias, HiddenBias np.Array // (G*H), and optional
	// Projection, which is optional and only for an LSTM, is (P, H). It takes the output and the hidden
	// state to P features, so that Hidden is (G*H, P).
	Projection np.Array
}

// WithState is a recurrent layer's first hidden state, (batch, H). The default is zeros.
func WithState(hidden np.Array) np.Option { return keyword.Value("state", hidden) }

// WithCellState is the first cell state of an [LSTM], (batch, H). The default is zeros.
func WithCellState(cell np.Array) np.Option { return keyword.Value("cell_state", cell) }

// WithLengths is how many steps each sample has, (batch). A recurrent layer gives 0 for the later
// ones, and leaves its states alone.
func WithLengths(lengths np.Array) np.Option { return keyword.Value("lengths", lengths) }

// WithReverse runs a recurrent layer from the last step to the first. Its outputs keep their order.
func WithReverse(reverse bool) np.Option { return keyword.Value("reverse", reverse) }

// WithActivation is the function of an [RNN]: "tanh", the default, or "relu".
func WithActivation(name string) np.Option { return keyword.Value("activation", name) }

// WithCellClip keeps the cell state of an [LSTM] between two bounds. If clipNaN, NaN becomes the lower one.
func WithCellClip(low, high float64, clipNaN bool) np.Option {
	return keyword.Value("cell_clip", layer.CellClip{Min: low, Max: high, NaN: clipNaN})
}

// RNN runs an Elman layer, of one gate, over x (steps, batch, features). It returns each step's output
// (steps, batch, H), and the last state. It takes [WithState], [WithLengths], [WithReverse] and
// [WithActivation]. To stack layers, chain calls; for both directions, join two calls' outputs.
func RNN(x np.Array, w RecurrentWeights, options ...np.Option) (outputs, state np.Array) {
	activation, err := keyword.GetChoice(options, "activation", "tanh", "relu")
	out := recur([]layer.Cell{layer.Tanh, layer.ReLU}[activation], x, w, options, err, "activation")
	return out[0], out[1]
}

// GRU is like [RNN], without [WithActivation]. Its three gates are reset, update and new, and the reset
// gate scales the hidden state's product after its bias is added.
func GRU(x np.Array, w RecurrentWeights, options ...np.Option) (outputs, state np.Array) {
	out := recur(layer.GRU, x, w, options, nil)
	return out[0], out[1]
}

// LSTM is like [GRU], with [WithCellState] and [WithCellClip], and returns the last cell state too.
// Its four gates are input, forget, new and output.
func LSTM(x np.Array, w RecurrentWeights, options ...np.Option) (outputs, state, cellState np.Array) {
	out := recur(layer.LSTM, x, w, options, nil, "cell_state", "cell_clip")
	return out[0], out[1], out[2]
}

func recur(cell layer.Cell, x np.Array, w RecurrentWeights, options []np.Option, optionErr error, others ...string) []np.Array {
	state, cellState := arrayOption(options, "state"), arrayOption(options, "cell_state")
	dtype, err := floatType(x, w.Input, w.Hidden, w.InputBias, w.HiddenBias, w.Projection, state, cellState)
	f := layer.Recurrent{Cell: cell, Reverse: keyword.Get(options, "reverse", false)}
	if keyword.Has(options, "cell_clip") {
		f.Clip = new(keyword.Get(options, "cell_clip", layer.CellClip{}))
	}
	var out []core.Value
	if err = cmp.Or(err, keyword.Check(options, append(others, "state", "lengths", "reverse")...), optionErr); err == nil {
		out, err = fn.Direct.ApplyAll(f, layer.RecurrentInputs{
			Data:        fn.Direct.As(face.Value(x), dtype),
			InputWeight: face.Value(w.Input), HiddenWeight: face.Value(w.Hidden),
			InputBias: face.Value(w.InputBias), HiddenBias: face.Value(w.HiddenBias), Projection: face.Value(w.Projection),
			Hidden: face.Value(state), Memory: face.Value(cellState), Lengths: face.Value(arrayOption(options, "lengths")),
		}.List()...)
	}
	if err != nil {
		return slices.Repeat([]np.Array{fail(err)}, 3)
	}
	return face.WrapAll[np.Array](out)
}

func arrayOption(options []np.Option, name string) np.Array {
	return keyword.Get(options, name, np.Array{})
}
