package hardening_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
	"github.com/mxnp/mxnp/legacy/onnx"
	"github.com/mxnp/mxnp/np"
)

// A save writes files into a folder that differ by the version.
type save func(ctx context.Context, folder string, version int) error

func arraySaves() map[string]save {
	saves := map[string]save{}
	for name, write := range map[string]func(path string, a np.Array) error{
		"npy":         func(path string, a np.Array) error { return np.Save(path, a) },
		"npz":         func(path string, a np.Array) error { return np.SaveZ(path, map[string]np.Array{"a": a}) },
		"compressed":  func(path string, a np.Array) error { return np.SaveZCompressed(path, map[string]np.Array{"a": a}) },
		"safetensors": func(path string, a np.Array) error { return np.SaveSafetensors(path, map[string]np.Array{"a": a}) },
		"text":        func(path string, a np.Array) error { return np.SaveTxt(path, a) },
	} {
		saves[name] = func(_ context.Context, folder string, version int) error {
			return write(filepath.Join(folder, "file"), filled(float32(version)))
		}
	}
	return saves
}

// cancellableSaves take their input from files that are written beforehand.
func cancellableSaves(t *testing.T) map[string]save {
	var models [2]*legacy.Model
	var prefixes [2]string
	for version := range models {
		ctx, weight := t.Context(), migrate.ToLegacy(filled(float32(version)))
		g, err := legacy.Group(legacy.Multiply(legacy.ElemwiseAdd(legacy.Var(ctx, "data"), weight), 2+version))
		codectest.Check(t, err)
		prefixes[version] = filepath.Join(t.TempDir(), "net")
		codectest.Check(t, legacy.SaveCheckpoint(ctx, prefixes[version], 0, g, nil))
		models[version], err = legacy.Open(ctx, prefixes[version])
		codectest.Check(t, err)
	}
	return map[string]save{
		"params": func(ctx context.Context, folder string, v int) error {
			return legacy.Save(ctx, filepath.Join(folder, "file"), models[v].Params())
		},
		"symbol": func(ctx context.Context, folder string, v int) error {
			return models[v].Graph().Save(ctx, filepath.Join(folder, "file"))
		},
		"checkpoint": func(ctx context.Context, folder string, v int) error {
			return legacy.SaveCheckpoint(ctx, filepath.Join(folder, "net"), 0, models[v].Graph(), models[v].Params())
		},
		"checkpoint whose symbol is the larger": func(ctx context.Context, folder string, v int) error {
			g, _ := legacy.Group(legacy.ElemwiseAdd(legacy.Var(ctx, strings.Repeat("x", 1000+v)), legacy.FromSlice(ctx, []int{v}, []int{1})))
			return legacy.SaveCheckpoint(ctx, filepath.Join(folder, "net"), 0, g, nil)
		},
		"convert": func(ctx context.Context, folder string, v int) error {
			return migrate.Convert(ctx, prefixes[v]+"-0000.params", filepath.Join(folder, "file.npz"))
		},
		"onnx": func(ctx context.Context, folder string, v int) error {
			return second(onnx.Export(ctx, models[v], filepath.Join(folder, "file"), nil))
		},
		"migration": func(ctx context.Context, folder string, v int) error {
			return second(migrate.Generate(ctx, models[v], filepath.Join(folder, "net"), nil, migrate.Overwrite()))
		},
	}
}

func contents(t *testing.T, folder string) (files map[string]string, largest int) {
	files = map[string]string{}
	codectest.Check(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = os.ReadFile(path)
		}
		files[path], largest = string(data), max(largest, len(data))
		return err
	}))
	return files, largest
}

func TestAnInterruptedSaveLeavesTheOldFiles(t *testing.T) {
	done, cancel := context.WithCancel(t.Context())
	cancel()
	for name, save := range cancellableSaves(t) {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			codectest.Check(t, save(t.Context(), folder, 0))
			want, _ := contents(t, folder)
			codectest.Refused(t, save(done, folder, 1), context.Canceled)
			got, _ := contents(t, folder)
			codectest.Equal(t, got, want)
		})
	}
}

// A limit on the size of files stands in for the disk. It holds for the whole process, and so for
// the log that go test keeps, unless the test has a process of its own.
func TestAFullDiskLeavesTheOldFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulated test cannot start itself")
	}
	if os.Getenv("MXNP_TEST_ALONE") == "" {
		alone := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), "MXNP_TEST_ALONE=1")
		if out, err := alone.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	var usual syscall.Rlimit
	codectest.Check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	for _, saves := range []map[string]save{arraySaves(), cancellableSaves(t)} {
		for name, save := range saves {
			t.Run(name, func(t *testing.T) {
				folder := t.TempDir()
				codectest.Check(t, save(t.Context(), folder, 0))
				want, largest := contents(t, folder)
				for _, room := range []int{0, largest / 2, largest * 7 / 8} {
					codectest.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(room), Max: usual.Max}))
					err := save(t.Context(), folder, 1)
					codectest.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
					codectest.Refused(t, err, syscall.EFBIG)
					got, _ := contents(t, folder)
					codectest.Equal(t, got, want)
				}
			})
		}
	}
}
