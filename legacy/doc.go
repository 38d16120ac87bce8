// Package legacy is Apache MXNet 1.x for Go: its operators, symbols and checkpoints, with the
// meanings that they had.
//
//   - To run a checkpoint, see [Open] and [Model.Run].
//   - To port mx.nd code, see [FromSlice], [ToSlice], [NDArray.At] and the operators.
//   - To port mx.sym code or to train, see [Var], [Graph], [Bind] and [Gradients].
//   - To leave MXNet, see the packages migrate and onnx below this one.
//
// # Operators
//
// A function's name is MXNet's without underscores, in Go's casing. [Invoke] calls any operator by
// its MXNet name, including those that have no function.
//
// Required arguments come in MXNet's order, and an optional input that is left out is the zero
// [NDArray]. Keywords are the fields of an optional struct, such as [BatchNormAttrs]. A field that
// is zero has MXNet's default, so one that can be set to zero or false instead is a pointer, as in
// FixGamma: new(false). Keywords that only tuned MXNet's engine or its sparse storage are absent.
// An operator without inputs, such as [Zeros], takes its numbers in order and then [As] and [Symbolic].
//
// A function with several results names them. It returns a slice only if its arguments say how long
// that is, and then every element carries any error.
//
// # Arrays and symbols
//
// An [NDArray] holds data or stands for it. An operator computes at once if all its inputs hold data,
// and builds a graph node if any is a symbol; see [Var] and [Bind]. Its result is a new array, unless
// its comment says that it is a view.
//
// # Errors
//
// No operator panics. A failed call returns an array that carries the error, later calls pass it on,
// and [NDArray.Err], [ToSlice], [Bind] and printing report it. Errors have the kinds of package
// core, for errors.Is.
//
// # Contexts
//
// A function takes a context if it depends on the np_shape switch (package shapeflags), on
// [WithTraining] or on [WithSeed], or if it can run for long.
package legacy
