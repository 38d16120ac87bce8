package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// orientation says how to turn stored pixels upright: first swap the axes, then mirror them.
type orientation struct{ transpose, mirrorX, mirrorY bool }

// orientations is by the value of the EXIF tag; any other value leaves the picture as it is.
var orientations = map[uint16]orientation{
	2: {mirrorX: true},
	3: {mirrorX: true, mirrorY: true},
	4: {mirrorY: true},
	5: {transpose: true},
	6: {transpose: true, mirrorX: true},
	7: {transpose: true, mirrorX: true, mirrorY: true},
	8: {transpose: true, mirrorY: true},
}

// size converts a stored size to an upright one, or back.
func (o orientation) size(p image.Point) image.Point {
	if o.transpose {
		return image.Pt(p.Y, p.X)
	}
	return p
}

// stored returns where a pixel of the upright picture is stored.
func (o orientation) stored(x, y int, upright image.Point) (int, int) {
	if o.mirrorX {
		x = upright.X - 1 - x
	}
	if o.mirrorY {
		y = upright.Y - 1 - y
	}
	if o.transpose {
		return y, x
	}
	return x, y
}

// orientationOf ignores damaged metadata, as viewers do.
func orientationOf(file []byte) orientation {
	const orientationTag, entrySize = 0x112, 12
	tiff := pngEXIF(file)
	if file[0] == 0xff {
		tiff = jpegEXIF(file)
	}
	if len(tiff) < 8 {
		return orientation{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := from(tiff, order.Uint32(tiff[4:]))
	if len(directory) < 2 {
		return orientation{}
	}
	count, entries := order.Uint16(directory), directory[2:]
	for ; count > 0 && len(entries) >= entrySize; count, entries = count-1, entries[entrySize:] {
		if order.Uint16(entries) == orientationTag {
			return orientations[order.Uint16(entries[8:])]
		}
	}
	return orientation{}
}

// jpegEXIF walks the segments before the pixels: a marker, then a length that counts itself.
func jpegEXIF(file []byte) []byte {
	const app1, startOfScan = 0xe1, 0xda
	for rest := from(file, 2); len(rest) >= 4 && rest[1] != startOfScan; {
		if tiff, ok := bytes.CutPrefix(rest[4:], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
			return tiff
		}
		rest = from(rest[2:], uint32(binary.BigEndian.Uint16(rest[2:])))
	}
	return nil
}

// pngEXIF walks the chunks: a length, a type, the data and a checksum.
func pngEXIF(file []byte) []byte {
	for rest := from(file, 8); len(rest) >= 12; rest = from(rest[12:], binary.BigEndian.Uint32(rest)) {
		if string(rest[4:8]) == "eXIf" {
			return rest[8:]
		}
	}
	return nil
}

func from(data []byte, offset uint32) []byte { return data[min(uint64(offset), uint64(len(data))):] }
