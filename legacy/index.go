package legacy

import (
	"context"
	"reflect"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/index"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// Index is one of the things between Python's square brackets. It is the same type as np.Index.
type Index = index.Item

// I is the integer index i, counted from the end if negative.
func I(i int) Index { return index.Integer(i) }

// Whole is ":".
func Whole() Index { return Index{} }

// Span is start:stop. Either may be [None].
func Span(start, stop int) Index { return Stepped(start, stop, 1) }

// Stepped is start:stop:step, so Stepped(None, None, -1) reverses an axis. It is np.Slice;
// [Slice] here is MXNet's operator.
func Stepped(start, stop, step int) Index {
	return index.Slice(index.Bound(orNone(start)), index.Bound(orNone(stop)), step)
}

// NewAxis is None as an index: a new axis of size 1.
func NewAxis() Index { return index.NewAxis() }

// Ellipsis is "...": as many whole axes as the other indices leave.
func Ellipsis() Index { return index.Ellipsis() }

// By indexes with an array of positions, whose floats truncate. So the result of a comparison is no
// mask: it names rows 0 and 1. For a mask, see [BooleanMask] and [Where].
func By(positions NDArray) Index { return index.Array(positions.value()) }

// At is x[indices] by MXNet's rules, which differ from NumPy's in these ways. The result is a view only
// if its elements are adjacent. Where NumPy's has no axes it has shape (1,), unless np_shape is on and
// all indices are integers. A lone [Span] that runs backwards is refused, and so is a bool array.
func (x NDArray) At(ctx context.Context, indices ...Index) NDArray {
	indices, scalars := slices.Clone(indices), shapeflags.From(ctx) == shapeflags.NumPy
	auditIndexing(ctx, x, indices)
	return face.Compute[NDArray]("index", func(_ *fn.Builder, in []core.Value) core.Value {
		return index.GetMXNet(in[0], indices, scalars)
	}, face.Handle(Adopt(ctx, x)))
}

// Set is x[indices] = value, which broadcasts and is converted to x's dtype. It writes to x itself even
// where [NDArray.At] gives a copy, and is the same in either np_shape mode.
func Set[T Operand](ctx context.Context, x NDArray, value T, indices ...Index) error {
	auditPositions(face.AuditOf(ctx, x), indices)
	if err := x.value().Err(); err != nil {
		return err
	}
	if array, ok := any(value).(NDArray); ok {
		return index.SetMXNet(x.value(), indices, array.value())
	}
	number := reflect.ValueOf(value).Convert(reflect.TypeFor[float64]()).Float()
	return index.SetMXNet(x.value(), indices, operator.Number(number, x.DType()))
}

// AsScalar is asscalar: the only element of x, whatever its shape. T must hold x's dtype safely, as a
// float64 holds a float32 and an int an int32.
func AsScalar[T core.Element](x NDArray) (T, error) { return index.Only[T](x.value()) }
