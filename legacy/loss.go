package legacy

import (
	"context"
	"slices"
)

// SoftmaxOutput is SoftmaxOutput, a loss head: it gives the softmax, and as its gradient that of the
// cross-entropy with label, whatever gradient reaches it. Only the gradient reads the label, so it
// may be left out; a symbol then gets the variable <name>_label.
func SoftmaxOutput(data, label NDArray, attrs ...SoftmaxOutputAttrs) NDArray {
	return useWith("SoftmaxOutput", attrs).of(data, label)
}

// LinearRegressionOutput is a loss head like [SoftmaxOutput]: data, with the squared error's gradient.
func LinearRegressionOutput(data, label NDArray, attrs ...RegressionOutputAttrs) NDArray {
	return useWith("LinearRegressionOutput", attrs).of(data, label)
}

// MAERegressionOutput is a loss head like [SoftmaxOutput]: data, with the absolute error's gradient.
func MAERegressionOutput(data, label NDArray, attrs ...RegressionOutputAttrs) NDArray {
	return useWith("MAERegressionOutput", attrs).of(data, label)
}

// LogisticRegressionOutput is a loss head like [SoftmaxOutput]: data's sigmoid, with the cross-entropy's gradient.
func LogisticRegressionOutput(data, label NDArray, attrs ...RegressionOutputAttrs) NDArray {
	return useWith("LogisticRegressionOutput", attrs).of(data, label)
}

// SVMOutput is a loss head like [SoftmaxOutput]: data, with the gradient of the squared hinge loss of
// each class against the rest.
func SVMOutput(data, label NDArray, attrs ...SVMOutputAttrs) NDArray {
	return useWith("SVMOutput", attrs).of(data, label)
}

// MakeLoss is MakeLoss: data, whose gradient is GradScale whatever gradient reaches it. MXNet's
// lower-case make_loss is [AsLoss].
func MakeLoss(data NDArray, attrs ...MakeLossAttrs) NDArray {
	return useWith("MakeLoss", attrs).of(data)
}

// SoftmaxCrossEntropy is softmax_cross_entropy: the total loss, of shape (1), of logits (batch, classes)
// against label (batch). Labels are clipped, and no probability counts as less than 1e-8.
func SoftmaxCrossEntropy(data, label NDArray) NDArray {
	return use("softmax_cross_entropy").of(data, label)
}

// CTCLoss is CTCLoss: each sample's loss, for logits (steps, batch, classes) and label (batch, longest).
// Either vector of lengths may be left out. Labels that cannot fit in their steps have a loss of 0.
func CTCLoss(data, label, dataLengths, labelLengths NDArray, attrs ...CTCLossAttrs) NDArray {
	lengths := slices.DeleteFunc([]NDArray{dataLengths, labelLengths}, NDArray.isAbsent)
	v := useWith("CTCLoss", attrs, "use_data_lengths", !dataLengths.isAbsent(), "use_label_lengths", !labelLengths.isAbsent())
	return v.of(append([]NDArray{data, label}, lengths...)...)
}

// IdentityAttachKLSparseReg is IdentityAttachKLSparseReg: data, whose gradient gains a penalty that
// draws each column's mean towards SparsenessTarget. Training tracks those means in movingAvg, as
// [BatchNorm] does its own.
func IdentityAttachKLSparseReg(ctx context.Context, data, movingAvg NDArray, attrs ...IdentityAttachKLSparseRegAttrs) NDArray {
	return useWith("IdentityAttachKLSparseReg", attrs).in(ctx, data, movingAvg)
}
