//go:build unix

package mapfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/file/mapfile"
)

func TestMappingsAreReusedUntilTheFileIsReplaced(t *testing.T) {
	folder := t.TempDir()
	path, draft := filepath.Join(folder, "file"), filepath.Join(folder, "draft")
	save := func(text string) []byte {
		codectest.Check(t, os.WriteFile(draft, []byte(text), 0o644))
		codectest.Check(t, os.Rename(draft, path))
		data, err := mapfile.Open(path, mapfile.Read)
		codectest.Check(t, err)
		return data
	}
	old, latest := save("old"), save("new")
	again, err := mapfile.Open(path, mapfile.Read)
	if string(old) != "old" || string(latest) != "new" || err != nil || &again[0] != &latest[0] {
		t.Errorf("got %q, %q and %q, %v", old, latest, again, err)
	}
	_, err = mapfile.Open(folder, mapfile.Read)
	codectest.Refused(t, err, core.ErrArgument, "regular file")
}
