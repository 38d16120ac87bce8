package legacy

import "context"

// FullyConnected is FullyConnected: data times the transpose of weight (numHidden, features), plus
// bias, which may be left out.
func FullyConnected(data, weight, bias NDArray, numHidden int, attrs ...FullyConnectedAttrs) NDArray {
	return useWith("FullyConnected", attrs, "num_hidden", numHidden, "no_bias", bias.isAbsent()).of(present(data, weight, bias)...)
}

// Convolution is Convolution over 1 to 3 axes, with weight (numFilter, channels/groups, kernel...)
// and bias, which may be left out.
func Convolution(data, weight, bias NDArray, kernel []int, numFilter int, attrs ...ConvolutionAttrs) NDArray {
	return useWith("Convolution", attrs, "kernel", kernel, "num_filter", numFilter, "no_bias", bias.isAbsent()).of(present(data, weight, bias)...)
}

// Deconvolution is Deconvolution, the transpose of [Convolution], with weight (channels,
// numFilter/groups, kernel...) and bias, which may be left out.
func Deconvolution(data, weight, bias NDArray, kernel []int, numFilter int, attrs ...DeconvolutionAttrs) NDArray {
	return useWith("Deconvolution", attrs, "kernel", kernel, "num_filter", numFilter, "no_bias", bias.isAbsent()).of(present(data, weight, bias)...)
}

// Embedding is Embedding: the rows of weight (inputDim, outputDim) that data names. Indices are
// truncated and clipped, so -1 is row 0.
func Embedding(data, weight NDArray, inputDim, outputDim int) NDArray {
	return use("Embedding", "input_dim", inputDim, "output_dim", outputDim).of(data, weight)
}

// Pooling is Pooling. It takes the maximum by default, and its default stride is 1.
func Pooling(data NDArray, attrs ...PoolingAttrs) NDArray { return useWith("Pooling", attrs).of(data) }

// BatchNorm is BatchNorm. By default Eps is 0.001 and FixGamma is true, which takes gamma as 1.
// In training it normalises by the batch's own statistics and updates the moving ones in place:
// at once under [WithTraining], and in a graph with the backward pass. For output_mean_var, here and in
// the other norms, use [Invoke].
func BatchNorm(ctx context.Context, data, gamma, beta, movingMean, movingVar NDArray, attrs ...BatchNormAttrs) NDArray {
	return useWith("BatchNorm", attrs).in(ctx, data, gamma, beta, movingMean, movingVar)
}

// BatchNormWithReLU is contrib.BatchNormWithReLU: [BatchNorm], then [ReLU].
func BatchNormWithReLU(ctx context.Context, data, gamma, beta, movingMean, movingVar NDArray, attrs ...BatchNormAttrs) NDArray {
	return useWith("_contrib_BatchNormWithReLU", attrs).in(ctx, data, gamma, beta, movingMean, movingVar)
}

// SyncBatchNorm is contrib.SyncBatchNorm. One device holds the whole batch here, so it computes what
// [BatchNorm] does on axis 1. Key only names the layer, for MXNet to read from a saved graph.
func SyncBatchNorm(ctx context.Context, data, gamma, beta, movingMean, movingVar NDArray, key string, attrs ...BatchNormAttrs) NDArray {
	return useWith("_contrib_SyncBatchNorm", attrs, "key", key).in(ctx, data, gamma, beta, movingMean, movingVar)
}

// LayerNorm is LayerNorm: data is standardised along one axis, by default the last, then scaled by
// gamma and shifted by beta, which have that axis's size.
func LayerNorm(data, gamma, beta NDArray, attrs ...LayerNormAttrs) NDArray {
	return useWith("LayerNorm", attrs).of(data, gamma, beta)
}

// GroupNorm is GroupNorm, which standardises each sample's groups of channels. Gamma and beta have an
// element for each group, not for each channel.
func GroupNorm(data, gamma, beta NDArray, attrs ...GroupNormAttrs) NDArray {
	return useWith("GroupNorm", attrs).of(data, gamma, beta)
}

// InstanceNorm is InstanceNorm, which standardises each channel of each sample. Eps is 0.001 by default.
func InstanceNorm(data, gamma, beta NDArray, attrs ...InstanceNormAttrs) NDArray {
	return useWith("InstanceNorm", attrs).of(data, gamma, beta)
}

// LRN is LRN: data / (KNorm + Alpha * the mean square of nsize neighbouring channels)^Beta. Nsize is odd.
func LRN(data NDArray, nsize int, attrs ...LRNAttrs) NDArray {
	return useWith("LRN", attrs, "nsize", nsize).of(data)
}

// L2Normalization is L2Normalization: data over the root of its sum of squares.
func L2Normalization(data NDArray, attrs ...L2NormalizationAttrs) NDArray {
	return useWith("L2Normalization", attrs).of(data)
}

// Activation is Activation, where actType is "relu", "sigmoid", "tanh", "softrelu" or "softsign".
func Activation(data NDArray, actType string) NDArray {
	return use("Activation", "act_type", actType).of(data)
}

// LeakyReLU is LeakyReLU, whose default slope is 0.25. Gamma is prelu's slopes, and otherwise left out.
// The context matters only to rrelu.
func LeakyReLU(ctx context.Context, data, gamma NDArray, attrs ...LeakyReLUAttrs) NDArray {
	return useWith("LeakyReLU", attrs).in(ctx, present(data, gamma)...)
}

// Dropout is Dropout: in training it zeroes a share P of data, and scales the rest by 1/(1-P).
func Dropout(ctx context.Context, data NDArray, attrs ...DropoutAttrs) NDArray {
	return useWith("Dropout", attrs).in(ctx, data)
}

// Softmax is softmax, along the last axis by default. MXNet's capitalised Softmax is [SoftmaxOutput].
func Softmax(data NDArray, attrs ...SoftmaxAttrs) NDArray { return useWith("softmax", attrs).of(data) }

// LogSoftmax is log_softmax: the logarithm of [Softmax], without underflow.
func LogSoftmax(data NDArray, attrs ...SoftmaxAttrs) NDArray {
	return useWith("log_softmax", attrs).of(data)
}

// Softmin is softmin: [Softmax] of -data.
func Softmin(data NDArray, attrs ...SoftmaxAttrs) NDArray { return useWith("softmin", attrs).of(data) }

// MaskedSoftmax is softmax with use_length: positions from length onwards are left out, and become 0.
// Length has data's shape without the axis.
func MaskedSoftmax(data, length NDArray, attrs ...SoftmaxAttrs) NDArray {
	return useWith("softmax", attrs, "use_length", true).of(data, length)
}

// SoftmaxActivation is SoftmaxActivation: the softmax of the last axis, or of axis 1.
func SoftmaxActivation(data NDArray, attrs ...SoftmaxActivationAttrs) NDArray {
	return useWith("SoftmaxActivation", attrs).of(data)
}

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
