package gorgonia_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/np/interop/gorgonia"
)

var (
	ours     = tensor.WithEngine(gorgonia.Engine{})
	standard = tensor.WithEngine(tensor.StdEng{})
)

// A layout makes a zeroed matrix. The standard engine is trusted only with the first.
type layout func(engine tensor.ConsOpt, dtype tensor.Dtype, rows, columns int) tensor.Tensor

func rowMajor(engine tensor.ConsOpt, dtype tensor.Dtype, rows, columns int) tensor.Tensor {
	return tensor.NewDense(dtype, tensor.Shape{rows, columns}, engine)
}

var layouts = map[string]layout{
	"row-major": rowMajor,
	"column-major": func(engine tensor.ConsOpt, dtype tensor.Dtype, rows, columns int) tensor.Tensor {
		return tensor.NewDense(dtype, tensor.Shape{rows, columns}, engine, tensor.AsFortran(nil))
	},
	"transposed": func(engine tensor.ConsOpt, dtype tensor.Dtype, rows, columns int) tensor.Tensor {
		return transposed(rowMajor(engine, dtype, columns, rows))
	},
	"block": func(engine tensor.ConsOpt, dtype tensor.Dtype, rows, columns int) tensor.Tensor {
		return must(rowMajor(engine, dtype, rows+1, columns+2).Slice(tensor.S(1, rows+1), tensor.S(2, columns+2)))
	},
}

func convert(x float64, dtype tensor.Dtype) any {
	switch dtype {
	case tensor.Bool:
		return x > 0
	case tensor.Complex128:
		return complex(x, 1-x)
	}
	return reflect.ValueOf(x).Convert(dtype.Type).Interface()
}

// filled sets t to small positive numbers, some of which are the same for different seeds.
func filled(t tensor.Tensor, seed int) tensor.Tensor {
	i := 0
	eachIndex(t.Shape(), func(at []int) {
		if i++; t.SetAt(convert(1+float64(i*seed%7)*0.75, t.Dtype()), at...) != nil {
			panic("SetAt failed")
		}
	})
	return t
}

func number(x any) complex128 {
	switch v := reflect.ValueOf(x); {
	case v.CanComplex():
		return v.Complex()
	case v.Kind() == reflect.Bool && v.Bool():
		return 1
	case v.Kind() == reflect.Bool:
		return 0
	default:
		return complex(v.Convert(tensor.Float64.Type).Float(), 0)
	}
}

func checkClose(t *testing.T, what string, got, want tensor.Tensor) {
	t.Helper()
	tolerance := 1e-13
	if want.Dtype() == tensor.Float32 {
		tolerance = 2e-6
	}
	near := func(a, b any) bool {
		gap, size := number(a)-number(b), number(b)
		return math.Hypot(real(gap), imag(gap)) <= tolerance*max(1, math.Hypot(real(size), imag(size)))
	}
	if got.Dtype() != want.Dtype() || !slices.Equal(got.Shape(), want.Shape()) || !slices.EqualFunc(elements(got), elements(want), near) {
		t.Errorf("%s: got %v %v %v\nwant %v %v %v", what, got.Dtype(), got.Shape(), elements(got), want.Dtype(), want.Shape(), elements(want))
	}
}

type operation func(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error)

// elementwise lists the operations as a user calls them, through the package tensor.
func elementwise() map[string]operation {
	all := map[string]operation{
		"Clamp": func(a, _ tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
			return tensor.Clamp(a, convert(2, a.Dtype()), convert(4, a.Dtype()), options...)
		},
	}
	for name, f := range map[string]func(a, b any, options ...tensor.FuncOpt) (tensor.Tensor, error){
		"Add": tensor.Add, "Sub": tensor.Sub, "Mul": tensor.Mul, "Div": tensor.Div, "Pow": tensor.Pow, "Mod": tensor.Mod,
		"MinBetween": tensor.MinBetween, "MaxBetween": tensor.MaxBetween,
		"Lt": tensor.Lt, "Lte": tensor.Lte, "Gt": tensor.Gt, "Gte": tensor.Gte, "ElEq": tensor.ElEq, "ElNe": tensor.ElNe,
	} {
		all[name] = func(a, b tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) { return f(a, b, options...) }
		all[name+" scalar"] = func(a, _ tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
			return f(a, convert(2.5, a.Dtype()), options...)
		}
		all["scalar "+name] = func(a, _ tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
			return f(convert(2.5, a.Dtype()), a, options...)
		}
	}
	for name, f := range map[string]func(a tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error){
		"Neg": tensor.Neg, "Inv": tensor.Inv, "Square": tensor.Square, "Cube": tensor.Cube, "Exp": tensor.Exp, "Tanh": tensor.Tanh,
		"Log": tensor.Log, "Log2": tensor.Log2, "Log10": tensor.Log10, "Sqrt": tensor.Sqrt, "Cbrt": tensor.Cbrt, "InvSqrt": tensor.InvSqrt,
		"Abs": tensor.Abs, "Sign": tensor.Sign,
	} {
		all[name] = func(a, _ tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) { return f(a, options...) }
	}
	for name, f := range map[string]func(tensor.Tensor, int, ...tensor.FuncOpt) (tensor.Tensor, error){"SoftMax": tensor.SoftMax, "LogSoftMax": tensor.LogSoftMax} {
		for _, axis := range []int{0, -1} {
			all[fmt.Sprint(name, axis)] = func(a, _ tensor.Tensor, options ...tensor.FuncOpt) (tensor.Tensor, error) {
				return f(a, axis, options...)
			}
		}
	}
	return all
}

// The standard engine's answer on plain matrices, with no option, is the reference for every layout and option.
func TestElementwiseOnEveryLayoutWithEveryOption(t *testing.T) {
	const rows, columns = 3, 19
	for name, f := range elementwise() {
		for _, dtype := range []tensor.Dtype{tensor.Float32, tensor.Float64} {
			plain := func(seed int) tensor.Tensor { return filled(rowMajor(standard, dtype, rows, columns), seed) }
			want, wantSame := must(f(plain(1), plain(3))), must(f(plain(1), plain(3), tensor.AsSameType()))
			for layoutName, made := range layouts {
				t.Run(fmt.Sprint(name, "/", dtype, "/", layoutName), func(t *testing.T) {
					a, b := filled(made(ours, dtype, rows, columns), 1), filled(rowMajor(ours, dtype, rows, columns), 3)
					fresh := must(f(a, b))
					checkClose(t, "no option", fresh, want)
					if _, ok := fresh.Engine().(gorgonia.Engine); !ok {
						t.Errorf("the result's engine is %T", fresh.Engine())
					}
					checkClose(t, "same type", must(f(a, b, tensor.AsSameType())), wantSame)
					into := func(what string, dst, want tensor.Tensor, options ...tensor.FuncOpt) {
						if must(f(a, b, options...)) != dst {
							t.Errorf("%s: another tensor is returned", what)
						}
						checkClose(t, what, dst, want)
					}
					dst := filled(made(ours, want.Dtype(), rows, columns), 5)
					into("reuse", dst, want, tensor.WithReuse(dst))
					dst = filled(made(ours, dtype, rows, columns), 5)
					into("increment", dst, must(tensor.Add(plain(5), wantSame)), tensor.WithIncr(dst))
					into("reuse, same type", dst, wantSame, tensor.WithReuse(dst), tensor.AsSameType())
					checkClose(t, "the first operand", a, plain(1))
					checkClose(t, "the second operand", b, plain(3))
					into("reuse of the second operand", b, wantSame, tensor.WithReuse(b), tensor.AsSameType())
					filled(b, 3)
					into("increment of the first operand", a, must(tensor.Add(plain(1), wantSame)), tensor.WithIncr(a))
					into("unsafe", filled(a, 1), wantSame, tensor.UseUnsafe())
				})
			}
		}
	}
}

// outcome is what a call did, where the standard engine may also panic.
func outcome(call func() (tensor.Tensor, error)) (result tensor.Tensor, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}

func TestOtherTypesGiveWhatTheStandardEngineGives(t *testing.T) {
	for name, f := range elementwise() {
		for _, dtype := range []tensor.Dtype{tensor.Int, tensor.Int8, tensor.Int64, tensor.Uint16, tensor.Complex128, tensor.Bool} {
			on := func(engine tensor.ConsOpt) (tensor.Tensor, error) {
				return outcome(func() (tensor.Tensor, error) {
					return f(filled(rowMajor(engine, dtype, 2, 9), 1), filled(rowMajor(engine, dtype, 2, 9), 3))
				})
			}
			want, wantErr := on(standard)
			if got, err := on(ours); (err == nil) != (wantErr == nil) {
				t.Errorf("%s of %v: the error is %v, and the standard engine's %v", name, dtype, err, wantErr)
			} else if err == nil {
				checkClose(t, fmt.Sprint(name, " of ", dtype), got, want)
			}
		}
	}
}

func TestCallsMatchTheStandardEngine(t *testing.T) {
	type maker func(seed int, shape ...int) tensor.Tensor
	type result = tensor.Tensor
	for name, call := range map[string]func(m maker) (result, error){
		"reuse":           func(m maker) (result, error) { return tensor.Sub(m(1, 2, 3), m(2, 2, 3), tensor.WithReuse(m(3, 2, 3))) },
		"reshaped reuse":  func(m maker) (result, error) { return tensor.Sub(m(1, 2, 3), m(2, 2, 3), tensor.WithReuse(m(3, 6))) },
		"increment":       func(m maker) (result, error) { return tensor.Div(m(1, 2, 3), m(2, 2, 3), tensor.WithIncr(m(3, 2, 3))) },
		"unary increment": func(m maker) (result, error) { return tensor.Cube(m(1, 2, 3), tensor.WithIncr(m(3, 2, 3))) },
		"unsafe":          func(m maker) (result, error) { return tensor.Sub(m(2), m(1, 2, 3), tensor.UseUnsafe()) },
		"unsafe compare":  func(m maker) (result, error) { return tensor.Gt(m(1, 2, 3), m(3, 2, 3), tensor.UseUnsafe()) },
		"vector, column":  func(m maker) (result, error) { return tensor.Sub(m(1, 5), m(2, 5, 1)) },
		"row, vector":     func(m maker) (result, error) { return tensor.Sub(m(1, 1, 5), m(2, 5), tensor.WithReuse(m(3, 5))) },
		"two scalars":     func(m maker) (result, error) { return tensor.Sub(m(1), m(2)) },
		"FMA":             func(m maker) (result, error) { return tensor.FMA(m(1, 2, 3), m(2, 2, 3), m(3, 2, 3)) },
		"FMA of a scalar": func(m maker) (result, error) { return tensor.FMA(m(1, 2, 3), m(2).Data(), m(3, 2, 3)) },
		"product":         func(m maker) (result, error) { return tensor.MatMul(m(1, 5, 33), m(2, 33, 17)) },
		"product, reused": func(m maker) (result, error) { return tensor.MatMul(m(1, 2, 3), m(2, 3, 4), tensor.WithReuse(m(3, 8))) },
		"product, added": func(m maker) (result, error) {
			return tensor.MatMul(m(1, 2, 3), m(2, 3, 4), tensor.WithIncr(m(3, 2, 4)))
		},
		"matrix, vector": func(m maker) (result, error) { return tensor.MatVecMul(m(1, 5, 33), m(2, 33)) },
		"matrix, row": func(m maker) (result, error) {
			return tensor.MatVecMul(m(1, 5, 3), m(2, 1, 3), tensor.WithIncr(m(3, 5)))
		},
		"vector, matrix":   func(m maker) (result, error) { return tensor.Dot(m(1, 5), m(2, 5, 3)) },
		"contraction":      func(m maker) (result, error) { return tensor.Dot(m(1, 2, 3, 4), m(2, 4, 5)) },
		"sum of all":       func(m maker) (result, error) { return tensor.Sum(m(1, 2, 3, 4)) },
		"sum of two axes":  func(m maker) (result, error) { return tensor.Sum(m(1, 2, 3, 4), 2, 0) },
		"sum of the last":  func(m maker) (result, error) { return tensor.Sum(m(1, 2, 3, 4), 2) },
		"maximum":          func(m maker) (result, error) { return m(1, 3, 4).(*tensor.Dense).Max(0) },
		"minimum":          func(m maker) (result, error) { return m(1, 3, 4).(*tensor.Dense).Min(1) },
		"an inherited one": func(m maker) (result, error) { return tensor.Argmax(m(1, 3, 4), 1) },
		"masked": func(m maker) (result, error) {
			a := m(1, 3).(*tensor.Dense)
			a.SetMask([]bool{false, true, false})
			return tensor.Add(a, m(2, 3), tensor.UseUnsafe())
		},
	} {
		for _, dtype := range []tensor.Dtype{tensor.Float32, tensor.Float64} {
			on := func(engine tensor.ConsOpt) tensor.Tensor {
				return must(call(func(seed int, shape ...int) tensor.Tensor { return filled(tensor.NewDense(dtype, shape, engine), seed) }))
			}
			checkClose(t, name, on(ours), on(standard))
		}
	}
}

func TestProductsAndSumsOfViews(t *testing.T) {
	for _, dtype := range []tensor.Dtype{tensor.Float32, tensor.Complex128} {
		plain := func(seed, rows, columns int) tensor.Tensor {
			return filled(rowMajor(standard, dtype, rows, columns), seed)
		}
		for name, made := range layouts {
			a, b := filled(made(ours, dtype, 5, 7), 1), filled(made(ours, dtype, 7, 3), 2)
			checkClose(t, name, must(tensor.MatMul(a, b)), must(tensor.MatMul(plain(1, 5, 7), plain(2, 7, 3))))
			checkClose(t, name, must(tensor.MatVecMul(a, must(b.Slice(nil, tensor.S(1))))), must(tensor.MatVecMul(plain(1, 5, 7), must(plain(2, 7, 3).Slice(nil, tensor.S(1))).Materialize())))
			if dtype == tensor.Float32 {
				checkClose(t, name, must(tensor.Sum(a, 1)), must(tensor.Sum(plain(1, 5, 7), 1)))
			}
		}
	}
}

func TestAResultMayOverlapItsOperands(t *testing.T) {
	square := func(engine tensor.ConsOpt) tensor.Tensor { return filled(rowMajor(engine, tensor.Float64, 40, 40), 2) }
	a := square(ours)
	checkClose(t, "product", must(tensor.MatMul(a, a, tensor.WithReuse(a))), must(tensor.MatMul(square(standard), square(standard))))

	a = square(ours)
	upper, lower := must(a.Slice(tensor.S(0, 39))), must(a.Slice(tensor.S(1, 40)))
	checkClose(t, "shifted", must(tensor.Neg(upper, tensor.WithReuse(lower))), must(tensor.Neg(must(square(standard).Slice(tensor.S(0, 39))))))

	a = square(ours)
	corner := must(a.Slice(tensor.S(0), tensor.S(0)))
	checkClose(t, "own element", must(tensor.Sub(a, corner, tensor.UseUnsafe())), must(tensor.Sub(square(standard), 2.5)))
}

func TestSpecialValuesFollowIEEE(t *testing.T) {
	vector := func(x ...float64) *tensor.Dense { return tensor.New(tensor.WithBacking(x), ours) }
	got := fmt.Sprint(must(tensor.Div(vector(-1, 0, 1), vector(0, 0, 0))).Data(), must(vector(1, math.NaN(), 2).Max()).Data())
	if want := "[-Inf NaN +Inf] NaN"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadOperandsAreErrorsAndChangeNothing(t *testing.T) {
	matrix := func(dtype tensor.Dtype, rows, columns int) tensor.Tensor {
		return filled(rowMajor(ours, dtype, rows, columns), 1)
	}
	a, narrow := matrix(tensor.Float64, 2, 3), matrix(tensor.Float32, 2, 3)
	failure := func(_ tensor.Tensor, err error) error { return err }
	for name, err := range map[string]error{
		"shapes":            failure(tensor.Add(a, matrix(tensor.Float64, 3, 2), tensor.UseUnsafe())),
		"types":             failure(tensor.Add(a, narrow, tensor.UseUnsafe())),
		"scalar's type":     failure(tensor.Add(a, 1, tensor.UseUnsafe())),
		"reuse's type":      failure(tensor.Add(a, a, tensor.WithReuse(narrow))),
		"reuse's size":      failure(tensor.Exp(matrix(tensor.Float64, 2, 2), tensor.WithReuse(a))),
		"comparison's type": failure(tensor.Lt(a, a, tensor.WithReuse(a))),
		"inner sizes":       failure(tensor.MatMul(a, a)),
		"axis":              failure(tensor.Sum(a, 2)),
		"negative axis":     failure(tensor.Sum(a, -1)),
		"repeated axis":     failure(tensor.Sum(a, 0, 0)),
		"softmax's axis":    failure(tensor.SoftMax(a, -3)),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	checkClose(t, "afterwards", a, matrix(tensor.Float64, 2, 3))
	checkClose(t, "afterwards", narrow, matrix(tensor.Float32, 2, 3))
}

func BenchmarkEngine(b *testing.B) {
	for _, c := range []struct {
		name string
		side int
		call func(x, y, z tensor.Tensor) (tensor.Tensor, error)
	}{
		{"add", 4, func(x, y, z tensor.Tensor) (tensor.Tensor, error) { return tensor.Add(x, y, tensor.WithReuse(z)) }},
		{"add", 64, func(x, y, z tensor.Tensor) (tensor.Tensor, error) { return tensor.Add(x, y, tensor.WithReuse(z)) }},
		{"add", 1000, func(x, y, z tensor.Tensor) (tensor.Tensor, error) { return tensor.Add(x, y, tensor.WithReuse(z)) }},
		{"add-new", 1000, func(x, y, _ tensor.Tensor) (tensor.Tensor, error) { return tensor.Add(x, y) }},
		{"multiply-increment", 1000, func(x, y, z tensor.Tensor) (tensor.Tensor, error) { return tensor.Mul(x, y, tensor.WithIncr(z)) }},
		{"exp", 1000, func(x, _, z tensor.Tensor) (tensor.Tensor, error) { return tensor.Exp(x, tensor.WithReuse(z)) }},
		{"tanh", 1000, func(x, _, z tensor.Tensor) (tensor.Tensor, error) { return tensor.Tanh(x, tensor.WithReuse(z)) }},
		{"sum-rows", 1000, func(x, _, _ tensor.Tensor) (tensor.Tensor, error) { return tensor.Sum(x, 1) }},
		{"softmax", 1000, func(x, _, _ tensor.Tensor) (tensor.Tensor, error) { return tensor.SoftMax(x, 1) }},
		{"matmul", 512, func(x, y, z tensor.Tensor) (tensor.Tensor, error) { return tensor.MatMul(x, y, tensor.WithReuse(z)) }},
	} {
		for _, engine := range []tensor.Engine{tensor.StdEng{}, gorgonia.Engine{}} {
			b.Run(fmt.Sprintf("%s-%d/%T", c.name, c.side, engine), func(b *testing.B) {
				matrix := func(seed int) tensor.Tensor {
					return filled(rowMajor(tensor.WithEngine(engine), tensor.Float32, c.side, c.side), seed)
				}
				x, y, z := matrix(1), matrix(2), matrix(3)
				for b.Loop() {
					must(c.call(x, y, z))
				}
			})
		}
	}
}
