package optimizer

import "cmp"

// SGDAttrs is the optional attributes of sgd_update and signsgd_update.
type SGDAttrs struct {
	WD           float64 `mx:"wd"`                         // weight decay
	RescaleGrad  float64 `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64 `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// SGDMomAttrs is the optional attributes of sgd_mom_update and nag_mom_update.
type SGDMomAttrs struct {
	Momentum     float64 `mx:"momentum"`                   // the share of the momentum that is kept
	WD           float64 `mx:"wd"`                         // weight decay
	RescaleGrad  float64 `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64 `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// MultiSGDAttrs is the optional attributes of multi_sgd_update and its variants.
type MultiSGDAttrs struct {
	RescaleGrad  float64 `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64 `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// MultiSGDMomAttrs is the optional attributes of multi_sgd_mom_update and its variants.
type MultiSGDMomAttrs struct {
	Momentum     float64 `mx:"momentum"`                   // the share of the momentum that is kept
	RescaleGrad  float64 `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64 `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// SignumAttrs is the optional attributes of signum_update.
type SignumAttrs struct {
	Momentum     float64 `mx:"momentum"`                   // the share of the momentum that is kept
	WD           float64 `mx:"wd"`                         // weight decay
	WDLH         float64 `mx:"wd_lh"`                      // weight decay that bypasses the momentum
	RescaleGrad  float64 `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64 `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// AdamAttrs is the optional attributes of adam_update.
type AdamAttrs struct {
	Beta1        *float64 `mx:"beta1" default:"0.9"`
	Beta2        *float64 `mx:"beta2" default:"0.999"`
	Epsilon      *float64 `mx:"epsilon" default:"1e-8"`
	WD           float64  `mx:"wd"`                         // weight decay
	RescaleGrad  float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// AdamWAttrs is the optional attributes of contrib.adamw_update and its variants.
type AdamWAttrs struct {
	Beta1        *float64 `mx:"beta1" default:"0.9"`
	Beta2        *float64 `mx:"beta2" default:"0.999"`
	Epsilon      *float64 `mx:"epsilon" default:"1e-8"`
	ClipGradient float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// FTMLAttrs is the optional attributes of ftml_update.
type FTMLAttrs struct {
	Beta1       *float64 `mx:"beta1" default:"0.6"`
	Beta2       *float64 `mx:"beta2" default:"0.999"`
	Epsilon     *float64 `mx:"epsilon" default:"1e-8"`
	WD          float64  `mx:"wd"`                       // weight decay
	RescaleGrad float64  `mx:"rescale_grad" default:"1"` // multiplies the gradient
	ClipGrad    float64  `mx:"clip_grad" default:"-1"`   // bounds the rescaled gradient, if positive
}

// FtrlAttrs is the optional attributes of ftrl_update.
type FtrlAttrs struct {
	Lamda1       *float64 `mx:"lamda1" default:"0.01"`
	Beta         *float64 `mx:"beta" default:"1"`
	WD           float64  `mx:"wd"`                         // weight decay
	RescaleGrad  float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// RMSPropAttrs is the optional attributes of rmsprop_update.
type RMSPropAttrs struct {
	Gamma1       *float64 `mx:"gamma1" default:"0.95"`
	Epsilon      *float64 `mx:"epsilon" default:"1e-8"`
	WD           float64  `mx:"wd"`                         // weight decay
	RescaleGrad  float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
	ClipWeights  float64  `mx:"clip_weights" default:"-1"`  // bounds the new weight, if positive
}

// RMSPropAlexAttrs is the optional attributes of rmspropalex_update.
type RMSPropAlexAttrs struct {
	Gamma1       *float64 `mx:"gamma1" default:"0.95"`
	Gamma2       *float64 `mx:"gamma2" default:"0.9"`
	Epsilon      *float64 `mx:"epsilon" default:"1e-8"`
	WD           float64  `mx:"wd"`                         // weight decay
	RescaleGrad  float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
	ClipWeights  float64  `mx:"clip_weights" default:"-1"`  // bounds the new weight, if positive
}

// AdagradAttrs is the optional attributes of sparse.adagrad_update.
type AdagradAttrs struct {
	Epsilon      *float64 `mx:"epsilon" default:"1e-7"`
	RescaleGrad  float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// GroupAdagradAttrs is the optional attributes of contrib.group_adagrad_update.
type GroupAdagradAttrs struct {
	Epsilon      *float64 `mx:"epsilon" default:"1e-5"`
	RescaleGrad  float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// LAMBPhase1Attrs is the optional attributes of lamb_update_phase1.
type LAMBPhase1Attrs struct {
	Beta1          *float64 `mx:"beta1" default:"0.9"`
	Beta2          *float64 `mx:"beta2" default:"0.999"`
	Epsilon        *float64 `mx:"epsilon" default:"1e-6"`
	BiasCorrection *bool    `mx:"bias_correction" default:"true"`
	RescaleGrad    float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient   float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
}

// LAMBPhase2Attrs is the optional attributes of lamb_update_phase2.
type LAMBPhase2Attrs struct {
	LowerBound float64 `mx:"lower_bound" default:"-1"` // of the weight's norm, if positive
	UpperBound float64 `mx:"upper_bound" default:"-1"` // of the weight's norm, if positive
}

// MultiLAMBAttrs is the optional attributes of contrib.multi_lamb_update.
type MultiLAMBAttrs struct {
	Beta1          *float64 `mx:"beta1" default:"0.9"`
	Beta2          *float64 `mx:"beta2" default:"0.999"`
	Epsilon        *float64 `mx:"epsilon" default:"1e-6"`
	BiasCorrection *bool    `mx:"bias_correction" default:"true"`
	RescaleGrad    float64  `mx:"rescale_grad" default:"1"`   // multiplies the gradient
	ClipGradient   float64  `mx:"clip_gradient" default:"-1"` // bounds the rescaled gradient, if positive
	LowerBound     float64  `mx:"lower_bound" default:"-1"`   // of the weight's norm, if positive
	UpperBound     float64  `mx:"upper_bound" default:"-1"`   // of the weight's norm, if positive
}

// MultiLARSAttrs is the optional attributes of multi_lars.
type MultiLARSAttrs struct {
	RescaleGrad float64 `mx:"rescale_grad" default:"1"` // multiplies the gradient
}

// The required attributes that several operators share.

type rate struct {
	LR float64 `mx:"lr,required"`
}

type several struct {
	NumWeights int `mx:"num_weights" default:"1" min:"1" max:"16384"`
}

type rates struct {
	several
	LRs []float64 `mx:"lrs,required"`
	WDs []float64 `mx:"wds,required"`
}

func (a *several) count() (int, error) { return a.NumWeights, nil }

func (a *rates) count() (int, error) {
	return a.NumWeights, cmp.Or(oneEach("lrs", a.LRs, a.NumWeights), oneEach("wds", a.WDs, a.NumWeights))
}
