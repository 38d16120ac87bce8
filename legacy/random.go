package legacy

import "context"

// RandomUniform is random_uniform: draws from low up to high. Like all the Random functions that take a
// shape, it reads that as [Zeros] does, takes [As] and [Symbolic], and follows [WithSeed].
func RandomUniform(ctx context.Context, low, high float64, shape []int, options ...Option) NDArray {
	return use("_random_uniform", "low", low, "high", high, "shape", literal(shape)).create(ctx, options)
}

// RandomUniformLike is random.uniform_like: [RandomUniform] with data's shape and dtype.
func RandomUniformLike(ctx context.Context, data NDArray, low, high float64) NDArray {
	return use("_random_uniform_like", "low", low, "high", high).in(ctx, data)
}

// SampleUniform is sample_uniform: [RandomUniform] for each element of its parameters. They have one shape,
// and get no gradient.
func SampleUniform(ctx context.Context, low, high NDArray, attrs ...SampleAttrs) NDArray {
	return useWith("_sample_uniform", attrs).in(ctx, low, high)
}

// RandomPDFUniform is random_pdf_uniform: 1/(high-low), wherever the sample lies. In all the RandomPDF
// functions the parameters have the sizes of the sample's first axes, and the result has its dtype.
func RandomPDFUniform(sample, low, high NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_uniform", attrs).of(sample, low, high)
}

// RandomNormal is random_normal: draws with mean loc and standard deviation scale.
func RandomNormal(ctx context.Context, loc, scale float64, shape []int, options ...Option) NDArray {
	return use("_random_normal", "loc", loc, "scale", scale, "shape", literal(shape)).create(ctx, options)
}

// RandomNormalLike is random.normal_like: [RandomNormal] with data's shape and dtype.
func RandomNormalLike(ctx context.Context, data NDArray, loc, scale float64) NDArray {
	return use("_random_normal_like", "loc", loc, "scale", scale).in(ctx, data)
}

// SampleNormal is sample_normal: [RandomNormal] for each element of its parameters.
func SampleNormal(ctx context.Context, mu, sigma NDArray, attrs ...SampleAttrs) NDArray {
	return useWith("_sample_normal", attrs).in(ctx, mu, sigma)
}

// RandomPDFNormal is random_pdf_normal: the density of [SampleNormal].
func RandomPDFNormal(sample, mu, sigma NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_normal", attrs).of(sample, mu, sigma)
}

// RandomGamma is random_gamma: draws with shape alpha and scale beta.
func RandomGamma(ctx context.Context, alpha, beta float64, shape []int, options ...Option) NDArray {
	return use("_random_gamma", "alpha", alpha, "beta", beta, "shape", literal(shape)).create(ctx, options)
}

// RandomGammaLike is random.gamma_like: [RandomGamma] with data's shape and dtype.
func RandomGammaLike(ctx context.Context, data NDArray, alpha, beta float64) NDArray {
	return use("_random_gamma_like", "alpha", alpha, "beta", beta).in(ctx, data)
}

// SampleGamma is sample_gamma: [RandomGamma] for each element of its parameters.
func SampleGamma(ctx context.Context, alpha, beta NDArray, attrs ...SampleAttrs) NDArray {
	return useWith("_sample_gamma", attrs).in(ctx, alpha, beta)
}

// RandomPDFGamma is random_pdf_gamma: the density of [SampleGamma], but as in MXNet with beta as a rate.
func RandomPDFGamma(sample, alpha, beta NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_gamma", attrs).of(sample, alpha, beta)
}

// RandomExponential is random_exponential: draws with rate lam, and so with mean 1/lam.
func RandomExponential(ctx context.Context, lam float64, shape []int, options ...Option) NDArray {
	return use("_random_exponential", "lam", lam, "shape", literal(shape)).create(ctx, options)
}

// RandomExponentialLike is random.exponential_like: [RandomExponential] with data's shape and dtype.
func RandomExponentialLike(ctx context.Context, data NDArray, lam float64) NDArray {
	return use("_random_exponential_like", "lam", lam).in(ctx, data)
}

// SampleExponential is sample_exponential: [RandomExponential] for each element of its parameters.
func SampleExponential(ctx context.Context, lam NDArray, attrs ...SampleAttrs) NDArray {
	return useWith("_sample_exponential", attrs).in(ctx, lam)
}

// RandomPDFExponential is random_pdf_exponential: the density of [SampleExponential].
func RandomPDFExponential(sample, lam NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_exponential", attrs).of(sample, lam)
}

// RandomPoisson is random_poisson: counts with mean lam.
func RandomPoisson(ctx context.Context, lam float64, shape []int, options ...Option) NDArray {
	return use("_random_poisson", "lam", lam, "shape", literal(shape)).create(ctx, options)
}

// RandomPoissonLike is random.poisson_like: [RandomPoisson] with data's shape and dtype.
func RandomPoissonLike(ctx context.Context, data NDArray, lam float64) NDArray {
	return use("_random_poisson_like", "lam", lam).in(ctx, data)
}

// SamplePoisson is sample_poisson: [RandomPoisson] for each element of its parameters.
func SamplePoisson(ctx context.Context, lam NDArray, attrs ...SampleAttrs) NDArray {
	return useWith("_sample_poisson", attrs).in(ctx, lam)
}

// RandomPDFPoisson is random_pdf_poisson: the probabilities of [SamplePoisson].
func RandomPDFPoisson(sample, lam NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_poisson", attrs).of(sample, lam)
}

// RandomNegativeBinomial is random_negative_binomial: counts of the failures before k successes of probability p.
func RandomNegativeBinomial(ctx context.Context, k int, p float64, shape []int, options ...Option) NDArray {
	return use("_random_negative_binomial", "k", k, "p", p, "shape", literal(shape)).create(ctx, options)
}

// RandomNegativeBinomialLike is random.negative_binomial_like: [RandomNegativeBinomial] with data's shape and dtype.
func RandomNegativeBinomialLike(ctx context.Context, data NDArray, k int, p float64) NDArray {
	return use("_random_negative_binomial_like", "k", k, "p", p).in(ctx, data)
}

// SampleNegativeBinomial is sample_negative_binomial: [RandomNegativeBinomial] for each element of its parameters.
func SampleNegativeBinomial(ctx context.Context, k, p NDArray, attrs ...SampleAttrs) NDArray {
	return useWith("_sample_negative_binomial", attrs).in(ctx, k, p)
}

// RandomPDFNegativeBinomial is random_pdf_negative_binomial: the probabilities of [SampleNegativeBinomial].
func RandomPDFNegativeBinomial(sample, k, p NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_negative_binomial", attrs).of(sample, k, p)
}

// RandomGeneralizedNegativeBinomial is random_generalized_negative_binomial: counts with mean mu and
// variance mu + alpha*mu*mu.
func RandomGeneralizedNegativeBinomial(ctx context.Context, mu, alpha float64, shape []int, options ...Option) NDArray {
	return use("_random_generalized_negative_binomial", "mu", mu, "alpha", alpha, "shape", literal(shape)).create(ctx, options)
}

// RandomGeneralizedNegativeBinomialLike is random.generalized_negative_binomial_like:
// [RandomGeneralizedNegativeBinomial] with data's shape and dtype.
func RandomGeneralizedNegativeBinomialLike(ctx context.Context, data NDArray, mu, alpha float64) NDArray {
	return use("_random_generalized_negative_binomial_like", "mu", mu, "alpha", alpha).in(ctx, data)
}

// SampleGeneralizedNegativeBinomial is sample_generalized_negative_binomial:
// [RandomGeneralizedNegativeBinomial] for each element of its parameters.
func SampleGeneralizedNegativeBinomial(ctx context.Context, mu, alpha NDArray, attrs ...SampleAttrs) NDArray {
	return useWith("_sample_generalized_negative_binomial", attrs).in(ctx, mu, alpha)
}

// RandomPDFGeneralizedNegativeBinomial is random_pdf_generalized_negative_binomial:
// the probabilities of [SampleGeneralizedNegativeBinomial].
func RandomPDFGeneralizedNegativeBinomial(sample, mu, alpha NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_generalized_negative_binomial", attrs).of(sample, mu, alpha)
}

// RandomPDFDirichlet is random_pdf_dirichlet, of the vectors along the last axes of sample and alpha.
// The result lacks that axis.
func RandomPDFDirichlet(sample, alpha NDArray, attrs ...PDFAttrs) NDArray {
	return useWith("_random_pdf_dirichlet", attrs).of(sample, alpha)
}

// RandomRandInt is random_randint: integers from low up to high, which is left out. It is int32 by default.
func RandomRandInt(ctx context.Context, low, high int, shape []int, options ...Option) NDArray {
	return use("_random_randint", "low", low, "high", high, "shape", literal(shape)).create(ctx, options)
}

// SampleMultinomial is sample_multinomial: positions along data's last axis, int32 by default, drawn in
// proportion to it.
func SampleMultinomial(ctx context.Context, data NDArray, attrs ...SampleMultinomialAttrs) NDArray {
	return useWith("_sample_multinomial", attrs).in(ctx, data)
}

// SampleMultinomialWithProb is sample_multinomial with get_prob: [SampleMultinomial], and the logarithm of
// each draw's probability, which has a gradient.
func SampleMultinomialWithProb(ctx context.Context, data NDArray, attrs ...SampleMultinomialAttrs) (draws, logProb NDArray) {
	both := useWith("_sample_multinomial", attrs, "get_prob", true).outputs(ctx, 2, data)
	return both[0], both[1]
}

// Shuffle is shuffle: a copy of data with its first axis in random order. Unlike MXNet's it has a gradient.
func Shuffle(ctx context.Context, data NDArray) NDArray { return use("_shuffle").in(ctx, data) }
