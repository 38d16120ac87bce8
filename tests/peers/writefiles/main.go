// Writefiles saves sample arrays and networks in every format into a folder, for roundtrip.py to read with MXNet
// and NumPy. Each folder of testdata holds what one version of mxnp saved, and is never changed.
package main

import (
	"context"
	"errors"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/shapeflags"
)

var (
	mxnetDTypes = []np.DType{np.Bool, np.Int8, np.Int32, np.Int64, np.Uint8, np.Float16, np.Float32, np.Float64}
	numpyDTypes = slices.Concat(mxnetDTypes, []np.DType{np.Int16, np.Uint16, np.Uint32, np.Uint64, np.Complex64, np.Complex128})
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: writefiles FOLDER")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// samples has a twin in roundtrip.py.
func samples(dtypes []np.DType, scalar bool) map[string]np.Array {
	grid := np.Reshape(np.FromSlice([]float64{0, 1.5, 2, 3, 0, 100}), []int{2, 3})
	arrays := map[string]np.Array{"empty": np.Zeros([]int{2, 0, 3}), "größe/transposed": np.Transpose(grid)}
	for _, dtype := range dtypes {
		arrays[dtype.String()] = np.AsType(grid, dtype)
	}
	if scalar {
		arrays["scalar"] = np.Full([]int{}, 2.5)
	}
	return arrays
}

func toLegacy(arrays map[string]np.Array) (named map[string]legacy.NDArray, list []legacy.NDArray) {
	named = map[string]legacy.NDArray{}
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		named[name] = migrate.ToLegacy(arrays[name])
		list = append(list, named[name])
	}
	return named, list
}

// safetensorsSamples has every dtype that the format has.
func safetensorsSamples() map[string]np.Array {
	arrays := samples(append(slices.Clone(numpyDTypes), np.BFloat16), true)
	delete(arrays, "complex128")
	return arrays
}

var metadata = map[string]string{"größe": "2 × 3"}

// writeCheckpoint saves the running sum of a dense layer's rows. Its symbol has a subgraph, and
// an unknown size, which each mode spells in its own way.
func writeCheckpoint(ctx context.Context, prefix string, unknown int, weight legacy.NDArray) error {
	x := legacy.Var(ctx, "data", legacy.Shaped(unknown, 3))
	x = legacy.FullyConnected(x, weight, legacy.FromSlice(ctx, []float32{1, -1}, []int{2}), 2)
	x = legacy.ElemwiseAdd(x, legacy.Zeros(ctx, []int{unknown, 2}, legacy.Symbolic()))
	sums, _, err := legacy.ForEach(ctx, func(row, sum []legacy.NDArray) (outputs, next []legacy.NDArray) {
		next = []legacy.NDArray{legacy.ElemwiseAdd(row[0], sum[0])}
		return []legacy.NDArray{legacy.Identity(next[0])}, next
	}, []legacy.NDArray{x}, []legacy.NDArray{legacy.Zeros(ctx, []int{2})})
	if err != nil {
		return err
	}
	g, err := legacy.Group(sums...)
	if err != nil {
		return err
	}
	return legacy.SaveCheckpoint(ctx, prefix, 0, g, nil)
}

func write(folder string) error {
	off := context.Background()
	on := shapeflags.With(off, shapeflags.NumPy)
	in := func(name string) string { return filepath.Join(folder, name) }
	all := samples(numpyDTypes, true)
	named, list := toLegacy(samples(mxnetDTypes, false))
	withScalar, _ := toLegacy(samples(mxnetDTypes, true))
	return errors.Join(
		os.MkdirAll(folder, 0o777),
		np.Save(in("float16.npy"), all["float16"]),
		np.Save(in("scalar.npy"), all["scalar"]),
		np.Save(in("empty.npy"), all["empty"]),
		np.SaveZ(in("stored.npz"), all),
		np.SaveZCompressed(in("compressed.npz"), all),
		np.SaveSafetensors(in("all.safetensors"), safetensorsSamples(), np.WithMetadata(metadata)),
		np.SaveTxt(in("spaces.txt"), all["float64"]),
		np.SaveTxt(in("commas.csv"), all["float64"], np.WithDelimiter(","), np.WithFmt("%g"), np.WithHeader("a,b,c")),
		writeCheckpoint(off, in("net-off"), 0, named["float32"]),
		writeCheckpoint(on, in("net-on"), -1, named["float32"]),
		legacy.Save(off, in("off.params"), named),
		legacy.SaveList(off, in("list.params"), list),
		legacy.Save(on, in("on.params"), named),
		legacy.Save(off, in("scalar.params"), withScalar),
		legacy.Save(off, in("bfloat16.params"), map[string]legacy.NDArray{"x": migrate.ToLegacy(np.AsType(all["float32"], np.BFloat16))}),
	)
}
