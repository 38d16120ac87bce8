package locate

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

// Weights hardly compress, so an archive that unpacks to much more than its size is no model.
const (
	unpackedAllowance = 64 << 20
	maxUnpackedRatio  = 20
)

// A symbol shrinks further, but parsing one takes several times its size.
const (
	textAllowance = 16 << 20
	maxTextRatio  = 100
)

const maxNameBytes = 1 << 10

// An archive keeps count of what its members claim, so that it is refused before they are unpacked.
type archive struct {
	*File
	all, text budget
	entries   int
}

type budget struct{ limit, spent uint64 }

// listArchive returns candidates that can be opened as long as file is open.
func listArchive(file *File, format sniff.Format) (listing, error) {
	a := archive{File: file}
	a.all.limit = uint64(min(unpackedAllowance+maxUnpackedRatio*file.Size(), int64(core.SetByteLimit(-1))))
	a.text.limit = uint64(textAllowance + maxTextRatio*file.Size())
	switch format {
	case sniff.Zip:
		return a.listZip()
	case sniff.Gzip:
		return a.listGzip()
	}
	return a.listTar(file)
}

func (a *archive) admit(name string, size uint64) error {
	if a.entries++; a.entries > maxEntries {
		return tooManyEntries()
	}
	if len(name) > maxNameBytes {
		return core.Errorf(core.ErrLimit, "the name %.40q... is over the limit of %d bytes", name, maxNameBytes)
	}
	if (candidate{name: name}).is(symbolExtension) {
		if err := a.spend(&a.text, size, "bytes of JSON"); err != nil {
			return err
		}
	}
	return a.spend(&a.all, size, "bytes")
}

func (a *archive) spend(b *budget, size uint64, unit string) error {
	if size > b.limit-b.spent {
		return core.Errorf(core.ErrLimit, "an archive of %d bytes may unpack to %d %s, and this one holds more; if you trust it, unpack it and name the folder", a.Size(), b.limit, unit)
	}
	b.spent += size
	return nil
}

// memberPath is only ever shown and compared, so a member that climbs out with .. does no harm.
// Control characters are spelled out, so that a message that shows it stays text.
func (a *archive) memberPath(name string) string {
	var path strings.Builder
	for _, r := range strings.ReplaceAll(name, `\`, "/") {
		if unicode.IsGraphic(r) {
			path.WriteRune(r)
		} else {
			fmt.Fprintf(&path, "<%U>", r)
		}
	}
	return filepath.Join(a.Name, filepath.Join("/", path.String()))
}

func (a *archive) listZip() (files listing, err error) {
	r, err := zip.NewReader(a, a.Size())
	if err != nil {
		return nil, damaged(err)
	}
	for _, member := range r.File {
		path := a.memberPath(member.Name)
		if !member.Mode().IsRegular() || !isCandidate(path) {
			continue
		}
		if err := a.admit(member.Name, member.UncompressedSize64); err != nil {
			return nil, err
		}
		files = append(files, candidate{path, func() (*File, error) {
			contents, err := infile.OpenMember(member)
			if err != nil {
				return nil, core.Errorf(nil, "member %s: %w", filepath.Base(path), err)
			}
			defer contents.Close()
			return unpack(path, contents, int64(member.UncompressedSize64))
		}})
	}
	return files, nil
}

func (a *archive) listGzip() (listing, error) {
	unzipped, err := gzip.NewReader(a)
	if err != nil {
		return nil, damaged(err)
	}
	// The second limit takes in the headers of members, which admit does not see.
	r := bufio.NewReader(io.LimitReader(unzipped, 2*int64(a.all.limit)))
	head, err := r.Peek(sniff.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, damaged(err)
	}
	if format := sniff.Bytes(head); format != sniff.Tar {
		return nil, core.Errorf(core.ErrFormat, "this gzip file holds %s, not a tar archive; unpack it first", format)
	}
	files, err := a.listTar(r)
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.Discard, r); err != nil { // the checksum comes last
		return nil, damaged(err)
	}
	return files, nil
}

// listTar unpacks every candidate, since a stream cannot be gone back to.
func (a *archive) listTar(stream io.Reader) (files listing, err error) {
	for r := tar.NewReader(stream); ; {
		member, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, damaged(err)
		}
		if err := a.admit(member.Name, uint64(member.Size)); err != nil {
			return nil, err
		}
		if path := a.memberPath(member.Name); member.Typeflag == tar.TypeReg && isCandidate(path) {
			file, err := unpack(path, r, member.Size)
			if err != nil {
				return nil, err
			}
			files = append(files, candidate{path, func() (*File, error) { return file, nil }})
		}
	}
}

func unpack(path string, contents io.Reader, size int64) (*File, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(contents, data)
	if err == nil {
		_, err = io.Copy(io.Discard, contents) // reaching the end verifies a zip's checksum
	}
	if err != nil {
		return nil, core.Errorf(nil, "member %s: %w", filepath.Base(path), damaged(err))
	}
	return &File{Name: path, SectionReader: io.NewSectionReader(bytes.NewReader(data), 0, size)}, nil
}

func damaged(err error) error {
	return core.Errorf(core.ErrFormat, "the archive is truncated or damaged (%w)", err)
}
