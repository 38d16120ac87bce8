package outcome

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/internal/file/sniff"
	"github.com/mxnp/mxnp/internal/file/unicodetext"
)

const maxLabelBytes = 64 << 20

// Labels names the classes, in order.
type Labels []string

// ReadLabels reads a text file with one label on each line that is not blank.
func ReadLabels(path string) (Labels, error) {
	return infile.Read(path, func(file *io.SectionReader) (labels Labels, err error) {
		text, err := unicodetext.Read(file, maxLabelBytes)
		if err != nil {
			return nil, err
		}
		format := sniff.File(file)
		if format == sniff.Unknown {
			return nil, core.Errorf(core.ErrFormat, "this is not a list of labels: it has control characters or binary data")
		}
		// A vocabulary that starts with [PAD] only looks like JSON.
		if format != sniff.Text && (format != sniff.JSON || json.Valid([]byte(text))) {
			return nil, format.Mismatch("a list of labels, one to a line")
		}
		for line := range strings.Lines(text) {
			if label := strings.TrimSpace(line); label != "" {
				labels = append(labels, label)
			}
		}
		if labels == nil {
			return nil, core.Errorf(core.ErrFormat, "every line is blank")
		}
		return labels, nil
	})
}

// Fit reports whether an array of this shape ends in an axis with one score for each label.
// Axes of size 1 may follow, as they do after a global pool.
func (l Labels) Fit(shape core.Shape) bool {
	for _, size := range slices.Backward(shape) {
		if size != 1 || len(l) == 1 {
			return size == len(l)
		}
	}
	return false
}

// Class is a label and its score.
type Class struct {
	Index int
	Label string
	Score float64
	dtype core.DType
}

// MarshalJSON implements [json.Marshaler], since a score may not be finite.
func (c Class) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"index": c.Index, "label": c.Label, "score": json.RawMessage(appendFloat(nil, c.Score, c.dtype))})
}

// Top returns the best count classes of each sample in scores, which must [Labels.Fit]. Of equal
// scores the earlier class leads, and NaN comes last.
func (l Labels) Top(scores core.Value, count int) ([][]Class, error) {
	numbers, err := core.ToSlice[float64](core.Cast(scores, core.Float64))
	if err != nil {
		return nil, err
	}
	samples := [][]Class{}
	classes := make([]Class, len(l))
	for sample := range slices.Chunk(numbers, len(l)) {
		for i, score := range sample {
			classes[i] = Class{i, l[i], score, scores.DType()}
		}
		slices.SortFunc(classes, func(a, b Class) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
		samples = append(samples, slices.Clone(classes[:min(count, len(l))]))
	}
	return samples, nil
}
