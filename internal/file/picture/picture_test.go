package picture

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
)

func read(t *testing.T, name string, o Options) codectest.Array {
	t.Helper()
	value, err := Read(codectest.Fixture(t, name), o)
	codectest.Check(t, err)
	return codectest.Record(t, "", value)
}

func TestShowsWhatPillowShows(t *testing.T) {
	for name, views := range codectest.Answers(t) {
		tolerance := 1.0 // Pillow rounds to whole levels
		if name[len(name)-3:] == "jpg" {
			tolerance = 3
		}
		for _, want := range views {
			t.Run(name+" "+want.Name, func(t *testing.T) {
				o := Options{ChannelsLast: true, Grey: want.Name == "grey"}
				if want.Name != "as it is" {
					o.Height, o.Width = want.Shape[1], want.Shape[2]
				}
				got := read(t, name, o)
				codectest.Equal(t, got.Shape, want.Shape)
				for i := range got.Values {
					if math.Abs(got.Values[i]-want.Values[i]) > tolerance {
						t.Fatalf("got %v; want %v", got.Values, want.Values)
					}
				}
			})
		}
	}
}

func TestDepthDoesNotMatter(t *testing.T) {
	for _, o := range []Options{{}, {Grey: true}, {Height: 3, Width: 3}} {
		codectest.Equal(t, read(t, "grey16.png", o), read(t, "grey.png", o))
	}
}

func TestNormalising(t *testing.T) {
	corner := func(o Options) []float64 { // whose colour is 10, 20, 200
		got := read(t, "rgb.png", o)
		codectest.Equal(t, got.Shape, []int{1, 3, 4, 6})
		return []float64{got.Values[0], got.Values[24], got.Values[48]}
	}
	codectest.Equal(t, corner(Options{}), []float64{10, 20, 200})
	codectest.Equal(t, corner(Options{BGR: true, Mean: []float64{100, 10, 0}, Std: []float64{2}}), []float64{50, 5, 5})
	codectest.Equal(t, corner(Options{White: 51, Mean: []float64{1}}), []float64{1, 3, 39})
}

// claiming returns a PNG whose header gives another size.
func claiming(t *testing.T, width, height uint32) []byte {
	data := codectest.Fixture(t, "rgb.png")
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestRefusals(t *testing.T) {
	good := codectest.Fixture(t, "rgb.png")
	for says, c := range map[string]struct {
		data []byte
		o    Options
		kind error
	}{
		"a GIF picture":      {[]byte("GIF89a"), Options{}, core.ErrFormat},
		"cannot hold":        {claiming(t, 1e4, 1e4), Options{}, core.ErrFormat},
		"100000 wide":        {claiming(t, 1e5, 1), Options{}, core.ErrLimit},
		"outside the limits": {good, Options{Width: 3e4, Height: 3e4}, core.ErrLimit},
		"of 1 channels":      {good, Options{Grey: true, Mean: []float64{1, 2, 3}}, core.ErrArgument},
		"cannot be 0":        {good, Options{Std: []float64{0}}, core.ErrArgument},
	} {
		_, err := Read(c.data, c.o)
		codectest.Refused(t, err, c.kind, says)
	}
}

func TestTruncationAtEveryByte(t *testing.T) {
	for _, name := range []string{"turned6.png", "turned6.jpg"} {
		data := codectest.Fixture(t, name)
		for n := len("\x89PNG"); n < len(data); n++ {
			_, err := Read(data[:n], Options{})
			codectest.Refused(t, err, core.ErrFormat, "truncated")
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"turned6.png", "turned6.jpg", "palette.png"} {
		f.Add(codectest.Fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if value, err := Read(data, Options{Height: 2, Width: 5}); err == nil {
			codectest.Equal(t, value.Shape(), core.Shape{1, 3, 2, 5})
		}
	})
}
