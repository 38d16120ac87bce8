package feed_test

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/feed"
	"github.com/mxnp/mxnp/internal/file/npy"
)

func read(t *testing.T, target feed.Target, data []byte) (core.Value, error) {
	path := filepath.Join(t.TempDir(), "input")
	codectest.Check(t, os.WriteFile(path, data, 0o666))
	target.Name, target.Takes = "data", func(core.Shape) bool { return true }
	in, err := target.Read(path)
	return in.Value, err
}

func saved(t testing.TB, x core.Value) []byte {
	var file bytes.Buffer
	codectest.Check(t, npy.Write(&file, x))
	return file.Bytes()
}

func blank(t testing.TB, height, width int) []byte {
	var file bytes.Buffer
	codectest.Check(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))))
	return file.Bytes()
}

func declared(sizes ...int) feed.Target { return feed.Target{Declared: core.Partial(sizes...)} }
func asked(sizes ...int) feed.Target    { return feed.Target{Asked: core.Partial(sizes...)} }

func TestShapes(t *testing.T) {
	table, picture := []byte("1,2,3,4\n5,6,7,8\n"), blank(t, 5, 7)
	for _, c := range []struct {
		target feed.Target
		file   []byte
		want   core.Shape
	}{
		{feed.Target{}, table, core.Shape{2, 4}},
		{declared(100, 1, 2, 2), table, core.Shape{2, 1, 2, 2}},
		{declared(-1, 1, 2, 4), table, core.Shape{1, 1, 2, 4}},
		{declared(-1, 3), []byte("1\n2\n3\n"), core.Shape{1, 3}},
		{declared(-1), []byte("1,2,3"), core.Shape{3}},
		{declared(-1), []byte("1\n2\n3\n"), core.Shape{3}},
		{asked(-1, 2, 2), table, core.Shape{2, 2, 2}},
		{asked(), []byte("7"), core.Shape{}},
		{asked(1, 2, 4), saved(t, core.Full([]int{2, 4}, 0, core.Float32)), core.Shape{1, 2, 4}},
		{feed.Target{}, picture, core.Shape{1, 3, 5, 7}},
		{declared(-1, 1, -1, -1), picture, core.Shape{1, 1, 5, 7}},
		{declared(8, 3, 4, 6), picture, core.Shape{1, 3, 4, 6}},
		{declared(-1, 4, 6, 3), picture, core.Shape{1, 4, 6, 3}},
		{asked(3, 5, 7), picture, core.Shape{3, 5, 7}},
	} {
		x, err := read(t, c.target, c.file)
		codectest.Check(t, err)
		codectest.Equal(t, x.Shape(), c.want)
	}
}

func TestRefusesShapesThatScramble(t *testing.T) {
	channelsLast := saved(t, core.Full([]int{4, 5, 3}, 0, core.Uint8))
	_, err := read(t, asked(1, 3, 4, 5), channelsLast)
	codectest.Refused(t, err, core.ErrShape, "(4, 5, 3)", "scramble")
	for _, target := range []feed.Target{asked(-1, 7), asked(-1, -1), asked(-1, 0), asked(math.MaxInt, math.MaxInt, -1)} {
		_, err = read(t, target, channelsLast)
		codectest.Refused(t, err, core.ErrShape, "60 elements")
	}
}

func TestConvertsOnlyWithoutHarm(t *testing.T) {
	for _, c := range []struct {
		dtype           core.DType
		table, becoming string
	}{
		{core.Float32, "0.1,16777217,nan,inf", ""},
		{core.Float32, "1e30,2", ""},
		{core.Uint8, "0,255", ""},
		{core.Float32, "1,16777217", "16777217.0, would become 16777216.0"},
		{core.Float16, "0.5,70000", "would become inf"},
		{core.Int32, "1,2.5", "element 1, 2.5"},
		{core.Int32, "nan", "nan"},
		{core.Uint8, "256", "256"},
	} {
		x, err := read(t, feed.Target{DType: c.dtype}, []byte(c.table))
		if c.becoming != "" {
			codectest.Refused(t, err, core.ErrDType, c.becoming)
			continue
		}
		codectest.Check(t, err)
		codectest.Equal(t, x.DType(), c.dtype)
	}
	_, err := read(t, feed.Target{}, saved(t, core.Scalar(1i)))
	codectest.Refused(t, err, core.ErrDType, "complex128")
}

func TestNoiseIsAValidIndex(t *testing.T) {
	x, err := declared(-1, 500).Noise()
	codectest.Check(t, err)
	noise := codectest.Record(t, "", x)
	codectest.Equal(t, noise.Shape, []int{1, 500})
	if low, high := slices.Min(noise.Values), slices.Max(noise.Values); low < 0 || high >= 1 || high-low < 0.9 {
		t.Errorf("the noise runs from %v to %v", low, high)
	}
}
