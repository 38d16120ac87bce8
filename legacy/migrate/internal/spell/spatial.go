package spell

import (
	"github.com/mxnp/mxnp/internal/fn/layer"
)

func init() {
	on(func(s *step, f layer.Resize) expr {
		return heavy("nn.Resize", s.x(0), s.shape(f.Size)).option(f.Linear, "np.WithMode", `"linear"`).option(f.AlignCorners, "nn.WithAlignCorners", true)
	})
	on(func(s *step, f layer.GridSample) expr {
		return heavy("nn.GridSample", s.x(0), s.x(1)).option(f.Nearest, "np.WithMode", `"nearest"`).
			option(f.AlignCorners, "nn.WithAlignCorners", true).option(f.Border, "nn.WithBorder", true).dtype(s.result().DType, s.promoted())
	})
	on(func(s *step, f layer.AffineGrid) expr {
		return heavy("nn.AffineGrid", s.x(0), integer("rows", f.Rows), integer("columns", f.Columns)).option(f.AlignCorners, "nn.WithAlignCorners", true)
	})
	on(func(s *step, f layer.Unfold) expr {
		return heavy("nn.Unfold", s.x(0), ints(kernel(f.Windows))).windows(f.Windows, []int{1})
	})
	on(func(s *step, f layer.Fold) expr {
		return heavy("nn.Fold", s.x(0), ints(f.Size), ints(kernel(f.Windows))).windows(f.Windows, []int{1})
	})
	on(func(s *step, f layer.Correlation) expr {
		return heavy("nn.Correlation", s.x(0), s.x(1), f.Size, f.MaxDisplacement).option(f.Difference, "np.WithMode", `"difference"`).
			perAxis("Stride", []int{f.Stride}, []int{1}).perAxis("Padding", []int{f.Padding}, []int{0}).
			option(f.DisplacementStride != 1, "nn.WithDisplacementStride", f.DisplacementStride)
	})
}
