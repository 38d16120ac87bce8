package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
)

// Watch is attach_grad and autograd.record in one: it returns a view of x that starts a tape.
// Whatever is computed from it records how, for [Gradients]; there is no global recording state.
// An array on a tape cannot be written to, so update x itself, and watch it again for the next step.
// Training mode is separate: see [WithTraining].
func Watch(x NDArray) NDArray {
	return face.Audited(face.AuditOf(context.Background(), x), wrap(core.Watch(x.value())))
}

// Gradients is autograd.grad: the gradient for each of wrt, which come from [Watch] or are computed
// from arrays that do, given one for each of outputs. Without any they are ones. The results are new
// arrays on no tape, with MXNet's gradients, those of the loss heads included.
func Gradients(outputs, wrt []NDArray, outputGradients ...NDArray) ([]NDArray, error) {
	heads := face.Values(outputs)
	if err := core.FirstError(heads...); err != nil {
		return nil, err
	}
	seeds, err := seedsFor(heads, outputGradients)
	if err != nil {
		return nil, err
	}
	grads, err := core.Gradients(heads, seeds, face.Values(wrt))
	if err != nil {
		return nil, err
	}
	grads = fn.Detached(grads...)
	return results(context.Background(), outputs, grads), core.FirstError(grads...)
}
