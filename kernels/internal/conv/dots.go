package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/strided"
)

// dots computes a single output pixel, as a dense layer does at batch 1. Each weight is read once,
// so packing them would only cost time and memory.
type dots struct {
	*geometry
	filter   *Filter[float32]
	set      micro.Set[float32]
	split    walk.Split // of the outputs
	epilogue micro.Epilogue
}

func suitsDots(w *weight, g *geometry) bool {
	return g.dst.size.volume() == 1 && g.groups == 1 && !g.isPadded() && w.isGapless()
}

func newDots(f *Filter[float32], g *geometry, e micro.Epilogue) *dots {
	return &dots{g, f, micro.Best[float32](g.terms()), walk.SplitUnits(f.outputs, g.terms()), e}
}

// run gathers the window in the order of the weights.
func (d *dots) run(c *call) {
	x, kernel, window := scratch.Slice[float32](&c.shared.src, d.terms()), d.kernel(), d.src.from(d.corner(point{}))
	gathered := channelsLast(kernel, 1)
	gathered.channels, gathered.channelStride = window.channels, kernel.volume()
	for axis, w := range d.windows {
		window.stride[axis] *= w.Dilation
	}
	for p := range kernel.lines {
		gemm.Move(line(&gathered, x, p, kernel[width]), line(&window, strided.Elements[float32](c.src), p, kernel[width]))
	}
	pool.Run(d.split.Parts, c)
}

// do takes its bands of outputs forwards and backwards in turn. A recurrent layer whose weights overflow
// the second-level cache then finds the last of them still there.
func (d *dots) do(c *call, w *workspace, part int) {
	const bandBytes = 128 << 10
	first, end := d.split.Range(part)
	bands := walk.Split{Units: walk.Pieces(end-first, 4), Parts: 1}
	if weights := (end - first) * d.terms(); weights < cacheBytes { // so they take under four times that cache
		bands.Parts = min(walk.Pieces(4*weights, bandBytes), bands.Units)
	}
	w.backwards = !w.backwards
	for band := range bands.Parts {
		if w.backwards {
			band = bands.Parts - 1 - band
		}
		from, to := bands.Range(band)
		d.compute(c, w, first+4*from, min(first+4*to, end))
	}
}

func (d *dots) compute(c *call, w *workspace, first, end int) {
	f, sums := d.filter, scratch.Slice[float32](&w.dst, end-first)
	clear(sums)
	weights := micro.Matrix[float32]{
		Ref:  micro.Ref[float32]{Data: f.data, At: f.at + first*f.output},
		Rows: len(sums), Columns: d.terms(), Stride: f.output, Distant: 4*f.outputs*f.inputs*f.kernel.volume() > cacheBytes,
	}
	d.set.Dots(sums, weights, scratch.Slice[float32](&c.shared.src, d.terms()))
	if f.scale != nil {
		gemm.ScaleRows(sums, len(sums), f.scale[first:end])
	}
	dst, residual := strided.Elements[float32](c.dst), strided.Elements[float32](c.residual)
	d.epilogue.ApplyAll(sums, first, residual, d.residual.offset(point{}, first), d.residual.channelStride)
	gemm.Move(line(&d.dst, dst, point{}, 1).Block(0, first, 1, len(sums)), gemm.Dense(sums, 1, len(sums), len(sums)))
}
