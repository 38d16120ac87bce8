package frozen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheListOnlyGrows(t *testing.T) {
	const listed = "a\r\nc\r\n"
	for _, c := range []struct {
		current          string
		update           bool
		complaint, after string
	}{
		{"c a", false, "", listed},
		{"a", false, "- c", listed},
		{"a b c", false, "-update:\n+ b", listed},
		{"a b c", true, "", "a\nb\nc\n"},
		{"a", true, "- c", listed},
		{"a d", true, "- c", listed},
	} {
		path := filepath.Join(t.TempDir(), "list.txt")
		if err := os.WriteFile(path, []byte(listed), 0o644); err != nil {
			t.Fatal(err)
		}
		err := Check(path, strings.Fields(c.current), c.update)
		if (err == nil) != (c.complaint == "") || err != nil && !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("%+v: the error is %v", c, err)
		}
		if after, _ := os.ReadFile(path); string(after) != c.after {
			t.Errorf("%+v: the file holds %q", c, after)
		}
	}
}
