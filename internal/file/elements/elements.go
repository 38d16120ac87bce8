// Package elements moves an array's elements to and from Go slices, and files of either byte order.
package elements

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/mxnp/mxnp/core"
)

// Read fills a new buffer of size bytes from r with elements in the machine's byte order. The
// caller has checked that r can hold that many.
func Read(r io.Reader, size int, dtype core.DType, order binary.ByteOrder) ([]byte, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	if !IsNative(order) {
		swap(data, dtype)
	}
	return data, nil
}

// Write writes x's elements, row-major and little-endian.
func Write(w io.Writer, x core.Value) error {
	data, err := x.Bytes()
	if err != nil {
		return err
	}
	if !IsNative(binary.LittleEndian) {
		data = slices.Clone(data)
		swap(data, x.DType())
	}
	_, err = w.Write(data)
	return err
}

// IsNative reports whether order is the machine's.
func IsNative(order binary.ByteOrder) bool {
	probe := []byte{1, 0}
	return order.Uint16(probe) == binary.NativeEndian.Uint16(probe)
}

func swap(data []byte, dtype core.DType) {
	width := dtype.Size()
	if dtype.IsComplex() {
		width /= 2
	}
	for number := range slices.Chunk(data, width) {
		slices.Reverse(number)
	}
}
