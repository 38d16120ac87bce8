// Package core is the engine behind both of mxnp's faces: dtypes, shapes, strided values, a few
// primitives, their gradients, and compiled programs. Most programs want package np or legacy.
//
// # Values
//
// A [Value] is concrete, symbolic or failed. A primitive computes at once on concrete operands,
// builds a node if any operand is symbolic (see [Input] and [Compile]), and passes on the error of
// a failed one. Nothing panics. A primitive computes in one dtype, which its caller chooses:
// promotion belongs to package compat.
//
// # Aliasing
//
// [Reshape], [Transpose], [Slice], [Diagonal] and [Broadcast] return views where they can, and a
// broadcast view is read-only. Every other primitive returns fresh storage. A write ([MapInto],
// [ScatterInto]) behaves as if all its operands were read first, and leaves its destination untouched
// when it fails. Any number of goroutines may read a value; a write or [Value.Release] needs it
// alone.
//
// # Gradients and programs
//
// [Watch] starts a tape, and [Gradients] reads it. [WithGradient] gives a function a rule of its
// own, and [Callback] runs Go code as a primitive. [Compile] and [CompileGradient] turn a graph of
// symbolic values into a program, with its work fused and its memory planned.
//
// # Devices
//
// Values are made on the [CPU], and [To] moves them to a device of package driver. A primitive runs
// where its operands are.
//
// # Errors
//
// An [*Error] has a kind, such as [ErrShape], for [errors.Is]. Both faces use the same kinds.
package core
