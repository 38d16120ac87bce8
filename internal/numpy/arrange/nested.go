package arrange

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/x448/float16"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/promote"
	"github.com/mxnp/mxnp/kernels/op"
)

// Unwrapper returns the value of an array of the caller's face, or false for anything else.
type Unwrapper func(item any) (Value, bool)

// FromNested returns a new array of the numbers or arrays in nested slices. Its dtype is the given
// one or, if that is zero, the one to which theirs promote.
func FromNested(nested any, dtype core.DType, unwrap Unwrapper) Value {
	n := nest{unwrap: unwrap}
	root := reflect.ValueOf(nested)
	err := n.measure(root)
	if err == nil {
		err = n.gather(root, 0)
	}
	if n.endRun(); err != nil {
		return core.Fail(err)
	}
	if len(n.runs) == 0 {
		return core.Copy(core.Full(n.shape, 0, cmp.Or(dtype, emptyDType(root.Type()))))
	}
	if dtype == 0 {
		operands := make([]promote.Operand, len(n.runs))
		for i, r := range n.runs {
			operands[i].Array = r.elements
		}
		if dtype, err = promote.Result(operands...); err != nil {
			return core.Fail(err)
		}
	}
	parts := make([]Value, len(n.runs))
	for i, r := range n.runs {
		parts[i] = r.as(dtype)
	}
	flat := core.Concat(parts, 0)
	return fn.Consumed(flat, core.Reshape(flat, n.shape))
}

// A nest collects the leaves of nested slices in row-major order.
type nest struct {
	unwrap  Unwrapper
	shape   []int
	runs    []run
	numbers reflect.Value // a slice of the latest numbers, which have one type
}

// A run is one array's elements, or consecutive numbers of one type.
type run struct {
	elements Value
	literal  bool // of Go numbers, which must fit an integer dtype
}

func (r run) as(dtype core.DType) Value {
	own := r.elements.DType()
	if !r.literal || own == dtype || r.elements.Len() == 0 {
		return fn.Direct.As(r.elements, dtype)
	}
	if own.IsComplex() || dtype.IsInteger() {
		for _, extreme := range []op.Reduction{op.Min, op.Max} {
			if err := CheckAssignable(asNumber(core.Reduce(extreme, r.elements, core.ReduceParams{Axes: []int{0}})), dtype); err != nil {
				return core.Fail(err)
			}
		}
	}
	return core.Cast(r.elements, dtype)
}

func asNumber(x Value) promote.Operand {
	switch d := x.DType(); {
	case d.IsComplex():
		return readNumber[complex128](x)
	case d.IsFloat():
		return readNumber[float64](x)
	case d.IsUnsigned():
		return readNumber[uint64](x)
	}
	return readNumber[int64](x)
}

func readNumber[T core.Element](x Value) promote.Operand {
	read, err := core.ToSlice[T](core.Cast(x, core.DTypeOf[T]()))
	if err != nil {
		return promote.Operand{Array: core.Fail(err)}
	}
	return promote.Number(read[0])
}

// CheckAssignable refuses a Go number that an element of dtype cannot stand for, as NumPy refuses a Python one.
func CheckAssignable(o promote.Operand, dtype core.DType) error {
	switch {
	case o.Weak == promote.Complex && !dtype.IsComplex() && dtype != core.Bool:
		return core.Errorf(core.ErrDType, "the complex number %v cannot become %v; take its real part", o, dtype)
	case o.Weak == promote.Float && dtype.IsInteger():
		c := fn.Direct.In(core.Float64)
		whole := c.Of(op.Trunc, o.Value())
		if core.NonZero(c.Equal(core.Cast(whole, dtype), whole)).Len() == 0 {
			return core.Errorf(core.ErrDType, "the number %v is out of bounds for %v", o, dtype)
		}
	case !o.Fits(dtype):
		return o.For(dtype).Err()
	}
	return o.Err()
}

func isList(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

func (n *nest) array(v reflect.Value) (Value, bool) {
	if v.Kind() != reflect.Struct {
		return Value{}, false
	}
	return n.unwrap(v.Interface())
}

// measure finds the shape from the first leaf.
func (n *nest) measure(v reflect.Value) error {
	for ; isList(v) && len(n.shape) <= core.MaxRank; v = concrete(v.Index(0)) {
		if n.shape = append(n.shape, v.Len()); v.Len() == 0 {
			break
		}
	}
	if x, ok := n.array(v); ok {
		n.shape = append(n.shape, x.Shape()...)
	}
	// Slices may share their rows, so even an empty result can take long to walk.
	_, err := core.ByteSize(cmp.Or(numberDType(v), core.Bool), slices.DeleteFunc(slices.Clone(n.shape), func(size int) bool { return size == 0 }))
	return err
}

func (n *nest) gather(v reflect.Value, depth int) error {
	want := core.Shape(n.shape[depth:])
	if x, ok := n.array(v); ok {
		if x.Err() == nil && !slices.Equal(x.Shape(), want) {
			return ragged(x, depth, want)
		}
		n.endRun()
		n.runs = append(n.runs, run{elements: fn.Direct.Ravel(x)})
		return x.Err()
	}
	switch {
	case !isList(v) && numberDType(v) == 0:
		return core.Errorf(core.ErrDType, "an array is made of numbers, arrays and slices of them, not of a %v", v.Kind())
	case !isList(v) && len(want) > 0:
		return ragged("a number", depth, want)
	case !isList(v):
		n.numbers = reflect.Append(n.runOf(v.Type()), v)
		return nil
	case len(want) == 0 || v.Len() != want[0]:
		return ragged(core.Shape{v.Len()}, depth, want)
	case len(want) == 1 && v.Kind() == reflect.Slice && dtypeOfType(v.Type().Elem()) != 0:
		n.numbers = reflect.AppendSlice(n.runOf(v.Type().Elem()), v)
		return nil
	}
	for i := range v.Len() {
		if err := n.gather(concrete(v.Index(i)), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func ragged(item any, depth int, want core.Shape) error {
	return core.Errorf(core.ErrShape, "the slices are ragged: an item at depth %d is %v, and the first has shape %v", depth, item, want)
}

func (n *nest) runOf(t reflect.Type) reflect.Value {
	if n.numbers.IsValid() && n.numbers.Type().Elem() == t {
		return n.numbers
	}
	n.endRun()
	return reflect.Zero(reflect.SliceOf(t))
}

func (n *nest) endRun() {
	if !n.numbers.IsValid() {
		return
	}
	t, count := n.numbers.Type().Elem(), n.numbers.Len()
	data := unsafe.Slice((*byte)(n.numbers.UnsafePointer()), count*int(t.Size()))
	stored := dtypeOfType(t)
	if stored.Size() != int(t.Size()) { // An int of 32 bits.
		stored--
	}
	elements := fn.Direct.As(core.FromBytes(stored, []int{count}, data), dtypeOfType(t))
	n.runs, n.numbers = append(n.runs, run{elements, true}), reflect.Value{}
}

var kindDTypes = map[reflect.Kind]core.DType{
	reflect.Bool: core.Bool, reflect.Int: core.Int64, reflect.Uint: core.Uint64,
	reflect.Int8: core.Int8, reflect.Int16: core.Int16, reflect.Int32: core.Int32, reflect.Int64: core.Int64,
	reflect.Uint8: core.Uint8, reflect.Uint16: core.Uint16, reflect.Uint32: core.Uint32, reflect.Uint64: core.Uint64,
	reflect.Float32: core.Float32, reflect.Float64: core.Float64,
	reflect.Complex64: core.Complex64, reflect.Complex128: core.Complex128,
}

func dtypeOfType(t reflect.Type) core.DType {
	switch t {
	case reflect.TypeFor[float16.Float16]():
		return core.Float16
	case reflect.TypeFor[core.BF16]():
		return core.BFloat16
	}
	return kindDTypes[t.Kind()]
}

func numberDType(v reflect.Value) core.DType {
	if !v.IsValid() {
		return 0
	}
	return dtypeOfType(v.Type())
}

// emptyDType returns the dtype of nested slices that hold nothing: their element type's, or float64.
func emptyDType(t reflect.Type) core.DType {
	for range core.MaxRank {
		if t.Kind() == reflect.Slice || t.Kind() == reflect.Array {
			t = t.Elem()
		}
	}
	return cmp.Or(dtypeOfType(t), core.Float64)
}
