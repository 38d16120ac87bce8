package spell

import (
	"math"

	"github.com/mxnp/mxnp/internal/fn/detect"
)

func init() {
	on(func(s *step, f detect.Suppress) expr {
		// It has the fewer of TopK and the boxes as columns, so smaller inputs than any probed change its shape.
		s.loose[s.result()] = s.Inputs[1].Varies[1]
		return s.optional(heavy("nn.NonMaxSuppression", s.x(0), s.x(1), float("overlap", f.Overlap)), "nn.WithClasses", 2).
			option(!math.IsInf(f.MinScore, -1), "nn.WithMinScore", attribute(f.MinScore)).
			option(f.TopK > 0, "nn.WithTopK", f.TopK).option(f.Limit > 0, "nn.WithMaxOutput", f.Limit)
	})
	on(func(s *step, f detect.Align) expr {
		return s.regions("nn.ROIAlign", f.Bins).option(f.Samples > 0, "nn.WithSamples", f.Samples).
			option(f.Aligned, "nn.WithAligned", true).option(f.PositionSensitive, "nn.WithPositionSensitive", true).
			option(f.Rotated, "nn.WithRotated", true).dtype(s.result().DType, s.promoted())
	})
	on(func(s *step, f detect.MaxPool) expr {
		return s.regions("nn.ROIPool", f.Bins).dtype(s.result().DType, s.promoted())
	})
	on(func(s *step, f detect.MeanPool) expr {
		return s.regions("nn.PSROIPool", f.Bins, integer("groups", f.Groups)).dtype(s.result().DType, s.promoted())
	})
	never[detect.Match]("nn has no bipartite matching")
}

// regions is a call that pools regions into bins.
func (s *step) regions(function string, bins detect.Bins, more ...any) expr {
	arguments := append([]any{s.x(0), s.x(1), integer("rows", bins.Rows), integer("columns", bins.Columns)}, more...)
	return heavy(function, arguments...).option(bins.Scale != 1, "nn.WithSpatialScale", attribute(bins.Scale))
}
