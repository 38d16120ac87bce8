package optimizer

type (
	sgd struct {
		rate
		SGDAttrs
	}
	sgdMom struct {
		rate
		SGDMomAttrs
	}
	signum struct {
		rate
		SignumAttrs
	}
	multiSGD struct {
		rates
		MultiSGDAttrs
	}
	multiSGDMom struct {
		rates
		MultiSGDMomAttrs
	}
	preloadedSGD struct {
		several
		MultiSGDAttrs
	}
	preloadedSGDMom struct {
		several
		MultiSGDMomAttrs
	}
)

// lazy only concerns sparse gradients.
var lazy = []string{"lazy_update"}

func init() {
	mom, preloaded := []string{"mom"}, []string{"lrs", "wds"}
	update[sgd]{name: "sgd_update", alias: "_sparse_sgd_update", ignored: lazy, apply: func(s *step, a *sgd) value {
		return s.descend(a.LR, s.slope(a.RescaleGrad, a.ClipGradient, a.WD))
	}}.register("mp_sgd_update")
	update[multiSGD]{name: "multi_sgd_update", count: (*multiSGD).count, apply: func(s *step, a *multiSGD) value {
		return s.descend(a.LRs[s.index], s.slope(a.RescaleGrad, a.ClipGradient, a.WDs[s.index]))
	}}.register("multi_mp_sgd_update")
	update[preloadedSGD]{
		name: "preloaded_multi_sgd_update", tail: preloaded, perWeightTail: true, count: (*preloadedSGD).count,
		apply: func(s *step, a *preloadedSGD) value {
			return s.descend(s.item(s.tail[0], s.index), s.slope(a.RescaleGrad, a.ClipGradient, s.item(s.tail[1], s.index)))
		},
	}.register("preloaded_multi_mp_sgd_update")

	update[sgdMom]{name: "sgd_mom_update", alias: "_sparse_sgd_mom_update", states: mom, ignored: lazy, apply: func(s *step, a *sgdMom) value {
		return s.coast(a.Momentum, a.LR, s.slope(a.RescaleGrad, a.ClipGradient, a.WD))
	}}.register("mp_sgd_mom_update")
	update[multiSGDMom]{name: "multi_sgd_mom_update", states: mom, count: (*multiSGDMom).count, apply: func(s *step, a *multiSGDMom) value {
		return s.coast(a.Momentum, a.LRs[s.index], s.slope(a.RescaleGrad, a.ClipGradient, a.WDs[s.index]))
	}}.register("multi_mp_sgd_mom_update")
	update[preloadedSGDMom]{
		name: "preloaded_multi_sgd_mom_update", states: mom, tail: preloaded, perWeightTail: true, count: (*preloadedSGDMom).count,
		apply: func(s *step, a *preloadedSGDMom) value {
			return s.coast(a.Momentum, s.item(s.tail[0], s.index), s.slope(a.RescaleGrad, a.ClipGradient, s.item(s.tail[1], s.index)))
		},
	}.register("preloaded_multi_mp_sgd_mom_update")

	update[sgdMom]{name: "nag_mom_update", states: mom, apply: applyNesterov}.register("mp_nag_mom_update")
	update[sgd]{name: "signsgd_update", apply: func(s *step, a *sgd) value {
		return s.descend(a.LR, s.decayed(s.sign(s.grad), a.WD))
	}}.register("")
	update[signum]{name: "signum_update", states: mom, apply: applySignum}.register("")
}

// slope is the gradient, rescaled and clipped, and then with the weight's decay.
func (s *step) slope(rescale, clip float64, wd any) value {
	return s.decayed(s.clipped(s.scaled(rescale, s.grad), clip), wd)
}

// coast takes a step with momentum.
func (s *step) coast(momentum float64, lr any, slope value) value {
	descent := s.Mul(lr, slope) // while a fused loop still holds the slope
	s.state[0] = s.Sub(s.Mul(momentum, s.state[0]), descent)
	return s.Add(s.weight, s.state[0])
}

func applyNesterov(s *step, a *sgdMom) value {
	descent := s.Mul(a.LR, s.slope(a.RescaleGrad, a.ClipGradient, a.WD))
	kept := s.Mul(a.Momentum, s.state[0])
	s.state[0] = s.Sub(kept, descent)
	s.weight = s.Add(s.weight, s.Sub(s.Mul(a.Momentum, s.state[0]), descent))
	if s.mixed && a.WD != 0 { // Only here does MXNet's momentum take its decay from the new weight.
		s.state[0] = s.Sub(kept, s.Mul(a.LR, s.slope(a.RescaleGrad, a.ClipGradient, a.WD)))
	}
	return s.weight
}

func applySignum(s *step, a *signum) value {
	s.state[0] = s.Sub(s.Mul(a.Momentum, s.state[0]), s.Mul(1-a.Momentum, s.slope(a.RescaleGrad, a.ClipGradient, a.WD)))
	return s.Add(s.scaled(1-a.LR*a.WDLH, s.weight), s.Mul(a.LR, s.sign(s.state[0])))
}
