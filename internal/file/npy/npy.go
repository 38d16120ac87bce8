// Package npy reads and writes NumPy's .npy and .npz files.
package npy

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

const (
	magic          = "\x93NUMPY"
	maxHeaderBytes = 1 << 16
	alignment      = 64 // of the data, so that it can be mapped
)

// Read reads a .npy file of size bytes. An array in Fortran order comes back as a transposed view.
func Read(r io.Reader, size int64) (core.Value, error) {
	h, offset, err := readHeader(r, size)
	if err != nil {
		return core.Value{}, err
	}
	need, err := core.ByteSize(h.dtype, h.shape)
	if err != nil {
		return core.Value{}, err
	}
	if err := h.checkSize(int64(need), offset, size); err != nil {
		return core.Value{}, err
	}
	data, err := elements.Read(r, need, h.dtype, h.order)
	if err != nil {
		return core.Value{}, err
	}
	return h.valueOn(data), nil
}

// View returns the array in file without copying it, so it may be over core's limit of size. It
// refuses one that could not be used as it lies.
func View(file []byte) (core.Value, error) {
	h, offset, err := readHeader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return core.Value{}, err
	}
	if err := core.Full(h.shape, 0, h.dtype).Err(); err != nil { // The shape may overflow.
		return core.Value{}, err
	}
	size := int64(h.shape.Len()) * int64(h.dtype.Size())
	if err := h.checkSize(size, offset, int64(len(file))); err != nil {
		return core.Value{}, err
	}
	data := file[offset:][:size]
	swapped := h.dtype.Size() > 1 && !elements.IsNative(h.order)
	if swapped || offset%int64(min(h.dtype.Size(), 8)) != 0 || h.dtype == core.Bool && size > 0 && slices.Max(data) > 1 {
		return core.Value{}, core.Errorf(core.ErrUnsupported, "its elements are byte-swapped, misaligned or unusual bools, and so cannot be mapped; load and save it once")
	}
	return h.valueOn(data), nil
}

func (h header) checkSize(need, offset, size int64) error {
	if need > size-offset {
		return core.Errorf(core.ErrFormat, "the file is truncated: it ends at byte %d, with %d of the %d bytes of %v%v",
			size, size-offset, need, h.dtype, h.shape)
	}
	return nil
}

func (h header) valueOn(data []byte) core.Value {
	if !h.fortran {
		return core.FromBytes(h.dtype, h.shape, data)
	}
	axes := make([]int, len(h.shape))
	for i := range axes {
		axes[i] = len(axes) - 1 - i
	}
	slices.Reverse(h.shape)
	return core.Transpose(core.FromBytes(h.dtype, h.shape, data), axes)
}

// readHeader also returns the offset of the data.
func readHeader(r io.Reader, size int64) (h header, offset int64, err error) {
	next := func(n int64) ([]byte, error) {
		if offset += n; offset > size {
			return nil, core.Errorf(core.ErrFormat, "the file is truncated: it ends at byte %d, within the header", size)
		}
		field := make([]byte, n)
		_, err := io.ReadFull(r, field)
		return field, err
	}
	start, err := next(min(size, int64(len(magic))))
	if err != nil {
		return h, 0, err
	}
	if size == 0 || string(start) != magic[:len(start)] {
		rest, _ := io.ReadAll(io.LimitReader(r, sniff.HeadSize)) // only to name the format
		return h, 0, sniff.Bytes(append(start, rest...)).Mismatch(sniff.NPY)
	}
	version, err := next(2)
	if err != nil {
		return h, 0, err
	}
	if version[0] < 1 || version[0] > 3 {
		return h, 0, core.Errorf(core.ErrUnsupported, ".npy version %d.%d is not known; 1 to 3 are", version[0], version[1])
	}
	lengthField, err := next(min(2*int64(version[0]), 4))
	if err != nil {
		return h, 0, err
	}
	length := binary.LittleEndian.Uint32(append(lengthField, 0, 0))
	if length > maxHeaderBytes {
		return h, 0, core.Errorf(core.ErrLimit, "a header of %d bytes is over the limit of %d", length, maxHeaderBytes)
	}
	text, err := next(int64(length))
	if err != nil {
		return h, 0, err
	}
	h, err = parseHeader(string(text))
	return h, offset, err
}

// Write writes x as a .npy file of version 1, little-endian and in C order.
func Write(w io.Writer, x core.Value) error {
	if err := x.Err(); err != nil {
		return err
	}
	text, err := formatHeader(x.DType(), x.Shape())
	if err != nil {
		return err
	}
	const before = len(magic) + 4
	text += strings.Repeat(" ", alignment-1-(before+len(text))%alignment) + "\n"
	head := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(text)))
	if _, err := w.Write(append(head, text...)); err != nil {
		return err
	}
	return elements.Write(w, x)
}
