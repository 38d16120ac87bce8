package params

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
)

// A decoder reads the fields of a file in order. Its first error sticks, and later reads give zeros.
type decoder struct {
	r            *bufio.Reader // reads large arrays straight into their own buffers
	offset, size int64
	fieldStart   int64
	err          error
}

// failf blames the field that was read last.
func (d *decoder) failf(kind error, format string, args ...any) {
	if d.err == nil {
		d.err = core.Errorf(kind, "at byte %d: "+format, append([]any{d.fieldStart}, args...)...)
	}
}

// claim moves past a field of n bytes, and reports whether the file holds them.
func (d *decoder) claim(n uint64, what string) bool {
	if d.err != nil {
		return false
	}
	d.fieldStart = d.offset
	if left := d.size - d.offset; n > uint64(left) {
		d.failf(core.ErrFormat, "the file is truncated: it ends at byte %d, with %d of the %d bytes of %s", d.size, left, n, what)
		return false
	}
	d.offset += int64(n)
	return true
}

func (d *decoder) fill(field []byte) {
	if _, err := io.ReadFull(d.r, field); err != nil {
		d.failf(nil, "%w", err)
	}
}

func (d *decoder) unsigned(width uint64, what string) uint64 {
	var field [8]byte
	if d.claim(width, what) {
		d.fill(field[:width])
	}
	return binary.LittleEndian.Uint64(field[:])
}

func (d *decoder) uint32(what string) uint32 { return uint32(d.unsigned(4, what)) }
func (d *decoder) uint64(what string) uint64 { return d.unsigned(8, what) }

func (d *decoder) name() string {
	length := d.uint64("a name's length")
	if length > maxNameBytes {
		d.failf(core.ErrLimit, "a name of %d bytes is over the limit of %d", length, maxNameBytes)
	}
	if !d.claim(length, "a name") {
		return ""
	}
	name := make([]byte, length)
	d.fill(name)
	return string(name)
}

func (d *decoder) dtype() core.DType {
	flag := int(int32(d.uint32("a dtype")))
	dtype := DTypeOfFlag(flag)
	if dtype == 0 {
		d.failf(core.ErrFormat, "%d is not one of MXNet's dtypes", flag)
	}
	return dtype
}

// sizes reads a shape whose rank is known, at width bytes an axis. A size of -1 is unknown.
func (d *decoder) sizes(rank uint32, width uint64) core.Shape {
	if rank > core.MaxRank {
		d.failf(core.ErrFormat, "%d is no rank: the limit is %d axes", int32(rank), core.MaxRank)
		return nil
	}
	shape := make(core.Shape, rank)
	for axis := range shape {
		size := int64(d.unsigned(width, "a shape"))
		if shape[axis] = int(size); size < -1 || int64(shape[axis]) != size {
			d.failf(core.ErrFormat, "%d cannot be the size of an axis", size)
		}
	}
	return shape
}

func (d *decoder) shape() core.Shape { return d.sizes(d.uint32("a rank"), 8) }

// elements reads the data of an array, refusing one that the file cannot hold before it allocates.
func (d *decoder) elements(dtype core.DType, shape core.Shape) core.Value {
	size, err := core.ByteSize(dtype, shape)
	if err != nil {
		d.failf(nil, "%w", err)
	}
	if !d.claim(uint64(size), dtype.String()+shape.String()) {
		return core.Value{}
	}
	data, err := elements.Read(d.r, size, dtype, binary.LittleEndian)
	if err != nil {
		d.failf(nil, "%w", err)
	}
	return core.FromBytes(dtype, shape, data)
}
