package legacy

// UpSampling is UpSampling of images (batch, channels, height, width). If sampleType is "nearest", it
// brings each of data to scale times the first one's size, and joins their channels or adds them.
// If it is "bilinear", data is one image and a weight (channels, 1, k, k), where k is 2*scale - scale%2.
func UpSampling(data []NDArray, scale int, sampleType string, attrs ...UpSamplingAttrs) NDArray {
	return useWith("UpSampling", attrs, "scale", scale, "sample_type", sampleType, "num_args", len(data)).of(data...)
}

// Crop is Crop, which cuts images to the height and width of like, or to HW if like is left out.
// MXNet's lower-case crop is another name for slice.
func Crop(data, like NDArray, attrs ...CropAttrs) NDArray {
	inputs := present(data, like)
	return useWith("Crop", attrs, "num_args", len(inputs)).of(inputs...)
}

// BilinearResize2D is contrib.BilinearResize2D, which aligns corners by default. Like gives the size in
// the mode "like", and is otherwise left out.
func BilinearResize2D(data, like NDArray, attrs ...BilinearResize2DAttrs) NDArray {
	return useWith("_contrib_BilinearResize2D", attrs).of(present(data, like)...)
}

// AdaptiveAvgPooling2D is contrib.AdaptiveAvgPooling2D: the means of windows that give images a new
// height and width. One size is both, and none is 1.
func AdaptiveAvgPooling2D(data NDArray, outputSize []int) NDArray {
	return use("_contrib_AdaptiveAvgPooling2D", "output_size", append([]int{}, outputSize...)).of(data)
}

// BilinearSampler is BilinearSampler: images read at the points of grid (batch, 2, rows, columns), which
// holds x and then y. The outer pixels' centres are -1 and 1, and all beyond them is 0.
func BilinearSampler(data, grid NDArray) NDArray { return use("BilinearSampler").of(data, grid) }

// GridGenerator is GridGenerator, which makes a grid for [BilinearSampler]: from matrices (batch, 6) if
// transformType is "affine", and from a flow (batch, 2, height, width) in pixels if it is "warp".
func GridGenerator(data NDArray, transformType string, attrs ...GridGeneratorAttrs) NDArray {
	return useWith("GridGenerator", attrs, "transform_type", transformType).of(data)
}

// SpatialTransformer is SpatialTransformer: [BilinearSampler] on the affine grid of loc (batch, 6).
func SpatialTransformer(data, loc NDArray, targetShape []int) NDArray {
	return use("SpatialTransformer", "target_shape", targetShape, "transform_type", "affine", "sampler_type", "bilinear").of(data, loc)
}

// Correlation is Correlation, FlowNet's comparison of two images, with a channel for each displacement
// of the second.
func Correlation(data1, data2 NDArray, attrs ...CorrelationAttrs) NDArray {
	return useWith("Correlation", attrs).of(data1, data2)
}

// Im2Col is im2col: each window of data as a column, in the shape (batch, channels * the kernel's
// cells, windows).
func Im2Col(data NDArray, kernel []int, attrs ...PatchAttrs) NDArray {
	return useWith("im2col", attrs, "kernel", kernel).of(data)
}

// Col2Im is col2im, the transpose of [Im2Col]: it adds columns up into images of outputSize.
func Col2Im(data NDArray, outputSize, kernel []int, attrs ...PatchAttrs) NDArray {
	return useWith("col2im", attrs, "output_size", outputSize, "kernel", kernel).of(data)
}
