package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// smallWeightBytes is the size up to which a form of the weights is likely to stay in the caches between runs.
const smallWeightBytes = 640 << 10

// Weights that are not kept are transformed again for each block of up to passingTiles, if an image has
// passingPixels. Each takes passingCycles more than fetching it would.
const passingTiles, passingPixels, passingCycles = 12 * micro.RowQuantum, 32 * 32, 0.3

// maxKeptBytes bounds the transformed weights, which are up to four times as large as the raw ones.
// They may take more where they serve more pixels.
func maxKeptBytes(tile micro.Winograd, pixels int) int {
	if pixels >= 16*16 || tile == micro.Winograd2 {
		return 20 << 20
	}
	return 8 << 20
}

func transformedBytes(g *geometry, tile micro.Winograd) int {
	down, across := g.pieces()
	return 4 * tile.Points() * down * across * g.inputs() * g.dst.channels
}

// chooseWinograd returns the tile that is estimated to be fastest, or 0 for the direct algorithm.
func chooseWinograd(g *geometry, reused bool) micro.Winograd {
	h, w := g.windows[height], g.windows[width]
	if !suitsStrips(g) || h.Stride != 1 || w.Stride != 1 || min(h.Size, w.Size) < pieceSide || g.inputs() < fewChannels {
		return 0
	}
	down, across := g.pieces()
	terms := down * across * g.inputs()
	best, least := micro.Winograd(0), productCycles(g, g.dst.size.volume(), 1, g.terms(), reused)
	for _, tile := range []micro.Winograd{micro.Winograd2, micro.Winograd4} {
		tiles, pixels := newTileGrid(g, tile).tiles, g.dst.size.volume()
		kept := transformedBytes(g, tile) <= maxKeptBytes(tile, pixels)
		if !kept && (pixels < passingPixels || transformedBytes(g, tile) > 2*maxKeptBytes(tile, pixels)) {
			break
		}
		transforms := float64(down*across)*transformCycles(g.src.channels) + transformCycles(g.dst.channels)
		cost := float64(tiles*tile.Points())*transforms + productCycles(g, tiles, tile.Points(), terms, reused)
		if !kept {
			cost += passingCycles * float64(transformedBytes(g, tile)/4) * float64(walk.Pieces(tiles, passingTiles))
		}
		if cost < least {
			best, least = tile, cost
		}
	}
	return best
}

// productCycles estimates the time of so many products of rows by terms with the weights of every group.
func productCycles(g *geometry, rows, products, terms int, reused bool) float64 {
	const (
		finishing  = 5  // a sum, counted in terms
		callCycles = 40 // for each group and block
	)
	set := micro.Best[float32](g.outputs())
	columns := float64(products) * float64(g.groups) * float64(set.Padded(g.outputs()))
	multiplication := 0.5 / float64(set.Lanes())
	if !set.Vectorized() {
		multiplication = 0.7
	}
	column := float64(max(rows, 4)) * float64(terms+finishing) * multiplication
	switch weights := float64(terms); {
	case !reused:
		column += weights
	case 4*columns*weights > smallWeightBytes: // They come from memory, mostly while the multiplying goes on.
		column = max(column+0.25*weights, 0.8*weights)
	default:
		column += 0.2 * weights
	}
	calls := float64(products) * float64(g.groups) * float64(walk.Pieces(rows, micro.RowQuantum))
	return columns*column + calls*callCycles
}

// transformCycles estimates the time to evaluate or interpolate so many channels, for each point of a tile.
func transformCycles(channels int) float64 {
	if set := micro.Within(channels); set.Vectorized() {
		return 4 * float64(walk.Pieces(channels, set.Lanes()))
	}
	return 25 * float64(channels)
}
