// Package kernels holds the loops under mxnp's arrays: whole operations on strided Go slices,
// on vector instructions and all cores. Most programs want package np or legacy instead.
//
// An array is a [strided.Array], and package [op] names the operations. Arguments come in one order:
// the operation and the type that it computes in, the destination, the sources, and any settings.
//
// Kernels trust their caller, and may panic if it is wrong. Shapes agree as each function states,
// every element of a layout lies inside its data, and a destination neither overlaps itself nor, unless
// the function says so, a source. Package core checks all of this first. Arrays may have no elements.
//
// Results do not depend on GOMAXPROCS. The instruction set is chosen at start; the environment
// variable MXNP_CPU (portable, neon, avx2 or avx512) lowers it.
package kernels

import "github.com/mxnp/mxnp/kernels/internal/isa"

// InstructionSet names the instructions in use: "portable", "neon", "avx2" or "avx512".
// Later releases may add others.
func InstructionSet() string { return isa.Current().String() }
