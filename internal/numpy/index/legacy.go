package index

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// GetLegacy returns x[items] as mx.nd does with np_shape off. Any array is a list of positions, even
// a mask; a result is never 0-d; and only a contiguous selection is a view.
func GetLegacy(x core.Value, items []Item) core.Value {
	y := Get(x, asPositions(items))
	switch {
	case y.Err() != nil:
		return y
	case y.Rank() == 0:
		return core.Reshape(y, []int{1})
	case !y.IsRowMajor():
		return fn.Consumed(y, core.Copy(y))
	}
	return y
}

// FloatArray returns the first index that is an array of floats, or an absent value.
func FloatArray(items []Item) core.Value {
	for _, it := range items {
		if it.kind == array && it.array.DType().IsFloat() {
			return it.array
		}
	}
	return core.Value{}
}

func asPositions(items []Item) []Item {
	items = slices.Clone(items)
	for i, it := range items {
		if it.kind == array {
			items[i].array = fn.Direct.As(it.array, core.Int64)
		}
	}
	return items
}

// GetMXNet is [GetLegacy] with an NDArray's own refusals. With scalars set, as when np_shape is on, all
// integers give a result with no axes.
func GetMXNet(x core.Value, items []Item, scalars bool) core.Value {
	if err := cmp.Or(refuseMasks(items), checkLoneSpan(x, items)); err != nil {
		return core.Fail(err)
	}
	if x.Rank() == 0 && len(items) == 1 && items[0] == (Item{}) {
		items = nil
	}
	if len(items) == 0 || scalars && isElement(x, items) {
		return Get(x, items)
	}
	return GetLegacy(x, items)
}

// SetMXNet is x[items] = value for an NDArray.
func SetMXNet(x core.Value, items []Item, value core.Value) error {
	if err := refuseMasks(items); err != nil {
		return err
	}
	if x.Rank() == 0 && len(items) == 1 && items[0] == (Item{}) {
		items = nil
	}
	return Set(x, asPositions(items), fn.Direct.Trimmed(value, 0))
}

func refuseMasks(items []Item) error {
	if i := slices.IndexFunc(items, Item.isMask); i >= 0 {
		return core.Errorf(core.ErrDType, "%v cannot index an NDArray, which has no masks; use legacy.BooleanMask or legacy.Where", items[i].array)
	}
	return nil
}

// checkLoneSpan refuses what MXNet's shortcut for x[start:stop] does, where Python gives nothing.
func checkLoneSpan(x core.Value, items []Item) error {
	if len(items) != 1 || !items[0].bounded || items[0].step != 1 || x.Rank() == 0 {
		return nil
	}
	if cut := Cut(0, fn.Literal(x.Size(0)), items[0].start, items[0].stop, 1); cut.Start.N > cut.Stop.N {
		return core.Errorf(core.ErrIndex, "a lone span of %v cannot run backwards, from row %d to row %d", x, cut.Start.N, cut.Stop.N)
	}
	return nil
}
