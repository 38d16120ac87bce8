// Package unicodetext turns the bytes of a text file into a string.
package unicodetext

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mxnp/mxnp/core"
)

// Read reads a whole file as UTF-8, or as its byte order mark says, and ends every line with \n.
// Malformed bytes become U+FFFD. It refuses a file of over limit bytes unread.
func Read(file *io.SectionReader, limit int64) (string, error) {
	if file.Size() > limit {
		return "", core.Errorf(core.ErrLimit, "the text is over the limit of %d MiB", limit>>20)
	}
	var text strings.Builder
	text.Grow(int(file.Size()))
	if _, err := io.Copy(&text, transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return "", err
	}
	return strings.ReplaceAll(strings.ReplaceAll(text.String(), "\r\n", "\n"), "\r", "\n"), nil
}
