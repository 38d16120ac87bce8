package micro

// A Strip is the rows of a channels-last image that one row of tiles reads.
// A row of padding is given as a slice of zeros, and columns outside the image read as zero.
type Strip struct {
	Rows     [6][]float32
	X        int // the first tile's first column; negative in the padding
	Width    int // the image's columns
	Pixel    int // the distance between columns, at least Channels
	Channels int
}

func (s *Strip) at(row, column, channel int) float32 {
	if column < 0 || column >= s.Width {
		return 0
	}
	return s.Rows[row][column*s.Pixel+channel]
}

// A Canvas is the part of a channels-last image that one row of tiles writes, and the residual that goes with it.
// Tiles are cut off at its edges.
type Canvas struct {
	Data, Residual             []float32
	Row, Pixel                 int // strides of Data
	ResidualRow, ResidualPixel int
	Height, Width, Channels    int
	Epilogue                   *Epilogue // never nil
	Bare                       bool      // it is known to be empty
	Distant                    bool      // the images are far away, so [Depthwise] fetches them ahead
}

func (c *Canvas) finish(row, column, channel int, sum float32) {
	c.Data[row*c.Row+column*c.Pixel+channel] =
		c.Epilogue.Apply(sum, channel, c.Residual, row*c.ResidualRow+column*c.ResidualPixel+channel)
}

// Depthwise computes one row of a 3x3 depthwise convolution whose stride along the row is 1 or 2.
// Taps holds the 9 weights of each channel, with channels varying fastest. The Set comes from [Within].
func Depthwise(s Set[float32], dst *Canvas, src *Strip, taps []float32, stride int) {
	taps = taps[:9*src.Channels]
	if s.Native() {
		depthwiseNative(s.level, dst, src, &taps[0], stride)
		return
	}
	if depthwiseNEON(s, dst, src, &taps[0], stride) {
		return
	}
	for x := range dst.Width {
		for c := range src.Channels {
			var sum float32
			for k := range 3 {
				for r := range 3 {
					sum += src.at(r, src.X+x*stride+k, c) * taps[(3*r+k)*src.Channels+c]
				}
			}
			dst.finish(0, x, c, sum)
		}
	}
}
