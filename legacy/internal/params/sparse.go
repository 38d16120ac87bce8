package params

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/claim"
)

// sparse is an array as it is stored.
type sparse struct {
	position int // among the file's arrays
	shape    core.Shape
	values   core.Value
	indices  []core.Value // row numbers, or for compressed rows, where each starts and then the columns
}

func (d *decoder) sparse(storage uint32) *sparse {
	if storage != rowSparse && storage != compressedRows {
		d.failf(core.ErrFormat, "%d is not one of MXNet's storage types", int32(storage))
		return nil
	}
	valuesShape, shape := d.shape(), d.shape()
	if len(shape) == 0 {
		return nil
	}
	d.uint64("a device")
	dtype := d.dtype()
	indexCount := int(storage) // as it happens
	indexDTypes, indexShapes := make([]core.DType, indexCount), make([]core.Shape, indexCount)
	for i := range indexCount {
		if indexDTypes[i] = d.dtype(); !indexDTypes[i].IsInteger() {
			d.failf(core.ErrFormat, "a sparse array's indices cannot be %v", indexDTypes[i])
		}
		indexShapes[i] = d.shape()
	}
	s := &sparse{shape: shape, values: d.elements(dtype, valuesShape)}
	for i := range indexCount {
		s.indices = append(s.indices, d.elements(indexDTypes[i], indexShapes[i]))
	}
	return s
}

// expandAll puts each sparse array, made dense, in its place among arrays.
func expandAll(arrays []Array, sparseArrays []sparse, fileSize int64) error {
	budget := claim.Limit(fileSize)
	for _, s := range sparseArrays {
		array := &arrays[s.position]
		array.Value = s.expand(&budget)
		if err := array.Value.Err(); err != nil {
			return core.Errorf(nil, "array %d of %d (%q): %w", s.position+1, len(arrays), array.Name, err)
		}
	}
	return nil
}

// expand returns s as a dense array, whose bytes it takes from the budget.
func (s sparse) expand(budget *int64) core.Value {
	dtype := s.values.DType()
	size, err := core.ByteSize(dtype, s.shape)
	if err != nil {
		return core.Fail(err)
	}
	if int64(size) > *budget {
		return core.Fail(core.Errorf(core.ErrLimit, "sparse %v%v takes %d bytes as a dense array, and the limit for a file of this size leaves %d; core.SetByteLimit raises it", dtype, s.shape, size, *budget))
	}
	*budget -= int64(size)
	values, err := s.values.Bytes()
	if err != nil {
		return core.Fail(err)
	}
	indices := make([][]int64, len(s.indices))
	for i, index := range s.indices {
		if indices[i], err = core.ToSlice[int64](core.Cast(index, core.Int64)); err != nil {
			return core.Fail(err)
		}
	}
	data := make([]byte, size)
	switch {
	case size == 0:
	case len(indices) == 1:
		err = scatter(data, values, indices[0], s.shape[0])
	default:
		err = s.scatterCompressed(data, values, indices[0], indices[1])
	}
	if err != nil {
		return core.Fail(err)
	}
	return core.FromBytes(dtype, s.shape, data)
}

// scatter treats data as a number of equal slots, and copies values to those at the indices.
func scatter(data, values []byte, indices []int64, slots int) error {
	width := len(data) / slots
	if len(values)%width != 0 || len(values)/width != len(indices) {
		return core.Errorf(core.ErrFormat, "the sparse values do not match their %d indices", len(indices))
	}
	for i, index := range indices {
		if index < 0 || index >= int64(slots) {
			return core.Errorf(core.ErrFormat, "sparse index %d is outside an axis of size %d", index, slots)
		}
		copy(data[int(index)*width:], values[i*width:][:width])
	}
	return nil
}

func (s sparse) scatterCompressed(data, values []byte, starts, columns []int64) error {
	if len(values) == 0 { // MXNet leaves the row starts of an array of zeros unset
		return nil
	}
	if len(s.shape) != 2 || len(starts) != s.shape[0]+1 || len(columns) != s.values.Len() {
		return core.Errorf(core.ErrFormat, "%d row starts and %d columns do not fit CSR %v with %d values", len(starts), len(columns), s.shape, s.values.Len())
	}
	rowBytes, width := len(data)/s.shape[0], int64(s.values.DType().Size())
	for row := range s.shape[0] {
		from, to := starts[row], starts[row+1]
		if from < 0 || from > to || to > int64(len(columns)) {
			return core.Errorf(core.ErrFormat, "CSR row %d runs from value %d to %d of %d", row, from, to, len(columns))
		}
		if err := scatter(data[row*rowBytes:][:rowBytes], values[from*width:to*width], columns[from:to], s.shape[1]); err != nil {
			return err
		}
	}
	return nil
}
