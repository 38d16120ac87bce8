package micro

// A Product is a matrix product whose left operand is read where it lies, through two tables of offsets:
//
//	C[row.C + panel.Column + j] = sum over k of A[row.A + panel.A + Steps[k]] * (row k, column j of the panel)
//
// for every row, every panel and every j below the panel's width. Strided matrices, the windows of a
// convolution and its weight gradient differ only in the tables. Each sum runs in the order of k,
// so no result depends on how rows and panels are shared out.
type Product[T Number] struct {
	A, B, C, Residual Ref[T]

	Rows   []Row
	Steps  []int // at least one
	Panels []Panel

	// BStride is 0 if B is packed. Otherwise B is a plain matrix, with this distance between rows,
	// and every panel must fill its vectors.
	BStride int

	// Lanewise gives column j its own element of A, j further on, as a depthwise convolution needs.
	// A is then read by whole vectors.
	Lanewise bool

	Adjacent   bool      // the steps are [AreAdjacent], which saves looking most of them up
	Accumulate bool      // add to C instead of replacing it
	Prefetch   bool      // B is packed and far away: fetch each panel while working on the one before
	Distant    bool      // C and the residual are far away: fetch each tile's rows while summing it
	Sparse     bool      // A may be full of zeros, as it is after a ReLU: look, and skip them if that pays
	Finite     bool      // B is known to be finite, which saves a Sparse product from finding out
	Epilogue   *Epilogue // runs last; nil unless T is float32

	Next Stream
}

// AreAdjacent reports whether steps fall into fours that count up by one.
func AreAdjacent(steps []int) bool {
	for k, step := range steps {
		if step != steps[k&^3]+k&3 {
			return false
		}
	}
	return true
}

// A Row holds the offsets of one row of a [Product] in each of its operands.
type Row struct{ A, C, Residual int }

// A Panel is a few adjacent columns of B. Packed, its rows are padded to whole vectors and follow each other.
type Panel struct {
	Column, Width int
	A             int // where the panel's group of inputs starts
	Before        int // the padded columns that are packed ahead of it
}

// AppendPanels cuts the next columns into panels. They are packed after those already in the list.
func (s Set[T]) AppendPanels(panels []Panel, column, columns, a int) []Panel {
	g, lanes, before := &geometries[s.level], s.Lanes(), s.PackedColumns(panels)
	for columns > 0 {
		width := g.usual * lanes
		if columns <= len(g.heights)*lanes {
			width = columns
		} else if columns <= width+lanes && g.usual > 2 {
			width -= lanes // a panel of one vector is bound by its loads
		}
		panels = append(panels, Panel{column, width, a, before})
		column, columns, before = column+width, columns-width, before+width
	}
	return panels
}

// PackedColumns returns the elements that one row of all the panels takes when packed.
func (s Set[T]) PackedColumns(panels []Panel) int {
	if len(panels) == 0 {
		return 0
	}
	last := panels[len(panels)-1]
	return last.Before + s.Padded(last.Width)
}

// locate returns a panel's offset in B, and the distance between its rows.
func (p *Product[T]) locate(panel *Panel, padded int) (offset, stride int) {
	if p.BStride != 0 {
		return panel.Column, p.BStride
	}
	return panel.Before * len(p.Steps), padded
}

// Multiply computes p.
func (s Set[T]) Multiply(p *Product[T]) {
	if s.Native() {
		s.multiplyNative(p)
		return
	}
	if s.multiplyNEON(p) {
		return
	}
	for i := range p.Panels {
		panel := &p.Panels[i]
		for r := 0; r < len(p.Rows); r += 2 {
			rows := p.Rows[r:min(r+2, len(p.Rows))]
			sums := p.sumPair(panel, rows[0].A, rows[len(rows)-1].A)
			for j, row := range rows {
				p.store(panel, row, sums[j][:panel.Width])
			}
		}
	}
}

// sumPair returns the sums of the two rows that start at the given offsets.
func (p *Product[T]) sumPair(panel *Panel, top, bottom int) (sums [2][portableLanes]T) {
	at, stride := p.locate(panel, portableLanes)
	a, b := p.A.Data, p.B.Data
	at, top, bottom = at+p.B.At, top+p.A.At+panel.A, bottom+p.A.At+panel.A
	if p.Lanewise {
		for k, step := range p.Steps {
			for j, w := range b[at+k*stride:][:panel.Width] {
				sums[0][j] += a[top+step+j] * w
				sums[1][j] += a[bottom+step+j] * w
			}
		}
		return sums
	}
	var t0, t1, t2, t3, b0, b1, b2, b3 T
	for _, step := range p.Steps {
		x, y, w := a[top+step], a[bottom+step], b[at:at+portableLanes:at+portableLanes]
		t0, b0 = t0+x*w[0], b0+y*w[0]
		t1, b1 = t1+x*w[1], b1+y*w[1]
		t2, b2 = t2+x*w[2], b2+y*w[2]
		t3, b3 = t3+x*w[3], b3+y*w[3]
		at += stride
	}
	return [2][portableLanes]T{{t0, t1, t2, t3}, {b0, b1, b2, b3}}
}

func (p *Product[T]) store(panel *Panel, row Row, sums []T) {
	c := p.C.Data[p.C.At+row.C+panel.Column:]
	for j, sum := range sums {
		if p.Accumulate {
			sum += c[j]
		}
		c[j] = sum
	}
	if p.Epilogue != nil {
		c, residual := as[float32](c[:len(sums)]), as[float32](p.Residual.Data)
		for j, sum := range c {
			c[j] = p.Epilogue.Apply(sum, panel.Column+j, residual, p.Residual.At+row.Residual+panel.Column+j)
		}
	}
}

// as names the element type of a slice that is known to have it.
func as[U, T any](s []T) []U { return *any(&s).(*[]U) }
