package keyword

import (
	"cmp"
)

// Reader reads several options and keeps the first error, so that its user checks once.
type Reader struct {
	options []Option
	Err     error
}

// Read starts on options, which must be among those allowed. The error of a failed input, if there
// is one, comes before any other.
func Read(inputErr error, options []Option, allowed ...string) Reader {
	return Reader{options, cmp.Or(inputErr, Check(options, allowed...))}
}

// Int is [GetInt].
func (r *Reader) Int(name string, fallback int) int {
	n, err := GetInt(r.options, name, fallback)
	r.Err = cmp.Or(r.Err, err)
	return n
}

// Choice is [GetChoice], but returns the string, which after an error is the default.
func (r *Reader) Choice(name string, choices ...string) string {
	i, err := GetChoice(r.options, name, choices...)
	r.Err = cmp.Or(r.Err, err)
	return choices[i]
}
