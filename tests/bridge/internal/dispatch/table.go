// Package dispatch makes a call written in Python's terms on the exported functions of np, np/linalg
// and np/fft. It picks the function, converts the arguments and builds the options; it computes nothing.
package dispatch

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/np"
)

// A function is an exported Go function, with one form for each instantiation.
type function struct {
	pkg, name string
	params    []string
	forms     []any
}

var (
	functions = map[string]function{}   // by key
	options   = map[string][]function{} // by the key of their keyword
)

// Empty reports whether the program was built without package catalog's overlay.
func Empty() bool { return len(functions) == 0 }

func register(table []function) { //nolint:unused // The overlay calls it.
	for _, f := range table {
		if len(f.forms) == 0 {
			continue
		}
		t := reflect.TypeOf(f.forms[0])
		if t.NumOut() != 1 || t.Out(0) != reflect.TypeFor[np.Option]() {
			functions[Key(strings.TrimPrefix(f.pkg+"."+f.name, "np."))] = f
			continue
		}
		for _, keyword := range slices.Compact([]string{Key(strings.TrimPrefix(f.name, "With")), Key(cmp.Or(variants[f.name], heldKeyword(f)))}) {
			options[keyword] = append(options[keyword], f)
		}
	}
}

// variants are the options for a keyword's value of another type.
var variants = map[string]string{"WithModes": "mode", "WithAxisPairs": "axes"} //nolint:unused // See register.

// heldKeyword asks an option for its upstream name, so that As is found for dtype.
func heldKeyword(f function) string { //nolint:unused // See register.
	form := reflect.ValueOf(f.forms[0])
	var in []reflect.Value
	for t := range form.Type().Ins() {
		in = append(in, reflect.Zero(t))
	}
	if form.Type().IsVariadic() {
		in = in[:len(in)-1]
	}
	return form.Call(in)[0].FieldByName("name").String()
}

// Key is what a NumPy name and its Go name have in common.
func Key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// synonyms are NumPy's names for one function. Go has one of each row.
var synonyms = [][]string{
	{"abs", "absolute"}, {"max", "amax"}, {"min", "amin"}, {"round", "around"}, {"trunc", "fix"},
	{"acos", "arccos"}, {"acosh", "arccosh"}, {"asin", "arcsin"}, {"asinh", "arcsinh"},
	{"atan", "arctan"}, {"atan2", "arctan2"}, {"atanh", "arctanh"},
	{"asarray", "asanyarray"}, {"concat", "concatenate"}, {"conj", "conjugate"},
	{"bitwise_invert", "bitwise_not", "invert"},
	{"bitwise_left_shift", "left_shift"}, {"bitwise_right_shift", "right_shift"},
	{"rad2deg", "degrees"}, {"deg2rad", "radians"}, {"remainder", "mod"}, {"pow", "power"},
	{"permute_dims", "transpose"}, {"divide", "true_divide"},
}

// Synonyms returns name, and then NumPy's other names for the same function.
func Synonyms(name string) []string {
	names := []string{name}
	for _, row := range synonyms {
		if i := slices.Index(row, name); i >= 0 {
			names = slices.Concat(names, row[:i], row[i+1:])
		}
	}
	return names
}

func find(name, suffix string) (function, bool) {
	for _, synonym := range Synonyms(name) {
		if f, ok := functions[Key(synonym+suffix)]; ok {
			return f, true
		}
	}
	return function{}, false
}

// special holds the calls that the rules do not cover, by NumPy's name. Each family fills in its own.
var special = map[string]func(Call) (any, error){}

// Has reports whether NumPy's name can be called.
func Has(name string) bool {
	_, ok := find(name, "")
	return ok || slices.ContainsFunc(Synonyms(name), func(s string) bool { return special[s] != nil })
}
