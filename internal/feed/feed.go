// Package feed makes a model's inputs from the files that people have: NumPy arrays, tables and pictures.
package feed

import (
	"io"
	"math/rand/v2"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/delimited"
	"github.com/mxnp/mxnp/internal/file/infile"
	"github.com/mxnp/mxnp/internal/file/npy"
	"github.com/mxnp/mxnp/internal/file/picture"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

// Target is an input of a model, and what the user has said about it.
type Target struct {
	Name     string
	DType    core.DType            // zero if the model does not say
	Declared core.PartialShape     // by the model, which may well take other shapes
	Asked    core.PartialShape     // by the user
	ByName   bool                  // even the only array of a .npz file must have this name
	Takes    func(core.Shape) bool // whether the model accepts a shape
	Picture  picture.Options
}

// Input is what was read.
type Input struct {
	Value     core.Value
	IsPicture bool
	Skipped   []string // the lines above a table's numbers
}

// Read returns the file at path in t's dtype and shape. The contents decide the format, not the name.
// Of a .npz file it takes the only array, or the one with t's name.
func (t Target) Read(path string) (Input, error) {
	return infile.Read(path, func(file *io.SectionReader) (Input, error) {
		in, err := t.decode(file)
		if err != nil {
			return Input{}, err
		}
		if in.Value, err = t.shaped(in.Value); err != nil {
			return Input{}, err
		}
		in.Value, err = t.typed(in.Value, in.IsPicture)
		return in, err
	})
}

func (t Target) decode(file *io.SectionReader) (in Input, err error) {
	switch format := sniff.File(file); format {
	case sniff.NPY:
		in.Value, err = npy.Read(file, file.Size())
	case sniff.Zip:
		in.Value, err = t.member(file)
	case sniff.PNG, sniff.JPEG:
		in.IsPicture = true
		in.Value, err = t.picture(file)
	case sniff.Text:
		var table delimited.Table
		if table, err = delimited.Read(file); err == nil {
			in.Value, in.Skipped = t.unfolded(table.Value), table.Heading
		}
	default:
		err = format.Mismatch("a .npy, .npz, CSV, PNG or JPEG file")
	}
	return in, err
}

func (t Target) member(file *io.SectionReader) (core.Value, error) {
	members, err := npy.ReadZ(file, file.Size())
	if err != nil {
		return core.Value{}, err
	}
	var names []string
	for _, member := range slices.Backward(members) { // of duplicates, NumPy takes the last
		if member.Name == t.Name || len(members) == 1 && !t.ByName {
			return member.Value, nil
		}
		names = append(names, member.Name)
	}
	slices.Sort(names)
	return core.Value{}, core.Errorf(core.ErrArgument, "it has no array named %q among its %d: %q", t.Name, len(names), names[:min(len(names), 12)])
}

// Noise returns repeatable values from [0, 1) in t's dtype and shape, with a batch of 1 unless t says
// otherwise. As indices they all mean item 0, which any table has.
func (t Target) Noise() (core.Value, error) {
	sizes, ranked := t.shape().Sizes()
	if len(sizes) > 0 && sizes[0] == core.Unknown {
		sizes[0] = 1
	}
	if !ranked || slices.Contains(sizes, core.Unknown) {
		return core.Value{}, core.Errorf(core.ErrShape, "the shape of input %q is not fully known: %v", t.Name, t.shape())
	}
	if _, err := core.ByteSize(core.Float32, sizes); err != nil {
		return core.Value{}, err
	}
	random := rand.New(rand.NewPCG(1, 2))
	numbers := make([]float32, core.Shape(sizes).Len())
	for i := range numbers {
		numbers[i] = random.Float32()
	}
	x := core.Cast(core.FromSlice(numbers, sizes), t.dtype())
	return x, x.Err()
}
