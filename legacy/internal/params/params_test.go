package params

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/file/npy"
)

func read(data []byte) ([]Array, error) { return Read(bytes.NewReader(data), int64(len(data))) }

func load(t testing.TB, data []byte) (records []codectest.Array) {
	t.Helper()
	arrays, err := read(data)
	codectest.Check(t, err)
	for _, array := range arrays {
		records = append(records, codectest.Record(t, array.Name, array.Value))
	}
	return records
}

func write(t testing.TB, arrays []Array, npShape bool) []byte {
	t.Helper()
	var file bytes.Buffer
	codectest.Check(t, Write(&file, arrays, npShape))
	return file.Bytes()
}

// build returns a file of count arrays that goes on with fields.
func build(count uint64, fields ...any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, []uint64{fileMagic, 0, count})
	for _, field := range fields {
		data, _ = binary.Append(data, binary.LittleEndian, field)
	}
	return data
}

type (
	u32 = []uint32
	i64 = []int64
)

var cpuFloat32 = u32{cpuDevice, 0, 0}

func TestReadsWhatMXNetReads(t *testing.T) {
	for name, want := range codectest.Answers(t) {
		t.Run(name, func(t *testing.T) { codectest.Equal(t, load(t, codectest.Fixture(t, name)), want) })
	}
}

func TestWritesWhatMXNetWrites(t *testing.T) {
	for _, name := range []string{"v2", "v2-list", "v2-none", "v2-empty", "v2-bfloat16", "v3"} {
		want := codectest.Fixture(t, name+".params")
		arrays, err := read(want)
		codectest.Check(t, err)
		codectest.Equal(t, write(t, arrays, name == "v3"), want)
	}
}

func TestScalarForcesV3(t *testing.T) {
	arrays := []Array{{"v", core.FromSlice([]float32{1}, []int{1})}, {"s", core.Scalar(float32(2))}}
	codectest.Equal(t, write(t, arrays, false), write(t, arrays, true))
}

func TestWritesViewsInRowMajorOrder(t *testing.T) {
	view := core.Transpose(core.FromSlice([]int32{1, 2, 3, 4}, []int{2, 2}), []int{1, 0})
	codectest.Equal(t, load(t, write(t, []Array{{Value: view}}, false))[0].Values, []float64{1, 3, 2, 4})
}

func TestWriteRefusesBeforeWriting(t *testing.T) {
	for _, c := range []struct {
		value core.Value
		kind  error
	}{
		{core.Scalar(complex64(1)), core.ErrDType},
		{core.Scalar(uint16(1)), core.ErrDType},
		{core.Value{}, core.ErrArgument},
	} {
		var file bytes.Buffer
		err := Write(&file, []Array{{"good", core.Scalar(1.0)}, {"bad", c.value}}, true)
		codectest.Refused(t, err, c.kind, `array 2 of 2 ("bad")`)
		codectest.Equal(t, file.Len(), 0)
	}
}

func TestRecoversScalarsSavedWhenOff(t *testing.T) {
	a := codectest.Array{Name: "a", DType: "float32", Values: []float64{2.5}}
	b := a
	b.Name = "b"
	codectest.Equal(t, load(t, codectest.Fixture(t, "scalar-when-off.nd")), []codectest.Array{a})
	codectest.Equal(t, load(t, codectest.Fixture(t, "scalars-when-off.nd")), []codectest.Array{a, b})
}

func TestPlaceholders(t *testing.T) {
	for name, record := range map[string]u32{
		"before V1":        {0},
		"V1":               {recordV1, 0},
		"V2":               {recordV2, dense, 0},
		"V2, unset":        {recordV2, unsetStorage, 0},
		"V3, unknown rank": {recordV3, unsetStorage, unknownRank},
		"V3, unknown size": {recordV3, dense, 1, 1<<32 - 1, 1<<32 - 1},
	} {
		t.Run(name, func(t *testing.T) {
			codectest.Equal(t, load(t, build(2, record, record, i64{0})), []codectest.Array{{}, {}})
			codectest.Equal(t, load(t, build(1, record, i64{1, 1}, []byte("x"))), []codectest.Array{{Name: "x"}})
		})
	}
}

func TestReadsNumPyFormats(t *testing.T) {
	x := core.FromSlice([]int16{4, 5}, []int{2})
	var single, archive bytes.Buffer
	codectest.Check(t, npy.Write(&single, x))
	codectest.Check(t, npy.WriteZ(&archive, []npy.Member{{Name: "arg:w", Value: x}}, false))
	codectest.Equal(t, load(t, single.Bytes()), []codectest.Array{codectest.Record(t, "", x)})
	codectest.Equal(t, load(t, archive.Bytes()), []codectest.Array{codectest.Record(t, "arg:w", x)})
}

func TestTruncationAtEveryByte(t *testing.T) {
	for name := range codectest.Answers(t) {
		data := codectest.Fixture(t, name)
		for n := 1; n < len(data); n++ {
			arrays, err := read(data[:n])
			codectest.Refused(t, err, core.ErrFormat, "truncated", "byte")
			codectest.Equal(t, len(arrays), 0)
		}
	}
	_, err := read(codectest.Fixture(t, "v2.params")[:100])
	codectest.Refused(t, err, core.ErrFormat, "array 2 of 8, at byte 100", "ends at byte 100")
}

// rows returns a row-sparse float32 array named w, with one stored row of one element.
func rows(size, index int64) []byte {
	return build(1, u32{recordV2, rowSparse, 2}, i64{1, 1}, u32{2}, i64{size, 1}, cpuFloat32,
		u32{6, 1}, i64{1}, float32(1), index, i64{1, 1}, []byte("w"))
}

// csr returns a (1, 2) float32 array with one stored element.
func csr(end, column int64) []byte {
	return build(1, u32{recordV2, compressedRows, 1}, i64{1}, u32{2}, i64{1, 2}, cpuFloat32,
		u32{6, 1}, i64{2}, u32{6, 1}, i64{1}, float32(1), i64{0, end, column}, i64{0})
}

func TestRefusesWithoutAllocating(t *testing.T) {
	vector := func(size int64, dtype uint32) []byte {
		return build(1, u32{recordV2, dense, 1}, i64{size}, u32{cpuDevice, 0, dtype})
	}
	for says, c := range map[string]struct {
		file []byte
		kind error
	}{
		"an empty file":                       {nil, core.ErrFormat},
		"swapped?":                            {[]byte(`{"nodes": []}`), core.ErrFormat},
		"git lfs pull":                        {[]byte("version https://git-lfs.github.com/spec/v1\n"), core.ErrFormat},
		"unknown format":                      {make([]byte, 64), core.ErrFormat},
		"arrays are over the limit":           {build(1 << 60), core.ErrLimit},
		"array 1 of 1000000, at byte 24":      {build(1e6), core.ErrFormat},
		"no record starts with 0xf993facb":    {build(1, u32{recordV3 + 1}), core.ErrFormat},
		"1000000 is no rank":                  {build(1, u32{recordV1, 1e6}), core.ErrFormat},
		"7 is not one of MXNet's storage":     {build(1, u32{recordV2, 7}), core.ErrFormat},
		"13 is not one of MXNet's dtypes":     {vector(1, 13), core.ErrFormat},
		"-5 cannot be the size":               {vector(-5, 0), core.ErrFormat},
		"0 of the 800000000 bytes":            {vector(2e8, 0), core.ErrFormat},
		"array 1 of 1, at byte":               {build(1, u32{2, 1 << 30, 1 << 30}, cpuFloat32), core.ErrLimit},
		"2 names for 1 arrays":                {build(1, u32{0}, i64{2}), core.ErrFormat},
		"a name of 1000000000 bytes":          {build(1, u32{0}, i64{1, 1e9}), core.ErrLimit},
		`("w"): sparse index 3 is outside`:    {rows(3, 3), core.ErrFormat},
		`array 1 of 1 ("w")`:                  {rows(1<<28, 0), core.ErrLimit},
		"CSR row 0 runs from value 0 to 2":    {csr(2, 0), core.ErrFormat},
		"index -1 is outside an axis of size": {csr(1, -1), core.ErrFormat},
	} {
		var err error
		if n := codectest.Allocated(func() { _, err = read(c.file) }); n > 1<<20 {
			t.Errorf("%s: allocated %d bytes", says, n)
		}
		codectest.Refused(t, err, c.kind, says)
	}
}

func TestReadMakesNoSecondCopy(t *testing.T) {
	const size = 4 << 20
	file := write(t, []Array{{"w", core.FromBytes(core.Float32, []int{size / 4}, make([]byte, size))}}, false)
	if n := codectest.Allocated(func() { _, _ = read(file) }); n < size || n > size+size/16 {
		t.Errorf("reading %d bytes allocated %d", size, n)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteReportsFailure(t *testing.T) {
	codectest.Refused(t, Write(fullDisk{}, nil, false), io.ErrShortWrite)
}

func FuzzRead(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(codectest.Answers(f))) {
		f.Add(codectest.Fixture(f, name))
	}
	f.Add(rows(3, 1))
	f.Add(csr(1, 1))
	codectest.LimitBytes(f, 1<<20)
	f.Fuzz(func(t *testing.T, data []byte) {
		arrays, err := read(data)
		var file bytes.Buffer
		if err != nil || Write(&file, arrays, true) != nil {
			return
		}
		again, err := read(file.Bytes())
		codectest.Check(t, err)
		codectest.Equal(t, write(t, again, true), file.Bytes())
	})
}
