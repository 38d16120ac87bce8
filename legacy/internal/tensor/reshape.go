package tensor

import (
	"cmp"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/mx"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// ReshapeAttrs is the keywords of Reshape.
type ReshapeAttrs struct {
	Reverse bool `mx:"reverse"` // read the codes and the input's shape from the right
}

type reshape struct {
	Shape []int `mx:"shape"`
	ReshapeAttrs
	TargetShape []int `mx:"target_shape"` // the old spelling, in which 0 infers
	KeepHighest bool  `mx:"keep_highest"`
}

// ReshapeLikeAttrs is the keywords of reshape_like. They say which axes of lhs are replaced by which of rhs.
// A nil bound is the end of the shape, and a negative one counts from it.
type ReshapeLikeAttrs struct {
	LhsBegin *int `mx:"lhs_begin"`
	LhsEnd   *int `mx:"lhs_end"`
	RhsBegin *int `mx:"rhs_begin"`
	RhsEnd   *int `mx:"rhs_end"`
}

func init() {
	operator.Register(operator.Def[reshape]{
		Name: "Reshape", Aliases: []string{"reshape"}, Inputs: operator.Unary,
		Check: modernise, Infer: inferReshape,
		Lower: func(c *call, a *reshape) value { return mx.Reshape(c.Builder, c.In[0], a.Shape, a.Reverse) },
	})
	operator.Register(operator.Def[ReshapeLikeAttrs]{
		Name: "reshape_like", Aliases: []string{"_npx_reshape_like"}, Inputs: like, Lower: lowerReshapeLike,
	})
	operator.Register(operator.Def[none]{
		Name: "Flatten", Aliases: []string{"flatten", "_npx_batch_flatten"}, Inputs: operator.Unary,
		Infer: func(s *inference, _ *none) {
			if sizes := s.In[0].Sizes(); len(sizes) > 0 {
				s.Expect(s.Out[0], sizes[0], operator.Product(sizes[1:]...))
			}
		},
		Lower: func(c *call, _ *none) value { return c.Flatten(c.In[0]) },
	})
}

// modernise turns target_shape into codes.
func modernise(a *reshape) error {
	if len(a.Shape) > 0 {
		return nil
	}
	if len(a.TargetShape) == 0 {
		return core.Errorf(core.ErrArgument, "the attribute shape is empty; for a scalar use np.Reshape")
	}
	a.Shape, a.Reverse = a.TargetShape, false
	for i, size := range a.Shape {
		if i == 0 && a.KeepHighest {
			a.Shape[i] = mx.Keep
		} else if size == 0 {
			a.Shape[i] = mx.Infer
		}
	}
	return nil
}

// inferReshape walks the codes with an expression in place of each unknown size: whatever still
// has one at the end is unknown too.
func inferReshape(s *inference, a *reshape) {
	input := fn.Literals(s.In[0].Sizes()...)
	for i := range input {
		if input[i].N == operator.Unknown {
			input[i] = fn.Size{Expr: new(fn.Expr)}
		}
	}
	walked, err := mx.Codes(a.Shape).Walk(input, a.Reverse)
	if err != nil || s.In[0].Sizes() == nil || s.In[0].Known() {
		return
	}
	out := fn.Ints(walked)
	for i, size := range walked {
		if size.Expr != nil {
			out[i] = operator.Unknown
		}
	}
	s.Expect(s.Out[0], out...)
}

func lowerReshapeLike(c *call, a *ReshapeLikeAttrs) value {
	lhs, rhs := c.In[0], c.In[1]
	lhsBegin, lhsEnd, lhsErr := axisRange(lhs, a.LhsBegin, a.LhsEnd)
	rhsBegin, rhsEnd, rhsErr := axisRange(rhs, a.RhsBegin, a.RhsEnd)
	if err := cmp.Or(lhsErr, rhsErr); err != nil {
		return core.Fail(err)
	}
	return c.Reshape(lhs, slices.Replace(c.Shape(lhs), lhsBegin, lhsEnd, c.Shape(rhs)[rhsBegin:rhsEnd]...)...)
}

func axisRange(x value, begin, end *int) (from, to int, err error) {
	from, to = wrapped(begin, 0, x.Rank()), wrapped(end, x.Rank(), x.Rank())
	if from < 0 || to > x.Rank() || from >= to && (begin != nil || end != nil) {
		return 0, 0, core.Errorf(core.ErrIndex, "%v has no axes from %d up to %d", x, from, to)
	}
	return from, to, nil
}

// wrapped returns a bound that may be None, or count from the end.
func wrapped(bound *int, open, size int) int {
	switch {
	case bound == nil:
		return open
	case *bound < 0:
		return *bound + size
	}
	return *bound
}
