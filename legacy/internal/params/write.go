package params

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
)

// Write writes arrays as a file that MXNet 1.9.1 loads in the given np_shape mode: a list if none
// has a name, and a dictionary otherwise.
//
// With np_shape off the format has no way to spell a 0-d array, and MXNet loads no file that mixes
// the modes. So a file with a 0-d array is always written as if np_shape were on.
func Write(w io.Writer, arrays []Array, npShape bool) error {
	if len(arrays) > maxArrays {
		return core.Errorf(core.ErrLimit, "%d arrays are over the limit of %d", len(arrays), maxArrays)
	}
	version, names := uint32(recordV2), 0
	for i, array := range arrays {
		if err := checkWritable(array); err != nil {
			return core.Errorf(nil, "array %d of %d (%q): %w", i+1, len(arrays), array.Name, err)
		}
		if npShape || array.Value.Rank() == 0 {
			version = recordV3
		}
		if array.Name != "" {
			names = len(arrays)
		}
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	put(out, []uint64{fileMagic, 0, uint64(len(arrays))})
	for _, array := range arrays {
		if err := writeRecord(out, version, array.Value); err != nil {
			return err
		}
	}
	put(out, uint64(names))
	for _, array := range arrays[:names] {
		put(out, uint64(len(array.Name)))
		put(out, []byte(array.Name))
	}
	return out.Flush()
}

func checkWritable(array Array) error {
	if err := array.Value.Err(); err != nil {
		return err
	}
	if dtype := array.Value.DType(); FlagOfDType(dtype) < 0 || slices.Contains(onlyInMXNet2, dtype) {
		return core.Errorf(core.ErrDType, "MXNet 1.x cannot load %v; cast the array first", dtype)
	}
	if len(array.Name) > maxNameBytes {
		return core.Errorf(core.ErrLimit, "the name is over the limit of %d bytes", maxNameBytes)
	}
	return nil
}

func writeRecord(out *bufio.Writer, version uint32, x core.Value) error {
	put(out, []uint32{version, dense, uint32(x.Rank())})
	for _, size := range x.Shape() {
		put(out, int64(size))
	}
	put(out, []uint32{cpuDevice, 0, uint32(FlagOfDType(x.DType()))})
	return elements.Write(out, x)
}

func put(out *bufio.Writer, fields any) { _ = binary.Write(out, binary.LittleEndian, fields) }
