// Package picture turns a PNG or JPEG file into a model's input.
package picture

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // registers its decoder
	_ "image/png"  // likewise
	"slices"

	"golang.org/x/image/draw"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

const (
	maxSide   = 1 << 15
	maxPixels = 1 << 27
)

// The most pixels that a byte can stand for: a bit each at deflate's best ratio, or a bit for a block of 64.
var maxPixelsPerByte = map[string]int{"png": 8 * 1032, "jpeg": 8 * 64}

// Options says what the model expects. Each element becomes (pixel - mean) / std.
type Options struct {
	Height, Width int       // to stretch to; 0 keeps the picture's own
	Grey          bool      // one channel, not three
	BGR           bool      // blue first
	ChannelsLast  bool      // (1, H, W, C), not (1, C, H, W)
	White         float64   // the brightest pixel's value; 0 means 255
	Mean, Std     []float64 // none, one, or one for each channel in the result's order
}

// Read returns a float32 batch of one picture, as a viewer would show it: turned as its EXIF
// orientation says, and on white where it is transparent.
func Read(data []byte, o Options) (core.Value, error) {
	channels, err := o.channels()
	if err != nil {
		return core.Value{}, err
	}
	stored, err := decode(data)
	if err != nil {
		return core.Value{}, err
	}
	turn := orientationOf(data)
	size := turn.size(stored.Bounds().Size())
	size = image.Pt(cmp.Or(o.Width, size.X), cmp.Or(o.Height, size.Y))
	if err := checkSize(size); err != nil {
		return core.Value{}, err
	}
	pixels, err := resize(stored, turn.size(size))
	if err != nil {
		return core.Value{}, err
	}

	shape, pixelStep, channelStep := []int{1, len(channels), size.Y, size.X}, 1, size.Y*size.X
	if o.ChannelsLast {
		shape, pixelStep, channelStep = []int{1, size.Y, size.X, len(channels)}, len(channels), 1
	}
	if _, err := core.ByteSize(core.Float32, shape); err != nil {
		return core.Value{}, err
	}
	out := make([]float32, core.Shape(shape).Len())
	for y := range size.Y {
		for x := range size.X {
			pixel := pixels.RGBA64At(turn.stored(x, y, size))
			for i, c := range channels {
				out[(y*size.X+x)*pixelStep+i*channelStep] = c.of(pixel)
			}
		}
	}
	value := core.FromSlice(out, shape)
	return value, value.Err()
}

// A channel is one normalised mix of red, green and blue.
type channel struct{ red, green, blue, white, mean, std float64 }

func (c channel) of(p color.RGBA64) float32 {
	const full = 0xffff
	backdrop := float64(full - p.A) // the colours are already multiplied by alpha
	level := c.red*float64(p.R) + c.green*float64(p.G) + c.blue*float64(p.B) + backdrop
	return float32((level*c.white/full - c.mean) / c.std)
}

func (o Options) channels() ([]channel, error) {
	channels := []channel{{red: 1}, {green: 1}, {blue: 1}}
	if o.Grey {
		channels = []channel{{red: 0.299, green: 0.587, blue: 0.114}} // ITU-R 601, as in OpenCV and Pillow
	}
	if o.BGR {
		slices.Reverse(channels)
	}
	for _, given := range [][]float64{o.Mean, o.Std} {
		if len(given) > 1 && len(given) != len(channels) {
			return nil, core.Errorf(core.ErrArgument, "%v cannot be the mean or standard deviation of %d channels: give one value, or one for each", given, len(channels))
		}
	}
	if slices.Contains(o.Std, 0) {
		return nil, core.Errorf(core.ErrArgument, "a standard deviation cannot be 0")
	}
	for i := range channels {
		c := &channels[i]
		c.white, c.mean, c.std = cmp.Or(o.White, 255), pick(o.Mean, i, 0), pick(o.Std, i, 1)
	}
	return channels, nil
}

func pick(values []float64, channel int, fallback float64) float64 {
	if len(values) == 0 {
		return fallback
	}
	return values[channel%len(values)]
}

func checkSize(size image.Point) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide || size.X*size.Y > maxPixels {
		return core.Errorf(core.ErrLimit, "a picture %d wide and %d high is outside the limits of 1 to %d a side and %d pixels", size.X, size.Y, maxSide, maxPixels)
	}
	return nil
}

func decode(data []byte) (image.Image, error) {
	if format := sniff.Bytes(data); format != sniff.PNG && format != sniff.JPEG {
		return nil, format.Mismatch("a PNG or JPEG picture")
	}
	config, kind, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, undecodable(err)
	}
	if err := checkSize(image.Pt(config.Width, config.Height)); err != nil {
		return nil, err
	}
	if config.Width*config.Height/maxPixelsPerByte[kind] > len(data) {
		return nil, undecodable(fmt.Errorf("%d bytes cannot hold %d by %d pixels", len(data), config.Width, config.Height))
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, undecodable(err)
	}
	return decoded, nil
}

func undecodable(err error) error {
	return core.Errorf(core.ErrFormat, "the picture is truncated, damaged or of a rare kind (%w)", err)
}

// resize interpolates bilinearly and averages when it shrinks, as Pillow does.
func resize(src image.Image, size image.Point) (*image.RGBA64, error) {
	// The scaler keeps four floats for each pixel of the picture stretched along its rows.
	if _, err := core.ByteSize(core.Float64, []int{max(size.Y, src.Bounds().Dy()), size.X, 4}); err != nil {
		return nil, err
	}
	dst := image.NewRGBA64(image.Rectangle{Max: size})
	if size == src.Bounds().Size() {
		draw.Draw(dst, dst.Rect, src, src.Bounds().Min, draw.Src)
	} else {
		draw.BiLinear.Scale(dst, dst.Rect, src, src.Bounds(), draw.Src, nil)
	}
	return dst, nil
}
