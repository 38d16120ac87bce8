// Package safetensors reads and writes the safetensors format: the length of a header, the header
// in JSON, and the arrays' little-endian elements with nothing between them.
package safetensors

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

const (
	lengthBytes    = 8
	maxHeaderBytes = 100_000_000 // the format's own limit
	metadataKey    = "__metadata__"
)

var dtypes = map[string]core.DType{
	"BOOL": core.Bool,
	"I8":   core.Int8, "I16": core.Int16, "I32": core.Int32, "I64": core.Int64,
	"U8": core.Uint8, "U16": core.Uint16, "U32": core.Uint32, "U64": core.Uint64,
	"F16": core.Float16, "BF16": core.BFloat16, "F32": core.Float32, "F64": core.Float64,
	"C64": core.Complex64,
}

// File is what a file holds.
type File struct {
	Arrays   map[string]core.Value
	Metadata map[string]string
}

type entry struct {
	name    string
	DType   string  `json:"dtype"`
	Shape   []int   `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
}

// Read reads a file. It checks the whole header against the file's size before it allocates an array.
func Read(r *io.SectionReader) (File, error) {
	header, err := readHeader(r)
	if err != nil {
		return File{}, err
	}
	entries, metadata, err := parseHeader(header)
	if err == nil {
		err = checkLayout(entries, r.Size()-lengthBytes-int64(len(header)))
	}
	if err != nil {
		return File{}, err
	}
	file := File{make(map[string]core.Value, len(entries)), metadata}
	for _, e := range entries {
		data, err := elements.Read(r, int(e.Offsets[1]-e.Offsets[0]), dtypes[e.DType], binary.LittleEndian)
		if err != nil {
			return File{}, err
		}
		file.Arrays[e.name] = core.FromBytes(dtypes[e.DType], e.Shape, data)
	}
	return file, nil
}

func readHeader(r *io.SectionReader) ([]byte, error) {
	var start [lengthBytes + 1]byte
	if n, _ := r.ReadAt(start[:], 0); n < len(start) || start[lengthBytes] != '{' || start[lengthBytes-1] != 0 {
		return nil, sniff.File(r).Mismatch("a safetensors file")
	}
	length := int64(binary.LittleEndian.Uint64(start[:]))
	if length > maxHeaderBytes {
		return nil, core.Errorf(core.ErrLimit, "a header of %d bytes is over the limit of %d", length, maxHeaderBytes)
	}
	if lengthBytes+length > r.Size() {
		return nil, core.Errorf(core.ErrFormat, "the file is truncated: it ends at byte %d, within the header", r.Size())
	}
	header := make([]byte, lengthBytes+length)
	_, err := io.ReadFull(r, header)
	return header[lengthBytes:], err
}

// parseHeader goes key by key, since a map would hide a name that occurs twice.
func parseHeader(header []byte) (entries []entry, metadata map[string]string, err error) {
	if !utf8.Valid(header) || !json.Valid(header) {
		return nil, nil, core.Errorf(core.ErrFormat, "the header is not valid JSON")
	}
	decoder, seen := json.NewDecoder(bytes.NewReader(header)), map[string]bool{}
	for _, _ = decoder.Token(); decoder.More(); { // It is valid, so its tokens are.
		key, _ := decoder.Token()
		name, _ := key.(string)
		if seen[name] {
			return nil, nil, core.Errorf(core.ErrFormat, "the header names %.80q twice", name)
		}
		if seen[name] = true; name == metadataKey {
			err = decoder.Decode(&metadata)
		} else {
			entries = append(entries, entry{name: name})
			err = decoder.Decode(&entries[len(entries)-1])
		}
		if err != nil {
			return nil, nil, core.Errorf(core.ErrFormat, "the header's %.80q is damaged: %.200v", name, err)
		}
		if name != metadataKey {
			if err := entries[len(entries)-1].check(); err != nil {
				return nil, nil, core.Errorf(nil, "%.80q: %w", name, err)
			}
		}
	}
	return entries, metadata, nil
}

func (e entry) check() error {
	if e.DType == "" || e.Shape == nil || len(e.Offsets) != 2 || e.Offsets[0] < 0 || e.Offsets[1] < e.Offsets[0] {
		return core.Errorf(core.ErrFormat, "it lacks a dtype, a shape or a valid pair of data_offsets")
	}
	dtype, known := dtypes[e.DType]
	if !known {
		return core.Errorf(core.ErrUnsupported, "the dtype %.20q is not supported; save it as F16, BF16 or F32", e.DType)
	}
	size, err := core.ByteSize(dtype, e.Shape)
	if have := e.Offsets[1] - e.Offsets[0]; err == nil && int64(size) != have {
		return core.Errorf(core.ErrFormat, "%v%v takes %d bytes, and has %d", dtype, core.Shape(e.Shape), size, have)
	}
	return err
}

// checkLayout sorts entries by position, and checks that they fill size bytes exactly.
func checkLayout(entries []entry, size int64) error {
	slices.SortFunc(entries, func(a, b entry) int { return slices.Compare(a.Offsets, b.Offsets) })
	var end int64
	for _, e := range entries {
		if e.Offsets[0] != end {
			return core.Errorf(core.ErrFormat, "%.80q starts at byte %d, and the array before it ends at %d", e.name, e.Offsets[0], end)
		}
		if end = e.Offsets[1]; end > size {
			return core.Errorf(core.ErrFormat, "the file is truncated: it has %d bytes of data, and %.80q ends at %d", size, e.name, end)
		}
	}
	if end < size {
		return core.Errorf(core.ErrFormat, "%d bytes follow the last array", size-end)
	}
	return nil
}

// Write writes f with its widest elements first, so that every array is aligned.
func Write(w io.Writer, f File) error {
	names := slices.SortedFunc(maps.Keys(f.Arrays), func(a, b string) int {
		return cmp.Or(f.Arrays[b].DType().Size()-f.Arrays[a].DType().Size(), cmp.Compare(a, b))
	})
	header, err := formatHeader(f, names)
	if err != nil {
		return err
	}
	if _, err := w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)); err != nil {
		return err
	}
	for _, name := range names {
		if err := elements.Write(w, f.Arrays[name]); err != nil {
			return err
		}
	}
	return nil
}

func formatHeader(f File, names []string) ([]byte, error) {
	fields := map[string]any{}
	for key, value := range f.Metadata {
		if fields[metadataKey] = f.Metadata; !utf8.ValidString(key) || !utf8.ValidString(value) {
			return nil, core.Errorf(core.ErrArgument, "the metadata under %q is not UTF-8", key)
		}
	}
	var end int64
	for _, name := range names {
		x := f.Arrays[name]
		if err := x.Err(); err != nil {
			return nil, err
		}
		if name == metadataKey || !utf8.ValidString(name) {
			return nil, core.Errorf(core.ErrArgument, "%q cannot name an array: it is reserved, or not UTF-8", name)
		}
		e := entry{Shape: append([]int{}, x.Shape()...), Offsets: []int64{end, end + int64(x.Len())*int64(x.DType().Size())}}
		for code, dtype := range dtypes {
			if dtype == x.DType() {
				e.DType = code
			}
		}
		if e.DType == "" {
			return nil, core.Errorf(core.ErrDType, "%q is %v, which safetensors lacks; cast it to complex64, or save it as .npz", name, x)
		}
		fields[name], end = e, e.Offsets[1]
	}
	header, err := json.Marshal(fields)
	if len(header) > maxHeaderBytes {
		return nil, core.Errorf(core.ErrLimit, "a header of %d bytes is over the limit of %d", len(header), maxHeaderBytes)
	}
	return append(header, bytes.Repeat([]byte(" "), -len(header)&(lengthBytes-1))...), err
}
