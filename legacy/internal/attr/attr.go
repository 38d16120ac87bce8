// Package attr converts between MXNet's attributes, which are strings, and tagged structs.
//
//	Kernel   []int  `mx:"kernel,required"`
//	NumGroup int    `mx:"num_group" default:"1" min:"1" max:"65536"`
//	FixGamma *bool  `mx:"fix_gamma" default:"true"`
//	Axis     *int   `mx:"axis,nullable" default:"-1"`
//	Mode     string `mx:"mode" default:"instance" of:"channel instance spatial"`
//
// A field is a bool, int, int64, float64, string or core.DType, a pointer to one, a []int, a []float64, or
// a []*int for a tuple that may hold None. A zero field means MXNet's default, so a field whose zero is a value of its own is a pointer.
// After decoding, a pointer or slice is nil only where MXNet has None. Embedded structs are flattened.
package attr

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mxnp/mxnp/core"
)

type field struct {
	name     string
	index    []int
	required bool
	nullable bool // None is a value apart from the default
	fallback string
	choices  []string
	least    *int
	most     *int
}

var fieldCache sync.Map // reflect.Type to []field

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		name, flag, _ := strings.Cut(f.Tag.Get("mx"), ",")
		if name == "" {
			continue
		}
		parsed := field{name, f.Index, flag == "required", flag == "nullable", f.Tag.Get("default"), strings.Fields(f.Tag.Get("of")), nil, nil}
		if least, err := strconv.Atoi(f.Tag.Get("min")); err == nil {
			parsed.least = &least
		}
		if most, err := strconv.Atoi(f.Tag.Get("max")); err == nil {
			parsed.most = &most
		}
		fields = append(fields, parsed)
	}
	fieldCache.Store(t, fields)
	return fields
}

// Decode fills the struct that into points to. As in MXNet, keys shaped __x__ are skipped, and any
// other unknown key is an error unless it is ignored or the struct has no fields.
func Decode(attrs map[string]string, into any, ignored []string) error {
	v := reflect.ValueOf(into).Elem()
	fields, unread := fieldsOf(v.Type()), len(attrs)
	for _, f := range fields {
		text, given := attrs[f.name]
		if given {
			unread--
		}
		switch {
		case !given && f.required:
			return core.Errorf(core.ErrArgument, "the attribute %s is required", f.name)
		case !given && f.fallback == "":
			continue
		case !given:
			text = f.fallback
		}
		if want := f.parse(text, v.FieldByIndex(f.index)); want != "" {
			return core.Errorf(core.ErrArgument, "the attribute %s is %.80q, and must be %s", f.name, text, want)
		}
	}
	if len(fields) == 0 || unread == 0 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(attrs)) {
		known := slices.ContainsFunc(fields, func(f field) bool { return f.name == key })
		if !known && !IsHidden(key) && !slices.Contains(ignored, key) {
			names := make([]string, len(fields))
			for i, f := range fields {
				names[i] = f.name
			}
			return core.Errorf(core.ErrArgument, "there is no attribute %.80q; there are %s", key, strings.Join(names, ", "))
		}
	}
	return nil
}

// IsHidden reports whether key is shaped __x__, and so is not meant for the operator.
func IsHidden(key string) bool {
	return len(key) > 4 && strings.HasPrefix(key, "__") && strings.HasSuffix(key, "__")
}

// Encode adds the fields of a struct that are not zero to attrs.
func Encode(attrs map[string]string, from any) {
	v := reflect.ValueOf(from)
	for _, f := range fieldsOf(v.Type()) {
		if value := v.FieldByIndex(f.index); !value.IsZero() || f.required {
			attrs[f.name] = Format(value.Interface())
		}
	}
}
