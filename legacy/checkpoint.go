package legacy

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/locate"
	"github.com/mxnp/mxnp/legacy/internal/params"
	"github.com/mxnp/mxnp/legacy/internal/symbolfile"
	"github.com/mxnp/mxnp/shapeflags"
)

// Outputs makes a model return these inner outputs, by MXNet's names such as fc1_output, in place
// of the graph's own. Only what they depend on has to be able to run.
func Outputs(names ...string) Option { return keyword.Value("Outputs", slices.Clone(names)) }

// Unchecked loads a model even if it cannot run, so that [Model.Describe] can say why.
func Unchecked() Option { return keyword.Value("Unchecked", true) }

// OnDevice makes a model run on a device, such as one from package cuda. Its inputs must then be
// there, and so are its outputs. [Model.Params] stay on the host.
func OnDevice(device driver.Device) Option { return keyword.Value("OnDevice", placement{device}) }

type placement struct{ device driver.Device }

// LoadCheckpoint loads a symbol file and its weights, as any version of MXNet or Gluon saved them.
// A file says its own np_shape mode, and opens in any scope. If operators are missing, or weights
// are missing or misshapen, the error lists them all. The options are [Outputs], [Unchecked]
// and [OnDevice].
func LoadCheckpoint(ctx context.Context, symbolPath, paramsPath string, options ...Option) (*Model, error) {
	return loadModel(ctx, options,
		func() (*graph.Symbol, error) { return infile.Read(symbolPath, readSymbol) },
		func() (map[string]core.Value, error) { return infile.Read(paramsPath, readWeights) })
}

// LoadCheckpointFS is [LoadCheckpoint] from a file system, such as an embed.FS.
func LoadCheckpointFS(ctx context.Context, fsys fs.FS, symbolPath, paramsPath string, options ...Option) (*Model, error) {
	return loadModel(ctx, options,
		func() (*graph.Symbol, error) { return readFS(fsys, symbolPath, readSymbol) },
		func() (map[string]core.Value, error) { return readFS(fsys, paramsPath, readWeights) })
}

// Open is [LoadCheckpoint] from one path: a prefix such as dir/net or dir/net-0003, either of the two
// files, or a folder or archive (.tar.gz, .zip, .mar) that holds one checkpoint.
func Open(ctx context.Context, path string, options ...Option) (*Model, error) {
	found, err := locate.Find(path)
	if err != nil {
		return nil, err
	}
	defer found.Close()
	return loadModel(ctx, options,
		func() (*graph.Symbol, error) {
			return readNamed(found.Symbol.Name, found.Symbol.SectionReader, readSymbol)
		},
		func() (map[string]core.Value, error) {
			if found.Params == nil {
				return nil, nil
			}
			return readNamed(found.Params.Name, found.Params.SectionReader, readWeights)
		})
}

func loadModel(ctx context.Context, options []Option, symbol func() (*graph.Symbol, error), weights func() (map[string]core.Value, error)) (*Model, error) {
	if err := keyword.Check(options, "Outputs", "Unchecked", "OnDevice"); err != nil {
		return nil, err
	}
	device := keyword.Get(options, "OnDevice", placement{core.CPU()}).device
	if device == nil {
		return nil, core.Errorf(core.ErrArgument, "the device is nil")
	}
	file, err := symbol()
	if err != nil {
		return nil, err
	}
	heads := file.Heads
	if names := keyword.Get[[]string](options, "Outputs", nil); len(names) > 0 {
		if heads, err = file.Find(names); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	stored, err := weights()
	if err != nil {
		return nil, err
	}
	m := newModel(file, heads, stored, device)
	m.audit = shapeflags.AuditFrom(ctx)
	if len(m.problems) > 0 && !keyword.Has(options, "Unchecked") {
		return nil, graph.Join(m.problems)
	}
	if err := m.runner.Place(); err != nil {
		return nil, err
	}
	return m, nil
}

func readSymbol(r *io.SectionReader) (*graph.Symbol, error) {
	f, err := symbolfile.Read(r)
	if err != nil {
		return nil, err
	}
	return graph.Load(f)
}

// readWeights returns a file's arrays by their variables' names.
func readWeights(r *io.SectionReader) (map[string]core.Value, error) {
	arrays, err := params.Read(r, r.Size())
	if err != nil {
		return nil, err
	}
	weights := make(map[string]core.Value, len(arrays))
	for _, a := range arrays {
		if a.Name == "" {
			return nil, core.Errorf(core.ErrFormat, "the file holds a list of arrays, and a checkpoint's weights have names")
		}
		name := a.Name
		if strings.HasPrefix(name, "arg:") || strings.HasPrefix(name, "aux:") {
			name = name[len("arg:"):]
		}
		if !a.Value.IsAbsent() {
			weights[name] = a.Value
		}
	}
	return weights, nil
}

func readFS[T any](fsys fs.FS, path string, decode func(*io.SectionReader) (T, error)) (T, error) {
	if fsys == nil {
		return *new(T), core.Errorf(core.ErrArgument, "the file system is nil")
	}
	data, err := fs.ReadFile(fsys, path)
	if err != nil {
		return *new(T), core.Errorf(nil, "%w", err)
	}
	return readNamed(path, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), decode)
}

func readNamed[T any](name string, r *io.SectionReader, decode func(*io.SectionReader) (T, error)) (T, error) {
	result, err := decode(r)
	if err != nil {
		err = core.Errorf(nil, "%s: %w", name, err)
	}
	return result, err
}
