package params

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/npy"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

// Read reads a file of size bytes that any version of MXNet saved, in either np_shape mode. Sparse
// arrays become dense. Messages count arrays from 1.
func Read(r io.ReaderAt, size int64) ([]Array, error) {
	file := io.NewSectionReader(r, 0, size)
	switch format := sniff.File(file); format {
	case sniff.NPY: // MXNet 2 saves NumPy's formats under the same extension.
		value, err := npy.Read(file, size)
		if err != nil {
			return nil, err
		}
		return []Array{{Value: value}}, nil
	case sniff.Zip:
		return readNPZ(file, size)
	case sniff.Params, sniff.Unknown:
		d := decoder{r: bufio.NewReader(file), size: size}
		return d.file()
	default:
		return nil, format.Mismatch(sniff.Params)
	}
}

func readNPZ(r io.ReaderAt, size int64) ([]Array, error) {
	members, err := npy.ReadZ(r, size)
	if err != nil {
		return nil, err
	}
	arrays := make([]Array, len(members))
	for i, member := range members {
		arrays[i] = Array(member)
	}
	return arrays, nil
}

func (d *decoder) file() ([]Array, error) {
	if magic := d.uint64("the header"); d.err == nil && magic != fileMagic {
		return nil, sniff.Unknown.Mismatch(sniff.Params)
	}
	d.uint64("the header")
	count := d.uint64("the count of arrays")
	if count > maxArrays {
		d.failf(core.ErrLimit, "%d arrays are over the limit of %d", count, maxArrays)
	}
	if d.err != nil {
		return nil, d.err
	}
	var arrays []Array
	var sparseArrays []sparse
	for i := range int(count) {
		value, s := d.record(count, uint64(i) == count-1)
		if d.err != nil {
			return nil, core.Errorf(nil, "array %d of %d, %w", i+1, count, d.err)
		}
		if s != nil {
			s.position = i
			sparseArrays = append(sparseArrays, *s)
		}
		arrays = append(arrays, Array{Value: value})
	}
	if err := d.names(arrays); err != nil {
		return nil, err
	}
	if err := expandAll(arrays, sparseArrays, d.size); err != nil {
		return nil, err
	}
	return arrays, nil
}

func (d *decoder) names(arrays []Array) error {
	count := d.uint64("the count of names")
	if count != 0 && count != uint64(len(arrays)) {
		d.failf(core.ErrFormat, "there are %d names for %d arrays", count, len(arrays))
	}
	if d.err != nil {
		return d.err
	}
	for i := range int(count) {
		if arrays[i].Name = d.name(); d.err != nil {
			return core.Errorf(nil, "the name of array %d of %d, %w", i+1, count, d.err)
		}
	}
	return nil
}

// record reads one of count arrays: dense, sparse or, if both results are zero, a placeholder.
func (d *decoder) record(count uint64, last bool) (core.Value, *sparse) {
	var shape core.Shape
	var placeholder bool
	switch version := d.uint32("a record's version"); version {
	case recordV2, recordV3:
		if storage := d.uint32("a storage type"); storage != dense && storage != unsetStorage {
			return core.Value{}, d.sparse(storage)
		}
		rank := d.uint32("a rank")
		if version == recordV3 && rank == unknownRank {
			return core.Value{}, nil
		}
		shape = d.sizes(rank, 8)
		if version == recordV3 {
			placeholder = slices.Contains(shape, -1)
		} else {
			placeholder = rank == 0 && d.recordEnds(count, last)
		}
	case recordV1:
		shape = d.shape()
		placeholder = len(shape) == 0
	default:
		if version > core.MaxRank {
			d.failf(core.ErrFormat, "the file is damaged: no record starts with %#x", version)
		}
		shape = d.sizes(version, 4)
		placeholder = len(shape) == 0
	}
	if placeholder {
		return core.Value{}, nil
	}
	d.uint64("a device")
	return d.elements(d.dtype(), shape), nil
}

// An array that was never set has -1 in these fields.
const unsetStorage, unknownRank = math.MaxUint32, math.MaxUint32

// recordEnds tells a V2 placeholder from the scalar that MXNet 1.9 saves with np_shape off and
// cannot read back. Both have rank 0, so it looks for what must follow a record.
func (d *decoder) recordEnds(count uint64, last bool) bool {
	var next [16]byte
	peeked, _ := d.r.Peek(len(next)) // if too few are left, the next read says so
	copy(next[:], peeked)
	if !last {
		return binary.LittleEndian.Uint32(next[:]) == recordV2
	}
	names, firstLength := binary.LittleEndian.Uint64(next[:]), binary.LittleEndian.Uint64(next[8:])
	if names == 1 && count == 1 { // or is it the CPU's device number?
		return firstLength == uint64(d.size-d.offset)-uint64(len(next))
	}
	return names == 0 || names == count && firstLength <= maxNameBytes
}
