package conv

import (
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/internal/walk"
)

// smallWeightBytes is the size up to which a form of the weights is likely to stay in the caches between runs.
const smallWeightBytes = 640 << 10

// passingPixels is the fewest for which transforming weights in every run costs little.
const passingPixels = 14 * 14

// isKept reports whether the transformed weights stay in memory. They are up to four times as large as the raw ones.
// Larger ones stay only where making them in passing is dear: on a small image, or many times over on a large one.
// On the smallest, fetching them takes as long as the direct algorithm does.
func isKept(g *geometry, tile micro.Winograd) bool {
	pixels, limit := g.dst.size.volume(), 8<<20
	if pixels >= 48*48 || 9*9 <= pixels && pixels < passingPixels && tile == micro.Winograd2 {
		limit = 20 << 20
	}
	return !g.frugal && 4*transformedWeights(g, tile) <= float64(limit)
}

// passingTiles returns the most tiles in a block, for each of which weights that are not kept are transformed again.
func passingTiles(g *geometry, tile micro.Winograd) int {
	const spectraBytes = 24 << 20
	quanta := spectraBytes / (4 * tile.Points() * (pieces(g.kernel()).volume()*g.src.channels + g.dst.channels) * micro.RowQuantum)
	return min(max(quanta, 1), 12) * micro.RowQuantum
}

// transformedWeights is a float, since it can overflow an int of 32 bits.
func transformedWeights(g *geometry, tile micro.Winograd) float64 {
	return float64(tile.Points()*pieces(g.kernel()).volume()) * float64(g.inputs()*g.dst.channels)
}

// chooseWinograd returns the tile that is estimated to be fastest, or 0 for the direct algorithm.
func chooseWinograd(g *geometry, reused bool) micro.Winograd {
	h, w := g.windows[height], g.windows[width]
	if !suitsStrips(g) || h.Stride != 1 || w.Stride != 1 || min(h.Size, w.Size) < pieceSide || g.inputs() < fewChannels {
		return 0
	}
	count := pieces(g.kernel()).volume()
	terms := count * g.inputs()
	best, least := micro.Winograd(0), productCycles(g, g.dst.size.volume(), 1, g.terms(), reused)
	for _, tile := range []micro.Winograd{micro.Winograd2, micro.Winograd4} {
		tiles, kept := newTileGrid(g, tile).tiles, isKept(g, tile)
		if !kept && g.dst.size.volume() < passingPixels {
			break
		}
		transforms := float64(count)*transformCycles(g.src.channels) + transformCycles(g.dst.channels)
		cost := float64(tiles*tile.Points())*transforms + productCycles(g, tiles, tile.Points(), terms, reused)
		if !kept {
			const gathering, transforming = 0.6, 0.25 // cycles for each raw and each transformed weight
			passing := gathering*float64(g.terms())*float64(g.dst.channels) + transforming*transformedWeights(g, tile)
			cost += passing * float64(walk.Pieces(tiles, passingTiles(g, tile)))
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
