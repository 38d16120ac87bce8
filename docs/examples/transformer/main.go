// Transformer is a line-by-line port of imperative mx.nd code: a small transformer with float16
// weights that sorts five digits, by beam search. The original is tests/fixtures/transformer.py.
//
//	cd docs/examples/transformer && go run .
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/mxnp/mxnp/core"
	nd "github.com/mxnp/mxnp/legacy"
)

const (
	width = 24
	heads = 2
	start = 10 // the token after the digits
	beam  = 3
)

type transformer map[string]nd.NDArray

var (
	absent    nd.NDArray
	batchAxis = nd.BroadcastLikeAttrs{LhsAxes: []int{0}, RhsAxes: []int{0}}
	swapHeads = nd.TransposeAttrs{Axes: []int{0, 2, 1, 3}}
)

func widen(x nd.NDArray) nd.NDArray { return nd.Cast(x, core.Float32) }

func reshape(x nd.NDArray, codes ...int) nd.NDArray { return nd.Reshape(x, codes) }

func (w transformer) dense(x nd.NDArray, name string) nd.NDArray {
	return nd.FullyConnected(x, widen(w[name]), absent, w[name].Shape()[0], nd.FullyConnectedAttrs{Flatten: new(false)})
}

func (w transformer) embed(tokens nd.NDArray, name string) nd.NDArray {
	x := widen(nd.Embedding(tokens, w[name], start+1, width))
	return nd.Add(x, widen(nd.SliceLike(w["positions"], x, nd.SliceLikeAttrs{Axes: []int{1}})))
}

func (w transformer) addNorm(x, change nd.NDArray, name string) nd.NDArray {
	gamma := widen(w[name+"_gamma"])
	return nd.LayerNorm(nd.Add(x, change), gamma, nd.ZerosLike(gamma))
}

func (w transformer) attend(x, memory nd.NDArray, name string, mask nd.NDArray) nd.NDArray {
	project := func(y nd.NDArray, part string) nd.NDArray {
		return reshape(nd.Transpose(reshape(w.dense(y, name+part), 0, 0, heads, -1), swapHeads), -3, -2)
	}
	scores := nd.BatchDot(nd.DivSqrtDim(project(x, "_q")), project(memory, "_k"), nd.DotAttrs{TransposeB: true})
	if mask != absent { // float16, stretched to the batch of float32 scores
		scores = nd.Add(scores, widen(nd.BroadcastLike(mask, scores, batchAxis)))
	}
	mixed := nd.Transpose(reshape(nd.BatchDot(nd.Softmax(scores), project(memory, "_v")), -4, -1, heads, -2), swapHeads)
	return w.addNorm(x, w.dense(reshape(mixed, 0, 0, -3), name+"_out"), name)
}

func (w transformer) feedForward(x nd.NDArray, name string) nd.NDArray {
	return w.addNorm(x, w.dense(nd.ReLU(w.dense(x, name+"_in")), name+"_out"), name)
}

func (w transformer) encode(source nd.NDArray) nd.NDArray {
	x := w.embed(source, "source")
	return w.feedForward(w.attend(x, x, "encoder", absent), "encoder_ff")
}

func (w transformer) decode(ctx context.Context, target nd.NDArray, length int, memory nd.NDArray) nd.NDArray {
	steps := nd.Arange(ctx, 0, float64(length), 1, nd.As(core.Float16))
	future := nd.Multiply(nd.Greater(reshape(steps, 1, 1, -1), reshape(steps, 1, -1, 1)), -10000)
	x := w.embed(target, "target")
	x = w.attend(w.attend(x, x, "decoder", future), memory, "cross", absent)
	return nd.LogSoftmax(w.dense(w.feedForward(x, "decoder_ff"), "output"))
}

// search returns the best sequences, and their log-probabilities. An error travels with them.
func (w transformer) search(ctx context.Context, source []float32) (beams, scores nd.NDArray) {
	memory := w.encode(nd.FromSlice(ctx, source, []int{1, len(source)}))
	beams, scores = nd.Full(ctx, []int{1, 1}, start), nd.Zeros(ctx, []int{1, 1})
	for step := range source {
		next := w.decode(ctx, beams, step+1, nd.BroadcastLike(memory, beams, batchAxis)).At(ctx, nd.Whole(), nd.I(-1))
		best, at := nd.TopKBoth(reshape(nd.Add(next, scores), -1), nd.TopKAttrs{K: beam})
		parents, digits := nd.Floor(nd.Divide(at, start)), nd.Modulo(at, start)
		beams, scores = nd.Concat([]nd.NDArray{nd.Take(beams, parents), reshape(digits, -1, 1)}), reshape(best, -1, 1)
	}
	return beams.At(ctx, nd.Whole(), nd.Span(1, nd.None)), scores
}

func main() {
	ctx := context.Background()
	weights, err := nd.Load(ctx, "weights.params")
	if err != nil {
		log.Fatal(err)
	}
	beams, _ := transformer(weights).search(ctx, []float32{4, 3, 2, 3, 6})
	fmt.Println(beams)
}
