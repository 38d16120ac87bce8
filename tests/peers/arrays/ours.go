package main

import (
	"cmp"
	"fmt"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/fft"
	"github.com/mxnp/mxnp/np/linalg"
	"github.com/mxnp/mxnp/np/random"
)

type array = np.Array

// An expression has up to three operands. Without an into form its result is released instead.
type expression struct {
	plain func(a, b, c array) array
	into  func(o, a, b, c array) error
}

func lookUp(text string, in []array) (e expression, a, b, c array, err error) {
	e, ok := expressions[text]
	if !ok {
		err = fmt.Errorf("no Go code is listed for %s", text)
	}
	in = append(in, array{}, array{}, array{})
	return e, in[0], in[1], in[2], err
}

func allocating(text string, in []array) (trial, error) {
	e, a, b, c, err := lookUp(text, in)
	return trial{func() error { return e.plain(a, b, c).Err() }, func() array { return e.plain(a, b, c) }}, err
}

func reusing(text string, in []array) (trial, error) {
	e, a, b, c, err := lookUp(text, in)
	if err != nil || e.into == nil {
		return trial{func() error { return e.plain(a, b, c).Release() }, func() array { return e.plain(a, b, c) }}, err
	}
	o := np.ZerosLike(e.plain(a, b, c))
	return trial{func() error { return e.into(o, a, b, c) }, func() array { return o }}, nil
}

func released(f func(a array, options ...np.Option) array, options ...np.Option) expression {
	return expression{plain: func(a, _, _ array) array { return f(a, options...) }}
}

func releasedOfTwo(f func(a, b array, options ...np.Option) array, options ...np.Option) expression {
	return expression{plain: func(a, b, _ array) array { return f(a, b, options...) }}
}

func unary(f func(array, ...np.Option) array, into func(o, a array, options ...np.Option) error) expression {
	return expression{released(f).plain, func(o, a, _, _ array) error { return into(o, a) }}
}

func binary(f func(a, b array, options ...np.Option) array, into func(o, a, b array, options ...np.Option) error) expression {
	return expression{releasedOfTwo(f).plain, func(o, a, b, _ array) error { return into(o, a, b) }}
}

func of(f func(a, b, c array) array) expression { return expression{plain: f} }

// keeping returns one of several results, and releases the others.
func keeping(kept array, others ...array) array {
	for _, other := range others {
		_ = other.Release()
	}
	return kept
}

func softmax(a, _, _ array) array {
	e := np.Exp(np.Subtract(a, np.Max(a, np.Axis(-1), np.KeepDims())))
	return np.Divide(e, np.Sum(e, np.Axis(-1), np.KeepDims()))
}

func softmaxInto(o, a, _, _ array) error {
	top := np.Max(a, np.Axis(-1), np.KeepDims())
	err := cmp.Or(np.SubtractInto(o, a, top), np.ExpInto(o, o), top.Release())
	total := np.Sum(o, np.Axis(-1), np.KeepDims())
	return cmp.Or(err, np.DivideInto(o, o, total), total.Release())
}

var generator = random.DefaultRNG(0)

// expressions are listed under their text in arrays.py.
var expressions = map[string]expression{
	"a + b":  binary(np.Add, np.AddInto),
	"a - b":  binary(np.Subtract, np.SubtractInto),
	"a * b":  binary(np.Multiply, np.MultiplyInto),
	"a / b":  binary(np.Divide, np.DivideInto),
	"a // b": binary(np.FloorDivide, np.FloorDivideInto),
	"a % b":  binary(np.Remainder, np.RemainderInto),
	"a ** b": binary(np.Pow, np.PowInto),
	"a < b":  binary(np.Less, np.LessInto),
	"a * 2.5": {
		func(a, _, _ array) array { return np.Multiply(a, 2.5) },
		func(o, a, _, _ array) error { return np.MultiplyInto(o, a, 2.5) },
	},
	"a > 0.5": {
		func(a, _, _ array) array { return np.Greater(a, 0.5) },
		func(o, a, _, _ array) error { return np.GreaterInto(o, a, 0.5) },
	},
	"a + b.T": {
		func(a, b, _ array) array { return np.Add(a, np.Transpose(b)) },
		func(o, a, b, _ array) error { return np.AddInto(o, a, np.Transpose(b)) },
	},
	"a.T.copy()": {
		func(a, _, _ array) array { return np.Copy(np.Transpose(a)) },
		func(o, a, _, _ array) error { return np.CopyTo(o, np.Transpose(a)) },
	},
	"a.astype(float16)": cast(np.Float16),
	"a.astype(float32)": cast(np.Float32),
	"softmax(a)":        {softmax, softmaxInto},

	"sqrt(a)":       unary(np.Sqrt, np.SqrtInto),
	"cbrt(a)":       unary(np.Cbrt, np.CbrtInto),
	"exp(a)":        unary(np.Exp, np.ExpInto),
	"exp2(a)":       unary(np.Exp2, np.Exp2Into),
	"log(a)":        unary(np.Log, np.LogInto),
	"log10(a)":      unary(np.Log10, np.Log10Into),
	"sin(a)":        unary(np.Sin, np.SinInto),
	"tan(a)":        unary(np.Tan, np.TanInto),
	"asin(a)":       unary(np.Asin, np.AsinInto),
	"acos(a)":       unary(np.Acos, np.AcosInto),
	"atan(a)":       unary(np.Atan, np.AtanInto),
	"sinh(a)":       unary(np.Sinh, np.SinhInto),
	"cosh(a)":       unary(np.Cosh, np.CoshInto),
	"tanh(a)":       unary(np.Tanh, np.TanhInto),
	"asinh(a)":      unary(np.Asinh, np.AsinhInto),
	"atanh(a)":      unary(np.Atanh, np.AtanhInto),
	"square(a)":     unary(np.Square, np.SquareInto),
	"isfinite(a)":   unary(np.IsFinite, np.IsFiniteInto),
	"atan2(a, b)":   binary(np.Atan2, np.Atan2Into),
	"hypot(a, b)":   binary(np.Hypot, np.HypotInto),
	"maximum(a, b)": binary(np.Maximum, np.MaximumInto),

	"where(a, b, c)": of(np.Where),
	"clip(a, -1, 1)": of(func(a, _, _ array) array { return np.Clip(a, -1, 1) }),
	"round(a, 2)":    released(np.Round, np.WithDecimals(2)),
	"isclose(a, b)":  releasedOfTwo(np.IsClose),
	"nan_to_num(a)":  released(np.NaNToNum),

	"a.sum()":              released(np.Sum),
	"a.sum(0)":             released(np.Sum, np.Axis(0)),
	"a.sum(1)":             released(np.Sum, np.Axis(1)),
	"a.sum(dtype=float32)": released(np.Sum, np.As(np.Float32)),
	"a.mean()":             released(np.Mean),
	"a.mean(0)":            released(np.Mean, np.Axis(0)),
	"a.max()":              released(np.Max),
	"a.any()":              released(np.Any),
	"a.std()":              released(np.Std),
	"a.std(0)":             released(np.Std, np.Axis(0)),
	"a.var(1)":             released(np.Var, np.Axis(1)),
	"a.argmax()":           released(np.ArgMax),
	"a.argmax(1)":          released(np.ArgMax, np.Axis(1)),
	"a.cumsum()":           released(np.CumSum),
	"a.cumsum(0)":          released(np.CumSum, np.Axis(0)),
	"count_nonzero(a)":     released(np.CountNonZero),
	"nansum(a)":            released(np.NaNSum),
	"nanmax(a)":            released(np.NaNMax),
	"nanmean(a)":           released(np.NaNMean),
	"linalg.norm(a)":       released(linalg.Norm),
	"sort(a)":              released(np.Sort),
	"argsort(a)":           released(np.ArgSort),
	"median(a)":            released(np.Median),
	"percentile(a, 90)":    of(func(a, _, _ array) array { return np.Percentile(a, 90) }),
	"partition(a, 1000)[1000]": of(func(a, _, _ array) array {
		parted := np.Partition(a, []int{1000})
		return keeping(parted.At(np.I(1000)), parted)
	}),
	"unique(a)":                of(func(a, _, _ array) array { return np.Unique(a) }),
	"searchsorted(sort(a), b)": of(func(a, b, _ array) array { return np.SearchSorted(np.Sort(a), b) }),
	"bincount(a)":              released(np.BinCount),
	"histogram(a)[0]":          of(func(a, _, _ array) array { return keeping(np.Histogram(a)) }),
	"a[b]":                     of(func(a, b, _ array) array { return a.At(np.By(b)) }),
	"take(a, b, 0)":            releasedOfTwo(np.Take, np.Axis(0)),
	"take(a, b, 1)":            releasedOfTwo(np.Take, np.Axis(1)),
	"flatnonzero(a)":           of(func(a, _, _ array) array { return np.FlatNonZero(a) }),
	"concatenate([a, b])":      of(func(a, b, _ array) array { return np.Concat([]array{a, b}) }),
	"stack([a, b], 1)":         of(func(a, b, _ array) array { return np.Stack([]array{a, b}, np.Axis(1)) }),
	"repeat(a, 3)":             of(func(a, _, _ array) array { return np.Repeat(a, 3) }),
	"roll(a, 7)":               of(func(a, _, _ array) array { return np.Roll(a, 7) }),
	"pad(a, 3)":                of(func(a, _, _ array) array { return np.Pad(a, 3) }),
	"pad(a, 3, 'reflect')":     of(func(a, _, _ array) array { return np.Pad(a, 3, np.WithMode("reflect")) }),
	"triu(a)":                  released(np.Triu),
	"diff(a)":                  released(np.Diff),
	"gradient(a)":              of(func(a, _, _ array) array { return np.Gradient(a)[0] }),
	"convolve(a, b)":           releasedOfTwo(np.Convolve),
	"outer(a, b)":              releasedOfTwo(np.Outer),
	"dot(a, b)":                releasedOfTwo(np.Dot),
	"arange(1e6)":              of(func(_, _, _ array) array { return np.Arange(1e6) }),
	"linspace(0, 1, 1000000)":  of(func(_, _, _ array) array { return np.Linspace(0, 1, np.WithNum(1e6)) }),
	"ones(1000000)":            of(func(_, _, _ array) array { return np.Ones([]int{1e6}) }),
	"rng.random(1000000)":      of(func(_, _, _ array) array { return generator.Random([]int{1e6}) }),
	"rng.normal(size=1000000)": of(func(_, _, _ array) array { return generator.Normal(0, 1, []int{1e6}) }),
	"rng.permutation(1000000)": of(func(_, _, _ array) array { return generator.Permutation(1000000) }),

	"a @ b": binary(np.MatMul, np.MatMulInto),
	"a.T @ b": {
		func(a, b, _ array) array { return np.MatMul(np.Transpose(a), b) },
		func(o, a, b, _ array) error { return np.MatMulInto(o, np.Transpose(a), b) },
	},
	"a @ b.T": {
		func(a, b, _ array) array { return np.MatMul(a, np.Transpose(b)) },
		func(o, a, b, _ array) error { return np.MatMulInto(o, a, np.Transpose(b)) },
	},

	"fft.fft(a)":         released(fft.FFT),
	"fft.rfft(a)":        released(fft.RFFT),
	"fft.fft2(a)":        released(fft.FFT2),
	"linalg.solve(a, b)": of(func(a, b, _ array) array { return linalg.Solve(a, b) }),
	"linalg.cholesky(a)": released(linalg.Cholesky),
	"linalg.qr(a).R":     of(func(a, _, _ array) array { q, r := linalg.QR(a); return keeping(r, q) }),
	"linalg.svd(a).S":    of(func(a, _, _ array) array { u, s, vh := linalg.SVD(a); return keeping(s, u, vh) }),
	"linalg.eigh(a)[0]":  of(func(a, _, _ array) array { return keeping(linalg.Eigh(a)) }),
}

func cast(dtype np.DType) expression {
	return expression{
		func(a, _, _ array) array { return np.AsType(a, dtype) },
		func(o, a, _, _ array) error { return np.CopyTo(o, a) },
	}
}
