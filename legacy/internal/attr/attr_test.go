package attr

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
)

// everyKind has a field of each type, named by one letter.
type everyKind struct {
	Bool     bool       `mx:"b"`
	Int      int        `mx:"i" min:"-5" max:"500"`
	Long     int64      `mx:"l"`
	Float    float64    `mx:"f"`
	Choice   string     `mx:"c" of:"max avg"`
	DType    core.DType `mx:"d"`
	Optional *int       `mx:"o"`
	Ints     []int      `mx:"t" min:"0"`
	Floats   []float64  `mx:"g"`
	Bounds   []*int     `mx:"n"`
}

const keys = "bilfcdotgn"

func TestSpellings(t *testing.T) {
	for text, want := range map[string]everyKind{
		"b TRUE": {Bool: true}, "b 0": {}, "i  7L ": {Int: 7}, "l -9223372036854775808": {Long: math.MinInt64},
		"f 1e-5f": {Float: 1e-5}, "f -inf": {Float: math.Inf(-1)}, "f 1e999": {Float: math.Inf(1)}, "d float16": {DType: core.Float16},
		"o None": {}, "o 0": {Optional: new(0)}, "t 3": {Ints: []int{3}}, "t [1,2L,]": {Ints: []int{1, 2}},
		"g (.5, 2)": {Floats: []float64{0.5, 2}}, "n (None, -1)": {Bounds: []*int{nil, new(-1)}},
	} {
		var got everyKind
		codectest.Check(t, Decode(map[string]string{text[:1]: text[2:], "__note__": ""}, &got, nil))
		codectest.Equal(t, got, want)
	}
}

func TestRefusalsSayWhatIsWanted(t *testing.T) {
	for text, says := range map[string]string{
		"b yes": "True or False", "i 501": "from -5 to 500", "i 1.0": "an integer", "l 9223372036854775808": "an integer", "f ": "a number",
		"c Max": "one of max, avg", "d complex64": "MXNet's dtypes", "t (1,,2)": "a tuple", "t (1, -1)": "at least 0", "t ((1))": "a tuple",
		"x 1": "there are b, i, l", "f \x1b[2J": `"\x1b[2J"`,
	} {
		codectest.Refused(t, Decode(map[string]string{text[:1]: text[2:]}, new(everyKind), nil), core.ErrArgument, says)
	}
}

// checkRoundTrip checks that text is refused, or means the same once it has been saved again.
func checkRoundTrip(t *testing.T, key byte, text string) {
	var first, second everyKind
	if err := Decode(map[string]string{string(keys[int(key)%len(keys)]): text}, &first, nil); err != nil {
		codectest.Refused(t, err, core.ErrArgument, "must be")
		return
	}
	saved := map[string]string{}
	Encode(saved, first)
	codectest.Check(t, Decode(saved, &second, nil))
	codectest.Equal(t, second, first)
}

func TestWhatIsReadCanBeSaved(t *testing.T) {
	pieces := strings.Split("( ) [ ] , , - + . 0 1 27 e9 L f inf nan None True max int8", " ")
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		text := ""
		for range rng.IntN(6) {
			text += pieces[rng.IntN(len(pieces))]
		}
		checkRoundTrip(t, byte(rng.Uint32()), text)
	}
}

func FuzzDecode(f *testing.F) {
	for i, text := range []string{"True", "7L", "-1", "1e-5f", "max", "float16", "None", "[1,2,]", "(.5, inf)", "(None, -1)"} {
		f.Add(byte(i), text)
	}
	f.Fuzz(checkRoundTrip)
}
