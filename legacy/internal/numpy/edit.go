package numpy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/numpy/arrange"
	"github.com/mxnp/mxnp/internal/numpy/index"
	"github.com/mxnp/mxnp/legacy/internal/attr"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// place is where insert and delete act, unless an input says: at one position, or at those of a slice.
type place struct {
	Start  *int `mx:"start"`
	Stop   *int `mx:"stop"`
	Step   *int `mx:"step"`
	IntInd *int `mx:"int_ind"`
	Axis   *int `mx:"axis"` // nil flattens the input
}

type insert struct {
	place
	Val *float64 `mx:"val"` // instead of the input values
}

type pad struct {
	PadWidth      string  `mx:"pad_width,required"`
	Mode          string  `mx:"mode" default:"constant" of:"constant edge maximum minimum reflect symmetric"`
	ConstantValue float64 `mx:"constant_value"`
	ReflectType   string  `mx:"reflect_type" default:"even" of:"even odd"`

	widths [][2]int
}

type maskAssign struct {
	StartAxis int     `mx:"start_axis" min:"0" max:"64"`
	Value     float64 `mx:"value"`
}

var (
	arr = operator.Data.Named("arr")
	obj = operator.Index.Named("obj")
)

func init() {
	operator.Register(operator.Def[place]{
		Name: "_npi_delete", Inputs: []operator.Input{arr, obj}, Dynamic: true, Lower: lowerDelete,
		Arity: func(a *place) int {
			if a.IntInd != nil || a.Step != nil {
				return 1
			}
			return 2
		},
	})
	registerInsert("_npi_insert_scalar", func(a *insert) bool { return a.IntInd != nil })
	registerInsert("_npi_insert_slice", func(a *insert) bool { return a.IntInd == nil })
	registerInsert("_npi_insert_tensor", func(*insert) bool { return true }, obj)
	operator.Register(operator.Def[pad]{Name: "_npi_pad", Inputs: operator.Unary, Check: checkPad, Lower: lowerPad})

	masked := []operator.Input{operator.Data.Named("data"), operator.Index.Named("mask"), operator.Data.Named("value")}
	operator.Register(operator.Def[maskAssign]{
		Name: "_npi_boolean_mask_assign_scalar", Inputs: masked[:2], Infer: operator.KeepsShape[maskAssign], Lower: lowerMaskAssign,
	})
	operator.Register(operator.Def[maskAssign]{
		Name: "_npi_boolean_mask_assign_tensor", Inputs: masked, Infer: operator.KeepsShape[maskAssign], Lower: lowerMaskAssign, Dynamic: true,
	})
}

// along returns the array to edit, and its axis.
func (a *place) along(c *call) (x value, axis int) {
	if a.Axis == nil {
		return c.Ravel(c.In[0]), 0
	}
	return c.In[0], *a.Axis
}

func (a *place) positions(size int) value {
	if a.IntInd != nil {
		return core.Scalar(*a.IntInd)
	}
	return index.Positions(index.Slice(index.Bound(a.Start), index.Bound(a.Stop), *cmp.Or(a.Step, new(1))), size)
}

func lowerDelete(c *call, a *place) value {
	x, axis := a.along(c)
	if len(c.In) == 1 {
		return arrange.Delete(c.Builder, x, axis, a.positions(x.Size(axis)))
	}
	// As in the NumPy of its day, an array's negative and excessive positions are passed over.
	named := arrange.Named(c.Builder, c.As(c.In[1], core.Int64), fn.Literal(x.Size(axis)))
	return arrange.Delete(c.Builder, x, axis, named)
}

func registerInsert(name string, placed func(*insert) bool, last ...operator.Input) {
	operator.Register(operator.Def[insert]{
		Name: name, MixedDTypes: true,
		Check: func(a *insert) error {
			if !placed(a) {
				return core.Errorf(core.ErrArgument, "_npi_insert_scalar needs int_ind, and _npi_insert_slice takes none")
			}
			return nil
		},
		InputsOf: func(a *insert) []operator.Input {
			if a.Val != nil {
				return append([]operator.Input{arr}, last...)
			}
			return append([]operator.Input{arr, operator.Data.Named("values")}, last...)
		},
		Infer: func(s *inference, _ *insert) { s.SameDType(s.In[0], s.Out[0]) },
		Lower: func(c *call, a *insert) value {
			x, axis := a.along(c)
			values := c.Optional(1)
			if a.Val != nil {
				values = operator.Number(*a.Val, x.DType())
			}
			if len(last) > 0 {
				return arrange.Insert(c.Builder, x, axis, c.As(c.In[len(c.In)-1], core.Int64), values)
			}
			return arrange.Insert(c.Builder, x, axis, a.positions(x.Size(axis)), values)
		},
	})
}

// checkPad reads the widths, which are the only tuple of tuples among MXNet's attributes.
func checkPad(a *pad) error {
	bare := strings.NewReplacer("(", "", ")", "", "[", "", "]", "").Replace(a.PadWidth)
	widths, ok := attr.ParseTuple("(" + bare + ")")
	if !ok || len(widths)%2 != 0 {
		return core.Errorf(core.ErrArgument, "the attribute pad_width is %.80q, and must be a pair of integers for each axis", a.PadWidth)
	}
	for pair := range slices.Chunk(widths, 2) {
		a.widths = append(a.widths, [2]int(pair))
	}
	return nil
}

func lowerPad(c *call, a *pad) value {
	x, f := c.In[0], fn.Pad{Widths: a.widths, Mode: a.Mode, Odd: a.ReflectType == "odd"}
	if a.Mode == "constant" {
		return c.Apply(f, x, operator.Number(a.ConstantValue, x.DType()))
	}
	return c.Apply(f, x)
}

func lowerMaskAssign(c *call, a *maskAssign) value {
	x, mask := c.In[0], c.In[1]
	start, end := a.StartAxis, a.StartAxis+mask.Rank()
	if end > x.Rank() || !slices.Equal(mask.Shape(), x.Shape()[start:end]) {
		return operator.Fail(core.ErrShape, "the mask %v does not match the axes of %v from %d on", mask, x, start)
	}
	if len(c.In) == 2 {
		aligned := c.ExpandDims(mask, fn.Span(mask.Rank(), x.Rank()-start)...)
		return c.NoGradient(c.Calc().Where(aligned, operator.Number(a.Value, x.DType()), x))
	}
	// With the mask's axes merged and in front, it selects rows.
	sizes := c.Shape(x)
	rows := c.Reshape(x, slices.Replace(slices.Clone(sizes), start, end, fn.Product(sizes[start:end]))...)
	values := c.MoveAxis(c.AtLeast(c.Trimmed(c.In[2], rows.Rank()), rows.Rank()), start, 0)
	rows = c.Scatter(c.MoveAxis(rows, start, 0), values, c.Apply(fn.FlatNonZero{}, mask))
	return c.NoGradient(c.Reshape(c.MoveAxis(rows, 0, start), sizes...))
}
