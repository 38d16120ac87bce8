package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/legacy/internal/seed"
)

// Option is a setting that is no attribute of an operator. A function refuses one that it has no use for.
type Option = keyword.Option

// As is the dtype of a new array or variable. The default is float32.
func As(dtype core.DType) Option { return keyword.Value("dtype", dtype) }

// Shaped declares a variable's shape, which may have unknown sizes as the np_shape switch spells them.
func Shaped(shape ...int) Option { return keyword.Ints("Shaped", shape...) }

// Symbolic makes an operator that has no inputs build a node, and not compute at once.
func Symbolic() Option { return keyword.Value("Symbolic", true) }

type trainingKey struct{}

// WithTraining returns a context in which operators that compute at once are in training mode:
// Dropout drops, and BatchNorm uses and tracks each batch's statistics. For a graph, see [Training].
func WithTraining(ctx context.Context) context.Context {
	return context.WithValue(ctx, trainingKey{}, true)
}

// IsTraining reports whether ctx is under [WithTraining].
func IsTraining(ctx context.Context) bool { return ctx.Value(trainingKey{}) != nil }

// WithSeed is mx.random.seed for one scope: the same calls in the same order draw the same numbers,
// on any number of cores. They are not the numbers that MXNet would draw.
func WithSeed(ctx context.Context, s uint64) context.Context { return seed.With(ctx, s) }
