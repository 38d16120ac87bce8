package main

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/np"
)

func records[A face.Array](t *testing.T, arrays map[string]A) (list []codectest.Array) {
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		list = append(list, codectest.Record(t, name, face.Value(arrays[name])))
	}
	return list
}

func TestFilesOfEveryVersionOpen(t *testing.T) {
	folders, err := filepath.Glob(filepath.Join("testdata", "*"))
	if len(folders) == 0 {
		t.Fatal("testdata has no versions", err)
	}
	fresh := t.TempDir()
	codectest.Check(t, write(fresh))
	for _, folder := range append(folders, fresh) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			checkNumPyFiles(t, folder)
			checkMXNetFiles(t, folder)
			checkCheckpoints(t, folder)
			checkOtherFiles(t, folder)
		})
	}
}

func checkNumPyFiles(t *testing.T, folder string) {
	want := samples(numpyDTypes, true)
	for _, name := range []string{"float16", "scalar", "empty"} {
		got := np.Load(filepath.Join(folder, name+".npy"))
		codectest.Equal(t, codectest.Record(t, name, face.Value(got)), codectest.Record(t, name, face.Value(want[name])))
	}
	for _, name := range []string{"stored.npz", "compressed.npz"} {
		got, err := np.LoadZ(filepath.Join(folder, name))
		codectest.Check(t, err)
		codectest.Equal(t, records(t, got), records(t, want))
	}
}

func checkMXNetFiles(t *testing.T, folder string) {
	plain := samples(mxnetDTypes, false)
	for name, want := range map[string]map[string]np.Array{
		"off": plain, "on": plain, "scalar": samples(mxnetDTypes, true), "bfloat16": {"x": np.AsType(plain["float32"], np.BFloat16)},
	} {
		got, err := legacy.Load(t.Context(), filepath.Join(folder, name+".params"))
		codectest.Check(t, err)
		codectest.Equal(t, records(t, got), records(t, want))
	}
	list, err := legacy.LoadList(t.Context(), filepath.Join(folder, "list.params"))
	codectest.Check(t, err)
	want := records(t, plain)
	var got []codectest.Array
	for i, a := range list {
		got = append(got, codectest.Record(t, want[i].Name, face.Value(a)))
	}
	codectest.Equal(t, got, want)
}

func checkCheckpoints(t *testing.T, folder string) {
	want := codectest.Array{DType: "float32", Shape: []int{2, 2}, Values: []float64{7.25, 199, 208.25, 10207}} // as MXNet gives in roundtrip.py
	inputs, _ := toLegacy(map[string]np.Array{"data": samples(mxnetDTypes, false)["float32"]})
	for _, prefix := range []string{"net-off", "net-on"} {
		m, err := legacy.Open(t.Context(), filepath.Join(folder, prefix))
		codectest.Check(t, err)
		codectest.Equal(t, m.Inputs()[0].Shape.String(), "(?, 3)")
		outputs, err := m.Run(t.Context(), inputs)
		codectest.Check(t, err)
		codectest.Equal(t, codectest.Record(t, "", face.Value(outputs[0])), want)
	}
}

func checkOtherFiles(t *testing.T, folder string) {
	want := safetensorsSamples()
	got, gotMetadata, err := np.LoadSafetensors(filepath.Join(folder, "all.safetensors"))
	codectest.Check(t, err)
	codectest.Equal(t, records(t, got), records(t, want))
	codectest.Equal(t, gotMetadata, metadata)
	spaces, commas := filepath.Join(folder, "spaces.txt"), filepath.Join(folder, "commas.csv")
	for _, table := range []np.Array{np.LoadTxt(spaces), np.LoadTxt(commas, np.WithDelimiter(",")), np.LoadTable(spaces), np.LoadTable(commas)} {
		codectest.Equal(t, codectest.Record(t, "", face.Value(table)), codectest.Record(t, "", face.Value(want["float64"])))
	}
}
