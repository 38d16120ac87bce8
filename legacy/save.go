package legacy

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/atomicfile"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/legacy/internal/symbolfile"
	"github.com/mxnp/mxnp/shapeflags"
)

// LoadGraph is mx.sym.load. A file says its own np_shape mode, and opens in any scope. Operators that
// cannot run here load and save all the same, and [Bind] lists them.
func LoadGraph(ctx context.Context, path string) (*Graph, error) {
	file, err := infile.Read(path, readSymbol)
	if err != nil {
		return nil, err
	}
	return &Graph{graph.New(file.Heads)}, ctx.Err()
}

// JSON is tojson: the graph as MXNet 1.9.1 loads it, in the np_shape mode of ctx.
func (g *Graph) JSON(ctx context.Context) ([]byte, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	file, err := g.g.File(shapeflags.From(ctx))
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := symbolfile.Write(&text, file); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// Save writes [Graph.JSON] to a file. If it fails, or ctx is done, a file that was there is unchanged.
func (g *Graph) Save(ctx context.Context, path string) error {
	text, err := g.JSON(ctx)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, writeBytes(ctx, text))
}

func writeBytes(ctx context.Context, data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return cmp.Or(err, ctx.Err())
	}
}

// SaveCheckpoint is mx.model.save_checkpoint: it writes prefix-symbol.json and, for epoch 3,
// prefix-0003.params. Params holds the weights and auxiliary states by name, and not the inputs;
// arrays that were operands of the graph's nodes are saved unless it replaces them. If it fails,
// both files that were there are unchanged.
func SaveCheckpoint(ctx context.Context, prefix string, epoch int, g *Graph, params map[string]NDArray) error {
	if err := g.check(); err != nil {
		return err
	}
	if epoch < 0 {
		return core.Errorf(core.ErrArgument, "the epoch is %d, and must not be negative", epoch)
	}
	arrays, err := g.storedArrays(params)
	if err != nil {
		return err
	}
	text, err := g.JSON(ctx)
	if err != nil {
		return err
	}
	return atomicfile.WriteAll(
		atomicfile.File{Path: prefix + "-symbol.json", Write: writeBytes(ctx, text)},
		atomicfile.File{Path: fmt.Sprintf("%s-%04d.params", prefix, epoch), Write: writeArrays(ctx, inOrderOfName(arrays))})
}

func (g *Graph) storedArrays(params map[string]NDArray) (map[string]NDArray, error) {
	for name := range params {
		if err := checkVariables(g.g, []string{name}); err != nil {
			return nil, err
		}
	}
	arrays := map[string]NDArray{}
	var missing []string
	for _, v := range g.g.Variables {
		x, given := params[v.Name]
		if !given {
			x = wrap(v.Node.Data)
		}
		switch {
		case x.isAbsent() && v.Role.IsStored():
			missing = append(missing, v.Name)
		case x.isAbsent():
		case v.Role == operator.State:
			arrays["aux:"+v.Name] = x
		default:
			arrays["arg:"+v.Name] = x
		}
	}
	if missing != nil {
		return nil, core.Errorf(core.ErrArgument, "no array is given for %s", quoted(missing))
	}
	return arrays, nil
}
