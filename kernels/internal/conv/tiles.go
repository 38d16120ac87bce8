package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/walk"
	"github.com/mxnp/mxnp/kernels/strided"
)

// pieceSide is the side of the windows that Winograd's kernels take. A larger window is a sum of such pieces.
const pieceSide = 3

// pieces returns how many pieces cover a window along each axis. They are one tap deep.
func pieces(window point) point {
	return point{1, window[depth], walk.Pieces(window[height], pieceSide), walk.Pieces(window[width], pieceSide)}
}

// pieceCorner returns the first tap of a piece.
func pieceCorner(pieces point, i int) point {
	row := i / pieces[width]
	return point{0, row / pieces[height], row % pieces[height] * pieceSide, i % pieces[width] * pieceSide}
}

// A tileAxis places Winograd's tiles along one axis. With dilation, the pixels of a tile are that far
// apart, so the axis falls into phases that are tiled one after another.
type tileAxis []run

// A run is a tile, as the pixel at which it starts, and the count of tiles from it to the end of its phase.
type run struct{ pixel, tiles int }

func newTileAxis(size, dilation int, tile micro.Winograd) tileAxis {
	var axis tileAxis
	step := int(tile) * min(dilation, size)
	for phase := range min(dilation, size) {
		for pixel := phase; pixel < size; pixel += step {
			axis = append(axis, run{pixel, walk.Pieces(size-pixel, step)})
		}
	}
	return axis
}

// A tileGrid numbers the tiles of all images in row-major order.
type tileGrid struct {
	down, across  tileAxis
	tiles, planes int // in all, and along the depth
	side          int
	dilated       bool
}

func newTileGrid(g *geometry, tile micro.Winograd) tileGrid {
	down := newTileAxis(g.dst.size[height], g.windows[height].Dilation, tile)
	across := newTileAxis(g.dst.size[width], g.windows[width].Dilation, tile)
	return tileGrid{down, across, g.dst.size[batch] * g.dst.size[depth] * len(down) * len(across), g.dst.size[depth], int(tile), g.windows[height].Dilation > 1}
}

// locate returns the first pixel of a tile, and how many tiles follow each other from there.
func (t *tileGrid) locate(tile int) (pixel point, tiles int) {
	row, column := tile/len(t.across), t.across[tile%len(t.across)]
	plane := row / len(t.down)
	return point{plane / t.planes, plane % t.planes, t.down[row%len(t.down)].pixel, column.pixel}, column.tiles
}

// stream returns roughly the pixels of an image that lie under count tiles from the first on, each span rows high.
func (t *tileGrid) stream(im *image, data []byte, first, count, span int) micro.Stream {
	if first < 0 || first >= t.tiles || t.dilated {
		return micro.Stream{}
	}
	from, inRow := t.locate(first)
	start := micro.Ref[float32]{Data: strided.Elements[float32](data), At: im.offset(from, 0)}
	if 2*len(t.across) > 3*count || inRow >= count {
		return micro.NewStream(start, count*t.side*im.stride[width], im.stride[height], span)
	}
	to, _ := t.locate(min(first+count, t.tiles) - 1)
	to[height], to[width] = min(to[height]+span, im.size[height]), 0
	return micro.NewStream(start, im.offset(to, 0)-start.At, 0, 1)
}
