package nn

import (
	"cmp"
	"math"

	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/fn/detect"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/np"
)

// WithClasses gives each box of [NonMaxSuppression] a class, so that it competes only with its own.
func WithClasses(classes np.Array) np.Option { return keyword.Value("classes", classes) }

// WithMinScore makes [NonMaxSuppression] consider only the boxes that score above a number.
func WithMinScore(score float64) np.Option { return keyword.Value("min_score", score) }

// WithTopK makes [NonMaxSuppression] consider only so many of the best boxes.
func WithTopK(count int) np.Option { return keyword.Value("top_k", count) }

// WithMaxOutput makes [NonMaxSuppression] stop once it has kept so many boxes.
func WithMaxOutput(count int) np.Option { return keyword.Value("max_output", count) }

// NonMaxSuppression chooses among boxes (batch, n, 4), each (left, top, right, bottom), with scores (batch, n).
// Best first and ties in order, it keeps each box whose intersection over union with every kept one is at
// most overlap. A score of NaN or -Inf is never kept.
//
// The result (batch, n) is the int64 positions of the kept boxes, and then -1s. [WithTopK] and [WithMaxOutput]
// also limit its columns. It takes [WithClasses] and [WithMinScore] too.
func NonMaxSuppression(boxes, scores np.Array, overlap float64, options ...np.Option) np.Array {
	dtype, err := floatType(boxes, scores)
	if err = cmp.Or(err, keyword.Check(options, "classes", "min_score", "top_k", "max_output")); err != nil {
		return fail(err)
	}
	f := detect.Suppress{
		Overlap: overlap, MinScore: keyword.Get(options, "min_score", math.Inf(-1)),
		TopK: keyword.Get(options, "top_k", 0), Limit: keyword.Get(options, "max_output", 0),
	}
	return wrap(fn.Apply(f, append(converted(dtype, boxes, scores), face.Value(keyword.Get(options, "classes", np.Array{})))...))
}
