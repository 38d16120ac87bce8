package locate

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
)

// contents makes up a file that ends in its own name.
func contents(name string) []byte {
	switch {
	case strings.Contains(name, "signature"):
		return []byte(`{"inputs": []} ` + name)
	case candidate{name: name}.is(symbolExtension):
		return []byte(`{"nodes": []} ` + name)
	}
	return []byte("\x12\x01\x00\x00\x00\x00\x00\x00 " + name)
}

func save(t testing.TB, path string, data []byte) string {
	t.Helper()
	codectest.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	codectest.Check(t, os.WriteFile(path, data, 0o666))
	return path
}

func tarOf(t testing.TB, names string) []byte {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for name := range strings.FieldsSeq(names) {
		codectest.Check(t, w.WriteHeader(&tar.Header{Name: "./" + name, Size: int64(len(contents(name)))}))
		_, err := w.Write(contents(name))
		codectest.Check(t, err)
	}
	codectest.Check(t, w.Close())
	return data.Bytes()
}

func gzipOf(t testing.TB, plain []byte) []byte {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, err := w.Write(plain)
	codectest.Check(t, err)
	codectest.Check(t, w.Close())
	return data.Bytes()
}

func zipOf(t testing.TB, names string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for name := range strings.FieldsSeq(names) {
		member, err := w.Create(name)
		codectest.Check(t, err)
		_, err = member.Write(contents(name))
		codectest.Check(t, err)
	}
	codectest.Check(t, w.Close())
	return data.Bytes()
}

func rawZip(t testing.TB, header zip.FileHeader) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	_, err := w.CreateRaw(&header)
	codectest.Check(t, errors.Join(err, w.Close()))
	return data.Bytes()
}

func folderOf(t testing.TB, names string) string {
	folder := t.TempDir()
	for name := range strings.FieldsSeq(names) {
		save(t, filepath.Join(folder, name), contents(name))
	}
	return folder
}

// found returns the names in the files that Find opens.
func found(t testing.TB, path string) string {
	t.Helper()
	c, err := Find(path)
	codectest.Check(t, err)
	var names []string
	for _, file := range []*File{c.Symbol, c.Params} {
		if file != nil {
			data, err := io.ReadAll(file)
			codectest.Check(t, err)
			names = append(names, string(data[bytes.LastIndexByte(data, ' ')+1:]))
		}
	}
	codectest.Check(t, c.Close())
	return strings.Join(names, " ")
}

func TestFoldersAndArchives(t *testing.T) {
	for want, others := range map[string]string{
		"net-symbol.json net-0000.params":         "signature.json synset.txt mean.params",
		"a/b/net-symbol.json a/b/net-0007.params": "a/b/._net-symbol.json __MACOSX/a/b/._net-0007.params",
		"NET-SYMBOL.JSON NET-0000.PARAMS":         "",
		"model.json model.params":                 "model-signature.json",
		"graph/deploy.json weights/iter_9.params": "",
		`a\net-symbol.json a\net-0000.params`:     `a\Thumbs.db a\desktop.ini`,
		"alone-symbol.json":                       "",
	} {
		names := want + " " + others
		codectest.Equal(t, found(t, folderOf(t, names)), want)
		for _, data := range [][]byte{tarOf(t, names), gzipOf(t, tarOf(t, names)), zipOf(t, names)} {
			codectest.Equal(t, found(t, save(t, filepath.Join(t.TempDir(), "model.mar"), data)), want)
		}
	}
}

func TestMembersStayInsideTheArchive(t *testing.T) {
	const names = "../../net-symbol.json ../../net-0000.params"
	for _, data := range [][]byte{tarOf(t, names), zipOf(t, names)} {
		folder := t.TempDir()
		path := save(t, filepath.Join(folder, "a", "b", "model"), data)
		c, err := Find(path)
		codectest.Check(t, err)
		codectest.Equal(t, c.Symbol.Name, filepath.Join(path, "net-symbol.json"))
		codectest.Check(t, c.Close())
		entries, err := os.ReadDir(folder)
		codectest.Check(t, err)
		codectest.Equal(t, len(entries), 1)
	}
}

const crowd = `net-symbol.json net-0001.params net-0002.params res-18-symbol.json res-18-0000.params
	gluon.json gluon.params lone-symbol.json orphan-0000.params`

func TestPrefixesAndSingleFiles(t *testing.T) {
	t.Chdir(folderOf(t, crowd))
	for path, want := range map[string]string{
		"net-0002":           "net-symbol.json net-0002.params",
		"./net-0001.params":  "net-symbol.json net-0001.params",
		"res-18":             "res-18-symbol.json res-18-0000.params",
		"res-18-symbol.json": "res-18-symbol.json res-18-0000.params",
		"gluon":              "gluon.json gluon.params",
		"gluon.params":       "gluon.json gluon.params",
		"lone-symbol.json":   "lone-symbol.json",
	} {
		codectest.Equal(t, found(t, path), want)
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir(folderOf(t, crowd))
	var bomb bytes.Buffer
	codectest.Check(t, tar.NewWriter(&bomb).WriteHeader(&tar.Header{Name: "zeros", Size: 1 << 32}))
	epochs := "net-symbol.json"
	for epoch := range 100 {
		epochs += fmt.Sprintf(" net-%04d.params", epoch)
	}
	for _, c := range []struct {
		path string
		kind error
		says []string
	}{
		{"net", core.ErrArgument, []string{"net-0001.params", "net-0002.params", "prefix and epoch"}},
		{".", core.ErrArgument, []string{"gluon.json gluon.params", "res-18-0000.params"}},
		{"net-0003", fs.ErrNotExist, []string{"no checkpoint has this prefix"}},
		{"nowhere/net", fs.ErrNotExist, nil},
		{"orphan-0000", fs.ErrNotExist, []string{"orphan-symbol.json, is missing"}},
		{t.TempDir(), fs.ErrNotExist, []string{"no MXNet symbol"}},
		{save(t, "epochs.zip", zipOf(t, epochs)), core.ErrArgument, []string{"unpack", "...", "net-0099"}},
		{save(t, "page.tar.gz", []byte("<html>")), core.ErrFormat, []string{"HTML"}},
		{save(t, "net.json.gz", gzipOf(t, contents("net.json"))), core.ErrFormat, []string{"holds an MXNet symbol"}},
		{save(t, "names.zip", zipOf(t, "a-symbol.json \x1b[2J-symbol.json")), core.ErrArgument, []string{"<U+001B>[2J"}},
		{save(t, "deflate64.zip", rawZip(t, zip.FileHeader{Name: "model.json", Method: 9})), core.ErrUnsupported, []string{"method 9", "unpack"}},
		{save(t, "secret.zip", rawZip(t, zip.FileHeader{Name: "model.json", Flags: 1})), core.ErrUnsupported, []string{"password"}},
		{save(t, "bomb.tgz", gzipOf(t, bomb.Bytes())), core.ErrLimit, []string{"may unpack to"}},
	} {
		_, err := Find(c.path)
		codectest.Refused(t, err, c.kind, append(c.says, c.path)...)
	}
}

func TestTruncationAtEveryByte(t *testing.T) {
	const names = "net-symbol.json net-0000.params"
	path := filepath.Join(t.TempDir(), "model")
	for _, data := range [][]byte{gzipOf(t, tarOf(t, names)), zipOf(t, names)} {
		for n := len("PK\x03\x04"); n < len(data); n++ {
			_, err := Find(save(t, path, data[:n]))
			codectest.Refused(t, err, core.ErrFormat, "truncated")
		}
	}
}

func FuzzArchive(f *testing.F) {
	const names = "a/net-symbol.json a/net-0000.params"
	f.Add(tarOf(f, names))
	f.Add(gzipOf(f, tarOf(f, names)))
	f.Add(zipOf(f, names))
	codectest.LimitBytes(f, 1<<20)
	path := filepath.Join(f.TempDir(), "model")
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := Find(save(t, path, data)); err == nil {
			defer c.Close()
			if !strings.HasPrefix(c.Symbol.Name, path) {
				t.Errorf("%s lies outside %s", c.Symbol.Name, path)
			}
		}
	})
}
