// Package locate finds the two files of a checkpoint, given one path.
package locate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

// Checkpoint is a pair of open files.
type Checkpoint struct {
	Symbol *File
	Params *File // nil if the symbol stands alone
}

// File is an open file, or an archive's member in memory.
type File struct {
	Name string // for messages: a path, which may go on inside an archive
	*io.SectionReader
	disk *os.File
}

// Find opens the one checkpoint at path, which is any of:
//
//   - a prefix, dir/net, or a prefix with an epoch, dir/net-0003;
//   - a symbol or a .params file, whose partner is the file beside it with the matching name;
//   - a folder, or a zip, tar or gzipped tar archive under any name, searched to its depths.
//
// If there are several, the error lists them. Errors name the path. Nothing is written to disk.
func Find(path string) (*Checkpoint, error) {
	c, err := find(filepath.Clean(path))
	if err != nil {
		return nil, core.Errorf(nil, "%s: %w", path, err)
	}
	return c, nil
}

// Close closes both files.
func (c *Checkpoint) Close() error { return errors.Join(c.Symbol.close(), c.Params.close()) }

func (f *File) close() error {
	if f == nil || f.disk == nil {
		return nil
	}
	return f.disk.Close()
}

func find(path string) (*Checkpoint, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return findByPrefix(path)
	}
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		files, err := listFolder(path, maxFolderDepth)
		if err != nil {
			return nil, err
		}
		return choose(files.allPairs(), howToChoose)
	}
	given := onDisk(path)
	file, err := given.open()
	if err != nil {
		return nil, err
	}
	defer file.close()
	switch format := sniff.File(file); {
	case format == sniff.Params || given.is(paramsExtension):
		return findSymbolFor(given)
	case format == sniff.Zip || format == sniff.Gzip || format == sniff.Tar:
		files, err := listArchive(file, format)
		if err != nil {
			return nil, err
		}
		return choose(files.allPairs(), "unpack the archive, then "+howToChoose)
	case format == sniff.Symbol || given.is(symbolExtension):
		siblings, err := listFolder(filepath.Dir(path), 0)
		if err != nil {
			return nil, err
		}
		return choose(siblings.pairsOf(given), howToChoose)
	default:
		return nil, format.Mismatch("an MXNet checkpoint")
	}
}

func findByPrefix(prefix string) (*Checkpoint, error) {
	siblings, err := listFolder(filepath.Dir(prefix), 0)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, file := range siblings {
		switch {
		case file.stem() != prefix:
		case file.is(symbolExtension):
			pairs = append(pairs, siblings.pairsOf(file)...)
		case file.epochless() != prefix:
			return findSymbolFor(file)
		}
	}
	if len(pairs) == 0 {
		return nil, core.Errorf(fs.ErrNotExist, "there is no such file or folder, and no checkpoint has this prefix")
	}
	return choose(pairs, howToChoose)
}

func findSymbolFor(params candidate) (*Checkpoint, error) {
	siblings, err := listFolder(filepath.Dir(params.name), 0)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, file := range siblings {
		if file.is(symbolExtension) && params.belongsTo(file) && file.isSymbol() {
			pairs = append(pairs, pair{file, params})
		}
	}
	if len(pairs) == 0 {
		return nil, core.Errorf(fs.ErrNotExist, "these are parameters, and their symbol, %s-symbol.json, is missing; name both files", params.epochless())
	}
	return choose(pairs, howToChoose)
}
