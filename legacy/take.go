package legacy

// Take is take: some positions of an axis, by default the first. Here and below, indices may have any
// dtype, and floats truncate. They are clipped to the axis, so -1 is the first, unless Mode is "wrap" or "raise".
func Take(a, indices NDArray, attrs ...TakeAttrs) NDArray {
	return useWith("take", attrs).of(a, indices)
}

// Pick is pick: from each line along an axis, by default the last, the element that index names. It is
// clipped unless Mode is "wrap".
func Pick(data, index NDArray, attrs ...PickAttrs) NDArray {
	return useWith("pick", attrs).of(data, index)
}

// BatchTake is batch_take: [Pick] along the last axis, with int32 indices, whose shape the result has.
func BatchTake(a, indices NDArray) NDArray { return use("batch_take").of(a, indices) }

// FillElement0Index is fill_element_0index: a copy of the matrix lhs, in each row of which the element
// that rhs names is replaced by mhs's. An index outside the row changes nothing.
func FillElement0Index(lhs, mhs, rhs NDArray) NDArray {
	return use("fill_element_0index").of(lhs, mhs, rhs)
}

// OneHot is one_hot: along a new last axis of size depth, 1 at each index and 0 elsewhere, by default in
// float32. An index out of range gives only zeros.
func OneHot(indices NDArray, depth int, attrs ...OneHotAttrs) NDArray {
	return useWith("one_hot", attrs, "depth", depth).of(indices)
}

// GatherND is gather_nd: data[indices[0], indices[1], ...]. Negative ones count from the end, and one
// out of range is an error.
func GatherND(data, indices NDArray) NDArray { return use("gather_nd").of(data, indices) }

// ScatterND is scatter_nd: zeros of a shape, with data written where [GatherND] would read. Of
// duplicates the last wins.
func ScatterND(data, indices NDArray, shape []int) NDArray {
	return use("scatter_nd", "shape", shape).of(data, indices)
}

// IndexCopy is contrib.index_copy: a copy of old in which the rows that index names are replaced by those of rows.
func IndexCopy(old, index, rows NDArray) NDArray {
	return use("_contrib_index_copy").of(old, index, rows)
}

// Retain is sparse.retain: a copy of data with zeros in all rows but those that indices name.
func Retain(data, indices NDArray) NDArray { return use("_sparse_retain").of(data, indices) }

// BooleanMask is contrib.boolean_mask: the positions of an axis, by default the first, at which the vector
// index is not zero. Its values decide the shape, so a graph that holds it is not compiled.
func BooleanMask(data, index NDArray, attrs ...BooleanMaskAttrs) NDArray {
	return useWith("_contrib_boolean_mask", attrs).of(data, index)
}

// IndexArray is contrib.index_array: each element's int64 coordinates, or those of Axes, along a new last axis.
func IndexArray(data NDArray, attrs ...IndexArrayAttrs) NDArray {
	return useWith("_contrib_index_array", attrs).of(data)
}

// RavelMultiIndex is ravel_multi_index: the row-major position in a shape of each column of coordinates,
// in their dtype. Nothing is checked against the shape, whose first size may be -1.
func RavelMultiIndex(data NDArray, shape []int) NDArray {
	return use("_ravel_multi_index", "shape", shape).of(data)
}

// UnravelIndex is unravel_index, which undoes [RavelMultiIndex].
func UnravelIndex(data NDArray, shape []int) NDArray {
	return use("_unravel_index", "shape", shape).of(data)
}
