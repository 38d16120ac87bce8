package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/feed"
	"github.com/mxnp/mxnp/internal/file/picture"
	"github.com/mxnp/mxnp/legacy"
)

// inputFlags says where a model's inputs come from.
type inputFlags struct {
	files   []named[string]
	picture picture.Options
}

var pictureFlags = []string{"size", "mean", "std", "pixel-max", "bgr", "grey", "channels-last"}

func (f *inputFlags) register(command *cobra.Command) {
	flags, p := command.Flags(), &f.picture
	flags.Var(namedFlag(&f.files, "FILE", parsePath), "input", "a .npy, .npz, CSV, PNG or JPEG file for an input; repeat for each input")
	flags.Var(sizeFlag(&p.Height, &p.Width), "size", "stretch pictures to this height and width")
	flags.Var(channelsFlag(&p.Mean, parseNumber), "mean", "subtract this from a picture's channels")
	flags.Var(channelsFlag(&p.Std, parsePositive), "std", "then divide them by this")
	flags.Var(parsed{"X", func(text string) (err error) {
		p.White, err = parsePositive(text)
		return err
	}}, "pixel-max", "the value of a white pixel, before --mean and --std (default 255)")
	flags.BoolVar(&p.BGR, "bgr", false, "put blue first, as OpenCV does; --mean and --std follow that order")
	flags.BoolVar(&p.Grey, "grey", false, "make one channel of a picture (default: if the model takes only that)")
	flags.BoolVar(&p.ChannelsLast, "channels-last", false, "make a picture (1, H, W, C), not (1, C, H, W)")
}

// load reads the file of each input. One without a file is an error, or if noise is set gets that.
func (f *inputFlags) load(j *job, model *legacy.Model, shapes map[string][]int, noise bool) (*loaded, error) {
	paths, err := f.paths(model.Inputs())
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(model.Inputs(), func(p legacy.Port) bool { return paths[p.Name] != "" })
	if len(missing) > 0 && !noise {
		return nil, fmt.Errorf("no file is given for %s; add --input %s=FILE", listed(missing), missing[0].Name)
	}
	l := loaded{Model: model, inputs: map[string]legacy.NDArray{}}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		in, err := f.target(model, name, shapes).Read(paths[name])
		if err != nil {
			return nil, err
		}
		if in.Skipped != nil {
			j.progress.note("%s: skipped the text above the numbers: %.60q", paths[name], strings.Join(in.Skipped, " / "))
		}
		l.inputs[name], l.pictures = face.Wrap[legacy.NDArray](in.Value), l.pictures || in.IsPicture
	}
	for _, port := range missing {
		x, err := f.target(model, port.Name, shapes).Noise()
		if errors.Is(err, core.ErrShape) {
			return nil, fmt.Errorf("%w; give every size with --shape", err)
		} else if err != nil {
			return nil, err
		}
		l.inputs[port.Name] = face.Wrap[legacy.NDArray](x)
	}
	return &l, f.checkPictureFlags(j, l.pictures)
}

// paths lets a .npz file without a name serve every input that has no file of its own.
func (f *inputFlags) paths(inputs []legacy.Port) (map[string]string, error) {
	at := slices.IndexFunc(f.files, func(file named[string]) bool {
		return file.name == "" && strings.EqualFold(filepath.Ext(file.value), ".npz")
	})
	if at < 0 || len(inputs) < 2 {
		return byInput("--input", f.files, inputs)
	}
	paths, err := byInput("--input", slices.Concat(f.files[:at], f.files[at+1:]), inputs)
	if err != nil {
		return nil, err
	}
	for _, input := range inputs {
		paths[input.Name] = cmp.Or(paths[input.Name], f.files[at].value)
	}
	return paths, nil
}

func (f *inputFlags) target(model *legacy.Model, name string, shapes map[string][]int) feed.Target {
	t := feed.Target{Name: name, Picture: f.picture}
	t.ByName = len(model.Inputs()) > 1 && !slices.ContainsFunc(f.files, func(file named[string]) bool { return file.name == name })
	for _, port := range model.Inputs() {
		if port.Name == name {
			t.DType, t.Declared = port.DType, port.Shape
		}
	}
	if shape, ok := shapes[name]; ok {
		t.Asked = core.Partial(shape...)
	}
	t.Takes = func(shape core.Shape) bool {
		_, err := model.Describe(map[string][]int{name: shape})
		return err == nil
	}
	return t
}

func (f *inputFlags) checkPictureFlags(j *job, pictures bool) error {
	if !pictures {
		if at := slices.IndexFunc(pictureFlags, j.given); at >= 0 {
			return fmt.Errorf("--%s applies to pictures, and no input is one", pictureFlags[at])
		}
	}
	if p := f.picture; p.White == 0 && p.Mean != nil && p.Std != nil && slices.Max(p.Mean) < 1 && slices.Max(p.Std) < 1 {
		j.progress.note("pixels run from 0 to 255; if --mean and --std are meant for 0 to 1, add --pixel-max 1")
	}
	return nil
}
