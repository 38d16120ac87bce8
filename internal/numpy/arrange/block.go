package arrange

import (
	"reflect"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
)

// Block is NumPy's block: the innermost of nested slices are joined along the last axis, the next
// along the one before it, and so on.
func Block(nested any, unwrap Unwrapper) Value {
	b := blocks{unwrap: unwrap, depth: -1}
	root, err := b.read(reflect.ValueOf(nested), 0)
	if err == nil {
		b.dtype, err = promote.Result(b.leaves...)
	}
	switch {
	case err != nil:
		return core.Fail(err)
	case b.depth == 0:
		return core.Copy(root.leaf)
	}
	return b.join(root, -b.depth)
}

type blocks struct {
	unwrap      Unwrapper
	leaves      []promote.Operand
	depth, rank int
	dtype       core.DType
}

type block struct {
	leaf  Value
	parts []block
}

func (b *blocks) read(v reflect.Value, depth int) (block, error) {
	switch {
	case !isList(v):
		return b.readLeaf(v, depth)
	case v.Len() == 0:
		return block{}, core.Errorf(core.ErrArgument, "a list of blocks at depth %d is empty", depth)
	case depth >= core.MaxRank:
		return block{}, core.Errorf(core.ErrLimit, "the blocks are nested deeper than the limit of %d axes", core.MaxRank)
	}
	parts := make([]block, v.Len())
	for i := range parts {
		var err error
		if parts[i], err = b.read(concrete(v.Index(i)), depth+1); err != nil {
			return block{}, err
		}
	}
	return block{parts: parts}, nil
}

func (b *blocks) readLeaf(v reflect.Value, depth int) (block, error) {
	if b.depth >= 0 && depth != b.depth {
		return block{}, core.Errorf(core.ErrShape, "one block is at depth %d, and another at depth %d: nest them all alike", b.depth, depth)
	}
	var item any
	if v.IsValid() {
		item = v.Interface()
	}
	leaf, ok := b.unwrap(item)
	if !ok {
		leaf = FromNested(item, 0, b.unwrap)
	}
	b.depth, b.rank = depth, max(b.rank, depth, leaf.Rank())
	b.leaves = append(b.leaves, promote.Operand{Array: leaf})
	if err := CheckCount(len(b.leaves)); err != nil {
		return block{}, err
	}
	return block{leaf: leaf}, leaf.Err()
}

func (b *blocks) join(whole block, axis int) Value {
	if whole.parts == nil {
		return fn.Direct.AtLeast(fn.Direct.As(whole.leaf, b.dtype), b.rank)
	}
	parts := make([]Value, len(whole.parts))
	for i, part := range whole.parts {
		parts[i] = b.join(part, axis+1)
	}
	return fn.Apply(fn.Concat{Axis: axis}, parts...)
}
