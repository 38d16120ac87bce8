// Package gonum converts between arrays and the matrices and vectors of gonum.org/v1/gonum/mat.
//
// A conversion shares memory where it can, so that a write to either side shows in the other, and
// copies where it cannot. The only option is [np.WithCopy]: as in NumPy, true always copies, and
// false makes a copy an error. Shared memory stays valid after the array's Release. A gradient tape
// cannot tell that gonum wrote to it.
//
// Gonum holds only float64 and complex128, so any other dtype is converted, in a copy.
package gonum
