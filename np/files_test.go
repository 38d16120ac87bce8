package np_test

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/nptest"
)

func ExampleSave() {
	folder, err := os.MkdirTemp("", "")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	path := filepath.Join(folder, "x.npy")
	fmt.Println(np.Save(path, np.FromSlice([]int16{1, 2, 3})))
	fmt.Println(np.ToSlice[int16](np.Load(path)))
	// Output:
	// <nil>
	// [1 2 3] <nil>
}

func TestSaveZ(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.npz")
	var sizes []int64
	for _, save := range []func(string, map[string]np.Array, ...np.Option) error{np.SaveZ, np.SaveZCompressed} {
		codectest.Check(t, save(path, map[string]np.Array{"ones": np.Ones([]int{1000}), "a/none": np.Ones([]int{2, 0})}))
		arrays, err := np.LoadZ(path)
		codectest.Check(t, err)
		codectest.Equal(t, []core.Shape{arrays["ones"].Shape(), arrays["a/none"].Shape()}, []core.Shape{{1000}, {2, 0}})
		info, err := os.Stat(path)
		codectest.Check(t, err)
		sizes = append(sizes, info.Size())
	}
	if sizes[1] > sizes[0]/10 {
		t.Errorf("compressing took %d bytes to %d", sizes[0], sizes[1])
	}
	codectest.Refused(t, np.Load(path).Err(), core.ErrFormat, "np.Load: "+path, "a zip archive")
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.npy")
	codectest.Refused(t, np.Load(path).Err(), fs.ErrNotExist, path)
	x := np.Ones([]int{2})
	codectest.Check(t, np.Save(path, x))
	codectest.Refused(t, np.Save(path, np.AsType(x, np.BFloat16)), core.ErrDType, "np.Save: NumPy has no bfloat16")
	codectest.Refused(t, np.Save(path, np.Reshape(x, []int{3})), core.ErrShape)
	codectest.Refused(t, np.Save(path, x, np.KeepDims()), core.ErrArgument, "keepdims")
	codectest.Equal(t, np.Load(path).Shape(), core.Shape{2})
}

func ExampleFromBuffer() {
	data := []byte{1, 2, 3, 4}
	x := np.FromBuffer(data, np.As(np.Uint8), np.WithOffset(1))
	data[3] = 9
	fmt.Println(x)
	// Output: [2 3 9]
}

func TestSafetensorsRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	x := np.Reshape(np.FromSlice([]float32{1, 2, 3, 4, 5, 6}), []int{2, 3})
	want := map[string]np.Array{"transposed": np.Transpose(x), "half": np.AsType(x, np.BFloat16)}
	codectest.Check(t, np.SaveSafetensors(path, want, np.WithMetadata(map[string]string{"epoch": "3"})))
	codectest.Refused(t, np.SaveSafetensors(path, map[string]np.Array{"bad": x.At(np.I(2))}), core.ErrIndex)
	got, metadata, err := np.LoadSafetensors(path)
	if diff := cmp.Diff(want, got, nptest.Exact()); diff != "" || err != nil || metadata["epoch"] != "3" {
		t.Errorf("%v, %v\n%s", err, metadata, diff)
	}
}

func TestTextAsSpreadsheetsSaveIt(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "table.csv"), np.Reshape(np.FromSlice([]float64{1.5, 2, 3, 4}), []int{2, 2})
	check := func(text string, load func(string, ...np.Option) np.Array, options ...np.Option) {
		codectest.Check(t, os.WriteFile(path, []byte(text), 0o644))
		if diff := cmp.Diff(want, load(path, options...), nptest.Exact()); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
	check("\ufeff1.5,2\r\n3,4\r\n", np.LoadTxt, np.WithDelimiter(","))
	check("\ufeff1.5,2\r3,4", np.GenFromTxt, np.WithDelimiter(","))
	check("Prices\r\n\r\nlow;high\r\n1,5;2\r\n3;4\r\n;\r\n", np.LoadTable)
	codectest.Refused(t, np.LoadTxt(path).Err(), core.ErrFormat, path, "line 1", "LoadTable")
}
