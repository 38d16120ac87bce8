package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/mxnp/mxnp/internal/codectest"
)

func writeText(path, text string, result error) error {
	return Write(path, func(w io.Writer) error {
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
		return result
	})
}

func checkFolder(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	codectest.Check(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		codectest.Check(t, err)
		got[entry.Name()] = string(data)
	}
	codectest.Equal(t, got, want)
}

func TestWholeOrNotAtAll(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a")
	codectest.Refused(t, writeText(path, "half", io.ErrShortWrite), io.ErrShortWrite)
	checkFolder(t, folder, nil)
	codectest.Check(t, writeText(path, "old", nil))
	codectest.Refused(t, writeText(path, "half", io.ErrShortWrite), io.ErrShortWrite)
	checkFolder(t, folder, map[string]string{"a": "old"})
	codectest.Check(t, writeText(path, "new", nil))
	checkFolder(t, folder, map[string]string{"a": "new"})
}

func TestNothingIsReplacedUntilAllIsWritten(t *testing.T) {
	folder := t.TempDir()
	a, b := filepath.Join(folder, "a"), filepath.Join(folder, "b")
	codectest.Check(t, writeText(a, "old", nil))
	for _, result := range []error{io.ErrShortWrite, nil} {
		write := func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return err
		}
		err := WriteAll(File{a, write}, File{b, func(w io.Writer) error {
			afterACrash, err := os.ReadFile(a)
			codectest.Equal(t, string(afterACrash), "old")
			return cmp.Or(err, write(w), result)
		}})
		codectest.Equal(t, errors.Is(err, result), true)
	}
	checkFolder(t, folder, map[string]string{"a": "new", "b": "new"})
}

func TestErrorNamesThePath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "a")
	codectest.Refused(t, writeText(path, "", nil), fs.ErrNotExist, path)
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges")
	}
	folder := t.TempDir()
	path, link := filepath.Join(folder, "a"), filepath.Join(folder, "link")
	codectest.Check(t, os.WriteFile(path, nil, 0o600))
	codectest.Check(t, os.Symlink(path, link))
	codectest.Check(t, writeText(link, "new", nil))
	checkFolder(t, folder, map[string]string{"a": "new", "link": "new"})
	info, err := os.Stat(path)
	codectest.Check(t, err)
	codectest.Equal(t, info.Mode().Perm(), 0o600)
}
