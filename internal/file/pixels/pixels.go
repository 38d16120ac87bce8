// Package pixels converts between images and arrays.
package pixels

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Channels returns how many channels hold all that img has: 1 for grey, 3 for colour, and 4 with alpha.
func Channels(img image.Image) int {
	switch img.ColorModel() {
	case color.GrayModel, color.Gray16Model:
		return 1
	case color.NRGBAModel, color.NRGBA64Model, color.NYCbCrAModel:
		return 4
	}
	// Go decodes a picture without an alpha channel to an RGBA that is opaque.
	if o, ok := img.(interface{ Opaque() bool }); ok && o.Opaque() {
		return 3
	}
	return 4
}

// FromImage returns img as (height, width) if channels is 1, and else as (height, width, channels).
// They are uint16 if img's are and otherwise uint8, and are not multiplied by alpha.
func FromImage(img image.Image, channels int) core.Value {
	switch img.ColorModel() {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		return read[uint16](img, channels, 0)
	}
	return read[uint8](img, channels, 8)
}

func read[T uint8 | uint16](img image.Image, channels, shift int) core.Value {
	bounds := img.Bounds()
	shape := []int{bounds.Dy(), bounds.Dx(), channels}
	if channels == 1 {
		shape = shape[:2]
	}
	if _, err := core.ByteSize(core.DTypeOf[T](), shape); err != nil {
		return core.Fail(err)
	}
	out, at := make([]T, 0, core.Shape(shape).Len()), reader(img)
	for y := bounds.Min.Y; y < bounds.Max.Y && bounds.Dx() > 0; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			switch p := at(x, y); channels {
			case 1: // ITU-R 601, as in OpenCV and Pillow
				grey := 19595*uint32(p.R>>shift) + 38470*uint32(p.G>>shift) + 7471*uint32(p.B>>shift)
				out = append(out, T((grey+1<<15)>>16))
			case 3:
				out = append(out, T(p.R>>shift), T(p.G>>shift), T(p.B>>shift))
			default:
				out = append(out, T(p.R>>shift), T(p.G>>shift), T(p.B>>shift), T(p.A>>shift))
			}
		}
	}
	return core.FromBytes(core.DTypeOf[T](), shape, strided.Bytes(out))
}

// reader returns a function that reads a pixel without a detour through colours multiplied by
// alpha, which would lose precision.
func reader(img image.Image) func(x, y int) color.NRGBA64 {
	switch img := img.(type) {
	case *image.NRGBA:
		return func(x, y int) color.NRGBA64 { return widen(img.NRGBAAt(x, y)) }
	case *image.NRGBA64:
		return img.NRGBA64At
	case *image.RGBA, *image.RGBA64, *image.Gray, *image.Gray16, *image.YCbCr, *image.CMYK:
		fast := img.(image.RGBA64Image)
		return func(x, y int) color.NRGBA64 {
			p := fast.RGBA64At(x, y)
			if p.A == 0xffff {
				return color.NRGBA64(p)
			}
			return color.NRGBA64Model.Convert(p).(color.NRGBA64)
		}
	}
	return func(x, y int) color.NRGBA64 {
		switch p := img.At(x, y).(type) {
		case nil: // An empty palette's.
			return color.NRGBA64{}
		case color.NRGBA:
			return widen(p)
		default:
			return color.NRGBA64Model.Convert(p).(color.NRGBA64)
		}
	}
}

func widen(p color.NRGBA) color.NRGBA64 {
	return color.NRGBA64{R: uint16(p.R) * 0x101, G: uint16(p.G) * 0x101, B: uint16(p.B) * 0x101, A: uint16(p.A) * 0x101}
}

// ToImage returns a copy of pixels that are laid out as [FromImage] returns them.
func ToImage(x core.Value) (image.Image, error) {
	if err := x.Err(); err != nil {
		return nil, err
	}
	height, width, channels := x.Size(0), x.Size(1), x.Size(2)
	if x.Rank() == 2 {
		channels = 1
	}
	if x.Rank() > 3 || channels != 1 && channels != 3 && channels != 4 {
		return nil, core.Errorf(core.ErrShape, "%v is no picture: that is (height, width), or has a last axis of 1, 3 or 4 channels", x)
	}
	if x.DType() != core.Uint8 && x.DType() != core.Uint16 {
		return nil, core.Errorf(core.ErrDType, "%v must be uint8 or uint16 to be a picture; scale it and convert it", x)
	}
	if channels == 3 {
		x = core.Concat([]core.Value{x, core.Full([]int{height, width, 1}, -1, x.DType())}, 2)
	} else {
		x = core.Copy(x)
	}
	pix, err := x.Bytes() // Nobody else has the copy, so it is the picture's to keep.
	if err != nil {
		return nil, err
	}
	deep := x.DType() == core.Uint16
	for i := 0; deep && i < len(pix); i += 2 {
		binary.BigEndian.PutUint16(pix[i:], binary.NativeEndian.Uint16(pix[i:]))
	}
	switch rect := image.Rect(0, 0, width, height); {
	case channels == 1 && deep:
		return &image.Gray16{Pix: pix, Stride: 2 * width, Rect: rect}, nil
	case channels == 1:
		return &image.Gray{Pix: pix, Stride: width, Rect: rect}, nil
	case channels == 3 && deep:
		return &image.RGBA64{Pix: pix, Stride: 8 * width, Rect: rect}, nil
	case channels == 3:
		return &image.RGBA{Pix: pix, Stride: 4 * width, Rect: rect}, nil
	case deep:
		return &image.NRGBA64{Pix: pix, Stride: 8 * width, Rect: rect}, nil
	default:
		return &image.NRGBA{Pix: pix, Stride: 4 * width, Rect: rect}, nil
	}
}
