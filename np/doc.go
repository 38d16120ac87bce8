// Package np is NumPy 2 for Go: the same dtypes, shapes, values, views and refusals.
//
// A function's name is NumPy's without underscores, in Go's casing. Required arguments come in
// NumPy's order, and a keyword is an [Option]. An operand may be an [Array] or a Go number, which is
// weak as in NEP 50: a float32 array times 2.5 is float32.
//
// Options do not change the type of a result. Where a NumPy keyword adds results, a sibling
// gives them: [LinspaceAndStep], [AverageAndWeight], [UniqueAll], [Intersect1DAndIndices], [PolyFitFull].
// What NumPy returns as a scalar is an array with no axes. For out= there are Into forms, such as [AddInto].
//
// # Where to start
//
//   - Making arrays: [FromSlice], [ArrayOf], [Zeros], [Arange], [Linspace], [Eye], [Load].
//   - Reading them: [ToSlice], [Item], [Values], [Data], [Array.String], [Save].
//   - Indexing: [Array.At], [Set] and [Index]; [Take], [Where], [NonZero].
//   - Shapes: [Reshape], [Transpose], [BroadcastTo], [Concat], [Split], [Pad].
//   - Computing: [Add], [Sum], [Mean], [MatMul], [Einsum], [Sort], [Unique], [Histogram].
//   - Beyond NumPy: [Grad], [ValueAndGrad], [Compile], [Array.Release].
//
// The subpackages linalg, fft and random are NumPy's. Package nn has neural networks, and nptest
// compares arrays in tests.
//
// # Universal functions
//
// [Add], [Sin], [Less] and the other ufuncs broadcast their operands, and compute in the first of
// NumPy's loops that holds them: a function defined on floats makes float16 of int8, and float64 of
// int32. Integers wrap, and they compare by value whatever their dtypes. The options are [As],
// [WithCasting] and [WithWhere]; an element that the mask leaves out is 0 in a new array, and
// unchanged in a destination. Each has an Into form for out=, which for contiguous arrays and a
// function of one step allocates nothing.
//
// # Errors
//
// Nothing panics. A failed call returns an array that carries the error, later calls pass it on,
// and [Array.Err], [ToSlice] and printing report it. Every write returns an error, and leaves its
// destination untouched if it fails. Errors have the kinds of package core, for [errors.Is].
//
// # Views and writes
//
// Basic indexing, [Reshape] and [Transpose] return views where NumPy does, and a broadcast view is
// read-only. A write behaves as if all its operands were read first. Any number of goroutines may
// read an array; a write needs it alone.
//
// # Tracing
//
// [Compile] traces a function: it calls it on arrays that have a dtype and a shape, and no elements yet.
// A function whose result's shape depends on elements, such as [NonZero], cannot be traced, and says so
// with [core.ErrState].
package np
