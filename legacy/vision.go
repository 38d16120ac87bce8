package legacy

import "context"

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

// BoxNMS is contrib.box_nms, of floats (..., boxes, columns). It sorts each list of boxes by score, drops
// those that overlap a better one, and fills the remaining rows with -1. By default a row is an unused
// class, a score and 4 corners. The gradient goes back to the rows that are kept.
func BoxNMS(data NDArray, attrs ...BoxNMSAttrs) NDArray {
	return useWith("_contrib_box_nms", attrs).of(data)
}

// BoxIoU is contrib.box_iou: the intersection over union of each box of lhs (a..., 4) with each of
// rhs (b..., 4), as (a..., b...). Its gradient is zero.
func BoxIoU(lhs, rhs NDArray, attrs ...BoxIoUAttrs) NDArray {
	return useWith("_contrib_box_iou", attrs).of(lhs, rhs)
}

// BoxDecode is contrib.box_decode: the corners of anchors (1, n, 4), moved and stretched by the offsets in
// data (batch, n, 4). Its gradient is zero.
func BoxDecode(data, anchors NDArray, attrs ...BoxDecodeAttrs) NDArray {
	return useWith("_contrib_box_decode", attrs).of(data, anchors)
}

// BoxEncode is contrib.box_encode. Where samples (batch, n) is positive, targets holds the offsets from
// anchors (batch, n, 4) to the rows of refs (batch, m, 4) that matches names, less means and over stds, and
// masks is 1. Elsewhere both are 0. Boxes are corners. Its gradient is zero.
func BoxEncode(samples, matches, anchors, refs, means, stds NDArray) (targets, masks NDArray) {
	out := use("_contrib_box_encode").outputs(context.Background(), 2, samples, matches, anchors, refs, means, stds)
	return out[0], out[1]
}

// BipartiteMatching is contrib.bipartite_matching, which pairs the rows and columns of scores (..., rows,
// columns) greedily, while they score above threshold. It returns each row's column and each column's row,
// or -1, in data's dtype.
func BipartiteMatching(data NDArray, threshold float64, attrs ...BipartiteMatchingAttrs) (ofRows, ofColumns NDArray) {
	out := useWith("_contrib_bipartite_matching", attrs, "threshold", threshold).outputs(context.Background(), 2, data)
	return out[0], out[1]
}

// MultiBoxPrior is contrib.MultiBoxPrior: the corners (1, anchors, 4) of the anchors around each cell of
// data (batch, channels, height, width). A cell has every size at the first ratio, then the first size at the others.
func MultiBoxPrior(data NDArray, attrs ...MultiBoxPriorAttrs) NDArray {
	return useWith("_contrib_MultiBoxPrior", attrs).of(data)
}

// MultiBoxDetection is contrib.MultiBoxDetection. From clsProb (batch, classes, anchors), whose class 0 is
// the background, offsets (batch, 4*anchors) and the anchors, it makes rows (batch, anchors, 6) of a class,
// a score and corners, best first. A row whose class is -1 holds no detection.
func MultiBoxDetection(clsProb, locPred, anchor NDArray, attrs ...MultiBoxDetectionAttrs) NDArray {
	return useWith("_contrib_MultiBoxDetection", attrs).of(clsProb, locPred, anchor)
}

// MultiBoxTarget is contrib.MultiBoxTarget, which matches anchors to the objects in label (batch, objects, 5):
// rows of a class and corners, padded with -1. It returns offsets and their mask (batch, 4*anchors), and
// classes (batch, anchors), in which 0 is the background. ClsPred (batch, classes, anchors) ranks the negatives.
func MultiBoxTarget(anchor, label, clsPred NDArray, attrs ...MultiBoxTargetAttrs) (locTarget, locMask, clsTarget NDArray) {
	out := useWith("_contrib_MultiBoxTarget", attrs).outputs(context.Background(), 3, anchor, label, clsPred)
	return out[0], out[1], out[2]
}

// Proposal is contrib.Proposal with output_score: [MultiProposal] for one image.
func Proposal(clsProb, bboxPred, imInfo NDArray, attrs ...ProposalAttrs) (rois, scores NDArray) {
	out := useWith("_contrib_Proposal", attrs, "output_score", true).outputs(context.Background(), 2, clsProb, bboxPred, imInfo)
	return out[0], out[1]
}

// MultiProposal is contrib.MultiProposal with output_score. It takes scores (batch, 2*anchors, height, width),
// backgrounds first, offsets (batch, 4*anchors, height, width), and each image's height, width and scale.
// It returns RPNPostNMSTopN regions for each image, as [ROIPooling] takes them, and a column of their scores.
func MultiProposal(clsProb, bboxPred, imInfo NDArray, attrs ...ProposalAttrs) (rois, scores NDArray) {
	out := useWith("_contrib_MultiProposal", attrs, "output_score", true).outputs(context.Background(), 2, clsProb, bboxPred, imInfo)
	return out[0], out[1]
}

// ROIPooling is ROIPooling. Each row of rois is an image's number and the corners (x1, y1, x2, y2) of a region,
// which spatialScale takes to data's pixels. The result (regions, channels, pooledSize...) holds each bin's maximum.
func ROIPooling(data, rois NDArray, pooledSize []int, spatialScale float64) NDArray {
	return use("ROIPooling", "pooled_size", pooledSize, "spatial_scale", spatialScale).of(data, rois)
}

// ROIAlign is contrib.ROIAlign: like [ROIPooling], but nothing is rounded, and a bin is the mean of
// bilinear samples. A region in a negative image gives zeros.
func ROIAlign(data, rois NDArray, pooledSize []int, spatialScale float64, attrs ...ROIAlignAttrs) NDArray {
	return useWith("_contrib_ROIAlign", attrs, "pooled_size", pooledSize, "spatial_scale", spatialScale).of(data, rois)
}

// RROIAlign is contrib.RROIAlign: [ROIAlign] of rotated regions (image, centre x, centre y, width, height, degrees).
func RROIAlign(data, rois NDArray, pooledSize []int, spatialScale float64, attrs ...RROIAlignAttrs) NDArray {
	return useWith("_contrib_RROIAlign", attrs, "pooled_size", pooledSize, "spatial_scale", spatialScale).of(data, rois)
}

// PSROIPooling is contrib.PSROIPooling: like [ROIPooling], but it takes means, and each group of bins reads
// outputDim channels of its own.
func PSROIPooling(data, rois NDArray, spatialScale float64, outputDim, pooledSize int, attrs ...PSROIPoolingAttrs) NDArray {
	return useWith("_contrib_PSROIPooling", attrs, "spatial_scale", spatialScale, "output_dim", outputDim, "pooled_size", pooledSize).of(data, rois)
}

// DeformablePSROIPooling is contrib.DeformablePSROIPooling: [PSROIPooling] of bilinear samples, whose bins
// move by the offsets in trans (regions, 2*classes, part size, part size), x first. Trans may be left out.
func DeformablePSROIPooling(data, rois, trans NDArray, spatialScale float64, outputDim, groupSize, pooledSize int, attrs ...DeformablePSROIPoolingAttrs) NDArray {
	return useWith("_contrib_DeformablePSROIPooling", attrs, "spatial_scale", spatialScale, "output_dim", outputDim,
		"group_size", groupSize, "pooled_size", pooledSize, "no_trans", trans.isAbsent()).of(present(data, rois, trans)...)
}

// DeformableConvolution is contrib.DeformableConvolution: a 2-D [Convolution] in which each cell of each window
// moves by its (y, x) in offset (batch, 2 * deformable groups * kernel cells, rows, columns). Bias may be left out.
func DeformableConvolution(data, offset, weight, bias NDArray, kernel []int, numFilter int, attrs ...DeformableConvolutionAttrs) NDArray {
	return useWith("_contrib_DeformableConvolution", attrs, "kernel", kernel, "num_filter", numFilter, "no_bias", bias.isAbsent()).
		of(present(data, offset, weight, bias)...)
}

// ModulatedDeformableConvolution is contrib.ModulatedDeformableConvolution: [DeformableConvolution] in which mask,
// with half of offset's channels, also scales each cell. Unlike MXNet's, it has a gradient on the CPU.
func ModulatedDeformableConvolution(data, offset, mask, weight, bias NDArray, kernel []int, numFilter int, attrs ...DeformableConvolutionAttrs) NDArray {
	return useWith("_contrib_ModulatedDeformableConvolution", attrs, "kernel", kernel, "num_filter", numFilter, "no_bias", bias.isAbsent()).
		of(present(data, offset, mask, weight, bias)...)
}

// CountSketch is contrib.count_sketch, which MXNet has only on the GPU. It shortens data's last axis to outDim
// by adding element i, times its sign s[0, i], to position h[0, i].
func CountSketch(data, h, s NDArray, outDim int) NDArray {
	return use("_contrib_count_sketch", "out_dim", outDim).of(data, h, s)
}

// HawkesLL is contrib.hawkesll: the log likelihood (batch) of events under one Hawkes process for each of k
// marks, and the processes' states at maxTime. Lda and state are (batch, k), alpha and beta (k), lags and
// the int32 marks (batch, events), and validLength and maxTime (batch). The gradient goes to lda, alpha and beta.
func HawkesLL(lda, alpha, beta, state, lags, marks, validLength, maxTime NDArray) (likelihood, outState NDArray) {
	out := use("_contrib_hawkesll").outputs(context.Background(), 2, lda, alpha, beta, state, lags, marks, validLength, maxTime)
	return out[0], out[1]
}
