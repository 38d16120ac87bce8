package infile

import (
	"archive/zip"
	"errors"
	"io"

	"github.com/mxnp/mxnp/core"
)

// OpenMember opens a member of a zip archive, and says why if it cannot.
func OpenMember(member *zip.File) (io.ReadCloser, error) {
	const encrypted = 1 // the flag
	if member.Flags&encrypted != 0 {
		return nil, core.Errorf(core.ErrUnsupported, "it needs a password; unpack the archive first")
	}
	r, err := member.Open()
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return nil, core.Errorf(core.ErrUnsupported, "it is compressed by method %d, not by deflate, as Windows does to large files; unpack the archive first", member.Method)
	case err != nil:
		return nil, core.Errorf(core.ErrFormat, "the archive is truncated or damaged (%w)", err)
	}
	return r, nil
}
