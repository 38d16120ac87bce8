// Package mapfile maps files into memory. A mapping lasts as long as the process: the collector
// cannot see pointers into one, and a use after unmapping would be a crash. So that reopening a
// file costs no more, those that write through to it or not at all are reused.
package mapfile

import (
	"io/fs"
	"math"
	"os"
	"sync"

	"github.com/mxnp/mxnp/core"
)

// Mode is one of numpy.memmap's.
type Mode string

// The modes.
const (
	Read        Mode = "r"
	ReadWrite   Mode = "r+"
	CopyOnWrite Mode = "c"
)

type mapping struct {
	file fs.FileInfo
	data []byte
}

type kind struct {
	mode Mode
	size int64
}

var (
	lock     sync.Mutex
	mappings = map[kind][]mapping{}
)

// Open returns the bytes of the file at path.
func Open(path string, mode Mode) ([]byte, error) {
	access := os.O_RDONLY
	if mode == ReadWrite {
		access = os.O_RDWR
	} else if mode != Read && mode != CopyOnWrite {
		return nil, core.Errorf(core.ErrArgument, `the mode is %q, and must be "r", "r+" or "c"`, mode)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // Opening a pipe would wait.
		return nil, core.Errorf(core.ErrArgument, "only a regular file can be mapped")
	}
	file, err := os.OpenFile(path, access, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	if info.Size() > math.MaxInt {
		return nil, core.Errorf(core.ErrLimit, "%d bytes are more than this machine can address", info.Size())
	}
	lock.Lock()
	defer lock.Unlock()
	key := kind{mode, info.Size()}
	for _, m := range mappings[key] {
		if os.SameFile(m.file, info) {
			return m.data, nil
		}
	}
	data, err := mapAll(file, int(info.Size()), mode)
	if err == nil && mode != CopyOnWrite {
		mappings[key] = append(mappings[key], mapping{info, data})
	}
	return data, err
}
