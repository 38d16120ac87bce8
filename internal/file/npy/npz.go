package npy

import (
	"archive/zip"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/claim"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

// Member is one array of a .npz file.
type Member struct {
	Name  string // without ".npy"
	Value core.Value
}

const (
	extension       = ".npy"
	maxDeflateRatio = 1032 // the most that the format can achieve
)

// ReadZ reads the members of a .npz file of size bytes, in order. Together they may unpack to
// [claim.Limit].
func ReadZ(r io.ReaderAt, size int64) ([]Member, error) {
	if format := sniff.File(io.NewSectionReader(r, 0, size)); format != sniff.Zip {
		return nil, format.Mismatch("a NumPy archive (.npz)")
	}
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, core.Errorf(core.ErrFormat, "the archive is truncated or damaged: its %d bytes end in no list of members (%w)", size, err)
	}
	if err := checkSizes(archive.File, size); err != nil {
		return nil, err
	}
	var members []Member
	for _, file := range archive.File {
		if file.FileInfo().IsDir() || strings.HasPrefix(file.Name, "__MACOSX/") {
			continue
		}
		value, err := readMember(file)
		if _, described := errors.AsType[*core.Error](err); err != nil && !described {
			err = core.Errorf(core.ErrFormat, "its data is damaged (%w)", err)
		}
		if err != nil {
			return nil, core.Errorf(nil, "member %q: %w", file.Name, err)
		}
		members = append(members, Member{strings.TrimSuffix(file.Name, extension), value})
	}
	return members, nil
}

// checkSizes makes the sizes that members claim safe to allocate.
func checkSizes(files []*zip.File, size int64) error {
	limit := claim.Limit(size)
	packedLeft, unpackedLeft := uint64(size), uint64(limit)
	for _, file := range files {
		packed, unpacked := file.CompressedSize64, file.UncompressedSize64
		if packed > packedLeft || unpacked/maxDeflateRatio > packed {
			return core.Errorf(core.ErrFormat, "member %q claims %d bytes, which the archive cannot hold", file.Name, max(packed, unpacked))
		}
		if unpacked > unpackedLeft {
			return core.Errorf(core.ErrLimit, "the archive unpacks to over %d bytes, the limit for one of %d; save it uncompressed, or raise core.SetByteLimit", limit, size)
		}
		packedLeft, unpackedLeft = packedLeft-packed, unpackedLeft-unpacked
	}
	return nil
}

func readMember(file *zip.File) (core.Value, error) {
	r, err := infile.OpenMember(file)
	if err != nil {
		return core.Value{}, err
	}
	defer r.Close()
	value, err := Read(r, int64(file.UncompressedSize64))
	if err != nil {
		return core.Value{}, err
	}
	_, err = io.Copy(io.Discard, r) // reaching the end verifies the checksum
	return value, err
}

// climbsOut matches a path that is absolute or goes up, on any system.
var climbsOut = regexp.MustCompile(`^([A-Za-z]:)?[/\\]|(^|[/\\])\.\.[/\\]`)

// WriteZ writes members, in order, as a .npz file. The same members always give the same bytes.
func WriteZ(w io.Writer, members []Member, compress bool) error {
	for _, member := range members {
		if climbsOut.MatchString(member.Name) {
			return core.Errorf(core.ErrArgument, "an array named %q would unpack outside the archive's folder; rename it, or save it as safetensors", member.Name)
		}
	}
	method := zip.Store
	if compress {
		method = zip.Deflate
	}
	epoch := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	archive := zip.NewWriter(w)
	for _, member := range members {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: member.Name + extension, Method: method, Modified: epoch})
		if err == nil {
			err = Write(file, member.Value)
		}
		if err != nil {
			return core.Errorf(nil, "member %q: %w", member.Name, err)
		}
	}
	return archive.Close()
}
