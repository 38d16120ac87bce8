// Package keyword carries Python's keyword arguments as plain data. Each is known by its upstream
// name, so np, its subpackages and compat share one option type.
package keyword

import (
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
)

// Option is one keyword argument. The zero Option says nothing.
type Option struct {
	name   string
	value  any
	inline [3]int // a short list of ints needs no allocation
	count  int
}

// none is the count of an option that is None.
const none = -1

// Value returns the option name=value.
func Value[T any](name string, value T) Option { return Option{name: name, value: value} }

// Ints returns an option that holds a list of ints.
func Ints(name string, ints ...int) Option {
	o := Option{name: name, count: len(ints)}
	if copy(o.inline[:], ints) < len(ints) {
		o.value = slices.Clone(ints)
	}
	return o
}

// None returns name=None. Only [IsNone] and [GetInt] tell it from an option that was left out.
func None(name string) Option { return Option{name: name, count: none} }

// Check refuses any option but those allowed.
func Check(options []Option, allowed ...string) error {
	for i := range options {
		if name := options[i].name; name != "" && !slices.Contains(allowed, name) {
			if len(allowed) == 0 {
				return core.Errorf(core.ErrArgument, "the option %s does not apply; none does", name)
			}
			return core.Errorf(core.ErrArgument, "the option %s does not apply; these do: %s", name, strings.Join(allowed, ", "))
		}
	}
	return nil
}

func find(options []Option, name string) *Option {
	for i := len(options) - 1; i >= 0; i-- {
		if options[i].name == name {
			return &options[i]
		}
	}
	return nil
}

// Has reports whether an option was given a value.
func Has(options []Option, name string) bool {
	o := find(options, name)
	return o != nil && o.count != none
}

// IsNone reports whether an option was given as [None].
func IsNone(options []Option, name string) bool {
	o := find(options, name)
	return o != nil && o.count == none
}

// Get returns the last value given for name, or else fallback.
func Get[T any](options []Option, name string, fallback T) T {
	if o := find(options, name); o != nil {
		if value, ok := o.value.(T); ok {
			return value
		}
	}
	return fallback
}

// GetInts returns the last list given for name, which may be empty, or nil if there is none.
func GetInts(options []Option, name string) []int {
	o := find(options, name)
	if o == nil || o.count == none {
		return nil
	}
	if long, ok := o.value.([]int); ok {
		return slices.Clone(long)
	}
	return append([]int{}, o.inline[:o.count]...)
}

// GetInt returns the one int given for name, or else fallback. A list is an error, and so is None.
func GetInt(options []Option, name string, fallback int) (int, error) {
	switch o := find(options, name); {
	case o == nil:
		return fallback, nil
	case o.count == none:
		return 0, core.Errorf(core.ErrArgument, "the option %s cannot be None here", name)
	case o.count != 1:
		return 0, core.Errorf(core.ErrArgument, "the option %s takes one value here, not %d", name, o.count)
	default:
		return o.inline[0], nil
	}
}

// GetIntOrNone is [GetInt] for an option whose default is None, for which it returns nil.
func GetIntOrNone(options []Option, name string) (*int, error) {
	if !Has(options, name) {
		return nil, nil
	}
	n, err := GetInt(options, name, 0)
	return &n, err
}

// GetChoice returns the position among choices of the string given for name. The first is the default.
func GetChoice(options []Option, name string, choices ...string) (int, error) {
	given := Get(options, name, choices[0])
	if i := slices.Index(choices, given); i >= 0 {
		return i, nil
	}
	return 0, core.Errorf(core.ErrArgument, "%s is %q, and must be one of %s", name, given, strings.Join(choices, ", "))
}
