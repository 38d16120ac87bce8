package np

import (
	"cmp"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/atomicfile"
	"github.com/mxnp/mxnp/internal/file/elements"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/internal/file/mapfile"
	"github.com/mxnp/mxnp/internal/file/npy"
	"github.com/mxnp/mxnp/internal/file/safetensors"
	"github.com/mxnp/mxnp/internal/file/txt"
	"github.com/mxnp/mxnp/internal/keyword"
)

// Load is numpy.load for a .npy file, of any version, byte order and memory order. It refuses
// pickled objects, strings, dates and structured dtypes with [core.ErrUnsupported].
// With [WithMMapMode] it maps the file, and reads only what is used.
func Load(path string, options ...Option) Array {
	if err := keyword.Check(options, "mmap_mode"); err != nil {
		return fail(err)
	}
	if keyword.Has(options, "mmap_mode") {
		return loadMapped(path, mapfile.Mode(keyword.Get(options, "mmap_mode", "")))
	}
	return readFile(path, func(file *io.SectionReader) (core.Value, error) { return npy.Read(file, file.Size()) })
}

// WithMMapMode is mmap_mode=, on Unix: "r" is read-only, "r+" writes to the file, and "c" writes
// only to memory. The array may be larger than memory. The mapping lasts until the program ends;
// loading a file again reuses it, except under "c". As in NumPy, the program crashes if the file is
// cut short meanwhile. [Save] over it is safe, and leaves the array as it was.
func WithMMapMode(mode string) Option { return keyword.Value("mmap_mode", mode) }

func loadMapped(path string, mode mapfile.Mode) Array {
	var value core.Value
	file, err := mapfile.Open(path, mode)
	if err == nil {
		value, err = npy.View(file)
	}
	if err != nil {
		return fail(core.Errorf(nil, "%s: %w", path, err))
	}
	if mode == mapfile.Read {
		value = core.ReadOnly(value)
	}
	return wrap(value)
}

// LoadZ is numpy.load for a .npz file, compressed or not. Unlike NumPy, it reads every array at once.
func LoadZ(path string, options ...Option) (map[string]Array, error) {
	if err := keyword.Check(options); err != nil {
		return nil, err
	}
	members, err := infile.Read(path, func(file *io.SectionReader) ([]npy.Member, error) { return npy.ReadZ(file, file.Size()) })
	if err != nil {
		return nil, err
	}
	arrays := make(map[string]Array, len(members))
	for _, member := range members {
		arrays[member.Name] = wrap(member.Value)
	}
	return arrays, nil
}

// Save is numpy.save, except that it adds no extension to path. If it fails, a file that was there
// is unchanged. It refuses bfloat16, which NumPy lacks.
func Save(path string, a Array, options ...Option) error {
	if err := keyword.Check(options); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return npy.Write(w, a.value()) })
}

// SaveZ is numpy.savez, with the arrays in order of name. What [Save] says holds here too.
func SaveZ(path string, arrays map[string]Array, options ...Option) error {
	return saveZ(path, arrays, false, options)
}

// SaveZCompressed is numpy.savez_compressed; see [SaveZ].
func SaveZCompressed(path string, arrays map[string]Array, options ...Option) error {
	return saveZ(path, arrays, true, options)
}

func saveZ(path string, arrays map[string]Array, compress bool, options []Option) error {
	if err := keyword.Check(options); err != nil {
		return err
	}
	var members []npy.Member
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		members = append(members, npy.Member{Name: name, Value: arrays[name].value()})
	}
	return atomicfile.Write(path, func(w io.Writer) error { return npy.WriteZ(w, members, compress) })
}

// LoadSafetensors reads a safetensors file: its arrays by name, and its metadata, which may be nil.
// It refuses floats of 8 bits or fewer with [core.ErrUnsupported].
func LoadSafetensors(path string, options ...Option) (arrays map[string]Array, metadata map[string]string, err error) {
	if err := keyword.Check(options); err != nil {
		return nil, nil, err
	}
	file, err := infile.Read(path, safetensors.Read)
	if err != nil {
		return nil, nil, err
	}
	arrays = make(map[string]Array, len(file.Arrays))
	for name, value := range file.Arrays {
		arrays[name] = wrap(value)
	}
	return arrays, file.Metadata, nil
}

// SaveSafetensors writes a safetensors file, with [WithMetadata]. It holds bfloat16, but not
// complex128. If it fails, a file that was there is unchanged.
func SaveSafetensors(path string, arrays map[string]Array, options ...Option) error {
	if err := keyword.Check(options, "metadata"); err != nil {
		return err
	}
	file := safetensors.File{Arrays: map[string]core.Value{}, Metadata: keyword.Get[map[string]string](options, "metadata", nil)}
	for name, a := range arrays {
		file.Arrays[name] = a.value()
	}
	return atomicfile.Write(path, func(w io.Writer) error { return safetensors.Write(w, file) })
}

// WithMetadata is metadata=: text to store with the arrays.
func WithMetadata(metadata map[string]string) Option {
	return keyword.Value("metadata", maps.Clone(metadata))
}

// FromFile is numpy.fromfile, with [As], [WithCount] and [WithOffset]: a file's whole elements in
// the machine's byte order, which may be fewer than the count. With [WithSep] it reads text.
func FromFile(path string, options ...Option) Array {
	r := keyword.Read(nil, options, "dtype", "count", "offset", "sep")
	dtype, count, offset := dtypeOption(options, Float64), r.Int("count", -1), r.Int("offset", 0)
	separator := keyword.Get(options, "sep", "")
	if err := cmp.Or(r.Err, checkDTypes(dtype)); err != nil {
		return fail(err)
	}
	if offset < 0 || offset > 0 && separator != "" {
		return fail(core.Errorf(core.ErrArgument, "the offset is %d; it cannot be negative, nor go with a separator", offset))
	}
	return readFile(path, func(file *io.SectionReader) (core.Value, error) {
		if separator != "" {
			text, err := txt.Text(file)
			if err != nil {
				return core.Value{}, err
			}
			return txt.Separated(text, separator, dtype, count)
		}
		left := file.Size() - int64(offset)
		if left < 0 {
			return core.Value{}, core.Errorf(core.ErrArgument, "the offset %d is beyond the file's %d bytes", offset, file.Size())
		}
		if held := left / int64(dtype.Size()); count < 0 || int64(count) > held {
			count = int(min(held, math.MaxInt))
		}
		size, err := core.ByteSize(dtype, []int{count})
		if err != nil {
			return core.Value{}, err
		}
		data, err := elements.Read(io.NewSectionReader(file, int64(offset), left), size, dtype, binary.NativeEndian)
		return core.FromBytes(dtype, []int{count}, data), err
	})
}

// WithSep is sep=: what parts numbers in a text. White space around it does not count.
func WithSep(separator string) Option { return keyword.Value("sep", separator) }

func readFile(path string, decode func(*io.SectionReader) (core.Value, error)) Array {
	value, err := infile.Read(path, decode)
	if err != nil {
		return fail(err)
	}
	return wrap(value)
}
