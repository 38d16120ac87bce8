package conv

// An Allowance is kernels.Allowance.
type Allowance struct {
	Spare   int // bytes
	granted map[grant]bool
}

// A grant is a form of a filter's weights, which is paid for once however many plans read it.
type grant struct {
	filter *Filter[float32]
	bytes  float64
}

// grants takes the memory of the form that g would keep, and reports whether there was enough.
// It does not ask whether the form exists already, or a plan's sums would depend on earlier plans.
func (a *Allowance) grants(f *Filter[float32], g *geometry) bool {
	wanted := grant{f, keptBytes(f, g)}
	if wanted.bytes <= smallWeightBytes || a.granted[wanted] {
		return true
	}
	if wanted.bytes > float64(a.Spare) {
		return false
	}
	if a.granted == nil {
		a.granted = map[grant]bool{}
	}
	a.Spare, a.granted[wanted] = a.Spare-int(wanted.bytes), true
	return true
}

// keptBytes returns the size, without padding, of the form of the weights that g's algorithm keeps.
func keptBytes(f *Filter[float32], g *geometry) float64 {
	if g.isTermless() || suitsDots(&f.weight, g) || suitsDepthwise(g) {
		return 0
	}
	switch tile := chooseWinograd(g, f.reused); {
	case tile != 0 && isKept(g, tile):
		return 4 * transformedWeights(g, tile)
	case tile == 0 && !f.staysUnpacked(g):
		return 4 * float64(g.terms()) * float64(g.dst.channels)
	}
	return 0
}
