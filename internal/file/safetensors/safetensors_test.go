package safetensors_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/file/safetensors"
)

func read(data []byte) (safetensors.File, error) {
	return safetensors.Read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func record(t testing.TB, f safetensors.File) (arrays []codectest.Array) {
	for _, name := range slices.Sorted(maps.Keys(f.Arrays)) {
		arrays = append(arrays, codectest.Record(t, name, f.Arrays[name]))
	}
	return arrays
}

func checkRoundTrip(t testing.TB, f safetensors.File) {
	var written bytes.Buffer
	codectest.Check(t, safetensors.Write(&written, f))
	again, err := read(written.Bytes())
	codectest.Check(t, err)
	codectest.Equal(t, record(t, again), record(t, f))
	codectest.Equal(t, again.Metadata, f.Metadata)
}

func TestUpstreamFiles(t *testing.T) {
	for name, want := range codectest.Answers(t) {
		data := codectest.Fixture(t, name)
		f, err := read(data)
		codectest.Check(t, err)
		codectest.Equal(t, record(t, f), want)
		if len(want) > 0 {
			codectest.Equal(t, f.Metadata, map[string]string{"format": "np"})
		}
		checkRoundTrip(t, f)
		for size := range data {
			_, err := read(data[:size])
			codectest.Refused(t, err, core.ErrFormat)
		}
	}
}

func file(header string, dataBytes int) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), make([]byte, dataBytes))
}

func TestRefusals(t *testing.T) {
	const byteAt0 = `{"dtype":"U8","shape":[1],"data_offsets":[0,1]}`
	for _, c := range []struct {
		data   []byte
		kind   error
		phrase string
	}{
		{[]byte("\x93NUMPY\x01\x00v\x00{'descr'"), core.ErrFormat, "NumPy array"},
		{[]byte("\x00\x00\x00\x40\x00\x00\x00\x00{}"), core.ErrLimit, "header"},
		{file(`{"a":`, 0), core.ErrFormat, "JSON"},
		{file(`{"a":null}`, 0), core.ErrFormat, "lacks"},
		{file(`{"__metadata__":{"a":1}}`, 0), core.ErrFormat, "__metadata__"},
		{file(`{"a":`+byteAt0+`,"a":`+byteAt0+`}`, 1), core.ErrFormat, "twice"},
		{file(`{"a":`+byteAt0+`,"b":`+byteAt0+`}`, 1), core.ErrFormat, "starts at byte 0"},
		{file(`{"a":`+byteAt0+`}`, 3), core.ErrFormat, "2 bytes follow"},
		{file(`{"a":{"dtype":"F32","shape":[1],"data_offsets":[0,1]}}`, 1), core.ErrFormat, "takes 4 bytes"},
		{file(`{"a":{"dtype":"F8_E4M3","shape":[1],"data_offsets":[0,1]}}`, 1), core.ErrUnsupported, "F8_E4M3"},
		{file(`{"a":{"dtype":"U8","shape":[1000000000],"data_offsets":[0,1000000000]}}`, 1), core.ErrFormat, "truncated"},
		{file(`{"a":{"dtype":"U8","shape":[2000000000,2000000000,2000000000],"data_offsets":[0,0]}}`, 0), core.ErrLimit, `"a"`},
	} {
		_, err := read(c.data)
		codectest.Refused(t, err, c.kind, c.phrase)
	}
	write := func(name string, x core.Value) error {
		return safetensors.Write(io.Discard, safetensors.File{Arrays: map[string]core.Value{name: x}})
	}
	codectest.Refused(t, write("z", core.Scalar(1i)), core.ErrDType, "complex64")
	codectest.Refused(t, write("__metadata__", core.Scalar(1)), core.ErrArgument, "reserved")
}

func FuzzRead(f *testing.F) {
	for name := range codectest.Answers(f) {
		f.Add(codectest.Fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := read(data); err == nil {
			checkRoundTrip(t, got)
		} else if !errors.As(err, new(*core.Error)) {
			t.Fatalf("%v has no kind", err)
		}
	})
}
