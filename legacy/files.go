package legacy

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/file/atomicfile"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/legacy/internal/params"
	"github.com/mxnp/mxnp/shapeflags"
)

// Load is mx.nd.load for a file of named arrays, such as a checkpoint's .params, whose names keep their
// "arg:" or "aux:". Unlike MXNet, it opens a file of either np_shape mode in any scope. Sparse arrays
// become dense, and one that was saved before it was set is the zero NDArray.
func Load(ctx context.Context, path string) (map[string]NDArray, error) {
	arrays, err := readArrays(ctx, path)
	if err != nil {
		return nil, err
	}
	byName := make(map[string]NDArray, len(arrays))
	for _, array := range arrays {
		byName[array.Name] = Adopt(ctx, wrap(array.Value))
	}
	if _, unnamed := byName[""]; unnamed && len(byName) == 1 {
		return nil, core.Errorf(core.ErrFormat, "%s: its %d arrays have no names; use legacy.LoadList", path, len(arrays))
	}
	return byName, nil
}

// LoadList is like [Load], but returns the arrays in the file's order, whether or not they have names.
func LoadList(ctx context.Context, path string) ([]NDArray, error) {
	arrays, err := readArrays(ctx, path)
	if err != nil {
		return nil, err
	}
	list := make([]NDArray, len(arrays))
	for i, array := range arrays {
		list[i] = Adopt(ctx, wrap(array.Value))
	}
	return list, nil
}

func readArrays(ctx context.Context, path string) ([]params.Array, error) {
	return infile.Read(path, func(file *io.SectionReader) ([]params.Array, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return params.Read(file, file.Size())
	})
}

// Save is mx.nd.save for a dictionary, in order of name. MXNet loads the file in the np_shape mode of
// ctx; a file that holds a 0-d array, which only that mode can spell, always needs np_shape on.
// It refuses the dtypes that MXNet 1.x lacks. If it fails, or ctx is done, a file that was there is unchanged.
func Save(ctx context.Context, path string, arrays map[string]NDArray) error {
	if _, unnamed := arrays[""]; unnamed {
		return core.Errorf(core.ErrArgument, "an array's name is empty; name it, or use legacy.SaveList")
	}
	return atomicfile.Write(path, writeArrays(ctx, inOrderOfName(arrays)))
}

func inOrderOfName(arrays map[string]NDArray) (named []params.Array) {
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		named = append(named, params.Array{Name: name, Value: face.Value(arrays[name])})
	}
	return named
}

// SaveList is like [Save] for a list, whose arrays have no names.
func SaveList(ctx context.Context, path string, arrays []NDArray) error {
	list := make([]params.Array, len(arrays))
	for i, a := range arrays {
		list[i].Value = face.Value(a)
	}
	return atomicfile.Write(path, writeArrays(ctx, list))
}

func writeArrays(ctx context.Context, arrays []params.Array) func(io.Writer) error {
	auditSaving(ctx)
	return func(w io.Writer) error {
		if err := params.Write(w, arrays, shapeflags.From(ctx) == shapeflags.NumPy); err != nil {
			return err
		}
		return ctx.Err()
	}
}
