// Package gorgonia connects arrays to gorgonia.org/tensor. [FromTensor] and [ToTensor] convert, and
// [Engine] runs gorgonia's own operations on mxnp's kernels.
//
// A conversion shares memory where it can, so that a write to either side shows in the other, and
// copies where it cannot. As in NumPy, np.WithCopy(true) always copies, and np.WithCopy(false) makes
// a copy an error. Shared memory stays valid after the array's Release. A gradient tape cannot tell
// that a tensor wrote to it.
package gorgonia
