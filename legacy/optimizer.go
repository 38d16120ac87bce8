package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
)

// The optional attributes of the updates.

// SGDUpdate is sgd_update: weight - lr*(grad + wd*weight). Like every update it returns the new weight,
// changes its states in place, and leaves weight alone. MXNet's out=weight is [NDArray.CopyTo]:
//
//	err := legacy.SGDUpdate(weight, grad, 0.1).CopyTo(weight)
func SGDUpdate(weight, grad NDArray, lr float64, attrs ...SGDAttrs) NDArray {
	return useWith("sgd_update", attrs, "lr", lr).of(weight, grad)
}

// SGDMomUpdate is sgd_mom_update: mom becomes momentum*mom - lr*(grad + wd*weight), and is added to weight.
func SGDMomUpdate(weight, grad, mom NDArray, lr float64, attrs ...SGDMomAttrs) NDArray {
	return useWith("sgd_mom_update", attrs, "lr", lr).of(weight, grad, mom)
}

// MPSGDUpdate is mp_sgd_update: [SGDUpdate] for a 16-bit weight. It updates weight32, a float32 copy, in
// place, and returns it rounded.
func MPSGDUpdate(weight, grad, weight32 NDArray, lr float64, attrs ...SGDAttrs) NDArray {
	return useWith("mp_sgd_update", attrs, "lr", lr).of(weight, grad, weight32)
}

// MPSGDMomUpdate is mp_sgd_mom_update: [SGDMomUpdate] for a 16-bit weight, with float32 states.
func MPSGDMomUpdate(weight, grad, mom, weight32 NDArray, lr float64, attrs ...SGDMomAttrs) NDArray {
	return useWith("mp_sgd_mom_update", attrs, "lr", lr).of(weight, grad, mom, weight32)
}

// NAGMomUpdate is nag_mom_update: [SGDMomUpdate] with Nesterov's look ahead.
func NAGMomUpdate(weight, grad, mom NDArray, lr float64, attrs ...SGDMomAttrs) NDArray {
	return useWith("nag_mom_update", attrs, "lr", lr).of(weight, grad, mom)
}

// MPNAGMomUpdate is mp_nag_mom_update: [NAGMomUpdate] for a 16-bit weight, with float32 states.
func MPNAGMomUpdate(weight, grad, mom, weight32 NDArray, lr float64, attrs ...SGDMomAttrs) NDArray {
	return useWith("mp_nag_mom_update", attrs, "lr", lr).of(weight, grad, mom, weight32)
}

// SignSGDUpdate is signsgd_update: [SGDUpdate] with the gradient's sign, which is neither rescaled nor
// clipped.
func SignSGDUpdate(weight, grad NDArray, lr float64, attrs ...SGDAttrs) NDArray {
	return useWith("signsgd_update", attrs, "lr", lr).of(weight, grad)
}

// SignumUpdate is signum_update: a step of size lr along the momentum's sign.
func SignumUpdate(weight, grad, mom NDArray, lr float64, attrs ...SignumAttrs) NDArray {
	return useWith("signum_update", attrs, "lr", lr).of(weight, grad, mom)
}

// AdamUpdate is adam_update: Adam without bias correction, which belongs in lr. Weight decay joins the
// gradient.
func AdamUpdate(weight, grad, mean, variance NDArray, lr float64, attrs ...AdamAttrs) NDArray {
	return useWith("adam_update", attrs, "lr", lr).of(weight, grad, mean, variance)
}

// AdamWUpdate is contrib.adamw_update: Adam with the weight's decay apart, both times eta. rescaleGrad has one
// element; if that is 0 or not finite, nothing changes. As in MXNet, grad is overwritten with its rescaled and
// clipped value.
func AdamWUpdate(weight, grad, mean, variance, rescaleGrad NDArray, lr, wd, eta float64, attrs ...AdamWAttrs) NDArray {
	return useWith("_adamw_update", attrs, "lr", lr, "wd", wd, "eta", eta).of(weight, grad, mean, variance, rescaleGrad)
}

// MPAdamWUpdate is contrib.mp_adamw_update: [AdamWUpdate] for a 16-bit weight, with float32 states. It leaves
// grad alone.
func MPAdamWUpdate(weight, grad, mean, variance, weight32, rescaleGrad NDArray, lr, wd, eta float64, attrs ...AdamWAttrs) NDArray {
	return useWith("_mp_adamw_update", attrs, "lr", lr, "wd", wd, "eta", eta).of(weight, grad, mean, variance, weight32, rescaleGrad)
}

// FTMLUpdate is ftml_update: follow the moving leader, at step t from 1.
func FTMLUpdate(weight, grad, d, v, z NDArray, lr float64, t int, attrs ...FTMLAttrs) NDArray {
	return useWith("ftml_update", attrs, "lr", lr, "t", t).of(weight, grad, d, v, z)
}

// FtrlUpdate is ftrl_update: follow the regularised leader.
func FtrlUpdate(weight, grad, z, n NDArray, lr float64, attrs ...FtrlAttrs) NDArray {
	return useWith("ftrl_update", attrs, "lr", lr).of(weight, grad, z, n)
}

// RMSPropUpdate is rmsprop_update: the gradient over the root of n, its moving mean square.
func RMSPropUpdate(weight, grad, n NDArray, lr float64, attrs ...RMSPropAttrs) NDArray {
	return useWith("rmsprop_update", attrs, "lr", lr).of(weight, grad, n)
}

// RMSPropAlexUpdate is rmspropalex_update: Graves's [RMSPropUpdate], centred on the moving mean g, with the
// momentum delta.
func RMSPropAlexUpdate(weight, grad, n, g, delta NDArray, lr float64, attrs ...RMSPropAlexAttrs) NDArray {
	return useWith("rmspropalex_update", attrs, "lr", lr).of(weight, grad, n, g, delta)
}

// AdagradUpdate is sparse.adagrad_update: the gradient over the root of history, the sum of its squares. It
// takes dense arrays.
func AdagradUpdate(weight, grad, history NDArray, lr float64, attrs ...AdagradAttrs) NDArray {
	return useWith("_sparse_adagrad_update", attrs, "lr", lr).of(weight, grad, history)
}

// GroupAdagradUpdate is contrib.group_adagrad_update: [AdagradUpdate] with one history for each row of a
// matrix.
func GroupAdagradUpdate(weight, grad, history NDArray, lr float64, attrs ...GroupAdagradAttrs) NDArray {
	return useWith("_contrib_group_adagrad_update", attrs, "lr", lr).of(weight, grad, history)
}

// LAMBUpdatePhase1 is lamb_update_phase1: the direction of step t, from 1, and not a new weight.
func LAMBUpdatePhase1(weight, grad, mean, variance NDArray, t int, wd float64, attrs ...LAMBPhase1Attrs) NDArray {
	return useWith("lamb_update_phase1", attrs, "t", t, "wd", wd).of(weight, grad, mean, variance)
}

// LAMBUpdatePhase2 is lamb_update_phase2: weight - lr*r1/r2*g, given the direction g, and the norms r1 of
// weight and r2 of g.
func LAMBUpdatePhase2(weight, g, r1, r2 NDArray, lr float64, attrs ...LAMBPhase2Attrs) NDArray {
	return useWith("lamb_update_phase2", attrs, "lr", lr).of(weight, g, r1, r2)
}

// MPLAMBUpdatePhase1 is mp_lamb_update_phase1: [LAMBUpdatePhase1] for a 16-bit weight, with float32 states.
// The direction is float32.
func MPLAMBUpdatePhase1(weight, grad, mean, variance, weight32 NDArray, t int, wd float64, attrs ...LAMBPhase1Attrs) NDArray {
	return useWith("mp_lamb_update_phase1", attrs, "t", t, "wd", wd).of(weight, grad, mean, variance, weight32)
}

// MPLAMBUpdatePhase2 is mp_lamb_update_phase2: [LAMBUpdatePhase2] of weight32, rounded to weight's dtype. As
// in MXNet, weight32 itself does not change.
func MPLAMBUpdatePhase2(weight, g, r1, r2, weight32 NDArray, lr float64, attrs ...LAMBPhase2Attrs) NDArray {
	return useWith("mp_lamb_update_phase2", attrs, "lr", lr).of(weight, g, r1, r2, weight32)
}

// MultiSGDUpdate is multi_sgd_update: [SGDUpdate] of each weight. MXNet interleaves the lists; here each is an
// argument.
func MultiSGDUpdate(weights, grads []NDArray, lrs, wds []float64, attrs ...MultiSGDAttrs) []NDArray {
	return useWith("multi_sgd_update", attrs, "lrs", lrs, "wds", wds, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads})
}

// PreloadedMultiSGDUpdate is preloaded_multi_sgd_update: [MultiSGDUpdate] with lrs and wds as arrays.
func PreloadedMultiSGDUpdate(weights, grads []NDArray, lrs, wds NDArray, attrs ...MultiSGDAttrs) []NDArray {
	return useWith("preloaded_multi_sgd_update", attrs, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads}, lrs, wds)
}

// MultiSGDMomUpdate is multi_sgd_mom_update: [SGDMomUpdate] of each weight.
func MultiSGDMomUpdate(weights, grads, moms []NDArray, lrs, wds []float64, attrs ...MultiSGDMomAttrs) []NDArray {
	return useWith("multi_sgd_mom_update", attrs, "lrs", lrs, "wds", wds, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads, moms})
}

// PreloadedMultiSGDMomUpdate is preloaded_multi_sgd_mom_update: [MultiSGDMomUpdate] with lrs and wds as
// arrays.
func PreloadedMultiSGDMomUpdate(weights, grads, moms []NDArray, lrs, wds NDArray, attrs ...MultiSGDMomAttrs) []NDArray {
	return useWith("preloaded_multi_sgd_mom_update", attrs, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads, moms}, lrs, wds)
}

// MultiMPSGDUpdate is multi_mp_sgd_update: [MPSGDUpdate] of each weight.
func MultiMPSGDUpdate(weights, grads, weights32 []NDArray, lrs, wds []float64, attrs ...MultiSGDAttrs) []NDArray {
	return useWith("multi_mp_sgd_update", attrs, "lrs", lrs, "wds", wds, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads, weights32})
}

// PreloadedMultiMPSGDUpdate is preloaded_multi_mp_sgd_update: [MultiMPSGDUpdate] with lrs and wds as arrays.
func PreloadedMultiMPSGDUpdate(weights, grads, weights32 []NDArray, lrs, wds NDArray, attrs ...MultiSGDAttrs) []NDArray {
	return useWith("preloaded_multi_mp_sgd_update", attrs, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads, weights32}, lrs, wds)
}

// MultiMPSGDMomUpdate is multi_mp_sgd_mom_update: [MPSGDMomUpdate] of each weight.
func MultiMPSGDMomUpdate(weights, grads, moms, weights32 []NDArray, lrs, wds []float64, attrs ...MultiSGDMomAttrs) []NDArray {
	return useWith("multi_mp_sgd_mom_update", attrs, "lrs", lrs, "wds", wds, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads, moms, weights32})
}

// PreloadedMultiMPSGDMomUpdate is preloaded_multi_mp_sgd_mom_update: [MultiMPSGDMomUpdate] with lrs and wds as
// arrays.
func PreloadedMultiMPSGDMomUpdate(weights, grads, moms, weights32 []NDArray, lrs, wds NDArray, attrs ...MultiSGDMomAttrs) []NDArray {
	return useWith("preloaded_multi_mp_sgd_mom_update", attrs, "num_weights", len(weights)).ofEach([][]NDArray{weights, grads, moms, weights32}, lrs, wds)
}

// MultiAdamWUpdate is contrib.multi_adamw_update: [AdamWUpdate] of each weight. It leaves grads alone.
func MultiAdamWUpdate(weights, grads, means, variances []NDArray, rescaleGrad NDArray, lrs, wds, etas []float64, attrs ...AdamWAttrs) []NDArray {
	return useWith("_multi_adamw_update", attrs, "lrs", lrs, "wds", wds, "etas", etas, "num_weights", len(weights)).
		ofEach([][]NDArray{weights, grads, means, variances}, rescaleGrad)
}

// MultiLAMBUpdate is contrib.multi_lamb_update: both phases of LAMB for each weight.
func MultiLAMBUpdate(weights, grads, means, variances []NDArray, stepCount []int, learningRates, wds []float64, attrs ...MultiLAMBAttrs) []NDArray {
	return useWith("_multi_lamb_update", attrs, "step_count", stepCount, "learning_rates", learningRates, "wds", wds, "num_tensors", len(weights)).
		ofEach([][]NDArray{weights, grads, means, variances})
}

// MultiMPAdamWUpdate is contrib.multi_mp_adamw_update: [MPAdamWUpdate] of each weight.
func MultiMPAdamWUpdate(weights, grads, means, variances, weights32 []NDArray, rescaleGrad NDArray, lrs, wds, etas []float64, attrs ...AdamWAttrs) []NDArray {
	return useWith("_multi_mp_adamw_update", attrs, "lrs", lrs, "wds", wds, "etas", etas, "num_weights", len(weights)).
		ofEach([][]NDArray{weights, grads, means, variances, weights32}, rescaleGrad)
}

// MultiMPLAMBUpdate is contrib.multi_mp_lamb_update: [MultiLAMBUpdate] for 16-bit weights, with float32
// states.
func MultiMPLAMBUpdate(weights, grads, means, variances, weights32 []NDArray, stepCount []int, learningRates, wds []float64, attrs ...MultiLAMBAttrs) []NDArray {
	return useWith("_multi_mp_lamb_update", attrs, "step_count", stepCount, "learning_rates", learningRates, "wds", wds, "num_tensors", len(weights)).
		ofEach([][]NDArray{weights, grads, means, variances, weights32})
}

// MultiLARS is multi_lars: each layer's learning rate, scaled by the ratio of its weight's norm to its
// gradient's.
func MultiLARS(lrs, weightsSumSq, gradsSumSq, wds NDArray, eta, eps float64, attrs ...MultiLARSAttrs) NDArray {
	return useWith("multi_lars", attrs, "eta", eta, "eps", eps).of(lrs, weightsSumSq, gradsSumSq, wds)
}

// MultiSumSq is multi_sum_sq: the float32 sum of each array's squares.
func MultiSumSq(arrays ...NDArray) NDArray { return use("multi_sum_sq").of(arrays...) }

// AllFinite is all_finite: float32 [1] if every element is finite as a float32, and else [0].
func AllFinite(data NDArray) NDArray { return use("all_finite").of(data) }

// MultiAllFinite is multi_all_finite: [AllFinite] of all the arrays together.
func MultiAllFinite(arrays ...NDArray) NDArray { return use("multi_all_finite").of(arrays...) }

// ResetArrays is reset_arrays: it fills each array with zeros, in place. Symbols have nothing to fill.
func ResetArrays(arrays ...NDArray) error {
	if err := core.FirstError(face.Values(arrays)...); err != nil {
		return err
	}
	_, err := use("reset_arrays").run(context.Background(), arrays)
	return err
}

// ofEach interleaves lists that have an array for each weight, and returns the new weights.
func (v invocation) ofEach(lists [][]NDArray, tail ...NDArray) []NDArray {
	n := len(lists[0])
	for _, list := range lists {
		if len(list) != n {
			v.err = core.Errorf(core.ErrArgument, "a list has %d arrays, and must have one for each of %d weights", len(list), n)
			return v.outputs(context.Background(), max(n, 1))
		}
	}
	var inputs []NDArray
	for i := range n {
		for _, list := range lists {
			inputs = append(inputs, list[i])
		}
	}
	return v.outputs(context.Background(), max(n, 1), append(inputs, tail...)...)
}
