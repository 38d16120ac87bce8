package op_test

import (
	"fmt"

	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

func ExampleCode() {
	fmt.Println(op.Less, op.Less.Arity(), op.Less.Result(strided.Float32))
	fmt.Println(op.Abs.Result(strided.Complex64), op.Xor.Result(strided.Float32) == strided.Invalid)
	// Output:
	// less 2 bool
	// float32 true
}

func ExampleWindow() {
	w := op.Window{Size: 3, Stride: 2, Dilation: 2, PadBefore: 2, PadAfter: 2}
	outputs := (w.PadBefore+32+w.PadAfter-w.Extent())/w.Stride + 1
	fmt.Println(w.Extent(), outputs)
	// Output: 5 16
}
