package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/compat"
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/cuda"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
	"github.com/mxnp/mxnp/legacy/onnx"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/nn"
	"github.com/mxnp/mxnp/np/random"
	"github.com/mxnp/mxnp/shapeflags"
)

// unmade holds the types that only a constructor makes useful, with words that their errors must have.
var unmade = map[reflect.Type]string{
	reflect.TypeFor[*core.GradientProgram](): "nil or zero",
	reflect.TypeFor[*core.Program]():         "nil or zero",
	reflect.TypeFor[*core.Pullback]():        "nil or zero",
	reflect.TypeFor[*cuda.Device]():          "cuda.Open",
	reflect.TypeFor[*legacy.Executor]():      "executor is nil or zero",
	reflect.TypeFor[*legacy.Graph]():         "graph is nil or zero",
	reflect.TypeFor[*legacy.Model]():         "model is nil or zero",
	reflect.TypeFor[*nn.Optimizer]():         "NewSGD",
	reflect.TypeFor[*random.Generator]():     "DefaultRNG",
}

// plain holds the other types with methods. Their zero values mean something, if only an absent array.
var plain = []any{
	compat.Rules(0), (*core.Error)(nil), core.BF16(0), core.DType(0), core.PartialShape{}, core.Shape{}, core.Value{},
	driver.Callback{}, driver.Conv{}, driver.ConvTranspose{}, driver.ConvWeightGradient{}, driver.Gather{}, driver.Iota{},
	driver.Map{}, driver.MatMul{}, driver.Pool{}, driver.Reduce{}, driver.Scan{}, driver.Scatter{}, driver.Softmax{},
	driver.Sort{}, driver.Uniform{}, driver.Unpool{}, op.Code(0), op.Reduction(0), op.Window{},
	strided.Array{}, strided.Layout{}, strided.Type(0), legacy.NDArray{}, np.Array{},
	(*shapeflags.Audit)(nil), shapeflags.Finding{}, shapeflags.Mode(0),
}

func TestEveryTypeWithMethodsIsTried(t *testing.T) {
	tried := []string{
		"*kernels.Filter", // by a test of its own
		"gorgonia.Engine", // whose zero value is the one that all its package's tests use
	}
	for typ := range unmade {
		tried = append(tried, typ.String())
	}
	for _, x := range plain {
		tried = append(tried, reflect.TypeOf(x).String())
	}
	list, err := os.ReadFile("library.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile(`pkg (\S+), method \((\*?)(\S+)\)`).FindAllStringSubmatch(string(list), -1) {
		if name := m[2] + path.Base(m[1]) + "." + m[3]; !slices.Contains(tried, name) {
			t.Errorf("add %s to unmade or plain", name)
			tried = append(tried, name)
		}
	}
}

// zeros returns the zero value of a type and, for a pointer, one to a zero value.
func zeros(typ reflect.Type) map[string]reflect.Value {
	if typ.Kind() != reflect.Pointer {
		return map[string]reflect.Value{"zero": reflect.Zero(typ)}
	}
	return map[string]reflect.Value{"nil": reflect.Zero(typ), "zero": reflect.New(typ.Elem())}
}

// callMethods calls each method of a type's zeros, and passes on every error among the results, nil ones too.
func callMethods(t *testing.T, typ reflect.Type, check func(*testing.T, error)) {
	for state, receiver := range zeros(typ) {
		for method, f := range receiver.Methods() {
			t.Run(fmt.Sprintf("%s %v.%s", state, typ, method.Name), func(t *testing.T) {
				defer func() {
					if cause := recover(); cause != nil {
						t.Error("panic:", cause)
					}
				}()
				for i, result := range f.Call(arguments(t, f.Type())) {
					switch x := result.Interface().(type) {
					case interface{ Err() error }:
						check(t, x.Err())
					default:
						if f.Type().Out(i) == reflect.TypeFor[error]() {
							err, _ := x.(error)
							check(t, err)
						}
					}
				}
			})
		}
	}
}

type printer struct{ io.Writer }

func (printer) Width() (int, bool)     { return 0, false }
func (printer) Precision() (int, bool) { return 0, false }
func (printer) Flag(int) bool          { return true }

// arguments returns arguments that are valid for most methods, so that the receiver is what fails.
func arguments(t *testing.T, f reflect.Type) (args []reflect.Value) {
	valid := map[reflect.Type]any{
		reflect.TypeFor[context.Context](): t.Context(),
		reflect.TypeFor[fmt.State]():       printer{io.Discard},
		reflect.TypeFor[rune]():            'v',
		reflect.TypeFor[string]():          filepath.Join(t.TempDir(), "name"),
		reflect.TypeFor[int]():             1,
		reflect.TypeFor[any]():             1,
		reflect.TypeFor[np.Array]():        np.FromSlice([]float64{0.5, 0.5}),
	}
	for i := range f.NumIn() {
		if x, ok := valid[f.In(i)]; ok {
			args = append(args, reflect.ValueOf(x))
		} else if !f.IsVariadic() || i < f.NumIn()-1 {
			args = append(args, reflect.Zero(f.In(i)))
		}
	}
	return args
}

func wantCause(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("the error is %v, and should say %q", err, cause)
	}
}

func TestMethodsOfUnmadeValuesNameTheCause(t *testing.T) {
	for typ, cause := range unmade {
		callMethods(t, typ, func(t *testing.T, err error) { wantCause(t, err, cause) })
	}
}

func TestMethodsOfZeroValuesDoNotPanic(t *testing.T) {
	for _, x := range plain {
		callMethods(t, reflect.TypeOf(x), func(*testing.T, error) {})
	}
}

func TestFunctionsRefuseUnmadeValues(t *testing.T) {
	ctx, dir, x := t.Context(), t.TempDir(), np.Ones([]int{2})
	failure := func(_ any, err error) error { return err }
	for _, m := range []*legacy.Model{nil, {}} {
		for _, err := range []error{
			failure(migrate.Audit(m, nil)),
			failure(migrate.Generate(ctx, m, filepath.Join(dir, "net"), nil)),
			failure(onnx.Export(ctx, m, filepath.Join(dir, "net.onnx"), nil)),
			failure(onnx.Write(ctx, m, io.Discard, nil)),
		} {
			if wantCause(t, err, "model is nil or zero"); !errors.Is(err, core.ErrArgument) {
				t.Errorf("%v is not of the kind ErrArgument", err)
			}
		}
	}
	for _, g := range []*legacy.Graph{nil, {}, new(legacy.Model).Graph(), new(legacy.Graph).Internals()} {
		wantCause(t, legacy.SaveCheckpoint(ctx, filepath.Join(dir, "net"), 0, g, nil), "graph is nil or zero")
		wantCause(t, failure(legacy.Bind(ctx, g.Outputs(), nil)), "graph is nil or zero")
	}
	for _, gpu := range []*cuda.Device{nil, {}} {
		wantCause(t, cuda.To(x, gpu).Err(), "cuda.Open")
		model, err := legacy.Open(ctx, filepath.Join(root, "docs/examples/shapes"), legacy.OnDevice(gpu))
		if err == nil {
			_, err = model.Run(ctx, map[string]legacy.NDArray{"data": legacy.Ones(ctx, []int{1, 3, 32, 32})})
		}
		wantCause(t, err, "cuda.Open")
	}
	for _, g := range []*random.Generator{nil, {}} {
		wantCause(t, nn.Dropout(x, 0.5, g).Err(), "DefaultRNG")
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the failures left %v: %v", left, err)
	}
}

// Kernels trust their caller and return no errors, so this one can only panic.
func TestAnUnmadeFilterNamesTheCause(t *testing.T) {
	for _, f := range []*kernels.Filter{nil, {}} {
		func() {
			defer func() { wantCause(t, fmt.Errorf("%v", recover()), "NewFilter") }()
			f.Plan(strided.Layout{}, strided.Layout{}, strided.Layout{}, nil)
		}()
	}
}
