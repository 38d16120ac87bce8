// Package detect holds the steps of object detection that branch on their data: suppressing boxes,
// matching them, and pooling regions. A box is its corners (left, top, right, bottom).
// Functions of 16-bit floats compute in float32.
package detect

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/strided"
)

type value = core.Value

type float interface{ float32 | float64 }

// times rounds a product before it is added to anything, so that every processor cuts bins at the same pixels.
func times[T float](a, b T) T { return T(a * b) } //nolint:unconvert // The conversion forbids fusing.

// read returns x's elements as T in row-major order, for reading only.
func read[T float32 | float64 | int64](x value) ([]T, error) {
	if dtype := core.DTypeOf[T](); x.DType() != dtype {
		x = core.Cast(x, dtype)
	}
	data, err := x.Bytes()
	return strided.Elements[T](data), err
}

// zeros returns a fresh array and its elements. The callback that it is for has checked its size.
func zeros[T float32 | float64 | int64](shape ...int) (value, []T) {
	dtype := core.DTypeOf[T]()
	data := make([]byte, core.Shape(shape).Len()*dtype.Size())
	return core.FromBytes(dtype, shape, data), strided.Elements[T](data)
}

// callback is [core.Callback] with one result, in the version for the precision of the first operand.
func callback(name string, single, double func(in []value) (value, error), result core.Signature, operands ...value) value {
	f := single
	if operands[0].DType() == core.Float64 {
		f = double
	}
	return core.Callback(name, func(in []value) ([]value, error) {
		y, err := f(in)
		return []value{y}, err
	}, []core.Signature{result}, operands...)[0]
}

// workPerThread is the number of elements that pays for starting a goroutine.
const workPerThread = 1 << 15

// each runs job(0) to job(n-1), which together touch about work elements, and returns the first job's error.
func each(n, work int, job func(i int) error) error {
	var next atomic.Int64
	var group sync.WaitGroup
	errs := make([]error, n)
	run := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			errs[i] = job(i)
		}
	}
	for range min(runtime.GOMAXPROCS(0), n, work/workPerThread) - 1 {
		group.Go(run)
	}
	run()
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
