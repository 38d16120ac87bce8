package detect

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/mxnp/mxnp/core"
)

// Suppress is greedy non-maximum suppression. It takes boxes (batch, n, 4), scores (batch, n) and
// optional classes (batch, n), which are truncated to integers. It goes through the boxes that score above
// MinScore, best first and ties in order, and keeps each one whose intersection over union with every
// kept box of its class is at most Overlap. The result is their int64 positions and then -1s, with as
// many columns as the least of n, TopK and Limit.
type Suppress struct {
	Overlap, MinScore float64
	TopK              int // how many of the best boxes it considers; all, if zero
	Limit             int // how many it keeps; all, if zero
}

func (f Suppress) Expand(in []value) value {
	boxes, scores := in[0], in[1]
	if in = in[:min(len(in), 3)]; len(in) == 3 && in[2].IsAbsent() {
		in = in[:2]
	}
	switch classes := in[len(in)-1]; {
	case scores.Err() != nil:
		return core.Fail(scores.Err())
	case !boxes.DType().IsFloat() || classes.DType().IsComplex():
		return core.Failf(core.ErrDType, "the boxes %v must be real floats, and their classes real", boxes)
	case scores.Rank() != 2 || !slices.Equal(boxes.Shape(), append(scores.Shape(), 4)):
		return core.Failf(core.ErrShape, "%v and %v must be boxes (batch, n, 4) and scores (batch, n)", boxes, scores)
	case !slices.Equal(classes.Shape(), scores.Shape()):
		return core.Failf(core.ErrShape, "the classes %v must have the shape of the scores %v", classes, scores)
	case f.TopK < 0 || f.Limit < 0:
		return core.Failf(core.ErrArgument, "it cannot consider %d boxes and keep %d; zero means all", f.TopK, f.Limit)
	}
	n := scores.Size(1)
	f.TopK = min(cmp.Or(f.TopK, n), n)
	f.Limit = min(cmp.Or(f.Limit, n), f.TopK)
	result := core.Signature{DType: core.Int64, Shape: []int{scores.Size(0), f.Limit}}
	return callback("non-maximum suppression", suppressor[float32](f).run, suppressor[float64](f).run, result, in...)
}

type suppressor[T float] Suppress

func (f suppressor[T]) run(in []value) (value, error) {
	batch, n := in[1].Size(0), in[1].Size(1)
	out, kept := zeros[int64](batch, f.Limit)
	scores, err := read[T](in[1])
	if err != nil || len(kept) == 0 {
		return out, err
	}
	return out, each(batch, len(scores), func(sample int) error {
		order := best(scores[sample*n:][:n], T(f.MinScore), f.TopK)
		at := []value{core.Scalar(sample), core.FromSlice(order, []int{len(order)})}
		corners, err := read[T](core.Gather(in[0], at))
		classes := make([]int64, len(order))
		if len(in) > 2 && err == nil {
			classes, err = read[int64](core.Gather(in[2], at))
		}
		if err == nil {
			f.choose(kept[sample*f.Limit:][:f.Limit], order, corners, classes)
		}
		return err
	})
}

// best returns the positions of at most count scores above floor, best first and ties in order.
func best[T float](scores []T, floor T, count int) []int {
	type entry struct {
		score T
		at    int
	}
	var entries []entry
	settle := func() {
		slices.SortFunc(entries, func(a, b entry) int {
			switch {
			case a.score > b.score:
				return -1
			case a.score < b.score:
				return 1
			}
			return a.at - b.at
		})
		entries = entries[:min(count, len(entries))]
	}
	for at, score := range scores {
		if score > floor {
			if entries = append(entries, entry{score, at}); len(entries) == 2*count {
				settle()
				floor = entries[count-1].score
			}
		}
	}
	settle()
	order := make([]int, len(entries))
	for i, e := range entries {
		order[i] = e.at
	}
	return order
}

func (f suppressor[T]) choose(kept []int64, order []int, corners []T, classes []int64) {
	count, byClass := 0, map[int64][]box[T]{}
	for i := 0; i < len(order) && count < len(kept); i++ {
		rivals, admitted := admit(byClass[classes[i]], newBox(corners[4*i:]), T(f.Overlap))
		if admitted {
			byClass[classes[i]], kept[count] = rivals, int64(order[i])
			count++
		}
	}
	for ; count < len(kept); count++ {
		kept[count] = -1
	}
}

type box[T float] struct{ left, top, right, bottom, area T }

func newBox[T float](c []T) box[T] {
	return box[T]{c[0], c[1], c[2], c[3], max(c[2]-c[0], 0) * max(c[3]-c[1], 0)}
}

// admit adds b to the kept boxes, which are sorted by their left edges, unless one of them suppresses it.
func admit[T float](kept []box[T], b box[T], overlap T) ([]box[T], bool) {
	switch solid := b.area > 0 && !math.IsInf(float64(b.area), 0); {
	case overlap < 0: // Even boxes that lie apart overlap by more.
		return append(kept[:0], b), len(kept) == 0
	case !solid:
		return kept, true
	}
	// Boxes overlap no more than their spans from left to right do, which leaves a narrow range of
	// left edges to try. The range is that of a slightly lower overlap, to allow for rounding.
	left, width, lower := float64(b.left), float64(b.right-b.left), 0.999*float64(overlap)
	from := func(edge float64) int {
		return sort.Search(len(kept), func(i int) bool { return float64(kept[i].left) >= edge })
	}
	last := left + width*(1-lower)
	for _, k := range kept[from(left-width*(1/lower-1)):] {
		if float64(k.left) > last {
			break
		}
		if k.top >= b.bottom || k.bottom <= b.top {
			continue
		}
		shared := times(min(k.right, b.right)-max(k.left, b.left), min(k.bottom, b.bottom)-max(k.top, b.top))
		if shared/(k.area+b.area-shared) > overlap {
			return kept, false
		}
	}
	return slices.Insert(kept, from(left), b), true
}

// Match pairs the rows of scores (batch, rows, columns) with its columns: greedily, best score first and
// ties in order, among the scores above MinScore. The int64 result (batch, rows+columns) holds each
// row's column and then each column's row, or -1.
type Match struct {
	MinScore float64
	Limit    int // the most pairs; any number, if zero
}

func (f Match) Expand(in []value) value {
	x := in[0]
	if x.Rank() != 3 || !x.DType().IsFloat() {
		return core.Failf(core.ErrShape, "%v must be floats (batch, rows, columns)", x)
	}
	result := core.Signature{DType: core.Int64, Shape: []int{x.Size(0), x.Size(1) + x.Size(2)}}
	return callback("bipartite matching", matcher[float32](f).run, matcher[float64](f).run, result, x)
}

type matcher[T float] Match

func (f matcher[T]) run(in []value) (value, error) {
	batch, rows, columns := in[0].Size(0), in[0].Size(1), in[0].Size(2)
	out, partners := zeros[int64](batch, rows+columns)
	for i := range partners {
		partners[i] = -1
	}
	scores, err := read[T](in[0])
	if err != nil || len(scores) == 0 {
		return out, err
	}
	return out, each(batch, len(scores), func(sample int) error {
		ofRow, ofColumn := partners[sample*(rows+columns):], partners[sample*(rows+columns)+rows:]
		left := cmp.Or(f.Limit, rows)
		for _, at := range best(scores[sample*rows*columns:][:rows*columns], T(f.MinScore), rows*columns) {
			if row, column := at/columns, at%columns; left > 0 && ofRow[row] < 0 && ofColumn[column] < 0 {
				ofRow[row], ofColumn[column] = int64(column), int64(row)
				left--
			}
		}
		return nil
	})
}
