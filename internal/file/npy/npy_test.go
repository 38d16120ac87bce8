package npy

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
)

// read takes either kind of file, by its name.
func read(name string, data []byte) ([]Member, error) {
	if strings.HasSuffix(name, ".npz") {
		return ReadZ(bytes.NewReader(data), int64(len(data)))
	}
	value, err := Read(bytes.NewReader(data), int64(len(data)))
	return []Member{{Value: value}}, err
}

func load(t testing.TB, name string, data []byte) (records []codectest.Array) {
	t.Helper()
	members, err := read(name, data)
	codectest.Check(t, err)
	for _, member := range members {
		records = append(records, codectest.Record(t, member.Name, member.Value))
	}
	return records
}

func TestReadsWhatNumPyReads(t *testing.T) {
	for name, want := range codectest.Answers(t) {
		t.Run(name, func(t *testing.T) { codectest.Equal(t, load(t, name, codectest.Fixture(t, name)), want) })
	}
}

func TestWritesWhatNumPyWrites(t *testing.T) {
	for _, name := range []string{"version1.npy", "scalar.npy"} {
		want := codectest.Fixture(t, name)
		members, err := read(name, want)
		codectest.Check(t, err)
		var got bytes.Buffer
		codectest.Check(t, Write(&got, members[0].Value))
		codectest.Equal(t, got.Bytes(), want)
	}
}

func TestRoundTrip(t *testing.T) {
	for name, want := range codectest.Answers(t) {
		members, err := read(name, codectest.Fixture(t, name))
		codectest.Check(t, err)
		for _, compress := range []bool{false, true} {
			var file bytes.Buffer
			codectest.Check(t, WriteZ(&file, members, compress))
			codectest.Equal(t, load(t, ".npz", file.Bytes()), want)
		}
	}
}

func TestWriteRefusesBFloat16(t *testing.T) {
	err := WriteZ(io.Discard, []Member{{"w", core.Scalar(core.BF16(0))}}, false)
	codectest.Refused(t, err, core.ErrDType, `member "w"`, "NumPy has no bfloat16")
}

func TestNoMemberUnpacksOutsideItsFolder(t *testing.T) {
	write := func(name string) error { return WriteZ(io.Discard, []Member{{name, core.Scalar(1)}}, false) }
	for _, name := range []string{"../w", "a/../../w", `..\w`, "/w", `C:\w`} {
		codectest.Refused(t, write(name), core.ErrArgument, "outside")
	}
	for _, name := range []string{"arg:w", "x:0", "a/b", "a..b/..", ""} {
		codectest.Check(t, write(name))
	}
}

func TestRefusesOtherDTypesByName(t *testing.T) {
	for name, says := range map[string]string{"objects": "pickled", "strings": "strings", "structured": "structured", "dates": "datetime64"} {
		_, err := read(".npy", codectest.Fixture(t, "refused/"+name+".npy"))
		codectest.Refused(t, err, core.ErrUnsupported, says)
	}
}

func TestTruncationAtEveryByte(t *testing.T) {
	for name, start := range map[string]int{"version1.npy": 1, "version3.npy": 1, "stored.npz": len("PK\x03\x04")} {
		data := codectest.Fixture(t, name)
		for n := start; n < len(data); n++ {
			_, err := read(name, data[:n])
			codectest.Refused(t, err, core.ErrFormat, "truncated")
		}
	}
}

func TestRefusesBadHeaders(t *testing.T) {
	good := string(codectest.Fixture(t, "version1.npy"))
	for _, c := range []struct {
		old, new string
		kind     error
		says     string
	}{
		{good, "", core.ErrFormat, "an empty file"},
		{good, "PK\x03\x04", core.ErrFormat, "a zip archive, not a NumPy array"},
		{"NUMPY\x01", "NUMPY\x04", core.ErrUnsupported, "version 4.0"},
		{"NUMPY\x01", "NUMPY\x02", core.ErrLimit, "a header of"},
		{"<f4", "<x4", core.ErrFormat, `"<x4" is not a NumPy dtype`},
		{"descr", "dtype", core.ErrFormat, "no valid descr"},
		{"False", "Maybe", core.ErrFormat, "no valid fortran_order"},
		{"(2, 3)", "(2,-3)", core.ErrFormat, "no valid shape"},
		{"(2, 3), }       ", "(200000000,), } ", core.ErrFormat, "24 of the 800000000 bytes"},
		{"(2, 3), }            ", "(9999999, 9999999), }", core.ErrLimit, "9999999"},
	} {
		_, err := read(".npy", []byte(strings.Replace(good, c.old, c.new, 1)))
		codectest.Refused(t, err, c.kind, c.says)
	}
}

func TestRefusesBadArchives(t *testing.T) {
	damaged := codectest.Fixture(t, "stored.npz")
	damaged[250] ^= 1
	_, err := read(".npz", damaged)
	codectest.Refused(t, err, core.ErrFormat, `member "z.npy"`, "checksum")

	var liar bytes.Buffer
	archive := zip.NewWriter(&liar)
	_, err = archive.CreateRaw(&zip.FileHeader{Name: "big.npy", Method: zip.Deflate, UncompressedSize64: 1 << 29})
	codectest.Check(t, err)
	codectest.Check(t, archive.Close())
	_, err = read(".npz", liar.Bytes())
	codectest.Refused(t, err, core.ErrFormat, "claims 536870912 bytes")

	codectest.LimitBytes(t, 1000)
	_, err = read(".npz", codectest.Fixture(t, "big-endian.npz"))
	codectest.Refused(t, err, core.ErrLimit, "unpacks to over")
}

func FuzzRead(f *testing.F)  { fuzz(f, ".npy") }
func FuzzReadZ(f *testing.F) { fuzz(f, ".npz") }

// fuzz checks that a file is refused with an error of some kind, or is read, mapped and saved alike.
func fuzz(f *testing.F, kind string) {
	for _, name := range slices.Sorted(maps.Keys(codectest.Answers(f))) {
		if strings.HasSuffix(name, kind) {
			f.Add(codectest.Fixture(f, name))
		}
	}
	codectest.LimitBytes(f, 1<<20)
	f.Fuzz(func(t *testing.T, data []byte) {
		members, err := read(kind, data)
		if err != nil {
			codectest.HasKind(t, err)
			return
		}
		for _, member := range members {
			var saved, again bytes.Buffer
			codectest.Check(t, Write(&saved, member.Value))
			mapped, err := View(saved.Bytes())
			codectest.Check(t, cmp.Or(err, Write(&again, mapped)))
			codectest.Equal(t, again.String(), saved.String())
		}
	})
}

func TestViewRefusesWhatItWouldHaveToRewrite(t *testing.T) {
	for _, descr := range []string{"'>f4'", "'|b1'"} {
		file := bytes.Replace(codectest.Fixture(t, "version1.npy"), []byte("'<f4'"), []byte(descr), 1)
		file[bytes.IndexByte(file, '\n')+1] = 2
		_, err := View(file)
		codectest.Refused(t, err, core.ErrUnsupported, "cannot be mapped")
	}
}
