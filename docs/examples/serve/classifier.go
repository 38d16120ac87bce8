package main

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
	"github.com/mxnp/mxnp/np"
)

// A classifier needs no lock: any number of goroutines may run a model.
type classifier struct {
	model  *legacy.Model
	labels []string
	side   int
}

type answer struct {
	Label  string             `json:"label"`
	Scores map[string]float32 `json:"scores"`
}

func openClassifier(ctx context.Context, folder string, side int) (*classifier, error) {
	if side < 1 || side > maxSide {
		return nil, fmt.Errorf("the size %d is not from 1 to %d", side, maxSide)
	}
	model, err := legacy.Open(ctx, folder)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(folder, "labels.txt"))
	if err != nil {
		return nil, err
	}
	c := &classifier{model: model, side: side}
	for line := range strings.Lines(strings.TrimSpace(string(text))) {
		c.labels = append(c.labels, strings.TrimSpace(line))
	}
	// The first run compiles the model. It also finds a mistake before any client does.
	_, err = c.classify(ctx, image.NewRGBA(image.Rect(0, 0, side, side)))
	return c, err
}

// classify stops early once ctx is done.
func (c *classifier) classify(ctx context.Context, picture image.Image) (answer, error) {
	square := image.NewRGBA(image.Rect(0, 0, c.side, c.side))
	draw.BiLinear.Scale(square, square.Rect, picture, picture.Bounds(), draw.Src, nil)
	pixels := np.AsType(np.FromImage(square, np.WithMode("RGB")), np.Float32)
	batch := np.ExpandDims(np.MoveAxis(pixels, -1, 0), 0) // (1, 3, side, side)

	outputs, err := c.model.Run(ctx, map[string]legacy.NDArray{"data": migrate.ToLegacy(batch)})
	if err != nil {
		return answer{}, err
	}
	scores, err := legacy.ToSlice[float32](outputs[0])
	if err != nil {
		return answer{}, err
	}
	if len(scores) != len(c.labels) {
		return answer{}, fmt.Errorf("the model gives %d scores for %d labels", len(scores), len(c.labels))
	}
	a := answer{Scores: map[string]float32{}}
	for i, label := range c.labels {
		a.Scores[label] = scores[i]
	}
	best := slices.Index(scores, slices.Max(scores))
	if best < 0 {
		return answer{}, fmt.Errorf("the model gives the scores %v", scores)
	}
	a.Label = c.labels[best]
	return a, nil
}
