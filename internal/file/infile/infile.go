// Package infile opens a file for a decoder, and adds the path to the decoder's errors.
package infile

import (
	"bytes"
	"io"
	"os"

	"github.com/mxnp/mxnp/core"
)

// maxStreamBytes bounds a pipe, which has no size and so is read into memory.
const maxStreamBytes = 1 << 29

// Read returns what decode makes of the file or pipe at path.
func Read[T any](path string, decode func(*io.SectionReader) (T, error)) (T, error) {
	var none T
	file, err := os.Open(path)
	if err != nil {
		return none, core.Errorf(nil, "%w", err)
	}
	defer file.Close()
	contents, err := section(file)
	if err != nil {
		return none, core.Errorf(nil, "%s: %w", path, err)
	}
	result, err := decode(contents)
	if err != nil {
		return none, core.Errorf(nil, "%s: %w", path, err)
	}
	return result, nil
}

func section(file *os.File) (*io.SectionReader, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return io.NewSectionReader(file, 0, info.Size()), nil
	case info.IsDir():
		return nil, core.Errorf(core.ErrArgument, "this is a folder, not a file")
	}
	data, err := io.ReadAll(io.LimitReader(file, maxStreamBytes+1))
	if len(data) > maxStreamBytes {
		return nil, core.Errorf(core.ErrLimit, "a pipe may bring %d MiB; save more to a file", maxStreamBytes>>20)
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
