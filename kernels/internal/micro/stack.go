package micro

const stackStreams = 3

// A Stack is a [Product] that is repeated for some layers, as it is at each of Winograd's points. Its rows are
// evenly spaced, its steps increase (evenly, unless B is packed), and it is neither lanewise nor has an epilogue.
type Stack struct {
	Product[float32]
	Layers                 int // at least one
	ALayer, BLayer, CLayer int // how far each operand moves from one layer to the next

	// Streams are fetched side by side and evenly, so that slow memory has all the time that the stack takes.
	// With Prefetch, B may take the place of the last.
	Streams [stackStreams]Stream
}

// Multiply computes all the layers. Each has the bits that its Product would give.
func (p *Stack) Multiply(set Set[float32]) {
	if set.Native() && p.multiplyNative(set) {
		return
	}
	layer, streams := p.Product, p.Streams[:]
	for i := range p.Layers {
		if layer.Next.at >= layer.Next.end && len(streams) > 0 {
			layer.Next, streams = streams[0], streams[1:]
		}
		layer.A.At, layer.B.At, layer.C.At = p.A.At+i*p.ALayer, p.B.At+i*p.BLayer, p.C.At+i*p.CLayer
		set.Multiply(&layer)
	}
}
