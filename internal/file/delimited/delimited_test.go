package delimited

import (
	"math"
	"strings"
	"testing"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
)

var spellings = map[string]string{
	"clean":             "1.5,-2,300\n0,0.25,4\n",
	"Windows":           "\xef\xbb\xbf1.5,-2,300\r\n0,0.25,4",
	"old Mac":           "1.5,-2,300\r0,0.25,4\r",
	"tabs":              "1.5\t-2\t3e2\n0\t.25\t+4\n",
	"aligned":           "  1.5    -2  300 \n    0  0.25    4\n",
	"padded":            "1.5 , -2 , 300\n0 , \"0.25\", 4\n",
	"bars":              "|1.5|-2|300|\n|0|0.25|4|\n",
	"decimal commas":    "sep=;\n1,5;−2;3,00E+02\n0;0,25;4\n",
	"quoted commas":     "\"1,5\",-2,300\n0,\"0,25\",4\n",
	"title and header":  "Run 7 of 2024,,\n\npixel 1,pixel 2,pixel 3\n1.5,-2,300\n0,0.25,4\n",
	"blanks":            ",,,,\n,1.5,-2,300,\n\n,,,,\n,0,0.25,4,\n \n",
	"pandas":            ",0,1,2\n0,1.5,-2,300\n1,0,0.25,4\n",
	"pandas, named":     ",a,b,c\n17,1.5,-2.0,300.0\n4,0.0,0.25,4.0\n",
	"pandas, no index":  "0,1,2\n1.5,-2.0,3e+02\n0.0,0.25,4.0\n",
	"R":                 "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1,5;-2;300\n\"2\";0;0,25;4\n",
	"savetxt's heading": "# 2,3\n1.5 -2 300\n# more\n0 0.25 4\n",
}

func record(t *testing.T, text string) codectest.Array {
	t.Helper()
	table, err := Read(codectest.Section(text))
	codectest.Check(t, err)
	return codectest.Record(t, strings.Join(table.Heading, "/"), table.Value)
}

func TestSpellings(t *testing.T) {
	headings := map[string]string{
		"decimal commas": "sep=", "title and header": "Run 7 of 2024/pixel 1,pixel 2,pixel 3",
		"pandas": "0,1,2", "pandas, named": "a,b,c", "pandas, no index": "0,1,2", "R": `V1";"V2";"V3`,
	}
	for name, text := range spellings {
		t.Run(name, func(t *testing.T) {
			want := codectest.Array{Name: headings[name], DType: "float64", Shape: []int{2, 3}, Values: []float64{1.5, -2, 300, 0, 0.25, 4}}
			codectest.Equal(t, record(t, text), want)
		})
	}
}

func TestOneColumn(t *testing.T) {
	want := codectest.Array{DType: "float64", Shape: []int{3, 1}, Values: []float64{math.NaN(), math.Inf(-1), 1.234}}
	codectest.Equal(t, record(t, "nan\n-inf\n1.234\n"), want)
}

func TestRefusals(t *testing.T) {
	for text, says := range map[string]string{
		"":                  "an empty file",
		"PK\x03\x04":        "a zip archive",
		"a,b\n":             "no row of numbers",
		"a,b\n1,2\n3\n":     "line 3 has numbers in columns 1 to 1, but line 2",
		",7,1\n0,5,6\n":     "line 2 has numbers in columns 1 to 3",
		"1,,3\n":            `line 1, column 2: "" is empty`,
		"l,2\n3,4\n":        `line 1, column 1: "l" is not a number`,
		"1O\n2\n":           `line 1, column 1: "1O" is not a number`,
		"1,2\nTotal,3\n":    `line 2, column 1: "Total"`,
		"1.234,5;2\n":       "thousands separators",
		"1e999\n":           "too large",
		"x\n1,2\n3,\"4\n":   "line 3: extraneous or missing",
		"1,5;2.5\n":         "one decimal mark",
		"7\t1,234\n":        `line 1, column 2: "1,234" is ambiguous`,
		"7;1.234\n8;12.000": `"1.234" is ambiguous`,
	} {
		_, err := Read(codectest.Section(text))
		codectest.Refused(t, err, core.ErrFormat, says)
	}
}

func TestCountingIsDataWithoutOtherSigns(t *testing.T) {
	for text, want := range map[string][]float64{
		"0,1,2\n":           {0, 1, 2},
		"0,1\n2,3.5\n":      {0, 1, 2, 3.5},
		",0,1\n,2,3\n":      {0, 1, 2, 3},
		"a,b\n0,1\n.5,.5\n": {0, 1, 0.5, 0.5},
		"id,a\n0,5\n1,6\n":  {0, 5, 1, 6},
		",a\n0,5\n2.5,6\n":  {0, 5, 2.5, 6},
		",title,\n0,1,2\n":  {0, 1, 2},
	} {
		codectest.Equal(t, record(t, text).Values, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if table, err := Read(codectest.Section(text)); err == nil && (table.Value.Rank() != 2 || table.Value.Len() == 0) {
			t.Errorf("got %v", table.Value)
		}
	})
}

func TestFailedCellsAreNeitherCommentsNorHeadings(t *testing.T) {
	for _, cell := range []string{"#DIV/0!", "#NAME?", "#WERT!", "#N/A", "n/a", "#####"} {
		texts := []string{cell + ",2\n3,4\n", "1,2\n" + cell + ",4\n", "1\n" + cell + "\n"}
		if cell != "#####" { // which, alone, is a rule under a title
			texts = append(texts, cell+"\n1\n")
		}
		for _, text := range texts {
			_, err := Read(codectest.Section(text))
			codectest.Refused(t, err, core.ErrFormat, "column 1", cell)
		}
	}
}
