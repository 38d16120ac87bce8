// Package sniff says what a file is from its first bytes, so that a reader given the wrong one can
// name it.
package sniff

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/unicodetext"
)

// Format is a kind of file, spelled to follow "this is".
type Format string

// The formats that some reader tells apart. [Bytes] knows more, which are only ever named.
const (
	Unknown     Format = "a file of unknown format"
	Text        Format = "plain text"
	Empty       Format = "an empty file"
	Symbol      Format = "an MXNet symbol (JSON)"
	JSON        Format = "JSON"
	Params      Format = "an MXNet array file (.params)"
	NPY         Format = "a NumPy array (.npy)"
	Safetensors Format = "a safetensors file"
	Zip         Format = "a zip archive"
	Gzip        Format = "a gzip archive"
	Tar         Format = "a tar archive"
	PNG         Format = "a PNG picture"
	JPEG        Format = "a JPEG picture"

	lfsPointer  Format = "a Git LFS pointer"
	webPage     Format = "an HTML or XML page"
	pickle      Format = "a Python pickle, as PyTorch and joblib save"
	pyTorch     Format = "a PyTorch checkpoint"
	spreadsheet Format = "a spreadsheet"
)

var signatures = []struct {
	offset int
	magic  string
	format Format
}{
	{0, "\x12\x01\x00\x00\x00\x00\x00\x00", Params},
	{0, "\x93NUMPY", NPY},
	{30, "[Content_Types].xml", spreadsheet},
	{30, "mimetypeapplication/vnd.oasis", spreadsheet},
	{0, "\xd0\xcf\x11\xe0", spreadsheet},
	{0, "PK\x03\x04", Zip},
	{0, "PK\x05\x06", Zip},
	{0, "\x1f\x8b", Gzip},
	{257, "ustar", Tar},
	{0, "\x89PNG", PNG},
	{0, "\xff\xd8\xff", JPEG},
	{0, "version https://git-lfs", lfsPointer},
	{4, "\x00\x00\x00\x00{", Safetensors},
	{0, "\x80\x02", pickle},
	{0, "\x80\x03", pickle},
	{0, "\x80\x04", pickle},
	{0, "\x80\x05", pickle},
	{0, "\x89HDF", "an HDF5 file"},
	{0, "GGUF", "a GGUF model"},
	{4, "TFL3", "a TensorFlow Lite model"},
	{0, "DJL@", "a Deep Java Library parameter file"},
	{0, "\x0a\x23\xd7\xce", "an MXNet RecordIO data set"},
	{4, "1AY&SY", "a bzip2 archive"},
	{0, "\xfd7zXZ", "an xz archive"},
	{0, "\x28\xb5\x2f\xfd", "a Zstandard archive"},
	{0, "7z\xbc\xaf", "a 7-Zip archive"},
	{0, "Rar!\x1a", "a RAR archive"},
	{0, "GIF8", "a GIF picture"},
	{8, "WEBPVP8", "a WebP picture"},
	{0, "II*\x00", "a TIFF picture"},
	{0, "MM\x00*", "a TIFF picture"},
	{4, "ftyphei", "a HEIC picture"},
	{4, "ftypavif", "an AVIF picture"},
	{0, "%PDF-", "a PDF document"},
}

var remedies = map[Format]string{
	Empty:       "the copy or download probably failed",
	lfsPointer:  "fetch the real file with git lfs pull",
	webPage:     "a download probably saved an error or preview page in the file's place",
	spreadsheet: "save it as CSV",
}

// HeadSize is how much of a file decides its format.
const HeadSize = 512

// File identifies the file that r reads. One that cannot be read is [Unknown].
func File(r io.ReaderAt) Format {
	head, err := io.ReadAll(io.NewSectionReader(r, 0, HeadSize))
	if err != nil {
		return Unknown
	}
	return Bytes(head)
}

// Bytes identifies the file that starts with data.
func Bytes(data []byte) Format {
	head := string(data[:min(len(data), HeadSize)])
	if strings.HasPrefix(head, "PK") && strings.Contains(head, "/data.pkl") {
		return pyTorch
	}
	if strings.HasPrefix(head, "BM") && strings.HasPrefix(head[min(6, len(head)):], "\x00\x00\x00\x00") {
		return "a BMP picture"
	}
	for _, s := range signatures {
		if strings.HasPrefix(head[min(s.offset, len(head)):], s.magic) {
			return s.format
		}
	}
	if head == "" {
		return Empty
	}
	return textFormat(head)
}

func textFormat(head string) Format {
	text, _ := unicodetext.Read(io.NewSectionReader(strings.NewReader(head), 0, int64(len(head))), HeadSize) // It is in memory.
	switch text = strings.TrimSpace(text); {
	case strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && !unicode.IsSpace(r) }):
		return Unknown
	case isMarkup(strings.ToLower(text)):
		return webPage
	case strings.HasPrefix(text, "{") && (strings.Contains(text, `"nodes"`) || strings.Contains(text, `"arg_nodes"`)):
		return Symbol
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "["):
		return JSON
	}
	return Text
}

// isMarkup asks for more than a bracket, since a vocabulary may start with <unk> or </s>.
func isMarkup(text string) bool {
	return slices.ContainsFunc([]string{"<!", "<?xml", "<html", "<head", "<body", "<title", "<h1", "<a ", "<error"},
		func(tag string) bool { return strings.HasPrefix(text, tag) })
}

// Mismatch returns the error for finding a file of format f in place of the one wanted.
func (f Format) Mismatch(want Format) error {
	remedy := remedies[f]
	if f == Symbol && want == Params || f == Params && want == Symbol {
		remedy = "are the symbol and the parameters swapped?"
	}
	if remedy != "" {
		remedy = "; " + remedy
	}
	return core.Errorf(core.ErrFormat, "this is %s, not %s%s", f, want, remedy)
}
