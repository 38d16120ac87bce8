// Package hugepage asks the system to back large buffers with huge pages, which take fewer faults
// to fill and fewer misses of the address cache to read.
//
// Arrays that mxnp allocates have this already. It is for a buffer that a program makes itself, to
// pass to package kernels or to core.FromBytes. Only Linux takes the advice; elsewhere it does nothing.
package hugepage

import "unsafe"

// Size is the unit of [Advise], in bytes: the usual size of a huge page.
const Size = 2 << 20

// Advise asks for huge pages under the part of buffer that lies between multiples of [Size]. It is
// only a hint, works best before the buffer is first written, and never changes its contents.
func Advise(buffer []byte) {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(buffer))) % Size)
	if len(buffer) >= skip+Size {
		advise(buffer[skip:][:(len(buffer)-skip)&^(Size-1)])
	}
}
