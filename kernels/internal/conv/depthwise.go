package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/gemm"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/pool"
	"github.com/mxnp/mxnp/kernels/internal/scratch"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// depthwise computes a 3x3 depthwise convolution, one output row at a time.
type depthwise struct {
	strips
	set   micro.Set[float32]
	taps  []float32
	split walk.Split // of the rows of all images
}

func suitsDepthwise(g *geometry) bool {
	w := g.windows[width]
	return g.isDepthwise() && g.kernel() == point{1, 1, 3, 3} && suitsStrips(g) && w.Stride <= 2 && w.Dilation == 1
}

func newDepthwise(f *Filter[float32], g *geometry, e micro.Epilogue) *depthwise {
	const elementWork = 4
	size, channels := g.dst.size, g.dst.channels
	d := &depthwise{strips: newStrips(g, e), set: micro.Within(channels)}
	d.split = walk.SplitUnits(size.volume()/size[width], elementWork*size[width]*channels)
	d.taps = f.packed(form[float32]{byTap: true}, func() gemm.Packed[float32] {
		taps := scratch.Slice[float32](new(scratch.Buffer), 9*channels)[:0]
		for tap := range f.kernel.points {
			for channel := range channels {
				value := f.data[f.at+channel*f.groupStride+tap.dot(f.tap)]
				if f.scale != nil {
					value *= f.scale[channel]
				}
				taps = append(taps, value)
			}
		}
		return gemm.Packed[float32]{Data: taps}
	}).Data
	return d
}

func (d *depthwise) run(c *call) { pool.Run(d.split.Parts, c) }

func (d *depthwise) do(c *call, _ *workspace, part int) {
	var strip micro.Strip
	canvas := micro.Canvas{Distant: d.isDistant(4)}
	for row, end := d.split.Range(part); row < end; row++ {
		plane := row / d.dst.size[height]
		pixel := point{plane / d.dst.size[depth], plane % d.dst.size[depth], row % d.dst.size[height], 0}
		d.setStrip(&strip, c.src, pixel, point{}, 3)
		d.setCanvas(&canvas, c, pixel, d.dst.size[width])
		micro.Depthwise(d.set, &canvas, &strip, d.taps, d.windows[width].Stride)
	}
}
