package dispatch

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/np"
)

// ErrUnbound means that Go has no such function, or none that takes the arguments. It is never a refusal.
var ErrUnbound = errors.New("no Go function takes this call")

func unbound(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnbound, fmt.Sprintf(format, args...))
}

// uncompilable is the refusal of an argument whose type NumPy refuses at run time, and Go's compiler before.
func uncompilable(what string) error {
	return core.Errorf(core.ErrDType, "%s does not compile", what)
}

// Call is a Python call. Its values are those that [Decode] returns.
type Call struct {
	Name     string // NumPy's, such as linalg.svd
	Args     []any
	Names    []string // of NumPy's positional parameters
	Keywords map[string]any
}

// Do makes the call, with any special treatment that it has.
func (c Call) Do() (any, error) {
	for _, name := range Synonyms(c.Name) {
		if treat := special[name]; treat != nil {
			c.Keywords = maps.Collect(maps.All(c.Keywords))
			c.Args = slices.Clone(c.Args)
			result, err := treat(c)
			if err != nil {
				return nil, err
			}
			return export(reflect.ValueOf(result))
		}
	}
	return c.Plain()
}

// Get returns the argument for one of NumPy's parameters, or nil.
func (c Call) Get(name string) any {
	if i := slices.Index(c.Names, name); i >= 0 && i < len(c.Args) {
		return c.Args[i]
	}
	return c.Keywords[name]
}

// Take is Get, and leaves the argument out of the call.
func (c Call) Take(name string) any {
	value := c.Get(name)
	if i := slices.Index(c.Names, name); i >= 0 && i < len(c.Args) {
		c.Args[i] = nil
	}
	delete(c.Keywords, name)
	return value
}

// To returns a call of another function with these arguments, and with c's keywords.
func (c Call) To(name string, args ...any) Call {
	return Call{Name: name, Args: args, Keywords: c.Keywords}
}

// Plain makes the call by the rules alone.
func (c Call) Plain() (any, error) {
	out, suffix := c.Keywords["out"], ""
	if out != nil {
		c.Keywords = maps.Clone(c.Keywords)
		delete(c.Keywords, "out")
		c.Args, c.Names, suffix = append([]any{out}, c.Args...), append([]string{"out"}, c.Names...), "into"
	}
	f, ok := find(c.Name, suffix)
	if !ok {
		return nil, unbound("%s is missing", c.Name+suffix)
	}
	args, keywords := c.arrange(f)
	form, in, ok := cheapest(f.forms, args)
	if !ok {
		return nil, unbound("%s.%s is a %T, and was given %s", f.pkg, f.name, f.forms[0], describe(args))
	}
	for _, keyword := range slices.Sorted(maps.Keys(keywords)) {
		option, err := makeOption(f.pkg, keyword, keywords[keyword])
		if err != nil {
			return nil, err
		}
		if option.IsValid() && !takesOptions(form.Type()) {
			return nil, unbound("%s.%s takes no options, and was given %s", f.pkg, f.name, keyword)
		} else if option.IsValid() {
			in = append(in, option)
		}
	}
	result, err := results(form.Call(in))
	if err != nil && strings.Contains(err.Error(), "does not apply;") { // An option that NumPy takes.
		return nil, unbound("%v", err)
	}
	if list, ok := result.(Tuple); ok && len(list) == 1 && c.Name == "gradient" { // NumPy gives a lone slope bare.
		result = list[0]
	}
	if out != nil {
		result = out
	}
	return result, err
}

func takesOptions(t reflect.Type) bool {
	return t.IsVariadic() && t.In(t.NumIn()-1).Elem() == reflect.TypeFor[np.Option]()
}

// arrange moves arguments between positions and keywords, until f's parameters have one each.
func (c Call) arrange(f function) ([]any, map[string]any) {
	t := reflect.TypeOf(f.forms[0])
	args, keywords := slices.Clone(c.Args), maps.Collect(maps.All(c.Keywords))
	count := t.NumIn()
	if t.IsVariadic() {
		count--
	}
	// Python's *args are a Go slice.
	if star := slices.Index(c.Names, "*"); star >= 0 && star == count-1 && star <= len(args) && t.In(star).Kind() == reflect.Slice {
		args = append(args[:star:star], Tuple(args[star:]))
	}
	for i := len(args); i < count; i++ {
		name := f.params[i]
		for keyword := range keywords {
			if Key(keyword) == Key(f.params[i]) || i < len(c.Names) && keyword == c.Names[i] {
				name = keyword
			}
		}
		args = append(args, keywords[name])
		delete(keywords, name)
	}
	if (takesOptions(t) || !t.IsVariadic()) && len(args) <= len(c.Names) && !slices.Contains(c.Names[:len(args)], "*") {
		for i := count; i < len(args); i++ {
			keywords[c.Names[i]] = args[i]
		}
		args = args[:count]
	}
	return args, keywords
}

// cheapest returns the form that takes args with the least conversion.
func cheapest(forms []any, args []any) (best reflect.Value, in []reflect.Value, ok bool) {
	least := impossible
	for _, form := range forms {
		if values, cost := convertAll(args, reflect.TypeOf(form)); cost < least {
			best, in, least = reflect.ValueOf(form), values, cost
		}
		if least == 0 {
			break
		}
	}
	return best, in, least < impossible
}

func convertAll(args []any, t reflect.Type) (in []reflect.Value, total int) {
	fixed := t.NumIn()
	if t.IsVariadic() {
		fixed--
	}
	if len(args) < fixed || len(args) > fixed && (!t.IsVariadic() || takesOptions(t)) {
		return nil, impossible
	}
	for i, arg := range args {
		param := t.In(min(i, t.NumIn()-1))
		if i >= fixed {
			param = param.Elem()
		}
		value, cost := convert(arg, param)
		if total += cost; total >= impossible {
			return nil, impossible
		}
		in = append(in, value)
	}
	return in, total
}

// makeOption returns the option for keyword=value, or no value if none is called for.
func makeOption(pkg, keyword string, value any) (option reflect.Value, err error) {
	if value == nil {
		return option, nil
	}
	candidates := options[Key(keyword)]
	if value == (None{}) {
		candidates = slices.Concat(options[Key(keyword)+"none"], options["no"+Key(keyword)], candidates)
	}
	least, flag := impossible, false
	for _, f := range candidates {
		if f.pkg != pkg && f.pkg != "np" {
			continue
		}
		for _, form := range f.forms {
			t := reflect.TypeOf(form)
			in, cost := convertAll([]any{value}, t)
			if items, ok := sequence(value); ok && (t.IsVariadic() || t.NumIn() > 1) {
				if spread, spreadCost := convertAll(items, t); spreadCost <= cost {
					in, cost = spread, spreadCost
				}
			}
			if t.NumIn() == 0 {
				if flag = true; value == true || value == (None{}) {
					in, cost = nil, 0
				}
			}
			if cost *= 2; f.pkg != pkg { // A package's own option comes before np's.
				cost++
			}
			if cost < least {
				option, least = reflect.ValueOf(form).Call(in)[0], cost
			}
		}
	}
	if flag && value == false && least > 1 {
		return reflect.Value{}, nil
	}
	if least == impossible {
		return option, unbound("no option takes %s=%s", keyword, describe([]any{value}))
	}
	return option, nil
}

// results turns Go's results into Python's. Absent arrays are left out.
func results(out []reflect.Value) (any, error) {
	if last := len(out) - 1; last >= 0 && out[last].Type() == reflect.TypeFor[error]() {
		if !out[last].IsNil() {
			return nil, out[last].Interface().(error)
		}
		out = out[:last]
	}
	all, err := exportAll(out)
	switch {
	case err != nil || len(all) == 0:
		return nil, err
	case len(all) == 1:
		return all[0], nil
	}
	return all, nil
}

func exportAll(values []reflect.Value) (Tuple, error) {
	all := Tuple{}
	for _, v := range values {
		if a, ok := v.Interface().(np.Array); ok && len(values) > 1 && face.Value(a).IsAbsent() {
			continue
		}
		item, err := export(v)
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

func export(v reflect.Value) (any, error) {
	if !v.IsValid() {
		return nil, nil
	}
	switch x := v.Interface().(type) {
	case np.Array:
		return x, x.Err()
	case nil, np.DType, Record, bool, string, uint64, complex128:
		return x, nil
	}
	switch v.Kind() {
	case reflect.Interface:
		return export(v.Elem())
	case reflect.Int, reflect.Int64:
		if n := v.Int(); int64(int(n)) != n { // where an int has 32 bits
			return big.NewInt(n), nil
		}
		return int(v.Int()), nil
	case reflect.Float32, reflect.Float64:
		return v.Float(), nil
	case reflect.Slice, reflect.Array:
		items := make([]reflect.Value, v.Len())
		for i := range items {
			items[i] = v.Index(i)
		}
		return exportAll(items)
	case reflect.Map:
		entries := map[string]any{}
		for key, value := range v.Seq2() {
			item, err := export(value)
			if err != nil {
				return nil, err
			}
			entries[key.String()] = item
		}
		return entries, nil
	case reflect.Struct:
		var record Record
		for field, value := range v.Fields() {
			if !field.IsExported() {
				continue
			}
			if a, ok := value.Interface().(np.Array); ok && face.Value(a).IsAbsent() {
				continue
			}
			item, err := export(value)
			if err != nil {
				return nil, err
			}
			record.Names, record.Values = append(record.Names, Key(field.Name)), append(record.Values, item)
		}
		return record, nil
	}
	return nil, unbound("Python has no value for a %v", v.Type())
}

func describe(args []any) string {
	var types []string
	for _, arg := range args {
		if items, ok := sequence(arg); ok {
			types = append(types, describe(items))
		} else {
			types = append(types, fmt.Sprintf("%T", arg))
		}
	}
	return "(" + strings.Join(types, ", ") + ")"
}
