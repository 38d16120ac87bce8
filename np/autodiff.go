package np

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/keyword"
)

// Grad returns the derivative of f, whose result has one element. The derivative has x's dtype and
// shape. It can be differentiated in turn, so Grad(Grad(f)) is the second derivative.
func Grad(f func(x Array) Array) func(x Array) Array {
	if f == nil {
		return func(Array) Array { return fail(errNilFunction()) }
	}
	both := ValueAndGrad(func(params []Array) Array { return f(params[0]) })
	return func(x Array) Array {
		_, grads := both([]Array{x})
		return grads[0]
	}
}

// ValueAndGrad returns a function that gives f's result, which has one element, and its gradient
// for each of params, which hold real or complex floats. If anything fails, all carry the error.
func ValueAndGrad(f func(params []Array) Array) func(params []Array) (Array, []Array) {
	return func(params []Array) (Array, []Array) {
		if f == nil {
			return fail(errNilFunction()), failAll(errNilFunction(), len(params))
		}
		watched, started := make([]Array, len(params)), 0
		for i, p := range params {
			watched[i] = Watch(p)
		}
		y := f(slices.Clone(watched))
		results := face.Values(append(Gradients(y, watched, WithHigherOrder(true)), y))
		if err := core.FirstError(results...); err != nil {
			return fail(err), failAll(err, len(params))
		}
		// The results stay on a tape only if something outside is differentiating this call.
		if !slices.ContainsFunc(face.Values(params), core.Value.IsRecorded) {
			started = len(core.Sources(face.Values(watched)...))
		}
		if len(core.Sources(slices.Concat(results, face.Values(watched))...)) == started {
			results = fn.Detached(results...)
		}
		return wrap(results[len(params)]), face.WrapAll[Array](results[:len(params)])
	}
}

// Watch returns a view of x, which holds floats, that starts a tape: whatever is computed from it
// records how, for [Gradients]. The tape lives as long as those results, and there is no global
// recording state. An array on a tape cannot be written to; see [StopGradient].
func Watch(x Array) Array {
	if d := x.DType(); x.Err() == nil && !d.IsFloat() && !d.IsComplex() {
		return fail(core.Errorf(core.ErrDType, "%v has no gradient; convert it to a float with AsType", x.value()))
	}
	return wrap(core.Watch(x.value()))
}

// StopGradient returns a view of x that is on no tape, so that no gradient flows through it.
func StopGradient(x Array) Array { return wrap(core.StopGradient(x.value())) }

// WithOutputGradient weights the elements of the output in [Gradients]. It has the output's shape.
func WithOutputGradient(g Array) Option { return keyword.Value("output_gradient", g) }

// WithHigherOrder leaves the results of [Gradients] on the tape, to be differentiated in turn.
func WithHigherOrder(higher bool) Option { return keyword.Value("higher_order", higher) }

// Gradients returns the gradient of y for each of wrt, which come from [Watch] or are computed from
// arrays that do. Y has one element, unless [WithOutputGradient] is given. A gradient has its array's
// dtype and shape, and is zero if y does not depend on that array. It is an error if an array that a
// gradient needs has been written to since y was computed.
func Gradients(y Array, wrt []Array, options ...Option) []Array {
	seed, err := outputGradient(y, options)
	if err != nil {
		return failAll(cmp.Or(core.FirstError(face.Values(wrt)...), err), len(wrt))
	}
	grads, err := core.Gradients([]core.Value{y.value()}, []core.Value{seed}, face.Values(wrt))
	if err != nil {
		return failAll(err, len(wrt))
	}
	if !keyword.Get(options, "higher_order", false) {
		grads = fn.Detached(grads...)
	}
	return face.WrapAll[Array](grads)
}

func outputGradient(y Array, options []Option) (core.Value, error) {
	if err := cmp.Or(y.Err(), keyword.Check(options, "output_gradient", "higher_order")); err != nil {
		return core.Value{}, err
	}
	if keyword.Has(options, "output_gradient") {
		return keyword.Get(options, "output_gradient", Array{}).value(), nil
	}
	if y.Size() != 1 {
		return core.Value{}, core.Errorf(core.ErrShape, "%v must have one element to have a gradient; sum it, or give WithOutputGradient", y.value())
	}
	return core.Full(y.Shape(), 1, y.DType()), nil
}
