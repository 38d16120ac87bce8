package feed

import (
	"cmp"
	"io"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/picture"
)

const maxPictureBytes = 1 << 29

func (t Target) picture(file *io.SectionReader) (core.Value, error) {
	if file.Size() > maxPictureBytes {
		return core.Value{}, core.Errorf(core.ErrLimit, "the picture is over the limit of %d MiB", maxPictureBytes>>20)
	}
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return core.Value{}, err
	}
	options := t.pictureOptions()
	x, err := picture.Read(data, options)
	if err != nil || options.Grey || t.takesAsOneSample(x) {
		return x, err
	}
	// A model that flattens its input tells only by trial that it takes one channel.
	options.Grey = true
	if grey, err := picture.Read(data, options); err == nil && t.takesAsOneSample(grey) {
		return grey, nil
	}
	return x, nil
}

// takesAsOneSample keeps three channels from passing for a batch of three.
func (t Target) takesAsOneSample(x core.Value) bool {
	x, err := t.shaped(x)
	return err == nil && x.Size(0) == 1 && t.Takes(x.Shape())
}

// pictureOptions takes what the user left unsaid from the input's shape.
func (t Target) pictureOptions() picture.Options {
	o := t.Picture
	sizes, _ := t.shape().Sizes()
	if len(sizes) != 4 {
		return o
	}
	isChannels := func(size int) bool { return size == 1 || size == 3 }
	channels, height, width := sizes[1], sizes[2], sizes[3]
	if o.ChannelsLast = o.ChannelsLast || isChannels(sizes[3]) && !isChannels(sizes[1]); o.ChannelsLast {
		height, width, channels = sizes[1], sizes[2], sizes[3]
	}
	o.Height, o.Width = cmp.Or(o.Height, max(height, 0)), cmp.Or(o.Width, max(width, 0))
	o.Grey = o.Grey || channels == 1
	return o
}
