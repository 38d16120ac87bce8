package legacy

import "context"

// Dot is dot: it sums over the last axis of lhs and the first of rhs, unlike NumPy's. TransposeA takes
// the first of lhs instead, and TransposeB the last of rhs. Two vectors give shape (1,).
func Dot(lhs, rhs NDArray, attrs ...DotAttrs) NDArray { return useWith("dot", attrs).of(lhs, rhs) }

// BatchDot is batch_dot: the products of matrices (batch..., m, k) and (batch..., k, n). The batch
// axes are equal, and there is at least one.
func BatchDot(lhs, rhs NDArray, attrs ...DotAttrs) NDArray {
	return useWith("batch_dot", attrs).of(lhs, rhs)
}

// KhatriRao is khatri_rao: the Kronecker products of the matrices' columns, of which they have equally many.
func KhatriRao(matrices ...NDArray) NDArray {
	return use("khatri_rao", "num_args", len(matrices)).of(matrices...)
}

// LinalgGemm is linalg_gemm: Alpha a b + Beta c. Like all the linalg operators it takes floats, whose
// last two axes are matrices, and it does not broadcast. Axis names another axis for the rows.
func LinalgGemm(a, b, c NDArray, attrs ...LinalgGemmAttrs) NDArray {
	return useWith("_linalg_gemm", attrs).of(a, b, c)
}

// LinalgGemm2 is linalg_gemm2: [LinalgGemm] without c.
func LinalgGemm2(a, b NDArray, attrs ...LinalgGemm2Attrs) NDArray {
	return useWith("_linalg_gemm2", attrs).of(a, b)
}

// LinalgSyrk is linalg_syrk: Alpha times a times its transpose, which comes first with Transpose.
func LinalgSyrk(a NDArray, attrs ...LinalgSyrkAttrs) NDArray {
	return useWith("_linalg_syrk", attrs).of(a)
}

// LinalgTrmm is linalg_trmm: Alpha a b, or with RightSide Alpha b a, reading one triangle of a.
func LinalgTrmm(a, b NDArray, attrs ...LinalgTriangularAttrs) NDArray {
	return useWith("_linalg_trmm", attrs).of(a, b)
}

// LinalgTrsm is linalg_trsm: [LinalgTrmm] with the inverse of that triangle.
func LinalgTrsm(a, b NDArray, attrs ...LinalgTriangularAttrs) NDArray {
	return useWith("_linalg_trsm", attrs).of(a, b)
}

// LinalgPotrf is linalg_potrf: the Cholesky factor of a, which must be positive definite.
func LinalgPotrf(a NDArray, attrs ...LinalgCholeskyAttrs) NDArray {
	return useWith("_linalg_potrf", attrs).of(a)
}

// LinalgPotri is linalg_potri: the inverse of the matrix whose Cholesky factor is a.
func LinalgPotri(a NDArray, attrs ...LinalgCholeskyAttrs) NDArray {
	return useWith("_linalg_potri", attrs).of(a)
}

// LinalgInverse is linalg_inverse. A singular matrix is an error.
func LinalgInverse(a NDArray) NDArray { return use("_linalg_inverse").of(a) }

// LinalgDet is linalg_det. One matrix gives shape (1,), or () with np_shape on.
func LinalgDet(ctx context.Context, a NDArray) NDArray { return use("_linalg_det").in(ctx, a) }

// LinalgSLogDet is linalg_slogdet: the sign of [LinalgDet], and the logarithm of its magnitude.
func LinalgSLogDet(ctx context.Context, a NDArray) (sign, logAbsDet NDArray) {
	out := use("_linalg_slogdet").outputs(ctx, 2, a)
	return out[0], out[1]
}

// LinalgGelqf is linalg_gelqf: a, which is no taller than wide, is the lower triangular l times q,
// whose rows are orthonormal.
func LinalgGelqf(a NDArray) (q, l NDArray) {
	out := use("_linalg_gelqf").outputs(context.Background(), 2, a)
	return out[0], out[1]
}

// LinalgSyevd is linalg_syevd: the eigenvectors of a symmetric matrix, as rows whose largest element is
// positive, and its ascending eigenvalues.
func LinalgSyevd(a NDArray) (vectors, values NDArray) {
	out := use("_linalg_syevd").outputs(context.Background(), 2, a)
	return out[0], out[1]
}

// LinalgSumLogDiag is linalg_sumlogdiag: the sum of the logarithms of each diagonal. One matrix gives shape (1,).
func LinalgSumLogDiag(a NDArray) NDArray { return use("_linalg_sumlogdiag").of(a) }

// LinalgExtractDiag is linalg_extractdiag: a copy of a diagonal of square matrices.
func LinalgExtractDiag(a NDArray, attrs ...LinalgDiagAttrs) NDArray {
	return useWith("_linalg_extractdiag", attrs).of(a)
}

// LinalgMakeDiag is linalg_makediag, which puts back among zeros what [LinalgExtractDiag] takes.
func LinalgMakeDiag(a NDArray, attrs ...LinalgDiagAttrs) NDArray {
	return useWith("_linalg_makediag", attrs).of(a)
}

// LinalgExtractTrian is linalg_extracttrian: a triangle of square matrices, packed by rows if it is the
// lower and by columns if the upper. An Offset other than 0 chooses the side by its sign.
func LinalgExtractTrian(a NDArray, attrs ...LinalgTrianAttrs) NDArray {
	return useWith("_linalg_extracttrian", attrs).of(a)
}

// LinalgMakeTrian is linalg_maketrian, which puts back among zeros what [LinalgExtractTrian] takes.
func LinalgMakeTrian(a NDArray, attrs ...LinalgTrianAttrs) NDArray {
	return useWith("_linalg_maketrian", attrs).of(a)
}

// FFT is contrib.fft: the transform of the real last axis, as alternating real and imaginary parts.
// MXNet has it only on a GPU.
func FFT(data NDArray) NDArray { return use("_contrib_fft").of(data) }

// IFFT is contrib.ifft: the real part of the inverse of [FFT], not divided by the length.
func IFFT(data NDArray) NDArray { return use("_contrib_ifft").of(data) }

// InterleavedMatMulSelfAttQK is contrib.interleaved_matmul_selfatt_qk: the products of queries and
// keys, over the square root of a head's size, as (batch*heads, length, length). The input is
// (length, batch, heads*3*size), with each head's queries, keys and values together.
func InterleavedMatMulSelfAttQK(queriesKeysValues NDArray, heads int) NDArray {
	return use("_contrib_interleaved_matmul_selfatt_qk", "heads", heads).of(queriesKeysValues)
}

// InterleavedMatMulSelfAttValAtt is contrib.interleaved_matmul_selfatt_valatt: the values weighted by
// attention, as (length, batch, heads*size). See [InterleavedMatMulSelfAttQK] for the layouts.
func InterleavedMatMulSelfAttValAtt(queriesKeysValues, attention NDArray, heads int) NDArray {
	return use("_contrib_interleaved_matmul_selfatt_valatt", "heads", heads).of(queriesKeysValues, attention)
}

// InterleavedMatMulEncDecQK is contrib.interleaved_matmul_encdec_qk: [InterleavedMatMulSelfAttQK] for
// queries (length, batch, heads*size) and keysValues (other length, batch, heads*2*size).
func InterleavedMatMulEncDecQK(queries, keysValues NDArray, heads int) NDArray {
	return use("_contrib_interleaved_matmul_encdec_qk", "heads", heads).of(queries, keysValues)
}

// InterleavedMatMulEncDecValAtt is contrib.interleaved_matmul_encdec_valatt:
// [InterleavedMatMulSelfAttValAtt] for the layouts of [InterleavedMatMulEncDecQK].
func InterleavedMatMulEncDecValAtt(keysValues, attention NDArray, heads int) NDArray {
	return use("_contrib_interleaved_matmul_encdec_valatt", "heads", heads).of(keysValues, attention)
}
