package legacy

import "context"

// RNN is RNN with state_outputs, where mode is "rnn_tanh", "rnn_relu" or "gru". Data is (steps, batch,
// features), the states are (layers*directions, batch, stateSize), and the output is (steps, batch,
// directions*stateSize). Parameters is one vector: all weights, then all biases, each by layer, then by
// direction, the input's before the state's. Steps beyond sequenceLength, which may be left out, give 0
// and leave the state alone. The context matters only to dropout.
func RNN(ctx context.Context, data, parameters, state, sequenceLength NDArray, stateSize, numLayers int, mode string, attrs ...RNNAttrs) (output, lastState NDArray) {
	out := recurrent(mode, stateSize, numLayers, sequenceLength, attrs).outputs(ctx, 2, present(data, parameters, state, sequenceLength)...)
	return out[0], out[1]
}

// LSTM is [RNN] in the mode "lstm", which has a cell state too.
func LSTM(ctx context.Context, data, parameters, state, stateCell, sequenceLength NDArray, stateSize, numLayers int, attrs ...RNNAttrs) (output, lastState, lastCell NDArray) {
	out := recurrent("lstm", stateSize, numLayers, sequenceLength, attrs).outputs(ctx, 3, present(data, parameters, state, stateCell, sequenceLength)...)
	return out[0], out[1], out[2]
}

func recurrent(mode string, stateSize, numLayers int, lengths NDArray, attrs []RNNAttrs) invocation {
	return useWith("RNN", attrs, "mode", mode, "state_size", stateSize, "num_layers", numLayers,
		"state_outputs", true, "use_sequence_length", !lengths.isAbsent())
}

// SequenceMask is SequenceMask: data (steps, batch, ...) with Value in the steps beyond each sample's
// length. Without sequenceLength it is a copy.
func SequenceMask(data, sequenceLength NDArray, attrs ...SequenceMaskAttrs) NDArray {
	return useWith("SequenceMask", attrs, "use_sequence_length", !sequenceLength.isAbsent()).of(present(data, sequenceLength)...)
}

// SequenceLast is SequenceLast: each sample's last step, by sequenceLength unless that is left out.
// Lengths are clipped to the steps that there are.
func SequenceLast(data, sequenceLength NDArray, attrs ...SequenceLastAttrs) NDArray {
	return useWith("SequenceLast", attrs, "use_sequence_length", !sequenceLength.isAbsent()).of(present(data, sequenceLength)...)
}

// SequenceReverse is SequenceReverse: data (steps, batch, ...) with each sample's steps reversed. Those
// beyond sequenceLength, which may be left out, stay where they are.
func SequenceReverse(data, sequenceLength NDArray) NDArray {
	return use("SequenceReverse", "use_sequence_length", !sequenceLength.isAbsent()).of(present(data, sequenceLength)...)
}
