package legacy

import "context"

// ImageToTensor is image.to_tensor. It takes an image (height, width, channels), or a batch of them, to
// float32 (channels, height, width), divided by 255. It is the only image operator that changes the dtype.
func ImageToTensor(data NDArray) NDArray { return use("_image_to_tensor").of(data) }

// ImageNormalize is image.normalize: (data - Mean) / Std, for what [ImageToTensor] gives.
func ImageNormalize(data NDArray, attrs ...ImageNormalizeAttrs) NDArray {
	return useWith("_image_normalize", attrs).of(data)
}

// ImageCrop is image.crop: a copy of the part of an image, or of each in a batch, that starts at column x and row y.
func ImageCrop(data NDArray, x, y, width, height int) NDArray {
	return use("_image_crop", "x", x, "y", y, "width", width, "height", height).of(data)
}

// ImageResize is image.resize, of an image or a batch. Size is the width and then the height, or one number
// for both. Bytes are interpolated in float32, and may differ by 1 from OpenCV's fixed point.
func ImageResize(data NDArray, size []int, attrs ...ImageResizeAttrs) NDArray {
	return useWith("_image_resize", attrs, "size", size).of(data)
}

// ImageFlipLeftRight is image.flip_left_right. It and the operators after it take one image (height, width,
// 1 or 3 channels). Those that change colours keep bytes between 0 and 255.
func ImageFlipLeftRight(data NDArray) NDArray { return use("_image_flip_left_right").of(data) }

// ImageFlipTopBottom is image.flip_top_bottom.
func ImageFlipTopBottom(data NDArray) NDArray { return use("_image_flip_top_bottom").of(data) }

// ImageRandomFlipLeftRight is image.random_flip_left_right, which flips half of the time.
func ImageRandomFlipLeftRight(ctx context.Context, data NDArray) NDArray {
	return use("_image_random_flip_left_right").in(ctx, data)
}

// ImageRandomFlipTopBottom is image.random_flip_top_bottom, which flips half of the time.
func ImageRandomFlipTopBottom(ctx context.Context, data NDArray) NDArray {
	return use("_image_random_flip_top_bottom").in(ctx, data)
}

// ImageRandomBrightness is image.random_brightness: data times one factor, drawn uniformly.
func ImageRandomBrightness(ctx context.Context, data NDArray, minFactor, maxFactor float64) NDArray {
	return use("_image_random_brightness", "min_factor", minFactor, "max_factor", maxFactor).in(ctx, data)
}

// ImageRandomContrast is image.random_contrast, which scales each value's distance from the image's mean grey.
func ImageRandomContrast(ctx context.Context, data NDArray, minFactor, maxFactor float64) NDArray {
	return use("_image_random_contrast", "min_factor", minFactor, "max_factor", maxFactor).in(ctx, data)
}

// ImageRandomSaturation is image.random_saturation, which scales each value's distance from its pixel's grey.
// MXNet takes that grey from the blue channel alone; here all three count.
func ImageRandomSaturation(ctx context.Context, data NDArray, minFactor, maxFactor float64) NDArray {
	return use("_image_random_saturation", "min_factor", minFactor, "max_factor", maxFactor).in(ctx, data)
}

// ImageRandomHue is image.random_hue. Its factor is in turns of the colour wheel, so 0 and 1 change nothing.
func ImageRandomHue(ctx context.Context, data NDArray, minFactor, maxFactor float64) NDArray {
	return use("_image_random_hue", "min_factor", minFactor, "max_factor", maxFactor).in(ctx, data)
}

// ImageRandomColorJitter is image.random_color_jitter. In a random order it changes the brightness, contrast,
// saturation and hue, each by up to its amount in either direction.
func ImageRandomColorJitter(ctx context.Context, data NDArray, brightness, contrast, saturation, hue float64) NDArray {
	return use("_image_random_color_jitter", "brightness", brightness, "contrast", contrast, "saturation", saturation, "hue", hue).in(ctx, data)
}

// ImageAdjustLighting is image.adjust_lighting, which adds alpha of each of the three principal components of
// ImageNet's colours, on a scale of 0 to 255.
func ImageAdjustLighting(data NDArray, alpha []float64) NDArray {
	return use("_image_adjust_lighting", "alpha", alpha).of(data)
}

// ImageRandomLighting is image.random_lighting: [ImageAdjustLighting] with normally distributed alphas.
func ImageRandomLighting(ctx context.Context, data NDArray, attrs ...ImageRandomLightingAttrs) NDArray {
	return useWith("_image_random_lighting", attrs).in(ctx, data)
}
