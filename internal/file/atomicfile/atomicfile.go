// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// File is a path, and what writes its contents.
type File struct {
	Path  string
	Write func(io.Writer) error
}

// Write gives path the contents that write produces. After a failure, a full disk or a crash, the
// file that was there is unchanged. A file that is replaced keeps its permissions and the symbolic
// links to it. A device or a pipe cannot be replaced, so it is written to directly.
func Write(path string, write func(io.Writer) error) error { return WriteAll(File{path, write}) }

// WriteAll is [Write] for files that belong together: none is replaced until all are on the disk.
func WriteAll(files ...File) error {
	drafts := make([]draft, len(files))
	for i, file := range files {
		defer drafts[i].discard()
		if err := drafts[i].fill(file); err != nil {
			return drafts[i].blameTarget(err)
		}
	}
	for _, d := range drafts {
		if d.path == "" {
			continue
		}
		if err := os.Rename(d.path, d.target); err != nil {
			return err
		}
	}
	return nil
}

// A draft lies beside its target. It has no path if the target was written to directly.
type draft struct{ path, target string }

func (d *draft) fill(f File) error {
	d.target = f.Path
	old, err := os.Stat(f.Path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(f.Write(file), file.Close())
	}
	if exists {
		if d.target, err = filepath.EvalSymlinks(f.Path); err != nil {
			return err
		}
	}
	// os.CreateTemp would make the file private; 0o666 leaves that to the umask.
	d.path = filepath.Join(filepath.Dir(d.target), fmt.Sprintf(".mxnp-%016x.tmp", rand.Uint64()))
	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if exists {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err := f.Write(writer{file, d}); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}

func (d *draft) discard() { _ = os.Remove(d.path) }

func (d *draft) blameTarget(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == d.path {
		failure.Path = d.target
	}
	return err
}

// A writer names the target in its errors, before the caller can spell them into its own.
type writer struct {
	file *os.File
	*draft
}

func (w writer) Write(data []byte) (int, error) {
	n, err := w.file.Write(data)
	return n, w.blameTarget(err)
}
