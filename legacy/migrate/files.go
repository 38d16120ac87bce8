package migrate

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/atomicfile"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/internal/file/npy"
	"github.com/mxnp/mxnp/internal/file/safetensors"
	"github.com/mxnp/mxnp/internal/file/sniff"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/params"
	"github.com/mxnp/mxnp/legacy/internal/symbolfile"
	"github.com/mxnp/mxnp/shapeflags"
)

// Convert rewrites a file in the format that the extension of out names.
//
// To .params, .npz or .safetensors it moves the arrays of any of those or of a .npy file, with their
// names, "arg:" and "aux:" included; arrays without names become arr_0, arr_1 and so on. A .params
// file is written for the np_shape mode of ctx. To .json it rewrites a symbol of any age in today's
// spelling, in the symbol's own mode. If it fails, a file that was at out is unchanged.
func Convert(ctx context.Context, in, out string) error {
	extension := strings.ToLower(filepath.Ext(out))
	var write func(io.Writer) error
	switch extension {
	case ".json":
		file, err := infile.Read(in, modernSymbol)
		if err != nil {
			return err
		}
		write = func(w io.Writer) error { return symbolfile.Write(w, file) }
	case ".params", ".nd", ".npz", ".safetensors":
		held, err := infile.Read(in, readArrays)
		if err != nil {
			return err
		}
		write = func(w io.Writer) error { return held.write(w, extension, shapeflags.From(ctx)) }
	default:
		return core.Errorf(core.ErrArgument, "%s: the name must end in .params, .npz or .safetensors for arrays, or .json for a symbol", out)
	}
	return atomicfile.Write(out, func(w io.Writer) error {
		if err := write(w); err != nil {
			return err
		}
		return ctx.Err()
	})
}

func modernSymbol(r *io.SectionReader) (*symbolfile.File, error) {
	file, err := symbolfile.Read(r)
	if err != nil {
		return nil, err
	}
	s, err := graph.Load(file)
	if err != nil {
		return nil, err
	}
	return graph.New(s.Heads).File(s.Mode)
}

type arrayFile struct {
	arrays   []params.Array
	metadata map[string]string
}

func readArrays(r *io.SectionReader) (f arrayFile, err error) {
	switch format := sniff.File(r); format {
	case sniff.Params:
		f.arrays, err = params.Read(r, r.Size())
	case sniff.NPY:
		f.arrays = make([]params.Array, 1)
		f.arrays[0].Value, err = npy.Read(r, r.Size())
	case sniff.Zip:
		var members []npy.Member
		members, err = npy.ReadZ(r, r.Size())
		for _, m := range members {
			f.arrays = append(f.arrays, params.Array(m))
		}
	case sniff.Safetensors:
		var file safetensors.File
		file, err = safetensors.Read(r)
		for _, name := range slices.Sorted(maps.Keys(file.Arrays)) {
			f.arrays = append(f.arrays, params.Array{Name: name, Value: file.Arrays[name]})
		}
		f.metadata = file.Metadata
	default:
		err = format.Mismatch("a file of arrays (.params, .npz, .npy or safetensors)")
	}
	return f, err
}

func (f arrayFile) write(w io.Writer, extension string, mode shapeflags.Mode) error {
	if extension == ".params" || extension == ".nd" {
		return params.Write(w, f.arrays, mode == shapeflags.NumPy)
	}
	members, byName := make([]npy.Member, len(f.arrays)), map[string]core.Value{}
	for i, a := range f.arrays {
		if a.Name == "" {
			a.Name = fmt.Sprint("arr_", i)
		}
		if a.Value.IsAbsent() {
			return core.Errorf(core.ErrFormat, "the array %q was saved before it was set, and %s has no way to say so", a.Name, extension)
		}
		if _, taken := byName[a.Name]; taken {
			return core.Errorf(core.ErrFormat, "two arrays are named %q, and %s can hold only one", a.Name, extension)
		}
		members[i], byName[a.Name] = npy.Member(a), a.Value
	}
	if extension == ".npz" {
		return npy.WriteZ(w, members, false)
	}
	return safetensors.Write(w, safetensors.File{Arrays: byName, Metadata: f.metadata})
}
