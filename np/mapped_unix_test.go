//go:build unix

package np_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/nptest"
)

func TestMappedFiles(t *testing.T) {
	same := func(got, want np.Array) {
		t.Helper()
		if diff := cmp.Diff(want, got, nptest.Exact()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
	for _, name := range []string{"fortran", "scalar", "version3"} {
		path := "../internal/file/npy/testdata/" + name + ".npy"
		same(np.Load(path, np.WithMMapMode("r")), np.Load(path))
	}

	path := filepath.Join(t.TempDir(), "x.npy")
	load := func(mode string) np.Array { return np.Load(path, np.WithMMapMode(mode)) }
	codectest.Refused(t, load("r").Err(), fs.ErrNotExist)
	codectest.Check(t, np.Save(path, np.Arange(3)))
	codectest.Refused(t, load("w+").Err(), core.ErrArgument, `"r+"`)
	read, private := load("r"), load("c")
	codectest.Refused(t, np.Set(read.At(np.Span(1, 2)), 9), core.ErrState, "read-only")
	codectest.Check(t, np.Set(private, 7, np.I(0)))
	codectest.Check(t, np.Set(load("r+"), 8, np.I(1)))
	same(np.Load(path), np.FromSlice([]int{0, 8, 2}))
	same(private, np.FromSlice([]int{7, 1, 2}))

	codectest.Check(t, np.Save(path, np.Arange(1000)))
	same(read, np.FromSlice([]int{0, 8, 2}))
	codectest.Check(t, read.Release())

	codectest.LimitBytes(t, 1000)
	same(np.Sum(load("r")), np.ArrayOf(499500))
	codectest.Check(t, os.Truncate(path, 500))
	codectest.Refused(t, load("r").Err(), core.ErrFormat, "truncated")
	codectest.Check(t, os.Truncate(path, 0))
	codectest.Refused(t, load("r").Err(), core.ErrFormat, "empty")
}
