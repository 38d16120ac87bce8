package nn_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/nn"
	"github.com/mxnp/mxnp/np/nptest"
)

type arrays = []np.Array

var (
	none       np.Array
	stride21   = nn.WithStride(2, 1)
	padding1   = nn.WithPadding(1)
	square2    = []int{2, 2}
	eachSample = nn.WithReduction("none")
)

func list(results ...np.Array) arrays { return results }

// calls has the Go for each case in tests/fixtures/nn_functions.py, but for the optimizers.
var calls = map[string]func(x arrays) arrays{
	"Dense": func(x arrays) arrays { return list(nn.Dense(x[0], x[1], x[2])) },
	"Conv": func(x arrays) arrays {
		return list(nn.Conv(x[0], x[1], x[2], stride21, padding1, nn.WithDilation(2), nn.WithGroups(2)))
	},
	"Conv end padding": func(x arrays) arrays { return list(nn.Conv(x[0], x[1], none, nn.WithEndPadding(1))) },
	"ConvTranspose": func(x arrays) arrays {
		return list(nn.ConvTranspose(x[0], x[1], x[2], stride21, padding1, nn.WithOutputPadding(1, 0)))
	},
	"Embedding": func(x arrays) arrays { return list(nn.Embedding(x[0], x[1], np.WithMode("clip"))) },

	"MaxPool": func(x arrays) arrays { return list(nn.MaxPool(x[0], square2, nn.WithCeilMode(true))) },
	"AvgPool": func(x arrays) arrays { return list(nn.AvgPool(x[0], square2, stride21, padding1)) },
	"AvgPool without padding": func(x arrays) arrays {
		return list(nn.AvgPool(x[0], square2, stride21, padding1, nn.WithCountPadding(false)))
	},
	"SumPool": func(x arrays) arrays { return list(nn.SumPool(x[0], []int{2}, nn.WithStride(1))) },
	"global pools": func(x arrays) arrays {
		return list(nn.GlobalMaxPool(x[0]), nn.GlobalAvgPool(x[0]), nn.GlobalSumPool(x[0]))
	},
	"AdaptiveAvgPool": func(x arrays) arrays { return list(nn.AdaptiveAvgPool(x[0], []int{2, 3})) },
	"AdaptiveMaxPool": func(x arrays) arrays { return list(nn.AdaptiveMaxPool(x[0], square2)) },

	"BatchNorm": func(x arrays) arrays {
		return list(nn.BatchNorm(x[0], x[1], x[2], x[3], x[4], np.Axis(-1), nn.WithEps(1e-3)))
	},
	"BatchNorm training": func(x arrays) arrays {
		mean, variance := nn.BatchStats(x[0])
		return list(nn.BatchNorm(x[0], x[1], x[2], mean, variance, np.As(x[0].DType())))
	},
	"LayerNorm":          func(x arrays) arrays { return list(nn.LayerNorm(x[0], x[1], x[2])) },
	"LayerNorm two axes": func(x arrays) arrays { return list(nn.LayerNorm(x[0], x[1], none, np.Axis(1, 2))) },
	"InstanceNorm":       func(x arrays) arrays { return list(nn.InstanceNorm(x[0], x[1], x[2])) },
	"GroupNorm":          func(x arrays) arrays { return list(nn.GroupNorm(x[0], x[1], none, 2)) },
	"LRN":                func(x arrays) arrays { return list(nn.LRN(x[0], 3, 0.5, 0.75, 1)) },
	"L2Normalize":        func(x arrays) arrays { return list(nn.L2Normalize(x[0], np.Axis(1))) },

	"activations": func(in arrays) arrays {
		x := in[0]
		return list(nn.LeakyReLU(x, 0.1), nn.ELU(x, 0.1), nn.SELU(x), nn.GELU(x), nn.ReLU(x), nn.Sigmoid(x),
			nn.Softplus(x), nn.Softsign(x), nn.SiLU(x), nn.HardSigmoid(x, 0.7, 0.5), nn.Erf(x))
	},
	"PReLU":     func(x arrays) arrays { return list(nn.PReLU(x[0], x[1])) },
	"softmaxes": func(x arrays) arrays { return list(nn.Softmax(x[0]), nn.LogSoftmax(x[0], np.Axis(0))) },

	"Resize nearest":        func(x arrays) arrays { return list(nn.Resize(x[0], []int{4, 4})) },
	"Resize nearest uneven": func(x arrays) arrays { return list(nn.Resize(x[0], []int{5})) },
	"Resize linear": func(x arrays) arrays {
		size, linear := []int{3, 2}, np.WithMode("linear")
		return list(nn.Resize(x[0], size, linear), nn.Resize(x[0], size, linear, nn.WithAlignCorners(true)))
	},
	"GridSample":           func(x arrays) arrays { return list(nn.GridSample(x[0], x[1], nn.WithAlignCorners(true))) },
	"GridSample unaligned": func(x arrays) arrays { return list(nn.GridSample(x[0], x[1])) },
	"GridSample nearest border": func(x arrays) arrays {
		return list(nn.GridSample(x[0], x[1], np.WithMode("nearest"), nn.WithBorder(true), nn.WithAlignCorners(true)))
	},
	"AffineGrid": func(x arrays) arrays { return list(nn.AffineGrid(x[0], 2, 3, nn.WithAlignCorners(true))) },
	"Unfold":     func(x arrays) arrays { return list(nn.Unfold(x[0], square2, stride21, padding1)) },
	"Fold":       func(x arrays) arrays { return list(nn.Fold(x[0], square2, square2, stride21, padding1)) },
	"Correlation": func(x arrays) arrays {
		return list(nn.Correlation(x[0], x[1], 1, 2, nn.WithDisplacementStride(2), nn.WithStride(2), nn.WithPadding(2), np.WithMode("difference")))
	},

	"RNN tanh": func(x arrays) arrays { return list(nn.RNN(x[0], weights(x[2:]), nn.WithState(x[1]))) },
	"RNN relu": func(x arrays) arrays {
		return list(nn.RNN(x[0], weights(x[2:]), nn.WithState(x[1]), nn.WithActivation("relu")))
	},
	"GRU": func(x arrays) arrays {
		return list(nn.GRU(x[0], weights(x[1:]), nn.WithLengths(x[5]), nn.WithReverse(true)))
	},
	"LSTM": func(x arrays) arrays {
		w := nn.RecurrentWeights{Input: x[3], Hidden: x[4], Projection: x[5], InputBias: x[6], HiddenBias: x[7]}
		return list(nn.LSTM(x[0], w, nn.WithState(x[1]), nn.WithCellState(x[2])))
	},
	"LSTM clipped": func(x arrays) arrays {
		return list(nn.LSTM(x[0], nn.RecurrentWeights{Input: x[1], Hidden: x[2]}, nn.WithCellClip(-0.2, 0.1, true)))
	},

	"CrossEntropy": func(x arrays) arrays {
		return list(nn.CrossEntropy(x[0], x[1], eachSample), nn.CrossEntropy(x[0], x[1], nn.WithReduction("sum")), nn.CrossEntropy(x[0], x[1]))
	},
	"CrossEntropy probabilities": func(x arrays) arrays { return list(nn.CrossEntropy(x[0], x[1], np.Axis(0), eachSample)) },
	"CrossEntropy smoothed": func(x arrays) arrays {
		return list(nn.CrossEntropy(x[0], x[1], nn.WithLabelSmoothing(0.2), nn.WithIgnoreLabel(-100)))
	},
	"distances": func(x arrays) arrays {
		return list(nn.MSELoss(x[0], x[1]), nn.L1Loss(x[0], x[1]), nn.HuberLoss(x[0], x[1], 0.5), nn.BinaryCrossEntropy(x[0], x[1]))
	},
	"CTCLoss": func(x arrays) arrays {
		return list(nn.CTCLoss(x[0], x[1], nn.WithLengths(x[2]), nn.WithLabelLengths(x[3]), nn.WithBlank(-1), eachSample))
	},
}

func weights(w arrays) nn.RecurrentWeights {
	return nn.RecurrentWeights{Input: w[0], Hidden: w[1], InputBias: w[2], HiddenBias: w[3]}
}

type recordedArray struct {
	DType string
	Shape []int
	Data  []float64
}

// recorded returns a case's inputs and outputs, with their floats as dtype.
func recorded(t *testing.T, name string, dtype np.DType) (inputs, outputs arrays) {
	t.Helper()
	cases, err := recordedCases()
	if err != nil || len(cases[name].Outputs) == 0 {
		t.Fatalf("no recorded case %q: %v", name, err)
	}
	load := func(from []recordedArray) (to arrays) {
		for _, a := range from {
			own := dtype
			if a.DType == "int64" {
				own = np.Int64
			}
			to = append(to, np.AsType(np.Reshape(np.FromSlice(a.Data), a.Shape), own))
		}
		return to
	}
	return load(cases[name].Inputs), load(cases[name].Outputs)
}

var recordedCases = sync.OnceValues(func() (cases map[string]struct{ Inputs, Outputs []recordedArray }, err error) {
	text, err := os.ReadFile("testdata/mxnet.json")
	if err != nil {
		return nil, err
	}
	return cases, json.Unmarshal(text, &cases)
})

func wantClose(t *testing.T, what string, want, got np.Array, tolerance float64) {
	t.Helper()
	if got.Err() == nil && got.NDim() == 0 { // MXNet gives a scalar as (1).
		want = np.Reshape(want, nil)
	}
	if diff := cmp.Diff(want, got, nptest.Close(tolerance, tolerance)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestFunctionsGiveMXNetsAnswers(t *testing.T) {
	for name, f := range calls {
		t.Run(name, func(t *testing.T) {
			for dtype, tolerance := range map[np.DType]float64{np.Float16: 2e-2, np.Float32: 1e-5, np.Float64: 1e-5} {
				inputs, want := recorded(t, name, dtype)
				for how, got := range map[string]arrays{"eager": f(inputs), "compiled": np.Compile(f)(inputs)} {
					for i := range want {
						wantClose(t, fmt.Sprint(how, " ", dtype, " result ", i), want[i], got[i], tolerance)
						y := face.Value(got[i])
						if y.IsReadOnly() || slices.ContainsFunc(face.Values(inputs), func(x core.Value) bool { return core.MayShareMemory(x, y) }) {
							t.Errorf("%s result %d is not a new array", how, i)
						}
					}
				}
			}
		})
	}
}

// score folds a function's results into one number, in which each element has a weight of its own.
func score(results arrays) np.Array {
	total := np.Zeros(nil)
	for i, y := range results {
		factors := make([]float64, y.Size())
		for j := range factors {
			factors[j] = math.Sin(float64(1 + i + 3*j))
		}
		total = np.Add(total, np.Sum(np.Multiply(y, np.Reshape(np.FromSlice(factors), y.Shape()))))
	}
	return total
}

func elements(t *testing.T, x np.Array) []float64 {
	t.Helper()
	data, err := np.ToSlice[float64](np.AsType(x, np.Float64))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	const step = 1e-6
	for name, f := range calls {
		t.Run(name, func(t *testing.T) {
			inputs, _ := recorded(t, name, np.Float64)
			for i, x := range inputs {
				if !x.DType().IsFloat() {
					continue
				}
				at := func(x np.Array) np.Array { return score(f(slices.Replace(slices.Clone(inputs), i, i+1, x))) }
				slopes := make([]float64, x.Size())
				for j := range slopes {
					moved := func(by float64) float64 {
						data := elements(t, x)
						data[j] += by
						return elements(t, at(np.Reshape(np.FromSlice(data), x.Shape())))[0]
					}
					slopes[j] = (moved(step) - moved(-step)) / (2 * step)
				}
				want := np.Reshape(np.FromSlice(slopes), x.Shape())
				wantClose(t, fmt.Sprint("gradient ", i), want, np.Grad(at)(x), 1e-6)
				wantClose(t, fmt.Sprint("compiled gradient ", i), want, np.Compile(np.Grad(at))(x), 1e-6)
			}
		})
	}
}

func TestBadInputsGiveErrors(t *testing.T) {
	failed := np.Reshape(np.Zeros([]int{3}), []int{2})
	for name, f := range calls {
		t.Run(name, func(t *testing.T) {
			inputs, _ := recorded(t, name, np.Float32)
			for i, x := range inputs {
				with := func(x np.Array) arrays { return f(slices.Replace(slices.Clone(inputs), i, i+1, x)) }
				for _, y := range with(failed) {
					if y.Err() != failed.Err() { //nolint:errorlint // The very same error is passed on.
						t.Errorf("a failed input %d gave %v", i, y.Err())
					}
				}
				odd := arrays{none, np.Zeros(nil), np.Zeros([]int{0}), np.Ones([]int{1, 1, 1, 1, 1, 1}), np.AsType(x, np.Complex64), np.AsType(x, np.Bool)}
				for axis := range x.NDim() {
					for _, size := range []int{0, 7} {
						odd = append(odd, np.Ones(slices.Replace(x.Shape(), axis, axis+1, size), np.As(x.DType())))
					}
				}
				for _, x := range odd {
					for _, y := range with(x) {
						if err := new(*core.Error); y.Err() != nil && (!errors.As(y.Err(), err) || (*err).Kind == nil) {
							t.Errorf("input %d as %v gave an error without a kind: %v", i, face.Value(x), y.Err())
						}
					}
				}
			}
		})
	}
}
