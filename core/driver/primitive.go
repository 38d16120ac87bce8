package driver

import (
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Primitive is one of the types below, which mean what the functions of their names in package
// kernels mean. Later releases may add primitives, which a device refuses until it knows them, and
// fields, whose zero values will change nothing. So a literal must name its fields.
type Primitive interface {
	// Name names the primitive in messages.
	Name() string
}

// Map evaluates an elementwise expression of its inputs, which broadcast, and converts the result to
// the output's type. The output may be the very elements of an input.
type Map struct {
	_     struct{}
	Steps []op.Step
}

// Reduce folds the axes on which the output has size 1, computing in the output's type; the
// positions of extremes are found in the input's type.
type Reduce struct {
	_  struct{}
	Op op.Reduction
}

// Scan is an inclusive running reduction.
type Scan struct {
	_    struct{}
	Op   op.Reduction
	Axis int
}

// Sort sorts along an axis, or gives the positions that would.
type Sort struct {
	_       struct{}
	Axis    int
	Indices bool
}

// Softmax is the softmax along an axis, or its logarithm.
type Softmax struct {
	_    struct{}
	Axis int
	Log  bool
}

// MatMul multiplies two batches of matrices.
type MatMul struct{}

// Conv convolves data with a weight.
type Conv struct {
	_       struct{}
	Windows []op.Window
	Groups  int
}

// ConvTranspose takes a gradient and a weight to the gradient of [Conv]'s data.
type ConvTranspose Conv

// ConvWeightGradient takes data and a gradient to the gradient of [Conv]'s weight.
type ConvWeightGradient Conv

// Pool folds each window.
type Pool struct {
	_       struct{}
	Op      op.Pooling
	Windows []op.Window
}

// Unpool is the transpose of a linear [Pool].
type Unpool Pool

// Gather indexes the leading axes of its first input with the others.
type Gather struct{}

// Scatter writes or adds its first input into the output, in place, at the indices that the other
// inputs hold.
type Scatter struct {
	_   struct{}
	Add bool
}

// Iota counts from zero.
type Iota struct{}

// Uniform draws from [0, 1). Its input is the key, one uint64.
type Uniform struct{}

// Callback is Go code on host memory. A device that cannot lend it any refuses it.
type Callback struct {
	_     struct{}
	Label string
	Run   func(out strided.Array, in []strided.Array) error
}

// Name implements [Primitive].
func (p Callback) Name() string { return p.Label }

// Name implements [Primitive].
func (Map) Name() string { return "map" }

// Name implements [Primitive].
func (p Reduce) Name() string { return p.Op.String() }

// Name implements [Primitive].
func (Scan) Name() string { return "scan" }

// Name implements [Primitive].
func (Sort) Name() string { return "sort" }

// Name implements [Primitive].
func (Softmax) Name() string { return "softmax" }

// Name implements [Primitive].
func (MatMul) Name() string { return "matmul" }

// Name implements [Primitive].
func (Conv) Name() string { return "conv" }

// Name implements [Primitive].
func (ConvTranspose) Name() string { return "conv_transpose" }

// Name implements [Primitive].
func (ConvWeightGradient) Name() string { return "conv_weight_gradient" }

// Name implements [Primitive].
func (Pool) Name() string { return "pool" }

// Name implements [Primitive].
func (Unpool) Name() string { return "unpool" }

// Name implements [Primitive].
func (Gather) Name() string { return "gather" }

// Name implements [Primitive].
func (Scatter) Name() string { return "scatter" }

// Name implements [Primitive].
func (Iota) Name() string { return "iota" }

// Name implements [Primitive].
func (Uniform) Name() string { return "uniform" }
