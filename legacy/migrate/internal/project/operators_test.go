package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/recorded"
	"github.com/mxnp/mxnp/legacy/migrate/internal/scratch"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/shapeflags"
)

// A fixture is one of MXNet's recorded answers, as a model of one node.
type fixture struct {
	recorded.Call
	source string
}

func array(a recorded.Array) np.Array { return face.Wrap[np.Array](a.Value()) }

func fixtures(t *testing.T) (all []*fixture) {
	for _, c := range recorded.Calls(t, "../../../testdata/operators") {
		if !c.Train && !c.Refused && len(c.Inputs) > 0 && len(c.Outputs) > 0 {
			all = append(all, &fixture{Call: c})
		}
	}
	return all
}

// migrate writes the node for another batch size than it then runs on. Its parameters are weights.
func (f *fixture) migrate(ctx context.Context, prefix string) (*migration, error) {
	if f.NPShape {
		ctx = shapeflags.With(ctx, shapeflags.NumPy)
	}
	var variables []legacy.NDArray
	weights, shapes := map[string]legacy.NDArray{}, map[string][]int{}
	for i, a := range f.Inputs {
		name := fmt.Sprint("in", i)
		variables = append(variables, legacy.Var(ctx, name, legacy.As(a.Value().DType())))
		weights[name], shapes[name] = face.Wrap[legacy.NDArray](a.Value()), slices.Clone(a.Shape)
		if slices.Contains(f.Batched, i) {
			shapes[name][0] *= 3
		}
	}
	outputs, err := legacy.Invoke(ctx, f.Op, f.Attrs, variables...)
	if err != nil {
		return nil, err
	}
	g, err := legacy.Group(outputs...)
	if err != nil {
		return nil, err
	}
	// A parameter or a state has no other place than among the weights.
	for name := range weights {
		if v := graph.Of(outputs).Variable(name); v != nil && v.Role.IsStored() {
			delete(shapes, name)
		} else {
			delete(weights, name)
		}
	}
	if err := legacy.SaveCheckpoint(ctx, prefix, 0, g, weights); err != nil {
		return nil, err
	}
	model, err := legacy.Open(ctx, prefix)
	if err != nil {
		return nil, err
	}
	return newMigration(ctx, model, shapes)
}

const harness = `package main

import (
	"fmt"
	"math"

	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/fft"
	"github.com/mxnp/mxnp/np/linalg"
	"github.com/mxnp/mxnp/np/nn"
)

const keep = np.Unknown

var _, _, _, _ = math.Inf, fft.FFT, linalg.Det, nn.ReLU

var given, _, _ = np.LoadSafetensors("given")
var got = map[string]np.Array{}

func dim(x np.Array, axis int) int { return x.Shape()[axis] }

func run(number int, forward func([]np.Array) []np.Array, params map[string]*np.Array, inputs ...string) {
	var arrays []np.Array
	for _, name := range inputs {
		arrays = append(arrays, given[fmt.Sprint(number, name)])
	}
	for name, p := range params {
		*p = given[fmt.Sprint(number, name)]
	}
	for how, f := range map[string]func([]np.Array) []np.Array{"eager": forward, "compiled": np.Compile(forward)} {
		for i, y := range f(arrays) {
			if y.Err() != nil {
				fmt.Println(number, how, y.Err())
			} else {
				got[fmt.Sprint(number, how, i)] = y
			}
		}
	}
}

func main() { fmt.Println(np.SaveSafetensors("got", got)) }
`

var declared = regexp.MustCompile(`(?m)^(?:type|func) (\w+)`)

// numbered returns a migration's source with names of its own, and a function that runs it.
func (m *migration) numbered(number int) string {
	inputs := ""
	for _, v := range m.Inputs {
		inputs += fmt.Sprintf(", %q", v.Name)
	}
	source := m.Model + m.Lists
	names := declared.FindAllStringSubmatch(source, -1)
	source += fmt.Sprintf("\nfunc init() {\nm, p := new(Model), map[string]*np.Array{}\n%s\nrun(%d, func(inputs []np.Array) []np.Array {\n%s\n}, p%s)\n}\n",
		m.Params, number, m.Call(), inputs)
	for _, name := range names {
		source = regexp.MustCompile(`([^.\w])`+name[1]+`\b`).ReplaceAllString(source, fmt.Sprint("${1}", name[1], "_", number))
	}
	return source
}

func TestPrintedOperatorsGiveMXNetsAnswers(t *testing.T) {
	module, prefix := scratch.New(t), filepath.Join(t.TempDir(), "node")
	program, given := bytes.NewBufferString(harness), map[string]np.Array{}
	all, refused := fixtures(t), map[string]bool{}
	for number, f := range all {
		m, err := f.migrate(t.Context(), prefix)
		if errors.Is(err, core.ErrUnsupported) && !strings.Contains(err.Error(), "nothing prints") {
			refused[f.Op] = true
			continue
		} else if err != nil {
			t.Errorf("%s %s: %v", f.Place, f.Op, err)
			continue
		}
		for i, a := range f.Inputs {
			given[fmt.Sprint(number, "in", i)] = array(a)
		}
		for name, w := range m.weights() {
			given[fmt.Sprint(number, name)] = face.Wrap[np.Array](w)
		}
		f.source = m.Model
		program.WriteString(m.numbered(number))
	}
	module.Write("main.go", program.String())
	if err := np.SaveSafetensors(module.Path("given"), given); err != nil {
		t.Fatal(err)
	}
	t.Log(module.Go("run", "."))
	got, _, err := np.LoadSafetensors(module.Path("got"))
	if t.Logf("%d answers; operators that are refused: %v", len(got), refused); err != nil || len(got) < len(all) {
		t.Fatal("too few answers:", err)
	}
	for number, f := range all {
		for i, want := range f.Outputs {
			for _, how := range []string{"eager", "compiled"} {
				if y := got[fmt.Sprint(number, how, i)]; f.source != "" && !isClose(y, array(want), f.Tolerance) {
					t.Errorf("%s %s (%d): %s output %d is %v\n%v, want %s\n%v%s", f.Place, f.Op, number, how, i, y.DType(), y, want.DType, array(want), f.source)
					break
				}
			}
		}
	}
}

func isClose(got, want np.Array, tolerance float64) bool {
	if got.DType() != want.DType() || !want.DType().IsFloat() {
		equal, _ := np.ArrayEqual(got, want)
		return equal && got.DType() == want.DType()
	}
	got, want = np.AsType(got, np.Float64), np.AsType(want, np.Float64)
	scale, _ := np.Item[float64](np.Max(np.Abs(want), np.WithWhere(np.IsFinite(want)), np.WithInitial(1)))
	near, _ := np.AllClose(got, want, np.WithRTol(0), np.WithATol(tolerance*scale), np.WithEqualNaN(true))
	return near && slices.Equal(got.Shape(), want.Shape())
}
