// Package onnx exports MXNet models as standard ONNX.
//
// An export computes what [legacy.Model.Run] does, under the model's own names. Its batch size is
// free, and so is any other size of an input that the graph does not depend on. The same model and
// shapes give the same bytes. The manual's docs/onnx.md lists the operators that cannot be exported.
package onnx

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/atomicfile"
	"github.com/mxnp/mxnp/internal/keyword"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/listing"
	"github.com/mxnp/mxnp/legacy/onnx/internal/wire"
)

// Summary describes an exported model.
type Summary struct {
	_ struct{} // Name the fields in a literal, since more may come.

	// Inputs and Outputs have their names in the file. A size that is free is [core.Unknown].
	Inputs, Outputs []legacy.Port
	Opset           int
	Bytes           int64
}

// Export saves a model as an ONNX file, whole or not at all.
//
// Shapes gives examples of the inputs' shapes, by name. It may leave out an input whose rank the
// model implies. Nodes with no ONNX form are listed in one error of the kind [core.ErrUnsupported].
// A model over protobuf's 2 GiB is an error of the kind [core.ErrLimit]. No option applies yet.
func Export(ctx context.Context, model *legacy.Model, path string, shapes map[string][]int, options ...legacy.Option) (*Summary, error) {
	return export(ctx, model, shapes, options, func(write func(io.Writer) error) error { return atomicfile.Write(path, write) })
}

// Write is [Export] to a writer, which gets nothing of a model that cannot be exported.
func Write(ctx context.Context, model *legacy.Model, w io.Writer, shapes map[string][]int, options ...legacy.Option) (*Summary, error) {
	if w == nil {
		return nil, core.Errorf(core.ErrArgument, "the writer is nil")
	}
	return export(ctx, model, shapes, options, func(write func(io.Writer) error) error { return write(w) })
}

func export(ctx context.Context, m *legacy.Model, shapes map[string][]int, options []legacy.Option, save func(func(io.Writer) error) error) (*Summary, error) {
	if err := keyword.Check(options); err != nil {
		return nil, err
	}
	l, err := listing.New(ctx, m, shapes)
	if errors.Is(err, core.ErrUnsupported) {
		return nil, withOtherRefusals(ctx, err, m, shapes)
	} else if err != nil {
		return nil, err
	}
	g, err := translate(ctx, l)
	if err != nil {
		return nil, err
	}
	message, err := encode(g)
	if err != nil {
		return nil, err
	}
	if err := save(func(w io.Writer) error { return message.Write(cancellable{ctx, w}) }); err != nil {
		return nil, err
	}
	return &Summary{Inputs: summarize(g.Inputs), Outputs: summarize(g.Outputs), Opset: wire.Opset, Bytes: message.Size()}, nil
}

func encode(g wire.Graph) (*wire.Message, error) {
	message := wire.Encode(g)
	if message.Size() > wire.MaxBytes {
		return nil, core.Errorf(core.ErrLimit, "the model would take %d bytes, and an ONNX file holds under 2 GiB; export a part of it, by naming an inner output", message.Size())
	}
	return message, nil
}

// withOtherRefusals adds the nodes that have no ONNX form to those that cannot even be listed.
func withOtherRefusals(ctx context.Context, unlisted error, m *legacy.Model, shapes map[string][]int) error {
	if sample, err := listing.Sample(ctx, m, shapes); err == nil {
		if _, err := translate(ctx, sample); err != nil {
			return core.Errorf(nil, "%w\nand %w", unlisted, err)
		}
	}
	return unlisted
}

type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}

func summarize(ports []wire.Port) []legacy.Port {
	summary := make([]legacy.Port, len(ports))
	for i, p := range ports {
		sizes := slices.Repeat([]int{core.Unknown}, len(p.Sizes))
		for axis, size := range p.Sizes {
			if n, fixed := size.(int); fixed {
				sizes[axis] = n
			}
		}
		summary[i] = legacy.Port{Name: p.Name, DType: p.DType, Shape: core.Partial(sizes...)}
	}
	return summary
}
